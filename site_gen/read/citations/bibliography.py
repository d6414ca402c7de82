"""The records of `references.bib`, read by pybtex."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from site_gen import layout
from site_gen.problems import Place, Problem
from site_gen.read.citations.works import Work, month_number

MAX_RECORD_LENGTH = 100_000  # A record may have this many characters, with the strings that it uses.
MAX_TOTAL_STRING_LENGTH = 20_000_000  # All records together may use this many characters of strings.
FIELDS_NOT_INHERITED = {"title", "subtitle", "doi", "eprint"}
KEYLESS_TYPES = ("string", "preamble")  # Records of these types are no works, and have no citation key.

# This matches the " in line 3" of one of pybtex's messages.
LINE_NUMBER_IN_MESSAGE = re.compile(r" in line \d+")
# This matches the "@book" of "@book{smith2020,", or a line that is commented out. Between records, BibTeX
# ignores all up to the next @. We also ignore those lines.
NEXT_RECORD = re.compile(
    r"^[ \t]*%.*|@\s*(?P<type>[^\s@\"#%'(),={}]+)(?=\s*(?P<opening>[{(]?)\s*(?P<key>[^\s,}]{0,999}))", re.M
)
# This matches a character that structures a record, such as "{" or "%". It also matches a line that starts
# another record, such as "@book{smith2020,", which ends a record whose closing brace is missing.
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

    def overridden_by(self, translation_works: "Works") -> "Works":
        """Return these works merged with a translation's, whose records win even if they are unreadable."""
        inherited_works = {key: work for key, work in self.items() if key not in translation_works.unreadable}
        return Works(inherited_works | translation_works, self.unreadable | translation_works.unreadable)


class BibTeX:
    """A wrapper of pybtex's parser that limits how far `@string` definitions can expand.

    The object acts as the parser's table of strings, so that it can count each use.
    """

    def __init__(self) -> None:
        # pybtex is slow to import, and many dictionaries cite nothing.
        from pybtex.database.input.bibtex import Parser

        self._parser = Parser(person_fields=[])  # Authors and editors then stay plain fields.
        self._parser.macros = self  # pybtex calls a @string a macro, and stores and looks it up here.
        self._parser.handle_error = self._handle_error
        self.entries: Mapping[str, Any] = self._parser.data.entries  # The records so far, by key in any case.

        self._flaws: list[Exception] = []  # The flaws of the record that is being added.
        self._strings: dict[str, str] = {}  # The value of each @string, by lower-case name.
        self._unreadable_string_lines: dict[str, int] = {}  # The line of each faulty @string, by name.
        self._expanded_length = 0  # The records so far have used this many characters of strings.
        self._expanded_length_limit = 0  # The record that is being added may take that number up to this.

    @property
    def is_exhausted(self) -> bool:
        """Whether the records so far have used more characters of `@string` values than a whole file may."""
        return self._expanded_length > MAX_TOTAL_STRING_LENGTH

    def add(self, record: RecordText) -> list[Exception]:
        """Add a record, and return the flaws that BibTeX passes over, or raise `Unreadable`.

        As in BibTeX, an undefined string is empty, and the first of two records or of two fields wins.
        """
        from pybtex.database import BibliographyDataError
        from pybtex.exceptions import PybtexError

        self._flaws = []
        self._expanded_length_limit = min(self._expanded_length + MAX_RECORD_LENGTH, MAX_TOTAL_STRING_LENGTH)
        try:
            if len(record.text) > MAX_RECORD_LENGTH:
                raise Unreadable(f"it is longer than {MAX_RECORD_LENGTH:,} characters")
            self._parser.parse_string(record.text)
        except BibliographyDataError as repeated_key_error:
            return [repeated_key_error]
        except (PybtexError, Unreadable) as error:
            if record.type == "string":
                self._unreadable_string_lines[record.key.lower()] = record.line
            # Only pybtex's syntax errors know their line.
            line_in_record = getattr(error, "lineno", None) or 1
            raise Unreadable(message_without_line(error), line_in_record) from None
        return self._flaws

    def _handle_error(self, error: Exception) -> None:
        """Keep a repeated field or an undefined string as a flaw, and raise any other error of pybtex."""
        from pybtex.database.input.bibtex import DuplicateField, UndefinedMacro

        if not isinstance(error, DuplicateField | UndefinedMacro):
            raise error
        self._flaws.append(error)

    def __setitem__(self, name: str, value: str) -> None:
        """Define a `@string`, whose name is the same in any letter case."""
        self._strings[name.lower()] = value

    def __getitem__(self, name: str) -> str:
        """Return the value of a `@string`, and count its length towards the limits.

        An undefined name that spells a month is its own value, since reference managers leave months
        unquoted.
        """
        key = name.lower()
        is_defined = key in self._strings
        if not is_defined and key in self._unreadable_string_lines:
            line = self._unreadable_string_lines[key]
            raise Unreadable(f"its @string {name} on line {line} is unclosed, mistyped or too long")
        if not is_defined and _spells_month(key):
            return name

        value = self._strings[key]  # pybtex reports a `KeyError` from here as an undefined string.
        self._expanded_length += len(value)
        if self._expanded_length > self._expanded_length_limit:
            raise Unreadable(
                f"its @strings expand to over {MAX_RECORD_LENGTH:,} characters, "
                f"or all to {MAX_TOTAL_STRING_LENGTH:,}"
            )
        return value


