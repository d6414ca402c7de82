"""The small changes that one step of a script allows: a constant, an operator, a sign, or leaving it out."""

import ast
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from site_gen.analysis.code import Code, callee_name, names_in

OPERATOR = re.compile(rb"#.*|(\*\*|//|<<|>>|[<>=!]=|[-+*/%&|^<>]|and|or|not in|is not|in|is)")
PAIRS = [("+", "-"), ("*", "/"), ("//", "%"), ("&", "|"), ("<<", ">>"), ("<", ">"), ("<=", ">=")]
PAIRS += [("==", "!="), ("and", "or"), ("in", "not in"), ("is", "is not"), ("any", "all"), ("std", "var")]
PAIRS += [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("sin", "cos"), ("zeros", "ones")]
SWAPS = dict(PAIRS) | {second: first for first, second in PAIRS} | {"**": "*", "^": "|", "mean": "sum"}
DROPPABLE = {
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
LEFT_ALONE = re.compile(
    r"seed|random_state|default_rng|RandomState|^(?:axis|dtype|print)$|^assert|^Random$|SEED"
)
SHAPES = {"zeros", "ones", "empty", "eye", "reshape"}


@dataclass(frozen=True)
class Mutation:
    """A replacement of the source between two byte offsets."""

    start: int
    end: int
    text: str  # The text that replaces the source from `start` to `end`.

    def applied_to(self, source: bytes) -> bytes:
        """Return the changed source. Line numbers are preserved, since they identify the checks."""
        breaks = b"\n" * source.count(b"\n", self.start, self.end)
        return source[: self.start] + self.text.encode() + breaks + source[self.end :]


# Each mutation has a penalty from 0 up, which is higher if it is less likely to change a result without a
# crash.
Changes = Iterator[tuple[Mutation, float]]


def changes_in(
    step: ast.AST, code: Code, spared: Collection[ast.AST], restated: Collection[ast.AST]
) -> Changes:
    """Yield each mutation of a statement or expression, with its penalty.

    Nothing inside a `spared` node is mutated. A `restated` node is not mutated itself, but its children may
    be.
    """

    def may_change(node: ast.AST) -> bool:
        return node not in spared and not _is_left_alone(node)

    if not all(map(may_change, [step, *code.ancestors(step)])):
        return
    is_restated = step in restated or any(value in restated for value in _values_of(step))
    if _is_update(step) and not is_restated and not any(node in spared for node in ast.walk(step)):
        omission = Mutation(code.start(step), code.end(step), "pass")
        yield omission, 0.5
    value = _negatable(step)
    if value and may_change(value) and not is_restated:
        negation = Mutation(code.start(value), code.start(value), "-")
        negation_penalty = 1.5 if isinstance(value, ast.BinOp) else 2.5
        yield negation, negation_penalty
    queue = deque([(step, 0.0)])
    while queue:
        node, penalty = queue.popleft()
        if node not in restated:
            for change, own_penalty in _changes_at(node, code):
                yield change, own_penalty + penalty
        for child in filter(may_change, ast.iter_child_nodes(node)):
            queue.append((child, penalty + _penalty_within(node, child)))


def _changes_at(node: ast.AST, code: Code) -> Changes:
    """Yield each mutation of this node itself, not of its children, with its penalty."""
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            yield from _other_operator(left, right, code)
        case ast.Compare(left, _, [right, *_]) | ast.BoolOp(_, [left, right, *_]):
            yield from _other_operator(left, right, code)
        case ast.UnaryOp(ast.USub() | ast.Invert() | ast.Not() as sign):
            length = len("not") if isinstance(sign, ast.Not) else 1
            yield Mutation(code.start(node), code.start(node) + length, ""), 0
        case ast.Call(function) if (word := callee_name(node)) in SWAPS:
            yield Mutation(code.end(function) - len(word), code.end(function), SWAPS[word]), 0.5
        case ast.Call(function, [_], []) if callee_name(node) in DROPPABLE:
            yield Mutation(code.start(function), code.end(function), ""), 1
        case ast.Attribute(attr="T"):
            yield Mutation(code.end(node) - len(".T"), code.end(node), ""), 3
        case ast.Constant(value):
            is_count = callee_name(code.parent[node]) == "range"
            for other, penalty in _other_values(value, is_count):
                yield Mutation(code.start(node), code.end(node), ascii(other)), penalty


def _other_operator(left: ast.AST, right: ast.AST, code: Code) -> Changes:
    """Yield the mutation that swaps the operator between two operands, such as `+` for `-`."""
    for match in OPERATOR.finditer(code.source, code.end(left), code.start(right)):
        if not match[1]:
            continue  # The match is a comment.
        operator = match[1].decode()
        penalty = 0 if operator in ("+", "-") else 0.5
        yield Mutation(match.start(), match.end(), SWAPS[operator]), penalty


def _other_values(value: object, is_count: bool) -> list[tuple[object, float]]:
    """Return the values that may replace a constant, each with its penalty.

    `is_count` says that the constant is an argument of `range`. An integer never grows much, since it may be
    the size of an array.
    """
    match value:
        case bool():
            return [(not value, 3)]
        case 0:
            return [(1 if isinstance(value, int) else 1.0, 1)]
        case int() if is_count and value > 3:
            return [(1, 0), (value // 2, 2)]
        case int():
            return [(value // 2, 1.5), (value + 1, 2), (-value, 3)]
        case float():
            # Twelve digits leave out the rounding error, which would show in the report.
            tenfold = float(f"{value * 10:.12g}")
            tenth = float(f"{value / 10:.12g}")
            return [(tenfold, 1), (-value, 1.5), (tenth, 2)]
        case str() if value:
            first_half = value[: len(value) // 2]
            return [(first_half, 6)]
    return []


def _values_of(step: ast.AST) -> list[ast.expr]:
    """Return what a statement assigns, returns or hands to a call, apart from plain names."""
    match step:
        case ast.Expr(ast.Call(args=values)):
            return [value for value in values if not isinstance(value, ast.Name)]
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Return() if step.value:
            return [] if isinstance(step.value, ast.Name) else [step.value]
    return []


def _negatable(step: ast.AST) -> ast.expr | None:
    """Return the call, subscript or binary operation that a statement assigns or returns, or None."""
    match step:
        case (
            ast.Assign([ast.Name() | ast.Subscript()], value) | ast.AnnAssign(value=value) | ast.Return(value)
        ):
            return value if isinstance(value, ast.Call | ast.Subscript | ast.BinOp) else None
    return None


def _is_update(step: ast.AST) -> bool:
    """Return whether the script can go on without this statement, since it introduces no name."""
    match step:
        case ast.Assign([ast.Name(name)], value):
            return any(used.id == name for used in names_in(value))
        case ast.AugAssign() | ast.Assign([ast.Subscript()]) | ast.Expr(ast.Call()):
            return True
    return False


def _is_left_alone(node: ast.AST) -> bool:
    """Return whether a node is never mutated, as for seeds, axes, prints, assertions and f-strings."""
    match node:
        case ast.keyword(str(word)) | ast.Assign([ast.Name(word)]):
            return bool(LEFT_ALONE.search(word))
        case ast.Expr(value):
            return isinstance(value, ast.Constant) or _is_left_alone(value)
        case ast.Assert() | ast.Raise() | ast.JoinedStr():
            return True
    return bool(LEFT_ALONE.search(callee_name(node)))


def _penalty_within(node: ast.AST, child: ast.AST) -> float:
    """Return the extra penalty for mutating a child. Another index or shape tends to end in a crash."""
    is_index = isinstance(node, ast.Subscript) and child is node.slice
    if is_index:
        return 2
    is_shape = callee_name(node) in SHAPES or getattr(node, "arg", "") == "size"
    return 2 if is_shape else 0.1
