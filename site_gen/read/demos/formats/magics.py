"""Turns cells with magics into Python, with IPython's own transformer.

A magic becomes a call such as `get_ipython().run_line_magic(…)`, so that the whole notebook can be parsed as
one script. Magics that only set Jupyter up are dropped, and `%pip install` names the demo's packages.
"""

import ast
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import chain, pairwise, zip_longest
from textwrap import dedent

from packaging.requirements import Requirement

from site_gen.problems import Place, Problem
from site_gen.read.demos.formats import jupytext, markers, quarto
from site_gen.read.demos.formats.blocks import SKIPPED, WRAPPING_MAGICS, lines_of
from site_gen.read.demos.formats.tags import Tags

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
COMMENTED_MAGIC = re.compile(r"\s*# (?:[\w, ]+= *)?(?:%%?[a-z]|![\w./~{$])")
OTHER_MARKER = re.compile(r"# (?:\+(?: |$)|-$|In ?\[)")  # The light format and exports have these.
NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class ConvertedLine:
    """One line of a converted script."""

    python: str
    place: Place
    typed: str | None  # What the author typed for it. None if an earlier line's text covers this one too.


@dataclass
class ConvertedScript:
    """A script that is being made from a notebook, cell by cell."""

    lines: list[ConvertedLine] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    indexes: dict[str, list[str]] = field(default_factory=dict)  # Settings for `[tool.uv]`.
    attachments: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    front_matter: quarto.Options = field(default_factory=dict)

    def add(self, text: str, place: Place) -> None:
        """Append the lines of a text that needs no conversion."""
        self.lines += (ConvertedLine(line, place, line) for line in text.split("\n"))

    def add_cell(self, typed: list[str], places: list[Place], tags: Tags) -> None:
        """Append a code cell, given as its lines and their places, or record why it cannot run."""
        try:
            options, length = quarto.cell_options(typed)
        except quarto.OptionsError as error:
            self.problems.append(Problem(places[0], str(error)))
            return
        tags = tags.with_quarto_options(options, self.front_matter)
        if "skip-execution" in tags.names:
            self.lines += (
                ConvertedLine(SKIPPED + text, at, text) for text, at in zip(typed, places, strict=True)
            )
            return
        # IPython never sees the options, so a cell magic below them is the cell's first line.
        for text, place in zip(typed[:length], places, strict=False):
            self.add(text, place)
        self._add_code(typed[length:], places[length:], may_raise="raises-exception" in tags.names)

    def _add_code(self, typed: list[str], places: list[Place], may_raise: bool) -> None:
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
            del self.lines[start:]
        # In the whole script, an open bracket would be blamed on a later cell.
        if error := _syntax_error(code):
            if not may_raise:
                place = lines[min(getattr(error, "lineno", 0) or 1, len(lines)) - 1].place
                self.problems.append(Problem(place, f"SyntaxError: {getattr(error, 'msg', error)}"))
            lines = [ConvertedLine(f"exec({code!r})", places[0], "\n".join(typed))]
        self.lines += lines

    def hoist_future_imports(self) -> None:
        """Move each `from __future__` import to the top, where a script has to have it."""
        source = "\n".join(line.python for line in self.lines)
        if "__future__" in source and not _syntax_error(source):
            imports = (node for node in ast.parse(source).body if getattr(node, "module", "") == "__future__")
            numbers = set(chain.from_iterable(map(lines_of, imports)))
            ordered = sorted(enumerate(self.lines, start=1), key=lambda pair: pair[0] not in numbers)
            self.lines = [line for _, line in ordered]

    def _without_setup(self, line: ConvertedLine) -> ConvertedLine | None:
        """Return a line, unless its magic only sets Jupyter up or installs packages."""
        magic = _magic_in(line.python).partition("\n")[0]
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


def from_script(path: str, source: str, is_jupytexts: bool, front_matter: quarto.Options) -> ConvertedScript:
    """Return a script that was saved from a notebook, with its magics converted.

    Jupytext comments magics out, and Jupyter's export turns them into calls of `get_ipython()`.
    """
    converted = ConvertedScript(front_matter=front_matter)
    lines = source.split("\n")
    for start, end in pairwise([*_cell_starts(lines, is_jupytexts), len(lines)]):
        marker, cell = lines[start], lines[start + 1 : end]
        places = [Place(path, number) for number in range(start + 1, end + 1)]
        if markers.TEXT_CELL.search(marker):
            _add_script_cell(converted, marker, cell, cell, places)
        elif is_jupytexts:
            _add_jupytext_cell(converted, marker, cell, places)
        else:
            _add_script_cell(converted, marker, cell, list(map(_unexported, cell)), places)
    return converted


