"""The small changes that one step of a script allows: a constant, an operator, a sign, or leaving it out."""

import ast
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from site_gen.analysis.code import Code, callee_name, names_in

# This matches a binary operator, such as "**" or "not in". It also matches a comment, so that nothing in it
# is taken for an operator.
OPERATOR_OR_COMMENT = re.compile(
    rb"#.*|(?P<operator>\*\*|//|<<|>>|[<>=!]=|[-+*/%&|^<>]|and|or|not in|is not|in|is)"
)
OPPOSITE_PAIRS = [
    ("+", "-"),
    ("*", "/"),
    ("//", "%"),
    ("&", "|"),
    ("<<", ">>"),
    ("<", ">"),
    ("<=", ">="),
    ("==", "!="),
    ("and", "or"),
    ("in", "not in"),
    ("is", "is not"),
    ("any", "all"),
    ("std", "var"),
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("sin", "cos"),
    ("zeros", "ones"),
]
# This has the replacement of each operator or function name. Opposites replace each other.
REPLACEMENTS = {"**": "*", "^": "|", "mean": "sum"}
REPLACEMENTS |= dict(OPPOSITE_PAIRS)
REPLACEMENTS |= {second: first for first, second in OPPOSITE_PAIRS}
REMOVABLE_OPERATORS: dict[type, str] = {ast.Not: "not", ast.USub: "-", ast.Invert: "~"}
REMOVABLE_FUNCTIONS = {
    "abs",
    "sqrt",
    "exp",
    "log",
    "tanh",
    "sign",
    "sorted",
    "sort",
    "reversed",
    "set",
    "cumsum",
    "inv",
}
# Another seed is no mistake in the computation, and another axis or type mostly ends in a crash.
# This matches the names of such variables, keywords and functions, as in "rng_seed", "axis" or
# "assert_equal".
NEVER_MUTATED_NAME = re.compile(
    r"seed|random_state|default_rng|RandomState|^(?:axis|dtype|print)$|^assert|^Random$|SEED"
)
SHAPE_FUNCTIONS = {"zeros", "ones", "empty", "eye", "reshape"}

# Trying mutations with low penalties first finds a failing check sooner.
OMISSION_PENALTY = 0.5
SWAP_PENALTY = 0.5
PLUS_MINUS_SWAP_PENALTY = 0
REMOVED_OPERATOR_PENALTY = 0
REMOVED_CALL_PENALTY = 1
REMOVED_TRANSPOSE_PENALTY = 3
NEGATED_FIRST_OPERAND_PENALTY = 1.5
NEGATED_VALUE_PENALTY = 2.5
INDEX_OR_SHAPE_PENALTY = 2
NESTING_PENALTY = 0.1


@dataclass(frozen=True)
class Mutation:
    """A replacement of the source between two byte offsets."""

    start: int
    end: int
    text: str  # The text that replaces the source from `start` to `end`.

    def applied_to(self, source: bytes) -> bytes:
        """Return the changed source. Line numbers are preserved, since they identify the checks."""
        removed_line_breaks = b"\n" * source.count(b"\n", self.start, self.end)
        return source[: self.start] + self.text.encode() + removed_line_breaks + source[self.end :]


# Each mutation has a penalty from 0 up, which is higher if it is less likely to change a result without a
# crash.
PenalizedMutations = Iterator[tuple[Mutation, float]]


def mutations_of_step(
    step: ast.AST, code: Code, condition_parts: Collection[ast.AST], restated_nodes: Collection[ast.AST]
) -> PenalizedMutations:
    """Yield each mutation of a step, with a penalty that is higher the less promising the mutation is.

    A step is a statement or expression that a check depends on. Take the step `y = a * 2` and the check
    `y == a * 2`. The check's own nodes are the `condition_parts`, which must stay as they are. The step's
    `a * 2` is among the `restated_nodes`: the check has a copy of it, so changing it would prove nothing.
    """
    step_and_ancestors = [step, *code.ancestors(step)]
    if not all(_may_mutate(node, condition_parts) for node in step_and_ancestors):
        return

    # Leaving out or negating a step also changes the values that it computes, so none may be restated.
    step_and_values = [step, *_values_computed_by(step)]
    if not any(node in restated_nodes for node in step_and_values):
        yield from _mutations_of_whole_step(step, code, condition_parts)

    for node, nesting_penalty in _mutable_nodes(step, condition_parts):
        if node not in restated_nodes:
            for mutation, penalty in _mutations_of_node(node, code):
                yield mutation, penalty + nesting_penalty


def _may_mutate(node: ast.AST, condition_parts: Collection[ast.AST]) -> bool:
    """Return whether a node is neither a part of the check's condition nor of a kind that is left alone."""
    return node not in condition_parts and not _is_never_mutated(node)


