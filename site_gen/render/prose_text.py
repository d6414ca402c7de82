"""Prose without links or blocks: as plain text, or as one line with its math typeset."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from markdown_it.token import Token
from markupsafe import Markup, escape

from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose import Prose
from site_gen.render.evidence import Evidence
from site_gen.render.plain_math import plain_math

SENTENCE_END = re.compile(r"(?<!\b\w)(?<!\b(?:cf|vs|al))(?<!\b(?:Fig|Sec|etc))[.!?](?=\s|$)")
PRIME = re.compile("<mo>(?=[′″‴])")
SUMMARY_LENGTH = 300  # characters of plain text

Piece = str | Markup  # words, or a formula as MathML


class ProseText:
    def __init__(self, dictionary: Dictionary, evidence: Evidence) -> None:
        self.dictionary, self.evidence = dictionary, evidence
        self.name = cache(self._name)

    def formulas(self, prose: Prose) -> dict[int, Markup]:
        """The MathML of each formula, by the identity of its token."""
        tokens = [mark.token for mark in prose.find("math")]
        formulas = tuple((self.evidence.in_tex(token.content), token.meta["display"]) for token in tokens)
        typeset = self.dictionary.typesetter.typeset(formulas) if formulas else []
        marked = (Markup(PRIME.sub('<mo class="prime">', mathml)) for mathml in typeset)
        return dict(zip(map(id, tokens), marked, strict=True))

    def plain(self, prose: Prose | None) -> str:
        return as_plain(self.pieces(prose)) if prose else ""

    def line(self, prose: Prose) -> Markup:
        return as_line(self.pieces(prose))

    def pieces(self, prose: Prose) -> list[Piece]:
        return list(self.flatten(prose.tokens, self.formulas(prose)))

    def summary(self, entry: Entry) -> list[Piece]:
        """The abstract, or else the start of the description."""
        if entry.abstract:
            return self.pieces(entry.abstract)
        kept: list[Piece] = []
        room = SUMMARY_LENGTH
        for piece in self.flatten(entry.description.tokens, self.formulas(entry.description)):
            is_formula = isinstance(piece, Markup)
            if not is_formula and (end := SENTENCE_END.search(piece)) and end.end() <= room:
                return [*kept, piece[: end.end()]]
            length = len(plain_math(piece) if is_formula else piece)
            if length > room:
                return [*kept, "" if is_formula else piece[:room].rpartition(" ")[0], " …"]
            kept.append(piece)
            room -= length
        return kept

    def shows_name(self, link: Token) -> bool:
        return not link.meta["worded"] and self.dictionary.names.is_bare_key(link.content)

    def flatten(self, tokens: Iterable[Token], formulas: dict[int, Markup]) -> Iterator[Piece]:
        for token in tokens:
            if token.type == "math":
                yield from (
                    (" ", formulas[id(token)], " ") if token.meta["display"] else (formulas[id(token)],)
                )
            elif token.type == "value":
                yield self.evidence.in_text(token.markup)
            elif token.type == "term" and self.shows_name(token):
                yield from self.name(self.dictionary.names[token.content])
            elif token.type in ("inline", "term", "image"):
                yield from self.flatten(token.children or (), formulas)
            elif token.type != "citations":
                yield token.content + (" " if token.block or token.type.endswith("break") else "")

    def _name(self, key: str) -> list[Piece]:
        return self.pieces(self.dictionary.entries[key].name)


def as_plain(pieces: Iterable[Piece]) -> str:
    return _tidy("".join(plain_math(piece) if isinstance(piece, Markup) else piece for piece in pieces))


def as_line(pieces: Iterable[Piece]) -> Markup:
    return Markup(
        _tidy("".join(_in_line(piece) if isinstance(piece, Markup) else escape(piece) for piece in pieces))
    )


def _in_line(mathml: Markup) -> str:
    """A line can stand on any page, so its formulas have no ids, and no links to them."""
    return re.sub(r'</?a\b[^>]*>| (?:display="block"|id="[^"]*")(?=[^<]*>)', "", str(mathml))


def _tidy(text: str) -> str:
    """Close the gaps that dropped citations leave."""
    return re.sub(r" ([.,;])(?= |$)", r"\1", " ".join(text.split()))
