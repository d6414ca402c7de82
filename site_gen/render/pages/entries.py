"""An entry's page, its Markdown, its former addresses, and the overflow of its backlinks."""

from dataclasses import dataclass, replace
from functools import partial

from markupsafe import Markup

from site_gen import addresses
from site_gen.read.files import nfc
from site_gen.read.model import Claim, Dictionary, Entry
from site_gen.render.context import Context
from site_gen.render.keys import Keys
from site_gen.render.model import Page, Settings
from site_gen.render.pages.bibtex_record import bibtex_record
from site_gen.render.pages.entry_figures import EntryFigures
from site_gen.render.pages.evidence_cards import evidence_cards
from site_gen.render.pages.terms import Term
from site_gen.render.prose.evidence import Support
from site_gen.render.prose.html import PageProse, end_of_opening
from site_gen.render.prose.markdown import as_markdown, label_as_markdown
from site_gen.render.prose.numbering import Numbering
from site_gen.render.recipe import Files, Pages, Recipe, constant
from site_gen.render.results.sections import Section
from site_gen.render.source_link import source_link

MAX_BACKLINKS_ON_ENTRY_PAGE = 24  # The page of a term that everything uses must not grow with the dictionary.


@dataclass(frozen=True)
class CheckedClaim:
    """A rendered claim, with the check that supports it and the place of that check in a demo."""

    source: Claim
    html: Markup
    markdown: str
    check: str
    demo: str
    section: Section
    anchor: str  # The check's HTML id on the demo's page.
    support: Support
    card: str  # The id of the card that shows the check's condition, if the page has such cards.


def entry_pages(dictionary: Dictionary) -> Pages:
    """Yield the page of each entry, and a list of backlinks for each entry that has too many to show."""
    for key in dictionary.entries:
        make_page = partial(_entry_page, key)
        page_key = partial(Keys.of_entry_page, key=key)
        yield addresses.entry(key), Recipe(make_page, page_key)

    for key, linking_keys in dictionary.backlinks.items():
        if len(linking_keys) > MAX_BACKLINKS_ON_ENTRY_PAGE and key in dictionary.entries:
            make_page = partial(_backlinks_page, key)
            page_key = partial(Keys.of_backlinks, key=key)
            yield addresses.backlinks(key), Recipe(make_page, page_key)


def entry_files(dictionary: Dictionary) -> Files:
    """Yield the entries' Markdown, the redirects from their former keys, their figures and their macros."""
    for key, entry in dictionary.entries.items():
        markdown_recipe = Recipe(partial(_entry_markdown, key), partial(Keys.of_entry, key=key))
        if key not in dictionary.untranslated_keys:
            yield addresses.markdown(key), markdown_recipe
        for former_key in map(nfc, entry.former_keys):
            yield addresses.entry(former_key), Recipe(partial(_redirect_page, key))
            yield addresses.markdown(former_key), markdown_recipe

    for path, content in dictionary.figures.items():
        yield addresses.figure(path), constant(content)
    if dictionary.macros:
        yield addresses.MACROS, constant(dictionary.macros)


def listed_claims(entry: Entry, prose: PageProse, context: Context) -> list[CheckedClaim]:
    """Return the claims of an entry's field `claims`, or an empty list until all its demos have finished."""
    if not context.evidence.has_run(entry):
        return []
    return [checked_claim(entry, claim, prose, context) for claim in entry.listed_claims]


def checked_claim(entry: Entry, claim: Claim, prose: PageProse, context: Context) -> CheckedClaim:
    """Return a claim with its check. All of the entry's demos must have finished."""
    support = context.evidence.support(entry, claim)
    showcase = context.showcases[support.demo]
    html = prose.html(claim.text)
    markdown = as_markdown(claim.text, context.text)
    page_has_cards = prose.value_sources is not None
    return CheckedClaim(
        source=claim,
        html=html,
        markdown=" ".join(markdown.split()),
        check=support.check.name,
        demo=support.demo,
        section=showcase.sections[support.block],
        anchor=showcase.check_anchors[support.check.name],
        support=support,
        card=str(prose.parts.check_id(support)) if page_has_cards else "",
    )


