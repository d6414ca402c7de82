"""When a class is rare, a classifier that never finds it can have the best accuracy.
This demo screens simulated patients with a useful test and with the constant answer
"healthy". It then measures how much an accuracy varies between samples of 100.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Screen 200,000 patients
# Share of the patients who are ill
ILL = 0.01  # @param {type:"slider", min:0.01, max:0.19, step:0.09}
rng = np.random.default_rng(0)
draw = rng.random(200_000)
ill = draw < ILL
# The test gives the right answer for 90% of the ill, and for 90% of the healthy.
right = rng.random(len(ill)) < 0.9
alarm = np.where(right, ill, ~ill)
silence = np.zeros_like(ill)

acc_test = np.mean(alarm == ill)
acc_constant = np.mean(silence == ill)
recall = np.mean(alarm[ill])
recall_constant = np.mean(silence[ill])
precision = np.mean(ill[alarm])
print(f"the test:  accuracy {acc_test:.1%}, recall {recall:.1%}")
print(f"'healthy': accuracy {acc_constant:.1%}, recall {recall_constant:.1%}")
rare = draw < 0.01  # 1% are ill, wherever the slider stands
rare_alarm = np.where(right, rare, ~rare)
check(
    "the constant answer finds nobody, yet is more accurate than the test",
    not silence[rare].any() and np.mean(silence == rare) > np.mean(rare_alarm == rare),
)

by_bayes = 0.9 * ILL / (0.9 * ILL + 0.1 * (1 - ILL))
print(f"precision of the test: {precision:.1%}, by Bayes' rule {by_bayes:.1%}")
check("the precision is what Bayes' rule predicts", abs(precision - by_bayes) < 0.005)

# %% Plot the scores
fig, ax = plt.subplots(figsize=(6.4, 3.6), layout="constrained")
scores = [acc_test, recall, precision]
test = ax.bar([-0.2, 0.8, 2], scores, 0.4, color=BLUE, label="the test")
look = {"color": ORANGE, "hatch": "//", "label": 'always "healthy"'}
constant = ax.bar([0.2, 1.2], [acc_constant, recall_constant], 0.4, **look)
for bars in (test, constant):
    ax.bar_label(bars, fmt="{:.0%}")
ax.set_xticks(range(3), ["accuracy", "recall", "precision"])
ax.set(ylim=(0, 1.3), yticks=[], title=f"{ILL:.0%} of the patients are ill")
ax.legend(loc="upper right", ncols=2)
fig.savefig("acc.png", dpi=120)

# %% Measure the test on 2,000 groups of 100 patients
spread = (alarm == ill).reshape(-1, 100).mean(axis=1).std()
formula = np.sqrt(0.9 * (1 - 0.9) / 100)
print(f"standard deviation {spread:.3f}, by the formula {formula:.3f}")
check("the standard error is sqrt(A (1 - A) / n)", abs(spread - formula) < 0.002)
