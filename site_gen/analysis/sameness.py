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
    # Two calls can give two results, and a name can mean something else in another statement.
    calls = (node for node in ast.walk(one) if isinstance(node, ast.Call))
    places = [list(map(variables.code.statement_of, names_in(node))) for node in (one, other)]
    return places[0] == places[1] and all(is_pure(call, variables) for call in calls)


def _is_alias(alias: ast.expr, name: ast.expr, variables: Variables) -> bool:
    """Return whether `alias = name` has run, and nothing has been written to the name since."""
    code, value = variables.code, variables.value(alias) if isinstance(alias, ast.Name) else None
    if not (isinstance(value, ast.Name) and isinstance(name, ast.Name) and value.id == name.id):
        return False
    function, writes = code.function_of(name), variables.sources(name)
    is_certain = code.parent[code.statement_of(value)] is (function or code.tree)
    return is_certain and all(
        write.at < code.start(value) and code.function_of(write.node) is function for write in writes
    )
