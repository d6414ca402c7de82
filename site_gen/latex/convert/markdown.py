"""Pieces as Markdown, wrapped for a person to edit."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from site_gen.latex.convert.pieces import (
    BREAK,
    GLUE,
    Block,
    Figure,
    Indented,
    Inline,
    Lines,
    Piece,
    RawMarkdown,
    TextParagraph,
)

WIDTH = 98
SPACES = f"\xa0{GLUE} "  # Of several spaces in a row, the one that binds most stays.
# Markdown's escape for brackets is math here, so those that could be markup are written as entities.
SPECIAL = re.compile(
    r"(?P<harmless>\[[\w“][\w ,.“”–-]*\](?![(:\[]))|[\[\]\\*`$|~{]|<(?=\S)|&(?=#?\w+;)|\b_|_\b"
    r"|(?<![\w/])@(?=\w)"
)
# LaTeX leaves these to the author: the "Fig." before a reference, and the parentheses around one.
WORD_BEFORE_LINK = re.compile(rf"(?<![\w\\])(\w+\.?){GLUE}\[(?=\w+\]\([^()\s]*#(?:figure|table)-)")
IN_PARENTHESES = re.compile(r"\((\$\\eqref\{[^{}]*\}\$)\)")
STARTS_BLOCK = r"(?:[-+=>#|:*](?![\w*\[$])|[>#]|\d+[.)]|\[\^|```)"


def runs(pieces: Sequence[Piece]) -> Iterator[list[Piece] | Block]:
    """Yield each block, and each run of inline pieces between blocks as a list."""
    for is_inline, run in groupby(pieces, key=lambda piece: isinstance(piece, Inline)):
        members = list(run)
        if is_inline:
            yield members
        else:
            yield from (piece for piece in members if isinstance(piece, Block))


def emphasized(pieces: Sequence[Piece], delimiter: str) -> list[Piece]:
    """Return the pieces with each run of inline pieces wrapped in `delimiter`. Blocks are unchanged."""
    result: list[Piece] = []
    for run in runs(pieces):
        if not isinstance(run, list):
            result.append(run)
        elif text := inline(run):
            words = "".join(map(_plain, run)).replace(GLUE, " ")
            space_before = " " if words.startswith(" ") else ""
            space_after = " " if words.endswith(" ") else ""
            result += [space_before, RawMarkdown(f"{delimiter}{text}{delimiter}", words.strip()), space_after]
        else:
            result += run
    return result


def plain(pieces: Sequence[Piece]) -> str:
    """Return the pieces as one line of text with no markup except formulas."""
    return " ".join("".join(map(_plain, pieces)).replace(GLUE, " ").split())


def inline(pieces: Sequence[Piece]) -> str:
    """Return the pieces as one line of Markdown."""
    text = ""
    ends_in_markup = False
    flat_pieces = filter(None, map(_flat, pieces))
    for is_markup, run in groupby(flat_pieces, key=lambda piece: not isinstance(piece, str)):
        parts = [piece if isinstance(piece, str) else piece.markdown for piece in run]
        if not is_markup:
            # Literal text is escaped as a whole, since a character's neighbours decide whether it is special.
            parts = [SPECIAL.sub(_escape, "".join(parts))]
        for part in parts:
            text = _join_safely(text, part, left_is_markup=ends_in_markup, right_is_markup=is_markup)
            ends_in_markup = is_markup
    text = re.sub(f"[{SPACES}]{{2,}}", _most_binding_space, text)
    text = WORD_BEFORE_LINK.sub(rf"[\1{GLUE}", text)
    text = IN_PARENTHESES.sub(r"\1", text)
    return text.strip(f" {GLUE}")


def _most_binding_space(spaces: re.Match[str]) -> str:
    """Return the one of several spaces in a row that comes first in `SPACES`."""
    return min(spaces[0], key=SPACES.index)


def blocks(pieces: Sequence[Piece]) -> list[Block]:
    """Return the pieces as blocks, with each run of inline pieces as a paragraph and no empty paragraphs."""
    found = (TextParagraph(inline(run)) if isinstance(run, list) else run for run in runs(pieces))
    return [block for block in found if block != BREAK]


def document(pieces: Sequence[Piece], width: int = WIDTH) -> str:
    """Return the pieces as Markdown whose paragraphs are wrapped at `width`."""
    text, previous = "", None
    for block in blocks(pieces):
        is_tight = _is_simple_item(previous) and _is_simple_item(block)
        separator = "\n" if is_tight else "\n\n"
        text += separator + _laid_out(block, width)
        previous = block
    return text.strip("\n").replace(GLUE, " ")


def _is_simple_item(block: Block | None) -> bool:
    """Return whether a block is a list item or footnote with at most one block inside."""
    return isinstance(block, Indented) and block.indent.isspace() and len(blocks(block.content)) <= 1


def _laid_out(block: Block, width: int) -> str:
    """Return one block as Markdown, wrapped so that no line starts a new block by accident."""
    match block:
        case Lines():
            return block.text
        case Indented():
            first, *rest = document(block.content, width - len(block.indent)).split("\n")
            indented = [block.marker + first, *(block.indent + line for line in rest)]
            return "\n".join(map(str.rstrip, indented))
        case _:
            text = re.sub(f" (?={STARTS_BLOCK})", GLUE, block.markdown)
            if marker := re.match(rf"[-+>#]|\d+[.)](?=[ {GLUE}]|$)", text):
                # The paragraph starts like another kind of block, so an entity hides the marker's last sign.
                last = marker.end() - 1
                text = text[:last] + _entity(text[last]) + text[last + 1 :]
            lines = (
                textwrap.fill(part, width, break_long_words=False, break_on_hyphens=False)
                for part in text.split("\n")
            )
            return "\n".join(lines)


def _flat(piece: Piece) -> Inline:
    """Return the inline form of a piece, for places that cannot hold blocks."""
    match piece:
        case TextParagraph():
            return RawMarkdown(f" {piece.markdown} ", f" {piece.markdown} ")
        case Lines():
            return RawMarkdown(f" {piece.inline.markdown} ", f" {piece.inline.plain} ")
        case Indented():
            return RawMarkdown(f" {piece.marker}{inline(piece.content)} ", f" {plain(piece.content)} ")
        case Figure():
            return RawMarkdown(piece.markdown.replace("\n", " "), "")
        case _:
            return piece


def _plain(piece: Piece) -> str:
    flat = _flat(piece)
    return flat if isinstance(flat, str) else flat.plain


def _entity(character: str) -> str:
    return f"&#{ord(character)};"


def _escape(match: re.Match[str]) -> str:
    """Return a match of `SPECIAL` spelled so that Markdown takes it for literal text."""
    if match["harmless"]:
        return match["harmless"]
    if match[0] in "[]":
        return _entity(match[0])
    return f"\\{match[0]}"


def _join_safely(left: str, right: str, left_is_markup: bool, right_is_markup: bool) -> str:
    """Return two strings joined so that neither changes the other's meaning, as a digit after `$x$` would."""
    last_of_left, first_of_right = left[-1:], right[:1]
    doubles_delimiter = last_of_left == first_of_right and last_of_left in "*`"
    if left_is_markup and doubles_delimiter:
        return left + _entity("\N{WORD JOINER}") + right
    if right_is_markup:
        starts_image = last_of_left == "!" and first_of_right == "["
        first_emphasized = right.lstrip("*")[:1]
        if starts_image or _spoils_emphasis(first_of_right, outside=last_of_left, inside=first_emphasized):
            return left[:-1] + _entity(last_of_left) + right
    if left_is_markup:
        spoils_formula = last_of_left == "$" and first_of_right.isdigit()
        starts_link = last_of_left == "]" and first_of_right == "("
        last_emphasized = left.rstrip("*")[-1:]
        spoils_emphasis = _spoils_emphasis(last_of_left, outside=first_of_right, inside=last_emphasized)
        if spoils_formula or starts_link or spoils_emphasis:
            return left + _entity(first_of_right) + right[1:]
    return left + right


def _spoils_emphasis(delimiter: str, outside: str, inside: str) -> bool:
    """Return whether Markdown ignores a star that stands between these two, as in `a*(b)*`."""
    return delimiter == "*" and outside.isalnum() and not inside.isalnum()
