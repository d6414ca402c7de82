"""A linear model with 40 weights is trained on only 45 noisy points. This demo records
the error on a validation set, finds the step at which early stopping would end, and
shows what happens if training goes on.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Three sets from the same source
# Standard deviation of the noise in the labels
NOISE = 1.0  # @param {type:"slider", min:0, max:2, step:1}
rng = np.random.default_rng(0)
truth = rng.normal(0, 0.25, 40)


def draw(n):
    X = rng.normal(size=(n, 40))
    return X, X @ truth + NOISE * rng.normal(size=n)


def mse(w, data):
    return np.mean((w @ data[0].T - data[1]) ** 2, axis=-1)


train, validation, test = draw(45), draw(100), draw(1000)

# %% Gradient descent from zero, for 1000 steps
X, y = train
path = [np.zeros(40)]
for _ in range(1000):
    path.append(path[-1] - 0.02 * 2 * X.T @ (X @ path[-1] - y) / len(y))
path = np.array(path)
train_error, validation_error = mse(path, train), mse(path, validation)
check("the training error falls at every step", all(np.diff(train_error) < 0))

# %% Stop after 20 steps without a new best, and go back to the best
PATIENCE, best = 20, 0
for t, error in enumerate(validation_error):
    if error < validation_error[best]:
        best = t
    if t - best >= PATIENCE:
        break
test_best, test_last = mse(path[best], test), mse(path[-1], test)
print(f"keep the weights of step {best}")
print(f"test error: {test_best:.2f}, against {test_last:.2f} after 1000 steps")
check("stopping early lowers the test error", test_best < test_last)
lengths = np.linalg.norm(path, axis=1)
check("the weight vector grows longer at every step", all(np.diff(lengths) > 0))

fig, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
ax.plot(validation_error, color=ORANGE, label="validation set")
ax.plot(train_error, "--", color=BLUE, label="training set")
ax.axvline(best, color="k", lw=1, ls=":", label=f"kept: step {best}")
ax.set(xlabel="step", ylabel="mean squared error", ylim=(0, None))
ax.legend(loc="center right")
fig.savefig("earlystopping.png", dpi=120)
