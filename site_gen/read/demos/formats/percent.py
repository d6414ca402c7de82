"""The text cells of the percent format, which Jupytext, VS Code and Spyder write: `# %% [markdown]`."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from site_gen.read.demos.block import Note, lines_of
from site_gen.read.demos.formats import markers
from site_gen.read.demos.formats.blocks import Marker, SourceLines

QUOTES = re.compile(r"""\s*[rRuU]?("{3}|'{3})""")


def text_cells(listing: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each Markdown or raw cell, whose text is in comments or in one string.

    A raw cell is meant for another program, so its note is not shown.
    """
    strings = {
        statement.lineno: lines_of(statement)
        for statement in listing.statements.values()
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    }
    for line, comment in listing.comments.items():
        kind = markers.TEXT_CELL.search(comment)
        marker = markers.cell(comment) if kind else None
        if not kind or not marker:
            continue
        first = line + 1
        while listing.is_blank(first):
            first += 1
        typed = "\n".join(listing.lines[n] for n in strings.get(first, ())).rstrip()
        if (quotes := QUOTES.match(typed)) and typed.endswith(quotes[1]):
            text = typed[quotes.end() : -3]
            end = strings[first].stop
        else:
            end = _end_of_comments(listing, first)
            text = listing.uncommented(range(first, end))
        is_shown = kind[0] != "[raw]" and marker.tags.visibility("input") != "removed"
        note = Note(text, first, is_shown=is_shown) if text.strip() else None
        yield replace(marker, lines=range(line, end), note=note)


def _end_of_comments(listing: SourceLines, first: int) -> int:
    """Return the number of the line after the text cell whose comments start on line `first`.

    Inside a cell, `# [B1]` is text. Such a tag is a marker only after a blank line, with code still to come.
    """
    comments = listing.comments

    def is_text(line: int) -> bool:
        if line in comments:
            return not markers.CELL.fullmatch(comments[line])
        return listing.is_blank(line)

    end = first
    while is_text(end):
        end += 1
    code_follows = end in listing.lines and end not in comments
    for line in range(first + 1, end):
        if line not in comments or not listing.is_blank(line - 1):
            continue
        is_rule = markers.RULE.fullmatch(comments[line])
        if code_follows and (is_rule or markers.tag(comments[line])):
            return line
        if is_rule and line == end - 1:
            return line
    return end
