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

from site_gen.analysis.code import Function, callee_name, is_literal, returned_expressions
from site_gen.analysis.variables import ActiveCalls, Variables, Write

PRIME = 2**127 - 1
MAX_DEPTH = 100  # An expression is followed through so many nodes.
MAX_CALL_DEPTH = 3  # An expression is followed through so many nested calls.

VALUE_PRESERVING_FUNCTIONS = {
    "copy",
    "deepcopy",
    "array",
    "asarray",
    "float",
    "list",
    "tuple",
    "tolist",
    "item",
}
OPERATOR_BY_FUNCTION: dict[str, type] = {
    "add": ast.Add,
    "subtract": ast.Sub,
    "multiply": ast.Mult,
    "divide": ast.Div,
    "dot": ast.MatMult,
    "matmul": ast.MatMult,
    "power": ast.Pow,
    "pow": ast.Pow,
}
NON_NEGATIVE_FUNCTIONS = {
    "len",
    "abs",
    "fabs",
    "absolute",
    "norm",
    "sqrt",
    "square",
    "exp",
    "std",
    "var",
    "hypot",
    "count",
    "count_nonzero",
}
SIGN_PRESERVING_FUNCTIONS = {"sum", "mean", "median", "min", "max", "int", "round"}


@dataclass(frozen=True)
class Expression:
    """A symbolic value. Expressions with the same `fingerprint` are taken to be algebraically equal."""

    fingerprint: int
    nodes: frozenset[ast.AST] = frozenset()  # The nodes of the script that compute the value.
    is_constant: bool = False  # Only constants and arithmetic go into the value.
    is_literal: bool = False  # The expression is one literal, or a name for one.
    is_never_negative: bool = False
    is_negative_literal: bool = False  # The expression is a number such as -1, or a name for one.
    has_sum: bool = False


