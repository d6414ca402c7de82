"""The keys of one language's pages. A build does not make a page again while its key stays the same.

A key has to cover all that its page is made from, apart from what `Keys.shared` covers for every page. Keys
are declared here by hand, since tracing what a page reads would miss whatever a cached function has read
earlier. `tests/publish/test_keys.py` checks that no part of a key can be left out.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property

from site_gen import addresses
from site_gen.cache import hash_of
from site_gen.read.demos.parameters import Choice
from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.captions import is_table
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.syntax import VALUE
from site_gen.read.translations import out_of_date
from site_gen.render.languages import Language
from site_gen.render.model import Settings
from site_gen.render.prose.evidence import Evidence
from site_gen.render.prose.summary import referred_entry
from site_gen.render.source_link import source_link
from site_gen.run.result import Result


class Keys:
    """Computes keys. A key is any value whose `repr` is the same in each process."""

    def __init__(
        self,
        dictionary: Dictionary,
        settings: Settings,
        language: Language,
        evidence: Evidence,
        variants: Mapping[str, Mapping[Choice, Result]],
    ) -> None:
        self.dictionary = dictionary
        self._settings = settings
        self._language = language
        self._evidence = evidence
        self._variants = variants
        # Many pages show the same summary or the same run, and an entry has several files.
        self._summary = cache(self._summary_hash)
        self._run = cache(self._run_hash)
        self._entry = cache(self._entry_hash)

    def shared(self) -> object:
        """Return what any page of this language may show: its settings, words, macros, works and names."""
        return [self._configuration(), self._words(), self._macros(), self._bibliography(), self._names()]

    def of_names(self) -> object:
        """Return the key of a page that shows nothing but what `shared` covers."""
        return ()

    def of_entry(self, key: str) -> object:
        """Return the key of an entry's Markdown, PDF and LaTeX."""
        return self._entry(key)

    def of_entry_page(self, key: str) -> object:
        """Return the key of an entry's page, which alone links to the source, whose line often moves."""
        entry = self.dictionary.entries[key]
        return self._entry(key), source_link(entry, self.dictionary, self._settings)

    def of_backlinks(self, key: str) -> object:
        return sorted(self.dictionary.backlinks.get(key, ()))

    def of_demo(self, name: str) -> object:
        """Return the key of a demo's pages and downloads."""
        return [self._demo(name), self._uses_of(name), self._demo_paths]

    def of_gallery(self) -> object:
        return [self._demo(name) for name in self.dictionary.demos]

    def of_summaries(self) -> object:
        """Return the key of a page that has the summary of every entry."""
        return [self._summary(key) for key in self.dictionary.entries]

    def of_texts(self) -> object:
        """Return the key of a file that has the whole text of every entry."""
        return [self._texts(entry) for entry in self.dictionary.entries.values()]

    def of_paths(self) -> object:
        """Return the key of a file that lists the learning paths with their entries."""
        return [(path.id, self._text(path.title), path.terms) for path in self.dictionary.paths.values()]

    def of_link_counts(self) -> object:
        """Return the key of a file that orders the entries by how many others link to each."""
        return [len(self.dictionary.backlinks.get(key, ())) for key in self.dictionary.entries]

    def of_original_names(self) -> object:
        """Return the key of a file of a translation that has the names of the original's entries."""
        original = self.dictionary.original
        if not original:
            return None
        names = []
        for entry in original.entries.values():
            names.append([self._text(label) for label in (entry.name, entry.plural, *entry.synonyms)])
        return names, original.macros

    def of_other_pages(self) -> object:
        """Return the key of a file that has the words of the demos' pages and of the pages in docs/."""
        demos = []
        for demo in self.dictionary.demos.values():
            blocks = [
                (block.caption, block.code_visibility, block.output_visibility)
                for block in demo.script.blocks
            ]
            demos.append((demo.script.docstring, self._text(demo.title), demo.entries, blocks))
        return demos, [document.markdown for document in self._settings.documents]

    @cached_property
    def _demo_paths(self) -> str:
        """A hash of the paths of all demos, by which one notebook can link to another."""
        return hash_of([demo.path for demo in self.dictionary.demos.values()])

    def _configuration(self) -> object:
        """Return the settings, in which the files of docs/ count only by their addresses."""
        settings = self._settings
        documents = tuple(replace(document, markdown=None) for document in settings.documents)
        logo = settings.pdf_logo.content if settings.pdf_logo else None
        return replace(settings, documents=documents), logo

    def _words(self) -> object:
        return self._language.catalog_sources

    def _macros(self) -> object:
        return self.dictionary.macros

    def _bibliography(self) -> object:
        return list(self.dictionary.works.values()), self.dictionary.credit

    def _names(self) -> object:
        """Return all that decides where a link leads, how it reads, and where an index lists an entry."""
        names = []
        for entry in (*self.dictionary.entries.values(), *self.dictionary.drafts.values()):
            labels = [self._text(label) for label in (entry.name, entry.plural, entry.topic, *entry.synonyms)]
            is_untranslated = entry.key in self.dictionary.untranslated
            names.append((entry.key, labels, entry.sort, entry.demos, entry.is_draft, is_untranslated))
        return names

    def _entry_hash(self, key: str) -> str:
        entry = self.dictionary.entries[key]
        parts = [
            self._texts(entry),
            self._dates(entry),
            self._stops_of(key),
            self.of_backlinks(key),
            self._neighbours(entry),
            self._demos_shown(entry),
        ]
        return hash_of(parts)

    def _texts(self, entry: Entry) -> object:
        """Return an entry's own words, apart from its names."""
        claims = [(self._text(claim.text), claim.check) for claim in entry.listed_claims]
        return (
            entry.place.path,
            self._text(entry.abstract),
            self._text(entry.description),
            claims,
            entry.see_also,
        )

    def _text(self, prose: Prose | None) -> object:
        """Return a text with the file that decides its language, and with the runs whose values it quotes."""
        if prose is None:
            return None
        may_quote_a_run = "{{" in prose.text or f"-{addresses.OUTPUT_FOLDER}/" in prose.text
        if not may_quote_a_run:
            return prose.text, prose.text.place.path
        quoted_runs = [self._run(value["demo"]) for value in VALUE.finditer(prose.text)]
        for image in prose.find("image"):
            if is_table(image.token):
                address = addresses.resolved(str(image.token.attrs["src"]))
                quoted_runs.append(self._run(addresses.demo_owning(address)))
        return prose.text, prose.text.place.path, quoted_runs

    def _dates(self, entry: Entry) -> object:
        return self.dictionary.history.time_of(entry.place.path), entry.key in self._out_of_date

    @cached_property
    def _out_of_date(self) -> frozenset[str]:
        return out_of_date(self.dictionary)

    def _stops_of(self, key: str) -> object:
        return self._stops.get(key)

    @cached_property
    def _stops(self) -> dict[str, list[object]]:
        """The learning paths that each entry is on, keyed by the entry's key."""
        stops: dict[str, list[object]] = {}
        for path in self.dictionary.paths.values():
            path_hash = hash_of(path.id, self._text(path.title), path.terms)
            for target in path.terms:
                stops.setdefault(self.dictionary.names[target], []).append(path_hash)
        return stops

    def _neighbours(self, entry: Entry) -> object:
        """Return the summaries of the entries that an entry links to or is used by, which its cards show."""
        keys = set(self.dictionary.backlinks.get(entry.key, ()))
        # The links of an untranslated text lead where they do in the original.
        for dictionary in filter(None, (self.dictionary, self.dictionary.original)):
            for target in (*entry.link_targets, *entry.see_also):
                keys.update(dictionary.names.candidates(target))
        return [self._summary(key) for key in sorted(keys)]

    def _summary_hash(self, key: str) -> str:
        """Return a hash of the texts that an entry's summary is taken from."""
        entry = self.dictionary.entry(key)
        texts = [entry.abstract or entry.description]
        if other := referred_entry(entry, self.dictionary):
            texts += [other.abstract or other.description, other.description]
        return hash_of([self._text(text) for text in texts])

    def _demos_shown(self, entry: Entry) -> object:
        """Return the keys of an entry's own demos, and of those whose pictures it shows."""
        names = list(entry.demos)
        if entry.has_pictures:
            for prose in entry.texts():
                pictures = [
                    addresses.resolved(str(image.token.attrs["src"])) for image in prose.find("image")
                ]
                names += map(addresses.demo_owning, filter(addresses.is_in_demo_folder, pictures))
        return [self._demo(name) for name in names if name in self.dictionary.demos]

    def _demo(self, name: str) -> object:
        demo = self.dictionary.demos[name]
        return self._run(name), self._text(demo.title), demo.entries

    def _run_hash(self, name: str) -> str | None:
        """Return a hash of a demo's script and of what is public of its runs, or None for an unknown name.

        A run's id stands for its inputs and its environment too.
        """
        if name not in self._evidence.results:
            return None
        demo = self.dictionary.demos[name]
        results = [self._evidence.results[name], *self._variants.get(name, {}).values()]
        run_ids = [result.run_id for result in results]
        return hash_of(demo.script.digest, run_ids, demo.outputs, sorted(demo.varies))

    def _uses_of(self, name: str) -> object:
        """Return the values that the texts quote of a demo, and the checks that they cite or list."""
        evidence = self._evidence
        cited = [(claim.cited_words, support.check) for claim, support in evidence.claims_on(name)]
        return evidence.quotations_of(name), cited, evidence.named_checks(name), evidence.tables_of(name)
