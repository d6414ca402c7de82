"""Only three of ten features matter. This demo solves the lasso one weight at a time,
and follows the weights as the penalty grows and sets them to zero.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Ten standardized features, of which the first three matter
rng = np.random.default_rng(0)
n, d = 60, 10
X = rng.normal(size=(n, d))
X = (X - X.mean(axis=0)) / X.std(axis=0)
truth = np.array([2, -1.2, 0.7] + [0] * 7)
y = X @ truth + rng.normal(size=n)
y -= y.mean()


# %% Coordinate descent, with one column of weights for each strength
def lasso(strengths):
    W = np.zeros((d, len(strengths)))
    for _ in range(40):
        for j in range(d):
            z = W[j] + X[:, j] @ (y[:, None] - X @ W) / n  # best without a penalty
            W[j] = z - np.clip(z, -strengths / 2, strengths / 2)  # soft threshold
    return W


# Strength of the penalty
STRENGTH = 0.8  # @param {type:"slider", min:0.0, max:1.6, step:0.8}
w = lasso(np.array([STRENGTH]))[:, 0]
kept = int(np.count_nonzero(w))
print(f"{kept} weights are not zero:", np.round(w, 2))
ridge = np.linalg.solve(X.T @ X + n * STRENGTH * np.eye(d), X.T @ y)
check("the lasso has exact zeros, and ridge has none", kept < d and np.all(ridge != 0))
check("the three true weights come out too small", np.all(abs(w[:3]) < abs(truth[:3])))

# %% The strength at which the last weight vanishes
limit = 2 * np.abs(X.T @ y).max() / n
below, above = lasso(limit * np.array([0.999, 1.001])).T
print(f"all weights are zero from {limit:.2f} on")
check(
    "the last weight vanishes at the predicted strength",
    below.any() and not above.any(),
)

# %% Draw each weight against the strength
strengths = np.linspace(0, 3.5, 71)
path = lasso(strengths)
fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91)
idle = ax.plot(strengths, path[3:].T, color=ORANGE, lw=1)
useful = ax.plot(strengths, path[:3].T, color=BLUE, lw=2.2)
ax.axvline(STRENGTH, color="0.4", ls="--")
ax.plot(np.full(d, STRENGTH), w, "ko", ms=4)
ax.set(xlabel="strength λ", ylabel="weight", title=f"{kept} weights are not zero")
ax.legend([useful[0], idle[0]], ["3 useful features", "7 useless features"])
fig.savefig("lasso.png", dpi=120)
