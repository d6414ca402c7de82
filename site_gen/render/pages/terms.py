"""Entries as templates see them, and how they relate to each other."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from markupsafe import Markup

from site_gen.read.model import Entry, LearningPath
from site_gen.read.prose.parsed import Prose
from site_gen.render.pages.collation import Alphabet, Key
from site_gen.render.prose.summary import summary_of
from site_gen.render.prose.text import Piece, ProseText, as_line, as_plain


@dataclass(frozen=True)
class Label:
    """A short text that may hold math, as HTML and as plain text."""

    html: Markup
    plain: str

    @classmethod
    def of(cls, pieces: list[Piece]) -> "Label":
        return cls(as_line(pieces), as_plain(pieces))


@dataclass(frozen=True)
class Topic(Label):
    anchor: str


class Term:
    """An entry as templates see it, with its rendered labels and its related terms."""

    def __init__(self, entry: Entry, terms: "Terms") -> None:
        self.key = entry.key
        self.entry = entry
        self._terms = terms
        self._text = terms.text

    @cached_property
    def name(self) -> Label:
        return self._terms.name_label(self.entry.name, self._text.name(self.key))

    @property
    def sort_text(self) -> str:
        return self.entry.sort or self.name.plain

    @cached_property
    def sort_key(self) -> tuple[Key, str]:
        return self._terms.alphabet.key(self.sort_text), self.key

    @cached_property
    def summary(self) -> Label:
        source = self.entry.abstract or self.entry.description
        return self._terms.label(source, summary_of(self.entry, self._text))

    @cached_property
    def plain_description(self) -> str:
        return self._text.plain(self.entry.description)

    @cached_property
    def synonyms(self) -> list[Label]:
        return [self._terms.name_label(synonym) for synonym in self.entry.synonyms]

    @cached_property
    def topic(self) -> Topic | None:
        if not self.entry.topic:
            return None
        label = self._terms.name_label(self.entry.topic)
        return Topic(label.html, label.plain, self._terms.topic_anchors.get(label.plain.lower(), ""))

    @cached_property
    def uses(self) -> list["Term"]:
        """The other terms that this entry links to, in alphabetical order."""
        return self._terms.in_order(
            term for term in self._terms.named(self.entry.link_targets) if term is not self
        )

    @cached_property
    def used_by(self) -> list["Term"]:
        """The terms that link to this entry, in alphabetical order."""
        return self._terms.in_order(
            self._terms[key] for key in self._text.dictionary.backlinks.get(self.key, ())
        )

    @cached_property
    def see_also(self) -> list["Term"]:
        return self._terms.named(self.entry.see_also)

    @property
    def stops(self) -> list["Stop"]:
        return self._terms.stops.get(self.key, [])


@dataclass(frozen=True)
class Route:
    """A learning path."""

    source: LearningPath
    title: Label
    introduction: Label
    terms: list[Term]


@dataclass(frozen=True)
class Stop:
    """A term's position in a learning path, counted from 1, with its neighbours."""

    route: Route
    number: int
    previous: Term | None
    next: Term | None


class Terms(Mapping[str, Term]):
    """The terms by their keys, in alphabetical order. A term is made only when it is asked for."""

    def __init__(self, text: ProseText, alphabet: Alphabet) -> None:
        self.text = text
        self.alphabet = alphabet
        self._dictionary = text.dictionary
        self._made: dict[str, Term] = {}

    def __getitem__(self, key: str) -> Term:
        if key not in self._made:
            self._made[key] = Term(self._dictionary.entry(key), self)
        return self._made[key]

    def __contains__(self, key: object) -> bool:
        return key in self._dictionary.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._dictionary.entries)

    @cached_property
    def _keys(self) -> list[str]:
        terms = [self[key] for key in self._dictionary.entries]
        return [term.key for term in self.in_order(terms)]

    @cached_property
    def own(self) -> dict[str, Term]:
        """The terms that exist in this language, without those that only show the original's text."""
        return {key: term for key, term in self.items() if key not in self._dictionary.untranslated}

    def label(self, prose: Prose, pieces: list[Piece] | None = None) -> Label:
        """Return the label of a text, or of `pieces` taken from it. An untranslated one has `lang`."""
        label = Label.of(self.text.pieces(prose) if pieces is None else pieces)
        return Label(self.text.with_language(label.html, prose), label.plain)

    def name_label(self, name: Prose, pieces: list[Piece] | None = None) -> Label:
        """Return the label of a name or a topic, or of `pieces` taken from it."""
        label = Label.of(self.text.pieces(name) if pieces is None else pieces)
        return Label(self.text.with_language_of_name(label.html, name), label.plain)

    def in_order(self, terms: Iterable[Term]) -> list[Term]:
        return sorted(terms, key=attrgetter("sort_key"))

    def named(self, targets: Iterable[str]) -> list[Term]:
        """Return the terms that these links lead to. Drafts are left out."""
        keys = dict.fromkeys(self._dictionary.names[target] for target in targets)
        return [self[key] for key in keys if key not in self._dictionary.drafts]

    @cached_property
    def topic_anchors(self) -> dict[str, str]:
        """The HTML id of each topic, keyed by its name in lower case. C and C# get different ids."""
        topics = {entry.topic.text: entry.topic for entry in self._dictionary.entries.values() if entry.topic}
        names = {self.text.plain(topic).lower() for topic in topics.values()}
        anchors = {}
        counts = Counter[str]()
        for name in sorted(names, key=self.alphabet.key):
            anchor = _anchor(name)
            counts[anchor] += 1
            anchors[name] = anchor if counts[anchor] == 1 else f"{anchor}--{counts[anchor]}"
        return anchors

    @cached_property
    def routes(self) -> list[Route]:
        def route(path: LearningPath) -> Route:
            introduction = self.label(path.introduction) if path.introduction else Label.of([])
            return Route(path, self.label(path.title), introduction, self.named(path.terms))

        return list(map(route, self._dictionary.paths.values()))

    @cached_property
    def stops(self) -> dict[str, list[Stop]]:
        """The places at which each entry stands in learning paths, keyed by the entry's key."""
        stops = defaultdict(list)
        for route in self.routes:
            padded = [None, *route.terms, None]
            for number, term in enumerate(route.terms, start=1):
                stop = Stop(route, number, previous=padded[number - 1], next=padded[number + 1])
                stops[term.key].append(stop)
        return stops


def _anchor(topic: str) -> str:
    """Return an HTML id for a topic, without accents."""
    decomposed = unicodedata.normalize("NFKD", topic)
    without_accents = "".join(char for char in decomposed if not unicodedata.category(char).startswith("M"))
    words = re.findall(r"[\w+]+", without_accents)
    return "topic-" + "-".join(words)
