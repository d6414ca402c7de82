"""What changed in the entries of each language, and around them."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import PurePosixPath
from typing import NamedTuple

from site_gen.diff.checks import Checks
from site_gen.diff.markdown import code_block, code_span, code_spans
from site_gen.diff.pairs import changed_keys, values_by_key
from site_gen.diff.words import changed_words
from site_gen.read.model import Claim, Dictionary, Entry
from site_gen.read.prose.parsed import Prose
from site_gen.render.context import Context
from site_gen.render.prose import quoting
from site_gen.render.prose.evidence import LocatedCheck, format_spec_of, value_matches_in
from site_gen.render.site import Site
from site_gen.run.result import Quotable


@dataclass(frozen=True)
class CitedCheck:
    """The words that a claim cites, and the check that they match, if they match one."""

    cited_words: str
    match: LocatedCheck | None


class _EntryInContext(NamedTuple):
    """An entry, and the context of the language that it is written in."""

    entry: Entry
    context: Context


class _QuotedValueKey(NamedTuple):
    """What identifies a quoted value in both versions of a dictionary."""

    page: str  # The entry or learning path that quotes the value, as in `gd` or `es/gd`.
    variable: str  # The demo and its variable, as in `gd.loss`.
    format_spec: str


def entry_changes(before: Site, after: Site) -> Iterator[str]:
    """Yield a report item for each entry that was added, removed or changed."""
    for key, old, new in values_by_key(_entries_by_key(before), _entries_by_key(after)):
        if not old:
            yield f"{code_span(key)}: added"
        elif not new:
            yield f"{code_span(key)}: **gone**"
        else:
            description = _describe_field_changes(
                _comparable_fields(old.entry), _comparable_fields(new.entry)
            )
            if description:
                yield f"{code_span(key)}: {description}"


def _describe_field_changes(old_fields: dict[str, object], new_fields: dict[str, object]) -> str | None:
    """Return Markdown that names the fields that differ and shows their diffs, or None if none differs."""
    changed_names = [name for name, _ in changed_keys(old_fields, new_fields)]
    if not changed_names:
        return None

    diff_lines = []
    for name in changed_names:
        if name == "claims":
            continue  # The report has a section of its own for claims.
        if len(changed_names) > 1:  # Each field's diff then needs a title, to tell it from the others.
            diff_lines.append(f"@@ {name} @@")
        old_text = _field_as_text(old_fields[name])
        new_text = _field_as_text(new_fields[name])
        field_diff = changed_words(old_text, new_text)
        if field_diff:
            diff_lines += field_diff
        else:
            diff_lines.append("Only spaces or line breaks differ.")

    heading = f"changed in {code_spans(changed_names)}"
    if not diff_lines:
        return heading
    return heading + code_block(diff_lines, language="diff")


def _field_as_text(value: object) -> str:
    """Return a field's value as text: `("a", "b")` gives "a, b", and None gives ""."""
    if value is None:
        return ""
    if isinstance(value, tuple):
        return ", ".join(_field_as_text(item) for item in value)
    return str(value)


def claim_changes(before: Site, after: Site, checks: Checks) -> Iterator[str]:
    """Yield a report item for each claim that was added, removed or tied to another check."""
    old_citations = _cited_checks(before)
    new_citations = _cited_checks(after)
    for entry_key, claim_text in sorted(old_citations.keys() | new_citations.keys()):
        old = old_citations.get((entry_key, claim_text))
        new = new_citations.get((entry_key, claim_text))
        entry = code_span(entry_key)
        claim = code_span(claim_text)
        if old and new:
            description = _describe_check_change(old, new, checks)
            if description:
                yield f"{entry}: {claim} is **tied to another check**\n{description}"
        elif new:
            yield f"{entry}: added {claim}, tied to {code_span(new.cited_words)}"
        elif old:
            yield f"{entry}: **removed** {claim}, tied to {code_span(old.cited_words)}"


def _describe_check_change(old: CitedCheck, new: CitedCheck, checks: Checks) -> str | None:
    """Return the lines that name a claim's old and new check, or None if it has the same check."""
    if old.match and new.match:
        is_same_demo = old.match.demo == new.match.demo
        if is_same_demo and checks.are_same_check(old.match.demo, old.match.check, new.match.check):
            return None
        old_name = f"{old.match.demo}: {old.match.check.name}"
        new_name = f"{new.match.demo}: {new.match.check.name}"
    else:  # In one version the claim matches no check, so only the words that it cites can be compared.
        if old.cited_words == new.cited_words:
            return None
        old_name, new_name = old.cited_words, new.cited_words
    return f"- before: {code_span(old_name)}\n- after: {code_span(new_name)}"


