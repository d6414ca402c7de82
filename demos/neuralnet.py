"""One class lies in a disc, and the other in a ring around it. No straight line
separates them. This demo trains a network with one hidden layer by gradient descent,
with and without its activation function.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A disc inside a ring
rng = np.random.default_rng(0)


def draw(n):
    y = np.arange(n) % 2  # 1 in the disc, 0 in the ring
    radius = np.where(y == 1, rng.uniform(0, 0.9, n), rng.uniform(1.4, 2, n))
    angle = rng.uniform(0, 2 * np.pi, n)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), y


X, y = draw(120)
X_test, y_test = draw(1000)

# %% Train the network
# Hidden units
UNITS = 4  # @param {type:"slider", min:1, max:7, step:3}


def train(g, slope, rate=0.5):
    """g is the activation function, and slope gives its derivative from its value."""
    W, b = np.random.default_rng(1).normal(size=(UNITS, 2)), np.zeros(UNITS)
    v, c = np.zeros(UNITS), 0.0
    for _ in range(500):
        H = g(X @ W.T + b)
        error = (1 / (1 + np.exp(-(H @ v + c))) - y) / len(y)  # of the logistic loss
        back = np.outer(error, v) * slope(H)
        v, c = v - rate * error @ H, c - rate * error.sum()
        W, b = W - rate * back.T @ X, b - rate * back.sum(axis=0)
    return lambda points: g(points @ W.T + b) @ v + c


network = train(np.tanh, lambda H: 1 - H**2)
accuracy = np.mean((network(X_test) > 0) == y_test)
print(f"hidden units: {UNITS}, test accuracy: {accuracy:.0%}")
check("the network gets over 95% of new points right", accuracy > 0.95)

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
grid = np.stack(np.meshgrid(*[np.linspace(-2.3, 2.3, 60)] * 2), axis=-1)
ax.contour(*grid.T, network(grid).T, levels=[0], colors="k")
ax.plot(*X[y == 1].T, "o", color=BLUE, ms=4, label="class 1")
ax.plot(*X[y == 0].T, "s", color=ORANGE, ms=4, label="class 0")
ax.plot([], [], "k", label="boundary")
ax.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), title=f"hidden units: {UNITS}")
fig.savefig("neuralnet.png", dpi=120)

# %% Leave the activation function out
plain = train(lambda z: z, np.ones_like)
plain_accuracy = np.mean((plain(X_test) > 0) == y_test)
print(f"without an activation function: {plain_accuracy:.0%}")
A = np.column_stack([X_test, np.ones(len(X_test))])
linear_fit = A @ np.linalg.lstsq(A, plain(X_test), rcond=None)[0]
check(
    "without an activation function, the score is linear plus a constant",
    np.allclose(linear_fit, plain(X_test)),
)
