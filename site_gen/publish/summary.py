"""The few lines with which a build ends."""

from collections.abc import Iterable

from site_gen.pipeline import Rendered
from site_gen.problems import Problem, counted, warning

SLOWEST = 3


def of_build(rendered: Rendered, warnings: Iterable[Problem]) -> tuple[str, ...]:
    """Return the summary lines of a build: how many demos ran, the slowest ones, and the site's contents."""
    results, reused = rendered.runs.results, rendered.runs.reused
    ran = sorted(results.keys() - reused, key=lambda name: results[name].seconds, reverse=True)
    slowest = ", ".join(f"{name} {results[name].seconds:.1f} s" for name in ran[:SLOWEST])
    counts = f"Demos: {len(ran)} ran, {len(reused)} reused."
    return (f"{counts} Slowest: {slowest}." if ran else counts, *of_contents(rendered, warnings))


def of_unchanged(rendered: Rendered, warnings: Iterable[Problem]) -> tuple[str, ...]:
    """Return the summary lines that a later build prints if nothing has changed."""
    return (
        f"Nothing has changed. Demos: 0 ran, {len(rendered.runs.results)} reused.",
        *of_contents(rendered, warnings),
    )


def of_contents(rendered: Rendered, warnings: Iterable[Problem]) -> list[str]:
    """Return lines that count the entries, checks, claims, translations and drafts, then the warnings."""
    dictionary = rendered.dictionary
    checks = sum(len(result.checks) for result in rendered.runs.results.values())
    claims = sum(len(entry.claims) for entry in dictionary.entries.values())
    support = f"{counted(checks, 'check')} passed, {counted(claims, 'claim')} supported"
    lines = [f"{counted(len(dictionary.entries), 'entry', 'entries')}, {support}."]
    if translations := [
        f"{len(translation.own_entries)} in {code}" for code, translation in dictionary.translations.items()
    ]:
        lines.append(f"Translated: {', '.join(translations)}.")
    if verdicts := [
        result.passed and len(result.checks) >= len(rendered.runs.results[name].checks)
        for name, results in rendered.runs.variants.items()
        for result in results.values()
    ]:
        lines.append(
            f"Parameters: the demos also pass at {sum(verdicts)} of {counted(len(verdicts), 'other value')}."
        )
    if dictionary.drafts:
        lines.append(f"Left out: {counted(len(dictionary.drafts), 'draft')}.")
    if dictionary.unused_scripts:
        lines.append(
            f"Not run, since no entry lists them under 'demos': {', '.join(dictionary.unused_scripts)}"
        )
    return [*lines, *map(warning, sorted({*dictionary.warnings, *warnings}))]
