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

# This matches the address of an entry's page, such as `terms/gd.html`.
ENTRY_PAGE = re.compile(r"terms/(?P<key>[^/]+)\.html")
# This matches a formula such as `<math><mi>k</mi></math>`. Because of the group, `split` returns it too.
MATHML_ELEMENT = re.compile("(?P<formula><math.*?</math>)")
# This matches a character such as `_` or `é`, which may mean something to Typst or TeX.
UNSAFE_IN_ANCHOR = re.compile("[^a-zA-Z0-9-]")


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
        """Return a new writer for the texts of the entry with this key."""
        return Part(self, key)

    def logo(self) -> str:
        """Add the site's logo to the document's pictures and return its file name, or "" if there is none."""
        logo = self.context.settings.pdf_logo
        if not logo:
            return ""
        picture = PaperPicture.of(stem="logo", address=logo.name, content=logo.content, place=logo.place)
        self.pictures["logo"] = picture
        return picture.name

    def picture(self, address: str, alt_text: str, place: Place) -> str:
        """Return the code that shows a picture, and add the picture to `self.pictures`.

        The result is empty for the picture of a demo that has not finished. Errors are reported at `place`.
        """
        is_of_unfinished_demo = address.startswith(self.context.links.unfinished_demo_folders)
        if is_of_unfinished_demo:
            return ""
        if address not in self.pictures:
            stem = f"picture-{len(self.pictures) + 1}"
            content = self.context.picture(address)
            self.pictures[address] = PaperPicture.of(stem, address, content, place)
        return self.notation.picture(self.pictures[address], alt_text)

    def main_figure(self, entry: Entry) -> str:
        """Return the figure that an entry's page takes from its demo, or "" if the page takes none."""
        showcase = illustrating_demo(entry, self.context)
        if not showcase or not showcase.main_picture:
            return ""
        title = showcase.title.plain
        picture = self.picture(showcase.main_picture.address, title, Place(showcase.demo.path))
        caption = self.link_to(addresses.demo(showcase.name), self.notation.text(title))
        return self.notation.fill_template("figure", picture, caption)

    def link(self, href: str, content: str) -> str:
        """Return `content` as a link, given the `href` that the link has on an entry's page.

        In the book, a link to an entry stays in the book.
        """
        url_parts = urlsplit(href)
        if self.is_book and _is_relative(href):
            entry_key = self._entry_at(url_parts.path)
            if entry_key:
                anchor = self.part(entry_key).anchor(unquote(url_parts.fragment))
                return self.notation.fill_template("jump", anchor, content)
        return self.notation.link(self._url_from_document(href), content)

    def _url_from_document(self, href: str) -> str:
        """Return the URL that leads from this document to where `href` leads from a page in `terms/`."""
        if site_url := self.context.settings.url:
            return urljoin(f"{site_url}terms/", href)
        if self.is_book and _is_relative(href):
            # The book lies one folder above `terms/`, where `../a` is `a` and `b` is `terms/b`.
            if href.startswith("../"):
                return href.removeprefix("../")
            return f"terms/{href}"
        return href

    def _entry_at(self, path: str) -> str | None:
        """Return the key of the book's entry that a path from an entry's page leads to, or None."""
        entry_page = ENTRY_PAGE.fullmatch(addresses.resolve_link(path))
        if entry_page and entry_page["key"] in self.context.dictionary.own_entries:
            return entry_page["key"]
        return None

    def link_to(self, address: str, content: str, anchor: str = "") -> str:
        """Return `content` as a link to an address of the site, or to the id `anchor` on that page."""
        href = self.context.url(address)
        if anchor:
            href += f"#{anchor}"
        return self.link(href, content)


class Part:
    """Writes the texts of one entry, which share the numbers of references, figures and footnotes."""

    def __init__(self, paper: Paper, key: str) -> None:
        """`key` is the entry's key, or "" for the book's list of symbols, which is a part too."""
        self.paper = paper
        self.key = key
        self.text_converter = paper.context.text
        self.numbering = Numbering(self.text_converter)
        self.footnote_numbers = count(1)
        self.cited_works = self.numbering.cited_works  # This list of works grows as the texts are written.

        entry = paper.context.dictionary.entries.get(key)
        # Each claim in the entry's prose has its check here, keyed by the `id()` of the claim's token.
        self.checks_of_inline_claims = paper.context.evidence.checks_of_inline_claims(entry) if entry else {}

    def anchor(self, name: str = "") -> str:
        """Return the document-wide name of a place in this entry, such as `gd:reference-1`.

        Without a `name`, the place is the entry's start. No character of the result is special in Typst or
        TeX.
        """
        return f"{_encode_for_anchor(self.key)}:{_encode_for_anchor(name)}"

    def convert(self, prose: Prose | None) -> str:
        """Return prose in the document's notation, or an empty string for None."""
        if not prose:
            return ""
        return self.paper.write_prose(self, prose)

    def name(self, key: str) -> str:
        """Return an entry's name in the document's notation."""
        entry = self.paper.context.dictionary.entry(key)
        return self.convert(prose=entry.name)

    def title(self, work: Work) -> str:
        """Return the title of a cited work, with its formulas, in the document's notation."""
        notation = self.paper.notation
        formula_writer = FormulaWriter(notation, self.anchor)
        code = ""
        texts_and_formulas = MATHML_ELEMENT.split(work.title_html)
        for html in texts_and_formulas:
            if MATHML_ELEMENT.fullmatch(html):
                code += formula_writer.inline(html)
            else:
                code += notation.text(unescape(html))
        return code


def _is_relative(href: str) -> bool:
    """Return whether a link starts from its page's folder, as `gd.html` and `../index.html` do."""
    return not urlsplit(href).scheme and not href.startswith("/")


def _encode_for_anchor(name: str) -> str:
    """Return a name with only letters, digits, hyphens and dots: `a_b` becomes `a.5f.b`."""

    def as_hex_code(character: re.Match[str]) -> str:
        code_point = ord(character.group())
        return f".{code_point:x}."

    return UNSAFE_IN_ANCHOR.sub(as_hex_code, name)
