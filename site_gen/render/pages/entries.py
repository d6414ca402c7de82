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
from site_gen.render.prose.evidence import Support, ValueSource
from site_gen.render.prose.html import PageProse, end_of_opening
from site_gen.render.prose.markdown import as_markdown, label_as_markdown
from site_gen.render.prose.numbering import Numbering
from site_gen.render.recipe import Files, Pages, Recipe, constant
from site_gen.render.results.sections import Section
from site_gen.render.source_link import source_link

SHOWN_BACKLINKS = 24  # The page of a term that everything uses must not grow with the dictionary.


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
        yield addresses.entry(key), Recipe(partial(_page, key), partial(Keys.of_entry_page, key=key))
    for key, users in dictionary.backlinks.items():
        if len(users) > SHOWN_BACKLINKS and key in dictionary.entries:
            recipe = Recipe(partial(_backlinks, key), partial(Keys.of_backlinks, key=key))
            yield addresses.backlinks(key), recipe


def entry_files(dictionary: Dictionary) -> Files:
    """Yield the entries' Markdown, the redirects from their former keys, their figures and their macros."""
    for key, entry in dictionary.entries.items():
        markdown = Recipe(partial(_markdown, key), partial(Keys.of_entry, key=key))
        if key not in dictionary.untranslated:
            yield addresses.markdown(key), markdown
        for former in map(nfc, entry.former_keys):
            yield addresses.entry(former), Recipe(partial(_redirect, key))
            yield addresses.markdown(former), markdown
    for path, content in dictionary.figures.items():
        yield addresses.figure(path), constant(content)
    if dictionary.macros:
        yield addresses.MACROS, constant(dictionary.macros)


def listed_claims(entry: Entry, prose: PageProse, context: Context) -> list[CheckedClaim]:
    """Return the claims of an entry's field `claims`, or an empty list until all its demos have finished."""
    claims = entry.listed_claims if context.evidence.has_run(entry) else ()
    return [checked_claim(entry, claim, prose, context) for claim in claims]


def checked_claim(entry: Entry, claim: Claim, prose: PageProse, context: Context) -> CheckedClaim:
    """Return a claim with its check. All of the entry's demos must have finished."""
    support = context.evidence.support(entry, claim)
    showcase = context.showcases[support.demo]
    return CheckedClaim(
        source=claim,
        html=prose.html(claim.text),
        markdown=" ".join(as_markdown(claim.text, context.text).split()),
        check=support.check.name,
        demo=support.demo,
        section=showcase.sections[support.block],
        anchor=showcase.check_anchors[support.check.name],
        support=support,
        card="" if prose.quoted is None else str(prose.parts.check_id(support)),
    )


def _page(key: str, context: Context) -> Page:
    """Return an entry's page."""
    term = context.terms[key]
    entry = term.entry
    evidence = context.evidence
    figures = EntryFigures(context)
    quoted: dict[ValueSource, None] = {}  # `prose` adds each value that it writes.
    supports = evidence.inline_supports(entry)
    prose = replace(context.page_prose(), supports=supports, quoted=quoted, demo_picture=figures.demo_picture)
    figure = figures.main(entry)
    # A figure that would end the description follows it instead, so that the text copies as it was written.
    is_inside = figure and end_of_opening(entry.description) < len(entry.description.tokens)
    abstract = prose.html(entry.abstract)
    description = prose.html(entry.description, figure if is_inside else "")
    claims = listed_claims(entry, prose, context)
    used_by = term.used_by[:SHOWN_BACKLINKS]
    related_keys = [other.key for other in (*term.see_also, *used_by)]
    cards = context.hover_cards([*prose.linked, *related_keys])
    listed_supports = [claim.support for claim in claims]
    cards += evidence_cards([*supports.values(), *listed_supports], quoted, context)
    html = context.templates.render(
        "entry.html",
        term=term,
        abstract=abstract,
        description=description,
        figure="" if is_inside else figure,
        figures=figures,
        claims=claims,
        has_marks=bool(supports),
        checks=[] if entry.claims else evidence.passed_checks(entry),
        references=prose.numbering.cited,
        used_by=used_by,
        links_to_symbols=bool(context.dictionary.symbols) and "<math" in description,
        changed_at=context.changed_at(key),
        is_out_of_date=key in context.out_of_date,
        source_url=source_link(entry, context.dictionary, context.settings),
        previews=cards,
        bibtex=bibtex_record(term.entry, context),
        linked_data=_linked_data(term, context.settings),
    )
    return Page(term.name.plain, term.summary.plain, html)


def _markdown(key: str, context: Context) -> str:
    """Return the Markdown version of an entry."""
    term, text = context.terms[key], context.text
    numbering = Numbering(text)
    for prose in term.entry.texts():
        numbering.add(prose)
    check_url = context.templates.inline.check_url
    supports = context.evidence.inline_supports(term.entry)
    marks = {token: f" [✓]({check_url(support).unescape()})" for token, support in supports.items()}
    return context.templates.render(
        "entry.md.jinja",
        term=term,
        label=partial(label_as_markdown, text=text),
        abstract=as_markdown(term.entry.abstract, text, marks),
        description=as_markdown(term.entry.description, text, marks),
        claims=listed_claims(term.entry, context.page_prose(), context),
        references=numbering.cited,
        has_macros=bool(context.dictionary.macros),
    )


def _backlinks(key: str, context: Context) -> Page:
    """Return the page that lists all entries which link to an entry."""
    term = context.terms[key]
    title = context.templates.words.backlinks(term.name.plain)
    return Page(title, "", context.templates.render("backlinks.html", term=term))


def _redirect(key: str, context: Context) -> str:
    """Return an HTML page that redirects to an entry."""
    return context.templates.render("redirect.html", term=context.terms[key])


def _linked_data(term: Term, site: Settings) -> dict[str, object]:
    """Return the schema.org JSON-LD data that describes an entry to search engines."""
    term_set = {"@type": "DefinedTermSet", "name": site.name}
    if site.url:
        term_set["url"] = site.url
    data = {
        "@context": "https://schema.org",
        "@type": "DefinedTerm",
        "name": term.name.plain,
        "alternateName": [synonym.plain for synonym in term.synonyms],
        "description": term.summary.plain,
        "termCode": term.key,
        "url": site.url and addresses.url(addresses.entry(term.key), site.url),
        "inDefinedTermSet": term_set,
    }
    return {name: value for name, value in data.items() if value}
