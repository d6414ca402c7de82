"""Decides whether a condition is constant. In case of doubt, it counts as computed."""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any

from site_gen.analysis.code import (
    Function,
    arguments_of,
    callee_name,
    is_literal,
    names_in,
    return_statements,
)
from site_gen.analysis.sameness import (
    EQUALITY_FUNCTIONS,
    TRUTH_PRESERVING_FUNCTIONS,
    ZERO_PRESERVING_FUNCTIONS,
    have_same_value,
    is_pure_call,
)
from site_gen.analysis.variables import Variables

COMPUTED = object()  # The value depends on what the script computes.
UNKNOWN_CONSTANT = object()  # The value is constant, but we have not worked it out.

MAX_DEPTH = 5  # A value is followed back through so many names and calls.
# These operations run outside the sandbox, so any that could take long, such as a power, is left out.
OPERATIONS: dict[type, Callable[..., Any]] = {ast.Not: operator.not_, ast.USub: operator.neg}
OPERATIONS |= {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.eq, ast.IsNot: operator.ne}
OPERATIONS |= {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
OPERATIONS |= {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}

DECIDING_TRUTH_BY_OPERATOR = {ast.Or: True, ast.And: False}

MutableContainer = ast.List | ast.Set | ast.Dict


class Constants:
    """An evaluator that finds the values of expressions without running the script."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.code = variables.code
        self._cached_answers: dict[ast.AST, Any] = {}  # The keys are names and functions.
        self._depth = 0  # This counts the names and calls that we have followed to the current expression.
        self._cached_has_only_harmless_readers = cache(self._has_only_harmless_readers)

    def truth(self, node: ast.AST) -> Any:
        """Return the truth value of an expression: True, False, UNKNOWN_CONSTANT or COMPUTED."""
        match node:
            case ast.BoolOp():
                return self._truth_of_and_or(node)
            case ast.BinOp(left, ast.BitOr(), right):
                left_truth = self.truth(left)
                right_truth = self.truth(right)
                # The tests use `is`, since the markers UNKNOWN_CONSTANT and COMPUTED are truthy too.
                if left_truth is True or right_truth is True:
                    return True  # As with `or`, one true operand makes `(x < 2) | True` true.
            case ast.IfExp():
                return self._truth_of_conditional(node)
            case ast.Call():
                return self._truth_of_call(node)
        if self._is_truthy_object(node):
            return True
        return self._truth_of_constant_value(node)

    def _truth_of_conditional(self, node: ast.IfExp) -> Any:
        """Return the truth value of `a if test else b`: True, False, UNKNOWN_CONSTANT or COMPUTED."""
        test_truth = self.truth(node.test)
        if test_truth is True:
            return self.truth(node.body)
        if test_truth is False:
            return self.truth(node.orelse)
        return _common_value([self.truth(node.body), self.truth(node.orelse)])

    def _truth_of_and_or(self, node: ast.BoolOp) -> Any:
        """Return the truth value of an `and` or an `or`: True, False, UNKNOWN_CONSTANT or COMPUTED."""
        truths = [self.truth(operand) for operand in node.values]
        deciding_truth = DECIDING_TRUTH_BY_OPERATOR[type(node.op)]
        if deciding_truth in truths:  # One true operand decides an `or`, and one false operand an `and`.
            return deciding_truth
        operand_pairs = product(node.values, repeat=2)
        has_opposites = any(self._is_negation_of(one, other) for one, other in operand_pairs)
        if has_opposites:  # Of `x` and `not x`, one is sure to have the deciding truth value.
            return deciding_truth
        if COMPUTED in truths:
            return COMPUTED
        if UNKNOWN_CONSTANT in truths:
            return UNKNOWN_CONSTANT
        return not deciding_truth

    def _truth_of_call(self, call: ast.Call) -> Any:
        """Return the truth value of a call's result: True, False, UNKNOWN_CONSTANT or COMPUTED."""
        script_function = self.variables.called_function(call)
        if script_function:
            results = _possible_results(script_function)
            return self._evaluate_alternatives(script_function, results, evaluate=self.truth)

        # The script does not define the function, so it is built in or comes from a library.
        match callee_name(call), call.args:
            case "all", [ast.GeneratorExp(elt=item) | ast.ListComp(elt=item)]:
                if self.truth(item) is True:
                    return True
                return COMPUTED  # Even `all(False for x in items)` is true if `items` is empty.
            case "bool", [argument] if isinstance(call.func, ast.Name):  # This rules out a method `bool`.
                return self.truth(argument)
        return self._truth_of_constant_value(call)

    def _is_truthy_object(self, node: ast.AST) -> bool:
        """Return whether an expression is a tuple or list with an item, a generator, or a function."""
        match node:
            case ast.Tuple([first_item, *_]) | ast.List([first_item, *_]):
                return not isinstance(first_item, ast.Starred)  # `[*items]` may be empty.
            case ast.Name():
                writes = self.variables.reaching_writes(node)
                return len(writes) == 1 and isinstance(writes[0].node, ast.FunctionDef)
        return isinstance(node, ast.Lambda | ast.GeneratorExp)

    def _truth_of_constant_value(self, node: ast.AST) -> Any:
        """Return whether an expression's constant value is true, or else UNKNOWN_CONSTANT or COMPUTED."""
        value = self.value(node)
        if value in (COMPUTED, UNKNOWN_CONSTANT):
            return value
        return bool(value)

    def value(self, node: ast.AST) -> Any:
        """Return the constant value of an expression, such as 3 for `1 + 2`, or else one of two markers.

        The marker UNKNOWN_CONSTANT stands for a constant that we do not work out, such as `(1, 2)[0]`. The
        marker COMPUTED stands for a value that may depend on what the script computes.
        """
        match node:
            case ast.Constant(value):
                return value
            case ast.Name():
                return self._value_of_name(node)
            case ast.UnaryOp() | ast.BinOp():
                return self._value_of_operation(node)
            case ast.Compare():
                is_chained = len(node.ops) > 1  # An example is `0 < x < 1`.
                if is_chained:
                    return self._computed_or_unknown_constant(node)
                return self._value_of_operation(node)
            case ast.Call():
                return self._value_of_call(node)
            case ast.BoolOp() | ast.Subscript() | ast.Tuple() | ast.List() | ast.Set() | ast.Dict():
                return self._computed_or_unknown_constant(node)
        return COMPUTED

    def _computed_or_unknown_constant(self, node: ast.AST) -> Any:
        """Return COMPUTED if any operand or item of an expression is computed, or else UNKNOWN_CONSTANT."""
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr) and self.value(child) is COMPUTED:
                return COMPUTED
        return UNKNOWN_CONSTANT

    def _value_of_operation(self, node: ast.AST) -> Any:
        """Return the constant value of an expression with one operator, or UNKNOWN_CONSTANT or COMPUTED."""
        match node:
            case ast.UnaryOp(ast.Not() as operation, operand):
                return _apply_operator(operation, self.truth(operand))
            case ast.UnaryOp(operation, operand):
                return _apply_operator(operation, self.value(operand))
            case ast.BinOp(left, ast.Sub(), right) if have_same_value(left, right, self.variables):
                return 0
            case ast.BinOp(left, operation, right):
                return _apply_operator(operation, self.value(left), self.value(right))
            case ast.Compare(left, [comparison], [right]) if have_same_value(left, right, self.variables):
                return _apply_operator(comparison, 0, 0)  # Any two equal values give the same answer.
            case ast.Compare(left, [comparison], [right]):
                return _apply_operator(comparison, self.value(left), self.value(right))
        return COMPUTED

    def _is_negation_of(self, one: ast.expr, other: ast.expr) -> bool:
        """Return whether `one` is `not other`."""
        match one:
            case ast.UnaryOp(ast.Not(), operand):
                return have_same_value(operand, other, self.variables)
        return False

    def _value_of_name(self, name: ast.Name) -> Any:
        """Return the constant value of a variable where it is read, or else UNKNOWN_CONSTANT or COMPUTED."""
        assigned_values = [write.value for write in self.variables.reaching_writes(name)]
        if any(_contains_mutable_container(value) for value in assigned_values):
            # A container can be changed in place, so its assignment alone does not tell its value.
            return self._value_of_container_variable(name, assigned_values)
        return self._evaluate_alternatives(name, assigned_values, self._value_of_assigned_expression)

    def _value_of_container_variable(self, name: ast.Name, assigned_values: list[ast.expr | None]) -> Any:
        """Return UNKNOWN_CONSTANT if a variable always holds the same items, or COMPUTED if they may vary."""
        if len(assigned_values) != 1:
            return COMPUTED  # Which of the assignments ran last may depend on what the script computes.
        [container] = assigned_values
        return UNKNOWN_CONSTANT if self._is_never_changed(name, container) else COMPUTED

    def _value_of_assigned_expression(self, expression: ast.expr) -> Any:
        """Return the value that a name gets from an assigned expression, or UNKNOWN_CONSTANT or COMPUTED."""
        if self._is_calculation_from_constants(expression):
            # After `y = 2 * 3`, a check of `y == 6` tests the calculation, and so must not count as constant.
            return COMPUTED
        return self.value(expression)

    def _is_calculation_from_constants(self, expression: ast.expr) -> bool:
        """Return whether an expression calculates something without a computed variable, as `2 * 3` does."""
        if is_literal(expression) or isinstance(expression, ast.Name):
            return False
        return not any(self._is_computed_variable(name) for name in names_in(expression))

    def _is_computed_variable(self, name: ast.Name) -> bool:
        """Return whether a name is neither built in nor imported, and the script computes its value."""
        is_built_in = not self.variables.reaching_writes(name)
        if is_built_in or self.variables.is_imported(name):
            return False
        return self.value(name) is COMPUTED

    def _evaluate_alternatives(
        self,
        name_or_function: ast.AST,
        alternatives: Sequence[ast.expr | None],
        evaluate: Callable[[ast.expr], Any],
    ) -> Any:
        """Return the answer that `evaluate` gives for all alternatives alike, or COMPUTED if they may differ.

        The alternatives are the expressions that a name can hold or a function can return, with None for an
        unknown one. The answer is cached for that name or function.
        """
        if name_or_function in self._cached_answers:
            return self._cached_answers[name_or_function]
        if self._depth >= MAX_DEPTH:
            return COMPUTED
        known_alternatives = [expression for expression in alternatives if expression is not None]
        has_unknown_alternative = len(known_alternatives) < len(alternatives)
        if has_unknown_alternative:
            return COMPUTED

        self._cached_answers[name_or_function] = COMPUTED  # A circular definition finds this placeholder.
        self._depth += 1
        answers = [evaluate(expression) for expression in known_alternatives]
        self._depth -= 1
        common_answer = _common_value(answers)
        self._cached_answers[name_or_function] = common_answer
        return common_answer

    def _is_never_changed(self, name: ast.Name, value: ast.expr | None) -> bool:
        """Return whether a value is a list or set of constants that nothing can change through `name`."""
        if not isinstance(value, ast.List | ast.Set):
            return False
        if not all(isinstance(item, ast.Constant) for item in value.elts):
            return False
        assignment = self.code.parent[value]
        if isinstance(assignment, ast.Assign) and len(assignment.targets) > 1:
            return False  # After `a = b = [1]`, the list can be changed through the other name.
        return self._cached_has_only_harmless_readers(name.id)

    def _has_only_harmless_readers(self, name: str) -> bool:
        """Return whether a name is only compared, indexed, printed or passed to pure functions."""
        for node in names_in(self.code.tree):
            if node.id != name or not isinstance(node.ctx, ast.Load):
                continue
            parent = self.code.parent[node]
            is_compared_or_indexed = isinstance(parent, ast.Compare | ast.Subscript)
            is_printed = isinstance(parent, ast.FormattedValue) or callee_name(parent) == "print"
            is_harmless = is_compared_or_indexed or is_printed or is_pure_call(parent, self.variables)
            if not is_harmless:
                return False
        return True

    def _operands_of(self, call: ast.Call) -> list[ast.expr]:
        """Return a call's arguments, preceded by the object of a method, such as the `x` of `x.sum()`."""
        if isinstance(call.func, ast.Attribute) and not self.variables.is_imported(call.func.value):
            return [call.func.value, *arguments_of(call)]
        return arguments_of(call)

    def _value_of_call(self, call: ast.Call) -> Any:
        """Return the constant value of a call, or else UNKNOWN_CONSTANT or COMPUTED.

        A pure call of constants, such as `len("ab")`, is an UNKNOWN_CONSTANT, since we do not run it. A call
        that we cannot show to be constant is COMPUTED.
        """
        if not is_pure_call(call, self.variables):
            return COMPUTED
        operands = self._operands_of(call)  # These are the arguments, and the `x` of `x.sum()`.
        if not operands:  # Our only evidence that a call is constant comes from its operands.
            return COMPUTED
        function_name = callee_name(call)
        values = [self.value(operand) for operand in operands]

        if function_name in EQUALITY_FUNCTIONS and len(operands) > 1:
            left, right, *_tolerances = operands
            if have_same_value(left, right, self.variables):
                return True  # An example is `allclose(x, x)`.
        if len(values) == 1:
            [value] = values
            if function_name in ZERO_PRESERVING_FUNCTIONS and value == 0:
                return value  # An example is `abs(x - x)`.
            if function_name in TRUTH_PRESERVING_FUNCTIONS and value in (True, False):
                return value  # An example is `all(x == x)`.
        return COMPUTED if COMPUTED in values else UNKNOWN_CONSTANT


