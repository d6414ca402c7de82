"""Puts the result of a run together."""

from itertools import chain

from site_gen.run.asserts import with_asserts
from site_gen.run.checks import has_checks_below
from site_gen.run.job import Job
from site_gen.run.output.transcript import Transcript
from site_gen.run.result import Failure, Result


def result_of(job: Job, transcript: Transcript, files: dict[str, bytes], failure: Failure | None) -> Result:
    """Return the result that a run's transcript and output files make up."""
    scrubbed_files = {path: transcript.scrub.file(content) for path, content in files.items()}
    exit_line = None
    if exits := transcript.recorded("exit"):
        exit_line, _ = exits[0]
    left_open = chain.from_iterable(transcript.recorded("left_open"))
    result = Result(
        blocks=tuple(transcript.blocks(len(job.block_lines), scrubbed_files)),
        values=dict(transcript.values()),
        figure_files=frozenset(chain.from_iterable(transcript.recorded("figure_files"))),
        failure=failure,
        exit_line=exit_line,
        exits_before_checks=exit_line is not None and has_checks_below(job.script, exit_line),
        figure_spans_blocks=bool(transcript.recorded("figure_spans_blocks")),
        left_open=tuple((int(block), int(number)) for block, number in left_open),
    )
    return with_asserts(result, job, transcript.events["assert"])
