"""The first cell of a downloaded notebook, which gives it the page's packages, files and figures."""

import ast
import inspect
import re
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
    script, result, site_url = showcase.demo.script, showcase.result, context.settings.url
    requirements = {pin: Requirement(pin) for pin in result.pins}
    pins = {item.name: pin for pin, item in requirements.items() if not item.marker or item.marker.evaluate()}
    pins.pop("ipython", None)  # Jupyter has its own.
    is_animated = any(picture.artifact and picture.artifact.suffix == ".gif" for picture in showcase.pictures)
    figures = {
        "functions": [
            _source_of(item)
            for item in [
                pictures.contents,
                pictures.photograph,
                *[pictures.film, pictures.film_apart] * is_animated,
            ]
        ],
        "animated": is_animated,
        "stay_open": not script.is_notebook and (result.figure_spans_blocks or bool(result.left_open)),
        "is_script": not script.is_notebook,
        "uses_ipython": script.uses_ipython,
    }
    docstring = (
        ast.get_docstring(ast.parse(script.source), clean=False) if "__doc__" in script.source else None
    )
    return context.templates.render(
        "first_cell.py.jinja",
        **download_variables(showcase, site_url),
        pins=pins,
        uses_ipython=script.uses_ipython,
        counts_cells=script.needs_ipython and re.search(r"\b(?:In\[|Out\b|_i?\d)", script.source),
        runs_commands=script.needs_ipython and "get_ipython" in script.source,
        tools=download_tools(showcase, site_url),
        docstring=docstring,
        result=result,
        figures=figures if "matplotlib" in pins else None,
        figures_class=_source_of(NotebookFigures),
        picture_kinds=PICTURES,
        shows_files=bool(showcase.picture_files),
    ).strip()
