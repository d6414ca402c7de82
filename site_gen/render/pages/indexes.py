"""The pages for finding things: home, A–Z, topics, the gallery, learning paths and search."""

import re
from collections import defaultdict
from functools import partial
from itertools import chain
from typing import NamedTuple

from site_gen import addresses
from site_gen.read.model import Dictionary, Entry
from site_gen.render.context import Context
from site_gen.render.keys import Keys
from site_gen.render.model import Page
from site_gen.render.pages.entries import CheckedClaim, checked_claim
from site_gen.render.pages.terms import Label, Term, Terms, Topic
from site_gen.render.prose.text import ProseText
from site_gen.render.recipe import Pages, Recipe

# This matches the " (SVM)" that ends a name, and any space, hyphen or dash.
FINAL_PARENTHESES_OR_GAP = re.compile(r"(?<=\S) \([^()]*\)$|[\s\u2010-\u2015-]")


class _IndexRow(NamedTuple):
    """A name or synonym in the A–Z index."""

    sort_text: str
    label: Label
    term: Term


def menu(context: Context) -> dict[str, str]:
    """Return the menu titles of the indexes that have something to show, keyed by address."""
    dictionary = context.dictionary
    has_content = {
        addresses.A_TO_Z: True,
        addresses.TOPICS: _has_topics(dictionary),
        addresses.SYMBOLS: bool(dictionary.symbols),
        addresses.PATHS: bool(dictionary.paths),
        addresses.GALLERY: bool(dictionary.demos),
    }
    all_titles = context.templates.words.menu
    return {address: title for address, title in all_titles.items() if has_content[address]}


def _has_topics(dictionary: Dictionary) -> bool:
    return any(entry.topic for entry in dictionary.entries.values())


def index_pages(dictionary: Dictionary) -> Pages:
    """Yield the address and the recipe of the home page, of each index and of each learning path.

    A recipe's `key` gives a cache key, and a build skips a page whose key is unchanged. A page without a
    `key` is made in every build. `of_shared_only` covers only what all pages depend on, such as the settings.
    """
    yield addresses.HOME, Recipe(make=_home_page)
    yield addresses.A_TO_Z, Recipe(make=_a_to_z_page, key=Keys.of_shared_only)
    yield addresses.TOPICS, Recipe(make=_topics_page, key=Keys.of_summaries)
    yield addresses.GALLERY, Recipe(make=_gallery_page, key=Keys.of_gallery)
    yield addresses.PATHS, Recipe(make=_paths_page)
    # The browser fills in the search results, so the key need not cover them.
    yield addresses.SEARCH, Recipe(make=_search_page, key=Keys.of_shared_only)
    for path_index, path_id in enumerate(dictionary.paths):
        yield addresses.path(path_id), Recipe(make=partial(_path_page, path_index))


def _home_page(context: Context) -> Page:
    """Return the home page, which features one term with its claims, and lists the topics and paths."""
    featured_term = _featured_term(context)
    # A live value is a quoted value that changes when the reader changes a demo's parameter.
    live_converter = _converter_with_live_values(context)
    claims = []
    summary = None
    if featured_term:
        claims = _featured_claims(featured_term.entry, context)
        # The term is made again with the live converter, so that the values in its summary are live too.
        live_terms = Terms(live_converter, context.terms.alphabet)
        summary = live_terms[featured_term.key].summary

    topic_groups = _group_by_topic(context.terms) if _has_topics(context.dictionary) else []

    check_count = sum(len(result.checks) for result in context.evidence.results.values())
    html = context.templates.render(
        "home.html",
        summary=summary,
        featured=featured_term,
        claims=claims,
        line=live_converter.line,  # The template calls this to turn a claim's text into one line of HTML.
        topics=[(topic, terms) for topic, terms in topic_groups if topic],
        routes=context.terms.routes,
        checks=check_count,
    )
    return Page(context.settings.name, description=context.settings.description or "", html=html)


def _converter_with_live_values(context: Context) -> ProseText:
    """Return a converter of prose whose quoted values change when the reader changes a demo's parameter."""
    load_word_macros = context.text.load_word_macros
    # A slot is an element around a value, whose content the browser replaces by that of another run.
    return ProseText(context.dictionary, context.evidence, context.links, load_word_macros, has_slots=True)


def _featured_claims(entry: Entry, context: Context) -> list[CheckedClaim]:
    """Return all claims of an entry with their checks, or [] unless it has demos and they have finished."""
    if not entry.demos or not context.evidence.has_run(entry):
        return []
    prose_writer = context.page_prose()
    return [checked_claim(entry, claim, prose_writer, context) for claim in entry.claims]


def _featured_term(context: Context) -> Term | None:
    """Return the term that the home page shows, or None if the dictionary is empty.

    Unless the setting `featured` names one, it is the term with the most claims, then the most demos, and
    then the first in the alphabet.
    """
    if context.settings.featured:
        key = context.dictionary.key_meant_by(context.settings.featured)
        if key in context.terms:  # The setting may name a draft, which is not among the terms.
            return context.terms[key]

    entries = context.dictionary.entries
    if not entries:
        return None
    scores = {key: (len(entry.claims), len(entry.demos)) for key, entry in entries.items()}
    best_score = max(scores.values())
    best_terms = [context.terms[key] for key, score in scores.items() if score == best_score]
    return context.terms.in_order(best_terms)[0]


