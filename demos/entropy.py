"""Entropy is a limit on compression. This demo builds Huffman's code, which is the
shortest prefix code for single outcomes, and compares its average length with the
entropy.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Entropy, and the average length of Huffman's code
def entropy(p):
    p = p[p > 0]
    return np.sum(p * np.log2(1 / p))


def code_length(p):
    groups, length = list(p), 0.0
    while len(groups) > 1:
        first, second, *rest = sorted(groups)
        length += first + second  # merging the two rarest costs their members one bit
        groups = [first + second, *rest]
    return length


weather = np.array([0.5, 0.25, 0.125, 0.125])
bits, length = entropy(weather), code_length(weather)
print(f"entropy: {bits:.2f} bits, average code length: {length:.2f} bits")

# %% Make one of four outcomes ever more likely
tops = np.linspace(0.25, 0.999, 150)
family = [np.array([top, *[(1 - top) / 3] * 3]) for top in tops]
fig, ax = plt.subplots(figsize=(7, 3.6))
ax.plot(
    tops, [code_length(p) for p in family], "--", color=ORANGE, label="Huffman code"
)
ax.plot(tops, [entropy(p) for p in family], color=BLUE, lw=2, label="entropy")
ax.set(xlabel="probability of the likeliest outcome", ylabel="bits per outcome")
ax.set(ylim=(0, 2.1))
ax.legend(loc="lower left")
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("entropy.png", dpi=120)

# %% Try 500 random distributions over six outcomes
rng = np.random.default_rng(0)
weights = rng.random((500, 6)) ** 3
distributions = weights / weights.sum(axis=1, keepdims=True)
entropies = np.array([entropy(p) for p in distributions])
excess = np.array([code_length(p) for p in distributions]) - entropies
uniform = entropy(np.full(6, 1 / 6))
print(f"largest entropy: {entropies.max():.2f}, uniform: {uniform:.2f}")
print(f"the code needs up to {excess.max():.2f} bits more than the entropy")
check(
    "the uniform distribution has the most entropy, log2 K",
    np.isclose(uniform, np.log2(6)) and entropies.max() < uniform,
)
check(
    "the best code is within one bit above the entropy",
    all((excess >= 0) & (excess < 1)),
)
