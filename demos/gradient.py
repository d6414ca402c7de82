"""A gradient derived by hand can be tested with nothing but values of the function.
This demo tests one against finite differences, finds that it points along the steepest
rise, and shows why the difference step must be neither large nor tiny.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A function of two variables, and its gradient by hand
def f(w):
    return np.exp(w[0] / 2) + w[0] * w[1] + 2 * w[1] ** 2


def gradient(w):
    by_w1 = np.exp(w[0] / 2) / 2 + w[1]
    by_w2 = w[0] + 4 * w[1]
    return np.array([by_w1, by_w2])


w = np.array([1.0, 0.2])
g = gradient(w)
print(f"gradient at (1, 0.2): ({g[0]:.4f}, {g[1]:.4f})")


# %% Compare with central differences
def differences(step):
    return np.array([f(w + e) - f(w - e) for e in step * np.eye(2)]) / (2 * step)


def error(step):
    return np.linalg.norm(differences(step) - g)


print("central differences: ", differences(1e-5).round(4))
check("the gradient matches central differences", error(1e-5) < 1e-8)
check(
    "a tenth of the step gives a hundredth of the error",
    99 < error(0.1) / error(0.01) < 101,
)
check("a step of 1e-13 is far worse than 1e-5", error(1e-13) > 1000 * error(1e-5))

# %% Try every direction
degrees = np.arange(3600) / 10
units = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
rise = (f(w[:, None] + 1e-6 * units) - f(w)) / 1e-6
steepest = degrees[rise.argmax()]
slope = rise.max()
angle = np.degrees(np.arctan2(g[1], g[0]))
length = np.linalg.norm(g)
print(f"steepest rise: {steepest:.1f} degrees, slope {slope:.3f}")
print(f"gradient:      {angle:.1f} degrees, length {length:.3f}")
check("the gradient points along the steepest rise", abs(angle - steepest) < 0.1)
check("its length is the slope in that direction", abs(length - slope) < 1e-4)

# %% Plot the level lines and the error of the test
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.7), layout="constrained")
grid = np.meshgrid(np.linspace(-0.6, 2.4, 200), np.linspace(-1.4, 1.6, 200))
left.contour(*grid, f(grid), levels=f(w) + np.arange(-1, 9), colors="0.7")
left.contour(*grid, f(grid), levels=[f(w)], colors=BLUE)
left.arrow(*w, *(g / 2), width=0.025, color=RED, zorder=3)
left.plot(*w, "ko", zorder=4)
left.set(xlabel="$w_1$", ylabel="$w_2$", aspect="equal")
left.set_title("The gradient crosses its level line\nat a right angle", fontsize=10)
steps = np.logspace(-14, 0, 29)
right.loglog(steps, [error(step) for step in steps], "o-", color=BLUE, ms=4)
right.set(xlabel="difference step", ylabel="error of the differences")
right.set_xticks([1e-13, 1e-9, 1e-5, 1e-1])
right.set_title(
    "Small steps suffer from rounding,\nlarge ones from the bending of $f$", fontsize=10
)
fig.savefig("gradient.png", dpi=120)
