"""The page of symbols, and the words by which search finds each of them."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from site_gen import addresses
from site_gen.render.context import Context
from site_gen.render.model import Page, Pages
from site_gen.render.pages.terms import Label


def symbol_pages(context: Context) -> Pages:
    if context.dictionary.symbols:
        yield addresses.SYMBOLS, partial(_page, context)


def searchable_symbols(context: Context) -> Iterator[tuple[str, str, str]]:
    """Yield each symbol's anchor, the symbol and its meaning, as plain text."""
    for number, row in enumerate(context.dictionary.symbols, 1):
        yield f"symbol-{number}", context.text.plain(row.symbol), context.text.plain(row.meaning)


def _page(context: Context) -> Page:
    text, prose = context.text, context.page_prose()
    rows = [
        (
            record.topic and Label.of(text.pieces(record.topic)),
            number,
            Label.of(text.pieces(record.symbol)),
            prose.html(record.meaning),
        )
        for number, record in enumerate(context.dictionary.symbols, 1)
    ]
    topics = [
        (topic, [row[1:] for row in members]) for topic, members in groupby(rows, key=lambda row: row[0])
    ]
    html = context.templates.render(
        "symbols.html",
        topics=topics,
        references=prose.numbering.cited,
        previews=context.hover_cards(prose.linked),
    )
    return Page(context.templates.words.symbols(), "", html)
