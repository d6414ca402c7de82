"""Makes one Python script of a notebook, or of a script that was saved from one."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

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
CELL_MAGIC_BESIDES_TIME_AND_CAPTURE = re.compile(r"%%(?!(?:time|capture)\b)")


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

    def add_blank_line(self, place: Place) -> None:
        """Append an empty line."""
        self.add_text("", place)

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

        # IPython knows a cell magic such as `%%bash` only on a cell's first line. Options such as
        # `#| echo: false` may stand above the magic, so `add_code` gets only the lines below the options.
        for option_line, place in zip(typed_lines[:code_start], places[:code_start], strict=True):
            self.add_text(option_line, place)
        may_raise = "raises-exception" in tags.names
        self.add_code(typed_lines[code_start:], places[code_start:], may_raise)

    def hoist_future_imports(self) -> None:
        """Move each `from __future__` import to the top, where a script has to have it."""
        source = self.source()
        if "__future__" not in source:
            return
        if syntax_error(source):  # Without a syntax tree, the imports cannot be found.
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


@dataclass(frozen=True)
class _SavedCell:
    """A cell as it stands in a script that was saved from a notebook."""

    marker: str
    marker_place: Place
    lines: list[str]  # The lines below the marker.
    line_places: list[Place]


def from_script(path: str, source: str, is_jupytext: bool, front_matter: quarto.Options) -> ConvertedScript:
    """Return a script that was saved from a notebook, with its magics converted.

    Jupytext comments magics out, and Jupyter's export turns them into calls of `get_ipython()`.
    `is_jupytext` tells which of the two has saved the script.
    """
    script = ConvertedScript(front_matter=front_matter)
    for cell in _saved_cells(path, source, is_jupytext):
        is_text_cell = markers.TEXT_CELL_LABEL.search(cell.marker)
        if is_text_cell:
            _copy_cell(script, cell)
        elif is_jupytext:
            _add_jupytext_cell(script, cell)
        else:
            restored_lines = [_with_magic_restored(line) for line in cell.lines]
            _add_code_cell(script, cell, restored_lines)
    return script


def _saved_cells(path: str, source: str, is_jupytext: bool) -> Iterator[_SavedCell]:
    """Yield the cells of a script that Jupytext or Jupyter has saved from a notebook.

    Each cell's first line is its marker, such as `# %%`. Line 1 counts as a marker, whatever it holds.
    """
    lines = source.split("\n")
    starts = _cell_starts(lines, is_jupytext)
    ends = [*starts[1:], len(lines)]  # A cell ends where the next one starts.
    for start, end in zip(starts, ends, strict=True):
        cell_lines = lines[start:end]
        places = [Place(path, index + 1) for index in range(start, end)]
        yield _SavedCell(
            marker=cell_lines[0], marker_place=places[0], lines=cell_lines[1:], line_places=places[1:]
        )


def _cell_starts(lines: list[str], is_jupytext: bool) -> list[int]:
    """Return the index of each cell's first line. The first cell starts at 0, with or without a marker."""
    later_marker_indexes = sorted(index for index in _marker_indexes(lines, is_jupytext) if index > 0)
    starts = [0]
    for index in later_marker_indexes:
        # A line inside a string may look like a marker too.
        previous_cell = "\n".join(lines[starts[-1] : index])
        if not _ends_inside_a_string(previous_cell):
            starts.append(index)
    return starts


def _marker_indexes(lines: list[str], is_jupytext: bool) -> set[int]:
    """Return the indexes of the lines that look like a cell's marker, such as `# %%`, `# +` or `# In[1]:`."""
    percent_indexes = {
        index for index, line in enumerate(lines) if markers.CELL_MARKER.fullmatch(line.rstrip())
    }
    light_or_exported_indexes = {
        index for index, line in enumerate(lines) if LIGHT_OR_EXPORTED_MARKER.match(line)
    }
    is_light_format = is_jupytext and not percent_indexes
    if is_light_format:  # In the light format, a blank line can divide two cells too.
        return light_or_exported_indexes.union(_blank_lines_above_light_cells(lines))
    return percent_indexes | light_or_exported_indexes


def _blank_lines_above_light_cells(lines: list[str]) -> Iterator[int]:
    """Yield the index of the blank line above each cell of the light format, which serves as its marker."""
    for _, indexes in jupytext.read_light_format(lines):
        index_above = indexes.start - 1
        if index_above >= 0 and not lines[index_above].strip():
            yield index_above