def _possible_results(function: Function) -> list[ast.expr | None]:
    """Return the expressions that a function can return. None stands for a result without an expression."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    if not isinstance(function.body[-1], ast.Return):
        return [None]  # The function may reach its end without a `return`.
    return [statement.value for statement in return_statements(function)]


def _apply_operator(operation: ast.AST, *values: Any) -> Any:
    """Return the result of an operator on some values, or else UNKNOWN_CONSTANT or COMPUTED."""
    if COMPUTED in values:
        return COMPUTED
    if UNKNOWN_CONSTANT in values:
        return UNKNOWN_CONSTANT

    function = OPERATIONS.get(type(operation))
    if function is None or not _is_cheap(operation, values):
        return UNKNOWN_CONSTANT
    try:
        return function(*values)
    except (ArithmeticError, TypeError):
        return UNKNOWN_CONSTANT


def _is_cheap(operation: ast.AST, values: Sequence[Any]) -> bool:
    """Return whether an operation is cheap enough to run outside the sandbox, unlike `"a" * 9999999999`."""
    is_comparison = isinstance(operation, ast.cmpop)
    return is_comparison or all(isinstance(value, int | float) for value in values)


def _common_value(values: list[Any]) -> Any:
    """Return the value that all alternatives share, or COMPUTED if they may differ."""
    if len(values) == 1:
        return values[0]
    if not values or UNKNOWN_CONSTANT in values:  # Two unknown constants need not be equal.
        return COMPUTED
    first_value = values[0]
    are_all_equal = values.count(first_value) == len(values)
    return first_value if are_all_equal else COMPUTED


def _contains_mutable_container(value: ast.expr | None) -> bool:
    """Return whether an expression is given, and spells out a list, set or dict anywhere in it."""
    if value is None:
        return False
    return any(isinstance(node, MutableContainer) for node in ast.walk(value))
