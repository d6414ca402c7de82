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
    variant_runs = _start_variants(runs, demos, runner, force)
    if wait_for_all and variant_runs:
        _wait_for_variants(variant_runs, runner)
    return _with_finished_variants(runs, variant_runs)


def _start_variants(
    runs: Runs, demos: Iterable[Demo], runner: Runner, force: Callable[[Demo], bool]
) -> dict[Run, tuple[Demo, Choice]]:
    """Start the variants of each demo that has passed in `runs`, and return each run's demo and choice."""
    variant_runs = {}
    for demo in demos:
        default_result = runs.results.get(demo.name)
        if not default_result or not default_result.passed:
            continue
        for choice, job in variant_jobs(demo).items():
            run = runner.start(job, force=force(demo), accepts_cached_failure=True)
            variant_runs[run] = (demo, choice)
    return variant_runs


def _wait_for_variants(variant_runs: dict[Run, tuple[Demo, Choice]], runner: Runner) -> None:
    """Wait until all variants have finished, and report each one that was not taken from the cache."""

    def progress_line(run: Run) -> str:
        """Return the line to report for a finished variant, or "" to report none."""
        if run.was_reused:
            return ""
        demo, choice = variant_runs[run]
        return f"tried {demo.name} with {choice.name} = {choice.label}"

    runner.wait_for(variant_runs, progress_line=progress_line)


def _with_finished_variants(runs: Runs, variant_runs: dict[Run, tuple[Demo, Choice]]) -> Runs:
    """Return `runs` with the result of each finished variant.

    A variant that could not start, or was interrupted, adds a problem instead.
    """
    results_by_demo: dict[str, dict[Choice, Result]] = defaultdict(dict)
    problems = list(runs.problems)
    for run, (demo, choice) in variant_runs.items():
        match run.take_outcome(demo):
            case None:  # The variant is still running.
                continue
            case Problem() as start_problem:
                problems.append(start_problem)
            case Result(failure=failure) if failure and failure.is_interrupted:
                problems.append(interruption_problem(demo, choice, failure))
            case Result() as result:
                default_result = runs.results[demo.name]
                # If the default run prints its checks, the asserts of a variant do not count as checks.
                results_by_demo[demo.name][choice] = without_asserts_if_checks_are_printed(
                    result, default_result
                )
    return replace(runs, variants=dict(results_by_demo), problems=tuple(problems))
