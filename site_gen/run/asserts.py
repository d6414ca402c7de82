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
from site_gen.run.worker.recording.asserts import asserted_expression, asserts_in

# Each has a block, and then the index of an `assert`, whether it passed, and the lines that were running.
LoggedOutcomes = Sequence[tuple[int, tuple[int, bool, list[int]]]]

# This matches a comment that addresses a tool and not the reader, such as "# pragma: no cover".
TOOL_DIRECTIVE = re.compile(r"#\s*(?:noqa|nosec|(?:type|pragma|pylint|pyright|fmt|ruff):).*")


class _CheckInBlock(NamedTuple):
    """The check of an `assert`, and the block that shows it."""

    block_index: int
    check: Check


def with_asserts(result: Result, job: Job, outcomes: LoggedOutcomes) -> Result:
    """Return the result with a check for each `assert` that always passed, or that ended the run.

    An `assert` whose failure was caught, even once, is no check. A result with printed checks stays as it is.
    """
    if result.checks or b"assert" not in job.script:
        return result

    nameless_checks_by_block: list[list[Check]] = [[] for _ in result.blocks]
    for block_index, check in _checks_of_asserts(outcomes, result.failure, job):
        nameless_checks_by_block[block_index].append(check)
    result_with_nameless_checks = result.with_checks(nameless_checks_by_block)
    return with_assert_names(result_with_nameless_checks, job)


def _checks_of_asserts(outcomes: LoggedOutcomes, failure: Failure | None, job: Job) -> list[_CheckInBlock]:
    """Return a nameless check for each `assert` that always passed, and for one that caused `failure`."""
    first_checks = _first_check_by_assert_index(outcomes)
    failed_indexes = _indexes_of_failed_asserts(outcomes)
    # The script may have caught the failure of an `assert`, so only those that never failed count here.
    checks_by_index = {index: check for index, check in first_checks.items() if index not in failed_indexes}

    # An `assert` whose failure was not caught has ended the run, and it counts as a failed check.
    if failure:
        for index, failed_line in _asserts_at_failure(failure, job):
            # The failure has only the line of the `assert`. A logged check also has the calls that led there.
            lines = first_checks[index].check.lines if index in first_checks else (failed_line,)
            failed_check = Check(name="", passed=False, lines=lines, assert_index=index)
            checks_by_index[index] = _CheckInBlock(failure.block, failed_check)
    return list(checks_by_index.values())


def _indexes_of_failed_asserts(outcomes: LoggedOutcomes) -> set[int]:
    """Return the index of each `assert` that has failed at least once."""
    failed_indexes = set()
    for _block_index, outcome in outcomes:
        assert_index, passed, _lines = outcome
        if not passed:
            failed_indexes.add(assert_index)
    return failed_indexes


def _first_check_by_assert_index(outcomes: LoggedOutcomes) -> dict[int, _CheckInBlock]:
    """Return a nameless check for the first outcome of each `assert`, which may have run many times."""
    first_checks: dict[int, _CheckInBlock] = {}
    for block_index, (assert_index, passed, lines) in outcomes:
        check = Check(name="", passed=passed, lines=tuple(lines), assert_index=assert_index)
        first_checks.setdefault(assert_index, _CheckInBlock(block_index, check))
    return first_checks


def _asserts_at_failure(failure: Failure, job: Job) -> Iterator[tuple[int, int]]:
    """Yield the index and the line of each `assert` in the script's line that raised an `AssertionError`."""
    if failure.exception != "AssertionError" or not failure.where:
        return
    failed_file, failed_line = failure.where
    for index, statement in enumerate(asserts_in(ast.parse(job.script))):
        if failed_file == job.filename and failed_line in lines_of(statement):
            yield index, failed_line


def with_assert_names(result: Result, job: Job) -> Result:
    """Return the result in which the check of each `assert` has the name that the job's script gives it."""
    if all(check.is_printed for check in result.checks):
        return result
    names = _assert_names(decode_source(job.script))

    def with_name(check: Check) -> Check:
        assert check.assert_index is not None  # A result never mixes printed checks and asserts.
        return replace(check, name=names[check.assert_index])

    checks_by_block = [map(with_name, block.checks) for block in result.blocks]
    return result.with_checks(checks_by_block)


def without_asserts_if_checks_are_printed(result: Result, default_run: Result) -> Result:
    """Return the result of a variant or a mutant without its asserts, if the default run prints checks.

    A run gets its asserts as checks only if it prints no check. That also happens to a variant which crashes
    before its first `print("[ok] …")`, and its checks could then not be compared with the default run's.
    """
    default_run_prints_checks = any(check.is_printed for check in default_run.checks)
    has_asserts = any(not check.is_printed for check in result.checks)
    if default_run_prints_checks and has_asserts:
        # A result never mixes printed checks and asserts, so all of its checks are removed.
        blocks_without_checks = tuple(replace(block, checks=()) for block in result.blocks)
        return replace(result, blocks=blocks_without_checks)
    return result


def _assert_names(source: str) -> list[str]:
    """Return each assert's name: the comment at the end of its first or last line, or else its condition."""
    comments = _comments_by_line(source)
    source_lines = source.split("\n")
    names = []
    for node in asserts_in(ast.parse(source)):
        line_numbers = lines_of(node)
        comment = comments.get(line_numbers[-1]) or comments.get(line_numbers[0])
        name = comment or _source_of(asserted_expression(node), source_lines)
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
    """Return an expression's source on one line.

    This is quicker than `ast.get_source_segment`, which splits the script into lines anew on each call.
    """
    node_lines = source_lines[node.lineno - 1 : node.end_lineno]
    encoded_lines = [line.encode() for line in node_lines]  # The columns of `ast` count bytes.
    # The end is cut off first, since on a single line a cut at the start would shift the end's column.
    encoded_lines[-1] = encoded_lines[-1][: node.end_col_offset]
    encoded_lines[0] = encoded_lines[0][node.col_offset :]
    return b" ".join(encoded_lines).decode()
