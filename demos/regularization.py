"""With 30 data points and 25 features, least squares mostly fits noise. Ridge
regression adds a penalty on the weights. That makes them wrong on average but much
steadier. This demo measures both effects over 2,000 draws of the noise.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Few data points, many features, noisy labels
# Noise in the labels
NOISE = 1.0  # @param [0.25, 0.5, 1.0, 2.0] {type:"raw"}
rng = np.random.default_rng(0)
m, d = 30, 25
X = rng.normal(size=(m, d))
truth = rng.normal(size=d)
truth *= 2 / np.linalg.norm(truth)
Y = (X @ truth)[:, None] + NOISE * rng.normal(size=(m, 2000))  # a column for each draw


# %% Solve ridge regression, and confirm that it minimizes its objective
def ridge(y, strength):
    return np.linalg.solve(X.T @ X + m * strength * np.eye(d), X.T @ y)


def objective(w):
    return np.mean((Y[:, 0] - X @ w) ** 2) + 0.1 * w @ w


w = ridge(Y[:, 0], 0.1)
slopes = [(objective(w + e) - objective(w - e)) / 2e-4 for e in 1e-4 * np.eye(d)]
check("the penalized loss is flat at the formula's weights", max(np.abs(slopes)) < 1e-8)

# %% Split the error of the weights into bias and variance
strengths = np.logspace(-4, 2, 31)
fits = np.array([ridge(Y, strength) for strength in strengths])
# The fit is linear in the labels, so its mean is the fit to labels with no noise.
means = np.array([ridge(X @ truth, strength) for strength in strengths])
bias2 = np.sum((means - truth) ** 2, axis=1)
variance = fits.var(axis=2).sum(axis=1)
total = np.sum((fits - truth[:, None]) ** 2, axis=1).mean(axis=1)
plain = np.sum((ridge(Y, 0).T - truth) ** 2, axis=1).mean()
best_strength, best_error = strengths[total.argmin()], total.min()
print(f"squared error without a penalty: {plain:.2f}")
print(f"with strength {best_strength:.2f}: {best_error:.2f}")

s = np.linalg.svd(X, compute_uv=False)
theory = NOISE**2 * np.sum((s / (s**2 + m * strengths[:, None])) ** 2, axis=1)
check(
    "the variance falls as its closed form says",
    all(np.diff(variance) < 0) and np.allclose(variance, theory, rtol=0.08),
)
check("the bias grows with the penalty", all(np.diff(bias2) > 0))
check("the two add up to the error", np.allclose(bias2 + variance, total, rtol=0.02))
check("the best penalty more than halves the error", best_error < plain / 2)

# %% Ask the training error which strength it prefers
training = np.mean((fits[:, :, 0] @ X.T - Y[:, 0]) ** 2, axis=1)
print(f"training error from {training[0]:.2f} to {training[-1]:.2f}")
check("every stronger penalty raises the training error", all(np.diff(training) > 0))

# %% Penalize the absolute values instead: the lasso
lasso = np.zeros(d)
for _ in range(1000):
    # Take a step of gradient descent, then pull each weight towards zero.
    lasso -= 0.1 * 2 * X.T @ (X @ lasso - Y[:, 0]) / m
    lasso = np.sign(lasso) * np.maximum(abs(lasso) - 0.1 * 0.4, 0)
zeros_lasso, zeros_ridge = np.sum(lasso == 0), np.sum(ridge(Y[:, 0], 0.4) == 0)
print(f"weights that are exactly zero: lasso {zeros_lasso}, ridge {zeros_ridge}")
check(
    "the lasso sets some weights to zero, and ridge regression none",
    0 < zeros_lasso < d and zeros_ridge == 0,
)

# %% Plot the trade
fig, ax = plt.subplots(figsize=(6.4, 3.9), layout="constrained")
ax.semilogx(strengths, variance, "^--", color=ORANGE, ms=4, label="variance")
ax.semilogx(strengths, bias2, "s:", color=BLUE, ms=4, label="squared bias")
ax.semilogx(strengths, total, color="black", lw=2, label="error")
ax.plot(best_strength, best_error, "k*", ms=13, label="least error")
ax.set(xlabel=r"strength $\lambda$ of the penalty")
ax.set(ylabel="expected squared error of the weights")
ax.legend(loc="upper center")
fig.savefig("regularization.png", dpi=150)
