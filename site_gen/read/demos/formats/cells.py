"""Turns the code of cells with magics into Python, with IPython's own transformer.

A magic becomes a call such as `get_ipython().run_line_magic(…)`, so that the whole notebook can be parsed as
one script. Magics that only set Jupyter up are dropped, and `%pip install` names the demo's packages.
"""

import ast
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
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
        # IPython would turn `%%time` into a call with the code in a string, hiding its checks and sliders.
        magic_comments, code_start = _leading_magics_as_comments(typed_lines, places)
        typed_lines, places = typed_lines[code_start:], places[code_start:]

        lines = self._lines_to_run(typed_lines, places)
        code = "\n".join(line.python for line in lines)
        if code.strip():  # A `%%time` or `%%capture` is kept only if it has code below it.
            self.lines += magic_comments

        # The cell is parsed alone, since in the whole script an open bracket would be blamed on a later cell.
        error = syntax_error(code)
        if error:
            if not may_raise:
                self.problems.append(_syntax_problem(error, lines))
            # Inside `exec`, the error is raised when the cell runs, and the script as a whole still parses.
            lines = [ConvertedLine(f"exec({code!r})", places[0], typed="\n".join(typed_lines))]
        self.lines += lines

    def _lines_to_run(self, typed_lines: list[str], places: list[Place]) -> list[ConvertedLine]:
        """Return a cell's lines as Python, without magics that only set Jupyter up or install packages."""
        lines = []
        for line in _convert_cell(typed_lines, places):
            line_to_run = self._line_to_run(line)
            if line_to_run:
                lines.append(line_to_run)
        return lines

    def _line_to_run(self, line: ConvertedLine) -> ConvertedLine | None:
        """Return a line as it runs, or None if it is dropped.

        A magic that only sets Jupyter up or installs packages is dropped, or becomes `pass` if indented. The
        packages are recorded, and so is a problem for a magic that cannot run in a build.
        """
        magic, _, _cell_body = magic_in(line.python).partition("\n")
        if SETUP_MAGIC.match(magic):
            return _stand_in_for_dropped_magic(line)

        quotation = magic[:MAX_QUOTED_LENGTH]
        if PIP_INSTALL.match(magic):
            try:
                self._record_pip_install(magic)
                return _stand_in_for_dropped_magic(line)
            except ValueError:
                advice = "name the packages one by one, here or under 'packages' in the entry"
                self.problems.append(Problem(line.place, f"site-gen cannot follow '{quotation}'; {advice}"))
        elif INTERACTIVE_MAGIC.match(magic):
            advice = "remove it, or give its cell the tag skip-execution"
            self.problems.append(Problem(line.place, f"'{quotation}' needs a browser or a person; {advice}"))
        return line

    def _record_pip_install(self, magic: str) -> None:
        """Record the packages and indexes of a magic such as `%pip install scipy`.

        Raise `ValueError` if the command has an argument that is not understood.
        """
        arguments = iter(_pip_arguments(magic))
        for argument in arguments:
            if argument in UV_SETTING_BY_PIP_OPTION:
                url = next(arguments, None)  # An option such as `--index-url` is followed by its URL.
                if url is None:
                    raise ValueError(f"{argument} lacks its URL")
                setting = UV_SETTING_BY_PIP_OPTION[argument]
                self.indexes.setdefault(setting, []).append(url)
            elif not IGNORED_PIP_OPTION.fullmatch(argument):
                requirement = Requirement(argument)  # This raises a `ValueError` for anything but a package.
                self.packages.append(str(requirement))


def indent_of(line: str) -> str:
    """Return the space with which a line starts."""
    return line.removesuffix(line.lstrip())


def _stand_in_for_dropped_magic(line: ConvertedLine) -> ConvertedLine | None:
    """Return `pass` for an indented magic, which may be the only statement below an `if`, or else None."""
    indent = indent_of(line.python)
    if not indent:
        return None
    return ConvertedLine(f"{indent}pass", line.place, typed=f"{indent}pass")


def _pip_arguments(magic: str) -> list[str]:
    """Return the words after `pip install`, with `--option=value` as two words.

    Raise `ValueError` if the command is too long or leaves a quote open.
    """
    if len(magic) > MAX_INSTALL_LENGTH:
        raise ValueError("the command is too long")
    arguments_text = PIP_INSTALL.sub("", magic, count=1)
    arguments_text = REDIRECTION_OR_COMMENT.sub(" ", arguments_text)
    arguments_text = OPTION_WITH_EQUALS_SIGN.sub(r"\g<option> ", arguments_text)
    return shlex.split(arguments_text)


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
        is_wrapping_magic = WRAPPING_MAGICS.fullmatch(f"{line}\n")  # The pattern needs the line break too.
        if not is_wrapping_magic:
            return comments, index
        comments.append(ConvertedLine(f"# {line}", places[index], typed=line))
    return comments, len(typed_lines)


