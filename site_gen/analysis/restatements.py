"""The code that a condition merely says again, so that a change to it fails the check and proves nothing.

Each expression is evaluated to a number modulo a prime. Names and the script's own functions are followed,
`+ - * /` are worked out, and a hash stands in for the result of every other operation. So `h / C` and `f(X)`
get the same number after `h = C * f(X)`. The method is known as polynomial identity testing.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import sha256
from math import isfinite

from site_gen.analysis.code import Function, callee_name, is_literal, returned_expressions
from site_gen.analysis.variables import RunningCalls, Variables, Write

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
class SymbolicValue:
    """What we know of an expression. Two with the same `value_mod_prime` count as algebraically equal."""

    value_mod_prime: int
    nodes: frozenset[ast.AST] = frozenset()  # The nodes of the script that compute the value.
    is_constant: bool = False  # Only constants and arithmetic go into the value.
    is_literal: bool = False  # The expression is one literal, or a name for one.
    is_never_negative: bool = False
    is_negative_literal: bool = False  # The expression is a number such as -1, or a name for one.
    has_sum: bool = False

    def equals(self, small_whole_number: int) -> bool:
        """Return whether the value is a number such as 0 or 2, which is the same modulo the prime."""
        return self.value_mod_prime == small_whole_number


class Restatements:
    """A finder for the code that a condition repeats, which must therefore not be mutated."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.code = variables.code
        self._value_cache: dict[tuple[ast.AST, ...], SymbolicValue] = {}
        # A node inside a function can have several symbolic values, one for each call of that function.
        self._evaluated_values_by_node: dict[ast.AST, list[SymbolicValue]] = defaultdict(list)
        self._recursion_depth = 0

    def restated_nodes(self, tests: list[ast.AST], steps: Iterable[ast.AST]) -> set[ast.AST]:
        """Return the nodes of the code that a condition only restates, and which should not be mutated.

        After `y = a * b`, the condition `y == b * a` only restates the product, and `len(x) >= 0` restates
        what `len` guarantees. Mutating `a * b` would make the first check fail, but only because the two
        copies of the product would then differ. That failure would make a useless check look useful.

        `tests` are the condition's expressions, and `steps` are the code that those depend on.
        """
        computed_values = self._values_computed_for([*steps, *tests])
        restated_nodes = _repeated_nodes(computed_values)
        restated_nodes |= _cancelling_nodes(computed_values)
        for test in tests:
            restated_nodes |= _nodes_of(self._needless_sign_tests(test))
        return restated_nodes

    def _values_computed_for(self, roots: list[ast.AST]) -> list[SymbolicValue]:
        """Return the symbolic value of every expression that goes into computing these nodes.

        For `a * b + 1`, these are the values of `a`, `b`, `a * b`, `1` and the whole sum. An expression
        inside a function has one value for each call of that function.
        """
        expressions = self._evaluate_and_list_expressions(roots)
        return [value for expression in expressions for value in self._evaluated_values_by_node[expression]]

    def _evaluate_and_list_expressions(self, roots: list[ast.AST]) -> list[ast.expr]:
        """Evaluate some nodes, and return every expression of the script that went into their values.

        Afterwards, `_evaluated_values_by_node` has the values of each of these expressions.
        """
        root_values = [self._evaluate(root, running_calls={}) for root in roots]
        return [node for node in _nodes_of(root_values) if isinstance(node, ast.expr)]

    def _needless_sign_tests(self, test: ast.AST) -> Iterator[SymbolicValue]:
        """Yield the greater side of each comparison that holds only because that side is never negative.

        The lesser side is then zero or a negative literal, as in `len(x) >= 0` or `-1 < abs(x)`.
        """
        no_calls: RunningCalls = {}  # The tests already have their arguments filled in, and need no calls.
        for node in ast.walk(test):
            match node:
                case ast.Compare(left, [ast.Gt() | ast.GtE() as comparison], [right]):
                    greater_side, lesser_side = left, right
                case ast.Compare(left, [ast.Lt() | ast.LtE() as comparison], [right]):
                    greater_side, lesser_side = right, left
                case _:
                    continue
            allows_equality = isinstance(comparison, ast.GtE | ast.LtE)
            lesser_value = self._evaluate(lesser_side, no_calls)
            greater_value = self._evaluate(greater_side, no_calls)
            if _is_above_by_sign_alone(greater_value, lesser_value, allows_equality):
                yield greater_value

    def _evaluate(self, node: ast.AST, running_calls: RunningCalls) -> SymbolicValue:
        """Return the symbolic value of a node, and record it among all values that the node has had.

        `running_calls` maps each function that is being followed to its call, which supplies the arguments.
        """
        # A call's node determines its function, so the key needs only the nodes of the running calls.
        cache_key = (node, *running_calls.values())
        if cache_key in self._value_cache:
            return self._value_cache[cache_key]

        # A placeholder that equals no other value is cached first, which ends the recursion if the node
        # depends on itself.
        placeholder = _opaque_value(id(node))
        self._value_cache[cache_key] = placeholder
        if self._recursion_depth < MAX_DEPTH:
            self._recursion_depth += 1
            value = self._evaluate_uncached(node, running_calls)
            self._recursion_depth -= 1
        else:  # The node lies too deep to be followed, and stays opaque.
            value = placeholder

        # A value lists all nodes that compute it, and so far it has only those of its operands.
        value = replace(value, nodes=value.nodes | {node})
        self._value_cache[cache_key] = value
        self._evaluated_values_by_node[node].append(value)
        return value

    def _evaluate_uncached(self, node: ast.AST, running_calls: RunningCalls) -> SymbolicValue:
        """Compute the symbolic value of a node from those of its parts."""
        match node:
            case ast.Constant(value):
                return _evaluate_constant(value)
            case ast.Name():
                return self._evaluate_name(node, running_calls)
            case ast.UnaryOp(ast.USub(), operand):
                return _negate(self._evaluate(operand, running_calls))
            case ast.BinOp(left, operator, right):
                left_value = self._evaluate(left, running_calls)
                right_value = self._evaluate(right, running_calls)
                return _evaluate_binary(type(operator), left_value, right_value)
            case ast.Call():
                return self._evaluate_call(node, running_calls)
            case ast.Subscript(ast.Attribute(array, "shape"), axis):  # `array.shape[axis]`
                array_value = self._evaluate(array, running_calls)
                axis_value = self._evaluate(axis, running_calls)
                length = _opaque_value("shape", array_value, axis_value)
                return replace(length, is_never_negative=True)
        return self._evaluate_as_opaque(node, running_calls)

    def _evaluate_as_opaque(self, node: ast.AST, running_calls: RunningCalls) -> SymbolicValue:
        """Return a symbolic value that is a hash of a node's type, names, operators and operands."""
        operators = []
        operands = []
        for child in ast.iter_child_nodes(node):
            # An operator such as `ast.Lt`, or a context such as `ast.Load`, has no fields to evaluate.
            is_operator_or_context = not child._fields
            if is_operator_or_context:
                operators.append(type(child))
            else:
                operands.append(self._evaluate(child, running_calls))

        # The name in `x.name` or `f(name=1)` is a string, which the loop above has not seen.
        attribute_name = getattr(node, "attr", None)
        keyword_name = getattr(node, "arg", None)
        operation = (type(node), attribute_name, keyword_name, operators)
        value = _opaque_value(operation, *operands)
        is_size_of_array = attribute_name in ("size", "ndim")
        return replace(value, is_literal=is_literal(node), is_never_negative=is_size_of_array)

    def _evaluate_name(self, name: ast.Name, running_calls: RunningCalls) -> SymbolicValue:
        """Return the symbolic value of a name, which is a parameter, a target, or a variable that is read."""
        argument = self.variables.argument_for(name, running_calls)
        if argument:  # The name is a parameter, and has the value of the argument that was passed for it.
            return self._evaluate(argument.expression, argument.outer_calls)
        # Whole statements are evaluated too, so the name can be a target such as the `y` of `y = f(x)`.
        if isinstance(name.ctx, ast.Store | ast.Del):
            return self._evaluate_target(name, running_calls)
        return self._evaluate_variable(name, running_calls)

    def _evaluate_variable(self, name: ast.Name, running_calls: RunningCalls) -> SymbolicValue:
        """Return the symbolic value that a variable has from the writes that can reach this use of it."""
        writes = self.variables.reaching_writes(name)
        loop = _loop_that_alone_assigns(writes)
        if loop:  # No expression is assigned to the `x` of `for x in items`, so its value comes from `items`.
            return self._evaluate_loop_variable(loop, running_calls)

        value_after_writes = self._evaluate_writes(writes, running_calls)
        if value_after_writes:
            return value_after_writes
        # We cannot follow the writes, but two uses of a name are still equal if the same writes reach them.
        write_ids = [id(write) for write in writes]
        return _opaque_value((name.id, write_ids))

    def _evaluate_target(self, name: ast.Name, running_calls: RunningCalls) -> SymbolicValue:
        """Return the symbolic value of a name at the place where it is assigned or deleted."""
        parent = self.code.parent[name]
        if isinstance(parent, ast.comprehension):  # The name is the `x` of `[... for x in items]`.
            return self._evaluate_loop_variable(parent, running_calls)
        return _opaque_value(id(name))  # With the node's id in its hash, this value equals no other.

    def _evaluate_loop_variable(
        self, loop: ast.For | ast.comprehension, running_calls: RunningCalls
    ) -> SymbolicValue:
        """Return the symbolic value of a loop's variable, which is equal in all loops over the same items."""
        items = self._evaluate(loop.iter, running_calls)
        return _opaque_value("item", items)

    def _evaluate_writes(self, writes: list[Write], running_calls: RunningCalls) -> SymbolicValue | None:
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

        value = self._evaluate(assignment.value, running_calls)
        for update in updates:
            operand = self._evaluate(update.value, running_calls)
            value = _evaluate_binary(type(update.op), value, operand)
        return replace(value, nodes=value.nodes.union(updates))

    def _evaluate_call(self, call: ast.Call, running_calls: RunningCalls) -> SymbolicValue:
        """Return the symbolic value of a call, following the script's own functions where possible."""
        positional_operands = [self._evaluate(argument, running_calls) for argument in call.args]
        keyword_operands = [self._evaluate(keyword, running_calls) for keyword in call.keywords]
        operands = positional_operands + keyword_operands

        script_function = self.variables.called_function(call)
        if script_function:
            result = self._evaluate_result(script_function, call, running_calls)
            # We lose track of an argument if the function computes its result in a loop, for example.
            # A keyword operand has its `name=` as a node, which no result contains, so it is not required.
            if result and _is_computed_from_all(result, positional_operands):
                return result
            return self._evaluate_opaque_call(call, operands, running_calls)

        function_name = callee_name(call)
        if not function_name:  # An example is `functions[0](x)`.
            return self._evaluate_opaque_call(call, operands, running_calls)
        return _evaluate_library_call(function_name, self._with_receiver(call, operands, running_calls))

    def _evaluate_opaque_call(
        self, call: ast.Call, operands: list[SymbolicValue], running_calls: RunningCalls
    ) -> SymbolicValue:
        """Return a symbolic value that equals only calls of the same function with equal operands."""
        all_operands = self._with_receiver(call, operands, running_calls)
        function = self._evaluate(call.func, running_calls)
        return _opaque_value("call", function, *all_operands)

    def _with_receiver(
        self, call: ast.Call, operands: list[SymbolicValue], running_calls: RunningCalls
    ) -> list[SymbolicValue]:
        """Return a call's operands, with a method's object first, so that `x.sum()` equals `np.sum(x)`."""
        if isinstance(call.func, ast.Attribute) and not self.variables.is_imported(call.func):
            receiver = self._evaluate(call.func.value, running_calls)
            return [receiver, *operands]
        return operands

    def _evaluate_result(
        self, function: Function, call: ast.Call, running_calls: RunningCalls
    ) -> SymbolicValue | None:
        """Return the symbolic value that a function of the script returns to a call.

        Return None if the call is recursive or nested too deeply, or the function has not exactly one result.
        """
        is_recursive = function in running_calls
        if is_recursive or len(running_calls) >= MAX_CALL_DEPTH:
            return None
        results = returned_expressions(function)
        if len(results) != 1:
            return None
        return self._evaluate(results[0], running_calls | {function: call})


