"""A thermometer reads about 20 degrees, but a few of its 20 readings are wrong by 15.
Two rules look for them. One uses the mean and the standard deviation, which the faulty
readings distort. The other uses medians.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Twenty readings, some of them faulty
# Number of faulty readings
FAULTY = 4  # @param {type:"slider", min:1, max:7, step:3}
rng = np.random.default_rng(0)
clean = 20 + rng.normal(size=20)
faulty = np.arange(20) >= 20 - FAULTY
x = clean + 15 * faulty


# %% Flag what lies more than three spreads from the centre
def mean_rule(values):
    return np.abs(values - values.mean()) > 3 * values.std()


mean, sd = x.mean(), x.std()
median = np.median(x)
spread = 1.4826 * np.median(np.abs(x - median))  # estimates sd for normal data
by_mean = mean_rule(x)
by_median = np.abs(x - median) > 3 * spread
found_mean, found_median = int(by_mean[faulty].sum()), int(by_median[faulty].sum())
print(f"mean {mean:.1f}, standard deviation {sd:.1f}: finds {found_mean} of {FAULTY}")
print(f"median {median:.1f}, spread {spread:.1f}: finds {found_median} of {FAULTY}")
one, four = clean.copy(), clean.copy()  # wherever the slider stands
one[-1] += 15
four[-4:] += 15
check(
    "the rule with the mean finds one fault, but with four it flags nothing",
    mean_rule(one)[-1] and not mean_rule(four).any(),
)
check("the rule with medians flags exactly the faults", all(by_median == faulty))

# %% Make the faults a hundred times as large
worse = clean + 1500 * faulty
print(f"with larger faults: mean {worse.mean():.1f}, median {np.median(worse):.1f}")
check(
    "larger faults drag the mean along, but not the median",
    worse.mean() > mean + 50 and np.isclose(np.median(worse), median),
)

fig, axes = plt.subplots(1, 2, figsize=(7, 3.6), sharey=True)
fig.subplots_adjust(0.09, 0.14, 0.98, 0.91, wspace=0.06)
number = np.arange(1, 21)
rules = [(mean, sd, by_mean), (median, spread, by_median)]
for ax, (centre, width, flag) in zip(axes, rules, strict=True):
    ax.axhspan(centre - 3 * width, centre + 3 * width, color="0.9")
    ax.axhline(centre, color="0.4", lw=1)
    ax.plot(number[~flag], x[~flag], "o", color=BLUE, label="accepted")
    ax.plot(number[flag], x[flag], "X", color=ORANGE, ms=8, label="flagged")
    ax.set(xlabel="reading", xticks=[1, 5, 10, 15, 20], ylim=(0, 50))
axes[0].set(title="mean ± 3 standard deviations", ylabel="temperature")
axes[1].set(title="median ± 3 robust spreads")
axes[1].legend(loc="lower right")
fig.savefig("outlier.png", dpi=120)
