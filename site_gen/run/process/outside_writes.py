"""Finds a write above the demo's folder, which the page would miss and a download would do to its reader."""

from posixpath import basename

from site_gen.run.output.transcript import Transcript
from site_gen.run.process.scratch import ScratchFolder
from site_gen.run.result import Failure


def outside_write(scratch: ScratchFolder, transcript: Transcript) -> Failure | None:
    """Return the failure for the first write above the demo's folder, or None if there was none."""
    if scratch.job.policy.local_port:
        return None  # `verify` replays a demo that has passed this rule, and keeps Jupyter's sockets there.
    changed = scratch.changed_outside()
    for block, (path, line) in transcript.events["outside_write"]:
        # An input that was opened for writing may be unchanged. Any other file counts even if it is gone.
        if path in changed or path not in scratch.job.inputs:
            return _failure(scratch, path, block, line)
    if not changed:
        return None
    # The audit hook does not see what C code and other programs write, so we look for the likely command.
    path = changed[0]
    block, line = _likely_command(path, transcript)
    return _failure(scratch, path, block, line)


def _likely_command(path: str, transcript: Transcript) -> tuple[int, int | None]:
    """Return the block that wrote a file, and the line of its last command, preferring one that names it."""
    writing_blocks = [block for block, output_file in transcript.events["wrote"] if output_file == path]
    commands = transcript.events["program"]
    if writing_blocks:
        commands = [(block, started) for block, started in commands if block == writing_blocks[0]]
    if not commands:
        block = writing_blocks[0] if writing_blocks else transcript.last_block
        return block, None
    places = []
    places_naming_file = []
    for block, (command, line) in commands:
        places.append((block, line))
        if basename(path) in command:
            places_naming_file.append((block, line))
    likely_places = places_naming_file or places
    return likely_places[-1]


def _failure(scratch: ScratchFolder, path: str, block: int, line: int | None) -> Failure:
    name = basename(path)
    fix = f"copy that input to {name} and change the copy" if path in scratch.job.inputs else f"use {name}"
    summary = (
        f"it changes {path}, which lies outside its folder, so its download would change a file of the "
        f"reader's; {fix} instead, or a folder from tempfile"
    )
    return Failure(block, summary, where=(scratch.job.filename, line) if line else None)
