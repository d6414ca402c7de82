"""Adam divides each weight's step by the recent size of that weight's gradient. This
demo makes a bowl steeper along one axis, and compares Adam with gradient descent.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% The two methods, on a bowl whose gradient is A w
START, RATE = np.array([-4.0, 1.0]), 0.1


def adam(A, start=START, steps=60, beta1=0.9, beta2=0.999, eps=1e-8):
    path, m, v = [start], 0, 0
    for t in range(1, steps + 1):
        g = A @ path[-1]
        m = beta1 * m + (1 - beta1) * g
        v = beta2 * v + (1 - beta2) * g**2
        m_hat, v_hat = m / (1 - beta1**t), v / (1 - beta2**t)
        path.append(path[-1] - RATE * m_hat / (np.sqrt(v_hat) + eps))
    return np.array(path)


def descend(A, steps=60):
    path = [START]
    for _ in range(steps):
        path.append(path[-1] - 0.04 * A @ path[-1])
    return np.array(path)


# %% Make the bowl steeper along the second axis
# Curvature along weight 2
STEEP = 30  # @param {type:"slider", min:5, max:55, step:25}
A = np.diag([1.0, STEEP])
path = adam(A)
gradient, step = np.abs(A @ START), np.abs(path[1] - path[0])
print(f"size of the first gradient: {gradient[0]:.0f} and {gradient[1]:.0f}")
print(f"size of the first step: {step[0]:.3f} and {step[1]:.3f}")
check("the first step moves each weight by the rate", np.allclose(step, RATE))
check("the path is that in a round bowl", np.allclose(path, adam(np.eye(2)), atol=1e-5))

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
grid = np.stack(np.meshgrid(np.linspace(-4.5, 1, 60), np.linspace(-1.5, 1.5, 60)), -1)
ax.contour(*grid.T, np.sqrt(grid**2 @ np.diag(A)).T, colors="0.85", linewidths=0.8)
ax.plot(*descend(A).T, "s-", color=ORANGE, ms=3, lw=1, label="gradient descent")
ax.plot(*path.T, "o-", color=BLUE, ms=3, lw=1, label="Adam")
ax.plot(0, 0, "k*", ms=10)
ax.set(xlabel="weight 1", ylabel="weight 2", xlim=(-4.5, 1), ylim=(-1.5, 1.5))
ax.legend(loc="upper right")
fig.savefig("adam.png", dpi=120)

# %% Turn the valley and the start by 45 degrees
turn = np.array([[1, -1], [1, 1]]) / np.sqrt(2)
left_straight = np.linalg.norm(path[-1])
left_turned = np.linalg.norm(adam(turn.T @ A @ turn, turn.T @ START)[-1])
print(f"distance left: {left_straight:.2f}, or {left_turned:.2f} in the turned valley")
check("a diagonal valley slows Adam down", left_turned > 2 * left_straight)
