"""The few lines with which a build ends."""

from collections.abc import Iterable, Iterator
from itertools import islice

from site_gen.pipeline import Rendered
from site_gen.problems import Problem, counted, warning
from site_gen.read.model import Dictionary
from site_gen.run.runner import Runs

SLOWEST = 3
MOST_LEFT_OUT = 30


def of_build(rendered: Rendered, warnings: Iterable[Problem]) -> tuple[str, ...]:
    """Return the summary lines of a build: how many demos ran, the slowest ones, and the site's contents."""
    results, reused = rendered.runs.results, rendered.runs.reused
    ran = sorted(results.keys() - reused, key=lambda name: results[name].seconds, reverse=True)
    line = f"Demos: {len(ran)} ran, {len(reused)} reused."
    if ran:
        slowest = ", ".join(f"{name} {results[name].seconds:.1f} s" for name in ran[:SLOWEST])
        line += f" Slowest: {slowest}."
    return (line, *of_contents(rendered), *of_warnings(rendered, warnings))


def of_unchanged(rendered: Rendered, warnings: Iterable[Problem]) -> tuple[str, ...]:
    """Return the summary lines that a later build prints if nothing has changed."""
    return (
        f"Nothing has changed. Demos: 0 ran, {len(rendered.runs.results)} reused.",
        *of_contents(rendered),
        *of_warnings(rendered, warnings),
    )


def of_contents(rendered: Rendered) -> list[str]:
    """Return lines that count the entries, checks, claims, translations and drafts."""
    dictionary = rendered.dictionary
    checks = sum(len(result.checks) for result in rendered.runs.results.values())
    claims = sum(len(entry.claims) for entry in dictionary.entries.values())
    support = f"{counted(checks, 'check')} passed, {counted(claims, 'claim')} supported"
    lines = [f"{counted(len(dictionary.entries), 'entry', 'entries')}, {support}."]
    if dictionary.translations:
        counts = []
        for code, translation in dictionary.translations.items():
            counts.append(f"{len(translation.own_entries)} in {code}")
        lines.append(f"Translated: {', '.join(counts)}.")
    if verdicts := _variant_verdicts(rendered.runs):
        tried = counted(len(verdicts), "other value")
        lines.append(f"Parameters: the demos also pass at {sum(verdicts)} of {tried}.")
    if dictionary.drafts:
        lines.append(f"Left out: {counted(len(dictionary.drafts), 'draft')}.")
    if dictionary.unused_scripts:
        lines.append(
            f"Not run, since no entry lists them under 'demos': {', '.join(dictionary.unused_scripts)}"
        )
    return lines


def of_warnings(rendered: Rendered, warnings: Iterable[Problem]) -> list[str]:
    """Return a message for each parameter with too many values, and for the site's and these warnings."""
    dictionary = rendered.dictionary
    all_warnings = sorted({*dictionary.warnings, *warnings})
    return [*_values_left_out(dictionary), *map(warning, all_warnings)]


def _variant_verdicts(runs: Runs) -> list[bool]:
    """Return for each variant whether it passed, and made no fewer checks than its demo's default run."""
    verdicts = []
    for name, variants in runs.variants.items():
        default_checks = runs.results[name].checks
        for result in variants.values():
            verdicts.append(result.passed and len(result.checks) >= len(default_checks))
    return verdicts


def _values_left_out(dictionary: Dictionary) -> Iterator[str]:
    """Yield a line for each parameter that has more values than a build runs."""
    for demo in dictionary.demos.values():
        for parameter in demo.script.parameters:
            labels = list(islice(parameter.left_out(), MOST_LEFT_OUT + 1))
            if len(labels) > MOST_LEFT_OUT:
                labels[-1] = "and so on"
            if labels:
                place = demo.script.place_of(parameter.line)
                built = f"a build runs {len(parameter.choices)} values of {parameter.name}"
                yield f"{place}: {built}, and leaves out {', '.join(labels)}."
