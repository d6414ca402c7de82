"""The records of `references.bib`, read by pybtex."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from site_gen import layout
from site_gen.problems import Place, Problem
from site_gen.read.citations.works import MONTHS, Work

MAX_RECORD = 100_000  # A record may have this many characters, with the strings that it uses.
MAX_STRINGS = 20_000_000  # All records together may use this many characters of strings.
NOT_INHERITED = {"title", "subtitle", "doi", "eprint"}

# Between records, BibTeX ignores all up to the next @. We also ignore lines that are commented out.
NEXT_RECORD = re.compile(
    r"^[ \t]*%.*|@\s*(?P<type>[^\s@\"#%'(),={}]+)(?=\s*(?P<opening>[{(]?)\s*(?P<key>[^\s,}]{0,999}))", re.M
)
# A line that starts another record ends one whose closing brace is missing.
DELIMITER = re.compile(
    r"(?P<next_record>^[ \t]*@[ \t]*(?:\w+\s*[{(]\s*[^\s,]+\s*,|string\s*[{(]))|^[ \t]*%|[%{})\"]",
    re.M | re.I,
)


class Unreadable(Exception):
    """A record has a syntax error or is past a limit. `line` is counted within the record."""

    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.line = line


class RecordText(NamedTuple):
    """The source text of one BibTeX record, and the line on which it starts."""

    line: int
    type: str  # The record's type in lower case, such as "article".
    key: str  # The citation key, or the name of a @string.
    text: str


class Works(dict[str, Work]):
    """The works keyed by their keys in lower case, as BibTeX matches them."""

    def __init__(self, works: Mapping[str, Work], unreadable: Mapping[str, str]) -> None:
        super().__init__(works)
        self.unreadable = dict(unreadable)  # The line and error of each unreadable record, by key.

    def overridden_by(self, other: "Works") -> "Works":
        """Return these works merged with a translation's, whose records win even if they are unreadable."""
        inherited = {key: work for key, work in self.items() if key not in other.unreadable}
        return Works(inherited | other, self.unreadable | other.unreadable)


class BibTeX:
    """A wrapper of pybtex's parser that limits how far `@string` definitions can expand.

    The object acts as the parser's table of strings, so that it can count each use.
    """

    def __init__(self) -> None:
        # pybtex is slow to import, and many dictionaries cite nothing.
        from pybtex.database.input.bibtex import Parser

        self._parser = Parser(person_fields=[])
        self._parser.macros = self
        self._parser.handle_error = self._handle_error
        self._warnings: list[Exception] = []
        self._unreadable_strings: dict[str, int] = {}  # The line of each definition, by name.
        self._strings: dict[str, str] = {}
        self._used = self._limit = 0
        self.entries: Mapping[str, Any] = self._parser.data.entries

    @property
    def is_exhausted(self) -> bool:
        """Whether the records so far have used more than `MAX_STRINGS` characters of `@string` values."""
        return self._used > MAX_STRINGS

    def add(self, record: RecordText) -> list[Exception]:
        """Add a record, and return the flaws that BibTeX passes over, or raise `Unreadable`.

        As in BibTeX, an undefined string is empty, and the first of two records or of two fields wins.
        """
        from pybtex.database import BibliographyDataError
        from pybtex.exceptions import PybtexError

        self._warnings = []
        self._limit = min(self._used + MAX_RECORD, MAX_STRINGS)
        try:
            if len(record.text) > MAX_RECORD:
                raise Unreadable(f"it is longer than {MAX_RECORD:,} characters")
            self._parser.parse_string(record.text)
        except BibliographyDataError as repeated_key:
            return [repeated_key]
        except (PybtexError, Unreadable) as error:
            reason = re.sub(r" in line \d+", "", str(error))
            if record.type == "string":
                self._unreadable_strings[record.key.lower()] = record.line
            raise Unreadable(reason, getattr(error, "lineno", None) or 1) from None
        return self._warnings

    def _handle_error(self, error: Exception) -> None:
        """Keep a repeated field or an undefined string as a warning, and raise any other error."""
        from pybtex.database.input.bibtex import DuplicateField, UndefinedMacro

        if not isinstance(error, DuplicateField | UndefinedMacro):
            raise error
        self._warnings.append(error)

    def __setitem__(self, name: str, value: str) -> None:
        self._strings[name.lower()] = value

    def __getitem__(self, name: str) -> str:
        """Return the value of a `@string`, and count its length towards the limits.

        An undefined name that spells a month is its own value, since reference managers leave months
        unquoted.
        """
        key = name.lower()
        is_defined = key in self._strings
        if not is_defined and key in self._unreadable_strings:
            line = self._unreadable_strings[key]
            raise Unreadable(f"its @string {name} on line {line} is unclosed, mistyped or too long")
        if not is_defined and _spells_month(key):
            return name
        value = self._strings[key]
        self._used += len(value)
        if self._used > self._limit:
            raise Unreadable(
                f"its @strings expand to over {MAX_RECORD:,} characters, or all to {MAX_STRINGS:,}"
            )
        return value


