"""No straight line separates a disc from the ring around it. After one feature is
added, the squared distance from the origin, a linear classifier gets every point
right.
"""

from itertools import combinations_with_replacement
from math import comb

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw a disc inside a ring
rng = np.random.default_rng(0)
n = 200
y = np.repeat([1, -1], n // 2)
radius = np.where(y == 1, rng.uniform(0.1, 1, n), rng.uniform(1.5, 2.1, n))
angle = rng.uniform(0, 2 * np.pi, n)
X = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

# %% Search for the best line: 720 directions, every threshold
angles = np.radians(np.arange(720) / 2)
ordered = y[np.argsort(X @ np.array([np.cos(angles), np.sin(angles)]), axis=0)]
# Answer +1 for the first points along a direction, and -1 for the rest.
acc_line = (np.sum(y == -1) + ordered.cumsum(axis=0).max()) / n
print(f"accuracy of the best line: {acc_line:.0%}")
check("no line of the search gets more than 80% right", acc_line <= 0.8)

# %% Add a feature and train a linear classifier on the logistic loss
# Third feature
FEATURE = "x1² + x2²"  # @param ["x1² + x2²", "x1²", "|x1| + |x2|"]


def phi(X):
    x1, x2 = X.T
    new = {"x1² + x2²": x1**2 + x2**2, "x1²": x1**2, "|x1| + |x2|": abs(x1) + abs(x2)}
    return np.column_stack([x1, x2, new[FEATURE], np.ones(len(X))])


Z, w = phi(X), np.zeros(4)
for _ in range(2000):
    w += 0.5 * Z.T @ (y / (1 + np.exp(y * (Z @ w)))) / n
acc_mapped = np.mean(np.sign(Z @ w) == y)
print(f"accuracy with the new feature: {acc_mapped:.0%}")
check("with the new feature every point is classified correctly", acc_mapped == 1)

unit_circle = np.column_stack([np.cos(angles), np.sin(angles)])
check(
    "the boundary runs through the gap between radius 1 and 1.5",
    all(phi(unit_circle) @ w > 0) and all(phi(1.5 * unit_circle) @ w < 0),
)

# %% Plot the points in the old features and in the new
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.9), layout="constrained")
for label, marker, colour in [(1, "o", BLUE), (-1, "^", ORANGE)]:
    points = Z[y == label].T
    left.plot(*points[:2], marker, color=colour, ms=4, label=f"$y = {label:+}$")
    right.plot(*points[[0, 2]], marker, color=colour, ms=4)
grid = np.stack(np.meshgrid(*[np.linspace(-2.2, 2.2, 100)] * 2), axis=-1)
scores = (phi(grid.reshape(-1, 2)) @ w).reshape(100, 100)
left.contour(grid[..., 0], grid[..., 1], scores, levels=[0], colors="black")
left.set(xlabel="feature $x_1$", ylabel="feature $x_2$", aspect="equal")
cut = {"color": "black", "label": "boundary (on the right, at $x_2 = 0$)"}
right.axline((0, -w[3] / w[2]), slope=-w[0] / w[2], **cut)
right.set(xlabel="feature $x_1$", ylabel=f"new feature {FEATURE}")
fig.legend(loc="outside upper center", ncols=3)
fig.savefig("featuremap.png", dpi=120)

# %% Count the monomials of degree at most 3 in 100 features
# Each is a product of three factors, and a factor is a feature or the number 1.
monomials = sum(1 for _ in combinations_with_replacement(range(100 + 1), 3))
print(f"{monomials:,} monomials")
check("the number of monomials is (d + q) choose q", monomials == comb(100 + 3, 3))