def _add_jupytext_cell(script: ConvertedScript, cell: _SavedCell) -> None:
    """Append a code cell of a Jupytext script, in the form that it has in the notebook."""
    restored_cell = jupytext.restored_cell(cell.marker, cell.lines)
    if restored_cell:
        script.add_text(restored_cell.marker, cell.marker_place)
        places = _places_of_restored_lines(cell, restored_cell)
        script.add_cell(restored_cell.lines, places, Tags.in_marker(restored_cell.marker))
    else:  # Jupytext has changed nothing in this cell but its magics.
        _add_code_cell(script, cell, _with_magics_uncommented(cell.lines))


def _places_of_restored_lines(cell: _SavedCell, restored_cell: jupytext.RestoredCell) -> list[Place]:
    """Return one place for each line of `restored_cell`, which may have more or fewer lines than `cell`."""
    places = list(cell.line_places)
    if restored_cell.has_magic_line:  # A line such as `%%bash` was made from the marker, and gets its place.
        places.insert(0, cell.marker_place)

    last_place = places[-1] if places else cell.marker_place
    line_count = len(restored_cell.lines)
    while len(places) < line_count:
        places.append(last_place)
    return places[:line_count]


def _add_code_cell(script: ConvertedScript, cell: _SavedCell, restored_lines: list[str]) -> None:
    """Append a code cell. `restored_lines` are its lines with their magics as the notebook had them."""
    if restored_lines == cell.lines:  # No magic was restored, so nothing has to be converted.
        _copy_cell(script, cell)
        return

    lines = []
    places = []
    for restored_line, place in zip(restored_lines, cell.line_places, strict=True):
        # Jupyter exports a cell magic and its body as one line, so restoring that can give several.
        for line in restored_line.split("\n"):
            lines.append(line)
            places.append(place)
    script.add_text(cell.marker, cell.marker_place)
    script.add_cell(lines, places, Tags.in_marker(cell.marker))


def _copy_cell(script: ConvertedScript, cell: _SavedCell) -> None:
    """Append a cell's marker and lines as they are."""
    script.add_text(cell.marker, cell.marker_place)
    for line, place in zip(cell.lines, cell.line_places, strict=True):
        script.add_text(line, place)


def _ends_inside_a_string(code: str) -> bool:
    """Return whether code ends in a triple-quoted string that is still open, as Python's error tells."""
    return "unterminated triple-quoted" in str(syntax_error(code))


def _with_magics_uncommented(lines: list[str]) -> list[str]:
    """Return the lines of a cell of a Jupytext script, with a line such as `# %ls` restored to `%ls`."""
    if not any(COMMENTED_MAGIC.match(line) for line in lines):
        return lines
    from jupytext.magics import uncomment_magic

    uncommented_lines = uncomment_magic(list(lines))  # This function changes the list that it gets.
    # Jupytext also makes code of a comment such as `# cat pictures`, so only some of its lines are taken.
    restored_lines = list(lines)
    for index in _magic_indexes(lines, uncommented_lines):
        restored_lines[index] = uncommented_lines[index]
    return restored_lines


def _magic_indexes(lines: list[str], uncommented_lines: list[str]) -> Iterator[int]:
    """Yield the index of each line of a cell that is a commented magic, or continues one after a backslash.

    `uncommented_lines` are the same lines with `# %ls` turned into `%ls`.
    """
    first_code_index = _first_index_below_options(lines)
    continues_magic = False
    for index, (line, uncommented_line) in enumerate(zip(lines, uncommented_lines, strict=True)):
        # IPython knows a cell magic only on a cell's first line.
        is_misplaced_cell_magic = uncommented_line.startswith("%%") and index != first_code_index
        starts_magic = COMMENTED_MAGIC.match(line) and not is_misplaced_cell_magic
        if starts_magic or continues_magic:
            yield index
            # A line that Jupytext has left unchanged, as it does inside a string, is no magic to continue.
            was_uncommented = uncommented_line != line
            continues_magic = was_uncommented and uncommented_line.endswith("\\")


def _first_index_below_options(lines: list[str]) -> int:
    """Return the index of a cell's first line that is neither blank nor an option such as `#| eval: no`."""
    return next(
        index for index, line in enumerate(lines) if line.strip() and not quarto.OPTION_PREFIX.match(line)
    )


def _with_magic_restored(line: str) -> str:
    """Return the magic for a line of an exported script: `get_ipython().system('ls')` gives `!ls`.

    Any other line is returned as it is.
    """
    magic = magic_in(line)
    if not magic:
        return line
    # A cell magic such as `%%bash` stays a call. As a magic it would take all lines below it as its body,
    # including the comments into which Jupyter has exported the next Markdown cell.
    if CELL_MAGIC_BESIDES_TIME_AND_CAPTURE.match(magic):
        return line
    return indent_of(line) + magic