def _cell_starts(lines: list[str], is_jupytexts: bool) -> list[int]:
    """Return the index of each cell's marker. In the light format, the blank line above a cell is one too."""
    candidates = {index for index, line in enumerate(lines) if markers.CELL.fullmatch(line.rstrip())}
    if is_jupytexts and not candidates:
        for _, indexes in jupytext.read_light_format(lines):
            above = indexes.start - 1
            if above > 0 and not lines[above].strip():
                candidates.add(above)
    candidates.update(index for index, line in enumerate(lines) if OTHER_MARKER.match(line))
    # Only a line at which the script so far is complete can start a cell, and not one inside a string.
    starts = [0]
    for index in sorted(candidates - {0}):
        if not _ends_inside_a_string("\n".join(lines[starts[-1] : index])):
            starts.append(index)
    return starts


def _add_jupytext_cell(converted: ConvertedScript, marker: str, cell: list[str], places: list[Place]) -> None:
    """Append a code cell of a Jupytext script. `places` are those of its marker and its lines."""
    restored = jupytext.restored_cell(marker, cell)
    if not restored:
        _add_script_cell(converted, marker, cell, _uncommented(cell), places)
        return
    converted.add(restored.marker, places[0])
    first = 0 if restored.has_magic_line else 1
    last = len(places) - 1
    line_places = [places[min(first + index, last)] for index in range(len(restored.lines))]
    converted.add_cell(restored.lines, line_places, Tags.in_marker(restored.marker))


def _add_script_cell(
    converted: ConvertedScript, marker: str, cell: list[str], typed: list[str], places: list[Place]
) -> None:
    """Append a cell of a script, given what the notebook had `typed` for each of its lines."""
    converted.add(marker, places[0])
    if typed == cell:
        for text, place in zip(cell, places[1:], strict=True):
            converted.add(text, place)
        return
    lines, line_places = [], []
    for text, place in zip(typed, places[1:], strict=True):
        for line in text.split("\n"):
            lines.append(line)
            line_places.append(place)
    converted.add_cell(lines, line_places, Tags.in_marker(marker))


def _ends_inside_a_string(code: str) -> bool:
    return "unterminated triple-quoted" in str(_syntax_error(code))


def _uncommented(lines: list[str]) -> list[str]:
    """Return a cell of a Jupytext script with its magics restored. `# cat pictures` stays a comment."""
    if not any(map(COMMENTED_MAGIC.match, lines)):
        return lines
    from jupytext.magics import uncomment_magic

    is_code = [bool(line.strip()) and not quarto.OPTION_PREFIX.match(line) for line in lines]
    first = is_code.index(True)
    restored: list[str] = []
    for index, (old, new) in enumerate(zip(lines, uncomment_magic(list(lines)), strict=True)):
        is_continued = index and restored[-1] != lines[index - 1] and restored[-1].endswith("\\")
        is_magic = COMMENTED_MAGIC.match(old) and (index == first or not new.startswith("%%"))
        restored.append(new if is_magic or is_continued else old)
    return restored


def _unexported(line: str) -> str:
    """Return the magic that a `get_ipython()` call of an exported script stands for, or any other line."""
    magic = _magic_in(line)
    # Any other cell magic would take in the Markdown comments below it.
    is_typable = magic and not re.match(r"%%(?!(?:time|capture)\b)", magic)
    return line.removesuffix(line.lstrip()) + magic if is_typable else line


def _magic_in(line: str) -> str:
    """Return the magic, with the rest of its cell, that a line's `get_ipython()` call stands for, or ""."""
    if call := re.match(r"\s*get_ipython\(\)\.(magic|run_line_magic|run_cell_magic|system)(?=\()", line):
        with suppress(*NOT_PYTHON, TypeError):
            arguments = ast.literal_eval(line[call.end() :])
            parts = [arguments] if isinstance(arguments, str) else list(arguments)
            sign = {"system": "!", "run_cell_magic": "%%"}.get(call[1], "%")
            return "\n".join([sign + " ".join(parts[:2]).strip(), *parts[2:]])
    return ""


def _transformed(typed: list[str], places: list[Place]) -> list[ConvertedLine]:
    """Return a cell's lines as Python, each with the text and the place that it was made from."""
    if not places:
        return []
    cell = dedent("\n".join(typed))
    typed, python = cell.split("\n"), cell.split("\n")
    cell = cell.rstrip("\n")  # The blank lines between two cells are no part of a `%%writefile`.
    if _syntax_error(cell):
        from IPython.core.inputtransformer2 import TransformerManager  # IPython is slow to load.

        transform = TransformerManager().transform_cell  # type: ignore[no-untyped-call]
        with suppress(*NOT_PYTHON, RuntimeError):  # The caller reports a cell that is still no Python.
            if _syntax_error(transformed := transform(cell)):
                transformed = transform(AUTOMAGIC.sub("%", cell))
            python = transformed.rstrip("\n").split("\n") + typed[cell.count("\n") + 1 :]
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
        for text, code in zip_longest(texts, python_part):
            lines.append(ConvertedLine(code, places[min(index, len(places) - 1)], text))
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


def _syntax_error(code: str) -> Exception | None:
    """Return the error that parsing some code raises, or None if the code is Python."""
    try:
        ast.parse(code)
    except NOT_PYTHON as error:
        return error
    return None
