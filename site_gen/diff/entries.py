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
    """Yield a report item for each entry that was added, removed or changed."""
    for key, old, new in side_by_side(_entries(before), _entries(after)):
        if not (old and new):
            yield f"{code(key)}: {'added' if new else '**gone**'}"
        elif changed := [name for name, _ in differences(_fields(old[0]), _fields(new[0]))]:
            yield f"{code(key)}: changed in {codes(changed)}"


def claims(before: Site, after: Site, checks: Checks) -> Iterator[str]:
    """Yield a report item for each claim that was added, removed or tied to another check."""
    olds, news = _claims(before), _claims(after)
    for key, text in sorted(olds.keys() | news.keys()):
        (was, old), (now, new) = olds.get((key, text), ("", None)), news.get((key, text), ("", None))
        if not (was and now):
            yield f"{code(key)}: {'added' if now else '**removed**'} {code(text)}, tied to {code(now or was)}"
            continue
        is_same = was == now
        if old and new:
            is_same = old.demo == new.demo and checks.are_same_check(old.demo, old.check, new.check)
            was, now = (f"{support.demo}: {support.check.name}" for support in (old, new))
        if not is_same:
            both = f"- before: {code(was)}\n- after: {code(now)}"
            yield f"{code(key)}: {code(text)} is **tied to another check**\n{both}"


def values(before: Site, after: Site) -> Iterator[str]:
    """Yield a report item for each quoted value that the page now shows differently."""
    olds, news = _values(before), _values(after)
    for (place, variable, form), now in sorted(news.items()):
        if (was := olds.get((place, variable, form), now)) != now:
            yield f"{code(place)} quotes {code(variable)}: {code(was)} → {code(now)}"


def _entries(site: Site) -> dict[str, tuple[Entry, Context]]:
    """Return the entries of all languages with their contexts, keyed as in `key` or `es/key`."""
    return {
        folder + key: (entry, context)
        for folder, context in site.contexts.items()
        for key, entry in context.dictionary.own_entries.items()
    }


def _fields(entry: Entry) -> dict[str, object]:
    """Return an entry's fields in a comparable form, keyed by name."""
    return {
        field.name.removeprefix("listed_"): _comparable(getattr(entry, field.name))
        for field in fields(entry)
        if field.name != "place"
    }


def _comparable(value: object) -> object:
    """Return a field's value with prose reduced to its text, so that moving it is no change."""
    match value:
        case Prose(text):
            return text.strip()
        case Claim(text, check):
            return _comparable(text), check
        case tuple():
            return tuple(map(_comparable, value))
    return value


def _claims(site: Site) -> dict[tuple[str, str], tuple[str, Support | None]]:
    """Return each claim's `check` text and the check that it matches, if any, keyed by entry and text."""
    by_place: dict[tuple[str, str], tuple[str, Support | None]] = {}
    for key, (entry, context) in _entries(site).items():
        for claim in entry.claims:
            if context.dictionary.language_of(claim.text) is context.dictionary:
                place = key, " ".join(claim.text.text.split())
                by_place[place] = claim.check, None
                if context.evidence.has_run(entry):
                    with suppress(ValueError):  # The report lists a claim without its check as a problem.
                        by_place[place] = claim.check, context.evidence.support(entry, claim)
    return by_place


def _values(site: Site) -> dict[tuple[str, str, str], str]:
    """Return each quoted value as shown, keyed by the quoting entry or path, the variable and the format."""
    quoted = {}
    for folder, context in site.contexts.items():
        dictionary, results = context.dictionary, context.evidence.results
        for prose in (
            text for text in dictionary.texts("value") if dictionary.language_of(text) is dictionary
        ):
            for _, quotation in quotations(prose):
                demo, variable, form = quotation["demo"], quotation["variable"], form_of(quotation)
                if demo in results and variable in results[demo].values:
                    value = results[demo].values[variable].value
                    place = folder + PurePosixPath(prose.text.place.path).stem
                    shown = str(value) if quoting.format_error(value, form) else quoting.in_text(value, form)
                    quoted[place, f"{demo}.{variable}", form] = shown
    return quoted
