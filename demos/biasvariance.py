"""Polynomials are fitted to 2,000 training sets, which have the same 20 inputs and
different noise. Bias is how far the average fit is from the truth, and variance is how
far the fits are from their average. With the noise, they make up the error.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Many training sets, and fresh labels at the same inputs
NOISE = 0.5
rng = np.random.default_rng(0)
x = np.linspace(-1, 1, 20)
truth = np.sin(4 * x + 0.5)
Y, fresh = truth + NOISE * rng.normal(size=(2, 2000, 20))


# %% Split the error of each degree into its parts
def fit(degree):
    """Return the least-squares predictions at x, one row for each training set."""
    X = np.vander(x, degree + 1)
    return Y @ (X @ np.linalg.pinv(X)).T


degrees = np.arange(10)
bias2, variance, error = np.zeros((3, 10))
for degree in degrees:
    fits = fit(degree)
    bias2[degree] = np.mean((fits.mean(axis=0) - truth) ** 2)
    variance[degree] = np.mean(fits.var(axis=0))
    error[degree] = np.mean((fresh - fits) ** 2)
best = int(error.argmin())
print(f"the error is least at degree {best}: {error[best]:.3f}")
check(
    "squared bias, variance and noise add up to the error",
    np.allclose(bias2 + variance + NOISE**2, error, rtol=0.03),
)
check(
    "the bias falls and the variance rises with the degree",
    all(np.diff(bias2) < 1e-4) and bias2[9] < bias2[0] and all(np.diff(variance) > 0),
)
check("the best degree is neither the lowest nor the highest", 0 < best < 9)

# %% Look at one degree
# Degree of the polynomial
DEGREE = 5  # @param {type:"slider", min:1, max:9, step:4}
shown = {"bias2": bias2[DEGREE], "variance": variance[DEGREE]}
print(f"degree {DEGREE}: bias² {shown['bias2']:.3f}, variance {shown['variance']:.3f}")

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(0.09, 0.14, 0.98, 0.91, wspace=0.28)
left.plot(x, fit(DEGREE)[:20].T, color=BLUE, alpha=0.35, lw=1)
left.plot(x, truth, "k--")
left.set(xlabel="x", ylabel="y", title=f"20 fits of degree {DEGREE}", ylim=(-2, 2))
left.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
right.plot(degrees, error, "ko-", ms=4, label="error")
right.plot(degrees, bias2, "s-", color=ORANGE, ms=4, label="bias²")
right.plot(degrees, variance, "^-", color=BLUE, ms=4, label="variance")
right.axvline(DEGREE, color="0.7", lw=1)
right.set(xlabel="degree", ylabel="mean square", xticks=[1, 3, 5, 7, 9])
right.legend(loc="upper right")
fig.savefig("biasvariance.png", dpi=120)
