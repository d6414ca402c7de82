"""Where in the LaTeX an imported entry or symbol was written, for links to its source and for messages."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from site_gen import layout
from site_gen.problems import QUOTED_WORDS, Place, Problem, Problems
from site_gen.read import files
from site_gen.read.import_record import (
    Import,
    ImportRecord,
    canonical_json,
    content_hash,
    file_hash,
    symbol_name,
)
from site_gen.read.yaml import loader
from site_gen.read.yaml.symbols import parse_symbols
from site_gen.read.yaml.text import Text

WORD = re.compile(r"\w+")  # This matches "loss" and "x_1".
LATEX_COMMENT = re.compile(r"(?<!\\)%.*")  # This matches "% a remark", but not the percent sign "\%".
LINE_MAY_HAVE_MOVED = "the line is that of the last import, and this file has changed since"


@dataclass(frozen=True)
class Origin:
    """The definition from which an entry or a symbol was imported."""

    path: str  # The LaTeX file's path from the dictionary's folder.
    lines: range
    is_current: bool  # False if the file has changed since the import, which may have moved the lines.
    is_in_other_repository: bool  # Whether the file is in a git repository that does not hold the dictionary.
    # These are the hashes of the entry's fields as they were imported, and the record's texts by hash.
    field_hashes: Mapping[str, str]
    imported_json_by_hash: Mapping[str, str]


Origins = Mapping[str, Origin]  # The keys are from `_entry_name` and `symbol_name`.


class ImportedField(NamedTuple):
    """A field of an entry or a symbol that an import wrote."""

    origin: Origin
    yaml_lines: dict[int, str]  # The field's lines in the YAML file, keyed by number.


def origins_in(root: Path, records: Mapping[str, ImportRecord]) -> Origins:
    """Return the origin of each imported entry and symbol whose LaTeX file is there."""
    origins = {}
    for folder, record in records.items():
        for latex_import in record.imports:
            origins.update(_origins_of(latex_import, record, folder, root))
    return origins


def _origins_of(latex_import: Import, record: ImportRecord, folder: str, root: Path) -> dict[str, Origin]:
    """Return the origins of the symbols and entries that one import has created in a language's folder."""
    origins = {}
    created_names = set(latex_import.owns)
    for name, origin in _defined_names(latex_import, record, root):
        is_symbol = "#" in name  # A symbol is named `path#hash`, and an entry by its path.
        has_imported_fields = bool(origin.field_hashes)
        if is_symbol:
            origins[name] = origin
        elif name in created_names and has_imported_fields:
            origins[_entry_name(folder, name)] = origin
    return origins


def _defined_names(latex_import: Import, record: ImportRecord, root: Path) -> Iterator[tuple[str, Origin]]:
    """Yield the name and the origin of each entry and symbol that an import found in its LaTeX files."""
    for source, definitions in latex_import.definitions.items():
        file = Path(os.path.normpath(latex_import.book_folder(root) / source))
        present_hash = file_hash(file)
        if not present_hash:  # The file is missing or unreadable.
            continue
        path = os.path.relpath(file, root)
        is_current = present_hash == latex_import.sources.get(source)
        is_in_own_repository = _is_in_own_repository(file, root)

        for name, (first_line, last_line) in definitions.items():
            field_hashes = record.imported_hashes.get(name, {})
            lines = range(first_line, last_line + 1)
            yield name, Origin(path, lines, is_current, is_in_own_repository, field_hashes, record.bases)


def _is_in_own_repository(file: Path, root: Path) -> bool:
    """Return whether a file lies in a git repository of its own, apart from the dictionary at `root`."""
    for folder in file.parents:
        holds_dictionary = root.is_relative_to(folder)
        if not holds_dictionary and (folder / ".git").exists():
            return True
    return False


def origin_of(path: str, origins: Origins) -> Origin | None:
    """Return the origin of the entry in a file, or None if the file is no imported entry."""
    if not _is_in_language_folder(path):
        return None
    folder = _language_folder(path)
    is_symbols_file = path == layout.symbols_of(folder)
    path_in_folder = path.removeprefix(f"{folder}/")
    if is_symbols_file or not layout.is_entry(path_in_folder):
        return None
    return origins.get(_entry_name(folder, path))


