"""Turns what a demo displays into MIME bundles. A Sphinx-Gallery script has this in place of IPython."""

from __future__ import annotations

import base64
import builtins
import functools
import itertools
import json
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..imports import after_import
from ..protocol import ERROR, ERROR_CLASS, PICTURES, PLOTLY, PLOTLY_SCRIPT, Bundle
from .figures import Figures

METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "image/svg+xml": "_repr_svg_",
}
# The first alternative skips over a string inside a `repr`.
MEMORY_ADDRESS = re.compile(
    r"""((?<!\w)b?(?:'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"))| at 0x[0-9a-fA-F]{7,}\b"""
)


class Displays:
    """Passes displayed values, errors and Plotly's figures to `put`, as MIME bundles."""

    def __init__(self, figures: Figures, put: Callable[[Bundle], str]) -> None:
        """`put` shows a bundle on the page and returns its id. Matplotlib's figures go to `figures`."""
        self.figures, self.put = figures, put
        self.has_plotly_script = False
        after_import("plotly.io._renderers", self.watch_plotly)
        if figures.is_notebook:
            vars(builtins)["display"] = self.display  # IPython puts its own in this place.

    def watch_plotly(self, module: Any) -> None:
        """Patch Plotly's `show` to record the figure as JSON."""

        def show(fig: Any, *_: object, **__: object) -> None:
            plotly = __import__("plotly.offline")
            bundle: Bundle = {PLOTLY: plotly.io.to_json(fig)}
            if not self.has_plotly_script:  # The script is large, so only the first figure carries it.
                bundle[PLOTLY_SCRIPT], self.has_plotly_script = plotly.offline.get_plotlyjs().encode(), True
            self.put(bundle)

        module.show = functools.wraps(module.show)(show)

    def display(self, *values: object) -> None:
        """Display each value in the forms that its `_repr_*_` methods give."""
        for value in values:
            if figure := _figure_of(value):
                self.figures.show(figure, if_changed=True)
            elif _method(value, "_ipython_display_") and type(value).__module__.startswith("plotly."):
                __import__("plotly.io").io.show(value)
            else:
                self.put(bundle_of(_forms_of(value)))

    def last_expression(self, value: object) -> None:
        """Display the value of a cell's last expression, unless it is None or a Matplotlib object.

        `plt.plot` returns lines that nobody wants to read. A figure or an animation is displayed, though.
        """
        if _figure_of(value) or not (value is None or _is_matplotlibs(value)):
            self.display(value)

    def error(self) -> None:
        """Display the exception that is being handled, after which the demo goes on."""
        self.put(error_bundle(sys.exc_info()[1]))


def error_bundle(error: BaseException | None) -> Bundle:
    """Return the display of an exception that a cell may raise."""
    lines = traceback.format_exception_only(type(error), error)
    return {ERROR: "".join(lines).rstrip(), ERROR_CLASS: type(error).__name__}


def without_memory_addresses(text: str) -> str:
    """Return a `repr` without the memory addresses of objects, which would differ in each run."""
    return MEMORY_ADDRESS.sub(r"\1", text) if " at 0x" in text else text


def _figure_of(value: Any) -> Any:
    """Return the figure of a Matplotlib figure or animation, or None for any other value."""
    kinds = {f"{kind.__module__}.{kind.__name__}" for kind in type(value).__mro__}
    if "matplotlib.animation.Animation" in kinds:
        return value._fig
    return value if "matplotlib.figure.Figure" in kinds else None


def _is_matplotlibs(value: Any, depth: int = 3) -> bool:
    """Return whether a value is a Matplotlib object, or contains one within `depth` levels.

    Arrays of axes count too, and so do the plots of seaborn and scikit-learn, which hold a figure.
    """
    classes = type(value).__mro__
    packages = {str(each.__module__).partition(".")[0] for each in classes}
    if packages & {"matplotlib", "mpl_toolkits"}:
        return True
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
    elif "numpy" in packages and getattr(value, "dtype", None) == "O":
        parts = value.flat
    else:
        has_own_repr = any("__repr__" in vars(each) for each in classes if each is not object)
        attributes = getattr(value, "__dict__", {}).values()  # A plot of another library has a figure here.
        return not has_own_repr and any(map(_figure_of, attributes))
    return depth > 0 and any(_is_matplotlibs(part, depth - 1) for part in itertools.islice(parts, 100))


def _method(value: object, name: str) -> Any:
    """Return a value's bound method if its type defines one of this name, or else None.

    The type is asked because a class cannot display itself, and some objects claim to have any attribute.
    """
    return getattr(value, name, None) if callable(getattr(type(value), name, None)) else None


def _forms_of(value: object) -> dict[str, Any]:
    """Return a value's representations keyed by MIME type, from `repr` and its `_repr_*_` methods."""
    forms: dict[str, Any] = {}
    if method := _method(value, "_repr_mimebundle_"):
        forms.update(_without_metadata(method(include=None, exclude=None)) or {})
    for mime_type, name in METHODS.items():
        if mime_type not in forms and (method := _method(value, name)):
            with suppress(NotImplementedError):
                forms[mime_type] = _without_metadata(method())
    return {"text/plain": without_memory_addresses(repr(value))} | forms


def _without_metadata(representation: Any) -> Any:
    """Return the data that a `_repr_*_` method gave, which may be paired with metadata."""
    return representation[0] if isinstance(representation, tuple) else representation


def bundle_of(forms: dict[str, Any]) -> Bundle:
    """Return a value's representations as text or bytes: pictures as bytes, and JSON as its text."""
    bundle: Bundle = {}
    for kind, data in forms.items():
        if kind in PICTURES.values() and isinstance(data, str):
            bundle[kind] = data.encode() if kind == "image/svg+xml" else base64.b64decode(data)
        elif kind.endswith("json"):
            bundle[kind] = json.dumps(data, default=str)
        elif isinstance(data, str | bytes):
            bundle[kind] = data
    return bundle
