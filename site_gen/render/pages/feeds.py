"""The dictionary for programs: `terms.json`, `llms.txt` and `feed.xml`."""

import json

from site_gen import addresses
from site_gen.read.yaml.specs import entry_schema
from site_gen.render.context import Context
from site_gen.render.model import Files
from site_gen.render.pages.terms import Term


def feeds(context: Context) -> Files:
    """Yield `terms.json`, the entry schema, `llms.txt` and, if git has dates for entries, the Atom feed."""
    yield addresses.TERMS, lambda: as_json(_terms(context))
    yield addresses.SCHEMA, entry_schema
    yield addresses.LLMS, lambda: context.templates.render("llms.txt.jinja", routes=context.terms.routes)
    if context.dictionary.history.head and any(map(context.changed_at, context.dictionary.own_entries)):
        yield addresses.FEED, lambda: _atom(context)


def _atom(context: Context) -> str:
    changes = [(time, term) for key, term in context.terms.own.items() if (time := context.changed_at(key))]
    return context.templates.render(
        "feed.xml", changes=sorted(changes, key=lambda pair: pair[0], reverse=True)
    )


def as_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n"


def _terms(context: Context) -> dict[str, object]:
    """Return the data of `terms.json`."""
    site = context.settings

    def url(address: str) -> str:
        return context.url(address, site.url)

    def brief(term: Term) -> dict[str, object]:
        return {"key": term.key, "name": term.name.plain, "url": url(addresses.entry(term.key))}

    def whole(term: Term) -> dict[str, object]:
        demos = term.entry.demos
        return brief(term) | {
            "abstract": term.summary.plain,
            "description": term.plain_description,
            "synonyms": [synonym.plain for synonym in term.synonyms],
            "see_also": [other.key for other in term.see_also],
            "markdown": url(addresses.markdown(term.key)),
            "demo": url(addresses.script(demos[0])) if demos else None,
            "notebook": url(addresses.notebook(demos[0])) if demos else None,
            "demos": [url(addresses.script(name)) for name in demos],
            "pdf": url(addresses.pdf(term.key)) if site.pdf else None,
        }

    return {
        "name": site.name,
        "url": site.url,
        "license": site.license,
        "paths": [
            {"id": route.source.id, "title": route.title.plain, "terms": list(map(brief, route.terms))}
            for route in context.terms.routes
        ],
        "terms": list(map(whole, context.terms.own.values())),
    }
