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
from site_gen.render.pages.feeds import as_json
from site_gen.render.pages.symbols import searchable_symbols
from site_gen.render.pages.terms import Term
from site_gen.render.recipe import Files, Recipe

FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)


def search_index(dictionary: Dictionary) -> Files:
    yield addresses.SEARCH_TEXTS, Recipe(_texts, lambda keys: [keys.of_texts(), keys.of_other_pages()])
    yield addresses.SEARCH_NAMES, Recipe(_names, _key_of_names)
    yield addresses.SEARCH_SYMBOLS, Recipe(lambda context: as_json(list(searchable_symbols(context))))


def _key_of_names(keys: Keys) -> object:
    return [keys.of_summaries(), keys.of_link_counts(), keys.of_other_pages(), keys.of_original_names()]


def _names(context: Context) -> str:
    """Return the JSON list of each page's URL, names and summary.

    The most linked entries come first, since an earlier page wins a tie.
    """
    backlinks = context.dictionary.backlinks
    terms = sorted(context.terms.values(), key=lambda term: -len(backlinks.get(term.key, ())))
    records = [_name_record(term, context) for term in terms]
    for other in _other_pages(context):
        records.append({"url": other.url, "title": other.title, "kind": other.kind, "summary": other.summary})
    return as_json(records)


def _name_record(term: Term, context: Context) -> dict[str, object]:
    """Return what search has to know of an entry to find it by a name. Empty fields are left out."""
    record: dict[str, object] = {"url": context.url(addresses.entry(term.key)), "title": term.name.plain}
    other_names = _all_names(term, context)
    if context.original and term.key in context.original.terms:
        other_names += _all_names(context.original.terms[term.key], context.original)
    synonyms = [name for name in dict.fromkeys(other_names) if name and name != term.name.plain]
    if synonyms:
        record["synonyms"] = synonyms
    record["key"] = term.key
    if term.topic:
        record["topic"] = term.topic.plain
    if context.original and term.key in context.dictionary.untranslated:
        record["lang"] = context.original.language.tag
    record["summary"] = term.summary.plain
    return record


def _all_names(term: Term, context: Context) -> list[str]:
    """Return an entry's name, synonyms and plural as plain text."""
    synonyms = [synonym.plain for synonym in term.synonyms]
    return [term.name.plain, *synonyms, context.text.plain(term.entry.plural)]


def _texts(context: Context) -> str:
    """Return the JSON object of each page's remaining text, keyed by URL."""
    texts = {}
    for key, term in context.terms.items():
        claims = (context.text.plain(claim.text) for claim in term.entry.listed_claims)
        texts[context.url(addresses.entry(key))] = " ".join([term.plain_description, *claims])
    for other in _other_pages(context):
        if other.text:
            texts[other.url] = other.text
    return as_json(texts)


@dataclass(frozen=True)
class OtherPage:
    """A result that is not an entry. The search form has the site's word for each kind."""

    kind: str
    url: str
    title: str
    summary: str
    text: str = ""


def _other_pages(context: Context) -> Iterator[OtherPage]:
    """Yield a search record for each demo and hand-written page, and for the page of symbols."""
    for name, showcase in context.showcases.items():
        introduction = " ".join(paragraph.text for paragraph in showcase.demo.script.docstring.introduction)
        captions = " ".join(section.block.caption for section in showcase.sections if not section.is_empty)
        yield OtherPage(
            "demo", context.url(addresses.demo(name)), showcase.title.plain, introduction, captions
        )
    if context.dictionary.symbols:
        yield OtherPage("page", context.url(addresses.SYMBOLS), context.templates.words.symbols(), "")
    translations = tuple(f"{code}/" for code in context.dictionary.translations)
    for document in context.settings.documents:
        is_searched = document.is_searched and document.address not in (addresses.HOME, addresses.NOT_FOUND)
        if document.markdown and is_searched and not document.address.startswith(translations):
            # A page with no words has its file's path as its title.
            title, *paragraphs = list(_paragraphs(document.markdown, context)) or [document.source]
            summary = paragraphs[0] if paragraphs else ""
            yield OtherPage("page", f"../{document.url}", title, summary, " ".join(paragraphs[1:]))


def _paragraphs(markdown: str, context: Context) -> Iterator[str]:
    """Yield the words of each paragraph of a page in docs/, with each link as the page shows it."""

    def words(token: Token) -> str:
        if token.type == "term" and not context.dictionary.names.error_in(token.content):
            if context.text.shows_name(token):
                return context.terms[context.dictionary.names[token.content]].name.plain
            return "".join(map(words, token.children or ()))
        if token.type in ("term", "citations", "value", "mention", "label", "cross_reference"):
            return token.markup  # The page shows these as they were typed.
        return " " if token.type in ("softbreak", "math") else token.content

    for token in syntax.PROSE.parse(FRONT_MATTER.sub("", markdown)):
        if token.children:
            yield "".join(map(words, token.children))
