"""A string that knows where it was typed."""

import re

from site_gen.problems import Place


class Text(str):
    place: Place
    typed: str  # as it stands in the file, with its quotes, indents and line breaks

    @classmethod
    def at(cls, place: Place, value: str, typed: str | None = None) -> "Text":
        text = cls(value)
        text.place, text.typed = place, value if typed is None else typed
        return text

    def place_of(self, offset: int) -> Place:
        """Where a character was typed. YAML folds lines, so look for the word that it begins."""
        word = re.compile(r"\w+").search(self, offset)
        if not word:
            return self.place
        earlier = self.count(word[0], 0, word.start())
        *before, _ = self.typed.split(word[0], earlier + 1)
        breaks = sum(part.count("\n") for part in before) - self.count("\n", offset, word.start())
        return Place(self.place.path, self.place.line + max(breaks, 0))
