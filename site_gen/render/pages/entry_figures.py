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
    """Return an entry's first demo, whose main picture the entry shows.

    Return None if the entry has no demo, or if its prose has a figure of its own.
    """
    if not entry.demos or _has_own_figure(entry):
        return None
    return context.showcases[entry.demos[0]]


def _has_own_figure(entry: Entry) -> bool:
    """Return whether any of an entry's texts has a paragraph that holds only pictures."""
    if not entry.has_pictures:
        return False
    all_tokens = chain.from_iterable(prose.tokens for prose in entry.texts())
    return any(is_figure(token) for token in all_tokens)


def _can_another_run_replace(showcase: Showcase, picture_position: Position | None) -> bool:
    """Return whether another run can replace a picture, which it can if the demo's own page shows it."""
    replaceable_positions: list[Position] = showcase.slots.pictures
    return picture_position in replaceable_positions


@dataclass
class EntryFigures:
    """Writes the demos' pictures for one page."""

    context: Context
    shown: set[str] = field(default_factory=set)  # The addresses of the pictures that the page has so far.
    # Each pair is a demo and a parameter.
    _parameters_with_control: set[tuple[str, str]] = field(default_factory=set)

    def main_figure(self, entry: Entry) -> Markup:
        """Return the HTML of the main picture of an entry's first demo, or "" if the page omits it.

        The picture and its controls are recorded, since the rest of the page depends on what is shown here.
        """
        showcase = illustrating_demo(entry, self.context)
        if not showcase or not showcase.main_picture:
            return Markup()
        picture = showcase.main_picture
        self.shown.add(picture.address)
        self._mark_parameters_as_controlled(showcase, showcase.position_of(picture))
        figure_macros = self.context.templates.macros("parts/figure.html")
        return Markup(figure_macros.main(showcase))

    def demo_picture(self, address: str, alt_text: str, is_figure: bool) -> Markup | None:
        """Return the HTML of an image in the prose if it changes with a demo's parameters, or else None.

        `is_figure` says that the image has a paragraph of its own. It then gets controls too.
        """
        if is_figure:
            # Every figure is noted, even one that never changes, since the page's template asks whether a
            # demo's picture is shown already, and whether the LaTeX download has to include pictures.
            self.shown.add(address)
        showcase = self.context.showcases.owner_of(address)  # This is the demo that the picture comes from.
        if not showcase or not showcase.parameters:
            return None
        picture = showcase.artifact_by_address.get(address)
        if picture is None:
            return None
        position_in_demo = showcase.position_of(picture)
        if not _can_another_run_replace(showcase, position_in_demo):
            return None

        if not is_figure:
            run_macros = self.context.templates.macros("parts/run.html")
            return Markup(run_macros.inline_picture(showcase, position_in_demo, alt_text))
        self._mark_parameters_as_controlled(showcase, position_in_demo)
        control_macros = self.context.templates.macros("parts/controls.html")
        # The prose names one file, so only another run's file of the same name may replace the picture.
        return Markup(control_macros.figure(showcase, picture, alt_text, same_file=True))

    def without_control(self, showcase: Showcase) -> list[Parameter]:
        """Return the parameters of a demo that no picture of the page has a control for."""
        return [
            parameter
            for parameter in showcase.parameters
            if (showcase.name, parameter.name) not in self._parameters_with_control
        ]

    def _mark_parameters_as_controlled(self, showcase: Showcase, position: Position | None) -> None:
        """Record that the page has a control for each parameter that changes the picture at `position`."""
        for parameter in showcase.parameters_changing(position):
            self._parameters_with_control.add((showcase.name, parameter.name))
