"""What changed in the entries of each language, and around them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import PurePosixPath

from site_gen.diff.checks import Checks
from site_gen.diff.markdown import code, codes, fenced
from site_gen.diff.pairs import differences, side_by_side
from site_gen.diff.words import changed_words
from site_gen.read.model import Claim, Entry
from site_gen.read.prose.parsed import Prose
from site_gen.render.context import Context
from site_gen.render.prose import quoting
from site_gen.render.prose.evidence import Support, form_of, quotations
from site_gen.render.site import Site


@dataclass(frozen=True)
class CitedCheck:
    """The words that a claim cites, and the check that they match, if they match one."""

    words: str
    support: Support | None


def entries(before: Site, after: Site) -> Iterator[str]:
    """Yield a report item for each entry that was added, removed or changed."""
    for key, old, new in side_by_side(_entries(before), _entries(after)):
        if not old or not new:
            yield f"{code(key)}: {'added' if new else '**gone**'}"
            continue
        (old_entry, _), (new_entry, _) = old, new
        if change := _changed_fields(_fields(old_entry), _fields(new_entry)):
            yield f"{code(key)}: {change}"


def _changed_fields(old: dict[str, object], new: dict[str, object]) -> str | None:
    """Return the names of the fields that differ, with their old and new words, or None if none differs."""
    names = [name for name, _ in differences(old, new)]
    if not names:
        return None
    lines = []
    for name in names:
        if name == "claims":
            continue  # They have a section of their own.
        if len(names) > 1:
            lines.append(f"@@ {name} @@")
        words = changed_words(_as_words(old[name]), _as_words(new[name]))
        lines += words or ["Only spaces or line breaks differ."]
    heading = f"changed in {codes(names)}"
    return heading + fenced(lines, "diff") if lines else heading


def _as_words(value: object) -> str:
    """Return the comparable form of a field's value as text."""
    if value is None:
        return ""
    if isinstance(value, tuple):
        return ", ".join(map(_as_words, value))
    return str(value)


def claims(before: Site, after: Site, checks: Checks) -> Iterator[str]:
    """Yield a report item for each claim that was added, removed or tied to another check."""
    old_claims, new_claims = _claims(before), _claims(after)
    for key, text in sorted(old_claims.keys() | new_claims.keys()):
        old, new = old_claims.get((key, text)), new_claims.get((key, text))
        if old and new:
            if change := _other_check(old, new, checks):
                yield f"{code(key)}: {code(text)} is **tied to another check**\n{change}"
        elif new:
            yield f"{code(key)}: added {code(text)}, tied to {code(new.words)}"
        elif old:
            yield f"{code(key)}: **removed** {code(text)}, tied to {code(old.words)}"


def _other_check(old: CitedCheck, new: CitedCheck, checks: Checks) -> str | None:
    """Return the lines that name a claim's old and new check, or None if it has the same check."""
    if old.support and new.support:
        demo = old.support.demo
        is_same_demo = demo == new.support.demo
        is_same = is_same_demo and checks.are_same_check(demo, old.support.check, new.support.check)
        before = f"{old.support.demo}: {old.support.check.name}"
        after = f"{new.support.demo}: {new.support.check.name}"
    else:
        is_same = old.words == new.words
        before, after = old.words, new.words
    return None if is_same else f"- before: {code(before)}\n- after: {code(after)}"


def values(before: Site, after: Site) -> Iterator[str]:
    """Yield a report item for each quoted value that the page now shows differently."""
    old_values = _values(before)
    for key, new in sorted(_values(after).items()):
        old = old_values.get(key)
        if old is not None and old != new:
            place, variable, _ = key
            yield f"{code(place)} quotes {code(variable)}: {code(old)} → {code(new)}"


def _entries(site: Site) -> dict[str, tuple[Entry, Context]]:
    """Return the entries of all languages with their contexts, keyed as in `key` or `es/key`."""
    by_key = {}
    for folder, context in site.contexts.items():
        for key, entry in context.dictionary.own_entries.items():
            by_key[folder + key] = entry, context
    return by_key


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


def _claims(site: Site) -> dict[tuple[str, str], CitedCheck]:
    """Return what each claim cites, keyed by its entry and its text."""
    cited = {}
    for key, (entry, context) in _entries(site).items():
        for claim in entry.claims:
            is_inherited = context.dictionary.language_of(claim.text) is not context.dictionary
            if is_inherited:
                continue
            support = None
            if context.evidence.has_run(entry):
                with suppress(ValueError):  # The report lists a claim without its check as a problem.
                    support = context.evidence.support(entry, claim)
            statement = " ".join(claim.text.text.split())
            cited[key, statement] = CitedCheck(claim.check, support)
    return cited


def _values(site: Site) -> dict[tuple[str, str, str], str]:
    """Return each quoted value as shown, keyed by the quoting entry or path, the variable and the format."""
    quoted = {}
    for folder, context in site.contexts.items():
        dictionary, results = context.dictionary, context.evidence.results
        for prose in dictionary.texts("value"):
            is_inherited = dictionary.language_of(prose) is not dictionary
            if is_inherited:
                continue
            place = folder + PurePosixPath(prose.text.place.path).stem
            for _, quotation in quotations(prose):
                demo, variable, form = quotation["demo"], quotation["variable"], form_of(quotation)
                if demo in results and variable in results[demo].values:
                    value = results[demo].values[variable].value
                    shown = str(value) if quoting.format_error(value, form) else quoting.in_text(value, form)
                    quoted[place, f"{demo}.{variable}", form] = shown
    return quoted
