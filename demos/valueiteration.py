"""A robot stands in a corridor of eight cells. The exit on the left pays 1, and the one
on the right pays 10. One move in ten goes the wrong way. This demo finds the best
policy by value iteration, and compares it with all 256 deterministic policies.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% The corridor as a Markov decision process
# Discount
GAMMA = 0.6  # @param {type:"slider", min:0.3, max:0.9, step:0.3}
N, SLIP = 8, 0.1
P = np.zeros((N, 2, N))  # state, action (left, right), next state; exits end the walk
R = np.zeros((N, 2))  # the expected reward
for s, a in np.ndindex(N, 2):
    move = [-1, 1][a]
    for to, chance in [(s + move, 1 - SLIP), (s - move, SLIP)]:
        if 0 <= to < N:
            P[s, a, to] += chance
        else:
            R[s, a] += chance * (1 if to < 0 else 10)

# %% Value iteration
history = [np.zeros(N)]
for _ in range(300):
    Q = R + GAMMA * P @ history[-1]
    history.append(Q.max(axis=1))
V, policy = history[-1], Q.argmax(axis=1)
go_left = int(np.sum(policy == 0))
print("values:", *(f"{value:.2f}" for value in V))
print("policy:", *(["left", "right"][a] for a in policy))

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
bars = ax.bar(range(1, N + 1), V, color=[[ORANGE, BLUE][a] for a in policy])
ax.bar_label(bars, [f"{'←→'[a]} {v:.2f}" for a, v in zip(policy, V, strict=True)])
ax.set(xlabel="cell (the left exit pays 1, the right exit pays 10)", ylabel="value")
ax.set(ylim=(0, 11), title=f"discount {GAMMA:g}")
fig.savefig("valueiteration.png", dpi=120)


# %% Solve the linear equations for the values of each policy
def evaluate(actions):
    cells = np.arange(N)
    return np.linalg.solve(np.eye(N) - GAMMA * P[cells, actions], R[cells, actions])


values = np.array([evaluate(actions) for actions in np.ndindex((2,) * N)])
best = values.max(axis=0)  # in each cell, the most that any policy gets
check("one policy is best in all cells at once", np.isclose(values, best).all(1).any())
check(
    "value iteration finds the best values and policy",
    np.allclose(V, best) and np.allclose(evaluate(policy), best),
)
errors = np.abs(history - best).max(axis=1)
check(
    "each sweep multiplies the largest error by at most gamma",
    all(errors[1:] <= GAMMA * errors[:-1] + 1e-12),
)
