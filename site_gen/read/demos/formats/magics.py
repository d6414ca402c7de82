"""Jupyter's magics, which are not Python: we drop some, unwrap some, and refuse the others."""

import ast
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from packaging.requirements import Requirement

from site_gen.problems import Place, Problem
from site_gen.read.demos.formats import markers

SETS_UP = re.compile(
    r"%(?:matplotlib|config|(?:re)?load_ext|autoreload|aimport|autosave|xmode|colors|gui|tensorflow_version)\b"
)
TIME = re.compile(r"%%time\b.*|%time(?:\s+|$)")
INSTALL = re.compile(
    r"(?:[%!]\s*)?(?:uv\s+|(?:python3?|\{sys\.executable\})\s+-m\s+)?pip3?\s+(?:-q+\s+)?install\s"
)
HARMLESS_OPTION = re.compile(
    r"-[qUv]+|--(?:quiet|upgrade|user|system|pre|force-reinstall|no-(?!deps|index)[\w-]+)"
)
INDEX_OPTIONS = {"-i": "index-url", "--index-url": "index-url", "--extra-index-url": "extra-index-url"}
INDEX_OPTIONS |= {"-f": "find-links", "--find-links": "find-links"}


@dataclass
class ConvertedScript:
    """A script that is being made from a notebook, line by line."""

    lines: list[str] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)  # The place at which each line was typed.
    packages: list[str] = field(default_factory=list)
    indexes: dict[str, str | list[str]] = field(default_factory=dict)  # Settings for `[tool.uv]`.
    attachments: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def add(self, text: str, place: Place) -> None:
        """Append the lines of a text that was typed at `place`."""
        self.lines += (lines := text.split("\n"))
        self.places += [place] * len(lines)

    def add_magic(self, before: str, magic: str, place: Place) -> None:
        """Append the Python that replaces a magic, or record a problem if the magic is not supported.

        `before` is the line's indent, with the target of an assignment if there is one.
        """
        is_statement = not before.strip()
        if (timed := TIME.match(magic)) and (code := magic[timed.end() :]):
            self.add(before + code, place)
        elif is_statement and (timed or SETS_UP.match(magic) or self.installs(magic)):
            if before:
                self.add(f"{before}pass", place)
        else:
            advice = "write it in Python, or remove it"
            if INSTALL.match(magic):
                advice = "name the packages one by one, here or under 'packages' in the entry"
            self.problems.append(Problem(place, f"'{magic[:80]}' works only in Jupyter; {advice}"))

    def installs(self, magic: str) -> bool:
        """Return whether a magic is a supported `pip install`, and record its packages and indexes."""
        if not (start := INSTALL.match(magic)) or len(magic) > 5_000:
            return False
        command = re.sub(r"\s[12&]?>\s*(?:/dev/null|&1)|\\\n|\s#.*", " ", magic[start.end() :])
        try:
            words = iter(shlex.split(re.sub(r"(--[\w-]+)=", r"\1 ", command)))
            for word in words:
                if setting := INDEX_OPTIONS.get(word):
                    url = next(words)
                    earlier = self.indexes.get(setting, [])
                    self.indexes[setting] = url if setting == "index-url" else [*earlier, url]
                elif not HARMLESS_OPTION.fullmatch(word):
                    self.packages.append(str(Requirement(word)))
        except (ValueError, StopIteration):
            return False
        return True


def from_script(path: str, source: str, is_jupytexts: bool) -> ConvertedScript:
    """Return a script that was saved from a notebook, with its magics converted.

    Jupytext comments magics out, and Jupyter's export turns them into calls of `get_ipython()`.
    """
    converted, in_text = ConvertedScript(), False
    for number, line in enumerate(source.split("\n"), start=1):
        place, code = Place(path, number), line.lstrip()
        indent = line[: -len(code)] if code else ""
        if markers.CELL.fullmatch(line.rstrip()):
            in_text = bool(markers.TEXT_CELL.search(line))
        if is_jupytexts and not in_text and _can_run(magic := code.removeprefix("# ")) and magic != code:
            converted.add_magic(indent, magic, place)
        elif not in_text and (exported := list(_exported(code))):
            converted.add_magic(indent, exported[0], place)
            for inner in exported[1:]:
                converted.add(inner, place)
        else:
            converted.add(line, place)
    return converted


def _can_run(magic: str) -> bool:
    """Return whether a commented-out magic is supported. Any other stays a comment, as under Python."""
    if timed := TIME.match(magic):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            return bool(ast.parse(magic[timed.end() :]))
    return magic[:1] in ("%", "!") and bool(SETS_UP.match(magic) or ConvertedScript().installs(magic))


def _exported(code: str) -> Iterator[str]:
    """Yield the magic that a `get_ipython()` call stands for, and then the code of its cell, if any."""
    call = re.match(r"get_ipython\(\)\.(magic|run_line_magic|run_cell_magic|system)(?=\()", code)
    if call:
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            arguments = ast.literal_eval(code[call.end() :])
            parts = [arguments] if isinstance(arguments, str) else list(arguments)
            sign = {"system": "!", "run_cell_magic": "%%"}.get(call[1], "%")
            yield from [sign + " ".join(parts[:2]).strip(), *map(str, parts[2:])]
