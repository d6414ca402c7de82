"""Cross-entropy rewards honest probabilities. This demo scores every forecast of rain
against the true chance, and computes the loss of a classifier from its scores.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Score every forecast
def cross_entropy(p, q):
    return -np.sum(p * np.log(q))


rain = 0.7
p = np.array([rain, 1 - rain])
forecasts = np.arange(1, 1000) / 1000
losses = np.array([cross_entropy(p, np.array([q, 1 - q])) for q in forecasts])
best, lowest = forecasts[losses.argmin()], losses.min()
entropy = np.sum(p * np.log(1 / p))
overconfident = cross_entropy(p, np.array([0.99, 0.01]))
undecided = cross_entropy(p, np.array([0.5, 0.5]))
print(f"best forecast: {best:.2f}, with the loss {lowest:.2f}")
print(f"forecast 0.99: {overconfident:.2f}, forecast 0.5: {undecided:.2f}")
check(
    "the loss is lowest at the true probability, where it is the entropy",
    abs(best - rain) < 0.001 and abs(lowest - entropy) < 1e-4,
)

fig, ax = plt.subplots(figsize=(7, 3.6))
ax.plot(forecasts, losses, color=BLUE, lw=2, label="cross-entropy")
ax.axhline(entropy, color="0.4", ls="--", label="entropy")
ax.plot(best, lowest, "o", color=ORANGE, label="best forecast")
ax.set(xlabel="forecast probability of rain", ylabel="nats", xlim=(0, 1), ylim=(0, 3))
ax.legend(loc="upper center")
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("crossentropy.png", dpi=120)


# %% The loss of a classifier, and its slope along each score
def softmax(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()


scores, label = np.array([2.0, 0.5, -1.0]), np.array([0.0, 1.0, 0.0])
above = np.array([cross_entropy(label, softmax(scores + d)) for d in 1e-5 * np.eye(3)])
below = np.array([cross_entropy(label, softmax(scores - d)) for d in 1e-5 * np.eye(3)])
slopes = (above - below) / 2e-5
print("measured slopes:", slopes.round(3))
check(
    "the gradient is the probabilities minus the label",
    np.allclose(slopes, softmax(scores) - label),
)
