"""All that the theme has to know of a site. A preview themes again only when this changes."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from site_gen import addresses
from site_gen.publish.mkdocs.frames import COMMON
from site_gen.render.pages.indexes import menu
from site_gen.render.site import Site

FILE_NAME = re.compile(r"(?<![\w%+-])((?:[\w%+-]|[^\x00-\x7f]){1,255})\.(?:md|html)\b")


@dataclass(frozen=True)
class ThemePlan:
    """The frames, menus, feeds and titles that MkDocs needs to theme a site."""

    frames: frozenset[str]  # The addresses of the frames.
    menus: dict[str, dict[str, str]]  # For each language's folder, the header's words by their addresses.
    has_feed: dict[str, bool]
    titles: dict[str, str]  # `nav` shows these titles where it gives a page none of its own.

    @classmethod
    def of(cls, site: Site, config_text: str) -> "ThemePlan":
        """Return the plan for a site. `config_text` is the text of mkdocs.yml and the files it inherits from.

        A page gets a frame of its own if the theme or a hand-written file has to know that it exists.
        """
        mentioned = set(_stems_in(config_text))
        for document in site.original.settings.documents:
            mentioned |= _stems_in(document.markdown or "")
        endings = tuple(f"/{stem}.html" for stem in mentioned)
        frames = {page for page in site.pages if page.endswith(endings)}
        menus, has_feed, titles = {}, {}, {}
        for folder, context in site.contexts.items():
            menus[folder] = {folder + address: words for address, words in menu(context).items()}
            has_feed[folder] = folder + addresses.FEED in site.files
            titles[folder + addresses.HOME] = context.settings.name
            frames.update(menus[folder], [folder + addresses.HOME, folder + COMMON])
        for page in frames - titles.keys():
            is_in_nav = page.removesuffix("html") + "md" in config_text
            if is_in_nav:
                titles[page] = site.pages[page]().title
        return cls(frozenset(frames), menus, has_feed, titles)


@lru_cache(maxsize=5_000)
def _stems_in(text: str) -> frozenset[str]:
    """Return the stems of all .md and .html file names that a text mentions."""
    return frozenset(map(unquote, FILE_NAME.findall(text)))
