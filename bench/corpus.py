"""A made-up dictionary of any size, whose demos Sphinx-Gallery can run as they are."""

import json
import random
import re
import shutil
from pathlib import Path

import yaml

DEMO = '''"""
Ridge regression {number}
=========================

Fits a noisy curve by gradient descent, and compares with the closed form.
"""

import matplotlib.pyplot as plt
import numpy as np

# %%
rng = np.random.default_rng({number})
x = np.sort(rng.uniform(-1, 1, 300))
y = np.sin(3 * x) + rng.normal(0, 0.2, x.size)
np.savetxt("points{number}.csv", np.c_[x, y], delimiter=",", header="x,y", comments="")

# %%
steps = 4000
features = np.vander(x, 6)
weights, errors = np.zeros(6), []
for _ in range(steps):
    residuals = features @ weights - y
    errors.append(np.mean(residuals**2))
    weights -= 0.5 * (features.T @ residuals / x.size + 0.01 * weights)
exact = np.linalg.solve(features.T @ features / x.size + 0.01 * np.eye(6), features.T @ y / x.size)
print(f"took {{steps}} steps")
print("[ok]" if np.allclose(weights, exact, atol=1e-4) else "[FAIL]", "it finds the closed form")

# %%
figure, (fit, error) = plt.subplots(1, 2, figsize=(9, 4))
fit.plot(x, y, ".", x, features @ weights)
error.plot(errors)
figure.tight_layout()
figure.savefig("ridge{number}.png", dpi=110)
'''


def write_corpus(root: Path, entries: int, demos: int) -> None:
    """Each entry has 140 words, 10 links and 5 formulas. Links favour a few entries, as real ones do."""
    rng = random.Random(1)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
    vocabulary = ["".join(rng.choices(syllables, k=rng.randint(1, 4))) for _ in range(5000)]

    def skewed(size: int) -> int:
        return int(size * rng.random() ** 3)

    def words(count: int) -> str:
        return " ".join(vocabulary[skewed(len(vocabulary))] for _ in range(count))

    def sentence() -> str:
        formula = rf"$\sum_{{i=1}}^{{{rng.randrange(500)}}} \|x_i - \mu\|^2$"
        return f"{words(14)} [[e{skewed(entries)}]] {formula} {words(14)} [[e{skewed(entries)}]]."

    (root / "entries").mkdir(parents=True)
    (root / "demos").mkdir()
    for number in range(entries):
        description = "".join(f"  {sentence()}\n" for _ in range(5))
        fields = f"name: {words(2)} {number}\nabstract: A {words(12)}.\ndescription: |\n{description}"
        (root / f"entries/e{number}.yaml").write_text(fields)
    for number in range(demos):
        (root / f"demos/e{number}.py").write_text(DEMO.format(number=number))


def as_notebooks(root: Path) -> None:
    """Turn each demo into a notebook."""
    for script in list(root.glob("demos/*.py")):
        cells = [
            {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None, "source": code}
            for code in script.read_text().rpartition('"""')[2].split("# %%\n")
        ]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        script.with_suffix(".ipynb").write_text(json.dumps(notebook))
        script.unlink()


def add_evidence(root: Path) -> None:
    """Have each entry show a demo's figure, make a claim in its prose and quote two values."""
    demos = len(list(root.glob("demos/*")))
    for entry in root.glob("entries/*.yaml"):
        demo = f"e{int(entry.stem[1:]) % demos}"
        value = f"{{{{ {demo}.steps }}}}"
        claim = f'  After {value} steps, $t = {value}$, [it is there]{{check="closed form"}}.\n'
        entry.write_text(f"{entry.read_text()}{claim}demos: [{demo}.py]\n")


def add_translations(root: Path) -> None:
    """Add six languages, each of which translates a third of the entries."""
    entries = sorted(root.glob("entries/*.yaml"))
    for number, language in enumerate(["de", "el", "es", "fi", "fr", "it"]):
        (folder := root / "translations" / language).mkdir(parents=True)
        for entry in entries[number % 3 :: 3]:
            shutil.copy(entry, folder)


def as_latex(root: Path) -> None:
    """Move the entries into book.tex. An entry with a demo quotes a value and makes a claim."""
    lines = [r"\documentclass{book}\usepackage{glossaries}\usepackage{demovalues}"]
    for entry in sorted(root.glob("entries/*.yaml")):
        key, fields = entry.stem, yaml.safe_load(entry.read_text())
        prose = re.sub(r"\[\[(\w+)\]\]", r"\\gls{\1}", fields["description"])
        if (root / f"demos/{key}.py").exists():
            prose += rf"After \demovalue{{{key}.steps}} steps, \checked{{closed form}}{{it is there}}."
        lines.append(rf"\newglossaryentry{{{key}}}{{description={{{prose}}}, name={{{fields['name']}}}}}")
        entry.unlink()
    (root / "book.tex").write_text("\n".join([*lines, r"\begin{document}\end{document}"]))
