"""Where in the LaTeX an imported entry or symbol was written, for links to its source and for messages."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from site_gen import layout
from site_gen.problems import QUOTED, Place, Problem, Problems
from site_gen.read import files
from site_gen.read.import_record import Import, ImportRecord, comparable, content_hash, file_hash, symbol_name
from site_gen.read.yaml import loader
from site_gen.read.yaml.symbols import parse_symbols

WORD = re.compile(r"\w+")
COMMENT = re.compile(r"(?<!\\)%.*")
HAS_MOVED = "the line is that of the last import, and this file has changed since"


@dataclass(frozen=True)
class Origin:
    """The definition from which an entry or a symbol was imported."""

    path: str  # The LaTeX file's path from the dictionary's folder.
    lines: range
    is_current: bool  # False if the file has changed since the import, which may have moved the lines.
    is_in_own_repository: bool  # Whether the file is in a git repository that does not hold the dictionary.
    # These are the hashes of the entry's fields as they were imported, and the record's texts by hash.
    field_hashes: Mapping[str, str]
    bases: Mapping[str, str]


Origins = Mapping[str, Origin]  # The keys are from `_entry_name` and `symbol_name`.


def origins_in(root: Path, records: Mapping[str, ImportRecord]) -> Origins:
    """Return the origin of each imported entry and symbol whose LaTeX file is there."""
    origins = {}
    for folder, record in records.items():
        for imported in record.imports:
            origins.update(_origins_of(imported, record, folder, root))
    return origins


def _origins_of(imported: Import, record: ImportRecord, folder: str, root: Path) -> dict[str, Origin]:
    """Return the origins of the symbols of one import into a folder, and of the entries that it owns."""
    origins = {}
    owned = set(imported.owns)
    for source, definitions in imported.definitions.items():
        file = Path(os.path.normpath(imported.home(root) / source))
        present_hash = file_hash(file)
        if not present_hash:
            continue
        path = os.path.relpath(file, root)
        is_current = present_hash == imported.sources.get(source)
        folders_apart = [parent for parent in file.parents if not root.is_relative_to(parent)]
        is_in_own_repository = any((parent / ".git").exists() for parent in folders_apart)
        for name, (first, last) in definitions.items():
            field_hashes = record.imported_hashes.get(name, {})
            lines = range(first, last + 1)
            origin = Origin(path, lines, is_current, is_in_own_repository, field_hashes, record.bases)
            is_symbol = "#" in name
            if is_symbol:
                origins[name] = origin
            elif name in owned and field_hashes:
                origins[_entry_name(folder, name)] = origin
    return origins


def origin_of(path: str, origins: Origins) -> Origin | None:
    """Return the origin of the entry in a file, or None if the file is no imported entry."""
    folder = _language_folder(path)
    if not path.startswith(f"{folder}/") or path == layout.symbols_of(folder):
        return None
    if not layout.is_entry(path.removeprefix(f"{folder}/")):
        return None
    return origins.get(_entry_name(folder, path))


def _entry_name(folder: str, path: str) -> str:
    """Return a name for an entry that stays the same when its file is moved to a subfolder."""
    return f"{folder}/{files.stem(path)}"


def _language_folder(path: str) -> str:
    """Return the folder of the language that a file belongs to."""
    parts = path.split("/")
    return "/".join(parts[:2]) if parts[0] == layout.TRANSLATIONS else layout.ENTRIES


def at_latex_lines(problems: Iterable[Problem], root: Path, origins: Origins) -> list[Problem]:
    """Return the problems, with each that is about imported text placed at its line of LaTeX."""
    return [_at_latex_line(problem, root, origins) for problem in problems]


def _at_latex_line(problem: Problem, root: Path, origins: Origins) -> Problem:
    try:
        found = _imported_lines(problem.place, root, origins)
    except Problems:
        return problem  # An import writes valid YAML, so the fault is in that file.
    if not found:
        return problem
    origin, yaml_lines = found
    if not origin.is_current:
        return Problem(Place(origin.path, origin.lines.start), f"{problem.message}\n{HAS_MOVED}")
    line = _latex_line(problem, yaml_lines, _definition_lines(root, origin))
    return Problem(Place(origin.path, line), problem.message)


def _imported_lines(place: Place, root: Path, origins: Origins) -> tuple[Origin, dict[int, str]] | None:
    """Return the origin and the numbered lines of the field at a place, or None unless an import wrote it."""
    origin = origin_of(place.path, origins)
    is_symbol = place.path == layout.symbols_of(_language_folder(place.path))
    if not origin and not is_symbol:
        return None
    text = files.read_text(root, root / place.path, limit_mb=1)
    if origin:
        lines = _imported_field(place, text, origin)
        return (origin, lines) if lines else None
    return _imported_symbol(place, text, origins)


def _imported_symbol(place: Place, text: str, origins: Origins) -> tuple[Origin, dict[int, str]] | None:
    """Return the origin and the lines of the symbol's field at a place, or None if a person wrote it."""
    for symbol in parse_symbols(place.path, text, None):
        sign, meaning = symbol.symbol.text, symbol.meaning.text
        for field in (sign, meaning):
            lines = dict(enumerate(field.typed.splitlines(), start=field.place.line))
            if place.line in lines:
                origin = origins.get(symbol_name(place.path, sign, meaning))
                return (origin, lines) if origin else None
    return None


