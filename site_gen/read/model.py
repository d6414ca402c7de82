"""A checked dictionary: what `read` hands to the later steps."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from site_gen import layout
from site_gen.limits import Limits, Policy
from site_gen.problems import Place, Problem
from site_gen.read.citations.bibliography import Works
from site_gen.read.demos.script import Script
from site_gen.read.history import History
from site_gen.read.import_record import ImportRecord
from site_gen.read.latex_origins import Origins
from site_gen.read.prose.names import Names
from site_gen.read.prose.parsed import Excerpt, Prose
from site_gen.read.yaml.credit import Credit
from site_gen.read.yaml.symbols import Symbol
from site_gen.read.yaml.text import Text
from site_gen.tex.typesetter import Typesetter


@dataclass(frozen=True)
class DemoDefaults:
    """The options of mkdocs.yml that apply to every demo."""

    folder: str = layout.DEMOS  # The folder of the scripts, as a normalized path from the dictionary's root.
    inputs: tuple[Text, ...] = ()  # The inputs of every demo, as paths from that folder.
    limits: Limits = field(default_factory=Limits)
    packages: tuple[Text, ...] = ()  # Every demo without a header of its own needs these.

    def common_ancestor(self, root: Path) -> Path:
        """Return the nearest folder that holds both `root` and the demos. Scripts and inputs lie below it."""
        demos_folder = os.path.normpath(root / self.folder)
        return Path(os.path.commonpath([root, demos_folder]))


@dataclass(frozen=True)
class Demo:
    """A script that entries list, with its options and the contents of its inputs."""

    name: str
    path: str  # The script's path in the dictionary.
    listed_path: str  # The script's path as an entry lists it, from the folder of the demos.
    title: Prose | None
    script: Script
    inputs: dict[str, bytes] = field(repr=False)  # The contents, keyed by path from the script.
    limits: Limits
    policy: Policy
    varies: frozenset[str]  # The blocks of these names may give other output in each run.
    outputs: tuple[Text, ...] | None  # These patterns name the written files that the site offers.
    entries: tuple[str, ...]  # The keys of the entries that list the demo. The first is its owner.
    has_options: bool  # Whether its owner lists it with options, beside which another one can be written.
    items: tuple[str, ...] = ()  # The texts quote these items and attributes of the script's variables.

    @property
    def folder(self) -> str:
        """The script's folder, as a path from the dictionary's root."""
        return posixpath.dirname(self.path)

    @property
    def run_folder(self) -> str:
        """The script's folder without any leading `../`, so that `../demos/ml` gives `demos/ml`.

        A run and a download put the script at this path inside a folder of their own.
        """
        # Nothing lies above "/", so `normpath` drops each `../` that follows it.
        absolute_path = posixpath.normpath(f"/{self.folder}")
        return absolute_path.removeprefix("/")

    @property
    def download_folder(self) -> str:
        """The script's folder inside a reader's download, or "" if the script lies at the top.

        An input such as `../data.csv` needs the script in a subfolder, or it would lie outside the download.
        """
        has_input_above = any(path.startswith("../") for path in self.inputs)
        return self.run_folder if has_input_above else ""

    def download_path(self, relative_path: str) -> str:
        """Return where a file lies in a reader's download, given its path from the script's folder."""
        return posixpath.normpath(posixpath.join(self.download_folder, relative_path))


@dataclass(frozen=True)
class Claim:
    """A statement in an entry, and words from the name of the check that backs it."""

    text: Prose
    check: Text

    @property
    def is_inline(self) -> bool:
        """Whether the claim stands inside the entry's text, and not under `claims`."""
        return isinstance(self.text, Excerpt)

    @property
    def cited_words(self) -> str:
        """The words of `check`, with single spaces between them, as a check's name has."""
        return " ".join(self.check.split())


@dataclass(frozen=True, eq=False)
class Entry:
    """One term of the dictionary, in one language."""

    key: str
    place: Place
    name: Prose
    plural: Prose | None
    synonyms: tuple[Prose, ...]
    topic: Prose | None
    abstract: Prose | None
    description: Prose
    see_also: tuple[Text, ...]
    listed_claims: tuple[Claim, ...]  # The claims of the field `claims`.
    demos: tuple[str, ...]  # The names of the entry's demos.
    is_draft: bool = False
    former_keys: tuple[Text, ...] = ()
    sort: str | None = None  # The indexes sort by this text in place of the name.

    def is_public(self, with_drafts: bool) -> bool:
        """Return whether the entry gets a page. Only then do its demos and their options count."""
        return with_drafts or not self.is_draft

    def labels(self) -> Iterator[Prose]:
        """Yield the entry's one-line texts: its name, plural, synonyms and topic."""
        yield self.name
        if self.plural:
            yield self.plural
        yield from self.synonyms
        if self.topic:
            yield self.topic

    def texts(self) -> Iterator[Prose]:
        """Yield the entry's Markdown texts, in the order of the page."""
        if self.abstract:
            yield self.abstract
        yield self.description
        for claim in self.listed_claims:
            yield claim.text

    # A preview asks every entry for the following after each edit, so they are worked out once.

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        """The claims inside the abstract and the description, and then the listed ones."""
        inline_claims = []
        for prose in (self.abstract, self.description):
            if not prose or "{check" not in prose.text:  # A text without a claim need not be parsed.
                continue
            for reference in prose.find("claim"):
                check = Text.at(prose.place_of(reference), reference.token.meta["check"])
                inline_claims.append(Claim(Excerpt.of(prose, reference), check))
        return (*inline_claims, *self.listed_claims)

    @cached_property
    def aliases(self) -> tuple[Text, ...]:
        """The entry's plural and synonyms, by which links can also refer to it."""
        return tuple(alias.text for alias in (self.plural, *self.synonyms) if alias)

    @cached_property
    def reference_kinds(self) -> frozenset[str]:
        """The token types of the inline references in the entry, such as "term" and "image"."""
        kinds: set[str] = set()
        for prose in (*self.labels(), *self.texts()):
            kinds.update(reference.token.type for reference in prose.inline_references)
            if "{{" in prose.text:  # A `{{ value }}` inside a formula is no token of its own.
                kinds.add("value")
        return frozenset(kinds)

    @property
    def has_pictures(self) -> bool:
        return "image" in self.reference_kinds


