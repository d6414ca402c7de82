"""Cross-validation is fair only if every step that looks at the labels happens inside
the folds. Here the labels are random, so no method can beat one half. Choosing features
before the split makes a classifier look excellent all the same.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Five-fold cross-validation, with the features chosen early or late
rng = np.random.default_rng(0)
n, d, k = 50, 1000, 5
kept = 20  # the number of features to choose
y = np.tile([1, -1], n // 2)
folds = np.arange(n) % k  # each fold has five points of each class


def choose(X, y):
    """Return the features in which the two classes differ most."""
    return np.argsort(abs(y @ X), kind="stable")[-kept:]


def cross_validate(X, leak):
    scores = []
    for fold in range(k):
        train, held = folds != fold, folds == fold
        features = choose(X, y) if leak else choose(X[train], y[train])
        Z = X[:, features]
        w = y[train] @ Z[train]  # points from one class's mean to the other's
        scores.append(np.mean(np.sign(Z[held] @ w) == y[held]))
    return np.mean(scores)


# %% Run both on 100 data sets of pure noise
leaky, fair = [], []
for _ in range(100):
    X = rng.normal(size=(n, d))
    leaky.append(cross_validate(X, leak=True))
    fair.append(cross_validate(X, leak=False))
acc_leaky = np.mean(leaky)
acc_fair = np.mean(fair)
spread = 100 * np.std(fair)  # in percentage points
print(f"features chosen before the split: accuracy {acc_leaky:.0%}")
print(f"features chosen inside the folds: accuracy {acc_fair:.0%}")
print(f"standard deviation of the fair estimate: {spread:.0f} percentage points")
check("done inside the folds, it finds the true one half", abs(acc_fair - 0.5) < 0.03)
check("done before the split, it reports over 90% on noise", acc_leaky > 0.9)

# %% Plot the estimates
fig, ax = plt.subplots(figsize=(6.4, 3.9), layout="constrained")
look = {"bins": np.arange(0.21, 1.02, 0.02), "edgecolor": "white"}
ax.hist(fair, **look, color=BLUE, label="features chosen inside the folds")
ax.hist(leaky, **look, color=ORANGE, hatch="//", label="chosen before the split")
ax.axvline(0.5, color="black", ls=":", ymax=0.7, label="true accuracy")
ax.set(xlabel="accuracy by cross-validation", ylabel="number of data sets")
ax.legend(loc="upper left")
fig.savefig("kfoldcv.png", dpi=120)
