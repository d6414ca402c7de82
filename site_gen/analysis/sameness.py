"""Whether two expressions are sure to have the same value."""

import ast

from site_gen.analysis.code import callee_name, names_in, nodes_of_type
from site_gen.analysis.variables import Variables

# We know what the functions with these names do, whichever library they come from.
EQUALITY_FUNCTIONS = {"allclose", "isclose", "array_equal", "array_equiv", "equal"}
EQUALITY_FUNCTIONS |= {
    f"assert_{word}" for word in ("allclose", "equal", "array_equal", "almost_equal", "close")
}
ZERO_PRESERVING_FUNCTIONS = {"abs", "fabs", "norm", "max", "min", "sum", "mean", "float", "int", "round"}
TRUTH_PRESERVING_FUNCTIONS = {"bool", "all", "any"}
PURE_FUNCTIONS = (
    EQUALITY_FUNCTIONS
    | ZERO_PRESERVING_FUNCTIONS
    | TRUTH_PRESERVING_FUNCTIONS
    | {"len", "isinstance", "str", "range"}
)


def is_pure_call(call: ast.AST, variables: Variables) -> bool:
    """Return whether a node calls a library function that is known to have no side effects."""
    if callee_name(call) not in PURE_FUNCTIONS:
        return False
    is_defined_in_script = variables.called_function(call) is not None
    return not is_defined_in_script


def have_same_value(one: ast.expr, other: ast.expr, variables: Variables) -> bool:
    """Return whether two expressions are certain to have the same value."""
    if _is_alias(one, other, variables) or _is_alias(other, one, variables):
        return True
    is_same_code = ast.dump(one) == ast.dump(other)
    if not is_same_code:
        return False

    # A variable can change between statements, so expressions that read any must be in the same statement.
    code = variables.code
    for name, other_name in zip(names_in(one), names_in(other), strict=True):
        if code.statement_of(name) is not code.statement_of(other_name):
            return False

    # Two calls of a function with side effects can give two results.
    calls = nodes_of_type(one, ast.Call)
    return all(is_pure_call(call, variables) for call in calls)


def _is_alias(alias: ast.expr, original: ast.expr, variables: Variables) -> bool:
    """Return whether `alias = original` is sure to have run, with no write to `original` since.

    In `b = a; print(b == a)`, the `b` of the comparison is an alias of the `a` of the comparison.
    """
    if not isinstance(alias, ast.Name) or not isinstance(original, ast.Name):
        return False
    right_hand_side = variables.assigned_value(alias)
    if not isinstance(right_hand_side, ast.Name) or right_hand_side.id != original.id:
        return False

    code = variables.code
    assignment = code.statement_of(right_hand_side)
    scope_of_comparison = code.function_of(original) or code.tree
    if code.parent[assignment] is not scope_of_comparison:
        return False  # An assignment inside an `if` or a loop may not have run.
    assignment_offset = code.start(right_hand_side)
    return not _may_be_written_since(assignment_offset, original, variables)


def _may_be_written_since(offset: int, name: ast.Name, variables: Variables) -> bool:
    """Return whether a variable may be written between an offset in the source and a read of its name."""
    reading_function = variables.code.function_of(name)
    for write in variables.reaching_writes(name):
        # A write in another function can run at any time, wherever it stands.
        is_in_other_function = variables.code.function_of(write.node) is not reading_function
        if write.offset >= offset or is_in_other_function:
            return True
    return False
