"""The notebook that readers download: a cell for each block, with the page's outputs."""

import ast
import base64
import json
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from site_gen import addresses
from site_gen.cache import hash_of
from site_gen.read.demos.block import Block
from site_gen.render.context import Context
from site_gen.render.demo.notes import Notes
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.first_cell import first_cell
from site_gen.render.downloads.script import indented
from site_gen.render.prose.markdown import escaped_for_jupyter
from site_gen.render.results.outputs import Shown
from site_gen.render.results.sections import Section
from site_gen.run.worker.protocol import PICTURES, PLOTLY_SCRIPT

Json = dict[str, Any]
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # Colab reads `cellView`.


def published_notebook(showcase: Showcase, context: Context) -> str:
    """Return the JSON text of the notebook that readers download."""
    cells = list(_cells(showcase, context))
    code_cells = [cell for cell in cells if cell["cell_type"] == "code"]
    for number, cell in enumerate(code_cells, start=1):
        cell["execution_count"] = number
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python", "version": showcase.result.python},
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False) + "\n"


def _cells(showcase: Showcase, context: Context) -> Iterator[Json]:
    """Yield the introduction, the setup cell, and then the prose and code cells of each block."""
    notes = Notes(showcase, context)
    yield _cell("markdown", "introduction", "\n\n".join(_opening(showcase, context, notes)))
    yield _cell("code", "preparation", first_cell(showcase, context), outputs=[], metadata=FOLDED)
    for index, section in enumerate(showcase.sections):
        if not showcase.is_in_downloads(section):
            continue
        block = section.block
        identifier = hash_of(section.anchor)[:12]  # The id stays the same when other blocks are edited.
        if text := "\n\n".join(_paragraphs_about(block, notes)):
            yield _cell("markdown", f"{identifier}-about", text, **_attachments(showcase, text))
        if block.code and section.is_reached and block.runs:
            yield _code_cell(showcase, index, identifier)
        elif block.code:
            yield _cell("raw", identifier, block.code)


def _paragraphs_about(block: Block, notes: Notes) -> Iterator[str]:
    """Yield a block's heading, caption and note as Markdown, as far as it has them."""
    if block.heading:
        yield f"## {escaped_for_jupyter(block.heading)}"
    if block.caption and block.caption != block.heading:
        yield escaped_for_jupyter(block.caption)
    if block.note:
        yield notes.for_notebook(block.note)


def _code_cell(showcase: Showcase, index: int, identifier: str) -> Json:
    """Return the cell for the block at this index, with the outputs that the page shows."""
    section = showcase.sections[index]
    block = section.block
    # The magics that wrap a cell have to stay its first lines.
    code = _without_exit(showcase, index).removeprefix(block.cell_magics)
    if not code.startswith("%%"):
        code = "\n".join([*_figure_hints(showcase, index, section), code])
    metadata: Json = {"site_gen_block": index}
    if block.may_raise:
        metadata["tags"] = ["raises-exception"]
    outputs = [_output(shown) for shown in section.shown if shown.kind != "file"]
    return _cell("code", identifier, block.cell_magics + code, outputs=outputs, metadata=metadata)


def _opening(showcase: Showcase, context: Context, notes: Notes) -> Iterator[str]:
    """Yield the Markdown paragraphs of the notebook's introduction."""
    docstring = showcase.demo.script.docstring
    site_url = context.settings.url
    words = context.templates.words
    yield f"# {escaped_for_jupyter(showcase.title.plain)}"
    if docstring.note:
        yield notes.for_notebook(docstring.note)
    else:
        for paragraph in docstring.introduction:
            if paragraph.preformatted:
                yield indent(paragraph.text, "    ")
            else:
                yield escaped_for_jupyter(paragraph.text)
    if site_url:
        yield words.outputs_of(f"<{addresses.url(addresses.demo(showcase.name), site_url)}>")
    elif showcase.inputs:
        yield words.put_beside(escaped_for_jupyter(", ".join(str(file.name) for file in showcase.inputs)))


