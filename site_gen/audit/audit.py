"""Runs the mutants of some demos, unless their verdicts are cached."""

from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path

from site_gen import layout
from site_gen.audit.search import Search
from site_gen.audit.verdicts import Verdict
from site_gen.cache import DiskCache, code_version, hash_of
from site_gen.read.model import Demo
from site_gen.run import result_cache
from site_gen.run.job import job_for
from site_gen.run.result import Result
from site_gen.run.runner import Runner

CACHE_VERSION = code_version(Path(__file__).parent, result_cache.CACHE_VERSION)


def audit(runner: Runner, demos: Collection[Demo], results: Mapping[str, Result]) -> dict[str, list[Verdict]]:
    """Return the verdict on each check, keyed by demo name.

    `results` are the demos' default runs. A demo that has not passed there is skipped.
    """
    cache = DiskCache(runner.root / layout.AUDITS, CACHE_VERSION)
    verdicts: dict[str, list[Verdict]] = {}
    searches = {}
    cache_versions = {}
    for demo in demos:
        result = results.get(demo.name)
        if not result or not result.passed:
            continue
        job = job_for(demo)
        cache_version = hash_of(job.key, result.environment_hash, result.programs_hash, result.checks)
        # Even a demo with no cached verdicts is added now, so that `verdicts` keeps the order of `demos`.
        verdicts[demo.name] = cache.get(demo.name, cache_version) or []
        if result.checks and not verdicts[demo.name]:
            searches[demo.name] = Search(job, result)
            cache_versions[demo.name] = cache_version

    for name in _run_searches(searches, runner):
        verdicts[name] = searches[name].verdicts()
        cache.set(name, verdicts[name], cache_versions[name])
    return verdicts


def _run_searches(searches: Mapping[str, Search], runner: Runner) -> Iterator[str]:
    """Run the mutants of all searches, and yield each demo's name when its search is finished.

    Demos run in parallel, but each runs one mutant at a time, so that its verdicts do not depend on the
    number of cores.
    """
    demo_names_by_future: dict[Future[Result], str] = {}
    idle_demo_names = list(searches)
    while idle_demo_names or demo_names_by_future:
        if not idle_demo_names:
            finished_futures, _ = wait(demo_names_by_future, return_when=FIRST_COMPLETED)
            for future in finished_futures:
                name = demo_names_by_future.pop(future)
                searches[name].record_result(future.result())
                idle_demo_names.append(name)

        name = idle_demo_names.pop(0)
        mutant = searches[name].next_mutant()
        if mutant:
            run = runner.start(mutant, uses_cache=False)  # A mutant's result stays out of the cache.
            demo_names_by_future[run.future] = name
            _report_progress(searches, runner)
        else:
            yield name
            _report_progress(searches, runner, message=f"audited {name}")


def _report_progress(searches: Mapping[str, Search], runner: Runner, message: str = "") -> None:
    """Show how many of all checks the searches have finished with, and a message if there is one."""
    all_targets = []
    for search in searches.values():
        all_targets += search.targets
    finished_targets = [target for target in all_targets if not target.is_open]
    runner.progress(len(finished_targets), len(all_targets), message)
