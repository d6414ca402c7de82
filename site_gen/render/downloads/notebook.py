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
from site_gen.read.demos.script import Script
from site_gen.render.context import Context
from site_gen.render.demo.notes import Notes
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.first_cell import first_cell
from site_gen.render.downloads.script import indented
from site_gen.render.prose.markdown import escaped_for_jupyter
from site_gen.render.results.outputs import OutputItem
from site_gen.run.worker.protocol import PICTURES, PLOTLY_SCRIPT

Json = dict[str, Any]
FOLDED_CELL_METADATA = {"cellView": "form", "jupyter": {"source_hidden": True}}  # Colab reads `cellView`.
EXIT_HANDLER = [
    "except SystemExit as stop:  # A notebook has no process to end.",
    "    if stop.code:",
    "        raise",
]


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
    introduction = "\n\n".join(_introduction(showcase, context, notes))
    yield _cell("markdown", "introduction", introduction)
    setup_code = first_cell(showcase, context)
    yield _cell("code", "preparation", setup_code, outputs=[], metadata=FOLDED_CELL_METADATA)

    for block_index, section in enumerate(showcase.sections):
        if not showcase.is_in_downloads(section):
            continue
        block = section.block
        cell_id = hash_of(section.anchor)[:12]  # The id stays the same when other blocks are edited.
        prose = "\n\n".join(_paragraphs_about(block, notes))
        if prose:
            yield _markdown_cell(showcase, f"{cell_id}-about", prose)
        if not block.code:
            continue
        if section.is_reached and block.runs:
            yield _code_cell(showcase, block_index, cell_id)
        else:  # Jupyter does not run a raw cell, just as the build did not run this block.
            yield _cell("raw", cell_id, block.code)


def _markdown_cell(showcase: Showcase, cell_id: str, text: str) -> Json:
    """Return a Markdown cell, with the demo's attachments that its text shows."""
    cell = _cell("markdown", cell_id, text)
    if attachments := _attachments_used_in(showcase, text):
        cell["attachments"] = attachments
    return cell


def _paragraphs_about(block: Block, notes: Notes) -> Iterator[str]:
    """Yield a block's heading, caption and note as Markdown, as far as it has them."""
    if block.heading:
        yield f"## {escaped_for_jupyter(block.heading)}"
    if block.caption and block.caption != block.heading:
        yield escaped_for_jupyter(block.caption)
    if block.note:
        yield notes.for_notebook(block.note)


def _code_cell(showcase: Showcase, block_index: int, cell_id: str) -> Json:
    """Return the cell for the block at this index, with the outputs that the page shows."""
    section = showcase.sections[block_index]
    code = _code_with_exit_caught(showcase, block_index)
    code = _with_figure_hints(code, showcase, block_index)

    metadata: Json = {"site_gen_block": block_index}
    if section.block.may_raise:
        metadata["tags"] = ["raises-exception"]
    # The page also lists the files that a block wrote, but a notebook has no such kind of output.
    outputs = [_output_json(item) for item in section.output_items if item.kind != "file"]
    return _cell("code", cell_id, code, outputs=outputs, metadata=metadata)


def _with_figure_hints(code: str, showcase: Showcase, block_index: int) -> str:
    """Return a block's code with its `_figure_hints` at the top, but below any `%%time` or `%%capture`.

    At the bottom, a hint would replace the last expression, whose value Jupyter displays.
    """
    cell_magics = showcase.sections[block_index].block.cell_magics
    body = code.removeprefix(cell_magics)
    if body.startswith("%%"):  # A cell such as `%%bash` gets no hints, since it may not be Python.
        return cell_magics + body
    hints = _figure_hints(showcase, block_index)
    return cell_magics + "\n".join([*hints, body])


def _introduction(showcase: Showcase, context: Context, notes: Notes) -> Iterator[str]:
    """Yield the Markdown paragraphs of the notebook's introduction."""
    yield f"# {escaped_for_jupyter(showcase.title.plain)}"

    docstring = showcase.demo.script.docstring
    if docstring.note:
        yield notes.for_notebook(docstring.note)
    else:
        for paragraph in docstring.introduction:
            if paragraph.preformatted:
                yield indent(paragraph.text, "    ")  # Markdown shows indented text as code.
            else:
                yield escaped_for_jupyter(paragraph.text)

    phrases = context.templates.words
    if site_url := context.settings.url:
        page_url = addresses.url(addresses.demo(showcase.name), site_url)
        yield phrases.outputs_of(f"<{page_url}>")
    elif showcase.inputs:
        # Without a URL the notebook cannot fetch its inputs, so it asks the reader to put them beside it.
        file_names = ", ".join(str(file.name) for file in showcase.inputs)
        yield phrases.put_beside(escaped_for_jupyter(file_names))


def _cell(cell_type: str, cell_id: str, source: str, **other_fields: object) -> Json:
    """Return a cell in the notebook format."""
    return {
        "cell_type": cell_type,
        "id": cell_id,
        "metadata": {},
        "source": source.splitlines(keepends=True),
        **other_fields,
    }


