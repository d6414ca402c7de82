r"""If some boundary through the origin separates the classes with margin $\rho$, and no
point is longer than $R$, the perceptron makes at most $(R/\rho)^2$ updates. This demo
counts them on 100 data sets, and then takes the separability away.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE, RED = "#0072B2", "#E69F00", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Train on points in the unit disc, with a gap between the classes
# Margin between the classes
MARGIN = 0.05  # @param {type:"slider", min:0.05, max:0.45, step:0.2}
rng = np.random.default_rng(2)


def draw(rho, n=200):
    X = rng.uniform(-1, 1, size=(10 * n, 2))
    side = X @ [0.6, 0.8]  # a unit vector, so this is the signed distance
    keep = (np.linalg.norm(X, axis=1) <= 1) & (abs(side) >= rho)  # so R = 1
    return X[keep][:n], np.sign(side[keep][:n])


def perceptron(X, y, limit=3000):
    w = np.zeros(2)
    for updates in range(limit):
        wrong = np.flatnonzero(y * (X @ w) <= 0)
        if len(wrong) == 0:
            return w, updates
        w = w + y[wrong[0]] * X[wrong[0]]
    return w, limit


X, y = draw(MARGIN)
w, updates = perceptron(X, y)
bound = 1 / MARGIN**2
print(f"stopped after {updates} updates; the bound is {bound:.0f}")
check("it stops with every point on its own side", all(np.sign(X @ w) == y))
found = np.min(y * (X @ w)) / np.linalg.norm(w)
print(f"its own margin is {found:.3f}, though {MARGIN} is possible")

# %% Count the updates for five margins, twenty times each
margins = np.array([0.02, 0.05, 0.1, 0.2, 0.5])
counts = np.array([[perceptron(*draw(r))[1] for _ in range(20)] for r in margins])
for rho, row in zip(margins, counts, strict=True):
    print(f"margin {rho:.2f}: at most {row.max():>2}, bound {1 / rho**2:.0f}")
check("no run exceeds (R / rho)^2 updates", all(counts.max(axis=1) <= 1 / margins**2))

# %% Add one wrong label in the middle of a class
X_noisy = np.vstack([X, X[y == 1].mean(axis=0)])
y_noisy = np.append(y, -1)
_, noisy_updates = perceptron(X_noisy, y_noisy)
print(f"updates: {noisy_updates}")
check("with one wrong label it runs until it is cut off", noisy_updates == 3000)

# %% Plot the boundary and the counts
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.8), layout="constrained")
left.plot(*X[y == 1].T, "o", color=BLUE, ms=4, label="$y = +1$")
left.plot(*X[y == -1].T, "^", color=ORANGE, ms=4, label="$y = -1$")
left.axline((0, 0), (-w[1], w[0]), color="black")
left.set(xlabel="feature $x_1$", ylabel="feature $x_2$", aspect="equal")
left.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.35))
left.legend(ncols=2, loc="upper center")
right.loglog(margins, 1 / margins**2, "--", color=RED, label=r"bound $(R/\rho)^2$")
right.loglog(margins.repeat(20), counts.ravel(), "kx", alpha=0.4, label="one run")
right.set(xlabel=r"margin $\rho$", ylabel="updates")
right.set_xticks(margins, margins)
right.minorticks_off()
right.legend()
fig.savefig("perceptron.png", dpi=120)
