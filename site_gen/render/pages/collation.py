"""Alphabetical order and the letters of an index, by ICU's rules for each language."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from site_gen.render.pages import icu

SortKey = tuple[bytes, str]  # ICU's sort key comes first, and the text itself breaks a tie.
HEADING_FOR_NON_LETTERS = "0–9"
HEADING_FOR_OTHER_LETTERS = "…"
LEADING_PUNCTUATION = re.compile(r"^[\W_]+(?=\w)")  # This matches the "(" of "(strongly) convex".
# An index has headings for the alphabets of these languages too, since a name such as σ-algebra may use them.
OTHER_ALPHABETS = ("en", "el", "ru", "uk", "he", "ar", "hy", "ka", "hi", "th", "ja", "ko")
# ICU's collators know contractions that start with these two noncharacters. The first kind sorts where a
# heading of a Chinese index belongs, and the second where a script such as Greek begins.
CHINESE_HEADING_PREFIX = "\ufdd0"
SCRIPT_START_PREFIX = "\ufdd1"
# In a heading of a Chinese index, these code points stand for 1 to 255 strokes.
STROKE_COUNT_CODE_POINTS = range(0x2801, 0x2900)
LETTER_SEPARATOR = "\u034f"  # This character keeps its neighbours from sorting as one letter.


class _IndexHeading(NamedTuple):
    """A heading of the index, such as "A", and the sort key at which its names begin."""

    first_sort_key: bytes
    text: str


class Alphabet:
    """The order of one language, in which numbers sort by their value."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._collator = icu.Collator(language)
        self._letter_collator = icu.Collator(language, letters_only=True)  # This ignores case and accents.
        self.key = lru_cache(maxsize=200_000)(self._sort_key)  # Use it as in `sorted(names, key=...)`.

    def heading(self, text: str) -> str:
        """Return the letter under which an index lists a text."""
        text = unicodedata.normalize("NFC", text)
        text = LEADING_PUNCTUATION.sub("", text)
        starts_with_letter = text[:1].isalpha()
        if not starts_with_letter:
            return HEADING_FOR_NON_LETTERS

        sort_key = self._letter_collator.sort_key(text)
        next_heading_index = bisect_right(self._headings, sort_key, key=attrgetter("first_sort_key"))
        return self._headings[next_heading_index - 1].text

    def _sort_key(self, text: str) -> SortKey:
        """Return the sort key of a text, ignoring leading punctuation. The text itself breaks a tie."""
        without_punctuation = LEADING_PUNCTUATION.sub("", text)
        return self._collator.sort_key(without_punctuation), text

    @cached_property
    def _headings(self) -> list[_IndexHeading]:
        """All headings that the index can have, in order. Of those with one sort key, the last added wins."""
        contractions = self._letter_collator.contractions()  # ICU marks some headings' places among these.
        heading_by_sort_key = {b"": HEADING_FOR_OTHER_LETTERS}  # The empty key sorts before every name.
        heading_by_sort_key |= self._headings_marked_by_icu(contractions)
        heading_by_sort_key |= self._letter_headings(self._languages_with_letter_headings(contractions))
        return sorted(_IndexHeading(sort_key, text) for sort_key, text in heading_by_sort_key.items())

    def _languages_with_letter_headings(self, contractions: list[str]) -> set[str]:
        """Return the languages whose alphabets give headings: `OTHER_ALPHABETS` and, usually, our own.

        Chinese has no alphabet. ICU lists its headings, such as stroke counts, among its contractions
        (strings that sort as one letter), each behind a special prefix.
        """
        languages = {self._language, *OTHER_ALPHABETS}
        our_language_is_chinese = any(text.startswith(CHINESE_HEADING_PREFIX) for text in contractions)
        if our_language_is_chinese:
            languages.discard(self._language)
        return languages

    def _letter_headings(self, languages: set[str]) -> dict[bytes, str]:
        """Return the letters of these languages that serve as headings, keyed by their sort keys."""
        # Letters such as Á and A have the same key. The plainest comes last, and so overwrites the others.
        letters = _most_accents_first(self._heading_letters(languages))
        return {self._letter_collator.sort_key(letter): letter for letter in letters}

    def _headings_marked_by_icu(self, contractions: list[str]) -> dict[bytes, str]:
        """Return the headings whose places ICU marks, keyed by their sort keys.

        A contraction is a string that sorts as one letter. ICU has artificial ones that mark where a script
        such as Greek begins, and where each heading of a Chinese index belongs.
        """
        sort_key_of = self._letter_collator.sort_key
        heading_by_sort_key = {}
        # If several contractions have the same key, the one with the fewest accents overwrites the others.
        for contraction in _most_accents_first(contractions):
            if contraction.startswith(SCRIPT_START_PREFIX):
                heading_by_sort_key[sort_key_of(contraction)] = HEADING_FOR_OTHER_LETTERS
            elif contraction.startswith(CHINESE_HEADING_PREFIX):
                name = contraction.removeprefix(CHINESE_HEADING_PREFIX)
                heading_by_sort_key[sort_key_of(contraction)] = _chinese_heading(name)
        return heading_by_sort_key

    def _heading_letters(self, languages: set[str]) -> set[str]:
        """Return the letters of these languages' alphabets that can be headings in our language's order."""
        letters = set()
        for language in languages:
            for letter in icu.index_letters(language):
                is_ignored_in_sorting = not self._letter_collator.sort_key(letter)
                if not is_ignored_in_sorting and self._sorts_as_one_letter(letter):
                    letters.add(letter)
        return letters

    def _sorts_as_one_letter(self, characters: str) -> bool:
        """Return whether characters are one letter in our language, as CH is in Czech but not in English."""
        if len(characters) == 1:
            return True
        key_together = self._letter_collator.sort_key(characters)
        key_apart = self._letter_collator.sort_key(LETTER_SEPARATOR.join(characters))
        return key_together != key_apart


def _chinese_heading(icu_name: str) -> str:
    """Return the text of a heading in a Chinese index, given ICU's name for it.

    The name is the heading itself, such as "A" in pinyin, unless it encodes a number of strokes:
    the character U+2801 stands for one stroke, U+2802 for two, and so on.
    """
    code_point = ord(icu_name[0])
    if code_point in STROKE_COUNT_CODE_POINTS:
        stroke_count = code_point - STROKE_COUNT_CODE_POINTS.start + 1
        return f"{stroke_count}劃"  # The character means "strokes".
    return icu_name


def _most_accents_first(letters: Iterable[str]) -> list[str]:
    """Return letters sorted from the most accents to the fewest."""
    return sorted(letters, key=_by_accent_count, reverse=True)


def _by_accent_count(letter: str) -> tuple[int, str, str]:
    """Return a sort key by which letters with fewer accents come first."""
    letter_and_accents = unicodedata.normalize("NFKD", letter)
    return len(letter_and_accents), letter_and_accents, letter


alphabet = cache(Alphabet)
