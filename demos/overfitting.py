"""Polynomials of rising degree are fitted to 12 noisy points from a sine wave. The
error on those points falls all the way to zero. The error on fresh points falls at
first, and then climbs.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"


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
train_1, train_best, train_11 = train[[1, best, 11]]
fresh_1, fresh_best, fresh_11 = fresh[[1, best, 11]]
print(
    f"degree {best} is best; degree 11 errs {fresh_11 / fresh_best:.1f} times as much"
)
check("the perfect fit has over twice the best fresh error", fresh_11 > 2 * fresh_best)
check("no degree beats the noise on fresh points", fresh_best > floor)

# %% Plot three fits and both errors
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.8), layout="constrained")
grid = np.linspace(-1, 1, 400)
left.plot(grid, np.sin(np.pi * grid), color="0.85", lw=5, label="truth")
for degree, style, colour in [(1, ":", GREEN), (best, "-", BLUE), (11, "--", RED)]:
    left.plot(grid, fits[degree](grid), style, color=colour, label=f"degree {degree}")
left.plot(x, y, "ko", ms=4)
left.set(xlabel="feature $x$", ylabel="label $y$")
left.legend()
right.plot(degrees, train, "o-", color="black", label="training points")
right.plot(degrees, fresh, "s-", color=ORANGE, label="fresh points")
right.axhline(floor, color="0.5", ls=":", label="noise variance")
right.set(xlabel="degree", ylabel="mean squared error")
right.legend()
fig.savefig("overfitting.png", dpi=150)
