"""The one sentence that stands for an entry in previews, indexes and feeds."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from markupsafe import Markup

from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.parsed import Prose
from site_gen.render.prose.text import Piece, ProseText, as_plain
from site_gen.tex.plain_text import plain_math

# This matches the mark that ends a sentence, but not the full stop of an initial or of "cf." and the like.
SENTENCE_END = re.compile(r"(?<!\b\w)(?<!\b(?:cf|vs|al|ej))(?<!\b(?:Fig|Sec|etc))[.!?](?=\s|$)|[。！？]")
MAX_SUMMARY_LENGTH = 300  # The longest summary, in characters of plain text.
SENTENCES_SEARCHED = 8
# This matches the end of the formula "x = 1." or, with its equation's number, "x = 1. (2)", but not "...".
FULL_STOP_AT_END_OF_FORMULA = re.compile(r"(?<!\.)\.(?: ?\(\w+\))?$")
PARENTHESIS = re.compile(r"[()]")
REGION_SEPARATOR = re.compile("[-_]")  # This matches inside "pt-BR" or "pt_BR".
WORDS_FOR_SEE = "see|cf|siehe|vgl|βλ|βλέπε|δείτε|ver|v[eé]a(?:se)?|consulte|katso|ks|voir|vedi|vedere|veja|se"
# This matches "See [[a]]." and "See also [[a]] and [[b]]."
ONLY_LINKS = re.compile(
    rf"(?:{WORDS_FOR_SEE})\.?(?: \w+)?:?(?:\s+(?:\w+ )?\[\[[^\[\]]+\]\][,;]?)+\s*\.?", re.I
)
# A description that opens with an article usually defines its term at once, as in "The sum of some numbers."
# Any other may first give the background, and then define the term in one of these ways.
ARTICLES = {"en": "An?|The", "es": "Una?|El|La|Los|Las"}
DEFINITION_PATTERNS = {
    "en": "^(?:an? |the )?NAME (?:is an?|is the|refers? to) "
    r"|(?:called|referred to as|known as) (?:an? |the )?NAME\b",
    "es": "^(?:una? |el |la )?NAME (?:es una?|es el|es la|se refiere a) "
    r"|(?:denomina|llama|conoce como) (?:una? |el |la )?NAME\b",
}
# Mathematical writing often states its assumptions before it defines anything. These tables are keyed by
# language.
ASSUMPTION_OPENERS = {
    "de": "Sei(?:en)?|Betrachte[nt]?",
    "el": "Έστω|Θεωρ(?:ούμε|ήστε|είστε|ήσουμε|ώντας)",
    "en": "Consider(?:ing)?|Let|Suppos(?:e|ing)|Assume|Take|Imagine",
    "es": "Sean?|Consid[eé]r(?:[ae]|emos|amos|ese|ense|ando)|Sup[oó]ng(?:a|amos|ase)",
    "fi": "Olkoon|Tarkastellaan",
    "fr": "Soi(?:t|ent)|Consid[ée]r(?:ons|ez|ant)|Suppos(?:ons|ez)",
    "it": "Sia(?:no)?|Consider(?:a|iamo|ate|ando)|Supponiamo",
    "pt": "Sejam?|Consider(?:e|emos|ando)|Suponha(?:mos)?",
}
# A sentence that opens with one of these may state only an assumption, or go on to define the term.
WORDS_FOR_GIVEN = {
    "de": "Gegeben",
    "en": "Given",
    "es": "Dad[oa]s?",
    "fr": "Étant donnée?s?",
    "it": "Dat[oaie]",
    "pt": "Dad[oa]s?",
}


def summary_of(entry: Entry, converter: ProseText) -> list[Piece]:
    """Return an entry's abstract, or else the sentence that defines the term.

    For an entry that only says "See [[other]].", that sentence comes from the other entry.
    """
    other_entry = referred_entry(entry, converter.dictionary)
    if not other_entry:
        return _own_summary(entry, converter)
    return _truncate(_borrowed_summary(entry, other_entry, converter))


def _borrowed_summary(entry: Entry, other_entry: Entry, converter: ProseText) -> list[Piece]:
    """Return the first sentence that names `entry` in the summary or the description of `other_entry`.

    If none does, return the summary of `other_entry`.
    """
    other_summary = _own_summary(other_entry, converter)
    other_sentences = _split_into_sentences(converter.running_text(other_entry.description))
    sentence_about_entry = _first_sentence_with_name(
        entry, chain([other_summary], other_sentences), converter
    )
    if sentence_about_entry:
        return sentence_about_entry

    # The summary is about another term, so it has to say which.
    if _has_name(other_summary, other_entry, converter):
        return other_summary
    return [*converter.name(other_entry.key), ": ", *other_summary]


def referred_entry(entry: Entry, dictionary: Dictionary) -> Entry | None:
    """Return the entry `other` for an entry that says only "See [[other]].", or else None.

    Of several links, the first counts. The result is None too if the entry has an abstract of its own, or
    if `other` is a draft.
    """
    if entry.abstract or not ONLY_LINKS.fullmatch(entry.description.text.strip()):
        return None
    names = dictionary.names_at(entry.description.text.place)
    linked_keys = [names[link.token.content] for link in entry.description.find("term")]
    if not linked_keys or linked_keys[0] in dictionary.drafts:
        return None
    return dictionary.entry(linked_keys[0])


def _own_summary(entry: Entry, converter: ProseText) -> list[Piece]:
    """Return an entry's abstract, or else the sentence of its description that defines the term."""
    if entry.abstract:
        return converter.pieces(entry.abstract)
    return _truncate(_defining_sentence(entry, converter))


