"""Eight tokens attend to each other, with random, untrained weights. This demo shows
why the scores are scaled, and tests what self-attention knows about order.
"""

import matplotlib.pyplot as plt
import numpy as np


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Queries, keys and values
# Entries in a query or a key
D = 64  # @param {type:"slider", min:1, max:127, step:63}
rng = np.random.default_rng(0)
X = rng.normal(size=(8, 128))  # one row for each token
W_Q, W_K, W_V = rng.normal(0, 1 / np.sqrt(128), (3, 128, D))


def attend(tokens, divisor, causal=False):
    Q, K, V = tokens @ W_Q, tokens @ W_K, tokens @ W_V
    scores = Q @ K.T / divisor
    if causal:
        scores = np.where(np.tri(len(tokens)) == 1, scores, -np.inf)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights @ V, weights


# %% With and without the scaling
root = np.sqrt(D)
scaled, unscaled = attend(X, root)[1], attend(X, 1)[1]
top_scaled, top_unscaled = scaled.max(axis=1).mean(), unscaled.max(axis=1).mean()
print(f"mean largest weight: {top_scaled:.2f} scaled, {top_unscaled:.2f} unscaled")

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.07, right=0.88, wspace=0.25)
for ax, weights, title in [(left, scaled, "scaled"), (right, unscaled, "not scaled")]:
    shown = ax.imshow(weights, cmap="Blues", vmin=0, vmax=1)
    ax.set(title=title, xlabel="key", ylabel="query", xticks=[0, 7], yticks=[0, 7])
bar = right.inset_axes([1.04, 0, 0.05, 1])
fig.colorbar(shown, cax=bar, ticks=[0, 0.5, 1], label="weight")
fig.savefig("attention.png", dpi=120)

queries, keys = rng.normal(size=(2, 2000, D))
ratio = np.sum(queries * keys, axis=1).var() / D
print(f"variance of 2000 inner products, divided by D: {ratio:.2f}")
check("the variance of an inner product is about D", abs(ratio - 1) < 0.2)

# %% Shuffle the tokens
order = [3, 0, 7, 1, 6, 2, 5, 4]
positions = np.zeros(X.shape)  # a vector for each place in the sequence
before = attend(X + positions, root)[0]
after = attend(X[order] + positions, root)[0]
check(
    "shuffling the tokens only shuffles the outputs", np.allclose(after, before[order])
)

# %% Hide the future, and replace the last three tokens
other = np.vstack([X[:5], rng.normal(size=(3, 128))])
old, new = attend(X, root, causal=True)[0], attend(other, root, causal=True)[0]
same = np.isclose(old, new).all(axis=1)
check("with the mask, earlier outputs stay the same", all(same == (np.arange(8) < 5)))
