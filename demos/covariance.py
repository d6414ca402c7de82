"""Covariance averages the products of two deviations from the mean. This demo colours
points by the sign of that product, on a noisy line and on a parabola, where the
positive and negative products can cancel.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Covariance and correlation
def covariance(x, y):
    return np.sum((x - x.mean()) * (y - y.mean())) / (len(x) - 1)


def correlation(x, y):
    return covariance(x, y) / np.sqrt(covariance(x, x) * covariance(y, y))


# %% A noisy line, in two units
rng = np.random.default_rng(0)
x = rng.normal(0, 1, 150)
y = 0.8 * x + rng.normal(0, 0.6, 150)
cov_line, rho_line = covariance(x, y), correlation(x, y)
print(f"line: covariance {cov_line:.2f}, correlation {rho_line:.2f}")
check(
    "a change of units scales the covariance and keeps the correlation",
    np.isclose(covariance(100 * x, y), 100 * cov_line)
    and np.isclose(correlation(100 * x, y), rho_line),
)

# %% A parabola
# Centre of the parabola's inputs
CENTRE = 0.0  # @param {type:"slider", min:-1, max:1, step:1}
even = np.linspace(-1, 1, 60)
u = even + CENTRE
rho_parabola = round(correlation(u, u**2), 2) + 0.0  # adding 0.0 turns -0.0 into 0.0
print(f"parabola: correlation {rho_parabola:.2f}")
check(
    "inputs symmetric about zero are uncorrelated with their squares",
    abs(correlation(even, even**2)) < 1e-9,
)

fig, axes = plt.subplots(1, 2, figsize=(7, 3.6))
for ax, a, b, rho in zip(
    axes, (x, u), (y, u**2), (rho_line, rho_parabola), strict=True
):
    agree = (a - a.mean()) * (b - b.mean()) > 0
    ax.plot(a[agree], b[agree], "+", color=BLUE)
    ax.plot(a[~agree], b[~agree], "o", color=ORANGE, ms=3)
    ax.axvline(a.mean(), color="0.6", lw=0.8)
    ax.axhline(b.mean(), color="0.6", lw=0.8)
    ax.set(xlabel="x", ylabel="y", title=f"correlation {rho:.2f}")
    ax.locator_params(nbins=4)
fig.subplots_adjust(0.09, 0.14, 0.98, 0.91, wspace=0.28)
fig.savefig("covariance.png", dpi=120)
