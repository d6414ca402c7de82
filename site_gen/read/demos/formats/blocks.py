"""What all readers share: a script's lines, the markers among them, and the blocks between the markers."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

SETUP = "setup"


@dataclass(frozen=True)
class Note:
    """Prose between code, as it was typed. It is parsed when a page needs it."""

    text: str
    line: int
    is_rst: bool = False  # Otherwise it is Markdown.


@dataclass(frozen=True)
class Marker:
    lines: range  # These lines start a block, and are not part of its code.
    name: str | None = None
    words: str = ""
    note: Note | None = None
    is_tag: bool = False  # Its name is short for the author, like `B-fit`, and is not meant for readers.
    may_raise: bool = False


@dataclass(frozen=True)
class Block:
    name: str
    line: int  # Its marker starts here.
    heading: str
    caption: str
    code: str
    is_named: bool  # Its name comes from its marker, not from its number.
    note: Note | None
    statements: range  # Its code runs from the first of these lines to the last.
    has_value: bool  # It ends in an expression with no `;` after it, which Jupyter would display.
    may_raise: bool
    shortened: str | None = None  # A page shows this in place of the code, if the script asks to hide a part.

    @property
    def shown_code(self) -> str:
        return self.code if self.shortened is None else self.shortened


@dataclass(frozen=True)
class SourceLines:
    """The part of a script that no reader has claimed yet."""

    lines: dict[int, str]
    comments: dict[int, str]  # These stand in column 0, between top-level statements.
    statements: dict[int, ast.stmt]  # They are named by their last lines.

    @classmethod
    def of(cls, source: str, tree: ast.Module) -> "SourceLines":
        lines = dict(enumerate(source.split("\n"), start=1))
        in_code = {line for statement in tree.body for line in lines_of(statement)}
        comments = {n: line.rstrip() for n, line in lines.items() if line[:1] == "#" and n not in in_code}
        return cls(lines, comments, {lines_of(statement)[-1]: statement for statement in tree.body})

    def without(self, claimed: Iterable[int]) -> "SourceLines":
        if not (gone := set(claimed)):
            return self
        return replace(
            self,
            lines={n: line for n, line in self.lines.items() if n not in gone},
            comments={n: line for n, line in self.comments.items() if n not in gone},
            statements={n: statement for n, statement in self.statements.items() if n not in gone},
        )

    def is_blank(self, line: int) -> bool:
        return line in self.lines and not self.lines[line].strip()

    def uncommented(self, lines: range) -> str:
        return "\n".join(re.sub("^# ?", "", self.lines.get(line, "")) for line in lines)


def lines_of(statement: ast.stmt) -> range:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
    return range(first, (statement.end_lineno or first) + 1)


def blocks_between(markers: list[Marker], listing: SourceLines, captions: dict[str, str]) -> Iterator[Block]:
    """The first block is always `setup`, even when it is empty."""
    markers = [Marker(range(1, 1), SETUP), *sorted(markers, key=lambda marker: marker.lines.start)]
    ends = [marker.lines.start for marker in markers[1:]] + [max(listing.lines, default=0) + 1]
    last_lines = list(listing.statements)
    for number, (marker, end) in enumerate(zip(markers, ends, strict=True)):
        body = "\n".join(listing.lines[n] for n in range(marker.lines.stop, end) if n in listing.lines)
        own = last_lines[bisect_left(last_lines, marker.lines.stop) : bisect_left(last_lines, end)]
        name = marker.name or f"block-{number}"
        yield Block(
            name=name,
            line=marker.lines.start,
            heading=_heading(marker),
            caption=captions.get(name) or marker.words,
            code=re.sub(r"\A\s*\n", "", body).rstrip(),
            is_named=bool(marker.name),
            note=marker.note,
            statements=range(lines_of(listing.statements[own[0]])[0], own[-1] + 1) if own else range(0),
            has_value=bool(own) and _has_value(listing.statements[own[-1]], listing.lines[own[-1]]),
            may_raise=marker.may_raise,
        )


def _heading(marker: Marker) -> str:
    """A tag gives way to the marker's words. Without any, `B-fit_line` reads "Fit line", and `P3` nothing."""
    if marker.words or not marker.is_tag:
        return marker.words
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\b[BP](?:-|\d+[a-z]?\b)", " ", marker.name or "")))
    return words[:1].upper() + words[1:] if re.search(r"[^\W\d]{2}", words) else ""


def _has_value(statement: ast.stmt, last_line: str) -> bool:
    rest = last_line.encode()[statement.end_col_offset :]
    return isinstance(statement, ast.Expr) and not rest.lstrip().startswith(b";")
