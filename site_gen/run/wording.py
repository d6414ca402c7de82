"""Tells a script's code from its wording, so that a result outlives an edit of comments and docstrings.

The wording counts as code wherever the run could have seen it. This module decides that from the script's
text, and `run_job.py` adds what the run did, such as opening its own source.
"""

import ast
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from site_gen.cache import hash_of
from site_gen.run.asserts import with_assert_names
from site_gen.run.job import Job
from site_gen.run.result import Result

# Code that has none of these cannot reach a docstring, a line number or the text of a cell by itself.
INTROSPECTION = re.compile(
    rb"""__doc__|__code__|lineno|_getframe|st_size|getsize\b|sys\.modules|(?:module|import__)\(.__main__
    |traceback|exc_info|tracemalloc|faulthandler|[cC]Profile|\b(?:gi|cr|ag)_(?:frame|code)\b
    |(?:import|from)\ [\w, ]*\b(?:__main__|doctest|pydoc|inspect|dis)\b
    |\b(?:help|globals|locals|vars)\(
    |\bIn[][).]|\b_i(?:[ih]*|\d+)\b|run_line_magic\(.(?!time|load_ext|autoreload)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class BareCode:
    """A job without its wording."""

    key: str  # Jobs that differ only in wording that they cannot see have the same key.
    lines: tuple[int, ...]  # A statement or an expression starts or ends in each of these lines.


def code_of(job: Job) -> BareCode:
    """Return the hash and the lines of a job's code."""
    helpers = (content for path, content in job.inputs.items() if path.endswith(".py"))
    with suppress(RecursionError):  # `ast.unparse` cannot follow an expression of hundreds of terms.
        code = _code_in(job.script, job.block_lines, job.has_value)
        if code and not any(map(INTROSPECTION.search, helpers)):
            without_script = replace(job, script=b"", block_lines=(0,) * len(job.block_lines))
            return replace(code, key=hash_of(code.key, without_script.key))
    # The wording may matter to this job, so its key covers the whole script.
    return BareCode(job.key, ())


def reworded(result: Result, old: BareCode, new: BareCode, job: Job) -> Result:
    """Return the result of an earlier job with the same code, with the lines and names that `job` has."""

    def moved(line: int) -> int:
        """Return the new number of the last line of code that is at or above an old line."""
        rank = bisect_right(old.lines, line) - 1
        return new.lines[rank]

    blocks = []
    for block in result.blocks:
        checks = [replace(check, lines=tuple(map(moved, check.lines))) for check in block.checks]
        outputs = [replace(output, lines=tuple(map(moved, output.lines))) for output in block.outputs]
        blocks.append(replace(block, checks=tuple(checks), outputs=tuple(outputs)))
    exit_line = moved(result.exit_line) if result.exit_line else None
    return with_assert_names(replace(result, blocks=tuple(blocks), exit_line=exit_line), job)


@lru_cache(maxsize=1_000)
def _code_in(script: bytes, block_lines: tuple[int, ...], has_value: tuple[int, ...]) -> BareCode | None:
    """Return the code of a script, or None if that code could look at the wording."""
    tree = ast.parse(script)
    blocks = [bisect_right(block_lines, statement.lineno) - 1 for statement in tree.body]
    last_statements = dict(zip(blocks, tree.body, strict=True))  # Of a block's statements, the last stays.
    displayed = [last_statements.get(block) for block in has_value]
    nodes = list(ast.walk(tree))
    # A string that is a statement of its own is wording, unless a cell displays it. It is emptied here.
    for statement in [*tree.body, *_unreachable_docstrings(nodes)]:
        match statement:
            case ast.Expr(ast.Constant(str()) as text) if statement not in displayed:
                text.value = ""
                statement.end_lineno = statement.lineno
    bare_code = ast.unparse(tree).encode(errors="backslashreplace")
    if INTROSPECTION.search(bare_code):
        return None
    lines = _first_and_last_lines(nodes)
    # The ranks say which nodes share a line, whatever its number is.
    rank = {line: index for index, line in enumerate(sorted(set(lines)))}
    key = hash_of(bare_code, list(_escapes(script, nodes)), blocks, [rank[line] for line in lines])
    return BareCode(key, tuple(rank))


def _first_and_last_lines(nodes: list[Any]) -> list[int]:
    """Return the first and the last line of each node that has a place, apart from emptied strings."""
    lines = []
    for node in nodes:
        if hasattr(node, "lineno") and getattr(node, "value", None) != "":
            lines += [node.lineno, node.end_lineno]
    return lines


def _escapes(script: bytes, nodes: list[ast.AST]) -> Iterator[bytes]:
    """Yield the escapes in a script's strings. Python warns of an unknown one, and the page shows that."""
    if b"\\" not in script:
        return
    lines = script.split(b"\n")
    for node in nodes:
        if isinstance(node, ast.Constant | ast.JoinedStr):
            source = b"\n".join(lines[node.lineno - 1 : node.end_lineno])[node.col_offset :]
            is_raw = source.startswith((b"r", b"R"))
            if not is_raw:
                yield from re.findall(rb"\\.", source)


def _unreachable_docstrings(nodes: list[ast.AST]) -> Iterator[ast.stmt]:
    """Yield the first statement of each function that is only ever called.

    A library may read the docstring of any function or object that it is given.
    """
    uses = Counter[str]()
    calls = Counter[str]()
    in_classes: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.Name(name):
                uses[name] += 1
            case ast.Call(ast.Name(name)):
                calls[name] += 1
            case ast.ClassDef():
                in_classes.update(ast.walk(node))
    for node in nodes:
        if not isinstance(node, ast.FunctionDef) or node.decorator_list or node in in_classes:
            continue
        is_only_called = uses[node.name] == calls[node.name]
        if is_only_called:
            yield node.body[0]
