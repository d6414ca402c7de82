"""The statements that can have given a top-level variable its final value."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from textwrap import dedent

from site_gen.analysis.code import Code, callee_name, is_simple
from site_gen.analysis.variables import Variables, Write

MOST_LINES = 6
# Code that calls one of these can assign a variable without naming it in a statement.
HIDDEN_WRITERS = {"globals", "vars", "locals", "exec", "get_ipython"}


@dataclass(frozen=True)
class Assignment:
    """The source of the statements behind a value."""

    source: str
    lines: list[int]  # The line of each statement.
    is_certain: bool  # Whether each of the statements is sure to have run.


def assignment_of(name: str, block: range, variables: Variables) -> Assignment | None:
    """Return the statements that can have given a variable its value, or None if the script does not tell.

    `block` holds the lines that ran of the block in which the value last changed.
    """
    code = variables.code
    writes = {code.statement_of(write.node): write for write in variables.writes.get((code.tree, name), [])}
    statements = sorted(writes, key=code.start)
    in_block = [node for node in statements if node.lineno in block and not code.function_of(node)]
    in_functions = [node for node in statements if code.function_of(node)]

    # An assignment that always runs leaves nothing of those before it, unless it reads the variable.
    replacing = [node for node in in_block if _always_runs(node, code) and _replaces(node, name)]
    since = code.end(replacing[-1]) if replacing else 0
    later_calls = _calls_in(block, since, code)
    has_hidden_writer = any(callee_name(call) in HIDDEN_WRITERS for call in later_calls)
    if has_hidden_writer or _has_star_import(block, since, code):
        return None
    chosen = [node for node in in_block if code.end(node) >= since]
    # A function can have assigned the value if a call follows, or if nothing in the block did.
    if later_calls or not chosen:
        chosen += in_functions
    if not chosen:
        return None

    texts = [_source_of(node, name, writes[node], code) for node in chosen]
    lines = "\n".join(texts).split("\n")
    if len(lines) > MOST_LINES:
        lines = [*lines[: MOST_LINES - 1], "..."]
    is_certain = len(chosen) == 1 or all(_always_runs(node, code) for node in chosen)
    return Assignment("\n".join(lines), [node.lineno for node in chosen], is_certain)


def _always_runs(statement: ast.stmt, code: Code) -> bool:
    return code.parent[statement] is code.tree


def _calls_in(block: range, since: int, code: Code) -> list[ast.Call]:
    """Return the calls in some lines that stand after the offset `since`."""
    calls = [node for node in code.nodes if isinstance(node, ast.Call)]
    return [call for call in calls if call.lineno in block and code.start(call) >= since]


def _has_star_import(block: range, since: int, code: Code) -> bool:
    """Return whether some lines have `from module import *` after the offset `since`."""
    stars = [node for node in code.nodes if isinstance(node, ast.alias) and node.name == "*"]
    return any(star.lineno in block and code.start(star) >= since for star in stars)


def _replaces(statement: ast.stmt, name: str) -> bool:
    """Return whether a statement is a plain assignment whose value does not use the name."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or not statement.value:
        return False
    return not any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(statement.value))


def _source_of(statement: ast.stmt, name: str, write: Write, code: Code) -> str:
    """Return the source of a statement that assigns a name. Of `a, b = 1, 2`, return only its part."""
    unpacks = isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Tuple)
    if unpacks and write.value:
        return f"{name} = {_unindented(write.value, code)}"
    source = _unindented(statement, code)
    if is_simple(statement):
        return source
    return source.partition("\n")[0]  # The first line of a loop or a `with` has the assignment.


def _unindented(node: ast.stmt | ast.expr, code: Code) -> str:
    indent = " " * code.statement_of(node).col_offset
    return dedent(indent + code.text(node))


def last_assigning_line(variable: str, source: str) -> int | None:
    """Return the last line of the last top-level statement that assigns a variable, or None if not known."""
    tree = _parsed(source)
    if any(isinstance(node, ast.Global) and variable in node.names for node in ast.walk(tree)):
        return None  # Any call could assign it.
    for statement in reversed(tree.body):
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        if any(name.id == variable and isinstance(name.ctx, ast.Store) for name in names):
            return statement.end_lineno
    return None


@lru_cache(maxsize=8)
def _parsed(source: str) -> ast.Module:
    return ast.parse(source)
