"""Notes which `assert` statements of a script have passed, and which have failed."""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable
from typing import Any, cast

OUTCOMES_VARIABLE = "__asserted__"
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
    dotted_names = _dotted_names_of_imports(nodes)
    asserts: list[ast.stmt] = []
    for node in nodes:
        match node:
            case ast.Assert():
                asserts.append(node)
            case ast.Expr(value=ast.Call(func=function)) if _is_numpy_assert(function, dotted_names):
                asserts.append(node)
    return asserts


def asserted_expression(statement: ast.stmt) -> ast.expr:
    """Return what a statement from `asserts_in` tests: the condition of an `assert`, or the whole call."""
    if isinstance(statement, ast.Assert):
        return statement.test
    return cast(ast.Expr, statement).value


def _dotted_names_of_imports(nodes: list[ast.AST]) -> dict[str, str]:
    """Return the full name behind each imported name. `import numpy as np` gives {"np": "numpy"}.

    A module that is imported without `as` is left out, since it goes by its full name.
    """
    dotted_names = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                if alias.asname:
                    dotted_names[alias.asname] = alias.name
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                local_name = alias.asname or alias.name
                dotted_names[local_name] = f"{node.module}.{alias.name}"
    return dotted_names


def _is_numpy_assert(function: ast.expr, dotted_names: dict[str, str]) -> bool:
    """Return whether an expression names a function like `np.testing.assert_allclose`.

    `dotted_names` has the full name behind each name that the script imports.
    """
    # The loop takes `np.testing.assert_allclose` apart from the right, until only `np` is left.
    attributes: list[str] = []
    node = function
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        return False

    first_name = dotted_names.get(node.id, node.id)
    full_name = ".".join([first_name, *attributes])
    return full_name.startswith("numpy.testing.assert_")


class Outcomes(dict[tuple[int, bool], None]):
    """The outcomes seen so far, each as the index of an `assert` and whether it passed.

    The first look-up of an outcome calls `on_new_outcome`. Later ones are too quick to slow a loop.
    """

    on_new_outcome: Callable[[int, bool], None]

    def __missing__(self, outcome: tuple[int, bool]) -> None:
        """Report an outcome that is looked up for the first time, and store it so that this happens once."""
        self[outcome] = None
        index, passed = outcome
        self.on_new_outcome(index, passed)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as an empty `defaultdict(int)`, which accepts any look-up and reports nothing.

        joblib and Dask send a function's globals to other processes, which have no recorder.
        """
        return defaultdict, (int,)


def watch_asserts(
    tree: ast.Module, variables: dict[str, Any], on_new_outcome: Callable[[int, bool], None]
) -> None:
    """Rewrite each `assert` of a script in place, so that it reports whether it has passed.

    `on_new_outcome(index, passed)` is then called when an `assert` first passes, and when it first fails.
    `variables` are the script's global variables.
    """
    asserts = asserts_in(tree)
    if not asserts:
        return

    # A rewritten `assert` evaluates `outcomes[index, passed]`. The first time, that key is missing, so
    # `Outcomes.__missing__` calls `on_new_outcome`. After that it is a plain look-up, which slows no loop.
    outcomes = Outcomes()
    outcomes.on_new_outcome = on_new_outcome
    variables[OUTCOMES_VARIABLE] = outcomes
    # IPython's `%reset` deletes the global variables, so the dictionary gets a built-in name too.
    vars(builtins)[OUTCOMES_VARIABLE] = outcomes

    numba_statements = _statements_numba_may_compile(tree)  # Numba could not compile a rewritten `assert`.
    index_by_assert = {node: index for index, node in enumerate(asserts) if node not in numba_statements}
    _AssertWatcher(index_by_assert).visit(tree)


class _AssertWatcher(ast.NodeTransformer):
    """Wraps each of the given `assert` statements in `WATCHED_ASSERT`."""

    def __init__(self, index_by_assert: dict[ast.stmt, int]) -> None:
        self.index_by_assert = index_by_assert

    def visit(self, node: ast.AST) -> ast.AST:
        """Return the `try` statement that replaces a watched `assert`. Search any other node for more."""
        if isinstance(node, ast.expr):
            return node  # An expression holds no statement, and may be too deep to visit.
        if isinstance(node, ast.stmt) and node in self.index_by_assert:
            return _wrap_to_report_outcome(node, self.index_by_assert[node])
        return self.generic_visit(node)


def _wrap_to_report_outcome(assert_statement: ast.stmt, index: int) -> ast.Try:
    """Return the `try` statement of `WATCHED_ASSERT` around an `assert`, at the same source position."""
    source = WATCHED_ASSERT.format(variable=OUTCOMES_VARIABLE, index=index)
    try_statement = cast(ast.Try, ast.parse(source).body[0])
    for node in ast.walk(try_statement):
        ast.copy_location(node, assert_statement)
    try_statement.body = [assert_statement]
    return try_statement


def _statements_numba_may_compile(tree: ast.Module) -> set[ast.stmt]:
    """Return the statements of all functions if the script imports Numba, and otherwise none."""
    statements: set[ast.stmt] = set()
    if not _imports_numba(tree):
        return statements
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            statements.update(inner_node for inner_node in ast.walk(node) if isinstance(inner_node, ast.stmt))
    return statements


def _imports_numba(tree: ast.Module) -> bool:
    """Return whether any import in a script has a name that starts with "numba"."""
    imported_names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported_names += [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom) and node.module:
            imported_names.append(node.module)
    return any(name.startswith("numba") for name in imported_names)
