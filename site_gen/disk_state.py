"""Whether files have changed, judged by their sizes and times without reading them."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from site_gen.store import digest

PASSED_OVER = "__pycache__"


def state_of(*paths: Path | str) -> str:
    """Changes when a file at or below these paths is written, replaced, added or removed."""
    return digest([(path, _size_and_times(status)) for path, status in _statuses(paths)])


def is_newer_than(moment_ns: int, *paths: Path) -> bool:
    return any(status.st_ctime_ns >= moment_ns for _, status in _statuses(paths))


def _size_and_times(status: os.stat_result) -> tuple[int, ...]:
    """No program can set the change time back. A folder's times also move for files that we pass over."""
    return () if stat.S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _statuses(paths: Iterable[Path | str]) -> Iterator[tuple[str, os.stat_result]]:
    waiting, entered = list(map(str, paths)), set()
    while waiting:
        path = waiting.pop()
        with suppress(OSError):  # A missing file shows in the state by its absence.
            status = os.stat(path)
            yield path, status
            if stat.S_ISDIR(status.st_mode) and (status.st_dev, status.st_ino) not in entered:
                entered.add((status.st_dev, status.st_ino))
                waiting += (f"{path}/{name}" for name in sorted(os.listdir(path)) if name != PASSED_OVER)
