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
from site_gen.read.yaml.symbols import Symbol
from site_gen.render.context import Context
from site_gen.render.downloads.archives import zipped
from site_gen.render.keys import Keys
from site_gen.render.pages.entries import listed_claims
from site_gen.render.paper.latex_notation import Latex
from site_gen.render.paper.paper import Paper
from site_gen.render.paper.prose import write_prose
from site_gen.render.paper.typst_compiler import (
    PdfCache,
    document_as_pdf,
    hash_of_typst_and_fonts,
    picture_as_pdf,
)
from site_gen.render.paper.typst_notation import Typst, literal
from site_gen.render.recipe import Files, Recipe
from site_gen.tex.from_unicode import is_of_another_script, spellings_beyond_latin_1

# This matches the line breaks of one or more empty lines above `\begin{equation*}` or the like.
EMPTY_LINES_ABOVE_FORMULA = re.compile(r"\n{2,}(?=\\begin\{(?:equation|align|gather))")


def paper_files(dictionary: Dictionary) -> Files:
    """Yield the book, and each entry's PDF, LaTeX source and, if it may have pictures, LaTeX archive."""
    yield addresses.BOOK, Recipe(_book_pdf)
    for key, entry in dictionary.own_entries.items():
        get_file_key = partial(_paper_file_key, key)
        pdf_recipe = Recipe(partial(_entry_pdf, key), get_file_key)
        tex_recipe = Recipe(partial(_entry_tex, key), get_file_key)
        former_keys = [nfc(former_key) for former_key in entry.former_keys]
        for file_stem in [key, *former_keys]:  # Links to the files under an entry's former keys keep working.
            yield addresses.pdf(file_stem), pdf_recipe
            yield addresses.tex(file_stem), tex_recipe

        # An entry may show its demo's picture, and we do not know here whether the demo draws one.
        if entry.has_pictures or entry.demos:
            yield addresses.tex_archive(key), Recipe(partial(_entry_tex_archive, key), get_file_key)


def _paper_file_key(entry_key: str, page_keys: Keys) -> object:
    """Return a value that changes whenever an entry's PDF and LaTeX have to be made again."""
    dictionary = page_keys.dictionary
    figure_contents = []
    for prose in dictionary.entries[entry_key].texts():
        for image in prose.find("image"):
            path = figure_path(image)  # This is None for a picture outside figures/, such as a demo's.
            figure_contents.append(dictionary.figures.get(path) if path else None)
    return page_keys.of_entry(entry_key), hash_of(*figure_contents), hash_of_typst_and_fonts()


def _book_pdf(context: Context) -> bytes:
    """Return the PDF of the whole dictionary."""
    # All languages share one PDF cache, so it is pruned only once, with the book of the original language.
    is_original_language = context.original is None
    if is_original_language:
        _prune_pdf_cache(context.dictionary)

    paper = Paper(context, Typst(), write_prose, is_book=True)
    source = _render("book.typ.jinja", paper, symbols=_symbols_by_topic(context))
    try:
        return _cached_pdf(addresses.BOOK, source, paper, Place(layout.CONFIG))
    except Problems:
        for key in context.dictionary.own_entries:
            _entry_pdf(key, context)  # If one entry causes the error, this call reports that entry.
        raise


def _symbols_by_topic(context: Context) -> list[list[Symbol]]:
    """Return the dictionary's symbols in their order, with one list for each run of the same topic."""
    groups = groupby(context.dictionary.symbols, key=lambda symbol: context.text.plain(symbol.topic))
    return [list(symbols) for _topic, symbols in groups]


def _entry_pdf(key: str, context: Context) -> bytes:
    """Return the PDF of the entry with this key."""
    paper = Paper(context, Typst(), write_prose)
    term = context.terms[key]
    source = _render("entry.typ.jinja", paper, term=term)
    return _cached_pdf(addresses.pdf(key), source, paper, term.entry.place)


def _cached_pdf(address: str, source: str, paper: Paper, place: Place) -> bytes:
    """Return the PDF of a Typst source, from the cache if possible. Errors are reported at `place`."""
    pictures = paper.pictures.values()
    make_pdf = partial(document_as_pdf, source, pictures, place)
    cache = PdfCache(paper.context.dictionary.root)
    # The cache, which all languages share, keeps the latest PDF under each name.
    language_prefix = paper.context.language.folder  # This is, say, "de/", or "" for the original language.
    name_in_cache = language_prefix + address
    return cache.get_or_make(name_in_cache, source, pictures, make_pdf)


def _entry_tex(key: str, context: Context) -> str:
    """Return the LaTeX document of the entry with this key."""
    paper = Paper(context, Latex(), write_prose)
    return _latex_document(key, paper)


def _latex_document(key: str, paper: Paper) -> str:
    """Return an entry as a whole LaTeX document, and collect its pictures in `paper`."""
    body = _render("entry.tex.jinja", paper, term=paper.context.terms[key])
    # After an empty line, TeX would leave too much room above a formula.
    body = EMPTY_LINES_ABOVE_FORMULA.sub("\n", body)
    return _latex_preamble(body, paper) + body


def _latex_preamble(body: str, paper: Paper) -> str:
    """Return the preamble that lets TeX typeset all characters of `body`.

    It declares the LaTeX for each character beyond Latin-1. A script such as Chinese needs LuaLaTeX instead.
    """
    latex_by_character = spellings_beyond_latin_1(body)
    needs_lualatex = any(is_of_another_script(char) for char in latex_by_character)
    return _render(
        "preamble.tex.jinja",
        paper,
        spellings=latex_by_character,
        needs_lualatex=needs_lualatex,
        code_of=ord,  # The template writes each character's code point, and Jinja has no `ord`.
    )


def _entry_tex_archive(key: str, context: Context) -> bytes:
    """Return a zip file of an entry's LaTeX source and its pictures."""
    paper = Paper(context, Latex(), write_prose)
    source = _latex_document(key, paper)
    pictures = paper.pictures.values()

    def make_archive() -> bytes:
        files = {f"{key}.tex": source.encode()}
        for picture in pictures:
            if picture.kind == "svg":  # LaTeX cannot read SVG.
                files[picture.name_for_latex] = picture_as_pdf(picture)
            else:
                files[picture.name_for_latex] = picture.content
        return zipped(files)

    cache = PdfCache(context.dictionary.root)
    address_with_language = context.language.folder + addresses.tex_archive(key)
    return cache.get_or_make(address_with_language, source, pictures, make_archive)


def _prune_pdf_cache(original: Dictionary) -> None:
    """Delete the cached files of entries and languages that the dictionary no longer has.

    `original` is the dictionary in its original language, which holds all the translations.
    """
    addresses_to_keep = set(_addresses_to_keep_cached(original))
    cache = PdfCache(original.root)
    cache.store.keep_only(lambda address: address in addresses_to_keep)


def _render(template: str, paper: Paper, **variables: object) -> str:
    """Render a template of `templates/paper/`, with `variables` and with those that all of them need."""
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


def _addresses_to_keep_cached(original: Dictionary) -> Iterator[str]:
    """Yield each address that stays in the PDF cache, in all languages and including drafts."""
    dictionaries_by_folder = {"": original}
    for language_code, translation in original.translations.items():
        dictionaries_by_folder[f"{language_code}/"] = translation

    for folder, dictionary in dictionaries_by_folder.items():
        yield folder + addresses.BOOK
        for key in (*dictionary.entries, *dictionary.drafts):
            yield folder + addresses.pdf(key)
            yield folder + addresses.tex_archive(key)
