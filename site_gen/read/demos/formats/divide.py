"""Tells which format a script has, and lets the readers of that format divide it."""

import ast
import inspect
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from site_gen.read.demos.block import Block, lines_of
from site_gen.read.demos.docstring import Docstring, parse_docstring
from site_gen.read.demos.formats import exported, gallery, hidden, jupytext, markers, percent, quarto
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
    hiding_edits: tuple[hidden.LineEdit, ...] = ()  # These take the hidden Markdown out of the script.


def divide(source_lines: SourceLines, is_ipynb: bool, style: str | None) -> ScriptLayout:
    """Detect a script's format, and return its docstring and blocks.

    `style` is an option in the demo's entry. With "notebook", the script behaves as under Jupyter. With
    "script" it does not, and neither Sphinx-Gallery's format nor Jupytext's light format is looked for.
    """
    layout = _detect_format_and_divide(source_lines, is_ipynb, style)
    layout = _without_hidden_markdown(layout, source_lines.front_matter)
    # A notebook's title may be in its Markdown, while Sphinx-Gallery always has it in the docstring.
    if layout.is_notebook and not layout.is_gallery:
        return _with_title(layout)
    return layout


def behaves_as_notebook(style: str | None, is_from_jupyter: bool) -> bool:
    """Return whether a script behaves as under Jupyter. The demo's option `style` decides if it is set."""
    if style:
        return style == "notebook"
    return is_from_jupyter


def _without_hidden_markdown(layout: ScriptLayout, front_matter: quarto.Options) -> ScriptLayout:
    """Return a layout whose blocks lack the Markdown that their authors hid.

    Its `hiding_edits` say how to take the same text out of the script's source.
    """
    public_blocks, hiding_edits = hidden.without_hidden_text(layout.blocks, front_matter)
    return replace(layout, blocks=public_blocks, hiding_edits=tuple(hiding_edits))


def _detect_format_and_divide(source_lines: SourceLines, is_ipynb: bool, style: str | None) -> ScriptLayout:
    """Return a script's docstring and blocks, as the rules of its format give them.

    `style` is an option in the demo's entry. With "script", two formats are not looked for:
    Sphinx-Gallery's, and Jupytext's light format.
    """
    jupytext_header = jupytext.header_lines(source_lines.lines.items())
    docstring_text, text_cell_markers, code_lines = _take_prose(source_lines, jupytext_header, is_ipynb)
    is_exported = not is_ipynb and exported.has_prompts(code_lines)
    is_from_jupyter = is_ipynb or is_exported or bool(jupytext_header)

    if not is_from_jupyter and style != "script":
        gallery_docstring = gallery.parse_docstring(docstring_text)
        if gallery_docstring:
            return _gallery_layout(code_lines, text_cell_markers, gallery_docstring)

    docstring = parse_docstring(docstring_text)
    if is_exported:
        blocks = _exported_blocks(code_lines, text_cell_markers, docstring.captions)
    else:
        # In Jupytext's light format, blank lines are enough to divide cells.
        allows_light_format = bool(jupytext_header) and style != "script"
        blocks = _cut_into_blocks(code_lines, text_cell_markers, docstring.captions, allows_light_format)
    return ScriptLayout(behaves_as_notebook(style, is_from_jupyter), docstring, blocks)


def _exported_blocks(
    source_lines: SourceLines, text_cell_markers: list[Marker], captions_by_tag: dict[str, str]
) -> tuple[Block, ...]:
    """Return the blocks of a notebook that Jupyter has exported as a script, with prompts like `# In[1]:`."""
    exported_markers, code_lines = _take_markers(source_lines, exported.cell_markers)
    notebook_markers = text_cell_markers + exported_markers
    return _cut_into_blocks(code_lines, notebook_markers, captions_by_tag, allows_light_format=False)


