"""Puts the result of a run together."""

from itertools import chain

from site_gen.run.asserts import with_asserts
from site_gen.run.checks import has_checks_below
from site_gen.run.job import Job
from site_gen.run.output.transcript import Transcript
from site_gen.run.result import Failure, Result


def result_of(job: Job, transcript: Transcript, files: dict[str, bytes], failure: Failure | None) -> Result:
    """Return the result that a run's transcript and output files make up."""
    scrubbed_files = {path: transcript.scrubber.scrub_file(content) for path, content in files.items()}
    script_exit = transcript.first_exit()
    exit_line = script_exit.top_level_line if script_exit else None
    exits_before_checks = exit_line is not None and has_checks_below(job.script, exit_line)
    # Each "left_open" or "figure_files" event holds a list.
    open_figures = chain.from_iterable(transcript.recorded("left_open"))
    figure_files = chain.from_iterable(transcript.recorded("figure_files"))

    block_count = len(job.block_lines)
    result = Result(
        blocks=tuple(transcript.blocks(block_count, scrubbed_files)),
        values=dict(transcript.values()),
        figure_files=frozenset(figure_files),
        failure=failure,
        exit_line=exit_line,
        exits_before_checks=exits_before_checks,
        figure_spans_blocks=bool(transcript.recorded("figure_spans_blocks")),
        left_open=tuple((int(block), int(figure_number)) for block, figure_number in open_figures),
    )
    return with_asserts(result, job, transcript.events["assert"])
