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
    # A cell's text may be a string that stands alone as a statement.
    bare_literals = _lines_of_bare_literals(source_lines)
    for line, marker, is_raw in _text_cell_openings(source_lines):
        text_start = line + 1
        while source_lines.is_blank(text_start):
            text_start += 1
        text, cell_end = _read_cell_text(source_lines, text_start, bare_literals)

        note = None
        if text.strip():
            is_shown = not is_raw and marker.tags.visibility("input") != "removed"
            note = Note(text, text_start, is_shown=is_shown)
        yield replace(marker, lines=range(line, cell_end), note=note)


def _text_cell_openings(source_lines: SourceLines) -> Iterator[tuple[int, Marker, bool]]:
    """Yield the line of each `# %% [markdown]` or `# %% [raw]`, its marker, and whether it is raw."""
    for line, comment in source_lines.comments.items():
        cell_type = markers.TEXT_CELL_LABEL.search(comment)
        if not cell_type:
            continue
        marker = markers.parse_cell_marker(comment)  # This is None unless the comment starts with `# %%`.
        if marker:
            is_raw = cell_type.group() == "[raw]"
            yield line, marker, is_raw


def _lines_of_bare_literals(source_lines: SourceLines) -> dict[int, range]:
    """Return the lines of each statement that is only a literal, such as a string, keyed by the first."""
    literal_lines = {}
    for statement in source_lines.statements_by_last_line.values():
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            literal_lines[statement.lineno] = lines_of(statement)
    return literal_lines


def _read_cell_text(
    source_lines: SourceLines, first_line: int, bare_literals: dict[int, range]
) -> tuple[str, int]:
    """Return the text of a cell, and the number of the line after it.

    The text is the triple-quoted string that starts on `first_line`, or else the comments from there on.
    `bare_literals` has the line numbers of each statement that is only a literal, keyed by the first.
    """
    if first_line in bare_literals:
        literal_lines = bare_literals[first_line]
        code = "\n".join(source_lines.lines[number] for number in literal_lines).rstrip()
        text = _text_in_triple_quotes(code)
        if text is not None:
            return text, literal_lines.stop

    cell_end = _end_of_comment_cell(source_lines, first_line)
    return source_lines.comment_text(range(first_line, cell_end)), cell_end


def _text_in_triple_quotes(code: str) -> str | None:
    """Return the "Text" of the code `'''Text'''`, or None if the code is no triple-quoted string."""
    opening = STRING_START.match(code)
    if not opening or not code.endswith(opening["quotes"]):
        return None
    text_end = len(code) - len(opening["quotes"])
    return code[opening.end() : text_end]


def _end_of_comment_cell(source_lines: SourceLines, first_line: int) -> int:
    """Return the number of the line after the text cell whose comments start on `first_line`.

    The cell goes on over comments and blank lines, apart from those that open the next block.
    """
    end = first_line
    while _may_be_cell_text(source_lines, end):
        end += 1
    later_lines = range(first_line + 1, end)

    if source_lines.is_code(end):
        # The code's block starts at the first paragraph that opens with `# -----` or with `# [B1]`.
        for line in later_lines:
            is_rule = _opens_paragraph_with_rule(source_lines, line)
            if is_rule or _opens_paragraph_with_tag(source_lines, line):
                return line
        return end

    # The cell reaches the next `# %%` or the end of the file. A lone `# -----` just before that is left out.
    if later_lines and _opens_paragraph_with_rule(source_lines, later_lines[-1]):
        return later_lines[-1]
    return end


def _opens_paragraph_with_rule(source_lines: SourceLines, line: int) -> bool:
    """Return whether the line with this number follows a blank line, and is a comment such as `# -----`."""
    comment = source_lines.comments.get(line, "")
    return source_lines.is_blank(line - 1) and bool(markers.RULE.fullmatch(comment))


def _opens_paragraph_with_tag(source_lines: SourceLines, line: int) -> bool:
    """Return whether the line with this number follows a blank line, and is a comment such as `# [B1]`."""
    comment = source_lines.comments.get(line, "")
    return source_lines.is_blank(line - 1) and bool(markers.parse_tag_marker(comment))


def _may_be_cell_text(source_lines: SourceLines, line: int) -> bool:
    """Return whether the line with this number is blank, or is a comment other than `# %%`."""
    if line in source_lines.comments:
        return not markers.CELL_MARKER.fullmatch(source_lines.comments[line])
    return source_lines.is_blank(line)
