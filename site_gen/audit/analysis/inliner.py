"""Puts in what a name stands for, wherever that belongs to a condition and not to the computation."""

import ast
from collections.abc import Callable, Collection
from copy import copy
from typing import Any, Literal

from site_gen.audit.analysis.code import Function, called, is_literal, is_simple, parameters_given, results_of
from site_gen.audit.analysis.constants import COMPUTED, Constants
from site_gen.audit.analysis.sameness import CLOSENESS, KEEP_TRUTH
from site_gen.audit.analysis.variables import Calls

# Of a "truth" only yes or no matters. A "bound" is one side of a comparison, or a tolerance.
Role = Literal["truth", "bound", "other"]

MOST_PARTS = 30  # Beyond so many, names are left as they stand.


class Inliner:
    def __init__(self, constants: Constants, helpers: Collection[Function]) -> None:
        self.constants, self.variables, self.code = constants, constants.variables, constants.code
        self.helpers = helpers  # All that these functions work out is part of the condition.
        self.parts: dict[ast.AST, str] = {}  # This is what was put in, each with the name that it replaced.

    def filled(self, node: ast.AST, calls: Calls, name: str = "", role: Role = "truth") -> ast.AST:
        """A copy whose remaining names are still the script's own nodes, so that they can be looked up."""
        self.parts.setdefault(node, name)
        return self._copied(node, calls, role)

    def written(self, text_of: Callable[[ast.AST], str]) -> str:
        """It reads like `error < LIMIT; LIMIT = 0.1`. Parts that only pass a name on are left out."""
        replaced = set(self.parts.values())
        shown = [
            (x, name) for x, name in self.parts.items() if getattr(unwrapped(x), "id", 0) not in replaced
        ]
        texts = [f"{name} = {text_of(x)}" if name and n else text_of(x) for n, (x, name) in enumerate(shown)]
        return " ".join("; ".join(texts).split())

    def _copied(self, node: ast.AST, calls: Calls, role: Role) -> ast.AST:
        if len(self.parts) >= MOST_PARTS:
            return node
        if isinstance(node, ast.Name):
            return self._for_name(node, calls, role) if isinstance(node.ctx, ast.Load) else node
        if role == "truth" and isinstance(node, ast.Call) and (answer := self._for_question(node, calls)):
            return answer

        def copied(value: Any, field: str) -> Any:
            if isinstance(value, list):
                return [copied(each, field) for each in value]
            is_node = isinstance(value, ast.AST)
            return self._copied(value, calls, _role_within(node, field, role)) if is_node else value

        twin = copy(node)
        vars(twin).update({field: copied(value, field) for field, value in ast.iter_fields(node)})
        return twin

    def _for_name(self, name: ast.Name, calls: Calls, role: Role) -> ast.AST:
        if argument := self.variables.argument_for(name, calls):
            return self.filled(*argument, name.id, role)
        value, (scope, _) = self.variables.value(name), self.variables.of(name)
        is_bound = role == "bound" and isinstance(value, ast.Constant | ast.UnaryOp) and is_literal(value)
        belongs = role == "truth" or is_bound or scope in self.helpers
        if belongs and value and value not in self.code.above(name):
            return self.filled(value, calls, name.id, role)
        # What is left of a truth is a flag, as in `ok = ok and x > 0` or in `if x < 0: ok = False`.
        for write in self.variables.sources(name) if role == "truth" else ():
            if is_simple(write.node):
                tests = self.code.tests_around(write.node, apart_from=name)
                self.parts |= dict.fromkeys([*tests[:1], write.node], "")
        return name

    def _for_question(self, call: ast.Call, calls: Calls) -> ast.AST | None:
        """`close(a, b)` belongs to the condition. `is_even(4)` is given no result, so it is the subject."""
        function = self.variables.callee(call)
        if not function or sum(map(is_simple, ast.walk(function))) > 2 or len(results_of(function)) != 1:
            return None
        [result], arguments = results_of(function), parameters_given(function, call).values()
        if is_yes_or_no(result) and COMPUTED in map(self.constants.value, arguments):
            return self.filled(result, calls | {function: call})
        return None


def is_yes_or_no(node: ast.AST) -> bool:
    match node:
        case ast.Constant(bool()) | ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return True
    return called(node) in CLOSENESS | KEEP_TRUTH


def unwrapped(node: ast.AST) -> ast.AST:
    """The `ok` of `not ok` and `bool(ok)`."""
    match node:
        case ast.UnaryOp(ast.Not(), inner) | ast.Call(ast.Name("bool" | "int"), [inner]):
            return unwrapped(inner)
    return node


def _role_within(node: ast.AST, field: str, role: Role) -> Role:
    match node:
        case ast.Compare():
            return "bound"
        case ast.keyword(str(word)) if "tol" in word:
            return "bound"
        case ast.BoolOp() | ast.UnaryOp(ast.Not() | ast.Invert()) | ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
            return role
        case ast.Call() if called(node) in KEEP_TRUTH:
            return role
        case ast.Attribute(attr=word) if word in KEEP_TRUTH:
            return role
    return role if field in ("elt", "elts") else "other"
