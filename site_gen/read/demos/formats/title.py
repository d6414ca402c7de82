"""Finds the heading in a notebook's Markdown that is its title."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from site_gen.read.demos.block import Block, Note
from site_gen.read.prose import syntax

# This matches `<h1 align="center">Title</h1>`.
HTML_TITLE = re.compile(r"<h1\b[^<>]{0,300}>(?P<words>.{1,600}?)</h1>", re.I | re.S)
LINE_BREAK = re.compile(r"\r\n?|\n")  # This matches each line ending of CommonMark: "\r\n", "\r" and "\n".
MAX_TITLE_LENGTH = 300
MAX_TITLE_LEVEL = 3  # A heading below `###` is never the title.
SEARCHED_CHARACTERS = 20_000  # A title is looked for in this much of each cell.


class NoteHeading(NamedTuple):
    """A heading, with the index of the block whose note has it, and its offsets in that note."""

    level: int
    words: str
    block_index: int
    start: int
    end: int


def without_title(blocks: Sequence[Block]) -> tuple[str | None, tuple[Block, ...]]:
    """Return a notebook's title, or None if it has none, and its blocks without the title's heading."""
    heading = _title_heading(blocks)
    if not heading:
        return None, tuple(blocks)
    block = blocks[heading.block_index]
    assert block.note  # Headings are found in notes alone.

    new_blocks = list(blocks)
    new_blocks[heading.block_index] = replace(block, note=_without_heading(block.note, heading))
    return heading.words, tuple(new_blocks)


def _without_heading(note: Note, heading: NoteHeading) -> Note | None:
    """Return a note without one of its headings, or None if nothing else is in it."""
    # The line breaks stay, so that warnings about the rest of the note name the right lines.
    line_breaks = "\n" * note.text.count("\n", heading.start, heading.end)
    text = note.text[: heading.start] + line_breaks + note.text[heading.end :]
    if not text.strip():
        return None
    return replace(note, text=text)


def _title_heading(blocks: Sequence[Block]) -> NoteHeading | None:
    """Return the heading that is a notebook's title, or None if none is.

    That is the first heading of level 1, unless a section with code precedes it. In a notebook without any
    heading of level 1, a subheading can be the title.
    """
    subheadings: list[NoteHeading] = []
    for heading in _headings(blocks):
        if heading.level == 1:
            follows_section_with_code = subheadings and _has_code_between(subheadings[0], heading, blocks)
            return None if follows_section_with_code else heading
        subheadings.append(heading)
    return _title_among_subheadings(subheadings, blocks)


def _has_code_between(earlier: NoteHeading, later: NoteHeading, blocks: Sequence[Block]) -> bool:
    """Return whether any code stands between two headings."""
    return any(block.code for block in blocks[earlier.block_index : later.block_index])


def _title_among_subheadings(subheadings: list[NoteHeading], blocks: Sequence[Block]) -> NoteHeading | None:
    """Return the title of a notebook that has no heading of level 1, or None.

    Its first heading is the title if it stands in the first text cell and outranks all the others.
    """
    if not subheadings:
        return None
    first_heading, *other_headings = subheadings
    is_in_first_text_cell = not any(block.note for block in blocks[: first_heading.block_index])
    outranks_others = all(first_heading.level < heading.level for heading in other_headings)
    if is_in_first_text_cell and outranks_others and first_heading.level <= MAX_TITLE_LEVEL:
        return first_heading
    return None


def _headings(blocks: Sequence[Block]) -> Iterator[NoteHeading]:
    """Yield the headings in the blocks' notes, apart from those that are empty or too long for a title."""
    for index, block in enumerate(blocks):
        if not block.note:
            continue
        for heading in _headings_in(block.note.text[:SEARCHED_CHARACTERS], index):
            if 0 < len(heading.words) <= MAX_TITLE_LENGTH:
                yield heading


def _headings_in(text: str, block_index: int) -> Iterator[NoteHeading]:
    """Yield the Markdown headings of a text that lie in no list or quotation, and its `h1` elements."""
    line_starts = _line_starts(text)
    tokens = _parser().parse(text)
    for index, token in enumerate(tokens):
        is_nested = token.level > 0
        if is_nested or not token.map:
            continue
        start_line, end_line = token.map
        start, end = line_starts[start_line], line_starts[end_line]

        if token.type == "heading_open":
            level = int(token.tag.removeprefix("h"))
            content = tokens[index + 1]  # markdown-it puts a heading's text into the token after its opening.
            yield NoteHeading(level, _heading_words(content), block_index, start, end)
        elif token.type == "html_block":
            is_html_comment = token.content.lstrip().startswith("<!--")
            if not is_html_comment:
                yield from _h1_elements(text, start, end, block_index)


def _line_starts(text: str) -> list[int]:
    """Return the offset at which each line of a text starts, and then the offset of the text's end."""
    later_starts = [line_break.end() for line_break in LINE_BREAK.finditer(text)]
    return [0, *later_starts, len(text)]


def _h1_elements(text: str, start: int, end: int, block_index: int) -> Iterator[NoteHeading]:
    """Yield a heading for each `h1` element between two offsets of a note's text."""
    for element in HTML_TITLE.finditer(text, start, end):
        [content] = _parser().parseInline(element["words"])
        words = _heading_words(content)
        yield NoteHeading(
            level=1, words=words, block_index=block_index, start=element.start(), end=element.end()
        )


def _heading_words(content: Token) -> str:
    """Return the words and formulas in a heading's inline token, without its other markup."""
    parts = []
    for child in content.children or ():
        if child.type in ("text", "code_inline"):
            parts.append(child.content)
        elif child.type == "math":
            parts.append(child.markup)  # This is the formula with its delimiters.
        elif child.type in ("softbreak", "hardbreak") or child.content.startswith("<br"):
            parts.append(" ")  # A line break, in Markdown or in HTML, still separates two words.
    words = "".join(parts).split()
    return " ".join(words)


@cache
def _parser() -> MarkdownIt:
    """Return the parser of the dictionary's Markdown, with HTML allowed, since notebooks have it."""
    parser = syntax.markdown(loose_math=True)
    parser.options["html"] = True
    return parser
