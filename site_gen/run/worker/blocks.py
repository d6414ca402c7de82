"""Compiles a script whole, with calls to the recorder between its blocks and at their ends."""

import ast
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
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
    first = [node for node in tree.body[:1] if ast.get_docstring(tree, clean=False) is not None]
    futures = [node for node in tree.body if getattr(node, "module", "") == "__future__"]
    has_value, may_raise = request["has_value"], request["may_raise"]
    body, assigned = list[ast.stmt](), list[str]()
    for block, statements in statements_by_block(tree, request):
        if block in has_value and isinstance(last := statements[-1], ast.Expr):
            statements[-1] = _call(last, "displays.last_expression", last.value)
        body += [node for node in statements if node in first + futures]
        if not (statements := [node for node in statements if node not in first + futures]):
            continue
        if block:
            names = ast.Constant(tuple(assigned))  # type: ignore[arg-type]
            body.append(_call(statements[0], "enter", ast.Constant(block), names))
        if block in may_raise:
            handler = ast.ExceptHandler(
                ast.Name("Exception", ast.Load()), None, [_call(statements[0], "displays.error")]
            )
            statements = [ast.copy_location(ast.Try(statements, [handler], [], []), statements[0])]
        body += statements
        assigned = assigned_by(statements)
    module = ast.fix_missing_locations(ast.Module(body, [])) if may_raise else ast.Module(body, [])
    return compile(module, request["script"], "exec", dont_inherit=True), assigned


def _call(at: ast.stmt, method: str, *arguments: ast.expr) -> ast.stmt:
    """Return a statement that calls a method of the recorder, with the source position of `at`."""
    function = ast.parse(f"__import__({__package__!r}).recorder.{method}", mode="eval").body
    call = ast.Expr(ast.Call(function, list(arguments), []))
    for node in [call, call.value, *ast.walk(function), *(a for a in arguments if not hasattr(a, "lineno"))]:
        ast.copy_location(node, at)
    return call


def assigned_by(statements: list[ast.stmt]) -> list[str]:
    """Return the names that the plain assignments among some statements bind."""
    targets = (target for node in statements if isinstance(node, ast.Assign) for target in node.targets)
    names = (node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]
