"""A unit with 12 inputs can lose them in 4096 ways. This demo lists them all with their
probabilities, so its averages over dropout are exact.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% One unit, and every mask for its inputs
rng = np.random.default_rng(3)
d = 12
x, w, y = rng.uniform(0.5, 1.5, d), rng.normal(0.1, 0.3, d), 1.0
masks = np.array(list(np.ndindex((2,) * d)))  # 1 keeps an input, and 0 drops it

# Probability of dropping an input
DROP = 0.5  # @param {type:"slider", min:0.1, max:0.9, step:0.4}
chance = np.where(masks == 1, 1 - DROP, DROP).prod(axis=1)
sums = (masks * x / (1 - DROP)) @ w

# %% Compare the weighted sum with and without dropout
full, mean = w @ x, chance @ sums
spread = np.sqrt(chance @ (sums - mean) ** 2)
print(f"without dropout: {full:.2f}")
print(f"with dropout: mean {mean:.2f}, standard deviation {spread:.2f}")
check("the mean of the weighted sum is unchanged", np.isclose(mean, full))

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
heights, edges = np.histogram(sums, np.arange(-5, 7.1, 0.25), weights=chance)
ax.stairs(heights, edges, fill=True, color=BLUE, label=f"dropout rate {DROP:g}")
ax.axvline(full, color=ORANGE, lw=2, label="without dropout")
ax.set(xlabel="weighted sum of the inputs", ylabel="probability", xlim=(-5, 7))
ax.legend()
fig.savefig("dropout.png", dpi=120)

# %% On average, the noise is a penalty on the weights
mean_loss = chance @ (y - sums) ** 2
penalty = DROP / (1 - DROP) * np.sum(w**2 * x**2)
print(f"mean squared error {mean_loss:.2f}, of which the penalty is {penalty:.2f}")
check(
    "the mean squared error is the plain one plus the penalty",
    np.isclose(mean_loss, (y - full) ** 2 + penalty),
)

# %% Pass the sum through a ReLU
relu_mean, relu_full = chance @ np.maximum(sums, 0), max(full, 0)
print(f"after a ReLU: mean {relu_mean:.2f}, without dropout {relu_full:.2f}")
check("after a ReLU, the mean differs", not np.isclose(relu_mean, relu_full))
