"""What changed in the entries of each language, and around them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import PurePosixPath

from site_gen.diff.checks import Checks
from site_gen.diff.markdown import code, codes
from site_gen.diff.pairs import differences, side_by_side
from site_gen.read.model import Claim, Entry
from site_gen.read.prose.parsed import Prose
from site_gen.render.context import Context
from site_gen.render.prose import quoting
from site_gen.render.prose.evidence import Support, form_of, quotations
from site_gen.render.site import Site


def entries(before: Site, after: Site) -> Iterator[str]:
    for key, old, new in side_by_side(_entries(before), _entries(after)):
        if not (old and new):
            yield f"{code(key)}: {'added' if new else '**gone**'}"
        elif changed := [name for name, _ in differences(_fields(old[0]), _fields(new[0]))]:
            yield f"{code(key)}: changed in {codes(changed)}"


def claims(before: Site, after: Site, checks: Checks) -> Iterator[str]:
    olds, news = _claims(before), _claims(after)
    for key, text in sorted(olds.keys() | news.keys()):
        (was, old), (now, new) = olds.get((key, text), ("", None)), news.get((key, text), ("", None))
        if not (was and now):
            yield f"{code(key)}: {'added' if now else '**removed**'} {code(text)}, tied to {code(now or was)}"
            continue
        is_same = was == now
        if old and new:
            is_same = old.demo == new.demo and checks.are_one(old.demo, old.check, new.check)
            was, now = (f"{support.demo}: {support.check.name}" for support in (old, new))
        if not is_same:
            both = f"- before: {code(was)}\n- after: {code(now)}"
            yield f"{code(key)}: {code(text)} is **tied to another check**\n{both}"


def values(before: Site, after: Site) -> Iterator[str]:
    olds, news = _values(before), _values(after)
    for (place, variable, form), now in sorted(news.items()):
        if (was := olds.get((place, variable, form), now)) != now:
            yield f"{code(place)} quotes {code(variable)}: {code(was)} → {code(now)}"


def _entries(site: Site) -> dict[str, tuple[Entry, Context]]:
    """A translated entry is named as in `es/key`."""
    return {
        folder + key: (entry, context)
        for folder, context in site.contexts.items()
        for key, entry in context.dictionary.entries.items()
    }


def _fields(entry: Entry) -> dict[str, object]:
    return {each.name: _typed(getattr(entry, each.name)) for each in fields(entry) if each.name != "place"}


def _typed(value: object) -> object:
    """A field's words, without the lines in which they stand."""
    match value:
        case Prose(text):
            return text.strip()
        case Claim(text, check):
            return _typed(text), check
        case tuple():
            return tuple(map(_typed, value))
    return value


def _claims(site: Site) -> dict[tuple[str, str], tuple[str, Support | None]]:
    """By entry and text, the words that name each claim's check, and that check if the run has it."""
    found: dict[tuple[str, str], tuple[str, Support | None]] = {}
    for key, (entry, context) in _entries(site).items():
        for claim in entry.claims:
            if context.dictionary.author_of(claim.text) is context.dictionary:
                place = key, " ".join(claim.text.text.split())
                found[place] = claim.check, None
                if context.evidence.has_run(entry):
                    with suppress(ValueError):  # The report lists a claim without its check as a problem.
                        found[place] = claim.check, context.evidence.support(entry, claim)
    return found


def _values(site: Site) -> dict[tuple[str, str, str], str]:
    """Each value as its page shows it, by the entry or path that quotes it, its variable and its format."""
    found = {}
    for folder, context in site.contexts.items():
        dictionary, results = context.dictionary, context.evidence.results
        for prose in (each for each in dictionary.texts("value") if dictionary.author_of(each) is dictionary):
            for _, quotation in quotations(prose):
                demo, variable, form = quotation["demo"], quotation["variable"], form_of(quotation)
                if demo in results and variable in results[demo].values:
                    value = results[demo].values[variable].value
                    place = folder + PurePosixPath(prose.text.place.path).stem
                    shown = str(value) if quoting.fault_of(value, form) else quoting.in_text(value, form)
                    found[place, f"{demo}.{variable}", form] = shown
    return found
