"""The label depends on ten features, two of them strongly. One linear model uses those
two, and another uses all ten. Their learning curves, averaged over 100 training sets of
each size, show which of them gains from more data.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Two strong features and eight weak ones
WEAK = 0.3
rng = np.random.default_rng(0)
true_w = np.array([1.0] * 2 + [WEAK] * 8)


def sample(*shape):
    X = rng.normal(size=(*shape, 10))
    return X, X @ true_w + rng.normal(size=shape)  # the noise has variance 1


(X_all, y_all), (X_val, y_val) = sample(100, 200), sample(2000)

# %% Fit by least squares to the first n points of each training set
sizes = [16, 20, 30, 50, 100, 200]


def learning_curve(d):
    train, val = [], []
    for n in sizes:
        X, y = X_all[:, :n, :d], y_all[:, :n, None]
        Xt = X.transpose(0, 2, 1)
        w = np.linalg.solve(Xt @ X, Xt @ y)  # 100 fits at once
        train.append(np.mean((X @ w - y) ** 2))
        val.append(np.mean((w[:, :, 0] @ X_val[:, :d].T - y_val) ** 2))
    return np.array(train), np.array(val)


curves = {2: learning_curve(2), 10: learning_curve(10)}
small, large = curves[2][1], curves[10][1]
for n, a, b in zip(sizes, small, large, strict=True):
    print(f"{n:3} points: validation error {a:.2f} with 2 features, {b:.2f} with 10")
check(
    "with more data, the training error rises and the validation error falls",
    all(min(np.diff(t)) > 0 > max(np.diff(v)) for t, v in curves.values()),
)
check(
    "the small model wins with 16 points and the large one with 200",
    small[0] < large[0] and large[-1] < small[-1],
)

fig, axes = plt.subplots(1, 2, figsize=(7, 3.6), sharey=True)
fig.subplots_adjust(0.09, 0.14, 0.98, 0.91, wspace=0.06)
for ax, (d, (train, val)) in zip(axes, curves.items(), strict=True):
    ax.plot(sizes, val, "s-", color=ORANGE, ms=4, label="validation error")
    ax.plot(sizes, train, "o-", color=BLUE, ms=4, label="training error")
    ax.axhline(1, color="k", ls="--", lw=1, label="variance of the noise")
    ax.set(xlabel="size of the training set", title=f"{d} features")
axes[0].set(ylabel="mean squared error", ylim=(0, 3.6))
axes[0].legend(loc="upper right")
fig.savefig("learningcurve.png", dpi=120)
