"""A simulated classifier knows the true log-odds of each point, but multiplies them by
a factor, which makes it too sure or too timid. Temperature scaling estimates that
factor on a validation set and divides by it.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A classifier with distorted probabilities
# Factor on the true log-odds
FACTOR = 2.5  # @param {type:"slider", min:0.5, max:4.5, step:2.0}
rng = np.random.default_rng(0)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sample(n):
    log_odds = 1.5 * rng.normal(size=n)
    return FACTOR * log_odds, rng.random(n) < sigmoid(log_odds)


(z_val, y_val), (z, y) = sample(2000), sample(10000)

# %% Fit 1 / temperature to the validation set, by Newton's method on the cross-entropy
scale = 0.0
for _ in range(15):
    p = sigmoid(scale * z_val)
    scale -= np.sum((p - y_val) * z_val) / np.sum(p * (1 - p) * z_val**2)
temperature = 1 / scale
before, after = sigmoid(z), sigmoid(z / temperature)
print(f"temperature {temperature:.2f}")


# %% Compare probabilities with frequencies in ten bins of the test set
def reliability(p):
    bins = np.array_split(np.argsort(p, kind="stable"), 10)  # of equal size
    return np.array([[p[rows].mean(), y[rows].mean()] for rows in bins]).T


said, happened = reliability(before)
said_after, happened_after = reliability(after)
gap_before = np.abs(said - happened).mean()
gap_after = np.abs(said_after - happened_after).mean()
print(f"average gap: {gap_before:.3f} before scaling, {gap_after:.3f} after")
check("scaling more than halves the gap", gap_after < gap_before / 2)
check("scaling changes no predicted class", all((before > 0.5) == (after > 0.5)))

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(0.09, 0.14, 0.98, 0.97)
ax.plot([0, 1], [0, 1], "k--", lw=1, label="calibrated")
ax.plot(said, happened, "s-", color=ORANGE, label="before scaling")
ax.plot(said_after, happened_after, "o-", color=BLUE, label="after scaling")
ax.set(xlabel="predicted probability", ylabel="share of positives")
ax.legend(loc="upper left")
fig.savefig("calibration.png", dpi=120)
