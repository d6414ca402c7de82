"""Shows each figure of a downloaded notebook once, where the page has it.

site-gen never calls this code. A notebook's first cell holds its text, together with the functions of
`run/worker/recording/pictures.py`. The template `parts/figures.py.jinja` has the imports that they need.
"""

import os
import sys
import weakref
from contextlib import suppress
from typing import Any

from site_gen.run.worker.recording.pictures import animation_gif_in_fork, figure_png, plotted_artists


class NotebookFigures:
    """Shows each figure once, where the page has it. Jupyter would show some twice, and others never."""

    class FigureState:
        """Says whether the present content of a figure has been shown or saved."""

        artists: Any = None  # The lines, images and so on that make up this content.
        is_shown = is_saved = False
        shown_in_cell: int | None = None
        substitute_picture: tuple[str, bytes] | None = None  # This stands in for a file such as a PDF.

    def __init__(self, shell: Any, mime_type_by_suffix: dict[str, str]) -> None:
        """`shell` is IPython's. `mime_type_by_suffix` has the picture formats that a notebook can show."""
        self.shell = shell
        self.mime_type_by_suffix = mime_type_by_suffix
        self.state_by_figure: weakref.WeakKeyDictionary[Any, NotebookFigures.FigureState]
        self.state_by_figure = weakref.WeakKeyDictionary()
        self.state_by_saved_path: dict[str, NotebookFigures.FigureState] = {}
        self.animation_by_figure: dict[Any, Any] = {}
        self.paths_to_show: list[str] = []  # The running cell will save pictures in these files.
        self.unfinished_figure_numbers: list[int] = []  # A later cell goes on with these figures.
        self.last_shown_figure: Any = None

        # `watch_pyplot` sets these four.
        self.pyplot: Any = None
        self.is_script = self.figures_outlive_cells = self.may_repeat_earlier_figures = False

        # We count the cells ourselves, since versions of IPython increase their count at different moments.
        self.cell_number = 0
        shell.events.register("pre_execute", self.count_cell)
        shell.events.register("post_execute", self.show_saved_files)

    def count_cell(self) -> None:
        self.cell_number += 1

    def expect_files(self, *names: str) -> None:
        """Have the pictures in these files shown at the end of the running cell."""
        self.paths_to_show += map(os.path.abspath, names)

    def keep_open(self, *numbers: int) -> None:
        """Keep the figures with these numbers from being shown or closed at the end of the running cell."""
        self.unfinished_figure_numbers += numbers

    def bundle(self, mime_type: str, content: bytes) -> dict[str, str]:
        """Return a picture as Jupyter takes it: an SVG as text, and any other in base64."""
        import base64

        if mime_type == "image/svg+xml":
            return {mime_type: content.decode()}
        return {mime_type: base64.b64encode(content).decode()}

    def display_picture(self, mime_type: str, content: bytes) -> None:
        """Add a picture to the outputs of the running cell."""
        self.shell.display_pub.publish(self.bundle(mime_type, content))

    def show_saved_files(self) -> None:
        """Show the picture of each file that the cell was to save, unless its figure is shown already."""
        while self.paths_to_show:
            path = self.paths_to_show.pop(0)
            # A file that Matplotlib did not save belongs to no figure, and gets a blank state.
            figure_state = self.state_by_saved_path.pop(path, self.FigureState())
            if not os.path.exists(path) or figure_state.is_shown:
                continue
            _, suffix = os.path.splitext(path)
            if mime_type := self.mime_type_by_suffix.get(suffix.lower()):
                figure_state.is_shown = True  # The figure itself and its other files will now be skipped.
                with open(path, "rb") as file:
                    self.display_picture(mime_type, file.read())
            elif figure_state.substitute_picture:  # The file cannot be shown, as when it is a PDF.
                figure_state.is_shown = True
                self.display_picture(*figure_state.substitute_picture)  # It is a MIME type and content.

    def state_of(self, figure: Any) -> FigureState:
        """Return whether a figure was shown or saved. Once something else is plotted in it, it is neither."""
        state = self.state_by_figure.get(figure)
        artists = plotted_artists(figure)
        if state is None or state.artists != artists:
            state = self.state_by_figure[figure] = self.FigureState()
            state.artists = artists
        return state

    def picture_of(self, figure: Any) -> tuple[str, bytes]:
        """Return the MIME type and content of a figure's picture, which is a GIF if it is animated."""
        if figure in self.animation_by_figure:
            return "image/gif", animation_gif_in_fork(self.animation_by_figure[figure])
        return "image/png", figure_png(figure)

    def figure_of(self, figure_or_animation: Any) -> Any:
        """Return the figure in which an animation plays. A figure is returned as it is."""
        return getattr(figure_or_animation, "_fig", figure_or_animation)

    def mark_unchanged(self, figure: Any) -> None:
        """Clear the flag `stale`, which Matplotlib sets whenever a figure is changed or saved."""
        figure.stale = False

    def reset_state(self, figure: Any) -> None:
        """Have a figure count as neither shown nor saved."""
        self.state_by_figure.pop(figure, None)

    def mark_shown_if_new(self, figure: Any) -> bool:
        """Return whether a figure has content and is yet to be shown. If so, it now counts as shown."""
        state = self.state_of(figure)
        # Even an empty figure has one child, its background.
        has_content = len(figure.get_children()) > 1 or figure in self.animation_by_figure
        is_new = has_content and not state.is_shown
        if is_new:
            state.is_shown = True
            state.shown_in_cell = self.cell_number
        self.mark_unchanged(figure)  # New or not, only a later change can make it worth showing again.
        return is_new

    def show(self, figure: Any) -> None:
        """Show a figure, unless it is empty or is shown already."""
        if self.mark_shown_if_new(figure):
            self.display_picture(*self.picture_of(figure))
            self.mark_unchanged(figure)  # Our own drawing does not count as a change.

    def allow_repeat_in_this_cell(self, figure: Any) -> None:
        """Have a figure that an earlier cell showed count as not shown, if this notebook allows repeats."""
        state = self.state_of(figure)
        if self.may_repeat_earlier_figures and state.shown_in_cell not in (None, self.cell_number):
            state.is_shown = False

    def request_display(self, figure_or_animation: Any) -> bool:
        """Record that a cell has called `display`, and return whether the picture has to appear at once."""
        figure = self.figure_of(figure_or_animation)
        self.allow_repeat_in_this_cell(figure)  # The repeat may come at once or at the end of the cell.
        is_plain_figure = figure is figure_or_animation
        if self.is_script and is_plain_figure and figure in self.open_figures():
            return False  # A script's open figure is shown at the end of its cell.
        if figure.stale:  # Something has changed, if only the title, so the figure counts as new.
            self.reset_state(figure)
        return self.mark_shown_if_new(figure)

    def register_formatters(self, figure_or_animation_class: type) -> None:
        """Have `display` show the figures or the animations of this class, unless they are shown already."""

        def skip_or_pass_on(value: Any) -> None:
            """IPython's first formatter. Returning displays nothing, and raising passes the value on."""
            if self.request_display(value):
                raise NotImplementedError  # IPython catches this, and has `as_bundle` draw the picture.

        def as_bundle(value: Any) -> dict[str, str]:
            figure = self.figure_of(value)
            mime_type, content = self.picture_of(figure)
            self.mark_unchanged(figure)  # Our own drawing does not count as a change.
            return self.bundle(mime_type, content)

        formatter = self.shell.display_formatter
        formatter.ipython_display_formatter.for_type(figure_or_animation_class, skip_or_pass_on)
        formatter.mimebundle_formatter.for_type(figure_or_animation_class, as_bundle)
        # Our formatters replace the one with which Jupyter draws a PNG of its own.
        formatter.formatters["image/png"].pop(figure_or_animation_class, None)

    def wrap_save_method(self, original_save: Any) -> Any:
        """Return a replacement for `Figure.savefig` or `Animation.save` that also gets the result shown."""

        def save(figure_or_animation: Any, *arguments: Any, **options: Any) -> None:
            """Run Matplotlib's own method. Then show a PDF's new page, or note a file for showing later."""
            figure = self.figure_of(figure_or_animation)
            # The first parameter is called `fname` for a figure, and `filename` for an animation.
            target = arguments[0] if arguments else options.get("fname", options.get("filename"))
            changed_before_saving = figure.stale  # Matplotlib sets `stale` on any change, and on saving.
            original_save(figure_or_animation, *arguments, **options)
            if type(target).__name__ == "PdfPages":  # A page of a PDF has no file of its own to show later.
                if changed_before_saving and figure.stale:  # Saving alone does not make a new picture.
                    self.reset_state(figure)
                self.show(figure)
            elif isinstance(target, str | os.PathLike):
                self.note_saved(figure, target, changed_before_saving)

        return save

    def note_saved(self, figure: Any, file_name: Any, changed_before_saving: bool) -> None:
        """Note that a file holds a figure. If a notebook cannot show that format, draw a substitute now."""
        if not os.path.isfile(file_name):  # Matplotlib adds a suffix to a name that has none.
            file_name = f"{file_name}.png"
        path = os.path.abspath(file_name)

        # A figure that was saved, changed and saved again makes a second picture, which has to be shown too.
        if changed_before_saving and self.state_of(figure).is_saved:
            self.reset_state(figure)
        state = self.state_of(figure)
        state.is_saved = True
        self.state_by_saved_path[path] = state

        showable_suffixes = tuple(self.mime_type_by_suffix)
        if not path.lower().endswith(showable_suffixes):
            # The demo did not ask for this picture, so it must not fail if, say, TeX can make only a PDF.
            with suppress(Exception):
                state.substitute_picture = self.picture_of(figure)
        self.mark_unchanged(figure)

    def open_figures(self) -> list[Any]:
        """Return pyplot's open figures in the order of their numbers."""
        managers_by_number = self.pyplot._pylab_helpers.Gcf.figs  # This is pyplot's register of open figures.
        return [manager.canvas.figure for _, manager in sorted(managers_by_number.items())]

    def show_and_close_all(self) -> None:
        """Show and close each open figure."""
        for figure in self.open_figures():
            self.show(figure)
            self.last_shown_figure = figure
            self.pyplot.close(figure)

    def watch_pyplot(self, is_script: bool, stay_open: bool, shows_again: bool = False) -> None:
        """Take over the showing of figures from Jupyter's inline back end.

        `is_script` says that the demo was written as a plain script. With `stay_open`, figures outlive their
        cell. With `shows_again`, a later cell can display a figure again.
        """
        self.shell.run_line_magic("matplotlib", "inline")  # This magic imports Matplotlib and pyplot.
        matplotlib: Any = sys.modules["matplotlib"]
        self.pyplot = sys.modules["matplotlib.pyplot"]
        self.is_script = is_script
        self.figures_outlive_cells = stay_open
        self.may_repeat_earlier_figures = shows_again

        self.pyplot.ioff()  # Otherwise each change draws the figure anew.
        # After each cell, Jupyter's hook would show and close all figures, even the unfinished ones.
        jupyters_hook = sys.modules["matplotlib_inline.backend_inline"].flush_figures
        self.shell.events.unregister("post_execute", jupyters_hook)
        self.shell.events.register("post_execute", self.show_finished_figures)
        self.register_formatters(self.pyplot.Figure)
        # The demo's own choice of a back end, as in `matplotlib.use("Agg")`, is ignored.
        matplotlib.use = lambda *arguments, **options: None
        self.pyplot.switch_backend = lambda *arguments, **options: None
        self.patch_show()
        self.patch_savefig()

    def show_finished_figures(self) -> None:
        """Show the figures that a cell has finished. Close them too, unless later cells use the figures."""
        for figure in self.open_figures():
            if figure.number not in self.unfinished_figure_numbers:
                self.show(figure)
        later_cells_use_figures = self.figures_outlive_cells or bool(self.unfinished_figure_numbers)
        if not later_cells_use_figures:
            self.show_and_close_all()  # This skips the showing of figures that were shown above.
        self.unfinished_figure_numbers.clear()  # Each cell names its own unfinished figures.

    def patch_show(self) -> None:
        """Have `plt.show()` and `figure.show()` show figures as the page does."""

        def pyplot_show(*_: object, block: bool | None = None) -> None:
            # After `plt.show(block=False)` the figures stay open, so they are shown later.
            if block is not False:
                self.show_and_close_all()

        def figure_show(figure: Any, warn: bool = True) -> None:
            # An open figure may still change, so it is shown later. `warn` is Matplotlib's parameter.
            if figure not in self.open_figures():
                self.show(figure)

        self.pyplot.show = pyplot_show
        self.pyplot.Figure.show = figure_show

    def patch_savefig(self) -> None:
        """Have each saved figure noted, and let `plt.savefig()` work after `plt.show()` has closed it."""

        def pyplot_savefig(*arguments: Any, **options: Any) -> None:
            """Save the current figure or, if `plt.show()` has closed them all, the last one shown."""
            all_are_closed = self.last_shown_figure is not None and not self.open_figures()
            figure = self.last_shown_figure if all_are_closed else self.pyplot.gcf()
            figure.savefig(*arguments, **options)

        self.pyplot.savefig = pyplot_savefig
        self.pyplot.Figure.savefig = self.wrap_save_method(self.pyplot.Figure.savefig)

    def watch_animations(self) -> None:
        """Patch Matplotlib's `Animation`, so that an animated figure is shown once, as a GIF or a player."""
        from importlib import import_module

        # After a plain `import`, mypy would reject the assignments to this class's methods below.
        animation_class = import_module("matplotlib.animation").Animation
        original_init = animation_class.__init__
        original_to_jshtml = animation_class.to_jshtml

        def init_and_register(animation: Any, fig: Any, *arguments: Any, **options: Any) -> None:
            """Run Matplotlib's own `Animation.__init__`, and record that the animation plays in `fig`."""
            original_init(animation, fig, *arguments, **options)
            self.reset_state(fig)  # An earlier still picture does not stand for the animation.
            self.animation_by_figure[fig] = animation
            animation._draw_was_started = True  # Otherwise Matplotlib warns that it was never shown.

        def to_jshtml_and_mark_shown(animation: Any, *arguments: Any, **options: Any) -> Any:
            """Return Matplotlib's own HTML player. The figure then counts as shown, so no GIF follows."""
            player_html = original_to_jshtml(animation, *arguments, **options)
            self.state_of(animation._fig).is_shown = True
            return player_html

        animation_class.__init__ = init_and_register
        animation_class.to_jshtml = to_jshtml_and_mark_shown
        animation_class.save = self.wrap_save_method(animation_class.save)
        self.register_formatters(animation_class)
