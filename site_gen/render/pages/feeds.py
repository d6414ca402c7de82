"""The dictionary for programs: `terms.json`, `llms.txt` and `feed.xml`."""

import json
from datetime import datetime
from functools import partial
from operator import itemgetter

from site_gen import addresses
from site_gen.read.model import Dictionary
from site_gen.read.yaml.specs import entry_schema
from site_gen.render.context import Context
from site_gen.render.keys import Keys
from site_gen.render.pages.terms import Route, Term
from site_gen.render.recipe import Files, Recipe


def feeds(dictionary: Dictionary) -> Files:
    """Yield `terms.json`, the entry schema, `llms.txt` and, if git has dates for entries, the Atom feed.

    Each recipe has two functions: one makes the file, and the other gives the key under which it is cached.
    """
    yield addresses.TERMS, Recipe(_terms_json, _terms_json_key)
    # The schema shows nothing of the dictionary, so its key is only the part that all files share.
    yield addresses.SCHEMA, Recipe(lambda _context: entry_schema(), Keys.of_shared_only)
    yield addresses.LLMS, Recipe(_llms_txt, Keys.of_summaries)

    commit_times = _commit_times(dictionary)
    if any(commit_times):
        yield addresses.FEED, Recipe(_atom_feed, partial(_atom_feed_key, commit_times))


def _terms_json_key(keys: Keys) -> object:
    """Return a value that changes with this language's own entries, and with the learning paths."""
    return [keys.of_own_texts(), keys.of_paths()]


def _atom_feed_key(commit_times: list[datetime | None], keys: Keys) -> object:
    """Return a value that changes with the entries' summaries, and with the times of their last commits."""
    return [keys.of_summaries(), commit_times]


def _commit_times(dictionary: Dictionary) -> list[datetime | None]:
    """Return the time of each entry's last commit, which is None for an entry that was never committed."""
    history = dictionary.history
    # A history has no head outside a repository, nor in a shallow clone, whose dates would be wrong.
    if not history.head:
        return []
    return [history.time_of(entry.place.path) for entry in dictionary.own_entries.values()]


def _llms_txt(context: Context) -> str:
    """Return the text of `llms.txt`, which lists the entries for language models."""
    return context.templates.render("llms.txt.jinja")


def _atom_feed(context: Context) -> str:
    """Return the Atom feed, in which the entry with the latest commit comes first."""
    changes = []
    for key, term in context.terms.own.items():
        commit_time = context.changed_at(key)
        if commit_time:
            changes.append((commit_time, term))
    by_commit_time = itemgetter(0)
    changes.sort(key=by_commit_time, reverse=True)
    return context.templates.render("feed.xml", changes=changes)


def as_json(data: object) -> str:
    """Return data as one line of JSON without spaces, and a line break."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n"


def _terms_json(context: Context) -> str:
    """Return the text of `terms.json`, which describes the site, its learning paths and its terms."""
    site = context.settings
    data = {
        "name": site.name,
        "url": site.url,
        "license": site.license,
        "paths": [_path_record(route, context) for route in context.terms.routes],
        "terms": [_full_term_record(term, context) for term in context.terms.own.values()],
    }
    return as_json(data)


def _path_record(route: Route, context: Context) -> dict[str, object]:
    """Return what `terms.json` says about a learning path."""
    terms = [_short_term_record(term, context) for term in route.terms]
    return {"id": route.source.id, "title": route.title.plain, "terms": terms}


def _short_term_record(term: Term, context: Context) -> dict[str, object]:
    """Return a term's key, name and URL."""
    url = context.url(addresses.entry(term.key), context.settings.url)
    return {"key": term.key, "name": term.name.plain, "url": url}


def _full_term_record(term: Term, context: Context) -> dict[str, object]:
    """Return all that `terms.json` says about a term. "demo" and "notebook" belong to its first demo."""
    site = context.settings

    def url_of(address: str) -> str:
        return context.url(address, site.url)

    demos = term.entry.demos
    return _short_term_record(term, context) | {
        "abstract": term.summary.plain,
        "description": term.plain_description,
        "synonyms": [synonym.plain for synonym in term.synonyms],
        "see_also": [other.key for other in term.see_also],
        "markdown": url_of(addresses.markdown(term.key)),
        "demo": url_of(addresses.script(demos[0])) if demos else None,
        "notebook": url_of(addresses.notebook(demos[0])) if demos else None,
        "demos": [url_of(addresses.script(name)) for name in demos],
        "pdf": url_of(addresses.pdf(term.key)) if site.pdf else None,
    }
