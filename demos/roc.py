"""A classifier gives a score to 200 positives and 300 negatives. This demo builds its
ROC curve by lowering the threshold past each score, and compares the area under it
with the share of pairs that are ranked correctly.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Scores of the two classes
# Distance between the classes' mean scores
GAP = 1.5  # @param {type:"slider", min:0.0, max:3.0, step:1.5}
rng = np.random.default_rng(0)
positives, negatives = GAP + rng.normal(size=200), rng.normal(size=300)


# %% Lower the threshold from above the highest score to the lowest
def roc(positives, negatives):
    scores = np.unique(np.concatenate([positives, negatives, [np.inf]]))
    thresholds = scores[::-1, None]
    fpr = np.mean(negatives >= thresholds, axis=1)
    tpr = np.mean(positives >= thresholds, axis=1)
    return np.array([fpr, tpr])


curve = roc(positives, negatives)
fpr, tpr = curve
auc = np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2)
pairs = np.mean(positives[:, None] > negatives)  # no two scores are equal
print(f"area under the curve {auc:.3f}, pairs in the right order {pairs:.3f}")
check("the area is the share of pairs in the right order", np.isclose(auc, pairs))

# %% Two changes that the curve does not see
check(
    "an increasing function of the scores gives the same curve",
    np.allclose(roc(np.exp(positives), np.exp(negatives)), curve),
)
check(
    "ten copies of each negative give the same curve",
    np.allclose(roc(positives, np.tile(negatives, 10)), curve),
)

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
fig.subplots_adjust(0.09, 0.14, 0.98, 0.97, wspace=0.28)
edges = np.arange(-4, 7, 0.5)
left.stairs(np.histogram(negatives, edges)[0], edges, fill=True, color="0.75")
left.stairs(np.histogram(positives, edges)[0], edges, color=ORANGE, lw=2)
left.set(xlabel="score", ylabel="number of points", ylim=(0, 85))
left.legend(["negatives", "positives"], loc="upper right")
right.fill_between(fpr, tpr, color=BLUE, alpha=0.12)
right.plot(fpr, tpr, color=BLUE, label=f"area {auc:.2f}")
right.plot([0, 1], [0, 1], "k--", lw=1, label="guessing")
right.set(xlabel="false positive rate", ylabel="true positive rate")
right.legend(loc="lower right")
fig.savefig("roc.png", dpi=120)