class Restatements:
    """A finder for the code that a condition repeats, which must therefore not be mutated."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.code = variables.code
        self._expression_cache: dict[tuple[ast.AST, ...], Expression] = {}
        # A node inside a function can have several symbolic values, one for each call of that function.
        self._expressions_by_node: dict[ast.AST, list[Expression]] = defaultdict(list)
        self._recursion_depth = 0

    def restated_nodes(self, tests: list[ast.AST], steps: Iterable[ast.AST]) -> set[ast.AST]:
        """Return the nodes whose mutation would fail a condition, but prove nothing about it.

        `tests` are the condition's expressions, and `steps` the code that they depend on.
        """
        expressions = self._expressions_behind([*steps, *tests])
        restated_nodes = _repeated_or_cancelling_nodes(expressions)
        for test in tests:
            restated_nodes |= _nodes_of(self._needless_sign_tests(test))
        return restated_nodes

    def _expressions_behind(self, roots: list[ast.AST]) -> list[Expression]:
        """Return the symbolic values of all expressions that go into computing these nodes."""
        root_values = [self._evaluate(root, calls={}) for root in roots]
        expressions: list[Expression] = []
        for node in _nodes_of(root_values):
            if isinstance(node, ast.expr):
                expressions += self._expressions_by_node[node]
        return expressions

    def _needless_sign_tests(self, test: ast.AST) -> Iterator[Expression]:
        """Yield each expression whose sign is tested although it is never negative, as in `len(x) >= 0`."""
        for node in ast.walk(test):
            match node:
                case ast.Compare(left, [ast.Gt() | ast.GtE() as comparison], [right]):
                    greater_side, lesser_side = left, right
                case ast.Compare(left, [ast.Lt() | ast.LtE() as comparison], [right]):
                    greater_side, lesser_side = right, left
                case _:
                    continue
            allows_equality = isinstance(comparison, ast.GtE | ast.LtE)
            bound = self._evaluate(lesser_side, calls={})
            expression = self._evaluate(greater_side, calls={})
            if _is_always_above(expression, bound, allows_equality):
                yield expression

    def _evaluate(self, node: ast.AST, calls: ActiveCalls) -> Expression:
        """Return the symbolic value of a node during these calls, and cache it."""
        cache_key = (node, *calls.values())
        if cache_key in self._expression_cache:
            return self._expression_cache[cache_key]

        # A placeholder that equals no other value is cached first, which ends the recursion if the node
        # depends on itself.
        placeholder = _opaque_value(id(node))
        self._expression_cache[cache_key] = placeholder
        if self._recursion_depth < MAX_DEPTH:
            self._recursion_depth += 1
            expression = self._evaluate_uncached(node, calls)
            self._recursion_depth -= 1
        else:  # The node lies too deep to be followed, and stays opaque.
            expression = placeholder

        expression = replace(expression, nodes=expression.nodes | {node})
        self._expression_cache[cache_key] = expression
        self._expressions_by_node[node].append(expression)
        return expression

    def _evaluate_uncached(self, node: ast.AST, calls: ActiveCalls) -> Expression:
        """Compute the symbolic value of a node from those of its parts."""
        match node:
            case ast.Constant(value):
                return _evaluate_constant(value)
            case ast.Name():
                return self._evaluate_name(node, calls)
            case ast.UnaryOp(ast.USub(), operand):
                return _negate(self._evaluate(operand, calls))
            case ast.BinOp(left, operator, right):
                left_value = self._evaluate(left, calls)
                right_value = self._evaluate(right, calls)
                return _evaluate_binary(type(operator), left_value, right_value)
            case ast.Call():
                return self._evaluate_call(node, calls)
            case ast.Subscript(ast.Attribute(array, "shape"), axis):  # `array.shape[axis]`
                length = _opaque_value("shape", self._evaluate(array, calls), self._evaluate(axis, calls))
                return replace(length, is_never_negative=True)
        return self._evaluate_as_opaque(node, calls)

    def _evaluate_as_opaque(self, node: ast.AST, calls: ActiveCalls) -> Expression:
        """Return a symbolic value that is a hash of a node's type, names, operators and operands."""
        operators = []
        operands = []
        for child in ast.iter_child_nodes(node):
            # An operator such as `ast.Lt`, or a context such as `ast.Load`, has no fields to evaluate.
            is_operator_or_context = not child._fields
            if is_operator_or_context:
                operators.append(type(child))
            else:
                operands.append(self._evaluate(child, calls))

        # The name in `x.name` or `f(name=1)` is a string, which the loop above has not seen.
        attribute_name = getattr(node, "attr", None)
        keyword_name = getattr(node, "arg", None)
        operation = (type(node), attribute_name, keyword_name, operators)
        expression = _opaque_value(operation, *operands)
        is_size_of_array = attribute_name in ("size", "ndim")
        return replace(expression, is_literal=is_literal(node), is_never_negative=is_size_of_array)

    def _evaluate_name(self, name: ast.Name, calls: ActiveCalls) -> Expression:
        """Return the symbolic value of a name, which is opaque unless its assignment can be followed."""
        argument = self.variables.argument_for(name, calls)
        if argument:
            return self._evaluate(argument.expression, argument.outer_calls)
        if isinstance(name.ctx, ast.Store | ast.Del):
            return self._evaluate_target(name, calls)

        writes = self.variables.reaching_writes(name)
        writing_nodes = [write.node for write in writes]
        match writing_nodes:  # The only write may be that of a loop, as in `for name in items`.
            case [ast.For(target=ast.Name()) | ast.comprehension(target=ast.Name()) as loop]:
                return self._evaluate_loop_variable(loop, calls)

        value_after_writes = self._evaluate_writes(writes, calls)
        if value_after_writes:
            return value_after_writes
        # We cannot follow the writes, but two uses of a name are still equal if the same writes reach them.
        write_ids = [id(write) for write in writes]
        return _opaque_value((name.id, write_ids))

    def _evaluate_target(self, name: ast.Name, calls: ActiveCalls) -> Expression:
        """Return the symbolic value of a name at the place where it is assigned or deleted."""
        parent = self.code.parent[name]
        if isinstance(parent, ast.comprehension):  # The name is the `x` of `[... for x in items]`.
            return self._evaluate_loop_variable(parent, calls)
        return _opaque_value(id(name))  # With the node's id in its hash, this value equals no other.

    def _evaluate_loop_variable(self, loop: ast.For | ast.comprehension, calls: ActiveCalls) -> Expression:
        """Return the symbolic value of a loop's variable, which is equal in all loops over the same items."""
        items = self._evaluate(loop.iter, calls)
        return _opaque_value("item", items)

    def _evaluate_writes(self, writes: list[Write], calls: ActiveCalls) -> Expression | None:
        """Return a variable's symbolic value after these writes, or None if they cannot be followed.

        They can be if they are one assignment, and then only updates such as `h *= C` in the same block.
        """
        if not writes:
            return None
        assignment, *later_writes = writes
        if not assignment.value:
            return None

        block = self.code.block_of(assignment.node)
        updates = []
        for write in later_writes:
            match write.node:
                case ast.AugAssign(target=ast.Name()) as update if update in block:
                    updates.append(update)
                case _:
                    return None

        expression = self._evaluate(assignment.value, calls)
        for update in updates:
            operand = self._evaluate(update.value, calls)
            expression = _evaluate_binary(type(update.op), expression, operand)
        return replace(expression, nodes=expression.nodes.union(updates))

    def _evaluate_call(self, call: ast.Call, calls: ActiveCalls) -> Expression:
        """Return the symbolic value of a call, following the script's own functions where possible."""
        positional_operands = [self._evaluate(argument, calls) for argument in call.args]
        keyword_operands = [self._evaluate(keyword, calls) for keyword in call.keywords]
        script_function = self.variables.called_function(call)
        if script_function:
            result = self._evaluate_result(script_function, call, calls)
            # A result is usable only if we have traced it back to every positional argument, which fails
            # if the function computes it in a loop, for example.
            if result and result.nodes.issuperset(_nodes_of(positional_operands)):
                return result

        operands = positional_operands + keyword_operands
        if isinstance(call.func, ast.Attribute) and not self.variables.is_imported(call.func):
            receiver = self._evaluate(call.func.value, calls)
            operands.insert(0, receiver)  # This makes `x.sum()` equal to `np.sum(x)`.
        function_name = callee_name(call)
        if function_name and not script_function:
            return _evaluate_library_call(function_name, operands)
        # The function is one of the script's that we could not follow, or has no name, as in `fs[0](x)`.
        return _opaque_value("call", self._evaluate(call.func, calls), *operands)

    def _evaluate_result(self, function: Function, call: ast.Call, calls: ActiveCalls) -> Expression | None:
        """Return the symbolic value that a function of the script returns to a call.

        Return None if the call is recursive or nested too deeply, or the function has not exactly one result.
        """
        is_recursive = function in calls
        if is_recursive or len(calls) >= MAX_CALL_DEPTH:
            return None
        results = returned_expressions(function)
        if len(results) != 1:
            return None
        return self._evaluate(results[0], calls | {function: call})


