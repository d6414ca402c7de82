"""On a quadratic bowl, the learning rate alone decides whether gradient descent crawls,
converges quickly or flies off. This demo runs it with many rates and compares what
happens with what the bowl's curvature predicts.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, GREEN, RED = "#0072B2", "#009E73", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A bowl that is ten times as curved one way as the other
A = np.array([[5.5, 4.5], [4.5, 5.5]])
c = np.array([1.0, -1.0])
minimum = np.linalg.solve(A, c)  # f(w) = w^T A w / 2 - c^T w has gradient A w - c
mu, L = np.linalg.eigvalsh(A)
limit, best_rate, kappa = 2 / L, 2 / (L + mu), L / mu
print(f"curvature from {mu:.0f} to {L:.0f}")
print(f"theory: fastest at rate {best_rate:.3f}, divergent above {limit:.3f}")


# %% Descend with three learning rates
def descend(rate, steps):
    path = [np.array([-2.0, 3.0])]
    for _ in range(steps):
        path.append(path[-1] - rate * (A @ path[-1] - c))
    return np.array(path)


def distances(rate, steps=200):
    return np.linalg.norm(descend(rate, steps) - minimum, axis=1)


steps_slow = int(np.argmax(distances(0.02, 1000) < 0.001))
steps_best = int(np.argmax(distances(best_rate) < 0.001))
print(f"rate 0.020: within 0.001 after {steps_slow} steps")
print(f"rate {best_rate:.3f}: within 0.001 after {steps_best} steps")
print(f"rate 0.205: {distances(0.205)[100]:.0f} away after 100 steps")
check("the descent reaches the exact minimum", distances(best_rate)[-1] < 1e-9)

d = distances(best_rate, 30)
check(
    "each step shrinks the distance by (kappa - 1) / (kappa + 1)",
    np.allclose(d[1:] / d[:-1], (kappa - 1) / (kappa + 1)),
)

# %% Try 250 learning rates
rates = np.arange(0.0005, 0.25, 0.001)
converges = np.array([d[-1] < d[-2] or d[-1] < 1e-9 for d in map(distances, rates)])
fastest = rates[np.argmin([distances(rate, 100)[-1] for rate in rates])]
print(f"largest rate that converges: {rates[converges].max():.4f}")
print(f"fastest rate: {fastest:.4f}")
check("it converges exactly for rates below 2 / L", all(converges == (rates < limit)))
check("the fastest rate is near 2 / (L + mu)", abs(fastest - best_rate) < 0.003)

# %% Plot the paths
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.9), layout="constrained")
grid = np.stack(np.meshgrid(np.linspace(-3.5, 3, 200), np.linspace(-3, 3.5, 200)), -1)
height = np.sum((grid - minimum) @ A * (grid - minimum), axis=-1)
left.contour(*grid.T, np.sqrt(height).T, levels=10, colors="0.8", linewidths=0.8)
for rate, style, colour in [
    (0.205, "^:", RED),
    (best_rate, "o-", BLUE),
    (0.02, "s--", GREEN),
]:
    look = {"color": colour, "ms": 3.5, "lw": 1.2}
    left.plot(*descend(rate, 15).T, style, **look)
    right.semilogy(distances(rate, 40), style, **look, label=f"rate {rate:.3f}")
left.plot(*minimum, "k*", ms=10)
left.set(xlabel="$w_1$", ylabel="$w_2$", aspect="equal", title="The first 15 steps")
right.set(xlabel="step", ylabel="distance from the minimum")
right.legend()
fig.savefig("gd.png", dpi=150)
