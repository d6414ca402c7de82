"""Numbers the references and figures of one page, alike for HTML and for paper."""

from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it.token import Token

from site_gen import addresses
from site_gen.read.citations.works import Work
from site_gen.read.prose.captions import is_figure
from site_gen.read.prose.parsed import Prose
from site_gen.render.prose.text import ProseText


@dataclass
class Numbering:
    """The works that a page cites and the figures and tables that it shows, in the order of its texts."""

    text: ProseText
    cited: list[Work] = field(default_factory=list)
    _figures: dict[int, int] = field(default_factory=dict)  # The keys are the identities of tokens.
    _tables: dict[int, int] = field(default_factory=dict)

    def add(self, prose: Prose) -> None:
        """Number what is new in a text. A writer calls this before it writes the text."""
        for reference in prose.inline_references:
            for key in self._cited_keys(reference.token):
                work = self.text.work(key)
                if work not in self.cited:
                    self.cited.append(work)
        for token, following in pairwise(prose.tokens):
            if token.type == "paragraph_open" and is_figure(following):
                self._figures.setdefault(id(following), len(self._figures) + 1)
            elif token.type == "table_open":
                self._tables.setdefault(id(token), len(self._tables) + 1)

    def _cited_keys(self, token: Token) -> list[str]:
        if token.type == "mention" and self.text.mentioned(token):
            return [token.content.lower()]
        if token.type == "citations":
            return [citation.content.lower() for citation in token.children or ()]
        return []

    def reference(self, key: str) -> tuple[int, Work]:
        """Return the number of a cited work, and the work."""
        work = self.text.work(key.lower())
        return self.cited.index(work) + 1, work

    def table_anchor(self, opening: Token) -> str:
        return addresses.table_anchor(self._tables[id(opening)])

    def figure_anchor(self, inline: Token) -> str:
        """Return the anchor of the figure that a paragraph's content makes."""
        return addresses.figure_anchor(self._figures[id(inline)])
