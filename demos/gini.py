"""Where should a tree split these 40 points? The Gini impurity finds a good threshold,
although no single threshold lowers the number of mistakes.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Class 1 occurs only among the larger values, and is a minority even there
x = np.arange(1, 41)
ONES = [22, 25, 27, 30, 32, 35, 38]
y = np.isin(x, ONES)


# %% Two measures of how mixed a group is
def shares(labels):
    return np.unique(labels, return_counts=True)[1] / len(labels)


def gini(labels):
    return 1 - np.sum(shares(labels) ** 2)


def error_rate(labels):
    return 1 - shares(labels).max()


before = gini(y)
differ = np.mean(y[:, None] != y)  # over all ordered pairs, a point with itself too
print(f"Gini impurity {before:.3f}, share of pairs that differ {differ:.3f}")
check("it is the probability that two draws differ", np.isclose(before, differ))


# %% Score every threshold
def after_split(measure, threshold):
    sides = y[x <= threshold], y[x > threshold]
    return sum(len(side) / len(y) * measure(side) for side in sides)


thresholds = x[:-1] + 0.5
by_gini = np.array([after_split(gini, t) for t in thresholds])
by_error = np.array([after_split(error_rate, t) for t in thresholds])
best, after = thresholds[by_gini.argmin()], by_gini.min()
print(f"best threshold {best}: weighted impurity {after:.3f}")
check("no split raises the weighted impurity", np.all(by_gini <= before + 1e-12))
check(
    "the impurity falls where the error rate is flat",
    after < before - 0.01 and np.allclose(by_error, error_rate(y)),
)

# %% Draw the points above the scores
fig, (top, ax) = plt.subplots(2, figsize=(7, 3.6), sharex=True, height_ratios=[1, 4])
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.96)
top.plot(x[~y], y[~y], "o", color=BLUE, ms=5)
top.plot(x[y], y[y], "^", color=ORANGE, ms=6)
top.set(ylabel="class", yticks=[0, 1], ylim=(-0.5, 1.5))
ax.plot(thresholds, by_gini, "k", label="Gini impurity")
ax.plot(thresholds, by_error, "--", color="0.4", label="error rate")
ax.plot(best, after, "ko")
ax.set(xlabel="threshold on the feature", ylabel="after the split", ylim=(0, 0.35))
ax.legend(loc="lower left")
fig.savefig("gini.png", dpi=120)
