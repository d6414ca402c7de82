"""Of all the lines that separate two classes, the support vector machine picks the one
with the widest margin, and only a few points decide which line that is. This demo
trains one, compares it with a search over all directions, and deletes the other points.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw two classes
# Spread of each class
SPREAD = 0.7  # @param {type:"slider", min:0.3, max:1.5, step:0.4}
rng = np.random.default_rng(3)
m = 40
y = np.repeat([1, -1], m // 2)
X = SPREAD * rng.normal(size=(m, 2)) + np.outer(y, [1.7, 1.1])


# %% Train: find the closest points of the two classes' convex hulls
def svm(X, y):
    """Solve the dual problem. Each class spreads a weight of 1 over its points."""
    signed, weights = y[:, None] * X, np.zeros(len(y))
    classes = [np.flatnonzero(y == label) for label in (1, -1)]
    weights[[members[0] for members in classes]] = 1
    for members in classes * 500:
        # Move weight from the point that is farthest from the other class to the
        # nearest one, for as long as that brings the weighted means closer.
        height = signed @ (weights @ signed)
        held = members[weights[members] > 0]
        far, near = held[height[held].argmax()], members[height[members].argmin()]
        if far != near:
            shift = (height[far] - height[near]) / np.sum((X[far] - X[near]) ** 2)
            weights[[far, near]] += min(shift, weights[far]) * np.array([-1, 1])
    plus, minus = (weights[members] @ X[members] for members in classes)
    if np.allclose(plus, minus):
        raise ValueError("the classes overlap, so no line separates them")
    w = 2 * (plus - minus) / np.sum((plus - minus) ** 2)
    return w, -w @ (plus + minus) / 2, weights > 0


w, b, support = svm(X, y)
margin, n_support = 1 / np.linalg.norm(w), int(support.sum())
print(f"w = ({w[0]:.3f}, {w[1]:.3f}), b = {b:.3f}")
print(f"margin {margin:.3f}, with {n_support} support vectors")
heights = y * (X @ w + b)
check(
    "support vectors have y h(x) = 1, and all other points more",
    np.allclose(heights[support], 1) and all(heights[~support] > 1),
)

# %% Search 36,000 directions for a wider margin
angles = np.radians(np.arange(36_000) / 100)
along = X @ np.array([np.cos(angles), np.sin(angles)])
widest = np.max(along[y == 1].min(axis=0) - along[y == -1].max(axis=0)) / 2
print(f"widest margin of the search: {widest:.3f}")
check("1 / ||w|| is the widest margin of any line", abs(margin - widest) < 1e-3)

# %% Push every point in 360 directions
pushes = np.array([np.cos(angles[::100]), np.sin(angles[::100])]).T


def flipped(length):
    scores = (X[:, None] + length * pushes) @ w + b
    return int(np.any(y[:, None] * scores < 0, axis=1).sum())


print(f"pushed 0.99 margins, {flipped(0.99 * margin)} points cross the boundary")
print(f"pushed 1.01 margins, {flipped(1.01 * margin)} do")
check(
    "the margin is the longest push that is safe for every point",
    flipped(0.99 * margin) == 0 and flipped(1.01 * margin) > 0,
)

# %% Delete points and train again
w_few, b_few, _ = svm(X[support], y[support])
w_rest, _, _ = svm(X[~support], y[~support])
margin_rest = 1 / np.linalg.norm(w_rest)
print(f"only the support vectors: margin {1 / np.linalg.norm(w_few):.3f}")
print(f"only the other points:    margin {margin_rest:.3f}")
check(
    "the support vectors alone give the same classifier",
    np.allclose([*w_few, b_few], [*w, b], atol=1e-6),
)
check("without the support vectors the margin widens", margin_rest > margin + 0.01)

# %% Plot the margin
fig, ax = plt.subplots(figsize=(7, 3.7), layout="compressed")
x1 = np.array([-4.5, 4.5])
low, middle, high = ((level - b - w[0] * x1) / w[1] for level in (-1, 0, 1))
ax.fill_between(x1, low, high, color="0.9", label="$|h(x)| < 1$")
ax.plot(x1, middle, color="black", label="boundary")
ax.plot(*X[y == 1].T, "o", color=BLUE, label="$y = +1$")
ax.plot(*X[y == -1].T, "^", color=ORANGE, label="$y = -1$")
ax.plot(*X[support].T, "ko", ms=13, mfc="none", label="support vector")
ax.set(xlabel="feature $x_1$", ylabel="feature $x_2$", aspect="equal")
ax.set(xlim=x1, ylim=(-3.2, 3.6))
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
fig.savefig("svm.png", dpi=150)

# %% Flip four labels, and train soft margins with three penalties
noisy = np.where(np.arange(m) % 10 == 0, -y, y)
signed = noisy[:, None] * np.column_stack([X, np.ones(m)])
widths, hinges = [], []
for strength in (0.01, 0.3, 3):
    v = np.zeros(3)  # w and b
    for step in range(1500):
        slope = 2 * strength * v * [1, 1, 0] - (signed @ v < 1) @ signed / m
        v -= slope / (3 + step / 10)
    widths.append(1 / np.linalg.norm(v[:2]))
    hinges.append(np.maximum(0, 1 - signed @ v).mean())
    print(f"lambda {strength:4}: margin {widths[-1]:.2f}, hinge loss {hinges[-1]:.2f}")
check(
    "a larger lambda widens the soft margin and raises the hinge loss",
    all(np.diff(widths) > 0) and all(np.diff(hinges) > 0),
)
