"""The whole site: each address, and the function that makes what is there."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from site_gen import addresses, layout
from site_gen.cache import hash_of
from site_gen.problems import Problem, capped
from site_gen.read.model import Dictionary
from site_gen.read.prose.references import foreign_markup, mistyped_mentions
from site_gen.render.context import Context
from site_gen.render.demo.browser_files import browser_files
from site_gen.render.demo.page import demo_files, demo_warnings
from site_gen.render.demo.variants import variant_files, variant_parts
from site_gen.render.model import Page, Settings
from site_gen.render.outline import Outline, outlines
from site_gen.render.public import held_back_warnings, public_runs, unwritten_outputs
from site_gen.render.recipe import Recipe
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
        """Add the pages and files of an outline, and those that the runs have given."""
        folder = outline.language.folder
        context = Context(
            outline.dictionary, outline.settings, outline.language, outline.links, runs, self.contexts.get("")
        )
        self.contexts[folder] = context
        of_runs = dict([*variant_parts(context), *browser_files(context)])
        if not context.original:
            of_runs.update([*demo_files(context), *variant_files(context)])
        context.links.add_results(context.evidence.results, of_runs)

        for address, file in (outline.files | of_runs).items():
            make_file = partial(file.make, context)
            self.files[folder + address] = (
                partial(_sanitized_svg, make_file) if is_svg(address) else make_file
            )
            self._recipes[folder + address] = file
        for address, page in outline.pages.items():
            self.pages[folder + address] = partial(_with_language_note, page.make, context)
            self._recipes[folder + address] = page

    @property
    def original(self) -> Context:
        """The context of the original language."""
        return self.contexts[""]

    def key_of(self, address: str) -> str | None:
        """Return a hash of all that the content at an address is made from, or None if that is not known."""
        recipe = self._recipes.get(address)
        if not recipe or not recipe.key or self._has_own_templates:
            return None
        return hash_of([self._shared_key, recipe.key(self.context_of(address).keys)])

    @cached_property
    def _shared_key(self) -> str:
        """A hash of what any page may depend on, which includes the pages that it can link to."""
        languages = [context.keys.shared() for context in self.contexts.values()]
        return hash_of(installation_hash(), languages, sorted(self._recipes))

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
            yield from capped(mistyped_mentions(context.dictionary))
        yield from demo_warnings(self.original)
        for name, result in self.original.evidence.results.items():
            yield from held_back_warnings(self.original.dictionary.demos[name], result)


def _with_language_note(make: Callable[[Context], Page], context: Context) -> Page:
    """Return a page. In a translation, it says once if it shows any prose in the original's language."""
    page = make(context)
    if not context.original:
        return page
    shown, _, _ = page.html.partition('<div class="previews"')
    has_note = ' untranslated"' in shown
    without_names = shown.replace(context.text.original_name, "")
    if has_note or context.text.original_lang not in without_names:
        return page
    return replace(page, html=context.templates.render("parts/untranslated.html") + page.html)


def _sanitized_svg(make: Callable[[], str | bytes]) -> bytes:
    """Call `make`, and return the SVG that it makes, sanitized."""
    content = make()
    return safe_svg(content.encode() if isinstance(content, str) else content)
