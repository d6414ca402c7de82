"""A string that knows where it was typed."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from functools import lru_cache

from site_gen.problems import Place

WORD = re.compile(r"\w+")


class Text(str):
    """A string from a YAML file, with its place and its source text."""

    place: Place
    typed: str  # The text as it stands in the file, with its quotes, indents and line breaks.
    comment: Place | None = None  # A YAML comment starts here, where the unquoted text could have gone on.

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
        word_starts, breaks_before = _words(self, self.typed)
        next_word = bisect_left(word_starts, offset)
        if next_word == len(word_starts):
            return self.place
        breaks_up_to_word = self.count("\n", offset, word_starts[next_word])
        breaks = breaks_before[next_word] - breaks_up_to_word
        return Place(self.place.path, self.place.line + max(breaks, 0))


@lru_cache(maxsize=1)  # A text's places are asked for one after the other.
def _words(text: str, typed: str) -> tuple[list[int], list[int]]:
    """Return the offset of each word in the text, and how many line breaks were typed before each."""
    if typed.startswith('"'):
        # The n of an escaped line break would otherwise join the next word.
        typed = re.sub(r"\\[\\n]", " ", typed)
    typed_on: dict[str, deque[int]] = defaultdict(deque)
    for number, line in enumerate(typed.split("\n")):
        for word in WORD.findall(line):
            typed_on[word].append(number)
    starts, lines = [], []
    number = 0
    for found in WORD.finditer(text):
        # A word that was typed in another form, as with an escape, keeps the line of the word before it.
        if unused_lines := typed_on[found[0]]:
            number = unused_lines.popleft()
        starts.append(found.start())
        lines.append(number)
    return starts, lines
