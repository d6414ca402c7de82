"""Draws a Matplotlib figure as a PNG, and an animation as a GIF.

Downloaded notebooks copy these four functions one by one, so those can use no other helper and no constant.
"""

from __future__ import annotations

import io
import os
import sys
import tempfile
import warnings
import weakref
from contextlib import suppress
from typing import Any


def plotted_artists(figure: Any) -> list[weakref.ref[Any]]:
    """Return weak references to a figure's axes and the data in them, leaving out titles and labels."""
    artists = []
    for axes in figure.axes:
        artists += [axes, *axes.lines, *axes.collections, *axes.images, *axes.patches]
    return [weakref.ref(artist) for artist in artists]


def figure_png(figure: Any) -> bytes:
    """Return a figure as a PNG, which grows to take in labels that stick out, up to five times its size."""
    figure.draw_without_rendering()  # This gives the labels their places.
    figure_box = figure.bbox_inches
    # We need two static methods of Matplotlib's `Bbox`, but this module imports only the standard library.
    bbox_class = type(figure_box)
    with_labels = bbox_class.union([figure_box, figure.get_tightbbox()])
    grown_box = bbox_class.intersection(with_labels, figure_box.expanded(5, 5))  # Stray labels are cut off.
    if grown_box is None:  # Matplotlib finds no intersection if a coordinate is NaN.
        grown_box = figure_box

    tolerance_inches = 0.01
    margin_inches = 0.05
    png = io.BytesIO()
    if grown_box.width + grown_box.height > figure_box.width + figure_box.height + tolerance_inches:
        figure.savefig(png, format="png", bbox_inches=grown_box.padded(margin_inches))
    else:
        figure.savefig(png, format="png", bbox_inches=None)  # None keeps the figure's size.
    return png.getvalue()


def animation_gif(animation: Any, max_frames: int = 100) -> bytes:
    """Return an animation as a GIF of at most `max_frames` frames.

    A longer animation skips frames and keeps its speed. An endless one is cut off.
    """
    # Notebooks get a copy of this function, so it brings the imports that only it needs.
    import math
    from importlib import import_module

    # The `import` statements of this module may name only the standard library.
    pillow = import_module("PIL.Image")
    matplotlib_animation = import_module("matplotlib.animation")

    class FrameCollector(matplotlib_animation.PillowWriter):  # type: ignore[misc,name-defined]
        """A writer for Matplotlib's `Animation.save` that keeps the frames in a list."""

        def __init__(self, max_frames: int) -> None:
            super().__init__()
            self.max_frames = max_frames
            self.frames: list[Any] = []
            self.frame_number = 0  # This counts the skipped frames too.
            self.stride = 1  # With a stride of 3, every third frame is kept.

        def note_progress(self, frame_number: int, frame_count: int | None) -> None:
            """Note which frame Matplotlib is about to grab, and choose the stride."""
            self.frame_number = frame_number
            if frame_count:  # An endless animation has no count.
                self.stride = math.ceil(frame_count / self.max_frames)

        def grab_frame(self, **options: Any) -> None:
            """Keep the frame that Matplotlib has just drawn, unless it is skipped. Stop at `max_frames`."""
            if self.frame_number % self.stride == 0:
                png = io.BytesIO()
                self.fig.savefig(png, format="png", dpi=self.dpi, **options)
                image = pillow.open(png).convert("RGB")
                self.frames.append(image.quantize(method=pillow.Quantize.FASTOCTREE))  # GIF has 256 colours.
            if len(self.frames) == self.max_frames:
                raise StopIteration  # Only an exception can end the saving of an endless animation.

        def finish(self) -> None:
            """Write no file."""

    collector = FrameCollector(max_frames)
    animation._fig.canvas.draw_idle = lambda: None  # Otherwise each frame is drawn twice.
    # For each frame, `save` calls `note_progress` and then `grab_frame`, which may end it by `StopIteration`.
    with suppress(StopIteration):
        animation.save(os.devnull, collector, progress_callback=collector.note_progress)
    frames = collector.frames
    if not frames:  # The animation's iterator of frames is used up.
        still_png = figure_png(animation._fig)
        frames.append(pillow.open(io.BytesIO(still_png)))

    interval_ms = getattr(animation, "_interval", 200)  # Matplotlib's default is 200 ms.
    duration_ms = max(interval_ms * collector.stride, 20)  # Browsers slow down a GIF with shorter frames.
    first_frame, *later_frames = frames
    gif = io.BytesIO()
    first_frame.save(gif, "GIF", save_all=True, append_images=later_frames, duration=duration_ms, loop=0)
    return gif.getvalue()


def animation_gif_in_fork(animation: Any) -> bytes:
    """Return an animation as a GIF, which a forked child process draws.

    Each frame runs code of the demo, which must not change this process's variables or random state.
    """
    if sys.platform in ("win32", "emscripten"):  # Windows and browsers cannot fork.
        return animation_gif(animation)

    # The child writes either the GIF or an error message into the file, and its exit status tells which.
    with tempfile.TemporaryFile() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python warns if a process that has threads forks.
        child_pid = os.fork()
        if child_pid == 0:
            exit_code = 1
            try:
                sys.stdout = sys.stderr = io.StringIO()  # What the frames print is dropped.
                os.write(file.fileno(), animation_gif(animation))
                exit_code = 0
            except BaseException as error:  # A frame may even call `sys.exit`.
                os.write(file.fileno(), f"{type(error).__name__}: {error}".encode())
            finally:
                os._exit(exit_code)  # The child must never go on with the rest of the demo.

        _, exit_status = os.waitpid(child_pid, 0)
        file.seek(0)
        if exit_status != 0:
            reason = file.read().decode() or "a crash"
            raise RuntimeError(f"a frame of the animation fails with {reason}")
        return file.read()
