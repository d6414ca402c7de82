"""An entry's page, its Markdown, its former addresses, and the overflow of its backlinks."""

from dataclasses import dataclass, replace
from functools import partial

from markupsafe import Markup

from site_gen import addresses
from site_gen.read.citations.works import Work
from site_gen.read.files import nfc
from site_gen.read.model import Claim, Dictionary, Entry
from site_gen.read.prose.parsed import Prose
from site_gen.render.context import Context
from site_gen.render.keys import Keys
from site_gen.render.model import Page, Settings
from site_gen.render.pages.bibtex_record import bibtex_record
from site_gen.render.pages.entry_figures import EntryFigures
from site_gen.render.pages.evidence_cards import evidence_cards
from site_gen.render.pages.terms import Term
from site_gen.render.prose.evidence import LocatedCheck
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
    support: LocatedCheck
    card: str  # The id of the card that shows the check's condition, if the page has such cards.


def entry_pages(dictionary: Dictionary) -> Pages:
    """Yield the page of each entry, and a list of backlinks for each entry that has too many to show."""
    for entry_key in dictionary.entries:
        make_page = partial(_entry_page, entry_key)
        # A build makes a page again only when its cache key has changed.
        get_cache_key = partial(Keys.of_entry_page, entry_key=entry_key)
        yield addresses.entry(entry_key), Recipe(make_page, get_cache_key)

    for entry_key, linking_entries in dictionary.backlinks.items():
        if entry_key not in dictionary.entries:  # Entries can also link to a draft, which has no page.
            continue
        if len(linking_entries) > MAX_BACKLINKS_ON_ENTRY_PAGE:
            make_page = partial(_backlinks_page, entry_key)
            get_cache_key = partial(Keys.of_backlinks, entry_key=entry_key)
            yield addresses.backlinks(entry_key), Recipe(make_page, get_cache_key)


def entry_files(dictionary: Dictionary) -> Files:
    """Yield the entries' Markdown, the redirects from their former keys, their figures and their macros."""
    for key, entry in dictionary.entries.items():
        markdown_recipe = Recipe(partial(_entry_markdown, key), partial(Keys.of_entry, key=key))
        # The page of an untranslated entry links to the original's Markdown, so it needs none of its own.
        if key not in dictionary.untranslated_keys:
            yield addresses.markdown(key), markdown_recipe
        for former_key in map(nfc, entry.former_keys):  # Links that use a former key keep working.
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
    printed_check = context.evidence.check_cited_by(entry, claim)
    check_name = printed_check.check.name
    showcase = context.showcases[printed_check.demo]
    html = prose.html(claim.text)
    markdown = as_markdown(claim.text, context.text)
    markdown_in_one_line = " ".join(markdown.split())
    return CheckedClaim(
        source=claim,
        html=html,
        markdown=markdown_in_one_line,
        check=check_name,
        demo=printed_check.demo,
        section=showcase.sections[printed_check.block],
        anchor=showcase.check_anchors[check_name],
        support=printed_check,
        card=_check_card_id(printed_check, prose),
    )


def _check_card_id(printed_check: LocatedCheck, prose_writer: PageProse) -> str:
    """Return the HTML id of the card that shows a check, or "" on a page that has no cards for evidence."""
    if not _page_has_evidence_cards(prose_writer):
        return ""
    check_id_macro = prose_writer.parts.check_id  # `parts` holds the macros of the Jinja templates.
    return str(check_id_macro(printed_check))


def _page_has_evidence_cards(prose_writer: PageProse) -> bool:
    """Return whether a writer's page has the pop-up cards that show checks and quoted values.

    A page has both kinds of card or neither, and `value_sources` is None if it has no cards for values.
    """
    return prose_writer.value_sources is not None


