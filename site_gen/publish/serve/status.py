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
    """Yield each demo that is running now, at its written values or at another value of a parameter."""
    for run in list(runner.started.values()):
        demo, ask = demos.get(run.job.name), run.stop.status
        if demo and ask:
            status = ask()
            code = demo.script.source.split("\n")[status.line - 1 :][:1] if status.line else []
            line = "".join(f"{demo.script.place_of(status.line or 1)}: {text.strip()}" for text in code)
            yield RunningDemo(
                _title(demo, run.job), status.seconds, line, last_lines(on_screen(status.printed))
            )


def broken_pages(rendered: Rendered) -> frozenset[str]:
    """Return the addresses of the entries and demos that have a problem, in every language."""
    failed = {name for name, result in rendered.runs.results.items() if not result.passed}
    pages = set()
    for folder, context in rendered.site.contexts.items() if rendered.problems else ():
        owners = (key for name in failed for key in context.dictionary.demos[name].entries)
        pages |= {folder + addresses.entry(key) for key in context.dictionary.broken.union(owners)}
        pages |= {folder + addresses.demo(name) for name in failed}
    return frozenset(pages)


def _title(demo: Demo, job: Job) -> str:
    choices = (choice for choice, script in demo.script.variants.items() if script.content == job.script)
    return next((f"{demo.name} with {choice.name} = {choice.label}" for choice in choices), demo.name)
