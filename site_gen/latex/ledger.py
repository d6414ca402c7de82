"""Writes an import's files, and tells them by the record from those that someone has edited."""

from pathlib import Path

from site_gen.problems import Problem, SiteGenError
from site_gen.read.latex_record import NAME, Record, fingerprint


class Ledger:
    def __init__(self, root: Path, folder: str) -> None:
        self.root, self.folder = root, folder
        self.record = Record.of(root, folder)
        self.owned: set[str] = set()  # This is what the same import wrote the last time.
        self.owns: set[str] = set()
        self.changed: set[str] = set()
        self.notes: list[str] = []
        self.unmerged: list[Problem] = []

    def owned_by_others(self) -> set[str]:
        return {name for each in self.record.imports for name in each.owns} - self.owned

    def items(self, path: str) -> dict[str, str]:
        return self.record.written.setdefault(path, {})

    def knows_no_fields(self, path: str) -> bool:
        """Version 0.1 recorded only whole files, so any of their fields may have been edited."""
        return self.items(path).keys() == {""}

    def has(self, path: str, content: bytes, item: str = "") -> bool:
        """Whether this is what an import last wrote."""
        return self.record.written.get(path, {}).get(item) == fingerprint(content)

    def note(self, path: str, content: bytes, item: str = "") -> None:
        self.items(path)[item] = fingerprint(content)

    def write(self, path: str, content: bytes) -> None:
        """Write a file unless it holds someone's work."""
        file = self.root / path
        if (
            file.is_file()
            and not self.is_untouched(path)
            and fingerprint(file.read_bytes()) != fingerprint(content)
        ):
            self.leave(path)
        else:
            self.replace(path, content)
            self.note(path, content)

    def is_untouched(self, path: str, name: str = "") -> bool:
        """A file that was moved is known by the `name` that it had."""
        file = self.root / path
        return file.is_file() and not file.is_symlink() and self.has(name or path, file.read_bytes())

    def leave(self, what: str) -> None:
        self.notes.append(f"Left {what} as it is, since someone wrote or edited it.")

    def replace(self, path: str, content: bytes) -> None:
        file = self.root / path
        try:
            present = file.read_bytes() if file.is_file() else None
            if present is not None and fingerprint(present) == fingerprint(content):
                return
            if not file.resolve().is_relative_to(self.root):
                raise SiteGenError(f"{path} leads outside the dictionary; copy the file into it")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        except OSError as error:
            raise SiteGenError(f"{path} cannot be written: {error.strerror}") from None
        self.changed.add(path)

    def delete(self, path: str, name: str = "") -> None:
        (self.root / path).unlink()
        self.record.written.pop(name or path, None)
        self.record.drawn_from.pop(path, None)

    def save(self) -> None:
        self.record.written = {path: items for path, items in self.record.written.items() if items}
        self.replace(f"{self.folder}/{NAME}", self.record.as_json())
        self.changed.discard(f"{self.folder}/{NAME}")
