"""A function is convex if no chord dips below its graph. This demo draws thousands of
chords on three losses that pass this test, and on one that does not. Random chords
cannot prove convexity, but a single one can refute it.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Four losses of a score h, for the true label 1
losses = {
    "squared": lambda h: (1 - h) ** 2,
    "logistic": lambda h: np.log(1 + np.exp(-h)),
    "hinge": lambda h: np.maximum(0, 1 - h),
    "sigmoid": lambda h: (1 - 1 / (1 + np.exp(-h))) ** 2,  # its squared error
}
convex = ["squared", "logistic", "hinge"]

# %% Count the chords that dip below the graph
rng = np.random.default_rng(0)
chords = 10_000
alpha = rng.random(chords)


def dips(f, u, v):
    """Return how far the graph lies above each chord, at the share alpha of its way."""
    return f(alpha * u + (1 - alpha) * v) - (alpha * f(u) + (1 - alpha) * f(v))


u, v = rng.uniform(-5, 5, size=(2, chords))
violations = {name: np.sum(dips(loss, u, v) > 1e-9) for name, loss in losses.items()}
for name, count in violations.items():
    print(f"{name:>8}: {count} of {chords}")
check(
    "the squared, logistic and hinge losses stay below every chord",
    all(violations[name] == 0 for name in convex),
)
check("the squared error of a sigmoid rises above some", violations["sigmoid"] > 0)

# %% Average each loss over 30 data points, as a function of w and b
X = np.column_stack([rng.normal(size=(30, 2)), np.ones(30)])
y = rng.choice([-1, 1], size=(30, 1))
U, V = rng.normal(size=(2, 3, chords))


def average(loss):
    return lambda weights: loss(y * (X @ weights)).mean(axis=0)


largest_rise_above_a_chord = max(
    dips(average(losses[name]), U, V).max() for name in convex
)
check("their averages are convex in w and b too", largest_rise_above_a_chord < 1e-9)

# %% Plot one chord on two of them
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.3), layout="constrained")
h, ends = np.linspace(-5, 5, 200), np.array([-4.5, 2])
titles = {"logistic": "logistic loss", "sigmoid": "squared error of a sigmoid"}
for ax, (name, title) in zip(axes, titles.items(), strict=True):
    ax.plot(h, losses[name](h), color=BLUE)
    ax.plot(ends, losses[name](ends), "o--", color=RED, label="a chord")
    ax.set(xlabel="score $h$", title=title)
    ax.legend()
fig.savefig("convex.png", dpi=120)
