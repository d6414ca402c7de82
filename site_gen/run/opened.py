"""The files outside its folder that a demo opened, on which its result depends too."""

import hashlib
import os
import stat
import time
from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib.util import source_from_cache

from site_gen.run.interpreter import Interpreter
from site_gen.run.launchers import MATPLOTLIB_FOLDER, WORKER
from site_gen.store import digest

SETTLED_NS = 2 * 10**9  # the coarsest clock of a common file system


def digests_after_run(paths: Iterable[str], interpreter: Interpreter, started_ns: int) -> dict[str, str]:
    no_data = ("/dev/", "/proc/", "/sys/", f"{MATPLOTLIB_FOLDER}/", f"{WORKER}/")
    packages = tuple(f"{folder}/" for folder in interpreter.package_folders)
    digests = {}
    for path in sorted(set(map(_source_of, paths))):
        is_python = f"{path}/".startswith(f"{interpreter.standard_library}/") and not path.startswith(
            packages
        )
        if not is_python and not f"{path}/".startswith(no_data):
            digests[path] = current_digest(path)
            if os.path.isfile(path) and os.stat(path).st_ctime_ns > started_ns:
                digests[path] = "changed while the demo ran"  # so which version it read is unknown
    return digests


def all_hold(digests: Mapping[str, str]) -> bool:
    return all(current_digest(path) == known for path, known in digests.items())


def current_digest(path: str) -> str:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return digest(sorted(set(os.listdir(path)) - {"__pycache__"}))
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


def _source_of(path: str) -> str:
    """Python opens only the bytecode of a module that it has compiled before."""
    try:
        return source_from_cache(path) if path.endswith(".pyc") else path
    except ValueError:
        return path
