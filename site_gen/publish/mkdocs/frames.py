"""A frame is a page that MkDocs has themed, with placeholders. Filling one is far quicker than theming."""

import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from html import escape
from pathlib import Path
from urllib.parse import quote, quote_plus

from site_gen import addresses
from site_gen.cache import hash_of
from site_gen.publish import site_folder
from site_gen.publish.mkdocs.sitemap import whole_sitemap
from site_gen.render.language_links import language_links
from site_gen.render.site import Site
from site_gen.render.templating import template_errors_as_problems

# These two placeholders hold a space, or a minifier would drop the quotes of an attribute that has one as its
# value.
TITLE, DESCRIPTION = "sgTITLE sg", "sgDESCRIPTION sg"
CONTENT, ALTERNATES, SWITCHER = "sgCONTENTsg", "sgALTERNATESsg", "sgSWITCHERsg"
# Pages without a frame of their own share this one. Its links fit them all, since each lies one folder deep.
COMMON_FRAME = "sgFOLDER/sgPAGE.html"
ADDRESS_PLACEHOLDER = COMMON_FRAME.removesuffix(".html")  # Each page puts its own address in place of this.
# Any placeholder, such as `sgCONTENTsg`. One that stands in a URL may be encoded, as `sgTITLE%20sg` is.
PLACEHOLDER = re.compile(
    rb"(sg(?:TITLE|DESCRIPTION)(?: |%20|\+)sg|sg(?:CONTENT|ALTERNATES|SWITCHER)sg|sgFOLDER(?:/|%2F)sgPAGE)"
)


@dataclass
class Frames:
    """What MkDocs has built: the frames, and the hand-written pages and the theme's files as they are."""

    mkdocs_output: Path  # The folder into which MkDocs has built.
    parts_by_address: dict[str, list[bytes]]  # Every second part of a frame is a placeholder.
    non_frame_addresses: set[str]  # These files are published as MkDocs built them.
    # The `TemporaryDirectory`, which is deleted when nothing refers to it any more.
    temporary_folder: object = None

    @classmethod
    def read_from(cls, folder: Path, frame_addresses: set[str], built_addresses: set[str]) -> "Frames":
        """Read the frames that MkDocs built in `folder`. `built_addresses` are those of all its files."""
        parts_by_address = {}
        for address in frame_addresses:
            html = (folder / address).read_bytes()
            parts_by_address[address] = PLACEHOLDER.split(html)
        return cls(folder, parts_by_address, non_frame_addresses=built_addresses - frame_addresses)

    def site_contents(self, site: Site, commit: str | None = None) -> site_folder.Contents:
        """Return every address of the site, each with a function that returns its bytes.

        `commit` is the commit that holds all of the site's sources, if one is known to.
        """
        contents: dict[str, Callable[[], bytes]] = {}
        for address in site.files:
            contents[address] = partial(_render_file, site, address)
        for address in site.pages:
            contents[address] = partial(self._render_page, site, address)
        # The hand-written pages and the theme's files are copied, unless one of ours has the same address.
        for address in sorted(self.non_frame_addresses - contents.keys()):
            contents[address] = (self.mkdocs_output / address).read_bytes

        sitemap_of_docs = (self.mkdocs_output / addresses.SITEMAP).read_text("utf-8")
        make_sitemap = cache(partial(whole_sitemap, sitemap_of_docs, site))
        contents[addresses.SITEMAP] = make_sitemap
        # By default gzip stores the current time, which would make every build differ.
        contents[f"{addresses.SITEMAP}.gz"] = lambda: gzip.compress(make_sitemap(), mtime=0)
        return site_folder.with_file_list(contents, commit)

    def keys(self, site: Site) -> dict[str, str]:
        """Return for each address its key, which is a hash of all that its page or file is made from.

        A page's key also covers its frame. Addresses for which the site knows no key are left out.
        """
        frame_hashes = {address: hash_of(*parts) for address, parts in self.parts_by_address.items()}
        keys = {}
        for address in site.files:
            key = site.key_of(address)
            if key:
                keys[address] = key
        for address in site.pages:
            key = site.key_of(address)
            if key:
                frame_address = self._frame_address(site, address)
                keys[address] = key + frame_hashes[frame_address]
        return keys

    def _frame_address(self, site: Site, address: str) -> str:
        """Return the address of a page's own frame, or else that of its language's common frame."""
        if address in self.parts_by_address:
            return address
        return site.context_of(address).language.folder + COMMON_FRAME

    def _render_page(self, site: Site, address: str) -> bytes:
        """Render the page at an address, and return its frame with the placeholders filled in."""
        values = _placeholder_values(site, address)
        frame_parts = self.parts_by_address[self._frame_address(site, address)]
        html = _fill_frame(frame_parts, values)

        site_url = site.original.settings.url
        original_address = site.original_of(address)
        if site_url and original_address:
            # The page is not translated, so its canonical link and its JSON-LD have to name the original.
            own_url = addresses.url(address, site_url)
            original_url = addresses.url(original_address, site_url)
            return html.replace(own_url.encode(), original_url.encode())
        return html


def _fill_frame(frame_parts: list[bytes], values: dict[str, str]) -> bytes:
    """Return a frame's HTML with each placeholder replaced by its value.

    `frame_parts` alternates between HTML and placeholders, as in `[b"<h1>", b"sgTITLE sg", b"</h1>"]`.
    """
    page_parts = []
    for index, part in enumerate(frame_parts):
        is_placeholder = index % 2 == 1
        if is_placeholder:
            value = values[part.decode()]
            page_parts.append(value.encode(errors="xmlcharrefreplace"))
        else:
            page_parts.append(part)
    return b"".join(page_parts)


def _placeholder_values(site: Site, address: str) -> dict[str, str]:
    """Render the page at an address, and return what replaces each placeholder, in each of its spellings."""
    context = site.context_of(address)
    with template_errors_as_problems(context.dictionary.root):
        page = site.pages[address]()
        links = language_links(site, address)
    description = page.description or context.settings.description or ""
    return {
        CONTENT: page.html,
        ALTERNATES: links.alternates,
        SWITCHER: links.switcher,
        **_text_replacements(TITLE, page.title),
        **_text_replacements(DESCRIPTION, description),
        **_address_replacements(address.removeprefix(context.language.folder)),
    }


def _text_replacements(placeholder: str, text: str) -> dict[str, str]:
    """Return what replaces the placeholder of a plain text, both in HTML and within a URL."""
    text_in_url = quote(text, safe="")
    # Where the theme has put the placeholder into a URL, its space has become `%20` or `+`.
    return {placeholder: escape(text), quote(placeholder): text_in_url, quote_plus(placeholder): text_in_url}


def _address_replacements(address_in_language: str) -> dict[str, str]:
    """Return what replaces the placeholder for a page's address. For `terms/gd.html`, that is `terms/gd`."""
    page_path = addresses.url(address_in_language.removesuffix(".html"), root=None)
    return {
        ADDRESS_PLACEHOLDER: page_path,
        # Where the theme has put the address into another URL, its slash is percent-encoded too.
        quote(ADDRESS_PLACEHOLDER, safe=""): quote(page_path, safe=""),
    }


def _render_file(site: Site, address: str) -> bytes:
    """Return the bytes of a generated file that needs no frame."""
    with template_errors_as_problems(site.original.dictionary.root):
        content = site.files[address]()
    if isinstance(content, str):
        return content.encode(errors="replace")
    return content
