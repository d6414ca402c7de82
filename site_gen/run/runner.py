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
from site_gen.run.process.run_job import CachedHashes, Host, run_unless_current
from site_gen.run.result import Result
from site_gen.run.result_cache import ResultCache


@dataclass(eq=False)
class Run:
    """A submitted job, with the future of its result. `control` can end the run, and has its live status."""

    job: Job
    future: Future[Result] = field(default_factory=Future)
    control: RunControl = field(default_factory=RunControl)
    was_reused: bool = False
    is_reported_finished: bool = False  # Whether a caller has been told that the run has finished.
    cache_state_at_end: str = ""  # The stat hash of the cached result when the run ended.

    def take_outcome(self, demo: Demo) -> Result | Problem | None:
        """Return the run's result, or the problem that kept it from starting, or None if it is unfinished.

        A finished run is marked as reported.
        """
        if not self.future.done():
            return None
        self.is_reported_finished = True
        try:
            return self.future.result()
        except (UvError, BrokenExecutor) as error:
            return _problem_of_failed_start(demo, error)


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
        self.root = root
        self.executor = executor
        self.progress = progress
        self.is_remote = is_remote
        self.cache = ResultCache(root)
        self.runs_by_key: dict[object, Run] = {}  # The keys are those that `_run_key` returns.
        # `start` adds the key of each run that it is asked for, and `drop_unwanted` empties the set again.
        self._requested_keys: set[object] = set()
        self._installation_state = _current_installation_state()
        self._host = self._new_host()

    def start(
        self, job: Job, force: bool = False, accepts_cached_failure: bool = False, uses_cache: bool = True
    ) -> Run:
        """Submit a job and return its run without waiting. An equal run that is still valid is reused.

        `force` ignores earlier runs and the cache. With `uses_cache=False`, the cache is neither read nor
        written, and the runner does not remember the run.
        """
        key = self._run_key(job)
        self._requested_keys.add(key)
        earlier_run = self.runs_by_key.get(key)
        if earlier_run and not force and self._is_still_valid(earlier_run):
            return earlier_run

        cached_result = None
        if uses_cache and not force:
            cached_result = self._cached_result(job, accepts_failure=accepts_cached_failure)

        run = Run(job)
        if uses_cache:
            self.runs_by_key[key] = run
        self._submit(run, cached_result, uses_cache=uses_cache)
        return run

    def _cached_result(self, job: Job, *, accepts_failure: bool) -> Result | None:
        """Return a job's cached result, or None. One that has failed counts only with `accepts_failure`."""
        result = self.cache.get(job)
        if result and (result.passed or accepts_failure):
            return result
        return None

    def _run_key(self, job: Job) -> object:
        """Return a value that changes with a job, the installation, and the outside files that it reads."""
        state_of_read_files = stat_hash(*job.policy.readable_paths()) if job.policy.reads else None
        return job.key, self._installation_state, state_of_read_files

    def _submit(self, run: Run, cached_result: Result | None, *, uses_cache: bool) -> None:
        """Hand a run's job to the executor, which runs it unless `cached_result` is still valid there."""
        cached_hashes = None
        if cached_result:
            cached_hashes = CachedHashes(cached_result.environment_hash, cached_result.programs_hash)
        # A `RunControl` is a `threading.Event`, which cannot be sent to another machine.
        control = None if self.is_remote else run.control
        executor_future = self.executor.submit(
            run_unless_current, run.job, self._host, cached_hashes, control
        )
        executor_future.add_done_callback(partial(self._store_and_pass_on, run, cached_result, uses_cache))

    def _store_and_pass_on(
        self, run: Run, cached_result: Result | None, uses_cache: bool, executor_future: Future[Result | None]
    ) -> None:
        """Cache a job's new result, and pass it on to the run's future.

        The executor gives None if `cached_result` is still valid, which is then passed on instead.
        """
        try:
            new_result = executor_future.result()
            if uses_cache and new_result and not _was_ended_from_outside(run, new_result):
                # A failure is stored too, so that it replaces an earlier success.
                self.cache.set(run.job, new_result)

            run.was_reused = new_result is None
            run.cache_state_at_end = self.cache.stat_hash(run.job)
            run.future.set_result(new_result or cached_result)  # type: ignore[arg-type]
        except BaseException as error:
            # Whoever waits for the run would wait forever if any error left its future unfinished.
            run.future.set_exception(error)

    def run(
        self,
        demos: Collection[Demo],
        force: Callable[[Demo], bool] = lambda _: False,
        wait_seconds: float | None = None,
    ) -> Runs:
        """Run the demos, and return their results and problems. `force` selects demos to run even if cached.

        A build waits for all runs. A preview gives `wait_seconds`, and waits at most that long, and only for
        the runs that this call starts.
        """
        is_preview = wait_seconds is not None
        earlier_runs = set(self.runs_by_key.values())
        runs = self.start_demos(demos, force, is_preview)
        new_runs = [run for run in runs if run not in earlier_runs]
        # An unchanged demo gets its earlier run again, so a demo with a new run is treated as edited.
        edited_demo_names = {run.job.name for run in new_runs}
        # The new runs may be queued behind earlier ones that are no longer requested and still hold a core.
        self._stop_earlier_runs_in_favour_of(edited_demo_names)

        if is_preview:
            self.wait_for(new_runs, wait_seconds)
        else:
            # A run that an earlier call has reported as finished needs no waiting, and no second progress
            # line.
            unreported_runs = [run for run in runs if not run.is_reported_finished]
            self.wait_for(unreported_runs)
        return self.results_of(runs)

    def start_demos(
        self, demos: Collection[Demo], force: Callable[[Demo], bool], is_preview: bool = False
    ) -> dict[Run, Demo]:
        """Start the default run of each demo without waiting, and return the demo of each run.

        `force` selects demos to run even if cached. `is_preview` affects only the order in which they start.
        """
        self._installation_state = _current_installation_state()
        self._host = self._new_host()
        jobs_and_demos = [(job_for(demo), demo) for demo in demos]

        def priority(job_and_demo: tuple[Job, Demo]) -> float:
            """Return the priority of a pair's job."""
            job, _ = job_and_demo
            return self._priority(job, is_preview)

        # Later calls reuse most runs, so only the first one, which starts every demo, sorts the jobs.
        is_first_start = not self.runs_by_key
        if is_first_start:
            jobs_and_demos.sort(key=priority, reverse=True)

        demos_by_run = {}
        for job, demo in jobs_and_demos:
            run = self.start(job, force=force(demo))
            demos_by_run[run] = demo
        return demos_by_run

    def results_of(self, runs: dict[Run, Demo]) -> Runs:
        """Return the results and problems of those runs that have finished."""
        results = {}
        problems: list[Problem] = []
        for run, demo in runs.items():
            match run.take_outcome(demo):
                case Problem() as start_problem:
                    problems.append(start_problem)
                case Result() as result:
                    results[demo.name] = result
                    problems += problems_of(demo, result, self.root)
        reused_names = frozenset(run.job.name for run in runs if run.was_reused)
        return Runs(results, reused_names, tuple(problems))

    def wait_for(
        self,
        runs: Collection[Run],
        wait_seconds: float | None = None,
        progress_line: Callable[[Run], str] | None = None,
    ) -> None:
        """Report progress until the runs are done or `wait_seconds` seconds have passed.

        `progress_line` returns the line to report for a finished run, in place of the usual one.
        """
        if progress_line is None:
            progress_line = _progress_line
        runs_by_future = {run.future: run for run in runs}

        self.progress(0, len(runs), "")  # No run has finished yet, so there is no line to report.
        with suppress(TimeoutError):
            finished_futures = as_completed(runs_by_future, timeout=wait_seconds)
            for finished_count, future in enumerate(finished_futures, start=1):
                run = runs_by_future[future]
                self.progress(finished_count, len(runs), progress_line(run))

    def is_busy(self) -> bool:
        """Return whether any run is still unfinished."""
        return any(not run.future.done() for run in self.runs_by_key.values())

    def take_new_results(self) -> bool:
        """Return whether a run has newly finished, or another process has replaced a cached result.

        Each event is reported only once: a finished run is marked as reported, and a run whose result was
        replaced is forgotten.
        """
        newly_finished_runs = [
            run for run in self.runs_by_key.values() if run.future.done() and not run.is_reported_finished
        ]
        for run in newly_finished_runs:
            run.is_reported_finished = True

        superseded_keys = [key for key, run in self.runs_by_key.items() if self._is_superseded(run)]
        for key in superseded_keys:
            del self.runs_by_key[key]
        return bool(newly_finished_runs or superseded_keys)

    def drop_unwanted(self) -> None:
        """Stop and forget each run that nobody has asked for since the last call."""
        for key in self.runs_by_key.keys() - self._requested_keys:
            self._stop_and_forget(key)
        self._requested_keys = set()

    def _stop_earlier_runs_in_favour_of(self, edited_demo_names: Collection[str]) -> None:
        """Make way for some edited demos: stop their earlier versions, and other unfinished runs.

        Runs that have just been requested again are spared. Any other that is still needed, such as that of a
        variant, is started again later.
        """
        if not edited_demo_names:
            return
        for key, run in list(self.runs_by_key.items()):
            if key in self._requested_keys:
                continue
            is_earlier_version = run.job.name in edited_demo_names
            needs_a_core = not run.future.done()
            if is_earlier_version or needs_a_core:
                self._stop_and_forget(key)

    def _stop_and_forget(self, key: object) -> None:
        run = self.runs_by_key.pop(key)
        run.control.request_stop()

    def _is_still_valid(self, run: Run) -> bool:
        """Return whether an earlier run can stand for a new run of the same job."""
        return not self._is_superseded(run) and not self._has_old_programs(run)

    def _is_superseded(self, run: Run) -> bool:
        """Return whether the run's cached result was replaced or deleted after the run ended."""
        if not run.cache_state_at_end:
            return False  # The run has not ended with a result.
        return self.cache.stat_hash(run.job) != run.cache_state_at_end

    def _has_old_programs(self, run: Run) -> bool:
        """Return whether the demo depends on the programs on PATH, and those have changed since it ran."""
        if self.is_remote:
            return False  # The demo used the programs of another machine, which we cannot see from here.
        has_delivered_result = run.is_reported_finished and run.future.exception() is None
        if not has_delivered_result:
            return False
        hash_at_run = run.future.result().programs_hash
        if not hash_at_run:
            return False  # The demo started no program.
        return hash_at_run != programs_hash()

    def _new_host(self) -> Host:
        """Return what a job has to know about the machine that runs it, with a new build id."""
        build_id = secrets.token_hex(8)
        if self.is_remote:
            return Host(root=None, environments=None, build_id=build_id)
        environments_folder = (self.root / layout.ENVIRONMENTS).resolve()
        return Host(root=self.root, environments=environments_folder, build_id=build_id)

    def _priority(self, job: Job, is_preview: bool) -> float:
        """Return a job's priority: the job with the highest starts first.

        It is the number of seconds that the job is expected to take, since a build ends sooner if slow demos
        start first.
        """
        is_cached = self.cache.has(job)
        if is_cached and is_preview:
            return math.inf  # A preview submits cached jobs first, so that no endless demo holds them up.
        if is_cached:
            return 0  # A cached job is expected to take no time.
        latest_result = self.cache.latest(job.name)
        if latest_result:
            return latest_result.seconds
        return job.limits.timeout  # A demo that has never run may take as long as it is allowed to.


