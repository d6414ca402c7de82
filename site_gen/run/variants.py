"""Runs variants: a demo with another value for one parameter. A variant may fail, to teach a lesson."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from site_gen.read.demos.parameters import Choice
from site_gen.read.model import Demo
from site_gen.run.asserts import without_asserts
from site_gen.run.failures import interruption_problem
from site_gen.run.job import Job, job_for
from site_gen.run.result import Result
from site_gen.run.runner import Run, Runner, Runs


def variant_jobs(demo: Demo) -> dict[Choice, Job]:
    """Return a job for each alternative value of the demo's parameters."""
    return {choice: job_for(replace(demo, script=script)) for choice, script in demo.script.variants.items()}


def with_variants(
    runs: Runs, demos: Iterable[Demo], runner: Runner, force: Callable[[Demo], bool], waits: bool
) -> Runs:
    """Start the variants of each demo that has passed, and return `runs` with the finished ones added.

    With `waits`, wait until all variants have finished.
    """
    started: dict[Run, tuple[Demo, Choice]] = {}
    for demo in demos:
        if demo.name in runs.results and runs.results[demo.name].passed:
            for choice, job in variant_jobs(demo).items():
                run = runner.start(job, force(demo), may_fail=True)
                started[run] = demo, choice

    def news(run: Run) -> str:
        demo, choice = started[run]
        return "" if run.was_reused else f"tried {demo.name} with {choice.name} = {choice.label}"

    if waits and started:
        runner.wait_for(started, news=news)
    variants: dict[str, dict[Choice, Result]] = defaultdict(dict)
    problems = list(runs.problems)
    for run, (demo, choice) in started.items():
        result = run.take(demo, problems)
        if result and result.failure and result.is_interrupted:
            problems.append(interruption_problem(demo, choice, result.failure))
        elif result:
            variants[demo.name][choice] = without_asserts(result, runs.results[demo.name])
    return replace(runs, variants=dict(variants), problems=tuple(problems))
