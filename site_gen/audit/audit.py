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
    cache_versions = {}
    searches = {}
    for demo in demos:
        result = results.get(demo.name)
        if not result or not result.passed:
            continue
        job = job_for(demo)
        cache_versions[demo.name] = hash_of(
            job.key, result.environment_hash, result.programs_hash, result.checks
        )
        cached_verdicts = cache.get(demo.name, cache_versions[demo.name])
        verdicts[demo.name] = cached_verdicts or []
        if result.checks and not cached_verdicts:
            searches[demo.name] = Search(job, result)

    for name in _run_searches(searches, runner):
        verdicts[name] = searches[name].verdicts()
        cache.set(name, verdicts[name], cache_versions[name])
    return verdicts


def _run_searches(searches: Mapping[str, Search], runner: Runner) -> Iterator[str]:
    """Run the mutants of all searches, and yield each demo's name when its search is finished.

    Demos run in parallel, but each runs one mutant at a time, so that its verdicts do not depend on the
    number of cores.
    """
    all_targets = []
    for search in searches.values():
        all_targets += search.targets

    running_demos: dict[Future[Result], str] = {}
    idle_demos = list(searches)
    while idle_demos or running_demos:
        if not idle_demos:
            finished_futures, _ = wait(running_demos, return_when=FIRST_COMPLETED)
            for future in finished_futures:
                name = running_demos.pop(future)
                searches[name].record_result(future.result())
                idle_demos.append(name)

        name = idle_demos.pop(0)
        mutant = searches[name].next_mutant()
        if mutant:
            run = runner.start(mutant, is_stored=False)
            running_demos[run.future] = name
            message = ""
        else:
            yield name
            message = f"audited {name}"
        finished_targets = [target for target in all_targets if not target.is_open]
        runner.progress(len(finished_targets), len(all_targets), message)
