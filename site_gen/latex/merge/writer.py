"""Writes an import's files, and uses the import record to recognize those that someone has edited."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from site_gen.atomic import write_atomically
from site_gen.latex.merge import journal
from site_gen.problems import Problem, SiteGenError
from site_gen.read.import_record import RECORD_FILE_NAME, Import, ImportRecord, content_hash, file_hash

WHOLE_FILE_ITEM = ""  # Among the recorded hashes of a file's items, this key has that of the whole file.
# This item of the record has the hash of an `ImportedEntry`'s `repr`, so an unchanged entry needs no YAML.
ENTRY_REPR_ITEM = "all fields"


class ImportNeeded(Exception):
    """Ends a dry run of an import at the first thing that the import would change."""


class ImportWriter:
    """Writes the files of one language's folder, and keeps its import record and journal.

    Callers update the record before they change a file, so that the journal logs the two together.
    """

    def __init__(self, root: Path, folder: str, is_dry_run: bool = False) -> None:
        """Load the import record of a language's folder, and add any interrupted import's journal to it.

        A dry run only finds out whether an import would change anything: the first change raises
        `ImportNeeded`.
        """
        self.root = root
        self.folder = folder
        self.is_dry_run = is_dry_run
        self.record = ImportRecord.of(root, folder)

        self.owned_names: set[str] = set()  # The files and items that belong to the running import.
        self.previously_owned_names: set[str] = set()  # The `owned_names` of that import's last run.
        self.changed_paths: set[str] = set()  # The paths of the files that have got new content.
        self.notes: list[str] = []  # Lines for the user.
        self.merge_problems: list[Problem] = []  # The changes of LaTeX that could not be merged.

        self._journal_file = root / folder / journal.NAME
        # The record as `begin` has left it, which is saved just before the first file changes.
        self._record_json_at_begin: bytes | None = None
        # The files whose recorded hashes may have changed since the last journal entry.
        self._paths_with_unlogged_hashes: set[str] = set()
        self._logged_owned_names: set[str] = set()  # The `owned_names` that the journal has already.

        was_interrupted = bool(self.record.journal_of)  # An import clears `journal_of` when it ends.
        if was_interrupted:
            journal.replay(self._journal_file, root, self.record)
            self.save()

    def begin(self, owner: Import) -> None:
        """Attribute all changes up to `save` to the import `owner`, which has to be in the record."""
        # An import is identified by its files. After an interruption, they tell whose journal is left over.
        record_naming_owner = replace(self.record, journal_of=owner.files)
        self._record_json_at_begin = record_naming_owner.as_json()  # It is saved only once a file changes.

    def owned_by_others(self) -> set[str]:
        """Return the names of the files and items that only other imports own."""
        owned_by_any: set[str] = set()
        for recorded_import in self.record.imports:
            owned_by_any.update(recorded_import.owns)
        return owned_by_any - self.previously_owned_names

    def item_hashes(self, path: str) -> dict[str, str]:
        """Return the recorded hashes of a file's items, for the caller to read or change.

        The key `WHOLE_FILE_ITEM` stands for the whole file.
        """
        # The caller may change the hashes, so the journal has to log them.
        self._paths_with_unlogged_hashes.add(path)
        return self.record.imported_hashes.setdefault(path, {})

    def is_from_version_0_1(self, path: str) -> bool:
        """Return whether version 0.1 last imported a file. It recorded only the hash of the whole file."""
        return self.item_hashes(path).keys() == {WHOLE_FILE_ITEM}

    def matches_recorded_hash(self, path: str, content: bytes, item: str = WHOLE_FILE_ITEM) -> bool:
        """Return whether `content` is what an import last wrote for a file, or for one item of it."""
        recorded_hashes = self.record.imported_hashes.get(path, {})
        return recorded_hashes.get(item) == content_hash(content)

    def record_hash(self, path: str, content: bytes, item: str = WHOLE_FILE_ITEM) -> None:
        """Record the hash of `content` as what was imported for a file, or for one item of it."""
        self.item_hashes(path)[item] = content_hash(content)

    def forget_hashes(self, path: str, kept_items: Container[str] = ()) -> None:
        """Remove a file's hashes from the record, except those of the `kept_items`."""
        recorded_hashes = self.item_hashes(path)
        for item in list(recorded_hashes):
            if item not in kept_items:
                del recorded_hashes[item]

    def replace_hashes(self, path: str, hashes_by_item: Mapping[str, str]) -> None:
        """Record these hashes of a file's items in place of all earlier ones."""
        self.forget_hashes(path)
        self.item_hashes(path).update(hashes_by_item)

    def add_mark(self, path: str, mark: str) -> None:
        """Put a mark on a file in the record. A mark is stored like an item without content."""
        self.record_hash(path, content=b"", item=mark)

    def has_mark(self, path: str, mark: str) -> bool:
        """Return whether `add_mark` has put this mark on a file that is in the record."""
        return mark in self.record.imported_hashes[path]

    def remove_mark(self, path: str, mark: str) -> None:
        """Undo `add_mark`."""
        del self.item_hashes(path)[mark]

    def write(self, path: str, content: bytes) -> None:
        """Write a file and record its hash, unless that would overwrite someone's work."""
        file = self.root / path
        has_someones_work = file.is_file() and not self.is_as_imported(path)
        # Hashes are compared, since they ignore line endings.
        if has_someones_work and content_hash(file.read_bytes()) != content_hash(content):
            self.report_not_overwritten(path)
        else:
            self.record_hash(path, content)
            self.overwrite(path, content)

    def is_as_imported(self, path: str, record_name: str = "") -> bool:
        """Return whether a file is exactly as an import wrote it.

        `record_name` is the file's name in the import record, if it has been moved since.
        """
        file = self.root / path
        if not file.is_file() or file.is_symlink():
            return False
        return self.matches_recorded_hash(record_name or path, file.read_bytes())

    def report_not_overwritten(self, file_description: str) -> None:
        """Add a note for the user that a file, or some items of it, were not overwritten."""
        self.notes.append(f"Left {file_description} as it is, since someone wrote or edited it.")

    def overwrite(self, path: str, content: bytes, renamed_to: str = "") -> None:
        """Write a file even if someone has edited it, and then move it to `renamed_to` if that is given."""
        new_hash = content_hash(content)
        is_different = file_hash(self.root / path) != new_hash
        if not is_different and not renamed_to:
            return
        with self._logging_change(path, new_hash, renamed_to):
            if is_different:
                self._write(path, content)
                self.changed_paths.add(renamed_to or path)
            if renamed_to:
                (self.root / path).rename(self.root / renamed_to)

    def delete(self, path: str, record_name: str = "") -> None:
        """Delete a file, and remove its hashes from the import record.

        `record_name` is the file's name in the record, if that differs from its path.
        """
        self.forget_hashes(record_name or path)
        # If the file is a figure, the record also lists its input files, and it does so under the path.
        self.record.drawn_from.pop(path, None)
        with self._logging_change(path, new_hash=""):
            (self.root / path).unlink()

    def save(self) -> None:
        """Write the record, and then delete the journal.

        A dry run writes nothing, and raises `ImportNeeded` if the record differs from the saved one.
        """
        self._prune_record()
        self.record.journal_of = []  # An empty `journal_of` says that no import is under way.

        if self.is_dry_run:
            saved_record = ImportRecord.of(self.root, self.folder)
            if _essential_parts(self.record) != _essential_parts(saved_record):
                raise ImportNeeded
            return

        path = f"{self.folder}/{RECORD_FILE_NAME}"
        content = self.record.as_json()
        with _reporting_write_errors(path):
            if file_hash(self.root / path) != content_hash(content):
                self._write(path, content)
            self._journal_file.unlink(missing_ok=True)

    def _prune_record(self) -> None:
        """Remove from the record each file that has no hashes, and each merge base that no hash refers to."""
        record = self.record
        record.imported_hashes = {path: hashes for path, hashes in record.imported_hashes.items() if hashes}

        hashes_in_use: set[str] = set()
        for hashes in record.imported_hashes.values():
            hashes_in_use.update(hashes.values())
        record.bases = {
            base_hash: text for base_hash, text in record.bases.items() if base_hash in hashes_in_use
        }

    @contextmanager
    def _logging_change(self, path: str, new_hash: str, renamed_to: str = "") -> Iterator[None]:
        """Log in the journal the change to a file that the body of the `with` statement makes.

        `new_hash` is the hash of the file's new content, or empty if the file is deleted. A dry run, which
        must change nothing, raises `ImportNeeded` here.
        """
        if self.is_dry_run:
            raise ImportNeeded

        change = self._next_journal_entry(path, new_hash, renamed_to)
        with _reporting_write_errors(path):
            self._start_journal_once()
            with journal.logging_change(self._journal_file, change):
                yield

    def _next_journal_entry(self, path: str, new_hash: str, renamed_to: str) -> journal.JournalEntry:
        """Return the entry for a change to a file, with the record's changes since the last entry."""
        return journal.JournalEntry(
            path,
            new_hash,
            renamed_to,
            imported_hashes=self._take_unlogged_hashes(),
            owned_names=self._take_unlogged_owned_names(),
        )

    def _take_unlogged_hashes(self) -> dict[str, dict[str, str]]:
        """Return the hashes that the journal may still lack, by file path, and count them as logged."""
        recorded_hashes = self.record.imported_hashes
        # `save` drops each file that has no hashes from the record, so a path may be missing there.
        hashes_by_path = {path: recorded_hashes.get(path, {}) for path in self._paths_with_unlogged_hashes}
        self._paths_with_unlogged_hashes.clear()
        return hashes_by_path

    def _take_unlogged_owned_names(self) -> list[str]:
        """Return what the import has come to own since the last journal entry, and count it as logged.

        An import owns the files and items that it writes, such as "entries/gd.yaml" or
        "entries/macros.tex#R".
        """
        new_names = sorted(self.owned_names - self._logged_owned_names)
        self._logged_owned_names.update(new_names)
        return new_names

    def _start_journal_once(self) -> None:
        """Before an import's first change, delete any old journal and save the record as `begin` left it.

        After an interruption, the journal's entries are applied to the saved record, so the two have to
        start from the same state.
        """
        if self._record_json_at_begin is None:
            return
        self._journal_file.unlink(missing_ok=True)
        self._write(f"{self.folder}/{RECORD_FILE_NAME}", self._record_json_at_begin)
        self._record_json_at_begin = None

    def _write(self, path: str, content: bytes) -> None:
        """Write a file atomically, or raise an error if its real path is outside the dictionary."""
        file = self.root / path
        if not file.resolve().is_relative_to(self.root):
            raise SiteGenError(f"{path} leads outside the dictionary; copy the file into it")
        write_atomically(file, content)


def _essential_parts(record: ImportRecord) -> object:
    """Return a value that is equal for two records if they agree in all that a build or an import needs."""
    parts_of_each_import = []
    for recorded_import in record.imports:
        # The sources' hashes are left out, since an edit to a source need not change what is imported.
        source_paths = recorded_import.sources.keys()
        parts_of_each_import.append((source_paths, recorded_import.is_settled, recorded_import.quotations))

    # `ENTRY_REPR_ITEM` is left out, since it only saves time, and its hash can differ between releases.
    hashes_by_path = {path: dict(item_hashes) for path, item_hashes in record.imported_hashes.items()}
    for item_hashes in hashes_by_path.values():
        item_hashes.pop(ENTRY_REPR_ITEM, None)
    return parts_of_each_import, hashes_by_path, record.drawn_from


@contextmanager
def _reporting_write_errors(path: str) -> Iterator[None]:
    """Turn an `OSError` in the body of the `with` statement into an error message about `path`."""
    try:
        yield
    except OSError as error:
        raise SiteGenError(f"{path} cannot be written: {error.strerror}; fix that and import again") from None