def _cell(kind: str, identifier: str, source: str, **other_fields: object) -> Json:
    """Return a cell in the notebook format."""
    return {
        "cell_type": kind,
        "id": identifier,
        "metadata": {},
        "source": source.splitlines(keepends=True),
        **other_fields,
    }


def _attachments(showcase: Showcase, text: str) -> Json:
    """Return a Markdown cell's `attachments` field, or an empty dict if its text uses none.

    Attachments are recognized by the cell number that starts their name, which no escape changes.
    """
    used = {}
    for typed, picture in showcase.attachments.items():
        up_to_cell_number, _, _ = typed.partition("-")
        if f"{up_to_cell_number}-" in text:
            name = typed.removeprefix("attachment:")
            used[name] = _as_json({PICTURES[picture.suffix]: picture.content})
    return {"attachments": used} if used else {}


def _figure_hints(showcase: Showcase, index: int, section: Section) -> Iterator[str]:
    """Yield the calls that tell the setup cell's helpers which figures this cell saves or leaves open.

    The calls come first in the cell, since Jupyter displays its last expression.
    """
    files = showcase.picture_files
    if saved := [path for path in (*section.ran.files, *section.ran.held_back) if path in files]:
        yield f"_show_saved({', '.join(map(repr, saved))})"
    unfinished = [number for block, number in showcase.result.left_open if block == index]
    if unfinished and (section.block.defers_figures or not showcase.demo.script.is_notebook):
        yield f"_show_later({', '.join(map(str, unfinished))})"


def _output(shown: Shown) -> Json:
    """Return an output in the notebook format."""
    if shown.kind == "printed":
        return {"output_type": "stream", "name": "stdout", "text": shown.text}
    if shown.kind == "error":
        name, _, value = shown.text.partition(": ")
        return {"output_type": "error", "ename": name, "evalue": value, "traceback": shown.text.split("\n")}
    if shown.kind == "picture" and (picture := shown.artifact):
        bundle = {PICTURES[picture.suffix]: picture.content, "text/plain": picture.name or picture.address}
        return {"output_type": "display_data", "data": _as_json(bundle), "metadata": {}}
    return {
        "output_type": "display_data",
        "data": _as_json(shown.output.data if shown.output else {}),
        "metadata": {},
    }


def _as_json(bundle: Json) -> Json:
    """Return a MIME bundle as a notebook stores it, with binary data in base64."""

    def value(kind: str, data: str | bytes) -> object:
        if isinstance(data, str):
            return json.loads(data) if kind.endswith("json") else data
        if kind == "image/svg+xml":
            return data.decode(errors="replace")
        return base64.b64encode(data).decode()

    return {kind: value(kind, data) for kind, data in bundle.items() if kind != PLOTLY_SCRIPT}


def _without_exit(showcase: Showcase, index: int) -> str:
    """Return a block's code.

    If the script exits there, the code catches `SystemExit`, which Jupyter would show as an error.
    """
    script, exit_line = showcase.demo.script, showcase.result.exit_line
    block = script.blocks[index]
    has_magics = block.cell_magics or any(line in script.typed for line in block.statements)
    if not exit_line or exit_line not in block.statements or has_magics:
        return block.code
    # The block's code has other line numbers than the script, so we count its statements from the end.
    later_lines = range(exit_line, block.statements.stop)
    later_count = sum(node.end_lineno in later_lines for node in ast.parse(script.source).body)
    exiting_statement = ast.parse(block.code).body[-later_count]
    first = exiting_statement.lineno - 1
    lines = block.code.split("\n")
    ending = [
        "except SystemExit as stop:  # A notebook has no process to end.",
        "    if stop.code:",
        "        raise",
    ]
    return "\n".join([*lines[:first], "try:", *indented(lines)[first:], *ending])
