"""A validation set that picks a winner no longer measures it fairly. Here the labels
are coin flips, so every classifier is truly right half of the time. Yet the best of
many candidates looks good on the validation set. Only an untouched test set shows it
up.
"""

from math import comb

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Score 256 random linear classifiers on labels that are pure noise
rng = np.random.default_rng(0)
m, d, repeats = 50, 100, 400
counts = 2 ** np.arange(9)


def accuracies(W):
    X, y = rng.normal(size=(m, d)), rng.choice([-1, 1], size=m)
    return np.mean(np.sign(W @ X.T) == y, axis=1)


def experiment():
    """Pick the best of the first 1, 2, 4, ... candidates, and return its two scores."""
    W = rng.normal(size=(counts[-1], d))
    validation, test = accuracies(W), accuracies(W)
    winners = [validation[:count].argmax() for count in counts]
    return validation[winners], test[winners]


validation, test = np.mean([experiment() for _ in range(repeats)], axis=0)
print("candidates  validation  test")
for row in list(zip(counts, validation, test, strict=True))[::2]:
    print("{:>10}  {:10.1%}  {:.1%}".format(*row))
winner_validation, winner_test = validation[-1], test[-1]

# %% Compare with the luckiest of that many coin flippers
at_most = np.cumsum([comb(m, heads) / 2**m for heads in range(m)])
luck = np.array([np.sum(1 - at_most**count) / m for count in counts])
print(f"expected share of heads for the luckiest of 256: {luck[-1]:.1%}")
check("a single candidate is scored fairly", abs(validation[0] - 0.5) < 0.015)
check(
    "the winner's validation score is what luck predicts",
    max(abs(validation - luck)) < 0.015,
)
check("the test set scores every winner at one half", max(abs(test - 0.5)) < 0.015)

# %% Plot both scores
fig, ax = plt.subplots(figsize=(6.4, 3.9), layout="constrained")
ax.semilogx(counts, luck, color="0.6", label="luck alone, in theory")
ax.plot(counts, validation, "o", color=RED, label="on the validation set")
ax.axhline(0.5, color="black", ls=":", label="true accuracy")
ax.plot(counts, test, "s", color=BLUE, label="on the test set")
ax.set(xlabel="number of candidates compared", ylabel="accuracy of the winner")
ax.set_xticks(counts, counts)
ax.minorticks_off()
ax.legend()
fig.savefig("validation.png", dpi=150)
