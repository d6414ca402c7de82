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
m, k = 12, 3
X = np.repeat([[0, 0], [4, 0], [1.5, 3.5]], 4, axis=0) + 0.6 * rng.normal(size=(m, 2))

# %% Try all 3^11 assignments, with the first point in cluster 0
codes = np.arange(k ** (m - 1))
assignments = codes[:, None] // k ** np.arange(m)[::-1] % k
all_costs = np.full(len(codes), np.sum(X**2))
for cluster in range(k):
    # A cluster costs the sum of ||x||^2, minus ||sum of x||^2 over its size.
    member = assignments == cluster
    all_costs -= np.sum((member @ X) ** 2, axis=1) / np.maximum(member.sum(axis=1), 1)
optimum = all_costs.min()
print(f"least cost of {len(codes):,} assignments: {optimum:.1f}")


# %% Run Lloyd's algorithm from every choice of three points as centres
def lloyd(centres):
    costs, labels = [], None
    for _ in range(100):
        squared = np.sum((X[:, None] - centres) ** 2, axis=2)
        costs.append(squared.min(axis=1).sum())
        if np.array_equal(labels, squared.argmin(axis=1)):
            break
        labels = squared.argmin(axis=1)
        for cluster in set(labels):  # an empty cluster keeps its centre
            centres[cluster] = X[labels == cluster].mean(axis=0)
    return costs, labels, centres


runs = [lloyd(X[list(start)]) for start in combinations(range(m), k)]
finals = np.array([costs[-1] for costs, _, _ in runs])
starts, stuck, worst = len(runs), int(np.sum(finals > optimum + 1e-6)), finals.max()
print(f"{stuck} of {starts} starts miss the minimum; the worst ends at {worst:.1f}")
check("no round raises the cost", all(max(np.diff(c)) < 1e-9 for c, _, _ in runs))
check("the best run reaches the true minimum", np.isclose(finals.min(), optimum))
check("some starts end at over twice the minimum", worst > 2 * optimum)

# %% Ask for other numbers of clusters
least = [
    min(lloyd(X[list(start)])[0][-1] for start in combinations(range(m), clusters))
    for clusters in (1, 2, 3, 4)
]
print("least cost found for k = 1, 2, 3, 4:", np.round(least, 1))
check("a fourth cluster lowers the cost further", all(np.diff(least) < 0))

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
fig.savefig("kmeans.png", dpi=150)
