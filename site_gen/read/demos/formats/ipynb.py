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
from site_gen.read.files import decoded

MOST_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class _Cell:
    kind: str
    source: str
    tags: str  # The cell's metadata, as the options of a marker.
    attachments: dict[str, tuple[str, bytes]]
    saved_error: str | None  # The name of the exception that the cell's saved output shows.


def from_notebook(path: str, content: bytes) -> ConvertedScript:
    """Return the content of an .ipynb file as a script in the percent format."""
    converted = ConvertedScript()
    cells = _cells(path, content)
    if sum(len(cell.source) + 10 for cell in cells) > MOST_CHARACTERS:
        raise Problems.at(Place(path), f"its cells hold over {MOST_CHARACTERS:,} characters; split it up")
    for number, cell in enumerate(cells, start=1):
        source = cell.source
        start = Place(path, 1, cell=number)
        label = {"code": "", "markdown": " [markdown]"}.get(cell.kind, " [raw]")
        marker = f"\n# %%{label} {cell.tags}".removesuffix(" tags=[]")
        if cell.kind == "code":
            # The blank line keeps the cell's first comments from being read as part of its marker.
            converted.add(f"{marker}\n", start)
            lines = source.split("\n")
            places = [Place(path, line, cell=number) for line in range(1, len(lines) + 1)]
            converted.add_cell(lines, places, Tags.in_marker(cell.tags))
            if cell.saved_error:
                converted.saved_errors[number] = cell.saved_error
            continue
        if number == 1:
            converted.front_matter, _ = quarto.front_matter(source)
        converted.add(marker, start)
        # Two cells can each have an attachment of one name.
        source = re.sub(r"""(?<=[("'<\s])attachment:""", f"attachment:{number}-", source)
        converted.attachments |= {f"{number}-{name}": data for name, data in cell.attachments.items()}
        for line, text in enumerate(source.split("\n"), start=1):
            # The backslash keeps such a line from being read as a marker or a header.
            text = re.sub(r"^\s*+(?=%%+(?:\s|$)|/// script)", r"\g<0>\\", text)
            converted.add(f"# {text}" if text else "#", Place(path, line, cell=number))
    converted.hoist_future_imports()
    return converted


def _cells(path: str, content: bytes) -> list[_Cell]:
    """Return the cells of a notebook, or raise `Problems`."""
    import nbformat  # nbformat is slow to load, and most dictionaries have no notebook.

    text = decoded(content, path)
    try:
        json.loads(text)
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        about = notebook.metadata
        language = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name")
        if language and not language.lower().startswith(("python", "ipython")):
            raise Problems.at(Place(path), f"this notebook is in {language}, and a demo has to be in Python")
        return [_read_cell(cell) for cell in notebook.cells]
    except json.JSONDecodeError as error:
        is_conflict = re.search("^<{7} ", text, re.M)
        fix = "resolve its merge conflict" if is_conflict else "save it again from Jupyter"
        raise Problems.at(Place(path, error.lineno), f"this is not valid JSON: {error.msg}; {fix}") from None
    except Problems:
        raise
    except Exception as error:  # nbformat can raise anything when JSON has another shape.
        reason = str(error).partition("\n")[0][:200]
        raise Problems.at(Place(path), f"this is not a notebook ({reason}); save it from Jupyter") from None


def _read_cell(cell: Any) -> _Cell:
    tags = marker_options(cell.metadata)
    return _Cell(cell.cell_type, _source(cell), tags, dict(_attachments(cell)), _saved_error(cell))


def _saved_error(cell: Any) -> str | None:
    """Return the name of the exception in a cell's saved output, or None if there is none."""
    outputs = cell.get("outputs")
    if not isinstance(outputs, list):
        return None
    for output in outputs:
        if isinstance(output, dict) and output.get("output_type") == "error":
            return str(output.get("ename", ""))
    return None


def _source(cell: Any) -> str:
    """Return a cell's source with Unix line endings and without lone surrogates."""
    return re.sub(r"\r\n?", "\n", cell.source.encode(errors="replace").decode())


def _attachments(cell: Any) -> Iterator[tuple[str, tuple[str, bytes]]]:
    """Yield the name of each of a cell's attachments, with its MIME type and content."""
    for name, bundle in (cell.get("attachments") or {}).items():
        forms = list(bundle.items())
        if not forms:
            continue
        mime_type, data = forms[0]
        is_markup = data.lstrip().startswith("<")  # An SVG picture can be stored as text.
        content = data.encode() if is_markup else base64.b64decode(data)
        yield name, (mime_type, content)
