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
    # The picture of a figure that was shown is permanent. That of one that was only saved goes with its file.
    is_permanent: bool = False
    figure_was_edited: bool = False  # The figure has changed since this picture, if only in its title.

    def was_deleted_with_its_file(self) -> bool:
        """Return whether the picture existed only as a saved file, which the demo has deleted."""
        exists_only_as_file = bool(self.file) and not self.is_permanent
        return exists_only_as_file and not os.path.exists(self.file)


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
        """Begin to watch Matplotlib for the demo that runs in `folder`.

        `display` puts an output such as `{"image/png": ...}` on the page. It returns an id, with which
        `withdraw` takes the output off again. `running_lines` returns the script's lines on the stack.
        """
        self.folder = folder
        self.is_notebook = is_notebook
        self.display = display
        self.withdraw = withdraw
        self.running_lines = running_lines

        # These dictionaries are weak, so that they keep no figure alive.
        self.records_by_figure = weakref.WeakKeyDictionary[Any, FigureRecord]()  # Only the latest is kept.
        self.last_drawings_by_figure = weakref.WeakKeyDictionary[Any, LastDrawing]()
        # These lines of the script were running when the figure was created.
        self.creation_lines_by_figure = weakref.WeakKeyDictionary[Any, list[int]]()
        # A figure loses its pyplot `number` when it is closed, so we keep a copy.
        self.pyplot_numbers_by_figure = weakref.WeakKeyDictionary[Any, int]()

        self.current_block = 0
        self.records_by_file: dict[str, FigureRecord] = {}
        self.last_shown_figure: Any = None
        self.display_ids_in_cell: set[str] = set()  # The running cell shows these displays.

        # The run's result gets the next three attributes, so that its downloads can show the same figures.
        self.saved_paths: set[str] = set()  # Figures were saved in these files of the demo's folder.
        self.spans_blocks = False  # Whether a block goes on with a figure of an earlier one.
        self.left_open: set[tuple[int, int]] = set()  # Each pair is a block and its open figure's number.

        self.animations = Animations(on_created=self.forget_picture, on_saved=self.note_saved)
        after_import("matplotlib.figure", self.watch_figures)
        after_import("matplotlib.pyplot", self.watch_pyplot)

    def forget_picture(self, figure: Any) -> None:
        """Forget a figure's still picture, which does not stand for an animation made of it later."""
        self.records_by_figure.pop(figure, None)

    def watch_figures(self, module: Any) -> None:
        """Patch `matplotlib.figure` so that creating, saving or showing a figure is recorded."""
        figure_class = module.Figure
        original_init = figure_class.__init__

        @functools.wraps(original_init)
        def init_and_note(figure: Any, *arguments: Any, **options: Any) -> None:
            original_init(figure, *arguments, **options)
            self.creation_lines_by_figure[figure] = self.running_lines()

        def show_unless_open(figure: Any, warn: bool = True) -> None:
            """Show a figure now, unless pyplot has it open. Every open figure is shown later anyway."""
            if figure not in _open_figures():
                self.show(figure)

        figure_class.__init__ = init_and_note
        # Saving a figure or adjusting its layout must not make its picture on the page count as outdated.
        savefig = _without_counting_as_change(figure_class.savefig)
        figure_class.savefig = self._savefig_that_notes(savefig, matplotlib=module.mpl)
        figure_class.tight_layout = _without_counting_as_change(figure_class.tight_layout)
        figure_class.show = show_unless_open

    def _savefig_that_notes(self, original_savefig: Any, matplotlib: Any) -> Any:
        """Return a version of `Figure.savefig` that notes the saved file, and writes reproducible SVGs."""

        @functools.wraps(original_savefig)
        def savefig(figure: Any, fname: Any, **options: Any) -> None:
            settings = matplotlib.rcParams
            if not settings["svg.hashsalt"]:
                settings["svg.hashsalt"] = "site-gen"  # Otherwise the ids in an SVG are random.
            original_savefig(figure, fname, **options)

            if isinstance(fname, str | os.PathLike) and not os.path.isfile(fname):
                # The file is not at this path, so Matplotlib has added the default format's suffix.
                fname = f"{os.fspath(fname)}.{settings['savefig.format']}"
            if not self.animations.is_saving:  # An animation saves each of its frames through this method.
                self.note_saved(figure, fname)

        return savefig

    def watch_pyplot(self, pyplot: Any) -> None:
        """Patch pyplot's `show` to record and close the figures, and its `savefig` to work after `show`."""

        @functools.wraps(pyplot.show)
        def show(*_: object, block: bool | None = None) -> None:
            """Stand in for `plt.show`. A figure that stays open can still change, so it is shown later."""
            # On a screen, the figures stay open after `show(block=False)`, and by default after `plt.ion()`.
            is_interactive_script = not self.is_notebook and pyplot.isinteractive()
            figures_stay_open = block is False or (block is None and is_interactive_script)
            if not figures_stay_open:
                self.show_and_close()

        @functools.wraps(pyplot.savefig)
        def savefig(*arguments: Any, **options: Any) -> None:
            # Some scripts save after `show()`, which works in plain Python if there is no screen. Our `show`
            # has closed the figure by then, so `gcf()` would return an empty one.
            is_after_show = self.last_shown_figure and not _open_figures()
            figure = self.last_shown_figure if is_after_show else pyplot.gcf()
            figure.savefig(*arguments, **options)

        pyplot.show = show
        pyplot.savefig = savefig
        pyplot.FigureManagerBase.show = lambda _: None  # The original would warn that Agg has no window.

    def note_edits(self, figure: Any) -> None:
        """If a figure has changed, assign it to the current block and flag the edit in its record."""
        last_drawing = self.last_drawings_by_figure.get(figure)
        # Matplotlib sets `stale` at every change, but drawing clears it, so we also compare what is plotted.
        has_changed = last_drawing is None or figure.stale or plotted_artists(figure) != last_drawing.contents
        if not has_changed:
            return

        if last_drawing and last_drawing.block != self.current_block:
            self.spans_blocks = True  # This block draws on a figure of an earlier one.
        self.last_drawings_by_figure[figure] = LastDrawing(self.current_block, plotted_artists(figure))
        figure.stale = False  # The flag then tells us of the next change.
        if figure in self.records_by_figure:
            self.records_by_figure[figure].figure_was_edited = True

    def record_with_same_artists(self, figure: Any) -> FigureRecord | None:
        """Return the record of a figure's picture, or None unless the page shows it with the same artists.

        The artists are the axes and the lines, images and so on in them. Titles and labels are not compared.
        """
        record = self.records_by_figure.get(figure)
        if not record or record.contents != plotted_artists(figure) or record.was_deleted_with_its_file():
            return None
        return record

    def note_saved(self, figure: Any, target: Any) -> None:
        """Record that a figure was saved to `target`, which is a path, an open file or a `PdfPages`."""
        if isinstance(target, str | os.PathLike):
            self.note_saved_file(figure, os.path.abspath(target))
        elif type(target).__name__ == "PdfPages":
            # The demo has asked only for the PDF, so an error in drawing our PNG must not make it fail.
            with suppress(Exception):
                self.show(figure, if_changed=True)

    def note_saved_file(self, figure: Any, path: str) -> None:
        """If a figure was saved in the demo's folder, note its file and put its picture on the page."""
        if not path.startswith(f"{self.folder}/"):
            return
        self.saved_paths.add(os.path.relpath(path, self.folder))

        suffix = Path(path).suffix.lower()
        if suffix in PICTURES:
            self.display_saved_figure(figure, path)
        elif suffix in UNSHOWABLE_FORMATS:
            # A page cannot show a format like PDF, so we draw a picture that the demo has not asked for.
            # The demo must not fail if that is impossible, as when TeX can make only a PDF.
            with suppress(Exception):
                self.display_saved_figure(figure, path)

    def display_saved_figure(self, figure: Any, path: str) -> None:
        """Put the file in which a figure was just saved on the page, unless it repeats an earlier file."""
        self.note_edits(figure)
        earlier_picture = self.record_with_same_artists(figure)
        self.note_if_drawn_in_earlier_block(figure)

        if earlier_picture is None:
            # The page has no picture of what is plotted now.
            self.display_file(figure, path, replaced_record=None)
        elif not earlier_picture.file:
            # The figure has only been shown so far, and its first file replaces that picture.
            self.display_file(figure, path, replaced_record=earlier_picture)
        elif earlier_picture.figure_was_edited:
            # The demo has changed something like a title between two saves, so the page gets both versions.
            self.display_file(figure, path, replaced_record=None)
        elif _is_showable(path) and not _is_showable(earlier_picture.file):
            # The same figure was saved as, say, a PDF and now as a PNG, which suits a page better.
            self.display_file(figure, path, replaced_record=earlier_picture)

    def note_if_drawn_in_earlier_block(self, figure: Any) -> None:
        """Set `spans_blocks` if the figure was last drawn on before the current block."""
        if self.last_drawings_by_figure[figure].block != self.current_block:
            self.spans_blocks = True

    def display_file(self, figure: Any, path: str, replaced_record: FigureRecord | None) -> None:
        """Display the file in which a figure was saved, in place of the picture of `replaced_record`."""
        is_permanent = replaced_record.is_permanent if replaced_record else False
        new_record = self.display_figure(figure, file=path, is_permanent=is_permanent)
        if replaced_record:
            self.withdraw(replaced_record.display_id)
        self.withdraw_overwritten_picture(path)
        self.records_by_file[path] = new_record

    def withdraw_overwritten_picture(self, path: str) -> None:
        """Take the earlier picture of an overwritten file off the page, unless it is permanent."""
        record = self.records_by_file.get(path)
        if record and not record.is_permanent:
            self.withdraw(record.display_id)

    def show(self, figure: Any, *, if_changed: bool = False, repeat_if_in_other_cell: bool = False) -> None:
        """Put a figure on the page for good.

        If the page has a picture with the same lines, images and so on, a second one is added only on
        request: with `if_changed` after an edit such as a new title, and with `repeat_if_in_other_cell` if
        the first was shown outside the running cell.
        """
        self.note_edits(figure)
        record = self.record_with_same_artists(figure)
        if record is None:
            self.show_new_picture(figure)
            return

        repeats_for_edit = if_changed and record.figure_was_edited
        repeats_for_cell = repeat_if_in_other_cell and self.is_shown_outside_cell(record)
        if repeats_for_edit or repeats_for_cell:
            self.show_new_picture(figure)
        else:
            self.make_permanent(figure, record)

    def is_shown_outside_cell(self, record: FigureRecord) -> bool:
        """Return whether a record's picture was shown, but is not among the running cell's displays."""
        return record.is_permanent and record.display_id not in self.display_ids_in_cell

    def show_new_picture(self, figure: Any) -> None:
        """Draw a figure and put it on the page for good, unless it is empty."""
        has_content = len(figure.get_children()) > 1  # Even an empty figure has its background as a child.
        if has_content or self.animations.animation_of(figure):
            self.display_figure(figure, is_permanent=True)

    def make_permanent(self, figure: Any, record: FigureRecord) -> None:
        """Make a picture that is on the page stay there, even if the demo deletes its file."""
        if record.is_permanent:
            return
        # The old display depends on the file, whereas the new one holds a copy of the picture.
        self.withdraw(record.display_id)
        new_record = self.display_figure(figure, file=record.file, is_permanent=True, block=record.block)
        self.records_by_file[record.file] = new_record

    def display_figure(
        self, figure: Any, *, is_permanent: bool, file: str = "", block: int | None = None
    ) -> FigureRecord:
        """Display a figure's picture in `block`, by default the figure's own, and return its record.

        `file` is where the figure was saved, if it was. A picture that `is_permanent` outlasts that file.
        """
        bundle = self.figure_bundle(figure, is_permanent=is_permanent, file=file)
        if block is None:
            block = self.block_of(figure)
        if block == self.current_block:
            display_id = self.display(bundle)  # The picture goes right after what has been printed so far.
        else:
            display_id = self.display(bundle, block)  # The picture goes to the end of that earlier block.
        self.display_ids_in_cell.add(display_id)

        if not self.is_notebook:
            # A script's downloaded notebook shows no figure after a block that is noted as leaving it open.
            # This block now has the figure's picture on the page, so such a note has to go.
            self.forget_left_open(figure, block)
        record = FigureRecord(display_id, block, plotted_artists(figure), file, is_permanent)
        self.records_by_figure[figure] = record
        return record

    def note_left_open(self, figure: Any) -> None:
        """Note that the current block leaves a figure open, and keep its number for `forget_left_open`."""
        self.pyplot_numbers_by_figure[figure] = figure.number
        self.left_open.add((self.current_block, figure.number))

    def forget_left_open(self, figure: Any, block: int) -> None:
        """Take back the note that a block has left a figure open, if there is one."""
        if figure in self.pyplot_numbers_by_figure:
            figure_number = self.pyplot_numbers_by_figure[figure]
            self.left_open.discard((block, figure_number))

    def block_of(self, figure: Any) -> int:
        """Return the running cell in a notebook, and in a script the block that last drew on a figure."""
        if self.is_notebook:
            return self.current_block
        return self.last_drawings_by_figure[figure].block

    def figure_bundle(self, figure: Any, *, is_permanent: bool, file: str = "") -> Bundle:
        """Return a figure's description, the script's lines that created it, and its picture or file name.

        `file` is where the figure was saved, if it was. If a page can show that file, the bundle only names
        it. A picture that `is_permanent` has to outlast its file, so its bundle also gets the file's content.
        """
        bundle: Bundle = {LINES: json.dumps(self.creation_lines_by_figure.get(figure, []))}
        if file:
            bundle[SAVED_AS] = os.path.relpath(file, self.folder)
        description = _figure_description(figure)
        if description:
            bundle[DESCRIPTION] = description

        mime_type_of_file = _picture_type(file)
        if mime_type_of_file is None:  # There is no file, or a page cannot show its format.
            bundle.update(self.drawn_picture(figure))
        elif is_permanent:
            bundle[mime_type_of_file] = Path(file).read_bytes()
        figure.stale = False  # Our own drawing does not count as a change of the figure.
        return bundle

    def drawn_picture(self, figure: Any) -> Bundle:
        """Draw a figure, and return a bundle with its GIF if it is animated, or else with its PNG."""
        animation = self.animations.animation_of(figure)
        if animation:
            return {"image/gif": animation_gif_in_fork(animation)}
        return {"image/png": figure_png(figure)}

    def redraw(self, figure: Any) -> Bundle:
        """Return a new picture of a figure, with which the caller updates displays, and count it as shown."""
        # The new picture includes all edits so far. `note_edits` reports each edit only once, so after this
        # call it will flag the new record only for later ones.
        self.note_edits(figure)
        # The record has no display id, since this method displays nothing itself.
        self.records_by_figure[figure] = FigureRecord(
            display_id="", block=self.current_block, contents=plotted_artists(figure), is_permanent=True
        )
        return self.figure_bundle(figure, is_permanent=True)

    def show_and_close(self) -> None:
        """Show and close each open figure, as `plt.show()` does."""
        for figure in _open_figures():
            self.show(figure)
            self.last_shown_figure = figure
            _close_figure(figure)

    def close_block(self, *, defers_figures: bool = False) -> None:
        """Note the figures that are left open at the end of a block, since a download has to handle those.

        In a notebook, also show and close them, unless the block `defers_figures` to the next one. In a
        script, an open figure does not count if the page already has a picture of its data.
        """
        if self.is_notebook:
            for figure in _open_figures():
                self.note_left_open(figure)
            if not defers_figures:
                self.show_and_close()
        else:
            for figure in _open_figures():
                self.note_edits(figure)
                is_on_page = self.record_with_same_artists(figure) is not None
                if not is_on_page:
                    self.note_left_open(figure)

    def finish(self) -> None:
        """Show each open figure that has no picture yet, at the end of the script."""
        for figure in _open_figures():
            self.note_edits(figure)
            if not self.record_with_same_artists(figure):
                self.show(figure)


