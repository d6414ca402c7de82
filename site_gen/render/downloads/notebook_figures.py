"""Shows each figure of a downloaded notebook once, where the page has it.

site-gen never calls this code. A notebook's first cell holds its text, together with the functions of
`run/worker/recording/pictures.py`. The template `parts/figures.py.jinja` has the imports that they need.
"""

import os
import weakref
from contextlib import suppress
from typing import Any

from site_gen.run.worker.recording.pictures import animation_gif_in_fork, figure_png, plotted_artists


class NotebookFigures:
    """Shows each figure once, where the page has it. Jupyter would show some twice, and others never."""

    def __init__(self, shell: Any, kinds: dict[str, str]) -> None:
        self.shell = shell
        self.kinds = kinds  # The MIME type of each suffix of a picture.
        self.states: Any = weakref.WeakKeyDictionary()  # These say whether a figure was shown or saved.
        self.files: dict[str, Any] = {}  # The state of the figure in each saved file, keyed by its path.
        self.to_show: list[str] = []  # The running cell will save these pictures.
        self.unfinished: list[int] = []  # A later cell goes on with the figures of these numbers.
        self.animations: dict[Any, Any] = {}
        self.last_shown: Any = None
        self.shows_again = False
        self.waits: Any = None  # Tells whether a figure is left for the end of its cell.
        self.cell_number = 0  # Versions of IPython differ in when they raise their own count.
        shell.events.register("pre_execute", self.count_cell)
        shell.events.register("post_execute", self.show_saved_files)

    def count_cell(self) -> None:
        self.cell_number += 1

    def expect_files(self, *names: str) -> None:
        self.to_show += map(os.path.abspath, names)

    def keep_open(self, *numbers: int) -> None:
        self.unfinished += numbers

    def bundle(self, kind: str, data: bytes) -> dict[str, str]:
        if kind != "image/svg+xml":
            data = __import__("base64").b64encode(data)
        return {kind: data.decode()}

    def publish(self, kind: str, data: bytes) -> None:
        self.shell.display_pub.publish(self.bundle(kind, data))

    def show_saved_files(self) -> None:
        while self.to_show:
            path = self.to_show.pop(0)
            state = self.files.pop(path, {})
            if not os.path.exists(path) or state.get("is_shown"):
                continue
            _, suffix = os.path.splitext(path)
            if suffix.lower() in self.kinds:
                state["is_shown"] = True
                with open(path, "rb") as file:
                    self.publish(self.kinds[suffix.lower()], file.read())
            elif "picture" in state:
                state["is_shown"] = True
                self.publish(*state["picture"])

    def state_of(self, figure: Any, renew: bool = False) -> Any:
        if renew or self.states.get(figure, {}).get("contents") != plotted_artists(figure):
            self.states[figure] = {"contents": plotted_artists(figure), "is_shown": False, "is_saved": False}
        return self.states[figure]

    def picture(self, figure: Any) -> tuple[str, bytes]:
        if figure in self.animations:
            return "image/gif", animation_gif_in_fork(self.animations[figure])
        return "image/png", figure_png(figure)

    def take_turn(self, figure: Any, if_changed: bool) -> bool:
        """Return whether a figure has to be shown now, and count it as shown."""
        state = self.state_of(figure, renew=if_changed and figure.stale)
        has_content = len(figure.get_children()) > 1 or figure in self.animations
        is_due = has_content and not state["is_shown"]
        if is_due:
            state.update(is_shown=True, cell=self.cell_number)
        figure.stale = False
        return is_due

    def show(self, figure: Any, if_changed: bool = False) -> None:
        if self.take_turn(figure, if_changed):
            self.publish(*self.picture(figure))
            figure.stale = False

    def format_as_figure(self, kind: type) -> None:
        """Have `display` show the figures or the animations of this class, unless they are shown already."""

        def skip_if_shown(value: Any) -> None:
            figure = getattr(value, "_fig", value)
            state = self.state_of(figure)
            is_from_earlier_cell = state.get("cell", self.cell_number) != self.cell_number
            if self.shows_again and is_from_earlier_cell:
                state["is_shown"] = False
            if figure is value and self.waits(figure):
                return
            if self.take_turn(figure, if_changed=True):
                raise NotImplementedError  # IPython then goes on to ask for the bundle.

        def as_bundle(value: Any) -> dict[str, str]:
            figure = getattr(value, "_fig", value)
            bundle = self.bundle(*self.picture(figure))
            figure.stale = False
            return bundle

        formatter = self.shell.display_formatter
        formatter.ipython_display_formatter.for_type(kind, skip_if_shown)
        formatter.mimebundle_formatter.for_type(kind, as_bundle)
        formatter.formatters["image/png"].pop(kind, None)

    def noting(self, save: Any) -> Any:
        """Wrap the method that saves a figure or an animation, to note which file holds which figure."""

        def saved(owner: Any, *arguments: Any, **options: Any) -> None:
            figure = getattr(owner, "_fig", owner)
            target = arguments[0] if arguments else options.get("fname", options.get("filename"))
            has_changed = figure.stale
            save(owner, *arguments, **options)
            if type(target).__name__ == "PdfPages":
                self.show(figure, if_changed=has_changed)
            elif isinstance(target, str | os.PathLike):
                self.note_saved(figure, target, has_changed)

        return saved

    def note_saved(self, figure: Any, target: Any, has_changed: bool) -> None:
        path = os.path.abspath(target if os.path.isfile(target) else f"{target}.png")
        state = self.state_of(figure, renew=has_changed and self.state_of(figure)["is_saved"])
        state["is_saved"] = True
        self.files[path] = state
        if not path.lower().endswith(tuple(self.kinds)):
            with suppress(Exception):  # TeX may be able to make only the PDF.
                state["picture"] = self.picture(figure)
        figure.stale = False

    def watch_pyplot(self, is_script: bool, stay_open: bool, shows_again: bool = False) -> None:
        """Take over from Jupyter's inline back end.

        With `stay_open`, figures outlive their cell. With `shows_again`, a later cell can display one again.
        """
        self.shell.run_line_magic("matplotlib", "inline")
        matplotlib: Any = __import__("matplotlib.pyplot")
        plt = matplotlib.pyplot

        def open_figures() -> list[Any]:
            return [manager.canvas.figure for _, manager in sorted(plt._pylab_helpers.Gcf.figs.items())]

        def show_and_close(*_: object, block: bool | None = None) -> None:
            if block is False:
                return
            for figure in open_figures():
                self.show(figure)
                self.last_shown = figure
                plt.close(figure)

        def after_cell() -> None:
            finished = [figure for figure in open_figures() if figure.number not in self.unfinished]
            for figure in finished:
                self.show(figure)
            if not stay_open and not self.unfinished:
                show_and_close()
            self.unfinished.clear()

        def savefig(*arguments: Any, **options: Any) -> None:
            is_after_show = self.last_shown and not open_figures()
            figure = self.last_shown if is_after_show else plt.gcf()
            figure.savefig(*arguments, **options)

        self.shows_again = shows_again
        self.waits = lambda figure: is_script and figure in open_figures()
        plt.ioff()  # Otherwise each change draws the figure anew.
        flush_figures = __import__("matplotlib_inline").backend_inline.flush_figures
        self.shell.events.unregister("post_execute", flush_figures)
        self.shell.events.register("post_execute", after_cell)
        self.format_as_figure(plt.Figure)
        matplotlib.use = plt.switch_backend = lambda *_, **__: None
        plt.show = show_and_close
        plt.savefig = savefig
        plt.Figure.savefig = self.noting(plt.Figure.savefig)
        plt.Figure.show = lambda figure, warn=True: None if figure in open_figures() else self.show(figure)

    def watch_animations(self) -> None:
        kind = __import__("matplotlib.animation").animation.Animation
        create, to_jshtml = kind.__init__, kind.to_jshtml

        def created(animation: Any, fig: Any, *arguments: Any, **options: Any) -> None:
            create(animation, fig, *arguments, **options)
            self.states.pop(fig, None)
            self.animations[fig] = animation
            animation._draw_was_started = True  # Otherwise Matplotlib warns that it was never shown.

        def as_player(animation: Any, *arguments: Any, **options: Any) -> Any:
            html = to_jshtml(animation, *arguments, **options)
            self.state_of(animation._fig)["is_shown"] = True
            return html

        kind.__init__ = created
        kind.to_jshtml = as_player
        kind.save = self.noting(kind.save)
        self.format_as_figure(kind)
