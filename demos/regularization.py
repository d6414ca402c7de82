"""With 30 data points and 25 features, least squares mostly fits noise. Ridge
regression adds a penalty on the weights. That makes its predictions wrong on average,
but much steadier. This demo measures both effects over 500 draws of the noise.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Few data points, many features, noisy labels
# Noise in the labels
NOISE = 1.0  # @param {type:"slider", min:0.25, max:1.75, step:0.75}
rng = np.random.default_rng(0)
n, d = 30, 25
X = rng.normal(size=(n, d))
truth = rng.normal(size=d)
truth *= 2 / np.linalg.norm(truth)
Y = (X @ truth)[:, None] + NOISE * rng.normal(size=(n, 500))  # a column for each draw


# %% Fit ridge regression to every draw, at 25 strengths
def ridge(y, strength):
    return np.linalg.solve(X.T @ X + n * strength * np.eye(d), X.T @ y)


strengths = np.logspace(-4, 2, 25)
fits = np.array([ridge(Y, strength) for strength in strengths])

# %% Split the error on 200 fresh points into three parts
X_new = rng.normal(size=(200, d))
Y_new = (X_new @ truth)[:, None] + NOISE * rng.normal(size=(200, 500))
predictions = X_new @ fits  # by strength, fresh point and draw
bias2 = np.mean((predictions.mean(axis=2) - X_new @ truth) ** 2, axis=1)
variance = predictions.var(axis=2).mean(axis=1)
error = np.mean((predictions - Y_new) ** 2, axis=(1, 2))
check(
    "squared bias, variance and noise add up to the error",
    np.allclose(bias2 + variance + NOISE**2, error, rtol=0.02),
)
check("the variance falls with the penalty", all(np.diff(variance) < 0))
# At the weakest penalties the bias is too small to measure with 500 draws.
check("the bias grows with the penalty", all(np.diff(bias2[strengths > 0.005]) > 0))

plain = np.mean((X_new @ ridge(Y, 0) - Y_new) ** 2)
best_strength = strengths[error.argmin()]
best_error = error.min()
print(f"squared error without a penalty: {plain:.2f}")
print(f"with strength {best_strength:.3f}: {best_error:.2f}")
check("the best penalty cuts the error by over a third", best_error < 2 / 3 * plain)

# %% Ask the training error which strength it prefers
weights = np.vstack([ridge(Y[:, 0], 0), fits[:, :, 0]])  # no penalty comes first
training_error = np.mean((weights @ X.T - Y[:, 0]) ** 2, axis=1)
print(f"training error from {training_error[0]:.2f} to {training_error[-1]:.2f}")
check(
    "every stronger penalty raises the training error", all(np.diff(training_error) > 0)
)

# %% Plot the trade
fig, ax = plt.subplots(figsize=(6.4, 3.9), layout="constrained")
ax.semilogx(strengths, variance, "^--", color=ORANGE, ms=4, label="variance")
ax.semilogx(strengths, bias2, "s:", color=BLUE, ms=4, label="squared bias")
ax.semilogx(strengths, error, color="black", lw=2, label="error")
ax.axhline(NOISE**2, color="0.5", ls="-.", label="noise")
ax.plot(best_strength, best_error, "k*", ms=13, label="least error")
ax.set(xlabel=r"strength $\lambda$ of the penalty")
ax.set(ylabel="squared error on fresh points")
ax.legend(loc="upper center", ncols=3)
ax.set_ylim(0, 1.3 * error.max())
fig.savefig("regularization.png", dpi=120)
