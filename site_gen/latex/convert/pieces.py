"""The pieces that an entry's text is made of."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

# GLUE is a space at which the Markdown is never wrapped. Unicode reserves the character for internal use.
GLUE = "\ufdd1"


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
class Lines:
    """A block whose lines stay as they are."""

    text: str
    inline: RawMarkdown  # A caption or a table's cell shows this, since it cannot hold blocks.


class PipeTable(Lines):
    """A table, which a reference can link to."""


@dataclass(frozen=True)
class Indented:
    """An item of a list, a quotation or a footnote."""

    marker: str
    indent: str
    content: Sequence["Piece"]


class Panel(Indented):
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
        return "\n".join(f"![{image.caption}](figures/{image.name})" for image in self.images)


Inline = str | RawMarkdown  # A plain string is literal text.
Block = TextParagraph | Lines | Indented | Figure
Piece = Inline | Block
BREAK = TextParagraph("")
Kind = TypeVar("Kind")


def glued(text: str) -> str:
    """Return the text with its spaces replaced by `GLUE`, so that it stays on one line."""
    return GLUE.join(text.split())


def code(source: str) -> RawMarkdown:
    """Return the source as a Markdown code span."""
    text = " ".join(source.split())
    fence = "`" * (_most_backticks_in_a_row(text) + 1)
    span = f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
    return RawMarkdown(glued(span), plain=text.replace("$", r"\$"))


def code_block(source: str, language: str = "latex") -> Lines:
    """Return the source as a fenced block of Markdown."""
    fence = "`" * max(3, _most_backticks_in_a_row(source) + 1)
    text = textwrap.dedent(source.expandtabs(2).strip("\n"))
    return Lines(f"{fence}{language}\n{text}\n{fence}", code(source))


def _most_backticks_in_a_row(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def nested(pieces: Sequence[Piece], kind: type[Kind]) -> Iterator[Kind]:
    """Yield the pieces that are instances of `kind`, including those nested in indented blocks."""
    for piece in pieces:
        if isinstance(piece, kind):
            yield piece
        elif isinstance(piece, Indented):
            yield from nested(piece.content, kind)
