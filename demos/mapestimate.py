"""After three heads in three tosses, maximum likelihood says that tails never comes up.
This demo lets a prior temper that estimate, and then shows that a normal prior on a
slope gives ridge regression.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Multiply the likelihood by a prior
# Imagined tosses of each side, in the prior
M = 2  # @param {type:"slider", min:0, max:4, step:2}
heads, n = 3, 3
thetas = np.linspace(0, 1, 2001)
likelihood = thetas**heads * (1 - thetas) ** (n - heads)


def prior(m):
    return (thetas * (1 - thetas)) ** m


def peak(curve):
    return thetas[curve.argmax()]


posterior = likelihood * prior(M)
estimate = peak(posterior)
posterior_mean = (thetas * posterior).sum() / posterior.sum()
print(f"maximum likelihood: {peak(likelihood):.2f}, MAP: {estimate:.2f}")
print(f"mean of the posterior: {posterior_mean:.2f}")
check(
    "the prior acts as m extra tosses of each side",
    abs(estimate - (heads + M) / (n + 2 * M)) < 0.001,
)

fig, ax = plt.subplots(figsize=(7, 3.6))
for curve, style, colour, label in (
    (posterior, "-", BLUE, "posterior"),
    (likelihood, "--", ORANGE, "likelihood"),
    (prior(M), ":", "0.3", "prior"),
):
    ax.plot(thetas, curve / curve.mean(), style, color=colour, lw=2, label=label)
ax.plot(estimate, posterior.max() / posterior.mean(), "ko", label="MAP estimate")
ax.set(xlabel="probability of heads, θ", ylabel="height, scaled to area 1")
ax.legend(loc="upper left")
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("mapestimate.png", dpi=120)

# %% Put a normal prior on a slope
rng = np.random.default_rng(0)
sigma, tau = 1.0, 0.5  # standard deviations of the noise and of the prior
x = rng.uniform(-2, 2, 8)
y = 1.5 * x + rng.normal(0, sigma, 8)
slopes = np.linspace(0, 3, 3001)
log_likelihood = -((y - slopes[:, None] * x) ** 2).sum(axis=1) / (2 * sigma**2)
log_prior = -(slopes**2) / (2 * tau**2)
slope = slopes[(log_likelihood + log_prior).argmax()]
ridge = (x @ y) / (x @ x + sigma**2 / tau**2)
print(f"MAP slope: {slope:.2f}, ridge: {ridge:.2f}, no prior: {x @ y / (x @ x):.2f}")
check("a normal prior gives ridge regression", abs(slope - ridge) < 0.001)
