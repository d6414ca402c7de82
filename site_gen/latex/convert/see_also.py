"""Finds the "See also" line that closes a description."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from site_gen.latex.convert import markdown
from site_gen.latex.convert.pieces import GLUE, Block, Indented, TextParagraph
from site_gen.latex.languages.words import LANGUAGES

_SPACE = f"[ {GLUE}\xa0]"
_PHRASES = chain.from_iterable(language.see_also for language in LANGUAGES)
_PHRASE = "|".join(f"{_SPACE}+".join(map(re.escape, phrase.split())) for phrase in _PHRASES)
_FILLER = rf"(?:{_SPACE}|[,;:.*·]|\b(?:{'|'.join(known.conjunction for known in LANGUAGES)})\b)*"
LINK = re.compile(r"\[\[(?P<key>[^\[\]|]+)(?:\|(?:(?!\]\]).)*)?\]\]|(?P<dangling>`[^`]+`)")
LINE = re.compile(
    rf"(?:^|(?<=[^\w\s,;:]){_SPACE}+)(?P<label>\**(?:{_PHRASE}){_FILLER})(?:(?:{LINK.pattern}){_FILLER})+$",
    re.I,
)


def split(blocks: Sequence[Block]) -> tuple[list[Block], list[str]]:
    """Return the blocks without their "See also" line, and the entry keys in that line.

    A link to an unknown entry stays in the text.
    """
    for index, block in reversed(list(enumerate(blocks))):
        # The line may have been typed inside the last item of a list.
        if isinstance(block, Indented) and index == len(blocks) - 1:
            content, keys = split(markdown.blocks(block.content))
            if keys:
                return [*blocks[:index], replace(block, content=content)], keys
        if type(block) is not TextParagraph:  # The exact type leaves out captions, which are a subclass.
            continue
        line = LINE.search(block.markdown)
        if not line:
            continue
        splits_emphasis = line[0].count("*") % 2 == 1
        if splits_emphasis:
            continue
        links = list(LINK.finditer(line[0]))
        kept_texts = [block.markdown[: line.start()]]
        if dangling := [link[0] for link in links if link["dangling"]]:
            label = line["label"].replace("*", "")
            kept_texts.append(f"{label}{', '.join(dangling)}.")
        paragraphs = [TextParagraph(text) for text in kept_texts if text]
        keys = [link["key"] for link in links if link["key"]]
        return [*blocks[:index], *paragraphs, *blocks[index + 1 :]], keys
    return list(blocks), []
