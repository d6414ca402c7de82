"""The keys of one language's pages. A build does not make a page again while its key stays the same.

A key has to cover all that its page is made from, apart from what `Keys.shared` covers for every page. Keys
are declared here by hand, since tracing what a page reads would miss whatever a cached function has read
earlier. `tests/publish/test_keys.py` checks that no part of a key can be left out.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property

from site_gen import addresses
from site_gen.cache import hash_of
from site_gen.read.demos.parameters import Choice
from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.captions import image_address, is_table
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.syntax import VALUE
from site_gen.read.translations import outdated_keys
from site_gen.render.languages import Language
from site_gen.render.model import Settings
from site_gen.render.prose.evidence import Evidence
from site_gen.render.prose.summary import referred_entry
from site_gen.render.source_link import source_link
from site_gen.run.result import Result


class ContentHashes:
    """The hashes of texts and of runs. All languages share them, since most show some original texts."""

    def __init__(self, evidence: Evidence, variants: Mapping[str, Mapping[Choice, Result]]) -> None:
        self._demos = evidence.dictionary.demos
        self._finished_runs = evidence.results
        self._variants = variants
        self._hash_by_text_and_file: dict[tuple[str, str], str] = {}
        self._run_hash_by_demo_name: dict[str, str | None] = {}

    def of_run(self, demo_name: str) -> str | None:
        """Return a hash of a demo's script and runs, or None if the demo has not run to its end."""
        if demo_name not in self._run_hash_by_demo_name:
            self._run_hash_by_demo_name[demo_name] = self._hash_run(demo_name)
        return self._run_hash_by_demo_name[demo_name]

    def of_text(self, prose: Prose | None) -> str | None:
        """Return a hash of a text, of its file's path, and of the runs that it quotes.

        The path counts because it tells which language the text is in.
        """
        if prose is None:
            return None
        text = prose.text  # This subclass of `str` also knows the place at which it was written.
        text_and_file = (text, text.place.path)
        if text_and_file not in self._hash_by_text_and_file:
            run_hashes = [self.of_run(name) for name in _quoted_demos(prose)]
            self._hash_by_text_and_file[text_and_file] = hash_of([text_and_file, run_hashes])
        return self._hash_by_text_and_file[text_and_file]

    def _hash_run(self, name: str) -> str | None:
        """Return a hash of a demo's script, its runs, and the options that decide how a page shows them.

        Return None if the demo has not run to its end. A run's id also covers its inputs and its environment.
        """
        default_run = self._finished_runs.get(name)
        if default_run is None:
            return None
        demo = self._demos[name]
        variants = self._variants.get(name, {})
        run_ids = [result.run_id for result in (default_run, *variants.values())]
        return hash_of(demo.script.digest, run_ids, demo.outputs, sorted(demo.varies))


