"""The few lines with which a build ends."""

from site_gen.pipeline import Made
from site_gen.problems import counted

SLOWEST = 3


def of_build(made: Made) -> tuple[str, ...]:
    results, reused = made.runs.results, made.runs.reused
    ran = sorted(results.keys() - reused, key=lambda name: results[name].seconds, reverse=True)
    slowest = ", ".join(f"{name} {results[name].seconds:.1f} s" for name in ran[:SLOWEST])
    counts = f"Demos: {len(ran)} ran, {len(reused)} reused."
    return (f"{counts} Slowest: {slowest}." if ran else counts, *_contents(made))


def of_unchanged(made: Made) -> tuple[str, ...]:
    return (f"Nothing has changed. Demos: 0 ran, {len(made.runs.results)} reused.", *_contents(made))


def _contents(made: Made) -> list[str]:
    entries = made.dictionary.entries.values()
    checks = sum(len(result.checks) for result in made.runs.results.values())
    claims = sum(len(entry.claims) for entry in entries)
    support = f"{counted(checks, 'check')} passed, {counted(claims, 'claim')} supported"
    lines = [f"{counted(len(entries), 'entry', 'entries')}, {support}."]
    if unused := made.dictionary.unused_scripts:
        lines.append(f"Not run, since no entry lists them under 'demos': {', '.join(unused)}")
    return lines
