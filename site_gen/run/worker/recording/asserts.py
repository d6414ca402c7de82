"""Notes which `assert` statements of a script have passed, and which have failed."""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable
from typing import Any, cast

VARIABLE = "__asserted__"
# The `pass` stands for the `assert`. A condition that raises an error has not held, so it counts as failed.
WATCHED_ASSERT = """
try:
    pass
except:
    {variable}[{index}, False]
    raise
else:
    {variable}[{index}, True]
"""


def asserts_in(tree: ast.AST) -> list[ast.stmt]:
    """Return a script's `assert` statements and its calls of `numpy.testing.assert_*`.

    The log names each by its index in this list.
    """
    nodes = list(ast.walk(tree))
    imported = _imported_names(nodes)
    asserts: list[ast.stmt] = []
    for node in nodes:
        if isinstance(node, ast.Assert) or (
            isinstance(node, ast.Expr) and _calls_numpy_assert(node, imported)
        ):
            asserts.append(node)
    return asserts


def condition_of(statement: ast.stmt) -> ast.expr:
    """Return what one of `asserts_in` tests: its condition, or the whole call."""
    return statement.test if isinstance(statement, ast.Assert) else cast(ast.Expr, statement).value


def _imported_names(nodes: list[ast.AST]) -> dict[str, str]:
    """Return the dotted name of what each imported name stands for."""
    names = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            names.update({alias.asname: alias.name for alias in node.names if alias.asname})
        elif isinstance(node, ast.ImportFrom):
            names.update({alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names})
    return names


def _calls_numpy_assert(statement: ast.Expr, imported: dict[str, str]) -> bool:
    if not isinstance(statement.value, ast.Call):
        return False
    function = statement.value.func
    attributes: list[str] = []
    while isinstance(function, ast.Attribute):
        attributes.insert(0, function.attr)
        function = function.value
    if not isinstance(function, ast.Name):
        return False
    dotted_name = ".".join([imported.get(function.id, function.id), *attributes])
    return dotted_name.startswith("numpy.testing.assert_")


class Outcomes(dict[tuple[int, bool], None]):
    """The outcomes seen so far, each as the index of an `assert` and whether it passed.

    The first look-up of an outcome calls `on_new_outcome`. Later ones are too quick to slow a loop.
    """

    on_new_outcome: Callable[[int, bool], None]

    def __missing__(self, outcome: tuple[int, bool]) -> None:
        self[outcome] = None
        self.on_new_outcome(*outcome)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain mapping, since joblib and Dask send a function's globals to other processes."""
        return defaultdict, (int,)


def watch_asserts(
    tree: ast.Module, variables: dict[str, Any], on_new_outcome: Callable[[int, bool], None]
) -> None:
    """Rewrite each `assert` of a script in place, so that it looks its outcome up in `Outcomes`."""
    asserts = asserts_in(tree)
    if not asserts:
        return
    outcomes = Outcomes()
    outcomes.on_new_outcome = on_new_outcome
    variables[VARIABLE] = outcomes
    vars(builtins)[VARIABLE] = outcomes  # `%reset` spares the built-in names.
    unwatched = _statements_for_numba(tree)
    indexes = {node: index for index, node in enumerate(asserts) if node not in unwatched}
    _AssertWatcher(indexes).visit(tree)


class _AssertWatcher(ast.NodeTransformer):
    """Wraps each of the given `assert` statements in `WATCHED_ASSERT`."""

    def __init__(self, indexes: dict[ast.stmt, int]) -> None:
        self.indexes = indexes

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr):
            return node  # An expression holds no statement, and may be too deep to visit.
        if not isinstance(node, ast.stmt) or node not in self.indexes:
            return self.generic_visit(node)
        source = WATCHED_ASSERT.format(variable=VARIABLE, index=self.indexes[node])
        wrapper: Any = ast.parse(source).body[0]
        for part in ast.walk(wrapper):
            ast.copy_location(part, node)
        wrapper.body = [node]
        return wrapper  # type: ignore[no-any-return]


def _statements_for_numba(tree: ast.Module) -> set[ast.stmt]:
    """Return the statements of functions if the script imports Numba, which could not compile a look-up."""
    modules = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
        elif isinstance(node, ast.alias):
            modules.append(node.name)
    if not any(module.startswith("numba") for module in modules):
        return set()
    statements: set[ast.stmt] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            statements.update(part for part in ast.walk(node) if isinstance(part, ast.stmt))
    return statements