def _repeated_or_cancelling_nodes(expressions: list[Expression]) -> set[ast.AST]:
    """Return the nodes of those expressions that are written twice, or whose terms cancel to a literal.

    An example of the second kind is `p + q` after `q = 1 - p`, which equals the literal 1.
    """
    literal_fingerprints = {0}  # Terms can cancel to zero even if the script has no literal 0.
    copies_by_fingerprint: dict[int, list[Expression]] = defaultdict(list)
    for expression in expressions:
        if expression.is_literal:
            literal_fingerprints.add(expression.fingerprint)
        else:
            copies_by_fingerprint[expression.fingerprint].append(expression)

    nodes: set[ast.AST] = set()
    for fingerprint, copies in copies_by_fingerprint.items():
        nodes |= _unshared_nodes(copies)
        if fingerprint in literal_fingerprints:
            # Arithmetic on constants, such as `2 - 1`, can equal a literal although nothing cancels.
            cancelling_copies = [copy for copy in copies if not copy.is_constant]
            nodes |= _nodes_of(cancelling_copies)
    return nodes


def _is_always_above(expression: Expression, bound: Expression, allows_equality: bool) -> bool:
    """Return whether an expression exceeds a literal bound by its sign alone, as in `abs(x) > -1`."""
    if not expression.is_never_negative or not bound.is_literal:
        return False
    is_bound_zero = bound.fingerprint == 0  # A small whole number is its own fingerprint.
    return bound.is_negative_literal or (is_bound_zero and allows_equality)


def _negate(operand: Expression) -> Expression:
    """Return the value of `-operand`."""
    is_positive_literal = operand.is_literal and operand.is_never_negative and operand.fingerprint != 0
    return replace(
        operand,
        fingerprint=-operand.fingerprint % PRIME,
        is_never_negative=False,
        is_negative_literal=is_positive_literal,
    )


def _unshared_nodes(copies: list[Expression]) -> frozenset[ast.AST]:
    """Return the nodes that belong to some copies of an expression, but not to all.

    The nodes that all copies share are left out, since a change there changes all copies alike.
    """
    node_sets = []
    for copy in copies:
        # After `y = f(x)`, the nodes of `f(x)` are a subset of those of `y`, and the two are only one copy.
        is_inside_another_copy = any(copy.nodes < other.nodes for other in copies)
        if not is_inside_another_copy:
            node_sets.append(copy.nodes)
    return frozenset.union(*node_sets) - frozenset.intersection(*node_sets)


