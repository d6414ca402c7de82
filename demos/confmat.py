"""A classifier sorts three kinds of fruit by two measurements. Its accuracy says how
often it is wrong. Its confusion matrix shows that nearly all mistakes are between the
two kinds that look alike.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Three classes, two of them close together
rng = np.random.default_rng(0)
names = ["plum", "lemon", "lime"]
CENTRES = np.array([[0.0, 0.0], [4.5, 0.0], [4.5, 1.5]])
y = np.repeat([0, 1, 2], [100, 60, 40])
X_train, X = CENTRES[y] + rng.normal(size=(2, 200, 2))  # a training and a test set

# %% Predict the class with the nearest mean, and count each pair of labels
means = np.array([X_train[y == label].mean(axis=0) for label in range(3)])
guess = np.linalg.norm(X[:, None] - means, axis=2).argmin(axis=1)
C = np.zeros((3, 3), dtype=int)
for true, predicted in zip(y, guess, strict=True):
    C[true, predicted] += 1
print(C)

# %% Read the scores off the matrix
accuracy = np.trace(C) / C.sum()
recall, precision = np.diag(C) / C.sum(axis=1), np.diag(C) / C.sum(axis=0)
mistakes, citrus = int(C.sum() - np.trace(C)), int(C[1, 2] + C[2, 1])
print(f"accuracy {accuracy:.1%}; {citrus} of {mistakes} mistakes mix lemon and lime")
check("the diagonal gives the accuracy", np.isclose(accuracy, np.mean(guess == y)))
check(
    "rows give the recall and columns the precision",
    np.allclose(recall, [np.mean(guess[y == j] == j) for j in range(3)])
    and np.allclose(precision, [np.mean(y[guess == j] == j) for j in range(3)]),
)
check("most mistakes mix lemons and limes", citrus > mistakes / 2)

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(0.09, 0.14, 0.98, 0.97, wspace=0.35)
for j, (marker, colour) in enumerate([("s", "0.5"), ("o", ORANGE), ("^", BLUE)]):
    left.plot(*X[y == j].T, marker, color=colour, ms=3.5, label=names[j])
left.set(xlabel="feature 1", ylabel="feature 2")
left.legend(loc="upper left")
right.pcolormesh(range(3), range(3), C, cmap="Blues", vmin=0, vmax=100)
for (i, j), count in np.ndenumerate(C):
    right.text(j, i, count, ha="center", va="center", c="w" if count > 60 else "k")
right.set_xticks(range(3), names)
right.set_yticks(range(3), names)
right.set(xlabel="predicted class", ylabel="true class", ylim=(2.5, -0.5))
fig.savefig("confmat.png", dpi=120)
