"""A linear classifier can be trained by passing its score through a sigmoid and
minimizing the squared error. That works, but two mistakes are easy to make: to drop a
minus sign in the gradient, and to keep the labels -1 and +1 although a sigmoid lies
between 0 and 1. This demo makes both, and shows how each gives itself away.
"""

from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw two overlapping Gaussian classes
rng = np.random.default_rng(2)
means = np.array([[3.0, -5.0], [-5.0, 3.0]])
variance = 12
sigma = np.sqrt(variance)


def draw(n):
    labels = np.repeat([0, 1], n // 2)
    points = means[labels] + sigma * rng.normal(size=(n, 2))
    return np.column_stack([points, np.ones(n)]), labels  # the 1 carries the offset


X, y = draw(1000)
# The best rule picks the nearer mean. It errs when the noise reaches halfway across.
best = NormalDist(sigma=sigma).cdf(np.linalg.norm(means[1] - means[0]) / 2)
bayes_risk = 1 - best
print(f"best possible accuracy: {best:.1%}, so the Bayes risk is {bayes_risk:.1%}")


# %% Test the gradient, with and without its minus sign
def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2  # equals 1 / (1 + exp(-z)), and cannot overflow


def loss(w, labels):
    return np.mean((labels - sigmoid(X @ w)) ** 2)


def gradient(w, labels):
    s = sigmoid(X @ w)
    return -2 * X.T @ ((labels - s) * s * (1 - s)) / len(X)  # (y - s)' is -s'


def unsigned(w, labels):
    return -gradient(w, labels)


start = np.ones(3)
slopes = [(loss(start + e, y) - loss(start - e, y)) / 2e-5 for e in 1e-5 * np.eye(3)]
print("finite differences:", np.round(slopes, 4))
print("with the sign:     ", gradient(start, y).round(4))
print("without the sign:  ", unsigned(start, y).round(4))
check(
    "the gradient matches finite differences",
    np.allclose(gradient(start, y), slopes, atol=1e-7),
)


# %% Train three times: correctly, and with each mistake
def train(slope, labels):
    w, losses = start, []
    for _ in range(1000):
        losses.append(loss(w, labels))
        w = w - 0.5 * slope(w, labels)
    return w, losses


w, good = train(gradient, y)
recoded = 2 * y - 1
w_signs, stalled = train(gradient, recoded)
_, rising = train(unsigned, y)
loss_good = loss(w, y)
loss_stalled = loss(w_signs, recoded)
loss_rising = rising[-1]
print(f"labels 0 and 1:   loss {good[0]:.3f} -> {loss_good:.3f}")
print(f"labels -1 and +1: loss {stalled[0]:.3f} -> {loss_stalled:.3f}")
print(f"sign dropped:     loss {rising[0]:.3f} -> {loss_rising:.3f}")
check("with labels 0 and 1 the loss falls below 0.05", loss_good < 0.05)
# Half of the labels are -1, and each of them is at least 1 away from any sigmoid.
check("with labels -1 and +1 the loss stalls above 1/2", min(stalled) > 0.5)
check("without the minus sign the loss rises", loss_rising > rising[0] + 0.1)

# %% Compare with the best possible accuracy, on fresh data
X_new, y_new = draw(400_000)
acc = np.mean((X_new @ w > 0) == y_new)
acc_signs = np.mean((X_new @ w_signs > 0) == y_new)
print(f"labels 0 and 1:   accuracy {acc:.1%}")
print(f"labels -1 and +1: accuracy {acc_signs:.1%}")
check("the accuracy is within 0.005 of the best possible", abs(acc - best) < 0.005)
check("the labels -1 and +1 cost over a percentage point", acc_signs < acc - 0.01)

to_first, to_second = (np.hypot(*(X_new[:, :2] - mean).T) for mean in means)
acc_nearer = np.mean((to_second < to_first) == y_new)
print(f"the nearer mean:  accuracy {acc_nearer:.1%}")
check("the nearer mean has the predicted accuracy", abs(acc_nearer - best) < 0.001)

# %% Plot the losses and the boundaries
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.9), layout="constrained")
steps = np.arange(1, len(good) + 1)
left.semilogx(steps, good, color="black", label="labels 0, 1")
left.semilogx(steps, stalled, "--", color=RED, label="labels −1, +1")
left.semilogx(steps, rising, ":", color=GREEN, lw=2, label="sign dropped")
left.set(xlabel="step", ylabel="mean squared error", ylim=(0, None))
left.legend()
right.plot(*X[y == 1, :2].T, "o", color=BLUE, ms=2.5, alpha=0.6, label="class 1")
right.plot(*X[y == 0, :2].T, "^", color=ORANGE, ms=2.5, alpha=0.6, label="class 0")
x1 = np.array([-16, 16])
right.plot(x1, -(w[0] * x1 + w[2]) / w[1], color="black")
right.plot(x1, -(w_signs[0] * x1 + w_signs[2]) / w_signs[1], "--", color=RED)
right.set(xlabel="feature $x_1$", ylabel="feature $x_2$", xlim=x1, ylim=(-16, 19))
right.legend(loc="upper left", ncols=2, markerscale=2, columnspacing=0.5)
fig.savefig("linclass_mse.png", dpi=120)
