"""The one sentence that stands for an entry in previews, indexes and feeds."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from markupsafe import Markup

from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.parsed import Prose
from site_gen.render.prose.text import Piece, ProseText, as_plain
from site_gen.tex.plain_text import plain_math

SENTENCE_END = re.compile(r"(?<!\b\w)(?<!\b(?:cf|vs|al|ej))(?<!\b(?:Fig|Sec|etc))[.!?](?=\s|$)|[。！？]")
LENGTH = 300  # The longest summary, in characters of plain text.
SENTENCES_SEARCHED = 8
SEE = "see|cf|siehe|vgl|βλ|βλέπε|δείτε|ver|v[eé]a(?:se)?|consulte|katso|ks|voir|vedi|vedere|veja|se"
ONLY_LINKS = re.compile(rf"(?:{SEE})\.?(?: \w+)?:?(?:\s+(?:\w+ )?\[\[[^\[\]]+\]\][,;]?)+\s*\.?", re.I)
# A description that opens with an article usually defines its term at once, as in "The sum of some numbers."
# Any other may first give the background, and then define the term in one of these ways.
ARTICLE = {"en": "An?|The", "es": "Una?|El|La|Los|Las"}
DEFINITION = {
    "en": "^(?:an? |the )?NAME (?:is an?|is the|refers? to) "
    r"|(?:called|referred to as|known as) (?:an? |the )?NAME\b",
    "es": "^(?:una? |el |la )?NAME (?:es una?|es el|es la|se refiere a) "
    r"|(?:denomina|llama|conoce como) (?:una? |el |la )?NAME\b",
}
# Mathematical writing often sets the scene before it defines anything. Both tables are keyed by language.
SETS_THE_SCENE = {
    "de": "Sei(?:en)?|Betrachte[nt]?",
    "el": "Έστω|Θεωρ(?:ούμε|ήστε|είστε|ήσουμε|ώντας)",
    "en": "Consider(?:ing)?|Let|Suppos(?:e|ing)|Assume|Take|Imagine",
    "es": "Sean?|Consid[eé]r(?:[ae]|emos|amos|ese|ense|ando)|Sup[oó]ng(?:a|amos|ase)",
    "fi": "Olkoon|Tarkastellaan",
    "fr": "Soi(?:t|ent)|Consid[ée]r(?:ons|ez|ant)|Suppos(?:ons|ez)",
    "it": "Sia(?:no)?|Consider(?:a|iamo|ate|ando)|Supponiamo",
    "pt": "Sejam?|Consider(?:e|emos|ando)|Suponha(?:mos)?",
}
MAY_SET_THE_SCENE = {
    "de": "Gegeben",
    "en": "Given",
    "es": "Dad[oa]s?",
    "fr": "Étant donnée?s?",
    "it": "Dat[oaie]",
    "pt": "Dad[oa]s?",
}


def summary_of(entry: Entry, text: ProseText) -> list[Piece]:
    """Return an entry's abstract, or else the sentence that defines the term.

    For an entry that only says "See [[other]].", that sentence comes from the other entry.
    """
    other = referred_entry(entry, text.dictionary)
    if not other:
        return _own_summary(entry, text)
    summary = _own_summary(other, text)
    sentences = chain([summary], _sentences(text.running_text(other.description)))
    sentence_with_own_name = next(_naming(entry, sentences, text), None)
    if sentence_with_own_name:
        return _shortened(sentence_with_own_name)
    summary_names_other = any(_naming(other, [summary], text))
    if summary_names_other:
        return _shortened(summary)
    return _shortened([*text.name(other.key), ": ", *summary])


def referred_entry(entry: Entry, dictionary: Dictionary) -> Entry | None:
    """Return the public entry that an entry with no abstract and only "See [[other]]." refers to."""
    if entry.abstract or not ONLY_LINKS.fullmatch(entry.description.text.strip()):
        return None
    keys = [dictionary.names[link.token.content] for link in entry.description.find("term")]
    if not keys or keys[0] in dictionary.drafts:
        return None
    return dictionary.entry(keys[0])


def _own_summary(entry: Entry, text: ProseText) -> list[Piece]:
    """Return an entry's abstract, or else the first sentence of its description that defines the term."""
    if entry.abstract:
        return text.pieces(entry.abstract)
    sentences = islice(_sentences(text.running_text(entry.description)), SENTENCES_SEARCHED)
    first = next(sentences, []) or text.pieces(entry.description)
    language = _language_of(entry.description, text)
    scene_words = SETS_THE_SCENE.get(language)
    if _opens_with(scene_words, first) or _opens_with(MAY_SET_THE_SCENE.get(language), first):
        statements = [sentence for sentence in [first, *sentences] if not _opens_with(scene_words, sentence)]
        best_first = chain(_naming(entry, statements, text), statements, [first])
        return _shortened(next(best_first))
    if language not in DEFINITION:
        return _shortened(first)
    if _opens_with(ARTICLE[language], first) or any(_naming(entry, [first], text)):
        return _shortened(first)
    definitions = _naming(entry, sentences, text, DEFINITION[language])
    return _shortened(next(definitions, first))


def _naming(
    entry: Entry, sentences: Iterable[list[Piece]], text: ProseText, pattern: str = "NAME"
) -> Iterator[list[Piece]]:
    """Yield the sentences that match a regular expression, in which NAME is any name of the entry."""
    # A name such as "moment generating function (MGF)" is mentioned by either of its parts.
    names: set[str] = set()
    for label in filter(None, (entry.name, entry.plural, *entry.synonyms)):
        parts = re.split(r"[()]", text.plain(label).casefold())
        names.update(part.strip() for part in parts if part.strip())
    for sentence in sentences:
        plain = as_plain(sentence).casefold()
        if any(re.search(pattern, plain.replace(name, "NAME")) for name in names):
            yield sentence


def _language_of(prose: Prose, text: ProseText) -> str:
    """Return the language that prose is written in, without its region. A translation can inherit prose."""
    links = text.links
    if links.original and text.is_untranslated(prose):
        links = links.original
    language, *_ = re.split("[-_]", links.settings.language)
    return language.lower()


def _opens_with(words: str | None, sentence: list[Piece]) -> bool:
    """Return whether a sentence starts with a whole word that matches the regular expression `words`."""
    return bool(words and re.match(rf"(?:{words})(?![\w-])", as_plain(sentence)))


def _sentences(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Yield the pieces of each sentence. A formula that ends in a full stop also ends its sentence."""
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
    """Return a sentence cut to `LENGTH` characters between words or formulas, with an ellipsis if cut."""
    room = LENGTH
    for index, piece in enumerate(sentence):
        is_formula = isinstance(piece, Markup)
        length = len(plain_math(piece) if is_formula else piece)
        if length > room:
            words_that_fit = "" if is_formula else piece[:room].rsplit(" ", 1)[0]
            return [*sentence[:index], words_that_fit, " …"]
        room -= length
    return sentence
