"""The pictures of demos on an entry's page, which stand above the controls that change them."""

from dataclasses import dataclass, field
from itertools import chain

from markupsafe import Markup

from site_gen.read.model import Entry
from site_gen.read.prose.parsed import is_figure
from site_gen.render.context import Context


@dataclass
class EntryFigures:
    """Writes the demos' pictures for one page."""

    context: Context
    shown: set[str] = field(default_factory=set)  # The addresses of the pictures that the page has so far.

    def main(self, entry: Entry) -> Markup:
        """Return the figure of an entry's first demo, or no HTML if the prose has a figure of its own."""
        if not entry.demos:
            return Markup()
        if entry.has_pictures:
            tokens = chain.from_iterable(prose.tokens for prose in entry.texts())
            if any(map(is_figure, tokens)):
                return Markup()
        showcase = self.context.showcases[entry.demos[0]]
        if not showcase.main_picture:
            return Markup()
        self.shown.add(showcase.main_picture.address)
        return Markup(self.context.templates.macros("parts/figure.html").main(showcase))

    def with_controls(self, address: str, alternative: str) -> Markup | None:
        """Return a picture of the prose with its controls, or None if no control changes it."""
        self.shown.add(address)
        showcase = self.context.showcases.owner_of(address)
        picture = showcase.artifact_at.get(address) if showcase else None
        if not (showcase and showcase.parameters_changing(showcase.position_of(picture))):
            return None
        controls = self.context.templates.macros("parts/controls.html")
        return Markup(controls.figure(showcase, picture, alternative, same_file=True))
