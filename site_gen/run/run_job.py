"""One job into one result, on whichever machine this is called."""

from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from site_gen.disk_state import state_of
from site_gen.run.environments import interpreter_for
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Job
from site_gen.run.launchers import Recipe, list_fonts
from site_gen.run.monitor import Ending, launch_and_monitor
from site_gen.run.packages import Packages, packages_of
from site_gen.run.preload import preload_for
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
    if surroundings == known:
        return None
    recipe = Recipe(interpreter, preload_for(job), job.variation)
    return replace(run_job(job, recipe, host.root, stop), surroundings=surroundings)


def run_job(job: Job, recipe: Recipe, root: Path | None = None, stop: Event | None = None) -> Result:
    packages = packages_of(recipe.interpreter)
    list_fonts(recipe.interpreter, packages.version("matplotlib"))
    with scratch_for(job) as scratch:
        request = scratch.furnish(seal_for(job.policy, recipe.interpreter, root))
        # The log is opened first, since the demo could put a link to any other file in its place.
        with (scratch.top / LOG).open("x+b") as log:
            ending = launch_and_monitor(recipe, request, job.limits, stop or Event())
            scrub = Scrubber(scratch.top, scratch.folder, recipe.interpreter)
            try:
                transcript = Transcript(ending.printed, log.read(), request["token"], scrub)
                result = _gather(scratch, ending, transcript, packages)
            except (ValueError, TypeError, LookupError, ArithmeticError):
                failure = Failure(0, ending.complaint or "it damaged the record of its own run")
                result = Result(tuple(BlockResult() for _ in job.block_lines), failure=failure)
    return replace(result, python=recipe.interpreter.version, seconds=ending.seconds)


def _gather(scratch: Scratch, ending: Ending, transcript: Transcript, packages: Packages) -> Result:
    written = () if ending.is_cut_short else scratch.written_files()
    files = {path: transcript.scrub.file(content) for path, content in written}
    bad_end = Failure(transcript.last_block, ending.complaint) if ending.complaint else None
    loaded = {name for names in transcript.recorded("modules") for name in names}
    result = Result(
        blocks=tuple(transcript.blocks(len(scratch.job.block_lines), files)),
        values=dict(transcript.values()),
        failure=bad_end if ending.is_cut_short else transcript.error() or bad_end,
        exit_line=next(iter(transcript.recorded("exit")), None),
        figure_files=frozenset(path for paths in transcript.recorded("figure_files") for path in paths),
        figure_spans_blocks=bool(transcript.recorded("figure_spans_blocks")),
        left_open=tuple((int(b), int(n)) for pairs in transcript.recorded("left_open") for b, n in pairs),
        used_network=scratch.job.policy.network,
        pins=packages.pins(scratch.job, loaded),
    )
    return result if result.passed else replace(result, refusals=tuple(dict.fromkeys(transcript.refusals())))
