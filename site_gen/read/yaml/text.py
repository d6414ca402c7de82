"""A string that knows where it was typed."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from functools import lru_cache

from site_gen.problems import Place

WORD = re.compile(r"\w+")
# This matches `\\` and `\n` in YAML's double quotes.
ESCAPED_BACKSLASH_OR_LINE_BREAK = re.compile(r"\\[\\n]")


class Text(str):
    """A string from a YAML file, with its place and its source text."""

    place: Place
    typed: str  # The text as it stands in the file, with its quotes, indents and line breaks.
    # A YAML comment starts here, where the unquoted text could have gone on.
    comment_place: Place | None = None

    @classmethod
    def at(cls, place: Place, value: str, typed: str | None = None) -> "Text":
        """Return a `Text` that starts at `place`. Its source text `typed` defaults to the value."""
        text = cls(value)
        text.place = place
        text.typed = value if typed is None else typed
        return text

    def place_of(self, offset: int) -> Place:
        """Return where the character at an offset of this string was typed."""
        lines_below_start = _source_line_at(offset, text=self, source=self.typed)
        if lines_below_start is None:
            return self.place
        return Place(self.place.path, self.place.line + lines_below_start)


Data = Text | list["Data"] | dict[Text, "Data"]  # A YAML document, or a part of one.


def _source_line_at(offset: int, text: str, source: str) -> int | None:
    """Return the line of a text's YAML source, from 0, on which the character at an offset was typed.

    YAML folds lines, so we find the next word in `source` and count back. Without a next word, return None.
    """
    word_offsets, word_lines = _locate_words(text, source)
    next_word = bisect_left(word_offsets, offset)
    if next_word == len(word_offsets):
        return None
    line_breaks_before_word = text.count("\n", offset, word_offsets[next_word])
    # A line break that was typed as `\n` takes no line in the source, so the difference can be negative.
    return max(word_lines[next_word] - line_breaks_before_word, 0)


@lru_cache(maxsize=1)  # A text's places are asked for one after the other.
def _locate_words(text: str, source: str) -> tuple[list[int], list[int]]:
    """Return the offset of each word in `text`, and the line of `source` on which each stands, from 0.

    `source` is the text as it was typed in the YAML file.
    """
    lines_by_word = _lines_by_word(source)
    word_offsets = []
    word_lines = []
    line_number = 0
    for match in WORD.finditer(text):
        unused_lines = lines_by_word[match.group()]
        # A word that was typed in another form, as with an escape, keeps the line of the word before it.
        if unused_lines:
            line_number = unused_lines.popleft()
        word_offsets.append(match.start())
        word_lines.append(line_number)
    return word_offsets, word_lines


def _lines_by_word(source: str) -> defaultdict[str, deque[int]]:
    """Return the line of each occurrence of each word in a text's YAML source. Lines count from 0."""
    is_double_quoted = source.startswith('"')
    if is_double_quoted:
        # Escapes become spaces, so that `one\ntwo` has the word "two" and not "ntwo".
        source = ESCAPED_BACKSLASH_OR_LINE_BREAK.sub(" ", source)
    lines_by_word: defaultdict[str, deque[int]] = defaultdict(deque)
    for line_number, line in enumerate(source.split("\n")):
        for word in WORD.findall(line):
            lines_by_word[word].append(line_number)
    return lines_by_word
