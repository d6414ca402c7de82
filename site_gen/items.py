"""An item or attribute of a variable, such as `scores["test"][0]` or `result.pvalue`, as prose names it."""

import ast
from contextlib import suppress

from site_gen.cache import hash_of

# A step is ("item", key) or ("attribute", name).
Step = tuple[str, object]
ANCHOR_HASH_LENGTH = 6


def item_path(expression: str) -> tuple[str, tuple[Step, ...]] | None:
    """Return a variable's name and the steps to its item, or None for a call or any other expression.

    `fit.scores[0]` gives `("fit", (("attribute", "scores"), ("item", 0)))`.
    """
    steps: list[Step] = []
    # `ast.parse` and `ast.literal_eval` raise any of these errors for text that they cannot take.
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        node = ast.parse(expression, mode="eval").body
        # The outermost node is the last step, so each further step goes in front.
        while isinstance(node, ast.Attribute | ast.Subscript):
            if isinstance(node, ast.Attribute):
                steps.insert(0, ("attribute", node.attr))
            else:
                steps.insert(0, ("item", _literal_key(node.slice)))
            node = node.value
        if isinstance(node, ast.Name):
            return node.id, tuple(steps)
    return None


def _literal_key(node: ast.expr) -> object:
    """Return the value of what stands in a subscript's brackets, such as `"test"` or `0, 1`.

    The key travels to the demo's process as JSON. So this raises ValueError unless it is a string, a number,
    None, or a tuple of those.
    """
    key = ast.literal_eval(node)
    parts = key if isinstance(key, tuple) else (key,)
    if not all(isinstance(part, str | int | float | None) for part in parts):
        raise ValueError("this is no key")
    return key


def variable_of(expression: str) -> str:
    """Return the variable that an expression quotes: `scores` for `scores[0]`. Other text stays as it is."""
    path = item_path(expression)
    if not path:
        return expression
    variable, _steps = path
    return variable


def value_anchor(expression: str) -> str:
    """Return the HTML id of a quoted variable or item on its demo's page."""
    if expression.isidentifier():
        return f"value-{expression}"
    # An item may be written with any characters, so a hash tells it from the variable's other items.
    short_hash = hash_of(expression)[:ANCHOR_HASH_LENGTH]
    return f"value-{variable_of(expression)}-{short_hash}"
