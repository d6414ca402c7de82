"""Runs one job on the current machine, and builds its result."""

import re
import time
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from site_gen.cache import hash_of, stat_hash, user_cache
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.environment.packages import Packages, packages_of
from site_gen.run.environment.programs import programs_hash
from site_gen.run.environment.virtualenvs import interpreter_for
from site_gen.run.job import Job
from site_gen.run.output.gather import result_of
from site_gen.run.output.scrub import Scrubber
from site_gen.run.output.transcript import Transcript
from site_gen.run.process.fork_servers import ForkServerConfig, write_font_cache
from site_gen.run.process.machine_paths import stand_ins_for
from site_gen.run.process.monitor import ProcessOutcome, RunControl, launch_and_monitor
from site_gen.run.process.outside_writes import outside_write_failure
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


class CachedHashes(NamedTuple):
    """The two hashes of a cached result that tell whether it is still valid."""

    environment_hash: str
    programs_hash: str  # This hash is empty if the demo started no program.


def run_unless_current(
    job: Job, host: Host, cached_hashes: CachedHashes | None, control: RunControl | None
) -> Result | None:
    """Run the job and return its result, or return None if the cached result is still valid.

    `cached_hashes` is None if there is no cached result. None is also returned if the job was stopped through
    `control` before it began.
    """
    if control is not None and control.is_stop_requested:
        return None  # The job was dropped while it waited for a core, so nobody wants its result.

    interpreter = _interpreter_of(job, host)
    # The hash is taken before the run, so that a file which changes meanwhile makes the demo run again.
    environment_hash = _environment_hash(job, interpreter)
    if cached_hashes and _are_still_valid(cached_hashes, environment_hash):
        return None

    config = ForkServerConfig(interpreter, preload_for(job), job.variation)
    result = run_job(job, config, host.root, control)
    return replace(result, environment_hash=environment_hash)


def _are_still_valid(cached_hashes: CachedHashes, environment_hash: str) -> bool:
    """Return whether the environment is unchanged, and so are the programs on PATH if the demo used any."""
    has_used_programs = cached_hashes.programs_hash != ""  # Only a demo that has used any gets this hash.
    if has_used_programs and cached_hashes.programs_hash != programs_hash():
        return False
    return cached_hashes.environment_hash == environment_hash


def _interpreter_of(job: Job, host: Host) -> Interpreter:
    """Return the interpreter of the job's own environment, which may have to be made, or the builder's."""
    requirements = job.environment_requirements
    if not requirements:
        return Interpreter.of_builder()
    environments_folder = host.environments
    if environments_folder is None:  # A cluster's worker has no dictionary in which to keep them.
        environments_folder = user_cache() / "environments"
    return interpreter_for(requirements, environments_folder, host.build_id)


def _environment_hash(job: Job, interpreter: Interpreter) -> str:
    """Return a hash that changes with Python, its packages, and the files that the job `reads`."""
    state_of_read_files = stat_hash(*job.policy.readable_paths())
    return hash_of(packages_of(interpreter).digest, interpreter.editable_state(), state_of_read_files)


def run_job(
    job: Job, config: ForkServerConfig, root: Path | None = None, control: RunControl | None = None
) -> Result:
    """Run the job in a sandbox and a fresh scratch folder, and return its result. No result is cached.

    `root` is the dictionary's folder, which the sandbox hides. Another thread can stop the run by `control`.
    """
    if control is None:
        control = RunControl()
    packages = packages_of(config.interpreter)
    # The font cache has to be written first, since the scratch folder gets a copy of it.
    write_font_cache(config.interpreter, packages.version("matplotlib"))

    start_time_ns = time.time_ns()
    with scratch_for(job) as scratch:
        sandbox = sandbox_for(job.policy, config.interpreter, root)
        # `populate` writes the job's files, and returns the request that tells the demo's process what to
        # run.
        request = scratch.populate(sandbox)
        # That process prints markers, such as one between two blocks, and opens each with this random text.
        marker_token = request["token"]
        # We open the log before the run, since the demo could put a link to any other file in its place.
        with (scratch.top_folder / LOG).open("x+b") as log_file:
            outcome = launch_and_monitor(config, request, job.limits, control)
            log = log_file.read()

        scrubber = Scrubber(stand_ins_for(scratch.top_folder, scratch.folder, config.interpreter))
        try:
            transcript = Transcript(outcome.printed, log, marker_token, scrubber)
            result = _complete_result(scratch, outcome, transcript, packages)
            if _has_used_programs(transcript):
                result = replace(result, programs_hash=programs_hash(unchanged_since_ns=start_time_ns))
        except (ValueError, TypeError, LookupError, ArithmeticError):
            # The demo can write anything into its log and its markers, so they may not parse.
            result = _result_of_damaged_record(job, outcome)
    return replace(result, python=config.interpreter.version, seconds=outcome.seconds)


