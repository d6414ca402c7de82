"""Every normal distribution is the same bell, shifted and stretched. This demo measures
areas under its density, and tests that a sum of independent normal values is normal.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% The density, and areas under it
# Standard deviation
SIGMA = 1.0  # @param {type:"slider", min:0.25, max:1.75, step:0.75}


def density(x, mu, sigma):
    return np.exp(-((x - mu) ** 2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))


def area(low, high, mu, sigma):
    width = (high - low) / 2000  # add up 2000 thin rectangles
    middles = low + width * (np.arange(2000) + 0.5)
    return width * density(middles, mu, sigma).sum()


within = [area(-k * SIGMA, k * SIGMA, 0, SIGMA) for k in (1, 2, 3)]
peak = density(0, 0, SIGMA)
print(f"height of the peak: {peak:.2f}")
print("within 1, 2 and 3 standard deviations:", *(f"{a:.1%}" for a in within))
others = [area(7 - k * 3, 7 + k * 3, 7, 3) for k in (1, 2, 3)]
check(
    "different bells all follow the 68-95-99.7 rule",
    np.allclose([within, others], [0.683, 0.954, 0.997], rtol=0, atol=0.001),
)

fig, ax = plt.subplots(figsize=(7, 3.6))
for k, colour in ((2, "#B3D9F0"), (1, BLUE)):
    x = np.linspace(-k * SIGMA, k * SIGMA, 100)
    label = f"within {k}σ: {within[k - 1]:.1%}"
    ax.fill_between(x, density(x, 0, SIGMA), color=colour, label=label)
x = np.linspace(-5, 5, 500)
ax.plot(x, density(x, 0, SIGMA), "k")
ax.set(xlabel="x", ylabel="density", xlim=(-5, 5), ylim=(0, max(0.5, 1.1 * peak)))
ax.legend()
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("gaussian.png", dpi=120)

# %% Add two independent normal values
rng = np.random.default_rng(0)
total = rng.normal(1, 3, 50_000) + rng.normal(2, 4, 50_000)
mu, sigma = 1 + 2, np.sqrt(3**2 + 4**2)
gap = max(
    abs(np.mean(total < end) - area(-40, end, mu, sigma)) for end in range(-12, 19)
)
print(f"the sum has mean {total.mean():.1f} and standard deviation {total.std():.1f}")
check("the sum is normal, with added means and added variances", gap < 0.01)
