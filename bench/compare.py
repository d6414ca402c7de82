"""Times site-gen beside Sphinx-Gallery on one corpus, and prints the tables of docs/speed.md."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import urlopen

from corpus import write_corpus

PROGRAMS = Path(sys.executable).parent
PEER = Path(__file__).parent.parent / ".cache/bench"
VARIABLES = os.environ | {"MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1"}
CORES = os.cpu_count()

# The demos alone: forked from a process that has numpy and pyplot, on every core, with no page.
FLOOR = """
import glob, multiprocessing, runpy, numpy.random, matplotlib.pyplot, matplotlib.backends.backend_agg
def run(script):
    runpy.run_path(script)
multiprocessing.get_context("fork").Pool(maxtasksperchild=1).map(run, glob.glob("demos/*.py"), 1)
"""


def timed(command, root):
    """Seconds, and the peak memory of the largest process in MiB."""
    started = time.perf_counter()
    with (root / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=root, env=VARIABLES, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((root / "log").read_text())
    return time.perf_counter() - started, peak_mib(usage)


def replace_in(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def three_builds(command, root):
    figures = dict(zip(["cold", "MiB"], timed(command, root), strict=True))
    figures["unchanged"], _ = timed(command, root)
    if (root / "demos/e0.py").exists():
        replace_in(root / "demos/e0.py", "steps = 4000", "steps = 4001")
        figures["one demo edited"], _ = timed(command, root)
        assert any("took 4001 steps" in page.read_text() for page in root.glob("site/**/e0*.html"))
    return figures


def floor(root):
    return {"cold": timed([sys.executable, "-c", FLOOR], root)[0]}


def site_gen(root):
    (root / "docs").mkdir()
    (root / "mkdocs.yml").write_text("site_name: Bench\ntheme: material\nplugins: [site-gen]\n")
    return three_builds([PROGRAMS / "site-gen", "build"], root) | under_serve(root)


def under_serve(root):
    """From saving an entry until the server hands out the new words, over five edits; and the peak memory."""
    command = [PROGRAMS / "site-gen", "serve", "--port", "0"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    server = subprocess.Popen(command, cwd=root, env=VARIABLES, **streams)
    url = re.search(r"http\S+", server.stdout.readline())[0] + "terms/e1.html"
    urlopen(url).close()
    seconds = []
    for number in range(5):
        time.sleep(1)
        started = time.perf_counter()
        replace_in(root / "entries/e1.yaml", "description: |\n", f"description: |\n  Typed{number}\n")
        while not shows(url, f"Typed{number}"):
            time.sleep(0.01)
        seconds.append(time.perf_counter() - started)
    server.terminate()
    return {
        "prose under serve": statistics.median(seconds),
        "MiB under serve": peak_mib(os.wait4(server.pid, 0)[2]),
    }


def shows(url, words):
    with suppress(HTTPError), urlopen(url) as page:  # A file that is half saved gives the error page.
        return words.encode() in page.read()
    return False


def peak_mib(usage):
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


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
CASES = {
    "small": [(ALL, 40, 40)],
    "floor": [({"site-gen": site_gen, "the demos alone": floor}, 150, 150)],
    "large": [(ALL, 600, 150)],
    "growth": [({"site-gen": site_gen}, entries, 0) for entries in (600, 6000)],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=CASES, help="default: all")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    install_peer()
    print(f"Seconds on {CORES} cores, median of {arguments.rounds}.")
    for case in arguments.case or CASES:
        for setting in CASES[case]:
            table(*setting, arguments.rounds)
