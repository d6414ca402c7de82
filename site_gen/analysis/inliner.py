"""Replaces names by their values, wherever those belong to a condition and not to the computation."""

import ast
from collections.abc import Callable, Collection
from copy import copy
from typing import Any, Literal

from site_gen.analysis.code import Function, callee_name, is_literal, is_simple, parameters_given, results_of
from site_gen.analysis.constants import COMPUTED, Constants
from site_gen.analysis.sameness import CLOSENESS, KEEP_TRUTH
from site_gen.analysis.variables import Calls

# Of a "truth" only yes or no matters. A "bound" is one side of a comparison, or a tolerance.
Role = Literal["truth", "bound", "other"]

MOST_PARTS = 30  # Beyond so many, names are left as they stand.


class Inliner:
    """A builder of one condition, which inlines names and helpers and records the nodes that it used."""

    def __init__(self, constants: Constants, helpers: Collection[Function]) -> None:
        self.constants, self.variables, self.code = constants, constants.variables, constants.code
        self.helpers = helpers  # All that these functions work out is part of the condition.
        self.parts: dict[ast.AST, str] = {}  # Each inlined node, with the name that it replaced.

    def inlined(self, node: ast.AST, calls: Calls, name: str = "", role: Role = "truth") -> ast.AST:
        """Return a copy of a node with its names inlined, and record the node in `parts` under `name`.

        The names that remain are still the script's own nodes, so that they can be looked up.
        """
        self.parts.setdefault(node, name)
        return self._copied(node, calls, role)

    def as_text(self, text_of: Callable[[ast.AST], str]) -> str:
        """Return the condition as text, such as `error < LIMIT; LIMIT = 0.1`.

        Parts that only pass a name on are left out.
        """
        replaced_names = set(self.parts.values())
        texts: list[str] = []
        for part, name in self.parts.items():
            inner = unwrapped(part)
            if isinstance(inner, ast.Name) and inner.id in replaced_names:
                continue
            is_definition = bool(name and texts)  # The first part is the condition itself.
            texts.append(f"{name} = {text_of(part)}" if is_definition else text_of(part))
        return " ".join("; ".join(texts).split())

    def _copied(self, node: ast.AST, calls: Calls, role: Role) -> ast.AST:
        """Return a copy of a node with its names inlined, or the node itself after MOST_PARTS parts."""
        if len(self.parts) >= MOST_PARTS:
            return node
        if isinstance(node, ast.Name):
            return self._for_name(node, calls, role) if isinstance(node.ctx, ast.Load) else node
        if role == "truth" and isinstance(node, ast.Call):
            answer = self._for_question(node, calls)
            if answer:
                return answer

        def copied(value: Any, field: str) -> Any:
            if isinstance(value, list):
                return [copied(item, field) for item in value]
            if isinstance(value, ast.AST):
                return self._copied(value, calls, _role_within(node, field, role))
            return value

        duplicate = copy(node)
        for field, value in ast.iter_fields(node):
            setattr(duplicate, field, copied(value, field))
        return duplicate

    def _for_name(self, name: ast.Name, calls: Calls, role: Role) -> ast.AST:
        """Return the inlined value of a name if that belongs to the condition, or else the name."""
        if passed := self.variables.argument_for(name, calls):
            argument, outer_calls = passed
            return self.inlined(argument, outer_calls, name.id, role)
        value = self.variables.value(name)
        scope, _ = self.variables.of(name)
        is_constant = isinstance(value, ast.Constant | ast.UnaryOp) and is_literal(value)
        is_bound = role == "bound" and is_constant
        belongs = role == "truth" or is_bound or scope in self.helpers
        # A value that contains the name itself, as in a loop's `ok = ok and x`, would be inlined for ever.
        if belongs and value and value not in self.code.ancestors(name):
            return self.inlined(value, calls, name.id, role)
        if role == "truth":
            self._add_flag(name)
        return name

    def _add_flag(self, name: ast.Name) -> None:
        """Add the statements that set a flag to the parts, such as `ok = ok and x > 0`."""
        for write in self.variables.sources(name):
            if is_simple(write.node):
                tests = self.code.tests_around(write.node, apart_from=name)
                innermost_test = tests[:1]
                self.parts |= dict.fromkeys([*innermost_test, write.node], "")

    def _for_question(self, call: ast.Call, calls: Calls) -> ast.AST | None:
        """Return the inlined result of a call of a short boolean helper, or None for any other call.

        `close(a, b)` belongs to the condition. `is_even(4)` is given no computed value, so that function is
        what the check tests.
        """
        function = self.variables.callee(call)
        if not function:
            return None
        statement_count = sum(map(is_simple, ast.walk(function)))
        results = results_of(function)
        if statement_count > 2 or len(results) != 1:
            return None
        arguments = parameters_given(function, call).values()
        [result] = results
        if is_yes_or_no(result) and COMPUTED in map(self.constants.value, arguments):
            return self.inlined(result, calls | {function: call})
        return None


def is_yes_or_no(node: ast.AST) -> bool:
    """Return whether an expression is evidently boolean, such as a comparison or a call of `allclose`."""
    match node:
        case ast.Constant(bool()) | ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return True
    return callee_name(node) in CLOSENESS | KEEP_TRUTH


def unwrapped(node: ast.AST) -> ast.AST:
    """Return an expression without any `not`, `bool()` or `int()` around it."""
    match node:
        case ast.UnaryOp(ast.Not(), inner) | ast.Call(ast.Name("bool" | "int"), [inner]):
            return unwrapped(inner)
    return node


def _role_within(node: ast.AST, field: str, role: Role) -> Role:
    """Return the role of the children in one field of a node that has the given role."""
    match node:
        case ast.Compare():
            return "bound"
        case ast.keyword(str(word)) if "tol" in word:
            return "bound"
        case ast.BoolOp() | ast.UnaryOp(ast.Not() | ast.Invert()) | ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
            return role
        case ast.Call() if callee_name(node) in KEEP_TRUTH:
            return role
        case ast.Attribute(attr=word) if word in KEEP_TRUTH:
            return role
    return role if field in ("elt", "elts") else "other"