def _entry_page(key: str, context: Context) -> Page:
    """Return an entry's page."""
    term = context.terms[key]
    entry = term.entry
    figures = EntryFigures(context)
    checks_of_inline_claims = context.evidence.checks_of_inline_claims(entry)
    prose_writer = _prose_writer_for(checks_of_inline_claims, figures, context)

    figure_inside, figure_below = _place_main_figure(figures.main_figure(entry), entry.description)
    abstract = prose_writer.html(entry.abstract)
    description = prose_writer.html(entry.description, after_opening=figure_inside)
    claims = listed_claims(entry, prose_writer, context)
    # An entry without claims lists the checks of its demos instead.
    checks = [] if entry.claims else context.evidence.passed_checks(entry)

    used_by = term.used_by[:MAX_BACKLINKS_ON_ENTRY_PAGE]
    checks_of_listed_claims = [claim.support for claim in claims]
    checks_with_card = [*checks_of_inline_claims.values(), *checks_of_listed_claims]
    previews = _preview_cards(prose_writer, checks_with_card, [*term.see_also, *used_by], context)
    has_formula = "<math" in description
    html = context.templates.render(
        "entry.html",
        term=term,
        abstract=abstract,
        description=description,
        figure=figure_below,
        figures=figures,
        claims=claims,
        has_marks=bool(checks_of_inline_claims),  # Each claim inside the prose ends in a ✓ mark.
        checks=checks,
        references=prose_writer.numbering.cited_works,
        used_by=used_by,
        links_to_symbols=bool(context.dictionary.symbols) and has_formula,
        changed_at=context.changed_at(key),
        is_out_of_date=key in context.outdated_keys,
        source_url=source_link(entry, context.dictionary, context.settings),
        previews=previews,
        bibtex=bibtex_record(entry, context),
        linked_data=_linked_data(term, context.settings),
    )
    return Page(term.name.plain, term.summary.plain, html)


def _prose_writer_for(
    checks_of_inline_claims: dict[int, LocatedCheck], figures: EntryFigures, context: Context
) -> PageProse:
    """Return the HTML writer for an entry's page, which marks claims and shows the demos' pictures."""
    return replace(
        context.page_prose(),
        # The writer puts a ✓ after each claim in the prose, which links to the check that supports it.
        supports=checks_of_inline_claims,
        value_sources={},  # The writer collects here the quoted values that need a card.
        demo_picture=figures.demo_picture,
    )


def _place_main_figure(figure: Markup, description: Prose) -> tuple[Markup, Markup]:
    """Return `(figure, "")` if a figure goes inside a description, or `("", figure)` if it goes below it.

    It goes inside, after the opening paragraph, only if more text follows. Below, it has the advantage that
    a reader who copies the description does not copy the figure.
    """
    if figure and end_of_opening(description) < len(description.tokens):
        return figure, Markup()
    return Markup(), figure


def _preview_cards(
    prose_writer: PageProse, checks: list[LocatedCheck], related_terms: list[Term], context: Context
) -> Markup:
    """Return the HTML of the cards that appear when a reader points at a link, a claim or a value.

    `prose_writer` must have written all texts of the page, since it collects their links and values.
    """
    related_keys = [term.key for term in related_terms]
    link_cards = context.hover_cards([*prose_writer.linked_keys, *related_keys])
    value_sources = prose_writer.value_sources or {}  # These say where each quoted value was computed.
    return link_cards + evidence_cards(checks, value_sources, context)


def _entry_markdown(key: str, context: Context) -> str:
    """Return the Markdown version of an entry."""
    term = context.terms[key]
    entry = term.entry
    cited_works = _cited_works(entry, context)
    claim_marks = _markdown_claim_marks(entry, context)
    return context.templates.render(
        "entry.md.jinja",
        term=term,
        label=partial(label_as_markdown, text=context.text),
        abstract=as_markdown(entry.abstract, context.text, claim_marks),
        description=as_markdown(entry.description, context.text, claim_marks),
        claims=listed_claims(entry, context.page_prose(), context),
        references=cited_works,
        has_macros=bool(context.dictionary.macros),
    )


def _cited_works(entry: Entry, context: Context) -> list[Work]:
    """Return the works that an entry cites, in the order of their first citations."""
    numbering = Numbering(context.text)
    for prose in entry.texts():
        numbering.add(prose)
    return numbering.cited_works


def _markdown_claim_marks(entry: Entry, context: Context) -> dict[int, str]:
    """Return the ✓ that links each claim in the prose to its check, keyed by the `id()` of its token."""
    claim_marks = {}
    for token_id, check in context.evidence.checks_of_inline_claims(entry).items():
        # `check_url` is a macro of the HTML templates, and gives the URL of a check, escaped for HTML.
        html_escaped_url: Markup = context.templates.inline.check_url(check)
        claim_marks[token_id] = f" [✓]({html_escaped_url.unescape()})"
    return claim_marks


def _backlinks_page(key: str, context: Context) -> Page:
    """Return the page that lists all entries which link to an entry."""
    term = context.terms[key]
    title = context.templates.words.backlinks(term.name.plain)
    html = context.templates.render("backlinks.html", term=term)
    return Page(title, description="", html=html)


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
