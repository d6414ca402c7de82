"""All that the pages of one language are made from. Each part is worked out when a page first needs it."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from site_gen import addresses
from site_gen.read.model import Dictionary
from site_gen.read.translations import outdated_keys
from site_gen.render.demo.browser_offer import browser_offer
from site_gen.render.demo.showcase import Showcases
from site_gen.render.keys import ContentHashes, Keys
from site_gen.render.languages import Language
from site_gen.render.links import Links
from site_gen.render.model import Settings
from site_gen.render.pages.collation import alphabet
from site_gen.render.pages.terms import Terms
from site_gen.render.prose.evidence import Evidence
from site_gen.render.prose.html import PageProse
from site_gen.render.prose.numbering import Numbering
from site_gen.render.prose.text import ProseText
from site_gen.render.templating import Templates
from site_gen.run.runner import Runs

FIGURES_FOLDER = addresses.figure(path="")  # The address of each file of figures/ starts with this.


class Context:
    """The dictionary, results, links and templates from which one language's pages are made.

    `original` is the context of the original language if this one is a translation.
    """

    def __init__(
        self,
        dictionary: Dictionary,
        settings: Settings,
        language: Language,
        links: Links,
        runs: Runs,
        original: "Context | None",
    ) -> None:
        self.dictionary = dictionary
        self.settings = settings
        self.language = language
        self.links = links
        self.url = links.url
        self.original = original
        self.variants = runs.variants

        def load_word_macros() -> Any:
            """Return the macros of `parts/words.txt`. The templates load only when this is first called."""
            return self.templates.words

        self.evidence = Evidence(dictionary, runs.results, is_right_to_left=language.direction == "rtl")
        self.text = ProseText(dictionary, self.evidence, links, load_word_macros)
        self.terms = Terms(self.text, alphabet(language.tag))
        if original:  # A translation shows many of the original's texts, so it shares the original's hashes.
            self.hashes: ContentHashes = original.hashes
        else:
            self.hashes = ContentHashes(self.evidence, runs.variants)
        self.keys = Keys(dictionary, settings, language, self.evidence, self.hashes)
        self.showcases = Showcases(self.terms, load_word_macros, runs.variants)

    @property
    def is_translation(self) -> bool:
        return self.original is not None

    @cached_property
    def templates(self) -> Templates:
        """This language's Jinja templates, with the variables that all of them can use."""
        original_language = self.original.language if self.original else None
        template_globals = {
            "site": self.settings,
            "terms": self.terms,
            "showcases": self.showcases,
            "browser_offer": partial(browser_offer, settings=self.settings),
            "untranslated": self.dictionary.untranslated_keys,
            "original": original_language,
            "original_lang": self.text.original_lang,
        }
        return Templates(self.dictionary.root, self.language, self.url, template_globals)

    @cached_property
    def outdated_keys(self) -> frozenset[str]:
        """The keys of the translated entries whose original text has changed since their last commit."""
        return outdated_keys(self.dictionary)

    def changed_at(self, key: str) -> datetime | None:
        """Return the time of an entry's last commit, or None if git knows of none."""
        entry_path = self.dictionary.entry(key).place.path
        return self.dictionary.history.time_of(entry_path)

    def picture(self, address: str) -> bytes:
        """Return the bytes of the picture at an address, which is a demo's output or a file of figures/."""
        showcase = self.showcases.owner_of(address)
        if showcase:
            return showcase.artifact_by_address[address].content
        path_in_figures = address.removeprefix(FIGURES_FOLDER)
        return self.dictionary.figures[path_in_figures]

    def page_prose(self) -> PageProse:
        """Return a new HTML writer for one page, whose references and figures are numbered from 1."""
        return PageProse(self.text, self.templates.inline, Numbering(self.text))

    def hover_cards(self, keys: Iterable[str]) -> Markup:
        """Return the HTML of the cards that appear when a reader points at links to these entries.

        Templates know the cards as `previews`.
        """
        render_card = self.templates.inline.preview
        unique_keys = dict.fromkeys(keys)
        cards = [render_card(self.terms[key]) for key in unique_keys]
        return Markup("\n".join(cards))
