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
    """Values by name. Those of another `edition`, whose classes may differ, are never unpickled."""

    def __init__(self, folder: Path, edition: str = "") -> None:
        self.folder, self.edition = folder, edition.encode()

    def get(self, name: str) -> Any:
        with suppress(OSError):
            stored = memoryview((self.folder / name).read_bytes())
            if (content := stored[CHECKSUM_SIZE:]) and stored[:CHECKSUM_SIZE] == self._checksum(content):
                return pickle.loads(content)
        return None

    def set(self, name: str, value: object, timeout: object = None) -> None:
        """The signature is the one that Jinja asks of a store for compiled templates."""
        content = pickle.dumps(value)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(self._checksum(content) + content)

    def kept(self, name: str, version: object, make: Callable[[], Value]) -> Value:
        """Calls `make` unless this version is stored. A new version takes the place of the old one."""
        stored: tuple[object, Value] | None = self.get(name)
        if not stored or stored[0] != version:
            self.set(name, stored := (version, make()))
        return stored[1]

    def _checksum(self, content: bytes | memoryview) -> bytes:
        return zlib.crc32(content, zlib.crc32(self.edition)).to_bytes(CHECKSUM_SIZE)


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
