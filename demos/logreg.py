"""Logistic regression predicts probabilities. Here the labels come from a known
probability curve, so the fit can be compared with the truth. The last experiment shows
how the method fails when a threshold separates the classes perfectly.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE, RED = "#0072B2", "#E69F00", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Simulate exams: more hours of study, a better chance to pass
def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2  # equals 1 / (1 + exp(-z)), and cannot overflow


rng = np.random.default_rng(1)
truth = np.array([0.8, -4.0])


def draw(n):
    X = np.column_stack([rng.uniform(0, 10, n), np.ones(n)])
    return X, (rng.random(n) < sigmoid(X @ truth)).astype(float)


n = 2000  # the number of exams
X, passed = draw(n)
print(f"{passed.sum():.0f} of {n} pass")


# %% Minimize the logistic loss by gradient descent
def gradient(v, X, y):
    return X.T @ (sigmoid(X @ v) - y) / len(y)


def fit(X, y, steps):
    v = np.zeros(2)
    for _ in range(steps):
        v -= 0.2 * gradient(v, X, y)
    return v


fitted = fit(X, passed, 4000)
w, b = fitted
p = sigmoid(X @ fitted)
standard_errors = np.sqrt(np.diag(np.linalg.inv(X.T * (p * (1 - p)) @ X)))
odds_factor = np.exp(w)
print(f"w = {w:.3f} ± {standard_errors[0]:.3f}, truly {truth[0]}")
print(f"b = {b:.3f} ± {standard_errors[1]:.3f}, truly {truth[1]}")
check(
    "the fit is within three standard errors of the truth",
    all(abs(fitted - truth) < 3 * standard_errors),
)


# %% Test the gradient against the loss in its form for the labels -1 and +1
def loss(v, X=X, y=passed):
    return np.mean(np.logaddexp(0, -(2 * y - 1) * (X @ v)))


v = np.array([0.3, -1.0])
slopes = [(loss(v + e) - loss(v - e)) / 2e-5 for e in 1e-5 * np.eye(2)]
print("finite differences:", np.round(slopes, 4))
print("by the formula:    ", gradient(v, X, passed).round(4))
check("the gradient is (p_hat - y) x", np.allclose(gradient(v, X, passed), slopes))

# %% Compare the probabilities with fresh outcomes
X_new, passed_new = draw(100_000)
groups = [np.floor(X_new[:, 0]) == hour for hour in range(10)]
observed = np.array([passed_new[group].mean() for group in groups])
forecast = np.array([sigmoid(X_new[group] @ fitted).mean() for group in groups])
print("forecast:", forecast[::2].round(2))
print("observed:", observed[::2].round(2))
check("forecasts match observed shares to 0.04", max(abs(forecast - observed)) < 0.04)

# %% Make the classes separable, and the weight never settles
X_few = X[:40]
clean = X_few[:, 0] > 5
fits = {steps: fit(X_few, clean, steps) for steps in (100, 1000, 10_000)}
for steps, v in fits.items():
    print(f"after {steps:>5} steps w = {v[0]:.1f}")
weights = [v[0] for v in fits.values()]
check("on separable data the weight keeps growing", all(np.diff(weights) > 0.5))

# %% Scale up a line that separates these classes, and one that does not
losses_separating = [
    loss(scale * np.array([1, -5]), X_few, clean) for scale in (1, 10, 100)
]
losses_erring = [
    loss(scale * np.array([1, -3]), X_few, clean) for scale in (1, 10, 100)
]
print("threshold at 5 hours: loss", np.round(losses_separating, 3))
print("threshold at 3 hours: loss", np.round(losses_erring, 3))
check(
    "scaling up separating weights lowers the loss", all(np.diff(losses_separating) < 0)
)
check(
    "scaling up weights that err raises it in the end",
    losses_erring[-1] > losses_erring[0],
)

# %% Plot the fitted curve
fig, ax = plt.subplots(figsize=(6.4, 3.9), layout="constrained")
hours = np.linspace(0, 10, 400)
ax.plot(X[:150, 0], passed[:150], "|", color="0.4", label="150 of the labels")
ax.plot(hours, sigmoid(w * hours + b), color=BLUE, label="fitted probability")
ax.plot(np.arange(10) + 0.5, observed, "s", color=ORANGE, label="share in fresh data")
steep = sigmoid(np.polyval(fits[10_000], hours))
ax.plot(hours, steep, "--", color=RED, label="fit to separable labels")
ax.set(xlabel="hours of study", ylabel="probability of passing")
ax.legend(loc=(0.02, 0.6))
fig.savefig("logreg.png", dpi=120)
