"""A symmetric matrix stretches the unit circle along its eigenvectors. This demo finds
them by power iteration, which multiplies a vector by the matrix again and again.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE = "#0072B2"
ORANGE = "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Power iteration
# The entry off the diagonal
C = 1.0  # @param {type:"slider", min:0, max:2, step:1}
A = np.array([[2, C], [C, 1]])

u1 = np.array([1.0, 0.3])
for _ in range(60):
    u1 = A @ u1
    u1 = u1 / np.linalg.norm(u1)
u2 = np.array([-u1[1], u1[0]])  # turned by a right angle
first, second = u1 @ A @ u1, u2 @ A @ u2
print(f"eigenvalues: {first:.2f} and {second:.2f}")
check(
    "two perpendicular vectors are only scaled",
    np.allclose(A @ u1, first * u1) and np.allclose(A @ u2, second * u2),
)
determinant = A[0, 0] * A[1, 1] - A[0, 1] * A[1, 0]
check(
    "the eigenvalues add up to the trace and multiply to the determinant",
    np.allclose([first + second, first * second], [np.trace(A), determinant]),
)

# %% Apply the matrix to the whole unit circle
angles = np.linspace(0, 2 * np.pi, 721)
circle = np.array([np.cos(angles), np.sin(angles)])
image = A @ circle
form = np.sum(circle * image, axis=0)  # x^T A x for each unit vector x
check(
    "the eigenvalues are the extremes of x^T A x",
    np.allclose([form.max(), form.min()], [first, second], atol=0.001),
)

fig, axes = plt.subplots(1, 2, figsize=(7, 3.6))
for ax, M, title in zip(
    axes, (np.eye(2), A), ("before", "multiplied by A"), strict=True
):
    ax.plot(*(M @ circle), color="0.6")
    for u, colour, mark in ((u1, BLUE, "o"), (u2, ORANGE, "s")):
        ax.axline((0, 0), 3 * u, color=colour, lw=0.7, ls=":")
        tip = M @ u
        ax.plot([0, tip[0]], [0, tip[1]], color=colour, lw=2)
        ax.plot(*tip, mark, color=colour, ms=5)
    ax.set(xlim=(-3, 3), ylim=(-3, 3), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
    ax.set(xlabel="first entry", ylabel="second entry", aspect="equal", title=title)
fig.subplots_adjust(0.08, 0.14, 0.98, 0.92, wspace=0.25)
fig.savefig("eigenvalue.png", dpi=120)
