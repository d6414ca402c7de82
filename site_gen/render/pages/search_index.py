"""The files that search loads. They hold plain text, which the browser alone cuts into words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token

from site_gen import addresses
from site_gen.read.prose import syntax
from site_gen.render.context import Context
from site_gen.render.model import Files
from site_gen.render.pages.feeds import as_json
from site_gen.render.pages.symbols import searchable_symbols

FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)


def search_index(context: Context) -> Files:
    yield addresses.SEARCH_TEXTS, lambda: _texts(context)
    yield addresses.SEARCH_NAMES, lambda: _names(context)
    yield addresses.SEARCH_SYMBOLS, lambda: as_json(list(searchable_symbols(context)))


def _names(context: Context) -> str:
    """Return the JSON list of each page's URL, names and summary.

    The most linked entries come first, since an earlier page wins a tie.
    """
    pages, backlinks, original = [], context.dictionary.backlinks, context.original
    for term in sorted(context.terms.values(), key=lambda term: -len(backlinks.get(term.key, ()))):
        names = [*(synonym.plain for synonym in term.synonyms), context.text.plain(term.entry.plural)]
        fields = {
            "url": context.url(addresses.entry(term.key)),
            "title": term.name.plain,
            "synonyms": [name for name in names if name],
            "key": term.key,
            "topic": term.topic and term.topic.plain,
            "lang": original and term.key in context.dictionary.untranslated and original.language.tag,
        }
        pages.append(
            {name: value for name, value in fields.items() if value} | {"summary": term.summary.plain}
        )
    pages += [
        {"url": other.url, "title": other.title, "kind": other.kind, "summary": other.summary}
        for other in _other_pages(context)
    ]
    return as_json(pages)


def _texts(context: Context) -> str:
    """Return the JSON object of each page's remaining text, keyed by URL."""
    texts = {}
    for key, term in context.terms.items():
        claims = (context.text.plain(claim.text) for claim in term.entry.listed_claims)
        texts[context.url(addresses.entry(key))] = " ".join([term.plain_description, *claims])
    return as_json(texts | {other.url: other.text for other in _other_pages(context) if other.text})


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
        if (
            document.markdown
            and document.address not in (addresses.HOME, addresses.NOT_FOUND)
            and not document.address.startswith(translations)
        ):
            title, *paragraphs = [*_paragraphs(document.markdown, context)] or [document.source]
            yield OtherPage(
                "page", f"../{document.url}", title, "".join(paragraphs[:1]), " ".join(paragraphs[1:])
            )


def _paragraphs(markdown: str, context: Context) -> Iterator[str]:
    """Yield the words of each paragraph of a page in docs/, with each link as the page shows it."""

    def words(token: Token) -> str:
        if token.type == "term" and not context.dictionary.names.error_in(token.content):
            if context.text.shows_name(token):
                return context.terms[context.dictionary.names[token.content]].name.plain
            return "".join(map(words, token.children or ()))
        if token.type in ("term", "citations", "value"):
            return token.markup  # The page shows these as they were typed.
        return " " if token.type in ("softbreak", "math") else token.content

    for token in syntax.PROSE.parse(FRONT_MATTER.sub("", markdown)):
        if token.children:
            yield "".join(map(words, token.children))
