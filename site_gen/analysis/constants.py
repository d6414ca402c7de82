"""Decides whether a condition is constant. In case of doubt, it counts as computed."""

import ast
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any

from site_gen.analysis.code import Function, arguments_of, callee_name, is_literal, names_in, walk_scope
from site_gen.analysis.sameness import CLOSENESS, KEEP_TRUTH, KEEP_ZERO, are_same, is_pure
from site_gen.analysis.variables import Variables

COMPUTED = object()  # The value depends on what the script computes.
UNKNOWN_CONSTANT = object()  # The value is constant, but we have not worked it out.

DEPTH = 5  # A value is followed back through so many names and calls.
# These operations run outside the sandbox, so any that could take long, such as a power, is left out.
OPERATIONS: dict[type, Callable[..., Any]] = {ast.Not: operator.not_, ast.USub: operator.neg}
OPERATIONS |= {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.eq, ast.IsNot: operator.ne}
OPERATIONS |= {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
OPERATIONS |= {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}

Container = ast.List | ast.Set | ast.Dict


class Constants:
    """An evaluator that finds the values of expressions without running the script."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self.code = variables, variables.code
        self._followed: dict[ast.AST, Any] = {}
        self._depth = 0
        self._is_only_read = cache(self._has_only_harmless_readers)

    def truth(self, node: ast.AST) -> Any:
        """Return the truth value of an expression: True, False, UNKNOWN_CONSTANT or COMPUTED."""
        match node:
            case ast.BoolOp():
                return self._truth_of_connective(node)
            case ast.BinOp(left, ast.BitOr(), right) if True in (self.truth(left), self.truth(right)):
                return True
            case ast.IfExp(test, body, orelse):
                branches_by_truth = {True: [body], False: [orelse]}
                branches = branches_by_truth.get(self.truth(test), [body, orelse])
                return _agreed([self.truth(branch) for branch in branches])
            case ast.Call():
                return self._truth_of_call(node)
        if self._is_truthy_object(node):
            return True
        return self._truth_of_value(node)

    def _truth_of_connective(self, node: ast.BoolOp) -> Any:
        """Return the truth value of an `and` or an `or`."""
        truths = [self.truth(part) for part in node.values]
        decisive = isinstance(node.op, ast.Or)  # One operand with this truth value decides the whole.
        if decisive in truths:
            return decisive
        has_opposites = any(self._negates(one, other) for one, other in product(node.values, repeat=2))
        if has_opposites:  # One operand of `x or not x` is sure to be decisive.
            return decisive
        if COMPUTED in truths:
            return COMPUTED
        if UNKNOWN_CONSTANT in truths:
            return UNKNOWN_CONSTANT
        return not decisive

    def _truth_of_call(self, call: ast.Call) -> Any:
        function = self.variables.callee(call)
        if function:
            return self._follow(function, _endings_of(function), self.truth)
        match call:
            case ast.Call(args=[ast.GeneratorExp(item) | ast.ListComp(item)]) if callee_name(call) == "all":
                return True if self.truth(item) is True else COMPUTED
            case ast.Call(ast.Name("bool"), [inner]):
                return self.truth(inner)
        return self._truth_of_value(call)

    def _is_truthy_object(self, node: ast.AST) -> bool:
        """Return whether an expression is a tuple or list with an item, a generator, or a function."""
        match node:
            case ast.Tuple([first, *_]) | ast.List([first, *_]):
                return not isinstance(first, ast.Starred)
            case ast.Name():
                kinds = [type(write.node) for write in self.variables.sources(node)]
                return kinds == [ast.FunctionDef]
        return isinstance(node, ast.Lambda | ast.GeneratorExp)

    def _truth_of_value(self, node: ast.AST) -> Any:
        value = self.value(node)
        return value if value in (COMPUTED, UNKNOWN_CONSTANT) else bool(value)

    def value(self, node: ast.AST) -> Any:
        """Return the constant value of an expression, or else UNKNOWN_CONSTANT or COMPUTED."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name():
                return self._of_name(node)
            case ast.UnaryOp() | ast.BinOp() | ast.Compare(ops=[_]):
                return self._of_operation(node)
            case ast.Call(ast.Attribute(owner)) if not self.variables.is_imported(owner):
                return self._of_call(node, [owner, *arguments_of(node)])
            case ast.Call():
                return self._of_call(node, arguments_of(node))
        if isinstance(node, ast.Compare | ast.BoolOp | ast.Subscript | ast.Tuple | Container):
            parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
            return COMPUTED if COMPUTED in map(self.value, parts) else UNKNOWN_CONSTANT
        return COMPUTED

    def _of_operation(self, node: ast.AST) -> Any:
        """Return the value of an expression with one operator."""
        match node:
            case ast.UnaryOp(ast.Not() as sign, operand):
                return _applied(sign, self.truth(operand))
            case ast.UnaryOp(sign, operand):
                return _applied(sign, self.value(operand))
            case ast.BinOp(left, ast.Sub(), right) if are_same(left, right, self.variables):
                return 0
            case ast.BinOp(left, sign, right):
                return _applied(sign, self.value(left), self.value(right))
            case ast.Compare(left, [comparison], [right]) if are_same(left, right, self.variables):
                return _applied(comparison, 0, 0)  # Any two equal values give the same answer.
            case ast.Compare(left, [comparison], [right]):
                return _applied(comparison, self.value(left), self.value(right))
        return COMPUTED

    def _negates(self, one: ast.expr, other: ast.expr) -> bool:
        """Return whether `one` is `not other`."""
        match one:
            case ast.UnaryOp(ast.Not(), operand):
                return are_same(operand, other, self.variables)
        return False

    def _of_name(self, name: ast.Name) -> Any:
        """Return the constant value of a variable where it is read, or else UNKNOWN_CONSTANT or COMPUTED."""
        values = [write.value for write in self.variables.sources(name)]
        # A container can be changed in place, so its assignment alone does not tell its value.
        if not any(map(_holds_container, values)):
            return self._follow(name, values, self._of_assigned)
        if len(values) == 1 and self._is_never_changed(name, values[0]):
            return UNKNOWN_CONSTANT
        return COMPUTED

    def _of_assigned(self, value: ast.expr) -> Any:
        """Return the value that a name gets from this assigned expression, or UNKNOWN_CONSTANT or COMPUTED.

        Arithmetic on an earlier line counts as a computation, unless results cancel in it, as in `x - x`.
        """
        if is_literal(value) or isinstance(value, ast.Name):
            return self.value(value)
        for name in names_in(value):
            is_variable = self.variables.sources(name) and not self.variables.is_imported(name)
            if is_variable and self.value(name) is COMPUTED:
                return self.value(value)
        return COMPUTED

    def _follow(
        self, start: ast.AST, values: Sequence[ast.expr | None], judge: Callable[[ast.expr], Any]
    ) -> Any:
        """Return what `judge` gives for all possible `values` of a name or function, or else COMPUTED.

        The answer is cached under `start`. A None among the values stands for an unknown one.
        """
        if start in self._followed:
            return self._followed[start]
        if self._depth >= DEPTH or None in values:
            return COMPUTED
        self._followed[start] = COMPUTED  # A circular definition finds this placeholder.
        self._depth += 1
        self._followed[start] = _agreed([judge(value) for value in values if value])
        self._depth -= 1
        return self._followed[start]

    def _is_never_changed(self, name: ast.Name, value: ast.expr | None) -> bool:
        """Return whether a value is a list or set of constants that nothing can change through `name`."""
        if not isinstance(value, ast.List | ast.Set):
            return False
        if not all(isinstance(item, ast.Constant) for item in value.elts):
            return False
        targets = getattr(self.code.parent[value], "targets", ())
        has_second_name = len(targets) > 1  # After `a = b = [1]`, the list can be changed through either.
        return not has_second_name and self._is_only_read(name.id)

    def _has_only_harmless_readers(self, name: str) -> bool:
        """Return whether a name is only compared, indexed, printed or passed to pure functions."""
        for node in names_in(self.code.tree):
            if node.id != name or not isinstance(node.ctx, ast.Load):
                continue
            reader = self.code.parent[node]
            only_looks = isinstance(reader, ast.Compare | ast.Subscript | ast.FormattedValue)
            if not (only_looks or is_pure(reader, self.variables) or callee_name(reader) == "print"):
                return False
        return True

    def _of_call(self, call: ast.Call, operands: list[ast.expr]) -> Any:
        """Return the constant value of a call with these operands, or else UNKNOWN_CONSTANT or COMPUTED."""
        if not operands or not is_pure(call, self.variables):
            return COMPUTED
        name = callee_name(call)
        values = [self.value(operand) for operand in operands]
        if name in CLOSENESS and len(operands) > 1 and are_same(operands[0], operands[1], self.variables):
            return True
        if name in KEEP_ZERO and values == [0]:
            return values[0]
        if name in KEEP_TRUTH and values in ([True], [False]):
            return values[0]
        return COMPUTED if COMPUTED in values else UNKNOWN_CONSTANT


def _endings_of(function: Function) -> list[ast.expr | None]:
    """Return the expressions that a function returns, with None where it may end without a value."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    returned = [node.value for node in walk_scope(function) if isinstance(node, ast.Return)]
    return returned if isinstance(function.body[-1], ast.Return) else [None]


def _applied(operation: ast.AST, *values: Any) -> Any:
    """Return the result of an operator on some values, or else UNKNOWN_CONSTANT or COMPUTED."""
    if COMPUTED in values:
        return COMPUTED
    is_cheap = isinstance(operation, ast.cmpop) or all(isinstance(value, int | float) for value in values)
    if is_cheap and UNKNOWN_CONSTANT not in values:
        with suppress(KeyError, ArithmeticError, TypeError):
            return OPERATIONS[type(operation)](*values)
    return UNKNOWN_CONSTANT


def _agreed(values: list[Any]) -> Any:
    """Return the value that all alternatives share, or COMPUTED if they may differ."""
    if len(values) == 1:
        return values[0]
    if not values or UNKNOWN_CONSTANT in values:
        return COMPUTED
    are_equal = values.count(values[0]) == len(values)
    return values[0] if are_equal else COMPUTED


def _holds_container(value: ast.expr | None) -> bool:
    return value is not None and any(isinstance(part, Container) for part in ast.walk(value))