def _attachments_used_in(showcase: Showcase, text: str) -> Json:
    """Return the MIME bundles of the attachments that a Markdown text needs, keyed by name.

    A text that links to one attachment of the author's cell gets all attachments of that cell. Whole links
    are not compared, since a file's name may be escaped in the text.
    """
    bundles = {}
    for link, picture in showcase.attachments.items():
        name = link.removeprefix("attachment:")  # The name `3-plot.png` means `plot.png` of cell 3.
        cell_number, _, _file_name = name.partition("-")
        if f"attachment:{cell_number}-" in text:
            mime_type = PICTURES[picture.suffix]
            bundles[name] = _bundle_json({mime_type: picture.content})
    return bundles


def _figure_hints(showcase: Showcase, block_index: int) -> Iterator[str]:
    """Yield the calls that tell the setup cell's helpers which figures this cell saves or leaves open.

    `_show_saved('loss.png')` has that file shown after the cell. `_show_later(1)` keeps figure 1 from being
    shown and closed there, since a later cell may go on drawing in it.
    """
    section = showcase.sections[block_index]
    # A block's `files` are only those that the site offers for download.
    written_paths = [*section.block_result.files, *section.block_result.unoffered_paths]
    picture_paths = [path for path in written_paths if path in showcase.picture_files]
    if picture_paths:
        arguments = ", ".join(repr(path) for path in picture_paths)
        yield f"_show_saved({arguments})"

    open_figure_numbers = [number for index, number in showcase.result.left_open if index == block_index]
    is_plain_script = not showcase.demo.script.is_notebook
    next_cell_continues_figures = section.block.defers_figures
    later_block_may_use_figures = is_plain_script or next_cell_continues_figures
    if open_figure_numbers and later_block_may_use_figures:
        arguments = ", ".join(str(number) for number in open_figure_numbers)
        yield f"_show_later({arguments})"


def _output_json(item: OutputItem) -> Json:
    """Return an output in the notebook format."""
    if item.kind == "printed":
        return {"output_type": "stream", "name": "stdout", "text": item.text}
    if item.kind == "error":
        exception_name, _, message = item.text.partition(": ")
        traceback = item.text.split("\n")
        return {"output_type": "error", "ename": exception_name, "evalue": message, "traceback": traceback}

    bundle: Json = {}
    if item.kind == "picture" and item.artifact:
        picture = item.artifact
        mime_type = PICTURES[picture.suffix]
        bundle = {mime_type: picture.content, "text/plain": picture.name or picture.address}
    elif item.output:
        bundle = item.output.data
    return {"output_type": "display_data", "data": _bundle_json(bundle), "metadata": {}}


def _bundle_json(bundle: Json) -> Json:
    """Return a MIME bundle as a notebook stores it, without the copy of Plotly's script."""
    stored_bundle = {}
    for mime_type, data in bundle.items():
        if mime_type != PLOTLY_SCRIPT:
            stored_bundle[mime_type] = _as_stored(mime_type, data)
    return stored_bundle


def _as_stored(mime_type: str, data: str | bytes) -> object:
    """Return data as the notebook format has it: JSON parsed, SVG as text, and other bytes in base64."""
    if isinstance(data, str):
        return json.loads(data) if mime_type.endswith("json") else data
    if mime_type == "image/svg+xml":
        return data.decode(errors="replace")
    return base64.b64encode(data).decode()


def _code_with_exit_caught(showcase: Showcase, block_index: int) -> str:
    """Return a block's code. If the script exits in it, the code from there on catches `SystemExit`.

    Jupyter would otherwise show the exit as an error.
    """
    script = showcase.demo.script
    block = script.blocks[block_index]
    exit_line = showcase.result.exit_line
    if not exit_line or exit_line not in block.statement_lines:
        return block.code
    if _has_magics(block, script):  # Python cannot parse such code, so we cannot find the exit in it.
        return block.code

    lines = block.code.split("\n")
    exit_index = _statement_in_block_code(block, script, exit_line).lineno - 1
    lines_before_exit = lines[:exit_index]
    try_body = indented(lines)[exit_index:]  # `indented` has to parse the code, so it gets all of the lines.
    return "\n".join([*lines_before_exit, "try:", *try_body, *EXIT_HANDLER])


def _has_magics(block: Block, script: Script) -> bool:
    """Return whether a block has any of IPython's magics, such as `%%time` or `%pip`."""
    lines_converted_from_magics = script.typed_by_line.keys()
    return bool(block.cell_magics) or any(
        line in lines_converted_from_magics for line in block.statement_lines
    )


def _statement_in_block_code(block: Block, script: Script, script_line: int) -> ast.stmt:
    """Return the top-level statement of `block.code` that stands at a line of the whole script.

    The two texts number their lines differently, but agree on the block's last statements. So if the line
    is in the block's third statement from the end, the result is the third from the end of `block.code`.
    """
    position_from_end = _count_statements_left(block, script, script_line)
    return ast.parse(block.code).body[-position_from_end]


def _count_statements_left(block: Block, script: Script, script_line: int) -> int:
    """Count the top-level statements from the one at `script_line` to the block's last, including both."""
    rest_of_block = range(script_line, block.statement_lines.stop)
    # The first of these statements may start above `script_line`, so each is located by its last line.
    last_lines = [statement.end_lineno for statement in ast.parse(script.source).body]
    return len([line for line in last_lines if line in rest_of_block])
