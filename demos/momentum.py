"""In a narrow valley, gradient descent has to take short steps and crawls along the
floor. This demo adds momentum, and counts the steps to the minimum.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A valley that is 50 times as curved across as along
curvature = np.array([1.0, 50.0])
RATE = 0.03


def valley(w):
    return curvature * w  # the gradient; the minimum is at 0


def descend(gradient, rate, beta, steps):
    path, v = [np.array([-4.0, 0.5])], 0
    for _ in range(steps):
        v = beta * v + gradient(path[-1])
        path.append(path[-1] - rate * v)
    return np.array(path)


def steps_needed(rate, beta):
    """Count the steps after which the path stays within 0.001 of the minimum."""
    far = np.linalg.norm(descend(valley, rate, beta, 400), axis=1) > 0.001
    return int(np.flatnonzero(far)[-1]) + 1


# %% Descend with and without momentum
# Momentum
BETA = 0.7  # @param {type:"slider", min:0.5, max:0.9, step:0.2}
steps, steps_plain = steps_needed(RATE, BETA), steps_needed(RATE, 0)
steps_tuned = steps_needed(2 / curvature.sum(), 0)
print(f"momentum {BETA}: {steps} steps")
print(f"none: {steps_plain} steps, or {steps_tuned} at the rate 2 / (L + mu)")
check("momentum needs under half the steps", 2 * steps < min(steps_plain, steps_tuned))

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
grid = np.stack(np.meshgrid(np.linspace(-4.5, 2.5, 60), np.linspace(-0.8, 0.8, 60)), -1)
ax.contour(*grid.T, np.sqrt(grid**2 @ curvature).T, colors="0.85", linewidths=0.8)
for beta, marker, color in [(BETA, "o-", BLUE), (0, "s-", ORANGE)]:
    path = descend(valley, RATE, beta, 30)
    ax.plot(*path.T, marker, color=color, ms=3, lw=1, label=f"momentum {beta:g}")
ax.plot(0, 0, "k*", ms=10)
ax.set(xlabel="weight 1", ylabel="weight 2")
ax.legend(loc="upper right")
fig.savefig("momentum.png", dpi=120)

# %% A constant slope
line = descend(lambda w: np.ones(2), RATE, BETA, 200)
gain = (line[-2, 0] - line[-1, 0]) / RATE
print(f"on a constant slope, the steps become {gain:.1f} times as long")
check("the step grows by the factor 1 / (1 - beta)", np.isclose(gain, 1 / (1 - BETA)))

# %% Watch the height
height = descend(valley, RATE, 0.9, 50) ** 2 @ curvature / 2
check("with momentum 0.9, some steps go uphill", any(np.diff(height) > 0))
