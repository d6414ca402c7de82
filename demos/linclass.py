r"""How far is a data point from the boundary of a linear classifier?

Purpose
-------
A linear classifier learns to tell vineyards from other land in patches of an aerial
photograph. The demo then shows what its score $h(x) = w^\top x + b$ means:
$|h(x)| / \|w\|$ is the distance of $x$ from the decision boundary, and no shorter
change to $x$ can alter the prediction.

The patches are simulated. Each class is a Gaussian with the mean and covariance of
real patches from an orthophoto of the Wachau valley in Austria (basemap.at, CC BY 4.0).

Blocks
------
[B-patches] Draw 120 vineyard patches and 120 others. Each has two features: contrast
            (the standard deviation of its brightness) and greenness (by how many
            percent green exceeds red).
[B-fit]     Learn $w$ and $b$ by gradient descent on the average logistic loss. It
            runs on standardized features, and its result is converted back.
[B-geom]    Measure each patch's distance from the boundary by searching along the
            boundary, and compare with the formula.
[B-scale]   Multiply $w$ and $b$ by 7. The scores grow, but the boundary stays put.
            So the score alone is not a distance.
[B-robust]  Push every patch in 360 directions, first a little less far than its
            distance from the boundary, then a little farther.
[B-plot]    The patches, the boundary, and one patch with the disc in which its
            prediction cannot change.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


def save(name, points):
    path = f"linclass_{name}.csv"
    np.savetxt(path, points, fmt="%.4f", delimiter=",", header="x1,x2", comments="")


# ── [B-patches] ──
rng = np.random.default_rng(4)


def patches(mean, covariance):
    kept = np.empty((0, 2))
    while len(kept) < 120:
        batch = rng.multivariate_normal(mean, covariance, 120 - len(kept))
        kept = np.vstack([kept, batch[batch[:, 0] > 0]])  # a contrast is positive
    return kept


vineyard = patches([18.16, 0.04], [[38.46, -3.04], [-3.04, 4.06]])
other = patches([14.81, 6.39], [[99.44, -29.64], [-29.64, 15.84]])
X, y = np.vstack([vineyard, other]), np.repeat([1, -1], 120)
n = len(y)
save("vineyard", vineyard)
save("other", other)
for name, points in [("vineyards", vineyard), ("the rest", other)]:
    contrast, greenness = points.mean(axis=0)
    print(f"{name}: mean contrast {contrast:.1f}, mean greenness {greenness:.1f}")

# ── [B-fit] ──
centre, spread = X.mean(axis=0), X.std(axis=0)
Z = np.column_stack([(X - centre) / spread, np.ones(n)])
v = np.zeros(3)
for _ in range(3000):
    v += 0.5 * Z.T @ (y / (1 + np.exp(y * (Z @ v)))) / n
w = v[:2] / spread
b = v[2] - w @ centre

score = X @ w + b
acc = np.mean(np.sign(score) == y)
acc_constant = max(np.mean(y == 1), np.mean(y == -1))
print(f"w = ({w[0]:.3f}, {w[1]:.3f}), b = {b:.3f}")
print(f"accuracy {acc:.1%}; of a constant answer {acc_constant:.0%}")
check("the classifier beats every constant answer", acc > acc_constant)


def loss(p):
    return np.logaddexp(0, -y * (X @ p[:2] + p[2])).mean()


learned = np.append(w, b)
nearby = learned + 0.01 * rng.normal(size=(500, 3))
check("no nearby w and b have a lower loss", loss(learned) < min(map(loss, nearby)))


def on_boundary(x1, w, b):
    return np.stack([x1, -(w[0] * x1 + b) / w[1]], axis=-1)


norm = np.linalg.norm(w)
ends = on_boundary(np.array([0.0, 48.0]), w, b)
tail = on_boundary(42.0, w, b)
tip = tail + 4.5 * w / norm
save("boundary", ends)
save("normal", [tail, tip])


# ── [B-geom] ──
def searched_distance(w, b):
    line = on_boundary(np.linspace(-10, 60, 14001), w, b)
    return np.array([np.hypot(*(line - x).T).min() for x in X])


distance = np.abs(score) / norm
searched = searched_distance(w, b)
check(
    "|h(x)| / ||w|| is the distance from the decision boundary",
    np.allclose(distance, searched, atol=0.003),  # half a step of the search
)

# An example: the vineyard of low contrast that lies farthest from the boundary.
i = np.argmax(distance * (y == 1) * (X[:, 0] > 5) * (X[:, 0] < 12))
example_score = X[i] @ w + b
example_distance = abs(example_score) / np.linalg.norm(w)
foot = X[i] - score[i] * w / norm**2
save("drop", [X[i], foot])
print(f"x = ({X[i, 0]:.2f}, {X[i, 1]:.2f}) has score {example_score:.2f}")
print(f"its distance: {example_distance:.2f} by formula, {searched[i]:.2f} by search")

# ── [B-scale] ──
factor = 7
scaled_score = X @ (factor * w) + factor * b
scaled_distance = np.abs(scaled_score) / np.linalg.norm(factor * w)
print(f"now its score is {scaled_score[i]:.2f}, its distance {scaled_distance[i]:.2f}")
print(f"{np.sum(scaled_score * score < 0)} of {n} predictions change")
check(
    "after rescaling, the formula still gives the first distances",
    np.allclose(scaled_distance, searched, atol=0.003),
)

# ── [B-robust] ──
angles = np.radians(np.arange(360))
directions = np.column_stack([np.cos(angles), np.sin(angles)])


def flipped(share):
    """Count the patches whose prediction changes in at least one direction."""
    moved = X[:, None] + share * distance[:, None, None] * directions
    return int(((moved @ w + b) * score[:, None] < 0).any(axis=1).sum())


for share in (0.99, 1.01):
    print(f"pushed {share} times their distance: {flipped(share)} of {n} flip")
check("no shorter push changes a prediction", flipped(0.99) == 0)
check("a slightly longer push can change every prediction", flipped(1.01) == n)

# ── [B-plot] ──
fig, ax = plt.subplots(figsize=(6.4, 4.2), layout="constrained")
ax.plot(*vineyard.T, "o", color=BLUE, ms=4, label="vineyard, $y = +1$")
ax.plot(*other.T, "^", color=ORANGE, ms=4, label="other land, $y = -1$")
ax.plot(*ends.T, color="black", label="boundary, $h(x) = 0$")
ax.add_patch(plt.Circle(X[i], example_distance, color=BLUE, alpha=0.12))
ax.plot(*np.transpose([X[i], foot]), "k--", label=r"distance, $|h(x)|\,/\,\|w\|$")
ax.plot(*X[i], "ko")
ax.annotate("", tip, tail, arrowprops={"arrowstyle": "-|>", "color": "black"})
ax.text(tip[0] + 0.9, tip[1] + 0.5, "$w$", fontsize=12)
ax.set(xlabel="contrast $x_1$", ylabel="greenness $x_2$ (%)", aspect="equal")
ax.set_xlim(0, 48)
ax.legend(loc="upper right")
fig.savefig("linclass.png", dpi=120)