def _take_prose(
    whole_script: SourceLines, jupytext_header: range, is_ipynb: bool
) -> tuple[str, list[Marker], SourceLines]:
    """Return a script's docstring, the markers of its `# %% [markdown]` cells, and the lines that are left.

    Those lines also lack the file's metadata, such as `jupytext_header`.
    """
    remaining_lines = _without_file_metadata(whole_script, jupytext_header)
    text_cell_markers, remaining_lines = _take_markers(remaining_lines, percent.text_cell_markers)
    if is_ipynb:  # In an .ipynb file, a string at the top is the value of a cell, and no docstring.
        return "", text_cell_markers, remaining_lines

    # Only the first statement of the whole script can be its docstring.
    docstring_text, remaining_lines = _take_docstring(remaining_lines, _first_statement_end(whole_script))
    return docstring_text, text_cell_markers, remaining_lines


def _first_statement_end(source_lines: SourceLines) -> int:
    """Return the number of the line on which the first statement ends, or 0 if there is no statement."""
    last_lines = source_lines.statements_by_last_line.keys()
    return min(last_lines, default=0)


def _cut_into_blocks(
    source_lines: SourceLines,
    notebook_markers: list[Marker],
    captions_by_tag: dict[str, str],
    allows_light_format: bool,
) -> tuple[Block, ...]:
    """Return a script's blocks, which start at each `# %%` or `# [tag]`, and at the `notebook_markers`.

    Those are the markers of text cells and of `# In[1]:` prompts. `captions_by_tag` comes from the docstring.
    """
    own_markers = markers.cells_and_tags(source_lines.comments, docstring_tags=captions_by_tag.keys())
    block_markers = notebook_markers + own_markers
    if block_markers:
        return tuple(blocks_between(block_markers, source_lines, captions_by_tag))
    fallback_markers, remaining_lines = _take_fallback_markers(source_lines, allows_light_format)
    return tuple(blocks_between(fallback_markers, remaining_lines, captions_by_tag))


def _without_file_metadata(source_lines: SourceLines, jupytext_header: range) -> SourceLines:
    """Return the source lines without the `#!` line, the encoding, and Jupytext's header and metadata."""
    source_lines = source_lines.without([*_shebang_and_encoding_lines(source_lines), *jupytext_header])
    if jupytext_header:
        return jupytext.without_metadata(source_lines)
    return source_lines


def _take_fallback_markers(
    source_lines: SourceLines, allows_light_format: bool
) -> tuple[list[Marker], SourceLines]:
    """Return the markers for a script that has no others, and the source lines that are left.

    These are the cells of Jupytext's light format, or else titles such as `# ── Title ──`.
    """
    if allows_light_format:
        light_markers, source_lines = _take_light_cell_markers(source_lines)
        if light_markers:
            return light_markers, source_lines
    return markers.titles(source_lines.comments), source_lines


def _shebang_and_encoding_lines(source_lines: SourceLines) -> list[int]:
    """Return the line numbers of a script's `#!` line and its declaration of an encoding, if it has them."""
    return [line for line in (1, 2) if SHEBANG_OR_ENCODING.match(source_lines.comments.get(line, ""))]


def _gallery_layout(
    source_lines: SourceLines, text_cell_markers: list[Marker], docstring: Docstring
) -> ScriptLayout:
    """Return the layout of a Sphinx-Gallery script, given the markers of its `# %% [markdown]` cells."""
    block_markers, code_lines = _take_gallery_markers(source_lines, text_cell_markers)

    # The settings below are comments that `code_lines` lacks, so they are read from `source_lines`.
    # Code between `# sphinx_gallery_start_ignore` and its end stays in its block, since it runs unseen.
    hidden_lines = list(gallery.ignored_lines(source_lines))
    blocks = _gallery_blocks(block_markers, code_lines, hidden_lines)
    # `# sphinx_gallery_defer_figures` leaves a block's figures open for the next block.
    deferring_lines = gallery.deferring_lines(source_lines)
    return ScriptLayout(
        is_notebook=True,
        docstring=docstring,
        blocks=_with_figures_deferred(blocks, deferring_lines),
        thumbnail=gallery.thumbnail_index(source_lines),
        is_gallery=True,
    )


