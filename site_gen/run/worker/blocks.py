"""Compiles a script whole, with calls to the recorder between its blocks and at their ends."""

import ast
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, groupby
from types import CodeType

from .protocol import Request


def statements_by_block(tree: ast.Module, request: Request) -> Iterator[tuple[int, list[ast.stmt]]]:
    """Yield the index and the top-level statements of each block that has any."""
    starts = request["block_lines"]
    for block, group in groupby(tree.body, lambda node: bisect_right(starts, node.lineno) - 1):
        yield block, list(group)


def compile_script(tree: ast.Module, request: Request) -> tuple[CodeType, list[str]]:
    """Return the script's code with recorder calls, and the names that its last block surely assigns."""
    # Python wants the docstring and imports from the future first, with no call before them.
    prologue = [node for node in tree.body if getattr(node, "module", "") == "__future__"]
    if ast.get_docstring(tree, clean=False) is not None:
        prologue.append(tree.body[0])
    body: list[ast.stmt] = []
    assigned: list[str] = []
    for block, statements in statements_by_block(tree, request):
        last = statements[-1]
        if block in request["has_value"] and isinstance(last, ast.Expr):
            statements[-1] = _call(last, "displays.last_expression", last.value)
        body += [node for node in statements if node in prologue]
        statements = [node for node in statements if node not in prologue]
        if not statements:
            continue
        if block > 0:  # The recorder starts in the first block.
            names = ast.Constant(tuple(assigned))  # type: ignore[arg-type]
            body.append(_call(statements[0], "enter", ast.Constant(block), names))
        if block in request["may_raise"]:
            statements = [_displaying_errors(statements)]
        body += statements
        assigned = assigned_by(statements)
    return compile(ast.Module(body, []), request["script"], "exec", dont_inherit=True), assigned


def _displaying_errors(statements: list[ast.stmt]) -> ast.stmt:
    """Return a `try` statement that runs some statements, and has the recorder display their exception."""
    display = _call(statements[0], "displays.error")
    handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [display])
    statement = ast.copy_location(ast.Try(statements, [handler], [], []), statements[0])
    return ast.fix_missing_locations(statement)


def _call(at: ast.stmt, method: str, *arguments: ast.expr) -> ast.stmt:
    """Return a statement that calls a method of the recorder, with the source position of `at`."""
    package = f"__import__({__package__!r}, fromlist=['recorder'])"
    function = ast.parse(f"{package}.recorder.{method}", mode="eval").body
    call = ast.Expr(ast.Call(function, list(arguments), []))
    # An argument that comes from the script keeps its own position.
    new_arguments = [argument for argument in arguments if not hasattr(argument, "lineno")]
    for node in [call, call.value, *ast.walk(function), *new_arguments]:
        ast.copy_location(node, at)
    return call


def assigned_by(statements: list[ast.stmt]) -> list[str]:
    """Return the names that the plain assignments among some statements bind."""
    targets: list[ast.expr] = []
    for statement in statements:
        if isinstance(statement, ast.Assign):
            targets += statement.targets
    names = []
    for node in chain.from_iterable(map(ast.walk, targets)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
    return names
