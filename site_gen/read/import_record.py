"""The record that `import-latex` keeps in the folder of each language, and what a build has to ask it."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from site_gen import layout, migrations
from site_gen.problems import Place, Problem, Problems

RECORD_FILE_NAME = ".latex-import.json"
STORED_HASHES = "written"  # The file has `ImportRecord.imported_hashes` under this name.
COMMAND = "'site-gen import-latex'"
DEMOVALUES = "demovalues.sty"
HASH_LENGTH = 16
ESCAPED_BACKSLASH = r"\\"  # JSON writes one backslash as these two.
# This matches part of a command such as `\newglossaryentry`, `\DeclareAcronym` or `\GlsXtrLoadResources`.
GLOSSARY_COMMAND = re.compile(rb"newglossaryentry|newacronym|Acronym|acrodef|LoadRes")


@lru_cache(maxsize=2)  # An import asks several times in a row about each image, and images are large.
def content_hash(content: bytes) -> str:
    """Return a short hash that ignores line endings, since a git checkout may change them."""
    with_unix_line_endings = content.replace(b"\r\n", b"\n")
    return sha256(with_unix_line_endings).hexdigest()[:HASH_LENGTH]


def canonical_json(value: object) -> str:
    """Return a YAML value as the JSON that a record hashes, which does not depend on the YAML's layout."""
    # In YAML, a line break at the end of a string only tells how the string was quoted, so it is dropped.
    return _without_final_line_breaks(json.dumps(value))


def _without_final_line_breaks(json_text: str) -> str:
    r"""Return JSON in which each string has lost the line break at its end: `["a\n"]` gives `["a"]`."""
    # In `"a\\n"`, the `\n` is no line break. Cutting at each escaped backslash leaves only the real ones.
    pieces = json_text.split(ESCAPED_BACKSLASH)
    pieces_without_final_breaks = [piece.replace(r'\n"', '"') for piece in pieces]
    return ESCAPED_BACKSLASH.join(pieces_without_final_breaks)


def symbol_name(path: str, symbol: str, meaning: str) -> str:
    """Return the name that identifies a symbol in an import record, such as `symbols.yaml#<hash>`.

    The hash covers the symbol and its meaning, so the name changes if someone edits either.
    """
    single_spaced_text = " ".join(f"{symbol} {meaning}".split())
    return f"{path}#{content_hash(single_spaced_text.encode())}"


