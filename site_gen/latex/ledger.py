"""The record of what imports wrote, which tells their files from those that someone has edited."""

import json
from hashlib import sha256
from pathlib import Path

from site_gen import layout
from site_gen.problems import SiteGenError

LEDGER = f"{layout.ENTRIES}/.latex-import.json"


def digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]  # git may change the line ends


class Ledger:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.left: list[str] = []  # what this import did not replace
        self.changed: set[str] = set()
        try:
            self._digests: dict[str, str] = dict(json.loads((root / LEDGER).read_bytes()))
        except FileNotFoundError:
            self._digests = {}
        except (OSError, TypeError, ValueError):
            raise SiteGenError(f"{LEDGER} is damaged; restore it, or delete it to keep all files") from None

    def __contains__(self, name: str) -> bool:
        return name in self._digests

    def has(self, name: str, content: bytes) -> bool:
        """Whether this is what an import last wrote under a name."""
        return self._digests.get(name) == digest(content)

    def note(self, name: str, content: bytes) -> None:
        self._digests[name] = digest(content)

    def write(self, path: str, content: bytes, name: str = "") -> bool:
        """Write a file unless it holds someone's work. A `name` follows a file that was moved."""
        file, name = self.root / path, name or path
        present = file.read_bytes() if file.is_file() else None
        if present is None or digest(present) != digest(content):
            if file.is_symlink() or (present is not None and not self.has(name, present)):
                self.left.append(path)
                return False
            self.replace(path, content)
        self.note(name, content)
        return True

    def mention_if_edited(self, path: str) -> None:
        if not self.has(path, (self.root / path).read_bytes()):
            self.left.append(path)

    def replace(self, path: str, content: bytes) -> None:
        file = self.root / path
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        except OSError as error:
            raise SiteGenError(f"{path} cannot be written: {error.strerror}") from None
        self.changed.add(path)

    def save(self) -> None:
        record = json.dumps(self._digests, ensure_ascii=False, indent=0, sort_keys=True)
        self.replace(LEDGER, f"{record}\n".encode())
        self.changed.remove(LEDGER)