def _mutations_of_whole_step(
    step: ast.AST, code: Code, condition_parts: Collection[ast.AST]
) -> PenalizedMutations:
    """Yield the mutations that leave a statement out or negate its value, each with its penalty.

    `x += 1` becomes `pass`, and `y = f(x)` becomes `y = -f(x)`. `condition_parts` are the nodes of the
    audited check itself. A statement that contains one is not left out, since that would alter the check.
    """
    contains_condition = any(node in condition_parts for node in ast.walk(step))
    if _can_be_left_out(step) and not contains_condition:
        yield _replace_node(step, "pass", code), OMISSION_PENALTY

    value = _negatable_value(step)
    if value and _may_mutate(value, condition_parts):
        # In an operation, the minus sign negates only the first operand: `a + b` becomes `-a + b`.
        penalty = NEGATED_FIRST_OPERAND_PENALTY if isinstance(value, ast.BinOp) else NEGATED_VALUE_PENALTY
        value_start = code.start(value)
        yield Mutation(value_start, value_start, "-"), penalty


def _mutable_nodes(step: ast.AST, condition_parts: Collection[ast.AST]) -> Iterator[tuple[ast.AST, float]]:
    """Yield a step and the nodes in it that may be mutated, breadth first.

    Each comes with a penalty for its position, which grows with every level of nesting.
    """
    queue = deque([(step, 0.0)])
    while queue:
        node, penalty = queue.popleft()
        yield node, penalty
        for child in ast.iter_child_nodes(node):
            if _may_mutate(child, condition_parts):
                queue.append((child, penalty + _penalty_within(node, child)))


def _mutations_of_node(node: ast.AST, code: Code) -> PenalizedMutations:
    """Yield each mutation of this node itself, not of its children, with its penalty."""
    match node:
        case ast.BinOp():  # `a + b`
            yield from _operator_swaps(node.left, node.right, code)
        case ast.AugAssign():  # `a += b`
            yield from _operator_swaps(node.target, node.value, code)
        case ast.Compare():  # `a < b`
            yield from _operator_swaps(node.left, node.comparators[0], code)
        case ast.BoolOp():  # `a and b`
            yield from _operator_swaps(node.values[0], node.values[1], code)
        case ast.UnaryOp() if type(node.op) in REMOVABLE_OPERATORS:  # `not a`
            operator_text = REMOVABLE_OPERATORS[type(node.op)]
            yield _remove_prefix(node, operator_text, code), REMOVED_OPERATOR_PENALTY
        case ast.Attribute(attr="T"):  # `matrix.T`
            yield _replace_suffix(node, ".T", "", code), REMOVED_TRANSPOSE_PENALTY
        case ast.Call():
            yield from _mutations_of_call(node, code)
        case ast.Constant():
            yield from _mutations_of_constant(node, code)


def _mutations_of_call(call: ast.Call, code: Code) -> PenalizedMutations:
    """Yield the mutation that swaps the called function for another, or that removes it, if either fits."""
    name = callee_name(call)
    has_single_argument = len(call.args) == 1 and not call.keywords
    if name in REPLACEMENTS:  # `np.min(x)` becomes `np.max(x)`.
        yield _replace_suffix(call.func, name, REPLACEMENTS[name], code), SWAP_PENALTY
    elif name in REMOVABLE_FUNCTIONS and has_single_argument:  # `np.sqrt(x)` becomes `(x)`.
        yield _replace_node(call.func, "", code), REMOVED_CALL_PENALTY


def _mutations_of_constant(constant: ast.Constant, code: Code) -> PenalizedMutations:
    """Yield each mutation that gives a constant another value, with its penalty."""
    # The 100 of `range(100)` is a special case: it is replaced by values that cut the loop short.
    is_range_argument = callee_name(code.parent[constant]) == "range"
    for new_value, penalty in _replacement_values(constant.value, is_range_argument):
        yield _replace_node(constant, ascii(new_value), code), penalty


def _replace_node(node: ast.AST, new_text: str, code: Code) -> Mutation:
    """Return the mutation that replaces all of a node's source."""
    return Mutation(code.start(node), code.end(node), new_text)


def _remove_prefix(node: ast.AST, prefix: str, code: Code) -> Mutation:
    """Return the mutation that removes the text with which a node's source starts."""
    start = code.start(node)
    return Mutation(start, start + len(prefix), "")


def _replace_suffix(node: ast.AST, suffix: str, new_text: str, code: Code) -> Mutation:
    """Return the mutation that replaces the text with which a node's source ends."""
    end = code.end(node)
    return Mutation(end - len(suffix), end, new_text)