def file_hash(file: Path) -> str:
    """Return the hash of a file's content, or "" if the file is missing or unreadable."""
    if not _is_readable(file):
        return ""
    return content_hash(file.read_bytes())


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

    @property
    def loads_demovalues(self) -> bool:
        """Whether the sources load the package demovalues. Only then does an import record `quotations`."""
        return self.quotations is not None

    def book_folder(self, root: Path) -> Path:
        """Return the folder of the first file on the command line. The paths of the sources start there."""
        first_file = root / self.files[0]
        # The file may be a symbolic link to a book that lies elsewhere.
        return first_file.resolve().parent

    def hashes_by_source_file(self, root: Path) -> dict[Path, str]:
        """Return the recorded hash of each source, keyed by its absolute path."""
        book_folder = self.book_folder(root)
        hashes = {}
        for path, imported_hash in self.sources.items():
            file = Path(os.path.normpath(book_folder / path))
            hashes[file] = imported_hash
        return hashes

    def is_present(self, root: Path) -> bool:
        """Return whether any of the LaTeX files that were named on the command line exists."""
        return any((root / path).is_file() for path in self.files)

    def unfinished_problems(self, root: Path, folder: str) -> Iterator[Problem]:
        """Yield a problem if the import was interrupted, or could not merge everything."""
        has_unmerged_changes = not self.is_settled
        if not self.is_finished:
            yield _interruption_problem(folder)
        elif has_unmerged_changes and self.is_present(root):
            message = f"not all that LaTeX changed could be merged into {folder}/; {COMMAND} shows the rest"
            first_latex_file = self.files[0]
            yield Problem(Place(first_latex_file), message)

    def change_problems(self, root: Path, folder: str) -> Iterator[Problem]:
        """Yield a problem for each source that has changed.

        A source that is absent counts as unchanged, so that a dictionary builds without its book.
        """
        if not self.is_finished:
            return  # An interrupted import is reported as a whole, by the method `unfinished_problems`.
        if not self.is_present(root):
            return
        for file, imported_hash in self.hashes_by_source_file(root).items():
            present_hash = file_hash(file)
            if present_hash and present_hash != imported_hash:
                message = f"this file has changed since it was imported into {folder}/; run {COMMAND}"
                yield Problem(Place(os.path.relpath(file, root)), message)

    def missing_file_problems(
        self, root: Path, folder: str, files_of_other_books: set[Path]
    ) -> Iterator[Problem]:
        """Yield a problem for each of the imported `files` that is missing while its book is still there.

        A book that is absent as a whole is no problem, since a dictionary has to build without it.
        """
        present_paths = [path for path in self.files if (root / path).is_file()]
        missing_paths = [path for path in self.files if path not in present_paths]
        hash_by_book_file = self._hashes_of_remaining_book_files(root, files_of_other_books)
        # Even if all imported `files` are gone, an edit to a chapter shows that the book is still in use.
        is_rest_of_book_edited = not present_paths and _has_any_changed(hash_by_book_file)

        for path in missing_paths:
            former_folder = (root / path).resolve().parent
            is_book_still_there = is_rest_of_book_edited or _holds_part_of_book(
                former_folder, hash_by_book_file.keys(), files_of_other_books
            )
            if is_book_still_there:
                arguments = shlex.join([*self._command_options(folder), *present_paths, "NEW_NAME"])
                message = (
                    f"this file was imported into {folder}/ and is missing, though other files of its book "
                    f"are there; restore it, or run 'site-gen import-latex {arguments}' with its new path"
                )
                yield Problem(Place(path), message)

    def _hashes_of_remaining_book_files(self, root: Path, files_of_other_books: set[Path]) -> dict[Path, str]:
        """Return the recorded hash of each source that still exists and belongs to this import's book alone.

        That leaves out `files_of_other_books`, and the files in the dictionary's own folders.
        """
        dictionary_folders = [root / name for name in layout.SOURCES]
        hashes = {}
        for file, imported_hash in self.hashes_by_source_file(root).items():
            is_in_dictionary = any(file.is_relative_to(folder) for folder in dictionary_folders)
            if is_in_dictionary or file in files_of_other_books:
                continue
            existed_at_import = imported_hash != ""  # A source that the import did not find has no hash.
            if existed_at_import and os.path.isfile(file):
                hashes[file] = imported_hash
        return hashes

    def _command_options(self, folder: str) -> list[str]:
        """Return the options with which this import into a folder was run."""
        options = []
        if folder != layout.ENTRIES:
            options += ["--language", os.path.basename(folder)]
        if self.draft:
            options.append("--draft")
        return options


def _has_any_changed(imported_hashes: Mapping[Path, str]) -> bool:
    """Return whether any of these files now has another hash than it had at the import."""
    return any(file_hash(file) != imported_hash for file, imported_hash in imported_hashes.items())


def _holds_part_of_book(folder: Path, book_files: Iterable[Path], files_of_other_books: set[Path]) -> bool:
    """Return whether a folder holds one of a book's files, or one that may be the book under a new name."""
    if any(file.is_relative_to(folder) for file in book_files):
        return True
    unknown_files = set(folder.glob("*.tex")) - files_of_other_books
    return any(_defines_entries(file) for file in unknown_files)


def _defines_entries(file: Path) -> bool:
    """Return whether a LaTeX file has a command that defines or loads glossary entries."""
    if not _is_readable(file):
        return False
    return bool(GLOSSARY_COMMAND.search(file.read_bytes()))


def _is_readable(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)


