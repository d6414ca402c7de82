"""Cell tags such as `hide-input`, and the `#|` lines with which Quarto says the same."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

Visibility = Literal["shown", "folded", "removed"]

QUARTO_LINES = re.compile(r"(?:# ?\|.*(?:\n|\Z))*")
QUARTO_OPTION = re.compile(r"^# ?\| ?([\w-]+):[ |>-]*(.*(?:\n# ?\|  .*)*)", re.M)
QUOTED = re.compile(r"""^(["'])(.*)\1$""")
QUARTO_TAGS = {
    ("eval", "false"): "skip-execution",
    ("include", "false"): "remove-cell",
    ("echo", "false"): "remove-input",
    ("output", "false"): "remove-output",
    ("code-fold", "true"): "hide-input",
    ("error", "true"): "raises-exception",
}


@dataclass(frozen=True)
class Tags:
    """A cell's tags, and the alt text of its figures."""

    names: frozenset[str] = frozenset()
    alt: str = ""

    @classmethod
    def in_marker(cls, comment: str) -> "Tags":
        """Return the tags of a marker such as `# %% Title tags=["hide-input"] alt="A parabola"`."""
        listed = re.search(r"""\btags["']?[=:] ?\[([^\]]*)""", comment)
        # The first releases of Jupyter Book wrote `hide_input`.
        names = frozenset(re.findall(r"[\w-]+", listed[1].replace("_", "-") if listed else ""))
        if alt := re.search(r'\salt=("(?:\\.|[^"\\])*")', comment):
            with suppress(ValueError):
                return cls(names, json.loads(alt[1]))
        return cls(names)

    def with_quarto_options(self, code: str) -> tuple["Tags", str]:
        """Return these tags with those of the `#|` lines that open a cell, and the code below those lines."""
        opening = found[0] if (found := QUARTO_LINES.match(code)) else ""
        options = {
            name: QUOTED.sub(r"\2", " ".join(re.sub(r"\n# ?\|", " ", value).split()))
            for name, value in QUARTO_OPTION.findall(opening)
        }
        names = {tag for (name, value), tag in QUARTO_TAGS.items() if options.get(name, "").lower() == value}
        names |= set(re.findall(r"[\w-]+", options.get("tags", "")))
        rest = code.removeprefix(opening).lstrip("\n") if options else code
        return Tags(self.names | names, options.get("fig-alt", self.alt)), rest

    def visibility(self, part: Literal["input", "output"]) -> Visibility:
        """Return how a page shows the cell's input or its output."""
        if self.names & {"remove-cell", f"remove-{part}"}:
            return "removed"
        return "folded" if self.names & {"hide-cell", f"hide-{part}"} else "shown"
