"""Turns the code of cells with magics into Python, with IPython's own transformer.

A magic becomes a call such as `get_ipython().run_line_magic(…)`, so that the whole notebook can be parsed as
one script. Magics that only set Jupyter up are dropped, and `%pip install` names the demo's packages.
"""

import ast
import re
import shlex
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest
from textwrap import dedent

from packaging.requirements import Requirement

from site_gen.problems import Place, Problem
from site_gen.read.demos.block import WRAPPING_MAGICS

# This matches a magic that only sets Jupyter up, such as `%matplotlib inline`.
SETUP_MAGIC = re.compile(
    r"%(?:matplotlib|config +InlineBackend|autosave|gui|tensorflow_version"
    r"|(?:re)?load_ext +(?:\w+_black|tensorboard|google\.colab))\b"
)
# This matches a magic that needs a browser or a person, such as `%debug` or `%%javascript`.
INTERACTIVE_MAGIC = re.compile(
    r"%%(?:javascript|js|debug)\b|%(?:debug|edit|load|c?paste|qtconsole|tensorboard)\b"
)
# This matches `%pip install `, `!uv pip install ` and `!python -m pip -q install `.
PIP_INSTALL = re.compile(
    r"[%!]\s*(?:uv\s+|(?:python3?|\{sys\.executable\})\s+-m\s+)?pip3?\s+(?:-q+\s+)?install\s"
)
# This matches an option of `pip install` that can be passed over, such as `-q` or `--no-cache-dir`.
IGNORED_PIP_OPTION = re.compile(
    r"-[qUv]+|--(?:quiet|upgrade|user|system|pre|force-reinstall|no-(?!deps|index)[\w-]+)"
)
# This matches ` > /dev/null`, ` 2>&1` and ` # a comment` in a shell command.
REDIRECTION_OR_COMMENT = re.compile(r"\s[12&]?>\s*(?:/dev/null|&1)|\s#.*")
OPTION_WITH_EQUALS_SIGN = re.compile(r"(?P<option>--[\w-]+)=")  # This matches `--index-url=`.
# uv asks an extra index first, and still finds numpy and Matplotlib if that index lacks them.
UV_SETTING_BY_PIP_OPTION = {
    "-i": "extra-index-url",
    "--index-url": "extra-index-url",
    "--extra-index-url": "extra-index-url",
    "-f": "find-links",
    "--find-links": "find-links",
}
# This matches the empty start of a line such as `cd data`, since IPython lets these magics go without `%`.
AUTOMAGIC = re.compile(
    r"^(?=pip3? +install |(?:cd|ls|cat|mkdir|env|run|time|timeit|matplotlib) +[\w.~])", re.M
)
# This matches the `get_ipython().system` of `get_ipython().system('ls')`.
IPYTHON_CALL = re.compile(r"\s*get_ipython\(\)\.(?P<method>magic|run_line_magic|run_cell_magic|system)(?=\()")
MAGIC_PREFIX_BY_METHOD = {"magic": "%", "run_line_magic": "%", "run_cell_magic": "%%", "system": "!"}
UNESCAPED_LINE_BREAK = re.compile(r"(?<!\\)\n")  # This matches a line break with no backslash before it.
MAX_INSTALL_LENGTH = 5_000
MAX_QUOTED_LENGTH = 80  # A message quotes this much of a magic.
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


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

    def add_code(self, typed_lines: list[str], places: list[Place], may_raise: bool) -> None:
        """Append a cell that runs, as Python. `places` has the place of each typed line.

        A syntax error is recorded as a problem, unless the cell `may_raise`.
        """
        # The code below `%%time` or `%%capture` stays in the script, where checks and sliders can be found.
        magic_comments, code_start = _leading_magics_as_comments(typed_lines, places)
        typed_lines, places = typed_lines[code_start:], places[code_start:]

        lines = []
        for line in _convert_cell(typed_lines, places):
            line_to_run = self._line_to_run(line)
            if line_to_run:
                lines.append(line_to_run)
        code = "\n".join(line.python for line in lines)

        # The cell is parsed alone, since in the whole script an open bracket would be blamed on a later cell.
        error = syntax_error(code)
        if error:
            if not may_raise:
                self.problems.append(_syntax_problem(error, lines))
            # Inside `exec`, the error is raised when the cell runs, and the script as a whole still parses.
            lines = [ConvertedLine(f"exec({code!r})", places[0], typed="\n".join(typed_lines))]

        if code.strip():  # A `%%time` or `%%capture` with no code below it is dropped.
            self.lines += magic_comments
        self.lines += lines

    def _line_to_run(self, line: ConvertedLine) -> ConvertedLine | None:
        """Return a line as it runs, or None to drop a magic that only sets Jupyter up or installs packages.

        The packages are recorded, and so is a problem for a magic that cannot run in a build.
        """
        magic, _, _ = magic_in(line.python).partition("\n")
        if SETUP_MAGIC.match(magic) or self._record_pip_install(magic):
            indent = indent_of(line.python)
            if not indent:
                return None
            # An indented magic may be the only statement below an `if`.
            return ConvertedLine(f"{indent}pass", line.place, typed=f"{indent}pass")

        quotation = magic[:MAX_QUOTED_LENGTH]
        if PIP_INSTALL.match(magic):
            advice = "name the packages one by one, here or under 'packages' in the entry"
            self.problems.append(Problem(line.place, f"site-gen cannot follow '{quotation}'; {advice}"))
        elif INTERACTIVE_MAGIC.match(magic):
            advice = "remove it, or give its cell the tag skip-execution"
            self.problems.append(Problem(line.place, f"'{quotation}' needs a browser or a person; {advice}"))
        return line

    def _record_pip_install(self, magic: str) -> bool:
        """Record the packages and indexes of a magic such as `%pip install scipy`, and return True.

        Return False for any other magic, and for a `pip install` with an argument that is not understood.
        """
        command = PIP_INSTALL.match(magic)
        if not command or len(magic) > MAX_INSTALL_LENGTH:
            return False
        arguments_text = REDIRECTION_OR_COMMENT.sub(" ", magic[command.end() :])
        arguments_text = OPTION_WITH_EQUALS_SIGN.sub(r"\g<option> ", arguments_text)

        try:
            arguments = iter(shlex.split(arguments_text))
            for argument in arguments:
                if argument in UV_SETTING_BY_PIP_OPTION:
                    urls = self.indexes.setdefault(UV_SETTING_BY_PIP_OPTION[argument], [])
                    urls.append(next(arguments))
                elif not IGNORED_PIP_OPTION.fullmatch(argument):
                    self.packages.append(str(Requirement(argument)))
        except (
            ValueError,
            StopIteration,
        ):  # A quote is open, a word is no package, or an option lacks its URL.
            return False
        return True


