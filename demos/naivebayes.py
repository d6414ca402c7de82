"""Naive Bayes counts each feature as fresh evidence. This demo gives it ten features
that partly repeat each other, and compares its confidence with how often it is right.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Ten normal features, with mean -0.3 in class 0 and 0.3 in class 1
rng = np.random.default_rng(0)
d, shift = 10, 0.3


def sample(n, correlation):
    y = rng.random(n) < 0.5
    shared, own = rng.normal(size=(n, 1)), rng.normal(size=(n, d))
    noise = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
    return np.where(y, shift, -shift)[:, None] + noise, y


# %% Fit one normal density for each class and feature, and add the logarithms
def posterior(X, y, queries):
    """The probability of class 1 for each query."""
    scores = []
    for rows in (X[~y], X[y]):
        mean, var = rows.mean(axis=0), rows.var(axis=0)
        log_density = -((queries - mean) ** 2 / var + np.log(2 * np.pi * var)) / 2
        scores.append(np.log(len(rows) / len(X)) + log_density.sum(axis=1))
    return np.exp(scores[1] - np.logaddexp(*scores))


def trial(correlation):
    (X, y), (X_test, y_test) = sample(2000, correlation), sample(10000, correlation)
    p = posterior(X, y, X_test)
    accuracy, confidence = np.mean((p > 0.5) == y_test), np.maximum(p, 1 - p).mean()
    # By symmetry, the best possible rule takes the sign of the features' sum.
    best = np.mean((X_test.sum(axis=1) > 0) == y_test)
    print(f"correlation {correlation}: {confidence:.0%} sure, {accuracy:.0%} right")
    return p, y_test, accuracy, confidence, best


*_, right, sure, _ = trial(0.0)
check(
    "with independent features, confidence matches accuracy", abs(sure - right) < 0.02
)
*_, right, sure, best = trial(0.8)
check("correlated features make it overconfident", sure > right + 0.15)
check("its accuracy is still within 0.01 of the best rule", abs(right - best) < 0.01)

# %% Group the test points by their predicted probability
# Correlation between features within a class
CORRELATION = 0.4  # @param {type:"slider", min:0.0, max:0.8, step:0.4}
p, y_test, accuracy, confidence, _ = trial(CORRELATION)
groups = np.argsort(p, kind="stable").reshape(10, -1)

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91)
ax.plot([0, 1], [0, 1], "--", color="0.5", label="honest probabilities")
ax.plot(p[groups].mean(1), y_test[groups].mean(1), "o-", c=BLUE, label="naive Bayes")
ax.set(xlabel="predicted probability of class 1", ylabel="actual share of class 1")
ax.set(title=f"correlation {CORRELATION}")
ax.legend(loc="upper left")
fig.savefig("naivebayes.png", dpi=120)
