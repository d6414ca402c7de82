"""All that the theme has to know of a site. A preview themes again only when this changes."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from site_gen import addresses
from site_gen.publish.mkdocs.frames import COMMON_FRAME
from site_gen.render.pages.indexes import menu
from site_gen.render.site import Site

# The name of a page's file, such as `gd.md` or `caf%C3%A9.html`.
PAGE_FILE_NAME = re.compile(r"(?<![\w%+-])(?P<stem>(?:[\w%+-]|[^\x00-\x7f]){1,255})\.(?:md|html)\b")


@dataclass(frozen=True)
class ThemePlan:
    """The frames, menus, feeds and titles that MkDocs needs to theme a site."""

    frame_addresses: frozenset[str]
    menus: dict[str, dict[str, str]]  # For each language's folder, the header's words by their addresses.
    has_feed: dict[str, bool]  # For each language's folder, whether that language has a feed.
    titles: dict[str, str]  # `nav` shows these titles where it gives a page none of its own.

    @classmethod
    def of(cls, site: Site, config_text: str) -> "ThemePlan":
        """Return the plan for a site. `config_text` is the text of mkdocs.yml and the files it inherits from.

        A page gets a frame of its own if the theme or a hand-written file has to know that it exists.
        """
        frame_addresses = _mentioned_pages(site, config_text)
        menus = {}
        home_titles = {}
        for folder, context in site.contexts.items():
            menus[folder] = {folder + address: label for address, label in menu(context).items()}
            home_titles[folder + addresses.HOME] = context.settings.name
            frame_addresses |= {*menus[folder].keys(), folder + addresses.HOME, folder + COMMON_FRAME}

        other_titles = _titles_for_nav(site, frame_addresses - home_titles.keys(), config_text)
        has_feed = {folder: (folder + addresses.FEED) in site.files for folder in site.contexts}
        return cls(frozenset(frame_addresses), menus, has_feed, titles=home_titles | other_titles)


def _titles_for_nav(site: Site, page_addresses: set[str], config_text: str) -> dict[str, str]:
    """Return the title of each of these pages by its address, but only if mkdocs.yml names the page.

    Finding a title means rendering the whole page, so this is done only where `nav` may need it.
    """
    titles = {}
    for address in page_addresses:
        path_in_nav = address.removesuffix("html") + "md"  # `nav` writes terms/gd.html as terms/gd.md.
        if path_in_nav in config_text:
            render_page = site.pages[address]
            titles[address] = render_page().title
    return titles


def _mentioned_pages(site: Site, config_text: str) -> set[str]:
    """Return the addresses of our pages whose file names occur in mkdocs.yml or in a page of docs/."""
    stems = set(_stems_in(config_text))
    for document in site.original.settings.documents:
        stems |= _stems_in(document.markdown or "")
    address_endings = tuple(f"/{stem}.html" for stem in stems)
    return {address for address in site.pages if address.endswith(address_endings)}


@lru_cache(maxsize=5_000)
def _stems_in(text: str) -> frozenset[str]:
    """Return the stems of the .md and .html file names in a text. `[see](terms/gd.md)` gives `{"gd"}`."""
    return frozenset(unquote(file_name["stem"]) for file_name in PAGE_FILE_NAME.finditer(text))
