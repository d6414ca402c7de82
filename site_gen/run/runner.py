"""Runs the demos whose stored result no longer holds, longest first."""

import math
from collections.abc import Callable, Collection
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from dataclasses import dataclass, field
from pathlib import Path

from site_gen import layout
from site_gen.problems import Place, Problem
from site_gen.read.model import Demo
from site_gen.run.environments import UvError
from site_gen.run.execute import execute
from site_gen.run.failures import problems_of
from site_gen.run.job import Job, Needs, Provenance, Result
from site_gen.store import Store, digest

Progress = Callable[[int, int, str], None]  # how many are done, of how many, and a line about the last

# Other code may record other results.
EDITION = digest(*(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))))


@dataclass
class Runs:
    results: dict[str, Result] = field(default_factory=dict)  # by the demo's name; failed ones too
    reused: set[str] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)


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
        tasks = sorted((_task(demo, store, force) for demo in demos), key=_Task.urgency, reverse=True)
        started = {
            self.executor.submit(execute, task.job, task.provenance, environments): task for task in tasks
        }
        runs = Runs()
        self.progress(0, len(tasks), "")
        for done, future in enumerate(as_completed(started), start=1):
            self.progress(done, len(tasks), self._collect(started[future], future, runs, store))
        return runs

    def _collect(self, task: _Task, future: Future[Result | None], runs: Runs, store: Store) -> str:
        demo = task.demo
        try:
            result = future.result()
        except UvError as error:
            place = Place(demo.path, demo.script.header.lines.start if demo.script.header else 1)
            runs.problems.append(Problem(place, f"uv cannot install what this header asks for:\n{error}"))
            return f"FAILED {demo.name}"
        except BrokenExecutor as error:
            runs.problems.append(Problem(Place(demo.path), str(error)))
            return f"FAILED {demo.name}"
        if result is None:
            assert task.reusable
            runs.results[demo.name] = task.reusable
            runs.reused.add(demo.name)
            return ""
        runs.results[demo.name] = result
        store.set(demo.name, (task.key, result))  # a failure too: it ends the earlier success
        runs.problems += problems_of(demo, result, self.root)
        return f"{'ran' if result.passed else 'FAILED'} {demo.name} ({result.seconds:.1f} s)"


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
