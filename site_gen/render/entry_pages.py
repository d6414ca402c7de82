"""An entry's page, its Markdown, and the overflow of its backlinks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from site_gen import addresses
from site_gen.render.context import Context
from site_gen.render.model import Page, Settings
from site_gen.render.prose_html import PageProse
from site_gen.render.prose_markdown import as_markdown
from site_gen.render.showcase import Section
from site_gen.render.terms import Term

SHOWN_BACKLINKS = 24  # a term that everything uses must not grow with the dictionary


@dataclass(frozen=True)
class CheckedClaim:
    html: Markup
    markdown: str
    check: str
    demo: str
    section: Section


def entry_outputs(term: Term, context: Context) -> Iterator[tuple[str, Page | str]]:
    entry, templates = term.entry, context.templates
    prose = context.page_prose()
    abstract, description = prose.html(entry.abstract), prose.html(entry.description)
    claims = checked_claims(term, prose, context)
    used_by = term.used_by[:SHOWN_BACKLINKS]
    neighbours = [other.key for other in (*term.see_also, *used_by)]
    shared = {"term": term, "claims": claims, "references": prose.cited}
    html = templates.render(
        "entry.html",
        **shared,
        abstract=abstract,
        description=description,
        used_by=used_by,
        previews=context.previews([*prose.linked, *neighbours]),
        bibtex=_bibtex(term, context.settings),
        linked_data=_linked_data(term, context.settings),
    )
    yield addresses.entry(term.key), Page(term.name.plain, term.summary.plain, html)

    markdown = templates.render(
        "entry.md.jinja",
        **shared,
        abstract=as_markdown(entry.abstract, context.text),
        description=as_markdown(entry.description, context.text),
        has_macros=bool(context.dictionary.macros),
    )
    yield addresses.markdown(term.key), markdown

    if len(term.used_by) > SHOWN_BACKLINKS:
        html = templates.render("backlinks.html", term=term)
        yield addresses.backlinks(term.key), Page(f"Entries that use {term.name.plain}", "", html)


def checked_claims(term: Term, prose: PageProse, context: Context) -> list[CheckedClaim]:
    claims = []
    for claim in term.entry.claims:
        support = context.evidence.support(term.entry, claim)
        section = context.showcases[support.demo].sections[support.block]
        markdown = " ".join(as_markdown(claim.text, context.text).split())
        claims.append(CheckedClaim(prose.html(claim.text), markdown, support.check, support.demo, section))
    return claims


def _bibtex(term: Term, site: Settings) -> str:
    def escaped(words: str) -> str:
        return re.sub(r"([&%#_$])", r"\\\1", re.sub(r"[\\{}]", "", words))

    name = term.entry.name
    fields = {
        "title": f"{{{name.text if name.marks else escaped(name.text)}}}",
        "author": site.author and f"{{{escaped(site.author)}}}",
        "howpublished": escaped(site.name),
        "url": site.url and addresses.url(addresses.entry(term.key), site.url),
    }
    lines = "".join(f"  {field} = {{{value}}},\n" for field, value in fields.items() if value)
    initials = "".join(word[0] for word in re.findall("[a-z]+", site.name.lower()))
    return f"@misc{{{initials or 'term'}-{term.key},\n{lines}}}"


def _linked_data(term: Term, site: Settings) -> dict[str, object]:
    data = {
        "@context": "https://schema.org",
        "@type": "DefinedTerm",
        "name": term.name.plain,
        "alternateName": [synonym.plain for synonym in term.synonyms],
        "description": term.summary.plain,
        "termCode": term.key,
        "url": site.url and addresses.url(addresses.entry(term.key), site.url),
        "inDefinedTermSet": {"@type": "DefinedTermSet", "name": site.name}
        | ({"url": site.url} if site.url else {}),
    }
    return {name: value for name, value in data.items() if value}
