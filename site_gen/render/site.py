"""The whole site: each address, and the function that makes what is there."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from site_gen import addresses, layout
from site_gen.problems import Problem, capped
from site_gen.read.model import Dictionary
from site_gen.read.prose.references import foreign_markup
from site_gen.render.context import Context
from site_gen.render.demo.page import demo_files, demo_pages, demo_warnings, embed_pages
from site_gen.render.demo.variants import variant_files, variant_parts
from site_gen.render.languages import Language, settings_for
from site_gen.render.model import Files, Page, Settings
from site_gen.render.pages.entries import entry_files, entry_pages
from site_gen.render.pages.feeds import feeds
from site_gen.render.pages.indexes import index_pages
from site_gen.render.pages.search_index import search_index
from site_gen.render.pages.symbols import symbol_pages
from site_gen.render.public import held_back_warnings, public_runs, unwritten_outputs
from site_gen.render.safe_svg import is_svg, safe_svg
from site_gen.run.runner import Runs

ASSETS = Path(__file__).parent / "assets"
# These functions list each language's addresses. The slowest come first, so that all cores finish together.
FILES = (feeds, search_index, entry_files, variant_parts, embed_pages)
PAGES = (index_pages, symbol_pages, demo_pages, entry_pages)


class Site:
    """All pages and files of all languages, each as a function that makes it, keyed by address."""

    def __init__(self, dictionary: Dictionary, settings: Settings, runs: Runs) -> None:
        runs = public_runs(dictionary, runs)
        settings = replace(settings, author=settings.author or dictionary.credit.names or None)
        self.pages: dict[str, Callable[[], Page]] = {}
        self.files: dict[str, Callable[[], str | bytes]] = {}
        self.original = Context(dictionary, settings, runs, Language(settings.language, "", dictionary.root))
        self.contexts = {"": self.original}  # The contexts, keyed by their languages' folders.
        for code, translation in dictionary.translations.items():
            language = Language(code, f"{code}/", dictionary.root)
            translated_settings = settings_for(language, settings)
            self.contexts[language.folder] = Context(
                translation, translated_settings, runs, language, self.original
            )
            self.original.links.translations[code] = self.contexts[language.folder].links
        for folder, context in self.contexts.items():
            files, pages = _files_of(context), _pages_of(context)
            context.links.addresses = files.keys() | pages.keys()
            self.files |= {folder + address: make for address, make in files.items()}
            self.pages |= {folder + address: make for address, make in pages.items()}

    def context_of(self, address: str) -> Context:
        """Return the context of the language that an address belongs to."""
        return self.contexts.get(address.partition("/")[0] + "/", self.original)

    def original_of(self, address: str) -> str | None:
        """Return the address of the original's page, if this page is that of an untranslated entry."""
        context = self.context_of(address)
        within = address.removeprefix(context.language.folder)
        key = within.removeprefix("terms/").removesuffix(".html")
        return within if key in context.dictionary.untranslated and within == addresses.entry(key) else None

    def versions(self, address: str) -> dict[Context, str]:
        """Return the addresses of a page in each language that has it."""
        within = address.removeprefix(self.context_of(address).language.folder)
        having = (context for context in self.contexts.values() if context.links.has(within))
        return {context: context.language.folder + within for context in having}

    def problems(self) -> Iterator[Problem]:
        """Yield the problems with claims, quoted values, links and outputs, skipping unfinished demos."""
        for context in self.contexts.values():
            yield from capped(context.evidence.problems())
            yield from capped(context.links.problems())
        for name, result in self.original.evidence.results.items():
            yield from unwritten_outputs(self.original.dictionary.demos[name], result)

    def warnings(self) -> Iterator[Problem]:
        """Yield the warnings about the prose of entries and demos, and about files that are not published."""
        for context in self.contexts.values():
            yield from capped(foreign_markup(context.dictionary))
        yield from demo_warnings(self.original)
        for name, result in self.original.evidence.results.items():
            yield from held_back_warnings(self.original.dictionary.demos[name], result)


def _files_of(context: Context) -> dict[str, Callable[[], str | bytes]]:
    """Return the functions that make one language's files, keyed by address within that language."""
    files: dict[str, Callable[[], str | bytes]] = {}
    if context.settings.pdf:
        from site_gen.render.paper.files import paper_files

        files.update(paper_files(context))
    files.update(file for offer in FILES for file in offer(context))
    if not context.original:
        files.update([*demo_files(context), *variant_files(context), *_assets()])
    return files | {address: partial(_sanitized_svg, files[address]) for address in filter(is_svg, files)}


def _pages_of(context: Context) -> dict[str, Callable[[], Page]]:
    """Return the functions that make one language's pages, keyed by address within that language."""
    return {
        address: partial(_with_language_note, make, context) if context.original else make
        for offer in PAGES
        for address, make in offer(context)
    }


def _with_language_note(make: Callable[[], Page], context: Context) -> Page:
    """Return a page of a translation, which says once if it shows any text in the original's language."""
    page = make()
    shown = page.html.partition('<div class="previews"')[0]
    has_note = ' untranslated"' in shown
    if has_note or context.text.original_lang not in shown:
        return page
    return replace(page, html=context.templates.render("parts/untranslated.html") + page.html)


def _sanitized_svg(make: Callable[[], str | bytes]) -> bytes:
    """Call `make`, and return the SVG that it makes, sanitized."""
    content = make()
    return safe_svg(content.encode() if isinstance(content, str) else content)


def _assets() -> Files:
    for file in layout.files_under(ASSETS):
        yield f"{addresses.ASSETS}/{file.relative_to(ASSETS)}", file.read_bytes