def _operator_swaps(left: ast.AST, right: ast.AST, code: Code) -> PenalizedMutations:
    """Yield the mutation that swaps the operator between two operands, such as `+` for `-`."""
    # The syntax tree has no position for an operator, so it is looked for in the text between the operands.
    for match in OPERATOR_OR_COMMENT.finditer(code.source, code.end(left), code.start(right)):
        is_comment = match["operator"] is None
        if is_comment:
            continue
        operator = match["operator"].decode()
        penalty = PLUS_MINUS_SWAP_PENALTY if operator in ("+", "-") else SWAP_PENALTY
        yield Mutation(match.start(), match.end(), REPLACEMENTS[operator]), penalty


class _Replacement(NamedTuple):
    """A value to put in the place of a constant."""

    value: object
    penalty: float


def _replacement_values(value: object, is_range_argument: bool) -> list[_Replacement]:
    """Return the values that may replace a constant. Those with lower penalties are tried first.

    An integer is never multiplied as a float is, since it may be the size of an array.
    """
    match value:
        case bool():
            return [_Replacement(not value, penalty=3)]
        case 0:
            one = 1 if isinstance(value, int) else 1.0
            return [_Replacement(one, penalty=1)]
        case int() if is_range_argument and value >= 4:
            # A loop is cut to one round, or to half. With fewer than 4 rounds, half is at most one round.
            return [_Replacement(1, penalty=0), _Replacement(value // 2, penalty=2)]
        case int():
            return [
                _Replacement(value // 2, penalty=1.5),
                _Replacement(value + 1, penalty=2),
                _Replacement(-value, penalty=3),
            ]
        case float():
            tenfold = _without_rounding_error(value * 10)
            tenth = _without_rounding_error(value / 10)
            return [
                _Replacement(tenfold, penalty=1),
                _Replacement(-value, penalty=1.5),
                _Replacement(tenth, penalty=2),
            ]
        case str() if value:
            first_half = value[: len(value) // 2]
            return [_Replacement(first_half, penalty=6)]
    return []


def _without_rounding_error(number: float) -> float:
    """Round a number to twelve digits, so that the report shows 0.7 and not 0.7000000000000001."""
    return float(f"{number:.12g}")


def _values_computed_by(step: ast.AST) -> list[ast.expr]:
    """Return the expressions that a statement computes, and then assigns, returns or hands to a call.

    A plain name is not among them, since its value was computed elsewhere.
    """
    values: list[ast.expr] = []
    match step:
        case ast.Expr(ast.Call(args=arguments)):
            values = arguments
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Return() if step.value:
            values = [step.value]
    return [value for value in values if not isinstance(value, ast.Name)]


def _negatable_value(step: ast.AST) -> ast.expr | None:
    """Return the value of a statement before which a mutation can put a minus sign, or None.

    It is the call in `y = f(x)`, the subscript in `y[0] = x[1]`, or the operation in `return a + b`.
    """
    match step:
        case ast.Assign(targets=[ast.Name() | ast.Subscript()]) | ast.AnnAssign() | ast.Return():
            if isinstance(step.value, ast.Call | ast.Subscript | ast.BinOp):
                return step.value
    return None


def _can_be_left_out(step: ast.AST) -> bool:
    """Return whether the script can go on without this statement, since it introduces no name."""
    match step:
        case ast.Assign(targets=[ast.Name(target_name)], value=value):
            # An assignment that reads its own target, as `x = x + 1` does, changes an existing variable.
            return any(name_node.id == target_name for name_node in names_in(value))
        case ast.AugAssign() | ast.Assign(targets=[ast.Subscript()]) | ast.Expr(ast.Call()):
            return True  # Examples are `x += 1`, `x[0] = 1` and `x.sort()`.
    return False


def _is_never_mutated(node: ast.AST) -> bool:
    """Return whether a node is of a kind that mutations leave alone.

    Examples are `seed = 1`, `axis=0`, `print(x)`, assertions and f-strings.
    """
    match node:
        case ast.keyword(arg=str(name)) | ast.Assign(targets=[ast.Name(name)]):
            return bool(NEVER_MUTATED_NAME.search(name))
        case ast.Call():
            return bool(NEVER_MUTATED_NAME.search(callee_name(node)))
        case ast.Expr(ast.Constant()):  # This is a docstring, or another statement without effect.
            return True
        case ast.Expr(value):
            return _is_never_mutated(value)
        case ast.Assert() | ast.Raise() | ast.JoinedStr():
            return True
    return False


def _penalty_within(node: ast.AST, child: ast.AST) -> float:
    """Return the penalty that a mutation gets for lying in this child of a node.

    It is high for an index or an array's shape, since changing those tends to end in a crash.
    """
    is_index = isinstance(node, ast.Subscript) and child is node.slice
    is_size_argument = isinstance(node, ast.keyword | ast.arg) and node.arg == "size"
    is_shape = callee_name(node) in SHAPE_FUNCTIONS or is_size_argument
    if is_index or is_shape:
        return INDEX_OR_SHAPE_PENALTY
    return NESTING_PENALTY
