"""The pages for finding things: home, A–Z, topics, the gallery, learning paths and search."""

import re
from collections import defaultdict
from functools import partial

from site_gen import addresses
from site_gen.render.context import Context
from site_gen.render.model import Page, Pages
from site_gen.render.pages.entries import checked_claim
from site_gen.render.pages.terms import Label, Term, Terms, Topic

BRACKET_OR_GAP = re.compile(r"(?<=\S) \([^()]*\)$|[\s\u2010-\u2015-]")


def menu(context: Context) -> dict[str, str]:
    """Return the menu titles of the indexes that have something to show, keyed by address."""
    dictionary = context.dictionary
    is_shown = {
        addresses.A_TO_Z: True,
        addresses.TOPICS: any(entry.topic for entry in dictionary.entries.values()),
        addresses.SYMBOLS: bool(dictionary.symbols),
        addresses.PATHS: bool(dictionary.paths),
        addresses.GALLERY: bool(context.showcases),
    }
    return {address: words for address, words in context.templates.words.menu.items() if is_shown[address]}


def index_pages(context: Context) -> Pages:
    yield addresses.HOME, partial(_home, context)
    index, terms = partial(_index, context), context.terms
    yield addresses.A_TO_Z, lambda: index("a_to_z", "a-z.html", letters=_by_letter(terms))
    yield addresses.TOPICS, partial(_topics, context)
    yield addresses.GALLERY, partial(_gallery, context)
    yield addresses.PATHS, lambda: index("paths", "paths.html", routes=terms.routes)
    yield addresses.SEARCH, lambda: index("search", "search.html")
    for number, identifier in enumerate(context.dictionary.paths):
        yield addresses.path(identifier), partial(_path, number, context)


def _home(context: Context) -> Page:
    """Return the home page.

    By default it features the entry with the most claims, and then the most demos.
    """
    settings, dictionary = context.settings, context.dictionary
    featured = max(
        context.terms.values(), key=lambda t: (len(t.entry.claims), len(t.entry.demos)), default=None
    )
    if settings.featured and (key := dictionary.names[settings.featured]) in context.terms:
        featured = context.terms[key]
    claims, parameters, prose = [], [], context.page_prose()
    if featured and (entry := featured.entry).demos:
        parameters = context.showcases[entry.demos[0]].parameters
        if context.evidence.has_run(entry):
            claims = [checked_claim(entry, claim, prose, context) for claim in entry.claims]
    html = context.templates.render(
        "home.html",
        featured=featured,
        claims=claims,
        parameters=parameters,
        line=context.text.line,
        topics=[(topic, members) for topic, members in _by_topic(context.terms) if topic],
        routes=context.terms.routes,
        checks=sum(len(showcase.result.checks) for showcase in context.showcases.values()),
    )
    return Page(settings.name, settings.description or "", html)


def _index(context: Context, title: str, template: str, **names: object) -> Page:
    """Return an index page. `title` is the name of a macro in `parts/words.txt`."""
    return Page(getattr(context.templates.words, title)(), "", context.templates.render(template, **names))


def _topics(context: Context) -> Page:
    topics, cards = _by_topic(context.terms), context.hover_cards(context.terms)
    return _index(context, "topics", "topics.html", topics=topics, previews=cards)


def _gallery(context: Context) -> Page:
    """Return the gallery, in which a demo stands under the first topic that has one of its entries."""
    groups, seen = [], set[str]()
    for topic, terms in _by_topic(context.terms):
        names = dict.fromkeys(name for term in terms for name in term.entry.demos if name not in seen)
        seen.update(names)
        if names:
            groups.append((topic, [context.showcases[name] for name in names]))
    return _index(context, "demos", "gallery.html", groups=groups)


def _path(number: int, context: Context) -> Page:
    """Return the page of the learning path at this index."""
    route, prose = context.terms.routes[number], context.page_prose()
    introduction = prose.html(route.source.introduction)
    previews = context.hover_cards(prose.linked)
    html = context.templates.render(
        "path.html",
        route=route,
        introduction=introduction,
        references=prose.numbering.cited,
        previews=previews,
    )
    return Page(route.title.plain, route.introduction.plain, html)


def _by_letter(terms: Terms) -> dict[str, list[tuple[Label, Term]]]:
    """Return each name and synonym with its term, sorted and grouped by first letter."""
    letters = defaultdict(list)
    rows = [
        (term.sort_text if label is term.name else label.plain, label, term)
        for term in terms.values()
        for label in _distinct_labels(term)
    ]
    for text, label, term in sorted(rows, key=lambda row: terms.alphabet.key(row[0])):
        letters[terms.alphabet.heading(text)].append((label, term))
    return letters


def _distinct_labels(term: Term) -> list[Label]:
    """Return a term's names, without those that differ only in case, spaces, hyphens or a final bracket."""
    distinct: dict[str, Label] = {}
    for label in (term.name, *term.synonyms):
        distinct.setdefault(BRACKET_OR_GAP.sub("", label.plain).casefold(), label)
    return list(distinct.values())


def _by_topic(terms: Terms) -> list[tuple[Topic | None, list[Term]]]:
    """Return each topic with its terms. Entries without a topic come last."""
    groups: dict[str | None, list[Term]] = {anchor: [] for anchor in (*terms.topic_anchors.values(), None)}
    for term in terms.values():
        groups[term.topic.anchor if term.topic else None].append(term)
    return [(members[0].topic, members) for members in groups.values() if members]
