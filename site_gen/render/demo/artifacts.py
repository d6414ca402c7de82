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
PREVIEW_BYTES = 100_000
NUMERAL = re.compile(r"[-+$€]?\.?\d[\d.,:/ TZeE+%-]*|(?i:[-+]?inf|true|false)")
MISSING = re.compile(r"(?i:|-|\?|n/?a|nan|null|none)")


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    is_cut: bool


@dataclass(frozen=True)
class Artifact:
    name: str | None  # This is its path from the script. A figure that was only shown has none.
    address: str
    content: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.address).suffix.lower()

    @property
    def exact_address(self) -> str:
        """Where an input's very bytes are. An SVG that we change gets a copy that browsers only save."""
        is_changed = is_svg(self.address) and safe_svg(self.content) != self.content
        return self.address + ".bin" * is_changed

    @property
    def is_picture(self) -> bool:
        return self.suffix in PICTURES

    @property
    def pixels(self) -> tuple[int, ...] | None:
        """Width and height, so that the page does not jump while the picture loads."""
        is_png = self.content.startswith(b"\x89PNG") and len(self.content) >= 24
        return struct.unpack_from(">II", self.content, 16) if is_png else None

    @cached_property
    def table(self) -> Table | None:
        if self.suffix not in (".csv", ".tsv"):
            return None
        text = self.content[:PREVIEW_BYTES].decode("utf-8-sig", errors="replace")
        rows = _rows(text, "\t" if self.suffix == ".tsv" else _delimiter(text))
        if not rows:
            return None
        header = rows.pop(0) if _has_header(rows) else []
        return Table(_cut(header), [_cut(row) for row in rows[:TABLE_ROWS]], is_cut=len(rows) > TABLE_ROWS)


def _rows(text: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    return list(islice(filter(None, reader), TABLE_ROWS + 2))


def _delimiter(text: str) -> str:
    """The first that gives each row as many cells. Between digits, commas may be decimal ones."""
    has_decimal_commas = re.search(r"(?m)^-?\d+,\d+;|;-?\d+,\d+(?:;|\s*$)", text[:2000])
    for delimiter in "\t;," if has_decimal_commas else "\t,;":
        if len(widths := set(map(len, _rows(text, delimiter)))) == 1 and widths != {1}:
            return delimiter
    return ","


def _cut(row: list[str]) -> list[str]:
    cells = [cell if len(cell) <= CELL_LENGTH else f"{cell[:CELL_LENGTH]}…" for cell in row[:TABLE_COLUMNS]]
    return cells + ["…"] * (len(row) > TABLE_COLUMNS)


def _has_header(rows: list[list[str]]) -> bool:
    """A header shows itself by words above numbers or dates. In doubt, there is none."""
    first, *rest = ([cell.strip() for cell in row] for row in rows)
    columns = [
        column for column in zip(first, *rest, strict=False) if any(map(NUMERAL.fullmatch, column[1:]))
    ]
    is_named = any(not MISSING.fullmatch(column[0]) for column in columns)
    return is_named and not any(map(NUMERAL.fullmatch, first))
