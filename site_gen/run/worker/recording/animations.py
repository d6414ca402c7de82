"""Knows which figures are animated."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import Any

from ..imports import after_import


class Animations:
    """Tracks the Matplotlib animations that the demo creates, saves or turns into HTML."""

    def __init__(self, on_created: Callable[[Any], object], on_saved: Callable[[Any, Any], None]) -> None:
        """Arrange to call `on_created(figure)` and `on_saved(figure, filename)` for each animation."""
        self.on_created = on_created
        self.on_saved = on_saved
        # This maps each figure to a weak reference to its animation. As in plain Matplotlib, an animation
        # plays only while the demo holds on to it.
        self.by_figure = weakref.WeakKeyDictionary[Any, weakref.ref[Any]]()
        # This maps the HTML player from a call like `to_jshtml` to the animation that it plays.
        self.by_player_html: dict[str, Any] = {}
        self.is_saving = False
        after_import("matplotlib.animation", self.watch_animations)

    def watch_animations(self, module: Any) -> None:
        """Patch `matplotlib.animation` to note each animation that is created, saved or turned into HTML."""
        animation_class = module.Animation
        animation_class.__init__ = self._init_that_notes(animation_class.__init__)
        animation_class.save = self._save_that_notes(animation_class.save)
        animation_class.to_jshtml = self._to_html_that_remembers(animation_class.to_jshtml)
        animation_class.to_html5_video = self._to_html_that_remembers(animation_class.to_html5_video)

    def _init_that_notes(self, original_init: Any) -> Any:
        """Return a version of `Animation.__init__` that notes the animation of its figure."""

        @functools.wraps(original_init)
        def init_and_note(animation: Any, fig: Any, *arguments: Any, **options: Any) -> None:
            original_init(animation, fig, *arguments, **options)
            self.by_figure[fig] = weakref.ref(animation)
            self.on_created(fig)
            animation._draw_was_started = True  # Otherwise Matplotlib warns that it was never shown.

        return init_and_note

    def _save_that_notes(self, original_save: Any) -> Any:
        """Return a version of `Animation.save` that sets `is_saving` while it runs, and calls `on_saved`."""

        @functools.wraps(original_save)
        def save_and_note(animation: Any, filename: Any, *arguments: Any, **options: Any) -> None:
            was_saving = self.is_saving
            self.is_saving = True
            try:
                original_save(animation, filename, *arguments, **options)
            finally:
                self.is_saving = was_saving
            if not was_saving:  # Of nested calls, only the outermost counts.
                self.on_saved(animation._fig, filename)

        return save_and_note

    def _to_html_that_remembers(self, original_to_html: Any) -> Any:
        """Return a version of a method like `to_jshtml` that remembers which animation its HTML plays."""

        @functools.wraps(original_to_html)
        def to_html_and_remember(animation: Any, *arguments: Any, **options: Any) -> str:
            """Return the HTML that plays an animation, and store the animation with that HTML as its key.

            If a notebook later displays the HTML, the animation can thus be looked up.
            """
            player_html = str(original_to_html(animation, *arguments, **options))
            self.by_player_html[player_html] = animation
            return player_html

        return to_html_and_remember

    def animation_of(self, figure: Any) -> Any:
        """Return the live animation of a figure, or None."""
        if figure not in self.by_figure:
            return None
        weak_reference = self.by_figure[figure]
        return weak_reference()