def _index_page(context: Context, title: str, template: str, **variables: object) -> Page:
    """Return a page that has no description, and whose content is a template rendered with `variables`."""
    html = context.templates.render(template, **variables)
    return Page(title, description="", html=html)


def _a_to_z_page(context: Context) -> Page:
    """Return the index of all names and synonyms, in alphabetical order."""
    letters = _group_by_letter(context.terms)
    qualifiers = _qualifiers(context.terms)
    title = context.templates.words.a_to_z()
    return _index_page(context, title, "a-z.html", letters=letters, qualifiers=qualifiers)


def _qualifiers(terms: Terms) -> dict[str, str]:
    """Return the words that tell apart the entries that share a name, keyed by each entry's key.

    They are the entry's topic if no other entry of that name has it, and otherwise the entry's key.
    """
    terms_by_name = defaultdict[str, list[Term]](list)
    for term in terms.values():
        terms_by_name[term.name.plain.casefold()].append(term)

    qualifiers: dict[str, str] = {}
    for namesakes in terms_by_name.values():
        if len(namesakes) == 1:
            continue
        topic_anchors = [term.topic.anchor for term in namesakes if term.topic]
        for term in namesakes:
            if term.topic and topic_anchors.count(term.topic.anchor) == 1:
                qualifiers[term.key] = term.topic.html
            else:
                qualifiers[term.key] = term.key
    return qualifiers


def _paths_page(context: Context) -> Page:
    """Return the list of all learning paths."""
    title = context.templates.words.paths()
    return _index_page(context, title, "paths.html", routes=context.terms.routes)


def _search_page(context: Context) -> Page:
    """Return the page on which the browser shows the results of a search."""
    title = context.templates.words.search()
    return _index_page(context, title, "search.html")


def _topics_page(context: Context) -> Page:
    """Return the index of all terms by topic."""
    topic_groups = _group_by_topic(context.terms)
    cards = context.hover_cards(context.terms)
    title = context.templates.words.topics()
    return _index_page(context, title, "topics.html", topics=topic_groups, previews=cards)


def _gallery_page(context: Context) -> Page:
    """Return the gallery, in which a demo stands under the first topic that has one of its entries."""
    groups = []
    demos_in_gallery = set()
    for topic, terms in _group_by_topic(context.terms):
        showcases = []
        for demo in chain.from_iterable(term.entry.demos for term in terms):
            if demo not in demos_in_gallery:
                demos_in_gallery.add(demo)
                showcases.append(context.showcases[demo])
        if showcases:
            groups.append((topic, showcases))
    title = context.templates.words.demos()
    return _index_page(context, title, "gallery.html", groups=groups)


def _path_page(path_index: int, context: Context) -> Page:
    """Return the page of the learning path at this index."""
    route = context.terms.routes[path_index]  # A route is a learning path as the templates see it.
    introduction_as_markdown = route.source.introduction
    prose_writer = context.page_prose()
    introduction_html = prose_writer.html(introduction_as_markdown)
    cards = context.hover_cards(prose_writer.linked_keys)
    html = context.templates.render(
        "path.html",
        route=route,
        introduction=introduction_html,
        references=prose_writer.numbering.cited_works,
        previews=cards,
    )
    introduction_as_plain_text = route.introduction.plain
    return Page(route.title.plain, description=introduction_as_plain_text, html=html)


def _group_by_letter(terms: Terms) -> dict[str, list[tuple[Label, Term]]]:
    """Return each name and synonym with its term, sorted and grouped by first letter."""
    rows = []
    for term in terms.values():
        for label in _distinct_labels(term):
            is_main_name = label is term.name
            sort_text = term.sort_text if is_main_name else label.plain
            rows.append(_IndexRow(sort_text, label, term))
    rows.sort(key=lambda row: terms.alphabet.key(row.sort_text))

    names_by_letter = defaultdict(list)
    for row in rows:
        letter = terms.alphabet.heading(row.sort_text)
        names_by_letter[letter].append((row.label, row.term))
    return names_by_letter


def _distinct_labels(term: Term) -> list[Label]:
    """Return a term's name and synonyms, without near repeats such as "K means (KM)" after "k-means"."""
    label_by_spelling: dict[str, Label] = {}
    for label in (term.name, *term.synonyms):
        spelling = FINAL_PARENTHESES_OR_GAP.sub("", label.plain).casefold()
        if spelling not in label_by_spelling:
            label_by_spelling[spelling] = label
    return list(label_by_spelling.values())


def _group_by_topic(terms: Terms) -> list[tuple[Topic | None, list[Term]]]:
    """Return each topic with its terms, in alphabetical order. Terms without one come last, under None."""
    # Topics are grouped by their anchors, which are equal for names that differ only in case.
    anchors_in_order = [*terms.topic_anchors.values(), None]
    terms_by_anchor: dict[str | None, list[Term]] = {anchor: [] for anchor in anchors_in_order}
    for term in terms.values():
        anchor = term.topic.anchor if term.topic else None
        terms_by_anchor[anchor].append(term)

    groups = []
    for topic_terms in terms_by_anchor.values():
        if topic_terms:
            shared_topic = topic_terms[0].topic
            groups.append((shared_topic, topic_terms))
    return groups
