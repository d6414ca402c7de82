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
        """Return where the character at an offset was typed.

        YAML folds lines, so the line is found by looking for the next word in the source text.
        """
        value: str = self  # This is the string that YAML has made of the source text.
        word_offsets, word_lines = _locate_words(value, source=self.typed)
        next_word_index = bisect_left(word_offsets, offset)
        if next_word_index == len(word_offsets):  # No word follows the offset.
            return self.place

        first_line = self.place.line
        line_of_word = first_line + word_lines[next_word_index]
        # The character stands one line above that word for each line break between the two.
        text_before_word = value[offset : word_offsets[next_word_index]]
        line = line_of_word - text_before_word.count("\n")
        # A line break that was typed as `\n` takes no line in the file, so `line` may have gone too far up.
        return Place(self.place.path, max(line, first_line))


Data = Text | list["Data"] | dict[Text, "Data"]  # A YAML document, or a part of one.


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
