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

FOR_TOOLS = re.compile(r"#\s*(?:noqa|nosec|(?:type|pragma|pylint|pyright|fmt|ruff):).*")


class _PlacedCheck(NamedTuple):
    """The check of an `assert`, and the block that shows it."""

    block: int
    check: Check


def with_asserts(result: Result, job: Job, outcomes: LoggedOutcomes) -> Result:
    """Return the result with a check for each `assert` that always passed, or that ended the run.

    An `assert` whose failure was caught, even once, is no check.
    """
    if result.checks or b"assert" not in job.script:
        return result
    failed = {index for _, (index, passed, _) in outcomes if not passed}
    first_outcomes: dict[int, _PlacedCheck] = {}  # The keys are the indexes of the asserts.
    for block, (index, passed, lines) in outcomes:
        check = Check("", passed, tuple(lines), index)
        first_outcomes.setdefault(index, _PlacedCheck(block, check))
    kept = {index: placed for index, placed in first_outcomes.items() if index not in failed}
    if result.failure:
        for index, line in _failed_asserts(result.failure, job):
            running_lines = first_outcomes[index].check.lines if index in first_outcomes else (line,)
            failed_check = Check("", False, running_lines, index)
            kept[index] = _PlacedCheck(result.failure.block, failed_check)

    checks: list[list[Check]] = [[] for _ in result.blocks]
    for block, check in kept.values():
        checks[block].append(check)
    return with_assert_names(result.with_checks(checks), job)


def _failed_asserts(failure: Failure, job: Job) -> Iterator[tuple[int, int]]:
    """Yield the index and the line of the script's `assert` that caused a failure, if one did."""
    if failure.exception != "AssertionError" or not failure.where:
        return
    file, line = failure.where
    for index, node in enumerate(asserts_in(ast.parse(job.script))):
        if file == job.filename and line in lines_of(node):
            yield index, line


def with_assert_names(result: Result, job: Job) -> Result:
    """Return the result with each `assert` named as the job's script names it."""
    if all(check.is_printed for check in result.checks):
        return result
    names = _names(decode_source(job.script))

    def named(check: Check) -> Check:
        return replace(check, name=names[check.assert_index or 0])

    return result.with_checks(map(named, block.checks) for block in result.blocks)


def without_asserts(result: Result, default_run: Result) -> Result:
    """Return the result of a variant or a mutant without its asserts, if the default run prints checks.

    Such a run can end before the first check is printed.
    """
    prints_checks = any(check.is_printed for check in default_run.checks)
    has_asserts = not all(check.is_printed for check in result.checks)
    if prints_checks and has_asserts:
        return result.with_checks([] for _ in result.blocks)
    return result


def _names(source: str) -> list[str]:
    """Return each assert's name: the comment at the end of its first or last line, or else its condition."""
    comments = {}
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            line, _ = token.start
            comments[line] = FOR_TOOLS.sub("", token.string).strip("# ")
    source_lines = source.split("\n")
    names = []
    for node in asserts_in(ast.parse(source)):
        lines = lines_of(node)
        comment = comments.get(lines[-1]) or comments.get(lines[0])
        name = comment or _source_of(condition_of(node), source_lines)
        names.append(" ".join(name.split()))
    return names


def _source_of(node: ast.expr, source_lines: list[str]) -> str:
    """Return an expression's source on one line. `ast.get_source_segment` would split the script again."""
    own_lines = source_lines[node.lineno - 1 : node.end_lineno]
    lines = [line.encode() for line in own_lines]  # The columns of `ast` count bytes.
    lines[-1] = lines[-1][: node.end_col_offset]
    return b" ".join(lines)[node.col_offset :].decode()
