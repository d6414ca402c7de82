"""A classifier gives a score to 100 positives and 900 negatives, and raises an alarm
where the score reaches a threshold. This demo follows precision and recall as the
threshold moves, and as the negatives become more common.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Positives tend to score higher
rng = np.random.default_rng(0)
positives, negatives = 2 + rng.normal(size=100), rng.normal(size=900)

# %% Count at one threshold
# Threshold for an alarm
THRESHOLD = 1.5  # @param {type:"slider", min:0.0, max:3.0, step:1.5}


def measure(threshold, negatives):
    tp, fp = np.sum(positives >= threshold), np.sum(negatives >= threshold)
    return tp / (tp + fp), tp / len(positives)


precision, recall = measure(THRESHOLD, negatives)
print(f"threshold {THRESHOLD}: precision {precision:.0%}, recall {recall:.0%}")

# %% Raise the threshold past every score in turn
thresholds = np.sort(np.concatenate([positives, negatives]))
precisions, recalls = np.array([measure(t, negatives) for t in thresholds]).T
check("recall never rises with the threshold", all(np.diff(recalls) <= 0))
change = np.diff(precisions)
check(
    "precision mostly rises with the threshold, but sometimes falls",
    np.mean(change > 0) > 0.5 and any(change < 0),
)

# %% Count every negative ten times
precision_rare, recall_rare = measure(THRESHOLD, np.tile(negatives, 10))
print(f"more negatives: precision {precision_rare:.0%}, recall {recall_rare:.0%}")
check(
    "more negatives lower the precision and leave the recall",
    precision_rare < precision and recall_rare == recall,
)

fig, ax = plt.subplots(figsize=(7, 3.6))
fig.subplots_adjust(0.09, 0.14, 0.98, 0.97)
ax.plot(thresholds, precisions, color=BLUE, drawstyle="steps-pre", label="precision")
ax.plot(thresholds, recalls, "--", color=ORANGE, drawstyle="steps-pre", label="recall")
ax.axvline(THRESHOLD, color="0.5", lw=1)
ax.plot([THRESHOLD, THRESHOLD], [precision, recall], "ko")
ax.set(xlabel="threshold", ylabel="share", xlim=(-1.5, 4))
ax.legend(loc="center left")
fig.savefig("precision.png", dpi=120)
