"""Makes one Python script of a notebook, or of a script that was saved from one."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from site_gen.problems import Place, Problem
from site_gen.read.demos.block import SKIPPED_LINE_PREFIX, lines_of
from site_gen.read.demos.formats import jupytext, markers, quarto
from site_gen.read.demos.formats.cells import (
    ConvertedCode,
    ConvertedLine,
    indent_of,
    magic_in,
    syntax_error,
)
from site_gen.read.demos.formats.tags import Tags

# This matches the start of `# %timeit f()`, `# !ls` and `# files = !ls`.
COMMENTED_MAGIC = re.compile(r"\s*# (?:[\w, ]+= *)?(?:%%?[a-z]|![\w./~{$])")
LIGHT_OR_EXPORTED_MARKER = re.compile(r"# (?:\+(?: |$)|-$|In ?\[)")  # This matches `# +`, `# -` and `# In[`.
# This matches the `%%` of `%%bash`, and of any other cell magic but `%%time` and `%%capture`.
NON_WRAPPING_CELL_MAGIC = re.compile(r"%%(?!(?:time|capture)\b)")


@dataclass
class ConvertedScript(ConvertedCode):
    """A script that is being made from a notebook, cell by cell."""

    attachments: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    front_matter: quarto.Options = field(default_factory=dict)
    saved_errors: dict[int, str] = field(default_factory=dict)  # The names of exceptions, keyed by cell.

    def source(self) -> str:
        """Return the Python of all lines so far."""
        return "\n".join(line.python for line in self.lines)

    def typed_lines(self) -> dict[int, str | None]:
        """Return what was typed for each line that the conversion has changed, keyed by line number."""
        typed_lines = {}
        for number, line in enumerate(self.lines, start=1):
            if line.typed != line.python:
                typed_lines[number] = line.typed
        return typed_lines

    def add_text(self, text: str, place: Place) -> None:
        """Append the lines of a text that needs no conversion."""
        for line in text.split("\n"):
            self.lines.append(ConvertedLine(python=line, place=place, typed=line))

    def add_cell(self, typed_lines: list[str], places: list[Place], tags: Tags) -> None:
        """Append a code cell, given as its lines and their places, or record why it cannot run."""
        try:
            options, code_start = quarto.cell_options(typed_lines)
        except quarto.OptionsError as error:
            self.problems.append(Problem(places[0], str(error)))
            return
        tags = tags.with_quarto_options(options, self.front_matter)

        if "skip-execution" in tags.names:
            for line, place in zip(typed_lines, places, strict=True):
                self.lines.append(ConvertedLine(python=SKIPPED_LINE_PREFIX + line, place=place, typed=line))
            return

        # IPython never sees the options, so a cell magic below them is the cell's first line.
        for option_line, place in zip(typed_lines[:code_start], places, strict=False):
            self.add_text(option_line, place)
        may_raise = "raises-exception" in tags.names
        self.add_code(typed_lines[code_start:], places[code_start:], may_raise)

    def hoist_future_imports(self) -> None:
        """Move each `from __future__` import to the top, where a script has to have it."""
        source = self.source()
        if "__future__" not in source or syntax_error(source):
            return
        import_line_numbers: set[int] = set()
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                import_line_numbers.update(lines_of(statement))

        import_lines = []
        other_lines = []
        for number, line in enumerate(self.lines, start=1):
            if number in import_line_numbers:
                import_lines.append(line)
            else:
                other_lines.append(line)
        self.lines = import_lines + other_lines


def from_script(path: str, source: str, is_jupytext: bool, front_matter: quarto.Options) -> ConvertedScript:
    """Return a script that was saved from a notebook, with its magics converted.

    Jupytext comments magics out, and Jupyter's export turns them into calls of `get_ipython()`.
    `is_jupytext` tells which of the two has saved the script.
    """
    script = ConvertedScript(front_matter=front_matter)
    lines = source.split("\n")
    for start, end in pairwise([*_cell_starts(lines, is_jupytext), len(lines)]):
        marker, *cell_lines = lines[start:end]
        places = [Place(path, index + 1) for index in range(start, end)]
        if markers.TEXT_CELL_LABEL.search(marker):
            _add_script_cell(script, marker, cell_lines, notebook_lines=cell_lines, places=places)
        elif is_jupytext:
            _add_jupytext_cell(script, marker, cell_lines, places)
        else:
            notebook_lines = [_with_magic_restored(line) for line in cell_lines]
            _add_script_cell(script, marker, cell_lines, notebook_lines, places)
    return script


def _cell_starts(lines: list[str], is_jupytext: bool) -> list[int]:
    """Return the index of each cell's marker, starting with 0 for the top of the script."""
    candidates = {index for index, line in enumerate(lines) if markers.CELL_MARKER.fullmatch(line.rstrip())}
    is_light_format = is_jupytext and not candidates
    if is_light_format:
        candidates.update(_blank_lines_above_light_cells(lines))
    candidates.update(index for index, line in enumerate(lines) if LIGHT_OR_EXPORTED_MARKER.match(line))

    starts = [0]
    for index in sorted(candidates - {0}):
        # A line inside a string may look like a marker too.
        previous_cell = "\n".join(lines[starts[-1] : index])
        if not _ends_inside_a_string(previous_cell):
            starts.append(index)
    return starts


