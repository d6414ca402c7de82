"""The pieces that an entry's text is made of."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

# This is a space at which the Markdown is never wrapped. Unicode reserves the character for internal use.
NO_WRAP_SPACE = "\ufdd1"
QUOTE_PREFIX = "> "  # Each line of a block quote starts with this.
MIN_FENCE_LENGTH = 3  # CommonMark opens a code block with at least this many backticks.


@dataclass(frozen=True)
class RawMarkdown:
    """Inline Markdown that must not be escaped."""

    markdown: str
    plain: str  # The form to use in a name, where only math is markup.


@dataclass(frozen=True)
class TextParagraph:
    markdown: str


class Caption(TextParagraph):
    """A paragraph that a figure around it may take for its own."""


@dataclass(frozen=True)
class FixedLines:
    """A block whose lines stay as they are."""

    text: str
    inline: RawMarkdown  # A caption or a table's cell shows this, since it cannot hold blocks.


class PipeTable(FixedLines):
    """A table, which a reference can link to."""


@dataclass(frozen=True)
class IndentedBlock:
    """An item of a list, a quotation or a footnote."""

    marker: str  # What stands before the first line, such as "- ".
    indent: str  # What stands before each further line.
    content: Sequence["Piece"]


class Panel(IndentedBlock):
    """One part of a figure, which is written as a block quote."""


@dataclass(frozen=True)
class Image:
    name: str  # The file's name among the dictionary's figures.
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Figure:
    """One or more images that are shown side by side."""

    images: Sequence[Image]

    @property
    def markdown(self) -> str:
        """The images as Markdown, one on each line."""
        return "\n".join(f"![{image.caption}](figures/{image.name})" for image in self.images)


Inline = str | RawMarkdown  # A plain string is literal text.
Block = TextParagraph | FixedLines | IndentedBlock | Figure
Piece = Inline | Block
PARAGRAPH_BREAK = TextParagraph("")
Kind = TypeVar("Kind")


def keep_on_one_line(text: str) -> str:
    """Return the text with its spaces replaced by `NO_WRAP_SPACE`, so that it stays on one line."""
    return NO_WRAP_SPACE.join(text.split())


def code_span(source: str) -> RawMarkdown:
    """Return the source as a Markdown code span."""
    text = " ".join(source.split())
    # In CommonMark, a code span may hold backticks if a longer run of them and a space stand around it.
    fence = "`" * (_most_backticks_in_a_row(text) + 1)
    padding = " " if "`" in text else ""
    span = fence + padding + text + padding + fence
    # The plain form has no backticks, so a bare dollar sign would open a formula there.
    plain_text = text.replace("$", r"\$")
    return RawMarkdown(keep_on_one_line(span), plain=plain_text)


def code_block(source: str, language: str = "latex") -> FixedLines:
    """Return the source as a fenced block of Markdown."""
    fence_length = max(MIN_FENCE_LENGTH, _most_backticks_in_a_row(source) + 1)
    fence = "`" * fence_length
    text = textwrap.dedent(source.expandtabs(tabsize=2).strip("\n"))
    return FixedLines(f"{fence}{language}\n{text}\n{fence}", inline=code_span(source))


def _most_backticks_in_a_row(text: str) -> int:
    backtick_runs = re.findall("`+", text)
    return max(map(len, backtick_runs), default=0)


def find_nested(pieces: Sequence[Piece], kind: type[Kind]) -> Iterator[Kind]:
    """Yield the pieces that are instances of `kind`, including those nested in indented blocks."""
    for piece in pieces:
        if isinstance(piece, kind):
            yield piece
        elif isinstance(piece, IndentedBlock):
            yield from find_nested(piece.content, kind)
