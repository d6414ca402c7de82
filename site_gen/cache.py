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

CHECKSUM_SIZE = 4  # A CRC-32 has four bytes.

Value = TypeVar("Value")


def hash_of(*parts: object) -> str:
    """Return a SHA-256 hex digest of the parts: of bytes as they are, and of anything else by its `repr`."""
    total_hash = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else repr(part).encode()
        # Each part is hashed alone, so that the parts "ab", "c" differ from "a", "bc".
        part_hash = hashlib.sha256(content)
        total_hash.update(part_hash.digest())
    return total_hash.hexdigest()


def stat_hash(*paths: Path | str) -> str:
    """Return a hash that changes when a file at or below these paths is written, added or removed."""
    states = [(path, _size_and_times(status)) for path, status in _stat_recursively(paths)]
    return hash_of(states)


def is_newer_than(moment_ns: int, *paths: Path) -> bool:
    """Return whether anything at or below these paths has changed at or after a moment."""
    return any(status.st_ctime_ns >= moment_ns for _, status in _stat_recursively(paths))


def _size_and_times(status: os.stat_result) -> tuple[int, ...]:
    """Return a file's size, mtime and ctime, or () for a folder."""
    if stat.S_ISDIR(status.st_mode):
        return ()  # A folder's times also change when Python writes a `__pycache__` into it.
    # A program can set a file's mtime back, but not its ctime.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _stat_recursively(paths: Iterable[Path | str]) -> Iterator[tuple[str, os.stat_result]]:
    """Yield the path and `os.stat` result of everything at or below these paths, except `__pycache__`."""
    pending_paths = [str(path) for path in paths]
    visited_folders = set()  # A symbolic link can lead back to a folder that was visited before.
    while pending_paths:
        path = pending_paths.pop()
        try:
            status = os.stat(path)
        except OSError:
            continue  # The path does not exist, or cannot be reached.
        yield path, status

        if stat.S_ISDIR(status.st_mode):
            folder_id = status.st_dev, status.st_ino
            if folder_id not in visited_folders:
                visited_folders.add(folder_id)
                pending_paths += _paths_in(path)


def _paths_in(folder: str) -> list[str]:
    """Return the sorted paths in a folder, except `__pycache__`, or [] if the folder cannot be read."""
    with suppress(OSError):
        names = sorted(os.listdir(folder))
        return [f"{folder}/{name}" for name in names if name != "__pycache__"]
    return []


def code_version(code_folder: Path, *dependency_versions: str) -> str:
    """Return a hash of the Python files below a folder, and of the versions of the code they depend on."""
    python_files = sorted(code_folder.rglob("*.py"))
    sources = [file.read_bytes() for file in python_files]
    return hash_of(*dependency_versions, *sources)


class DiskCache:
    """Pickled values in a folder, by name.

    `cache_version` covers the code that made the values. What other code stored is never unpickled.
    A value's own `version` covers what it was made from, and a new version replaces the old one.
    """

    def __init__(self, folder: Path, cache_version: str = "") -> None:
        self.folder = folder
        self.cache_version = cache_version.encode()  # Values stored under another version count as missing.

    def get(self, name: str, version: object = None) -> Any:
        """Return the value of this name and version, or None if there is none or its file is damaged."""
        file = self.folder / name
        try:
            content = memoryview(file.read_bytes())  # The slices of a memoryview are no copies.
        except OSError:
            return None
        checksum = content[:CHECKSUM_SIZE]
        pickled = content[CHECKSUM_SIZE:]
        is_cut_short = len(content) <= CHECKSUM_SIZE
        if is_cut_short or checksum != self._checksum(pickled):
            return None

        stored_version, value = pickle.loads(pickled)
        if stored_version != version:
            return None
        return value

    def set(self, name: str, value: object, version: object = None) -> None:
        """Store a value under a name, in place of any other version of it."""
        pickled = pickle.dumps((version, value))
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(self._checksum(pickled) + pickled)

    def get_or_make(self, name: str, version: object, make: Callable[[], Value]) -> Value:
        """Return the value of this name and version. If there is none, call `make` and store its value."""
        value: Value | None = self.get(name, version)
        if value is None:
            value = make()
            self.set(name, value, version)
        return value

    def keep_only(self, is_wanted: Callable[[str], bool]) -> None:
        """Delete each value whose name is not wanted."""
        for parent, _, file_names in os.walk(self.folder):
            for file_name in file_names:
                file = Path(parent, file_name)
                value_name = str(file.relative_to(self.folder))
                if not is_wanted(value_name):
                    file.unlink(missing_ok=True)

    def _checksum(self, pickled: bytes | memoryview) -> bytes:
        """Return the CRC-32 of the cache version and a pickled value."""
        # Earlier releases pickled in another layout. This prefix makes their files fail the checksum.
        layout_prefix = b"versioned "
        checksum = zlib.crc32(layout_prefix + self.cache_version)
        checksum = zlib.crc32(pickled, checksum)
        return checksum.to_bytes(CHECKSUM_SIZE)


def user_cache() -> Path:
    """Return the cache folder that all of a user's dictionaries share."""
    default_cache_home = Path.home() / ".cache"
    cache_home = os.environ.get("XDG_CACHE_HOME") or default_cache_home
    return Path(cache_home, "site-gen")
