"""The data come from two bell curves, and nobody recorded which point came from which.
From a poor start, expectation–maximization finds both curves.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A mixture of two normal distributions
rng = np.random.default_rng(0)
n = 300
x = np.where(rng.random(n) < 0.35, rng.normal(-2, 0.6, n), rng.normal(1.5, 1.0, n))


def joint(x, weight, mean, sigma):
    """Each component's weight times its density, with one row for each point."""
    z = (x[:, None] - mean) / sigma
    return weight * np.exp(-(z**2) / 2) / (sigma * np.sqrt(2 * np.pi))


def log_likelihood(theta):
    return np.log(joint(x, *theta).sum(axis=1)).sum()


# %% Alternate the two steps
def em(means):
    history = [np.array([[0.5, 0.5], means, [1.0, 1.0]])]
    for _ in range(60):
        r = joint(x, *history[-1])
        r /= r.sum(axis=1, keepdims=True)  # E step
        count = r.sum(axis=0)  # M step, from here on
        mean = x @ r / count
        sigma = np.sqrt(np.sum(r * (x[:, None] - mean) ** 2, axis=0) / count)
        history.append(np.array([count / n, mean, sigma]))
    return history


START = [1.0, 2.0]
history = em(START)
scores = np.array([log_likelihood(theta) for theta in history])
means = history[-1][1]
print(f"log-likelihood from {scores[0]:.0f} to {scores[-1]:.0f}, means", means.round(2))
check("no round lowers the log-likelihood", np.all(np.diff(scores) > -1e-9))
check("it ends within 0.2 of the true means", np.allclose(means, [-2, 1.5], 0, 0.2))

# %% Start with two equal components
twins = em([1.0, 1.0])[-1]
stuck = log_likelihood(twins)
print(f"from equal components: log-likelihood {stuck:.0f}, means", twins[1].round(2))
check(
    "equal components stay equal, at a lower likelihood",
    np.allclose(twins[:, 0], twins[:, 1]) and stuck < scores[-1] - 10,
)

# %% Draw the components after some rounds
# Rounds of EM
ROUNDS = 15  # @param {type:"slider", min:0, max:30, step:15}
grid = np.linspace(-4.5, 5, 200)
curves = joint(grid, *history[ROUNDS])
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91, wspace=0.3)
density, edges = np.histogram(x, 25, density=True)
left.stairs(density, edges, fill=True, color="0.85")
left.plot(grid, curves[:, 0], color=BLUE)
left.plot(grid, curves[:, 1], "--", color=ORANGE)
left.set(xlabel="x", ylabel="density", ylim=(0, 0.42), title=f"round {ROUNDS}")
right.plot(scores[:36], "k")
right.plot(ROUNDS, scores[ROUNDS], "ko")
right.set(xlabel="round", ylabel="log-likelihood")
fig.savefig("em.png", dpi=120)
