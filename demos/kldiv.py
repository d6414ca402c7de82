"""The Kullback-Leibler divergence depends on its direction. This demo fits one bell to
a distribution with two peaks, once in each direction, by trying many bells.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% The divergence, for distributions on a grid
x = np.linspace(-12, 12, 121)


def kl(p, q):
    return np.sum(p * np.log(p / q), axis=-1)


def bell(mu, sigma):
    heights = np.exp(-((x - mu) ** 2) / (2 * sigma**2))
    return heights / heights.sum(axis=-1, keepdims=True)


def two_peaks(gap):
    return 0.6 * bell(-gap / 2, 1) + 0.4 * bell(gap / 2, 1)


# %% Find the closest bell in each direction
# Distance between the two centres
GAP = 6  # @param {type:"slider", min:2, max:10, step:4}
p = two_peaks(GAP)
mus, sigmas = np.meshgrid(np.linspace(-5, 1, 61), np.linspace(0.8, 6, 53))
bells = bell(mus.reshape(-1, 1), sigmas.reshape(-1, 1))
forward, reverse = kl(p, bells), kl(bells, p)
q_forward, q_reverse = bells[forward.argmin()], bells[reverse.argmin()]
there, back = kl(p, q_reverse), kl(q_reverse, p)
print(f"for the q that minimizes D(q || p): D(q || p) = {back:.2f}")
print(f"for the same q: D(p || q) = {there:.2f}")
check(
    "the divergence is positive between different distributions, and else zero",
    min(forward.min(), reverse.min()) > 0 and abs(kl(p, p.copy())) < 1e-12,
)

fig, ax = plt.subplots(figsize=(7, 3.6))
dx = x[1] - x[0]
ax.fill_between(x, p / dx, color="0.8", label="p")
ax.plot(x, q_forward / dx, color=BLUE, lw=2, label="q with least D(p || q)")
ax.plot(x, q_reverse / dx, "--", color=ORANGE, lw=2, label="q with least D(q || p)")
ax.set(xlabel="x", ylabel="density", xlim=(-10, 10), ylim=(0, 0.42))
ax.legend(loc="upper right")
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("kldiv.png", dpi=120)

# %% With the centres 8 apart, how much of each fit lies on the smaller peak's side?
far = two_peaks(8)
covering = bells[kl(far, bells).argmin()][x > 0].sum()
choosing = bells[kl(bells, far).argmin()][x > 0].sum()
print(f"least D(p || q): {covering:.0%}, least D(q || p): {choosing:.0%}")
check("the forward fit covers both peaks", 0.3 < covering < 0.5)
check("the reverse fit picks one peak", choosing < 0.01)
