"""Runs the mutants of some demos, unless their verdicts are stored."""

from collections.abc import Collection, Mapping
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
from site_gen.store import Store, digest

# Other code may reach other verdicts.
EDITION = digest(stored.EDITION, *(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))))


def audit(runner: Runner, demos: Collection[Demo], results: Mapping[str, Result]) -> dict[str, list[Verdict]]:
    """Demos that fail as they stand are passed over. The others run side by side, one mutant at a time."""
    store = Store(runner.root / layout.AUDITS, EDITION)
    passed = {
        demo.name: job_for(demo) for demo in demos if demo.name in results and results[demo.name].passed
    }
    keys = {
        name: digest(job.key, results[name].surroundings, results[name].checks)
        for name, job in passed.items()
    }
    verdicts: dict[str, list[Verdict]] = {}
    searches: dict[str, Search] = {}
    running: dict[Future[Result], str] = {}

    def go_on(name: str) -> None:
        search = searches[name]
        if mutant := search.next_mutant():
            running[runner.start(mutant, is_stored=False).future] = name
        else:
            verdicts[name] = search.verdicts()
            store.set(name, (keys[name], verdicts[name]))
        targets = [target for each in searches.values() for target in each.targets]
        news = "" if mutant or not search.targets else f"audited {name}"
        runner.progress(sum(not target.is_open for target in targets), len(targets), news)

    for name, job in passed.items():
        key, earlier = store.get(name) or (None, [])
        if key == keys[name] or not results[name].checks:
            verdicts[name] = earlier if key == keys[name] else []
        else:
            searches[name] = Search(job, results[name])
    for name in searches:
        go_on(name)
    while running:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            name = running.pop(future)
            searches[name].learn(future.result())
            go_on(name)
    return {name: verdicts[name] for name in passed}