def _defining_sentence(entry: Entry, converter: ProseText) -> list[Piece]:
    """Return the sentence near the start of an entry's description that most likely defines the term."""
    sentences = _split_into_sentences(converter.running_text(entry.description))
    first_sentence = next(sentences, None)
    if not first_sentence:  # The description has only headings, figures or boxes.
        first_sentence = converter.pieces(entry.description)
    # The iterator goes on at the second sentence, and splits the text only as far as it is read.
    later_sentences = islice(sentences, SENTENCES_SEARCHED - 1)
    language = _language_of(entry.description, converter)

    # An opening such as "Let x be a vector." only states an assumption, and the definition comes later.
    if _may_be_assumption(first_sentence, language):
        return _first_non_assumption(entry, [first_sentence, *later_sentences], language, converter)
    if language not in DEFINITION_PATTERNS:
        return first_sentence  # We cannot recognize a definition in this language.
    if _looks_like_definition(first_sentence, entry, language, converter):
        return first_sentence
    later_definition = _first_definition(entry, later_sentences, language, converter)
    return later_definition or first_sentence


def _looks_like_definition(sentence: list[Piece], entry: Entry, language: str, converter: ProseText) -> bool:
    """Return whether a sentence opens with an article, as in "The sum of…", or names the term."""
    return _opens_with(ARTICLES.get(language), sentence) or _has_name(sentence, entry, converter)


def _may_be_assumption(sentence: list[Piece], language: str) -> bool:
    """Return whether a sentence opens with a word such as "Let", "Suppose" or "Given" in its language."""
    if _opens_with(ASSUMPTION_OPENERS.get(language), sentence):
        return True
    return _opens_with(WORDS_FOR_GIVEN.get(language), sentence)


def _first_non_assumption(
    entry: Entry, sentences: list[list[Piece]], language: str, converter: ProseText
) -> list[Piece]:
    """Return the first sentence that is no assumption, preferably one that has the entry's name.

    An assumption is a sentence such as "Let x be…". If all sentences are assumptions, return the first.
    """
    assumption_openers = ASSUMPTION_OPENERS.get(language)
    statements = [sentence for sentence in sentences if not _opens_with(assumption_openers, sentence)]
    if not statements:
        return sentences[0]
    return _first_sentence_with_name(entry, statements, converter) or statements[0]


