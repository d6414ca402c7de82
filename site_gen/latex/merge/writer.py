"""Writes an import's files, and uses the import record to recognize those that someone has edited."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from site_gen.atomic import write_atomically
from site_gen.latex.merge import journal
from site_gen.problems import Problem, SiteGenError
from site_gen.read.import_record import NAME, Import, ImportRecord, content_hash, file_hash


class ImportNeeded(Exception):
    """Ends a trial of an import at the first thing that the import would change."""


class ImportWriter:
    """Writes the files of one language's folder, and keeps its import record and journal.

    Callers update the record before they change a file, so that the journal logs the two together.
    """

    def __init__(self, root: Path, folder: str, is_trial: bool = False) -> None:
        """In a trial, the writer raises `ImportNeeded` in place of any change."""
        self.root, self.folder, self.is_trial = root, folder, is_trial
        self.record = ImportRecord.of(root, folder)
        self.owned: set[str] = set()  # The files and items that the same import wrote the last time.
        self.owns: set[str] = set()
        self.changed: set[str] = set()
        self.notes: list[str] = []
        self.unmerged: list[Problem] = []
        self._journal = root / folder / journal.NAME
        self._record_at_start = b""  # The record to save before the first file changes.
        self._unlogged_paths: set[str] = set()
        self._logged_owns: set[str] = set()
        if self.record.journal_of:
            journal.replay(self._journal, root, self.record)
            self.save()

    def begin(self, owner: Import) -> None:
        """Attribute all changes up to `save` to this import, which has to be in the record."""
        self._record_at_start = replace(self.record, journal_of=owner.files).as_json()

    def owned_by_others(self) -> set[str]:
        """Return the names of the files and items that only other imports own."""
        owned_by_any = set(chain.from_iterable(imported.owns for imported in self.record.imports))
        return owned_by_any - self.owned

    def items(self, path: str) -> dict[str, str]:
        """Return the recorded hashes of a file's items, for the caller to read or change.

        The empty key stands for the whole file.
        """
        self._unlogged_paths.add(path)
        return self.record.imported_hashes.setdefault(path, {})

    def knows_no_fields(self, path: str) -> bool:
        """Return whether the record has only the hash of the whole file, as version 0.1 wrote it."""
        return self.items(path).keys() == {""}

    def has(self, path: str, content: bytes, item: str = "") -> bool:
        """Return whether `content` is what an import last wrote for a file, or for one item of it."""
        return self.record.imported_hashes.get(path, {}).get(item) == content_hash(content)

    def note(self, path: str, content: bytes, item: str = "") -> None:
        """Record the hash of `content` as what was imported for a file, or for one item of it."""
        self.items(path)[item] = content_hash(content)

    def write(self, path: str, content: bytes) -> None:
        """Write a file unless it holds someone's work."""
        file = self.root / path
        is_someone_elses = file.is_file() and not self.is_untouched(path)
        if is_someone_elses and content_hash(file.read_bytes()) != content_hash(content):
            self.leave(path)
        else:
            self.note(path, content)
            self.replace(path, content)

    def is_untouched(self, path: str, name: str = "") -> bool:
        """Return whether a file is exactly as an import wrote it.

        `name` is a moved file's name in the record.
        """
        file = self.root / path
        return file.is_file() and not file.is_symlink() and self.has(name or path, file.read_bytes())

    def leave(self, what: str) -> None:
        """Add a note for the user that `what` was not overwritten."""
        self.notes.append(f"Left {what} as it is, since someone wrote or edited it.")

    def replace(self, path: str, content: bytes, renamed_to: str = "") -> None:
        """Write a file whatever it holds, and give it a new name if there is one."""
        is_different = file_hash(self.root / path) != content_hash(content)
        if not is_different and not renamed_to:
            return
        with self._changing(path, content_hash(content), renamed_to):
            if is_different:
                self._write(path, content)
                self.changed.add(renamed_to or path)
            if renamed_to:
                (self.root / path).rename(self.root / renamed_to)

    def delete(self, path: str, name: str = "") -> None:
        """Delete a file, and remove it from the record, where it may be listed as `name`."""
        self.items(name or path).clear()
        self.record.drawn_from.pop(path, None)
        with self._changing(path, new_hash=""):
            (self.root / path).unlink()

    def save(self) -> None:
        """Write the record, which makes the journal needless. A trial only compares it with the saved one."""
        hashes = {path: items for path, items in self.record.imported_hashes.items() if items}
        in_use = set(chain.from_iterable(items.values() for items in hashes.values()))
        self.record.imported_hashes = hashes
        self.record.bases = {key: text for key, text in self.record.bases.items() if key in in_use}
        self.record.journal_of = []
        if self.is_trial:
            if _outcome(self.record) != _outcome(ImportRecord.of(self.root, self.folder)):
                raise ImportNeeded
            return
        path, content = f"{self.folder}/{NAME}", self.record.as_json()
        with _writing(path):
            if file_hash(self.root / path) != content_hash(content):
                self._write(path, content)
            self._journal.unlink(missing_ok=True)

    @contextmanager
    def _changing(self, path: str, new_hash: str, renamed_to: str = "") -> Iterator[None]:
        """Log in the journal the change to a file that the body of the `with` statement makes."""
        if self.is_trial:
            raise ImportNeeded
        hashes = {name: self.record.imported_hashes.get(name, {}) for name in self._unlogged_paths}
        owns = sorted(self.owns - self._logged_owns)
        self._unlogged_paths.clear()
        self._logged_owns.update(owns)
        with _writing(path):
            is_first_change = bool(self._record_at_start)
            if is_first_change:
                self._journal.unlink(missing_ok=True)
                self._write(f"{self.folder}/{NAME}", self._record_at_start)
                self._record_at_start = b""
            change = journal.JournalEntry(path, new_hash, renamed_to, hashes, owns)
            with journal.logged(self._journal, change):
                yield

    def _write(self, path: str, content: bytes) -> None:
        if not (self.root / path).resolve().is_relative_to(self.root):
            raise SiteGenError(f"{path} leads outside the dictionary; copy the file into it")
        write_atomically(self.root / path, content)


def _outcome(record: ImportRecord) -> object:
    """Return the parts of a record that a build or a later import relies on."""
    imports = [(each.sources.keys(), each.is_settled, each.quotations) for each in record.imports]
    return imports, record.imported_hashes, record.drawn_from


@contextmanager
def _writing(path: str) -> Iterator[None]:
    """Turn an `OSError` in the body of the `with` statement into an error message about `path`."""
    try:
        yield
    except OSError as error:
        raise SiteGenError(f"{path} cannot be written: {error.strerror}; fix that and import again") from None
