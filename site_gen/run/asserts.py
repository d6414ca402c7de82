"""Turns the `assert` statements that ran into checks, for a demo that prints none."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import decode_source
from typing import NamedTuple

from site_gen.read.demos.block import lines_of
from site_gen.run.checks import Check
from site_gen.run.job import Job
from site_gen.run.result import Failure, Result
from site_gen.run.worker.recording.asserts import asserts_in, condition_of

# Each has a block, and then the index of an `assert`, whether it passed, and the lines that were running.
LoggedOutcomes = Sequence[tuple[int, tuple[int, bool, list[int]]]]

# This matches a comment that addresses a tool and not the reader, such as "# pragma: no cover".
TOOL_DIRECTIVE = re.compile(r"#\s*(?:noqa|nosec|(?:type|pragma|pylint|pyright|fmt|ruff):).*")


class _PlacedCheck(NamedTuple):
    """The check of an `assert`, and the block that shows it."""

    block: int
    check: Check


def with_asserts(result: Result, job: Job, outcomes: LoggedOutcomes) -> Result:
    """Return the result with a check for each `assert` that always passed, or that ended the run.

    An `assert` whose failure was caught, even once, is no check. A result with printed checks stays as it is.
    """
    if result.checks or b"assert" not in job.script:
        return result

    checks_by_block: list[list[Check]] = [[] for _ in result.blocks]
    for block, check in _checks_of_asserts(outcomes, result.failure, job):
        checks_by_block[block].append(check)
    return with_assert_names(result.with_checks(checks_by_block), job)


def _checks_of_asserts(outcomes: LoggedOutcomes, failure: Failure | None, job: Job) -> list[_PlacedCheck]:
    """Return a nameless check for each `assert` that always passed, and for one that caused `failure`."""
    first_outcomes: dict[int, _PlacedCheck] = {}  # The keys are the indexes of the asserts.
    failed_indexes = set()
    for block, (index, passed, lines) in outcomes:
        check = Check(name="", passed=passed, lines=tuple(lines), assert_index=index)
        first_outcomes.setdefault(index, _PlacedCheck(block, check))
        if not passed:
            failed_indexes.add(index)

    checks = {index: outcome for index, outcome in first_outcomes.items() if index not in failed_indexes}
    if failure:
        for index, line in _failed_asserts(failure, job):
            first_outcome = first_outcomes.get(index)
            running_lines = first_outcome.check.lines if first_outcome else (line,)
            failed_check = Check(name="", passed=False, lines=running_lines, assert_index=index)
            checks[index] = _PlacedCheck(failure.block, failed_check)
    return list(checks.values())


def _failed_asserts(failure: Failure, job: Job) -> Iterator[tuple[int, int]]:
    """Yield the index and the line of the script's `assert` that caused a failure, if one did."""
    if failure.exception != "AssertionError" or not failure.where:
        return
    file, line = failure.where
    for index, node in enumerate(asserts_in(ast.parse(job.script))):
        if file == job.filename and line in lines_of(node):
            yield index, line


def with_assert_names(result: Result, job: Job) -> Result:
    """Return the result in which the check of each `assert` has the name that the job's script gives it."""
    if all(check.is_printed for check in result.checks):
        return result
    names = _assert_names(decode_source(job.script))

    def with_name(check: Check) -> Check:
        # A result never mixes printed checks and asserts, so each check here has an index.
        index = check.assert_index or 0
        return replace(check, name=names[index])

    checks_by_block = [map(with_name, block.checks) for block in result.blocks]
    return result.with_checks(checks_by_block)


def without_asserts(result: Result, default_run: Result) -> Result:
    """Return the result of a variant or a mutant without its asserts, if the default run prints checks.

    Such a run can end before it prints its first check, and its asserts have then been taken for its checks.
    """
    default_run_prints_checks = any(check.is_printed for check in default_run.checks)
    has_asserts = any(not check.is_printed for check in result.checks)
    if default_run_prints_checks and has_asserts:
        return result.with_checks([] for _ in result.blocks)
    return result


def _assert_names(source: str) -> list[str]:
    """Return each assert's name: the comment at the end of its first or last line, or else its condition."""
    comments = _comments_by_line(source)
    source_lines = source.split("\n")
    names = []
    for node in asserts_in(ast.parse(source)):
        line_numbers = lines_of(node)
        comment = comments.get(line_numbers[-1]) or comments.get(line_numbers[0])
        name = comment or _source_of(condition_of(node), source_lines)
        names.append(" ".join(name.split()))
    return names


def _comments_by_line(source: str) -> dict[int, str]:
    """Return the text of each comment by its line number, without the "#" and any directive for a tool."""
    comments = {}
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            line_number, _ = token.start
            comment = TOOL_DIRECTIVE.sub("", token.string)
            comments[line_number] = comment.strip("# ")
    return comments


def _source_of(node: ast.expr, source_lines: list[str]) -> str:
    """Return an expression's source on one line. `ast.get_source_segment` would split the script again."""
    node_lines = source_lines[node.lineno - 1 : node.end_lineno]
    encoded_lines = [line.encode() for line in node_lines]  # The columns of `ast` count bytes.
    # The end is cut off first, since on a single line a cut at the start would shift the end's column.
    encoded_lines[-1] = encoded_lines[-1][: node.end_col_offset]
    encoded_lines[0] = encoded_lines[0][node.col_offset :]
    return b" ".join(encoded_lines).decode()
