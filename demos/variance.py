"""The average squared distance from a sample's own mean underestimates the variance.
This demo draws many small samples from a distribution whose variance is known, and
compares dividing by n with dividing by n - 1.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw 40,000 small samples
# Values in each sample
N = 5  # @param {type:"slider", min:2, max:8, step:3}
rng = np.random.default_rng(0)
sigma = 2.0
truth = sigma**2
samples = rng.normal(10, sigma, (40_000, N))

# %% Estimate the variance from each sample
means = samples.sum(axis=1) / N
squares = ((samples - means[:, None]) ** 2).sum(axis=1)
plain, corrected = squares / N, squares / (N - 1)
mean_plain, mean_corrected = plain.mean(), corrected.mean()
print(f"true variance: {truth:.1f}")
print(f"divided by n: {mean_plain:.1f} on average")
print(f"divided by n - 1: {mean_corrected:.1f} on average")
check(
    "dividing by n gives (n - 1) / n of the variance on average",
    abs(mean_plain / truth - (N - 1) / N) < 0.02,
)
check("dividing by n - 1 is right on average", abs(mean_corrected / truth - 1) < 0.02)

fig, ax = plt.subplots(figsize=(7, 3.6))
counts, edges = np.histogram(plain, np.linspace(0, 12, 49))
ax.stairs(counts, edges, fill=True, color="0.8")
ax.axvline(mean_plain, color=ORANGE, lw=2, label="average of the estimates")
ax.axvline(truth, color=BLUE, lw=2, ls="--", label="true variance")
ax.set(xlabel=f"variance estimated from {N} values, dividing by n", ylabel="samples")
ax.legend()
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("variance.png", dpi=120)

# %% How much does the sample mean vary?
variance_of_mean = ((means - means.mean()) ** 2).mean()
print(f"variance of the sample means: {variance_of_mean:.2f}")
check(
    "the mean of n values has 1 / n of their variance",
    abs(variance_of_mean / (truth / N) - 1) < 0.03,
)
