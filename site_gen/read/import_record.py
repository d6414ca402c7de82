"""The record that `import-latex` keeps in the folder of each language, and what a build has to ask it."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from site_gen import layout, migrations
from site_gen.problems import Place, Problem, Problems

NAME = ".latex-import.json"
STORED_HASHES = "written"  # The file has `ImportRecord.imported_hashes` under this name.
COMMAND = "'site-gen import-latex'"
DEMOVALUES = "demovalues.sty"


@lru_cache(maxsize=2)  # An import asks several times in a row about each image, and images are large.
def content_hash(content: bytes) -> str:
    """Return a short hash that ignores line endings, since a git checkout may change them."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def comparable(value: object) -> str:
    """Return a YAML value in the form whose hash the record has, which does not depend on its layout."""
    # A line break at the end of a string only tells how the string was quoted.
    return re.sub(r'(\\\\)|\\n(?=")', r"\1", json.dumps(value))


def symbol_name(path: str, symbol: str, meaning: str) -> str:
    """Return the name of a symbol of a symbols.yaml, which becomes another if someone edits the symbol."""
    words = " ".join(f"{symbol} {meaning}".split())
    return f"{path}#{content_hash(words.encode())}"


def file_hash(file: Path) -> str:
    """Return the hash of a file's content, or "" if the file is missing or unreadable."""
    return content_hash(file.read_bytes()) if _is_readable(file) else ""


@dataclass
class Import:
    """One import of LaTeX files, with the hashes of the sources that it read."""

    files: list[str]  # The files named on the command line, by path from the dictionary's root.
    draft: bool = False
    # The hash of each file that was read, or "" for one that was looked for and not found.
    sources: dict[str, str] = field(default_factory=dict)
    # What the import created, and removes when it leaves the sources.
    owns: list[str] = field(default_factory=list)
    is_settled: bool = True  # False while something that LaTeX changed could not be merged.
    is_finished: bool = True  # False while the import runs, and after it was interrupted.
    # The hashes of the notes that were ever shown, and of the problems that the sources still have.
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # Each `{{ value }}` or `$formula$` that quotes a demo, or None if the sources do not load demovalues.
    quotations: list[str] | None = None
    # For each of the `sources`, these are the first and last lines of its entries and symbols. An entry has
    # its name in `owns`, and a symbol its `symbol_name`.
    definitions: dict[str, dict[str, tuple[int, int]]] = field(default_factory=dict)

    def home(self, root: Path) -> Path:
        """Return the folder that source paths are relative to, wherever a clone has linked the book in."""
        return (root / self.files[0]).resolve().parent

    def source_files(self, root: Path) -> dict[Path, str]:
        """Return the recorded hash of each source, keyed by its absolute path."""
        home = self.home(root)
        return {Path(os.path.normpath(home / path)): known for path, known in self.sources.items()}

    def is_present(self, root: Path) -> bool:
        """Return whether any of the named LaTeX files exists."""
        return any((root / path).is_file() for path in self.files)

    def unfinished(self, root: Path, folder: str) -> Iterator[Problem]:
        """Yield a problem if the import was interrupted, or could not merge everything."""
        if not self.is_finished:
            yield _interrupted(folder)
        elif not self.is_settled and self.is_present(root):
            message = f"not all that LaTeX changed could be merged into {folder}/; {COMMAND} shows the rest"
            yield Problem(Place(self.files[0]), message)

    def changes(self, root: Path, folder: str) -> Iterator[Problem]:
        """Yield a problem for each source that has changed.

        A source that is absent counts as unchanged, so that a dictionary builds without its book.
        """
        if not self.is_finished or not self.is_present(root):
            return
        for file, imported_hash in self.source_files(root).items():
            present_hash = file_hash(file)
            if present_hash and present_hash != imported_hash:
                message = f"this file has changed since it was imported into {folder}/; run {COMMAND}"
                yield Problem(Place(os.path.relpath(file, root)), message)

    def moved_files(self, root: Path, folder: str, read_by_others: set[Path]) -> Iterator[Problem]:
        """Yield a problem for each named file that is missing although the rest of its book is there."""
        present = [path for path in self.files if (root / path).is_file()]
        missing = [path for path in self.files if path not in present]
        own_folders = [root / name for name in layout.SOURCES]
        remaining = {}  # The hashes of the book's other files.
        for file, imported_hash in self.source_files(root).items():
            is_the_books = file not in read_by_others and not any(map(file.is_relative_to, own_folders))
            if is_the_books and imported_hash and os.path.isfile(file):
                remaining[file] = imported_hash
        is_stale = not present and any(file_hash(file) != old_hash for file, old_hash in remaining.items())
        for path in missing:
            beside = (root / path).resolve().parent
            has_neighbours = any(file.is_relative_to(beside) for file in remaining)
            # A book that loads no other file leaves no trace but its own file, under the new name.
            not_imported = set(beside.glob("*.tex")) - read_by_others
            if is_stale or has_neighbours or any(map(_defines_entries, not_imported)):
                arguments = shlex.join([*self._options(folder), *present, "NEW_NAME"])
                message = (
                    f"this file was imported into {folder}/ and is missing, though other files of its book "
                    f"are there; restore it, or run 'site-gen import-latex {arguments}' with its new path"
                )
                yield Problem(Place(path), message)

    def _options(self, folder: str) -> list[str]:
        """Return the options with which this import into a folder was run."""
        options = []
        if folder != layout.ENTRIES:
            options += ["--language", os.path.basename(folder)]
        if self.draft:
            options.append("--draft")
        return options


