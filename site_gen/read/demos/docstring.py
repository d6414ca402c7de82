"""A demo's docstring: plain text in sections."""

import re
from dataclasses import dataclass
from textwrap import dedent

from site_gen.read.demos.block import Note

HEADING = re.compile(
    r"^(?:[-=~]{3,}\n)?(?P<underlined>\S.*)\n[-=~]{3,} *$|^(?P<known>Purpose|Blocks|Outputs?)(?::[ ]*|[ ]*$)",
    re.M,
)
TAGGED_ITEM = re.compile(r"^[ ]{0,4}(?:[-*] )?\[([^\]\n]+)\]:?(?=\s|$)", re.M)
SECTIONS = {"purpose", "blocks", "output", "outputs", "usage", "notes", "references", "inputs", "data"}


@dataclass(frozen=True)
class Paragraph:
    text: str
    preformatted: bool  # A list, table or formula keeps its lines as they are.


@dataclass(frozen=True)
class Docstring:
    """The parts of a demo's docstring that its page shows."""

    title: str | None
    introduction: tuple[Paragraph, ...]
    captions: dict[str, str]  # The captions of blocks, keyed by tag.
    note: Note | None = None  # A docstring in reStructuredText is shown whole, in place of its introduction.


def has_blocks_section(text: str) -> bool:
    names = (match["underlined"] or match["known"] for match in HEADING.finditer(text))
    return any(name.strip(" :").casefold() == "blocks" for name in names)


def parse_docstring(text: str) -> Docstring:
    """Return the title, introduction and block captions of a plain-text docstring."""
    # For each heading, the split gives the pattern's two groups and then the text below the heading.
    lead, *rest = HEADING.split(text)
    headings = [
        (underlined or known).strip(" :") for underlined, known in zip(rest[::3], rest[1::3], strict=True)
    ]
    bodies = rest[2::3]
    sections = {heading.casefold(): body for heading, body in zip(headings, bodies, strict=True)}
    title = None
    starts_with_heading = bool(headings) and not lead.strip()
    if starts_with_heading and headings[0].casefold() not in SECTIONS:
        title, lead = headings[0], bodies[0]
    _, *items = TAGGED_ITEM.split(sections.get("blocks", ""))
    tags, descriptions = items[::2], items[1::2]
    captions = {tag: unwrap(words) for tag, words in zip(tags, descriptions, strict=True)}
    introduction = dedent(sections.get("purpose", lead)).strip("\n")
    paragraphs = re.split(r"\n\s*\n", introduction)
    return Docstring(title, tuple(_paragraph(part) for part in paragraphs if part.strip()), captions)


def unwrap(lines: str) -> str:
    """Return the lines joined into one.

    A word that was broken at its hyphen is joined again, but "pre- and post-" keeps its space.
    """
    with_whole_words = re.sub(r"(?<=\w-)[ ]*\n\s*(?!(?:and|or)\b)(?=\w)", "", lines)
    return " ".join(with_whole_words.split())


def _paragraph(lines: str) -> Paragraph:
    """Return a paragraph, which is preformatted if it is indented or holds a list or a `>>>` prompt."""
    if re.match(r"\s", lines) or re.search(r"^[ \t]*(?:[-*•]|\d+[.)]|>>>) ", lines, re.M):
        return Paragraph(dedent(lines).rstrip(), preformatted=True)
    return Paragraph(unwrap(lines), preformatted=False)
