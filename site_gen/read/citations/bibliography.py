"""The records of `references.bib`, read by pybtex."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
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
    r"(?P<commented_line>^[ \t]*%.*)"
    r"|@\s*(?P<type>[^\s@\"#%'(),={}]+)(?=\s*(?P<opening>[{(]?)\s*(?P<key>[^\s,}]{0,999}))",
    re.M,
)
# This matches a character that structures a record, such as "{" or "%". It also matches a line that starts
# another record, such as "@book{smith2020,", which ends a record whose closing brace is missing.
DELIMITER = re.compile(
    r"(?P<next_record>^[ \t]*@[ \t]*(?:\w+\s*[{(]\s*[^\s,]+\s*,|string\s*[{(]))|^[ \t]*%|[%{})\"]",
    re.M | re.I,
)


class Unreadable(Exception):
    """A record has a syntax error or is past a limit."""

    def __init__(self, reason: str, line_in_record: int = 1) -> None:
        super().__init__(reason)
        self.line_in_record = line_in_record


class RecordText(NamedTuple):
    """The source text of one BibTeX record, and the line on which it starts."""

    line: int
    type: str  # The record's type in lower case, such as "article".
    key: str  # The citation key, or the name of a @string.
    text: str


@dataclass
class RecordNesting:
    """The braces and quotes that are open at some point within a record."""

    brace_depth: int = 0
    is_in_quotes: bool = False

    @property
    def is_in_value(self) -> bool:
        """Whether the point lies in a field's value, which braces or quotes enclose."""
        return self.brace_depth > 0 or self.is_in_quotes

    def move_past(self, character: str) -> None:
        """Note the brace or quote that a character opens or closes, if any."""
        if character == "{":
            self.brace_depth += 1
        elif character == "}":
            self.brace_depth -= 1
        elif character == '"' and self.brace_depth == 0:  # Within braces, a quote is an ordinary character.
            self.is_in_quotes = not self.is_in_quotes

    def may_end_value(self, text: str) -> bool:
        """Return whether a text may end the open value: `5% off}` may, but `5% {off}` does not."""
        has_unbalanced_braces = text.count("{") != text.count("}")
        closes_quotes = self.is_in_quotes and '"' in text
        return has_unbalanced_braces or closes_quotes


class Works(dict[str, Work]):
    """The works keyed by their keys in lower case, as BibTeX matches them."""

    def __init__(self, works: Mapping[str, Work], unreadable: Mapping[str, str]) -> None:
        super().__init__(works)
        self.unreadable = dict(unreadable)  # The line and error of each unreadable record, by key.

    def overridden_by(self, translation_works: "Works") -> "Works":
        """Return these works merged with a translation's, whose records win even if they are unreadable."""
        inherited_works = {key: work for key, work in self.items() if key not in translation_works.unreadable}
        return Works(inherited_works | translation_works, self.unreadable | translation_works.unreadable)


class BibTeXStrings:
    """A table of `@string` definitions, in which pybtex sets and gets items as in a dict.

    Strings can be made of other strings, so a short file could expand to gigabytes. The table therefore
    counts the characters that it hands out, and raises `Unreadable` past a limit.
    """

    def __init__(self) -> None:
        self._values: dict[str, str] = {}  # The value of each @string, by lower-case name.
        self.unreadable_lines: dict[str, int] = {}  # The line of each faulty @string, by lower-case name.
        self._characters_used_by_record = 0
        self._characters_used_by_file = 0

    @property
    def exceeds_file_limit(self) -> bool:
        """Whether the records so far have used more characters of `@string` values than a whole file may."""
        return self._characters_used_by_file > MAX_TOTAL_STRING_LENGTH

    def start_record(self) -> None:
        """Start to count the characters that the next record uses."""
        self._characters_used_by_record = 0

    def __setitem__(self, name: str, value: str) -> None:
        """Define a `@string`, whose name is the same in any letter case."""
        self._values[name.lower()] = value

    def __getitem__(self, name: str) -> str:
        """Return the value of a `@string`. pybtex reports a `KeyError` from here as an undefined string."""
        key = name.lower()
        if key in self._values:
            self._count_towards_limits(self._values[key])
            return self._values[key]
        if key in self.unreadable_lines:
            line = self.unreadable_lines[key]
            raise Unreadable(f"its @string {name} on line {line} is unclosed, mistyped or too long")
        if _spells_month(key):  # Reference managers write `month = sept`, and define no such string.
            return name
        raise KeyError(key)

    def _count_towards_limits(self, string_value: str) -> None:
        """Count one use of a `@string`, and raise `Unreadable` if the record or file is past its limit."""
        self._characters_used_by_record += len(string_value)
        self._characters_used_by_file += len(string_value)
        if self._characters_used_by_record > MAX_RECORD_LENGTH or self.exceeds_file_limit:
            raise Unreadable(
                f"its @strings expand to over {MAX_RECORD_LENGTH:,} characters, "
                f"or all to {MAX_TOTAL_STRING_LENGTH:,}"
            )


