"""The dictionary for programs: `terms.json`, `llms.txt`, `feed.xml`, and the index that search loads."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from site_gen import addresses
from site_gen.read import syntax
from site_gen.read.specs import entry_schema
from site_gen.render.context import Context
from site_gen.render.model import Files
from site_gen.render.terms import Term, fold

WORD = re.compile(r"[^\W_]+")  # search.js splits a query in the same way
EXCERPT_LENGTH = 160


def feeds(context: Context) -> Files:
    yield addresses.TERMS, lambda: _json(_terms(context))
    yield (
        "assets/site-gen/search-names.json",
        lambda: _json([record for record, _ in _search_records(context)]),
    )
    yield "assets/site-gen/search-words.json", lambda: _json(_search_words(context))
    yield addresses.SCHEMA, entry_schema
    yield addresses.LLMS, lambda: context.templates.render("llms.txt.jinja", routes=context.routes)
    if any(map(context.changed_at, context.dictionary.entries if context.dictionary.history.head else ())):
        yield addresses.FEED, lambda: _atom(context)


def _atom(context: Context) -> str:
    changes = [(time, term) for key, term in context.terms.items() if (time := context.changed_at(key))]
    return context.templates.render(
        "feed.xml", changes=sorted(changes, key=lambda pair: pair[0], reverse=True)
    )


def _search_words(context: Context) -> dict[str, list[int]]:
    pages_with_word = defaultdict(list)
    for number, (_, text) in enumerate(_search_records(context)):
        for word in set(WORD.findall(fold(text))):
            pages_with_word[word].append(number)
    return dict(sorted(pages_with_word.items()))


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n"


def _terms(context: Context) -> dict[str, object]:
    site = context.settings

    def url(address: str) -> str:
        return context.url(address, site.url)

    def brief(term: Term) -> dict[str, object]:
        return {"key": term.key, "name": term.name.plain, "url": url(addresses.entry(term.key))}

    def whole(term: Term) -> dict[str, object]:
        demos = term.entry.demos
        return brief(term) | {
            "abstract": term.summary.plain,
            "description": context.text.plain(term.entry.description),
            "synonyms": [synonym.plain for synonym in term.synonyms],
            "see_also": [other.key for other in term.see_also],
            "markdown": url(addresses.markdown(term.key)),
            "demo": url(addresses.script(demos[0])) if demos else None,
            "notebook": url(addresses.notebook(demos[0])) if demos else None,
            "demos": [url(addresses.script(name)) for name in demos],
            "pdf": None,
        }

    return {
        "name": site.name,
        "url": site.url,
        "license": site.license,
        "paths": [
            {"id": route.source.id, "title": route.title.plain, "terms": list(map(brief, route.terms))}
            for route in context.routes
        ],
        "terms": list(map(whole, context.terms.values())),
    }


def _search_records(context: Context) -> Iterator[tuple[dict[str, object], str]]:
    """What a result shows, and the text in which to search."""

    def record(kind: str, url: str, title: str, summary: str, names: list[str]) -> dict[str, object]:
        excerpt = (
            summary if len(summary) <= EXCERPT_LENGTH else summary[:EXCERPT_LENGTH].rpartition(" ")[0] + " …"
        )
        return {
            "kind": kind,
            "url": url,
            "title": title,
            "summary": excerpt,
            "names": list(filter(None, names)),
        }

    for key, term in context.terms.items():
        names = [*(synonym.plain for synonym in term.synonyms), context.text.plain(term.entry.plural), key]
        claims = (context.text.plain(claim.text) for claim in term.entry.claims)
        text = " ".join(
            [term.name.plain, *names, term.summary.plain, context.text.plain(term.entry.description), *claims]
        )
        yield (
            record(
                "entry", addresses.url(addresses.entry(key), ""), term.name.plain, term.summary.plain, names
            ),
            text,
        )
    for name, showcase in context.showcases.items():
        introduction = " ".join(paragraph.text for paragraph in showcase.demo.script.docstring.introduction)
        text = " ".join([showcase.title.plain, introduction, *(s.block.caption for s in showcase.sections)])
        yield (
            record("demo", addresses.url(addresses.demo(name), ""), showcase.title.plain, introduction, []),
            text,
        )
    for document in context.settings.documents:
        if document.markdown and document.address != addresses.HOME:
            title, first, *rest = [*_paragraphs(document.markdown), document.source, ""]
            yield record("page", document.url, title, first, []), " ".join([title, first, *rest])


def _paragraphs(markdown: str) -> Iterator[str]:
    without_front_matter = re.sub(r"\A---\n.*?\n---\n", "", markdown, flags=re.S)
    for token in syntax.NOTE.parse(without_front_matter):
        if token.children:
            yield "".join(
                " " if child.type in ("softbreak", "math") else child.content for child in token.children
            )
