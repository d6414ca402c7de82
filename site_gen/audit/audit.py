"""Runs the mutants of some demos, unless their verdicts are stored."""

from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path

from site_gen import layout
from site_gen.audit.search import Search
from site_gen.audit.verdicts import Verdict
from site_gen.read.model import Demo
from site_gen.run import stored
from site_gen.run.job import job_for
from site_gen.run.result import Result
from site_gen.run.runner import Runner
from site_gen.store import Store, digest, edition_of

EDITION = edition_of(Path(__file__).parent, stored.EDITION)


def audit(runner: Runner, demos: Collection[Demo], results: Mapping[str, Result]) -> dict[str, list[Verdict]]:
    """Demos that fail as they stand are passed over."""
    store = Store(runner.root / layout.AUDITS, EDITION)
    verdicts: dict[str, list[Verdict]] = {}
    keys, searches = {}, {}
    for demo in demos:
        if (result := results.get(demo.name)) and result.passed:
            job = job_for(demo)
            keys[demo.name] = digest(job.key, result.surroundings, result.checks)
            verdicts[demo.name] = store.get(demo.name, keys[demo.name]) or []
            if result.checks and not verdicts[demo.name]:
                searches[demo.name] = Search(job, result)
    for name in _finished(searches, runner):
        verdicts[name] = searches[name].verdicts()
        store.set(name, verdicts[name], keys[name])
    return verdicts


def _finished(searches: Mapping[str, Search], runner: Runner) -> Iterator[str]:
    """Demos run side by side. Each runs one mutant at a time, so its verdicts do not depend on the cores."""
    targets = [target for search in searches.values() for target in search.targets]
    running: dict[Future[Result], str] = {}
    idle = list(searches)
    while idle:
        name = idle.pop(0)
        if mutant := searches[name].next_mutant():
            running[runner.start(mutant, is_stored=False).future] = name
        else:
            yield name
        done = sum(not target.is_open for target in targets)
        runner.progress(done, len(targets), "" if mutant else f"audited {name}")
        for future in () if idle else wait(running, return_when=FIRST_COMPLETED).done:
            idle.append(running.pop(future))
            searches[idle[-1]].learn(future.result())