class Keys:
    """Computes keys. A key is any value whose `repr` is the same in each process."""

    def __init__(
        self,
        dictionary: Dictionary,
        settings: Settings,
        language: Language,
        evidence: Evidence,
        hashes: ContentHashes,
    ) -> None:
        self.dictionary = dictionary
        self._settings = settings
        self._language = language
        self._evidence = evidence
        self._text_hash = hashes.of_text
        self._run_hash = hashes.of_run
        # These two hashes are cached, because the keys of several pages and files need each of them.
        self._summary_hash = cache(self._hash_summary)
        self._entry_hash = cache(self._hash_entry)

    def shared(self) -> object:
        """Return the inputs that any page may show. A change in one of them has every page made again.

        That holds for the pages of all languages, so a translation's pages may show the original's names.
        """
        return [
            self._configuration(),
            self._catalogs(),
            self._macros(),
            self._bibliography(),
            self._entry_names(),
        ]

    def of_shared_only(self) -> object:
        """Return the key of a page that shows nothing but what `shared` covers."""
        return ()

    def of_entry(self, key: str) -> object:
        """Return the key of an entry's Markdown, PDF and LaTeX."""
        return self._entry_hash(key)

    def of_entry_page(self, entry_key: str) -> object:
        """Return the key of an entry's HTML page: the entry's hash, and the URL of its link "Source".

        The URL is a part of its own because the PDF, which shares the hash, does not show that link.
        """
        entry = self.dictionary.entries[entry_key]
        source_url = source_link(entry, self.dictionary, self._settings)
        return self._entry_hash(entry_key), source_url

    def of_backlinks(self, entry_key: str) -> object:
        """Return the key of the page that lists the links to an entry."""
        return sorted(self.dictionary.backlinks.get(entry_key, ()))

    def of_demo(self, name: str) -> object:
        """Return the key of a demo's pages and downloads."""
        uses_in_prose = self._uses_in_prose(name)
        # The paths of all demos count, because one notebook can link to another by its path.
        return [self._key_part_for_demo(name), uses_in_prose, self._demo_paths_hash]

    def of_gallery(self) -> object:
        """Return the key of the page that shows every demo."""
        return [self._key_part_for_demo(name) for name in self.dictionary.demos]

    def of_summaries(self) -> object:
        """Return the key of a page that has the summary of every entry."""
        return [self._summary_hash(key) for key in self.dictionary.entries]

    def of_texts(self) -> object:
        """Return the key of a file that has the whole text of every entry."""
        return [self._entry_file(entry) for entry in self.dictionary.entries.values()]

    def of_own_texts(self) -> object:
        """Return the key of a file that has the summary and text of each entry that is in this language."""
        own_entries = self.dictionary.own_entries.values()
        return [(self._summary_hash(entry.key), self._entry_file(entry)) for entry in own_entries]

    def of_paths(self) -> object:
        """Return the key of a file that lists the learning paths with their entries."""
        paths = self.dictionary.paths.values()
        return [(path.id, self._text_hash(path.title), path.terms) for path in paths]

    def of_link_counts(self) -> object:
        """Return the key of a file that orders the entries by how many others link to each."""
        backlinks = self.dictionary.backlinks
        return [len(backlinks.get(key, ())) for key in self.dictionary.entries]

    def of_demo_and_docs_pages(self) -> object:
        """Return the part of the search index's key that covers the demos' pages and the pages in docs/."""
        demo_parts: list[object] = []
        for demo in self.dictionary.demos.values():
            demo_parts.append((demo.script.docstring, self._text_hash(demo.title), demo.entries))
            for block in demo.script.blocks:
                demo_parts.append((block.caption, block.code_visibility, block.output_visibility))
        document_sources = [document.markdown for document in self._settings.documents]
        return demo_parts, document_sources

    @cached_property
    def _demo_paths_hash(self) -> str:
        """A hash of the file paths of all demos."""
        return hash_of([demo.path for demo in self.dictionary.demos.values()])

    def _configuration(self) -> object:
        """Return the settings and the logo's content, but not the Markdown of the pages in docs/."""
        settings = self._settings
        documents = tuple(replace(document, markdown=None) for document in settings.documents)
        # A key is hashed by its `repr`, and the `repr` of the settings leaves out the logo's content.
        logo_content = settings.pdf_logo.content if settings.pdf_logo else None
        return replace(settings, documents=documents), logo_content

    def _catalogs(self) -> object:
        """Return the .po files that translate the site's own words."""
        return self._language.catalog_sources

    def _macros(self) -> object:
        return self.dictionary.macros

    def _bibliography(self) -> object:
        """Return the works that entries can cite, and how the dictionary itself is cited."""
        return list(self.dictionary.works.values()), self.dictionary.credit

    def _entry_names(self) -> object:
        """Return all that decides where a link leads, how it reads, and where an index lists an entry."""
        entries_and_drafts = [*self.dictionary.entries.values(), *self.dictionary.drafts.values()]
        key_parts = []
        for entry in entries_and_drafts:
            labels = [entry.name, entry.plural, entry.topic, *entry.synonyms]
            label_hashes = [self._text_hash(label) for label in labels]
            is_untranslated = entry.key in self.dictionary.untranslated_keys
            sort_text = entry.sort  # An index sorts by this text in place of the name.
            key_parts.append(
                (entry.key, label_hashes, sort_text, entry.demos, entry.is_draft, is_untranslated)
            )
        return key_parts

    def _hash_entry(self, key: str) -> str:
        """Return a hash of an entry, and of all else that its page shows beside it."""
        entry = self.dictionary.entries[key]
        parts = [
            self._entry_file(entry),
            self._dates(entry),
            self._paths_through(key),
            self.of_backlinks(key),
            self._hover_card_hashes(entry),
            self._demos_shown(entry),
        ]
        return hash_of(parts)

    def _entry_file(self, entry: Entry) -> object:
        """Return the part of a key that covers an entry's file: its path, prose, claims and `see_also`."""
        abstract = self._text_hash(entry.abstract)
        description = self._text_hash(entry.description)
        claims = [(self._text_hash(claim.text), claim.check) for claim in entry.listed_claims]
        return entry.place.path, abstract, description, claims, entry.see_also

    def _dates(self, entry: Entry) -> object:
        """Return when an entry was last committed, and whether it is an outdated translation."""
        changed_at = self.dictionary.history.time_of(entry.place.path)
        is_outdated_translation = entry.key in self._outdated_translation_keys
        return changed_at, is_outdated_translation

    @cached_property
    def _outdated_translation_keys(self) -> frozenset[str]:
        return outdated_keys(self.dictionary)

    def _paths_through(self, key: str) -> object:
        """Return a hash of each learning path that an entry is on."""
        return self._path_hashes_by_entry.get(key)

    @cached_property
    def _path_hashes_by_entry(self) -> dict[str, list[str]]:
        """The hashes of the learning paths that each entry is on, keyed by the entry's key."""
        path_hashes = defaultdict(list)
        for path in self.dictionary.paths.values():
            path_hash = hash_of(path.id, self._text_hash(path.title), path.terms)
            for link_target in path.terms:
                key = self.dictionary.key_meant_by(link_target)
                path_hashes[key].append(path_hash)
        return path_hashes

    def _hover_card_hashes(self, entry: Entry) -> list[str]:
        """Return a hash of the summary of each entry that this one links to, or that links to this one."""
        dictionary = self.dictionary
        neighbour_keys = dictionary.linked_keys(entry)
        neighbour_keys.update(dictionary.key_meant_by(name) for name in entry.see_also)
        neighbour_keys.update(dictionary.backlinks.get(entry.key, ()))
        return [self._summary_hash(key) for key in sorted(neighbour_keys)]

    def _hash_summary(self, key: str) -> str:
        """Return a hash of the texts that an entry's summary is taken from."""
        entry = self.dictionary.entry(key)
        texts = [entry.abstract or entry.description]
        other_entry = referred_entry(entry, self.dictionary)
        if other_entry:
            # An entry that only says "See [[other]]." borrows a sentence. It looks for one in the text that
            # the other's summary is taken from, and then in the other's whole description.
            texts.append(other_entry.abstract or other_entry.description)
            texts.append(other_entry.description)
        return hash_of([self._text_hash(text) for text in texts])

    def _demos_shown(self, entry: Entry) -> list[object]:
        """Return the part of a key that covers an entry's own demos, and those whose pictures it shows."""
        names = list(entry.demos)
        if entry.has_pictures:
            names += _demos_pictured_in(entry)
        # The author typed these names, so one may belong to a demo that is missing or could not be read.
        readable_demo_names = [name for name in names if name in self.dictionary.demos]
        return [self._key_part_for_demo(name) for name in readable_demo_names]

    def _key_part_for_demo(self, name: str) -> object:
        """Return what any page can show of a demo: its runs, its title and the entries that list it."""
        demo = self.dictionary.demos[name]
        return self._run_hash(name), self._text_hash(demo.title), demo.entries

    def _uses_in_prose(self, name: str) -> object:
        """Return which of a demo's values, tables and checks the dictionary's prose refers to."""
        evidence = self._evidence
        cited_checks = [(claim.cited_words, cited.check) for claim, cited in evidence.claims_on(name)]
        return [
            evidence.quotations_of(name),
            evidence.tables_of(name),
            evidence.named_checks(name),
            cited_checks,
        ]


def _quoted_demos(prose: Prose) -> Iterator[str]:
    """Yield the name of the demo behind each `{{ demo.variable }}` and each CSV table in a text."""
    for quoted_value in VALUE.finditer(prose.text):
        yield quoted_value["demo"]
    # A table is written as an image in a demo's output folder, as in `![](gd-files/loss.csv)`.
    may_have_table = f"-{addresses.OUTPUT_FOLDER}/" in prose.text
    if not may_have_table:  # This quick test saves parsing the text.
        return
    for image in prose.find("image"):
        if is_table(image.token):
            yield addresses.demo_owning(image_address(image.token))


def _demos_pictured_in(entry: Entry) -> Iterator[str]:
    """Yield the name of the demo behind each picture that an entry takes from a demo."""
    for prose in entry.texts():
        for image in prose.find("image"):
            address = image_address(image.token)
            if addresses.is_in_demo_folder(address):
                yield addresses.demo_owning(address)
