"""The few lines with which a build ends."""

from collections.abc import Iterable, Iterator
from itertools import islice

from site_gen.pipeline import Rendered
from site_gen.problems import Problem, count_with_noun, warning
from site_gen.read.model import Dictionary
from site_gen.run.runner import Runs

SLOWEST_DEMOS_LISTED = 3
MAX_VALUES_LISTED = 30


def of_build(rendered: Rendered, warnings: Iterable[Problem]) -> tuple[str, ...]:
    """Return the summary lines of a build: how many demos ran, the slowest ones, and the site's contents."""
    demos_line = _demos_line(rendered.runs)
    return (demos_line, *of_contents(rendered), *of_warnings(rendered, warnings))


def _demos_line(runs: Runs) -> str:
    """Return a line such as "Demos: 1 ran, 4 reused. Slowest: gd 0.3 s."."""
    names_that_ran = runs.results.keys() - runs.reused
    line = f"Demos: {len(names_that_ran)} ran, {len(runs.reused)} reused."
    if not names_that_ran:
        return line

    slowest_first = sorted(names_that_ran, key=lambda name: runs.results[name].seconds, reverse=True)
    timings = [f"{name} {runs.results[name].seconds:.1f} s" for name in slowest_first[:SLOWEST_DEMOS_LISTED]]
    return f"{line} Slowest: {', '.join(timings)}."


def of_unchanged(rendered: Rendered, warnings: Iterable[Problem]) -> tuple[str, ...]:
    """Return the summary lines that a later build prints if nothing has changed."""
    demo_count = len(rendered.runs.results)
    demos_line = f"Nothing has changed. Demos: 0 ran, {demo_count} reused."
    return (demos_line, *of_contents(rendered), *of_warnings(rendered, warnings))


def of_contents(rendered: Rendered) -> list[str]:
    """Return lines that count the entries, checks, claims, translations and drafts."""
    dictionary = rendered.dictionary
    lines = [_entries_line(rendered)]
    if dictionary.translations:
        lines.append(_translations_line(dictionary))
    verdicts = _variant_verdicts(rendered.runs)
    if verdicts:
        passed_count = verdicts.count(True)
        values_tried = count_with_noun(len(verdicts), "other value")
        lines.append(f"Parameters: the demos also pass at {passed_count} of {values_tried}.")
    if dictionary.drafts:
        drafts = count_with_noun(len(dictionary.drafts), "draft")
        lines.append(f"Left out: {drafts}.")
    if dictionary.unused_scripts:
        scripts = ", ".join(dictionary.unused_scripts)
        lines.append(f"Not run, since no entry lists them under 'demos': {scripts}")
    return lines


def _entries_line(rendered: Rendered) -> str:
    """Return a line such as "3 entries, 2 checks passed, 1 claim supported."."""
    entries = rendered.dictionary.entries.values()
    results = rendered.runs.results.values()
    check_count = sum(len(result.checks) for result in results)
    claim_count = sum(len(entry.claims) for entry in entries)

    entries_text = count_with_noun(len(entries), "entry", "entries")
    checks_text = count_with_noun(check_count, "check")
    claims_text = count_with_noun(claim_count, "claim")
    return f"{entries_text}, {checks_text} passed, {claims_text} supported."


def _translations_line(dictionary: Dictionary) -> str:
    """Return a line such as "Translated: 12 in de, 3 in es."."""
    counts = []
    for code, translation in dictionary.translations.items():
        counts.append(f"{len(translation.own_entries)} in {code}")
    return f"Translated: {', '.join(counts)}."


def of_warnings(rendered: Rendered, warnings: Iterable[Problem]) -> list[str]:
    """Return a message for each parameter that has more values than a build runs, and for each warning.

    `warnings`, such as those about the pages of docs/, are added to the dictionary's own.
    """
    dictionary = rendered.dictionary
    all_warnings = {*dictionary.warnings, *warnings}
    messages = list(_lines_on_values_not_run(dictionary))
    messages += [warning(problem) for problem in sorted(all_warnings)]
    return messages


def _variant_verdicts(runs: Runs) -> list[bool]:
    """Return for each variant whether it passed, and made no fewer checks than its demo's default run."""
    verdicts = []
    for name, variants in runs.variants.items():
        default_check_count = len(runs.results[name].checks)
        for result in variants.values():
            made_all_checks = len(result.checks) >= default_check_count
            verdicts.append(result.passed and made_all_checks)
    return verdicts


def _lines_on_values_not_run(dictionary: Dictionary) -> Iterator[str]:
    """Yield a line for each parameter that has more values than a build runs."""
    for demo in dictionary.demos.values():
        for parameter in demo.script.parameters:
            # A slider can have millions of values, so we take only one more than we list.
            labels = list(islice(parameter.labels_not_run(), MAX_VALUES_LISTED + 1))
            if not labels:
                continue
            if len(labels) > MAX_VALUES_LISTED:
                labels = [*labels[:MAX_VALUES_LISTED], "and so on"]
            place = demo.script.place_of(parameter.line)
            what_runs = f"a build runs {len(parameter.choices)} values of {parameter.name}"
            yield f"{place}: {what_runs}, and leaves out {', '.join(labels)}."
