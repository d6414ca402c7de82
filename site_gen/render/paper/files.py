"""The addresses of the PDF and LaTeX files, and the functions that make them."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from site_gen import addresses, layout
from site_gen.cache import hash_of
from site_gen.problems import Place, Problems
from site_gen.read.files import nfc
from site_gen.read.model import Dictionary
from site_gen.read.prose.references import figure_path
from site_gen.render.context import Context
from site_gen.render.downloads.archives import zipped
from site_gen.render.keys import Keys
from site_gen.render.pages.entries import listed_claims
from site_gen.render.paper.latex_notation import Latex
from site_gen.render.paper.paper import Paper
from site_gen.render.paper.prose import write_prose
from site_gen.render.paper.typst_compiler import PdfCache, document_as_pdf, picture_as_pdf, typst_version
from site_gen.render.paper.typst_notation import Typst, literal
from site_gen.render.recipe import Files, Recipe
from site_gen.tex.from_unicode import for_pdflatex, is_of_another_script


def paper_files(dictionary: Dictionary) -> Files:
    """Yield the book, and each entry's PDF, LaTeX source and, if it may have pictures, LaTeX archive."""
    yield addresses.BOOK, Recipe(_book)
    for key, entry in dictionary.own_entries.items():
        paper_key = partial(_paper_key, key)
        for name in (key, *map(nfc, entry.former_keys)):
            yield addresses.pdf(name), Recipe(partial(_pdf, key), paper_key)
            yield addresses.tex(name), Recipe(partial(_tex, key), paper_key)
        if entry.has_pictures or entry.demos:  # Only a demo's run tells whether it has a picture.
            yield addresses.tex_archive(key), Recipe(partial(_archive, key), paper_key)


def _paper_key(key: str, keys: Keys) -> object:
    """Return the key of an entry on paper, which also depends on its figures and on the installed fonts."""
    dictionary = keys.dictionary
    figures = []
    for prose in dictionary.entries[key].texts():
        figures += [dictionary.figures.get(figure_path(image) or "") for image in prose.find("image")]
    return keys.of_entry(key), hash_of(*figures), typst_version()


def _book(context: Context) -> bytes:
    """Return the PDF of the whole dictionary. The original language's book also prunes the PDF cache."""
    if not context.original:
        kept = set(_kept_addresses(context.dictionary))
        PdfCache(context.dictionary.root).store.keep_only(lambda address: address in kept)
    paper = Paper(context, Typst(), write_prose, is_book=True)
    topics = groupby(context.dictionary.symbols, lambda symbol: context.text.plain(symbol.topic))
    source = _render("book.typ.jinja", paper, symbols=[list(members) for _, members in topics])
    try:
        return _cached_pdf(addresses.BOOK, source, paper, Place(layout.CONFIG))
    except Problems:
        for key in context.dictionary.own_entries:
            _pdf(key, context)  # If one entry causes the error, this call reports that entry.
        raise


def _pdf(key: str, context: Context) -> bytes:
    paper = Paper(context, Typst(), write_prose)
    term = context.terms[key]
    source = _render("entry.typ.jinja", paper, term=term)
    return _cached_pdf(addresses.pdf(key), source, paper, term.entry.place)


def _cached_pdf(address: str, source: str, paper: Paper, place: Place) -> bytes:
    """Return the PDF of a Typst source, from the cache if possible. Errors are reported at `place`."""
    context, pictures = paper.context, paper.pictures.values()
    make = partial(document_as_pdf, source, pictures, place)
    return PdfCache(context.dictionary.root).get_or_make(
        context.language.folder + address, source, pictures, make
    )


def _tex(key: str, context: Context) -> str:
    return _latex_of(key, Paper(context, Latex(), write_prose))


def _latex_of(key: str, paper: Paper) -> str:
    """Return an entry as a whole LaTeX document, and collect its pictures in `paper`.

    The preamble depends on the characters of the body.
    """
    body = _render("entry.tex.jinja", paper, term=paper.context.terms[key])
    # After an empty line, TeX would leave too much room above a formula.
    body = re.sub(r"\n{2,}(?=\\begin\{(?:equation|align|gather))", "\n", body)
    spellings = for_pdflatex(body)
    needs_lualatex = any(map(is_of_another_script, spellings))
    preamble = _render(
        "preamble.tex.jinja", paper, spellings=spellings, needs_lualatex=needs_lualatex, code_of=ord
    )
    return preamble + body


def _archive(key: str, context: Context) -> bytes:
    """Return a zip file of an entry's LaTeX source and its pictures."""
    paper = Paper(context, Latex(), write_prose)
    source = _latex_of(key, paper)
    pictures = paper.pictures.values()
    address = context.language.folder + addresses.tex_archive(key)

    def make() -> bytes:
        files = {
            picture.name_for_latex: picture_as_pdf(picture) if picture.kind == "svg" else picture.content
            for picture in pictures
        }
        return zipped({f"{key}.tex": source.encode(), **files})

    return PdfCache(context.dictionary.root).get_or_make(address, source, pictures, make)


def _render(template: str, paper: Paper, **variables: object) -> str:
    """Render a template of `templates/paper/` for a document."""
    context = paper.context
    return context.templates.render(
        f"paper/{template}",
        paper=paper,
        notation=paper.notation,
        text=paper.notation.text,
        literal=literal,
        claims_of=lambda term: listed_claims(term.entry, context.page_prose(), context),
        **variables,
    )


def _kept_addresses(original: Dictionary) -> Iterator[str]:
    """Yield each address that stays in the PDF cache, in all languages and including drafts."""
    folders = {"": original}
    for code, translation in original.translations.items():
        folders[f"{code}/"] = translation
    for folder, dictionary in folders.items():
        yield folder + addresses.BOOK
        for key in (*dictionary.entries, *dictionary.drafts):
            yield from (folder + addresses.pdf(key), folder + addresses.tex_archive(key))
