"""On its way back through a deep network, the gradient is multiplied by a matrix in
every layer. This demo follows its length through 20 untrained layers of 100 units.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Twenty layers, whose weights have the variance 2 / WIDTH
DEPTH, WIDTH = 20, 100
rng = np.random.default_rng(0)
weights = rng.normal(0, np.sqrt(2 / WIDTH), (DEPTH, WIDTH, WIDTH))
x, signal = rng.normal(size=(2, WIDTH))


def sigmoid(z):
    """Return the value and the slope."""
    value = 1 / (1 + np.exp(-z))
    return value, value * (1 - value)


def relu(z):
    return np.maximum(z, 0), z > 0


# %% Go forward, and then send a gradient of length 1 back
def lengths(activation, scale):
    a, slopes = x, []
    for W in weights:
        a, slope = activation(scale * (W @ a))
        slopes.append(slope)
    gradients = [signal / np.linalg.norm(signal)]
    for W, slope in zip(weights[::-1], slopes[::-1], strict=True):
        gradients.append(scale * (W.T @ (slope * gradients[-1])))
    return np.linalg.norm(gradients, axis=1)


# Factor on all weights
SCALE = 1.0  # @param {type:"slider", min:0.5, max:1.5, step:0.5}
with_sigmoid, with_relu = lengths(sigmoid, SCALE), lengths(relu, SCALE)
factor = with_sigmoid[-1] ** (1 / DEPTH)
print(f"sigmoid: a typical layer multiplies the length by {factor:.2f}")
print(f"ReLU: the length at the input is {with_relu[-1]:.2g}")
check("sigmoid layers leave less than a millionth", with_sigmoid[-1] < 1e-6)
he = lengths(relu, 1.0)  # He initialization, wherever the slider stands
check("ReLU layers keep the length within a factor of 10", all((he > 0.1) & (he < 10)))

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
ax.plot(np.log10(with_relu), "o-", color=BLUE, ms=4, label="ReLU")
ax.plot(np.log10(with_sigmoid), "s-", color=ORANGE, ms=4, label="sigmoid")
ax.set(xlabel="layers passed on the way back", ylabel="length of the gradient")
ax.set(xticks=range(0, 21, 5), ylim=(-17, 5))
ax.set_yticks([-16, -12, -8, -4, 0, 4], ["1e−16", "1e−12", "1e−8", "1e−4", "1", "1e4"])
ax.legend(loc="lower left")
fig.savefig("vanishing.png", dpi=120)

# %% A modest factor, twenty times over
growth = lengths(relu, 1.5)[-1] / he[-1]
print(f"ReLU weights times 1.5: the gradient is {growth:.0f} times as long")
check("the factor 1.5 compounds in every layer", np.isclose(growth, 1.5**DEPTH))
