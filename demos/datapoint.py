"""Two scans of one patient are not two independent data points. Here the diagnoses are
coin flips, so nothing can be learned about a new patient. A split by scan still reports
a high accuracy, because the classifier recognizes the patients.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Scan 400 patients several times each
# Scans of each patient
SCANS = 3  # @param {type:"slider", min:1, max:5, step:2}
rng = np.random.default_rng(0)
patient = np.repeat(np.arange(400), SCANS)
X = rng.normal(size=(400, 10))[patient] + 0.05 * rng.normal(size=(len(patient), 10))
y = rng.choice([-1, 1], size=400)[patient]

# %% Hold out half, and answer with the label of the nearest training scan
lengths = np.sum(X**2, axis=1)
squared_distances = lengths[:, None] + lengths - 2 * X @ X.T


def accuracy(held):
    nearest = squared_distances[np.ix_(held, ~held)].argmin(axis=1)
    return np.mean(y[~held][nearest] == y[held])


by_scan = [accuracy(rng.random(len(y)) < 0.5) for _ in range(30)]
by_patient = [accuracy((rng.random(400) < 0.5)[patient]) for _ in range(30)]
acc_scan = np.mean(by_scan)
acc_patient = np.mean(by_patient)
print(f"split by scan:    accuracy {acc_scan:.2f}")
print(f"split by patient: accuracy {acc_patient:.2f}")
check("split by patient, the score is that of a coin", abs(acc_patient - 0.5) < 0.05)
check("split by scan, the score is far too good", acc_scan > 0.7)

# The answer is a guess only if all the patient's other scans are held out too.
guesses = 0.5 ** (SCANS - 1)
print(f"recognizing patients would give {1 - guesses / 2:.2f}")
check("recognizing patients explains it", abs(acc_scan - (1 - guesses / 2)) < 0.05)

# %% Plot the scores of the 30 splits
fig, ax = plt.subplots(figsize=(6.4, 3.4), layout="constrained")
ax.plot(by_scan, "^", color=ORANGE, label="split by scan")
ax.plot(by_patient, "o", color=BLUE, label="split by patient")
ax.axhline(0.5, color="black", ls=":", label="true accuracy")
ax.set(xlabel="split", ylabel="accuracy", ylim=(0.25, 1.03))
ax.legend(loc="lower center", ncols=3)
fig.savefig("datapoint.png", dpi=120)
