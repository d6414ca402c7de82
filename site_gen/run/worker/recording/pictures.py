"""Draws a Matplotlib figure as a PNG, and an animation as a GIF. Downloaded notebooks copy this code."""

from __future__ import annotations

import io
import os
import sys
import tempfile
import warnings
import weakref
from contextlib import suppress
from typing import Any


def contents(figure: Any) -> list[weakref.ref[Any]]:
    """Return what is plotted. A new layout or title makes no new figure, but a new curve does."""
    parts = []
    for axes in figure.axes:
        parts += [axes, *axes.lines, *axes.collections, *axes.images, *axes.patches]
    return [weakref.ref(part) for part in parts]


def photograph(figure: Any) -> bytes:
    """Return a PNG that grows to take in labels which stick out, but not a stray one that lies far away."""
    figure.draw_without_rendering()
    paper = figure.bbox_inches
    with_labels = paper.union([paper, figure.get_tightbbox()])
    whole = paper.intersection(with_labels, paper.expanded(5, 5)) or paper
    sticks_out = whole.width + whole.height > paper.width + paper.height + 0.01
    png = io.BytesIO()
    figure.savefig(png, format="png", bbox_inches=whole.padded(0.05) if sticks_out else None)
    return png.getvalue()


def film(animation: Any, most_frames: int = 100) -> bytes:
    """Return a GIF. A long animation keeps its speed and loses frames, and an endless one is cut off."""
    pillow = __import__("PIL.Image").Image
    animations = __import__("matplotlib.animation").animation
    frames: list[Any] = []
    frame_number = 0
    stride = 1  # One of this many frames is kept.

    class Writer(animations.PillowWriter):  # type: ignore[misc,name-defined]
        def grab_frame(self, **options: Any) -> None:
            if frame_number % stride == 0:
                png = io.BytesIO()
                self.fig.savefig(png, format="png", dpi=self.dpi, **options)
                frames.append(pillow.open(png).convert("RGB").quantize(method=pillow.Quantize.FASTOCTREE))
            if len(frames) == most_frames:
                raise StopIteration

        def finish(self) -> None:
            """The frames are joined below."""

    def note_progress(number: int, total: int | None) -> None:
        nonlocal frame_number, stride
        frame_number = number
        stride = (total - 1) // most_frames + 1 if total else 1

    animation._fig.canvas.draw_idle = lambda: None  # Otherwise each frame is drawn twice.
    with suppress(StopIteration):
        animation.save(os.devnull, Writer(), progress_callback=note_progress)
    if not frames:  # Its frames came from an iterator that is used up.
        frames.append(pillow.open(io.BytesIO(photograph(animation._fig))))
    duration = max(getattr(animation, "_interval", 200) * stride, 20)  # Browsers slow down what is faster.
    gif = io.BytesIO()
    frames[0].save(gif, "GIF", save_all=True, append_images=frames[1:], duration=duration, loop=0)
    return gif.getvalue()


def film_apart(animation: Any) -> bytes:
    """Return `film(animation)` from a fork, since frames could change variables and use up random numbers."""
    if sys.platform in ("win32", "emscripten"):  # Windows and browsers cannot fork.
        return film(animation)
    with tempfile.TemporaryFile() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python warns of a fork beside threads.
        child = os.fork()
        if not child:
            try:
                sys.stdout = sys.stderr = io.StringIO()
                os.write(file.fileno(), film(animation))
                os._exit(0)
            except BaseException as error:
                os.write(file.fileno(), f"{type(error).__name__}: {error}".encode())
            finally:
                os._exit(1)
        _, status = os.waitpid(child, 0)
        file.seek(0)
        if status:
            raise RuntimeError(f"a frame of the animation fails with {file.read().decode() or 'a crash'}")
        return file.read()
