"""Of all the lines that separate two classes, the support vector machine picks the one
with the widest margin, and only a few points decide which line that is. This demo
trains one, compares it with a search over all directions, and deletes the other points.
Where the classes overlap, it finds a soft margin, and the checks of a hard one fail.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw two classes
# Spread of each class
SPREAD = 0.7  # @param {type:"slider", min:0.7, max:1.4, step:0.35}
rng = np.random.default_rng(3)
n = 40
y = np.repeat([1, -1], n // 2)
X = SPREAD * rng.normal(size=(n, 2)) + np.outer(y, [1.7, 1.1])


# %% Train: give each point a weight alpha between 0 and C, two points at a time
def svm(X, y, C=10):
    """Solve the dual problem. While no alpha reaches C, the margin is a hard one."""
    alpha = np.zeros(len(y))
    for _ in range(20_000):
        w = (alpha * y) @ X
        wish = y - X @ w  # the offset that would put each point on the margin's edge
        up = np.where(y == 1, C - alpha, alpha)  # room for alpha * y to rise
        down = C - up
        i = np.where(up > 1e-12, wish, -np.inf).argmax()
        pull = np.where(down > 1e-12, wish[i] - wish, 0).clip(0)
        if pull.max() < 1e-9:  # no two points pull the offset apart
            break
        steps = pull / (np.sum((X - X[i]) ** 2, axis=1) + 1e-12)
        j = np.argmax(steps * pull)  # the partner with which point i gains most
        step = min(steps[j], up[i], down[j])
        alpha[[i, j]] += step * y[[i, j]] * [1, -1]
    return w, wish[i], alpha > 1e-9


w, b, support = svm(X, y)
margin = 1 / np.linalg.norm(w)
n_support = support.sum()
print(f"w = ({w[0]:.3f}, {w[1]:.3f}), b = {b:.3f}")
print(f"margin {margin:.3f}, with {n_support} support vectors")
heights = y * (X @ w + b)
print(f"points on the wrong side: {np.sum(heights < 0)}")
check(
    "support vectors have y h(x) = 1, and all other points more",
    np.allclose(heights[support], 1) and all(heights[~support] > 1),
)

# %% Search 7,200 directions for a wider margin
angles = np.radians(np.arange(7200) / 20)
along = X @ np.array([np.cos(angles), np.sin(angles)])
widest = np.max(along[y == 1].min(axis=0) - along[y == -1].max(axis=0)) / 2
print(f"widest margin of the search: {widest:.3f}")
check("1 / ||w|| is the widest margin of any line", abs(margin - widest) < 0.002)

# %% Push every point in 360 directions
pushes = np.array([np.cos(angles[::20]), np.sin(angles[::20])]).T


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
x1 = np.array([X[:, 0].min() - 1, X[:, 0].max() + 1])
low, middle, high = ((level - b - w[0] * x1) / w[1] for level in (-1, 0, 1))
ax.fill_between(x1, low, high, color="0.9", label="$|h(x)| < 1$")
ax.plot(x1, middle, color="black", label="boundary")
ax.plot(*X[y == 1].T, "o", color=BLUE, label="$y = +1$")
ax.plot(*X[y == -1].T, "^", color=ORANGE, label="$y = -1$")
ax.plot(*X[support].T, "ko", ms=13, mfc="none", label="support vector")
ax.set(xlabel="feature $x_1$", ylabel="feature $x_2$", aspect="equal")
ax.set(xlim=x1, ylim=(X[:, 1].min() - 1, X[:, 1].max() + 1))
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
fig.savefig("svm.png", dpi=120)

# %% Flip four labels, and train soft margins with three penalties
noisy = np.where(np.arange(n) % 10 == 0, -y, y)
widths, hinges = [], []
for strength in (0.01, 0.3, 3):
    w_soft, b_soft, _ = svm(X, noisy, C=1 / (2 * n * strength))
    widths.append(1 / np.linalg.norm(w_soft))
    hinges.append(np.maximum(0, 1 - noisy * (X @ w_soft + b_soft)).mean())
    print(f"lambda {strength:4}: margin {widths[-1]:.2f}, hinge loss {hinges[-1]:.2f}")
check(
    "a larger lambda widens the soft margin and raises the hinge loss",
    all(np.diff(widths) > 0) and all(np.diff(hinges) > 0),
)
