"""What a preview tells the contributor beside the pages: the running demos, and the broken pages."""

from collections.abc import Iterator
from dataclasses import dataclass

from site_gen import addresses
from site_gen.pipeline import Rendered
from site_gen.problems import last_lines
from site_gen.read.model import Demo
from site_gen.run.job import Job
from site_gen.run.output.screen import on_screen
from site_gen.run.runner import Runner


@dataclass(frozen=True)
class RunningDemo:
    """How far a demo that is running now has come."""

    title: str
    seconds: float
    line: str  # The place and the code of the running line, or nothing if it is not known.
    output: list[str]


def running_demos(runner: Runner, demos: dict[str, Demo]) -> Iterator[RunningDemo]:
    """Yield each demo that is running now, with its default values or with another value of a parameter."""
    # The loop goes over a copy, since another thread may start a run meanwhile.
    runs = list(runner.runs_by_key.values())
    for run in runs:
        demo = demos.get(run.job.name)
        ask_status = run.control.ask_status  # This function is set only while the demo's process runs.
        if not demo or not ask_status:
            continue
        status = ask_status()
        yield RunningDemo(
            title=_run_title(demo, run.job),
            seconds=status.seconds,
            line=_describe_line(demo, status.line),
            output=last_lines(on_screen(status.printed)),
        )


def _describe_line(demo: Demo, line_number: int | None) -> str:
    """Return a line of a demo with its place, as in `demos/gd.py:7: fit()`, or "" if it has no such line."""
    lines = demo.script.source.split("\n")
    if not line_number or line_number > len(lines):
        return ""
    place = demo.script.place_of(line_number)
    code = lines[line_number - 1].strip()
    return f"{place}: {code}"


def broken_pages(preview: Rendered) -> frozenset[str]:
    """Return the addresses of the entries and demos that have a problem, in every language."""
    if not preview.problems:
        return frozenset()
    failed_demos = [name for name, result in preview.runs.results.items() if not result.passed]
    page_addresses = set()
    for language_folder, context in preview.site.contexts.items():
        entry_keys = set(context.dictionary.broken_keys)
        for name in failed_demos:
            page_addresses.add(language_folder + addresses.demo(name))
            entry_keys.update(context.dictionary.demos[name].entries)
        for key in entry_keys:
            page_addresses.add(language_folder + addresses.entry(key))
    return frozenset(page_addresses)


def _run_title(demo: Demo, job: Job) -> str:
    """Return a demo's name. If the job runs a variant, its value follows, as in `gd with rate = 0.1`."""
    for choice, variant_script in demo.script.variants.items():
        if variant_script.content == job.script:
            return f"{demo.name} with {choice.name} = {choice.label}"
    return demo.name
