"""Ridge regression needs only inner products between data points. This demo replaces
them with a kernel, and so fits a curve without computing any new features.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Two kernels, each for all pairs of rows of A and B
def quadratic(A, B):
    return (A @ B.T) ** 2


def gaussian(A, B, width):
    return np.exp(-np.sum((A[:, None] - B) ** 2, axis=2) / (2 * width**2))


def coefficients(gram, y, strength=0.002):
    return np.linalg.solve(gram + len(y) * strength * np.eye(len(y)), y)


# %% The kernel gives what the explicit features give
def features(A):
    x1, x2 = A.T
    return np.column_stack([x1**2, np.sqrt(2) * x1 * x2, x2**2])


rng = np.random.default_rng(0)
A, B, labels = rng.normal(size=(20, 2)), rng.normal(size=(5, 2)), rng.normal(size=20)
F = features(A)
check(
    "the quadratic kernel is the inner product of three features",
    np.allclose(quadratic(B, A), features(B) @ F.T),
)
w = np.linalg.solve(F.T @ F + 20 * 0.002 * np.eye(3), F.T @ labels)
by_kernel = quadratic(B, A) @ coefficients(quadratic(A, A), labels)
check("both routes predict the same", np.allclose(by_kernel, features(B) @ w))

# %% Fit a wave with the Gaussian kernel
# Width of the kernel
WIDTH = 0.8  # @param {type:"slider", min:0.05, max:1.55, step:0.75}
X = rng.uniform(-3, 3, (25, 1))
y = np.sin(2 * X[:, 0]) + rng.normal(0, 0.2, 25)
grid = np.linspace(-3, 3, 400)[:, None]
truth = np.sin(2 * grid[:, 0])


def predict(queries, width):
    return gaussian(queries, X, width) @ coefficients(gaussian(X, X, width), y)


def errors(width):
    """The mean squared error from the training labels, and from the true wave."""
    on_labels, on_wave = predict(X, width) - y, predict(grid, width) - truth
    return np.mean(on_labels**2), np.mean(on_wave**2)


train_error, true_error = errors(WIDTH)
print(f"width {WIDTH}: error {train_error:.3f} on labels, {true_error:.3f} on the wave")
narrow, medium = errors(0.05), errors(0.8)
check(
    "a narrow kernel fits the labels better and the wave worse",
    narrow[0] < medium[0] and narrow[1] > medium[1],
)

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91)
ax.plot(grid, truth, "--", color="0.5", label="true wave")
ax.plot(grid, predict(grid, WIDTH), color=BLUE, label=f"fit with width {WIDTH}")
ax.plot(X, y, "o", color=ORANGE, ms=5, label="training points")
ax.set(xlabel="feature x", ylabel="label y", ylim=(-1.6, 2))
ax.legend(loc="upper center", ncols=3)
fig.savefig("kernel.png", dpi=120)
