"""Here the labels are coin flips, so every classifier is truly right half of the time.
A trained one looks better than that on its training set, but not on a validation set.
Yet the best of many looks good there too. Only an untouched test set shows it up.
"""

from math import comb

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Train 64 linear classifiers, each on five features of pure noise
rng = np.random.default_rng(0)
n = 50  # data points in each of the three sets
counts = 2 ** np.arange(7)


def experiment():
    """Return each candidate's accuracy on the training, validation and test set."""
    X = rng.uniform(-1, 1, size=(3, counts[-1], n, 5))  # set, candidate, point, feature
    y = rng.choice([-1.0, 1.0], size=(3, 1, n, 1))
    transposed = X[0].transpose(0, 2, 1)
    w = np.linalg.solve(transposed @ X[0], transposed @ y[0])  # least squares on set 0
    return np.mean(np.sign(X @ w) == y, axis=(2, 3))


on_training, on_validation, on_test = np.stack([experiment() for _ in range(400)], 1)
acc_training = on_training.mean()
acc_validation = on_validation.mean()
print(f"on average: training {acc_training:.1%}, validation {acc_validation:.1%}")
check(
    "a single candidate is scored fairly on unseen points, not on its training set",
    abs(acc_validation - 0.5) < 0.005 and acc_training > 0.55,
)

# %% Pick the best of the first 1, 2, 4, ... candidates by their validation scores
winners = np.column_stack([on_validation[:, :count].argmax(axis=1) for count in counts])
validation = np.take_along_axis(on_validation, winners, axis=1).mean(axis=0)
test = np.take_along_axis(on_test, winners, axis=1).mean(axis=0)
print("candidates  validation  test")
for row in list(zip(counts, validation, test, strict=True))[::2]:
    print("{:>10}  {:10.1%}  {:.1%}".format(*row))

# %% Compare with the luckiest of that many coin flippers
at_most = np.cumsum([comb(n, heads) / 2**n for heads in range(n)])
luck = np.array([np.sum(1 - at_most**count) / n for count in counts])
print(f"expected share of heads for the luckiest of 64: {luck[-1]:.1%}")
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
fig.savefig("validation.png", dpi=120)