def _without_counting_as_change(method: Any) -> Any:
    """Return a version of a figure's method that leaves the figure's `stale` flag as it was.

    That flag tells us of a change, but Matplotlib also sets it for a new layout, and even for saving.
    """

    @functools.wraps(method)
    def call_and_restore_flag(figure: Any, *arguments: Any, **options: Any) -> Any:
        """Call the method and restore `stale`, which we would take for a sign that the demo has drawn."""
        was_stale = figure.stale
        return_value = method(figure, *arguments, **options)
        figure.stale = was_stale
        return return_value

    return call_and_restore_flag


def _figure_description(figure: Any) -> str:
    """Return a figure's titles and axis labels, such as "Rain by month (x: month, y: mm)", or ""."""
    parts = []
    if figure.texts:  # `suptitle` puts its title into this list, so we take the first text for the title.
        parts.append(figure.texts[0].get_text())
    parts += [_axes_description(axes) for axes in figure.axes]
    distinct_parts = dict.fromkeys(part for part in parts if part)
    description = "; ".join(distinct_parts)
    return " ".join(description.split())  # A title of several lines becomes one line.


def _axes_description(axes: Any) -> str:
    """Return the title and axis labels of one plot, such as "Rain (x: month, y: mm)", or ""."""
    title: str = axes.get_title() or axes.get_title("left")
    is_colorbar = axes.get_label() == "<colorbar>"
    if is_colorbar:
        return title  # The label of a colour bar is about colours, and not about a plot's x or y.

    label_by_axis = {"x": axes.get_xlabel(), "y": axes.get_ylabel()}
    labels = ", ".join(f"{axis}: {label}" for axis, label in label_by_axis.items() if label)
    if title and labels:
        return f"{title} ({labels})"
    return title or labels


def _picture_type(file: str) -> str | None:
    """Return the MIME type of a picture file that a page can show, or None."""
    return PICTURES.get(Path(file).suffix.lower())


def _is_showable(file: str) -> bool:
    """Return whether a page can show a file as a picture, as it can a PNG but not a PDF."""
    return _picture_type(file) is not None


def _open_figures() -> list[Any]:
    """Return pyplot's open figures in the order of their numbers, without importing pyplot."""
    pylab_helpers = sys.modules.get("matplotlib._pylab_helpers")
    if not pylab_helpers:
        return []
    managers_by_number = pylab_helpers.Gcf.figs  # This is pyplot's register of open figures.
    return [manager.canvas.figure for _, manager in sorted(managers_by_number.items())]


def _close_figure(figure: Any) -> None:
    """Close an open figure as `plt.close` does, without importing pyplot."""
    register_of_open_figures = sys.modules["matplotlib._pylab_helpers"].Gcf
    register_of_open_figures.destroy_fig(figure)
