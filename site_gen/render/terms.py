"""Entries as templates see them, and how they relate to each other."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from markupsafe import Markup

from site_gen.read.model import Entry, LearningPath
from site_gen.render.prose_text import Piece, ProseText, as_line, as_plain


@dataclass(frozen=True)
class Label:
    """Words that may hold math, in both forms."""

    html: Markup
    plain: str

    @classmethod
    def of(cls, pieces: list[Piece]) -> "Label":
        return cls(as_line(pieces), as_plain(pieces))

    @cached_property
    def order(self) -> tuple[str, str]:
        return re.sub(r"^\W+", "", fold(self.plain)), self.plain

    @property
    def anchor(self) -> str:
        return "topic-" + "-".join(re.findall(r"[\w+]+", self.order[0]))


@dataclass(eq=False)
class Term:
    key: str
    entry: Entry = field(repr=False)
    name: Label
    summary: Label
    synonyms: list[Label]
    topic: Label | None
    uses: list["Term"] = field(default_factory=list, repr=False)
    used_by: list["Term"] = field(default_factory=list, repr=False)
    see_also: list["Term"] = field(default_factory=list, repr=False)
    stops: list["Stop"] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Route:
    """A learning path."""

    source: LearningPath
    title: Label
    introduction: Label
    terms: list[Term]


@dataclass(frozen=True)
class Stop:
    route: Route
    number: int
    previous: Term | None
    next: Term | None


def fold(text: str) -> str:
    """Without case and accents. search.js does the same to a query."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
        for mark in [char for char in set(text) if unicodedata.category(char)[0] == "M"]:
            text = text.replace(mark, "")
    return text.lower()


def relate(text: ProseText) -> tuple[dict[str, Term], list[Route]]:
    """All terms in alphabetical order, and the learning paths."""
    dictionary = text.dictionary
    ordered = sorted(
        (_term(entry, text) for entry in dictionary.entries.values()), key=lambda t: t.name.order
    )
    terms = {term.key: term for term in ordered}

    def named(targets: Iterable[str]) -> list[Term]:
        return [terms[key] for key in dict.fromkeys(dictionary.names[target] for target in targets)]

    for term in ordered:
        links = [mark.token.content for prose in term.entry.texts() for mark in prose.find("term")]
        term.uses = sorted((used for used in named(links) if used is not term), key=lambda t: t.name.order)
        term.see_also = named(term.entry.see_also)
        for used in term.uses:
            used.used_by.append(term)

    routes = []
    for path in dictionary.paths.values():
        introduction = Label.of(text.pieces(path.introduction) if path.introduction else [])
        route = Route(path, Label.of(text.pieces(path.title)), introduction, named(path.terms))
        neighbours = [None, *route.terms, None]
        for number, term in enumerate(route.terms, start=1):
            term.stops.append(Stop(route, number, neighbours[number - 1], neighbours[number + 1]))
        routes.append(route)
    return terms, routes


def _term(entry: Entry, text: ProseText) -> Term:
    return Term(
        key=entry.key,
        entry=entry,
        name=Label.of(text.name(entry.key)),
        summary=Label.of(text.summary(entry)),
        synonyms=[Label.of(text.pieces(synonym)) for synonym in entry.synonyms],
        topic=Label.of(text.pieces(entry.topic)) if entry.topic else None,
    )
