"""Tells which format a script has, and lets the readers of that format divide it."""

import ast
import inspect
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from site_gen.read.demos.block import Block, lines_of
from site_gen.read.demos.docstring import Docstring, parse_docstring
from site_gen.read.demos.formats import exported, gallery, hidden, jupytext, markers, percent
from site_gen.read.demos.formats.blocks import LEADING_BLANK_LINES, Marker, SourceLines, blocks_between
from site_gen.read.demos.formats.title import without_title

# This matches `#!/usr/bin/env python` and `# -*- coding: utf-8 -*-`, which count only in lines 1 and 2.
SHEBANG_OR_ENCODING = re.compile(r"#!|#.*coding[:=]")
BOX_DRAWING_BARS = re.compile("[─━═]{2}")  # This matches the `──` of `# ── Title ──`.

MarkerFinder = Callable[[SourceLines], Iterable[Marker]]


@dataclass(frozen=True)
class ScriptLayout:
    """A script divided into its docstring and blocks."""

    is_notebook: bool
    docstring: Docstring
    blocks: tuple[Block, ...]
    thumbnail: int | None = None
    is_gallery: bool = False
    edits: tuple[hidden.LineEdit, ...] = ()  # These take the hidden Markdown out of the script.


def divide(source_lines: SourceLines, is_ipynb: bool, style: str | None) -> ScriptLayout:
    """Detect a script's format, and return its docstring and blocks.

    `style` is the demo's option of that name. The style `script` turns off notebook behaviour and the
    Sphinx-Gallery and Jupytext light formats, and the style `notebook` turns notebook behaviour on.
    """
    layout = _layout_as_typed(source_lines, is_ipynb, style)
    blocks, edits = hidden.without_hidden_text(layout.blocks, source_lines.front_matter)
    layout = replace(layout, blocks=blocks, edits=tuple(edits))
    if layout.is_notebook and not layout.is_gallery:
        return _with_title(layout)
    return layout


def behaves_as_notebook(style: str | None, is_from_jupyter: bool) -> bool:
    """Return whether a script behaves as under Jupyter. The demo's option `style` decides if it is set."""
    if style:
        return style == "notebook"
    return is_from_jupyter


def _layout_as_typed(source_lines: SourceLines, is_ipynb: bool, style: str | None) -> ScriptLayout:
    """Return a script's docstring and blocks, with nothing hidden from their text cells yet.

    Each format in turn takes its markers out of `source_lines`, so that no later one reads them again.
    """
    jupytext_header = jupytext.header_lines(source_lines.lines.items())
    first_statement_end = min(source_lines.statements, default=0)
    source_lines = source_lines.without([*_shebang_and_encoding_lines(source_lines), *jupytext_header])
    if jupytext_header:
        source_lines = jupytext.without_metadata(source_lines)
    block_markers, source_lines = _take_markers(source_lines, percent.text_cell_markers)

    # The first string is no docstring if it is a Markdown cell, or the value of a notebook's cell.
    docstring_text = ""
    is_exported = False
    if not is_ipynb:
        docstring_text, source_lines = _take_docstring(source_lines, first_statement_end)
        is_exported = any(exported.PROMPT.fullmatch(comment) for comment in source_lines.comments.values())
    is_from_jupyter = is_ipynb or bool(jupytext_header) or is_exported

    if not is_from_jupyter and style != "script":
        gallery_docstring = gallery.parse_docstring(docstring_text)
        if gallery_docstring:
            return _gallery_layout(source_lines, block_markers, gallery_docstring)

    docstring = parse_docstring(docstring_text)
    if is_exported:
        exported_markers, source_lines = _take_markers(source_lines, exported.cell_markers)
        block_markers += exported_markers
    block_markers += markers.cells_and_tags(source_lines.comments, docstring_tags=docstring.captions)

    # Light cells, and then titles, divide only a script that has no other markers.
    if jupytext_header and not block_markers and style != "script":
        block_markers, source_lines = _take_light_cell_markers(source_lines)
    if not block_markers:
        block_markers = markers.titles(source_lines.comments)

    blocks = tuple(blocks_between(block_markers, source_lines, docstring.captions))
    is_notebook = behaves_as_notebook(style, is_from_jupyter)
    return ScriptLayout(is_notebook, docstring, blocks)


