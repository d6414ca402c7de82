"""The first principal component is the direction along which the data vary most. It is
also the direction from which they can be rebuilt with the least error. This demo finds
it as an eigenvector and by both searches, and then changes one feature's unit.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Take the top eigenvector of the covariance matrix
rng = np.random.default_rng(0)
n = 150
X = rng.normal(size=(n, 2)) @ np.array([[1.7, 1.1], [-0.35, 0.55]]) + [4, 2]
X -= X.mean(axis=0)


def pca(X):
    """Return the variances, largest first, and the first direction's angle."""
    variances, vectors = np.linalg.eigh(X.T @ X / n)
    return variances[::-1], np.degrees(np.arctan2(vectors[1, -1], vectors[0, -1])) % 180


variances, angle = pca(X)
share = variances[0] / variances.sum()
print(f"variances {variances.round(2)}: the first holds {share:.1%}")
print(f"first direction: {angle:.1f} degrees")

# %% Project onto 1,800 directions
degrees = np.arange(1800) / 10
units = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
kept = np.array([np.var(X @ u) for u in units])
lost = np.array([np.sum((X - np.outer(X @ u, u)) ** 2) / n for u in units])
angle_most_variance = degrees[kept.argmax()]
angle_least_error = degrees[lost.argmin()]
print(f"most variance at {angle_most_variance:.1f} degrees: {kept.max():.2f}")
print(f"least error at {angle_least_error:.1f} degrees: {lost.min():.2f}")
check(
    "the top eigenvector keeps the most variance",
    abs(angle_most_variance - angle) < 0.1,
)
check(
    "it also has the least reconstruction error", abs(angle_least_error - angle) < 0.1
)

# %% Keep k of five directions, and rebuild the points from them
k = 2
wide = rng.normal(size=(n, 5)) @ rng.normal(size=(5, 5))
wide -= wide.mean(axis=0)
eigenvalues, vectors = np.linalg.eigh(wide.T @ wide / n)
eigenvalues, top = eigenvalues[::-1], vectors[:, ::-1][:, :k]  # largest first
rebuilding_error = np.sum((wide - wide @ top @ top.T) ** 2) / n
print("eigenvalues:", eigenvalues.round(2))
print(f"mean squared distance from the rebuilt points: {rebuilding_error:.2f}")
check(
    "the rebuilding error is the sum of the dropped eigenvalues",
    np.isclose(rebuilding_error, eigenvalues[k:].sum()),
)

# %% Measure the second feature in another unit
factor = 100
angle_rescaled = pca(X * [1, factor])[1]
print(f"first direction: {angle_rescaled:.1f} degrees")
check("the rescaled feature takes over the component", abs(angle_rescaled - 90) < 2)


def standardized(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


before, after = pca(standardized(X)), pca(standardized(X * [1, factor]))
print(f"standardized: {before[1]:.1f} degrees before, {after[1]:.1f} after")
check(
    "once standardized, the unit no longer matters",
    np.allclose(np.hstack(before), np.hstack(after)),
)

# %% Hide two classes in the direction of least variance
y = rng.choice([-1, 1], size=n)
stripes = np.column_stack([3 * rng.normal(size=n), y + 0.1 * rng.normal(size=n)])
turn = np.radians(pca(stripes - stripes.mean(axis=0))[1])
parts = [stripes @ [np.cos(a), np.sin(a)] for a in (turn, turn + np.pi / 2)]
corr_kept, corr_dropped = abs(np.corrcoef([y, *parts])[0, 1:])
print(f"correlation with the class: kept {corr_kept:.2f}, dropped {corr_dropped:.2f}")
check(
    "only the dropped direction tells the class", corr_kept < 0.2 and corr_dropped > 0.9
)

# %% Plot the projection and both searches
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.7), layout="constrained")
u = units[kept.argmax()]
ends = np.stack([X, np.outer(X @ u, u)])
left.plot(ends[..., 0], ends[..., 1], color="0.75", lw=0.7)
left.plot(*X.T, "o", color=BLUE, ms=3)
left.axline((0, 0), u, color="black", label="first component")
left.set(xlabel="centred feature $x_1$", ylabel="centred feature $x_2$")
left.axis("equal")
left.legend(loc="upper left")
right.plot(degrees, kept, color=BLUE, label="variance kept")
right.plot(degrees, lost, "--", color=RED, label="squared error")
right.axvline(angle, color="black", ls=":")
right.set(xlabel="direction (degrees)", ylabel="average per data point")
right.set(xticks=range(0, 181, 45), ylim=(0, 1.3 * variances[0]))
right.legend(loc="upper right")
fig.savefig("pca.png", dpi=120)
