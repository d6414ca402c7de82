"""Backpropagation finds the derivatives for all weights in one backward pass. This demo
compares them with the slopes that it measures by nudging one weight at a time.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"
GREEN = "#009E73"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A network with three layers of weights, and one data point
rng = np.random.default_rng(2)
shapes = [(4, 3), (4, 4), (1, 4)]
weights = [rng.normal(0, 0.6, shape) for shape in shapes]
x, y = np.array([1.0, -0.5, 1.5]), 1.0


def forward(Ws):
    """Return the input of each layer, and the error of the prediction."""
    inputs = [x]
    for W in Ws[:-1]:
        inputs.append(np.tanh(W @ inputs[-1]))
    return inputs, Ws[-1] @ inputs[-1] - y


def backward(Ws):
    inputs, delta = forward(Ws)  # the loss is error**2 / 2, with derivative error
    gradients = []
    for W, a in zip(Ws[::-1], inputs[::-1], strict=True):
        gradients.insert(0, np.outer(delta, a))
        slope = 1 - a**2  # the derivative of tanh, where its value is a
        delta = (W.T @ delta) * slope
    return gradients


# %% Nudge each weight up and down
def measure(W, step=1e-5):
    slopes = np.zeros_like(W)
    for index in np.ndindex(W.shape):
        saved, losses = W[index], []
        for nudge in (step, -step):
            W[index] = saved + nudge
            losses.append(forward(weights)[1][0] ** 2 / 2)
        W[index] = saved
        slopes[index] = (losses[0] - losses[1]) / (2 * step)
    return slopes


pairs = list(zip(map(measure, weights), backward(weights), strict=True))
count = sum(W.size for W in weights)
passes = 2 * count
agree = [np.allclose(measured, computed, atol=1e-7) for measured, computed in pairs]
print(f"{count} weights, measured with {passes} forward passes")
print("layers 1, 2 and 3 agree:", *agree)
check("every derivative matches its measured slope", all(agree))

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
ax.axline((0, 0), slope=1, color="0.7", lw=1, label="equal")
for i, (measured, computed) in enumerate(pairs):
    style = {"color": [BLUE, ORANGE, GREEN][i], "label": f"layer {i + 1}"}
    ax.plot(measured.ravel(), computed.ravel(), "os^"[i], **style)
ax.set(xlabel="slope measured by nudging a weight", ylabel="backpropagation")
ax.legend()
fig.savefig("backprop.png", dpi=120)

# %% Start with the same value in every weight, and take 20 steps
Ws = [np.full(shape, 0.3) for shape in shapes]
for _ in range(20):
    Ws = [W - 0.1 * G for W, G in zip(Ws, backward(Ws), strict=True)]
check(
    "units that start as copies change, but stay copies",
    all(np.allclose(W, W[0]) and not np.allclose(W, 0.3) for W in Ws[:-1]),
)
