"""A positive test for a rare illness can still leave the illness unlikely. This demo
computes the posterior with Bayes' rule, and compares it with counts in a simulated
population.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Update the prior after a positive test
# Share of healthy people who test positive
FALSE_ALARMS = 0.05  # @param {type:"slider", min:0.01, max:0.09, step:0.04}
prior, detected = 0.01, 0.9


def update(belief):
    evidence = detected * belief + FALSE_ALARMS * (1 - belief)
    return detected * belief / evidence


posterior = update(prior)
twice = update(posterior)
print(f"probability of illness: {prior:.0%} before the test")
print(f"after one positive test: {posterior:.1%}, after two: {twice:.1%}")

fig, ax = plt.subplots(figsize=(7, 3.6))
priors = np.linspace(0, 0.3, 200)
ax.plot(100 * priors, 100 * update(priors), color=BLUE, label="after a positive test")
ax.plot([0, 30], [0, 30], "--", color="0.5", label="before the test")
ax.plot(100 * prior, 100 * posterior, "o", color=ORANGE, label="the example")
ax.set(xlabel="share of people who are ill (%)", ylabel="probability of illness (%)")
ax.set(xlim=(0, 30), ylim=(0, 100))
ax.legend(loc="center right")
fig.subplots_adjust(0.11, 0.14, 0.97, 0.96)
fig.savefig("bayesrule.png", dpi=120)

# %% Count in a population of 400,000, with everyone tested twice
rng = np.random.default_rng(0)
ill = rng.random(400_000) < prior
chance = np.where(ill, detected, FALSE_ALARMS)
first = rng.random(len(ill)) < chance
second = rng.random(len(ill)) < chance  # independent of the first, given the health
counted, counted_twice = ill[first].mean(), ill[first & second].mean()
print(f"ill among those with one positive test: {counted:.1%}")
print(f"ill among those with two: {counted_twice:.1%}")
check("the rule agrees with counting the positives", abs(counted - posterior) < 0.015)
check(
    "updating twice agrees with counting the double positives",
    abs(counted_twice - twice) < 0.025,
)
