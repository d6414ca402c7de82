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
COMMON = "sgFOLDER/sgPAGE.html"
PLACEHOLDER = re.compile(
    rb"(sg(?:TITLE|DESCRIPTION)(?: |%20|\+)sg|sg(?:CONTENT|ALTERNATES|SWITCHER)sg|sgFOLDER(?:/|%2F)sgPAGE)"
)


@dataclass
class Frames:
    """What MkDocs has built: the frames, and the hand-written pages and the theme's files as they are."""

    folder: Path
    by_address: dict[str, list[bytes]]  # Every second part of a frame is a placeholder.
    finished: set[str]
    # The `TemporaryDirectory`, which is deleted when nothing refers to it any more.
    temporary_folder: object = None

    @classmethod
    def taken_from(cls, folder: Path, frame_addresses: set[str], built: set[str]) -> "Frames":
        """Return the frames that MkDocs built in `folder`. Its other files are published as they are."""
        frames = {address: PLACEHOLDER.split((folder / address).read_bytes()) for address in frame_addresses}
        return cls(folder, frames, built - frame_addresses)

    def filled(self, site: Site, commit: str | None = None) -> site_folder.Contents:
        """Return every address of the site, each with a function that returns its bytes.

        `commit` is the commit that holds all of the site's sources, if one is known to.
        """
        contents: dict[str, Callable[[], bytes]] = {}
        for address in site.files:
            contents[address] = partial(_file, site, address)
        for address in site.pages:
            contents[address] = partial(self._page, site, address)
        for address in sorted(self.finished - contents.keys()):
            contents[address] = (self.folder / address).read_bytes
        sitemap_of_docs = (self.folder / addresses.SITEMAP).read_text("utf-8")
        sitemap = cache(partial(whole_sitemap, sitemap_of_docs, site))
        contents[addresses.SITEMAP] = sitemap
        contents[f"{addresses.SITEMAP}.gz"] = lambda: gzip.compress(sitemap(), mtime=0)
        return site_folder.with_file_list(contents, commit)

    def keys(self, site: Site) -> dict[str, str]:
        """Return the key of each page and file that has one. A page's key also covers its frame."""
        frame_hashes = {address: hash_of(*parts) for address, parts in self.by_address.items()}
        keys = {}
        for address in site.files:
            if key := site.key_of(address):
                keys[address] = key
        for address in site.pages:
            if key := site.key_of(address):
                keys[address] = key + frame_hashes[self._frame_address(site, address)]
        return keys

    def _frame_address(self, site: Site, address: str) -> str:
        """Return the address of a page's own frame, or else that of its language's common frame."""
        return address if address in self.by_address else site.context_of(address).language.folder + COMMON

    def _page(self, site: Site, address: str) -> bytes:
        """Render the page at an address, and return its frame with the placeholders filled in."""
        values = _placeholder_values(site, address)
        parts = list(self.by_address[self._frame_address(site, address)])
        placeholders = parts[1::2]
        parts[1::2] = (values[name.decode()].encode(errors="xmlcharrefreplace") for name in placeholders)
        html = b"".join(parts)
        site_url = site.original.settings.url
        original = site.original_of(address)
        if site_url and original:
            # The canonical link and the page's own record then name the original, which has the same text.
            own_url = addresses.url(address, site_url)
            return html.replace(own_url.encode(), addresses.url(original, site_url).encode())
        return html


def _placeholder_values(site: Site, address: str) -> dict[str, str]:
    """Render the page at an address, and return what replaces each placeholder, in each of its spellings."""
    context = site.context_of(address)
    with template_errors_as_problems(context.dictionary.root):
        page = site.pages[address]()
        alternates, switcher = language_links(site, address)
    values = {CONTENT: page.html, ALTERNATES: alternates, SWITCHER: switcher}
    description = page.description or context.settings.description or ""
    for placeholder, text in ((TITLE, page.title), (DESCRIPTION, description)):
        values[placeholder] = escape(text)
        # The theme has put such a placeholder into a URL.
        values[quote(placeholder)] = values[quote_plus(placeholder)] = quote(text, safe="")
    stem = address.removeprefix(context.language.folder).removesuffix(".html")
    values["sgFOLDER/sgPAGE"] = addresses.url(stem, "")
    values["sgFOLDER%2FsgPAGE"] = quote(addresses.url(stem, ""), safe="")
    return values


def _file(site: Site, address: str) -> bytes:
    """Return the bytes of a generated file that needs no frame."""
    with template_errors_as_problems(site.original.dictionary.root):
        content = site.files[address]()
    return content.encode(errors="replace") if isinstance(content, str) else content
