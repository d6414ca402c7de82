"""The features here are pure noise, so no classifier can beat guessing on new data.
Yet one seems to, if its ten features are chosen with the help of the test labels.
The experiment is repeated on 40 data sets.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Choose features, then assign each test point to the nearer class mean
# Number of features to choose from
FEATURES = 510  # @param {type:"slider", min:10, max:1010, step:500}
rng = np.random.default_rng(0)
y = np.arange(60) % 2
train, test = slice(0, 40), slice(40, 60)


def choose(X, y):
    """Find the ten features whose means differ most between the classes."""
    difference = np.abs(X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0))
    return np.argsort(-difference, kind="stable")[:10]


def percent_right(X):
    means = np.array([X[train][y[train] == label].mean(axis=0) for label in (0, 1)])
    guess = np.linalg.norm(X[test, None] - means, axis=2).argmin(axis=1)
    return 100 * np.sum(guess == y[test]) / len(guess)


# %% Choose them from all rows, or from the training rows alone
leaky, clean = np.zeros(40), np.zeros(40)
for i in range(40):
    X = rng.normal(size=(60, FEATURES))
    leaky[i] = percent_right(X[:, choose(X, y)])
    clean[i] = percent_right(X[:, choose(X[train], y[train])])
acc_leaky, acc_clean = leaky.mean(), clean.mean()
print(f"mean test accuracy: with the leak {acc_leaky:.0f}%, without {acc_clean:.0f}%")
check("choosing before the split scores above 70% on noise", acc_leaky > 70)
check("choosing after the split scores about 50%", abs(acc_clean - 50) < 5)

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(0.09, 0.14, 0.98, 0.97)
edges = np.arange(12.5, 105, 5)
ax.hist(clean, edges, color=BLUE, alpha=0.6, label="chosen on the training rows")
ax.hist(
    leaky,
    edges,
    color=ORANGE,
    histtype="step",
    lw=2.5,
    label="chosen on all rows",
)
ax.axvline(50, color="k", ls="--", ymax=0.7, label="guessing")
ax.set(xlabel="test accuracy (%)", ylabel="number of data sets")
ax.set_ylim(0, max(16, ax.get_ylim()[1]))
ax.legend(loc="upper left")
fig.savefig("leakage.png", dpi=120)