def _take_gallery_markers(
    source_lines: SourceLines, text_cell_markers: list[Marker]
) -> tuple[list[Marker], SourceLines]:
    """Return all markers of a Sphinx-Gallery script, and its lines without its prose and its settings.

    A setting is a comment such as `# sphinx_gallery_thumbnail_number = 2`, which readers do not see.
    """
    # The comments right below a `# %%` are prose. They belong to its marker, and are taken out with it.
    gallery_markers, code_lines = _take_markers(source_lines, gallery.cell_markers)
    code_lines = code_lines.without(gallery.setting_lines(source_lines))

    all_markers = text_cell_markers + gallery_markers
    # A docstring in this format lists no tags, so only the usual ones count, such as `# [B-fit]`.
    all_markers += markers.cells_and_tags(code_lines.comments, docstring_tags=())
    if not all_markers:
        all_markers = _gallery_title_markers(code_lines.comments)
    return all_markers, code_lines


def _gallery_blocks(
    block_markers: list[Marker], source_lines: SourceLines, hidden_lines: list[int]
) -> list[Block]:
    """Return the blocks between the markers. If lines are hidden, each block's shortened code lacks them."""
    blocks = list(blocks_between(block_markers, source_lines, captions={}))
    if not hidden_lines:
        return blocks
    shortened_blocks = blocks_between(block_markers, source_lines.without(hidden_lines), captions={})
    return [
        replace(block, shortened_code=shortened_block.code)
        for block, shortened_block in zip(blocks, shortened_blocks, strict=True)
    ]


def _gallery_title_markers(comments: dict[int, str]) -> list[Marker]:
    """Return a marker for each title that is drawn with box characters, as in `# ── Title ──`.

    A title with plain hyphens gets no marker, since Sphinx-Gallery's scripts use `# --- Title ---` as an
    ordinary comment, even in the middle of a figure.
    """
    drawn_comments = {line: text for line, text in comments.items() if BOX_DRAWING_BARS.search(text)}
    return markers.titles(drawn_comments)


def _with_figures_deferred(blocks: list[Block], deferring_lines: list[int]) -> tuple[Block, ...]:
    """Return the blocks, with `defers_figures` set for each that holds one of these line numbers."""
    new_blocks = list(blocks)
    block_starts = [block.line for block in blocks]
    for line in deferring_lines:
        # The line is in the last block that starts at or above it. The first block starts on line 1.
        index = bisect_right(block_starts, line) - 1
        new_blocks[index] = replace(blocks[index], defers_figures=True)
    return tuple(new_blocks)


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

    `first_statement_end` is the number of the line on which the script's first statement ends.
    """
    # `get` finds nothing if the first statement was a Markdown cell's string, which has been taken out.
    statement = source_lines.statements_by_last_line.get(first_statement_end)
    match statement:
        # The string has to start its line, since the one in `x = 1; "text"` is no docstring.
        case ast.Expr(value=ast.Constant(value=str(text)), col_offset=0):
            return _clean_docstring(text), source_lines.without(lines_of(statement))
    return "", source_lines


def _clean_docstring(text: str) -> str:
    """Return a docstring without its indentation, and without blank lines at either end."""
    # Many blank lines at the start would cost `cleandoc` quadratic time, so they are first cut down to one.
    return inspect.cleandoc(LEADING_BLANK_LINES.sub("\n", text))


def _with_title(layout: ScriptLayout) -> ScriptLayout:
    """Return a notebook's layout with a title, which is taken from its Markdown if the docstring has none."""
    if layout.docstring.title:
        return layout
    title, blocks = without_title(layout.blocks)
    docstring = replace(layout.docstring, title=title)
    return replace(layout, docstring=docstring, blocks=blocks)
