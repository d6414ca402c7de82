"""Some values of a feature are deleted at random, and then filled in: with the mean of
the others, or with a prediction from a second feature. Both fillings distort the data,
and they move the correlation in opposite directions.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Two correlated features, with gaps in the second
# Share of missing values
MISSING = 0.4  # @param {type:"slider", min:0.1, max:0.7, step:0.3}
rng = np.random.default_rng(0)
n = 500
first = rng.normal(size=n)
second = 0.7 * first + 0.7 * rng.normal(size=n)
gap = np.arange(n) < round(MISSING * n)  # the rows are in random order
seen = ~gap

# %% Fill the gaps, using only the values that were seen
by_mean = np.where(gap, second[seen].mean(), second)
w, b = np.polyfit(first[seen], second[seen], 1)
by_line = np.where(gap, w * first + b, second)

# %% Compare with the complete data
shrink = by_mean.var() / second[seen].var()
print(f"filling with the mean multiplies the variance by {shrink:.2f}")
check(
    "the variance is multiplied by the observed share", np.isclose(shrink, seen.mean())
)
r_true, r_mean, r_line = np.corrcoef([first, second, by_mean, by_line])[0, 1:]
print(f"correlation: complete {r_true:.2f}, mean {r_mean:.2f}, line {r_line:.2f}")
check("the mean weakens the correlation", r_mean < r_true)
check("the regression exaggerates the correlation", r_line > r_true)

fig, axes = plt.subplots(1, 2, figsize=(7, 3.6), sharey=True)
fig.subplots_adjust(0.09, 0.14, 0.98, 0.91, wspace=0.06)
for ax, filled in zip(axes, [by_mean, by_line], strict=True):
    ax.plot(first[seen], filled[seen], ".", color=BLUE, ms=4, label="observed")
    ax.plot(first[gap], filled[gap], "x", color=ORANGE, ms=4, label="filled in")
    ax.set(xlabel="first feature")
axes[0].set(title="mean imputation", ylabel="second feature")
axes[1].set(title="regression imputation")
axes[0].legend(loc="upper left")
fig.savefig("imputation.png", dpi=120)
