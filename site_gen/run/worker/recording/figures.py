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
from .pictures import animation_gif_in_fork, figure_png, plotted_artists

# A figure that is saved in one of these formats also gets a picture that a page can show.
UNSHOWABLE_FORMATS = (".pdf", ".eps", ".ps", ".pgf", ".tif", ".tiff", ".mp4", ".webm")


@dataclass
class FigureRecord:
    """The picture of a figure that has been put on the page."""

    display_id: str  # The id with which the picture is withdrawn.
    block: int
    contents: list[weakref.ref[Any]]  # What was plotted in the figure.
    file: str = ""  # The file in which the demo saved the figure.
    is_shown: bool = False  # A shown figure stays on the page, whatever becomes of its file.
    is_current: bool = True  # Nothing at all has changed since, not even a title.


@dataclass
class LastDrawing:
    """The block that last drew on a figure, and what was plotted in the figure then."""

    block: int
    contents: list[weakref.ref[Any]]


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
        """`folder` is the demo's own. The three functions are those of the `Recorder`."""
        self.folder = folder
        self.is_notebook = is_notebook
        self.display = display
        self.withdraw = withdraw
        self.running_lines = running_lines

        # The keys of these are figures, which we must not keep alive.
        self.creating_lines = weakref.WeakKeyDictionary[Any, list[int]]()
        self.last_drawings = weakref.WeakKeyDictionary[Any, LastDrawing]()
        self.records = weakref.WeakKeyDictionary[Any, FigureRecord]()
        self.numbers = weakref.WeakKeyDictionary[Any, int]()  # A figure loses its number when it is closed.

        self.block = 0
        self.records_by_file: dict[str, FigureRecord] = {}
        self.last_shown_figure: Any = None
        self.display_ids_in_cell: set[str] = set()  # The running cell shows these displays.

        # These three go into the `Result`, which explains them.
        self.saved_paths: set[str] = set()  # The paths start at the demo's folder.
        self.spans_blocks = False  # Whether a block goes on with a figure of an earlier one.
        self.left_open: set[tuple[int, int]] = set()  # Each pair is a block and a figure's number.

        self.animations = Animations(on_created=self.forget_picture, on_saved=self.note_saved)
        after_import("matplotlib.figure", self.watch_figures)
        after_import("matplotlib.pyplot", self.watch_pyplot)

    def forget_picture(self, figure: Any) -> None:
        """Forget a figure's still picture, which does not stand for an animation made of it later."""
        self.records.pop(figure, None)

    def watch_figures(self, module: Any) -> None:
        """Patch `matplotlib.figure` so that creating, saving or showing a figure is recorded."""
        figure_class = module.Figure
        original_init = figure_class.__init__

        @functools.wraps(original_init)
        def init_and_note(figure: Any, *arguments: Any, **options: Any) -> None:
            original_init(figure, *arguments, **options)
            self.creating_lines[figure] = self.running_lines()

        def show(figure: Any, warn: bool = True) -> None:
            # On a screen, an open figure would get a window that stays, so it counts as left open.
            if figure not in _open_figures():
                self.show(figure)

        figure_class.__init__ = init_and_note
        figure_class.savefig = self._savefig_that_notes(_keeping_stale_flag(figure_class.savefig), module)
        figure_class.tight_layout = _keeping_stale_flag(figure_class.tight_layout)
        figure_class.show = show

    def _savefig_that_notes(self, original_savefig: Any, figure_module: Any) -> Any:
        """Return a version of `Figure.savefig` that notes the saved file, and fixes an SVG's ids."""

        @functools.wraps(original_savefig)
        def savefig(figure: Any, fname: Any, **options: Any) -> None:
            settings = figure_module.mpl.rcParams
            if not settings["svg.hashsalt"]:
                settings["svg.hashsalt"] = "site-gen"  # Otherwise the ids in an SVG are random.
            original_savefig(figure, fname, **options)

            # Matplotlib adds the default format's suffix to a name that has none.
            is_path = isinstance(fname, str | os.PathLike)
            if is_path and not os.path.isfile(fname):
                fname = f"{os.fspath(fname)}.{settings['savefig.format']}"
            if not self.animations.is_saving:  # An animation saves each of its frames through this method.
                self.note_saved(figure, fname)

        return savefig

    def watch_pyplot(self, pyplot: Any) -> None:
        """Patch pyplot's `show` to record and close the figures, and its `savefig` to work after `show`."""

        @functools.wraps(pyplot.show)
        def show(*_: object, block: bool | None = None) -> None:
            # Here `block` is pyplot's parameter: whether to wait until the windows are closed.
            if block is None:
                block = self.is_notebook or not pyplot.isinteractive()
            if block is not False:
                self.show_and_close()

        @functools.wraps(pyplot.savefig)
        def savefig(*arguments: Any, **options: Any) -> None:
            # Without a screen, show() closes nothing, so there are scripts that save after it.
            is_after_show = self.last_shown_figure and not _open_figures()
            figure = self.last_shown_figure if is_after_show else pyplot.gcf()
            figure.savefig(*arguments, **options)

        pyplot.show = show
        pyplot.savefig = savefig
        pyplot.FigureManagerBase.show = lambda _: None  # The original would warn that Agg has no window.

    def note_changes(self, figure: Any) -> None:
        """If a figure has changed, assign it to the current block and mark its picture as outdated."""
        last_drawing = self.last_drawings.get(figure)
        # Matplotlib sets a figure's `stale` flag at every change.
        has_changed = last_drawing is None or figure.stale or plotted_artists(figure) != last_drawing.contents
        if not has_changed:
            return

        if last_drawing and last_drawing.block != self.block:
            self.spans_blocks = True
        self.last_drawings[figure] = LastDrawing(self.block, plotted_artists(figure))
        figure.stale = False
        if figure in self.records:
            self.records[figure].is_current = False

    def valid_record_of(self, figure: Any) -> FigureRecord | None:
        """Return the record of a figure's picture, or None if that is gone or has other data."""
        self.note_changes(figure)
        record = self.records.get(figure)
        if not record or record.contents != plotted_artists(figure):
            return None
        is_only_saved = bool(record.file) and not record.is_shown
        if is_only_saved and not os.path.exists(record.file):
            return None  # The picture has left the page with its file.
        return record

    def note_saved(self, figure: Any, target: Any) -> None:
        """Record that a figure was saved, and put it on the page if its folder and format allow that.

        `target` is what `savefig` was given: a path, an open file, or a `PdfPages`.
        """
        path = os.path.abspath(target) if isinstance(target, str | os.PathLike) else ""
        suffix = Path(path).suffix.lower()
        is_in_demo_folder = path.startswith(f"{self.folder}/")
        if is_in_demo_folder:
            self.saved_paths.add(os.path.relpath(path, self.folder))
        if is_in_demo_folder and suffix in PICTURES:
            self.display_saved_figure(figure, path)

        # These cases make us draw a picture that the demo did not ask for, so the demo must not fail if, say,
        # TeX can make only the PDF.
        with suppress(Exception):
            if is_in_demo_folder and suffix in UNSHOWABLE_FORMATS:
                self.display_saved_figure(figure, path)
            elif type(target).__name__ == "PdfPages":
                self.show(figure, if_changed=True)

    def display_saved_figure(self, figure: Any, path: str) -> None:
        """Put a saved figure on the page, and withdraw the pictures that it replaces."""
        replaced_record = self.valid_record_of(figure)
        if self.last_drawings[figure].block != self.block:
            self.spans_blocks = True

        if replaced_record and replaced_record.file:  # The figure was saved before.
            is_better_format = _picture_type(path) and not _picture_type(replaced_record.file)
            if not replaced_record.is_current:
                replaced_record = (
                    None  # That file shows another state of the figure, so it stays on the page.
                )
            elif not is_better_format:
                return  # The page has this state of the figure already.

        overwritten_record = self.records_by_file.get(path)
        is_shown = replaced_record is not None and replaced_record.is_shown
        self.records_by_file[path] = self.display_figure(figure, file=path, is_shown=is_shown)
        if replaced_record:
            self.withdraw(replaced_record.display_id)
        if overwritten_record and not overwritten_record.is_shown:
            self.withdraw(overwritten_record.display_id)

    def show(self, figure: Any, *, if_changed: bool = False, if_not_in_cell: bool = False) -> None:
        """Put a figure on the page for good, unless it is empty or is shown there already.

        With `if_changed`, show it again after any change, even a new title. With `if_not_in_cell`, show it
        again unless the running cell shows it.
        """
        record = self.valid_record_of(figure)
        if record:
            is_shown_elsewhere = record.is_shown and record.display_id not in self.display_ids_in_cell
            repeats_for_change = if_changed and not record.is_current
            repeats_for_cell = if_not_in_cell and is_shown_elsewhere
            if not repeats_for_change and not repeats_for_cell:
                self.make_permanent(figure, record)
                return

        is_empty = len(figure.get_children()) <= 1  # The background is a child too.
        if not is_empty or self.animations.animation_of(figure):
            self.display_figure(figure, file="", is_shown=True)

    def make_permanent(self, figure: Any, record: FigureRecord) -> None:
        """If a picture was only saved, replace it by one that stays on the page even without its file."""
        if record.is_shown:
            return
        self.withdraw(record.display_id)
        new_record = self.display_figure(figure, file=record.file, is_shown=True, block=record.block)
        self.records_by_file[record.file] = new_record

    def display_figure(
        self, figure: Any, *, file: str, is_shown: bool, block: int | None = None
    ) -> FigureRecord:
        """Display a figure's picture in `block`, by default the figure's own, and return its record.

        `file` is where the figure was saved, or "". `is_shown` is false if the demo has only saved it.
        """
        bundle = self.figure_bundle(figure, file=file, is_shown=is_shown)
        if block is None:
            # A notebook's figure belongs to the running cell, and a script's to the block that last drew on
            # it.
            block = self.block if self.is_notebook else self.last_drawings[figure].block
        earlier_block = None if block == self.block else block
        display_id = self.display(bundle, earlier_block)
        self.display_ids_in_cell.add(display_id)

        if not self.is_notebook and figure in self.numbers:
            # A script's figure that has a picture in this block no longer counts as left open there.
            self.left_open.discard((block, self.numbers[figure]))
        record = FigureRecord(display_id, block, plotted_artists(figure), file, is_shown)
        self.records[figure] = record
        return record

    def figure_bundle(self, figure: Any, *, file: str, is_shown: bool) -> Bundle:
        """Return a figure's picture and description. `file` is where the figure was saved, or "".

        If the page can show that file, the picture is its content, which is left out unless the figure
        `is_shown`.
        """
        bundle: Bundle = {LINES: json.dumps(self.creating_lines.get(figure, []))}
        if file:
            bundle[SAVED_AS] = os.path.relpath(file, self.folder)
        description = _figure_description(figure)
        if description:
            bundle[DESCRIPTION] = description

        mime_type = _picture_type(file)
        animation = self.animations.animation_of(figure)
        if mime_type:
            if is_shown:
                bundle[mime_type] = Path(file).read_bytes()
        elif animation:
            bundle["image/gif"] = animation_gif_in_fork(animation)
        else:
            bundle["image/png"] = figure_png(figure)
        figure.stale = False  # Our own drawing is no change of the figure.
        return bundle

    def redraw(self, figure: Any) -> Bundle:
        """Return a new picture of a figure for a display that is updated, and count the figure as shown."""
        self.note_changes(figure)
        self.records[figure] = FigureRecord(
            display_id="", block=self.block, contents=plotted_artists(figure), is_shown=True
        )
        return self.figure_bundle(figure, file="", is_shown=True)

    def show_and_close(self) -> None:
        """Show and close each open figure, as `plt.show()` does."""
        for figure in _open_figures():
            self.show(figure)
            self.last_shown_figure = figure
            figure_register = sys.modules["matplotlib._pylab_helpers"].Gcf
            figure_register.destroy_fig(figure)

    def close_block(self, *, defers_figures: bool = False) -> None:
        """Note the figures that are left open at the end of a block.

        In a notebook, also show and close them, unless the block `defers_figures` to the next one.
        """
        for figure in _open_figures():
            if not self.is_notebook and self.valid_record_of(figure):
                continue  # In a script, a figure that has its picture already is not noted.
            self.numbers[figure] = figure.number
            self.left_open.add((self.block, figure.number))
        if self.is_notebook and not defers_figures:
            self.show_and_close()

    def finish(self) -> None:
        """Show each open figure that has no picture yet, at the end of the script."""
        for figure in _open_figures():
            if not self.valid_record_of(figure):
                self.show(figure)


