"""The price of a drink depends on its kind. A linear model is fitted twice: with the
kinds numbered 0 to 3, and with one column for each kind. Only the second is free to
give every kind its own price.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Fifteen prices for each of four drinks
rng = np.random.default_rng(0)
typical = {"cocoa": 3.5, "juice": 4.5, "milk": 1.5, "tea": 2.5}
drink = np.repeat(list(typical), 15)
y = np.repeat(list(typical.values()), 15) + 0.3 * rng.normal(size=60)

# %% Encode the drinks in two ways
ORDER = ["cocoa", "juice", "milk", "tea"]
code = np.array([ORDER.index(name) for name in drink])
onehot = (drink[:, None] == np.array(ORDER)).astype(float)
print(f"{drink[20]} has the code {code[20]} and the one-hot vector {onehot[20]}")


# %% Fit a linear model with an offset to each encoding
def fit(features):
    X = np.column_stack([np.ones(len(y)), features])
    return X @ np.linalg.lstsq(X, y, rcond=1e-10)[0]


by_code, by_onehot = fit(code), fit(onehot)
mse_code, mse_onehot = np.mean((y - by_code) ** 2), np.mean((y - by_onehot) ** 2)
print(f"mean squared error: codes {mse_code:.2f}, one-hot {mse_onehot:.2f}")
means = np.array([y[drink == name].mean() for name in drink])
check("the one-hot fit predicts each category's mean", np.allclose(by_onehot, means))
check(
    "dropping any one column leaves the predictions unchanged",
    all(np.allclose(fit(np.delete(onehot, j, axis=1)), by_onehot) for j in range(4)),
)

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(0.09, 0.14, 0.98, 0.97)
ax.plot(code + rng.uniform(-0.12, 0.12, 60), y, ".", color="0.6", label="prices")
ax.plot(code, by_code, "s-", color=ORANGE, label="fit to the codes")
ax.plot(code, by_onehot, "_", color=BLUE, ms=40, mew=2.5, label="one-hot fit")
ax.set_xticks(range(4), [f"{name} ({j})" for j, name in enumerate(ORDER)])
ax.set(xlabel="drink (code)", ylabel="price", xlim=(-0.4, 3.4))
ax.legend(markerscale=0.6)
fig.savefig("onehot.png", dpi=120)
