"""Finds a write above the demo's folder, which the page would miss and a download would do to its reader."""

from posixpath import basename
from typing import NamedTuple

from site_gen.run.job import Job
from site_gen.run.output.transcript import Transcript
from site_gen.run.process.scratch import ScratchFolder
from site_gen.run.result import Failure


class _StartedProgram(NamedTuple):
    """A program that the demo has started, with the block and the line of the script that did so."""

    command: str
    block: int
    line: int | None


def outside_write_failure(scratch: ScratchFolder, transcript: Transcript) -> Failure | None:
    """Return the failure for the first write above the demo's folder, or None if there was none.

    Such a write is refused because a reader who downloads and runs the demo would have her own files changed.
    """
    if _is_replay_by_verify(scratch.job):
        # The demo has passed this check in the build, and the sockets of Jupyter would count as such writes.
        return None

    changed_paths = scratch.changed_files_outside()
    # The audit hook has logged each file that Python code opened for writing, even one that is gone by now.
    for block, (path, line) in transcript.events["outside_write"]:
        is_unchanged_input = path in scratch.job.inputs and path not in changed_paths
        if not is_unchanged_input:
            return _failure_for_write(scratch, path, block, line)

    if changed_paths:  # C code or another program has changed these files, unseen by the audit hook.
        path = changed_paths[0]
        block, line = _likely_place_of_write(path, transcript)
        return _failure_for_write(scratch, path, block, line)
    return None


def _is_replay_by_verify(job: Job) -> bool:
    """Return whether a job is one in which `verify` runs a demo's download, to compare it with the page."""
    # `verify` serves the demo's inputs on a local port, and no other job is given one.
    return bool(job.policy.local_port)


def _likely_place_of_write(path: str, transcript: Transcript) -> tuple[int, int | None]:
    """Return the block and line that started the program which has probably written a file.

    If the log tells which block wrote the file, only its programs count. Without a program, the line is None.
    """
    programs = [
        _StartedProgram(command, block, line) for block, (command, line) in transcript.events["program"]
    ]
    writing_blocks = [block for block, written_path in transcript.events["wrote"] if written_path == path]
    likely_block = transcript.last_block
    if writing_blocks:
        likely_block = writing_blocks[0]
        programs = [program for program in programs if program.block == likely_block]

    if not programs:
        return likely_block, None
    writer = _likely_writer_of(path, programs)
    return writer.block, writer.line


def _likely_writer_of(path: str, programs: list[_StartedProgram]) -> _StartedProgram:
    """Return the last program whose command names the file, or else the last of all."""
    programs_naming_file = [program for program in programs if basename(path) in program.command]
    if programs_naming_file:
        return programs_naming_file[-1]
    return programs[-1]


def _failure_for_write(scratch: ScratchFolder, path: str, block: int, line: int | None) -> Failure:
    """Return the failure for a write to a path above the demo's folder, with advice on what to do instead."""
    file_name = basename(path)
    if path in scratch.job.inputs:
        advice = f"copy that input to {file_name} and change the copy"
    else:
        advice = f"use {file_name}"
    summary = (
        f"it changes {path}, which lies outside its folder, so its download would change a file of the "
        f"reader's; {advice} instead, or a folder from tempfile"
    )
    where = (scratch.job.filename, line) if line else None
    return Failure(block, summary, where=where)
