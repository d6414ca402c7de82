"""Notebooks that Jupytext has saved as scripts. The library is slow to load, so it is imported on demand."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from site_gen.read.demos.block import Note, lines_of
from site_gen.read.demos.formats import markers
from site_gen.read.demos.formats.blocks import Marker, SourceLines
from site_gen.read.demos.formats.tags import Tags

HEADER_FENCE = "# ---"
# Jupytext's time grows with the square of these two.
MAX_METADATA_LENGTH = 2_000
MAX_LIGHT_LINES = 10_000

MAX_QUOTED_LENGTH = 80  # A message quotes this much of a marker.
LIGHT_CELL_START = re.compile(r"# \+(\s|$)")  # This matches `# +` and the start of `# + tags=["a"]`.
LIGHT_CELL_END = re.compile("# -+")  # This matches `# -`.
# This matches a word of `language="bash"` or `tags=["active-py"]`. Only these keys and tags make Jupytext
# write a cell in another form than the notebook has.
CELL_CHANGING_METADATA = re.compile(r"\b(?:language|active|run_control)\b")


class MetadataError(Exception):
    """A marker has metadata that Jupytext cannot read."""

    def __init__(self, marker: str) -> None:
        quotation = marker[:MAX_QUOTED_LENGTH]
        examples = 'tags=["hide-input"], language="bash" or active="ipynb"'
        super().__init__(f"Jupytext cannot read '{quotation}'; write a cell's options like {examples}")


@dataclass(frozen=True)
class RestoredCell:
    """A code cell as it is in the notebook, and a marker for it that has only tags and alt text."""

    marker: str
    lines: list[str]
    has_magic_line: bool  # Whether the first line, such as `%%bash`, was made from the marker.


def header_lines(numbered_lines: Iterable[tuple[int, str]]) -> range:
    """Return the line numbers of Jupytext's YAML header, if it stands above all code, or else an empty range.

    The header lies between two lines `# ---`, and has the field `jupyter` or `jupytext`.
    """
    opening_line = None
    has_jupytext_field = False
    for number, line in numbered_lines:
        is_code = bool(line.strip()) and not line.startswith("#")
        if is_code:
            break
        if line.rstrip() == HEADER_FENCE:
            if opening_line and has_jupytext_field:
                return range(opening_line, number + 1)
            opening_line = number  # This fence closes no header, so it may open one.
        elif opening_line and line.rstrip() in ("# jupyter:", "# jupytext:"):
            has_jupytext_field = True
    return range(0)


def marker_options(metadata: Mapping[str, Any]) -> str:
    """Return a cell's tags and alt text as they are written after `# %%`: `tags=["a"] alt="A parabola"`."""
    tags = metadata.get("tags") or []
    options = f"tags={json.dumps(tags)}"
    alt = _alt_text(metadata)
    if alt:
        options += f" alt={json.dumps(alt)}"
    return options


def _alt_text(metadata: Mapping[str, Any]) -> object:
    """Return the alt text in a cell's metadata, under our key, Quarto's or MyST-NB's, or else None."""
    alt = metadata.get("alt") or metadata.get("fig-alt")
    if alt:
        return alt
    try:
        return metadata["mystnb"]["image"]["alt"]
    except (LookupError, TypeError):
        return None


def restored_cell(marker: str, lines: list[str]) -> RestoredCell | None:
    """Return a script's cell as the notebook has it, or None if the cell is to stay as the script has it.

    Jupytext rewrites a cell that names a language, as with `language="bash"`, or that is not active in both
    the script and the notebook, as with `active="ipynb"`. Only such cells have to be restored.
    """
    if not CELL_CHANGING_METADATA.search(marker):
        return None
    if len(marker) > MAX_METADATA_LENGTH:  # Jupytext's time grows with the square of the marker's length.
        return None
    from jupytext.cell_metadata import is_active, text_to_metadata

    title, metadata = text_to_metadata(marker, allow_title=True)
    try:
        is_active_everywhere = is_active(".py", metadata) and is_active(".ipynb", metadata)
        was_rewritten = "language" in metadata or not is_active_everywhere
        if not was_rewritten:
            return None
        cell, has_magic_line = _read_notebook_cell(metadata, lines)
    except Exception as error:  # Jupytext can raise anything when metadata has another shape.
        raise MetadataError(marker) from error

    options = marker_options({**metadata, "tags": _restored_tags(metadata, cell.cell_type)})
    return RestoredCell(f"{title} {options}", cell.source.split("\n"), has_magic_line)


def _read_notebook_cell(metadata: Mapping[str, Any], lines: list[str]) -> tuple[Any, bool]:
    """Return the cell that Jupytext makes of these lines, and whether it has put a magic line above them.

    It puts a line such as `%%bash` above a cell in another language than Python.
    """
    from jupytext.cell_reader import DoublePercentScriptCellReader
    from jupytext.languages import set_main_and_cell_language

    # The reader of the percent format serves for the light format too, which writes a cell's content alike.
    reader = DoublePercentScriptCellReader({"extension": ".py"}, "python")
    cell, _ = reader.read([f"# %% {json.dumps(metadata)}", *lines])

    source_before = cell.source
    notebook_metadata: dict[str, Any] = {}  # Without any, Jupytext takes the main language from `ext`.
    # Jupytext adds a magic line to `cell.source` only for languages that it knows, or that are listed here.
    extra_languages = [metadata["language"]] if "language" in metadata else []
    set_main_and_cell_language(notebook_metadata, [cell], ext=".py", custom_cell_magics=extra_languages)
    has_magic_line = cell.source != source_before
    return cell, has_magic_line


