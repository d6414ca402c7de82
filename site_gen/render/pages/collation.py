"""Alphabetical order and the letters of an index, by ICU's rules for each language."""

import re
import unicodedata
from bisect import bisect_right
from functools import cache, cached_property, lru_cache
from operator import itemgetter

from site_gen.render.pages import icu

Key = tuple[bytes, str]  # ICU's sort key comes first, and the text itself breaks a tie.
NO_LETTER = "0–9"
OTHER_LETTER = "…"
LEADING_PUNCTUATION = re.compile(r"^[\W_]+(?=\w)")
# An index has headings for the alphabets of these languages too, since a name such as σ-algebra may use them.
OTHER_ALPHABETS = ("en", "el", "ru", "uk", "he", "ar", "hy", "ka", "hi", "th", "ja", "ko")
# ICU's collators know contractions that start with these two noncharacters. The first kind sorts where a
# heading of a Chinese index belongs, and the second where a script such as Greek begins.
CHINESE_HEADING = "\ufdd0"
SCRIPT_START = "\ufdd1"
STROKE_COUNTS = range(0x2801, 0x2900)  # In such a heading, these code points stand for 1 to 255 strokes.
SEPARATOR = "\u034f"  # This character keeps its neighbours from sorting as one letter.


class Alphabet:
    """The order of one language, in which numbers sort by their value."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._collator = icu.Collator(language)
        self._letter_collator = icu.Collator(language, letters_only=True)
        self.key = lru_cache(maxsize=200_000)(self._key)

    def heading(self, text: str) -> str:
        """Return the letter under which an index lists a text."""
        text = LEADING_PUNCTUATION.sub("", unicodedata.normalize("NFC", text))
        if not text[:1].isalpha():
            return NO_LETTER
        key = self._letter_collator.sort_key(text)
        position = bisect_right(self._headings, key, key=itemgetter(0))
        _, heading = self._headings[position - 1]
        return heading

    def _key(self, text: str) -> Key:
        """Return the sort key of a text, ignoring leading punctuation."""
        return self._collator.sort_key(LEADING_PUNCTUATION.sub("", text)), text

    @cached_property
    def _headings(self) -> list[tuple[bytes, str]]:
        """The sort key at which each heading of the index begins, and that heading, in order."""
        key_of = self._letter_collator.sort_key
        headings = {b"": OTHER_LETTER}
        languages = {self._language, *OTHER_ALPHABETS}
        # Of contractions or letters that sort alike, such as A and Á, the plainest comes last and stays.
        for contraction in sorted(self._letter_collator.contractions(), key=_decomposition, reverse=True):
            if contraction.startswith(SCRIPT_START):
                headings[key_of(contraction)] = OTHER_LETTER
            elif contraction.startswith(CHINESE_HEADING):
                headings[key_of(contraction)] = _chinese_heading(contraction[1:])
                languages.discard(self._language)  # These headings take the place of its alphabet.
        for letter in sorted(self._letters(languages), key=_decomposition, reverse=True):
            headings[key_of(letter)] = letter
        return sorted(headings.items())

    def _letters(self, languages: set[str]) -> set[str]:
        """Return the letters that can be headings. A pair such as CH is one only where it sorts as one."""
        key_of = self._letter_collator.sort_key
        letters = set()
        for language in languages:
            for letter in icu.index_letters(language):
                is_one_letter = len(letter) == 1 or key_of(letter) != key_of(SEPARATOR.join(letter))
                if is_one_letter and key_of(letter):
                    letters.add(letter)
        return letters


def _chinese_heading(name: str) -> str:
    """Return the heading for a letter of pinyin, a radical or a number of strokes."""
    if ord(name[0]) in STROKE_COUNTS:
        return f"{STROKE_COUNTS.index(ord(name[0])) + 1}劃"
    return name


def _decomposition(letter: str) -> tuple[int, str, str]:
    """Return a key by which letters with fewer accents come first."""
    decomposed = unicodedata.normalize("NFKD", letter)
    return len(decomposed), decomposed, letter


alphabet = cache(Alphabet)
