"""A tree learns a round region from noisy labels, one threshold at a time. The first
few levels find the region, and the later ones fence in single mistakes.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Class 1 fills a disc, and 10% of the labels are flipped
rng = np.random.default_rng(1)


def sample(n):
    X = rng.uniform(-2, 2, (n, 2))
    return X, (np.sum(X**2, axis=1) < 2.2) ^ (rng.random(n) < 0.1)


(X, y), (X_test, y_test) = sample(200), sample(2000)


# %% Grow a tree by the split with the least weighted Gini impurity
def grow(X, y):
    """A node is (majority,) or (majority, feature, threshold, left, right)."""
    n, majority = len(y), y.mean() > 0.5
    if np.all(y == majority):
        return (majority,)
    order = np.argsort(X, axis=0, kind="stable")  # no value occurs twice
    size = np.arange(1, n)[:, None]  # points on the left of each possible split
    low = np.cumsum(y[order], axis=0)[:-1]  # those of class 1 among them
    high = y.sum() - low
    impurity = low * (size - low) / size + high * (n - size - high) / (n - size)
    i, j = np.unravel_index(impurity.argmin(), impurity.shape)
    threshold = X[order[i : i + 2, j], j].mean()
    go = X[:, j] <= threshold
    return majority, j, threshold, grow(X[go], y[go]), grow(X[~go], y[~go])


def predict(node, X, depth):
    """Ask at most `depth` questions, then answer with the node's majority."""
    out = np.full(len(X), node[0])
    if depth > 0 and len(node) > 1:
        _, j, threshold, left, right = node
        go = X[:, j] <= threshold
        out[go] = predict(left, X[go], depth - 1)
        out[~go] = predict(right, X[~go], depth - 1)
    return out


# %% Measure the error at each depth
tree, depths = grow(X, y), range(16)
train_error = np.array([np.mean(predict(tree, X, t) != y) for t in depths])
test_error = np.array([np.mean(predict(tree, X_test, t) != y_test) for t in depths])
best = int(test_error.argmin())
print(
    f"test error: {test_error[best]:.3f} at depth {best}, {test_error[-1]:.3f} in full"
)
check(
    "the training error never rises with depth, and ends at zero",
    np.all(np.diff(train_error) <= 0) and train_error[-1] == 0,
)
check("the full tree is worse on new points", test_error[-1] > test_error[best] + 0.02)
bent = np.column_stack([1000 * X[:, 0], np.exp(X[:, 1])])
check(
    "increasing transformations keep the predictions for training points",
    np.array_equal(predict(grow(bent, y), bent, 4), predict(tree, X, 4)),
)

# %% Draw the regions of the two classes
# Greatest depth
DEPTH = 5  # @param {type:"slider", min:1, max:9, step:4}
axis = np.linspace(-2, 2, 120)
grid = np.stack(np.meshgrid(axis, axis), -1).reshape(-1, 2)
regions = predict(tree, grid, DEPTH).reshape(120, 120)
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91, wspace=0.3)
left.contourf(axis, axis, regions, [-1, 0.5, 2], colors=[BLUE, ORANGE], alpha=0.2)
left.plot(*X[~y].T, "o", color=BLUE, ms=3.5)
left.plot(*X[y].T, "^", color=ORANGE, ms=3.5)
left.set(xlabel="feature 1", ylabel="feature 2", title=f"depth {DEPTH}")
right.plot(train_error, "--", color="0.4", label="training")
right.plot(test_error, color="k", label="test")
right.plot(DEPTH, test_error[DEPTH], "ko")
right.set(xlabel="depth", ylabel="error rate", xticks=range(0, 16, 3))
right.legend()
fig.savefig("decisiontree.png", dpi=120)
