"""Takes the builder's paths out of what a demo printed and wrote."""

import os
import re
import site
import sys
from functools import cached_property
from pathlib import Path

from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.process.fork_servers import WORKER
from site_gen.run.worker.protocol import HOME


class Scrubber:
    """Replaces this machine's absolute paths with neutral ones, such as `~` or a relative path."""

    def __init__(self, scratch: Path, folder: Path, interpreter: Interpreter) -> None:
        self._stand_ins = _stand_ins(scratch, folder, interpreter)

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


def _stand_ins(scratch: Path, folder: Path, interpreter: Interpreter) -> dict[str, str]:
    """Return the replacement for each path. A folder that becomes "." vanishes from the paths below it."""
    home = Path.home()
    replacements = {}
    for path in os.get_exec_path():
        if path.startswith(f"{home}/"):
            replacements[Path(path)] = path.replace(str(home), "~")
    replacements[Path(site.getuserbase())] = "~/.local"
    if len(home.parts) > 2:  # /root names nobody, and may be a demo's own word.
        replacements[home] = "~"
    for inside in (sys.executable, interpreter.executable, interpreter.standard_library):
        if not inside.startswith("/usr/"):
            replacements[Path(inside).parent.parent] = "python"
    importable = [*interpreter.package_folders, *interpreter.editable_folders, interpreter.standard_library]
    replacements |= dict.fromkeys([*map(Path, importable), WORKER, folder], ".")
    replacements[Path(interpreter.executable)] = "python"
    replacements[scratch / HOME] = "~"
    for above in folder.parents:
        if above.is_relative_to(scratch):
            replacements[above] = os.path.relpath(above, folder)
    return {str(path): stand_in for path, stand_in in replacements.items() if len(path.parts) > 1}


def _pattern_for(path: str) -> str:
    """Return a regex for a path. One as short as /app must not match the end of "my/app"."""
    return rf"(?<![\w.-]){re.escape(path)}" if len(Path(path).parts) == 2 else re.escape(path)