def _entry_name(folder: str, path: str) -> str:
    """Return a name for an entry that stays the same when its file is moved to a subfolder."""
    return f"{folder}/{files.stem(path)}"


def _is_in_language_folder(path: str) -> bool:
    """Return whether a file lies in entries/, or in a translation's folder such as translations/es/."""
    folders = path.split("/")[:-1]
    is_in_translation = len(folders) >= 2 and folders[0] == layout.TRANSLATIONS
    return is_in_translation or path.startswith(f"{layout.ENTRIES}/")


def _language_folder(path: str) -> str:
    """Return the folder of a file's language: "translations/es/gd.yaml" gives "translations/es"."""
    parts = path.split("/")
    if parts[0] == layout.TRANSLATIONS:
        return "/".join(parts[:2])
    return layout.ENTRIES


def at_latex_lines(problems: Iterable[Problem], root: Path, origins: Origins) -> list[Problem]:
    """Return the problems, with each that is about imported text placed at its line of LaTeX."""
    return [_at_latex_line(problem, root, origins) for problem in problems]


def _at_latex_line(problem: Problem, root: Path, origins: Origins) -> Problem:
    """Return a problem placed at its line of LaTeX, or unchanged if it is not about imported text."""
    try:
        field = _imported_field_at(problem.place, root, origins)
    except Problems:
        # The YAML file is invalid. An import writes only valid files, so the LaTeX is not at fault.
        return problem
    if not field:
        return problem

    origin = field.origin
    if not origin.is_current:
        return Problem(Place(origin.path, origin.lines.start), f"{problem.message}\n{LINE_MAY_HAVE_MOVED}")
    line = _latex_line(problem, field.yaml_lines, _definition_lines(root, origin))
    return Problem(Place(origin.path, line), problem.message)


def _imported_field_at(place: Place, root: Path, origins: Origins) -> ImportedField | None:
    """Return the field of an entry or a symbol at a place, or None unless an import wrote it."""
    entry_origin = origin_of(place.path, origins)
    is_symbols_file = place.path == layout.symbols_of(_language_folder(place.path))
    if not entry_origin and not is_symbols_file:
        return None
    text = files.read_text(root, root / place.path, files.YAML_LIMIT_MB)
    if entry_origin:
        return _imported_entry_field(place, text, entry_origin)
    return _imported_symbol_field(place, text, origins)


def _imported_symbol_field(place: Place, text: str, origins: Origins) -> ImportedField | None:
    """Return the field at a place in the text of a symbols.yaml, or None unless an import wrote it."""
    for notation, meaning in _notations_and_meanings(place.path, text):
        for field in (notation, meaning):
            yaml_lines = _typed_lines(field)
            if place.line in yaml_lines:
                origin = origins.get(symbol_name(place.path, notation, meaning))
                return ImportedField(origin, yaml_lines) if origin else None
    return None


def _notations_and_meanings(path: str, source: str) -> Iterator[tuple[Text, Text]]:
    """Yield the notation and the meaning of each symbol in a symbols.yaml."""
    # `parse_symbols` ignores `_argument`, which it takes only because `Folder.parse_file` passes one.
    for row in parse_symbols(path, source, _argument=None):
        yield row.symbol.text, row.meaning.text


def _typed_lines(value: Text) -> dict[int, str]:
    """Return the lines of a YAML value as they were typed, keyed by their numbers in the file."""
    return dict(enumerate(value.typed.splitlines(), start=value.place.line))


def _imported_entry_field(place: Place, text: str, origin: Origin) -> ImportedField | None:
    """Return the field at a place in the text of an entry's file, or None if a person wrote that line."""
    fields = loader.load(place.path, text)
    lines = text.split("\n")
    is_line_in_text = place.line <= len(lines)
    if not isinstance(fields, dict) or not is_line_in_text:
        return None
    field_name = _field_name_at(place.line, fields.keys())
    if field_name is None:
        return None
    if not _is_imported_line(lines[place.line - 1], field_name, fields[field_name], origin):
        return None
    return ImportedField(origin, _lines_of_field(field_name, fields.keys(), lines))


