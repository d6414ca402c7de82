"""The code that a condition merely says again, so that a change to it fails the check and proves nothing.

Each expression gets a fingerprint. Names and the script's own functions are followed, `+ - * /` are worked
out modulo a prime, and every other operation is hashed. So `h / C` and `f(X)` have the same fingerprint
after `h = C * f(X)`. The method is known as polynomial identity testing.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import sha256
from math import isfinite

from site_gen.analysis.code import callee_name, is_literal, results_of
from site_gen.analysis.variables import Calls, Variables, Write

PRIME = 2**127 - 1
DEPTH, CALL_DEPTH = 100, 3  # An expression is followed through so many nodes, and so many nested calls.

KEEP_VALUE = {"copy", "deepcopy", "array", "asarray", "float", "list", "tuple", "tolist", "item"}
OPERATORS: dict[str, type] = {"add": ast.Add, "subtract": ast.Sub, "multiply": ast.Mult, "divide": ast.Div}
OPERATORS |= {"dot": ast.MatMult, "matmul": ast.MatMult, "power": ast.Pow, "pow": ast.Pow}
NEVER_NEGATIVE = {"len", "abs", "fabs", "absolute", "norm", "sqrt", "square", "exp", "std", "var", "hypot"}
NEVER_NEGATIVE |= {"count", "count_nonzero"}
KEEP_SIGN = {"sum", "mean", "median", "min", "max", "int", "round"}


@dataclass(frozen=True)
class Expression:
    """A symbolic value. Expressions with the same `fingerprint` are taken to be algebraically equal."""

    fingerprint: int
    nodes: frozenset[ast.AST] = frozenset()  # The nodes of the script that compute the value.
    is_number: bool = False  # Only numbers and arithmetic go into the value.
    is_literal: bool = False  # The expression is one literal, or a name for one.
    is_never_negative: bool = False
    has_sum: bool = False


class Restatements:
    """A finder for the code that a condition repeats, which must therefore not be mutated."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self.code = variables, variables.code
        self._expressions: dict[object, Expression] = {}
        # A node has one expression for each call of its function.
        self._expressions_at: dict[ast.AST, list[Expression]] = defaultdict(list)
        self._depth = 0

    def among(self, tests: list[ast.AST], steps: Iterable[ast.AST]) -> set[ast.AST]:
        """Return the nodes that belong to one copy of an expression, or that make a test true by design."""
        nodes: set[ast.AST] = set()
        for root in (*steps, *tests):
            nodes |= self._expression(root, {}).nodes
        expressions: list[Expression] = []
        for node in nodes:
            if isinstance(node, ast.expr):
                expressions += self._expressions_at[node]
        literals = {0} | {each.fingerprint for each in expressions if each.is_literal}
        copies_by_fingerprint: dict[int, list[Expression]] = defaultdict(list)
        for expression in expressions:
            if not expression.is_literal:
                copies_by_fingerprint[expression.fingerprint].append(expression)

        restated: set[ast.AST] = set()
        for test in tests:
            restated.update(*(expression.nodes for expression in self._signs_tested(test)))
        for fingerprint, copies in copies_by_fingerprint.items():
            if fingerprint in literals:  # The results cancel, as in `p + q` after `q = 1 - p`.
                restated.update(*(copy.nodes for copy in copies if not copy.is_number))
            restated |= _unshared_nodes(copies)
        return restated

    def _signs_tested(self, test: ast.AST) -> Iterator[Expression]:
        """Yield each expression whose sign is tested although it is never negative, as in `len(x) >= 0`."""
        for node in ast.walk(test):
            match node:
                case ast.Compare(high, [ast.Gt() | ast.GtE() as sign], [low]) | ast.Compare(
                    low, [ast.Lt() | ast.LtE() as sign], [high]
                ):
                    bound = self._expression(low, {})
                    tested = self._expression(high, {})
                    allows_zero = bound.fingerprint == 0 and isinstance(sign, ast.GtE | ast.LtE)
                    is_bound_low = allows_zero or not bound.is_never_negative
                    if tested.is_never_negative and bound.is_literal and is_bound_low:
                        yield tested

    def _expression(self, node: ast.AST, calls: Calls) -> Expression:
        """Return the symbolic value of a node during these calls, and cache it."""
        key = (node, *calls.values())
        if key in self._expressions:
            return self._expressions[key]
        # This opaque value is the answer if the way leads back here, or too far.
        expression = _hashed(id(node))
        self._expressions[key] = expression
        if self._depth < DEPTH:
            self._depth += 1
            expression = self._worked_out(node, calls)
            self._depth -= 1
        expression = replace(expression, nodes=expression.nodes | {node})
        self._expressions[key] = expression
        self._expressions_at[node].append(expression)
        return expression

    def _worked_out(self, node: ast.AST, calls: Calls) -> Expression:
        """Compute the symbolic value of a node from those of its parts."""
        match node:
            case ast.Constant(value):
                return _of_constant(value)
            case ast.Name():
                return self._of_name(node, calls)
            case ast.UnaryOp(ast.USub(), operand):
                negated = self._expression(operand, calls)
                return replace(negated, fingerprint=-negated.fingerprint % PRIME, is_never_negative=False)
            case ast.BinOp(left, operator, right):
                return _combined(
                    type(operator), self._expression(left, calls), self._expression(right, calls)
                )
            case ast.Call():
                return self._of_call(node, calls)
            case ast.Subscript(ast.Attribute(owner, "shape"), index):
                length = _hashed("shape", self._expression(owner, calls), self._expression(index, calls))
                return replace(length, is_never_negative=True)
        attribute = getattr(node, "attr", None)
        keyword = getattr(node, "arg", None)
        children = list(ast.iter_child_nodes(node))
        # A child without fields is an operator, such as `ast.Lt`, or a context, such as `ast.Load`.
        operators = [type(child) for child in children if not child._fields]
        operands = [self._expression(child, calls) for child in children if child._fields]
        opaque = _hashed((type(node), attribute, keyword, operators), *operands)
        return replace(opaque, is_literal=is_literal(node), is_never_negative=attribute in ("size", "ndim"))

    def _of_name(self, name: ast.Name, calls: Calls) -> Expression:
        """Return the symbolic value of a name, which is opaque unless its assignment can be followed."""
        if passed := self.variables.argument_for(name, calls):
            argument, outer_calls = passed
            return self._expression(argument, outer_calls)
        if isinstance(name.ctx, ast.Load):
            writes = self.variables.sources(name)
            writers = [write.node for write in writes]
        elif isinstance(self.code.parent[name], ast.comprehension):
            writes = []
            writers = [self.code.parent[name]]
        else:
            return _hashed(id(name))
        match writers:
            case [ast.For(ast.Name(), items) | ast.comprehension(ast.Name(), items)]:
                return _hashed("item", self._expression(items, calls))
        assigned = self._after_updates(writes, calls)
        return assigned or _hashed((name.id, [id(write) for write in writes]))

    def _after_updates(self, writes: list[Write], calls: Calls) -> Expression | None:
        """Return the value after an assignment and updates such as `h *= C` in its block, or else None."""
        if not writes or not writes[0].value:
            return None
        block = self.code.block_of(writes[0].node)
        updates = []
        for write in writes[1:]:
            update = write.node
            if not isinstance(update, ast.AugAssign):
                return None
            if not isinstance(update.target, ast.Name) or update not in block:
                return None
            updates.append(update)
        expression = self._expression(writes[0].value, calls)
        for update in updates:
            expression = _combined(type(update.op), expression, self._expression(update.value, calls))
        return replace(expression, nodes=expression.nodes.union(updates))

    def _of_call(self, call: ast.Call, calls: Calls) -> Expression:
        """Return the symbolic value of a call, following the script's own functions where possible."""
        operands = [self._expression(argument, calls) for argument in (*call.args, *call.keywords)]
        function = self.variables.callee(call)
        may_follow = function not in calls and len(calls) < CALL_DEPTH
        if function and may_follow and len(results_of(function)) == 1:
            [returned] = results_of(function)
            result = self._expression(returned, calls | {function: call})
            # A function with a loop gives a result in which its arguments do not show.
            if all(operand.nodes <= result.nodes for operand in operands[: len(call.args)]):
                return result
        if isinstance(call.func, ast.Attribute) and not self.variables.is_imported(call.func):
            operands.insert(0, self._expression(call.func.value, calls))  # `x.sum()` is `np.sum(x)`.
        name = callee_name(call)
        if function or not name:
            return _hashed("call", self._expression(call.func, calls), *operands)
        if name in KEEP_VALUE and len(operands) == 1:
            return operands[0]
        if name in OPERATORS and len(operands) == 2:
            return _combined(OPERATORS[name], *operands)
        keeps_sign = name in KEEP_SIGN and bool(operands) and operands[0].is_never_negative
        return replace(_hashed(name, *operands), is_never_negative=name in NEVER_NEGATIVE or keeps_sign)


