"""The loss function decides what the best prediction is. This demo predicts one number
for 101 waiting times, under three losses, and gets three different answers. Each is
found by trying every candidate, and then recognized as a familiar statistic.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw waiting times: most are short, a few are long
rng = np.random.default_rng(2)
y = rng.exponential(scale=10, size=101).round(1)
mean = y.mean()
median = np.median(y)
print(f"mean {mean:.1f}, median {median:.1f} minutes")

# %% Try every prediction under each loss
# Cost of a minute too few, in minutes too many
COST = 9  # @param {type:"slider", min:1, max:17, step:8}
candidates = np.arange(0, 40, 0.01)
error = y[:, None] - candidates
losses = {
    "squared": np.mean(error**2, axis=0),
    "absolute": np.mean(abs(error), axis=0),
    "lopsided": np.mean(np.maximum(COST * error, -error), axis=0),
}
best = {name: candidates[loss.argmin()] for name, loss in losses.items()}
for name, prediction in best.items():
    print(f"{name} loss: predict {prediction:.1f}")
check("the squared loss picks the mean", abs(best["squared"] - mean) < 0.01)
check("the absolute loss picks the median", abs(best["absolute"] - median) < 0.01)

level = COST / (COST + 1)
quantile = np.quantile(y, level, method="inverted_cdf")
print(f"{level:.1%} quantile: {quantile:.1f} minutes")
check(
    "the lopsided loss picks the quantile at COST / (COST + 1)",
    abs(best["lopsided"] - quantile) < 0.01,
)

# %% Plot the data and the three average losses
fig, (top, bottom) = plt.subplots(
    2, sharex=True, figsize=(6.4, 4.4), height_ratios=[1, 2.5], layout="constrained"
)
top.hist(y, bins=np.arange(0, 62, 2), color="0.7")
top.set(ylabel="count")
looks = [(BLUE, "-", "o"), (ORANGE, "--", "^"), (GREEN, "-.", "s")]
for (name, loss), (colour, line, marker) in zip(losses.items(), looks, strict=True):
    look = {"color": colour, "ls": line, "marker": marker, "markevery": [loss.argmin()]}
    bottom.plot(candidates, loss / loss.min(), **look, ms=8, label=f"{name} loss")
    top.axvline(best[name], color=colour, ls=line)
bottom.set(xlabel="waiting time and its prediction (minutes)", xlim=(0, 40))
bottom.set(ylabel="average loss / its minimum", ylim=(0.9, 2.5))
bottom.legend(loc="upper right")
fig.savefig("lossfunc.png", dpi=120)
