"""The bootstrap judges an estimate from one sample by resampling that sample. Since
the data here are simulated, this demo can compare the result with fresh samples.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Resample 100 waiting times, with replacement
rng = np.random.default_rng(0)
n, repeats = 100, 4000
data = rng.exponential(10, n)
picks = rng.integers(0, n, (repeats, n))
resamples = data[picks]

statistic = np.mean
estimate = statistic(data)
replicates = statistic(resamples, axis=1)
error = replicates.std(ddof=1)
low, high = np.quantile(replicates, [0.025, 0.975])
print(f"estimate: {estimate:.1f}, standard error: {error:.2f}")
print(f"95% percentile interval: {low:.1f} to {high:.1f}")
resampled_means = resamples.sum(axis=1) / n
formula = data.std() / np.sqrt(n)
check(
    "for the mean, the bootstrap agrees with the formula",
    abs(resampled_means.std() / formula - 1) < 0.04,
)

# %% Compare with fresh samples, which real life does not offer
fresh = statistic(rng.exponential(10, (repeats, n)), axis=1)
true_error = fresh.std(ddof=1)
print(f"standard error from fresh samples: {true_error:.2f}")

fig, ax = plt.subplots(figsize=(7, 3.6))
edges = np.histogram_bin_edges(np.concatenate([fresh, replicates]), 45)
ax.stairs(np.histogram(fresh, edges)[0], edges, fill=True, color="0.8", label="fresh")
ax.stairs(
    np.histogram(replicates, edges)[0], edges, color=BLUE, lw=2, label="resampled"
)
ax.axvline(estimate, color=ORANGE, ls="--", label="our estimate")
ax.set(xlabel=f"{statistic.__name__} of {n} waiting times (minutes)", ylabel="samples")
ax.legend()
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("bootstrap.png", dpi=120)

# %% How much of the data does a resample hold?
seen = np.zeros((repeats, n), dtype=bool)
seen[np.arange(repeats)[:, None], picks] = True
share = seen.mean()
same_max = np.mean(resamples.max(axis=1) == data.max())
print(f"share of the points in a resample: {share:.0%}")
print(f"resamples that repeat the largest value: {same_max:.0%}")
check("a resample holds about 63% of the points", abs(share - 0.63) < 0.01)
