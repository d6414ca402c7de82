"""Turns the code of cells with magics into Python, with IPython's own transformer.

A magic becomes a call such as `get_ipython().run_line_magic(…)`, so that the whole notebook can be parsed as
one script. Magics that only set Jupyter up are dropped, and `%pip install` names the demo's packages.
"""

import ast
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest
from textwrap import dedent

from packaging.requirements import Requirement

from site_gen.problems import Place, Problem
from site_gen.read.demos.block import WRAPPING_MAGICS

SETS_UP = re.compile(
    r"%(?:matplotlib|config +InlineBackend|autosave|gui|tensorflow_version"
    r"|(?:re)?load_ext +(?:\w+_black|tensorboard|google\.colab))\b"
)
NEEDS_A_PERSON = re.compile(
    r"%%(?:javascript|js|debug)\b|%(?:debug|edit|load|c?paste|qtconsole|tensorboard)\b"
)
INSTALL = re.compile(
    r"[%!]\s*(?:uv\s+|(?:python3?|\{sys\.executable\})\s+-m\s+)?pip3?\s+(?:-q+\s+)?install\s"
)
HARMLESS_OPTION = re.compile(
    r"-[qUv]+|--(?:quiet|upgrade|user|system|pre|force-reinstall|no-(?!deps|index)[\w-]+)"
)
# uv asks an extra index first, and still finds numpy and Matplotlib if that index lacks them.
INDEX_OPTIONS = dict.fromkeys(["-i", "--index-url", "--extra-index-url"], "extra-index-url")
INDEX_OPTIONS |= {"-f": "find-links", "--find-links": "find-links"}
# IPython lets these magics go without their `%`.
AUTOMAGIC = re.compile(
    r"^(?=pip3? +install |(?:cd|ls|cat|mkdir|env|run|time|timeit|matplotlib) +[\w.~])", re.M
)
NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class ConvertedLine:
    """One line of a converted script."""

    python: str
    place: Place
    typed: str | None  # What the author typed for it. None if an earlier line's text covers this one too.


@dataclass
class ConvertedCode:
    """The Python that some cells have been converted to, with the packages that they ask for."""

    lines: list[ConvertedLine] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    indexes: dict[str, list[str]] = field(default_factory=dict)  # Settings for `[tool.uv]`.
    problems: list[Problem] = field(default_factory=list)

    def add_code(self, typed: list[str], places: list[Place], may_raise: bool) -> None:
        """Append the code of a cell that runs, as Python."""
        # The code below `%%time` or `%%capture` stays in the script, where checks and sliders can be found.
        start = len(self.lines)
        while typed and (WRAPPING_MAGICS.fullmatch(f"{typed[0]}\n") or not typed[0].strip()):
            if typed[0].strip():
                self.lines.append(ConvertedLine(f"# {typed[0]}", places[0], typed[0]))
            typed, places = typed[1:], places[1:]
        lines = list(filter(None, map(self._without_setup, _transformed(typed, places))))
        code = "\n".join(line.python for line in lines)
        if not code.strip():
            del self.lines[start:]  # A `%%time` or `%%capture` with no code below it is dropped too.
        # In the whole script, an open bracket would be blamed on a later cell.
        if error := syntax_error(code):
            if not may_raise:
                error_line = getattr(error, "lineno", 0) or 1
                place = lines[min(error_line, len(lines)) - 1].place
                self.problems.append(Problem(place, f"SyntaxError: {getattr(error, 'msg', error)}"))
            # Inside `exec`, the error is raised when the cell runs, and the script as a whole still parses.
            lines = [ConvertedLine(f"exec({code!r})", places[0], "\n".join(typed))]
        self.lines += lines

    def _without_setup(self, line: ConvertedLine) -> ConvertedLine | None:
        """Return a line, unless its magic only sets Jupyter up or installs packages."""
        magic = magic_in(line.python).partition("\n")[0]
        if SETS_UP.match(magic) or self._installs(magic):
            indent = line.python.removesuffix(line.python.lstrip())
            return ConvertedLine(f"{indent}pass", line.place, f"{indent}pass") if indent else None
        if INSTALL.match(magic):
            advice = "name the packages one by one, here or under 'packages' in the entry"
            self.problems.append(Problem(line.place, f"site-gen cannot follow '{magic[:80]}'; {advice}"))
        elif NEEDS_A_PERSON.match(magic):
            advice = "remove it, or give its cell the tag skip-execution"
            self.problems.append(Problem(line.place, f"'{magic[:80]}' needs a browser or a person; {advice}"))
        return line

    def _installs(self, magic: str) -> bool:
        """Return whether a magic is a supported `pip install`, and record its packages and indexes."""
        if not (start := INSTALL.match(magic)) or len(magic) > 5_000:
            return False
        command = re.sub(r"\s[12&]?>\s*(?:/dev/null|&1)|\s#.*", " ", magic[start.end() :])
        try:
            words = iter(shlex.split(re.sub(r"(--[\w-]+)=", r"\1 ", command)))
            for word in words:
                if setting := INDEX_OPTIONS.get(word):
                    self.indexes.setdefault(setting, []).append(next(words))
                elif not HARMLESS_OPTION.fullmatch(word):
                    self.packages.append(str(Requirement(word)))
        except (ValueError, StopIteration):
            return False
        return True


