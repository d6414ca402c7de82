"""The addresses that a site has whatever its demos give, so that links can be checked before they run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from site_gen import addresses, layout
from site_gen.problems import Problem, limit_problems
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
FILE_LISTERS = (feeds, search_index, entry_files, embed_pages)
PAGE_LISTERS = (index_pages, symbol_pages, demo_pages, entry_pages)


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
    if not settings.author:
        cited_authors = dictionary.credit.names
        settings = replace(settings, author=cited_authors or None)
    # The original language's pages lie at the site's root, and each translation's in a folder below it.
    original_language = Language(settings.language, folder="", root=dictionary.root)
    original = _outline(dictionary, settings, original_language, original_links=None)

    translations = []
    for code, translated_dictionary in dictionary.translations.items():
        language = Language(code, folder=f"{code}/", root=dictionary.root)
        translated_settings = settings_for(language, settings)
        outline = _outline(translated_dictionary, translated_settings, language, original.links)
        original.links.translations[code] = outline.links
        translations.append(outline)
    return [original, *translations]


def link_problems(dictionary: Dictionary, settings: Settings) -> Iterator[Problem]:
    """Yield the broken links and clashing addresses of all languages, apart from links to demos' files."""
    for outline in outlines(dictionary, settings):
        yield from limit_problems(outline.links.problems())


def _outline(
    dictionary: Dictionary, settings: Settings, language: Language, original_links: Links | None
) -> Outline:
    """Return the outline of one language. `original_links` is None if that is the original language."""
    pages: dict[str, Recipe[Page]] = {}
    for list_pages in PAGE_LISTERS:
        pages.update(list_pages(dictionary))

    files: dict[str, Recipe[str | bytes]] = {}
    if settings.pdf:
        from site_gen.render.paper.files import paper_files  # This needs Typst, which is optional.

        files.update(paper_files(dictionary))
    for list_files in FILE_LISTERS:
        files.update(list_files(dictionary))
    is_original = original_links is None
    if is_original:  # The translations link to the original's downloads and assets.
        files.update(demo_downloads(dictionary, settings))
        files.update(_asset_files())

    generated_addresses = pages.keys() | files.keys()
    links = Links(dictionary, settings, generated_addresses, original_links)
    return Outline(dictionary, settings, language, links, pages, files)


def _asset_files() -> Files:
    """Yield the address and recipe of each of our own style sheets, scripts and fonts."""
    for file in layout.files_under(ASSETS):
        address = f"{addresses.ASSETS}/{file.relative_to(ASSETS)}"
        yield address, Recipe(partial(_read_asset, file))


def _read_asset(file: Path, _context: Context) -> bytes:
    """Return an asset's bytes. Every recipe is called with a context, though this one needs none."""
    return file.read_bytes()