class BibTeX:
    """A wrapper of pybtex's parser that limits how far `@string` definitions can expand."""

    def __init__(self) -> None:
        # pybtex is slow to import, and many dictionaries cite nothing.
        from pybtex.database.input.bibtex import Parser

        self._strings = BibTeXStrings()
        self._parser = Parser(person_fields=[])  # Authors and editors then stay plain fields.
        self._parser.macros = self._strings  # pybtex's own table of @strings sets no limit on their length.
        self._parser.handle_error = self._handle_error
        self.entries: Mapping[str, Any] = self._parser.data.entries  # The records so far, by key in any case.
        self._flaws: list[Exception] = []  # The flaws of the record that is being added.

    @property
    def exceeds_file_limit(self) -> bool:
        """Whether the records so far have used more characters of `@string` values than a whole file may."""
        return self._strings.exceeds_file_limit

    def add(self, record: RecordText) -> list[Exception]:
        """Add a record, and return the flaws that BibTeX passes over, or raise `Unreadable`.

        As in BibTeX, an undefined string is empty, and the first of two records or of two fields wins.
        """
        try:
            flaws = self._parse_into_entries(record.text)
        except Unreadable:
            if record.type == "string":  # A later record that uses this @string names the line in its error.
                self._strings.unreadable_lines[record.key.lower()] = record.line
            raise
        return flaws

    def _parse_into_entries(self, record_text: str) -> list[Exception]:
        """Have pybtex parse and store one record. Return the record's flaws, or raise `Unreadable`."""
        from pybtex.database import BibliographyDataError
        from pybtex.exceptions import PybtexError

        if len(record_text) > MAX_RECORD_LENGTH:
            raise Unreadable(f"it is longer than {MAX_RECORD_LENGTH:,} characters")
        self._strings.start_record()
        self._flaws = []  # While pybtex parses, it calls `_handle_error`, which fills this list.
        try:
            self._parser.parse_string(record_text)
        except BibliographyDataError as repeated_key_error:
            return [repeated_key_error]
        except PybtexError as error:
            line_in_record = getattr(error, "lineno", None) or 1  # Only a syntax error knows its line.
            raise Unreadable(message_without_line(error), line_in_record) from None
        return self._flaws

    def _handle_error(self, error: Exception) -> None:
        """Keep a repeated field or an undefined string as a flaw, and raise any other error of pybtex."""
        from pybtex.database.input.bibtex import DuplicateField, UndefinedMacro

        if not isinstance(error, DuplicateField | UndefinedMacro):
            raise error
        self._flaws.append(error)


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
    previous_record_start = 0
    while header := NEXT_RECORD.search(source, position):
        if not _starts_record(header, source):
            position = header.end()
            continue
        line += source.count("\n", previous_record_start, header.start())
        previous_record_start = header.start()
        text, position = _read_record(source, header)
        yield RecordText(line, header["type"].lower(), _key_in(header), text)


def _key_in(header: re.Match[str]) -> str:
    """Return a record's key: "smith" for `@book{smith,`, and "jmlr" for `@string{jmlr={...}}`."""
    if header["type"].lower() == "string":
        string_name, _, _ = header["key"].partition("=")
        return string_name
    return header["key"]


def _starts_record(header: re.Match[str], source: str) -> bool:
    """Return whether a match of `NEXT_RECORD` starts a record, as opposed to a comment or a stray @."""
    if header["commented_line"] or header["type"].lower() == "comment":
        return False
    if header["opening"]:
        return True
    # A text such as "@book smith2020," is a record too, although its opening brace is missing.
    position_after_key = header.end("key")
    return source.startswith(",", position_after_key)


def _read_record(source: str, header: re.Match[str]) -> tuple[str, int]:
    """Return a record's text without comments, and the position after it.

    `header` has matched the record's type, opening bracket and key, as in `@book{smith2020`.
    """
    if not header["opening"]:  # Without its opening brace, the record is read only as far as its key.
        return source[header.start() : header.end("key")], header.end()
    body_start = _body_start(header)
    closing_bracket = "}" if header["opening"] == "{" else ")"
    body, end = _read_record_body(source, body_start, closing_bracket)
    return source[header.start() : body_start] + body, end


