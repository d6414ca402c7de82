"""Makes one Python script of a notebook, or of a script that was saved from one."""

import ast
import re
from dataclasses import dataclass, field
from itertools import pairwise

from site_gen.problems import Place, Problem
from site_gen.read.demos.block import SKIPPED, lines_of
from site_gen.read.demos.formats import jupytext, markers, quarto
from site_gen.read.demos.formats.cells import (
    ConvertedCode,
    ConvertedLine,
    magic_in,
    syntax_error,
)
from site_gen.read.demos.formats.tags import Tags

COMMENTED_MAGIC = re.compile(r"\s*# (?:[\w, ]+= *)?(?:%%?[a-z]|![\w./~{$])")
OTHER_MARKER = re.compile(r"# (?:\+(?: |$)|-$|In ?\[)")  # The light format and exports have these.


@dataclass
class ConvertedScript(ConvertedCode):
    """A script that is being made from a notebook, cell by cell."""

    attachments: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    front_matter: quarto.Options = field(default_factory=dict)
    saved_errors: dict[int, str] = field(default_factory=dict)  # The names of exceptions, keyed by cell.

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
        self.add_code(typed[length:], places[length:], may_raise="raises-exception" in tags.names)

    def hoist_future_imports(self) -> None:
        """Move each `from __future__` import to the top, where a script has to have it."""
        source = "\n".join(line.python for line in self.lines)
        if "__future__" not in source or syntax_error(source):
            return
        import_numbers: set[int] = set()
        for node in ast.parse(source).body:
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                import_numbers.update(lines_of(node))
        imports, others = [], []
        for number, line in enumerate(self.lines, start=1):
            if number in import_numbers:
                imports.append(line)
            else:
                others.append(line)
        self.lines = imports + others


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
    first = 0 if restored.has_magic_line else 1  # A line such as `%%bash` has the place of the marker.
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
    return "unterminated triple-quoted" in str(syntax_error(code))


def _uncommented(lines: list[str]) -> list[str]:
    """Return a cell of a Jupytext script with its magics restored. `# cat pictures` stays a comment."""
    if not any(map(COMMENTED_MAGIC.match, lines)):
        return lines
    from jupytext.magics import uncomment_magic

    is_code = [bool(line.strip()) and not quarto.OPTION_PREFIX.match(line) for line in lines]
    first = is_code.index(True)
    restored: list[str] = []
    for index, (old, new) in enumerate(zip(lines, uncomment_magic(list(lines)), strict=True)):
        follows_magic = index > 0 and restored[-1] != lines[index - 1]
        is_continued = follows_magic and restored[-1].endswith("\\")
        is_misplaced_cell_magic = new.startswith("%%") and index != first
        is_magic = COMMENTED_MAGIC.match(old) and not is_misplaced_cell_magic
        restored.append(new if is_magic or is_continued else old)
    return restored


def _unexported(line: str) -> str:
    """Return the magic that a `get_ipython()` call of an exported script stands for, or any other line."""
    magic = magic_in(line)
    # Any other cell magic would take in the Markdown comments below it.
    is_typable = magic and not re.match(r"%%(?!(?:time|capture)\b)", magic)
    if not is_typable:
        return line
    indent = line.removesuffix(line.lstrip())
    return indent + magic
