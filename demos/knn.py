"""A wavy line separates two classes, but 15% of the labels are flipped. One neighbour
copies those mistakes, and a vote among more neighbours overrules them.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Two classes with noisy labels
rng = np.random.default_rng(0)
n = 300


def sample(size):
    X = rng.uniform(-2, 2, (size, 2))
    return X, (X[:, 1] > np.sin(2 * X[:, 0])) ^ (rng.random(size) < 0.15)


(X, y), (X_test, y_test) = sample(n), sample(1000)


# %% Sort the training points by distance, and let the nearest vote
def predict(X, queries):
    """Column k - 1 holds the vote of k neighbours. A tie goes to class 0."""
    squared = sum((queries[:, [j]] - X[:, j]) ** 2 for j in range(X.shape[1]))
    nearest = np.argsort(squared, axis=1, kind="stable")
    return np.cumsum(y[nearest], axis=1) / np.arange(1, n + 1) > 0.5


train_error = np.mean(predict(X, X) != y[:, None], axis=0)
test_error = np.mean(predict(X, X_test) != y_test[:, None], axis=0)
print(f"k = 1: training error {train_error[0]:.1%}, test error {test_error[0]:.1%}")
check("one neighbour makes no training error", train_error[0] == 0)
check("11 neighbours beat one on new points", test_error[10] < test_error[0] - 0.03)

# %% Measure the first feature in a unit that is 100 times smaller
units = np.array([100, 1])
rescaled_error = np.mean(predict(X * units, X_test * units)[:, 10] != y_test)
print(f"k = 11: test error {test_error[10]:.1%}, rescaled {rescaled_error:.1%}")
check("a change of unit raises the error", rescaled_error > test_error[10] + 0.1)

# %% Draw the regions of the two classes
# Number of neighbours
NEIGHBOURS = 11  # @param {type:"slider", min:1, max:21, step:10}
error = test_error[NEIGHBOURS - 1]
print(f"with {NEIGHBOURS} voting, the test error is {error:.1%}")

axis = np.linspace(-2, 2, 45)
grid = np.stack(np.meshgrid(axis, axis), -1).reshape(-1, 2)
regions = predict(X, grid)[:, NEIGHBOURS - 1].reshape(45, 45)
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91, wspace=0.3)
left.contourf(axis, axis, regions, [-1, 0.5, 2], colors=[BLUE, ORANGE], alpha=0.2)
left.plot(*X[~y].T, "o", color=BLUE, ms=3)
left.plot(*X[y].T, "^", color=ORANGE, ms=3)
left.set(xlabel="feature 1", ylabel="feature 2", title=f"k = {NEIGHBOURS}")
odd = np.arange(1, 150, 2)
right.plot(odd, train_error[odd - 1], "--", color="0.4", label="training")
right.plot(odd, test_error[odd - 1], color="k", label="test")
right.plot(NEIGHBOURS, error, "ko")
right.set(xlabel="neighbours k", ylabel="error rate")
right.legend(loc="lower right")
fig.savefig("knn.png", dpi=120)
