"""Notebooks that Jupytext has saved as scripts. The library is slow to load, so it is imported on demand."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from site_gen.read.demos.formats import markers
from site_gen.read.demos.formats.blocks import Marker, Note, SourceLines, lines_of
from site_gen.read.demos.formats.tags import Tags

FENCE = "# ---"
LONGEST_METADATA, MOST_LIGHT_LINES = 2_000, 10_000  # Jupytext's time grows with the square of these.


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
        is_jupytexts |= bool(opening) and line.rstrip() in ("# jupyter:", "# jupytext:")
    return range(0)


def marker_options(metadata: Mapping[str, Any]) -> str:
    """Return a cell's tags and alt text as they are written after `# %%`."""
    alt = metadata.get("alt") or metadata.get("fig-alt")
    with suppress(LookupError, TypeError):
        alt = alt or metadata["mystnb"]["image"]["alt"]
    return f"tags={json.dumps(metadata.get('tags') or [])}" + (f" alt={json.dumps(alt)}" if alt else "")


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
    from jupytext.cell_reader import LightScriptCellReader

    numbers, lines = list(listing.lines), list(listing.lines.values())
    starts = {lines_of(statement)[0] for statement in listing.statements.values()}
    start = 0
    while start < len(lines) <= MOST_LIGHT_LINES:
        if not lines[start].strip():
            start += 1
            continue
        reader = LightScriptCellReader({"extension": ".py", "format_name": "light"}, "python")
        cell, length = reader.read(lines[start:])
        first, last = numbers[start], numbers[min(start + max(length, 1), len(lines)) - 1]
        whole = range(first, last + 1)
        if cell.cell_type != "code" and all(n in listing.comments for n in whole if listing.lines.get(n)):
            note = Note(cell.source, first) if cell.cell_type == "markdown" else None
            yield Marker(whole, note=note)
        elif first in listing.comments or first in starts:
            is_explicit = re.match(r"# \+(\s|$)", listing.comments.get(first, "")) is not None
            title = str(cell.metadata.get("title", ""))
            tags = Tags.in_marker(marker_options(cell.metadata))
            yield Marker(range(first, first + is_explicit), title or None, title, tags=tags)
        start += max(length, 1)


def light_cell_ends(listing: SourceLines) -> list[int]:
    """Return the line numbers of the `# -` comments that close cells in the light format."""
    return [line for line, comment in listing.comments.items() if re.fullmatch("# -+", comment)]
