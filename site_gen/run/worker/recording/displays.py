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
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any

from ..imports import after_import
from ..protocol import ERROR, ERROR_CLASS, PICTURES, PLOTLY, PLOTLY_SCRIPT, Bundle
from .figures import Figures

REPR_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "image/svg+xml": "_repr_svg_",
}
# This matches the " at 0x7f3a2c1d0e80" of a `repr`, or else a string in quotes, inside which that is kept.
STRING_OR_MEMORY_ADDRESS = re.compile(
    r"""(?P<string>(?<!\w)b?(?:'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"))| at 0x[0-9a-fA-F]{7,}\b"""
)
DTYPE_OF_PYTHON_OBJECTS = "O"  # A numpy array of this type can hold any object, such as Matplotlib's axes.
MAX_INSPECTED_ITEMS = 100  # Only this many items of a container are searched for a Matplotlib object.


class Displays:
    """Passes displayed values, errors and Plotly's figures to `display_bundle`, as MIME bundles."""

    def __init__(self, figures: Figures, display_bundle: Callable[[Bundle], str]) -> None:
        """`display_bundle` shows a bundle and returns its id. Matplotlib's figures go to `figures`."""
        self.figures = figures
        self.display_bundle = display_bundle
        self.has_sent_plotly_js = False
        after_import("plotly.io._renderers", self.watch_plotly)
        if figures.is_notebook:
            # In Jupyter, `display` needs no import. If IPython runs, it puts its own in this place.
            vars(builtins)["display"] = self.display

    def watch_plotly(self, module: Any) -> None:
        """Patch Plotly's `show` to record the figure as JSON."""

        @functools.wraps(module.show)
        def show(fig: Any, *_: object, **__: object) -> None:
            plotly_offline = import_module("plotly.offline")
            plotly_io = import_module("plotly.io")
            bundle: Bundle = {PLOTLY: plotly_io.to_json(fig)}
            if not self.has_sent_plotly_js:  # Plotly's JavaScript is large, so it is sent only once.
                bundle[PLOTLY_SCRIPT] = plotly_offline.get_plotlyjs().encode()
                self.has_sent_plotly_js = True
            self.display_bundle(bundle)

        module.show = show

    def display(self, *values: object) -> None:
        """Display each value: a figure as its picture, and any other as its `_repr_*_` methods give it."""
        for value in values:
            figure = _figure_of(value)
            if figure:
                self.figures.show(figure, if_changed=True)
            elif _is_plotly_figure(value):
                plotly_io = import_module("plotly.io")
                plotly_io.show(value)  # `watch_plotly` has patched `show` to record the figure.
            else:
                self.display_bundle(bundle_of(_forms_of(value)))

    def display_last_expression(self, value: object) -> None:
        """Display the value of a cell's last expression, unless it is None or a by-product of plotting."""
        if value is None or _is_by_product_of_plotting(value):
            return
        self.display(value)

    def display_current_error(self) -> None:
        """Display the exception that is being handled, after which the demo goes on."""
        _, error, _ = sys.exc_info()
        self.display_bundle(error_bundle(error))


def error_bundle(error: BaseException | None) -> Bundle:
    """Return the display of an exception that a cell may raise: its message, and the name of its class."""
    message_lines = traceback.format_exception_only(type(error), error)
    message = "".join(message_lines).rstrip()
    return {ERROR: message, ERROR_CLASS: type(error).__name__}


def without_memory_addresses(text: str) -> str:
    """Return a `repr` without memory addresses, which differ in each run.

    "<Model at 0x7f3a2c1d0e80>" gives "<Model>". An address within a quoted string is kept.
    """
    if " at 0x" not in text:
        return text

    def keep_only_if_string(match: re.Match[str]) -> str:
        return match["string"] or ""

    return STRING_OR_MEMORY_ADDRESS.sub(keep_only_if_string, text)


def _figure_of(value: Any) -> Any:
    """Return the figure of a Matplotlib figure or animation, or None for any other value."""
    # Classes are compared by name, since the demo may not have imported Matplotlib.
    class_names = {f"{cls.__module__}.{cls.__name__}" for cls in type(value).__mro__}
    if "matplotlib.animation.Animation" in class_names:
        return value._fig
    if "matplotlib.figure.Figure" in class_names:
        return value
    return None


