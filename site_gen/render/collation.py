"""Alphabetical order: the Unicode collation, with numbers by their value and each language's own letters.

The weights come from the table that pyuca ships. Its own collator takes ten times as long to load,
and has neither numeric order nor any language's rules.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import resources

Key = tuple[str, str, str, str]  # These are the letters, their accents, their case, and the text itself.

# A language's own letters, by the plain letter that they follow.
OWN_LETTERS = {
    "da": {"z": "æøå"},
    "es": {"n": "ñ"},
    "pl": {"a": "ą", "c": "ć", "e": "ę", "l": "ł", "n": "ń", "o": "ó", "s": "ś", "z": "źż"},
    "ro": {"a": "ăâ", "i": "î", "s": "ș", "t": "ț"},
    "sl": {"c": "čć", "d": "đ", "s": "š", "z": "ž"},
    "sv": {"z": "åäö"},
}
# The Nordic languages file their neighbours' letters under their own.
FILED_UNDER = {"da": {"ä": "æ", "ö": "ø", "ü": "y"}, "sv": {"æ": "ä", "ø": "ö", "ü": "y"}}
SORTED_LIKE = {"fi": "sv", "gl": "es", "nb": "da", "nn": "da", "no": "da"}
LATIN_COMES_LAST = {"bg", "el", "ru", "uk"}

NO_LETTER = "0–9"
NO_ALPHABET = "…"
BEYOND_TABLE = 0x10000  # Every weight in the table is smaller.
LEADING_PUNCTUATION = re.compile(r"^[\W_]+(?=\w)")
NUMBER = re.compile(r"\d+")
VOWEL_BEFORE_CONSONANT = re.compile("([เ-ไເ-ໄ])(.)")  # Thai and Lao sort by the consonant.


class Alphabet:
    def __init__(self, language: str) -> None:
        self.language = language
        self.own = {
            letter: (plain, place)
            for plain, letters in OWN_LETTERS.get(language, {}).items()
            for place, letter in enumerate(letters)
        }
        self.filed_under = FILED_UNDER.get(language, {})
        self.levels = [_Level(self._weights, level) for level in range(3)]
        self.key = lru_cache(maxsize=200_000)(self._key)

    def heading(self, text: str) -> str:
        """The letter under which an index lists the text."""
        first = _prepared(text)[:1]
        if not first.isalpha():
            return NO_LETTER
        letter = unicodedata.normalize("NFKC", first).lower()[0]
        letter = self.filed_under.get(letter, letter)
        if letter in self.own:
            return letter.upper()
        weights = _table_weights(letter)
        return _plain_letters().get(weights[0][0], NO_ALPHABET).upper() if weights else NO_LETTER

    def _key(self, text: str) -> Key:
        prepared = _prepared(text)
        letters, accents, case = (prepared.translate(level) for level in self.levels)
        return letters, accents, case, text

    def _weights(self, char: str) -> list[tuple[int, ...]]:
        lower = char.lower()
        letter = self.filed_under.get(lower, lower)
        if letter in self.own or letter != lower:
            plain, place = self.own.get(letter, (letter, None))
            [(first, accent, case)] = _table_weights(plain.upper() if char.isupper() else plain)
            # A second weight that exceeds all others puts the letter after all words with the plain one.
            after = [] if place is None else [(3 * BEYOND_TABLE + place, 0, 0)]
            return [(first, accent + (letter != lower), case), *after]
        weights = _table_weights(char)
        if self.language in LATIN_COMES_LAST:
            latin = range(_table_weights("a")[0][0], _table_weights("α")[0][0])
            return [(first + BEYOND_TABLE * (first in latin), *rest) for first, *rest in weights]
        return weights


@cache
def alphabet(language: str) -> Alphabet:
    """`language` is a code such as `en` or `pt-BR`."""
    language = language.partition("-")[0].lower()
    return Alphabet(SORTED_LIKE.get(language, language))


class _Level(dict[int, str]):
    """A table for `str.translate` that gives one level of weights, and fills itself as characters turn up."""

    def __init__(self, weights: Callable[[str], list[tuple[int, ...]]], level: int) -> None:
        self.weights, self.level = weights, level

    def __missing__(self, code: int) -> str:
        self[code] = "".join(chr(each[self.level]) for each in self.weights(chr(code)) if each[self.level])
        return self[code]


def _prepared(text: str) -> str:
    text = LEADING_PUNCTUATION.sub("", unicodedata.normalize("NFC", text))
    return NUMBER.sub(_with_length, VOWEL_BEFORE_CONSONANT.sub(r"\2\1", text))


def _with_length(number: re.Match[str]) -> str:
    """Numbers that start with their length sort by their value."""
    digits = number[0].lstrip("0")
    return f"{len(digits):03}{digits}"


def _table_weights(char: str) -> list[tuple[int, ...]]:
    if row := _table().get(b"%04X" % ord(char)):
        weights = [int(weight, 16) for weight in re.findall(rb"\w{4}", row)]
        return [tuple(weights[at : at + 3]) for at in range(0, len(weights), 3)]
    if (parts := unicodedata.normalize("NFD", char)) != char:
        return [weights for part in parts for weights in _table_weights(part)]
    # Ideographs are not listed. They follow all alphabets, in the order of their code points.
    return [(0xFB40, 0x20, 2), (ord(char), 0, 0)]


@cache
def _table() -> dict[bytes, bytes]:
    """Each character's weights, as in `0061 ; [.1CAD.0020.0002]`."""
    table = (resources.files("pyuca") / "allkeys-10.0.0.txt").read_bytes()
    return dict(re.findall(rb"\n(\w+) +; (\S+)", table))


@cache
def _plain_letters() -> dict[int, str]:
    """The plain letter that has each first weight. The table lists it before its variants."""
    plain = (b".0020.0002]", b".0020.000E]")  # The second is that of kana.
    rows = reversed(_table().items())
    return {int(row[2:6], 16): chr(int(code, 16)) for code, row in rows if row[6:] in plain}
