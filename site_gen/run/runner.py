"""Submits jobs to an executor, and reuses cached results that are still valid."""

import math
import secrets
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from site_gen import layout
from site_gen.cache import stat_hash
from site_gen.problems import Place, Problem
from site_gen.progress import Progress
from site_gen.read.demos.parameters import Choice
from site_gen.read.model import Demo
from site_gen.run import executors
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.environment.programs import programs_hash
from site_gen.run.environment.virtualenvs import UvError
from site_gen.run.failures import problems_of
from site_gen.run.job import Job, job_for
from site_gen.run.process.fork_servers import FORK_SERVERS
from site_gen.run.process.monitor import RunControl
from site_gen.run.process.run_job import Host, run_unless_current
from site_gen.run.result import Result
from site_gen.run.result_cache import ResultCache


@dataclass(eq=False)
class Run:
    """A submitted job, with the future of its result. `stop` can end the run, and tells its live status."""

    job: Job
    future: Future[Result] = field(default_factory=Future)
    stop: RunControl = field(default_factory=RunControl)
    was_reused: bool = False
    is_taken: bool = False
    stored_state: str = ""  # The stat hash of the cached result when the run ended.

    def take(self, demo: Demo, problems: list[Problem]) -> Result | None:
        """Return the result and mark it as seen, or return None if there is none yet.

        An error that kept the job from starting is added to `problems`.
        """
        self.is_taken = self.future.done()
        if not self.is_taken:
            return None
        try:
            return self.future.result()
        except (UvError, BrokenExecutor) as error:
            problems.append(_not_started(demo, error))
            return None


@dataclass(frozen=True)
class Runs:
    """The results and problems of some demos. In a preview, one that is still running has neither."""

    results: dict[str, Result] = field(default_factory=dict)  # Keyed by demo name, failed runs included.
    reused: frozenset[str] = frozenset()
    problems: tuple[Problem, ...] = ()
    variants: dict[str, dict[Choice, Result]] = field(default_factory=dict)  # The keys are demos' names.


