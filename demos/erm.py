"""Empirical risk minimization picks the candidate that does best on a sample. Here the
candidates are thresholds whose risks are known exactly. So the demo can measure what
the pick costs, and by how much its training error flatters it.
"""

from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% 41 thresholds, and their exact risks
# The label y is -1 or +1, and the feature is y plus standard Gaussian noise.
# A candidate answers +1 above its threshold, and -1 below.
thresholds = np.linspace(-2, 2, 41)
below = np.vectorize(NormalDist().cdf)
risks = (below(thresholds - 1) + below(-thresholds - 1)) / 2
least_risk = risks.min()
print(f"least risk: {least_risk:.3f}")

# %% Pick the threshold with the fewest mistakes, on each of 500 samples
# Data points in a sample
POINTS = 20  # @param {type:"slider", min:20, max:140, step:60}
rng = np.random.default_rng(0)


def empirical_risks(n):
    y = rng.choice([-1, 1], size=(500, n, 1))
    x = y + rng.normal(size=y.shape)
    return np.mean((x > thresholds) != (y == 1), axis=1)


errors = empirical_risks(POINTS)
picks = errors.argmin(axis=1)
training_error = errors.min(axis=1).mean()
risk = risks[picks].mean()
print(f"on average the pick has training error {training_error:.3f}, risk {risk:.3f}")
check(
    "the training error is too low on average, and the risk above the least",
    training_error < least_risk < risk,
)

# %% Plot the first sample
fig, ax = plt.subplots(figsize=(6.4, 3.7), layout="constrained")
ax.plot(thresholds, risks, color="black", label="risk")
ax.step(thresholds, errors[0], where="mid", color=BLUE, label="empirical risk")
ax.plot(thresholds[picks[0]], errors[0].min(), "o", color=RED, label="ERM's pick")
ax.set(xlabel="threshold", ylabel="error rate", ylim=(-0.03, 0.7))
ax.set_title(f"A sample of {POINTS} points")
ax.legend(loc="upper center")
fig.savefig("erm.png", dpi=120)

# %% Compare the cost of the pick with the largest error of an estimate
epsilon = abs(errors - risks).max(axis=1)
excess = risks[picks] - least_risk
print(f"largest excess risk: {np.max(excess / epsilon):.2f} epsilon")
check("the pick's risk is within 2 epsilon of the least", all(excess <= 2 * epsilon))

epsilon_more_data = abs(empirical_risks(4 * POINTS) - risks).max(axis=1)
print(f"average epsilon: {epsilon.mean():.3f}")
print(f"with four times the data: {epsilon_more_data.mean():.3f}")
check(
    "four times the data about halves epsilon",
    0.45 < epsilon_more_data.mean() / epsilon.mean() < 0.55,
)
