"""Tabular material as pipe tables, whose first row is the header."""

import re
from collections.abc import Iterator

from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import PipeTable, RawMarkdown
from site_gen.latex.scan.source import Call, Source, substitute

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
    column_count = max(map(len, rows))
    column_types = _columns(node.args[-1]).ljust(column_count)[:column_count]
    rulers = [RULERS.get(column_type, "---") for column_type in column_types]
    header, *body_rows = rows
    grid = []
    for row in (header, rulers, *body_rows):
        empty_cells = [""] * (column_count - len(row))
        grid.append(row + empty_cells)
    widths = [min(MAX_PADDING, max(map(len, column))) for column in zip(*grid, strict=True)]
    lines = []
    for row in grid:
        padded_cells = map(str.ljust, row, widths)
        lines.append(f"| {' | '.join(padded_cells)} |")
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
            row.append(converter.inline(body[start : node.start]))
            row += [""] * (span - 1)
            start, span = node.end, 1
            if node.name != "<&>":
                yield row
                row = []
    yield [*row, converter.inline(body[start:])]


def _columns(preamble: Source) -> str:
    """Return one letter for each column of a preamble such as `l|*{2}{c}@{}p{3cm}`."""

    def repetition(call: Call) -> str:
        times, columns = call.args
        return columns.text * _count(times)

    # Each star is spelled as a command, so that `substitute` can read its arguments.
    with_commands = preamble.rewritten(preamble.text.replace("*", r"\repeat"))
    text = substitute(with_commands, {"repeat": "{{"}, repetition).text
    without_groups = re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", "", text)
    return "".join(filter(str.isalpha, without_groups))


def _count(number: Source) -> int:
    """Return a typed number of columns, at most `MAX_COLUMNS`, or 1 if it is not a number."""
    return min(int(number.word), MAX_COLUMNS) if number.word.isdecimal() else 1