def _spells_month(word: str) -> bool:
    """Return whether a word in lower case is the name of a month, or an abbreviation such as "sept."."""
    letters = word.removesuffix(".")
    return len(letters) > 2 and any(month.startswith(letters) for month in MONTHS)


def records(source: str) -> Iterator[RecordText]:
    """Yield each record without its comments. An @ that starts none, as in an address, is passed over."""
    line = 1
    counted_to = position = 0
    while head := NEXT_RECORD.search(source, position):
        position = head.end()
        kind = (head["type"] or "comment").lower()
        # A word such as "@book smith2020," is a record whose opening brace is missing.
        is_record = head["opening"] or source.startswith(",", head.end("key"))
        if kind == "comment" or not is_record:
            continue
        line += source.count("\n", counted_to, head.start())
        counted_to = head.start()
        key = head["key"]
        text = source[head.start() : head.end("key")]
        if head["opening"]:
            has_key = kind not in ("string", "preamble") and not key.endswith(")")
            start = head.end("key") if has_key else head.end("opening")
            closing = "}" if head["opening"] == "{" else ")"
            body, position = _body(source, start, closing)
            text = source[head.start() : start] + body
        if kind == "string":
            key, _, _ = key.partition("=")
        yield RecordText(line, kind, key, text)


def _body(source: str, start: int, closing: str) -> tuple[str, int]:
    """Return the rest of a record without its comments, and the position after the record."""
    parts = []
    depth = 0
    is_quoted = False
    position = start
    while True:
        delimiter = DELIMITER.search(source, position)
        if not delimiter or delimiter["next_record"]:  # This record is never closed.
            position = delimiter.start() if delimiter else len(source)
            break
        character = delimiter[0].strip()  # A % may be indented.
        position = delimiter.end()
        in_value = depth > 0 or is_quoted
        if character == closing and not in_value:
            break
        if character == "%":
            comment = _comment_at(source, delimiter, in_value, is_quoted)
            if comment is not None:
                parts.append(source[start : delimiter.start()])
                position += len(comment)
                start = position
        elif character == '"' and depth == 0:
            is_quoted = not is_quoted
        else:
            depth += {"{": 1, "}": -1}.get(character, 0)
    return "".join([*parts, source[start:position]]), position


def _comment_at(source: str, percent: re.Match[str], in_value: bool, is_quoted: bool) -> str | None:
    """Return the rest of the line after a percent sign, or None if the sign starts no comment."""
    line_end = source.find("\n", percent.end())
    rest = source[percent.end() :] if line_end < 0 else source[percent.end() : line_end]
    if not in_value:
        return rest
    starts_line = source[percent.start() - 1] == "\n"
    # In a value, a percent sign may just happen to start the line on which the value ends.
    closes_braces = rest.count("{") != rest.count("}")
    closes_quotes = is_quoted and '"' in rest
    return rest if starts_line and not closes_braces and not closes_quotes else None


def parse_works(source: str, problems: list[Problem]) -> Works:
    """Return the works. A record that cannot be read is a problem only for the text that cites it."""
    bibtex = BibTeX()
    unreadable: dict[str, str] = {}
    for record in records(source):
        try:
            bibtex.add(record)
        except Unreadable as error:
            if bibtex.is_exhausted:
                problems.append(Problem(Place(layout.REFERENCES, record.line), f"bad BibTeX record: {error}"))
                break
            if record.type not in ("string", "preamble"):
                unreadable.setdefault(record.key.lower(), f"line {record.line + error.line - 1}: {error}")
    works = {key.lower(): Work(key, fields_of(key, bibtex.entries)) for key in bibtex.entries}
    return Works(works, {key: reason for key, reason in unreadable.items() if key not in works})


def fields_of(key: str, entries: Mapping[str, Any]) -> dict[str, str]:
    """Return a record's fields, keyed by lower-case name, with those that it inherits by `crossref`."""
    fields = _own_fields(entries[key])
    parent = entries.get(fields.pop("crossref", ""))
    parent_fields = _own_fields(parent) if parent else {}
    inherited = {name: value for name, value in parent_fields.items() if name not in NOT_INHERITED}
    # The parent's title is that of the book in which this work appeared.
    book = {f"book{name}": parent_fields[name] for name in ("title", "subtitle") if name in parent_fields}
    return book | inherited | fields


def _own_fields(entry: Any) -> dict[str, str]:
    return {name.lower(): value for name, value in entry.fields.items()}