def _entry_page(key: str, context: Context) -> Page:
    """Return an entry's page."""
    term = context.terms[key]
    entry = term.entry
    figures = EntryFigures(context)
    inline_supports = context.evidence.inline_supports(entry)
    # As `prose` renders the texts, it collects the works, entries and values that they refer to.
    prose = replace(
        context.page_prose(), supports=inline_supports, value_sources={}, demo_picture=figures.demo_picture
    )

    main_figure = figures.main(entry)
    # A figure that would end the description follows it instead, so that the text copies as it was written.
    if main_figure and end_of_opening(entry.description) < len(entry.description.tokens):
        figure_inside, figure_below = main_figure, Markup()
    else:
        figure_inside, figure_below = Markup(), main_figure
    abstract = prose.html(entry.abstract)
    description = prose.html(entry.description, after_opening=figure_inside)
    claims = listed_claims(entry, prose, context)

    used_by = term.used_by[:MAX_BACKLINKS_ON_ENTRY_PAGE]
    cards = _cards(prose, claims, [*term.see_also, *used_by], context)
    html = context.templates.render(
        "entry.html",
        term=term,
        abstract=abstract,
        description=description,
        figure=figure_below,
        figures=figures,
        claims=claims,
        has_marks=bool(inline_supports),
        checks=[] if entry.claims else context.evidence.passed_checks(entry),
        references=prose.numbering.cited_works,
        used_by=used_by,
        links_to_symbols=bool(context.dictionary.symbols) and "<math" in description,
        changed_at=context.changed_at(key),
        is_out_of_date=key in context.outdated_keys,
        source_url=source_link(entry, context.dictionary, context.settings),
        previews=cards,
        bibtex=bibtex_record(entry, context),
        linked_data=_linked_data(term, context.settings),
    )
    return Page(term.name.plain, term.summary.plain, html)


def _cards(
    prose: PageProse, claims: list[CheckedClaim], related_terms: list[Term], context: Context
) -> Markup:
    """Return the HTML of the cards that appear when a reader points at a link, a claim or a value.

    `prose` must have rendered all texts of the page, since it knows only the links and values in those.
    """
    related_keys = [term.key for term in related_terms]
    link_cards = context.hover_cards([*prose.linked_keys, *related_keys])

    supports = list(prose.supports.values())
    supports += [claim.support for claim in claims]
    return link_cards + evidence_cards(supports, prose.value_sources or (), context)


def _entry_markdown(key: str, context: Context) -> str:
    """Return the Markdown version of an entry."""
    term = context.terms[key]
    entry = term.entry
    numbering = Numbering(context.text)
    for prose in entry.texts():
        numbering.add(prose)

    claim_marks = {}
    for token_id, support in context.evidence.inline_supports(entry).items():
        # The macro escapes its URL for HTML, which Markdown does not need.
        url = context.templates.inline.check_url(support).unescape()
        claim_marks[token_id] = f" [✓]({url})"

    return context.templates.render(
        "entry.md.jinja",
        term=term,
        label=partial(label_as_markdown, text=context.text),
        abstract=as_markdown(entry.abstract, context.text, claim_marks),
        description=as_markdown(entry.description, context.text, claim_marks),
        claims=listed_claims(entry, context.page_prose(), context),
        references=numbering.cited_works,
        has_macros=bool(context.dictionary.macros),
    )


def _backlinks_page(key: str, context: Context) -> Page:
    """Return the page that lists all entries which link to an entry."""
    term = context.terms[key]
    title = context.templates.words.backlinks(term.name.plain)
    html = context.templates.render("backlinks.html", term=term)
    return Page(title, "", html)


def _redirect_page(key: str, context: Context) -> str:
    """Return an HTML page that redirects to an entry."""
    return context.templates.render("redirect.html", term=context.terms[key])


def _linked_data(term: Term, site: Settings) -> dict[str, object]:
    """Return the schema.org JSON-LD data that describes an entry to search engines."""
    term_set = {"@type": "DefinedTermSet", "name": site.name}
    term_url = None
    if site.url:
        term_set["url"] = site.url
        term_url = addresses.url(addresses.entry(term.key), site.url)

    data = {
        "@context": "https://schema.org",
        "@type": "DefinedTerm",
        "name": term.name.plain,
        "alternateName": [synonym.plain for synonym in term.synonyms],
        "description": term.summary.plain,
        "termCode": term.key,
        "url": term_url,
        "inDefinedTermSet": term_set,
    }
    return {name: value for name, value in data.items() if value}
