"""Turns the `assert` statements that ran into checks, for a demo that prints none."""

import ast
import io
import re
import tokenize
from collections.abc import Iterable
from dataclasses import replace
from importlib.util import decode_source

from site_gen.run.checks import Check
from site_gen.run.job import Job
from site_gen.run.result import Result
from site_gen.run.worker.recording.asserts import asserts_in

FOR_TOOLS = re.compile(r"#\s*(?:noqa|nosec|(?:type|pragma|pylint|pyright|fmt|ruff):).*")


def with_asserts(result: Result, job: Job, passed: Iterable[tuple[int, tuple[int, list[int]]]]) -> Result:
    """Return the result with a check for each `assert` that passed or ended the run.

    Each item of `passed` has a block, the index of an `assert` in the script, and the running lines.
    """
    if result.checks or b"assert" not in job.script:
        return result
    asserts = asserts_in(ast.parse(job.script))
    ran = {index: (block, True, tuple(lines)) for block, (index, lines) in reversed(list(passed))}
    ran = dict(reversed(ran.items()))
    if (failure := result.failure) and failure.where and failure.summary.startswith("AssertionError"):
        file, line = failure.where
        for index, node in enumerate(asserts):
            if file == job.filename and node.lineno <= line <= (node.end_lineno or 0):
                ran[index] = failure.block, False, ran[index][2] if index in ran else (line,)
    checks: list[list[Check]] = [[] for _ in result.blocks]
    for index, (block, has_passed, lines) in ran.items():
        checks[block].append(Check("", has_passed, lines, index))
    blocks = (replace(block, checks=tuple(own)) for block, own in zip(result.blocks, checks, strict=True))
    return with_assert_names(replace(result, blocks=tuple(blocks)), job)


def with_assert_names(result: Result, job: Job) -> Result:
    """Return the result with each `assert` named as the job's script names it."""
    if all(check.is_printed for check in result.checks):
        return result
    names = _names(decode_source(job.script))
    blocks = (
        replace(block, checks=tuple(replace(c, name=names[c.assert_index or 0]) for c in block.checks))
        for block in result.blocks
    )
    return replace(result, blocks=tuple(blocks))


def without_asserts(result: Result, written: Result) -> Result:
    """Return the result of a variant or a mutant without its asserts, if the demo as written prints checks.

    Such a run can end before the first check is printed.
    """
    if any(check.is_printed for check in written.checks) and not all(c.is_printed for c in result.checks):
        return replace(result, blocks=tuple(replace(block, checks=()) for block in result.blocks))
    return result


def _names(source: str) -> list[str]:
    """Return each assert's name: the comment at the end of its first or last line, or else its condition."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = {
        token.start[0]: FOR_TOOLS.sub("", token.string).strip("# ")
        for token in tokens
        if token.type == tokenize.COMMENT
    }
    lines = source.split("\n")

    def name(node: ast.Assert) -> str:
        test = node.test
        written = [line.encode() for line in lines[test.lineno - 1 : test.end_lineno]]  # Columns count bytes.
        written[-1] = written[-1][: test.end_col_offset]
        condition = b" ".join(written)[test.col_offset :].decode()
        return comments.get(node.end_lineno or 0) or comments.get(node.lineno) or condition

    return [" ".join(name(node).split()) for node in asserts_in(ast.parse(source))]
