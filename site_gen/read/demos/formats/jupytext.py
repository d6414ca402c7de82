"""Notebooks that Jupytext has saved as scripts. The library is slow to load, so it is imported on demand."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from site_gen.read.demos.block import Note, lines_of
from site_gen.read.demos.formats import markers
from site_gen.read.demos.formats.blocks import Marker, SourceLines
from site_gen.read.demos.formats.tags import Tags

FENCE = "# ---"
LONGEST_METADATA, MOST_LIGHT_LINES = 2_000, 10_000  # Jupytext's time grows with the square of these.
# Only these keys and tags make Jupytext write a cell in another form than the notebook has.
CHANGES_THE_CELL = re.compile(r"\b(?:language|active|run_control)\b")


class MetadataError(Exception):
    """A marker has metadata that Jupytext cannot read."""

    def __init__(self, marker: str) -> None:
        examples = 'tags=["hide-input"], language="bash" or active="ipynb"'
        super().__init__(f"Jupytext cannot read '{marker[:80]}'; write a cell's options like {examples}")


@dataclass(frozen=True)
class RestoredCell:
    """A code cell as it is in the notebook, and a marker for it that has only tags and alt text."""

    marker: str
    lines: list[str]
    has_magic_line: bool  # Whether the first line, such as `%%bash`, was made from the marker.


def header_lines(lines: Iterable[tuple[int, str]]) -> range:
    """Return the lines of Jupytext's YAML header, if it stands above all code, or else an empty range."""
    opening = None
    is_jupytexts = False
    for number, line in lines:
        if line.strip() and line[0] != "#":
            break
        if line.rstrip() == FENCE:
            if opening and is_jupytexts:
                return range(opening, number + 1)
            opening = number
        if opening and line.rstrip() in ("# jupyter:", "# jupytext:"):
            is_jupytexts = True
    return range(0)


def marker_options(metadata: Mapping[str, Any]) -> str:
    """Return a cell's tags and alt text as they are written after `# %%`."""
    alt = metadata.get("alt") or metadata.get("fig-alt")
    with suppress(LookupError, TypeError):
        alt = alt or metadata["mystnb"]["image"]["alt"]
    options = f"tags={json.dumps(metadata.get('tags') or [])}"
    if alt:
        options += f" alt={json.dumps(alt)}"
    return options


def restored_cell(marker: str, lines: list[str]) -> RestoredCell | None:
    """Return a cell that has a language or is active only in some files, or None for any other cell.

    A cell that is not active in the notebook is a raw cell there, so it neither runs nor is shown.
    """
    if not CHANGES_THE_CELL.search(marker) or len(marker) > LONGEST_METADATA:
        return None
    from jupytext.cell_metadata import is_active, text_to_metadata
    from jupytext.cell_reader import DoublePercentScriptCellReader
    from jupytext.languages import set_main_and_cell_language

    title, metadata = text_to_metadata(marker, allow_title=True)
    try:
        if is_active(".py", metadata) and is_active(".ipynb", metadata) and "language" not in metadata:
            return None
        # The light format writes a cell's content as the percent format does.
        reader = DoublePercentScriptCellReader({"extension": ".py"}, "python")
        cell, _ = reader.read([f"# %% {json.dumps(metadata)}", *lines])
        content = cell.source
        set_main_and_cell_language({}, [cell], ".py", [metadata.get("language")])
    except Exception as error:  # Jupytext can raise anything when metadata has another shape.
        raise MetadataError(marker) from error
    tags = [tag for tag in metadata.get("tags", []) if not tag.startswith("active-")]
    if cell.cell_type == "raw":
        tags += ["skip-execution", "remove-cell"]
    options = marker_options({**metadata, "tags": tags})
    # `set_main_and_cell_language` puts a line such as `%%bash` above a cell in another language.
    has_magic_line = cell.source != content
    return RestoredCell(f"{title} {options}", cell.source.split("\n"), has_magic_line)


def without_metadata(listing: SourceLines) -> SourceLines:
    """Return the listing with no other metadata than tags and alt text on its `# %%` lines."""
    comments = dict(listing.comments)
    for line, comment in listing.comments.items():
        if "=" in comment and len(comment) < LONGEST_METADATA and markers.CELL.fullmatch(comment):
            from jupytext.cell_metadata import text_to_metadata

            title, metadata = text_to_metadata(comment, allow_title=True)
            if "incorrectly_encoded_metadata" not in metadata:
                comments[line] = f"{title} {marker_options(metadata)}"
    return replace(listing, comments=comments)


def light_cells(listing: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each cell of a script in Jupytext's light format.

    In the light format, blank lines divide cells, and a paragraph of comments is Markdown.
    """
    numbers = list(listing.lines)
    starts = {lines_of(statement)[0] for statement in listing.statements.values()}
    for cell, indexes in read_light_format(list(listing.lines.values())):
        first, last = numbers[indexes[0]], numbers[indexes[-1]]
        whole = range(first, last + 1)
        is_explicit = re.match(r"# \+(\s|$)", listing.comments.get(first, "")) is not None
        content_start = first + 1 if is_explicit else first
        tags = Tags.in_marker(marker_options(cell.metadata))
        if cell.cell_type != "code" and all(n in listing.comments for n in whole if listing.lines.get(n)):
            is_shown = cell.cell_type == "markdown" and tags.visibility("input") != "removed"
            yield Marker(whole, note=Note(cell.source, content_start, is_shown=is_shown), tags=tags)
        elif first in listing.comments or first in starts:
            title = str(cell.metadata.get("title", ""))
            yield Marker(range(first, content_start), title or None, title, tags=tags)


def read_light_format(lines: list[str]) -> Iterator[tuple[Any, range]]:
    """Yield each cell that Jupytext finds in the lines of a light script, with the indexes of its lines."""
    from jupytext.cell_reader import LightScriptCellReader

    if len(lines) > MOST_LIGHT_LINES:
        return
    start = 0
    while start < len(lines):
        if not lines[start].strip():
            start += 1
            continue
        reader = LightScriptCellReader({"extension": ".py", "format_name": "light"}, "python")
        try:
            cell, length = reader.read(lines[start:])
        except Exception as error:  # Jupytext can raise anything when metadata has another shape.
            raise MetadataError(lines[start]) from error
        end = min(start + max(length, 1), len(lines))
        yield cell, range(start, end)
        start = end


def light_cell_ends(listing: SourceLines) -> list[int]:
    """Return the line numbers of the `# -` comments that close cells in the light format."""
    return [line for line, comment in listing.comments.items() if re.fullmatch("# -+", comment)]
