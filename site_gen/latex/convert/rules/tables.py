"""Tabular material as pipe tables, whose first row is the header."""

import re
from collections.abc import Iterator

from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import PipeTable, RawMarkdown
from site_gen.latex.scan.source import Source, substitute

rule = Rules()

RULERS = {"c": ":-:", "r": "--:"}
MAX_PADDING = 30
MAX_COLUMNS = 99


@rule("{tabular} {longtable}", "[{")
@rule("{tabular*} {tabularx} {tabulary}", "{[{")
def tabular(converter: Converter, node: Node) -> Pieces:
    rows = [row for row in _rows(converter, node.body) if any(row)]
    if not rows:
        return []
    count = max(map(len, rows))
    rulers = [RULERS.get(column, "---") for column in _columns(node.args[-1]).ljust(count)[:count]]
    grid = [row + [""] * (count - len(row)) for row in (rows[0], rulers, *rows[1:])]
    widths = [min(MAX_PADDING, max(map(len, column))) for column in zip(*grid, strict=True)]
    lines = (f"| {' | '.join(map(str.ljust, row, widths))} |" for row in grid)
    flat = "; ".join(" ".join(row) for row in rows)
    return [PipeTable("\n".join(lines), RawMarkdown(flat, flat))]


@rule("multicolumn", "{{{")
@rule("multirow", "[{[{[{")
@rule("makecell thead shortstack", "[{")
def cell(converter: Converter, node: Node) -> Pieces:
    """Convert the content of a command that spans or formats a cell."""
    return converter.convert(node.content)


def _rows(converter: Converter, body: Source) -> Iterator[list[str]]:
    """Yield each row of a table as cells of Markdown. A spanning cell is followed by empty ones."""
    row: list[str] = []
    start, span = 0, 1
    for node in converter.nodes(body):
        if node.name == "multicolumn":
            span = _count(node.args[0])
        elif node.name in ("<&>", "\\", "tabularnewline"):
            row += [converter.inline(body[start : node.start]), *[""] * (span - 1)]
            start, span = node.end, 1
            if node.name != "<&>":
                yield row
                row = []
    yield [*row, converter.inline(body[start:])]


def _columns(preamble: Source) -> str:
    """Return one letter for each column of a preamble such as `l|*{2}{c}@{}p{3cm}`."""
    repeated = Source(preamble.text.replace("*", r"\repeat"), preamble.place)
    text = substitute(repeated, {"repeat": "{{"}, lambda call: call.args[1].text * _count(call.args[0])).text
    return "".join(filter(str.isalpha, re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", "", text)))


def _count(number: Source) -> int:
    """Return a typed number of columns, at most `MAX_COLUMNS`, or 1 if it is not a number."""
    return min(int(number.word), MAX_COLUMNS) if number.word.isdecimal() else 1
