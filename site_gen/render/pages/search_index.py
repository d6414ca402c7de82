"""The files that search loads. They hold plain text, which the browser alone cuts into words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token

from site_gen import addresses
from site_gen.read.model import Dictionary
from site_gen.read.prose import syntax
from site_gen.render.context import Context
from site_gen.render.keys import Keys
from site_gen.render.model import DocsFile
from site_gen.render.pages.feeds import as_json
from site_gen.render.pages.symbols import searchable_symbols
from site_gen.render.pages.terms import Term
from site_gen.render.recipe import Files, Recipe

FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)  # The YAML between two lines of --- at a page's top.
# A page of docs/ shows tokens of these types as they were typed. So it does a link to an unknown entry.
VERBATIM_TOKEN_TYPES = ("term", "citations", "value", "mention", "label", "cross_reference")


@dataclass(frozen=True)
class OtherPage:
    """A search result that is not an entry. The search form has the site's word for each kind."""

    kind: str
    url: str
    title: str
    summary: str = ""
    text: str = ""


def search_index(dictionary: Dictionary) -> Files:
    """Yield the three files of the search index: the pages' texts, their names, and the symbols."""
    yield addresses.SEARCH_TEXTS, Recipe(_texts_json, _key_of_texts)
    yield addresses.SEARCH_NAMES, Recipe(_names_json, _key_of_names)
    yield addresses.SEARCH_SYMBOLS, Recipe(_symbols_json)


def _key_of_texts(keys: Keys) -> object:
    """Return a value that changes whenever the file of the pages' texts has to be made again."""
    return [keys.of_texts(), keys.of_demo_and_docs_pages()]


def _key_of_names(keys: Keys) -> object:
    """Return a value that changes whenever the file of names and summaries has to be made again."""
    return [keys.of_summaries(), keys.of_link_counts(), keys.of_demo_and_docs_pages()]


def _symbols_json(context: Context) -> str:
    """Return the JSON list of the symbols' records."""
    records = list(searchable_symbols(context))
    return as_json(records)


def _names_json(context: Context) -> str:
    """Return the JSON list of each page's URL, names and summary."""

    def backlink_count(term: Term) -> int:
        return len(context.dictionary.backlinks.get(term.key, ()))

    # The most linked entries come first, since search lets an earlier page win a tie.
    terms = sorted(context.terms.values(), key=backlink_count, reverse=True)
    records = [_name_record(term, context) for term in terms]
    for page in _other_pages(context):
        records.append({"url": page.url, "title": page.title, "kind": page.kind, "summary": page.summary})
    return as_json(records)


def _name_record(term: Term, context: Context) -> dict[str, object]:
    """Return what search has to know of an entry to find it by a name. Empty fields are left out."""
    url = context.url(addresses.entry(term.key))
    record: dict[str, object] = {"url": url, "title": term.name.plain}
    other_names = _other_names(term, context)
    if other_names:
        record["synonyms"] = other_names
    record["key"] = term.key
    if term.topic:
        record["topic"] = term.topic.plain
    if context.original and term.key in context.dictionary.untranslated_keys:
        record["lang"] = context.original.language.tag
    record["summary"] = term.summary.plain
    return record


def _other_names(term: Term, context: Context) -> list[str]:
    """Return an entry's synonyms and plural. In a translation, its names in the original count too."""
    names = _all_names(term, context)
    original = context.original
    if original and term.key in original.terms:
        names += _all_names(original.terms[term.key], original)
    unique_names = dict.fromkeys(names)
    return [name for name in unique_names if name and name != term.name.plain]


def _all_names(term: Term, context: Context) -> list[str]:
    """Return an entry's name, synonyms and plural as plain text. The plural is "" if it has none."""
    synonyms = [synonym.plain for synonym in term.synonyms]
    plural = context.text.plain(term.entry.plural)
    return [term.name.plain, *synonyms, plural]


def _texts_json(context: Context) -> str:
    """Return the JSON object of each page's text, apart from its names and summary, keyed by URL."""
    texts = {}
    for key in sorted(context.dictionary.entries):
        url = context.url(addresses.entry(key))
        texts[url] = _entry_text(key, context)
    for page in _other_pages(context):
        if page.text:
            texts[page.url] = page.text
    return as_json(texts)


