"""Finds a write above the demo's folder, which the page would miss and a download would do to its reader."""

from posixpath import basename

from site_gen.run.output.transcript import Transcript
from site_gen.run.process.scratch import ScratchFolder
from site_gen.run.result import Failure


def outside_write_failure(scratch: ScratchFolder, transcript: Transcript) -> Failure | None:
    """Return the failure for the first write above the demo's folder, or None if there was none."""
    if scratch.job.policy.local_port:
        # Only a replay has a port. Its demo has passed this rule, and Jupyter's sockets lie above its folder.
        return None

    changed_paths = scratch.changed_files_outside()
    for block, (path, line) in transcript.events["outside_write"]:
        # An input that was opened for writing may be unchanged. Any other file counts even if it is gone.
        is_unchanged_input = path in scratch.job.inputs and path not in changed_paths
        if not is_unchanged_input:
            return _failure_for_write(scratch, path, block, line)
    if not changed_paths:
        return None

    # The audit hook does not see what C code and other programs write, so we look for the likely command.
    path = changed_paths[0]
    block, line = _likely_place_of_write(path, transcript)
    return _failure_for_write(scratch, path, block, line)


def _likely_place_of_write(path: str, transcript: Transcript) -> tuple[int, int | None]:
    """Return the block and the line of the command that has probably written a file.

    That is the last command that names the file, or else the last of all. If the log tells which block wrote
    the file, only that block's commands count. The line is None if there is no command.
    """
    writing_blocks = [block for block, written_path in transcript.events["wrote"] if written_path == path]
    places = []
    places_naming_file = []
    for block, (command, line) in transcript.events["program"]:
        if writing_blocks and block != writing_blocks[0]:
            continue
        places.append((block, line))
        if basename(path) in command:
            places_naming_file.append((block, line))

    if places_naming_file:
        return places_naming_file[-1]
    if places:
        return places[-1]
    if writing_blocks:
        return writing_blocks[0], None
    return transcript.last_block, None


def _failure_for_write(scratch: ScratchFolder, path: str, block: int, line: int | None) -> Failure:
    """Return the failure for a write to a path above the demo's folder, with advice on what to do instead."""
    name = basename(path)
    is_input = path in scratch.job.inputs
    advice = f"copy that input to {name} and change the copy" if is_input else f"use {name}"
    summary = (
        f"it changes {path}, which lies outside its folder, so its download would change a file of the "
        f"reader's; {advice} instead, or a folder from tempfile"
    )
    where = (scratch.job.filename, line) if line else None
    return Failure(block, summary, where=where)
