"""The dictionary for programs: `terms.json`, `llms.txt` and `feed.xml`."""

import json

from site_gen import addresses
from site_gen.read.model import Dictionary
from site_gen.read.yaml.specs import entry_schema
from site_gen.render.context import Context
from site_gen.render.keys import Keys
from site_gen.render.pages.terms import Term
from site_gen.render.recipe import Files, Recipe


def feeds(dictionary: Dictionary) -> Files:
    """Yield `terms.json`, the entry schema, `llms.txt` and, if git has dates for entries, the Atom feed."""
    yield addresses.TERMS, Recipe(_terms_json, lambda keys: [keys.of_texts(), keys.of_paths()])
    yield addresses.SCHEMA, Recipe(lambda _: entry_schema(), Keys.of_names)
    yield (
        addresses.LLMS,
        Recipe(lambda context: context.templates.render("llms.txt.jinja"), Keys.of_summaries),
    )
    if dictionary.history.head:
        times = [dictionary.history.time_of(entry.place.path) for entry in dictionary.own_entries.values()]
        if any(times):
            yield addresses.FEED, Recipe(_atom, lambda keys: [keys.of_summaries(), times])


def _atom(context: Context) -> str:
    """Return the Atom feed, in which the entry with the latest commit comes first."""
    changes = []
    for key, term in context.terms.own.items():
        if time := context.changed_at(key):
            changes.append((time, term))
    changes.sort(key=lambda time_and_term: time_and_term[0], reverse=True)
    return context.templates.render("feed.xml", changes=changes)


def as_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n"


def _terms_json(context: Context) -> str:
    """Return the text of `terms.json`."""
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

    paths = []
    for route in context.terms.routes:
        paths.append(
            {"id": route.source.id, "title": route.title.plain, "terms": list(map(brief, route.terms))}
        )
    terms = [whole(term) for term in context.terms.own.values()]
    return as_json(
        {"name": site.name, "url": site.url, "license": site.license, "paths": paths, "terms": terms}
    )
