"""An item or attribute of a variable, such as `scores["test"][0]` or `result.pvalue`, as prose names it."""

import ast
from contextlib import suppress

from site_gen.cache import hash_of

# A step is ("item", key) or ("attribute", name).
Step = tuple[str, object]


def item_path(typed: str) -> tuple[str, tuple[Step, ...]] | None:
    """Return a variable's name and the steps to its item, or None for a call or any other expression."""
    steps: list[Step] = []
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        node = ast.parse(typed, mode="eval").body
        while isinstance(node, ast.Attribute | ast.Subscript):
            if isinstance(node, ast.Attribute):
                steps.insert(0, ("attribute", node.attr))
            else:
                steps.insert(0, ("item", _key(node.slice)))
            node = node.value
        if isinstance(node, ast.Name):
            return node.id, tuple(steps)
    return None


def _key(node: ast.expr) -> object:
    """Return a literal that JSON can carry to a demo's process, in which a list stands for a tuple."""
    key = ast.literal_eval(node)
    parts = key if isinstance(key, tuple) else (key,)
    if not all(isinstance(part, str | int | float | None) for part in parts):
        raise ValueError("this is no key")
    return key


def variable_of(typed: str) -> str:
    """Return the name of the variable that is quoted, itself or by one of its items."""
    path = item_path(typed)
    if not path:
        return typed
    variable, _ = path
    return variable


def value_anchor(typed: str) -> str:
    """Return the HTML id of a quoted variable or item on its demo's page."""
    if typed.isidentifier():
        return f"value-{typed}"
    return f"value-{variable_of(typed)}-{hash_of(typed)[:6]}"
