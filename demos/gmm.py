"""A small, tight group lies beside a large, stretched one. k-means cuts the large group
in two, and a Gaussian mixture, which also learns each group's shape, does not.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw a component for each point, and then the point
rng = np.random.default_rng(0)
n = 300
SHAPE = [[2.0, 0.6], [0.0, 0.6]]
small = rng.random(n) < 0.3
noise = rng.normal(size=(n, 2))
X = np.where(small[:, None], [2.5, -1.5] + 0.5 * noise, noise @ SHAPE)

# %% k-means, for comparison and as a start
centres = X[[X[:, 0].argmin(), X[:, 0].argmax()]]
for _ in range(20):
    nearest = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    centres = np.array([X[nearest == j].mean(axis=0) for j in range(2)])


# %% Fit the mixture by expectation–maximization
def weighted_density(X, weight, mean, cov):
    squared = np.sum((X - mean) @ np.linalg.inv(cov) * (X - mean), axis=1)
    return weight * np.exp(-squared / 2) / np.sqrt(np.linalg.det(2 * np.pi * cov))


def component(r):
    """The weight, mean and covariance of the points, each counted r[i] times."""
    mean = r @ X / r.sum()
    return r.mean(), mean, (r * (X - mean).T) @ (X - mean) / r.sum()


R = np.eye(2)[:, nearest]  # responsibilities, with one row for each component
for _ in range(80):
    components = [component(r) for r in R]
    joint = np.array([weighted_density(X, *c) for c in components])
    R = joint / joint.sum(axis=0)

kmeans_right, mixture_right = np.mean(nearest == small), np.mean(R.argmax(0) == small)
print(
    f"in their true group: {kmeans_right:.0%} by k-means, {mixture_right:.0%} mixture"
)
check("the mixture finds the groups better", mixture_right > kmeans_right + 0.1)

# %% Shrink an extra component onto one point
variances = [1e-10, 1e-20, 1e-30]
spikes = [weighted_density(X, 0.01, X[0], v * np.eye(2)) for v in variances]
fitted = np.log(joint.sum(axis=0)).sum()
spiked = np.log(0.99 * joint.sum(axis=0) + spikes).sum(axis=1)
print(f"log-likelihood: {fitted:.0f}, with ever thinner spikes:", spiked.round())
check(
    "ever thinner spikes raise the likelihood", np.all(np.diff([fitted, *spiked]) > 1)
)

# %% Draw both results
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3))
fig.subplots_adjust(left=0.08, right=0.98, bottom=0.15, top=0.91, wspace=0.22)
for ax, group, title in (left, nearest, "k-means"), (right, R.argmax(0), "mixture"):
    ax.plot(*X[group == 0].T, "o", color=BLUE, ms=2.5)
    ax.plot(*X[group == 1].T, "^", color=ORANGE, ms=3)
    ax.set(xlabel="feature 1", ylabel="feature 2", title=title)
    ax.set(xlim=(-8, 6), ylim=(-5, 5), xticks=[-4, 0, 4], aspect="equal")
angles = np.linspace(0, 2 * np.pi, 80)
circle = 2 * np.array([np.cos(angles), np.sin(angles)])
for _, mean, cov in components:
    right.plot(*(mean[:, None] + np.linalg.cholesky(cov) @ circle), "k", lw=1)
fig.savefig("gmm.png", dpi=120)
