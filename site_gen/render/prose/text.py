"""Prose without links or blocks: as plain text, or as one line with its math typeset."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup, escape

from site_gen import addresses
from site_gen.read.citations.works import Work
from site_gen.read.model import Dictionary
from site_gen.read.prose.captions import Numbered, is_figure, is_table
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.syntax import VALUE
from site_gen.render.links import Links
from site_gen.render.prose.browser_math import for_browsers, with_punctuation
from site_gen.render.prose.evidence import Evidence, quotation_for
from site_gen.render.results.artifacts import Artifact
from site_gen.tex.plain_text import plain_math
from site_gen.tex.typesetter import Typesetter

# A line has no list of references, so citations go, with what only led to them.
CITED = "\ufdd1"  # Unicode reserves this noncharacter for such inner use.
CITATIONS = rf"{CITED}(?:[\s,;]*(?:and\s+)?{CITED})*"
LEAD = r"(?:(?:[Ss]ee|also|cf\.|e\.g\.|for example|for instance)[\s,:]+)*"
ASIDE = re.compile(rf"\(\s*{LEAD}{CITATIONS}\s*\)|[,;]\s*{LEAD}{CITATIONS}(?=\s*(?:[.,;:)]|$))|{CITATIONS}")

# `ProseText._marks` gives each quoted value of a formula this colour, whose last byte is the value's number.
VALUE_MARK = re.compile(r'style="color:#0102(?P<number>[0-9a-f]{2});"', re.I)

SLOT = Markup('data-demo="{}" data-swap="{}"')

Piece = str | Markup  # Plain text, or else a formula as MathML or the slot of a value.


class ProseText:
    """A converter of prose to plain text or one line of HTML, with names and quoted values filled in."""

    def __init__(
        self,
        dictionary: Dictionary,
        evidence: Evidence,
        links: Links,
        words: Callable[[], Any],
        has_slots: bool = False,
    ) -> None:
        """`words` gives the macros of `words.txt`. With `has_slots`, values follow the run that is shown."""
        self.dictionary = dictionary
        self.evidence = evidence
        self.links = links
        self.words = words
        self.has_slots = has_slots
        self.name = cache(self._name)
        self.work = cache(self._work)
        self.name_as_line = cache(self._name_as_line)
        self._original = dictionary.original and ProseText(
            dictionary.original, evidence, links, words, has_slots
        )
        # In a translation, an element gets these attributes if its text is in the original's language.
        self.original_lang = Markup()
        if links.original:
            tag = links.original.settings.language.replace("_", "-")
            self.original_lang = Markup(' lang="{}" dir="auto"').format(tag)
        # An element gets these instead if it holds only a name, which is not prose.
        self.original_name = Markup(" data-name") + self.original_lang

    def is_untranslated(self, prose: Prose) -> bool:
        """Return whether this is a translation, which has taken the text from the original."""
        return self.dictionary.language_of(prose) is not self.dictionary

    def of(self, prose: Prose) -> "ProseText":
        """Return the converter for a text's language, so that links in an untranslated text stay in it."""
        if self._original and self.is_untranslated(prose):
            return self._original
        return self

    def with_language(self, html: Markup, prose: Prose, tag: str = "span") -> Markup:
        """Return the HTML of a text, inside an element with `lang` if the text is untranslated."""
        return self.with_original_lang(html, tag) if self.is_untranslated(prose) else html

    def with_language_of_name(self, html: Markup, name: Prose) -> Markup:
        """Return the HTML of a name or a topic. An untranslated one has `lang`, and is marked as a name."""
        if not self.is_untranslated(name):
            return html
        return Markup("<span{}>{}</span>").format(self.original_name, html)

    def _name_as_line(self, key: str) -> Markup:
        name = self.dictionary.entry(key).name
        return self.with_language_of_name(as_line(self.pieces(name)), name)

    def with_original_lang(self, html: Markup, tag: str = "span") -> Markup:
        """Return HTML that is in the original's language. In a translation, an element around it says so."""
        if not self._original:
            return html
        return Markup("<{0}{1}>{2}</{0}>").format(tag, self.original_lang, html)

    def formulas(self, prose: Prose, marks_values: bool = False) -> dict[int, Markup]:
        """Return the MathML of each formula, keyed by the `id()` of its token.

        With `marks_values`, the element of each quoted value matches `VALUE_MARK`.
        """
        typesetter = self.dictionary.language_of(prose).typesetter
        tokens = [reference.token for reference in prose.whole.find("math")]
        formulas = []
        for token in tokens:
            marks = self._marks(token, typesetter) if marks_values else {}
            formulas.append((self.evidence.in_tex(token.content, marks), token.meta["display"]))
        typeset = typesetter.typeset(tuple(formulas)) if formulas else []
        return {id(token): Markup(mathml) for token, mathml in zip(tokens, typeset, strict=True)}

    def _marks(self, formula: Token, typesetter: Typesetter) -> dict[int, str]:
        r"""Return the TeX that marks each value of a formula, as `Evidence.in_tex` takes it.

        A colour is the only attribute that TeX can give a part of a formula. It needs dollar signs inside
        `\text`, and a value that is a length, for example, can have none.
        """
        marks = {}
        for number, value in enumerate(VALUE.finditer(formula.content)):
            coloured = rf"{{\color[RGB]{{1,2,{number}}}%s}}"
            for mark in (coloured, f"${coloured}$"):
                tex = self.evidence.in_tex(formula.content, {value.start(): mark})
                if not typesetter.error_in(0, (tex, formula.meta["display"])):
                    marks[value.start()] = mark
                    break
        return marks

    def plain(self, prose: Prose | None) -> str:
        return as_plain(self.pieces(prose)) if prose else ""

    def line(self, prose: Prose) -> Markup:
        """Return prose as one line of HTML, with math but without links or citations."""
        return self.with_language(as_line(self.pieces(prose)), prose)

    def pieces(self, prose: Prose) -> list[Piece]:
        """Return prose as a flat list of text and MathML."""
        return list(self.of(prose).flatten(prose.tokens, self._formulas_in_line(prose)))

    def _formulas_in_line(self, prose: Prose) -> dict[int, Markup]:
        """Return the MathML of each formula as `formulas` does, with slots for values if we have slots."""
        formulas = self.formulas(prose, marks_values=self.has_slots)
        if self.has_slots:
            for reference in prose.whole.find("math"):
                token = reference.token
                formulas[id(token)] = Markup(with_value_slots(formulas[id(token)], token.content))
        return formulas

    def running_text(self, prose: Prose) -> Iterator[Piece]:
        """Yield the pieces of prose without its headings, figures, captioned tables and boxes."""
        tokens = []
        box_depth = 0
        is_in_heading = False
        for token in prose.tokens:
            if token.type.startswith(("box_", "captioned_")):
                box_depth += token.nesting
            if not is_in_heading and not box_depth and not is_figure(token):
                tokens.append(token)
            is_in_heading = token.type == "heading_open"
        return self.of(prose).flatten(tokens, self._formulas_in_line(prose))

    def shows_name(self, link: Token) -> bool:
        """Return whether a `[[link]]` shows its entry's name rather than the words that were typed."""
        return not link.meta["worded"] and self.dictionary.names.is_bare_key(link.content)

    def flatten(self, tokens: Iterable[Token], formulas: dict[int, Markup]) -> Iterator[Piece]:
        """Yield the text and MathML in tokens, with the marker `CITED` for each group of citations."""
        for token in tokens:
            if token.type == "math" and token.meta["display"]:
                yield from (" ", formulas[id(token)], " ")
            elif token.type == "math":
                yield formulas[id(token)]
            elif token.type == "term" and self.shows_name(token):
                yield from self.name(self.dictionary.names[token.content])
            elif token.type == "image" and is_table(token):
                yield self._cells(token)
            elif token.type in ("inline", "term", "image", "claim"):
                yield from self.flatten(token.children or (), formulas)
            else:
                yield self._piece(token)

    def _piece(self, token: Token) -> Piece:
        """Return the text of a token that has no formula and no children to show."""
        if token.type == "value":
            return self._value(token.markup)
        if token.type == "citations":
            return CITED
        if token.type == "mention":
            return self.mentioned(token) or token.markup
        if token.type == "cross_reference":
            return self.numbered_name(token.meta["numbered"])
        if token.type in ("caption_open", "paragraph_open"):
            return f" {self.caption_start(token)}"
        if token.block or token.type.endswith("break"):
            return f"{token.content} "
        return token.content

    def _cells(self, image: Token) -> str:
        """Return the words in the cells of the CSV file that an image token names."""
        file = self.table_file(image)
        if not file:
            return ""
        rows = [file.entry_table.header, *file.entry_table.rows]
        return " ".join(" ".join(row) for row in rows)

    def table_file(self, image: Token) -> Artifact | None:
        """Return the CSV file that an image token names, or None if its demo has not finished."""
        return self.evidence.file_at(addresses.resolved(str(image.attrs["src"])))

    def mentioned(self, mention: Token) -> str | None:
        """Return the authors that `@Key` stands for in a sentence, or None if no work has that key."""
        key = mention.content.lower()
        if key not in self.dictionary.works:
            return None
        work = self.work(key)
        return str(self.words().authors(work.family_names)) if work.family_names else work.title

    def numbered_name(self, numbered: Numbered) -> str:
        """Return the words for a numbered figure or table, such as "Figure 1"."""
        return str(self.words().numbered(numbered.kind, numbered.number))

    def caption_start(self, opening: Token) -> str:
        """Return the words before the caption that a token opens, such as "Figure 1: ", or ""."""
        numbered = opening.meta.get("numbered")
        return f"{self.numbered_name(numbered)}: " if numbered else ""

    def _value(self, typed: str) -> Piece:
        """Return the text of a `{{ demo.variable }}`, inside its slot if values have slots."""
        text = self.evidence.in_text(typed)
        if not self.has_slots:
            return text
        return Markup('<span class="value" {}>{}</span>').format(slot_of(typed), text)

    def _name(self, key: str) -> list[Piece]:
        return self.pieces(self.dictionary.entry(key).name)

    def _work(self, key: str) -> Work:
        """Return a cited work, with its language set to that of the site's pages."""
        return replace(self.dictionary.works[key], language=self.links.settings.language)


