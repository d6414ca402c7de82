"""Runs the mutants of some demos, unless their verdicts are cached."""

from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import chain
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
    """Return the verdict on each check, keyed by demo name. Demos that fail unchanged are skipped."""
    cache = DiskCache(runner.root / layout.AUDITS, CACHE_VERSION)
    verdicts: dict[str, list[Verdict]] = {}
    versions = {}
    searches = {}
    for demo in demos:
        result = results.get(demo.name)
        if not result or not result.passed:
            continue
        job = job_for(demo)
        versions[demo.name] = hash_of(job.key, result.environment_hash, result.programs, result.checks)
        verdicts[demo.name] = cache.get(demo.name, versions[demo.name]) or []
        is_cached = bool(verdicts[demo.name])
        if result.checks and not is_cached:
            searches[demo.name] = Search(job, result)
    for name in _finished(searches, runner):
        verdicts[name] = searches[name].verdicts()
        cache.set(name, verdicts[name], versions[name])
    return verdicts


def _finished(searches: Mapping[str, Search], runner: Runner) -> Iterator[str]:
    """Run the mutants of all searches, and yield each demo's name when its search is finished.

    Demos run in parallel, but each runs one mutant at a time, so that its verdicts do not depend on the
    number of cores.
    """
    targets = list(chain.from_iterable(search.targets for search in searches.values()))
    running: dict[Future[Result], str] = {}
    idle = list(searches)
    while idle or running:
        if not idle:
            finished, _ = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                name = running.pop(future)
                searches[name].learn(future.result())
                idle.append(name)
        name = idle.pop(0)
        mutant = searches[name].next_mutant()
        if mutant:
            run = runner.start(mutant, is_stored=False)
            running[run.future] = name
        else:
            yield name
        closed_count = sum(not target.is_open for target in targets)
        runner.progress(closed_count, len(targets), "" if mutant else f"audited {name}")
