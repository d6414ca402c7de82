"""Finds the "See also" line that closes a description."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from site_gen.latex.convert import markdown
from site_gen.latex.convert.pieces import NO_WRAP_SPACE, Block, IndentedBlock, TextParagraph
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
    for index in reversed(range(len(blocks))):
        block = blocks[index]
        is_last_block = index == len(blocks) - 1
        # The line may have been typed inside the last item of a list.
        if isinstance(block, IndentedBlock) and is_last_block:
            content, keys = split(markdown.to_blocks(block.content))
            if keys:
                return [*blocks[:index], replace(block, content=content)], keys

        if type(block) is not TextParagraph:  # The exact type leaves out captions, which are a subclass.
            continue
        line = _find_line(block)
        if line:
            paragraphs = _without_line(block, line)
            keys = [link["key"] for link in LINK.finditer(line[0]) if link["key"]]
            return [*blocks[:index], *paragraphs, *blocks[index + 1 :]], keys
    return list(blocks), []


def _find_line(paragraph: TextParagraph) -> re.Match[str] | None:
    """Return the "See also" line at the end of a paragraph, or None if there is none that can be cut off."""
    line = SEE_ALSO_LINE.search(paragraph.markdown)
    if not line:
        return None
    splits_emphasis = line[0].count("*") % 2 == 1
    return None if splits_emphasis else line


def _without_line(paragraph: TextParagraph, line: re.Match[str]) -> list[TextParagraph]:
    """Return the text before a "See also" line, and a line for any links to unknown entries in it."""
    paragraphs = []
    text_before = paragraph.markdown[: line.start()]
    if text_before:
        paragraphs.append(TextParagraph(text_before))

    dangling_links = [link[0] for link in LINK.finditer(line[0]) if link["dangling"]]
    if dangling_links:
        label = line["label"].replace("*", "")
        paragraphs.append(TextParagraph(label + ", ".join(dangling_links) + "."))
    return paragraphs
