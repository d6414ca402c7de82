"""Stochastic gradient descent follows the gradient of one random data point at a time.
With a constant learning rate it never settles. This demo uses the simplest problem,
finding the $w$ with the least average of $(w - y)^2 / 2$, where theory gives the size
of the remaining error exactly.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, GREEN, RED = "#0072B2", "#009E73", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% One data point's gradient is right on average
rng = np.random.default_rng(0)
y = rng.normal(loc=3, size=200)
minimum = y.mean()
variance = y.var()


def gradient(w, picked):
    return w - y[picked]


def loss(w):
    return np.mean((w - y) ** 2) / 2


average = gradient(1.0, np.arange(len(y))).mean()
slope = (loss(1.001) - loss(0.999)) / 0.002
print(f"at w = 1: average gradient {average:.4f}, slope of the loss {slope:.4f}")
check("the single gradients average to the full gradient", abs(average - slope) < 1e-8)

batches = gradient(1.0, rng.integers(len(y), size=(20_000, 16))).mean(axis=1)
print(f"variance of one gradient {variance:.3f}, of a batch of 16 {batches.var():.3f}")
check("a batch divides the variance by its size", 15 < variance / batches.var() < 17)


# %% Run it 1,000 times with each learning rate
def descend(rates):
    """Return the mean squared distance from the minimum after each step."""
    w, errors = np.zeros(1000), []
    for rate in rates:
        w -= rate * gradient(w, rng.integers(len(y), size=len(w)))
        errors.append(np.mean((w - minimum) ** 2))
    return np.array(errors)


t = np.arange(1, 2001)
constant = {rate: descend(np.full(len(t), rate)) for rate in (0.2, 0.02)}
floors = {rate: variance * rate / (2 - rate) for rate in constant}
measured = {rate: errors[1000:].mean() for rate, errors in constant.items()}
for rate in constant:
    print(f"rate {rate}: error {measured[rate]:.4f}, theory {floors[rate]:.4f}")
check(
    "a constant rate stalls at the predicted error",
    all(np.isclose(measured[rate], floors[rate], rtol=0.05) for rate in constant),
)

# %% Let the rate shrink
shrinking = descend(1 / t)
print(
    f"shrinking rate: error {shrinking[-1]:.4f}, theory for 1/t {variance / t[-1]:.4f}"
)
check(
    "with the rate 1/t the error falls like 1/t",
    np.allclose(shrinking, variance / t, rtol=0.2, atol=0),
)

# %% Plot the errors
fig, ax = plt.subplots(figsize=(6.4, 3.9), layout="constrained")
for errors, style, colour, name in [
    (constant[0.2], "^-", RED, "rate 0.2"),
    (constant[0.02], "s-", GREEN, "rate 0.02"),
    (shrinking, "o-", BLUE, "shrinking rate"),
]:
    ax.loglog(t, errors, style, color=colour, markevery=0.1, label=name)
ax.hlines(list(floors.values()), 1, t[-1], "black", ":", label="predicted floors")
ax.set(xlabel="step $t$", ylabel="mean squared distance from the minimum")
ax.legend(loc="lower left")
fig.savefig("stochGD.png", dpi=120)
