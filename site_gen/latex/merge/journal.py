"""A write-ahead log, which keeps the record of an import true to the files if the import is interrupted.

Before an import changes a file, it appends a `JournalEntry` as JSON, and afterwards it ends that line.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from site_gen.read.import_record import Import, ImportRecord, file_hash

NAME = ".latex-import.journal"


class JournalEntry(NamedTuple):
    """One change to a file, with the changes to the import record that go with it."""

    path: str
    new_hash: str  # The hash of the new content, or empty if the file is deleted.
    renamed_to: str  # If this is not empty, the file is renamed after it is written.
    # These are the changes to `ImportRecord.imported_hashes` since the line before.
    imported_hashes: dict[str, dict[str, str]]
    owned_names: list[str]  # What has been added to `Import.owns` since the line before.


@contextmanager
def logging_change(journal: Path, change: JournalEntry) -> Iterator[None]:
    """Log the change that the body of the `with` statement makes."""
    with journal.open("a") as stream:
        print(json.dumps(change), end="", file=stream, flush=True)
        yield
        print(file=stream)  # The end of the line says that the change is complete.


def replay(journal: Path, root: Path, record: ImportRecord) -> None:
    """Add to the record all changes that the interrupted import has made to the dictionary at `root`.

    The record gains the hashes of the files and items that were written, and the import becomes their owner.
    """
    written_names: set[str] = set()
    for change in _completed_changes(journal, root):
        record.imported_hashes |= change.imported_hashes
        written_names.update(change.owned_names)

    for recorded_import in record.imports:
        if _was_interrupted(recorded_import, record):
            recorded_import.owns = sorted(written_names.union(recorded_import.owns))


def _was_interrupted(recorded_import: Import, record: ImportRecord) -> bool:
    """Return whether an import is the one that has left its journal behind.

    An import is identified by its list of LaTeX files. It stores that list in `record.journal_of` while it
    writes the journal, and clears it when it ends.
    """
    return recorded_import.files == record.journal_of


def _completed_changes(journal: Path, root: Path) -> list[JournalEntry]:
    """Return the changes in a journal that have reached the files. A half-done rename is finished first."""
    content = journal.read_bytes() if journal.exists() else b""
    # An import logs a change, then makes it, and then ends the line. An unended line is thus in doubt.
    *ended_lines, unended_line = content.split(b"\n")
    changes = []
    with suppress(ValueError):  # A line that was cut short is no valid JSON, and the journal ends there.
        for line in ended_lines:
            changes.append(JournalEntry(*json.loads(line)))
        if unended_line:
            change_in_doubt = JournalEntry(*json.loads(unended_line))
            has_reached_file = _finish_change(change_in_doubt, root)
            if has_reached_file:
                changes.append(change_in_doubt)
    return changes


def _finish_change(change: JournalEntry, root: Path) -> bool:
    """Return whether an interrupted change has reached its file. If only its rename is missing, do that."""
    file = root / change.path
    if change.renamed_to and not file.exists():  # The file has its new name already.
        return True

    has_new_content = file_hash(file) == change.new_hash
    if has_new_content and change.renamed_to:
        file.rename(root / change.renamed_to)
    return has_new_content
