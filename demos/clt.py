"""Waiting times are skewed, but their averages are nearly normal. This demo measures
how near, and shows a distribution for which averaging does not help.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Average waiting times whose mean and standard deviation are both 1
# Values in each average
N = 25  # @param {type:"slider", min:1, max:49, step:24}
rng = np.random.default_rng(0)
waits = rng.exponential(1, (5000, 100))


def averages(n):
    return waits[:, :n].mean(axis=1)


def standardized(n):
    return (averages(n) - 1) * np.sqrt(n)


spread, predicted = averages(N).std(), 1 / np.sqrt(N)
print(f"standard deviation of the averages: {spread:.2f}, predicted: {predicted:.2f}")
check("the spread is sigma / sqrt(n)", abs(spread / predicted - 1) < 0.05)

z = np.linspace(-5, 5, 1001)
bell = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
fig, ax = plt.subplots(figsize=(7, 3.6))
counts, edges = np.histogram(standardized(N), np.linspace(-5, 5, 41))
heights = counts / (len(waits) * np.diff(edges))
ax.stairs(heights, edges, fill=True, color=BLUE, label=f"averages, n = {N}")
ax.plot(z, bell, color=ORANGE, lw=2, label="standard normal")
ax.set(xlabel="standardized average", ylabel="density", xlim=(-4, 5))
ax.legend()
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("clt.png", dpi=120)

# %% Find the largest error in the probability of lying below a threshold
normal_below = (np.cumsum(bell) - bell / 2) * (z[1] - z[0])


def gap(n):
    below = np.searchsorted(np.sort(standardized(n)), z) / len(waits)
    return np.abs(below - normal_below).max()


gaps = [gap(n) for n in (1, 10, 100)]
print("largest error for n = 1, 10 and 100:", *(f"{g:.2f}" for g in gaps))
check(
    "the averages approach the normal distribution",
    gaps[0] > gaps[1] > gaps[2] and gaps[2] < 0.03,
)

# %% Average Cauchy values, which have no mean and no variance
wild = np.tan(np.pi * (rng.random((3000, 100)) - 0.5))
one, hundred = np.median(np.abs(wild[:, 0])), np.median(np.abs(wild.mean(axis=1)))
print(f"median distance from 0: {one:.1f} for one value, {hundred:.1f} for averages")
check("averages of Cauchy values are no narrower", abs(hundred / one - 1) < 0.15)
