"""The programs on PATH. A demo that starts one depends on all of them, since one can call another."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress

from site_gen.cache import hash_of

CHANGED_DURING_RUN = "changed during the run"  # No later state equals this value.


def programs_hash(unchanged_since_ns: int | None = None) -> str:
    """Return a hash of the sizes and times of the files that lie directly on PATH or LD_LIBRARY_PATH.

    Return `CHANGED_DURING_RUN` if `unchanged_since_ns` is given, and one of the files has changed since then.
    """
    file_states = []
    for folder in _program_and_library_folders():
        for path, status in _files_in(folder):
            if unchanged_since_ns and status.st_ctime_ns >= unchanged_since_ns:
                return CHANGED_DURING_RUN
            file_states.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hash_of(file_states)


def _program_and_library_folders() -> list[str]:
    """Return Python's folder and the absolute ones on PATH and LD_LIBRARY_PATH, resolved, and each once."""
    library_folders = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    folders = [os.path.dirname(sys.executable), *os.get_exec_path(), *library_folders]
    real_folders = [os.path.realpath(folder) for folder in folders if os.path.isabs(folder)]
    return list(dict.fromkeys(real_folders))


def _files_in(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    """Yield the path and status of each regular file in a folder, which need not exist."""
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return
    for name in names:
        path = f"{folder}/{name}"
        with suppress(OSError):  # A link can be broken.
            status = os.stat(path)
            if stat.S_ISREG(status.st_mode):
                yield path, status
