"""Polynomials of rising degree are fitted to 12 noisy points from a sine wave. The
error on those points falls all the way to zero. The error on fresh points falls at
first, and then climbs.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Draw 12 training points and many fresh ones
rng = np.random.default_rng(1)
noise = 0.25
x, x_new = np.linspace(-1, 1, 12), rng.uniform(-1, 1, 50_000)
y = np.sin(np.pi * x) + noise * rng.normal(size=x.shape)
y_new = np.sin(np.pi * x_new) + noise * rng.normal(size=x_new.shape)
floor = noise**2
print(f"no hypothesis can have a risk below {floor:.4f}, the noise variance")

# %% Fit every degree from 0 to 11
degrees = range(12)
fits = [np.polynomial.Legendre.fit(x, y, degree) for degree in degrees]
train = np.array([np.mean((fit(x) - y) ** 2) for fit in fits])
fresh = np.array([np.mean((fit(x_new) - y_new) ** 2) for fit in fits])
print("degree  training  fresh")
for degree in degrees[1::2]:
    print(f"{degree:>6}  {train[degree]:8.3f}  {fresh[degree]:5.3f}")
check("the training error never rises with the degree", all(np.diff(train) < 1e-12))
check("degree 11 passes through all 12 points", train[11] < 1e-12)

# %% Judge the fits by the fresh points
best = int(fresh.argmin())
train_best = train[best]
fresh_best = fresh[best]
print(
    f"degree {best} is best; degree 11 errs {fresh[11] / fresh_best:.1f} times as much"
)
check("the perfect fit has over twice the best fresh error", fresh[11] > 2 * fresh_best)
check("no degree beats the noise on fresh points", fresh_best > floor)

# %% Give the straight line 50,000 points instead of 12
line = np.polynomial.Legendre.fit(x_new, y_new, 1)
error_line = np.mean((line(x_new) - y_new) ** 2)
risk_of_best_line = (
    floor + 1 / 2 - 3 / np.pi**2
)  # by integration, for the line 3 x / pi
print(f"its error on them: {error_line:.2f}")
print(f"the least risk of any line: {risk_of_best_line:.2f}")
check(
    "more data does not cure underfitting",
    abs(error_line - risk_of_best_line) < 0.005 and error_line > 3 * floor,
)

# %% Plot one fit and both errors
# Degree of the polynomial
DEGREE = 11  # @param {type:"slider", min:1, max:11, step:5}
print(f"training error {train[DEGREE]:.3f}, on fresh points {fresh[DEGREE]:.3f}")
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.8), layout="constrained")
grid = np.linspace(-1, 1, 400)
left.plot(grid, np.sin(np.pi * grid), color="0.85", lw=5, label="truth")
left.plot(grid, fits[DEGREE](grid), color=BLUE, label=f"degree {DEGREE}")
left.plot(x, y, "ko", ms=4)
left.set(xlabel="feature $x$", ylabel="label $y$", ylim=(-2.6, 2.6))
left.legend(loc="upper center")
right.plot(degrees, train, "o-", color="black", label="training points")
right.plot(degrees, fresh, "s-", color=ORANGE, label="fresh points")
right.axhline(floor, color="0.5", ls=":", label="noise variance")
right.axvline(DEGREE, color=BLUE, lw=8, alpha=0.2)
right.set(xlabel="degree", ylabel="mean squared error")
right.legend()
fig.savefig("overfitting.png", dpi=120)
