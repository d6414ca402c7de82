"""One data point in twenty is positive. Logistic regression is trained twice: as usual,
and with a larger weight on the loss of each positive. The weight finds more positives,
at the price of false alarms and of probabilities that are too high.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A rare class that overlaps a common one
rng = np.random.default_rng(0)


def sample(n):
    y = np.arange(n) % 20 == 0
    return np.column_stack([rng.normal(size=(n, 2)) + 1.1 * y[:, None], np.ones(n)]), y


(X, y), (X_test, y_test) = sample(1000), sample(10000)

# %% Minimize the weighted logistic loss by Newton's method
# Weight of each positive
WEIGHT = 19  # @param {type:"slider", min:1, max:37, step:18}


def fit(weight):
    c, w = np.where(y, weight, 1.0), np.zeros(3)  # the last weight is the offset
    for _ in range(15):
        p = 1 / (1 + np.exp(-X @ w))
        w -= np.linalg.solve(X.T * (c * p * (1 - p)) @ X, X.T @ (c * (p - y)))
    return w


def measure(w):
    p = 1 / (1 + np.exp(-X_test @ w))
    alarm = p > 0.5
    return {
        "accuracy": np.mean(alarm == y_test),
        "recall": alarm[y_test].mean(),
        "precision": y_test[alarm].mean(),
        "probability": p.mean(),
    }


# %% Score both on new data
plain, weighted = measure(fit(1)), measure(fit(WEIGHT))
for name in plain:
    print(f"{name}: plain {plain[name]:.0%}, weighted {weighted[name]:.0%}")
check("the plain fit misses most positives", plain["recall"] < 0.5)
check(
    "the weight raises recall and lowers precision",
    weighted["recall"] > plain["recall"] and weighted["precision"] < plain["precision"],
)
check("the weight inflates the probabilities", weighted["probability"] > 1.2 * y.mean())

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(0.09, 0.14, 0.98, 0.97)
ax.plot(*X[~y, :2].T, ".", color="0.7", ms=4, label="negative")
ax.plot(*X[y, :2].T, "^", color=ORANGE, ms=5, label="positive")
ends = np.array([-5, 5])
for w, style, name in [(fit(1), "--", "plain"), (fit(WEIGHT), "-", "weighted")]:
    ax.plot(ends, -(w[0] * ends + w[2]) / w[1], style, color=BLUE, label=name)
ax.set(xlabel="feature 1", ylabel="feature 2", xlim=(-5, 4), ylim=(-3.5, 4))
ax.legend(loc="lower left")
fig.savefig("imbalance.png", dpi=120)
