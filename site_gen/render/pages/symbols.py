"""The page of symbols, and the spellings and names by which search finds each of them."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count, groupby, takewhile

from markupsafe import Markup

from site_gen import addresses
from site_gen.read.model import Dictionary
from site_gen.read.yaml.symbols import Symbol
from site_gen.render.context import Context
from site_gen.render.model import Page
from site_gen.render.pages.terms import Label
from site_gen.render.prose.text import Piece, as_plain
from site_gen.render.recipe import Pages, Recipe
from site_gen.tex.from_unicode import as_math_latex
from site_gen.tex.typesetter import as_text

# This matches the ", " in "The mean, or average", but not in "0,5".
CLAUSE_END = re.compile(r"[.,;:](?:\s|$)")
PARENTHESES = re.compile(r" \([^()]*\)?")  # This matches " (or average)", even if a formula has cut it short.
TEX_COMMAND = re.compile(r"\\(?P<name>\w+) ?")  # This matches `\nabla `.
MAX_SHORT_WORD_LENGTH = 3
MIN_WORDS_IN_NAME = 2
MAX_WORDS_IN_NAME = 8  # A clause of more words is a description.


def symbol_pages(dictionary: Dictionary) -> Pages:
    """Yield the address and the recipe of the page of symbols, if the dictionary has any."""
    if dictionary.symbols:
        yield addresses.SYMBOLS, Recipe(_symbols_page)


def searchable_symbols(context: Context) -> Iterator[dict[str, object]]:
    """Yield the search record of each symbol."""
    for number, listed_symbol in enumerate(context.dictionary.symbols, start=1):
        label = Label.of(context.text.pieces(listed_symbol.symbol))
        meaning = context.text.pieces(listed_symbol.meaning)
        characters = as_text(label.html)
        yield {
            "url": f"{context.url(addresses.SYMBOLS)}#symbol-{number}",
            "kind": "symbol",
            "title": label.plain,
            "html": label.html,
            "spellings": _spellings(listed_symbol, characters, context.dictionary),
            "synonyms": _symbol_names(characters, meaning),
            "summary": as_plain(meaning),
        }


def _spellings(listed_symbol: Symbol, characters: str, dictionary: Dictionary) -> list[str]:
    """Return the distinct ways in which a reader may type a symbol that shows as `characters`."""
    typesetter = dictionary.dictionary_of(listed_symbol.symbol).typesetter
    formulas = listed_symbol.symbol.find("math")
    authors_tex = " ".join(formula.token.content for formula in formulas)
    spellings = [characters, authors_tex, typesetter.without_macros(authors_tex), _usual_tex(characters)]
    distinct_spellings = dict.fromkeys(spellings)
    return [spelling for spelling in distinct_spellings if spelling]


def _usual_tex(characters: str) -> str:
    r"""Return the usual TeX for characters, such as `\nabla f` for "∇f". Those without TeX are left out."""
    return "".join(as_math_latex(char) or "" for char in characters)


def _symbol_names(characters: str, meaning: list[Piece]) -> list[str]:
    """Return a symbol's distinct names: the first words of its meaning, and the names of its main sign."""
    names = []
    name_in_meaning = _name_at_start(meaning)
    if name_in_meaning:
        names.append(name_in_meaning)
    names += _names_of_main_sign(characters)
    return list(dict.fromkeys(names))


def _name_at_start(meaning: list[Piece]) -> str | None:
    """Return the first clause of a symbol's meaning if it reads as a name, such as "The real numbers"."""
    pieces_before_formula = takewhile(_is_plain_text, meaning)
    text = PARENTHESES.sub("", as_plain(pieces_before_formula))
    first_clause = CLAUSE_END.split(text)[0]

    words = first_clause.split()
    if not MIN_WORDS_IN_NAME <= len(words) <= MAX_WORDS_IN_NAME:
        return None
    # A clause that ends in a short word, such as "The set of", is only the start of a name.
    if len(words[-1]) <= MAX_SHORT_WORD_LENGTH:
        return None
    return first_clause


def _is_plain_text(piece: Piece) -> bool:
    """Return whether a piece of prose is plain text, as opposed to the MathML of a formula."""
    return not isinstance(piece, Markup)


def _names_of_main_sign(characters: str) -> list[str]:
    """Return the names of a symbol's main sign, such as ["element of", "in"] for "x∈A".

    An operator has a name from Unicode and one from TeX. A letter such as λ has only the one from TeX.
    """
    sign = _main_sign(characters)
    if not sign:
        return []
    names = []
    if _is_operator(sign):
        names.append(unicodedata.name(sign).lower())
    command = TEX_COMMAND.fullmatch(_usual_tex(sign))
    if command:
        names.append(command["name"])
    return names


def _main_sign(characters: str) -> str | None:
    """Return the one sign that stands out in a symbol, or None if there is none or there are several.

    Only characters outside ASCII count, and an operator such as ∈ outranks a letter such as λ.
    """
    non_ascii = {char for char in characters if not char.isascii()}
    # In Unicode's categories, L is a letter and S a symbol.
    signs = {char for char in non_ascii if unicodedata.category(char).startswith(("L", "S"))}
    operators = {sign for sign in signs if _is_operator(sign)}
    candidates = operators or signs
    return candidates.pop() if len(candidates) == 1 else None


def _is_operator(char: str) -> bool:
    """Return whether a character is in Unicode's category of mathematical symbols, as ∈ and ∑ are."""
    return unicodedata.category(char) == "Sm"


def _symbols_page(context: Context) -> Page:
    """Return the page of symbols, on which consecutive symbols of one topic form a group."""

    def topic_of(listed_symbol: Symbol) -> Label | None:
        return Label.of(context.text.pieces(listed_symbol.topic)) if listed_symbol.topic else None

    prose_writer = context.page_prose()
    symbol_numbers = count(1)
    groups = []
    for topic, listed_symbols in groupby(context.dictionary.symbols, key=topic_of):
        members = []
        for listed_symbol in listed_symbols:
            symbol = Label.of(context.text.pieces(listed_symbol.symbol))
            meaning = prose_writer.html(listed_symbol.meaning)
            members.append((next(symbol_numbers), symbol, meaning))
        groups.append((topic, members))

    html = context.templates.render(
        "symbols.html",
        topics=groups,
        references=prose_writer.numbering.cited_works,
        previews=context.hover_cards(prose_writer.linked_keys),
    )
    return Page(title=context.templates.words.symbols(), description="", html=html)
