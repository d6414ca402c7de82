"""Notes which `assert` statements of a script have passed."""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable
from typing import Any

VARIABLE = "__asserted__"


def asserts_in(tree: ast.AST) -> list[ast.Assert]:
    """Return a script's `assert` statements. The log names each by its index in this list."""
    return [node for node in ast.walk(tree) if isinstance(node, ast.Assert)]


class Passed(dict[int, None]):
    """Calls `on_first_pass` when an index is first looked up. Later look-ups are too quick to slow a loop."""

    on_first_pass: Callable[[int], None]

    def __missing__(self, index: int) -> None:
        self[index] = None
        self.on_first_pass(index)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain mapping, since joblib and Dask send a function's globals to other processes."""
        return defaultdict, (int,)


def watch_asserts(tree: ast.Module, variables: dict[str, Any], on_first_pass: Callable[[int], None]) -> None:
    """Add a look-up in `Passed` to each `assert` of a script, which happens only if its condition holds."""
    asserts = asserts_in(tree)
    if not asserts:
        return
    passed = variables[VARIABLE] = vars(builtins)[VARIABLE] = Passed()  # `%reset` spares the built-in one.
    passed.on_first_pass = on_first_pass
    compiled = set[ast.AST]()
    imported = (getattr(node, "module", None) or getattr(node, "name", None) for node in ast.walk(tree))
    if any(str(name).startswith("numba") for name in imported):
        # Numba could not compile a function with the look-up in it.
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        compiled.update(node for function in functions for node in asserts_in(function))
    for index, node in enumerate(asserts):
        if node not in compiled:
            note = ast.parse(f"not {VARIABLE}[{index}]", mode="eval").body
            for part in ast.walk(note):
                ast.copy_location(part, node)
            node.test = ast.copy_location(ast.BoolOp(ast.And(), [node.test, note]), node.test)
