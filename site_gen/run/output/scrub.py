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
    def _path_pattern(self) -> re.Pattern[str]:
        """Return a regex for any of the paths, with the slash after it if a name follows.

        For /home/ann, it matches the start of "/home/ann/a.csv", and nothing in "/home/anna".
        """
        # The first alternative that matches wins, so a folder has to come before the folders above it.
        longest_first = sorted(self._stand_ins, key=len, reverse=True)
        any_path = "|".join(_pattern_for(path) for path in longest_first)
        end_of_name = r"(?![\w-])"
        slash_before_name = r"/(?=\S)"
        return re.compile(f"(?P<path>{any_path}){end_of_name}(?P<slash>{slash_before_name})?")

    def scrub_text(self, text: str) -> str:
        """Return the text with this machine's paths replaced."""
        # This quick test spares most texts the regex, which then need not even be compiled.
        if not any(path in text for path in self._stand_ins):
            return text
        return self._path_pattern.sub(self._replacement_for, text)

    def scrub_file(self, content: bytes) -> bytes:
        """Return a file's content with paths replaced if it is UTF-8 text, and otherwise unchanged.

        In a binary file, a shorter path would break the format.
        """
        is_binary = b"\0" in content
        if is_binary:
            return content
        try:
            text = content.decode()
        except UnicodeDecodeError:
            return content
        return self.scrub_text(text).encode()

    def _replacement_for(self, match: re.Match[str]) -> str:
        """Return the stand-in for a matched path, with the slash that follows it."""
        stand_in = self._stand_ins[match["path"]]
        if not match["slash"]:
            return stand_in
        if stand_in == ".":
            return ""  # A file in that folder then reads "a.csv", not "./a.csv".
        return f"{stand_in}/"


def _pattern_for(path: str) -> str:
    """Return a regex that matches a path."""
    is_directly_below_root = len(Path(path).parts) == 2  # The parts of /app are "/" and "app".
    if is_directly_below_root:
        # So short a path can also be the end of another one, as /app is of "my/app", which must not match.
        not_after_a_name = r"(?<![\w.-])"
        return not_after_a_name + re.escape(path)
    return re.escape(path)
