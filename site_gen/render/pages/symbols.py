"""The page of symbols, and the spellings and names by which search finds each of them."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile

from markupsafe import Markup

from site_gen import addresses
from site_gen.read.model import Dictionary
from site_gen.render.context import Context
from site_gen.render.model import Page
from site_gen.render.pages.terms import Label
from site_gen.render.prose.text import Piece, as_plain
from site_gen.render.recipe import Pages, Recipe
from site_gen.tex.from_unicode import in_math
from site_gen.tex.typesetter import as_text

CLAUSE_END = re.compile(r"[.,;:](?:\s|$)")
LONGEST_NAME = 8  # A clause of more words is a description.


def symbol_pages(dictionary: Dictionary) -> Pages:
    if dictionary.symbols:
        yield addresses.SYMBOLS, Recipe(_page)


def searchable_symbols(context: Context) -> Iterator[dict[str, object]]:
    """Yield the search record of each symbol."""
    text = context.text
    for number, row in enumerate(context.dictionary.symbols, 1):
        label = Label.of(text.pieces(row.symbol))
        meaning = text.pieces(row.meaning)
        characters = as_text(label.html)
        typesetter = context.dictionary.language_of(row.symbol).typesetter
        tex = " ".join(formula.token.content for formula in row.symbol.find("math"))
        spellings = [characters, tex, typesetter.without_macros(tex), _usual_tex(characters)]
        yield {
            "url": f"{context.url(addresses.SYMBOLS)}#symbol-{number}",
            "kind": "symbol",
            "title": label.plain,
            "html": label.html,
            "spellings": list(dict.fromkeys(filter(None, spellings))),
            "synonyms": _names(characters, meaning),
            "summary": as_plain(meaning),
        }


def _usual_tex(characters: str) -> str:
    """Return the TeX that a reader would write for these characters, whatever the author wrote."""
    return "".join(in_math(char) or "" for char in characters)


def _names(characters: str, meaning: list[Piece]) -> list[str]:
    """Return a symbol's names: the first words of its meaning, and those of its one operator or letter."""
    before_formula = as_plain(takewhile(lambda piece: not isinstance(piece, Markup), meaning))
    opening = CLAUSE_END.split(re.sub(r" \([^()]*\)?", "", before_formula))[0]
    # Words that end in a short one, such as "The set of", are only the start of a name.
    words = opening.split()
    names = [opening] if 1 < len(words) <= LONGEST_NAME and len(words[-1]) > 3 else []
    signs = {char for char in characters if not char.isascii() and unicodedata.category(char)[0] in "LS"}
    operators = {char for char in signs if unicodedata.category(char) == "Sm"}
    if len(operators or signs) == 1:
        names += [unicodedata.name(char).lower() for char in operators]
        names += re.findall(r"^\\(\w+) ?$", _usual_tex(*(operators or signs)))
    return list(dict.fromkeys(names))


def _page(context: Context) -> Page:
    text = context.text
    prose = context.page_prose()
    topics: list[tuple[Label | None, list[object]]] = []
    for number, row in enumerate(context.dictionary.symbols, 1):
        topic = Label.of(text.pieces(row.topic)) if row.topic else None
        if not topics or topics[-1][0] != topic:
            topics.append((topic, []))
        _, members = topics[-1]
        members.append((number, Label.of(text.pieces(row.symbol)), prose.html(row.meaning)))
    html = context.templates.render(
        "symbols.html",
        topics=topics,
        references=prose.numbering.cited,
        previews=context.hover_cards(prose.linked),
    )
    return Page(context.templates.words.symbols(), "", html)