def _interruption_problem(folder: str) -> Problem:
    """Return the problem that says that an import into a folder was interrupted."""
    message = f"an import into {folder}/ was interrupted; run {COMMAND} to finish it"
    return Problem(Place(f"{folder}/{RECORD_FILE_NAME}"), message)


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
        # Repeating an import replaces its options, so the field `had_drafts` remembers an earlier --draft.
        return self.had_drafts or any(latex_import.draft for latex_import in self.imports)

    @classmethod
    def of(cls, root: Path, folder: str) -> "ImportRecord":
        """Return a folder's record, which is empty if missing. Raise `Problems` if it is damaged."""
        try:
            stored_fields = json.loads((root / folder / RECORD_FILE_NAME).read_bytes())
            fields = migrations.import_record(stored_fields)
            imports = [Import(**import_fields) for import_fields in fields.pop("imports")]
            imported_hashes = fields.pop(STORED_HASHES, {})
            return cls(imports, imported_hashes, **fields)
        except FileNotFoundError:
            return cls()
        except (AttributeError, OSError, TypeError, ValueError):
            # The file is unreadable, is no JSON, or has other fields than a record has.
            advice = f"restore it from git (after a merge, either side will do), and run {COMMAND}"
            raise Problems.at(
                Place(f"{folder}/{RECORD_FILE_NAME}"), f"this file is damaged; {advice}"
            ) from None

    def as_json(self) -> bytes:
        """Return the content of the record's file."""
        fields = dict(vars(self))
        fields[STORED_HASHES] = fields.pop("imported_hashes")  # The file has another name for this field.
        # `default=vars` writes each `Import` as the dict of its fields.
        text = json.dumps(fields, default=vars, ensure_ascii=False, indent=0, sort_keys=True)
        return text.encode() + b"\n"


def read_records(root: Path) -> dict[str, ImportRecord]:
    """Return the import records, keyed by folder, with the original language's first."""
    record_files = (root / layout.TRANSLATIONS).glob(f"*/{RECORD_FILE_NAME}")
    languages = sorted(file.parent.name for file in record_files)
    translation_folders = [f"{layout.TRANSLATIONS}/{language}" for language in languages]
    return {folder: ImportRecord.of(root, folder) for folder in [layout.ENTRIES, *translation_folders]}


def watched_files(root: Path, records_by_folder: Mapping[str, ImportRecord]) -> Iterator[Path]:
    """Yield the files whose change can alter the result of `reasons_to_import`."""
    for folder, latex_import in _all_imports(records_by_folder):
        yield root / folder / RECORD_FILE_NAME
        yield from latex_import.hashes_by_source_file(root)
        if latex_import.loads_demovalues:
            yield latex_import.book_folder(root) / DEMOVALUES


def reasons_to_import(root: Path, records_by_folder: Mapping[str, ImportRecord]) -> Iterator[Problem]:
    """Yield a problem for each reason why the imported files may be out of date."""
    yield from broken_imports(root, records_by_folder)
    for folder, latex_import in _all_imports(records_by_folder):
        yield from latex_import.change_problems(root, folder)


def broken_imports(root: Path, records_by_folder: Mapping[str, ImportRecord]) -> Iterator[Problem]:
    """Yield a problem for each import that did not finish, or whose files have moved."""
    for folder, record in records_by_folder.items():
        if _has_unmarked_interruption(record):
            yield _interruption_problem(folder)

    for folder, latex_import in _all_imports(records_by_folder):
        yield from latex_import.unfinished_problems(root, folder)
        has_all_files = all((root / path).is_file() for path in latex_import.files)
        if not has_all_files:
            files_of_other_books = _sources_of_other_imports(root, records_by_folder, latex_import)
            yield from latex_import.missing_file_problems(root, folder, files_of_other_books)


def _has_unmarked_interruption(record: ImportRecord) -> bool:
    """Return whether an import was interrupted, although the record marks all its imports as finished."""
    # An import sets `journal_of` before it changes any file, and clears it when it ends.
    was_interrupted = bool(record.journal_of)
    return was_interrupted and all(latex_import.is_finished for latex_import in record.imports)


def _sources_of_other_imports(
    root: Path, records_by_folder: Mapping[str, ImportRecord], excluded_import: Import
) -> set[Path]:
    """Return the files read by all imports but one. An import whose named files are all gone is left out."""
    sources: set[Path] = set()
    for _, latex_import in _all_imports(records_by_folder):
        if latex_import is not excluded_import and latex_import.is_present(root):
            sources.update(latex_import.hashes_by_source_file(root))
    return sources


def _all_imports(records_by_folder: Mapping[str, ImportRecord]) -> Iterator[tuple[str, Import]]:
    """Yield the folder that each import writes into, and the import."""
    for folder, record in records_by_folder.items():
        for latex_import in record.imports:
            yield folder, latex_import