def indent_of(line: str) -> str:
    """Return the space with which a line starts."""
    return line.removesuffix(line.lstrip())


def _leading_magics_as_comments(
    typed_lines: list[str], places: list[Place]
) -> tuple[list[ConvertedLine], int]:
    """Return the `%%time` and `%%capture` lines that open a cell, as comments, and the index of its code.

    Blank lines above the code are passed over.
    """
    comments: list[ConvertedLine] = []
    for index, line in enumerate(typed_lines):
        if not line.strip():
            continue
        if not WRAPPING_MAGICS.fullmatch(f"{line}\n"):
            return comments, index
        comments.append(ConvertedLine(f"# {line}", places[index], typed=line))
    return comments, len(typed_lines)


def _syntax_problem(error: Exception, lines: list[ConvertedLine]) -> Problem:
    """Return the problem for an error from parsing a cell's lines, placed where the faulty line was typed."""
    # Only a `SyntaxError` has the attributes `lineno` and `msg`.
    line_number = getattr(error, "lineno", None) or 1
    reason = getattr(error, "msg", error)
    faulty_line = lines[min(line_number, len(lines)) - 1]
    return Problem(faulty_line.place, f"SyntaxError: {reason}")


def magic_in(line: str) -> str:
    """Return the magic that a line's `get_ipython()` call stands for, or "" for any other line.

    `get_ipython().run_line_magic('cd', 'data')` gives `%cd data`. A cell magic has the cell's body below it.
    """
    call = IPYTHON_CALL.match(line)
    if not call:
        return ""
    prefix = MAGIC_PREFIX_BY_METHOD[call["method"]]
    try:
        # With their parentheses, several arguments read as a tuple, and a single one as a string.
        literal = ast.literal_eval(line[call.end() :])
        arguments = [literal] if isinstance(literal, str) else list(literal)
        name_and_options, cell_body = arguments[:2], arguments[2:]
        first_line = prefix + " ".join(name_and_options).strip()
        return "\n".join([first_line, *cell_body])
    except (*PARSE_ERRORS, TypeError):
        return ""