def message_without_line(error: Exception) -> str:
    """Return the message of one of pybtex's errors without its line number, which counts within a record."""
    return LINE_NUMBER_IN_MESSAGE.sub("", str(error))


def _spells_month(word: str) -> bool:
    """Return whether a word in lower case is the name of a month, or an abbreviation such as "sept."."""
    letters = word.removesuffix(".")
    return month_number(letters) is not None


def records(source: str) -> Iterator[RecordText]:
    """Yield each record of a BibTeX text without its comments.

    An @ that starts no record, as in an email address, is passed over.
    """
    position = 0
    line = 1
    line_counted_to = 0  # The offset that is on `line`.
    while head := NEXT_RECORD.search(source, position):
        position = head.end()
        if not _starts_record(head, source):
            continue
        line += source.count("\n", line_counted_to, head.start())
        line_counted_to = head.start()

        record_type = head["type"].lower()
        if head["opening"]:
            text, position = _read_record(source, head)
        else:
            text = source[head.start() : head.end("key")]

        key = head["key"]
        if record_type == "string":  # In "@string{jmlr={...}}", the name ends at the equals sign.
            key, _, _ = key.partition("=")
        yield RecordText(line, record_type, key, text)


def _starts_record(head: re.Match[str], source: str) -> bool:
    """Return whether a match of `NEXT_RECORD` starts a record, as opposed to a comment or a stray @."""
    is_commented_line = head["type"] is None
    if is_commented_line or head["type"].lower() == "comment":
        return False
    # A text such as "@book smith2020," is a record whose opening brace is missing.
    has_comma_after_key = source.startswith(",", head.end("key"))
    return bool(head["opening"]) or has_comma_after_key


def _read_record(source: str, head: re.Match[str]) -> tuple[str, int]:
    """Return the record that a match of `NEXT_RECORD` opens, without comments, and the position after it."""
    is_keyless_type = head["type"].lower() in KEYLESS_TYPES
    key_includes_closing_bracket = head["key"].endswith(")")  # This happens in "@misc(a)".
    if is_keyless_type or key_includes_closing_bracket:
        body_start = head.end("opening")
    else:
        body_start = head.end("key")

    closing_bracket = "}" if head["opening"] == "{" else ")"
    body, end = _read_record_body(source, body_start, closing_bracket)
    return source[head.start() : body_start] + body, end


