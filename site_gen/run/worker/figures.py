"""Takes a picture of each Matplotlib figure that the demo shows or leaves open, and does not save."""

import functools
import os
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from .protocol import FIGURES, PICTURES


@dataclass
class Picture:
    block: int
    file: str
    contents: list[weakref.ref[Any]]


class Figures:
    def __init__(self, scratch: str, folder: str) -> None:
        self.album, self.folder = f"{scratch}/{FIGURES}", folder
        self.block = 0
        self.pictures: list[Picture] = []
        self.drawn_in = weakref.WeakKeyDictionary[Any, int]()
        self.latest = weakref.WeakKeyDictionary[Any, Picture]()  # as last saved or shown
        self.last_shown: Any = None
        self.spans_blocks = False  # whether a block goes on with a figure of an earlier one
        _after_import("matplotlib.figure", self.watch_saving)
        _after_import("matplotlib.pyplot", self.watch_showing)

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
                self.take(figure, self.block)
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
            if self.is_on_page(figure) and self.latest[figure] in self.pictures:
                self.pictures.remove(self.latest[figure])  # the file takes the place of our picture
            self.latest[figure] = Picture(self.block, path, _contents(figure))

    def note_changes(self) -> None:
        for figure in _open_figures():
            if figure.stale or figure not in self.drawn_in:
                self.spans_blocks |= figure in self.drawn_in
                self.drawn_in[figure], figure.stale = self.block, False

    def is_on_page(self, figure: Any) -> bool:
        latest = self.latest.get(figure)
        return latest is not None and latest.contents == _contents(figure) and os.path.exists(latest.file)

    def take(self, figure: Any, block: int) -> None:
        if not self.is_on_page(figure) and len(figure.get_children()) > 1:  # the background is one
            picture = Picture(block, f"{self.album}/{len(os.listdir(self.album))}.png", _contents(figure))
            self.savefig(figure, picture.file, format="png")
            self.pictures.append(picture)
            self.latest[figure] = picture

    def finish(self) -> list[tuple[int, str]]:
        for figure in _open_figures():
            self.take(figure, self.drawn_in[figure])
        return [(picture.block, picture.file) for picture in self.pictures]


def _open_figures() -> list[Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    return [manager.canvas.figure for _, manager in sorted(helpers.Gcf.figs.items())] if helpers else []


def _contents(figure: Any) -> list[weakref.ref[Any]]:
    """What is plotted. A new layout or title makes no new figure, but a new curve does."""
    groups = ((ax, *ax.lines, *ax.collections, *ax.images, *ax.patches) for ax in figure.axes)
    return [weakref.ref(part) for group in groups for part in group]


def _after_import(name: str, then: Callable[[Any], None]) -> None:
    """Call `then` with a module, now or when the demo imports it."""

    class Finder:
        def find_spec(self, wanted: str, path: Any, target: Any = None) -> ModuleSpec | None:
            spec = PathFinder.find_spec(wanted, path) if wanted == name else None
            if spec and spec.loader:
                load = spec.loader.exec_module

                def load_then_call(module: Any) -> None:
                    load(module)
                    then(module)

                vars(spec.loader)["exec_module"] = load_then_call
            return spec

    if name in sys.modules:
        then(sys.modules[name])
    else:
        sys.meta_path.insert(0, Finder())