def _convert_cell(typed_lines: list[str], places: list[Place]) -> list[ConvertedLine]:
    """Return a cell's lines as Python, each with the text and the place that it was made from."""
    if not places:
        return []
    cell = dedent("\n".join(typed_lines))
    typed_lines = cell.split("\n")
    code = cell.rstrip("\n")  # The blank lines between two cells are no part of a `%%writefile`.
    closing_blank_lines = [""] * (len(cell) - len(code))

    python_lines = typed_lines
    if syntax_error(code):
        python = _transform_with_ipython(code)
        if python is not None:  # Otherwise the caller reports that the cell is no Python.
            python_lines = python.rstrip("\n").split("\n") + closing_blank_lines
    return _pair_with_typed_lines(python_lines, places, typed_lines)


def _transform_with_ipython(code: str) -> str | None:
    """Return a cell's code with its magics turned into calls, or None if IPython's transformer fails."""
    from IPython.core.inputtransformer2 import TransformerManager  # IPython is slow to load.

    transform = TransformerManager().transform_cell  # type: ignore[no-untyped-call]
    try:
        python: str = transform(code)
        if syntax_error(python):
            # The cell may have a magic without its `%`, which the transformer does not know.
            python = transform(AUTOMAGIC.sub("%", code))
    except (*PARSE_ERRORS, RuntimeError):
        return None
    return python


def _pair_with_typed_lines(
    python_lines: list[str], places: list[Place], typed_lines: list[str]
) -> list[ConvertedLine]:
    """Return each line of Python with the typed text and the place that it was made from.

    `places` has the place of each typed line. If the numbers of lines differ, a diff pairs them.
    """
    if len(python_lines) == len(typed_lines):
        triples = zip(python_lines, places, typed_lines, strict=False)
        return [ConvertedLine(python, place, typed_line) for python, place, typed_line in triples]

    lines = []
    matcher = SequenceMatcher(None, typed_lines, python_lines, autojunk=False)
    for _, typed_start, typed_end, python_start, python_end in matcher.get_opcodes():
        python_part = python_lines[python_start:python_end]
        if not python_part:
            continue
        typed_texts = _join_continued_lines(typed_lines[typed_start:typed_end], max_count=len(python_part))
        typed_index = typed_start
        # IPython can make several lines of one magic. The added ones have None as their typed text.
        for typed_text, python in zip_longest(typed_texts, python_part):
            place = places[min(typed_index, len(places) - 1)]
            lines.append(ConvertedLine(python, place, typed_text))
            if typed_text is not None:
                typed_index += typed_text.count("\n") + 1
    return lines


def _join_continued_lines(typed_lines: list[str], max_count: int) -> list[str]:
    """Return typed lines as at most `max_count` texts, by joining those that IPython has made into one.

    A line that ends in a backslash is joined with the next. If too many are left, as in a cell magic, all
    are joined.
    """
    if not typed_lines or len(typed_lines) == max_count:
        return typed_lines
    whole_text = "\n".join(typed_lines)
    texts = UNESCAPED_LINE_BREAK.split(whole_text)
    if len(texts) <= max_count:
        return texts
    return [whole_text]


def syntax_error(code: str) -> Exception | None:
    """Return the error that parsing some code raises, or None if the code is Python."""
    try:
        ast.parse(code)
    except PARSE_ERRORS as error:
        return error
    return None
