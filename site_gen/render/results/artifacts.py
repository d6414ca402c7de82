"""A file that a demo read, wrote or showed, and what a page can show of it."""

import csv
import io
import re
import struct
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from site_gen.render.safe_svg import is_svg, safe_svg
from site_gen.run.worker.protocol import PICTURES

TABLE_ROWS, TABLE_COLUMNS, CELL_LENGTH = 5, 12, 60
ENTRY_ROWS = 50  # An entry shows at most this many rows of a file.
PREVIEW_BYTES = 100_000
SOUNDS = {".wav": "audio/wav", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".flac": "audio/flac"}
NUMERAL = re.compile(r"[-+$€]?\.?\d[\d.,:/ TZeE+%-]*|(?i:[-+]?inf|true|false)")
MISSING = re.compile(r"(?i:|-|\?|n/?a|nan|null|none)")


@dataclass(frozen=True)
class Table:
    """The first rows of a CSV or TSV file. `is_cut` says whether the file has more."""

    header: list[str]
    rows: list[list[str]]
    is_cut: bool

    @cached_property
    def alignments(self) -> list[str]:
        """The side to which each column is aligned, which for numbers is the right."""
        alignments = []
        for column in zip(*self.rows or [self.header], strict=False):
            cells = [cell.strip() for cell in column if not MISSING.fullmatch(cell.strip())]
            alignments.append("right" if all(map(NUMERAL.fullmatch, cells)) else "left")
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
        """The address of an input's unchanged bytes.

        An SVG that sanitizing changes gets a `.bin` copy, which browsers only download.
        """
        is_changed = is_svg(self.address) and safe_svg(self.content) != self.content
        return f"{self.address}.bin" if is_changed else self.address

    @property
    def is_picture(self) -> bool:
        return self.suffix in PICTURES

    @property
    def is_sound(self) -> bool:
        return self.suffix in SOUNDS

    @property
    def pixels(self) -> tuple[int, ...] | None:
        """The width and height of a PNG, or else None. With them, the page does not jump while loading."""
        is_png = self.content.startswith(b"\x89PNG") and len(self.content) >= 24
        return struct.unpack_from(">II", self.content, 16) if is_png else None

    @cached_property
    def table(self) -> Table | None:
        """A preview of a CSV or TSV file, or None for an empty file or any other kind."""
        if self.suffix not in (".csv", ".tsv"):
            return None
        rows = self._first_rows(TABLE_ROWS + 2)
        if not rows:
            return None
        header = rows.pop(0) if _has_header(rows) else []
        return Table(_cut(header), [_cut(row) for row in rows[:TABLE_ROWS]], is_cut=len(rows) > TABLE_ROWS)

    @cached_property
    def entry_table(self) -> Table:
        """The table that an entry shows of a CSV or TSV file. A first row without a number is its header."""
        rows = self._first_rows(ENTRY_ROWS + 2)
        width = max(map(len, rows), default=0)
        rows = [row + [""] * (width - len(row)) for row in rows]
        has_header = bool(rows) and not any(NUMERAL.fullmatch(cell.strip()) for cell in rows[0])
        header = rows.pop(0) if has_header else []
        return Table(header, rows[:ENTRY_ROWS], is_cut=len(rows) > ENTRY_ROWS)

    def _first_rows(self, count: int) -> list[list[str]]:
        text = self.content[:PREVIEW_BYTES].decode("utf-8-sig", errors="replace")
        return _rows(text, "\t" if self.suffix == ".tsv" else _delimiter(text), count)


def _rows(text: str, delimiter: str, count: int = TABLE_ROWS + 2) -> list[list[str]]:
    """Return the first few non-empty rows of CSV text."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    return list(islice(filter(None, reader), count))


def _delimiter(text: str) -> str:
    """Return the first delimiter that gives all rows the same number of cells, or else a comma.

    Semicolons are tried before commas if the numbers seem to have decimal commas.
    """
    has_decimal_commas = re.search(r"(?m)^-?\d+,\d+;|;-?\d+,\d+(?:;|\s*$)", text[:2000])
    for delimiter in "\t;," if has_decimal_commas else "\t,;":
        if len(widths := set(map(len, _rows(text, delimiter)))) == 1 and widths != {1}:
            return delimiter
    return ","


def _cut(row: list[str]) -> list[str]:
    """Return a row with long cells shortened and surplus columns replaced by an ellipsis."""
    cells = [cell if len(cell) <= CELL_LENGTH else f"{cell[:CELL_LENGTH]}…" for cell in row[:TABLE_COLUMNS]]
    if len(row) > TABLE_COLUMNS:
        cells.append("…")
    return cells


def _has_header(rows: list[list[str]]) -> bool:
    """Return whether the first row is a header, which shows by words above numbers or dates."""
    stripped = [list(map(str.strip, row)) for row in rows]
    if any(map(NUMERAL.fullmatch, stripped[0])):
        return False
    for top, *below in zip(*stripped, strict=False):
        if any(map(NUMERAL.fullmatch, below)) and not MISSING.fullmatch(top):
            return True
    return False
