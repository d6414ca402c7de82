"""Times a command, and a saved edit under `site-gen serve`."""

import os
import re
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

PROGRAMS = Path(sys.executable).parent
VARIABLES = os.environ | {"MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1"}


def timed(command, root):
    """Return a command's seconds, and the peak memory of the largest process in MiB."""
    started = time.perf_counter()
    with (root / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=root, env=VARIABLES, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((root / "log").read_text())
    return time.perf_counter() - started, peak_mib(usage)


def site_gen(root, *arguments):
    """Return the seconds of one of site-gen's commands."""
    return timed([PROGRAMS / "site-gen", *arguments], root)[0]


def replace_in(file, old, new):
    file.write_text(file.read_text().replace(old, new, 1))


def type_after(file, anchor):
    """Add a new word to a file after the first `anchor`, and return the word."""
    word = f"Typed{time.time_ns()}"
    replace_in(file, anchor, f"{anchor}{word} ")
    return word


def under_serve(root, file, anchor):
    """Return the seconds from saving a word of the entry e1 until it is served, and the server's peak MiB."""
    command = [PROGRAMS / "site-gen", "serve", "--port", "0"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    server = subprocess.Popen(command, cwd=root, env=VARIABLES, **streams)
    url = re.search(r"http\S+", server.stdout.readline())[0] + "terms/e1.html"
    urlopen(url).close()
    seconds = []
    for _ in range(5):
        time.sleep(1)
        started, word = time.perf_counter(), type_after(file, anchor)
        while not shows(url, word):
            time.sleep(0.01)
        seconds.append(time.perf_counter() - started)
    server.terminate()
    return statistics.median(seconds), peak_mib(os.wait4(server.pid, 0)[2])


def shows(url, words):
    with suppress(HTTPError), urlopen(url) as page:  # A file that is half saved gives the error page.
        return words.encode() in page.read()
    return False


def peak_mib(usage):
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
