"""Runs one job on the current machine, and builds its result."""

import re
import time
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from site_gen.cache import hash_of, stat_hash, user_cache
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.environment.packages import Packages, packages_of
from site_gen.run.environment.programs import programs_hash
from site_gen.run.environment.virtualenvs import interpreter_for
from site_gen.run.job import Job
from site_gen.run.output.gather import result_of
from site_gen.run.output.scrub import Scrubber
from site_gen.run.output.transcript import Transcript
from site_gen.run.process.fork_servers import ForkServerConfig, list_fonts
from site_gen.run.process.machine_paths import stand_ins_for
from site_gen.run.process.monitor import ProcessOutcome, RunControl, launch_and_monitor
from site_gen.run.process.outside_writes import outside_write
from site_gen.run.process.preload import preload_for
from site_gen.run.process.sandbox import sandbox_for
from site_gen.run.process.scratch import ScratchFolder, scratch_for
from site_gen.run.result import BlockResult, Failure, Result
from site_gen.run.worker.protocol import LOG


@dataclass(frozen=True)
class Host:
    """What a job has to know about the machine that runs it."""

    root: Path | None  # The dictionary's folder. A cluster's worker has none.
    environments: Path | None  # The folder for virtual environments, or None for the user's cache.
    build_id: str  # An environment is searched for damage once for each build id, not once for each demo.


def run_unless_current(
    job: Job, host: Host, cached_hashes: tuple[str, str] | None, control: RunControl | None
) -> Result | None:
    """Run the job and return its result, or return None if the cached result is still valid.

    `cached_hashes` are that result's `environment_hash` and `programs`, if there is such a result.
    None is also returned if the job was stopped through `control` before it began.
    """
    if control and control.is_set():
        return None  # The job was dropped while it waited for a core, so nobody wants its result.
    if job.installed:
        folder = host.environments or user_cache() / "environments"
        interpreter = interpreter_for(job.installed, folder, host.build_id)
    else:
        interpreter = Interpreter.of_builder()
    # The hash is taken before the run, so that a file which changes meanwhile makes the demo run again.
    private_data = stat_hash(*job.policy.paths())
    environment_hash = hash_of(packages_of(interpreter).digest, interpreter.editable_state(), private_data)
    if cached_hashes:
        cached_environment, cached_programs = cached_hashes
        has_same_programs = not cached_programs or cached_programs == programs_hash()
        if cached_environment == environment_hash and has_same_programs:
            return None
    config = ForkServerConfig(interpreter, preload_for(job), job.variation)
    result = run_job(job, config, host.root, control)
    return replace(result, environment_hash=environment_hash)


def run_job(
    job: Job, config: ForkServerConfig, root: Path | None = None, control: RunControl | None = None
) -> Result:
    """Run the job in a sandbox and a fresh scratch folder, and return its result. No result is cached."""
    packages = packages_of(config.interpreter)
    list_fonts(config.interpreter, packages.version("matplotlib"))
    started_ns = time.time_ns()
    with scratch_for(job) as scratch:
        request = scratch.populate(sandbox_for(job.policy, config.interpreter, root))
        # The log is opened first, since the demo could put a link to any other file in its place.
        with (scratch.top / LOG).open("x+b") as log:
            outcome = launch_and_monitor(config, request, job.limits, control or RunControl())
            scrub = Scrubber(stand_ins_for(scratch.top, scratch.folder, config.interpreter))
            try:
                transcript = Transcript(outcome.printed, log.read(), request["token"], scrub)
                result = _gather(scratch, outcome, transcript, packages)
                if transcript.recorded("program") or transcript.recorded("used_path"):
                    result = replace(result, programs=programs_hash(unchanged_since_ns=started_ns))
            except (ValueError, TypeError, LookupError, ArithmeticError):
                # The demo can write anything into its log and its markers, so they may not parse.
                summary = outcome.error_message or "it damaged the record of its own run"
                failure = Failure(0, summary, is_interrupted=outcome.is_interrupted)
                result = Result(tuple(BlockResult() for _ in job.block_lines), failure=failure)
    return replace(result, python=config.interpreter.version, seconds=outcome.seconds)


def _failure(scratch: ScratchFolder, outcome: ProcessOutcome, transcript: Transcript) -> Failure | None:
    """Return the most relevant reason why the run failed, or None. Failed checks do not count here."""
    bad_end = None
    if outcome.error_message:
        where = (scratch.job.filename, outcome.line) if outcome.line else None
        block = transcript.last_block
        bad_end = Failure(block, outcome.error_message, where=where, is_interrupted=outcome.is_interrupted)
    if outcome.is_cut_short or outcome.is_interrupted:
        return bad_end
    exits = transcript.recorded("exit")
    if bad_end and exits:
        _, (file, line) = exits[0]  # The bad status came from a call of `sys.exit` at this place.
        bad_end = replace(bad_end, where=(file, line))
    return outside_write(scratch, transcript) or transcript.error() or bad_end


def _gather(
    scratch: ScratchFolder, outcome: ProcessOutcome, transcript: Transcript, packages: Packages
) -> Result:
    """Return a run's result, with what the cache and the downloads have to know about the run."""
    job = scratch.job
    files = {} if outcome.is_cut_short else dict(scratch.output_files())
    loaded_modules = set(chain.from_iterable(transcript.recorded("modules")))
    result = replace(
        result_of(job, transcript, files, _failure(scratch, outcome, transcript)),
        used_network=job.policy.network,
        could_see_wording=_could_see_wording(job, outcome, transcript),
        pins=packages.pins(job, loaded_modules),
    )
    if result.passed:
        return result
    return replace(result, denied_accesses=tuple(dict.fromkeys(transcript.denied_accesses())))


def _could_see_wording(job: Job, outcome: ProcessOutcome, transcript: Transcript) -> bool:
    """Return whether the run touched its script, started a program that could, or printed a place in it."""
    if any(transcript.recorded(event) for event in ("own_source", "program", "used_path")):
        return True
    # Logging libraries print a line's number after the name of its file or module.
    place = rb"(?:%s|__main__)[\w<>:]*:\d" % re.escape(job.filename.encode())
    return bool(re.search(place, outcome.printed))