@contextmanager
def open_runner(
    root: Path, progress: Progress, demos_at_once: int | None = None, scheduler: str | None = None
) -> Iterator[Runner]:
    """Yield a runner on the cluster of `scheduler`, or else one that runs demos on this machine."""
    executor_context = executors.cluster(scheduler) if scheduler else executors.local(demos_at_once)
    with executor_context as executor:
        runner = Runner(root, executor, progress, is_remote=bool(scheduler))
        try:
            yield runner
        finally:
            # On closing, the executor waits for every run, although nobody wants their results any more.
            for run in runner.runs_by_key.values():
                run.control.request_stop()


def _current_installation_state() -> tuple[Interpreter, str]:
    """Return a value that changes with the builder's Python, and with the files of its editable installs.

    The value is only ever compared, as a part of each run's key.
    """
    interpreter = Interpreter.of_builder()
    hash_of_editable_installs = interpreter.editable_state()
    return interpreter, hash_of_editable_installs


def _was_ended_from_outside(run: Run, result: Result) -> bool:
    """Return whether the builder or an accident has ended a run, which then says nothing about its demo."""
    return run.control.is_stop_requested or FORK_SERVERS.is_stopped or result.is_interrupted


def _progress_line(run: Run) -> str:
    """Return the progress line for a finished run, which is empty if its result was reused."""
    if run.future.exception():
        return f"FAILED {run.job.name}"
    if run.was_reused:
        return ""
    result = run.future.result()
    verdict = "ran" if result.passed else "FAILED"
    return f"{verdict} {run.job.name} ({result.seconds:.1f} s)"


def _problem_of_failed_start(demo: Demo, error: Exception) -> Problem:
    """Return the problem for a job that could not start, placed at the script's header if uv failed."""
    header = demo.script.header
    if isinstance(error, UvError) and header and header.lines:
        place = demo.script.place_of(header.lines.start)
    else:
        place = Place(demo.path)
    return Problem(place, str(error))
