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
    """Return weak references to what is plotted. A new curve changes them, but not a new layout or title."""
    artists = []
    for axes in figure.axes:
        artists += [axes, *axes.lines, *axes.collections, *axes.images, *axes.patches]
    return [weakref.ref(artist) for artist in artists]


def figure_png(figure: Any) -> bytes:
    """Return a figure as a PNG, which grows to take in labels that stick out, up to five times its size."""
    figure.draw_without_rendering()  # This lays the figure out, so that its labels have their places.
    figure_box = figure.bbox_inches
    box_with_labels = figure_box.union([figure_box, figure.get_tightbbox()])
    largest_box = figure_box.expanded(5, 5)  # A stray label that lies far away is cut off.
    box = figure_box.intersection(box_with_labels, largest_box) or figure_box

    tolerance_inches = 0.01
    margin_inches = 0.05
    sticks_out = box.width + box.height > figure_box.width + figure_box.height + tolerance_inches
    saved_box = box.padded(margin_inches) if sticks_out else None  # None stands for the figure's own box.
    png = io.BytesIO()
    figure.savefig(png, format="png", bbox_inches=saved_box)
    return png.getvalue()


def animation_gif(animation: Any, max_frames: int = 100) -> bytes:
    """Return an animation as a GIF. A long one skips frames at the same speed, and an endless one is cut."""
    pillow = __import__("PIL.Image").Image
    animation_module = __import__("matplotlib.animation").animation
    frames: list[Any] = []
    frame_number = 0
    stride = 1  # One of this many frames is kept.

    class FrameCollector(animation_module.PillowWriter):  # type: ignore[misc,name-defined]
        def grab_frame(self, **options: Any) -> None:
            """Add the current frame to `frames` unless it is skipped, and stop once there are enough."""
            if frame_number % stride == 0:
                png = io.BytesIO()
                self.fig.savefig(png, format="png", dpi=self.dpi, **options)
                image = pillow.open(png).convert("RGB")
                frames.append(image.quantize(method=pillow.Quantize.FASTOCTREE))  # A GIF has 256 colours.
            if len(frames) == max_frames:
                raise StopIteration

        def finish(self) -> None:
            """Write no file, since the frames are joined below."""

    def note_progress(current_frame: int, frame_count: int | None) -> None:
        """Note which frame Matplotlib is about to grab, and choose the stride from the number of frames."""
        nonlocal frame_number, stride
        frame_number = current_frame
        if frame_count:  # An endless animation has no count, and skips no frames.
            stride = (frame_count + max_frames - 1) // max_frames  # The division is rounded up.

    animation._fig.canvas.draw_idle = lambda: None  # Otherwise each frame is drawn twice.
    with suppress(StopIteration):
        animation.save(os.devnull, FrameCollector(), progress_callback=note_progress)
    if not frames:  # The animation's frames came from an iterator that is used up.
        still_png = figure_png(animation._fig)
        frames.append(pillow.open(io.BytesIO(still_png)))

    interval_ms = getattr(animation, "_interval", 200)  # Matplotlib's default is 200 ms.
    duration_ms = max(interval_ms * stride, 20)  # Browsers slow down a GIF whose frames are shorter.
    first_frame, *later_frames = frames
    gif = io.BytesIO()
    first_frame.save(gif, "GIF", save_all=True, append_images=later_frames, duration=duration_ms, loop=0)
    return gif.getvalue()


def animation_gif_in_fork(animation: Any) -> bytes:
    """Return `animation_gif` from a fork, since frames could change variables and use up random numbers."""
    if sys.platform in ("win32", "emscripten"):  # Windows and browsers cannot fork.
        return animation_gif(animation)

    # The child writes either the GIF or an error message into the file, and its exit status tells which.
    with tempfile.TemporaryFile() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python warns of a fork beside threads.
        child_pid = os.fork()
        if child_pid == 0:
            try:
                sys.stdout = sys.stderr = io.StringIO()  # What the frames print is dropped.
                os.write(file.fileno(), animation_gif(animation))
                os._exit(0)
            except BaseException as error:
                os.write(file.fileno(), f"{type(error).__name__}: {error}".encode())
            finally:
                os._exit(1)

        _, exit_status = os.waitpid(child_pid, 0)
        file.seek(0)
        if exit_status != 0:
            reason = file.read().decode() or "a crash"
            raise RuntimeError(f"a frame of the animation fails with {reason}")
        return file.read()
