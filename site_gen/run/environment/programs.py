"""The programs on PATH. A demo that starts one depends on all of them, since one can call another."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress

from site_gen.cache import hash_of

UNSETTLED = "changed during the run"  # No later state equals this value.


def programs_hash(unchanged_since_ns: int | None = None) -> str:
    """Return a hash of the sizes and times of the files that lie directly on PATH or LD_LIBRARY_PATH.

    Return `UNSETTLED` if `unchanged_since_ns` is given, and one of the files has changed since that time.
    """
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    folders = filter(os.path.isabs, [os.path.dirname(sys.executable), *os.get_exec_path(), *libraries])
    files = []
    for folder in dict.fromkeys(map(os.path.realpath, folders)):
        for path, status in _files_in(folder):
            if unchanged_since_ns and status.st_ctime_ns >= unchanged_since_ns:
                return UNSETTLED
            files.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hash_of(files)


def _files_in(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    """Yield the path and status of each regular file in a folder, which need not exist."""
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):
            with suppress(OSError):  # A link can be broken.
                status = os.stat(f"{folder}/{name}")
                if stat.S_ISREG(status.st_mode):
                    yield f"{folder}/{name}", status