def _unshared_nodes(copies: list[Expression]) -> frozenset[ast.AST]:
    """Return the nodes that belong to some copies of an expression, but not to all.

    A change to what all copies share moves them all. A name and its value are not two copies.
    """
    outermost = []
    for copy in copies:
        if not any(copy.nodes < other.nodes for other in copies):
            outermost.append(copy.nodes)
    return frozenset.union(*outermost) - frozenset.intersection(*outermost)


def _of_constant(value: object) -> Expression:
    """Return the symbolic value of a constant. That of a finite number is its residue modulo the prime."""
    if isinstance(value, int):
        fraction = Fraction(value)
    elif isinstance(value, float) and isfinite(value):
        fraction = Fraction(str(value))  # 0.1 is then exactly a tenth.
    else:
        return replace(_hashed(value), is_number=True, is_literal=True)
    residue = fraction.numerator * pow(fraction.denominator, -1, PRIME) % PRIME
    return Expression(residue, is_number=True, is_literal=True, is_never_negative=True)


def _hashed(operation: object, *operands: Expression) -> Expression:
    """Return an opaque symbolic value, whose fingerprint is a hash of an operation and its operands."""
    text = ascii((operation, [operand.fingerprint for operand in operands]))
    nodes = frozenset[ast.AST]().union(*(operand.nodes for operand in operands))
    return Expression(int.from_bytes(sha256(text.encode()).digest()) % PRIME, nodes)


def _combined(operator: type, left: Expression, right: Expression) -> Expression:
    """Return the symbolic value of a binary operation.

    The square of a sum is not multiplied out, since a central difference would then restate a derivative.
    """
    a, b = left.fingerprint, right.fingerprint
    results: dict[type, int] = {ast.Add: a + b, ast.Sub: a - b, ast.Mult: a * b}
    if operator is ast.Div and b:
        results[operator] = a * pow(b, -1, PRIME)  # This power is the inverse of b modulo the prime.
    if operator is ast.Pow and b == 2 and not left.has_sum:
        return _combined(ast.Mult, left, replace(left, nodes=right.nodes))
    if operator not in results:
        is_square = operator is ast.Pow and right.is_literal and b in (2, 4)
        return replace(_hashed(operator, left, right), is_never_negative=is_square)
    keeps_sign = operator is not ast.Sub and left.is_never_negative and right.is_never_negative
    return Expression(
        results[operator] % PRIME,
        left.nodes | right.nodes,
        is_number=left.is_number and right.is_number,
        is_never_negative=keeps_sign or (operator is ast.Mult and a == b),
        has_sum=operator in (ast.Add, ast.Sub) or left.has_sum or right.has_sum,
    )
