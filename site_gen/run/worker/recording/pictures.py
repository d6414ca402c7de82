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
    """What is plotted. A new layout or title makes no new figure, but a new curve does."""
    groups = ((ax, *ax.lines, *ax.collections, *ax.images, *ax.patches) for ax in figure.axes)
    return [weakref.ref(part) for group in groups for part in group]


def photograph(figure: Any) -> bytes:
    """The picture grows to take in labels that stick out, but not a stray one that lies far away."""
    figure.draw_without_rendering()
    paper = figure.bbox_inches
    whole = paper.intersection(paper.union([paper, figure.get_tightbbox()]), paper.expanded(5, 5)) or paper
    sticks_out = whole.width + whole.height > paper.width + paper.height + 0.01
    figure.savefig(png := io.BytesIO(), format="png", bbox_inches=whole.padded(0.05) if sticks_out else None)
    return png.getvalue()


def film(animation: Any, most_frames: int = 100) -> bytes:
    """A long animation keeps its speed and loses frames in between. An endless one is cut off."""
    pillow, animations = __import__("PIL.Image").Image, __import__("matplotlib.animation").animation
    frames, steps = list[Any](), [0, 1]  # These are the current frame's number, and the gap between two kept.

    class Writer(animations.PillowWriter):  # type: ignore[misc,name-defined]
        def grab_frame(self, **options: Any) -> None:
            if steps[0] % steps[1] == 0:
                self.fig.savefig(png := io.BytesIO(), format="png", dpi=self.dpi, **options)
                frames.append(pillow.open(png).convert("RGB").quantize(method=pillow.Quantize.FASTOCTREE))
            if len(frames) == most_frames:
                raise StopIteration

        def finish(self) -> None:
            """The frames are joined below."""

    def count(number: int, total: int | None) -> None:
        steps[:] = number, -(-(total or 1) // most_frames)

    animation._fig.canvas.draw_idle = lambda: None  # Otherwise each frame is drawn twice.
    with suppress(StopIteration):
        animation.save(os.devnull, Writer(), progress_callback=count)
    if not frames:  # Its frames came from an iterator that is used up.
        frames.append(pillow.open(io.BytesIO(photograph(animation._fig))))
    duration = max(getattr(animation, "_interval", 200) * steps[1], 20)  # Browsers slow down what is faster.
    frames[0].save(
        gif := io.BytesIO(), "GIF", save_all=True, append_images=frames[1:], duration=duration, loop=0
    )
    return gif.getvalue()


def film_apart(animation: Any) -> bytes:
    """The frames run in a fork, since they could change variables and use up random numbers."""
    with tempfile.TemporaryFile() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python warns of a fork beside threads.
        if not (child := os.fork()):
            try:
                sys.stdout = sys.stderr = io.StringIO()
                os.write(file.fileno(), film(animation))
                os._exit(0)
            except BaseException as error:
                os.write(file.fileno(), f"{type(error).__name__}: {error}".encode())
            finally:
                os._exit(1)
        has_failed = os.waitpid(child, 0)[1]
        file.seek(0)
        if has_failed:
            raise RuntimeError(f"a frame of the animation fails with {file.read().decode() or 'a crash'}")
        return file.read()
