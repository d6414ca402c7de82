"""Runs variants: a demo with another value for one parameter. A variant may fail, to teach a lesson."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from site_gen.problems import Problem
from site_gen.read.demos.parameters import Choice
from site_gen.read.model import Demo
from site_gen.run.asserts import without_asserts_if_checks_are_printed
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
    runs: Runs, demos: Iterable[Demo], runner: Runner, force: Callable[[Demo], bool], wait_for_all: bool
) -> Runs:
    """Start the variants of each demo that has passed, and return `runs` with the finished ones added.

    `force` selects demos whose variants run even if cached. With `wait_for_all`, wait until all have
    finished.
    """
    started_variants = _start_variants(runs, demos, runner, force)
    if wait_for_all and started_variants:
        _wait_for_variants(started_variants, runner)
    return _with_finished_variants(runs, started_variants)


def _start_variants(
    runs: Runs, demos: Iterable[Demo], runner: Runner, force: Callable[[Demo], bool]
) -> dict[Run, tuple[Demo, Choice]]:
    """Start the variants of each demo that has passed in `runs`, and return each run's demo and choice."""
    started_variants = {}
    for demo in demos:
        default_result = runs.results.get(demo.name)
        if not default_result or not default_result.passed:
            continue
        for choice, job in variant_jobs(demo).items():
            run = runner.start(job, force=force(demo), accepts_cached_failure=True)
            started_variants[run] = (demo, choice)
    return started_variants


def _wait_for_variants(started_variants: dict[Run, tuple[Demo, Choice]], runner: Runner) -> None:
    """Wait until all variants have finished, and report each one that was not taken from the cache."""

    def progress_line(run: Run) -> str:
        """Return the line to report for a finished variant, or "" to report none."""
        if run.was_reused:
            return ""
        demo, choice = started_variants[run]
        return f"tried {demo.name} with {choice.name} = {choice.label}"

    runner.wait_for(started_variants, progress_line=progress_line)


def _with_finished_variants(default_runs: Runs, started_variants: dict[Run, tuple[Demo, Choice]]) -> Runs:
    """Return the results and problems of the default runs, with those of the finished variants added.

    Each key of `started_variants` is the handle of one job, which may still be running.
    """
    results_by_demo: dict[str, dict[Choice, Result]] = defaultdict(dict)
    problems = list(default_runs.problems)
    for variant, (demo, choice) in started_variants.items():
        match variant.take_outcome(demo):
            case None:  # The variant is still running.
                continue
            case Problem() as start_problem:
                problems.append(start_problem)
            case Result(failure=failure) if failure and failure.is_interrupted:
                problems.append(interruption_problem(demo, choice, failure))
            case Result() as result:
                default_result = default_runs.results[demo.name]
                # If the default run prints its checks, the asserts of a variant do not count as checks.
                results_by_demo[demo.name][choice] = without_asserts_if_checks_are_printed(
                    result, default_result
                )
    return replace(default_runs, variants=dict(results_by_demo), problems=tuple(problems))
