"""A demo's docstring: plain text in sections."""

import re
from dataclasses import dataclass
from textwrap import dedent
from typing import NamedTuple

from site_gen.read.demos.block import Note

# This matches any line that is underlined with `---`, and a usual heading such as "Purpose:" even without.
HEADING = re.compile(
    r"^(?:[-=~]{3,}\n)?(?P<underlined>\S.*)\n[-=~]{3,} *$"
    r"|^(?P<not_underlined>Purpose|Blocks|Outputs?)(?::[ ]*|[ ]*$)",
    re.M,
)
# This matches the "- [B-fit]:" of the line "- [B-fit]: Fits the line".
TAGGED_ITEM = re.compile(r"^[ ]{0,4}(?:[-*] )?\[(?P<tag>[^\]\n]+)\]:?(?=\s|$)", re.M)
# This matches the start of a line such as "- one", "2) two" or ">>> x".
LIST_ITEM_OR_PROMPT = re.compile(r"^[ \t]*(?:[-*•]|\d+[.)]|>>>) ", re.M)
# This matches the line break in "cross-\nvalidation", but not the one in "pre-\nand post-".
BREAK_AFTER_HYPHEN = re.compile(r"(?<=\w-)[ ]*\n\s*(?!(?:and|or)\b)(?=\w)")
PARAGRAPH_BREAK = re.compile(r"\n\s*\n")  # This matches one or more blank lines.
SECTION_NAMES = {"purpose", "blocks", "output", "outputs", "usage", "notes", "references", "inputs", "data"}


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


class DocstringSection(NamedTuple):
    """A heading of a docstring, and the text from there to the next heading."""

    heading: str
    body: str


def has_blocks_section(text: str) -> bool:
    """Return whether a docstring has the heading "Blocks"."""
    return any(_heading_text(match).casefold() == "blocks" for match in HEADING.finditer(text))


def parse_docstring(text: str) -> Docstring:
    """Return the title, introduction and block captions of a plain-text docstring.

    A heading on the first line is the title, unless it is one of `SECTION_NAMES`. The introduction is the
    section "Purpose", or else the text with which the docstring opens.
    """
    opening_text, matches_with_bodies = _split_at(HEADING, text)
    sections = [DocstringSection(_heading_text(match), body) for match, body in matches_with_bodies]
    bodies_by_name = {section.heading.casefold(): section.body for section in sections}

    title = None
    starts_with_heading = bool(sections) and not opening_text.strip()
    if starts_with_heading and sections[0].heading.casefold() not in SECTION_NAMES:
        title = sections[0].heading
        opening_text = sections[0].body

    introduction = _paragraphs(bodies_by_name.get("purpose", opening_text))
    captions = _captions(bodies_by_name.get("blocks", ""))
    return Docstring(title, introduction, captions)


def _split_at(pattern: re.Pattern[str], text: str) -> tuple[str, list[tuple[re.Match[str], str]]]:
    """Return the text before a pattern's first match, and each match with the text up to the next one."""
    matches = list(pattern.finditer(text))
    if not matches:
        return text, []
    opening_text = text[: matches[0].start()]
    body_ends = [next_match.start() for next_match in matches[1:]] + [len(text)]
    matches_with_bodies = []
    for match, body_end in zip(matches, body_ends, strict=True):
        matches_with_bodies.append((match, text[match.end() : body_end]))
    return opening_text, matches_with_bodies


def _heading_text(match: re.Match[str]) -> str:
    """Return the words of a match of `HEADING`, without a closing colon."""
    heading = match["underlined"] or match["not_underlined"]
    return heading.strip(" :")


def _captions(blocks_section: str) -> dict[str, str]:
    """Return the captions in the section "Blocks": `[B1] Fits a line` gives `{"B1": "Fits a line"}`."""
    _, items = _split_at(TAGGED_ITEM, blocks_section)
    return {match["tag"]: unwrap(description) for match, description in items}


def unwrap(lines: str) -> str:
    """Return the lines joined into one.

    A word that was broken at its hyphen is joined again, but "pre- and post-" keeps its space.
    """
    with_whole_words = BREAK_AFTER_HYPHEN.sub("", lines)
    return " ".join(with_whole_words.split())


def _paragraphs(text: str) -> tuple[Paragraph, ...]:
    """Return the paragraphs of a text, which blank lines separate."""
    parts = PARAGRAPH_BREAK.split(dedent(text).strip("\n"))
    return tuple(_paragraph(part) for part in parts if part.strip())


def _paragraph(text: str) -> Paragraph:
    """Return a paragraph, which is preformatted if it is indented or holds a list or a `>>>` prompt."""
    is_indented = text[:1].isspace()
    if is_indented or LIST_ITEM_OR_PROMPT.search(text):
        return Paragraph(dedent(text).rstrip(), preformatted=True)
    return Paragraph(unwrap(text), preformatted=False)
