"""The first cell of a downloaded notebook, which gives it the page's packages, files and figures."""

import ast
import inspect
import re
from collections.abc import Callable
from functools import cache

from packaging.requirements import Requirement

from site_gen.render.context import Context
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.archives import download_tools
from site_gen.render.downloads.notebook_figures import NotebookFigures
from site_gen.render.downloads.script import download_variables
from site_gen.run.worker.protocol import PICTURES
from site_gen.run.worker.recording import pictures

_source_of = cache(inspect.getsource)


def first_cell(showcase: Showcase, context: Context) -> str:
    """Return the code of the notebook's setup cell, which provides packages, inputs and figure handling."""
    script = showcase.demo.script
    site_url = context.settings.url
    pins = {}
    for pin in showcase.result.pins:
        requirement = Requirement(pin)
        applies = not requirement.marker or requirement.marker.evaluate()
        if applies and requirement.name != "ipython":  # Jupyter has its own IPython.
            pins[requirement.name] = pin
    docstring = None
    if "__doc__" in script.source:
        docstring = ast.get_docstring(ast.parse(script.source), clean=False)
    return context.templates.render(
        "first_cell.py.jinja",
        **download_variables(showcase, site_url),
        pins=pins,
        uses_ipython=script.uses_ipython,
        counts_cells=script.needs_ipython and re.search(r"\b(?:In\[|Out\b|_i?\d)", script.source),
        runs_commands=script.needs_ipython and "get_ipython" in script.source,
        tools=download_tools(showcase, site_url),
        docstring=docstring,
        result=showcase.result,
        figures=_figure_variables(showcase) if "matplotlib" in pins else None,
        figures_class=_source_of(NotebookFigures),
        picture_kinds=PICTURES,
        shows_files=bool(showcase.picture_files),
    ).strip()


def _figure_variables(showcase: Showcase) -> dict[str, object]:
    """Return the template variables that say how a notebook has to handle Matplotlib's figures."""
    script, result = showcase.demo.script, showcase.result
    is_animated = any(picture.artifact and picture.artifact.suffix == ".gif" for picture in showcase.pictures)
    functions: list[Callable[..., object]] = [pictures.contents, pictures.photograph]
    if is_animated:
        functions += [pictures.film, pictures.film_apart]
    outlive_their_block = result.figure_spans_blocks or bool(result.left_open)
    return {
        "functions": [_source_of(function) for function in functions],
        "animated": is_animated,
        "stay_open": not script.is_notebook and outlive_their_block,
        "is_script": not script.is_notebook,
        "uses_ipython": script.uses_ipython,
    }