def _is_by_product_of_plotting(value: object) -> bool:
    """Return whether a value is like the lines that `plt.plot` returns, which nobody wants to read."""
    if _figure_of(value):
        return False  # A figure or an animation is worth displaying.
    return _holds_matplotlib_object(value)


def _holds_matplotlib_object(value: Any, max_depth: int = 3) -> bool:
    """Return whether a value is a Matplotlib object, or has one within `max_depth` nested containers.

    Arrays of axes count too, and so do the plots of seaborn and scikit-learn, which hold a figure.
    """
    packages = {_package_of(cls) for cls in type(value).__mro__}
    if "matplotlib" in packages or "mpl_toolkits" in packages:
        return True

    items: Iterable[Any]
    if isinstance(value, dict):
        items = value.values()
    elif isinstance(value, list | tuple):
        items = value
    elif "numpy" in packages and getattr(value, "dtype", None) == DTYPE_OF_PYTHON_OBJECTS:
        items = value.flat
    else:  # The value is no container.
        return _is_plot_of_another_library(value)

    if max_depth == 0:
        return False
    first_items = itertools.islice(items, MAX_INSPECTED_ITEMS)
    return any(_holds_matplotlib_object(item, max_depth - 1) for item in first_items)


def _package_of(cls: type) -> str:
    """Return the top-level package that defines a class, such as "numpy"."""
    package, _, _ = str(cls.__module__).partition(".")
    return package


def _is_plot_of_another_library(value: Any) -> bool:
    """Return whether a value is like seaborn's `FacetGrid`: it holds a figure and defines no `__repr__`."""
    classes = [cls for cls in type(value).__mro__ if cls is not object]
    has_own_repr = any("__repr__" in vars(cls) for cls in classes)
    attributes = getattr(value, "__dict__", {}).values()
    return not has_own_repr and any(_figure_of(attribute) for attribute in attributes)


def _is_plotly_figure(value: object) -> bool:
    """Return whether a value is one of Plotly's objects that display themselves in IPython."""
    displays_itself = _method_of(value, "_ipython_display_") is not None
    return displays_itself and type(value).__module__.startswith("plotly.")


def _method_of(value: object, name: str) -> Any:
    """Return a value's bound method if its type defines one of this name, or else None."""
    # `hasattr(value, name)` would mislead us: some objects claim to have any attribute, and a value that is
    # a class has the methods that are meant for its instances.
    type_has_method = callable(getattr(type(value), name, None))
    if not type_has_method:
        return None
    return getattr(value, name, None)


def _forms_of(value: object) -> dict[str, Any]:
    """Return a value's representations keyed by MIME type, from `repr` and its `_repr_*_` methods."""
    forms: dict[str, Any] = {}
    repr_mimebundle = _method_of(value, "_repr_mimebundle_")
    if repr_mimebundle:
        bundled_forms = _without_metadata(repr_mimebundle(include=None, exclude=None))
        if bundled_forms:
            forms.update(bundled_forms)

    for mime_type, method_name in REPR_METHODS.items():
        if mime_type in forms:
            continue
        repr_method = _method_of(value, method_name)
        if repr_method:
            # As in IPython, a method can raise this error to say that there is no such form.
            with suppress(NotImplementedError):
                forms[mime_type] = _without_metadata(repr_method())

    plain_text = without_memory_addresses(repr(value))
    return {"text/plain": plain_text, **forms}


def _without_metadata(representation: Any) -> Any:
    """Return the data that a `_repr_*_` method gave. IPython also allows a pair of data and metadata."""
    if isinstance(representation, tuple):
        return representation[0]
    return representation


def bundle_of(forms: dict[str, Any]) -> Bundle:
    """Return a value's representations as text or bytes: pictures as bytes, and JSON as its text.

    A representation of any other type, such as None, is left out.
    """
    bundle: Bundle = {}
    for mime_type, data in forms.items():
        if mime_type == "image/svg+xml" and isinstance(data, str):
            bundle[mime_type] = data.encode()
        elif mime_type in PICTURES.values() and isinstance(data, str):
            bundle[mime_type] = base64.b64decode(data)  # In Jupyter, a binary picture as text is Base64.
        elif mime_type.endswith("json"):
            bundle[mime_type] = json.dumps(data, default=str)
        elif isinstance(data, str | bytes):
            bundle[mime_type] = data
    return bundle
