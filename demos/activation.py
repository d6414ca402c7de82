"""Training sees an activation function through its slope. This demo draws three common
ones, measures their slopes, and compares them with the formulas.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"
GREEN = "#009E73"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Three activation functions
def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def relu(z):
    return np.maximum(z, 0)


def slope(g, z, step=1e-6):
    return (g(z + step) - g(z - step)) / (2 * step)


z = np.linspace(-5, 5, 400)  # leaves out 0, where the ReLU has a corner
functions = {"ReLU": relu, "tanh": np.tanh, "sigmoid": sigmoid}

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.09, right=0.98, bottom=0.14, top=0.96, wspace=0.3)
styles = [(BLUE, "-"), (GREEN, "-."), (ORANGE, "--")]
for (name, g), (color, dashes) in zip(functions.items(), styles, strict=True):
    left.plot(z, g(z), dashes, color=color, label=name)
    right.plot(z, slope(g, z), dashes, color=color)
left.set(
    xlabel="weighted sum z", ylabel="value", ylim=(-1.2, 2.2), yticks=[-1, 0, 1, 2]
)
right.set(xlabel="weighted sum z", ylabel="slope", yticks=[0, 0.25, 0.5, 0.75, 1])
left.legend()
fig.savefig("activation.png", dpi=120)

# %% Compare the measured slopes with the formulas
formulas = [1.0 * (z > 0), 1 - np.tanh(z) ** 2, sigmoid(z) * (1 - sigmoid(z))]
measured = [slope(g, z) for g in functions.values()]
check("the formulas give the measured slopes", np.allclose(formulas, measured))
steepest = slope(sigmoid, z).max()
print(f"largest slope of the sigmoid: {steepest:.2f}")
check("the sigmoid's largest slope is 1/4", abs(steepest - 0.25) < 0.001)

# %% Read off the slopes at one point
POINT = 1.0
for name, g in functions.items():
    print(f"slope of {name} at {POINT:g}: {slope(g, POINT):.4f}")
