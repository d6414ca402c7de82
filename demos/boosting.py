"""A stump is a tree with a single split. This demo adds up 400 stumps, each fitted to
what the earlier ones left unexplained, and watches the error on new points.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Noisy points on a wave
rng = np.random.default_rng(0)
n, rounds = 50, 400


def sample(size):
    x = np.sort(rng.uniform(0, 6, size))
    return x, np.sin(x) + rng.normal(0, 0.4, size)


(x, y), (x_test, y_test) = sample(n), sample(500)


# %% Fit a stump to the residuals, and add a part of it
def stump(residuals):
    """The threshold, and the mean on either side, with the least squared error."""
    count, sums = np.arange(1, n), np.cumsum(residuals)
    low, high = sums[:-1] / count, (sums[-1] - sums[:-1]) / (n - count)
    i = np.argmax(count * low**2 + (n - count) * high**2)
    return (x[i] + x[i + 1]) / 2, low[i], high[i]


def boost(rate):
    """The training and test errors, and the test predictions, after each round."""
    fit, new = [np.full(n, y.mean())], [np.full(len(x_test), y.mean())]
    for _ in range(rounds):
        threshold, low, high = stump(y - fit[-1])
        fit.append(fit[-1] + rate * np.where(x <= threshold, low, high))
        new.append(new[-1] + rate * np.where(x_test <= threshold, low, high))
    return np.mean((fit - y) ** 2, axis=1), np.mean((new - y_test) ** 2, axis=1), new


# Learning rate
RATE = 0.4  # @param {type:"slider", min:0.05, max:0.75, step:0.35}
train_error, test_error, predictions = boost(RATE)
best = int(test_error.argmin())
print(f"least test error: {test_error[best]:.3f} after {best} rounds")
print(
    f"after {rounds} rounds: test {test_error[-1]:.3f}, training {train_error[-1]:.3f}"
)
check("no round raises the training error", np.all(np.diff(train_error) <= 0))
check(
    "the test error falls, then rises",
    min(test_error[[0, -1]]) > 1.05 * test_error[best],
)

slow_best = int(boost(RATE / 4)[1].argmin())
print(f"at a quarter of the rate, the test error is least after {slow_best} rounds")
check("a smaller rate needs more rounds", slow_best > best)

# %% Draw the best fit and the last one
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91, wspace=0.3)
left.plot(x, y, "o", color="0.5", ms=3)
left.plot(x_test, predictions[-1], color=ORANGE, lw=1, label=f"{rounds} rounds")
left.plot(x_test, predictions[best], color=BLUE, lw=2, label=f"{best} rounds")
left.set(xlabel="feature x", ylabel="label y", title=f"learning rate {RATE}")
left.legend(loc="lower left")
right.plot(train_error, "--", color="0.4", label="training")
right.plot(test_error, color="k", label="test")
right.plot(best, test_error[best], "o", color=BLUE)
right.set_xscale("function", functions=(np.sqrt, np.square))
right.set(xlim=(0, rounds), xticks=[0, 10, 50, 100, 200, 400], ylim=(0, 0.4))
right.set(xlabel="round", ylabel="mean squared error")
right.legend()
fig.savefig("boosting.png", dpi=120)
