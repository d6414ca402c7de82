"""Tabular material as pipe tables, whose first row is the header."""

import re
from collections.abc import Iterator

from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import PipeTable, RawMarkdown
from site_gen.latex.scan.source import Call, Source, substitute

rule = Rules()

DELIMITER_BY_COLUMN_TYPE = {"c": ":-:", "r": "--:"}
MAX_PADDING = 30  # Cells are padded to the width of their column, but to no more characters than this.
MAX_COLUMNS = 99
ROW_ENDS = ("\\", "tabularnewline")  # These are the names of the nodes for `\\` and `\tabularnewline`.
CELL_SEPARATOR = "<&>"  # This is the name of the node for `&`.
BRACE_GROUP = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")  # This matches `{3cm}` and `{\hspace{1em}}`.


@rule("{tabular} {longtable}", "[{")
@rule("{tabular*} {tabularx} {tabulary}", "{[{")
def convert_tabular(converter: Converter, node: Node) -> Pieces:
    """Convert a table to a pipe table, without its empty rows."""
    rows = [row for row in _convert_rows(converter, node.body) if any(row)]
    if not rows:
        return []

    column_count = max(map(len, rows))
    column_spec = node.args[-1]
    delimiter_row = _delimiter_row(column_spec, column_count)
    header, *body_rows = rows
    table = _format_pipe_table([header, delimiter_row, *body_rows], column_count)

    # A caption or another table's cell cannot hold a table, and shows this line instead.
    one_line = "; ".join(" ".join(row) for row in rows)
    return [PipeTable(table, inline=RawMarkdown(one_line, plain=one_line))]


def _delimiter_row(column_spec: Source, column_count: int) -> list[str]:
    """Return the cells below a pipe table's header, which align its columns: `lr` gives `---` and `--:`."""
    # The rows may have fewer or more cells than the table declares.
    declared_types = _column_types(column_spec)[:column_count]
    column_types = declared_types.ljust(column_count, "l")
    return [DELIMITER_BY_COLUMN_TYPE.get(column_type, "---") for column_type in column_types]


def _format_pipe_table(rows: list[list[str]], column_count: int) -> str:
    """Return rows of cells as lines such as `| a | b |`, padded so that the columns line up."""
    full_rows = []
    for row in rows:
        empty_cells = [""] * (column_count - len(row))
        full_rows.append(row + empty_cells)

    widths = []
    for column in zip(*full_rows, strict=True):
        longest_cell_length = max(map(len, column))
        widths.append(min(longest_cell_length, MAX_PADDING))

    lines = []
    for row in full_rows:
        padded_cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("| " + " | ".join(padded_cells) + " |")
    return "\n".join(lines)


@rule("multicolumn", "{{{")
@rule("multirow", "[{[{[{")
@rule("makecell thead shortstack", "[{")
def convert_cell(converter: Converter, node: Node) -> Pieces:
    """Convert the content of a command that spans or formats a cell."""
    return converter.convert(node.content)


def _convert_rows(converter: Converter, body: Source) -> Iterator[list[str]]:
    """Yield each row of a table as cells of Markdown. A spanning cell is followed by empty ones."""
    row: list[str] = []
    cell_start = 0
    column_span = 1
    for node in converter.parse(body):
        ends_row = node.name in ROW_ENDS
        ends_cell = ends_row or node.name == CELL_SEPARATOR
        if node.name == "multicolumn":
            count, _alignment, _text = node.args
            column_span = _parse_count(count)
        if ends_cell:
            row.append(converter.to_inline_markdown(body[cell_start : node.start]))
            row += [""] * (column_span - 1)
            cell_start = node.end
            column_span = 1
        if ends_row:
            yield row
            row = []

    last_cell = converter.to_inline_markdown(body[cell_start:])
    yield [*row, last_cell]


def _column_types(column_spec: Source) -> str:
    """Return one letter for each column that a table declares: `l|*{2}{c}@{}p{3cm}` gives `lccp`."""

    def repeat_columns(call: Call) -> str:
        count, columns = call.args
        return columns.text * _parse_count(count)

    # `substitute` finds only commands, so *{2}{c} is first spelled as \repeat{2}{c}.
    spec_with_commands = Source(column_spec.text.replace("*", r"\repeat"), column_spec.place)
    signatures = {"repeat": "{{"}  # The command has two arguments in braces.
    expanded_spec = substitute(spec_with_commands, signatures, repeat_columns).text
    spec_without_groups = BRACE_GROUP.sub("", expanded_spec)
    return "".join(char for char in spec_without_groups if char.isalpha())


def _parse_count(number: Source) -> int:
    """Return a typed number of columns, at most `MAX_COLUMNS`, or 1 if it is not a number."""
    if not number.collapsed_text.isdecimal():
        return 1
    return min(int(number.collapsed_text), MAX_COLUMNS)
