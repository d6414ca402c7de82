"""Compiles a script whole, with calls to the recorder between its blocks and at their ends."""

import ast
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from types import CodeType

from .protocol import Request

# A demo's script reaches the recorder through this expression, which adds no name to the demo's variables.
# Without `fromlist`, `__import__("a.b")` would return the package `a` instead of `a.b`.
RECORDER_EXPRESSION = f"__import__({__package__!r}, fromlist=['recorder']).recorder"


def statements_by_block(tree: ast.Module, request: Request) -> Iterator[tuple[int, list[ast.stmt]]]:
    """Yield the index and the top-level statements of each block that has any."""

    def block_of(statement: ast.stmt) -> int:
        """Return the index of the last block that starts on or above a statement's line."""
        first_lines_of_blocks = request["block_lines"]
        return bisect_right(first_lines_of_blocks, statement.lineno) - 1

    for block, statements in groupby(tree.body, key=block_of):
        yield block, list(statements)


def compile_script(tree: ast.Module, request: Request) -> tuple[CodeType, list[str]]:
    """Return the script's code with recorder calls, and the names that its last block surely assigns.

    The recorder notes which block last assigned each variable, but cannot see an assignment that leaves the
    value as it was. So the call between two blocks tells it the names that the first of them has assigned.
    """
    blocks_that_display_value = request["has_value"]
    blocks_that_may_raise = request["may_raise"]
    prologue = _prologue_of(tree)
    body: list[ast.stmt] = []
    last_assigned_names: list[str] = []
    for block_index, statements in statements_by_block(tree, request):
        if block_index in blocks_that_display_value:
            statements[-1] = _wrap_to_display_value(statements[-1])

        # The docstring and the imports from `__future__` have to come before any call of the recorder.
        body += [statement for statement in statements if statement in prologue]
        other_statements = [statement for statement in statements if statement not in prologue]
        if not other_statements:
            continue

        if block_index > 0:  # The recorder starts in block 0, so that block needs no call.
            body.append(_enter_block_call(block_index, last_assigned_names, at=other_statements[0]))
        if block_index in blocks_that_may_raise:
            body.append(_wrap_to_display_errors(other_statements))
            last_assigned_names = []  # An exception could skip any of the block's assignments.
        else:
            body += other_statements
            last_assigned_names = names_assigned_by(other_statements)

    module = ast.Module(body=body, type_ignores=[])
    return compile(module, request["script"], "exec", dont_inherit=True), last_assigned_names


def _prologue_of(tree: ast.Module) -> list[ast.stmt]:
    """Return a script's docstring and its imports from `__future__`. Python allows no call before them."""
    prologue: list[ast.stmt] = []
    if ast.get_docstring(tree, clean=False) is not None:
        prologue.append(tree.body[0])
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            prologue.append(statement)
    return prologue


def _enter_block_call(block: int, names_assigned_before: list[str], at: ast.stmt) -> ast.stmt:
    """Return a call like `recorder.enter_block(2, ("x", "y"))`, where block 1 has assigned `x` and `y`."""
    names_node = ast.Constant(tuple(names_assigned_before))  # type: ignore[arg-type]
    return _recorder_call("enter_block", ast.Constant(block), names_node, at=at)


def _wrap_to_display_value(statement: ast.stmt) -> ast.stmt:
    """Return a call that has the recorder display an expression's value. Any other statement is unchanged."""
    if not isinstance(statement, ast.Expr):
        return statement
    return _recorder_call("displays.display_last_expression", statement.value, at=statement)


def _wrap_to_display_errors(statements: list[ast.stmt]) -> ast.stmt:
    """Return `try: STATEMENTS` with an `except Exception:` that has the recorder display the exception."""
    first_statement = statements[0]
    display_error = _recorder_call("displays.display_current_error", at=first_statement)
    handler = ast.ExceptHandler(type=ast.Name("Exception", ast.Load()), name=None, body=[display_error])
    try_statement = ast.Try(body=statements, handlers=[handler], orelse=[], finalbody=[])
    ast.copy_location(try_statement, first_statement)
    return ast.fix_missing_locations(try_statement)


def _recorder_call(method: str, *arguments: ast.expr, at: ast.stmt) -> ast.stmt:
    """Return a statement that calls a method of the recorder, with the source position of `at`."""
    function = ast.parse(f"{RECORDER_EXPRESSION}.{method}", mode="eval").body
    call = ast.Call(func=function, args=list(arguments), keywords=[])
    statement = ast.Expr(call)

    # Only the new nodes get the position of `at`. An argument from the script has a `lineno` of its own.
    new_arguments = [argument for argument in arguments if not hasattr(argument, "lineno")]
    for node in [statement, call, *ast.walk(function), *new_arguments]:
        ast.copy_location(node, at)
    return statement


def names_assigned_by(statements: list[ast.stmt]) -> list[str]:
    """Return the names that the plain assignments among some statements bind. `a, b[i] = f()` gives "a"."""
    targets: list[ast.expr] = []
    for statement in statements:
        if isinstance(statement, ast.Assign):
            targets += statement.targets

    names = []
    for target in targets:
        for node in ast.walk(target):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.append(node.id)
    return names
