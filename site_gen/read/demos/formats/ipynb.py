"""A notebook as a script in the percent format. Its stored outputs are left behind."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from site_gen.problems import Place, Problems
from site_gen.read.demos.formats import quarto
from site_gen.read.demos.formats.jupytext import marker_options
from site_gen.read.demos.formats.magics import ConvertedScript
from site_gen.read.demos.formats.tags import Tags
from site_gen.read.files import CARRIAGE_RETURN, decode_text

MAX_CHARACTERS = 1_000_000
OVERHEAD_PER_CELL = 10  # Each cell counts as this many characters on top of its source.
MAX_REASON_LENGTH = 200
# This matches the `attachment:` of `![](attachment:a.png)` and of `src="attachment:a.png"`.
ATTACHMENT_SCHEME = re.compile(r"""(?<=[("'<\s])attachment:""")
# This matches the indent, which may be empty, of a line such as `%% Title` or `/// script`.
INDENT_BEFORE_MARKER = re.compile(r"^(?P<indent>\s*+)(?=%%+(?:\s|$)|/// script)")
MERGE_CONFLICT = re.compile("^<{7} ", re.M)  # This matches the start of git's line `<<<<<<< HEAD`.
EMPTY_MARKER_OPTIONS = "tags=[]"  # A cell with neither tags nor alt text has these options.


@dataclass(frozen=True)
class _Cell:
    """A cell of a notebook, without its outputs."""

    kind: str  # This is "code", "markdown" or "raw".
    source: str
    marker_options: str  # The cell's metadata, as the options of a marker.
    attachments: dict[str, tuple[str, bytes]]
    saved_error: str | None  # The name of the exception that the cell's saved output shows.


def from_notebook(path: str, content: bytes) -> ConvertedScript:
    """Return the content of an .ipynb file as a script in the percent format."""
    cells = _read_cells(path, content)
    # With the overhead, a notebook of very many empty cells is too large as well.
    size = sum(len(cell.source) + OVERHEAD_PER_CELL for cell in cells)
    if size > MAX_CHARACTERS:
        raise Problems.at(Place(path), f"its cells hold over {MAX_CHARACTERS:,} characters; split it up")

    script = ConvertedScript()
    opens_with_text = bool(cells) and cells[0].kind != "code"
    if opens_with_text:
        script.front_matter = quarto.front_matter(cells[0].source).options
    for number, cell in enumerate(cells, start=1):
        if cell.kind == "code":
            _add_code_cell(script, cell, path, number)
        else:
            _add_text_cell(script, cell, path, number)
    script.hoist_future_imports()
    return script


def _marker(cell: _Cell) -> str:
    """Return a cell's marker in the percent format, such as `# %% [markdown] tags=["hide-input"]`."""
    if cell.kind == "code":
        marker = "# %%"
    elif cell.kind == "markdown":
        marker = "# %% [markdown]"
    else:
        marker = "# %% [raw]"
    if cell.marker_options == EMPTY_MARKER_OPTIONS:
        return marker
    return f"{marker} {cell.marker_options}"


def _add_code_cell(script: ConvertedScript, cell: _Cell, path: str, cell_number: int) -> None:
    """Append a code cell's marker and code to the script, and record the error in its saved output."""
    marker_place = Place(path, 1, cell=cell_number)
    script.add_blank_line(marker_place)
    script.add_text(_marker(cell), marker_place)
    # This blank line keeps the cell's first comments from being read as part of its marker.
    script.add_blank_line(marker_place)

    lines = cell.source.split("\n")
    places = [Place(path, line, cell=cell_number) for line in range(1, len(lines) + 1)]
    script.add_cell(lines, places, Tags.in_marker(cell.marker_options))
    if cell.saved_error:
        script.saved_errors[cell_number] = cell.saved_error


def _add_text_cell(script: ConvertedScript, cell: _Cell, path: str, cell_number: int) -> None:
    """Append a Markdown or raw cell to the script as a marker and comments, and record its attachments."""
    marker_place = Place(path, 1, cell=cell_number)
    script.add_blank_line(marker_place)
    script.add_text(_marker(cell), marker_place)

    # Two cells can each have an attachment of one name, so the cell's number is put before each name.
    source = ATTACHMENT_SCHEME.sub(f"attachment:{cell_number}-", cell.source)
    for name, attachment in cell.attachments.items():
        script.attachments[f"{cell_number}-{name}"] = attachment

    for line_number, line in enumerate(source.split("\n"), start=1):
        script.add_text(_as_comment(line), Place(path, line_number, cell=cell_number))


def _as_comment(line: str) -> str:
    r"""Return a line of a text cell as a comment.

    `%% Title` gives `# \%% Title`, since without the backslash the comment would be read as a marker.
    """
    if not line:
        return "#"
    escaped_line = INDENT_BEFORE_MARKER.sub(lambda match: match["indent"] + "\\", line)
    return f"# {escaped_line}"


def _read_cells(path: str, content: bytes) -> list[_Cell]:
    """Return the cells of a notebook, or raise `Problems`."""
    import nbformat  # nbformat is slow to load, and most dictionaries have no notebook.

    text = decode_text(content, path)
    try:
        json.loads(text)  # Unlike nbformat's error for invalid JSON, this one has the line.
        notebook = nbformat.convert(nbformat.reader.reads(text), to_version=4)
        _require_python(notebook.metadata, path)
        return [_read_cell(cell) for cell in notebook.cells]
    except json.JSONDecodeError as error:
        advice = "resolve its merge conflict" if MERGE_CONFLICT.search(text) else "save it again from Jupyter"
        message = f"this is not valid JSON: {error.msg}; {advice}"
        raise Problems.at(Place(path, error.lineno), message) from None
    except Problems:
        raise
    except Exception as error:  # nbformat can raise anything when JSON has another shape.
        first_line, _, _ = str(error).partition("\n")
        reason = first_line[:MAX_REASON_LENGTH]
        raise Problems.at(Place(path), f"this is not a notebook ({reason}); save it from Jupyter") from None


def _require_python(metadata: Any, path: str) -> None:
    """Raise `Problems` if a notebook's metadata names another language than Python."""
    language = metadata.get("kernelspec", {}).get("language")
    if not language:
        language = metadata.get("language_info", {}).get("name")
    if language and not language.lower().startswith(("python", "ipython")):
        raise Problems.at(Place(path), f"this notebook is in {language}, and a demo has to be in Python")


def _read_cell(cell: Any) -> _Cell:
    """Return what a demo needs of one of nbformat's cells."""
    options = marker_options(cell.metadata)
    return _Cell(
        kind=cell.cell_type,
        source=_normalized_source(cell),
        marker_options=options,
        attachments=dict(_attachments(cell)),
        saved_error=_saved_error(cell),
    )


def _saved_error(cell: Any) -> str | None:
    """Return the name of the exception in a cell's saved output, or None if there is none."""
    outputs = cell.get("outputs")
    if not isinstance(outputs, list):
        return None
    for output in outputs:
        if isinstance(output, dict) and output.get("output_type") == "error":
            return str(output.get("ename", ""))
    return None


def _normalized_source(cell: Any) -> str:
    """Return a cell's source with Unix line endings and without lone surrogates."""
    # JSON can hold a lone surrogate, which UTF-8 cannot. Encoding replaces it with a question mark.
    source = cell.source.encode(errors="replace").decode()
    return CARRIAGE_RETURN.sub("\n", source)


def _attachments(cell: Any) -> Iterator[tuple[str, tuple[str, bytes]]]:
    """Yield the name of each of a cell's attachments, with its MIME type and content."""
    bundles = cell.get("attachments") or {}
    for name, bundle in bundles.items():
        forms = list(bundle.items())  # A bundle has one picture in several forms, keyed by MIME type.
        if not forms:
            continue
        mime_type, data = forms[0]
        is_markup = data.lstrip().startswith("<")  # An SVG picture can be stored as text.
        content = data.encode() if is_markup else base64.b64decode(data)
        yield name, (mime_type, content)