def _syntax_problem(error: Exception, lines: list[ConvertedLine]) -> Problem:
    """Return the problem for an error from parsing a cell's lines, placed where the faulty line was typed."""
    # Only a `SyntaxError` has the attributes `lineno` and `msg`.
    line_number = getattr(error, "lineno", None) or 1
    reason = getattr(error, "msg", error)
    is_past_cell_end = line_number > len(lines)
    faulty_line = lines[-1] if is_past_cell_end else lines[line_number - 1]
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
        arguments = _literal_arguments(line[call.end() :])
        # `run_cell_magic` takes a name, options and a body. The other methods take no body.
        name_and_options, cell_body = arguments[:2], arguments[2:]
        first_line = prefix + " ".join(name_and_options).strip()
        return "\n".join([first_line, *cell_body])
    except (*PARSE_ERRORS, TypeError):  # The arguments are not all literal strings.
        return ""


def _literal_arguments(parenthesized_code: str) -> list[str]:
    """Return the arguments of a call as a list: `('cd', 'data')` gives two, and `('ls')` gives one."""
    string_or_tuple = ast.literal_eval(parenthesized_code)
    if isinstance(string_or_tuple, str):
        return [string_or_tuple]
    return list(string_or_tuple)


def _convert_cell(typed_lines: list[str], places: list[Place]) -> list[ConvertedLine]:
    """Return a cell's lines as Python, each with the text and the place that it was made from."""
    if not typed_lines:
        return []
    cell = dedent("\n".join(typed_lines))
    python = _with_magics_as_calls(cell)
    return _pair_with_typed_lines(python.split("\n"), places, typed_lines=cell.split("\n"))


def _with_magics_as_calls(cell: str) -> str:
    """Return a cell as Python. It stays as it is if it is Python already, or if IPython cannot convert it."""
    # The blank lines at the end are set aside, or a magic such as `%%writefile` would take them as its body.
    code = cell.rstrip("\n")
    closing_line_breaks = cell.removeprefix(code)
    if not syntax_error(code):
        return cell
    python = _transform_with_ipython(code)
    if python is None:
        return cell
    return python.rstrip("\n") + closing_line_breaks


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
        triples = zip(python_lines, places, typed_lines, strict=True)
        return [ConvertedLine(python, place, typed_line) for python, place, typed_line in triples]

    lines = []
    for python, typed_text, typed_index in _pair_by_diff(python_lines, typed_lines):
        # A line that IPython has added at the end of the cell gets the place of the last typed line.
        place = places[typed_index] if typed_index < len(places) else places[-1]
        lines.append(ConvertedLine(python, place, typed_text))
    return lines


def _pair_by_diff(python_lines: list[str], typed_lines: list[str]) -> Iterator[tuple[str, str | None, int]]:
    """Yield each line of Python, the typed text that it came from, and that text's index in `typed_lines`.

    IPython can make several lines of one magic. The added ones have None as their typed text.
    """
    diff = SequenceMatcher(a=typed_lines, b=python_lines, autojunk=False)
    # Each opcode names a stretch of typed lines, and the stretch of Python that stands in its place.
    for _, typed_start, typed_end, python_start, python_end in diff.get_opcodes():
        python_stretch = python_lines[python_start:python_end]
        if not python_stretch:  # IPython has dropped these typed lines.
            continue
        # Each group has the typed lines behind one line of Python. Added lines come last, and have no group.
        typed_groups = _group_typed_lines(typed_lines[typed_start:typed_end], len(python_stretch))
        added_lines = python_stretch[len(typed_groups) :]

        typed_index = typed_start
        for python, typed_group in zip(python_stretch, typed_groups, strict=False):
            yield python, "\n".join(typed_group), typed_index
            typed_index += len(typed_group)
        for python in added_lines:
            yield python, None, typed_index


def _group_typed_lines(typed_lines: list[str], python_line_count: int) -> list[list[str]]:
    """Return the typed lines behind each of the lines of Python that IPython has made of `typed_lines`.

    The result is shorter than `python_line_count` if IPython has added lines.
    """
    if len(typed_lines) == python_line_count:  # The lines pair up as they are.
        return [[line] for line in typed_lines]
    # IPython makes one line of a magic that goes on after a backslash, even where it adds other lines.
    groups = _group_continued_lines(typed_lines)
    if len(groups) <= python_line_count:
        return groups
    # Too many groups are left, as with a cell magic and its body, so the first line of Python gets them all.
    return [typed_lines]


def _group_continued_lines(lines: list[str]) -> list[list[str]]:
    """Return the lines in groups, where each line that ends in a backslash shares its group with the next."""
    groups: list[list[str]] = []
    continues_previous_line = False
    for line in lines:
        if continues_previous_line:
            groups[-1].append(line)
        else:
            groups.append([line])
        continues_previous_line = line.endswith("\\")
    return groups


def syntax_error(code: str) -> Exception | None:
    """Return the error that parsing some code raises, or None if the code is Python."""
    try:
        ast.parse(code)
    except PARSE_ERRORS as error:
        return error
    return None