def _loop_that_alone_assigns(writes: list[Write]) -> ast.For | ast.comprehension | None:
    """Return the loop if a variable's only write is a `for x in items` without unpacking, or else None."""
    if len(writes) != 1:
        return None
    writer = writes[0].node
    if isinstance(writer, ast.For | ast.comprehension) and isinstance(writer.target, ast.Name):
        return writer
    return None


def _is_computed_from_all(result: SymbolicValue, operands: list[SymbolicValue]) -> bool:
    """Return whether the nodes that compute a result include all those that compute the operands."""
    return result.nodes.issuperset(_nodes_of(operands))


def _repeated_nodes(values: list[SymbolicValue]) -> set[ast.AST]:
    """Return the nodes of the calculations that a script spells out twice, such as `a * b` and `b * a`.

    `value_mod_prime` is a fingerprint, which algebraically equal expressions have in common.
    """
    values_by_fingerprint: dict[int, list[SymbolicValue]] = defaultdict(list)
    for value in values:
        if not value.is_literal:  # A literal is no calculation.
            values_by_fingerprint[value.value_mod_prime].append(value)

    nodes: set[ast.AST] = set()
    for equal_values in values_by_fingerprint.values():
        if len(equal_values) > 1:
            # A change to a node that they all use would keep them equal, so that node does not count.
            nodes |= _unshared_nodes(equal_values)
    return nodes


