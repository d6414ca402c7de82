"""The pages for finding things: home, A–Z, topics, the gallery, learning paths and search."""

import re
from collections import defaultdict
from functools import partial

from site_gen import addresses
from site_gen.render.context import Context
from site_gen.render.entry_pages import checked_claims
from site_gen.render.model import Page, Pages
from site_gen.render.terms import Label, Term, Terms, Topic
from site_gen.render.variants import ready_parameters

BRACKET_OR_GAP = re.compile(r"(?<=\S) \([^()]*\)$|[\s\u2010-\u2015-]")


def menu(context: Context) -> dict[str, str]:
    """The indexes that have something to show."""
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
    yield addresses.A_TO_Z, partial(_a_to_z, context)
    yield addresses.TOPICS, partial(_topics, context)
    yield addresses.GALLERY, partial(_gallery, context)
    yield addresses.PATHS, partial(_paths, context)
    yield addresses.SEARCH, partial(_search, context)
    for index, identifier in enumerate(context.dictionary.paths):
        yield addresses.path(identifier), partial(_path, index, context)


def _home(context: Context) -> Page:
    settings, dictionary = context.settings, context.dictionary
    featured = max(
        context.terms.values(), key=lambda t: (len(t.entry.claims), len(t.entry.demos)), default=None
    )
    if settings.featured and (key := dictionary.names[settings.featured]) in context.terms:
        featured = context.terms[key]
    html = context.templates.render(
        "home.html",
        featured=featured,
        claims=checked_claims(featured, context.page_prose(), context) if featured else [],
        parameters=ready_parameters(featured.entry.demos[0], context)
        if featured and featured.entry.demos
        else [],
        line=context.text.line,
        topics=[(topic, members) for topic, members in _by_topic(context.terms) if topic],
        routes=context.routes,
        checks=sum(len(showcase.result.checks) for showcase in context.showcases.values()),
    )
    return Page(settings.name, settings.description or "", html)


def _a_to_z(context: Context) -> Page:
    html = context.templates.render("a-z.html", letters=_by_letter(context.terms))
    return Page(context.templates.words.a_to_z(), "", html)


def _topics(context: Context) -> Page:
    html = context.templates.render(
        "topics.html", topics=_by_topic(context.terms), previews=context.previews(context.terms)
    )
    return Page(context.templates.words.topics(), "", html)


def _gallery(context: Context) -> Page:
    return Page(context.templates.words.demos(), "", context.templates.render("gallery.html"))


def _paths(context: Context) -> Page:
    return Page(
        context.templates.words.paths(), "", context.templates.render("paths.html", routes=context.routes)
    )


def _search(context: Context) -> Page:
    return Page(context.templates.words.search(), "", context.templates.render("search.html"))


def _path(index: int, context: Context) -> Page:
    route, prose = context.routes[index], context.page_prose()
    introduction = prose.html(route.source.introduction)
    previews = context.previews(prose.linked)
    html = context.templates.render(
        "path.html", route=route, introduction=introduction, references=prose.cited, previews=previews
    )
    return Page(route.title.plain, route.introduction.plain, html)


def _by_letter(terms: Terms) -> dict[str, list[tuple[Label, Term]]]:
    """Each name and synonym, under its first letter."""
    letters = defaultdict(list)
    labelled = [(label, term) for term in terms.values() for label in _distinct_labels(term)]
    for label, term in sorted(labelled, key=lambda pair: terms.alphabet.key(pair[0].plain)):
        letters[terms.alphabet.heading(label.plain)].append((label, term))
    return letters


def _distinct_labels(term: Term) -> list[Label]:
    """A synonym needs no line if only case, spaces, hyphens or words in brackets set it apart."""
    distinct: dict[str, Label] = {}
    for label in (term.name, *term.synonyms):
        distinct.setdefault(BRACKET_OR_GAP.sub("", label.plain).casefold(), label)
    return list(distinct.values())


def _by_topic(terms: Terms) -> list[tuple[Topic | None, list[Term]]]:
    """Entries without a topic come last."""
    groups: dict[str | None, list[Term]] = {anchor: [] for anchor in (*terms.topic_anchors.values(), None)}
    for term in terms.values():
        groups[term.topic.anchor if term.topic else None].append(term)
    return [(members[0].topic, members) for members in groups.values() if members]
