"""Lloyd's algorithm never raises the k-means cost, but its result depends on its start.
With only 12 points, every way to form three clusters can be tried. So this demo knows
the true minimum, and can count how often the algorithm misses it.
"""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw three groups of four points
rng = np.random.default_rng(5)
n, k = 12, 3
X = np.repeat([[0, 0], [4, 0], [1.5, 3.5]], 4, axis=0) + 0.6 * rng.normal(size=(n, 2))

# %% Try all 3^11 assignments, with the first point in cluster 0
codes = np.arange(k ** (n - 1))
assignments = codes[:, None] // k ** np.arange(n)[::-1] % k
all_costs = np.full(len(codes), np.sum(X**2))
for cluster in range(k):
    # A cluster costs the sum of ||x||^2, minus ||sum of x||^2 over its size.
    member = assignments == cluster
    all_costs -= np.sum((member @ X) ** 2, axis=1) / np.maximum(member.sum(axis=1), 1)
optimum = all_costs.min()
print(f"least cost of {len(codes):,} assignments: {optimum:.1f}")


# %% Run Lloyd's algorithm from every choice of three points as centres
def cost(labels, centres):
    return np.sum((X - centres[labels]) ** 2)


def lloyd(centres):
    """Return the cost after every single step, the clusters and the centres."""
    costs, labels = [], None
    while True:
        nearest = np.sum((X[:, None] - centres) ** 2, axis=2).argmin(axis=1)
        costs.append(cost(nearest, centres))
        if np.array_equal(labels, nearest):
            return costs, labels, centres
        labels = nearest
        for cluster in set(labels):  # an empty cluster keeps its centre
            centres[cluster] = X[labels == cluster].mean(axis=0)
        costs.append(cost(labels, centres))


choices = combinations(range(n), k)
runs = [lloyd(X[list(choice)]) for choice in choices]
finals = np.array([costs[-1] for costs, _, _ in runs])
starts = len(runs)
stuck = np.sum(finals > optimum + 1e-6)
worst = finals.max()
print(f"{stuck} of {starts} starts miss the minimum; the worst ends at {worst:.1f}")
change_by_moving = np.hstack([np.diff(costs)[0::2] for costs, _, _ in runs])
change_by_assigning = np.hstack([np.diff(costs)[1::2] for costs, _, _ in runs])
check(
    "neither step ever raises the cost",
    change_by_assigning.max() < 1e-9 and change_by_moving.max() < 1e-9,
)
check("the best run reaches the true minimum", np.isclose(finals.min(), optimum))
check("some starts end at over twice the minimum", worst > 2 * optimum)

# %% Ask for a fourth cluster
cost_of_four = lloyd(X[[0, 1, 4, 8]])[0][-1]
print(f"cost with four clusters: {cost_of_four:.1f}")
check("a fourth cluster lowers the cost further", cost_of_four < optimum - 0.1)

# %% Plot the best and the worst result
fig, axes = plt.subplots(1, 2, sharey=True, figsize=(7.4, 4.3), layout="constrained")
picks = {"Best": finals.argmin(), "Worst": finals.argmax()}
for ax, (name, pick) in zip(axes, picks.items(), strict=True):
    costs, labels, centres = runs[pick]
    for x, centre in zip(X, centres[labels], strict=True):
        ax.plot(*np.transpose([x, centre]), color="0.75", lw=1)
    for cluster, colour in enumerate([BLUE, ORANGE, GREEN]):
        ax.plot(*X[labels == cluster].T, "o^s"[cluster], color=colour, ms=7)
    ax.plot(*centres.T, "kx", ms=8, mew=2, label="centre")
    ax.set(xlabel="feature $x_1$", title=f"{name} start: cost {costs[-1]:.1f}")
    ax.set_aspect("equal")
axes[0].set(ylabel="feature $x_2$")
axes[0].legend()
fig.savefig("kmeans.png", dpi=120)
