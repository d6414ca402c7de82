"""The text cells of the percent format, which Jupytext, VS Code and Spyder write: `# %% [markdown]`."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from site_gen.read.demos.block import Note, lines_of
from site_gen.read.demos.formats import markers
from site_gen.read.demos.formats.blocks import Marker, SourceLines

STRING_START = re.compile(r"""\s*[rRuU]?(?P<quotes>"{3}|'{3})""")  # This matches the `r'''` of `r'''Text`.


def text_cell_markers(source_lines: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each Markdown or raw cell, whose text is in comments or in one string.

    A raw cell is meant for another program, so its note is not shown.
    """
    constant_lines = _lines_of_constants(source_lines)
    for line, comment in source_lines.comments.items():
        label = markers.TEXT_CELL_LABEL.search(comment)
        if not label:
            continue
        marker = markers.parse_cell_marker(comment)
        if not marker:
            continue

        text_start = line + 1
        while source_lines.is_blank(text_start):
            text_start += 1
        text, cell_end = _read_cell_text(source_lines, text_start, constant_lines)

        note = None
        if text.strip():
            is_shown = label.group() != "[raw]" and marker.tags.visibility("input") != "removed"
            note = Note(text, text_start, is_shown=is_shown)
        yield replace(marker, lines=range(line, cell_end), note=note)


def _lines_of_constants(source_lines: SourceLines) -> dict[int, range]:
    """Return the lines of each statement that is only a constant, such as a string, keyed by the first."""
    constant_lines = {}
    for statement in source_lines.statements.values():
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            constant_lines[statement.lineno] = lines_of(statement)
    return constant_lines


def _read_cell_text(
    source_lines: SourceLines, first_line: int, constant_lines: dict[int, range]
) -> tuple[str, int]:
    """Return the text of a cell, from one string or else from comments, and the number of the line after it.

    `constant_lines` is the result of `_lines_of_constants`.
    """
    if first_line in constant_lines:
        numbers = constant_lines[first_line]
        code = "\n".join(source_lines.lines[number] for number in numbers).rstrip()
        opening = STRING_START.match(code)
        if opening and code.endswith(opening["quotes"]):
            text_end = len(code) - len(opening["quotes"])
            return code[opening.end() : text_end], numbers.stop

    cell_end = _end_of_comment_cell(source_lines, first_line)
    return source_lines.comment_text(range(first_line, cell_end)), cell_end


def _end_of_comment_cell(source_lines: SourceLines, first_line: int) -> int:
    """Return the number of the line after the text cell whose comments start on `first_line`.

    Inside a cell, `# [B1]` is text. Such a tag, or a rule, starts the next block only if it follows a blank
    line and code is still to come.
    """
    comments = source_lines.comments
    end = first_line
    while _may_be_cell_text(source_lines, end):
        end += 1
    code_follows = end in source_lines.lines and end not in comments

    for line in range(first_line + 1, end):
        starts_paragraph = line in comments and source_lines.is_blank(line - 1)
        if not starts_paragraph:
            continue
        is_rule = markers.RULE.fullmatch(comments[line])
        if code_follows and (is_rule or markers.parse_tag_marker(comments[line])):
            return line
        if is_rule and line == end - 1:  # A rule right above the next `# %%` belongs to that marker.
            return line
    return end


def _may_be_cell_text(source_lines: SourceLines, line: int) -> bool:
    """Return whether the line with this number is blank, or is a comment other than `# %%`."""
    if line in source_lines.comments:
        return not markers.CELL_MARKER.fullmatch(source_lines.comments[line])
    return source_lines.is_blank(line)