def slot_of(typed: str) -> Markup:
    """Return the attributes that make an element the slot of a `{{ demo.variable }}` outside formulas."""
    [value] = VALUE.finditer(typed)
    return SLOT.format(value["demo"], quotation_for(value, is_in_formula=False).slot)


def with_value_slots(mathml: str, tex: str, card_attributes: Callable[[str], str] | None = None) -> str:
    """Return a formula's MathML in which each quoted value is a slot.

    `ProseText.formulas` has marked the values of `tex` with a colour, which the slot's attributes replace.
    `card_attributes` returns the attributes that tie a typed `{{ demo.variable }}` to its card.
    """
    values = list(VALUE.finditer(tex))
    if not values:
        return mathml

    def slot_attributes(mark: re.Match[str]) -> str:
        index = int(mark["number"], 16)
        if index >= len(values):  # No value has this colour, so the author has used it herself.
            return mark[0]
        value = values[index]
        slot = SLOT.format(value["demo"], quotation_for(value, is_in_formula=True).slot)
        card = card_attributes(value[0]) if card_attributes else ""
        return f'class="value"{card} {slot}'

    return VALUE_MARK.sub(slot_attributes, mathml)


def as_plain(pieces: Iterable[Piece]) -> str:
    """Join pieces into plain text, with formulas in Unicode and without citations."""
    return _tidy("".join(plain_math(piece) if isinstance(piece, Markup) else piece for piece in pieces))


def as_line(pieces: Iterable[Piece]) -> Markup:
    """Join pieces into one line of HTML, without citations."""
    parts = (
        for_browsers(_in_line(piece)) if isinstance(piece, Markup) else escape(piece) for piece in pieces
    )
    return Markup(with_punctuation(_tidy("".join(parts))))


def _in_line(mathml: Markup) -> str:
    """Return MathML as an inline formula without ids or links, so that it can stand on any page."""
    return re.sub(r'</?a\b[^>]*>| (?:display="block"|id="[^"]*")(?=[^<]*>)', "", str(mathml))


def _tidy(text: str) -> str:
    """Return text on one line, without its citations and the gaps that they leave."""
    text = " ".join(text.split())
    if CITED not in text:
        return text
    text = ASIDE.sub(CITED, text)  # An aside such as "(see …)" goes together with its citations.
    before_punctuation = rf"(?:,? ?{CITED})+ ?(?=[.,;:)])"
    elsewhere = rf"(?: ?{CITED})+"
    return re.sub(f"{before_punctuation}|{elsewhere}", "", text).strip()
