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
from site_gen.read.demos.formats.blocks import Marker, SourceLines, blocks_between
from site_gen.read.demos.formats.title import without_title

FIRST_LINES = re.compile(r"#!|#.*coding[:=]")
DRAWN_RULE = re.compile("[─━═]{2}")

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


def divide(listing: SourceLines, is_ipynb: bool, style: str | None) -> ScriptLayout:
    """Detect a script's format, and return its docstring and blocks.

    The style `script` turns off notebook behaviour and the Sphinx-Gallery and Jupytext light formats.
    """
    page = _layout(listing, is_ipynb, style)
    blocks, edits = hidden.without_hidden_text(page.blocks, listing.front_matter)
    page = replace(page, blocks=blocks, edits=tuple(edits))
    if page.is_notebook and not page.is_gallery:
        return _with_title(page)
    return page


def _layout(listing: SourceLines, is_ipynb: bool, style: str | None) -> ScriptLayout:
    """Return a script's docstring and blocks, with their text cells as they were typed."""
    header = jupytext.header_lines(listing.lines.items())
    first_lines = [line for line in (1, 2) if FIRST_LINES.match(listing.comments.get(line, ""))]
    first_statement_end = next(iter(listing.statements), 0)
    listing = listing.without([*first_lines, *header])
    if header:
        listing = jupytext.without_metadata(listing)
    found, listing = _claim(listing, percent.text_cells)
    # The first string is no docstring if it is a Markdown cell, or the value of a notebook's cell.
    text = ""
    if not is_ipynb:
        text, listing = _claim_docstring(listing, first_statement_end)

    is_exported = not is_ipynb and any(map(exported.PROMPT.fullmatch, listing.comments.values()))
    is_jupyters = is_ipynb or bool(header) or is_exported
    if not is_jupyters and style != "script" and (docstring := gallery.docstring(text)):
        return _gallery(listing, found, docstring)

    docstring = parse_docstring(text)
    if is_exported:
        prompts, listing = _claim(listing, exported.cells)
        found += prompts
    found += markers.cells_and_tags(listing.comments, docstring.captions)
    if header and not found and style != "script":
        found, listing = _claim(listing, jupytext.light_cells, unshown=jupytext.light_cell_ends(listing))
    blocks = tuple(blocks_between(found or markers.titles(listing.comments), listing, docstring.captions))
    is_notebook = style == "notebook" or (is_jupyters and not style)
    return ScriptLayout(is_notebook, docstring, blocks)


def _gallery(listing: SourceLines, found: list[Marker], docstring: Docstring) -> ScriptLayout:
    """Return the layout of a Sphinx-Gallery script, given the markers that were found so far."""
    cells, rest = _claim(listing, gallery.cells, unshown=gallery.settings(listing))
    found = found + cells + markers.cells_and_tags(rest.comments, ())
    # Here a title between plain rules is only a comment, and a figure goes on below it.
    titles = markers.titles({n: line for n, line in rest.comments.items() if DRAWN_RULE.search(line)})
    blocks = tuple(blocks_between(found or titles, rest, {}))
    if ignored := list(gallery.ignored_lines(listing)):
        shown = blocks_between(found or titles, rest.without(ignored), {})
        blocks = tuple(replace(block, shortened=part.code) for block, part in zip(blocks, shown, strict=True))
    starts = [block.line for block in blocks]
    deferring = {bisect_right(starts, line) - 1 for line in gallery.deferring_lines(listing)}
    blocks = tuple(replace(block, defers_figures=index in deferring) for index, block in enumerate(blocks))
    return ScriptLayout(True, docstring, blocks, gallery.thumbnail(listing), is_gallery=True)


def _claim(
    listing: SourceLines, read: MarkerFinder, unshown: Iterable[int] = ()
) -> tuple[list[Marker], SourceLines]:
    """Return the markers that `read` finds, and the listing without their lines and the `unshown` ones."""
    found = list(read(listing))
    claimed = list(unshown)
    for marker in found:
        claimed += marker.lines
    return found, listing.without(claimed)


def _claim_docstring(listing: SourceLines, last_line: int) -> tuple[str, SourceLines]:
    """Return the docstring that ends on `last_line`, or "", and the listing without it."""
    match listing.statements.get(last_line):
        case ast.Expr(ast.Constant(str(text))) as statement if statement.col_offset == 0:
            # `cleandoc` takes quadratic time for blank lines at the start.
            return inspect.cleandoc(re.sub(r"\A\s*\n", "\n", text)), listing.without(lines_of(statement))
    return "", listing


def _with_title(page: ScriptLayout) -> ScriptLayout:
    """Return the layout with the title that its prose has as a heading, unless its docstring has one."""
    if page.docstring.title:
        return page
    title, blocks = without_title(page.blocks)
    return replace(page, docstring=replace(page.docstring, title=title), blocks=blocks)
