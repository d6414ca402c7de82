"""A robot starts in the second of five cells. The exit on the left pays 1, and the one
on the right pays 10. The robot is told none of this. It learns the value of each move
from what happens, and the demo compares the result with the exact values.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% The corridor, which the robot can only try out
N, START, GAMMA, RATE = 5, 1, 0.9, 0.5


def move(s, a):
    """Go left (0) or right (1). Return the reward and the next cell, or None."""
    to = s + [-1, 1][a]
    if 0 <= to < N:
        return 0, to
    return (1 if to < 0 else 10), None


# %% Q-learning
FIRST_GUESS = 0.0


def learn(epsilon):
    Q, s, history = [[FIRST_GUESS] * 2 for _ in range(N)], START, []
    for coin, side in np.random.default_rng(0).random((4000, 2)).tolist():
        greedy = int(Q[s][1] > Q[s][0] + 1e-9)  # left, if they are equal
        a = int(side < 0.5) if coin < epsilon else greedy
        r, to = move(s, a)
        target = r if to is None else r + GAMMA * max(Q[to])
        Q[s][a] += RATE * (target - Q[s][a])
        s = START if to is None else to
        history.append(tuple(Q[START]))
    return np.array(Q), np.array(history)


# Probability of a random move
EPSILON = 0.5  # @param {type:"slider", min:0, max:1, step:0.5}
Q, history = learn(EPSILON)
print(f"learnt at the start: left {Q[START, 0]:.2f}, right {Q[START, 1]:.2f}")

# %% The exact values: make the move, and then walk to the right exit
V = 10 * GAMMA ** np.arange(N - 1, -1, -1)
exact = np.column_stack([[1, *(GAMMA * V[:-1])], V])
print(f"exact at the start: left {exact[START, 0]:.2f}, right {exact[START, 1]:.2f}")
check(
    "with epsilon 0.5, the table comes within 0.01 of the exact values",
    abs(learn(0.5)[0] - exact).max() < 0.01,
)

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
ax.plot(history[:, 1], color=BLUE, label="go right")
ax.plot(history[:, 0], "--", color=ORANGE, label="go left")
ax.hlines(exact[START], 0, 4000, colors="k", ls=":", lw=1, label="exact values")
ax.set(xlabel="step", ylabel="estimated value in the start cell", ylim=(-0.3, 10.3))
ax.legend(loc="center right", bbox_to_anchor=(1, 0.35))
fig.savefig("qlearning.png", dpi=120)

# %% Always explore, or never
check("random moves alone teach the best values", abs(learn(1)[0] - exact).max() < 0.01)
greedy_Q = learn(0)[0]
check(
    "a greedy robot settles for the small reward",
    np.isclose(greedy_Q[0, 0], 1) and all(greedy_Q[:2, 0] > greedy_Q[:2, 1]),
)
