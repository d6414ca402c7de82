"""A convolutional layer slides one small filter over an image. This demo uses a filter
that finds edges, and tests what happens when the image moves.
"""

import matplotlib.pyplot as plt
import numpy as np


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% A bright square on a dark ground
image = np.zeros((16, 16))
image[4:11, 4:11] = 1

# %% Slide a filter of 3 by 3 weights over it
# Direction of the filter, in degrees
ANGLE = 0  # @param {type:"slider", min:-90, max:90, step:90}
across = np.array([[-1, 0, 1], [-1, 0, 1], [-1, 0, 1]]) / 3
turn = np.radians(ANGLE)
weights = np.cos(turn) * across + np.sin(turn) * across.T


def convolve(picture):
    out = np.zeros((picture.shape[0] - 2, picture.shape[1] - 2))
    for i, j in np.ndindex(out.shape):
        out[i, j] = np.sum(weights * picture[i : i + 3, j : j + 3])
    return out


response = convolve(image)
dense = image.size * response.size
print(f"{image.size} pixels, {response.size} outputs")
print(f"weights: {weights.size} in the filter, {dense} in a fully connected layer")

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.08, right=0.9, wspace=0.3)
left.imshow(image, cmap="gray")
shown = right.imshow(response, cmap="RdBu_r", vmin=-1.2, vmax=1.2)
for ax, title in [(left, "image"), (right, "output of the filter")]:
    ax.set(title=title, xlabel="column", ylabel="row")
    ax.set(xticks=[0, 5, 10], yticks=[0, 5, 10])
fig.colorbar(shown, cax=right.inset_axes([1.04, 0, 0.05, 1]), ticks=[-1, 0, 1])
fig.savefig("convolution.png", dpi=120)

# %% Read the output in the middle of each side
sides = response[[6, 6, 3, 9], [3, 9, 6, 6]]  # left, right, top, bottom
print("left, right, top, bottom:", *(np.round(sides, 2) + 0.0))
check("the filter finds only the vertical sides", np.allclose(sides, [1, -1, 0, 0]))


# %% Move the square two rows down and three columns to the right
def shift(picture):
    return np.roll(picture, (2, 3), axis=(0, 1))


check(
    "shifting the image shifts the output",
    np.allclose(convolve(shift(image)), shift(response)),
)
