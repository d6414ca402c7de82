"""The softmax function turns four scores into four probabilities. This demo shows what
the temperature does to them, and tests three rules that implementations rely on.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% From scores to probabilities
def softmax(z):
    e = np.exp(z - z.max())  # the largest exponent is 0, so nothing overflows
    return e / e.sum()


# Temperature
T = 1.0  # @param {type:"slider", min:0.1, max:1.9, step:0.9}
z = np.array([2.0, 1.0, 0.5, -1.0])
p = softmax(z / T)
print("probabilities:", ", ".join(f"{value:.2f}" for value in p))

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.11, right=0.98, bottom=0.14, wspace=0.3)
left.bar(list("ABCD"), z, color=ORANGE)
left.axhline(0, color="k", lw=0.8)
left.set(xlabel="class", ylabel="score", yticks=[-1, 0, 1, 2])
right.bar_label(right.bar(list("ABCD"), p, color=BLUE), fmt="%.2f")
right.set(xlabel="class", ylabel="probability", ylim=(0, 1.1), yticks=[0, 0.5, 1])
right.set_title(f"temperature {T:g}")
fig.savefig("softmax.png", dpi=120)

# %% Only differences between scores matter
by_formula = np.exp(z) / np.exp(z).sum()
check(
    "adding 1000 to every score changes no probability",
    np.allclose(softmax(z + 1000), by_formula),
)

# %% Two classes
pairs = np.random.default_rng(0).normal(size=(50, 2))
first = [softmax(pair)[0] for pair in pairs]
sigmoid = 1 / (1 + np.exp(-(pairs[:, 0] - pairs[:, 1])))
check("two classes give the sigmoid of the difference", np.allclose(first, sigmoid))


# %% The gradient of the cross-entropy, if the true class is B
def loss(scores):
    return -np.log(softmax(scores)[1])


measured = [(loss(z + step) - loss(z - step)) / 2e-5 for step in 1e-5 * np.eye(4)]
one_hot = np.array([0, 1, 0, 0])
check(
    "the gradient is the probabilities minus the one-hot label",
    np.allclose(measured, softmax(z) - one_hot),
)