def value_changes(before: Site, after: Site) -> Iterator[str]:
    """Yield a report item for each quoted value that the page now shows differently."""
    old_texts = _quoted_value_texts(before)
    new_texts = _quoted_value_texts(after)
    for key, new_text in sorted(new_texts.items()):
        old_text = old_texts.get(key)
        if old_text is not None and old_text != new_text:
            change = f"{code_span(old_text)} → {code_span(new_text)}"
            yield f"{code_span(key.page)} quotes {code_span(key.variable)}: {change}"


def _entries_by_key(site: Site) -> dict[str, _EntryInContext]:
    """Return the entries of all languages with their contexts, keyed as in `gd` or `es/gd`."""
    entries = {}
    for language_folder, context in site.contexts.items():
        for key, entry in context.dictionary.own_entries.items():
            entries[language_folder + key] = _EntryInContext(entry, context)
    return entries


def _comparable_fields(entry: Entry) -> dict[str, object]:
    """Return an entry's fields in a comparable form, keyed by their names in its YAML file."""
    values_by_name = {}
    for field in fields(entry):
        if field.name == "place":  # Where an entry stands is no part of its content.
            continue
        yaml_name = field.name.removeprefix("listed_")  # `listed_claims` holds the YAML field `claims`.
        values_by_name[yaml_name] = _comparable_value(getattr(entry, field.name))
    return values_by_name


def _comparable_value(value: object) -> object:
    """Return a field's value with prose reduced to its text, so that moving it is no change."""
    match value:
        case Prose(text):
            return text.strip()
        case Claim(text, check):
            return _comparable_value(text), check
        case tuple():
            return tuple(_comparable_value(item) for item in value)
    return value


def _cited_checks(site: Site) -> dict[tuple[str, str], CitedCheck]:
    """Return the check that each claim cites, keyed by its entry's key and the claim's text."""
    cited_checks = {}
    for entry_key, (entry, context) in _entries_by_key(site).items():
        for claim in entry.claims:
            prose = claim.text
            if _is_untranslated(prose, context.dictionary):
                continue  # The original language has this claim already.
            text_on_one_line = " ".join(prose.text.split())
            match = _matched_check(claim, entry, context)
            cited_checks[entry_key, text_on_one_line] = CitedCheck(cited_words=claim.check, match=match)
    return cited_checks


def _is_untranslated(prose: Prose, dictionary: Dictionary) -> bool:
    """Return whether a translated dictionary has borrowed a text from the original language."""
    owning_dictionary = dictionary.dictionary_of(prose)
    return owning_dictionary is not dictionary


def _matched_check(claim: Claim, entry: Entry, context: Context) -> LocatedCheck | None:
    """Return the check that supports a claim, or None if there is no such check or its demo has not run."""
    if not context.evidence.has_run(entry):
        return None
    try:
        return context.evidence.check_cited_by(entry, claim)
    except ValueError:  # The claim matches no check or several, which the report lists as a problem.
        return None


def _quoted_value_texts(site: Site) -> dict[_QuotedValueKey, str]:
    """Return the text that the site shows for each value that prose quotes, in all languages."""
    texts: dict[_QuotedValueKey, str] = {}
    for language_folder, context in site.contexts.items():
        for prose in context.dictionary.texts(with_reference="value"):
            if _is_untranslated(prose, context.dictionary):
                continue  # The original language has this text already.
            source_file = PurePosixPath(prose.text.place.path)
            page = language_folder + source_file.stem  # An example is "es/gd".
            texts |= _value_texts_in(prose, page, context)
    return texts


def _value_texts_in(prose: Prose, page: str, context: Context) -> dict[_QuotedValueKey, str]:
    """Return the text for each `{{ demo.variable }}` in a page's prose, unless the value does not exist."""
    results = context.evidence.results
    texts = {}
    for _reference, quotation in value_matches_in(prose):
        demo, variable = quotation["demo"], quotation["variable"]
        if demo in results and variable in results[demo].values:
            format_spec = format_spec_of(quotation)
            key = _QuotedValueKey(page, f"{demo}.{variable}", format_spec)
            texts[key] = _format_value(results[demo].values[variable].value, format_spec)
    return texts


def _format_value(value: Quotable, format_spec: str) -> str:
    """Return a value as prose shows it, or unformatted if the format does not fit it."""
    if quoting.format_error(value, format_spec):
        return str(value)
    return quoting.format_as_text(value, format_spec)
