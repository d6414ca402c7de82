"""A nearest-neighbour classifier gets one feature that tells the classes apart and one
that is pure noise. Measured in a small unit, the noise has large numbers and drowns
the other feature. Standardizing both removes the effect of the unit.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% One useful feature and one useless one
# Multiply the useless feature by 10 to this power
POWER = 2  # @param {type:"slider", min:0, max:4, step:2}
rng = np.random.default_rng(0)
y = np.arange(400) % 2
base = rng.normal(size=(400, 2))
base[:, 0] += 4 * y
factor = 10**POWER
X = base * [1, factor]
train, test = slice(0, 100), slice(100, 400)


# %% Standardize with the mean and standard deviation of the training set
def standardize(X):
    return (X - X[train].mean(axis=0)) / X[train].std(axis=0)


def nearest_label(X):
    distance = np.linalg.norm(X[test, None] - X[train], axis=2)
    return y[train][distance.argmin(axis=1)]


Z = standardize(X)
check(
    "on the training set, each feature has mean 0 and standard deviation 1",
    np.allclose(Z[train].mean(axis=0), 0) and np.allclose(Z[train].std(axis=0), 1),
)
check(
    "a change of unit leaves the standardized values as they were",
    np.allclose(standardize(X * [1.8, 1000] + [32, 0]), Z),
)

# %% Classify the test points with and without it
raw, scaled = nearest_label(X), nearest_label(Z)
acc_raw, acc_scaled = np.mean(raw == y[test]), np.mean(scaled == y[test])
print(f"test accuracy: raw {acc_raw:.1%}, standardized {acc_scaled:.1%}")
check("standardizing gains over 10 points of accuracy", acc_scaled > acc_raw + 0.1)

fig, axes = plt.subplots(1, 2, figsize=(7, 3.6), sharey=True)
fig.subplots_adjust(0.14, 0.14, 0.98, 0.91, wspace=0.06)
for ax, guess, name in zip(axes, [raw, scaled], ["raw", "standardized"], strict=True):
    wrong = guess != y[test]
    ax.plot(*X[test][~wrong].T, ".", color=BLUE, label="right")
    ax.plot(*X[test][wrong].T, "x", color=ORANGE, label="wrong")
    ax.set(xlabel="useful feature", title=f"{name}: {wrong.sum()} of 300 wrong")
axes[0].set(ylabel="useless feature", ylim=(-4 * factor, 4.6 * factor))
axes[1].legend(loc="upper center", ncols=2)
fig.savefig("standardization.png", dpi=120)
