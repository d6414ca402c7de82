"""The label depends on one feature. Linear regression gets that feature and up to 24
more that are pure noise. Each raises the coefficient of determination on the training
set, while the score on new data sinks below zero.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% One useful feature, which accounts for half of the label's variance
N = 30
rng = np.random.default_rng(0)


def sample(n):
    features = rng.normal(size=(n, 25))
    return np.column_stack([np.ones(n), features]), features[:, 0] + rng.normal(size=n)


(X, y), (X_test, y_test) = sample(N), sample(2000)


# %% Fit by least squares with more and more features
def r_squared(y, prediction):
    return 1 - np.sum((y - prediction) ** 2) / np.sum((y - y.mean()) ** 2)


counts = range(1, 26)
train, test, correlation = np.zeros((3, 25))
for d in counts:
    w = np.linalg.lstsq(X[:, : d + 1], y, rcond=None)[0]  # column 0 is for the offset
    fitted = X[:, : d + 1] @ w
    train[d - 1] = r_squared(y, fitted)
    test[d - 1] = r_squared(y_test, X_test[:, : d + 1] @ w)
    correlation[d - 1] = np.corrcoef(y, fitted)[0, 1]
print(f"1 feature: training {train[0]:.2f}, test {test[0]:.2f}")
print(f"25 features: training {train[24]:.2f}, test {test[24]:.2f}")
check("the training score is a squared correlation", np.allclose(train, correlation**2))
check("no added feature lowers the training score", all(np.diff(train) > -1e-12))
check("with all features, the test score is negative", test[24] < 0)

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(0.11, 0.14, 0.98, 0.97)
ax.plot(counts, train, "o-", color=BLUE, ms=4, label="training set")
ax.plot(counts, test, "s-", color=ORANGE, ms=4, label="test set")
ax.axhline(0, color="k", ls="--", lw=1, label="predicting the mean")
ax.set(xlabel="number of features (only the first is useful)", ylabel="R²")
ax.legend(loc="lower left")
fig.savefig("rsquared.png", dpi=120)
