"""Alphabetical order and the letters of an index, by ICU's rules for each language."""

import re
import unicodedata
from functools import cache, cached_property, lru_cache
from typing import Any

import icu

Key = tuple[bytes, str]  # ICU's sort key comes first, and the text itself breaks a tie.
NO_LETTER = "0–9"
LEADING_PUNCTUATION = re.compile(r"^[\W_]+(?=\w)")
# An index has headings for the alphabets of these languages too, since a name such as σ-algebra may use them.
OTHER_ALPHABETS = ("en", "el", "ru", "uk", "he", "ar", "hy", "ka", "hi", "th", "ja", "ko")


class Alphabet:
    """The order of one language, in which numbers sort by their value."""

    def __init__(self, language: str) -> None:
        self._locale = icu.Locale(language)
        self._collator = icu.Collator.createInstance(self._locale)
        self._collator.setAttribute(icu.UCollAttribute.NUMERIC_COLLATION, icu.UCollAttributeValue.ON)
        self.key = lru_cache(maxsize=200_000)(self._key)

    def heading(self, text: str) -> str:
        """Return the letter under which an index lists a text."""
        text = LEADING_PUNCTUATION.sub("", unicodedata.normalize("NFC", text))
        return self._index.getBucket(self._index.getBucketIndex(text))[0] if text[:1].isalpha() else NO_LETTER

    def _key(self, text: str) -> Key:
        """Return the sort key of a text, ignoring leading punctuation."""
        return self._collator.getSortKey(LEADING_PUNCTUATION.sub("", text)), text

    @cached_property
    def _index(self) -> Any:
        index = icu.AlphabeticIndex(self._locale)
        index.maxLabelCount = 1_000
        for language in OTHER_ALPHABETS:
            index.addLabels(icu.Locale(language))
        return index.buildImmutableIndex()


alphabet = cache(Alphabet)