def _read_record_body(source: str, start: int, closing_bracket: str) -> tuple[str, int]:
    """Return a record's text from `start` to its end, without comments, and the position after it.

    A record that is never closed ends before the next one, or at the end of the source.
    """
    parts = []  # These are the stretches of text between the comments.
    part_start = start
    position = start
    brace_depth = 0
    is_in_quotes = False
    while True:
        delimiter = DELIMITER.search(source, position)
        if not delimiter or delimiter["next_record"]:  # This record is never closed.
            position = delimiter.start() if delimiter else len(source)
            break
        character = delimiter.group().strip()  # The match of a % includes its indentation.
        position = delimiter.end()
        is_in_value = brace_depth > 0 or is_in_quotes

        if character == closing_bracket and not is_in_value:
            break
        if character == "%":
            comment = _comment_at(source, delimiter, is_in_value, is_in_quotes)
            if comment is not None:
                parts.append(source[part_start : delimiter.start()])
                position += len(comment)
                part_start = position
        elif character == '"' and brace_depth == 0:  # Within braces, a quote is an ordinary character.
            is_in_quotes = not is_in_quotes
        elif character == "{":
            brace_depth += 1
        elif character == "}":
            brace_depth -= 1

    parts.append(source[part_start:position])
    return "".join(parts), position


def _comment_at(
    source: str, percent_sign: re.Match[str], is_in_value: bool, is_in_quotes: bool
) -> str | None:
    """Return the rest of the line after a percent sign, or None if the sign starts no comment.

    `is_in_value` says that the sign is in a field's value, and `is_in_quotes` that quotes enclose that value.
    """
    line_end = source.find("\n", percent_sign.end())
    if line_end == -1:
        line_end = len(source)
    rest_of_line = source[percent_sign.end() : line_end]
    if not is_in_value:
        return rest_of_line

    # In a value, only a whole line can be a comment. Even then, the sign may just happen to start the line on
    # which the value ends.
    starts_line = source[percent_sign.start() - 1] == "\n"
    has_unbalanced_braces = rest_of_line.count("{") != rest_of_line.count("}")
    closes_quotes = is_in_quotes and '"' in rest_of_line
    if starts_line and not has_unbalanced_braces and not closes_quotes:
        return rest_of_line
    return None


def parse_works(source: str, problems: list[Problem]) -> Works:
    """Return the works in the text of a `references.bib`.

    A record that cannot be read is a problem only for the text that cites it. `problems` gets one only if the
    strings of the whole file expand too far.
    """
    bibtex = BibTeX()
    errors_by_key: dict[str, str] = {}
    for record in records(source):
        try:
            bibtex.add(record)
        except Unreadable as error:
            if bibtex.is_exhausted:
                problems.append(Problem(Place(layout.REFERENCES, record.line), f"bad BibTeX record: {error}"))
                break
            if record.type not in KEYLESS_TYPES:
                line_in_file = record.line + error.line - 1
                errors_by_key.setdefault(record.key.lower(), f"line {line_in_file}: {error}")

    works = {key.lower(): Work(key, fields_of(key, bibtex.entries)) for key in bibtex.entries}
    # Another record with the same key may have been readable.
    errors_of_missing_works = {key: message for key, message in errors_by_key.items() if key not in works}
    return Works(works, unreadable=errors_of_missing_works)


def fields_of(key: str, entries: Mapping[str, Any]) -> dict[str, str]:
    """Return the fields of one of pybtex's `entries` by lower-case name, with those from its `crossref`."""
    own_fields = _own_fields(entries[key])
    parent_key = own_fields.pop("crossref", "")
    parent = entries.get(parent_key)
    if not parent:
        return own_fields

    parent_fields = _own_fields(parent)
    inherited_fields = {}
    # The parent's title is that of the book in which this work appeared.
    for name in ("title", "subtitle"):
        if name in parent_fields:
            inherited_fields[f"book{name}"] = parent_fields[name]
    for name, value in parent_fields.items():
        if name not in FIELDS_NOT_INHERITED:
            inherited_fields[name] = value
    return inherited_fields | own_fields


def _own_fields(entry: Any) -> dict[str, str]:
    """Return the fields that one of pybtex's entries has itself, keyed by lower-case name."""
    return {name.lower(): value for name, value in entry.fields.items()}
