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
        try:
            return content if b"\0" in content else self.text(content.decode()).encode()
        except UnicodeDecodeError:
            return content

    def _replace(self, match: re.Match[str]) -> str:
        stand_in, slash = self._stand_ins[match[1]], match[2] or ""
        return "" if slash and stand_in == "." else stand_in + slash


def _pattern_for(path: str) -> str:
    """Return a regex for a path. One as short as /app must not match the end of "my/app"."""
    return rf"(?<![\w.-]){re.escape(path)}" if len(Path(path).parts) == 2 else re.escape(path)
