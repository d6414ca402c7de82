"""Takes the builder's paths out of what a demo printed and wrote."""

import re
from collections.abc import Mapping
from pathlib import Path


class Scrubber:
    """A folder whose stand-in is "." vanishes from the paths below it."""

    def __init__(self, stand_ins: Mapping[str, str]) -> None:
        self._stand_ins = {
            path: stand_in for path, stand_in in stand_ins.items() if len(Path(path).parts) > 1
        }
        longest_first = "|".join(map(_pattern_for, sorted(self._stand_ins, key=len, reverse=True)))
        self._pattern = re.compile(rf"({longest_first})(?![\w-])(/(?=\S))?")

    def text(self, text: str) -> str:
        if not any(path in text for path in self._stand_ins):
            return text
        return self._pattern.sub(self._replace, text)

    def file(self, content: bytes) -> bytes:
        """Only text is changed: in other files, a shorter path would break the format."""
        try:
            return content if b"\0" in content else self.text(content.decode()).encode()
        except UnicodeDecodeError:
            return content

    def _replace(self, match: re.Match[str]) -> str:
        stand_in, slash = self._stand_ins[match[1]], match[2] or ""
        return "" if slash and stand_in == "." else stand_in + slash


def _pattern_for(path: str) -> str:
    """A path as short as /root could as well be the end of "tree/root"."""
    return rf"(?<![\w.-]){re.escape(path)}" if len(Path(path).parts) == 2 else re.escape(path)
