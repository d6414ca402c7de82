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
    jobs = {}
    for choice, script in demo.script.variants.items():
        variant = replace(demo, script=script)
        jobs[choice] = job_for(variant)
    return jobs


def with_variants(
    runs: Runs, demos: Iterable[Demo], runner: Runner, force: Callable[[Demo], bool], waits: bool
) -> Runs:
    """Start the variants of each demo that has passed, and return `runs` with the finished ones added.

    `force` selects demos whose variants run even if cached. With `waits`, wait until all have finished.
    """
    variant_runs = _start_variants(runs, demos, runner, force)

    def progress_line(run: Run) -> str:
        if run.was_reused:
            return ""
        demo, choice = variant_runs[run]
        return f"tried {demo.name} with {choice.name} = {choice.label}"

    if waits and variant_runs:
        runner.wait_for(variant_runs, progress_line=progress_line)

    results_by_demo: dict[str, dict[Choice, Result]] = defaultdict(dict)
    problems = list(runs.problems)
    for run, (demo, choice) in variant_runs.items():
        result = run.take_result(demo, problems)
        if not result:
            continue
        if result.failure and result.failure.is_interrupted:
            problems.append(interruption_problem(demo, choice, result.failure))
        else:
            default_run = runs.results[demo.name]
            results_by_demo[demo.name][choice] = without_asserts(result, default_run)
    return replace(runs, variants=dict(results_by_demo), problems=tuple(problems))


def _start_variants(
    runs: Runs, demos: Iterable[Demo], runner: Runner, force: Callable[[Demo], bool]
) -> dict[Run, tuple[Demo, Choice]]:
    """Start the variants of each demo that has passed in `runs`, and return each run's demo and choice."""
    variant_runs = {}
    for demo in demos:
        default_run = runs.results.get(demo.name)
        if not default_run or not default_run.passed:
            continue
        for choice, job in variant_jobs(demo).items():
            run = runner.start(job, force=force(demo), may_fail=True)
            variant_runs[run] = (demo, choice)
    return variant_runs
