"""The pages for finding things: home, A–Z, topics, the gallery, learning paths and search."""

import re
from collections import defaultdict
from functools import partial
from itertools import chain
from typing import NamedTuple

from site_gen import addresses
from site_gen.read.model import Dictionary
from site_gen.render.context import Context
from site_gen.render.keys import Keys
from site_gen.render.model import Page
from site_gen.render.pages.entries import checked_claim
from site_gen.render.pages.terms import Label, Term, Terms, Topic
from site_gen.render.prose.text import ProseText
from site_gen.render.recipe import Pages, Recipe

BRACKET_OR_GAP = re.compile(r"(?<=\S) \([^()]*\)$|[\s\u2010-\u2015-]")


class _IndexRow(NamedTuple):
    """A name or synonym in the A–Z index."""

    sort_text: str
    label: Label
    term: Term


def menu(context: Context) -> dict[str, str]:
    """Return the menu titles of the indexes that have something to show, keyed by address."""
    dictionary = context.dictionary
    is_shown = {
        addresses.A_TO_Z: True,
        addresses.TOPICS: any(entry.topic for entry in dictionary.entries.values()),
        addresses.SYMBOLS: bool(dictionary.symbols),
        addresses.PATHS: bool(dictionary.paths),
        addresses.GALLERY: bool(dictionary.demos),
    }
    return {address: words for address, words in context.templates.words.menu.items() if is_shown[address]}


def index_pages(dictionary: Dictionary) -> Pages:
    yield addresses.HOME, Recipe(_home)
    yield addresses.A_TO_Z, Recipe(_a_to_z, Keys.of_names)
    yield addresses.TOPICS, Recipe(_topics, Keys.of_summaries)
    yield addresses.GALLERY, Recipe(_gallery, Keys.of_gallery)
    yield addresses.PATHS, Recipe(_paths)
    yield addresses.SEARCH, Recipe(_search, Keys.of_names)
    for number, identifier in enumerate(dictionary.paths):
        yield addresses.path(identifier), Recipe(partial(_path, number))


def _home(context: Context) -> Page:
    """Return the home page."""
    featured = _featured(context)
    claims = []
    if featured and featured.entry.demos and context.evidence.has_run(featured.entry):
        prose = context.page_prose()
        claims = [checked_claim(featured.entry, claim, prose, context) for claim in featured.entry.claims]
    has_topics = any(entry.topic for entry in context.dictionary.entries.values())
    topics = _by_topic(context.terms) if has_topics else []
    # This converter has slots, so that the values in the summary follow the run that the page shows.
    text = ProseText(context.dictionary, context.evidence, context.links, context.text.words, has_slots=True)
    summary = Terms(text, context.terms.alphabet)[featured.key].summary if featured else None
    html = context.templates.render(
        "home.html",
        summary=summary,
        featured=featured,
        claims=claims,
        line=text.line,
        topics=[(topic, members) for topic, members in topics if topic],
        routes=context.terms.routes,
        checks=sum(len(result.checks) for result in context.evidence.results.values()),
    )
    return Page(context.settings.name, context.settings.description or "", html)


def _featured(context: Context) -> Term | None:
    """Return the term that the home page shows: by default the one with the most claims, and then demos."""
    if context.settings.featured:
        key = context.dictionary.names[context.settings.featured]
        if key in context.terms:
            return context.terms[key]
    return max(
        context.terms.values(), key=lambda term: (len(term.entry.claims), len(term.entry.demos)), default=None
    )


def _index(context: Context, title: str, template: str, **names: object) -> Page:
    """Return an index page. `title` is the name of a macro in `parts/words.txt`."""
    return Page(getattr(context.templates.words, title)(), "", context.templates.render(template, **names))


def _a_to_z(context: Context) -> Page:
    letters = _by_letter(context.terms)
    return _index(context, "a_to_z", "a-z.html", letters=letters, qualifiers=_qualifiers(context.terms))


def _qualifiers(terms: Terms) -> dict[str, str]:
    """Return, by key, what tells an entry from others of the same name: its topic, or else its key."""
    by_name = defaultdict[str, list[Term]](list)
    for term in terms.values():
        by_name[term.name.plain.casefold()].append(term)
    qualifiers: dict[str, str] = {}
    for namesakes in by_name.values():
        if len(namesakes) == 1:
            continue
        topics = [term.topic.anchor for term in namesakes if term.topic]
        for term in namesakes:
            if term.topic and topics.count(term.topic.anchor) == 1:
                qualifiers[term.key] = term.topic.html
            else:
                qualifiers[term.key] = term.key
    return qualifiers


def _paths(context: Context) -> Page:
    return _index(context, "paths", "paths.html", routes=context.terms.routes)


def _search(context: Context) -> Page:
    return _index(context, "search", "search.html")


def _topics(context: Context) -> Page:
    topics, cards = _by_topic(context.terms), context.hover_cards(context.terms)
    return _index(context, "topics", "topics.html", topics=topics, previews=cards)


def _gallery(context: Context) -> Page:
    """Return the gallery, in which a demo stands under the first topic that has one of its entries."""
    groups = []
    seen: set[str] = set()
    for topic, terms in _by_topic(context.terms):
        demos = dict.fromkeys(chain.from_iterable(term.entry.demos for term in terms))
        names = [name for name in demos if name not in seen]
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
    rows = []
    for term in terms.values():
        for label in _distinct_labels(term):
            sort_text = term.sort_text if label is term.name else label.plain
            rows.append(_IndexRow(sort_text, label, term))
    rows.sort(key=lambda row: terms.alphabet.key(row.sort_text))
    letters = defaultdict(list)
    for sort_text, label, term in rows:
        letters[terms.alphabet.heading(sort_text)].append((label, term))
    return letters


def _distinct_labels(term: Term) -> list[Label]:
    """Return a term's names, without those that differ only in case, spaces, hyphens or a final bracket."""
    distinct: dict[str, Label] = {}
    for label in (term.name, *term.synonyms):
        distinct.setdefault(BRACKET_OR_GAP.sub("", label.plain).casefold(), label)
    return list(distinct.values())


def _by_topic(terms: Terms) -> list[tuple[Topic | None, list[Term]]]:
    """Return each topic with its terms. Entries without a topic come last."""
    by_anchor: dict[str | None, list[Term]] = {anchor: [] for anchor in terms.topic_anchors.values()}
    by_anchor[None] = []  # This group is for the entries without a topic.
    for term in terms.values():
        anchor = term.topic.anchor if term.topic else None
        by_anchor[anchor].append(term)
    return [(members[0].topic, members) for members in by_anchor.values() if members]
