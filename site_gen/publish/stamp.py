"""Notices that nothing has changed since the last build, in less time than importing MkDocs takes."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from site_gen import layout
from site_gen.git import remote_url
from site_gen.run.interpreter import Interpreter
from site_gen.run.opened import all_hold
from site_gen.store import digest

TOOL = Path(__file__).parent.parent
PASSED_OVER = ("__pycache__", ".git")


@dataclass(frozen=True)
class Stamp:
    sources: tuple[str, ...]  # the files and folders that the site was made from
    opened: dict[str, str]  # the other files that demos opened, and the digest of each
    remote_name: str
    before: str  # the state of those and of all else that the build rested on
    site_dir: str
    after: str  # the state of the site
    summary: tuple[str, ...]

    def sources_hold(self, root: Path) -> bool:
        is_equal = self.before == state_of_sources(root, self.sources, self.remote_name)
        return is_equal and all_hold(self.opened)

    def site_holds(self, strictly: bool) -> bool:
        return self.after == state([self.site_dir]) if strictly else os.path.isdir(self.site_dir)


def own_sources(root: Path) -> list[str]:
    return [str(root / name) for name in (layout.CONFIG, layout.ENTRIES, layout.DEMOS, layout.TEMPLATES)]


def state_of_sources(root: Path, sources: Iterable[str], remote_name: str) -> str:
    results = [str(root / layout.RESULTS)]  # `run --force` can change them
    return digest(root, state(sources), state(results), state_of_tool(), remote_url(root, remote_name))


def state_of_tool() -> str:
    return digest(sys.version, Interpreter.of_builder(), state([str(TOOL)]))


def state(paths: Iterable[str]) -> str:
    """Changes when a file at or below these paths is written, replaced, added or removed."""
    return digest([(path, _version(status)) for path, status in _statuses(paths)])


def changed_since(paths: Iterable[str], moment_ns: int) -> bool:
    return any(status.st_ctime_ns >= moment_ns for _, status in _statuses(paths))


def _version(status: os.stat_result) -> tuple[int, ...]:
    """No program can set the change time back. A folder's times also move for files that we pass over."""
    return () if stat.S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _statuses(paths: Iterable[str]) -> Iterator[tuple[str, os.stat_result]]:
    waiting, entered = list(paths), set()
    while waiting:
        path = waiting.pop()
        with suppress(OSError):  # its absence shows in the state
            status = os.stat(path)
            yield path, status
            if stat.S_ISDIR(status.st_mode) and (status.st_dev, status.st_ino) not in entered:
                entered.add((status.st_dev, status.st_ino))
                waiting += (f"{path}/{name}" for name in sorted(os.listdir(path)) if name not in PASSED_OVER)
