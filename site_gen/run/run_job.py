"""One job into one result, on whichever machine this is called."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from site_gen.disk_state import state_of
from site_gen.run.checks import has_checks_below
from site_gen.run.environments import interpreter_for
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Job
from site_gen.run.launchers import Recipe, list_fonts
from site_gen.run.monitor import Ending, launch_and_monitor
from site_gen.run.outside_writes import outside_write
from site_gen.run.packages import Packages, packages_of
from site_gen.run.preload import preload_for
from site_gen.run.programs import state_of_programs
from site_gen.run.result import BlockResult, Failure, Result
from site_gen.run.scratch import Scratch, scratch_for
from site_gen.run.scrub import Scrubber
from site_gen.run.seal import seal_for
from site_gen.run.transcript import Transcript
from site_gen.run.worker.protocol import LOG
from site_gen.store import digest, user_cache


@dataclass(frozen=True)
class Host:
    """What a job has to know about the machine that runs it."""

    root: Path | None  # This is the dictionary's folder. A cluster's worker has none.
    environments: Path | None  # Without a folder for them, they go into the user's cache.
    occasion: str  # An environment is searched for damage once on each occasion, not once for each demo.


def run_unless_current(job: Job, host: Host, known: str | None, stop: Event | None) -> Result | None:
    """Returns None if the surroundings of the job's stored result, which are `known`, are still the same."""
    if stop and stop.is_set():
        return None  # It was dropped while it waited for a core, so nobody wants its result.
    folder = host.environments or user_cache() / "environments"
    interpreter = interpreter_for(job.needs, folder, host.occasion) if job.needs else Interpreter.of_builder()
    # They are noted before the run, so that a file which changes meanwhile makes it run again.
    surroundings = digest(
        packages_of(interpreter).digest, interpreter.editable_state(), state_of(*job.policy.paths())
    )
    known_surroundings, _, known_programs = (known or "").partition(" ")
    if surroundings == known_surroundings and (not known_programs or known_programs == state_of_programs()):
        return None
    recipe = Recipe(interpreter, preload_for(job), job.variation)
    result = run_job(job, recipe, host.root, stop)
    return replace(result, surroundings=f"{surroundings} {result.programs}".strip())


def run_job(job: Job, recipe: Recipe, root: Path | None = None, stop: Event | None = None) -> Result:
    packages = packages_of(recipe.interpreter)
    list_fonts(recipe.interpreter, packages.version("matplotlib"))
    started_ns = time.time_ns()
    with scratch_for(job) as scratch:
        request = scratch.furnish(seal_for(job.policy, recipe.interpreter, root))
        # The log is opened first, since the demo could put a link to any other file in its place.
        with (scratch.top / LOG).open("x+b") as log:
            ending = launch_and_monitor(recipe, request, job.limits, stop or Event())
            scrub = Scrubber(scratch.top, scratch.folder, recipe.interpreter)
            try:
                transcript = Transcript(ending.printed, log.read(), request["token"], scrub)
                result = _gather(scratch, ending, transcript, packages)
                if transcript.recorded("program") or transcript.recorded("used_path"):
                    result = replace(result, programs=state_of_programs(unchanged_since_ns=started_ns))
            except (ValueError, TypeError, LookupError, ArithmeticError):
                summary = ending.complaint or "it damaged the record of its own run"
                failure = Failure(0, summary, is_accident=ending.is_accident)
                result = Result(tuple(BlockResult() for _ in job.block_lines), failure=failure)
    return replace(result, python=recipe.interpreter.version, seconds=ending.seconds)


def _failure(scratch: Scratch, ending: Ending, transcript: Transcript) -> Failure | None:
    complaint, block = ending.complaint, transcript.last_block
    bad_end = Failure(block, complaint, is_accident=ending.is_accident) if complaint else None
    if ending.is_cut_short or ending.is_accident:
        return bad_end
    return outside_write(scratch, transcript) or transcript.error() or bad_end


def _gather(scratch: Scratch, ending: Ending, transcript: Transcript, packages: Packages) -> Result:
    written = () if ending.is_cut_short else scratch.written_files()
    files = {path: transcript.scrub.file(content) for path, content in written}
    exit_line = next(iter(transcript.recorded("exit")), None)
    loaded = {name for names in transcript.recorded("modules") for name in names}
    result = Result(
        blocks=tuple(transcript.blocks(len(scratch.job.block_lines), files)),
        values=dict(transcript.values()),
        figure_files=frozenset(path for paths in transcript.recorded("figure_files") for path in paths),
        failure=_failure(scratch, ending, transcript),
        exit_line=exit_line,
        exits_before_checks=exit_line is not None and has_checks_below(scratch.job.script, exit_line),
        figure_spans_blocks=bool(transcript.recorded("figure_spans_blocks")),
        left_open=tuple((int(b), int(n)) for pairs in transcript.recorded("left_open") for b, n in pairs),
        used_network=scratch.job.policy.network,
        pins=packages.pins(scratch.job, loaded),
    )
    return result if result.passed else replace(result, refusals=tuple(dict.fromkeys(transcript.refusals())))
