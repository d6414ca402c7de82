"""Replaces names by their values, wherever those belong to a condition and not to the computation."""

import ast
from collections.abc import Callable, Collection
from copy import copy
from typing import Any, Literal

from site_gen.analysis.code import (
    Function,
    arguments_by_parameter,
    callee_name,
    is_literal,
    is_simple_statement,
    returned_expressions,
)
from site_gen.analysis.constants import COMPUTED, Constants
from site_gen.analysis.sameness import EQUALITY_FUNCTIONS, TRUTH_PRESERVING_FUNCTIONS
from site_gen.analysis.variables import RunningCalls

# An expression plays one of these roles in a condition. A tolerance counts as a compared value.
Role = Literal["truth value", "compared value", "other value"]

MAX_PARTS = 30  # Beyond so many, names are left as they stand.
MAX_PREDICATE_STATEMENTS = 2  # A longer function is not inlined.
NO_NAME = ""  # This is recorded for a part of a condition that is the value of no variable.


class Inliner:
    """A builder of one condition, which inlines names and helpers and records the nodes that it used."""

    def __init__(self, constants: Constants, check_helpers: Collection[Function] = ()) -> None:
        """Start to build the condition of one check, such as `error < LIMIT`.

        `check_helpers` are the functions that print the check, whose local variables are inlined.
        """
        self.constants = constants
        self.variables = constants.variables
        self.code = constants.code
        self.check_helpers = check_helpers
        # A part is a node of the script that the condition is built from. After `LIMIT = 0.1`, the part `0.1`
        # maps to "LIMIT". The part `error < LIMIT` is the value of no variable, and maps to NO_NAME.
        self.variable_name_by_part: dict[ast.AST, str] = {}

    def inline(
        self,
        node: ast.AST,
        running_calls: RunningCalls,
        variable_name: str = NO_NAME,
        role: Role = "truth value",
    ) -> ast.AST:
        """Record a node as a part of the condition, and return a copy of it with its names inlined.

        When the `x > 0` of `ok = x > 0` is inlined, `variable_name` is "ok". A name that is not inlined is
        not copied either, so that its variable can still be looked up.
        """
        self.variable_name_by_part.setdefault(node, variable_name)
        return self._copy_inlined(node, running_calls, role)

    def parts(self) -> list[ast.AST]:
        """Return the script's nodes that have gone into the condition so far."""
        return list(self.variable_name_by_part)

    def join_parts(self, text_of_part: Callable[[ast.AST], str]) -> str:
        """Return the condition as one line, such as `error < LIMIT; LIMIT = 0.1`.

        That example has the parts `error < LIMIT` and `0.1`, whose texts come from `text_of_part`. Each part
        after the first is shown as an assignment if it is the value of a variable.
        """
        shown_parts = [part for part in self.parts() if not self._only_reads_inlined_variable(part)]
        texts = []
        for index, part in enumerate(shown_parts):
            variable_name = self.variable_name_by_part[part]
            if index > 0 and variable_name != NO_NAME:
                texts.append(f"{variable_name} = {text_of_part(part)}")
            else:
                texts.append(text_of_part(part))
        text = "; ".join(texts)
        return " ".join(text.split())  # Each line break, with its indentation, becomes one space.

    def _only_reads_inlined_variable(self, node: ast.AST) -> bool:
        """Return whether a node is just `ok` or `not ok`, for a variable whose value has been inlined.

        Such a node adds nothing to the condition's text, which already shows the `x > 0` of `ok = x > 0`.
        """
        unwrapped = strip_boolean_wrappers(node)  # This turns `not ok` into `ok`.
        inlined_variable_names = self.variable_name_by_part.values()
        return isinstance(unwrapped, ast.Name) and unwrapped.id in inlined_variable_names

    def _copy_inlined(self, node: ast.AST, running_calls: RunningCalls, role: Role) -> ast.AST:
        """Return a copy of a node in which names are replaced by the expressions that they stand for.

        `running_calls` are the calls that lead to the node, and supply the arguments for parameters. `role`
        says how the condition uses the node: in `ok and x < 1`, `ok` is a truth value and `x` is compared.
        """
        # Each name or call that is inlined below adds a part to the condition, until the limit is reached.
        if len(self.variable_name_by_part) >= MAX_PARTS:
            return node
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load):
                return self._inline_name(node, running_calls, role)
            return node
        if role == "truth value" and isinstance(node, ast.Call):
            inlined_call = self._inline_predicate_call(node, running_calls)
            if inlined_call:
                return inlined_call

        node_copy = copy(node)
        for field, value in ast.iter_fields(node):
            field_role = _role_within(node, field, role)
            setattr(node_copy, field, self._copy_field(value, running_calls, field_role))
        return node_copy

    def _copy_field(self, value: Any, running_calls: RunningCalls, role: Role) -> Any:
        """Return a node's field with its names inlined. A field is a node, a list, or a plain value."""
        if isinstance(value, list):
            return [self._copy_field(item, running_calls, role) for item in value]
        if isinstance(value, ast.AST):
            return self._copy_inlined(value, running_calls, role)
        return value

    def _inline_name(self, name: ast.Name, running_calls: RunningCalls, role: Role) -> ast.AST:
        """Return the expression that takes a name's place in the condition, or the name itself if none does.

        A parameter is replaced by its argument. A variable is replaced by its value if it only serves the
        check, as `ok = x > 0` does. `role` says how the condition uses the name. If a name that is used as a
        truth value cannot be replaced, the statements that assign it are added to the condition instead.
        """
        argument = self.variables.argument_for(name, running_calls)
        if argument:
            return self.inline(argument.expression, argument.outer_calls, variable_name=name.id, role=role)

        value = self.variables.assigned_value(name)
        if value and self._belongs_to_condition(name, value, role):
            # Inlining would never end for a value that contains the name, as in a loop's `ok = ok and x`.
            is_circular = value in self.code.ancestors(name)
            if not is_circular:
                return self.inline(value, running_calls, variable_name=name.id, role=role)

        if role == "truth value":
            # An example is the `ok` of `ok = True` and a later `if x < 0: ok = False`.
            self._add_writes_as_parts(name)
        return name

    def _belongs_to_condition(self, name: ast.Name, value: ast.expr, role: Role) -> bool:
        """Return whether a name's value is part of the condition, and not of the computation under test."""
        if role == "truth value":  # An example is the `ok = x > 0` of `check("sum", ok)`.
            return True
        if role == "compared value" and _is_scalar_literal(value):  # An example is `LIMIT = 0.1`.
            return True
        scope, _ = self.variables.variable_of(name)
        # The local variables of a function that prints the check, such as an `error`, only serve the check.
        return scope in self.check_helpers

    def _add_writes_as_parts(self, flag: ast.Name) -> None:
        """Add to the condition each simple statement that sets a flag, and the innermost `if` test over it.

        For `if x < 0: ok = False`, these are `x < 0` and `ok = False`. An `if` that also contains the place
        where the flag is read does not decide its value, and is left out.
        """
        for write in self.variables.reaching_writes(flag):
            if not is_simple_statement(write.node):  # This skips a parameter or the head of a loop.
                continue
            tests_from_innermost = self.code.if_tests_around(write.node, unless_also_around=flag)
            if tests_from_innermost:
                self._add_part_as_it_stands(tests_from_innermost[0])
            self._add_part_as_it_stands(write.node)

    def _add_part_as_it_stands(self, node: ast.AST) -> None:
        """Record a node as a part of the condition that replaces no name, and in which nothing is inlined."""
        self.variable_name_by_part[node] = NO_NAME

    def _inline_predicate_call(self, call: ast.Call, running_calls: RunningCalls) -> ast.AST | None:
        """Return the expression that takes a call's place in the condition, or None if the call should stay.

        After `def close(a, b): return abs(a - b) < 0.1`, the call `close(x, y)` becomes `abs(x - y) < 0.1`.
        A call is inlined only if its function does the checking, and is not itself what is being checked.
        """
        function = self.variables.called_function(call)
        if not function:
            return None
        returned_expression = _result_of_short_predicate(function)
        if not returned_expression:
            return None

        arguments = arguments_by_parameter(function, call).values()
        # With only constant arguments, as in `is_even(4)`, there is nothing to check but the function.
        is_function_being_checked = all(self.constants.value(node) is not COMPUTED for node in arguments)
        if is_function_being_checked:
            return None

        # With this call among the running ones, the function's parameters are replaced by its arguments.
        running_calls_in_body = running_calls | {function: call}
        return self.inline(returned_expression, running_calls_in_body)


