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
    without_brackets = re.sub(r" \([^()]*\)?", "", before_formula)
    first_clause = CLAUSE_END.split(without_brackets)[0]
    words = first_clause.split()
    names = []
    # Words that end in a short one, such as "The set of", are only the start of a name.
    if 1 < len(words) <= LONGEST_NAME and len(words[-1]) > 3:
        names.append(first_clause)
    # In Unicode's categories, L is a letter, S a symbol, and Sm a mathematical operator.
    signs = {char for char in characters if not char.isascii() and unicodedata.category(char)[0] in "LS"}
    operators = {char for char in signs if unicodedata.category(char) == "Sm"}
    main_signs = operators or signs
    if len(main_signs) == 1:
        [sign] = main_signs
        if operators:
            names.append(unicodedata.name(sign).lower())
        if command := re.fullmatch(r"\\(\w+) ?", _usual_tex(sign)):
            names.append(command[1])
    return list(dict.fromkeys(names))


def _page(context: Context) -> Page:
    """Return the page of symbols, on which consecutive symbols of one topic form a group."""
    text = context.text
    prose = context.page_prose()
    topics: list[tuple[Label | None, list[object]]] = []
    for number, row in enumerate(context.dictionary.symbols, 1):
        topic = Label.of(text.pieces(row.topic)) if row.topic else None
        starts_group = not topics or topics[-1][0] != topic
        if starts_group:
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
