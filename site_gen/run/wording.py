"""Tells a script's code from its wording, so that a result outlives an edit of comments and docstrings.

The wording counts as code wherever the run could have seen it. This module decides that from the script's
text, and `run_job.py` adds what the run did, such as opening its own source.
"""

import ast
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeGuard, cast

from site_gen.cache import hash_of
from site_gen.run.asserts import with_assert_names
from site_gen.run.job import Job
from site_gen.run.result import Result

# This matches a backslash and the character after it, such as \n or \d.
ESCAPE_SEQUENCE = re.compile(rb"\\.")
# This matches code such as `f.__doc__`, `import inspect` or IPython's `In[1]`. Code that has none of these
# cannot reach a docstring, a line number or the text of a cell by itself.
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
    """Return a cache key that ignores a job's comments and docstrings, and the line numbers of its code.

    If the run might read its comments or docstrings, return the job's full key, which changes with any edit.
    """
    try:
        hash_and_lines = _hash_and_lines_of_code(job.script, job.block_lines, job.blocks_with_value)
    except RecursionError:  # `ast.unparse` cannot follow an expression of hundreds of terms.
        hash_and_lines = None
    if hash_and_lines is None or _helper_may_read_wording(job):
        # The line numbers serve to adapt a cached result to an edited script, which this key never matches.
        return BareCode(job.key, lines=())
    code_hash, line_numbers = hash_and_lines

    # A new comment moves the lines at which blocks start. Zeros keep only the number of blocks in the key.
    zeroed_block_starts = tuple(0 for _ in job.block_lines)
    job_without_script = replace(job, script=b"", block_lines=zeroed_block_starts)
    return BareCode(hash_of(code_hash, job_without_script.key), line_numbers)


def _helper_may_read_wording(job: Job) -> bool:
    """Return whether a Python file among a job's inputs could read the script's docstrings or lines."""
    helper_sources = [content for path, content in job.inputs.items() if path.endswith(".py")]
    return any(INTROSPECTION.search(source) for source in helper_sources)


