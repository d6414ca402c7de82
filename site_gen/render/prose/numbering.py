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

    converter: ProseText
    cited_works: list[Work] = field(default_factory=list)
    # The numbers count from 1, and are keyed by the `id()` of a token.
    _figure_numbers: dict[int, int] = field(default_factory=dict)
    _table_numbers: dict[int, int] = field(default_factory=dict)

    def add(self, prose: Prose) -> None:
        """Number the works, figures and tables of a text that have no number yet.

        This has to be called before the text is rendered.
        """
        for reference in prose.inline_references:
            for key in self._cited_keys(reference.token):
                work = self.converter.work(key)
                if work not in self.cited_works:
                    self.cited_works.append(work)

        for token, next_token in pairwise(prose.tokens):
            if token.type == "paragraph_open" and is_figure(next_token):
                next_number = len(self._figure_numbers) + 1
                self._figure_numbers.setdefault(id(next_token), next_number)
            elif token.type == "table_open":
                next_number = len(self._table_numbers) + 1
                self._table_numbers.setdefault(id(token), next_number)

    def _cited_keys(self, token: Token) -> list[str]:
        """Return the keys of the works that a token cites, in lower case: `[@A; @b]` gives ["a", "b"]."""
        # An `@word` that is the key of no work has no authors, and cites nothing.
        if token.type == "mention" and self.converter.authors_of_mention(token):
            return [token.content.lower()]
        if token.type == "citations":
            return [citation.content.lower() for citation in token.children or ()]
        return []

    def reference(self, key: str) -> tuple[int, Work]:
        """Return the number of a cited work, and the work. The case of `key` does not matter."""
        work = self.converter.work(key.lower())
        return self.cited_works.index(work) + 1, work

    def table_anchor(self, opening: Token) -> str:
        """Return the HTML id of the table that a token opens."""
        number = self._table_numbers[id(opening)]
        return addresses.table_anchor(number)

    def figure_anchor(self, inline: Token) -> str:
        """Return the HTML id of a figure, given the inline token of its paragraph."""
        number = self._figure_numbers[id(inline)]
        return addresses.figure_anchor(number)
