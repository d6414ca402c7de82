"""A few singular values can carry most of a matrix. This demo decomposes a small
picture, rebuilds it from its strongest layers, and compares the error with the theory.
"""

import matplotlib.pyplot as plt
import numpy as np


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A picture of a ring and a bar, as a matrix
rng = np.random.default_rng(0)
rows, columns = np.mgrid[:48, :40]
ring = np.abs(np.hypot(rows - 18, columns - 20) - 11) < 3
bar = (np.abs(rows - 40) < 3) & (np.abs(columns - 20) < 16)
X = 1.0 * (ring | bar) + rng.normal(0, 0.03, ring.shape)

# %% Decompose it, through the eigenvectors of X^T X
eigenvalues, V = np.linalg.eigh(X.T @ X)  # np.linalg.svd(X) is more accurate
s, V = np.sqrt(eigenvalues[::-1]), V[:, ::-1]
U = X @ V / s
print("largest singular values:", s[:5].round(1))
check(
    "the factors have orthonormal columns and multiply to X",
    np.allclose([U.T @ U, V.T @ V], np.eye(40), atol=1e-6)
    and np.allclose(U * s @ V.T, X),
)

# %% Keep the strongest layers
# Layers to keep
RANK = 5  # @param {type:"slider", min:1, max:9, step:4}
approximation = U[:, :RANK] * s[:RANK] @ V[:, :RANK].T
error = np.sum((X - approximation) ** 2)
kept, stored = 1 - error / np.sum(X**2), RANK * (sum(X.shape) + 1)
print(f"rank {RANK}: {stored} numbers keep {kept:.0%} of the sum of squares")
check(
    "the error is the sum of the dropped squares",
    np.isclose(error, np.sum(s[RANK:] ** 2)),
)

fig, axes = plt.subplots(1, 2, figsize=(7, 3.6))
for ax, M, title in zip(axes, (X, approximation), ("X", f"rank {RANK}"), strict=True):
    ax.imshow(M, cmap="gray_r", vmin=0, vmax=1)
    ax.set(xlabel="column", ylabel="row", title=title)
    ax.set(xticks=[0, 20], yticks=[0, 20, 40])
fig.subplots_adjust(0.05, 0.14, 0.98, 0.92)
fig.savefig("svd.png", dpi=120)

# %% Try 200 rivals of the same rank, from very near to far away
rivals = []
for distance in np.geomspace(0.001, 1, 200):
    basis = np.linalg.qr(V[:, :RANK] + rng.normal(0, distance, (40, RANK)))[0]
    rivals.append(np.sum((X - X @ basis @ basis.T) ** 2))
print(f"squared error: {error:.3f}, best rival: {min(rivals):.3f}")
check("no rival of the same rank is closer", min(rivals) > error)
