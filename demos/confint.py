"""A confidence interval moves from sample to sample, while the true value stays put.
This demo measures one classifier on many test sets, and counts how often the usual
95% interval contains its true accuracy.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% One interval from each test set
# Points in each test set
N = 200  # @param {type:"slider", min:20, max:380, step:180}
rng = np.random.default_rng(0)
truth = 0.9


def interval(accuracy, n):
    half_width = 1.96 * np.sqrt(accuracy * (1 - accuracy) / n)
    return accuracy - half_width, accuracy + half_width


measured = (rng.random((50, 400))[:, :N] < truth).mean(axis=1)
low, high = interval(measured, N)
hit = (low <= truth) & (truth <= high)
hits = int(hit.sum())
print(f"{hits} of 50 intervals contain the true accuracy")

fig, ax = plt.subplots(figsize=(7, 3.6))
number = np.arange(1, 51)
for rows, colour, mark, label in ((hit, BLUE, ".", "hit"), (~hit, ORANGE, "x", "miss")):
    ax.vlines(number[rows], low[rows], high[rows], color=colour)
    ax.plot(number[rows], measured[rows], mark, color=colour, label=label)
ax.axhline(truth, color="k", lw=1, label="true accuracy")
ax.set(xlabel=f"test set of {N} points", ylabel="accuracy", ylim=(0.48, 1.15))
ax.legend(loc="upper right", ncols=3)
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("confint.png", dpi=120)


# %% The exact coverage, from the probability of each number of correct answers
def coverage(n):
    chances = np.array([1.0])
    for _ in range(n):
        chances = np.convolve(chances, [1 - truth, truth])
    low, high = interval(np.arange(n + 1) / n, n)
    return chances[(low <= truth) & (truth <= high)].sum()


covered, small, large = coverage(N), coverage(20), coverage(1000)
print(f"coverage with {N} points: {covered:.1%}")
print(f"with 20 points: {small:.1%}, with 1000 points: {large:.1%}")
check("with 1000 points the coverage is close to 95%", abs(large - 0.95) < 0.005)
check("with 20 points the coverage is below 90%", small < 0.9)