def _defines_entries(file: Path) -> bool:
    """Return whether a LaTeX file has a command that defines or loads glossary entries."""
    if not _is_readable(file):
        return False
    return bool(re.search(rb"newglossaryentry|newacronym|Acronym|acrodef|LoadRes", file.read_bytes()))


def _is_readable(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)


def _interrupted(folder: str) -> Problem:
    message = f"an import into {folder}/ was interrupted; run {COMMAND} to finish it"
    return Problem(Place(f"{folder}/{NAME}"), message)


@dataclass
class ImportRecord:
    """The content of one folder's `.latex-import.json`."""

    imports: list[Import] = field(default_factory=list)
    # For each file, the hashes of its whole (under "") and of its items, as LaTeX last had them.
    imported_hashes: dict[str, dict[str, str]] = field(default_factory=dict)
    conflicts: dict[str, list[str]] = field(default_factory=dict)  # The hashes of both sides of each.
    # The lines of each entry's fields as LaTeX last had them, keyed by their hash, are the base of a merge.
    bases: dict[str, str] = field(default_factory=dict)
    # For each entry, these are a hash of its LaTeX and the time at which git says that it was written.
    edited: dict[str, tuple[str, int]] = field(default_factory=dict)
    # For each picture, these are the data files and images that it was drawn from.
    drawn_from: dict[str, dict[str, str]] = field(default_factory=dict)
    had_drafts: bool = False  # This stays true when an import with --draft is repeated without it.
    # While the journal holds changes that this record lacks, these are the `files` of their import.
    journal_of: list[str] = field(default_factory=list)

    @property
    def has_had_drafts(self) -> bool:
        """Whether any import into this folder was made with --draft."""
        return self.had_drafts or any(item.draft for item in self.imports)

    @classmethod
    def of(cls, root: Path, folder: str) -> "ImportRecord":
        """Return a folder's record, which is empty if missing. Raise `Problems` if it is damaged."""
        try:
            data = migrations.import_record(json.loads((root / folder / NAME).read_bytes()))
            imports = [Import(**item) for item in data.pop("imports")]
            return cls(imports, data.pop(STORED_HASHES, {}), **data)
        except FileNotFoundError:
            return cls()
        except (AttributeError, OSError, TypeError, ValueError):
            advice = f"restore it from git (after a merge, either side will do), and run {COMMAND}"
            raise Problems.at(Place(f"{folder}/{NAME}"), f"this file is damaged; {advice}") from None

    def as_json(self) -> bytes:
        data = dict(vars(self))
        data[STORED_HASHES] = data.pop("imported_hashes")
        return json.dumps(data, default=vars, ensure_ascii=False, indent=0, sort_keys=True).encode() + b"\n"


def records(root: Path) -> dict[str, ImportRecord]:
    """Return the import records, keyed by folder, with the original language's first."""
    translated = sorted(file.parent.name for file in (root / layout.TRANSLATIONS).glob(f"*/{NAME}"))
    folders = [layout.ENTRIES, *(f"{layout.TRANSLATIONS}/{language}" for language in translated)]
    return {folder: ImportRecord.of(root, folder) for folder in folders}


def watched_files(root: Path, found: Mapping[str, ImportRecord]) -> Iterator[Path]:
    """Yield the files whose change can alter the result of `changed_sources`."""
    for folder, record in found.items():
        for imported in record.imports:
            yield root / folder / NAME
            yield from imported.source_files(root)
            if imported.quotations is not None:
                yield imported.home(root) / DEMOVALUES


def changed_sources(root: Path, found: Mapping[str, ImportRecord]) -> Iterator[Problem]:
    """Yield each reason why the imported files may be out of date."""
    yield from broken_imports(root, found)
    for folder, imported in _all_imports(found):
        yield from imported.changes(root, folder)


def broken_imports(root: Path, found: Mapping[str, ImportRecord]) -> Iterator[Problem]:
    """Yield a problem for each import that did not finish, or whose files have moved."""
    for folder, record in found.items():
        # An import that is marked as unfinished reports its own interruption below.
        if record.journal_of and all(imported.is_finished for imported in record.imports):
            yield _interrupted(folder)
    for folder, imported in _all_imports(found):
        yield from imported.unfinished(root, folder)
        if all((root / path).is_file() for path in imported.files):
            continue
        read_by_others: set[Path] = set()
        for _, other in _all_imports(found):
            if other is not imported and other.is_present(root):
                read_by_others.update(other.source_files(root))
        yield from imported.moved_files(root, folder, read_by_others)


def _all_imports(found: Mapping[str, ImportRecord]) -> Iterator[tuple[str, Import]]:
    """Yield each import with the folder that it writes into."""
    for folder, record in found.items():
        for imported in record.imports:
            yield folder, imported
