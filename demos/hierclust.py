"""Start with each point as a cluster, and keep merging the closest two. This demo draws
the tree of merges for 24 points, and cuts it at a height of your choice.
"""

import matplotlib.pyplot as plt
import numpy as np


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Three groups of eight points
rng = np.random.default_rng(0)
centres = np.repeat([[0, 0], [3, 0], [3.5, 5]], 8, axis=0)
X = centres + rng.normal(0, 0.45, centres.shape)
n = len(X)
D = np.linalg.norm(X[:, None] - X, axis=2)


# %% Merge the two closest clusters until one is left
def agglomerate(linkage):
    clusters, merges = [(i,) for i in range(n)], []
    gaps = {(a, b): D[a[0], b[0]] for a in clusters for b in clusters if a < b}
    while gaps:
        a, b = min(gaps, key=gaps.get)
        merges.append((gaps[a, b], a, b))
        clusters = [c for c in clusters if c not in (a, b)]
        gaps = {p: gap for p, gap in gaps.items() if a not in p and b not in p}
        gaps |= {(c, a + b): linkage(D[np.ix_(c, a + b)]) for c in clusters}
        clusters.append(a + b)
    return merges


def cut(merges, height):
    """Name each point's cluster by its first member."""
    names = np.arange(n)
    for gap, a, b in merges:
        if gap <= height:
            names[list(a + b)] = min(a + b)
    return names


single, average, complete = (agglomerate(f) for f in (np.min, np.mean, np.max))
heights = np.array([[gap for gap, *_ in m] for m in (single, average, complete)])
check("no merge is lower than the one before", np.all(np.diff(heights) >= 0))

# %% Single linkage follows chains, and complete linkage limits the diameter
reach = D <= 1
for _ in range(5):
    reach = reach @ reach  # chains of up to 2, 4, ... 32 short steps
names = cut(single, 1)
check(
    "single linkage joins exactly the chains",
    np.all((names[:, None] == names) == reach),
)
names = cut(complete, 1)
check("complete linkage bounds the diameter", D[names[:, None] == names].max() <= 1)

# %% Cut the tree of average linkage
# Height of the cut
HEIGHT = 2.25  # @param {type:"slider", min:0.5, max:4.0, step:1.75}
names = cut(average, HEIGHT)
k = len(set(names))
print(
    f"clusters at the height {HEIGHT}: {k}; last two merges:", heights[1, -2:].round(1)
)

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(left=0.1, right=0.98, bottom=0.14, top=0.91, wspace=0.3)
colours = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "k"]
for i, name in enumerate(np.unique(names)):
    left.plot(*X[names == name].T, "o^sD"[i % 4], color=colours[i % 5], ms=5)
left.set(xlabel="feature 1", ylabel="feature 2", title=f"clusters: {k}")
left.axis("equal")
_, a, b = average[-1]
top = {(point,): (place, 0) for place, point in enumerate(a + b)}
for gap, a, b in average:
    (xa, ya), (xb, yb) = top[a], top[b]
    right.plot([xa, xa, xb, xb], [ya, gap, gap, yb], color="0.2", lw=1)
    top[a + b] = (xa + xb) / 2, gap
right.axhline(HEIGHT, color="0.4", ls="--")
right.set(xlabel="data points", ylabel="height of the merge", xticks=[], ylim=(0, 6.5))
fig.savefig("hierclust.png", dpi=120)
