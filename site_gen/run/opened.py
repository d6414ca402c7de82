"""The files outside its folder that a demo opened, on which its result depends too."""

import hashlib
import os
import stat
import time
from collections.abc import Iterable
from functools import lru_cache

from site_gen.run.interpreter import Interpreter
from site_gen.run.launchers import MATPLOTLIB_FOLDER, WORKER
from site_gen.run.worker.watch.sitecustomize import outline
from site_gen.store import digest

Seen = tuple[str, object]  # a path, and its outline at the moment that the demo opened it
Digests = frozenset[tuple[str, str]]  # paths, each with its digest

SETTLED_NS = 2 * 10**9  # the coarsest clock of a common file system


def digests_after_run(opened: Iterable[Seen], interpreter: Interpreter) -> Digests:
    no_data = ("/dev/", "/proc/", "/sys/", f"{MATPLOTLIB_FOLDER}/", f"{WORKER}/")
    packages = tuple(f"{folder}/" for folder in interpreter.package_folders)
    searched = set(interpreter.editable_folders())  # any import may list them
    digests = set()
    for path, seen in opened:
        is_python = f"{path}/".startswith(f"{interpreter.standard_library}/") and not path.startswith(
            packages
        )
        if not is_python and not f"{path}/".startswith(no_data) and path not in searched:
            digests.add((path, current_digest(path)))
            if outline(path) != seen:
                digests.add((path, "changed while the demo ran"))  # so which version it read is unknown
    return frozenset(digests)


def all_hold(digests: Digests) -> bool:
    return all(current_digest(path) == known for path, known in digests)


def current_digest(path: str) -> str:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return digest(outline(path))
        if not stat.S_ISREG(status.st_mode):
            return "no file"
        is_settled = time.time_ns() - status.st_ctime_ns > SETTLED_NS
        return _file_digest(path, status.st_ino, status.st_ctime_ns if is_settled else time.time_ns())
    except (OSError, ValueError):
        return "absent"


@lru_cache(maxsize=20_000)
def _file_digest(path: str, *version: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