def _entry_text(key: str, context: Context) -> str:
    """Return an entry's description and listed claims as plain text."""
    if context.original and key in context.dictionary.untranslated_keys:
        # An untranslated entry has the original's text, which the original's terms have cached.
        return _entry_text(key, context.original)
    term = context.terms[key]
    claims = [context.text.plain(claim.text) for claim in term.entry.listed_claims]
    return " ".join([term.plain_description, *claims])


def _other_pages(context: Context) -> Iterator[OtherPage]:
    """Yield a search record for each demo and hand-written page, and for the page of symbols."""
    for name in context.showcases:
        yield _demo_page(name, context)
    if context.dictionary.symbols:
        title = context.templates.words.symbols()
        yield OtherPage("page", context.url(addresses.SYMBOLS), title)
    for document in context.settings.documents:
        if _is_searched(document, context.dictionary):
            yield _document_page(document, context)


def _demo_page(name: str, context: Context) -> OtherPage:
    """Return a demo's search record. Its summary is its introduction, and its text its blocks' captions."""
    showcase = context.showcases[name]
    introduction = [paragraph.text for paragraph in showcase.demo.script.docstring.introduction]
    shown_blocks = [section.block for section in showcase.sections if not section.is_empty]
    captions = [block.caption for block in shown_blocks if block.caption]
    return OtherPage(
        kind="demo",
        url=context.url(addresses.demo(name)),
        title=showcase.title.plain,
        summary=" ".join(introduction),
        text=" ".join(captions),
    )


def _is_searched(document: DocsFile, dictionary: Dictionary) -> bool:
    """Return whether a file of docs/ belongs in the search index of this dictionary's language."""
    if not document.markdown:  # A file without Markdown, such as a picture, is no page.
        return False
    if not document.is_searched:  # The author has excluded the page from search.
        return False
    if document.address in (addresses.HOME, addresses.NOT_FOUND):
        return False
    # A page in a folder such as docs/de/ belongs in the search index of that translation.
    translation_folders = tuple(f"{code}/" for code in dictionary.translations)
    return not document.address.startswith(translation_folders)


def _document_page(document: DocsFile, context: Context) -> OtherPage:
    """Return the search record of a page in docs/: its heading, its first paragraph, and the others."""
    url = f"../{document.url}"  # Like all URLs in the index, this starts one folder below the site's root.
    paragraphs = list(_plain_paragraphs(document.markdown or "", context))
    if not paragraphs:
        return OtherPage("page", url, title=document.source)
    title, *body = paragraphs
    if not body:
        return OtherPage("page", url, title)
    summary, *later_paragraphs = body
    return OtherPage("page", url, title, summary, text=" ".join(later_paragraphs))


def _plain_paragraphs(markdown: str, context: Context) -> Iterator[str]:
    """Yield each heading and paragraph of a page in docs/ as plain text."""
    body = FRONT_MATTER.sub("", markdown)
    for token in syntax.PROSE.parse(body):
        if token.children:  # Only the token that holds the words of a block has children.
            yield _plain_text(token.children, context)


def _plain_text(tokens: list[Token], context: Context) -> str:
    """Return the words that a page in docs/ shows for some inline tokens. Formulas are left out."""
    words = []
    for token in tokens:
        if _is_link_to_known_entry(token, context.dictionary):
            words.append(_words_of_link(token, context))
        elif token.type in VERBATIM_TOKEN_TYPES:
            words.append(token.markup)
        elif token.type in ("softbreak", "math"):
            words.append(" ")
        else:
            words.append(token.content)
    return "".join(words)


def _is_link_to_known_entry(token: Token, dictionary: Dictionary) -> bool:
    """Return whether a token is a `[[link]]` whose target means exactly one entry."""
    return token.type == "term" and dictionary.names.error_in(target=token.content) is None


def _words_of_link(link: Token, context: Context) -> str:
    """Return what a link shows: the entry's name for `[[gd]]`, and "descent" for `[[gd|descent]]`."""
    if context.text.shows_name(link):
        key = context.dictionary.names[link.content]
        return context.terms[key].name.plain
    return _plain_text(link.children or [], context)
