"""The one sentence that stands for an entry in previews, indexes and feeds."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from markupsafe import Markup

from site_gen.read.model import Entry
from site_gen.read.plain_math import plain_math
from site_gen.render.prose_text import Piece, ProseText, as_plain

SENTENCE_END = re.compile(r"(?<!\b\w)(?<!\b(?:cf|vs|al|ej))(?<!\b(?:Fig|Sec|etc))[.!?](?=\s|$)|[。！？]")
LENGTH = 300  # This is counted in characters of plain text.
SENTENCES_SEARCHED = 8
# Mathematical writing often sets the scene before it defines anything.
SETS_THE_SCENE = re.compile(
    r"(?:Consider\w*|Consid[ée]r\w+|Let|Suppos\w+|Assume|Take|Imagine|Supong\w+|Sean?|Soi(?:t|ent)|Sia(?:no)?|Sei(?:en)?"
    r"|Betrachte\w*|Tarkastellaan|Olkoon|Έστω|Θεωρ\w+)\b"
)
MAY_SET_THE_SCENE = re.compile(r"(?:Given|Dad[oa]s?|Dat[oaie]|Gegeben|Étant donn\w+)\b")


def summary_of(entry: Entry, text: ProseText) -> list[Piece]:
    """The abstract, or else the first sentence of the description that defines the term."""
    if entry.abstract:
        return text.pieces(entry.abstract)
    sentences = islice(_sentences(text.running_text(entry.description)), SENTENCES_SEARCHED)
    first = next(sentences, []) or text.pieces(entry.description)
    opening = as_plain(first)
    if not (SETS_THE_SCENE.match(opening) or MAY_SET_THE_SCENE.match(opening)):
        return _shortened(first)
    # A name such as "moment generating function (MGF)" is mentioned by either of its parts.
    labels = (text.plain(label).casefold() for label in (entry.name, entry.plural, *entry.synonyms) if label)
    names = {part.strip() for label in labels for part in re.split(r"[()]", label) if part.strip()}
    statements = [each for each in [first, *sentences] if not SETS_THE_SCENE.match(as_plain(each))]
    defining = (each for each in statements if any(name in as_plain(each).casefold() for name in names))
    return _shortened(next(chain(defining, statements, [first])))


def _sentences(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    sentence: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Markup):
            sentence.append(piece)
            if re.search(r"(?<!\.)\.(?: ?\(\w+\))?$", plain_math(piece)):  # An equation's number may follow.
                yield sentence
                sentence = []
            continue
        start = 0
        for end in SENTENCE_END.finditer(piece):
            yield [*sentence, piece[start : end.end()]]
            sentence, start = [], end.end()
        sentence.append(piece[start:])
    if as_plain(sentence):
        yield sentence


def _shortened(sentence: list[Piece]) -> list[Piece]:
    room = LENGTH
    for index, piece in enumerate(sentence):
        is_formula = isinstance(piece, Markup)
        length = len(plain_math(piece) if is_formula else piece)
        if length > room:
            return [*sentence[:index], "" if is_formula else piece[:room].rsplit(" ", 1)[0], " …"]
        room -= length
    return sentence
