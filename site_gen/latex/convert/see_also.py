"""Finds the "See also" line that closes a description."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from site_gen.latex.convert import markdown
from site_gen.latex.convert.pieces import NO_WRAP_SPACE, Block, Caption, IndentedBlock, TextParagraph
from site_gen.latex.languages.words import LANGUAGES

_SPACE = f"[ {NO_WRAP_SPACE}\xa0]"
_PHRASES = chain.from_iterable(language.see_also for language in LANGUAGES)
_PHRASE = "|".join(f"{_SPACE}+".join(map(re.escape, phrase.split())) for phrase in _PHRASES)
_CONJUNCTION = "|".join(language.conjunction for language in LANGUAGES)
_SEPARATORS = rf"(?:{_SPACE}|[,;:.*·]|\b(?:{_CONJUNCTION})\b)*"  # This matches `: ` and `, and `.
# This matches `[[tree]]` and `[[tree|trees]]`, and the code span that a link to an unknown entry becomes.
LINK = re.compile(r"\[\[(?P<key>[^\[\]|]+)(?:\|(?:(?!\]\]).)*)?\]\]|(?P<dangling>`[^`]+`)")
# This matches a last sentence such as `See also: [[tree]] and [[leaf]].`, whose label is `See also: `.
SEE_ALSO_LINE = re.compile(
    rf"(?:^|(?<=[^\w\s,;:]){_SPACE}+)(?P<label>\**(?:{_PHRASE}){_SEPARATORS})(?:(?:{LINK.pattern}){_SEPARATORS})+$",
    re.I,
)


def split(blocks: Sequence[Block]) -> tuple[list[Block], list[str]]:
    """Return the blocks without their "See also" line, and the entry keys in that line.

    A link to an unknown entry stays in the text.
    """
    # The line may have been typed inside the last item of a list.
    last_block = blocks[-1] if blocks else None
    if isinstance(last_block, IndentedBlock):
        remaining_content, keys = split(markdown.to_blocks(last_block.content))
        if keys:
            return [*blocks[:-1], replace(last_block, content=remaining_content)], keys
    return _cut_line_from_paragraphs(blocks)


def _cut_line_from_paragraphs(blocks: Sequence[Block]) -> tuple[list[Block], list[str]]:
    """Cut the "See also" line off the last paragraph that has one.

    Return the remaining blocks, and the keys of the known entries that the line links to.
    """
    for index in reversed(range(len(blocks))):
        block = blocks[index]
        if not isinstance(block, TextParagraph) or isinstance(block, Caption):
            continue
        line = _find_line(block)
        if line:
            remaining_paragraphs = _without_line(block, line)
            keys = [link["key"] for link in LINK.finditer(line.group()) if not link["dangling"]]
            return [*blocks[:index], *remaining_paragraphs, *blocks[index + 1 :]], keys
    return list(blocks), []


def _find_line(paragraph: TextParagraph) -> re.Match[str] | None:
    """Return the "See also" line at the end of a paragraph, or None if there is none that can be cut off."""
    line = SEE_ALSO_LINE.search(paragraph.markdown)
    if not line:
        return None
    # An unpaired star closes an emphasis that began before the line, and cutting would leave it open.
    has_unpaired_star = line.group().count("*") % 2 == 1
    return None if has_unpaired_star else line


def _without_line(paragraph: TextParagraph, line: re.Match[str]) -> list[TextParagraph]:
    """Return what remains of a paragraph when its "See also" line is cut off.

    Any links to unknown entries stay, in a "See also" paragraph of their own.
    """
    paragraphs = []
    text_before = paragraph.markdown[: line.start()]
    if text_before:
        paragraphs.append(TextParagraph(text_before))

    dangling_links = [link.group() for link in LINK.finditer(line.group()) if link["dangling"]]
    if dangling_links:
        label_without_emphasis = line["label"].replace("*", "")  # For example, "See also: ".
        paragraphs.append(TextParagraph(label_without_emphasis + ", ".join(dangling_links) + "."))
    return paragraphs
