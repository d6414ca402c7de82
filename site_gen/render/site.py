"""The whole site: each address, and the function that makes what is there."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from site_gen import addresses, layout
from site_gen.cache import hash_of
from site_gen.problems import Problem, limit_problems
from site_gen.read.model import Dictionary
from site_gen.read.prose.references import foreign_markup, mistyped_mentions
from site_gen.render.context import Context
from site_gen.render.demo.browser_files import browser_files
from site_gen.render.demo.page import demo_files, demo_warnings
from site_gen.render.demo.variants import variant_files, variant_parts
from site_gen.render.model import Page, Settings
from site_gen.render.outline import Outline, outlines
from site_gen.render.public import held_back_warnings, public_runs, unwritten_outputs
from site_gen.render.recipe import Files, Recipe
from site_gen.render.safe_svg import is_svg, safe_svg
from site_gen.run.environment.interpreter import installation_hash
from site_gen.run.runner import Runs


class Site:
    """All pages and files of all languages, each as a function that makes it, keyed by address."""

    def __init__(self, dictionary: Dictionary, settings: Settings, runs: Runs) -> None:
        self.pages: dict[str, Callable[[], Page]] = {}
        self.files: dict[str, Callable[[], str | bytes]] = {}
        self.contexts: dict[str, Context] = {}  # The keys are the languages' folders.
        self._recipes: dict[str, Recipe[Any]] = {}
        # We do not know what a dictionary's own templates show, so no key could cover it.
        self._has_own_templates = any(layout.paths_under(dictionary.root / layout.TEMPLATES))

        runs = public_runs(dictionary, runs)
        for outline in outlines(dictionary, settings):
            self._add_language(outline, runs)

    def _add_language(self, outline: Outline, runs: Runs) -> None:
        """Add one language's pages and files: those of its outline, and those that the runs have given."""
        folder = outline.language.folder
        original = self.contexts.get("")  # The original language is added first, and has no folder.
        context = Context(
            outline.dictionary, outline.settings, outline.language, outline.links, runs, original
        )
        self.contexts[folder] = context

        files_of_runs = dict(_files_of_runs(context))
        context.links.add_results(context.evidence.results, files_of_runs)

        all_files = outline.files | files_of_runs
        for address, recipe in all_files.items():
            if is_svg(address):
                self.files[folder + address] = partial(_make_sanitized_svg, recipe, context)
            else:
                self.files[folder + address] = partial(recipe.make, context)
            self._recipes[folder + address] = recipe
        for address, page_recipe in outline.pages.items():
            self.pages[folder + address] = partial(_make_page, page_recipe, context)
            self._recipes[folder + address] = page_recipe

    @property
    def original(self) -> Context:
        """The context of the original language."""
        return self.contexts[""]

    def key_of(self, address: str) -> str | None:
        """Return a hash of all that the content at an address is made from, or None if that is not known."""
        recipe = self._recipes.get(address)
        if not recipe or not recipe.key or self._has_own_templates:
            return None
        context = self.context_of(address)
        own_key = recipe.key(context.keys)
        return hash_of([self._shared_key, own_key])

    @cached_property
    def _shared_key(self) -> str:
        """A hash of what any page may depend on, which includes the pages that it can link to."""
        language_keys = [context.keys.shared() for context in self.contexts.values()]
        all_addresses = sorted(self._recipes)
        return hash_of(installation_hash(), language_keys, all_addresses)

    def context_of(self, address: str) -> Context:
        """Return the context of the language that an address belongs to."""
        first_folder, _, _ = address.partition("/")
        return self.contexts.get(f"{first_folder}/", self.original)

    def original_of(self, address: str) -> str | None:
        """Return the address of the original's page if this is that of an untranslated entry, or else None.

        For example, `de/terms/gd.html` gives `terms/gd.html` while `gd` has no German text.
        """
        context = self.context_of(address)
        local_address = address.removeprefix(context.language.folder)
        key = local_address.removeprefix("terms/").removesuffix(".html")
        is_entry_page = local_address == addresses.entry(key)
        if is_entry_page and key in context.dictionary.untranslated_keys:
            return local_address
        return None

    def versions(self, address: str) -> dict[Context, str]:
        """Return the address of a page in each language that has it, keyed by that language's context."""
        own_folder = self.context_of(address).language.folder
        local_address = address.removeprefix(own_folder)
        versions = {}
        for folder, context in self.contexts.items():
            if context.links.has_address(local_address):
                versions[context] = folder + local_address
        return versions

    def problems(self) -> Iterator[Problem]:
        """Yield the problems with claims, quoted values, links and outputs, skipping unfinished demos."""
        for context in self.contexts.values():
            yield from limit_problems(context.evidence.problems())
            yield from limit_problems(context.links.problems())
        for name, result in self.original.evidence.results.items():
            yield from unwritten_outputs(self.original.dictionary.demos[name], result)

    def warnings(self) -> Iterator[Problem]:
        """Yield the warnings about the prose of entries and demos, and about files that are not published."""
        for context in self.contexts.values():
            yield from limit_problems(foreign_markup(context.dictionary))
            yield from limit_problems(mistyped_mentions(context.dictionary))
        yield from demo_warnings(self.original)
        for name, result in self.original.evidence.results.items():
            yield from held_back_warnings(self.original.dictionary.demos[name], result)


def _files_of_runs(context: Context) -> Files:
    """Yield those files of a language whose addresses are known only after the demos have run."""
    yield from variant_parts(context)
    yield from browser_files(context)
    is_translation = context.original is not None
    if not is_translation:  # A translation links to the original's copies of these.
        yield from demo_files(context)
        yield from variant_files(context)


def _make_page(recipe: Recipe[Page], context: Context) -> Page:
    """Return a page. In a translation, a note at its top says so if it shows any untranslated prose."""
    page = recipe.make(context)
    if not context.original or not _needs_language_note(page.html, context):
        return page
    note = context.templates.render("parts/untranslated.html")
    return replace(page, html=note + page.html)


def _needs_language_note(html: str, context: Context) -> bool:
    """Return whether a translation's page shows prose in the original's language, and does not say so yet."""
    visible_html, _, _ = html.partition('<div class="previews"')  # The hover cards stand last.
    has_note = ' untranslated"' in visible_html
    if has_note:
        return False
    # Untranslated prose has the attributes `original_lang`. So has a mere name, which needs no note.
    html_without_names = visible_html.replace(context.text.original_name, "")
    return context.text.original_lang in html_without_names


def _make_sanitized_svg(recipe: Recipe[str | bytes], context: Context) -> bytes:
    """Return an SVG file, without whatever could run a script."""
    svg = recipe.make(context)
    if isinstance(svg, str):
        svg = svg.encode()
    return safe_svg(svg)
