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
from site_gen.run.job import Job, Needs, Result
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
class Runner:
    root: Path
    executor: Executor
    progress: Progress
    is_remote: bool = False

    def run(self, demos: Collection[Demo], force: bool = False) -> Runs:
        store = Store(self.root / layout.RESULTS, EDITION)
        environments = None if self.is_remote else self.root / layout.ENVIRONMENTS
        stored: dict[str, tuple[str, Result]] = {d.name: kept for d in demos if (kept := store.get(d.name))}

        def expected_seconds(demo: Demo) -> float:
            return stored[demo.name][1].seconds if demo.name in stored else math.inf

        started: dict[Future[Result | None], tuple[Demo, str]] = {}
        for demo in sorted(demos, key=expected_seconds, reverse=True):
            job = job_for(demo)
            key = digest(job, job.script, *(part for item in job.inputs.items() for part in item))
            earlier_key, earlier = stored.get(demo.name, (None, None))
            known = (
                earlier.provenance
                if earlier and earlier.passed and key == earlier_key and not force
                else None
            )
            started[self.executor.submit(execute, job, known, environments)] = demo, key

        runs = Runs()
        self.progress(0, len(demos), "")
        for done, future in enumerate(as_completed(started), start=1):
            demo, key = started[future]
            line = ""
            try:
                result = future.result()
            except UvError as error:
                place = Place(demo.path, demo.script.header.lines.start if demo.script.header else 1)
                runs.problems.append(Problem(place, f"uv cannot install what this header asks for:\n{error}"))
            except BrokenExecutor as error:
                runs.problems.append(Problem(Place(demo.path), str(error)))
            else:
                runs.results[demo.name] = result or stored[demo.name][1]
                if result:
                    store.set(demo.name, (key, result))  # a failure too: it ends the earlier success
                    runs.problems += problems_of(demo, result, self.root)
                    line = f"{'ran' if result.passed else 'FAILED'} {demo.name} ({result.seconds:.1f} s)"
                else:
                    runs.reused.add(demo.name)
            self.progress(done, len(demos), line)
        return runs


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
