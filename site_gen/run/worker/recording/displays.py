"""What Jupyter's `display` does: it asks an object for the forms in which it can be shown."""

from __future__ import annotations

import base64
import builtins
import functools
import itertools
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from ..imports import after_import
from ..protocol import ERROR, PICTURES, PLOTLY, PLOTLY_SCRIPT, Bundle
from .figures import Figures

METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "image/svg+xml": "_repr_svg_",
}


class Displays:
    """Turns displayed objects into MIME bundles for `put`, replacing IPython's and Plotly's display."""

    def __init__(self, figures: Figures, put: Callable[[Bundle], str], clear: Callable[[bool], None]) -> None:
        self.figures, self.put, self.clear = figures, put, clear
        self.has_plotly_script = False
        after_import("plotly.io._renderers", self.watch_plotly)
        if figures.is_notebook:
            vars(builtins)["display"] = self.display
            after_import("IPython.core.display_functions", self.watch_ipython)

    def watch_plotly(self, module: Any) -> None:
        """Patch Plotly's `show` to record the figure as JSON."""

        def show(fig: Any, *_: object, **__: object) -> None:
            plotly = __import__("plotly.offline")
            bundle: Bundle = {PLOTLY: plotly.io.to_json(fig)}
            if not self.has_plotly_script:  # The script is large, so only the first figure carries it.
                bundle[PLOTLY_SCRIPT], self.has_plotly_script = plotly.offline.get_plotlyjs().encode(), True
            self.put(bundle)

        module.show = functools.wraps(module.show)(show)

    def watch_ipython(self, module: Any) -> None:
        module.display, module.clear_output = self.display, self.clear_output

    def display(self, *values: object, raw: bool = False, display_id: object = None, **_: object) -> Any:
        """Show values as IPython's `display` does. With a `display_id`, return a handle whose `update`
        replaces them.
        """
        displays = [self.show(value, raw) for value in values]

        def update(value: object, raw: bool = False, **_: object) -> None:
            earlier, displays[:] = displays[:], [self.show(value, raw)]
            for display in set(earlier) - {*displays, ""}:
                self.figures.withdraw(display)

        return SimpleNamespace(update=update) if display_id else None

    def show(self, value: object, is_bundle: bool) -> str:
        """Display one value, and return the id of its display, or "" if it has no single one."""
        if figure := _figure_of(value):
            self.figures.show(figure, if_changed=True)
            return self.figures.pictures[figure].display if figure in self.figures.pictures else ""
        if show_itself := _method(value, "_ipython_display_"):
            if type(value).__module__.startswith("plotly."):  # Plotly's own method would look for Jupyter.
                show_itself = functools.partial(__import__("plotly.io").io.show, value)
            show_itself()
            return ""
        bundle = _plain(value if is_bundle and isinstance(value, dict) else _forms_of(value))
        animation = self.figures.animations.by_player.get(str(bundle.get("text/html")))
        return self.show(animation, is_bundle=False) if animation else self.put(bundle)

    def clear_output(self, wait: bool = False) -> None:
        self.clear(wait)
        self.has_plotly_script = False

    def last_expression(self, value: object) -> None:
        """Display the value of a cell's last expression, unless it is None or a Matplotlib object.

        `plt.plot` returns lines that nobody wants to read. A figure or an animation is displayed, though.
        """
        if _figure_of(value) or not (value is None or _is_matplotlibs(value)):
            self.display(value)

    def expected_error(self) -> None:
        """Display the exception that is being handled, in a block that is allowed to raise one."""
        self.put({ERROR: "".join(traceback.format_exception_only(*sys.exc_info()[:2])).rstrip()})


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
    packages = {str(kind.__module__).partition(".")[0] for kind in type(value).__mro__}
    if packages & {"matplotlib", "mpl_toolkits"}:
        return True
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
    elif "numpy" in packages and getattr(value, "dtype", None) == "O":
        parts = value.flat
    else:
        says_nothing = not any("__repr__" in vars(kind) for kind in type(value).__mro__[:-1])
        return says_nothing and any(map(_figure_of, getattr(value, "__dict__", {}).values()))
    return depth > 0 and any(_is_matplotlibs(part, depth - 1) for part in itertools.islice(parts, 100))


def _method(value: object, name: str) -> Any:
    """Return a value's bound method if its type defines one of this name, or else None.

    The type is asked because a class cannot display itself, and some objects claim to have any attribute.
    """
    return getattr(value, name, None) if callable(getattr(type(value), name, None)) else None


def _forms_of(value: object) -> dict[str, Any]:
    """Return a value's representations keyed by MIME type, from `repr` and its `_repr_*_` methods."""

    def first(outcome: Any) -> Any:
        return outcome[0] if isinstance(outcome, tuple) else outcome  # The second part is metadata.

    whole = _method(value, "_repr_mimebundle_")
    forms = dict((whole and first(whole(include=None, exclude=None))) or {})
    for kind, name in METHODS.items():
        if kind not in forms and (method := _method(value, name)):
            with suppress(NotImplementedError):
                forms[kind] = first(method())
    text = re.sub(" at 0x[0-9a-f]+", "", repr(value))  # An address would differ in each run.
    return {"text/plain": text} | forms


def _plain(forms: dict[str, Any]) -> Bundle:
    """Return the representations that a page can use: text, and pictures as bytes."""
    bundle: Bundle = {}
    for kind, data in forms.items():
        if kind in PICTURES.values() and isinstance(data, str):
            bundle[kind] = data.encode() if kind == "image/svg+xml" else base64.b64decode(data)
        elif (kind in PICTURES.values() and isinstance(data, bytes)) or (
            kind.startswith("text/") and isinstance(data, str)
        ):
            bundle[kind] = data
    return bundle
