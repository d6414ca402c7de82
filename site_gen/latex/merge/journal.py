"""A write-ahead log, which keeps the record of an import true to the files if the import is interrupted.

Before an import changes a file, it appends a `JournalEntry` as JSON, and afterwards it ends that line.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from site_gen.read.import_record import ImportRecord, file_hash

NAME = ".latex-import.journal"


class JournalEntry(NamedTuple):
    """One change to a file, with the changes to the import record that go with it."""

    path: str
    fingerprint: str  # The hash of the new content, or empty if the file is deleted.
    renamed_to: str  # If this is not empty, the file is renamed after it is written.
    written: dict[str, dict[str, str]]  # The changes to `ImportRecord.written` since the line before.
    owns: list[str]  # What has been added to `Import.owns` since the line before.


@contextmanager
def logged(journal: Path, change: JournalEntry) -> Iterator[None]:
    """Log the change that the body of the `with` statement makes."""
    with journal.open("a") as stream:
        print(json.dumps(change), end="", file=stream, flush=True)
        yield
        print(file=stream)


def replay(journal: Path, root: Path, record: ImportRecord) -> None:
    """Add to the record all changes that the interrupted import has made."""
    *lines, unfinished = (journal.read_bytes() if journal.exists() else b"").split(b"\n")
    owns: set[str] = set()
    with suppress(ValueError):  # The interruption may have cut the last line short.
        for line in (*lines, unfinished):
            change = JournalEntry(*json.loads(line))
            if line is not unfinished or _complete(change, root):
                record.written |= change.written
                owns.update(change.owns)
    for owner in (each for each in record.imports if each.files == record.journal_of):
        owner.owns = sorted(owns.union(owner.owns))


def _complete(change: JournalEntry, root: Path) -> bool:
    """Return whether the interrupted change was made, after finishing a rename that was half done."""
    file = root / change.path
    is_written = file_hash(file) == change.fingerprint
    if is_written and change.renamed_to:
        file.rename(root / change.renamed_to)
    return is_written or (bool(change.renamed_to) and not file.exists())
