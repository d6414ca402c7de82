"""A document, and its parts: where their links lead, and what they number."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import unescape
from itertools import count
from urllib.parse import unquote, urljoin, urlsplit

from site_gen import addresses
from site_gen.problems import Place
from site_gen.read.citations.works import Work
from site_gen.read.model import Entry
from site_gen.read.prose.parsed import Prose
from site_gen.render.context import Context
from site_gen.render.pages.entry_figures import illustrating_demo
from site_gen.render.paper.formula import FormulaWriter
from site_gen.render.paper.notation import Notation
from site_gen.render.paper.pictures import PaperPicture
from site_gen.render.prose.numbering import Numbering


@dataclass
class Paper:
    """One document, which is an entry or the book."""

    context: Context
    notation: Notation
    write_prose: Callable[["Part", Prose], str]
    is_book: bool = False
    # The pictures used so far, keyed by address.
    pictures: dict[str, PaperPicture] = field(default_factory=dict)

    def part(self, key: str) -> "Part":
        return Part(self, key)

    def logo(self) -> str:
        """Add the site's logo to the document's pictures and return its file name, or "" if there is none."""
        if not (logo := self.context.settings.pdf_logo):
            return ""
        self.pictures["logo"] = PaperPicture.of("logo", logo.name, logo.content, logo.place)
        return self.pictures["logo"].name

    def picture(self, address: str, words: str, place: Place) -> str:
        """Return the code that shows a picture, and add it to the document's. An unfinished demo has none."""
        if address.startswith(self.context.links.unfinished):
            return ""
        if address not in self.pictures:
            stem = f"picture-{len(self.pictures) + 1}"
            self.pictures[address] = PaperPicture.of(stem, address, self.context.picture(address), place)
        return self.notation.picture(self.pictures[address], words)

    def main_figure(self, entry: Entry) -> str:
        """Return the figure that an entry's page takes from its demo, or "" if the page takes none."""
        showcase = illustrating_demo(entry, self.context)
        if not showcase or not showcase.main_picture:
            return ""
        title = showcase.title.plain
        picture = self.picture(showcase.main_picture.address, title, Place(showcase.demo.path))
        caption = self.link_to(addresses.demo(showcase.name), self.notation.text(title))
        return self.notation.form("figure", picture, caption)

    def link(self, href: str, content: str) -> str:
        """Return a link, given the `href` that it has on an entry's page.

        In the book, a link to an entry stays in the book.
        """
        parts = urlsplit(href)
        site_url = self.context.settings.url
        is_relative = not (parts.scheme or href.startswith("/"))
        entry_page = re.fullmatch(r"terms/([^/]+)\.html", addresses.resolved(parts.path))
        if self.is_book and is_relative and entry_page:
            key = entry_page[1]
            if key in self.context.dictionary.own_entries:
                anchor = self.part(key).anchor(unquote(parts.fragment))
                return self.notation.form("jump", anchor, content)
        if site_url:
            return self.notation.link(urljoin(f"{site_url}terms/", href), content)
        if self.is_book and is_relative:  # The book lies one folder above the entries.
            href = f"terms/{href}".removeprefix("terms/../")
        return self.notation.link(href, content)

    def link_to(self, address: str, content: str, anchor: str = "") -> str:
        """Return a link to an address of the site."""
        href = self.context.url(address)
        if anchor:
            href += f"#{anchor}"
        return self.link(href, content)


class Part:
    """Writes the texts of one entry, which share the numbers of references, figures and footnotes."""

    def __init__(self, paper: Paper, key: str) -> None:
        self.paper = paper
        self.key = key
        self.text = paper.context.text
        self.numbering = Numbering(self.text)
        self.footnote_numbers = count(1)
        self.cited = self.numbering.cited
        entry = self.text.dictionary.entries.get(key)  # The list of symbols is a part too.
        self.supports = self.text.evidence.inline_supports(entry) if entry else {}

    def anchor(self, name: str = "") -> str:
        """Return the name of a place in the document, in characters that mean nothing to Typst or TeX."""
        return f"{_encoded(self.key)}:{_encoded(name)}"

    def blocks(self, prose: Prose | None) -> str:
        """Return prose in the document's notation, or an empty string for None."""
        return self.paper.write_prose(self, prose) if prose else ""

    def name(self, key: str) -> str:
        """Return an entry's name in the document's notation."""
        return self.blocks(self.text.dictionary.entry(key).name)

    def title(self, work: Work) -> str:
        """Return the title of a cited work, with its formulas, in the document's notation."""
        notation = self.paper.notation
        formulas = FormulaWriter(notation, self.anchor)
        parts = []
        for index, piece in enumerate(re.split("(<math.*?</math>)", work.title_html)):
            is_formula = index % 2 == 1
            if is_formula:
                parts.append(formulas.inline(piece))
            else:
                parts.append(notation.text(unescape(piece)))
        return "".join(parts)


def _encoded(name: str) -> str:
    """Return a name with only letters, digits, hyphens and dots: `a_b` becomes `a.5f.b`."""
    return re.sub("[^a-zA-Z0-9-]", lambda char: f".{ord(char[0]):x}.", name)
