"""Random points in a cube with many dimensions are all about equally far apart. This
demo measures that, and what it does to a classifier that relies on the nearest point.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Distances between 200 queries and 200 other points in the unit cube
rng = np.random.default_rng(0)
n = 200
DIMENSIONS = [2, 20, 200]
fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91)
spread, error, near_face = [], [], []
for d, colour in zip(DIMENSIONS, [ORANGE, "0.3", BLUE], strict=True):
    X, queries = rng.random((n, d)), rng.random((n, d))
    squared = np.sum(queries**2, 1)[:, None] + np.sum(X**2, 1) - 2 * queries @ X.T
    distances = np.sqrt(squared)
    relative = distances / distances.mean()
    spread.append(relative.std())

    # The class depends on the first feature alone. Copy it from the nearest point.
    y, y_true = X[:, 0] > 0.5, queries[:, 0] > 0.5
    error.append(np.mean(y[distances.argmin(axis=1)] != y_true))

    near_face.append(np.mean(np.any(abs(X - 0.5) > 0.45, axis=1)))
    print(
        f"d = {d}: spread {spread[-1]:.3f}, nearest neighbour's error {error[-1]:.1%}"
    )
    print(f"    {near_face[-1]:.1%} of the points lie within 0.05 of a face")

    density, edges = np.histogram(relative, np.linspace(0, 2.5, 126), density=True)
    ax.stairs(density, edges, fill=True, color=colour, alpha=0.6, label=f"d = {d}")
ax.set(xlabel="distance between two points, divided by the mean", ylabel="density")
ax.legend()
fig.savefig("curse.png", dpi=120)

# %% Compare with the theory
dimensions = np.array(DIMENSIONS)
check(
    "the share near a face is about 1 - 0.9^d",
    np.allclose(near_face, 1 - 0.9**dimensions, atol=0.06),
)
check(
    "the relative spread falls like 1 / sqrt(d)",
    np.allclose(spread * np.sqrt(dimensions), 0.62, rtol=0.12),
)
check("useless features raise the neighbour's error", np.all(np.diff(error) > 0.05))