def magic_in(line: str) -> str:
    """Return the magic, with the rest of its cell, that a line's `get_ipython()` call stands for, or ""."""
    call = re.match(r"\s*get_ipython\(\)\.(magic|run_line_magic|run_cell_magic|system)(?=\()", line)
    if not call:
        return ""
    method = call[1]
    sign = {"system": "!", "run_cell_magic": "%%"}.get(method, "%")
    with suppress(*NOT_PYTHON, TypeError):
        arguments = ast.literal_eval(line[call.end() :])
        parts = [arguments] if isinstance(arguments, str) else list(arguments)
        name_and_options, cell_body = parts[:2], parts[2:]
        first_line = sign + " ".join(name_and_options).strip()
        return "\n".join([first_line, *cell_body])
    return ""


def _transformed(typed: list[str], places: list[Place]) -> list[ConvertedLine]:
    """Return a cell's lines as Python, each with the text and the place that it was made from."""
    if not places:
        return []
    cell = dedent("\n".join(typed))
    typed = cell.split("\n")
    python = list(typed)
    cell = cell.rstrip("\n")  # The blank lines between two cells are no part of a `%%writefile`.
    if syntax_error(cell):
        from IPython.core.inputtransformer2 import TransformerManager  # IPython is slow to load.

        transform = TransformerManager().transform_cell  # type: ignore[no-untyped-call]
        with suppress(*NOT_PYTHON, RuntimeError):  # The caller reports a cell that is still no Python.
            transformed = transform(cell)
            if syntax_error(transformed):
                transformed = transform(AUTOMAGIC.sub("%", cell))
            closing_blank_lines = typed[cell.count("\n") + 1 :]
            python = transformed.rstrip("\n").split("\n") + closing_blank_lines
    return _aligned(python, places, typed)


def _aligned(python: list[str], places: list[Place], typed: list[str]) -> list[ConvertedLine]:
    """Return each line of `python` with the typed text and the place that it was made from."""
    if len(python) == len(typed):
        return list(map(ConvertedLine, python, places, typed))
    lines = []
    opcodes = SequenceMatcher(None, typed, python, autojunk=False).get_opcodes()
    for _, typed_start, typed_end, python_start, python_end in opcodes:
        python_part = python[python_start:python_end]
        if not python_part:
            continue
        texts = _regrouped(typed[typed_start:typed_end], len(python_part))
        index = typed_start
        # IPython can make several lines of one magic. The added ones have no typed text.
        for text, code in zip_longest(texts, python_part):
            is_past_the_end = index >= len(places)
            place = places[-1] if is_past_the_end else places[index]
            lines.append(ConvertedLine(code, place, text))
            if text is not None:
                index += text.count("\n") + 1
    return lines


def _regrouped(typed: list[str], count: int) -> list[str]:
    """Return typed lines as at most `count` texts, by joining those that IPython has made into one.

    Those are the lines that end in a backslash, or all lines of a cell magic.
    """
    if len(typed) in (0, count):
        return typed
    texts = re.split(r"(?<!\\)\n", "\n".join(typed))
    return texts if len(texts) <= count else ["\n".join(texts)]


def syntax_error(code: str) -> Exception | None:
    """Return the error that parsing some code raises, or None if the code is Python."""
    try:
        ast.parse(code)
    except NOT_PYTHON as error:
        return error
    return None