def _restored_tags(metadata: Mapping[str, Any], cell_type: str) -> list[str]:
    """Return a restored cell's tags, without those such as `active-py`, which Jupytext has applied."""
    tags = [tag for tag in metadata.get("tags", []) if not tag.startswith("active-")]
    # A cell that is not active in the notebook is a raw cell there, so it neither runs nor is shown.
    if cell_type == "raw":
        tags += ["skip-execution", "remove-cell"]
    return tags


def without_metadata(source_lines: SourceLines) -> SourceLines:
    """Return the source lines with no other metadata than tags and alt text on their `# %%` lines."""
    comments = dict(source_lines.comments)
    for line, comment in source_lines.comments.items():
        may_have_metadata = "=" in comment and len(comment) < MAX_METADATA_LENGTH
        if not may_have_metadata or not markers.CELL_MARKER.fullmatch(comment):
            continue
        from jupytext.cell_metadata import text_to_metadata

        title, metadata = text_to_metadata(comment, allow_title=True)
        is_valid = "incorrectly_encoded_metadata" not in metadata  # Jupytext puts what it cannot read there.
        if is_valid:
            comments[line] = f"{title} {marker_options(metadata)}"
    return replace(source_lines, comments=comments)


def light_cell_markers(source_lines: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each cell of a script in Jupytext's light format.

    In the light format, blank lines divide cells, and a paragraph of comments is Markdown.
    """
    statements = source_lines.statements_by_last_line.values()
    statement_starts = {lines_of(statement).start for statement in statements}
    # A marker cannot divide a statement. `comments` has only the comments that stand between statements.
    allowed_marker_lines = statement_starts.union(source_lines.comments)

    for cell, cell_lines in _light_cells(source_lines):
        tags = Tags.in_marker(marker_options(cell.metadata))
        # A cell that holds any code counts as a code cell, whatever type Jupytext gives it.
        is_text_cell = cell.cell_type != "code" and _has_only_comments(source_lines, cell_lines)
        if is_text_cell:
            yield _light_text_marker(source_lines, cell, cell_lines, tags)
        elif cell_lines.start in allowed_marker_lines:
            yield _light_code_marker(source_lines, cell, cell_lines.start, tags)


def _light_text_marker(source_lines: SourceLines, cell: Any, cell_lines: range, tags: Tags) -> Marker:
    """Return the marker for one of Jupytext's text cells. It takes up all lines of the cell."""
    content_start = _light_content_start(source_lines, cell_lines.start)
    is_shown = cell.cell_type == "markdown" and tags.visibility("input") != "removed"
    return Marker(cell_lines, note=Note(cell.source, content_start, is_shown=is_shown), tags=tags)


def _light_code_marker(source_lines: SourceLines, cell: Any, first_line: int, tags: Tags) -> Marker:
    """Return the marker for one of Jupytext's code cells. It takes up only the opening `# +`, if any."""
    marker_lines = range(first_line, _light_content_start(source_lines, first_line))
    title = str(cell.metadata.get("title", ""))
    return replace(Marker.named_after_title(marker_lines, title), tags=tags)


def _light_cells(source_lines: SourceLines) -> Iterator[tuple[Any, range]]:
    """Yield each of Jupytext's cells in a script of the light format, with the numbers of its lines."""
    line_numbers = list(source_lines.lines.keys())
    lines = list(source_lines.lines.values())
    for cell, indexes in read_light_format(lines):
        first_line, last_line = line_numbers[indexes[0]], line_numbers[indexes[-1]]
        yield cell, range(first_line, last_line + 1)


def _light_content_start(source_lines: SourceLines, first_line: int) -> int:
    """Return the number of a cell's first line, or of the next if the first is the comment `# +`."""
    has_start_comment = LIGHT_CELL_START.match(source_lines.comments.get(first_line, ""))
    return first_line + 1 if has_start_comment else first_line


def _has_only_comments(source_lines: SourceLines, numbers: range) -> bool:
    """Return whether all non-empty lines with these numbers are top-level comments."""
    # `lines` lacks the lines that were read earlier, such as a header's. They count as empty.
    non_empty_lines = (number for number in numbers if source_lines.lines.get(number))
    return all(number in source_lines.comments for number in non_empty_lines)


def read_light_format(lines: list[str]) -> Iterator[tuple[Any, range]]:
    """Yield each cell that Jupytext finds in the lines of a light script, with the indexes of its lines.

    A script that is too long for Jupytext yields no cells.
    """
    from jupytext.cell_reader import LightScriptCellReader

    if len(lines) > MAX_LIGHT_LINES:
        return
    start = 0
    while start < len(lines):
        if not lines[start].strip():
            start += 1
            continue
        reader = LightScriptCellReader({"extension": ".py", "format_name": "light"}, "python")
        try:
            cell, line_count = reader.read(lines[start:])
        except Exception as error:  # Jupytext can raise anything when metadata has another shape.
            raise MetadataError(lines[start]) from error
        line_count = max(line_count, 1)  # A cell of no lines would keep the loop from ending.
        end = min(start + line_count, len(lines))
        yield cell, range(start, end)
        start = end


def light_cell_ends(source_lines: SourceLines) -> list[int]:
    """Return the line numbers of the `# -` comments that close cells in the light format."""
    return [line for line, comment in source_lines.comments.items() if LIGHT_CELL_END.fullmatch(comment)]
