"""Cell tags such as `hide-input`, and the `#|` lines with which Quarto says the same."""

import json
import re
from dataclasses import dataclass
from typing import Literal

from site_gen.read.demos.block import Visibility
from site_gen.read.demos.formats import quarto

# This matches `tags=["a", "b"` and `tags": ["a", "b"`, up to the closing bracket.
TAGS_OPTION = re.compile(r"""\btags["']?[=:] ?\[(?P<tags>[^\]]*)""")
ALT_OPTION = re.compile(r'\salt=(?P<json_string>"(?:\\.|[^"\\])*")')  # This matches ` alt="A parabola"`.
TAG_NAME = re.compile(r"[\w-]+")  # This matches `hide-input`.


@dataclass(frozen=True)
class Tags:
    """A cell's tags, and the alt text of its figures."""

    names: frozenset[str] = frozenset()
    alt: str = ""

    @classmethod
    def in_marker(cls, comment: str) -> "Tags":
        """Return the tags of a marker such as `# %% Title tags=["hide-input"] alt="A parabola"`."""
        tags_option = TAGS_OPTION.search(comment)
        tags_text = tags_option["tags"] if tags_option else ""
        return cls(_tag_names_in(tags_text), _alt_text_in(comment))

    def with_quarto_options(self, options: quarto.Options, front_matter: quarto.Options) -> "Tags":
        """Return these tags with those that a cell's options and the notebook's defaults stand for."""
        options = {**quarto.cell_defaults(front_matter), **options}
        quarto_tags = quarto.tags_of(options)
        names = self.names | _tag_names_in(" ".join(quarto_tags))

        alt = options.get("fig-alt")
        if isinstance(alt, str):
            return Tags(names, " ".join(alt.split()))
        return Tags(names, self.alt)

    def visibility(self, part: Literal["input", "output"]) -> Visibility:
        """Return how a page shows the cell's input or its output."""
        if "remove-cell" in self.names or f"remove-{part}" in self.names:
            return "removed"
        if "hide-cell" in self.names or f"hide-{part}" in self.names:
            return "folded"
        return "shown"


def _tag_names_in(text: str) -> frozenset[str]:
    """Return the tags in a text such as `"hide-input", "remove_output"`, with hyphens for underscores."""
    # The first releases of Jupyter Book wrote `hide_input` for `hide-input`.
    return frozenset(TAG_NAME.findall(text.replace("_", "-")))


def _alt_text_in(comment: str) -> str:
    """Return the text of a marker's `alt="…"`, or "" if that is missing or is no valid JSON string."""
    alt_option = ALT_OPTION.search(comment)
    if not alt_option:
        return ""
    try:
        return str(json.loads(alt_option["json_string"]))
    except ValueError:
        return ""
