"""The statement that gave a top-level variable its value."""

import ast
from textwrap import dedent

from site_gen.analysis.code import Code, is_simple
from site_gen.analysis.variables import Variables

MOST_LINES = 6


def assignment_of(name: str, block: range, variables: Variables) -> str:
    """Return the source of the statement that assigns a variable, or "" if the script has none.

    `block` holds the lines of the block that assigned the variable last. If several statements there do, all
    are returned, since only a run can tell which came last. A block can also assign through a function.
    """
    code = variables.code
    writes = variables.writes.get((code.tree, name), [])
    statements = sorted({code.statement_of(write.node) for write in writes}, key=code.start)
    own = [node for node in statements if node.lineno in block and not code.function_of(node)]
    # An assignment that always runs leaves nothing of those before it, unless it reads the variable.
    certain = [index for index, node in enumerate(own) if node in code.tree.body and _replaces(node, name)]
    chosen = own[max(certain, default=0) :] or [node for node in statements if code.function_of(node)]
    # Of `a, b = 1, 2`, only the variable's own part is of interest.
    values = {write.node: write.value for write in writes if write.value}
    texts = (
        f"{name} = {_text_of(values[node], code)}"
        if node in values and _unpacks(node)
        else _text_of(node, code)
        for node in chosen
    )
    lines = "\n".join(texts).split("\n")
    return "\n".join(lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], "..."])


def _replaces(statement: ast.stmt, name: str) -> bool:
    """Return whether a statement is a plain assignment whose value does not use the name."""
    return isinstance(statement, ast.Assign | ast.AnnAssign) and not any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
        for node in ast.walk(statement)
    )


def _unpacks(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Tuple)


def _text_of(node: ast.stmt | ast.expr, code: Code) -> str:
    """Return a node's source without its indent. Of a loop or a `with`, return only the first line."""
    text = dedent(" " * code.statement_of(node).col_offset + code.text(node))
    return text if isinstance(node, ast.expr) or is_simple(node) else text.partition("\n")[0]
