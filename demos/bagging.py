"""A fully grown regression tree follows every noisy label. This demo averages trees
fitted to bootstrap samples, and then tries the same with straight lines.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Noisy points on a wave, and two ways to fit them
rng = np.random.default_rng(0)
n = 40
MEMBERS = 25
grid = np.linspace(0, 6, 300)
truth = np.sin(grid)


def sample():
    x = np.sort(rng.uniform(0, 6, n))
    return x, np.sin(x) + rng.normal(0, 0.4, n)


def tree(x, y):
    """With one feature, a fully grown tree splits midway between all neighbours."""
    return y[np.searchsorted((x[:-1] + x[1:]) / 2, grid)]


def line(x, y):
    centred = x - x.mean()
    return y.mean() + (centred @ y) / (centred @ centred) * (grid - x.mean())


# %% Fit one member to each bootstrap sample
def members(fit, x, y):
    draws = np.sort(rng.integers(0, n, (MEMBERS, n)), axis=1)
    return np.array([fit(x[rows], y[rows]) for rows in draws])


x, y = sample()
trees = members(tree, x, y)
bagged = trees.mean(axis=0)
check(
    "the average has at most the members' mean squared error",
    np.mean((bagged - truth) ** 2) <= np.mean((trees - truth) ** 2),
)

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91)
ax.plot(grid, truth, "k--", lw=1, label="true wave")
ax.plot(grid, tree(x, y), color=ORANGE, lw=1, label="one tree")
ax.plot(grid, bagged, color=BLUE, lw=2, label=f"average of {MEMBERS} trees")
ax.plot(x, y, "o", color="0.3", ms=3)
ax.set(xlabel="feature x", ylabel="label y")
ax.legend(loc="lower left")
fig.savefig("bagging.png", dpi=120)

# %% How much does each fit vary between 40 training sets?
sets = [sample() for _ in range(40)]


def variances(fit):
    single = [fit(x, y) for x, y in sets]
    averaged = [members(fit, x, y).mean(axis=0) for x, y in sets]
    return np.var(single, axis=0).mean(), np.var(averaged, axis=0).mean()


one_tree, many_trees = variances(tree)
one_line, many_lines = variances(line)
print(f"variance of a tree: {one_tree:.3f}, bagged: {many_trees:.3f}")
print(f"variance of a line: {one_line:.3f}, bagged: {many_lines:.3f}")
check(
    "bagging removes over a third of a tree's variance", many_trees < one_tree * 2 / 3
)
check("a line's variance changes by under 15%", abs(many_lines / one_line - 1) < 0.15)