def _keeping_stale_flag(method: Any) -> Any:
    """Return a version of a figure's method that leaves the figure's `stale` flag as it was.

    That flag tells us of a change, but Matplotlib also sets it for a new layout, and even for saving.
    """

    @functools.wraps(method)
    def call_and_restore_flag(figure: Any, *arguments: Any, **options: Any) -> Any:
        was_stale = figure.stale
        return_value = method(figure, *arguments, **options)
        figure.stale = was_stale
        return return_value

    return call_and_restore_flag


def _figure_description(figure: Any) -> str:
    """Return a figure's titles and axis labels, such as "Rain by month (x: month, y: mm)", or ""."""
    first_texts = figure.texts[:1]  # A title of the whole figure is among its texts.
    parts = [text.get_text() for text in first_texts]
    parts += [_axes_description(axes) for axes in figure.axes]
    distinct_parts = dict.fromkeys(part for part in parts if part)
    description = "; ".join(distinct_parts)
    return " ".join(description.split())


def _axes_description(axes: Any) -> str:
    """Return the title and axis labels of one plot, such as "Rain (x: month, y: mm)", or ""."""
    title: str = axes.get_title() or axes.get_title("left")
    is_colorbar = axes.get_label() == "<colorbar>"
    if is_colorbar:
        return title

    label_by_axis = {"x": axes.get_xlabel(), "y": axes.get_ylabel()}
    labels = ", ".join(f"{axis}: {label}" for axis, label in label_by_axis.items() if label)
    if title and labels:
        return f"{title} ({labels})"
    return title or labels


def _picture_type(file: str) -> str | None:
    """Return the MIME type of a picture file that a page can show, or None."""
    return PICTURES.get(Path(file).suffix.lower())


def _open_figures() -> list[Any]:
    """Return pyplot's open figures in the order of their numbers, without importing pyplot."""
    pylab_helpers = sys.modules.get("matplotlib._pylab_helpers")
    if not pylab_helpers:
        return []
    managers_by_number = pylab_helpers.Gcf.figs  # This is pyplot's register of open figures.
    return [manager.canvas.figure for _, manager in sorted(managers_by_number.items())]
