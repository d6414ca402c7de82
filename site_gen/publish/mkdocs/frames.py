"""A frame is a page that MkDocs has themed, with placeholders. Filling one is far quicker than theming."""

import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from site_gen import addresses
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
    def taken_from(cls, folder: Path, frame_addresses: set[str], written: set[str]) -> "Frames":
        """Return the frames that MkDocs built in `folder`. The other `written` files are published as they
        are.
        """
        frames = {address: PLACEHOLDER.split((folder / address).read_bytes()) for address in frame_addresses}
        return cls(folder, frames, written - frame_addresses)

    def filled(self, site: Site, commit: str | None = None) -> site_folder.Contents:
        """Return every address of the site, each with a function that returns its bytes.

        `commit` is the commit that holds all of the site's sources, if one is known to.
        """
        files: dict[str, Callable[[], bytes]] = {a: partial(_file, site, a) for a in site.files}
        files.update({address: partial(self._page, site, address) for address in site.pages})
        files.update(
            {address: (self.folder / address).read_bytes for address in sorted(self.finished - files.keys())}
        )
        files[addresses.SITEMAP] = sitemap = partial(
            whole_sitemap, (self.folder / addresses.SITEMAP).read_text("utf-8"), site
        )
        files[f"{addresses.SITEMAP}.gz"] = lambda: gzip.compress(sitemap(), mtime=0)
        return site_folder.with_file_list(files, commit)

    def _page(self, site: Site, address: str) -> bytes:
        """Render the page at an address, and return its frame with the placeholders filled in."""
        context = site.context_of(address)
        with template_errors_as_problems(context.dictionary.root):
            page = site.pages[address]()
            alternates, switcher = language_links(site, address)
        texts = {"TITLE": page.title, "DESCRIPTION": page.description or context.settings.description or ""}
        stem = addresses.url(address.removeprefix(context.language.folder).removesuffix(".html"), "")
        values = {CONTENT: page.html, ALTERNATES: alternates, SWITCHER: switcher, "sgFOLDER/sgPAGE": stem}
        values["sgFOLDER%2FsgPAGE"] = quote(stem, safe="")

        def value_of(placeholder: str) -> str:
            if placeholder in values:
                return values[placeholder]
            text = texts["TITLE" if "TITLE" in placeholder else "DESCRIPTION"]
            return escape(text) if " " in placeholder else quote(text, safe="")

        parts = list(self.by_address.get(address) or self.by_address[context.language.folder + COMMON])
        parts[1::2] = (value_of(part.decode()).encode(errors="xmlcharrefreplace") for part in parts[1::2])
        html, root = b"".join(parts), site.original.settings.url
        if root and (original := site.original_of(address)):
            # The canonical link and the page's own record then name the original, which has the same text.
            return html.replace(addresses.url(address, root).encode(), addresses.url(original, root).encode())
        return html


def _file(site: Site, address: str) -> bytes:
    """Return the bytes of a generated file that needs no frame."""
    with template_errors_as_problems(site.original.dictionary.root):
        content = site.files[address]()
    return content.encode(errors="replace") if isinstance(content, str) else content