def _shebang_and_encoding_lines(source_lines: SourceLines) -> list[int]:
    """Return the line numbers of a script's `#!` line and its declaration of an encoding, if it has them."""
    return [line for line in (1, 2) if SHEBANG_OR_ENCODING.match(source_lines.comments.get(line, ""))]


def _gallery_layout(
    source_lines: SourceLines, text_cell_markers: list[Marker], docstring: Docstring
) -> ScriptLayout:
    """Return the layout of a Sphinx-Gallery script, given the markers of its `# %% [markdown]` cells."""
    cell_markers, code_lines = _take_markers(source_lines, gallery.cell_markers)
    code_lines = code_lines.without(gallery.setting_lines(source_lines))
    tag_markers = markers.cells_and_tags(code_lines.comments, docstring_tags=())
    block_markers = text_cell_markers + cell_markers + tag_markers
    if not block_markers:
        # Here a title between plain rules is only a comment, and a figure goes on below it.
        comments = {line: text for line, text in code_lines.comments.items() if BOX_DRAWING_BARS.search(text)}
        block_markers = markers.titles(comments)
    blocks = list(blocks_between(block_markers, code_lines, captions={}))

    ignored_lines = list(gallery.ignored_lines(source_lines))
    if ignored_lines:
        # The script is cut a second time, without those lines, to get the code that a page shows.
        shortened_blocks = blocks_between(block_markers, code_lines.without(ignored_lines), captions={})
        for index, shortened_block in enumerate(shortened_blocks):
            blocks[index] = replace(blocks[index], shortened_code=shortened_block.code)

    block_starts = [block.line for block in blocks]
    for line in gallery.deferring_lines(source_lines):
        index = bisect_right(block_starts, line) - 1  # This is the block that holds the line.
        blocks[index] = replace(blocks[index], defers_figures=True)

    return ScriptLayout(
        is_notebook=True,
        docstring=docstring,
        blocks=tuple(blocks),
        thumbnail=gallery.thumbnail_index(source_lines),
        is_gallery=True,
    )


def _take_markers(source_lines: SourceLines, find_markers: MarkerFinder) -> tuple[list[Marker], SourceLines]:
    """Return the markers that `find_markers` finds, and the source lines that those markers leave."""
    block_markers = list(find_markers(source_lines))
    marker_lines: list[int] = []
    for marker in block_markers:
        marker_lines += marker.lines
    return block_markers, source_lines.without(marker_lines)


def _take_light_cell_markers(source_lines: SourceLines) -> tuple[list[Marker], SourceLines]:
    """Return the markers of Jupytext's light format, and the source lines without them and without `# -`."""
    cell_ends = jupytext.light_cell_ends(source_lines)
    block_markers, source_lines = _take_markers(source_lines, jupytext.light_cell_markers)
    return block_markers, source_lines.without(cell_ends)


def _take_docstring(source_lines: SourceLines, first_statement_end: int) -> tuple[str, SourceLines]:
    """Return the text of a script's docstring, or "" if it has none, and the source lines without it.

    `first_statement_end` is the last line of the script's first statement, which a text cell may have taken.
    """
    statement = source_lines.statements.get(first_statement_end)
    match statement:
        # A statement that starts further right follows another one and a semicolon.
        case ast.Expr(value=ast.Constant(value=str(text)), col_offset=0):
            # `cleandoc` takes quadratic time for blank lines at the start.
            docstring_text = inspect.cleandoc(LEADING_BLANK_LINES.sub("\n", text))
            return docstring_text, source_lines.without(lines_of(statement))
    return "", source_lines


def _with_title(layout: ScriptLayout) -> ScriptLayout:
    """Return the layout with a heading of its prose moved into its title, unless it has a title already."""
    if layout.docstring.title:
        return layout
    title, blocks = without_title(layout.blocks)
    docstring = replace(layout.docstring, title=title)
    return replace(layout, docstring=docstring, blocks=blocks)