def _body_start(header: re.Match[str]) -> int:
    """Return the position from which to search a record for comments and for its closing bracket.

    The search starts after the citation key, in which a % or a quote is an ordinary character.
    """
    if header["type"].lower() in KEYLESS_TYPES:
        return header.end("opening")
    # The key of "@misc(a)" is matched as "a)", so a search after it would miss the closing bracket.
    if header["key"].endswith(")"):
        return header.end("opening")
    return header.end("key")


def _read_record_body(source: str, start: int, closing_bracket: str) -> tuple[str, int]:
    """Return a record's text from `start` to its end, without comments, and the position after it."""
    comments, record_end = _find_comments_and_end(source, start, closing_bracket)
    parts_between_comments = []
    part_start = start
    for comment in comments:
        parts_between_comments.append(source[part_start : comment.start])
        part_start = comment.stop
    parts_between_comments.append(source[part_start:record_end])
    return "".join(parts_between_comments), record_end


def _find_comments_and_end(source: str, start: int, closing_bracket: str) -> tuple[list[range], int]:
    """Return the positions that each comment in a record takes up, and the position after the record.

    A record that is never closed ends before the next one, or at the end of the source.
    """
    comments: list[range] = []
    nesting = RecordNesting()
    position = start
    while delimiter := DELIMITER.search(source, position):
        if delimiter["next_record"]:
            return comments, delimiter.start()
        character = delimiter.group().strip()  # The match of a % includes its indentation.
        if character == closing_bracket and not nesting.is_in_value:
            return comments, delimiter.end()

        if character == "%" and _starts_comment(delimiter, source, nesting):
            position = _line_end(source, delimiter.end())
            comments.append(range(delimiter.start(), position))
        else:
            nesting.move_past(character)
            position = delimiter.end()
    return comments, len(source)


def _starts_comment(indent_and_percent: re.Match[str], source: str, nesting: RecordNesting) -> bool:
    """Return whether a percent sign within a record starts a comment, unlike the one in `title = {5%}`.

    `indent_and_percent` has matched the sign, together with its indentation if it is the first on its line.
    """
    if not nesting.is_in_value:
        return True
    indent_start, percent_end = indent_and_percent.span()
    is_first_on_line = source[indent_start - 1] == "\n"
    if not is_first_on_line:  # Within a value, a comment has to take up a whole line.
        return False
    # A line such as `% off}` is no comment, since the value would lose its closing brace with it.
    rest_of_line = source[percent_end : _line_end(source, percent_end)]
    return not nesting.may_end_value(rest_of_line)


def _line_end(source: str, position: int) -> int:
    """Return the position of the next line break, or the end of the source if there is none."""
    line_break = source.find("\n", position)
    return len(source) if line_break == -1 else line_break


def parse_works(source: str, problems: list[Problem]) -> Works:
    """Return the works in the text of a `references.bib`.

    The error of an unreadable record is kept in the result, to be reported where the record is cited.
    """
    bibtex = BibTeX()
    errors_by_lower_key = _add_records(bibtex, source, problems)
    works_by_lower_key = {key.lower(): Work(key, fields_of(key, bibtex.entries)) for key in bibtex.entries}
    # An error does not count if another record with the same key was readable.
    for lower_key in works_by_lower_key:
        errors_by_lower_key.pop(lower_key, None)
    return Works(works_by_lower_key, unreadable=errors_by_lower_key)


def _add_records(bibtex: BibTeX, source: str, problems: list[Problem]) -> dict[str, str]:
    """Add each record of a text to `bibtex`, and return the errors of unreadable works by lower-case key.

    If the file as a whole uses too many characters of `@string` values, add a problem and stop there.
    """
    errors_by_key: dict[str, str] = {}
    for record in records(source):
        try:
            bibtex.add(record)
        except Unreadable as error:
            if bibtex.exceeds_file_limit:
                problems.append(Problem(Place(layout.REFERENCES, record.line), f"bad BibTeX record: {error}"))
                break
            is_work = record.type not in KEYLESS_TYPES
            if is_work:
                line_in_file = record.line + error.line_in_record - 1
                errors_by_key.setdefault(record.key.lower(), f"line {line_in_file}: {error}")
    return errors_by_key


def fields_of(key: str, entries: Mapping[str, Any]) -> dict[str, str]:
    """Return the fields of one of pybtex's `entries` by lower-case name, with those from its `crossref`."""
    own_fields = _own_fields(entries[key])
    parent_key = own_fields.pop("crossref", "")
    parent = entries.get(parent_key)
    if not parent:
        return own_fields

    parent_fields = _own_fields(parent)
    inherited_fields = {}
    # The parent is the book in which this work appeared, so its `title` becomes the work's `booktitle`.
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
