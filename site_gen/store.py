"""The disposable cache on disk. A value that is damaged or half written counts as absent."""

import fcntl
import hashlib
import os
import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

CHECKSUM_SIZE = 4

Value = TypeVar("Value")


def digest(*parts: object) -> str:
    """Of bytes as they are, and of anything else by its `repr`."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()).digest())
    return whole.hexdigest()


def edition_of(code: Path, *earlier: str) -> str:
    """It changes with any Python file below this folder, so that what other code has stored is discarded."""
    return digest(*earlier, *(file.read_bytes() for file in sorted(code.rglob("*.py"))))


class Store:
    """Pickled values in a folder, by name.

    `edition` covers the code that made the values. What other code stored is never unpickled.
    A value's own `version` covers what it was made from, and a new version replaces the old one.
    """

    def __init__(self, folder: Path, edition: str = "") -> None:
        self.folder, self.edition = folder, edition.encode()

    def get(self, name: str, version: object = None) -> Any:
        """Return the value of this name and version, or None if there is none."""
        with suppress(OSError):
            stored = memoryview((self.folder / name).read_bytes())
            if (content := stored[CHECKSUM_SIZE:]) and stored[:CHECKSUM_SIZE] == self._checksum(content):
                stored_version, value = pickle.loads(content)
                return value if stored_version == version else None
        return None

    def set(self, name: str, value: object, version: object = None) -> None:
        content = pickle.dumps((version, value))
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(self._checksum(content) + content)

    def kept(self, name: str, version: object, make: Callable[[], Value]) -> Value:
        """Return the value of this name and version. If there is none, call `make` and store its value."""
        value: Value | None = self.get(name, version)
        if value is None:
            self.set(name, value := make(), version)
        return value

    def keep_only(self, is_wanted: Callable[[str], bool]) -> None:
        """Delete each value whose name is not wanted."""
        for parent, _, names in os.walk(self.folder):
            for file in (Path(parent, name) for name in names):
                if not is_wanted(str(file.relative_to(self.folder))):
                    file.unlink(missing_ok=True)

    def _checksum(self, content: bytes | memoryview) -> bytes:
        # The prefix names the layout of these files, which earlier releases wrote without versions.
        return zlib.crc32(content, zlib.crc32(b"versioned " + self.edition)).to_bytes(CHECKSUM_SIZE)


@contextmanager
def locked(file: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Keep other processes and threads out. The system lifts the lock if this process dies."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w") as handle:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def user_cache() -> Path:
    """For what all dictionaries of a machine can share."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "site-gen")
