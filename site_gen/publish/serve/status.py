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
    title: str
    seconds: float
    line: str  # The place and the code of the running line, or nothing if it is not known.
    output: list[str]


def running_demos(runner: Runner, demos: dict[str, Demo]) -> Iterator[RunningDemo]:
    """Yield each demo that is running now, with its default values or with another value of a parameter."""
    for run in list(runner.started.values()):
        demo = demos.get(run.job.name)
        ask_status = run.stop.status  # The object that can stop a run can also ask how far it has come.
        if demo and ask_status:
            status = ask_status()
            output = last_lines(on_screen(status.printed))
            yield RunningDemo(_title(demo, run.job), status.seconds, _quoted_line(demo, status.line), output)


def _quoted_line(demo: Demo, number: int | None) -> str:
    """Return the place and the code of a line of a demo, or "" if it has no such line."""
    lines = demo.script.source.split("\n")
    if not number or number > len(lines):
        return ""
    return f"{demo.script.place_of(number)}: {lines[number - 1].strip()}"


def broken_pages(rendered: Rendered) -> frozenset[str]:
    """Return the addresses of the entries and demos that have a problem, in every language."""
    if not rendered.problems:
        return frozenset()
    failed = [name for name, result in rendered.runs.results.items() if not result.passed]
    pages = set()
    for folder, context in rendered.site.contexts.items():
        keys = set(context.dictionary.broken)
        for name in failed:
            keys.update(context.dictionary.demos[name].entries)
            pages.add(folder + addresses.demo(name))
        pages.update(folder + addresses.entry(key) for key in keys)
    return frozenset(pages)


def _title(demo: Demo, job: Job) -> str:
    """Return a demo's name, followed by the parameter's value if the job runs a variant."""
    for choice, script in demo.script.variants.items():
        if script.content == job.script:
            return f"{demo.name} with {choice.name} = {choice.label}"
    return demo.name
