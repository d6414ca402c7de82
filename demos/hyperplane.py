"""The formula for the distance from a hyperplane needs no search. This demo searches
all the same, along the line $3 x_1 + 4 x_2 - 5 = 0$, and compares.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Walk along the line in tiny steps
w = np.array([3.0, 4.0])
b = -5.0
x1 = np.linspace(-10, 10, 20_001)
line = np.column_stack([x1, -(w[0] * x1 + b) / w[1]])


def signed_distance(x, w, b):
    return (x @ w + b) / np.linalg.norm(w)


def nearest(x):
    return line[np.hypot(*(line - x).T).argmin()]


# %% Measure the point (3, 4), the origin, and 50 random points
rng = np.random.default_rng(0)
X = np.vstack([[3, 4], [0, 0], rng.uniform(-5, 5, size=(50, 2))])
feet = np.array([nearest(x) for x in X])
above = X[:, 1] > np.interp(X[:, 0], *line.T)
searched = np.where(above, 1, -1) * np.hypot(*(X - feet).T)
formula = signed_distance(X, w, b)
print(f"(3, 4): {formula[0]:.3f} by formula, {searched[0]:.3f} by search")
print(f"(0, 0): {formula[1]:.3f} by formula, {searched[1]:.3f} by search")
check(
    "the formula gives the distance and the side",
    np.allclose(formula, searched, atol=0.001),
)
check(
    "the shortest way from the line runs along w",
    np.allclose(X - feet, np.outer(searched, w / np.linalg.norm(w)), atol=0.002),
)
check(
    "doubling w and b changes no distance",
    np.allclose(signed_distance(X, 2 * w, 2 * b), searched, atol=0.001),
)

# %% Plot the two points
fig, ax = plt.subplots(figsize=(6.4, 4), layout="constrained")
ax.fill_between(*line.T, 10, color=BLUE, alpha=0.1, label=r"$w^\top x + b > 0$")
ax.plot(*line.T, color="black", label=r"$w^\top x + b = 0$")
for x, foot, distance in zip(X[:2], feet, formula, strict=False):
    ax.plot(*np.transpose([x, foot]), "o--", color=RED, markevery=[0])
    ax.annotate(f"{distance:+.0f}", x, (8, -8), textcoords="offset points")
ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(-3, 6), ylim=(-1, 4.6), aspect="equal")
ax.legend(loc="upper left")
fig.savefig("hyperplane.png", dpi=120)
