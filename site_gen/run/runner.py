"""Runs the demos whose stored result no longer holds, longest first."""

import math
from collections.abc import Collection
from concurrent.futures import BrokenExecutor, Executor, as_completed
from dataclasses import dataclass
from pathlib import Path

from site_gen import layout
from site_gen.console import Progress
from site_gen.disk_state import state_of
from site_gen.problems import Place, Problem
from site_gen.read.model import Demo
from site_gen.run.environments import UvError
from site_gen.run.execute import execute
from site_gen.run.failures import problems_of
from site_gen.run.job import Job, Needs, Provenance, Result
from site_gen.store import Store, digest, locked

# Other code may record other results.
EDITION = digest(*(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))))


@dataclass(frozen=True)
class Runs:
    results: dict[str, Result]  # by the demo's name; failed ones too
    reused: frozenset[str]
    problems: tuple[Problem, ...]
    stored_state: str  # of all stored results, when these were among them


@dataclass(frozen=True)
class _Task:
    demo: Demo
    job: Job
    key: str
    reusable: Result | None  # unless Python, a package or a file that it opened has changed
    expected_seconds: float

    @property
    def provenance(self) -> Provenance | None:
        return self.reusable.provenance if self.reusable else None

    def urgency(self) -> tuple[bool, float]:
        return self.reusable is None, self.expected_seconds


@dataclass(frozen=True)
class Runner:
    root: Path
    executor: Executor
    progress: Progress
    is_remote: bool = False

    def run(self, demos: Collection[Demo], force: bool = False) -> Runs:
        store = Store(self.root / layout.RESULTS, EDITION)
        environments = None if self.is_remote else self.root / layout.ENVIRONMENTS
        results, reused, problems = {}, set(), list[Problem]()
        with locked(
            self.root / layout.RESULTS_LOCK, lambda: self.progress(0, 0, "waiting for another run to end")
        ):
            tasks = sorted((_task(demo, store, force) for demo in demos), key=_Task.urgency, reverse=True)
            started = {self.executor.submit(execute, t.job, t.provenance, environments): t for t in tasks}
            self.progress(0, len(tasks), "")
            for done, future in enumerate(as_completed(started), start=1):
                task = started[future]
                demo, line = task.demo, ""
                try:
                    result = future.result()
                except (UvError, BrokenExecutor) as error:
                    problems.append(_not_started(demo, error))
                    line = f"FAILED {demo.name}"
                else:
                    if result:
                        results[demo.name] = result
                        store.set(demo.name, (task.key, result))  # a failure too: it ends the earlier success
                        problems += problems_of(demo, result, self.root)
                        line = f"{'ran' if result.passed else 'FAILED'} {demo.name} ({result.seconds:.1f} s)"
                    elif task.reusable:
                        results[demo.name] = task.reusable
                        reused.add(demo.name)
                self.progress(done, len(tasks), line)
            return Runs(results, frozenset(reused), tuple(problems), state_of(store.folder))


def _not_started(demo: Demo, error: Exception) -> Problem:
    header = demo.script.header
    return Problem(
        Place(demo.path, header.lines.start if header and isinstance(error, UvError) else 1), str(error)
    )


def _task(demo: Demo, store: Store, force: bool) -> _Task:
    job = job_for(demo)
    key = digest(job, job.script, *(part for item in job.inputs.items() for part in item))
    earlier_key, earlier = store.get(demo.name) or (None, None)
    reusable = earlier if earlier and earlier.passed and key == earlier_key and not force else None
    return _Task(demo, job, key, reusable, earlier.seconds if earlier else math.inf)


def job_for(demo: Demo) -> Job:
    header = demo.script.header
    return Job(
        filename=f"{demo.name}.py",
        script=demo.script.content,
        inputs=demo.inputs,
        block_lines=tuple(block.line for block in demo.script.blocks),
        needs=Needs(header.python, header.dependencies, header.tools) if header else None,
        limits=demo.limits,
    )
