"""A checked dictionary: what `read` hands to the later steps."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from site_gen import layout
from site_gen.limits import Limits
from site_gen.problems import Place, Problem
from site_gen.read.bibliography import Works
from site_gen.read.credit import Credit
from site_gen.read.history import History
from site_gen.read.latex_record import Record
from site_gen.read.names import Names
from site_gen.read.prose import Prose
from site_gen.read.script import Script
from site_gen.read.symbols import Symbol
from site_gen.read.text import Text
from site_gen.tex.typesetter import Typesetter


@dataclass(frozen=True)
class Policy:
    """What a demo may reach beyond its inputs."""

    reads: tuple[str, ...] = ()
    network: bool = False
    local_port: int | None = None  # `verify` serves the inputs there.

    def paths(self) -> list[str]:
        return [os.path.expanduser(path) for path in self.reads]


@dataclass(frozen=True)
class Demo:
    name: str
    path: str  # This is the script's path in the dictionary.
    title: Prose | None
    script: Script
    inputs: dict[str, bytes] = field(repr=False)  # They are named by their paths from the script.
    limits: Limits
    policy: Policy
    varies: frozenset[str]  # The blocks of these names may give other output in each run.
    outputs: tuple[Text, ...]  # These patterns name the written files that the site offers.
    entries: tuple[str, ...]  # The entries with these keys list it, and the first one owns it.

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def readers_folder(self) -> str:
        """Where a download works, below the reader's own folder, so that no ../input lands above that."""
        return self.folder if any(path.startswith("../") for path in self.inputs) else ""

    def readers_path(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.readers_folder, path))


@dataclass(frozen=True)
class Claim:
    text: Prose
    check: Text


@dataclass(frozen=True, eq=False)
class Entry:
    key: str
    place: Place
    name: Prose
    plural: Prose | None
    synonyms: tuple[Prose, ...]
    topic: Prose | None
    abstract: Prose | None
    description: Prose
    see_also: tuple[Text, ...]
    claims: tuple[Claim, ...]
    demos: tuple[str, ...]  # These are their names.
    is_draft: bool = False
    former_keys: tuple[Text, ...] = ()

    def is_public(self, with_drafts: bool) -> bool:
        """Return whether the entry gets a page. Only then do its demos and their options count."""
        return with_drafts or not self.is_draft

    def labels(self) -> Iterator[Prose]:
        yield from filter(None, [self.name, self.plural, *self.synonyms, self.topic])

    def texts(self) -> Iterator[Prose]:
        """All its Markdown, in the order of the page."""
        yield from filter(None, [self.abstract, self.description, *(claim.text for claim in self.claims)])

    # A preview asks every entry for the following after each edit, so they are worked out once.

    @cached_property
    def aliases(self) -> tuple[Text, ...]:
        return tuple(alias.text for alias in (self.plural, *self.synonyms) if alias)

    @cached_property
    def link_targets(self) -> frozenset[str]:
        return frozenset(inset.token.content for prose in self.texts() for inset in prose.find("term"))

    @cached_property
    def kinds_of_insets(self) -> frozenset[str]:
        texts = [*self.labels(), *self.texts()]
        may_quote = ["value"] * any("{{" in prose.text for prose in texts)  # A formula can hold a value too.
        return frozenset([*(inset.token.type for prose in texts for inset in prose.insets), *may_quote])

    @property
    def has_pictures(self) -> bool:
        return "image" in self.kinds_of_insets


@dataclass(frozen=True)
class LearningPath:
    id: str
    place: Place
    title: Prose
    introduction: Prose | None
    terms: tuple[Text, ...]


@dataclass(frozen=True)
class Dictionary:
    """The original, or one of its translations."""

    root: Path
    entries: dict[str, Entry]  # These get a page.
    drafts: dict[str, Entry]  # These do not, so links to them are plain words.
    demos: dict[str, Demo]
    paths: dict[str, LearningPath]
    names: Names
    works: Works
    typesetter: Typesetter
    macros: str  # This is the text of macros.tex.
    history: History
    figures: dict[str, bytes] = field(default_factory=dict, repr=False)  # Those in use, by path in figures/.
    symbols: tuple[Symbol, ...] = ()
    backlinks: dict[str, set[str]] = field(default_factory=dict, repr=False)  # These keys link to each key.
    credit: Credit = field(default_factory=Credit)  # Only the original has one.
    original: "Dictionary | None" = field(default=None, repr=False)
    translations: dict[str, "Dictionary"] = field(default_factory=dict, repr=False)  # Keys are languages.
    latex_records: dict[str, Record] = field(default_factory=dict, repr=False)  # Keys are folders.
    unused_scripts: tuple[str, ...] = ()
    warnings: tuple[Problem, ...] = ()  # They are printed, and fail nothing.
    other_sources: tuple[Path, ...] = ()  # A change here matters as one in `layout.SOURCES` does.

    def entry(self, key: str) -> Entry:
        """Also a draft, or the original of an entry that is not translated."""
        entry = self.entries.get(key) or self.drafts.get(key)
        return self.original.entry(key) if self.original and not entry else entry or self.entries[key]

    def author_of(self, prose: Prose) -> "Dictionary":
        """The language in whose files a text stands. Its macros apply, wherever the text is shown."""
        is_inherited = self.original and not prose.text.place.path.startswith(f"{layout.TRANSLATIONS}/")
        return self.original if self.original and is_inherited else self

    def texts(self, with_inset: str | None = None) -> Iterator[Prose]:
        """All text that is parsed. `with_inset` passes over entries that have no such inset."""
        for entry in self.entries.values():
            if not with_inset or with_inset in entry.kinds_of_insets:
                yield from entry.labels()
                yield from entry.texts()
        for path in self.paths.values():
            yield from filter(None, [path.title, path.introduction])
        for symbol in self.symbols:
            yield from symbol.texts()
        for demo in () if self.original else self.demos.values():
            yield from filter(None, [demo.title])