def _imported_field(place: Place, text: str, origin: Origin) -> dict[int, str]:
    """Return the lines of the field at a place, keyed by number, or none if a person wrote that line."""
    fields = loader.load(place.path, text)
    if not isinstance(fields, dict):
        return {}
    earlier = [name for name in fields if name.place.line <= place.line]
    lines = text.split("\n")
    if not earlier or place.line > len(lines):
        return {}
    name = earlier[-1]
    imported_hash = origin.field_hashes.get(name, "")
    is_unedited = content_hash(comparable(fields[name]).encode()) == imported_hash
    # A description can hold lines from LaTeX beside lines that a person has edited.
    imported_text = str(json.loads(origin.bases.get(imported_hash, '""')))
    imported_lines = {line.strip() for line in imported_text.splitlines()}
    if not is_unedited and lines[place.line - 1].strip() not in imported_lines:
        return {}
    later_starts = [other.place.line for other in fields if other.place.line > place.line]
    end = min(later_starts, default=len(lines) + 1)
    return {number: lines[number - 1] for number in range(name.place.line, end)}


def _definition_lines(root: Path, origin: Origin) -> dict[int, str]:
    """Return the lines of a definition without their comments, keyed by number."""
    all_lines = (root / origin.path).read_bytes().splitlines()
    lines = {}
    for number in origin.lines:
        typed = all_lines[number - 1] if number <= len(all_lines) else b""
        lines[number] = COMMENT.sub("", typed.decode(errors="replace"))
    return lines


def _latex_line(problem: Problem, field_lines: dict[int, str], latex_lines: dict[int, str]) -> int:
    """Return the line of a definition that a problem is about.

    An import wraps text anew, so one line of an entry has words from several lines of LaTeX. Of those, this
    is the one with the words that the message quotes, or else the first. Without any, it is the definition's.
    """
    field_words, field_numbers = _words(field_lines)
    latex_words, latex_numbers = _words(latex_lines)
    matcher = SequenceMatcher(None, field_words, latex_words, autojunk=False)
    matching_lines = []  # These lines of LaTeX have words of the problem's line.
    for in_field, in_latex, length in matcher.get_matching_blocks():
        for offset in range(length):
            if field_numbers[in_field + offset] == problem.place.line:
                matching_lines.append(latex_numbers[in_latex + offset])
    definition_start = min(latex_lines)
    if not matching_lines:
        return definition_start
    first, last = matching_lines[0], matching_lines[-1]
    # A claim's check stands before its words in LaTeX and after them in an entry, so it may lie further up.
    lines_above = reversed(range(definition_start, first))
    candidates = [*range(first, last + 1), *lines_above]
    for quoted in QUOTED.findall(problem.message):
        for number in candidates:
            if quoted in latex_lines[number]:
                return number
    return first


def _words(lines: dict[int, str]) -> tuple[list[str], list[int]]:
    """Return the words in some lines, and the number of each word's line."""
    words, numbers = [], []
    for number, line in lines.items():
        for word in WORD.findall(line):
            words.append(word)
            numbers.append(number)
    return words, numbers
