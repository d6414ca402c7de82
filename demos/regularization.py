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
rng = np.random.default_rng(0)
m, d, noise = 30, 25, 1.0
X = rng.normal(size=(m, d))
truth = rng.normal(size=d)
truth *= 2 / np.linalg.norm(truth)
Y = (X @ truth)[:, None] + noise * rng.normal(size=(m, 2000))  # a column for each draw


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
bias2 = np.sum((fits.mean(axis=2) - truth) ** 2, axis=1)
variance = fits.var(axis=2).sum(axis=1)
total = bias2 + variance
plain = np.sum((ridge(Y, 0).T - truth) ** 2, axis=1).mean()
best_strength, best_error = strengths[total.argmin()], total.min()
print(f"squared error without a penalty: {plain:.2f}")
print(f"with strength {best_strength:.2f}: {best_error:.2f}")

s = np.linalg.svd(X, compute_uv=False)
theory = noise**2 * np.sum((s / (s**2 + m * strengths[:, None])) ** 2, axis=1)
check(
    "the variance falls as its closed form says",
    np.allclose(variance, theory, rtol=0.08),
)
check("the bias grows with the penalty", all(np.diff(bias2[strengths > 0.005]) > 0))
check("the best penalty more than halves the error", best_error < plain / 2)

# %% Plot the trade
fig, ax = plt.subplots(figsize=(6.4, 3.9), layout="constrained")
ax.semilogx(strengths, variance, "^--", color=ORANGE, ms=4, label="variance")
ax.semilogx(strengths, bias2, "s:", color=BLUE, ms=4, label="squared bias")
ax.semilogx(strengths, total, color="black", lw=2, label="their sum")
ax.plot(best_strength, best_error, "k*", ms=13, label="least error")
ax.set(xlabel=r"strength $\lambda$ of the penalty")
ax.set(ylabel="expected squared error of the weights")
ax.legend(loc="upper center")
fig.savefig("regularization.png", dpi=150)