def with_new_wording(result: Result, old_code: BareCode, new_code: BareCode, job: Job) -> Result:
    """Return an earlier job's result with the line numbers and the names of asserts that `job` has.

    The two jobs have the same code, so `old_code.lines[i]` has moved to `new_code.lines[i]`.
    """

    def new_line(old_line: int) -> int:
        """Return the new number of the last line of code that is at or above an old line."""
        index = bisect_right(old_code.lines, old_line) - 1
        return new_code.lines[index]

    def new_lines(old_lines: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(new_line(line) for line in old_lines)

    blocks = []
    for block in result.blocks:
        checks = tuple(replace(check, lines=new_lines(check.lines)) for check in block.checks)
        outputs = tuple(replace(output, lines=new_lines(output.lines)) for output in block.outputs)
        blocks.append(replace(block, checks=checks, outputs=outputs))

    exit_line = new_line(result.exit_line) if result.exit_line else None
    renumbered_result = replace(result, blocks=tuple(blocks), exit_line=exit_line)
    return with_assert_names(renumbered_result, job)


@lru_cache(maxsize=1_000)
def _hash_and_lines_of_code(
    script: bytes, block_lines: tuple[int, ...], blocks_with_value: tuple[int, ...]
) -> tuple[str, tuple[int, ...]] | None:
    """Return a hash of a script that ignores comments and docstrings, and the line numbers of its code.

    Return None if the script's code could read its comments or docstrings, as through `__doc__`.
    `block_lines` has the first line of each block. `blocks_with_value` display their last expression.
    """
    tree = ast.parse(script)
    nodes = list(ast.walk(tree))
    # A statement belongs to the last block that starts at or above its line.
    statement_blocks = [bisect_right(block_lines, statement.lineno) - 1 for statement in tree.body]

    # A string that a block displays is part of the output, so its text has to stay in the hash.
    displayed_statements = _last_statements_of(blocks_with_value, tree.body, statement_blocks)
    _erase_docstrings(tree, nodes, kept_statements=displayed_statements)
    bare_source = ast.unparse(tree).encode(errors="backslashreplace")
    if INTROSPECTION.search(bare_source):
        return None

    # A result also depends on the escapes, the blocks and the line breaks, which `ast.unparse` has lost.
    escape_sequences = list(_escape_sequences(script, nodes))
    line_numbers = _first_and_last_lines(nodes)
    line_numbers_without_gaps = _renumber_without_gaps(line_numbers)  # A new comment only widens a gap.
    code_hash = hash_of(bare_source, escape_sequences, statement_blocks, line_numbers_without_gaps)
    return code_hash, tuple(sorted(set(line_numbers)))


def _erase_docstrings(tree: ast.Module, nodes: list[ast.AST], kept_statements: list[ast.stmt]) -> None:
    """Replace a script's docstrings and its other top-level strings by "", except for `kept_statements`.

    A function keeps its docstring if a library could read it. `nodes` are all the nodes of the tree.
    """
    top_level_strings = filter(_is_only_a_string, tree.body)
    function_docstrings = filter(_is_only_a_string, _docstrings_that_nothing_reads(nodes))
    for statement in [*top_level_strings, *function_docstrings]:
        if statement not in kept_statements:
            string_node = cast(ast.Constant, statement.value)
            string_node.value = ""
            statement.end_lineno = statement.lineno  # The empty string takes only one line.


def _is_only_a_string(statement: ast.stmt) -> TypeGuard[ast.Expr]:
    """Return whether a statement is only a string, as a docstring is."""
    if not isinstance(statement, ast.Expr):
        return False
    expression = statement.value
    return isinstance(expression, ast.Constant) and isinstance(expression.value, str)


def _last_statements_of(
    block_indexes: tuple[int, ...], statements: list[ast.stmt], statement_blocks: list[int]
) -> list[ast.stmt]:
    """Return the last statement of each of these blocks. `statement_blocks` has each statement's block."""
    last_statement_by_block = {}
    for block, statement in zip(statement_blocks, statements, strict=True):
        last_statement_by_block[block] = statement
    return [statement for block, statement in last_statement_by_block.items() if block in block_indexes]


def _renumber_without_gaps(lines: list[int]) -> list[int]:
    """Return the rank of each line number: [3, 3, 9, 7] gives [0, 0, 2, 1].

    The ranks tell which code shares a line, and stay the same when a comment moves the code down.
    """
    distinct_lines = sorted(set(lines))
    rank_by_line = {line: rank for rank, line in enumerate(distinct_lines)}
    return [rank_by_line[line] for line in lines]


def _first_and_last_lines(nodes: list[Any]) -> list[int]:
    """Return the numbers of the first and the last line of each node, except for empty strings.

    The caller has replaced the text of docstrings by "". Such a node still spans the lines of its old
    text, so a longer docstring would otherwise look like a change of the code.
    """
    lines = []
    for node in nodes:
        is_empty_string = getattr(node, "value", None) == ""
        if hasattr(node, "lineno") and not is_empty_string:
            lines += [node.lineno, node.end_lineno]
    return lines


def _escape_sequences(script: bytes, nodes: list[ast.AST]) -> Iterator[bytes]:
    """Yield the escape sequences in the lines of a script's constants and f-strings, as they were typed.

    Python warns of an unknown escape, and the page shows that warning, so an edit of one needs a new run.
    Escapes after a constant in its line are yielded too, which at worst causes a needless run.
    """
    has_backslash = b"\\" in script
    if not has_backslash:
        return
    script_lines = script.split(b"\n")
    for node in nodes:
        if not isinstance(node, ast.Constant | ast.JoinedStr):
            continue
        # The syntax tree has lost the escapes, so they are read from the source.
        node_lines = script_lines[node.lineno - 1 : node.end_lineno]
        node_and_rest_of_line = b"\n".join(node_lines)[node.col_offset :]
        is_raw_string = node_and_rest_of_line.startswith((b"r", b"R"))
        if not is_raw_string:
            yield from ESCAPE_SEQUENCE.findall(node_and_rest_of_line)


def _docstrings_that_nothing_reads(nodes: list[ast.AST]) -> Iterator[ast.stmt]:
    """Yield the first statement, which may be a docstring, of each function that is only ever called.

    A library may read the docstring of any function or object that it is given. So methods, decorated
    functions, and those that are passed as values are left out.
    """
    mention_counts = Counter[str]()  # Both `f()` and `map(f, x)` mention `f`.
    call_counts = Counter[str]()  # Of those two, only `f()` calls `f`.
    nodes_in_classes: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.Name(id=name):
                mention_counts[name] += 1
            case ast.Call(func=ast.Name(id=name)):
                call_counts[name] += 1
            case ast.ClassDef():
                nodes_in_classes.update(ast.walk(node))

    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    for function in functions:
        if function.decorator_list or function in nodes_in_classes:
            continue
        every_mention_is_call = mention_counts[function.name] == call_counts[function.name]
        if every_mention_is_call:
            yield function.body[0]
