"""On a quadratic bowl, the learning rate alone decides whether gradient descent crawls,
converges quickly or flies off. This demo runs it with many rates and compares what
happens with what the bowl's curvature predicts.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A bowl that is ten times as curved one way as the other
A = np.array([[5.5, 4.5], [4.5, 5.5]])
c = np.array([1.0, -1.0])
minimum = np.linalg.solve(A, c)  # f(w) = w^T A w / 2 - c^T w has gradient A w - c
curvatures = np.linalg.eigvalsh(A)
m = curvatures.min()
L = curvatures.max()
limit = 2 / L
best_rate = 2 / (L + m)
kappa = L / m
print(f"curvature from {m:.3g} to {L:.3g}")
print(f"theory: fastest at rate {best_rate:.3f}, divergent above {limit:.3f}")

# %% Descend with one learning rate
# Learning rate
RATE = 0.18  # @param {type:"slider", min:0.06, max:0.3, step:0.12}


def descend(rate, steps):
    path = [np.array([-2.0, 3.0])]
    for _ in range(steps):
        path.append(path[-1] - rate * (A @ path[-1] - c))
    return np.array(path)


def distances(rate, steps):
    return np.linalg.norm(descend(rate, steps) - minimum, axis=1)


distance = distances(RATE, 150)
print(f"rate {RATE}: {distance[-1]:.2g} from the minimum after 150 steps")
check("the descent comes within 0.001 of the minimum", distance[-1] < 0.001)

fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.7), layout="constrained")
grid = np.stack(np.meshgrid(np.linspace(-3.5, 3, 80), np.linspace(-3, 3.5, 80)), -1)
height = np.sum((grid - minimum) @ A * (grid - minimum), axis=-1)
left.contour(*grid.T, np.sqrt(height).T, levels=10, colors="0.8", linewidths=0.8)
left.plot(*descend(RATE, 15).T, "o-", color=BLUE, ms=3.5, lw=1.2)
left.plot(*minimum, "k*", ms=10)
left.set(xlabel="$w_1$", ylabel="$w_2$", xlim=(-3.5, 3), ylim=(-3, 3.5))
left.set(aspect="equal", title=f"15 steps at the rate {RATE}")
right.plot(distance[:41], "o-", color=BLUE, ms=3.5, lw=1.2)
right.set(xlabel="step", ylabel="distance from the minimum", ylim=(0, 8))
fig.savefig("gd.png", dpi=120)

# %% Compare a slow rate with the best one
steps_slow = int(np.argmax(distances(0.02, 1000) < 0.001))
steps_best = int(np.argmax(distances(best_rate, 100) < 0.001))
print(f"rate 0.020: within 0.001 after {steps_slow} steps")
print(f"rate {best_rate:.3f}: within 0.001 after {steps_best} steps")
at_best = distances(best_rate, 30)
check(
    "at the best rate, each step shrinks the distance by (kappa - 1) / (kappa + 1)",
    np.allclose(at_best[1:], at_best[:-1] * (kappa - 1) / (kappa + 1)),
)

# %% Try 250 rates, each from 36 starts around the minimum
rates = limit * np.arange(0.004, 1.25, 0.005)
angles = np.radians(np.arange(5, 360, 10))
errors = np.column_stack([np.cos(angles), np.sin(angles)])  # each is w - minimum
for _ in range(60):
    errors = errors - rates[:, None, None] * (errors @ A)
worst = np.linalg.norm(errors, axis=2).max(axis=1)  # every start was 1 away
converges, fastest = worst < 1, rates[worst.argmin()]
print(f"largest rate that converges: {rates[converges].max():.4f}")
print(f"fastest rate from its worst start: {fastest:.3f}")
check("it converges exactly for rates below 2 / L", all(converges == (rates < limit)))
check("the fastest rate is 2 / (L + m)", abs(fastest - best_rate) < 0.005 * limit)