def _cancelling_nodes(values: list[SymbolicValue]) -> frozenset[ast.AST]:
    """Return the nodes of the calculations whose variables cancel, as `p + q` gives 1 after `q = 1 - p`.

    Such a calculation equals a literal, and so has the same fingerprint, which is `value_mod_prime`.
    """
    literal_fingerprints = {value.value_mod_prime for value in values if value.is_literal}
    literal_fingerprints.add(0)  # Terms can cancel to zero even if the script has no literal 0.
    # Neither a literal nor arithmetic on constants, such as `2 - 1`, has a variable that could cancel.
    calculations = [value for value in values if not value.is_literal and not value.is_constant]
    return _nodes_of(value for value in calculations if value.value_mod_prime in literal_fingerprints)


def _is_above_by_sign_alone(value: SymbolicValue, bound: SymbolicValue, allows_equality: bool) -> bool:
    """Return whether an expression exceeds a literal bound by its sign alone, as in `abs(x) > -1`."""
    if not value.is_never_negative or not bound.is_literal:
        return False
    return bound.is_negative_literal or (bound.equals(0) and allows_equality)


def _negate(operand: SymbolicValue) -> SymbolicValue:
    """Return the symbolic value of `-operand`. All arithmetic on symbolic values is done modulo a prime."""
    # Negation gives a negative literal only if the operand is a literal above zero.
    result_is_negative_literal = operand.is_literal and operand.is_never_negative and not operand.equals(0)
    return replace(
        operand,
        value_mod_prime=-operand.value_mod_prime % PRIME,
        is_never_negative=False,
        is_negative_literal=result_is_negative_literal,
    )


