r"""On the parabola $f(w) = w^2$, gradient descent crawls, arrives at once, overshoots
or diverges, and only the learning rate decides which. The slope is measured from values
of $f$, so the demo does not assume the factor $1 - 2\eta$ that it tests.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Take three steps with each of four rates
def parabola(w):
    return w**2


def descend(f, rate, steps):
    path = [1.0]
    for _ in range(steps):
        slope = (f(path[-1] + 1) - f(path[-1] - 1)) / 2  # exact on a parabola
        path.append(path[-1] - rate * slope)
    return np.array(path)


paths = {rate: descend(parabola, rate, 3) for rate in (0.01, 0.5, 0.9, 1.1)}
for rate, path in paths.items():
    print(f"rate {rate:.2f}:", ", ".join(f"{w:.2f}" for w in path[1:]))
check(
    "each step multiplies w by 1 - 2 * rate",
    all(np.allclose(paths[rate], (1 - 2 * rate) ** np.arange(4)) for rate in paths),
)

# %% Follow one rate for eight steps
# Learning rate
RATE = 0.9  # @param {type:"slider", min:0.5, max:1.3, step:0.4}
path = descend(parabola, RATE, 8)
print(f"w goes from 1 to {path[-1]:.4f}")
check("the descent gets closer to the minimum", abs(path[-1]) < abs(path[0]))

fig, ax = plt.subplots(figsize=(6.4, 3.7), layout="constrained")
grid = np.linspace(-2, 2, 200)
ax.plot(grid, parabola(grid), color="0.6")
ax.plot(path, parabola(path), "o-", color=BLUE, lw=1)
ax.annotate("start", (1, 1), (8, -4), textcoords="offset points")
ax.set(xlabel="$w$", ylabel="$f(w)$", xlim=(-2, 2), ylim=(-0.15, 3))
ax.set_title(f"Learning rate {RATE}")
fig.savefig("learnrate.png", dpi=120)

# %% Sum a loss over 20 data points instead of averaging it
y = np.linspace(2, 4, 20)
averaged = descend(lambda w: np.mean((w - y) ** 2), 0.1, 30)
summed = descend(lambda w: np.sum((w - y) ** 2), 0.1, 5)
stretch = (summed[1] - summed[0]) / (averaged[1] - averaged[0])
print(f"averaged: w = {averaged[-1]:.2f} after 30 steps")
print(f"summed:   w = {summed[-1]:.0f} after 5 steps")
check("summing makes the step n times as long", np.isclose(stretch, len(y)))