def is_boolean_expression(node: ast.AST) -> bool:
    """Return whether an expression is evidently boolean, such as a comparison or a call of `allclose`."""
    match node:
        case ast.Constant(bool()) | ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return True
    return callee_name(node) in EQUALITY_FUNCTIONS | TRUTH_PRESERVING_FUNCTIONS


def strip_boolean_wrappers(node: ast.AST) -> ast.AST:
    """Return an expression without any `not`, `bool()` or `int()` around it."""
    match node:
        case ast.UnaryOp(ast.Not(), inner) | ast.Call(ast.Name("bool" | "int"), [inner]):
            return strip_boolean_wrappers(inner)
    return node


def _role_within(node: ast.AST, field: str, node_role: Role) -> Role:
    """Return how a condition uses the children in one field of a node, given how it uses the node."""
    if isinstance(node, ast.Compare) or _is_tolerance_argument(node):  # `x < LIMIT` or `atol=LIMIT`
        return "compared value"
    if _is_logical_operation(node):  # If `a and b` is a truth value, so are `a` and `b`.
        return node_role
    holds_items = field in ("elt", "elts")  # A comprehension, list, tuple or set has such a field.
    if holds_items:  # The items of `all([a, b])` are truth values, and those of `x == [a, b]` are compared.
        return node_role
    return "other value"  # An example is the `x` of `f(x)`.


def _is_tolerance_argument(node: ast.AST) -> bool:
    """Return whether a node is an argument like `atol=0.1`, which a function compares a difference with."""
    return isinstance(node, ast.keyword) and node.arg is not None and "tol" in node.arg


def _is_logical_operation(node: ast.AST) -> bool:
    """Return whether a node combines or passes on truth values, as `and`, `not` and `all(...)` do."""
    match node:
        case ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return True
        case ast.UnaryOp(ast.Invert()) | ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
            return True  # For arrays, `~`, `&` and `|` mean "not", "and" and "or".
        case ast.Attribute(attr=method):
            return method in TRUTH_PRESERVING_FUNCTIONS
    return callee_name(node) in TRUTH_PRESERVING_FUNCTIONS


def _is_scalar_literal(node: ast.expr) -> bool:
    """Return whether an expression is a constant with or without a sign, such as `0.1` or `-1`."""
    return isinstance(node, ast.Constant | ast.UnaryOp) and is_literal(node)


def _result_of_short_predicate(function: Function) -> ast.expr | None:
    """Return the one boolean expression that a short function returns, or None for any other function."""
    statements = [node for node in ast.walk(function) if is_simple_statement(node)]
    results = returned_expressions(function)
    if len(statements) > MAX_PREDICATE_STATEMENTS or len(results) != 1:
        return None
    [result] = results
    return result if is_boolean_expression(result) else None