def _unshared_nodes(equal_values: list[SymbolicValue]) -> frozenset[ast.AST]:
    """Return the nodes that some, but not all, of the separate calculations of one value use.

    For `a * b` and `b * a`, these are the two products with their operands. The code that has computed `a`
    and `b` is used by both, and is left out.
    """
    node_sets = [value.nodes for value in equal_values if not _is_used_by_another(value, equal_values)]
    return frozenset.union(*node_sets) - frozenset.intersection(*node_sets)


def _is_used_by_another(value: SymbolicValue, values: list[SymbolicValue]) -> bool:
    """Return whether another of the values is computed from this one, as `y` is from `f(x)` in `y = f(x)`.

    The other value then has all the nodes of this one, and more.
    """
    return any(value.nodes < other.nodes for other in values)


def _nodes_of(values: Iterable[SymbolicValue]) -> frozenset[ast.AST]:
    """Return all nodes of the script that compute any of these expressions."""
    nodes: set[ast.AST] = set()
    for value in values:
        nodes |= value.nodes
    return frozenset(nodes)


def _evaluate_constant(value: object) -> SymbolicValue:
    """Return the symbolic value of a constant.

    A finite number is taken modulo a prime, where `+ - * /` are exact and results stay small. A hash stands
    in for any other constant.
    """
    if isinstance(value, int):
        fraction = Fraction(value)
    elif isinstance(value, float) and isfinite(value):
        fraction = Fraction(str(value))  # Read from its digits, 0.1 is exactly a tenth.
    else:
        return replace(_opaque_value(value), is_constant=True, is_literal=True)
    value_mod_prime = fraction.numerator * _modular_inverse(fraction.denominator) % PRIME
    # Python parses the minus of `-1` as an operator, so the constant itself is never negative.
    return SymbolicValue(value_mod_prime, is_constant=True, is_literal=True, is_never_negative=True)


