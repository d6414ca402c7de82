"""The pages for finding things: home, A–Z, topics, the gallery and learning paths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from site_gen import addresses
from site_gen.render.context import Context
from site_gen.render.entry_pages import checked_claims
from site_gen.render.model import Page
from site_gen.render.terms import Label, Term


def menu(context: Context) -> dict[str, str]:
    """The indexes that have something to show."""
    items = [
        (addresses.A_TO_Z, "A–Z", True),
        (addresses.TOPICS, "Topics", any(term.topic for term in context.terms.values())),
        (addresses.PATHS, "Paths", bool(context.routes)),
        (addresses.GALLERY, "Demos", bool(context.showcases)),
    ]
    return {address: words for address, words, is_shown in items if is_shown}


def index_outputs(context: Context) -> Iterator[tuple[str, Page]]:
    render, terms, routes = context.templates.render, context.terms.values(), context.routes
    topics = _by_topic(terms)
    yield addresses.HOME, _home(context, topics)
    yield addresses.A_TO_Z, Page("Entries from A to Z", "", render("a-z.html", letters=_by_letter(terms)))
    yield addresses.TOPICS, Page("Entries by topic", "", render("topics.html", topics=topics))
    yield addresses.GALLERY, Page("Demos", "", render("gallery.html"))
    yield addresses.PATHS, Page("Learning paths", "", render("paths.html", routes=routes))
    for route in routes:
        prose = context.page_prose()
        introduction = prose.html(route.source.introduction)
        previews = context.previews(prose.linked)
        html = render(
            "path.html", route=route, introduction=introduction, references=prose.cited, previews=previews
        )
        yield addresses.path(route.source.id), Page(route.title.plain, route.introduction.plain, html)


def _home(context: Context, topics: list[tuple[Label | None, list[Term]]]) -> Page:
    settings = context.settings
    featured = max(
        context.terms.values(), key=lambda t: (len(t.entry.claims), len(t.entry.demos)), default=None
    )
    if settings.featured:
        featured = context.terms[context.dictionary.names[settings.featured]]
    html = context.templates.render(
        "home.html",
        featured=featured,
        claims=checked_claims(featured, context.page_prose(), context) if featured else [],
        line=context.text.line,
        topics=[(topic, members) for topic, members in topics if topic],
        routes=context.routes,
        checks=sum(len(showcase.result.checks) for showcase in context.showcases.values()),
    )
    return Page(settings.name, settings.description or "", html)


def _by_letter(terms: Iterable[Term]) -> dict[str, list[tuple[Label, Term]]]:
    """Each name and synonym, under its first letter."""
    letters = defaultdict(list)
    labelled = [(label, term) for term in terms for label in (term.name, *term.synonyms)]
    for label, term in sorted(labelled, key=lambda pair: pair[0].order):
        first = label.order[0][:1]
        letters[first.upper() if first.isalpha() else "0–9"].append((label, term))
    return letters


def _by_topic(terms: Iterable[Term]) -> list[tuple[Label | None, list[Term]]]:
    """Topics that differ only in case are one. Entries without a topic come last."""
    groups: dict[tuple[bool, str], list[Term]] = defaultdict(list)
    for term in terms:
        groups[term.topic is None, term.topic.order[0] if term.topic else ""].append(term)
    return [(members[0].topic, members) for _, members in sorted(groups.items(), key=lambda item: item[0])]