def _has_name(sentence: list[Piece], entry: Entry, converter: ProseText) -> bool:
    """Return whether a sentence holds the name, the plural or a synonym of an entry."""
    return bool(_first_sentence_with_name(entry, [sentence], converter))


def _first_sentence_with_name(
    entry: Entry, sentences: Iterable[list[Piece]], converter: ProseText
) -> list[Piece] | None:
    """Return the first sentence that has one of the entry's names, in upper or lower case, or None."""
    names = _casefolded_names(entry, converter)
    for sentence in sentences:
        casefolded_sentence = as_plain(sentence).casefold()
        if any(name in casefolded_sentence for name in names):
            return sentence
    return None


def _first_definition(
    entry: Entry, sentences: Iterable[list[Piece]], language: str, converter: ProseText
) -> list[Piece] | None:
    """Return the first sentence that defines the entry in words such as "It is called the mean.", or None."""
    names = _casefolded_names(entry, converter)
    for sentence in sentences:
        casefolded_sentence = as_plain(sentence).casefold()
        for name in names:
            # The patterns have the word NAME where the entry's name belongs, as in "called the NAME".
            sentence_with_placeholder = casefolded_sentence.replace(name, "NAME")
            if re.search(DEFINITION_PATTERNS[language], sentence_with_placeholder):
                return sentence
    return None


def _casefolded_names(entry: Entry, converter: ProseText) -> set[str]:
    """Return an entry's name, plural and synonyms in lower case. "Mean (average)" counts as two names."""
    names = set()
    for label in (entry.name, entry.plural, *entry.synonyms):
        if not label:
            continue
        for part in PARENTHESIS.split(converter.plain(label).casefold()):
            if part.strip():
                names.add(part.strip())
    return names


def _language_of(prose: Prose, converter: ProseText) -> str:
    """Return a text's language without its region, such as "pt".

    An untranslated text is in the language of the original dictionary.
    """
    settings = converter.links.settings
    if converter.links.original and converter.is_untranslated(prose):
        settings = converter.links.original.settings
    language, *_region = REGION_SEPARATOR.split(settings.language)
    return language.lower()


def _opens_with(word_pattern: str | None, sentence: list[Piece]) -> bool:
    """Return whether a sentence starts with a whole word that matches `word_pattern`, which may be None."""
    if not word_pattern:
        return False
    whole_word_pattern = rf"(?:{word_pattern})(?![\w-])"
    return bool(re.match(whole_word_pattern, as_plain(sentence)))


def _split_into_sentences(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Yield the pieces of each sentence. A formula that ends in a full stop also ends its sentence."""
    sentence: list[Piece] = []
    for piece in pieces:
        is_formula = isinstance(piece, Markup)
        if is_formula:
            sentence.append(piece)
            if FULL_STOP_AT_END_OF_FORMULA.search(plain_math(piece)):
                yield sentence
                sentence = []
        else:
            cursor = 0
            for end_mark in SENTENCE_END.finditer(piece):
                sentence.append(piece[cursor : end_mark.end()])
                yield sentence
                sentence = []
                cursor = end_mark.end()
            sentence.append(piece[cursor:])

    has_unfinished_sentence = bool(as_plain(sentence))
    if has_unfinished_sentence:
        yield sentence


def _truncate(sentence: list[Piece]) -> list[Piece]:
    """Return a sentence cut to `MAX_SUMMARY_LENGTH` between words or formulas, with an ellipsis if cut."""
    characters_left = MAX_SUMMARY_LENGTH
    for index, piece in enumerate(sentence):
        is_formula = isinstance(piece, Markup)
        plain_text = plain_math(piece) if is_formula else piece
        if len(plain_text) <= characters_left:
            characters_left -= len(plain_text)
            continue

        # This piece is too long. A formula is left out whole, and text is cut at the last space that fits.
        words_that_fit = ""
        if not is_formula:
            text_that_fits = piece[:characters_left]
            words_that_fit = text_that_fits.rsplit(" ", maxsplit=1)[0]
        return [*sentence[:index], words_that_fit, " …"]
    return sentence