class Runner:
    """Runs the jobs of one dictionary, caches their results, and remembers the runs that it has started."""

    def __init__(self, root: Path, executor: Executor, progress: Progress, is_remote: bool = False) -> None:
        self.root, self.executor, self.progress, self.is_remote = root, executor, progress, is_remote
        self.cache = ResultCache(root)
        self.started: dict[object, Run] = {}
        self._wanted: set[object] = set()
        self._installation, self._host = self._inspect_host()

    def start(self, job: Job, force: bool = False, may_fail: bool = False, is_stored: bool = True) -> Run:
        """Submit a job and return its run without waiting. An equal run that is still valid is reused.

        `force` ignores earlier runs and the cache. A cached failure is reused only if the job `may_fail`.
        Without `is_stored`, the cache is neither read nor written.
        """
        private_data = stat_hash(*job.policy.paths()) if job.policy.reads else None
        key = job.key, self._installation, private_data
        self._wanted.add(key)
        run = self.started.get(key)
        if run and not force and not self._is_superseded(run) and not self._has_old_programs(run):
            return run
        cached = self.cache.get(job) if is_stored and not force else None
        if cached and not cached.passed and not may_fail:
            cached = None
        run = Run(job)
        if is_stored:
            self.started[key] = run
        cached_hashes = (cached.environment_hash, cached.programs) if cached else None
        control = None if self.is_remote else run.stop  # An event cannot be sent to another machine.
        submitted = self.executor.submit(run_unless_current, job, self._host, cached_hashes, control)
        submitted.add_done_callback(partial(self._finish, run, cached, is_stored))
        return run

    def _finish(self, run: Run, cached: Result | None, is_stored: bool, done: Future[Result | None]) -> None:
        """Cache a job's new result, and pass it or the still valid `cached` one on to the run's future."""
        try:
            fresh = done.result()
            # A run that we or an accident have ended says nothing about its demo.
            was_stopped = run.stop.is_set() or FORK_SERVERS.is_stopped
            if fresh and is_stored and not was_stopped and not fresh.is_interrupted:
                self.cache.set(run.job, fresh)  # A failure is stored too, since it ends the earlier success.
            run.was_reused = not fresh
            run.stored_state = self.cache.stat_hash(run.job)
            run.future.set_result(fresh or cached)  # type: ignore[arg-type]
        except BaseException as error:
            run.future.set_exception(error)

    def run(
        self,
        demos: Collection[Demo],
        force: Callable[[Demo], bool] = lambda _: False,
        wait_seconds: float | None = None,
    ) -> Runs:
        """Run the demos, and return their results and problems. `force` selects demos to run even if cached.

        With `wait_seconds`, wait at most that many seconds, and only for the runs that this call starts.
        """
        earlier_runs = set(self.started.values())
        runs = self.start_demos(demos, force, cached_first=wait_seconds is not None)
        new_runs = [run for run in runs if run not in earlier_runs]
        self._make_room({run.job.name for run in new_runs})
        if wait_seconds is None:
            self.wait_for([run for run in runs if not run.is_taken])
        else:
            self.wait_for(new_runs, wait_seconds)
        return self.results_of(runs)

    def start_demos(
        self, demos: Collection[Demo], force: Callable[[Demo], bool], cached_first: bool = False
    ) -> dict[Run, Demo]:
        """Start the default run of each demo, without waiting."""
        self._installation, self._host = self._inspect_host()
        jobs = [(job_for(demo), demo) for demo in demos]

        def priority(job_and_demo: tuple[Job, Demo]) -> float:
            job, _ = job_and_demo
            return self._priority(job, cached_first)

        is_first_start = not self.started
        if is_first_start:
            jobs.sort(key=priority, reverse=True)
        return {self.start(job, force(demo)): demo for job, demo in jobs}

    def results_of(self, runs: dict[Run, Demo]) -> Runs:
        """Return the results and problems of those runs that have finished."""
        results = {}
        problems: list[Problem] = []
        for run, demo in runs.items():
            if result := run.take(demo, problems):
                results[demo.name] = result
                problems += problems_of(demo, result, self.root)
        reused = frozenset(run.job.name for run in runs if run.was_reused)
        return Runs(results, reused, tuple(problems))

    def wait_for(
        self,
        runs: Collection[Run],
        wait_seconds: float | None = None,
        news: Callable[[Run], str] | None = None,
    ) -> None:
        """Report progress until the runs are done or `wait_seconds` seconds have passed.

        `news` returns the progress line for a finished run.
        """
        line_for = news or _progress_line
        by_future = {run.future: run for run in runs}
        self.progress(0, len(runs), "")
        with suppress(TimeoutError):
            for done_count, future in enumerate(as_completed(by_future, wait_seconds), start=1):
                self.progress(done_count, len(runs), line_for(by_future[future]))

    def is_busy(self) -> bool:
        return not all(run.future.done() for run in self.started.values())

    def take_news(self) -> bool:
        """Return whether a new result has come, here or from another process. Each counts only once."""
        news = [run for run in self.started.values() if run.future.done() and not run.is_taken]
        for run in news:
            run.is_taken = True
        superseded = [key for key, run in self.started.items() if self._is_superseded(run)]
        for key in superseded:
            del self.started[key]
        return bool(news or superseded)

    def drop_unwanted(self) -> None:
        """Stop and forget each run that nobody has asked for since the last call."""
        for key in self.started.keys() - self._wanted:
            self.started.pop(key).stop.set()
        self._wanted = set()

    def _make_room(self, edited: Collection[str]) -> None:
        """Free cores for the edited demos: stop each unwanted run that is one of theirs or is unfinished.

        Those are earlier versions of the edited demos, and variants, which are asked for again later.
        """
        if not edited:
            return
        for key, run in list(self.started.items()):
            is_in_the_way = run.job.name in edited or not run.future.done()
            if is_in_the_way and key not in self._wanted:
                self.started.pop(key).stop.set()

    def _is_superseded(self, run: Run) -> bool:
        """Return whether the run's cached result was replaced or deleted after the run ended."""
        return bool(run.stored_state) and run.stored_state != self.cache.stat_hash(run.job)

    def _has_old_programs(self, run: Run) -> bool:
        """Return whether the demo depends on the programs on PATH, and those have changed since it ran."""
        if self.is_remote or not run.is_taken or run.future.exception():
            return False
        programs = run.future.result().programs
        return bool(programs) and programs != programs_hash()

    def _inspect_host(self) -> tuple[object, Host]:
        """Return the current state of the builder's installation, and a `Host` with a new build id."""
        builder = Interpreter.of_builder()
        installation = builder, builder.editable_state()
        build_id = secrets.token_hex(8)
        if self.is_remote:
            return installation, Host(None, None, build_id)
        return installation, Host(self.root, (self.root / layout.ENVIRONMENTS).resolve(), build_id)

    def _priority(self, job: Job, cached_first: bool) -> float:
        """Return a job's priority: the job with the highest starts first.

        Slow demos start first, so that a build ends sooner. A preview starts with the cached results, so that
        an endless demo cannot hold them up.
        """
        if self.cache.has(job):
            return math.inf if cached_first else 0
        latest = self.cache.latest(job.name)
        return latest.seconds if latest else job.limits.timeout


@contextmanager
def running(
    root: Path, progress: Progress, jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Runner]:
    """Yield a runner on this machine's cores, or on the cluster of this scheduler."""
    executor_context = executors.cluster(scheduler) if scheduler else executors.local(jobs)
    with executor_context as executor:
        runner = Runner(root, executor, progress, is_remote=bool(scheduler))
        try:
            yield runner
        finally:  # The executor would otherwise wait for runs whose results nobody wants.
            for run in runner.started.values():
                run.stop.set()


def _progress_line(run: Run) -> str:
    """Return the progress line for a finished run, which is empty if its result was reused."""
    if run.future.exception():
        return f"FAILED {run.job.name}"
    if run.was_reused:
        return ""
    result = run.future.result()
    return f"{'ran' if result.passed else 'FAILED'} {run.job.name} ({result.seconds:.1f} s)"


def _not_started(demo: Demo, error: Exception) -> Problem:
    """Return the problem for a job that could not start, placed at the script's header if uv failed."""
    header = demo.script.header
    if header and header.lines and isinstance(error, UvError):
        return Problem(demo.script.place_of(header.lines.start), str(error))
    return Problem(Place(demo.path), str(error))
