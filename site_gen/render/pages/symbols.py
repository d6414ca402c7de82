"""The page of symbols, and the spellings and names by which search finds each of them."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile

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
MAX_WORDS_IN_NAME = 8  # A clause of more words is a description.


def symbol_pages(dictionary: Dictionary) -> Pages:
    """Yield the address and the recipe of the page of symbols, if the dictionary has any."""
    if dictionary.symbols:
        yield addresses.SYMBOLS, Recipe(_symbols_page)


def searchable_symbols(context: Context) -> Iterator[dict[str, object]]:
    """Yield the search record of each symbol."""
    for number, row in enumerate(context.dictionary.symbols, start=1):
        label = Label.of(context.text.pieces(row.symbol))
        meaning = context.text.pieces(row.meaning)
        characters = as_text(label.html)
        yield {
            "url": f"{context.url(addresses.SYMBOLS)}#symbol-{number}",
            "kind": "symbol",
            "title": label.plain,
            "html": label.html,
            "spellings": _spellings(row, characters, context.dictionary),
            "synonyms": _symbol_names(characters, meaning),
            "summary": as_plain(meaning),
        }


def _spellings(row: Symbol, characters: str, dictionary: Dictionary) -> list[str]:
    """Return the distinct ways in which a reader may type a symbol that shows as `characters`."""
    typesetter = dictionary.language_of(row.symbol).typesetter
    authors_tex = " ".join(formula.token.content for formula in row.symbol.find("math"))
    spellings = []
    for spelling in (characters, authors_tex, typesetter.without_macros(authors_tex), _usual_tex(characters)):
        if spelling and spelling not in spellings:
            spellings.append(spelling)
    return spellings


def _usual_tex(characters: str) -> str:
    """Return the TeX that a reader would write for these characters, whatever the author wrote."""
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
    pieces_before_formula = takewhile(lambda piece: not isinstance(piece, Markup), meaning)
    text = PARENTHESES.sub("", as_plain(pieces_before_formula))
    first_clause = CLAUSE_END.split(text)[0]

    words = first_clause.split()
    if not 1 < len(words) <= MAX_WORDS_IN_NAME:
        return None
    # Words that end in a short one, such as "The set of", are only the start of a name.
    if len(words[-1]) <= MAX_SHORT_WORD_LENGTH:
        return None
    return first_clause


def _names_of_main_sign(characters: str) -> list[str]:
    """Return the names of a symbol's only operator, or else of its only other sign outside ASCII.

    "x∈A" gives ["element of", "in"], from Unicode and from TeX. A letter such as λ has only TeX's name.
    """
    # In Unicode's categories, L is a letter, S a symbol, and Sm a mathematical operator.
    non_ascii = {char for char in characters if not char.isascii()}
    signs = {char for char in non_ascii if unicodedata.category(char).startswith(("L", "S"))}
    operators = {char for char in signs if unicodedata.category(char) == "Sm"}
    main_signs = operators or signs
    if len(main_signs) != 1:
        return []

    [sign] = main_signs
    names = []
    if sign in operators:
        names.append(unicodedata.name(sign).lower())
    command = TEX_COMMAND.fullmatch(_usual_tex(sign))
    if command:
        names.append(command["name"])
    return names


def _symbols_page(context: Context) -> Page:
    """Return the page of symbols, on which consecutive symbols of one topic form a group."""
    prose = context.page_prose()
    groups: list[tuple[Label | None, list[object]]] = []
    current_topic = None
    current_rows: list[object] = []
    for number, row in enumerate(context.dictionary.symbols, start=1):
        topic = Label.of(context.text.pieces(row.topic)) if row.topic else None
        if not groups or topic != current_topic:
            current_topic = topic
            current_rows = []
            groups.append((current_topic, current_rows))
        symbol = Label.of(context.text.pieces(row.symbol))
        current_rows.append((number, symbol, prose.html(row.meaning)))

    html = context.templates.render(
        "symbols.html",
        topics=groups,
        references=prose.numbering.cited_works,
        previews=context.hover_cards(prose.linked_keys),
    )
    return Page(context.templates.words.symbols(), "", html)
