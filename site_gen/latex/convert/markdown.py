"""Pieces as Markdown, wrapped for a person to edit."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from site_gen.latex.convert.pieces import (
    NO_WRAP_SPACE,
    PARAGRAPH_BREAK,
    Block,
    Figure,
    FixedLines,
    IndentedBlock,
    Inline,
    Piece,
    RawMarkdown,
    TextParagraph,
)

WIDTH = 98
SPACES_BY_PRIORITY = f"\xa0{NO_WRAP_SPACE} "  # Of several spaces in a row, the one that binds most stays.
SEVERAL_SPACES = re.compile(f"[{SPACES_BY_PRIORITY}]{{2,}}")
# This matches what Markdown could take for markup, such as `*`, the `<` of `<b` or the `@` of `@key`. The
# group `harmless` matches brackets that make no link, such as `[sic]`.
POSSIBLE_MARKUP = re.compile(
    r"(?P<harmless>\[[\w“][\w ,.“”–-]*\](?![(:\[]))|[\[\]\\*`$|~{]|<(?=\S)|&(?=#?\w+;)|\b_|_\b"
    r"|(?<![\w/])@(?=\w)"
)
# This matches `Fig. [` in `Fig. [1](#figure-1)`.
WORD_BEFORE_FLOAT_LINK = re.compile(
    rf"(?<![\w\\])(?P<word>\w+\.?){NO_WRAP_SPACE}\[(?=\w+\]\([^()\s]*#(?:figure|table)-)"
)
# This matches `($\eqref{loss}$)`.
EQREF_IN_PARENTHESES = re.compile(r"\((?P<reference>\$\\eqref\{[^{}]*\}\$)\)")
# This matches a space before what would open a block at the start of a line, such as `- `, `>` or `1.`.
SPACE_BEFORE_BLOCK_MARKER = re.compile(r" (?=[-+=>#|:*](?![\w*\[$])|[>#]|\d+[.)]|\[\^|```)")
# This matches the marker of a list item, quotation or heading, such as `-`, `1.`, `>` or `#`.
BLOCK_MARKER = re.compile(rf"[-+>#]|\d+[.)](?=[ {NO_WRAP_SPACE}]|$)")


def _group_inline_pieces(pieces: Sequence[Piece]) -> Iterator[list[Piece] | Block]:
    """Yield each block, and each run of inline pieces between blocks as a list."""
    inline_run: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Inline):
            inline_run.append(piece)
            continue
        if inline_run:
            yield inline_run
            inline_run = []
        yield piece
    if inline_run:
        yield inline_run


def emphasize(pieces: Sequence[Piece], delimiter: str) -> list[Piece]:
    """Return the pieces with each run of inline pieces wrapped in `delimiter`. Blocks are unchanged."""
    result: list[Piece] = []
    for run_or_block in _group_inline_pieces(pieces):
        if isinstance(run_or_block, list):
            result += _emphasize_inline(run_or_block, delimiter)
        else:
            result.append(run_or_block)
    return result


def _emphasize_inline(pieces: list[Piece], delimiter: str) -> list[Piece]:
    """Return inline pieces wrapped in `delimiter`, or unchanged if they are blank."""
    markdown = to_inline(pieces)
    if not markdown:
        return pieces
    plain_text = _join_plain_texts(pieces)
    emphasis = RawMarkdown(f"{delimiter}{markdown}{delimiter}", plain=plain_text.strip())
    # CommonMark allows no space just inside a delimiter, so such a space moves outside.
    space_before = " " if plain_text.startswith(" ") else ""
    space_after = " " if plain_text.endswith(" ") else ""
    return [space_before, emphasis, space_after]


def to_plain_text(pieces: Sequence[Piece]) -> str:
    """Return the pieces as one line of text with no markup except formulas."""
    return " ".join(_join_plain_texts(pieces).split())


def _join_plain_texts(pieces: Sequence[Piece]) -> str:
    """Return the plain forms of the pieces as one string, with all their spaces."""
    text = ""
    for piece in map(_inline_form, pieces):
        text += piece if isinstance(piece, str) else piece.plain
    return text.replace(NO_WRAP_SPACE, " ")


def to_inline(pieces: Sequence[Piece]) -> str:
    """Return the pieces as one line of Markdown."""
    text = ""
    ends_in_markup = False
    for part, is_markup in _markdown_parts(pieces):
        text = _join_safely(text, part, left_is_markup=ends_in_markup, right_is_markup=is_markup)
        ends_in_markup = is_markup

    text = SEVERAL_SPACES.sub(_single_space_to_keep, text)
    text = _move_words_into_float_links(text)
    # Parentheses that the author typed around an \eqref are dropped, since it prints its own.
    text = EQREF_IN_PARENTHESES.sub(r"\g<reference>", text)
    return text.strip(f" {NO_WRAP_SPACE}")


def _move_words_into_float_links(text: str) -> str:
    """Return Markdown in which a link to a figure or table includes the word that was typed before it.

    `Fig. [1](#figure-1)` becomes `[Fig. 1](#figure-1)`.
    """
    # The pattern matches only `Fig. [`, and the replacement puts that bracket first: `[Fig. `.
    return WORD_BEFORE_FLOAT_LINK.sub(rf"[\g<word>{NO_WRAP_SPACE}", text)


def _markdown_parts(pieces: Sequence[Piece]) -> Iterator[tuple[str, bool]]:
    """Yield `(markdown, is_markup)` for each piece of markup, and for each run of literal text."""
    # Literal text is collected and escaped as a whole, since a character's neighbours may make it special.
    literal_text = ""
    for piece in map(_inline_form, pieces):
        if isinstance(piece, str):
            literal_text += piece
            continue
        if literal_text:
            yield POSSIBLE_MARKUP.sub(_escape, literal_text), False
            literal_text = ""
        yield piece.markdown, True
    if literal_text:
        yield POSSIBLE_MARKUP.sub(_escape, literal_text), False


def _single_space_to_keep(match: re.Match[str]) -> str:
    """Return the space to keep of several in a row: a no-break space wins over an ordinary one."""
    spaces = match.group()
    return min(spaces, key=SPACES_BY_PRIORITY.index)


def to_blocks(pieces: Sequence[Piece]) -> list[Block]:
    """Return the pieces as blocks, with each run of inline pieces as a paragraph and no empty paragraphs."""
    blocks: list[Block] = []
    for run_or_block in _group_inline_pieces(pieces):
        if isinstance(run_or_block, list):
            blocks.append(TextParagraph(to_inline(run_or_block)))
        else:
            blocks.append(run_or_block)
    return [block for block in blocks if block != PARAGRAPH_BREAK]  # A break is an empty paragraph.


def to_document(pieces: Sequence[Piece], width: int = WIDTH) -> str:
    """Return the pieces as Markdown whose paragraphs are wrapped at `width`."""
    text = ""
    previous_block = None
    for block in to_blocks(pieces):
        continues_tight_list = _is_simple_item(previous_block) and _is_simple_item(block)
        separator = "\n" if continues_tight_list else "\n\n"
        text += separator + _format_block(block, width)
        previous_block = block
    return text.strip("\n").replace(NO_WRAP_SPACE, " ")


def _is_simple_item(block: Block | None) -> bool:
    """Return whether a block is a list item or footnote with at most one block inside."""
    if not isinstance(block, IndentedBlock):
        return False
    is_item = block.indent.isspace()  # A quotation's indent is "> ".
    return is_item and len(to_blocks(block.content)) <= 1


def _format_block(block: Block, width: int) -> str:
    """Return one block as Markdown that is wrapped at `width`."""
    if isinstance(block, FixedLines):
        return block.text
    if isinstance(block, IndentedBlock):
        content = to_document(block.content, width - len(block.indent))
        first_line, *other_lines = content.split("\n")
        lines = [block.marker + first_line]
        lines += [block.indent + line for line in other_lines]
        return "\n".join(line.rstrip() for line in lines)
    return _wrap_paragraph(block.markdown, width)


def _wrap_paragraph(markdown: str, width: int) -> str:
    """Return a paragraph wrapped at `width`, so that no line starts another block by accident."""
    # No line may break before a sign such as "-" or "1.", which would then start a list.
    text = SPACE_BEFORE_BLOCK_MARKER.sub(NO_WRAP_SPACE, markdown)
    marker = BLOCK_MARKER.match(text)
    if marker:
        # The paragraph starts like another kind of block, so an entity hides the marker's last sign.
        sign_offset = marker.end() - 1
        text = text[:sign_offset] + _html_entity(text[sign_offset]) + text[marker.end() :]

    wrapped_lines = [
        textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
        for line in text.split("\n")
    ]
    return "\n".join(wrapped_lines)


def _inline_form(piece: Piece) -> Inline:
    """Return the inline form of a piece, for places that cannot hold blocks."""
    match piece:
        case TextParagraph():
            return _between_spaces(piece.markdown, plain=piece.markdown)
        case FixedLines():
            return _between_spaces(piece.inline.markdown, plain=piece.inline.plain)
        case IndentedBlock():
            markdown = piece.marker + to_inline(piece.content)
            return _between_spaces(markdown, plain=to_plain_text(piece.content))
        case Figure():
            return RawMarkdown(piece.markdown.replace("\n", " "), plain="")
        case _:
            return piece


def _between_spaces(markdown: str, plain: str) -> RawMarkdown:
    return RawMarkdown(f" {markdown} ", f" {plain} ")


def _html_entity(character: str) -> str:
    return f"&#{ord(character)};"


def _escape(match: re.Match[str]) -> str:
    """Return a match of `POSSIBLE_MARKUP` spelled so that Markdown takes it for literal text."""
    text = match[0]
    if match["harmless"]:
        return text
    if text in ("[", "]"):  # A backslash would give \[ or \], which open and close a formula.
        return _html_entity(text)
    return "\\" + text


def _join_safely(left: str, right: str, *, left_is_markup: bool, right_is_markup: bool) -> str:
    """Return two strings joined so that neither changes the other's meaning, as a digit after `$x$` would.

    The harmful character is written as an HTML entity, or an invisible entity is put between the strings.
    """
    last_of_left, first_of_right = left[-1:], right[:1]
    doubles_delimiter = last_of_left == first_of_right and last_of_left in "*`"
    if left_is_markup and doubles_delimiter:  # In `*a**b*`, the two stars would be read as one delimiter.
        return left + _html_entity("\N{WORD JOINER}") + right
    if right_is_markup and _is_spoiled_by_previous(right, last_of_left):
        return left[:-1] + _html_entity(last_of_left) + right
    if left_is_markup and _is_spoiled_by_next(left, first_of_right):
        return left + _html_entity(first_of_right) + right[1:]
    return left + right


def _is_spoiled_by_previous(markup: str, previous_character: str) -> bool:
    """Return whether the character just before some markup would change its meaning."""
    if markup.startswith("["):  # In `![a](b)`, the link becomes an image.
        return previous_character == "!"
    if markup.startswith("*"):
        first_emphasized = markup.lstrip("*")[:1]
        return _is_star_ignored(outer_character=previous_character, inner_character=first_emphasized)
    return False


def _is_spoiled_by_next(markup: str, next_character: str) -> bool:
    """Return whether the character just after some markup would change its meaning."""
    if markup.endswith("$"):  # In `$x$5`, the second dollar sign starts a price and closes no formula.
        return next_character.isdigit()
    if markup.endswith("]"):  # In `[a](b)`, the brackets become a link.
        return next_character == "("
    if markup.endswith("*"):
        last_emphasized = markup.rstrip("*")[-1:]
        return _is_star_ignored(outer_character=next_character, inner_character=last_emphasized)
    return False


def _is_star_ignored(outer_character: str, inner_character: str) -> bool:
    """Return whether CommonMark ignores an emphasis star between these two characters, as in `a*(b)*`."""
    return outer_character.isalnum() and not inner_character.isalnum()