def _field_name_at(line_number: int, field_names: Iterable[Text]) -> Text | None:
    """Return the name of the field to which a line of a YAML file belongs, or None above the first field."""
    names_up_to_line = [name for name in field_names if name.place.line <= line_number]
    return names_up_to_line[-1] if names_up_to_line else None


def _lines_of_field(field_name: Text, all_names: Iterable[Text], file_lines: list[str]) -> dict[int, str]:
    """Return the lines of a YAML file from a field's name up to the next field, keyed by number."""
    start = field_name.place.line
    later_starts = [name.place.line for name in all_names if name.place.line > start]
    end = min(later_starts, default=len(file_lines) + 1)
    return {number: file_lines[number - 1] for number in range(start, end)}


def _is_imported_line(line: str, field_name: str, field_value: object, origin: Origin) -> bool:
    """Return whether a line of an entry's field is still as the import wrote it."""
    imported_hash = origin.field_hashes.get(field_name, "")
    present_hash = content_hash(canonical_json(field_value).encode())
    if present_hash == imported_hash:
        return True

    # A person has edited the field, but this line may be one of those that they left alone.
    imported_json = origin.imported_json_by_hash.get(imported_hash)
    if imported_json is None:
        return False
    imported_text = str(json.loads(imported_json))
    imported_lines = {imported_line.strip() for imported_line in imported_text.splitlines()}
    return line.strip() in imported_lines


def _definition_lines(root: Path, origin: Origin) -> dict[int, str]:
    """Return the lines of a LaTeX definition without their comments, keyed by number.

    Every number in `origin.lines` gets a line, which is empty if the file ends before it.
    """
    file_lines = (root / origin.path).read_bytes().splitlines()
    definition_lines = {}
    for number in origin.lines:
        if number <= len(file_lines):
            line = file_lines[number - 1].decode(errors="replace")
            definition_lines[number] = LATEX_COMMENT.sub("", line)
        else:
            definition_lines[number] = ""
    return definition_lines


def _latex_line(problem: Problem, yaml_lines: dict[int, str], latex_lines: dict[int, str]) -> int:
    """Return the number of the LaTeX line that a problem in an imported field is about.

    An import wraps text anew, so several LaTeX lines may match the problem's YAML line. The words that the
    problem's message quotes decide among them. Both dicts are keyed by line number.
    """
    matching_lines = _latex_lines_matching(problem.place.line, yaml_lines, latex_lines)
    definition_start = min(latex_lines)
    if not matching_lines:
        return definition_start

    first_match, last_match = matching_lines[0], matching_lines[-1]
    # The quoted words may lie above the matching lines, since the name of a claim's check comes before the
    # claim in LaTeX, but after it in YAML.
    lines_above = reversed(range(definition_start, first_match))
    candidate_lines = [*range(first_match, last_match + 1), *lines_above]
    for quoted_words in QUOTED_WORDS.findall(problem.message):
        for number in candidate_lines:
            if quoted_words in latex_lines[number]:
                return number
    return first_match


def _latex_lines_matching(
    yaml_line_number: int, yaml_lines: dict[int, str], latex_lines: dict[int, str]
) -> list[int]:
    """Return the numbers of the LaTeX lines from which the words of one YAML line come.

    A diff of the two texts pairs up their words. Both dicts are keyed by line number.
    """
    yaml_words, line_of_yaml_word = _words_with_lines(yaml_lines)
    latex_words, line_of_latex_word = _words_with_lines(latex_lines)
    matcher = SequenceMatcher(None, yaml_words, latex_words, autojunk=False)
    matching_lines = []
    for yaml_start, latex_start, length in matcher.get_matching_blocks():
        for offset in range(length):
            if line_of_yaml_word[yaml_start + offset] == yaml_line_number:
                matching_lines.append(line_of_latex_word[latex_start + offset])
    return matching_lines


def _words_with_lines(lines: dict[int, str]) -> tuple[list[str], list[int]]:
    """Return the words in some lines, and the number of each word's line."""
    words, numbers = [], []
    for number, line in lines.items():
        for word in WORD.findall(line):
            words.append(word)
            numbers.append(number)
    return words, numbers
