"""Five arms pay noisy rewards with unknown means. This demo plays 300 games side by
side, with a greedy player and with one that sometimes pulls an arm at random.
"""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Pull each arm once, and then play 500 rounds
means = np.array([0.0, 0.25, 0.5, 0.75, 1.25])
gaps = means.max() - means
GAMES, ROUNDS = 300, 500


@cache
def play(epsilon):
    rng = np.random.default_rng(0)
    games, pulled = np.arange(GAMES), []
    estimate, count = means + rng.normal(size=(GAMES, 5)), np.ones((GAMES, 5))
    for _ in range(ROUNDS):
        explore = rng.random(GAMES) < epsilon
        any_arm = (5 * rng.random(GAMES)).astype(int)
        arm = np.where(explore, any_arm, estimate.argmax(axis=1))
        reward = means[arm] + rng.normal(size=GAMES)
        count[games, arm] += 1
        estimate[games, arm] += (reward - estimate[games, arm]) / count[games, arm]
        pulled.append(arm)
    return gaps[np.array(pulled)]  # what each pull lost against the best arm


# %% Compare the two players
# Probability of exploring
EPSILON = 0.1  # @param {type:"slider", min:0, max:0.2, step:0.1}
lost, lost_greedy = play(EPSILON), play(0)
regret, regret_greedy = lost.sum() / GAMES, lost_greedy.sum() / GAMES
stuck = np.all(lost_greedy[-250:] > 0, axis=0).mean()
print(f"regret: {regret:.0f} with epsilon {EPSILON}, {regret_greedy:.0f} if greedy")
print(f"greedy games without the best arm in the second half: {stuck:.0%}")
check("greedy play abandons the best arm in many games", stuck > 0.2)
check("epsilon 0.1 lowers the regret", play(0.1).sum() < lost_greedy.sum())

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
ax.plot(lost_greedy.mean(axis=1).cumsum(), "--", color=ORANGE, label="greedy")
ax.plot(lost.mean(axis=1).cumsum(), color=BLUE, label=f"ε = {EPSILON:g}")
ax.set(xlabel="round", ylabel="regret so far, mean of 300 games")
ax.legend()
fig.savefig("bandit.png", dpi=120)

# %% The price of exploring
floor, late = EPSILON * gaps.mean(), lost[-100:].mean()
print(f"regret per round at the end: {late:.2f}; exploring alone costs {floor:.2f}")
check("late rounds still cost epsilon times the mean gap", late > 0.95 * floor)
