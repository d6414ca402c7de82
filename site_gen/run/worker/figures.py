"""Takes a picture of each Matplotlib figure that the demo shows or leaves open, and does not save."""

import functools
import io
import os
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .imports import after_import
from .protocol import PICTURES


@dataclass
class Picture:
    file: str | None  # The demo saved it there.
    display: str | None  # We displayed it under this id.
    contents: list[weakref.ref[Any]]


class Figures:
    def __init__(self, folder: str, display: Callable[..., str], withdraw: Callable[[str], None]) -> None:
        self.folder, self.display, self.withdraw = folder, display, withdraw
        self.block = 0
        self.drawn_in = weakref.WeakKeyDictionary[Any, int]()
        self.latest = weakref.WeakKeyDictionary[Any, Picture]()  # as last saved or shown
        self.last_shown: Any = None
        self.spans_blocks = False  # whether a block goes on with a figure of an earlier one
        after_import("matplotlib.figure", self.watch_saving)
        after_import("matplotlib.pyplot", self.watch_showing)

    def watch_saving(self, module: Any) -> None:
        self.savefig = module.Figure.savefig

        @functools.wraps(self.savefig)
        def savefig(figure: Any, fname: Any, **options: Any) -> None:
            settings = module.mpl.rcParams
            settings["svg.hashsalt"] = settings["svg.hashsalt"] or "site-gen"  # or ids are random
            self.savefig(figure, fname, **options)
            if isinstance(fname, str | os.PathLike):
                path = os.path.abspath(fname)
                self.note_saved(
                    figure, path if os.path.exists(path) else f"{path}.{settings['savefig.format']}"
                )

        module.Figure.savefig = savefig

    def watch_showing(self, pyplot: Any) -> None:
        @functools.wraps(pyplot.show)
        def show(*, block: bool | None = None) -> None:
            if block is False or (block is None and pyplot.isinteractive()):
                return  # the windows would stay open, so the figures count as left open
            for figure in _open_figures():
                self.take(figure, None)
                self.last_shown = figure
            pyplot.close("all")  # as the reader does, to let the script go on

        @functools.wraps(pyplot.savefig)
        def savefig(*arguments: Any, **options: Any) -> None:
            # Without a screen, show() closes nothing; so scripts save after it.
            figure = pyplot.gcf() if _open_figures() else self.last_shown or pyplot.gcf()
            figure.savefig(*arguments, **options)

        pyplot.show, pyplot.savefig = show, savefig
        pyplot.FigureManagerBase.show = lambda _: None  # it would warn that Agg has no window

    def note_saved(self, figure: Any, path: str) -> None:
        self.spans_blocks |= figure in self.drawn_in
        if path.startswith(f"{self.folder}/") and path.lower().endswith(PICTURES):
            if self.is_on_page(figure) and (shown := self.latest[figure].display):
                self.withdraw(shown)  # the file takes the place of our picture
            self.latest[figure] = Picture(path, None, _contents(figure))

    def note_changes(self) -> None:
        for figure in _open_figures():
            if figure.stale or figure not in self.drawn_in:
                self.spans_blocks |= figure in self.drawn_in
                self.drawn_in[figure], figure.stale = self.block, False

    def is_on_page(self, figure: Any) -> bool:
        latest = self.latest.get(figure)
        if latest is None or latest.contents != _contents(figure):
            return False
        return latest.file is None or os.path.exists(latest.file)

    def take(self, figure: Any, block: int | None) -> None:
        if not self.is_on_page(figure) and len(figure.get_children()) > 1:  # the background is one
            self.savefig(figure, png := io.BytesIO(), format="png")
            shown = self.display({"image/png": png.getvalue()}, block)
            self.latest[figure] = Picture(None, shown, _contents(figure))

    def finish(self) -> None:
        for figure in _open_figures():
            self.take(figure, self.drawn_in[figure])


def _open_figures() -> list[Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    return [manager.canvas.figure for _, manager in sorted(helpers.Gcf.figs.items())] if helpers else []


def _contents(figure: Any) -> list[weakref.ref[Any]]:
    """What is plotted. A new layout or title makes no new figure, but a new curve does."""
    groups = ((ax, *ax.lines, *ax.collections, *ax.images, *ax.patches) for ax in figure.axes)
    return [weakref.ref(part) for group in groups for part in group]
