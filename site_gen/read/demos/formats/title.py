"""Finds the heading in a notebook's Markdown that is its title."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from site_gen.read.demos.block import Block
from site_gen.read.prose import syntax

HTML_TITLE = re.compile(r"<h1\b[^<>]{0,300}>(?P<words>.{1,600}?)</h1>", re.I | re.S)
LONGEST_TITLE = 300
SEARCHED_CHARACTERS = 20_000  # A title is looked for in this much of each cell.


class NoteHeading(NamedTuple):
    """A heading, with the index of the block whose note has it, and its offsets in that note."""

    level: int
    words: str
    block: int
    start: int
    end: int


def without_title(blocks: Sequence[Block]) -> tuple[str | None, tuple[Block, ...]]:
    """Return a notebook's title, if it has one, and its blocks without that heading."""
    heading = _title_heading(blocks)
    remaining = list(blocks)
    note = blocks[heading.block].note if heading else None
    if not heading or not note:
        return None, tuple(remaining)
    # The line breaks stay, so that warnings about the rest of the note name the right lines.
    line_breaks = "\n" * note.text.count("\n", heading.start, heading.end)
    text = note.text[: heading.start] + line_breaks + note.text[heading.end :]
    rest = replace(note, text=text) if text.strip() else None
    remaining[heading.block] = replace(blocks[heading.block], note=rest)
    return heading.words, tuple(remaining)


def _title_heading(blocks: Sequence[Block]) -> NoteHeading | None:
    """Return the first heading of level 1, unless a section with code precedes it.

    Without one, a heading in the first text cell is the title if all other headings lie below its level.
    """
    lower: list[NoteHeading] = []
    for heading in _headings(blocks):
        if heading.level == 1:
            first_section = blocks[lower[0].block : heading.block] if lower else ()
            return None if any(block.code for block in first_section) else heading
        lower.append(heading)
    if not lower:
        return None
    first, *others = lower
    is_in_first_cell = not any(block.note for block in blocks[: first.block])
    is_above_others = all(other.level > first.level for other in others)
    return first if is_in_first_cell and is_above_others and first.level <= 3 else None


def _headings(blocks: Sequence[Block]) -> Iterator[NoteHeading]:
    for index, block in enumerate(blocks):
        if not block.note:
            continue
        for heading in _headings_in(block.note.text[:SEARCHED_CHARACTERS], index):
            if 0 < len(heading.words) <= LONGEST_TITLE:
                yield heading


def _headings_in(text: str, block: int) -> Iterator[NoteHeading]:
    """Yield the Markdown headings of a text that lie in no list or quotation, and its `h1` elements."""
    line_starts = [0, *(line_break.end() for line_break in re.finditer(r"\r\n?|\n", text)), len(text)]
    tokens = _parser().parse(text)
    for index, token in enumerate(tokens):
        if not token.map or token.level > 0:
            continue
        start, end = line_starts[token.map[0]], line_starts[token.map[1]]
        if token.type == "heading_open":
            yield NoteHeading(int(token.tag[1]), _words(tokens[index + 1]), block, start, end)
        elif token.type == "html_block" and not token.content.lstrip().startswith("<!--"):
            for element in HTML_TITLE.finditer(text, start, end):
                inline = _parser().parseInline(element["words"])[0]
                yield NoteHeading(1, _words(inline), block, *element.span())


def _words(inline: Token) -> str:
    """Return a heading's words and formulas, without its other markup."""
    parts = []
    for child in inline.children or ():
        if child.type in ("text", "code_inline"):
            parts.append(child.content)
        elif child.type == "math":
            parts.append(child.markup)
        elif child.type.endswith("break") or child.content.startswith("<br"):
            parts.append(" ")
    return " ".join("".join(parts).split())


@cache
def _parser() -> MarkdownIt:
    parser = syntax.markdown(loose_math=True)
    parser.options["html"] = True
    return parser
