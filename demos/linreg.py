"""Least squares fits a line to a small table of rents, and one mistyped number is
enough to spoil it. The 16 flats in the table are made up.
"""

import matplotlib.pyplot as plt
import numpy as np

BLUE, RED = "#0072B2", "#D55E00"


def check(name, passed):
    print(f"[{'ok' if passed else 'FAIL'}] {name}")


# %% Read the table and solve the normal equations
area, rent = np.loadtxt("linreg_rents.csv", delimiter=",", skiprows=1, unpack=True)
n = len(area)
X = np.column_stack([area, np.ones(n)])
slope, offset = np.linalg.solve(X.T @ X, X.T @ rent)
residuals = rent - X @ [slope, offset]
rmse = np.sqrt(np.mean(residuals**2))
rent_60 = slope * 60 + offset
print(f"rent = {slope:.2f} * area + {offset:.0f}")
print(f"for 60 square metres: {rent_60:.0f} euros")
print(f"root mean squared error: {rmse:.0f} euros")

# %% Try a quarter of a million other lines
slopes, offsets = np.meshgrid(np.linspace(8, 13, 501), np.linspace(0, 500, 501))
errors = sum((r - slopes * a - offsets) ** 2 for a, r in zip(area, rent, strict=True))
grid_rmse = np.sqrt(errors.min() / n)
print(f"best line of the search: slope {slopes.flat[errors.argmin()]:.2f}")
check("no line has a smaller squared error", rmse <= grid_rmse < rmse + 0.1)
check(
    "the residuals sum to zero and are uncorrelated with the area",
    abs(residuals.sum()) < 1e-6 and abs(np.corrcoef(residuals, area)[0, 1]) < 1e-9,
)

# %% Lose a digit of one rent
# Flat with the mistake, numbered by area
FLAT = 16  # @param {type:"slider", min:2, max:16, step:7}
i = FLAT - 1
typo = rent.copy()
typo[i] //= 10
slope_typo, offset_typo = np.linalg.solve(X.T @ X, X.T @ typo)
centred = area - area.mean()
predicted_change = (typo[i] - rent[i]) * centred[i] / np.sum(centred**2)
print(f"{rent[i]:.0f} becomes {typo[i]:.0f}, and the slope becomes {slope_typo:.2f}")
check(
    "one wrong label moves the slope by the predicted amount",
    np.isclose(slope_typo - slope, predicted_change),
)

# %% Plot both lines
fig, ax = plt.subplots(figsize=(6.4, 4), layout="constrained")
ax.vlines(area, rent, rent - residuals, color="0.5")
ax.plot(area, rent, "o", color=BLUE, label="flats")
ax.plot(area, slope * area + offset, color="black", label="least squares")
ax.plot(area[i], typo[i], "X", color=RED, ms=9, label="mistyped rent")
ax.plot(area, slope_typo * area + offset_typo, "--", color=RED, label="fit with it")
ax.set(xlabel="floor area (m²)", ylabel="monthly rent (€)", ylim=(0, 1600))
ax.legend(loc="upper left")
fig.savefig("linreg.png", dpi=120)
