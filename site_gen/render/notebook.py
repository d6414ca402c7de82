"""The notebook that readers download: a cell for each block, with the page's outputs."""

import ast
import base64
import json
import mimetypes
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from packaging.requirements import Requirement

from site_gen import addresses
from site_gen.render.artifacts import Artifact
from site_gen.render.context import Context
from site_gen.render.prose_markdown import escaped
from site_gen.render.script import needs
from site_gen.render.showcase import Section, Showcase
from site_gen.render.templating import Templates
from site_gen.store import digest

Json = dict[str, Any]


def published_notebook(showcase: Showcase, context: Context) -> str:
    cells = list(_cells(showcase, context.settings.url, context.templates))
    for number, cell in enumerate((cell for cell in cells if cell["cell_type"] == "code"), start=1):
        cell["execution_count"] = number
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python", "version": showcase.result.python},
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False) + "\n"


def _cells(showcase: Showcase, site_url: str | None, templates: Templates) -> Iterator[Json]:
    script, result = showcase.demo.script, showcase.result
    opening = [f"# {escaped(showcase.title.plain)}"]
    opening += [
        indent(p.text, "    ") if p.preformatted else escaped(p.text) for p in script.docstring.introduction
    ]
    if site_url:
        opening.append(
            templates.words.outputs_of(f"<{addresses.url(addresses.demo(showcase.name), site_url)}>")
        )
    elif showcase.inputs:
        opening.append(
            templates.words.put_beside(escaped(", ".join(str(each.name) for each in showcase.inputs)))
        )
    yield _cell("markdown", "introduction", "\n\n".join(opening))

    # Jupyter shows a figure by itself only if it is still open, and on Jupyter's own back end.
    hides_figures = ".use(" in script.source.replace("style.use(", "") or "close(" in script.source
    preparation = templates.render(
        "first_cell.py.jinja",
        **needs(showcase, site_url),
        pins={Requirement(pin).name: pin for pin in result.pins if _applies(Requirement(pin))},
        docstring=ast.get_docstring(ast.parse(script.source), clean=False)
        if "__doc__" in script.source
        else None,
        result=result,
        shows_files=hides_figures and showcase.main_picture,
    )
    yield _cell("code", "preparation", preparation.strip(), outputs=[])

    for index, section in enumerate(showcase.sections):
        block, identifier = section.block, digest(section.anchor)[:12]  # ids outlast edits of other blocks
        words = [f"## {escaped(block.name)}"] if block.caption else []
        words += [escaped(block.caption)] if block.caption not in ("", block.name) else []
        words += [block.note.text.strip()] if block.note else []
        if words:
            yield _cell("markdown", f"{identifier}-about", "\n\n".join(words))
        if block.code and not section.is_reached:
            yield _cell("raw", identifier, block.code)
        elif block.code:
            code = _without_exit(showcase, index)
            saved = [picture.name for picture in section.pictures if picture.name and hides_figures]
            code += "".join(f"\n_show({name!r})" for name in saved)
            yield _cell(
                "code", identifier, code, outputs=_outputs(section), metadata={"site_gen_block": index}
            )


def _applies(requirement: Requirement) -> bool:
    return not requirement.marker or requirement.marker.evaluate()


def _cell(kind: str, identifier: str, source: str, **more: object) -> Json:
    return {
        "cell_type": kind,
        "id": identifier,
        "metadata": {},
        "source": source.splitlines(keepends=True),
    } | more


def _outputs(section: Section) -> list[Json]:
    printed = [{"output_type": "stream", "name": "stdout", "text": section.ran.printed}]
    return (printed if section.ran.printed else []) + [_display(picture) for picture in section.pictures]


def _display(picture: Artifact) -> Json:
    kind = mimetypes.types_map.get(picture.suffix, f"image/{picture.suffix[1:]}")
    content = picture.content if picture.suffix == ".svg" else base64.b64encode(picture.content)
    data = {kind: content.decode(errors="replace"), "text/plain": picture.name or picture.address}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _without_exit(showcase: Showcase, index: int) -> str:
    """A block's code. If the script exits in it, the cell ends there, where Jupyter would show an error."""
    script, exit_line = showcase.demo.script, showcase.result.exit_line
    block = script.blocks[index]
    end = min((later.line for later in script.blocks[index + 1 :]), default=script.source.count("\n") + 2)
    if not exit_line or not block.line <= exit_line < end:
        return block.code
    from_exit_on = sum(exit_line <= (node.end_lineno or 0) < end for node in ast.parse(script.source).body)
    tree = ast.parse(block.code)
    first = tree.body[-from_exit_on].lineno
    strings = (node for node in ast.walk(tree) if isinstance(node, ast.Constant | ast.JoinedStr))
    in_strings = {n for node in strings for n in range(node.lineno + 1, (node.end_lineno or 0) + 1)}
    lines = block.code.split("\n")
    guarded = [
        line if n in in_strings else indent(line, "    ") for n, line in enumerate(lines, 1) if n >= first
    ]
    ending = [
        "except SystemExit as stop:  # a notebook has no process to end",
        "    if stop.code:",
        "        raise",
    ]
    return "\n".join([*lines[: first - 1], "try:", *guarded, *ending])
