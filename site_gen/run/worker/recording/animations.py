"""Knows which figures are animated."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import Any

from ..imports import after_import


class Animations:
    """Tracks Matplotlib's animations, and calls `on_created(figure)` and `on_saved(figure, filename)`."""

    def __init__(self, on_created: Callable[[Any], object], on_saved: Callable[[Any, Any], None]) -> None:
        self.on_created, self.on_saved = on_created, on_saved
        # As on a screen, an animation that the demo does not keep in a variable does not play.
        self.by_figure = weakref.WeakKeyDictionary[Any, weakref.ref[Any]]()
        self.by_player: dict[str, Any] = {}  # A player is HTML with a script, which a page cannot show.
        self.saving = False
        after_import("matplotlib.animation", self.watch)

    def watch(self, module: Any) -> None:
        """Patch `matplotlib.animation` to note each animation that is created, saved or turned into HTML."""
        kind = module.Animation
        create, save = kind.__init__, kind.save

        @functools.wraps(create)
        def created(animation: Any, fig: Any, *arguments: Any, **options: Any) -> None:
            create(animation, fig, *arguments, **options)
            self.by_figure[fig] = weakref.ref(animation)
            self.on_created(fig)
            animation._draw_was_started = True  # Otherwise Matplotlib warns that it was never shown.

        @functools.wraps(save)
        def saved(animation: Any, filename: Any, *arguments: Any, **options: Any) -> None:
            was_saving, self.saving = self.saving, True
            try:
                save(animation, filename, *arguments, **options)
            finally:
                self.saving = was_saving
            if not was_saving:
                self.on_saved(animation._fig, filename)

        def as_player(method: Any) -> Any:
            @functools.wraps(method)
            def remembered(animation: Any, *arguments: Any, **options: Any) -> str:
                html = str(method(animation, *arguments, **options))
                self.by_player[html] = animation
                return html

            return remembered

        kind.__init__, kind.save = created, saved
        kind.to_jshtml, kind.to_html5_video = as_player(kind.to_jshtml), as_player(kind.to_html5_video)

    def of(self, figure: Any) -> Any:
        """Return the live animation of a figure, or None."""
        if figure not in self.by_figure:
            return None
        weak_reference = self.by_figure[figure]
        return weak_reference()
