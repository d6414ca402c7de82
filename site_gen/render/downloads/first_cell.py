"""The first cell of a downloaded notebook, which gives it the page's packages, files and figures."""

import ast
import inspect
import re
from collections.abc import Callable, Iterable
from functools import cache

from packaging.requirements import Requirement

from site_gen.read.demos.script import Script
from site_gen.render.context import Context
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.archives import download_tools
from site_gen.render.downloads.notebook_figures import NotebookFigures
from site_gen.render.downloads.script import download_variables
from site_gen.run.worker.protocol import PICTURES
from site_gen.run.worker.recording import pictures

# This matches the names under which IPython keeps earlier cells and their values: `In[2]`, `Out`, `_2`,
# `_i2`.
CELL_HISTORY_NAME = re.compile(r"\b(?:In\[|Out\b|_i?\d)")

_source_of = cache(inspect.getsource)


def first_cell(showcase: Showcase, context: Context) -> str:
    """Return the code of the notebook's setup cell, which provides packages, inputs and figure handling."""
    script = showcase.demo.script
    site_url = context.settings.url
    pin_by_package = _pins_to_install(showcase.result.pins)
    figure_variables = _figure_variables(showcase) if "matplotlib" in pin_by_package else None

    code = context.templates.render(
        "first_cell.py.jinja",
        **download_variables(showcase, site_url),
        pins=pin_by_package,
        uses_ipython=script.uses_ipython,
        counts_cells=_refers_to_cells_by_number(script),
        runs_commands=_may_run_shell_commands(script),
        tools=download_tools(showcase, site_url),
        docstring=_docstring_to_define(script.source),
        result=showcase.result,
        figures=figure_variables,
        figures_class=_source_of(NotebookFigures),
        picture_kinds=PICTURES,
        shows_files=bool(showcase.picture_files),
    )
    return code.strip()


def _refers_to_cells_by_number(script: Script) -> bool:
    """Return whether a demo uses IPython's history, as in `Out[2]`. In plain Python, `Out` is just a name."""
    return script.needs_ipython and bool(CELL_HISTORY_NAME.search(script.source))


def _may_run_shell_commands(script: Script) -> bool:
    """Return whether a demo may have a line such as `!ls`, which its source has as a `get_ipython()` call."""
    return script.needs_ipython and "get_ipython" in script.source


def _docstring_to_define(source: str) -> str | None:
    """Return a script's docstring if its code reads `__doc__`, since a notebook has no docstring."""
    if "__doc__" not in source:
        return None
    return ast.get_docstring(ast.parse(source), clean=False)


def _pins_to_install(pins: Iterable[str]) -> dict[str, str]:
    """Return the pins, such as `numpy==2.1.0`, that a notebook has to install, keyed by package name."""
    pins_by_name = {}
    for pin in pins:
        requirement = Requirement(pin)
        is_for_this_platform = not requirement.marker or requirement.marker.evaluate()
        if is_for_this_platform and requirement.name != "ipython":  # Jupyter has its own IPython.
            pins_by_name[requirement.name] = pin
    return pins_by_name


def _figure_variables(showcase: Showcase) -> dict[str, object]:
    """Return the template variables that say how a notebook has to handle Matplotlib's figures."""
    script = showcase.demo.script
    result = showcase.result
    has_animation = any(item.artifact and item.artifact.suffix == ".gif" for item in showcase.pictures)
    functions_to_copy: list[Callable[..., object]] = [pictures.plotted_artists, pictures.figure_png]
    if has_animation:
        functions_to_copy += [pictures.animation_gif, pictures.animation_gif_in_fork]
    is_plain_script = not script.is_notebook
    figures_outlive_their_block = result.figure_spans_blocks or bool(result.left_open)
    return {
        "functions": [_source_of(function) for function in functions_to_copy],
        "animated": has_animation,
        "stay_open": is_plain_script and figures_outlive_their_block,
        "is_script": is_plain_script,
        "uses_ipython": script.uses_ipython,
    }
