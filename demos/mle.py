"""Maximum likelihood picks the parameter under which the data are most probable. This
demo searches a grid for it, for a coin and for the slope of a line, and compares the
results with the formulas.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Toss a coin
# Number of tosses
N = 50  # @param {type:"slider", min:2, max:98, step:48}
rng = np.random.default_rng(2)
true_theta = 0.7
tosses = (rng.random(100) < true_theta)[:N]
heads = int(tosses.sum())

thetas = np.linspace(0.0001, 0.9999, 2000)
each_toss = np.where(tosses[:, None], thetas, 1 - thetas)
log_likelihood = np.log(each_toss).sum(axis=0)
estimate = thetas[log_likelihood.argmax()]
print(f"{heads} heads in {N} tosses: the likelihood peaks at {estimate:.2f}")
check("the likelihood peaks at the share of heads", abs(estimate - heads / N) < 0.001)

fig, ax = plt.subplots(figsize=(7, 3.6))
ax.plot(thetas, np.exp(log_likelihood - log_likelihood.max()), color=BLUE, lw=2)
ax.axvline(estimate, color=ORANGE, label=f"estimate from {N} tosses")
ax.axvline(true_theta, color="k", ls="--", label="true value")
ax.set(xlabel="probability of heads, θ", ylabel="likelihood, relative to its peak")
ax.legend(loc="upper left")
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("mle.png", dpi=120)

# %% Fit a slope, assuming normal noise
x = rng.uniform(-2, 2, 30)
y = 1.5 * x + rng.normal(0, 1, 30)
slopes = np.linspace(0, 3, 3001)
errors = y - slopes[:, None] * x
densities = np.exp(-(errors**2) / 2) / np.sqrt(2 * np.pi)
likeliest = slopes[np.log(densities).sum(axis=1).argmax()]
least_squares = (x @ y) / (x @ x)
print(f"likeliest slope: {likeliest:.2f}, least squares: {least_squares:.2f}")
check("normal noise gives least squares", abs(likeliest - least_squares) < 0.001)

# %% Multiply many probabilities
halves = np.full(2000, 0.5)
print(f"product: {halves.prod()}, sum of logarithms: {np.log(halves).sum():.0f}")
check("the product of 2000 halves rounds to zero", halves.prod() == 0)
