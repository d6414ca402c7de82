"""Takes the builder's paths out of what a demo printed and wrote."""

import re
from functools import cached_property
from pathlib import Path


class Scrubber:
    """Replaces this machine's absolute paths with neutral ones, such as `~` or a relative path."""

    def __init__(self, stand_ins: dict[str, str]) -> None:
        """`stand_ins` has the replacement for each path."""
        self._stand_ins = stand_ins

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        longest_first = "|".join(map(_pattern_for, sorted(self._stand_ins, key=len, reverse=True)))
        return re.compile(rf"({longest_first})(?![\w-])(/(?=\S))?")

    def text(self, text: str) -> str:
        """Return the text with this machine's paths replaced."""
        if not any(path in text for path in self._stand_ins):
            return text
        return self._pattern.sub(self._replace, text)

    def file(self, content: bytes) -> bytes:
        """Return a file's content with paths replaced if it is UTF-8 text, and otherwise unchanged.

        In a binary file, a shorter path would break the format.
        """
        if b"\0" in content:
            return content
        try:
            return self.text(content.decode()).encode()
        except UnicodeDecodeError:
            return content

    def _replace(self, match: re.Match[str]) -> str:
        """Return the stand-in for a matched path, with the slash that follows it."""
        path, slash = match.groups(default="")
        stand_in = self._stand_ins[path]
        if slash and stand_in == ".":
            return ""  # A file in that folder then reads "a.csv", not "./a.csv".
        return stand_in + slash


def _pattern_for(path: str) -> str:
    """Return a regex for a path. One as short as /app must not match the end of "my/app"."""
    is_directly_below_root = len(Path(path).parts) == 2
    if is_directly_below_root:
        return rf"(?<![\w.-]){re.escape(path)}"
    return re.escape(path)