def _nodes_of(expressions: Iterable[Expression]) -> frozenset[ast.AST]:
    """Return all nodes of the script that compute any of these expressions."""
    nodes: set[ast.AST] = set()
    for expression in expressions:
        nodes |= expression.nodes
    return frozenset(nodes)


def _evaluate_constant(value: object) -> Expression:
    """Return the symbolic value of a constant.

    A finite number's fingerprint is that number modulo the prime. Any other constant's is a hash.
    """
    if isinstance(value, int):
        fraction = Fraction(value)
    elif isinstance(value, float) and isfinite(value):
        fraction = Fraction(str(value))  # Read from its digits, 0.1 is exactly a tenth.
    else:
        return replace(_opaque_value(value), is_constant=True, is_literal=True)
    residue = fraction.numerator * _modular_inverse(fraction.denominator) % PRIME
    # Python parses the minus of `-1` as an operator, so the constant itself is never negative.
    return Expression(residue, is_constant=True, is_literal=True, is_never_negative=True)


def _evaluate_library_call(function_name: str, operands: list[Expression]) -> Expression:
    """Return the symbolic value of a call of a library's function, which is known only by its name."""
    if function_name in VALUE_PRESERVING_FUNCTIONS and len(operands) == 1:
        return operands[0]
    if function_name in OPERATOR_BY_FUNCTION and len(operands) == 2:
        left, right = operands
        return _evaluate_binary(OPERATOR_BY_FUNCTION[function_name], left, right)

    is_never_negative = function_name in NON_NEGATIVE_FUNCTIONS
    if function_name in SIGN_PRESERVING_FUNCTIONS and operands:
        is_never_negative = operands[0].is_never_negative
    return replace(_opaque_value(function_name, *operands), is_never_negative=is_never_negative)


def _opaque_value(operation: object, *operands: Expression) -> Expression:
    """Return an opaque symbolic value, whose fingerprint is a hash of an operation and its operands."""
    operand_fingerprints = [operand.fingerprint for operand in operands]
    description = ascii((operation, operand_fingerprints))
    digest = sha256(description.encode()).digest()
    fingerprint = int.from_bytes(digest) % PRIME
    return Expression(fingerprint, _nodes_of(operands))


def _evaluate_binary(operator: type, left: Expression, right: Expression) -> Expression:
    """Return the symbolic value of a binary operation, such as `ast.Add`, on two symbolic values."""
    if operator is ast.Pow:
        return _evaluate_power(base=left, exponent=right)
    fingerprint = _modular_result(operator, left.fingerprint, right.fingerprint)
    if fingerprint is None:
        return _opaque_value(operator, left, right)

    are_operands_non_negative = left.is_never_negative and right.is_never_negative
    stays_non_negative = are_operands_non_negative and operator is not ast.Sub
    is_square = operator is ast.Mult and left.fingerprint == right.fingerprint
    return Expression(
        fingerprint,
        left.nodes | right.nodes,
        is_constant=left.is_constant and right.is_constant,
        is_never_negative=stays_non_negative or is_square,
        has_sum=operator in (ast.Add, ast.Sub) or left.has_sum or right.has_sum,
    )


def _evaluate_power(base: Expression, exponent: Expression) -> Expression:
    """Return the symbolic value of a power. `x ** 2` is worked out as `x * x`, and all others are opaque.

    The square of a sum stays opaque too. Otherwise the finite difference of a quadratic function would equal
    its derivative, and a check that compares the two would seem to say the same thing twice.
    """
    exponent_value = exponent.fingerprint  # A small whole number is its own fingerprint.
    if exponent_value == 2 and not base.has_sum:
        square = _evaluate_binary(ast.Mult, base, base)
        return replace(square, nodes=base.nodes | exponent.nodes)

    # An even power is never negative. We recognize only the literal exponents 2 and 4 as even.
    is_even_power = exponent.is_literal and exponent_value in (2, 4)
    return replace(_opaque_value(ast.Pow, base, exponent), is_never_negative=is_even_power)


def _modular_result(operator: type, left: int, right: int) -> int | None:
    """Return the result of `+ - * /` modulo the prime, or None for another operator or a division by 0."""
    if operator is ast.Add:
        return (left + right) % PRIME
    if operator is ast.Sub:
        return (left - right) % PRIME
    if operator is ast.Mult:
        return left * right % PRIME
    if operator is ast.Div and right != 0:
        return left * _modular_inverse(right) % PRIME
    return None


def _modular_inverse(number: int) -> int:
    """Return the factor that stands for a division by `number`, modulo the prime."""
    return pow(number, -1, PRIME)
