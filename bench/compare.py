"""Times site-gen beside Sphinx-Gallery on one corpus, and prints the tables of docs/speed.md."""

import argparse
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import commands
from corpus import add_evidence, add_translations, as_notebooks, write_corpus
from timing import PROGRAMS, replace_in, timed, under_serve

PEER = Path(__file__).parent.parent / ".cache/bench"
CORES = os.cpu_count()

# The demos alone: forked from a process that has numpy and pyplot, on every core, with no page.
FLOOR = """
import glob, multiprocessing, runpy, numpy.random, matplotlib.pyplot, matplotlib.backends.backend_agg
def run(script):
    runpy.run_path(script)
multiprocessing.get_context("fork").Pool(maxtasksperchild=1).map(run, glob.glob("demos/*.py"), 1)
"""


def three_builds(command, root):
    figures = dict(zip(["cold", "MiB"], timed(command, root), strict=True))
    figures["unchanged"], _ = timed(command, root)
    for demo in root.glob("demos/e0.*"):
        replace_in(demo, "steps = 4000", "steps = 4001")
        figures["one demo edited"], _ = timed(command, root)
        assert any("took 4001 steps" in page.read_text() for page in root.glob("site/**/e0*.html"))
    return figures


def floor(root):
    return {"cold": timed([sys.executable, "-c", FLOOR], root)[0]}


def site_gen(root):
    commands.configure(root)
    figures = three_builds([PROGRAMS / "site-gen", "build"], root)
    served = under_serve(root, root / "entries/e1.yaml", commands.DESCRIPTION)
    return figures | dict(zip(["prose under serve", "MiB under serve"], served, strict=True))


def with_feature(add):
    """Return a function that adds a feature to the corpus, and then times site-gen."""
    return lambda root: add(root) or site_gen(root)


def sphinx_gallery(root, parallel):
    options = {"examples_dirs": "demos", "gallery_dirs": "out", "filename_pattern": "", "parallel": parallel}
    (root / "conf.py").write_text(
        f"extensions = ['sphinx_gallery.gen_gallery']\nsphinx_gallery_conf = {options}\n"
        "exclude_patterns = ['demos', 'site']\n"
    )
    (root / "index.rst").write_text("Bench\n=====\n\n.. toctree::\n\n   out/index\n")
    (root / "demos/GALLERY_HEADER.rst").write_text("Gallery\n=======\n")
    return three_builds([PEER / "bin/sphinx-build", "-q", ".", "site"], root)


def install_peer():
    """With the versions of numpy and Matplotlib that site-gen has."""
    uv = PROGRAMS / "uv"
    subprocess.run([uv, "venv", "-q", "--clear", "--python", sys.executable, PEER], check=True)
    pins = [f"{name}=={version(name)}" for name in ("numpy", "matplotlib")]
    packages = ["sphinx", "sphinx-gallery", "joblib", *pins]
    subprocess.run([uv, "pip", "install", "-q", "--compile-bytecode", "-p", PEER, *packages], check=True)


def table(tools, entries, demos, rounds):
    """The tools take turns, so that other load on the machine slows all of them."""
    samples = defaultdict(list)
    for _ in range(rounds):
        for name, measure in tools.items():
            with TemporaryDirectory() as folder:
                write_corpus(Path(folder), entries, demos)
                for column, figure in measure(Path(folder)).items():
                    samples[name, column].append(figure)
    columns = list(dict.fromkeys(column for _, column in samples))
    print(f"\n| {entries:,} entries, {demos} demos | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for name in tools:
        medians = (statistics.median(samples[name, c]) if (name, c) in samples else None for c in columns)
        cells = (
            "" if median is None else f"{median:.3g}" if median < 999 else f"{median:.0f}"
            for median in medians
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


ALL = {
    "site-gen": site_gen,
    "Sphinx-Gallery": partial(sphinx_gallery, parallel=False),
    "Sphinx-Gallery, parallel": partial(sphinx_gallery, parallel=CORES),
    "the demos alone": floor,
}
FEATURES = {
    "plain": site_gen,
    "notebooks": with_feature(as_notebooks),
    "figures and evidence": with_feature(add_evidence),
    "six partial languages": with_feature(add_translations),
}
CASES = {
    "small": [(ALL, 40, 40)],
    "large": [({"site-gen": site_gen, "the demos alone": floor}, 600, 150)],
    "growth": [({"site-gen": site_gen}, entries, 0) for entries in (600, 6000)],
    "features": [(FEATURES, 60, 5), (FEATURES, 600, 50)],
    "commands": [({"site-gen": commands.other_commands}, 40, 40)],
    "latex": [({"site-gen": commands.from_latex}, entries, 10) for entries in (60, 600)],
    "pdf": [({"site-gen": commands.with_pdfs}, entries, 0) for entries in (60, 600)],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=CASES, help="default: all")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if "small" in (arguments.case or CASES):
        install_peer()
    print(f"Seconds on {CORES} cores, median of {arguments.rounds}.")
    for case in arguments.case or CASES:
        for setting in CASES[case]:
            table(*setting, arguments.rounds)
