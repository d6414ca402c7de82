"""Two features are nearly copies of each other, so least squares cannot tell which of
them deserves the weight. This demo refits with fresh noise, with and without a penalty.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Two similar features, and 100 sets of noisy labels
rng = np.random.default_rng(0)
n = 30
X = rng.normal(size=(n, 1)) + 0.1 * rng.normal(size=(n, 2))
X = (X - X.mean(axis=0)) / X.std(axis=0)
truth = np.array([1.5, 0.5])
Y = (X @ truth)[:, None] + rng.normal(size=(n, 100))
print(f"correlation of the features: {np.corrcoef(X.T)[0, 1]:.2f}")


# %% Solve for the weights, with one column for each set of labels
def ridge(strength):
    return np.linalg.solve(X.T @ X + n * strength * np.eye(2), X.T @ Y)


# Strength of the penalty, as a power of ten
POWER = -1.0  # @param {type:"slider", min:-3.0, max:1.0, step:2.0}
strength = 10.0**POWER
plain, W = ridge(0), ridge(strength)
gradient = 2 / n * X.T @ (X @ W - Y) + 2 * strength * W
check("the formula makes the gradient zero", np.allclose(gradient, 0))

# %% Shrinkage along the eigenvectors
spread, directions = np.linalg.eigh(X.T @ X / n)
factors = spread / (spread + strength)
print(f"shrinkage: {factors[1]:.2f} for the sum, {factors[0]:.2f} for the difference")
check(
    "each direction shrinks by c / (c + lambda)",
    np.allclose(directions.T @ W, factors[:, None] * (directions.T @ plain)),
)

# %% Compare both fits with the true weights
plain_error = np.sum((plain.T - truth) ** 2, axis=1).mean()
error = np.sum((W.T - truth) ** 2, axis=1).mean()
print(f"squared distance from the truth: {plain_error:.2f} plain, {error:.2f} ridge")
check("the penalty brings the weights nearer the truth", error < plain_error)

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91)
ax.plot(*plain, "^", color=ORANGE, ms=4, label="least squares")
ax.plot(*W, "o", color=BLUE, ms=3, label=f"ridge, λ = {strength:.3g}")
ax.plot(*truth, "k*", ms=13, label="true weights")
ax.set(xlabel="weight 1", ylabel="weight 2")
ax.legend(loc="upper right")
fig.savefig("ridge.png", dpi=120)