def _evaluate_library_call(function_name: str, operands: list[SymbolicValue]) -> SymbolicValue:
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


def _opaque_value(operation: object, *operands: SymbolicValue) -> SymbolicValue:
    """Return an opaque symbolic value, whose number is a hash of an operation and its operands."""
    operands_mod_prime = [operand.value_mod_prime for operand in operands]
    description = ascii((operation, operands_mod_prime))
    digest = sha256(description.encode()).digest()
    value_mod_prime = int.from_bytes(digest) % PRIME
    return SymbolicValue(value_mod_prime, _nodes_of(operands))


def _evaluate_binary(operator: type, left: SymbolicValue, right: SymbolicValue) -> SymbolicValue:
    """Return the symbolic value of a binary operation, such as `ast.Add`, on two symbolic values.

    `+ - * /` are worked out modulo a prime, so that `a + b` and `b + a` get the same number and count as
    equal. An operation that cannot be worked out is opaque: it equals only itself on equal operands.
    """
    if operator is ast.Pow:
        return _evaluate_power(base=left, exponent=right)
    result_mod_prime = _arithmetic_mod_prime(operator, left.value_mod_prime, right.value_mod_prime)
    if result_mod_prime is None:  # The operation is a division by 0, or has another operator, such as `%`.
        return _opaque_value(operator, left, right)

    are_operands_non_negative = left.is_never_negative and right.is_never_negative
    stays_non_negative = are_operands_non_negative and operator is not ast.Sub
    is_square = operator is ast.Mult and left.value_mod_prime == right.value_mod_prime
    # `_evaluate_power` has to know of a sum, since it does not multiply out a square such as `(x + h) ** 2`.
    has_sum = operator in (ast.Add, ast.Sub) or left.has_sum or right.has_sum
    return SymbolicValue(
        value_mod_prime=result_mod_prime,
        nodes=left.nodes | right.nodes,
        is_constant=left.is_constant and right.is_constant,
        is_never_negative=stays_non_negative or is_square,
        has_sum=has_sum,
    )


def _evaluate_power(base: SymbolicValue, exponent: SymbolicValue) -> SymbolicValue:
    """Return the symbolic value of a power. `x ** 2` is worked out as `x * x`, and all others are opaque.

    The square of a sum stays opaque too. Otherwise `((x + h) ** 2 - (x - h) ** 2) / (2 * h)` would equal
    `2 * x`, and a real check of that derivative would seem to compare an expression with itself.
    """
    if exponent.equals(2) and not base.has_sum:
        square = _evaluate_binary(ast.Mult, base, base)
        # The product has only the nodes of the base, but the script computes the power from the exponent too.
        return replace(square, nodes=base.nodes | exponent.nodes)
    power = _opaque_value(ast.Pow, base, exponent)
    is_even_power = _is_known_to_be_even(exponent)
    return replace(power, is_never_negative=is_even_power)


def _is_known_to_be_even(exponent: SymbolicValue) -> bool:
    """Return whether an exponent is a literal 2 or 4, the only ones that we recognize as even."""
    return exponent.is_literal and (exponent.equals(2) or exponent.equals(4))


def _arithmetic_mod_prime(operator: type, left: int, right: int) -> int | None:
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