def _blank_lines_above_light_cells(lines: list[str]) -> Iterator[int]:
    """Yield the index of the blank line above each cell of the light format, which serves as its marker."""
    for _, indexes in jupytext.read_light_format(lines):
        index_above = indexes.start - 1
        if index_above > 0 and not lines[index_above].strip():
            yield index_above


def _add_jupytext_cell(
    script: ConvertedScript, marker: str, cell_lines: list[str], places: list[Place]
) -> None:
    """Append a code cell of a Jupytext script. `places` are those of its marker and its lines."""
    restored_cell = jupytext.restored_cell(marker, cell_lines)
    if not restored_cell:
        _add_script_cell(script, marker, cell_lines, _with_magics_uncommented(cell_lines), places)
        return

    marker_place, *line_places = places
    script.add_text(restored_cell.marker, marker_place)
    if restored_cell.has_magic_line:  # A line such as `%%bash` has the place of the marker.
        line_places.insert(0, marker_place)
    # Jupytext may give more or fewer lines than the script has, and each of them needs one place.
    line_count = len(restored_cell.lines)
    while len(line_places) < line_count:
        line_places.append(places[-1])
    script.add_cell(restored_cell.lines, line_places[:line_count], Tags.in_marker(restored_cell.marker))


def _add_script_cell(
    script: ConvertedScript,
    marker: str,
    cell_lines: list[str],
    notebook_lines: list[str],
    places: list[Place],
) -> None:
    """Append a cell of a saved script. `places` are those of its marker and its lines.

    `notebook_lines` has what the notebook had for each of the `cell_lines`, which for a cell magic is several
    lines in one string. If the two lists are equal, the cell has no magics and is copied.
    """
    marker_place, *cell_places = places
    script.add_text(marker, marker_place)
    if notebook_lines == cell_lines:
        for line, place in zip(cell_lines, cell_places, strict=True):
            script.add_text(line, place)
        return

    lines = []
    line_places = []
    for text, place in zip(notebook_lines, cell_places, strict=True):
        for line in text.split("\n"):
            lines.append(line)
            line_places.append(place)
    script.add_cell(lines, line_places, Tags.in_marker(marker))


def _ends_inside_a_string(code: str) -> bool:
    """Return whether code ends in a triple-quoted string that is still open, as Python's error tells."""
    return "unterminated triple-quoted" in str(syntax_error(code))


def _with_magics_uncommented(lines: list[str]) -> list[str]:
    """Return the lines of a cell of a Jupytext script, with a line such as `# %ls` restored to `%ls`.

    Jupytext's own function would also make code of the comment `# cat pictures`, which stays as it is here.
    """
    if not any(COMMENTED_MAGIC.match(line) for line in lines):
        return lines
    from jupytext.magics import uncomment_magic

    is_content = [bool(line.strip()) and not quarto.OPTION_PREFIX.match(line) for line in lines]
    first_content_index = is_content.index(True)
    uncommented_lines = uncomment_magic(list(lines))  # This function changes the list that it gets.

    restored_lines: list[str] = []
    continues_magic = False
    for index, (line, uncommented_line) in enumerate(zip(lines, uncommented_lines, strict=True)):
        # IPython knows a cell magic only on a cell's first line.
        is_misplaced_cell_magic = uncommented_line.startswith("%%") and index != first_content_index
        is_magic = COMMENTED_MAGIC.match(line) and not is_misplaced_cell_magic
        restored_line = uncommented_line if is_magic or continues_magic else line
        restored_lines.append(restored_line)
        continues_magic = restored_line != line and restored_line.endswith("\\")
    return restored_lines


def _with_magic_restored(line: str) -> str:
    """Return the magic for a line of an exported script: `get_ipython().system('ls')` gives `!ls`.

    Any other line is returned as it is.
    """
    magic = magic_in(line)
    # A cell magic such as `%%bash` stays a call, since it would take in the Markdown comments below it.
    if not magic or NON_WRAPPING_CELL_MAGIC.match(magic):
        return line
    return indent_of(line) + magic
