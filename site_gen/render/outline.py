"""The addresses that a site has whatever its demos give, so that links can be checked before they run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from site_gen import addresses, layout
from site_gen.problems import Problem, capped
from site_gen.read.model import Dictionary
from site_gen.render.context import Context
from site_gen.render.demo.page import demo_downloads, demo_pages, embed_pages
from site_gen.render.languages import Language, settings_for
from site_gen.render.links import Links
from site_gen.render.model import Page, Settings
from site_gen.render.pages.entries import entry_files, entry_pages
from site_gen.render.pages.feeds import feeds
from site_gen.render.pages.indexes import index_pages
from site_gen.render.pages.search_index import search_index
from site_gen.render.pages.symbols import symbol_pages
from site_gen.render.recipe import Files, Recipe

ASSETS = Path(__file__).parent / "assets"
# These functions list each language's addresses. The slowest come first, so that all cores finish together.
FILES = (feeds, search_index, entry_files, embed_pages)
PAGES = (index_pages, symbol_pages, demo_pages, entry_pages)


@dataclass(frozen=True)
class Outline:
    """The recipes of one language's pages and files, keyed by their addresses within that language."""

    dictionary: Dictionary
    settings: Settings
    language: Language
    links: Links
    pages: dict[str, Recipe[Page]]
    files: dict[str, Recipe[str | bytes]]


def outlines(dictionary: Dictionary, settings: Settings) -> list[Outline]:
    """Return the outline of the original language, and then that of each translation."""
    settings = replace(settings, author=settings.author or dictionary.credit.names or None)
    original = _outline(dictionary, settings, Language(settings.language, "", dictionary.root), None)
    translations = []
    for code, translation in dictionary.translations.items():
        language = Language(code, f"{code}/", dictionary.root)
        outline = _outline(translation, settings_for(language, settings), language, original.links)
        original.links.translations[code] = outline.links
        translations.append(outline)
    return [original, *translations]


def link_problems(dictionary: Dictionary, settings: Settings) -> Iterator[Problem]:
    """Yield the broken links and clashing addresses of all languages, apart from links to demos' files."""
    for outline in outlines(dictionary, settings):
        yield from capped(outline.links.problems())


def _outline(
    dictionary: Dictionary, settings: Settings, language: Language, original: Links | None
) -> Outline:
    pages: dict[str, Recipe[Page]] = {}
    for offer_pages in PAGES:
        pages.update(offer_pages(dictionary))
    files: dict[str, Recipe[str | bytes]] = {}
    if settings.pdf:
        from site_gen.render.paper.files import paper_files  # Typst is an extra.

        files.update(paper_files(dictionary))
    for offer_files in FILES:
        files.update(offer_files(dictionary))
    if not original:
        files.update(demo_downloads(dictionary, settings))
        files.update(_assets())
    links = Links(dictionary, settings, pages.keys() | files.keys(), original)
    return Outline(dictionary, settings, language, links, pages, files)


def _assets() -> Files:
    for file in layout.files_under(ASSETS):
        yield f"{addresses.ASSETS}/{file.relative_to(ASSETS)}", Recipe(partial(_content_of, file))


def _content_of(file: Path, _: Context) -> bytes:
    return file.read_bytes()
