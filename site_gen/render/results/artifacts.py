"""A file that a demo read, wrote or showed, and what a page can show of it."""

import csv
import io
import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from site_gen.render.safe_svg import is_svg, safe_svg
from site_gen.run.worker.protocol import PICTURES

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 12
PREVIEW_CELL_LENGTH = 60
HEADER_AND_ONE_MORE_ROW = 2  # Both are read besides the rows shown. The last tells whether the table is cut.
ENTRY_ROWS = 50  # An entry shows at most this many rows of a file.
PREVIEW_BYTES = 100_000
SOUNDS = {".wav": "audio/wav", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".flac": "audio/flac"}
PNG_SIZE_OFFSET = 16  # A PNG file has its width and height here, as two big-endian integers of four bytes.
PNG_SIZE = struct.Struct(">II")
# This matches a number, date or truth value, such as `-1.5e3`, `$20`, `2024-01-31 12:00` or `True`.
NUMERAL = re.compile(r"[-+$€]?\.?\d[\d.,:/ TZeE+%-]*|(?i:[-+]?inf|true|false)")
# This matches a cell without a value, such as an empty one, `N/A` or `nan`.
MISSING_VALUE = re.compile(r"(?i:|-|\?|n/?a|nan|null|none)")
# This matches a number with a decimal comma beside a semicolon, as in `1,5;2,5`.
DECIMAL_COMMA = re.compile(r"(?m)^-?\d+,\d+;|;-?\d+,\d+(?:;|\s*$)")
DECIMAL_COMMA_SAMPLE = 2000  # Only this many characters of a file are searched for decimal commas.


@dataclass(frozen=True)
class Table:
    """The first rows of a CSV or TSV file. `is_cut` says whether the file has more."""

    header: list[str]
    rows: list[list[str]]
    is_cut: bool

    @cached_property
    def alignments(self) -> list[str]:
        """The side to which each column is aligned: "right" if it has only numerals, and otherwise "left"."""
        rows = self.rows or [self.header]  # The header counts only in a table that has no other rows.
        alignments = []
        for column in zip(*rows, strict=False):
            is_numeric = all(_is_numeral(cell) or _is_missing(cell) for cell in column)
            alignments.append("right" if is_numeric else "left")
        return alignments


@dataclass(frozen=True)
class Artifact:
    """A file that a demo read, wrote or displayed, with its address on the site."""

    name: str | None  # The path relative to the script, or None for a figure that was only shown.
    address: str
    content: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.address).suffix.lower()

    @property
    def exact_address(self) -> str:
        """The address from which a demo's input can be downloaded byte for byte.

        The site sanitizes each SVG. If that changes one, the original is published as a `.bin` file, which
        browsers download and do not show.
        """
        is_changed_by_sanitizing = is_svg(self.address) and safe_svg(self.content) != self.content
        if is_changed_by_sanitizing:
            return f"{self.address}.bin"
        return self.address

    @property
    def is_picture(self) -> bool:
        return self.suffix in PICTURES

    @property
    def is_sound(self) -> bool:
        return self.suffix in SOUNDS

    @property
    def pixels(self) -> tuple[int, ...] | None:
        """The width and height of a PNG, or else None. With them, the page does not jump while loading."""
        is_png = self.content.startswith(b"\x89PNG")
        is_long_enough = len(self.content) >= PNG_SIZE_OFFSET + PNG_SIZE.size
        if not is_png or not is_long_enough:
            return None
        return PNG_SIZE.unpack_from(self.content, PNG_SIZE_OFFSET)

    @cached_property
    def table(self) -> Table | None:
        """A preview of a CSV or TSV file, or None for an empty file or any other kind."""
        if self.suffix not in (".csv", ".tsv"):
            return None
        rows = self._first_rows(PREVIEW_ROWS + HEADER_AND_ONE_MORE_ROW)
        if not rows:
            return None

        header = []
        if _has_header(rows):
            header = _shorten_row(rows.pop(0))
        preview_rows = [_shorten_row(row) for row in rows[:PREVIEW_ROWS]]
        return Table(header, preview_rows, is_cut=len(rows) > PREVIEW_ROWS)

    @cached_property
    def entry_table(self) -> Table:
        """The table that an entry shows of a CSV or TSV file. A first row without a number is its header."""
        rows = self._first_rows(ENTRY_ROWS + HEADER_AND_ONE_MORE_ROW)
        column_count = max(map(len, rows), default=0)
        for row in rows:
            missing_count = column_count - len(row)
            row.extend([""] * missing_count)

        header = []
        if rows and not _has_numeral(rows[0]):
            header = rows.pop(0)
        return Table(header, rows[:ENTRY_ROWS], is_cut=len(rows) > ENTRY_ROWS)

    def _first_rows(self, count: int) -> list[list[str]]:
        """Return the first `count` non-empty rows of a CSV or TSV file."""
        text = self.content[:PREVIEW_BYTES].decode("utf-8-sig", errors="replace")
        delimiter = "\t" if self.suffix == ".tsv" else _guess_delimiter(text)
        return _parse_first_rows(text, delimiter, count)


def _parse_first_rows(text: str, delimiter: str, count: int) -> list[list[str]]:
    """Return the first `count` non-empty rows of CSV text."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    non_empty_rows = (row for row in reader if row)
    return list(islice(non_empty_rows, count))


def _guess_delimiter(text: str) -> str:
    """Return the first delimiter that splits the first rows into two or more even columns, or else a comma.

    Semicolons are tried before commas if the numbers seem to have decimal commas.
    """
    has_decimal_commas = DECIMAL_COMMA.search(text[:DECIMAL_COMMA_SAMPLE])
    delimiters = ["\t", ";", ","] if has_decimal_commas else ["\t", ",", ";"]
    for delimiter in delimiters:
        rows = _parse_first_rows(text, delimiter, PREVIEW_ROWS + HEADER_AND_ONE_MORE_ROW)
        cell_counts = {len(row) for row in rows}
        rows_are_equally_long = len(cell_counts) == 1
        if rows_are_equally_long and len(rows[0]) > 1:
            return delimiter
    return ","


def _shorten_row(row: list[str]) -> list[str]:
    """Return a row with long cells shortened and surplus columns replaced by an ellipsis."""
    cells = []
    for cell in row[:PREVIEW_COLUMNS]:
        if len(cell) > PREVIEW_CELL_LENGTH:
            cell = cell[:PREVIEW_CELL_LENGTH] + "…"
        cells.append(cell)
    if len(row) > PREVIEW_COLUMNS:
        cells.append("…")
    return cells


def _has_header(rows: list[list[str]]) -> bool:
    """Return whether the first row is a header.

    A header has no numerals itself, and it gives a title to at least one column that has some.
    """
    if _has_numeral(rows[0]):
        return False
    columns = zip(*rows, strict=False)
    titles_of_numeric_columns = (title for title, *cells in columns if _has_numeral(cells))
    return any(not _is_missing(title) for title in titles_of_numeric_columns)


def _has_numeral(cells: Iterable[str]) -> bool:
    return any(_is_numeral(cell) for cell in cells)


def _is_numeral(cell: str) -> bool:
    """Return whether a cell holds a number, a date or a truth value."""
    return bool(NUMERAL.fullmatch(cell.strip()))


def _is_missing(cell: str) -> bool:
    """Return whether a cell is empty, or has a word for a missing value such as `N/A`."""
    return bool(MISSING_VALUE.fullmatch(cell.strip()))
