"""Each split of a random forest may choose among only a few random features. This demo
compares such a forest with bagged trees, whose splits may choose among all nine.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Nine features, each a noisy hint of the class
rng = np.random.default_rng(2)
n, d, size = 100, 9, 61


def sample(n):
    y = rng.random(n) < 0.5
    return rng.normal(size=(n, d)) + y[:, None] * np.linspace(1.2, 0.6, d), y


(X, y), (X_test, y_test) = sample(n), sample(1000)


# %% Grow a tree until its leaves are pure, and send the queries down it
def tree(X, y, queries, tried):
    n, ones = len(y), y.sum()
    if ones in (0, n):
        return np.full(len(queries), y[0])
    features = rng.permutation(d)[:tried]  # drawn afresh for every split
    order = np.argsort(X[:, features], axis=0, kind="stable")
    values = X[order, features]
    count = np.arange(1, n)[:, None]  # points on the left of each possible split
    low = y[order].cumsum(axis=0)[:-1]  # those of class 1 among them
    high = ones - low
    gini = low * (count - low) / count + high * (n - count - high) / (n - count)
    gini[values[:-1] == values[1:]] = np.inf  # copies of a point stay together
    i, j = divmod(gini.argmin(), tried)
    threshold = (values[i, j] + values[i + 1, j]) / 2
    go, ask = X[:, features[j]] <= threshold, queries[:, features[j]] <= threshold
    out = np.empty(len(queries), bool)
    out[ask] = tree(X[go], y[go], queries[ask], tried)
    out[~ask] = tree(X[~go], y[~go], queries[~ask], tried)
    return out


# %% Let trees from bootstrap samples vote
def forest(tried):
    draws = rng.integers(0, n, (size, n))
    votes = np.array([tree(X[rows], y[rows], X_test, tried) for rows in draws])
    majority = votes.cumsum(axis=0) / np.arange(1, size + 1)[:, None] > 0.5
    errors = np.mean(majority != y_test, axis=1)  # of the first 1, 2, 3, ... trees
    alone = np.mean(votes != y_test)
    share = votes.mean(axis=0)
    disagree = np.mean(2 * share * (1 - share)) * size / (size - 1)
    print(f"{tried} features: a tree errs on {alone:.1%}, the vote on {errors[-1]:.1%}")
    print(f"    two trees disagree on {disagree:.1%}")
    return errors, alone, disagree


TRIED = 2
bag_errors, bag_alone, bag_disagree = forest(d)
errors, alone, disagree = forest(TRIED)
check(
    "the forest's trees disagree more than bagged ones", disagree > bag_disagree + 0.02
)
check("the vote beats the average tree", errors[-1] < alone - 0.05)
check("the forest beats bagging here", errors[-1] < bag_errors[-1] - 0.01)

# %% Draw the test error as trees are added
odd = np.arange(1, size + 1, 2)
fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91)
ax.plot(odd, bag_errors[::2], "s--", color=ORANGE, label="all 9 features (bagging)")
ax.plot(odd, errors[::2], "o-", color=BLUE, label=f"{TRIED} random features per split")
ax.set(xlabel="number of trees", ylabel="test error", ylim=(0, None))
ax.legend()
fig.savefig("randomforest.png", dpi=120)