def _result_of_damaged_record(job: Job, outcome: ProcessOutcome) -> Result:
    """Return the failed result, with empty blocks, of a run whose log or markers cannot be parsed."""
    summary = outcome.error_message or "it damaged the record of its own run"
    failure = Failure(block=0, summary=summary, is_interrupted=outcome.is_interrupted)
    empty_blocks = tuple(BlockResult() for _ in job.block_lines)
    return Result(empty_blocks, failure=failure)


def _has_used_programs(transcript: Transcript) -> bool:
    """Return whether the demo has started another program, or has searched PATH for one."""
    return bool(transcript.recorded("program") or transcript.recorded("used_path"))


def _failure_of_run(
    scratch: ScratchFolder, outcome: ProcessOutcome, transcript: Transcript
) -> Failure | None:
    """Return the most relevant reason why the run failed, or None. A printed [FAIL] does not count here."""
    process_failure = _process_failure(scratch.job, outcome, transcript.last_block)
    was_killed = outcome.is_cut_short or outcome.is_interrupted
    if was_killed:
        return process_failure

    script_exit = transcript.first_exit()
    if process_failure and script_exit:
        file, line = script_exit.place_of_call  # The bad status came from this call of `sys.exit`.
        process_failure = replace(process_failure, where=(file, line))
    return outside_write_failure(scratch, transcript) or transcript.error() or process_failure


def _process_failure(job: Job, outcome: ProcessOutcome, block: int) -> Failure | None:
    """Return the failure of a process that hit a limit or had a bad exit status in this block, or None."""
    if not outcome.error_message:
        return None
    where = (job.filename, outcome.line) if outcome.line else None
    return Failure(block, outcome.error_message, where=where, is_interrupted=outcome.is_interrupted)


def _complete_result(
    scratch: ScratchFolder, outcome: ProcessOutcome, transcript: Transcript, packages: Packages
) -> Result:
    """Return a run's result, with what the cache and the downloads have to know about the run."""
    job = scratch.job
    output_files = {} if outcome.is_cut_short else dict(scratch.output_files())
    loaded_modules = set(chain.from_iterable(transcript.recorded("modules")))
    failure = _failure_of_run(scratch, outcome, transcript)
    result = replace(
        result_of(job, transcript, output_files, failure),
        used_network=job.policy.network,
        could_see_wording=_could_see_wording(job, outcome, transcript),
        pins=packages.pins(job, loaded_modules),
    )
    if result.passed:
        return result

    # The accesses that the sandbox denied may explain why the run has failed.
    distinct_denied_accesses = tuple(dict.fromkeys(transcript.denied_accesses()))
    return replace(result, denied_accesses=distinct_denied_accesses)


def _could_see_wording(job: Job, outcome: ProcessOutcome, transcript: Transcript) -> bool:
    """Return whether the result may depend on the script's comments, docstrings or line numbers."""
    has_read_own_script = bool(transcript.recorded("own_source"))
    if has_read_own_script or _has_used_programs(transcript):  # Another program could read it unnoticed.
        return True
    return _mentions_line_of_script(outcome.printed, job.filename)


def _mentions_line_of_script(printed: bytes, filename: str) -> bool:
    """Return whether output has a place like "gd.py:7" or "__main__:fit:7", as logging libraries print it."""
    script_name = re.escape(filename.encode()) + b"|__main__"
    optional_function_name = rb"[\w<>:]*"  # This matches ":fit" or ":<module>".
    place_pattern = b"(?:" + script_name + b")" + optional_function_name + rb":\d"
    return re.search(place_pattern, printed) is not None
