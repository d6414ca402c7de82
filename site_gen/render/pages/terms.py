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
from site_gen.read.yaml.text import Text
from site_gen.render.pages.collation import Alphabet, SortKey
from site_gen.render.prose.summary import summary_of
from site_gen.render.prose.text import Piece, ProseText, as_line, as_plain

ANCHOR_WORD = re.compile(r"[\w+]+")  # This matches "linear" or "c++".


@dataclass(frozen=True)
class Label:
    """A short text that may hold math, as HTML and as plain text."""

    html: Markup
    plain: str

    @classmethod
    def of(cls, pieces: list[Piece]) -> "Label":
        """Return the label that consists of these pieces of text and MathML."""
        return cls(html=as_line(pieces), plain=as_plain(pieces))


@dataclass(frozen=True)
class Topic(Label):
    """The name of a topic, and the HTML id of its heading in the index by topic."""

    anchor: str


class Term:
    """An entry as templates see it, with its rendered labels and its related terms."""

    def __init__(self, entry: Entry, terms: "Terms") -> None:
        self.key = entry.key
        self.entry = entry
        self._terms = terms
        self._text_converter = terms.text_converter

    @cached_property
    def name(self) -> Label:
        """The entry's name, as HTML and as plain text."""
        name_pieces = self._text_converter.name(self.key)
        return self._terms.name_label(self.entry.name, name_pieces)

    @property
    def sort_text(self) -> str:
        """The text by which indexes sort this term: the entry's field `sort`, or else its name."""
        return self.entry.sort or self.name.plain

    @cached_property
    def sort_key(self) -> tuple[SortKey, str]:
        """The key for alphabetical order. The entry's key breaks a tie between equal names."""
        return self._terms.alphabet.key(self.sort_text), self.key

    @cached_property
    def summary(self) -> Label:
        """The one sentence that stands for this entry in previews, indexes and feeds."""
        pieces = summary_of(self.entry, self._text_converter)
        # `label` needs the whole text too, to tell whether the summary is untranslated.
        summarized_text = self.entry.abstract or self.entry.description
        return self._terms.label(summarized_text, pieces)

    @cached_property
    def plain_description(self) -> str:
        return self._text_converter.plain(self.entry.description)

    @cached_property
    def synonyms(self) -> list[Label]:
        return [self._terms.name_label(synonym) for synonym in self.entry.synonyms]

    @cached_property
    def topic(self) -> Topic | None:
        """The entry's topic with the id of its heading in the index by topic, or None if it has no topic."""
        if not self.entry.topic:
            return None
        label = self._terms.name_label(self.entry.topic)
        # A topic that only a draft has is missing from the index, and so has no anchor.
        anchor = self._terms.topic_anchors.get(label.plain.lower(), "")
        return Topic(label.html, label.plain, anchor)

    @cached_property
    def uses(self) -> list["Term"]:
        """The other terms that this entry links to, in alphabetical order."""
        linked_terms = self._terms.linked_from(self.entry)
        return self._terms.in_order(term for term in linked_terms if term is not self)

    @cached_property
    def used_by(self) -> list["Term"]:
        """The terms that link to this entry, in alphabetical order."""
        linking_keys = self._text_converter.dictionary.backlinks.get(self.key, ())
        return self._terms.in_order(self._terms[key] for key in linking_keys)

    @cached_property
    def see_also(self) -> list["Term"]:
        """The terms in the entry's field `see_also`, in the author's order."""
        return self._terms.for_targets(self.entry.see_also)

    @property
    def stops(self) -> list["Stop"]:
        """This term's position in each learning path that has it."""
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

    def __init__(self, text_converter: ProseText, alphabet: Alphabet) -> None:
        self.text_converter = text_converter
        self.alphabet = alphabet
        self._dictionary = text_converter.dictionary
        self._term_by_key: dict[str, Term] = {}

    def __getitem__(self, key: str) -> Term:
        if key not in self._term_by_key:
            self._term_by_key[key] = Term(self._dictionary.entry(key), self)
        return self._term_by_key[key]

    def __contains__(self, key: object) -> bool:
        return key in self._dictionary.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._sorted_keys)

    def __len__(self) -> int:
        return len(self._dictionary.entries)

    @cached_property
    def _sorted_keys(self) -> list[str]:
        """The keys of all entries, in the alphabetical order of their terms."""
        terms = [self[key] for key in self._dictionary.entries]
        return [term.key for term in self.in_order(terms)]

    @cached_property
    def own(self) -> dict[str, Term]:
        """The terms that exist in this language, without those that only show the original's text."""
        own_terms = [self[key] for key in self._dictionary.own_entries]
        return {term.key: term for term in self.in_order(own_terms)}

    def label(self, prose: Prose, pieces: list[Piece] | None = None) -> Label:
        """Return a text as a label, whose HTML names its language if the text is untranslated.

        If `pieces` are given, the label shows only those. They have to be taken from that text.
        """
        if pieces is None:
            pieces = self.text_converter.pieces(prose)
        html = self.text_converter.with_language(as_line(pieces), prose)
        return Label(html, as_plain(pieces))

    def name_label(self, name: Prose, pieces: list[Piece] | None = None) -> Label:
        """Return a name or a topic as a label, whose HTML names its language if the name is untranslated.

        A caller that has the name's `pieces` already can pass them.
        """
        if pieces is None:
            pieces = self.text_converter.pieces(name)
        html = self.text_converter.with_language_of_name(as_line(pieces), name)
        return Label(html, as_plain(pieces))

    def in_order(self, terms: Iterable[Term]) -> list[Term]:
        """Return terms in the alphabetical order of the dictionary's language."""
        return sorted(terms, key=attrgetter("sort_key"))

    def linked_from(self, entry: Entry) -> list[Term]:
        """Return the terms that an entry's `[[links]]` lead to, in no particular order."""
        return self._without_drafts(self._dictionary.linked_keys(entry))

    def for_targets(self, targets: Iterable[Text]) -> list[Term]:
        """Return the terms that these keys, names or synonyms mean, each once."""
        distinct_keys = dict.fromkeys(self._dictionary.key_meant_by(target) for target in targets)
        return self._without_drafts(distinct_keys)

    def _without_drafts(self, keys: Iterable[str]) -> list[Term]:
        """Return the terms with these keys, apart from drafts, which have no page to link to."""
        return [self[key] for key in keys if key not in self._dictionary.drafts]

    @cached_property
    def topic_anchors(self) -> dict[str, str]:
        """The HTML id of each topic, keyed by its name in lower case, in alphabetical order."""
        anchor_by_name = {}
        anchor_counts = Counter[str]()
        for name in sorted(self._topic_names(), key=self.alphabet.key):
            anchor = _topic_anchor(name)
            anchor_counts[anchor] += 1
            if anchor_counts[anchor] > 1:  # Topics such as C and C# would otherwise share an id.
                anchor = f"{anchor}--{anchor_counts[anchor]}"
            anchor_by_name[name] = anchor
        return anchor_by_name

    def _topic_names(self) -> set[str]:
        """Return the names of the entries' topics, as plain text in lower case."""
        entries = self._dictionary.entries.values()
        # Many entries share a topic, so dropping the repeats first saves converting it for each of them.
        topic_by_markdown = {entry.topic.text: entry.topic for entry in entries if entry.topic}
        return {self.text_converter.plain(topic).lower() for topic in topic_by_markdown.values()}

    @cached_property
    def routes(self) -> list[Route]:
        """A `Route` for each learning path, which holds its title, introduction and terms for templates."""
        routes = []
        for path in self._dictionary.paths.values():
            introduction = self.label(path.introduction) if path.introduction else Label.of(pieces=[])
            title = self.label(path.title)
            routes.append(Route(path, title, introduction, terms=self.for_targets(path.terms)))
        return routes

    @cached_property
    def stops(self) -> dict[str, list[Stop]]:
        """The positions at which each entry stands in learning paths, keyed by the entry's key."""
        stops_by_key = defaultdict(list)
        for route in self.routes:
            previous_terms = [None, *route.terms[:-1]]
            next_terms = [*route.terms[1:], None]
            for index, term in enumerate(route.terms):
                stop = Stop(route, number=index + 1, previous=previous_terms[index], next=next_terms[index])
                stops_by_key[term.key].append(stop)
        return stops_by_key


def _topic_anchor(topic: str) -> str:
    """Return an HTML id for a topic: "álgebra lineal" gives "topic-algebra-lineal"."""
    # In this form each accent is a character of its own, whose Unicode category starts with M.
    letters_and_accents = unicodedata.normalize("NFKD", topic)
    letters = [char for char in letters_and_accents if not unicodedata.category(char).startswith("M")]
    words = ANCHOR_WORD.findall("".join(letters))
    return "topic-" + "-".join(words)
