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
from site_gen.analysis.variables import ActiveCalls

# Of a "truth" only yes or no matters. A "bound" is one side of a comparison, or a tolerance.
Role = Literal["truth", "bound", "other"]

MAX_PARTS = 30  # Beyond so many, names are left as they stand.
MAX_PREDICATE_STATEMENTS = 2  # A longer function is not inlined.


class Inliner:
    """A builder of one condition, which inlines names and helpers and records the nodes that it used."""

    def __init__(self, constants: Constants, helpers: Collection[Function]) -> None:
        self.constants = constants
        self.variables = constants.variables
        self.code = constants.code
        self.helpers = helpers  # All that these functions work out is part of the condition.
        self.parts: dict[ast.AST, str] = {}  # Each inlined node, with the name that it replaced.

    def inline(self, node: ast.AST, calls: ActiveCalls, name: str = "", role: Role = "truth") -> ast.AST:
        """Return a copy of a node with its names inlined, and record the node in `parts` under `name`.

        The names that remain are still the script's own nodes, so that they can be looked up.
        """
        self.parts.setdefault(node, name)
        return self._copy_inlined(node, calls, role)

    def as_text(self, text_of: Callable[[ast.AST], str]) -> str:
        """Return the condition as one line, such as `error < LIMIT; LIMIT = 0.1`.

        `text_of` gives the text of one part. A part that is only a name is left out if its value is listed.
        """
        replaced_names = set(self.parts.values())
        texts: list[str] = []
        for part, name in self.parts.items():
            bare_part = strip_boolean_wrappers(part)
            if isinstance(bare_part, ast.Name) and bare_part.id in replaced_names:
                continue
            is_condition_itself = not texts
            if name and not is_condition_itself:
                texts.append(f"{name} = {text_of(part)}")
            else:
                texts.append(text_of(part))
        words = "; ".join(texts).split()
        return " ".join(words)

    def _copy_inlined(self, node: ast.AST, calls: ActiveCalls, role: Role) -> ast.AST:
        """Return a copy of a node with its names inlined, or the node itself if there are MAX_PARTS parts."""
        if len(self.parts) >= MAX_PARTS:
            return node
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load):
                return self._inline_name(node, calls, role)
            return node
        if role == "truth" and isinstance(node, ast.Call):
            predicate_body = self._inline_predicate_call(node, calls)
            if predicate_body:
                return predicate_body

        node_copy = copy(node)
        for field, value in ast.iter_fields(node):
            field_role = _role_within(node, field, role)
            setattr(node_copy, field, self._copy_field(value, calls, field_role))
        return node_copy

    def _copy_field(self, value: Any, calls: ActiveCalls, role: Role) -> Any:
        """Return a node's field with its names inlined. A field is a node, a list, or a plain value."""
        if isinstance(value, list):
            return [self._copy_field(item, calls, role) for item in value]
        if isinstance(value, ast.AST):
            return self._copy_inlined(value, calls, role)
        return value

    def _inline_name(self, name: ast.Name, calls: ActiveCalls, role: Role) -> ast.AST:
        """Return the inlined value of a name if that belongs to the condition, or else the name."""
        argument = self.variables.argument_for(name, calls)
        if argument:
            return self.inline(argument.expression, argument.outer_calls, name.id, role)

        value = self.variables.assigned_value(name)
        if value and self._belongs_to_condition(name, value, role):
            # A value that contains the name itself, as in a loop's `ok = ok and x`, would be inlined for
            # ever.
            is_circular = value in self.code.ancestors(name)
            if not is_circular:
                return self.inline(value, calls, name.id, role)

        if role == "truth":
            self._record_flag_writes(name)
        return name

    def _belongs_to_condition(self, name: ast.Name, value: ast.expr, role: Role) -> bool:
        """Return whether a name's value is part of the condition, and not of the computation under test."""
        if role == "truth":
            return True
        is_constant = isinstance(value, ast.Constant | ast.UnaryOp) and is_literal(value)
        if role == "bound" and is_constant:  # An example is the `LIMIT = 0.1` of `error < LIMIT`.
            return True
        scope, _ = self.variables.variable_of(name)
        return scope in self.helpers

    def _record_flag_writes(self, flag: ast.Name) -> None:
        """Record as parts the statements that set a flag, such as `ok = False`, and the `if` over each."""
        for write in self.variables.reaching_writes(flag):
            if not is_simple_statement(write.node):
                continue
            tests_from_innermost = self.code.if_tests_around(write.node, apart_from=flag)
            # These parts replace no name, so the name that is recorded for them is empty.
            if tests_from_innermost:
                self.parts[tests_from_innermost[0]] = ""
            self.parts[write.node] = ""

    def _inline_predicate_call(self, call: ast.Call, calls: ActiveCalls) -> ast.AST | None:
        """Return the inlined result of a call of a short boolean function of the script, or else None.

        `close(a, b)` belongs to the condition, and is inlined. `is_even(4)` is given no computed value, so
        that function is what the check tests, and it is not inlined.
        """
        function = self.variables.called_function(call)
        if not function:
            return None
        statements = [node for node in ast.walk(function) if is_simple_statement(node)]
        results = returned_expressions(function)
        if len(statements) > MAX_PREDICATE_STATEMENTS or len(results) != 1:
            return None
        [result] = results
        if not is_boolean_expression(result):
            return None

        arguments = arguments_by_parameter(function, call).values()
        has_computed_argument = any(self.constants.value(argument) is COMPUTED for argument in arguments)
        if not has_computed_argument:
            return None
        return self.inline(result, calls | {function: call})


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


def _role_within(node: ast.AST, field: str, role: Role) -> Role:
    """Return the role of the children in one field of a node that has the given role.

    The role is "truth" where only yes or no matters, and "bound" for a side of a comparison or a tolerance.
    """
    match node:
        case ast.Compare():
            return "bound"
        case ast.keyword(arg=str(parameter)) if "tol" in parameter:  # Examples are `atol` and `rel_tol`.
            return "bound"
        case ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return role
        case ast.UnaryOp(ast.Invert()) | ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
            return role  # For arrays, `~`, `&` and `|` mean "not", "and" and "or".
        case ast.Call() if callee_name(node) in TRUTH_PRESERVING_FUNCTIONS:
            return role
        case ast.Attribute(attr=method) if method in TRUTH_PRESERVING_FUNCTIONS:
            return role
    holds_items_of_collection = field in ("elt", "elts")
    return role if holds_items_of_collection else "other"
