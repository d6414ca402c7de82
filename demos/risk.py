"""The error rate on a sample is only an estimate of the risk. This demo takes a
classifier whose risk is known exactly, measures it on thousands of samples, and shows
how the estimate tightens as the sample grows.
"""

from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A classifier with a known risk
# The label y is -1 or +1, and the feature is y plus standard Gaussian noise.
# The classifier answers sign(x). It errs when the noise exceeds 1 the wrong way.
rng = np.random.default_rng(0)
risk = NormalDist().cdf(-1)
print(f"risk: {risk:.1%}")


def error_rates(n, samples=1000):
    y = rng.choice([-1, 1], size=(samples, n))
    x = y + rng.normal(size=y.shape)
    return np.mean(np.sign(x) != y, axis=1)


# %% Measure it on 1,000 samples of each size
sizes = np.array([25, 50, 100, 200, 400, 800, 1600])
rates = np.array([error_rates(n) for n in sizes])
spread = rates.std(axis=1)
theory = np.sqrt(risk * (1 - risk) / sizes)
for n, row in zip(sizes, rates, strict=True):
    print(f"n = {n:>4}: mean {row.mean():.1%}, standard deviation {row.std():.1%}")
check(
    "the empirical risk is right on average",
    all(abs(rates.mean(axis=1) - risk) < 4 * theory / np.sqrt(1000)),
)
check("its spread is sqrt(R (1 - R) / n)", np.allclose(spread, theory, rtol=0.08))

# %% Draw 1,000 more samples of one size
size = 100
spread_points = 100 * error_rates(size).std()  # in percentage points
print(f"n = {size}: standard deviation {spread_points:.1f} percentage points")

# %% Compare with Hoeffding's bound
radius = np.sqrt(np.log(2 / 0.05) / (2 * sizes))
share_outside = np.mean(abs(rates - risk) > radius[:, None], axis=1)
print(f"largest share of samples outside the bound: {share_outside.max():.2%}")
check("at most 5% of the samples break Hoeffding's bound", all(share_outside <= 0.05))

# %% Plot 60 samples of each size
fig, ax = plt.subplots(figsize=(6.4, 3.9), layout="constrained")
jittered = sizes[:, None] * np.geomspace(0.88, 1.14, 60)
ax.semilogx(
    jittered.ravel(), rates[:, :60].ravel(), ".", color=BLUE, label="one sample"
)
ax.axhline(risk, color="black", label="risk")
ax.plot(sizes, risk + radius, "--", color=RED, label="Hoeffding's 95% bound")
ax.plot(sizes, risk - radius, "--", color=RED)
ax.set(xlabel="sample size $n$", ylabel="error rate on the sample", ylim=(-0.01, 0.46))
ax.set_xticks(sizes, sizes)
ax.minorticks_off()
ax.legend()
fig.savefig("risk.png", dpi=120)
