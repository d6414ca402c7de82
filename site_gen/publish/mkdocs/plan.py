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

        The plan says for which pages MkDocs builds a frame, which is a themed page with placeholders.
        """
        menus = {folder: _menu_by_address(site, folder) for folder in site.contexts}
        has_feed = {folder: (folder + addresses.FEED) in site.files for folder in site.contexts}
        frame_addresses = _frame_addresses(site, menus, config_text)
        titles = _frame_titles(site, frame_addresses, config_text)
        return cls(frozenset(frame_addresses), menus, has_feed, titles)


def _menu_by_address(site: Site, language_folder: str) -> dict[str, str]:
    """Return the labels in a language's header, keyed by the address to which each links."""
    labels = menu(site.contexts[language_folder])
    return {language_folder + address_in_language: label for address_in_language, label in labels.items()}


def _frame_addresses(site: Site, menus: dict[str, dict[str, str]], config_text: str) -> set[str]:
    """Return the addresses at which MkDocs has to build a frame, which is a themed page with placeholders.

    A page gets a frame of its own if the theme or a hand-written file has to know that it exists.
    All other pages of a language share one frame, at the made-up address `COMMON_FRAME`.
    """
    frame_addresses = _mentioned_pages(site, config_text)
    for language_folder, labels_by_address in menus.items():
        frame_addresses.update(labels_by_address.keys())
        frame_addresses.add(language_folder + addresses.HOME)
        frame_addresses.add(language_folder + COMMON_FRAME)
    return frame_addresses


def _frame_titles(site: Site, frame_addresses: set[str], config_text: str) -> dict[str, str]:
    """Return by address the titles that `nav` may show. A home page's title is the name of the site."""
    home_titles = {}
    for language_folder, context in site.contexts.items():
        home_titles[language_folder + addresses.HOME] = context.settings.name
    other_addresses = {address for address in frame_addresses if address not in home_titles}
    return home_titles | _titles_for_nav(site, other_addresses, config_text)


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
