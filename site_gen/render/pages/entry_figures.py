"""The pictures of demos on an entry's page, which stand above the controls that change them."""

from dataclasses import dataclass, field
from itertools import chain

from markupsafe import Markup

from site_gen.read.demos.parameters import Parameter
from site_gen.read.model import Entry
from site_gen.read.prose.captions import is_figure
from site_gen.render.context import Context
from site_gen.render.demo.showcase import Showcase
from site_gen.render.results.slots import Position


def illustrating_demo(entry: Entry, context: Context) -> Showcase | None:
    """Return the demo whose main picture an entry shows, which is its first unless the prose has a figure."""
    if not entry.demos:
        return None
    if entry.has_pictures:
        tokens = chain.from_iterable(prose.tokens for prose in entry.texts())
        if any(map(is_figure, tokens)):
            return None
    return context.showcases[entry.demos[0]]


@dataclass
class EntryFigures:
    """Writes the demos' pictures for one page."""

    context: Context
    shown: set[str] = field(default_factory=set)  # The addresses of the pictures that the page has so far.
    _controlled: set[tuple[str, str]] = field(default_factory=set)  # Each pair is a demo and a parameter.

    def main(self, entry: Entry) -> Markup:
        """Return the figure of an entry's first demo, or no HTML if the prose has a figure of its own."""
        showcase = illustrating_demo(entry, self.context)
        if not showcase or not showcase.main_picture:
            return Markup()
        self.shown.add(showcase.main_picture.address)
        self._note_controls(showcase, showcase.position_of(showcase.main_picture))
        return Markup(self.context.templates.macros("parts/figure.html").main(showcase))

    def demo_picture(self, address: str, alternative: str, is_figure: bool) -> Markup | None:
        """Return a picture of the prose in a slot, or None unless it is from a demo with parameters.

        A picture that is a figure of its own also gets the controls that change it.
        """
        if is_figure:
            self.shown.add(address)
        showcase = self.context.showcases.owner_of(address)
        if not showcase or not showcase.parameters:
            return None
        picture = showcase.artifact_at.get(address)
        position = showcase.position_of(picture)
        if position not in showcase.slots.pictures:
            return None
        macros = self.context.templates.macros
        if not is_figure:
            return Markup(macros("parts/run.html").inline_picture(showcase, position, alternative))
        self._note_controls(showcase, position)
        return Markup(macros("parts/controls.html").figure(showcase, picture, alternative, same_file=True))

    def without_control(self, showcase: Showcase) -> list[Parameter]:
        """Return the parameters of a demo that no picture of the page has a control for."""
        return [
            parameter
            for parameter in showcase.parameters
            if (showcase.name, parameter.name) not in self._controlled
        ]

    def _note_controls(self, showcase: Showcase, position: Position | None) -> None:
        """Record that the page has a control for each parameter that changes the picture at `position`."""
        for parameter in showcase.parameters_changing(position):
            self._controlled.add((showcase.name, parameter.name))
