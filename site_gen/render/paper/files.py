"""The addresses on paper, and what is at each."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from site_gen import addresses, layout
from site_gen.problems import Place, Problems
from site_gen.read.files import composed
from site_gen.read.model import Dictionary
from site_gen.render.archives import zipped
from site_gen.render.context import Context
from site_gen.render.entry_pages import checked_claims
from site_gen.render.model import Files
from site_gen.render.paper.latex_notation import Latex
from site_gen.render.paper.paper import Paper
from site_gen.render.paper.press import Press, document_as_pdf, picture_as_pdf
from site_gen.render.paper.prose import write_prose
from site_gen.render.paper.typst_notation import Typst, literal
from site_gen.tex.from_unicode import for_pdflatex, is_of_another_script


def paper_files(context: Context) -> Files:
    yield addresses.BOOK, partial(_book, context)
    for key, entry in context.dictionary.entries.items():
        yield addresses.pdf(key), partial(_pdf, key, context)
        yield addresses.tex(key), partial(_tex, key, context)
        for former in map(composed, entry.former_keys):
            yield addresses.pdf(former), partial(_pdf, key, context)
            yield addresses.tex(former), partial(_tex, key, context)
        if entry.has_pictures:
            yield addresses.tex_archive(key), partial(_archive, key, context)


def _book(context: Context) -> bytes:
    if not context.original:
        Press(context.dictionary.root).store.keep_only(set(_kept_addresses(context.dictionary)).__contains__)
    paper, text = Paper(context, Typst(), write_prose, is_book=True), context.text
    topics = groupby(context.dictionary.symbols, lambda symbol: text.plain(symbol.topic))
    source = _render("book.typ.jinja", paper, symbols=[list(members) for _, members in topics])
    try:
        return _pressed(addresses.BOOK, source, paper, Place(layout.CONFIG))
    except Problems:
        for key in context.dictionary.entries:
            _pdf(key, context)  # If an entry is at fault, this names it.
        raise


def _pdf(key: str, context: Context) -> bytes:
    paper, term = Paper(context, Typst(), write_prose), context.terms[key]
    return _pressed(addresses.pdf(key), _render("entry.typ.jinja", paper, term=term), paper, term.entry.place)


def _pressed(address: str, source: str, paper: Paper, place: Place) -> bytes:
    context, pictures = paper.context, paper.pictures.values()
    make = partial(document_as_pdf, source, pictures, place)
    return Press(context.dictionary.root).kept(context.language.folder + address, source, pictures, make)


def _tex(key: str, context: Context) -> str:
    return _latex_of(key, Paper(context, Latex(), write_prose))


def _latex_of(key: str, paper: Paper) -> str:
    """The preamble depends on the characters of the body."""
    body = _render("entry.tex.jinja", paper, term=paper.context.terms[key])
    # After an empty line, TeX would leave too much room above a formula.
    body = re.sub(r"\n{2,}(?=\\begin\{(?:equation|align|gather))", "\n", body)
    spellings = for_pdflatex(body)
    needs_lualatex = any(map(is_of_another_script, spellings))
    return (
        _render("preamble.tex.jinja", paper, spellings=spellings, needs_lualatex=needs_lualatex, code_of=ord)
        + body
    )


def _archive(key: str, context: Context) -> bytes:
    source = _latex_of(key, paper := Paper(context, Latex(), write_prose))
    pictures, address = paper.pictures.values(), context.language.folder + addresses.tex_archive(key)

    def make() -> bytes:
        files = {x.name_for_latex: picture_as_pdf(x) if x.kind == "svg" else x.content for x in pictures}
        return zipped({f"{key}.tex": source.encode(), **files})

    return Press(context.dictionary.root).kept(address, source, pictures, make)


def _render(template: str, paper: Paper, **more: object) -> str:
    context = paper.context
    return context.templates.render(
        f"paper/{template}",
        paper=paper,
        notation=paper.notation,
        text=paper.notation.text,
        literal=literal,
        claims_of=lambda term: checked_claims(term, context.page_prose(), context),
        **more,
    )


def _kept_addresses(original: Dictionary) -> Iterator[str]:
    folders = {"": original} | {f"{code}/": each for code, each in original.translations.items()}
    for folder, dictionary in folders.items():
        yield folder + addresses.BOOK
        for key in (*dictionary.entries, *dictionary.drafts):
            yield from (folder + addresses.pdf(key), folder + addresses.tex_archive(key))