@dataclass(frozen=True)
class LearningPath:
    """A list of terms to read in order."""

    id: str
    place: Place
    title: Prose
    introduction: Prose | None
    terms: tuple[Text, ...]


@dataclass(frozen=True)
class Dictionary:
    """The original, or one of its translations."""

    root: Path
    entries: dict[str, Entry]  # The entries that get a page.
    drafts: dict[str, Entry]  # The entries without a page, to which links are plain words.
    demos: dict[str, Demo]
    paths: dict[str, LearningPath]
    names: Names
    works: Works
    typesetter: Typesetter
    macros: str  # The text of macros.tex.
    history: History
    # The figures that texts refer to, keyed by path below figures/.
    figures: dict[str, bytes] = field(default_factory=dict, repr=False)
    untranslated_keys: frozenset[str] = frozenset()  # The keys of the entries that are the original's own.
    broken_keys: frozenset[str] = (
        frozenset()
    )  # In a preview, the entries of these keys are only placeholders.
    symbols: tuple[Symbol, ...] = ()
    # For each key, the keys of the entries that link to it.
    backlinks: dict[str, set[str]] = field(default_factory=dict, repr=False)
    credit: Credit = field(default_factory=Credit)  # Only the original has one.
    original: "Dictionary | None" = field(default=None, repr=False)
    translations: dict[str, "Dictionary"] = field(default_factory=dict, repr=False)  # Keys are languages.
    latex_records: dict[str, ImportRecord] = field(default_factory=dict, repr=False)  # Keys are folders.
    latex_origins: Origins = field(default_factory=dict, repr=False)  # These cover all languages.
    unused_scripts: tuple[str, ...] = ()
    warnings: tuple[Problem, ...] = ()  # Problems that are printed but do not fail a build.
    other_sources: tuple[Path, ...] = ()  # A change here matters as one in `layout.SOURCES` does.

    @cached_property
    def own_entries(self) -> dict[str, Entry]:
        """The entries that exist in this language. Feeds, PDFs and the sitemap hold only these."""
        return {key: entry for key, entry in self.entries.items() if key not in self.untranslated_keys}

    def entry(self, key: str) -> Entry:
        """Return the entry or draft with this key, or the original's if it is not translated."""
        entry = self.entries.get(key) or self.drafts.get(key)
        if entry:
            return entry
        if self.original:
            return self.original.entry(key)
        raise KeyError(key)

    def dictionary_of(self, prose: Prose) -> "Dictionary":
        """Return the dictionary in whose language a text is written: the original, or this translation."""
        return self._dictionary_at(prose.text.place)

    def _dictionary_at(self, place: Place) -> "Dictionary":
        """Return this translation if a place lies in its files, and otherwise the original."""
        is_in_translations = place.path.startswith(f"{layout.TRANSLATIONS}/")
        if self.original and not is_in_translations:
            return self.original
        return self

    def names_at(self, place: Place) -> Names:
        """Return the names by which a text at this place refers to entries.

        A text that a translation inherits uses the original's, since a name can mean another entry here.
        """
        return self._dictionary_at(place).names

    def key_meant_by(self, name: Text) -> str:
        """Return the key of the entry that a key, name or synonym means in a list such as `see_also`."""
        return self.names_at(name.place)[name]

    def linked_keys(self, entry: Entry) -> set[str]:
        """Return the keys of the entries that an entry's `[[links]]` lead to. A broken link gives none."""
        keys: set[str] = set()
        for prose in entry.texts():
            names = self.names_at(prose.text.place)
            for target in prose.link_targets:
                keys.update(names.candidates(target))
        return keys

    def texts(self, with_reference: str | None = None) -> Iterator[Prose]:
        """Yield the texts of the entries, learning paths and symbols, and the titles of the demos.

        `with_reference="image"` skips the entries that have no image, and likewise for the other kinds in
        `Entry.reference_kinds`.
        """
        for entry in self.entries.values():
            if not with_reference or with_reference in entry.reference_kinds:
                yield from entry.labels()
                yield from entry.texts()
        for path in self.paths.values():
            yield path.title
            if path.introduction:
                yield path.introduction
        for symbol in self.symbols:
            yield from symbol.texts()
        is_original = self.original is None
        if is_original:  # A translation shares the original's demos, and has no titles of its own for them.
            yield from (demo.title for demo in self.demos.values() if demo.title)
