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

HOVER_CARDS_START = '<div class="previews"'  # A page's hidden hover cards start with this, and stand last.
# Each note that calls a page untranslated ends its `class` in this way, as in `class="quiet untranslated"`.
LANGUAGE_NOTE_CLASS = ' untranslated"'


class Site:
    """All pages and files of all languages, each as a function that makes it, keyed by address."""

    def __init__(self, dictionary: Dictionary, settings: Settings, runs: Runs) -> None:
        self.pages: dict[str, Callable[[], Page]] = {}
        self.files: dict[str, Callable[[], str | bytes]] = {}
        self.contexts: dict[str, Context] = {}  # The keys are the languages' folders.
        self._recipes: dict[str, Recipe[Any]] = {}
        self._has_own_templates = any(layout.paths_under(dictionary.root / layout.TEMPLATES))

        runs = public_runs(dictionary, runs)
        for outline in outlines(dictionary, settings):
            self._add_language(outline, runs)

    def _add_language(self, outline: Outline, runs: Runs) -> None:
        """Add one language's pages and files: those of its outline, and those that the runs have given."""
        original = self.contexts.get("")  # The original language is added first, and has no folder.
        context = Context(
            outline.dictionary, outline.settings, outline.language, outline.links, runs, original
        )
        self.contexts[outline.language.folder] = context

        files_of_runs = dict(_files_of_runs(context))
        context.links.record_finished_demos(
            context.evidence.results.keys(), new_addresses=files_of_runs.keys()
        )
        self._add_files(outline.files | files_of_runs, context)
        self._add_pages(outline.pages, context)

    def _add_files(self, recipes: dict[str, Recipe[str | bytes]], context: Context) -> None:
        """Add one language's files, whose recipes are keyed by their addresses within its folder."""
        for local_address, recipe in recipes.items():
            address = context.language.folder + local_address
            if is_svg(address):
                self.files[address] = partial(_make_sanitized_svg, recipe, context)
            else:
                self.files[address] = partial(recipe.make, context)
            self._recipes[address] = recipe

    def _add_pages(self, recipes: dict[str, Recipe[Page]], context: Context) -> None:
        """Add one language's pages, whose recipes are keyed by their addresses within its folder."""
        for local_address, recipe in recipes.items():
            address = context.language.folder + local_address
            self.pages[address] = partial(_make_page, recipe, context)
            self._recipes[address] = recipe

    @property
    def original(self) -> Context:
        """The context of the original language."""
        return self.contexts[""]

    def key_of(self, address: str) -> str | None:
        """Return a hash of all that the content at an address is made from, or None if that is not known."""
        if self._has_own_templates:  # A dictionary's own templates could show anything on any page.
            return None
        recipe = self._recipes.get(address)
        if not recipe or not recipe.key:
            return None
        compute_key = recipe.key
        own_key = compute_key(self.context_of(address).keys)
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
        """Return the address that an untranslated entry's page has in the original. Other pages give None.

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
    if not context.is_translation:  # A translation links to the original's copies of these.
        yield from demo_files(context)
        yield from variant_files(context)


def _make_page(recipe: Recipe[Page], context: Context) -> Page:
    """Return a page, with a note at its top if it is in a translation and shows untranslated prose."""
    page = recipe.make(context)
    if context.is_translation and _needs_language_note(page.html, context):
        note = context.templates.render("parts/untranslated.html")
        return replace(page, html=note + page.html)
    return page


def _needs_language_note(html: str, context: Context) -> bool:
    """Return whether a translation's page shows prose in the original's language, and does not say so yet."""
    visible_html, _, _hover_cards = html.partition(HOVER_CARDS_START)
    has_note = LANGUAGE_NOTE_CLASS in visible_html
    if has_note:
        return False
    # Untranslated prose is marked with `lang="en"`, say, and an untranslated name with `data-name lang="en"`.
    # A mere name needs no note, so the names' marks are removed before the search.
    prose_mark = context.text.original_lang
    name_mark = context.text.untranslated_name_attributes
    return prose_mark in visible_html.replace(name_mark, "")


def _make_sanitized_svg(recipe: Recipe[str | bytes], context: Context) -> bytes:
    """Return an SVG file, without whatever could run a script."""
    svg = recipe.make(context)
    if isinstance(svg, str):
        svg = svg.encode()
    return safe_svg(svg)
