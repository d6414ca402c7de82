"""Hands jobs to an executor, unless their stored results still hold."""

import math
import secrets
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from site_gen import layout
from site_gen.console import Progress
from site_gen.disk_state import state_of
from site_gen.problems import Place, Problem
from site_gen.read.model import Demo
from site_gen.read.parameters import Choice
from site_gen.run import executors
from site_gen.run.environments import UvError
from site_gen.run.failures import problems_of
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Job, job_for
from site_gen.run.launchers import LAUNCHERS
from site_gen.run.programs import state_of_programs
from site_gen.run.result import Result
from site_gen.run.run_job import Host, run_unless_current
from site_gen.run.stored import StoredResults


@dataclass(eq=False)
class Run:
    """One job on its way to a result."""

    job: Job
    future: Future[Result] = field(default_factory=Future)
    stop: Event = field(default_factory=Event)
    was_reused: bool = False
    is_taken: bool = False
    stored_state: str = ""  # Another process that stores a newer result changes this.

    def take(self, demo: Demo, problems: list[Problem]) -> Result | None:
        """The result, if it has come. What kept the job from starting is added to `problems`."""
        self.is_taken = self.future.done()
        try:
            return self.future.result() if self.is_taken else None
        except (UvError, BrokenExecutor) as error:
            problems.append(_not_started(demo, error))
            return None


@dataclass(frozen=True)
class Runs:
    """The results and problems of some demos. In a preview, one that is still running has neither."""

    results: dict[str, Result] = field(default_factory=dict)  # Failed ones are among them.
    reused: frozenset[str] = frozenset()
    problems: tuple[Problem, ...] = ()
    variants: dict[str, dict[Choice, Result]] = field(default_factory=dict)  # The keys are demos' names.


