"""The programs on PATH. A demo that starts one depends on all of them, since one can call another."""

import os
import stat
import sys
from contextlib import suppress

from site_gen.cache import hash_of

UNSETTLED = "changed during the run"  # No later state equals this value.


def programs_hash(unchanged_since_ns: int | None = None) -> str:
    """Return a hash of the sizes and times of the files that lie directly on PATH or LD_LIBRARY_PATH."""
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    folders = filter(os.path.isabs, [os.path.dirname(sys.executable), *os.get_exec_path(), *libraries])
    files = []
    for folder in dict.fromkeys(map(os.path.realpath, folders)):
        with suppress(OSError):
            for path in (f"{folder}/{name}" for name in sorted(os.listdir(folder))):
                with suppress(OSError):
                    if stat.S_ISREG((status := os.stat(path)).st_mode):
                        files.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    if unchanged_since_ns and any(changed_ns >= unchanged_since_ns for *_, changed_ns in files):
        return UNSETTLED
    return hash_of(files)
