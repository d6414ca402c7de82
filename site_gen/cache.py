"""Helpers for caching: hashes of values and of file metadata, and a cache on disk."""

import hashlib
import os
import pickle
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

PASSED_OVER = "__pycache__"


def stat_hash(*paths: Path | str) -> str:
    """Return a hash that changes when a file at or below these paths is written, added or removed."""
    return hash_of([(path, _size_and_times(status)) for path, status in _statuses(paths)])


def is_newer_than(moment_ns: int, *paths: Path) -> bool:
    """Return whether anything at or below these paths has changed at or after a moment."""
    return any(status.st_ctime_ns >= moment_ns for _, status in _statuses(paths))


def _size_and_times(status: os.stat_result) -> tuple[int, ...]:
    """Return a file's size, mtime and ctime, or () for a folder.

    No program can set the ctime back. A folder's times also move for files that we skip.
    """
    if stat.S_ISDIR(status.st_mode):
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _statuses(paths: Iterable[Path | str]) -> Iterator[tuple[str, os.stat_result]]:
    """Yield the path and `os.stat` result of everything at or below these paths, except `__pycache__`."""
    waiting = list(map(str, paths))
    entered = set()  # A symbolic link can lead back to a folder that was entered before.
    while waiting:
        path = waiting.pop()
        with suppress(OSError):  # A missing file shows in the state by its absence.
            status = os.stat(path)
            yield path, status
            if stat.S_ISDIR(status.st_mode) and (status.st_dev, status.st_ino) not in entered:
                entered.add((status.st_dev, status.st_ino))
                waiting += (f"{path}/{name}" for name in sorted(os.listdir(path)) if name != PASSED_OVER)


CHECKSUM_SIZE = 4

Value = TypeVar("Value")


def hash_of(*parts: object) -> str:
    """Return a SHA-256 hex digest of the parts: of bytes as they are, and of anything else by its `repr`."""
    whole = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else repr(part).encode()
        whole.update(hashlib.sha256(content).digest())
    return whole.hexdigest()


def code_version(code: Path, *earlier: str) -> str:
    """Return a cache version: a hash of the Python files below a folder, and of the `earlier` versions."""
    return hash_of(*earlier, *(file.read_bytes() for file in sorted(code.rglob("*.py"))))


class DiskCache:
    """Pickled values in a folder, by name.

    `cache_version` covers the code that made the values. What other code stored is never unpickled.
    A value's own `version` covers what it was made from, and a new version replaces the old one.
    """

    def __init__(self, folder: Path, cache_version: str = "") -> None:
        self.folder, self.cache_version = folder, cache_version.encode()

    def get(self, name: str, version: object = None) -> Any:
        """Return the value of this name and version, or None if there is none."""
        try:
            stored = memoryview((self.folder / name).read_bytes())
        except OSError:
            return None
        checksum, content = stored[:CHECKSUM_SIZE], stored[CHECKSUM_SIZE:]
        if not content or checksum != self._checksum(content):
            return None
        stored_version, value = pickle.loads(content)
        return value if stored_version == version else None

    def set(self, name: str, value: object, version: object = None) -> None:
        """Store a value under a name, in place of any other version of it."""
        content = pickle.dumps((version, value))
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(self._checksum(content) + content)

    def get_or_make(self, name: str, version: object, make: Callable[[], Value]) -> Value:
        """Return the value of this name and version. If there is none, call `make` and store its value."""
        value: Value | None = self.get(name, version)
        if value is None:
            value = make()
            self.set(name, value, version)
        return value

    def keep_only(self, is_wanted: Callable[[str], bool]) -> None:
        """Delete each value whose name is not wanted."""
        for parent, _, names in os.walk(self.folder):
            for name in names:
                file = Path(parent, name)
                if not is_wanted(str(file.relative_to(self.folder))):
                    file.unlink(missing_ok=True)

    def _checksum(self, content: bytes | memoryview) -> bytes:
        """Return the CRC-32 of the cache version and some content."""
        # The prefix names the layout of these files, which earlier releases wrote without versions.
        version_checksum = zlib.crc32(b"versioned " + self.cache_version)
        return zlib.crc32(content, version_checksum).to_bytes(CHECKSUM_SIZE)


def user_cache() -> Path:
    """Return the cache folder that all of a user's dictionaries share."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "site-gen")