class Runner:
    def __init__(self, root: Path, executor: Executor, progress: Progress, is_remote: bool = False) -> None:
        self.root, self.executor, self.progress, self.is_remote = root, executor, progress, is_remote
        self.stored = StoredResults(root)
        self.started: dict[object, Run] = {}
        self._wanted: set[object] = set()
        self._installation, self._host = self._look_around()

    def start(self, job: Job, force: bool = False, may_fail: bool = False, is_stored: bool = True) -> Run:
        """Returns at once. A stored failure is reused only if the job `may_fail`."""
        key = job.key, self._installation, job.policy.reads and state_of(*job.policy.paths())
        self._wanted.add(key)
        run = self.started.get(key)
        if run and not force and not self._is_superseded(run) and not self._has_old_programs(run):
            return run
        stored = None if force or not is_stored else self.stored.get(job)
        reusable = stored if stored and (stored.passed or may_fail) else None
        run = Run(job)
        if is_stored:
            self.started[key] = run

        def finish(done: Future[Result | None]) -> None:
            try:
                fresh = done.result()
                # A run that we or an accident have ended says nothing about its demo.
                was_stopped = run.stop.is_set() or LAUNCHERS.is_stopped
                if fresh and is_stored and not (was_stopped or fresh.is_accident):
                    self.stored.set(job, fresh)  # A failure is stored too, since it ends the earlier success.
                run.was_reused, run.stored_state = not fresh, self.stored.state_of(job)
                run.future.set_result(fresh or reusable)  # type: ignore[arg-type]
            except BaseException as error:
                run.future.set_exception(error)

        known = reusable.surroundings if reusable else None
        stop = None if self.is_remote else run.stop
        self.executor.submit(run_unless_current, job, self._host, known, stop).add_done_callback(finish)
        return run

    def run(
        self,
        demos: Collection[Demo],
        force: Callable[[Demo], bool] = lambda _: False,
        patience: float | None = None,
    ) -> Runs:
        """With `patience`, it waits only that many seconds for the runs that it starts."""
        self._installation, self._host = self._look_around()
        before = set(self.started.values())
        jobs = [(job_for(demo), demo) for demo in demos]
        if not before:
            jobs.sort(key=lambda pair: self._urgency(pair[0], patience), reverse=True)
        runs = {self.start(job, force(demo)): demo for job, demo in jobs}
        self._make_room({run.job.name for run in runs.keys() - before})
        awaited = [run for run in runs if run not in before or (patience is None and not run.future.done())]
        self.wait_for(awaited, patience)

        results, problems = {}, list[Problem]()
        for run, demo in runs.items():
            if result := run.take(demo, problems):
                results[demo.name] = result
                problems += problems_of(demo, result, self.root)
        return Runs(results, frozenset(run.job.name for run in runs if run.was_reused), tuple(problems))

    def wait_for(
        self, runs: Collection[Run], patience: float | None = None, news: Callable[[Run], str] | None = None
    ) -> None:
        """Shows the progress of these runs until they are done."""
        by_future = {run.future: run for run in runs}
        self.progress(0, len(runs), "")
        with suppress(TimeoutError):
            for done, future in enumerate(as_completed(by_future, patience), start=1):
                self.progress(done, len(runs), (news or _news)(by_future[future]))

    def is_busy(self) -> bool:
        return not all(run.future.done() for run in self.started.values())

    def take_news(self) -> bool:
        """Whether a new result has come, here or from another process. Each counts as news only once."""
        news = [run for run in self.started.values() if run.future.done() and not run.is_taken]
        for run in news:
            run.is_taken = True
        superseded = [key for key, run in self.started.items() if self._is_superseded(run)]
        for key in superseded:
            del self.started[key]
        return bool(news or superseded)

    def drop_unwanted(self, spared: Collection[str] = ()) -> None:
        """Stop and forget each run that nobody has asked for since the last call, unless it is spared."""
        for key in self.started.keys() - self._wanted:
            if self.started[key].job.name not in spared:
                self.started.pop(key).stop.set()
        self._wanted = set()

    def _make_room(self, edited: Collection[str]) -> None:
        """Stops earlier versions of the edited demos, and unfinished variants, to free their cores."""
        for key, run in list(self.started.items()) if edited else ():
            if key not in self._wanted and (run.job.name in edited or not run.future.done()):
                self.started.pop(key).stop.set()

    def _is_superseded(self, run: Run) -> bool:
        return bool(run.stored_state) and run.stored_state != self.stored.state_of(run.job)

    def _has_old_programs(self, run: Run) -> bool:
        programs = run.is_taken and not run.future.exception() and run.future.result().programs
        return bool(programs) and not self.is_remote and programs != state_of_programs()

    def _look_around(self) -> tuple[object, Host]:
        builder, occasion = Interpreter.of_builder(), secrets.token_hex(8)
        root = None if self.is_remote else self.root
        return (builder, builder.editable_state()), Host(
            root, root and (root / layout.ENVIRONMENTS).resolve(), occasion
        )

    def _urgency(self, job: Job, patience: float | None = None) -> float:
        """Slow demos start first, so that a build ends sooner.

        A preview starts with the stored results, so that an endless demo cannot hold them up.
        """
        if self.stored.has(job):
            return 0 if patience is None else math.inf
        latest = self.stored.latest(job.name)
        return latest.seconds if latest else job.limits.timeout


@contextmanager
def running(
    root: Path, progress: Progress, jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Runner]:
    """A runner on this machine's cores, or on the cluster of this scheduler."""
    with executors.cluster(scheduler) if scheduler else executors.local(jobs) as executor:
        runner = Runner(root, executor, progress, is_remote=bool(scheduler))
        try:
            yield runner
        finally:  # The executor would otherwise wait for runs whose results nobody wants.
            for run in runner.started.values():
                run.stop.set()


def _news(run: Run) -> str:
    if run.future.exception():
        return f"FAILED {run.job.name}"
    result = run.future.result()
    return (
        ""
        if run.was_reused
        else f"{'ran' if result.passed else 'FAILED'} {run.job.name} ({result.seconds:.1f} s)"
    )


def _not_started(demo: Demo, error: Exception) -> Problem:
    header = demo.script.header
    is_at_fault = header and header.lines and isinstance(error, UvError)
    return Problem(
        demo.script.place_of(header.lines.start) if header and is_at_fault else Place(demo.path), str(error)
    )
