"""Cell tags such as `hide-input`, and the `#|` lines with which Quarto says the same."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from site_gen.read.demos.block import Visibility
from site_gen.read.demos.formats import quarto


@dataclass(frozen=True)
class Tags:
    """A cell's tags, and the alt text of its figures."""

    names: frozenset[str] = frozenset()
    alt: str = ""

    @classmethod
    def in_marker(cls, comment: str) -> "Tags":
        """Return the tags of a marker such as `# %% Title tags=["hide-input"] alt="A parabola"`."""
        listed = re.search(r"""\btags["']?[=:] ?\[([^\]]*)""", comment)
        names = _names_in(listed[1] if listed else "")
        if alt := re.search(r'\salt=("(?:\\.|[^"\\])*")', comment):
            with suppress(ValueError):
                return cls(names, json.loads(alt[1]))
        return cls(names)

    def with_quarto_options(self, options: quarto.Options, front_matter: quarto.Options) -> "Tags":
        """Return these tags with those that a cell's options and the notebook's defaults stand for."""
        options = {**quarto.cell_defaults(front_matter), **options}
        names = self.names | _names_in(" ".join(quarto.tags_of(options)))
        alt = options.get("fig-alt")
        if isinstance(alt, str):
            return Tags(names, " ".join(alt.split()))
        return Tags(names, self.alt)

    def visibility(self, part: Literal["input", "output"]) -> Visibility:
        """Return how a page shows the cell's input or its output."""
        if self.names & {"remove-cell", f"remove-{part}"}:
            return "removed"
        return "folded" if self.names & {"hide-cell", f"hide-{part}"} else "shown"


def _names_in(listed: str) -> frozenset[str]:
    """Return the tags in a text. The first releases of Jupyter Book wrote `hide_input` for `hide-input`."""
    return frozenset(re.findall(r"[\w-]+", listed.replace("_", "-")))
