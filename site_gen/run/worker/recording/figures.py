"""Puts each Matplotlib figure that the demo shows, saves or leaves open on the page, once."""

from __future__ import annotations

import functools
import json
import os
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..imports import after_import
from ..protocol import DESCRIPTION, LINES, PICTURES, SAVED_AS, Bundle
from .animations import Animations
from .pictures import contents, film_apart, photograph

# A figure that is saved in one of these formats also gets a picture that a page can show.
FOR_PRINT = (".pdf", ".eps", ".ps", ".pgf", ".tif", ".tiff", ".mp4", ".webm")


@dataclass
class FigureRecord:
    """The picture of a figure that has been put on the page."""

    display: str  # The id with which the picture is withdrawn.
    block: int
    contents: list[weakref.ref[Any]]
    file: str = ""  # The file in which the demo saved the figure.
    is_shown: bool = False  # A shown figure stays on the page, whatever becomes of its file.
    is_current: bool = True  # Nothing at all has changed since, not even a title.


class Figures:
    """Tracks the demo's Matplotlib figures, and displays or withdraws their pictures."""

    def __init__(
        self,
        folder: str,
        is_notebook: bool,
        display: Callable[..., str],
        withdraw: Callable[[str], None],
        running_lines: Callable[[], list[int]],
    ) -> None:
        self.running_lines = running_lines
        self.created_at = weakref.WeakKeyDictionary[Any, list[int]]()  # The lines that created each figure.
        self.folder, self.is_notebook, self.display, self.withdraw = folder, is_notebook, display, withdraw
        self.block = 0
        # For each figure, this has the block that last drew on it, and its contents at that time.
        self.drawn = weakref.WeakKeyDictionary[Any, tuple[int, list[Any]]]()
        self.pictures = weakref.WeakKeyDictionary[Any, FigureRecord]()
        self.numbers = weakref.WeakKeyDictionary[Any, int]()  # A figure loses its number when it is closed.
        self.saved: dict[str, FigureRecord] = {}
        self.files: set[str] = set()  # Figures were saved under these paths, which start at the script.
        self.last_shown: Any = None
        self.spans_blocks = False  # A block goes on with a figure of an earlier one.
        # Each pair is a block and a figure's number. See `Result`.
        self.left_open: set[tuple[int, int]] = set()
        self.in_cell: set[str] = set()  # The running cell shows the displays with these ids.
        # A still picture does not stand for the animation that is made of its figure later.
        self.animations = Animations(lambda figure: self.pictures.pop(figure, None), self.note_saved)
        after_import("matplotlib.figure", self.watch_figures)
        after_import("matplotlib.pyplot", self.watch_pyplot)

    def watch_figures(self, module: Any) -> None:
        """Patch `matplotlib.figure` so that creating, saving or showing a figure is recorded."""
        create = module.Figure.__init__

        @functools.wraps(create)
        def create_and_note(figure: Any, *arguments: Any, **options: Any) -> None:
            create(figure, *arguments, **options)
            self.created_at[figure] = self.running_lines()

        module.Figure.__init__ = create_and_note

        def watched(method: Any) -> Any:
            """Return a wrapper of a figure's method that leaves the figure's `stale` flag as it was."""

            @functools.wraps(method)
            def without_drawing(figure: Any, *arguments: Any, **options: Any) -> Any:
                was_stale = figure.stale
                outcome = method(figure, *arguments, **options)
                figure.stale = was_stale  # Matplotlib counts a new layout, and even saving, as a change.
                return outcome

            return without_drawing

        save = watched(module.Figure.savefig)

        @functools.wraps(save)
        def savefig(figure: Any, fname: Any, **options: Any) -> None:
            settings = module.mpl.rcParams
            settings["svg.hashsalt"] = settings["svg.hashsalt"] or "site-gen"  # Otherwise ids are random.
            save(figure, fname, **options)
            if isinstance(fname, str | os.PathLike) and not os.path.isfile(fname):
                fname = f"{os.fspath(fname)}.{settings['savefig.format']}"
            if not self.animations.saving:
                self.note_saved(figure, fname)

        module.Figure.savefig, module.Figure.tight_layout = savefig, watched(module.Figure.tight_layout)
        # An open figure would get a window that stays, so it counts as left open.
        module.Figure.show = lambda figure, warn=True: (
            None if figure in _open_figures() else self.show(figure)
        )

    def watch_pyplot(self, pyplot: Any) -> None:
        """Patch pyplot's `show` to record and close the figures, and its `savefig` to work after `show`."""

        @functools.wraps(pyplot.show)
        def show(*_: object, block: bool | None = None) -> None:
            if block is None:
                block = self.is_notebook or not pyplot.isinteractive()
            if block is not False:
                self.show_and_close()

        @functools.wraps(pyplot.savefig)
        def savefig(*arguments: Any, **options: Any) -> None:
            # Without a screen, show() closes nothing, so there are scripts that save after it.
            is_after_show = self.last_shown and not _open_figures()
            figure = self.last_shown if is_after_show else pyplot.gcf()
            figure.savefig(*arguments, **options)

        pyplot.show, pyplot.savefig = show, savefig
        pyplot.FigureManagerBase.show = lambda _: None  # The original would warn that Agg has no window.

    def note_changes(self, figure: Any) -> None:
        """If a figure has changed, assign it to the current block and mark its picture as outdated."""
        drawing_block, old_contents = self.drawn.get(figure, (self.block, None))
        if figure.stale or contents(figure) != old_contents:
            self.spans_blocks |= drawing_block != self.block
            self.drawn[figure], figure.stale = (self.block, contents(figure)), False
            if figure in self.pictures:
                self.pictures[figure].is_current = False

    def picture_of(self, figure: Any) -> FigureRecord | None:
        """Return the figure's picture if that is still on the page and has the same plotted data."""
        self.note_changes(figure)
        picture = self.pictures.get(figure)
        if not picture or picture.contents != contents(figure):
            return None
        was_deleted = picture.file and not picture.is_shown and not os.path.exists(picture.file)
        return None if was_deleted else picture

    def note_saved(self, figure: Any, target: Any) -> None:
        """Record that a figure was saved, and put it on the page if its folder and format allow that."""
        path = os.path.abspath(target) if isinstance(target, str | os.PathLike) else ""
        suffix = Path(path).suffix.lower()
        is_own = path.startswith(f"{self.folder}/")
        if is_own:
            self.files.add(os.path.relpath(path, self.folder))
        if is_own and suffix in PICTURES:
            self.put_saved(figure, path)
        # The demo asked for no picture, so it must not fail if, say, TeX can make only the PDF.
        with suppress(Exception):
            if is_own and suffix in FOR_PRINT:
                self.put_saved(figure, path)
            elif type(target).__name__ == "PdfPages":
                self.show(figure, if_changed=True)

    def put_saved(self, figure: Any, path: str) -> None:
        """Put a saved figure on the page, and withdraw the pictures that it replaces."""
        earlier = self.picture_of(figure)
        drawing_block, _ = self.drawn[figure]
        self.spans_blocks |= drawing_block != self.block
        if earlier and earlier.file and not earlier.is_current:
            earlier = None  # The earlier file shows another state of the figure, so it stays on the page.
        if earlier and earlier.file:
            is_better_format = _picture_type(path) and not _picture_type(earlier.file)
            if not is_better_format:
                return
        overwritten = self.saved.get(path)
        self.saved[path] = self.put(figure, path, is_shown=bool(earlier and earlier.is_shown))
        if earlier:
            self.withdraw(earlier.display)
        if overwritten and not overwritten.is_shown:
            self.withdraw(overwritten.display)

    def show(self, figure: Any, if_changed: bool = False, again: bool = False) -> None:
        """Put a figure on the page for good, unless it is empty or is shown there already.

        With `if_changed`, show it again after any change, even a new title. With `again`, also show it again
        unless the running cell shows it.
        """
        old = self.picture_of(figure)
        if old:
            has_changed = if_changed and not old.is_current
            is_wanted_here = again and old.is_shown and old.display not in self.in_cell
            if not has_changed and not is_wanted_here:
                if not old.is_shown:  # The picture was only saved, so it is replaced by one that stays.
                    self.withdraw(old.display)
                    self.saved[old.file] = self.put(figure, old.file, is_shown=True, block=old.block)
                return
        is_empty = len(figure.get_children()) <= 1  # The background is a child too.
        if not is_empty or self.animations.of(figure):
            self.put(figure, "", is_shown=True)

    def put(self, figure: Any, file: str, is_shown: bool, block: int | None = None) -> FigureRecord:
        """Display a figure's picture, and return its record. `file` is where it was saved, if it was."""
        bundle = self.bundle(figure, file, is_shown)
        if block is None:  # A script's figure belongs to the block that last drew on it.
            block = self.block if self.is_notebook else self.drawn[figure][0]
        display = self.display(bundle, None if block == self.block else block)
        self.in_cell.add(display)
        if not self.is_notebook:
            self.left_open.discard((block, self.numbers.get(figure, 0)))
        self.pictures[figure] = FigureRecord(display, block, contents(figure), file, is_shown)
        return self.pictures[figure]

    def bundle(self, figure: Any, file: str, is_shown: bool) -> Bundle:
        """Return a figure's picture and description. A picture that is only saved is left in its file."""
        bundle: Bundle = {LINES: json.dumps(self.created_at.get(figure, []))}
        if file:
            bundle[SAVED_AS] = os.path.relpath(file, self.folder)
        if description := _description(figure):
            bundle[DESCRIPTION] = description
        kind, animation = _picture_type(file), self.animations.of(figure)
        if kind and is_shown:
            bundle[kind] = Path(file).read_bytes()
        elif not kind and animation:
            bundle["image/gif"] = film_apart(animation)
        elif not kind:
            bundle["image/png"] = photograph(figure)
        figure.stale = False
        return bundle

    def redraw(self, figure: Any) -> Bundle:
        """Return a new picture of a figure for a display that is updated, and count the figure as shown."""
        self.note_changes(figure)
        self.pictures[figure] = FigureRecord("", self.block, contents(figure), is_shown=True)
        return self.bundle(figure, "", is_shown=True)

    def show_and_close(self) -> None:
        for figure in _open_figures():
            self.show(figure)
            self.last_shown = figure
            sys.modules["matplotlib._pylab_helpers"].Gcf.destroy_fig(figure)

    def close_block(self, defers: bool = False) -> None:
        """Note the figures that are left open at the end of a block.

        In a notebook, show and close them, unless the block `defers` that to the next one.
        """
        figures = (figure for figure in _open_figures() if self.is_notebook or not self.picture_of(figure))
        for figure in figures:  # In a script, a figure that has its picture already is not noted.
            self.numbers[figure] = figure.number
            self.left_open.add((self.block, figure.number))
        if self.is_notebook and not defers:
            self.show_and_close()

    def finish(self) -> None:
        """Show each open figure that has no picture yet, at the end of the script."""
        for figure in _open_figures():
            if not self.picture_of(figure):
                self.show(figure)


def _description(figure: Any) -> str:
    """Return a figure's titles and axis labels, such as "Rain by month (x: month, y: mm)", or ""."""
    parts = [text.get_text() for text in figure.texts[:1]]
    parts += map(_axes_description, figure.axes)
    distinct = dict.fromkeys(filter(None, parts))
    description = "; ".join(distinct)
    return " ".join(description.split())


def _axes_description(axes: Any) -> str:
    title: str = axes.get_title() or axes.get_title("left")
    if axes.get_label() == "<colorbar>":
        return title
    named = {"x": axes.get_xlabel(), "y": axes.get_ylabel()}
    labels = ", ".join(f"{axis}: {label}" for axis, label in named.items() if label)
    if title and labels:
        return f"{title} ({labels})"
    return title or labels


def _picture_type(file: str) -> str | None:
    """Return the MIME type of a picture file that a page can show, or None."""
    return PICTURES.get(Path(file).suffix.lower())


def _open_figures() -> list[Any]:
    """Return pyplot's open figures in the order of their numbers, without importing pyplot."""
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    if not helpers:
        return []
    managers_by_number = helpers.Gcf.figs
    return [manager.canvas.figure for _, manager in sorted(managers_by_number.items())]
