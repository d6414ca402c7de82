"""Whether two expressions are sure to have the same value."""

import ast

from site_gen.analysis.code import callee_name, names_in
from site_gen.analysis.variables import Variables

# We know what the functions with these names do, whichever library they come from.
CLOSENESS = {"allclose", "isclose", "array_equal", "array_equiv", "equal"}
CLOSENESS |= {f"assert_{word}" for word in ("allclose", "equal", "array_equal", "almost_equal", "close")}
KEEP_ZERO = {"abs", "fabs", "norm", "max", "min", "sum", "mean", "float", "int", "round"}
KEEP_TRUTH = {"bool", "all", "any"}
PURE = CLOSENESS | KEEP_ZERO | KEEP_TRUTH | {"len", "isinstance", "str", "range"}


def is_pure(call: ast.AST, variables: Variables) -> bool:
    """Return whether a node calls a library function that is known to have no side effects."""
    return callee_name(call) in PURE and not variables.callee(call)


def are_same(one: ast.expr, other: ast.expr, variables: Variables) -> bool:
    """Return whether two expressions are certain to have the same value."""
    if _is_alias(one, other, variables) or _is_alias(other, one, variables):
        return True
    if ast.dump(one) != ast.dump(other):
        return False
    # A name can mean something else in another statement, and two calls can give two results.
    statement_of = variables.code.statement_of
    if list(map(statement_of, names_in(one))) != list(map(statement_of, names_in(other))):
        return False
    calls = (node for node in ast.walk(one) if isinstance(node, ast.Call))
    return all(is_pure(call, variables) for call in calls)


def _is_alias(alias: ast.expr, name: ast.expr, variables: Variables) -> bool:
    """Return whether `alias = name` has run, and nothing has been written to the name since."""
    if not isinstance(alias, ast.Name) or not isinstance(name, ast.Name):
        return False
    value = variables.value(alias)
    if not isinstance(value, ast.Name) or value.id != name.id:
        return False
    code = variables.code
    function = code.function_of(name)
    always_runs = code.parent[code.statement_of(value)] is (function or code.tree)
    if not always_runs:
        return False
    writes = variables.sources(name)
    return all(write.at < code.start(value) and code.function_of(write.node) is function for write in writes)
