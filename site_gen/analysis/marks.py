"""What chooses between `[ok]` and `[FAIL]` in the text that a statement prints."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from site_gen.analysis.code import returned_expressions, walk_scope
from site_gen.analysis.variables import ActiveCalls, Variables
from site_gen.run.checks import ESCAPE_CODE

Tests = dict[ast.AST, ActiveCalls]  # Each test, with the calls that are running where it stands.

# This matches a mark in brackets anywhere, as in "[ok] sum" or "[ FAILED ]", or alone, as in "OK: ".
MARK = re.compile(r"\[ *(?P<bracketed>ok|fail)(?:ed)? *\]|^\W*(?P<bare>ok|fail)(?:ed)?\W*$", re.IGNORECASE)
MAX_DEPTH = 6  # A text is followed back through so many names and calls.


@dataclass
class MarkChoice:
    """The marks that a text can contain, and the tests that choose between them."""

    marks: set[str]  # A subset of "ok" and "fail".
    tests: Tests = field(default_factory=dict)


class _TextPiece(NamedTuple):
    """A node whose value can become part of a printed text."""

    node: ast.AST
    calls: ActiveCalls  # The calls that are running where the node stands.
    tests: list[ast.expr]  # The tests that decide whether the text gets this piece.


class Marks:
    """A finder for the marks, `[ok]` and `[FAIL]`, that the code of one script can print."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.code = variables.code
        self._cached_choices: dict[object, MarkChoice] = {}  # The results of `choice_in`.
        self._cached_marks: dict[ast.AST, set[str]] = {}  # The results of `printable_by`.

    def choice_in(self, node: ast.AST, calls: ActiveCalls, depth: int = 0) -> MarkChoice:
        """Return the marks that a node's text can contain, and the tests that choose between them.

        `"[ok]" if x > 0 else "[FAIL]"` gives both marks and the test `x > 0`. `depth` counts the names and
        calls that were followed to reach the node.
        """
        cache_key = (node, depth, *calls.values())
        if cache_key in self._cached_choices:
            return self._cached_choices[cache_key]
        choice = MarkChoice(_marks_in(node))
        # The choice is cached before it is complete, which ends the recursion for a text made from itself.
        self._cached_choices[cache_key] = choice

        if depth <= MAX_DEPTH:
            for piece in self._pieces_of(node, calls):
                is_child = self.code.parent[piece.node] is node
                piece_depth = depth if is_child else depth + 1
                piece_choice = self.choice_in(piece.node, piece.calls, piece_depth)
                if piece_choice.marks:
                    choice.marks |= piece_choice.marks
                    choice.tests |= piece_choice.tests
                    choice.tests |= dict.fromkeys(piece.tests, piece.calls)

        if choice.marks and self._may_hide_fail_mark(node, calls, depth):
            choice.marks.add("fail")
        return choice

    def _may_hide_fail_mark(self, node: ast.AST, calls: ActiveCalls, depth: int) -> bool:
        """Return whether a node is an `a if test else b` with a computed branch in which we find no mark.

        In `"[ok]" if passed else message`, the message may hold a `[FAIL]` that we cannot see.
        """
        if not isinstance(node, ast.IfExp):
            return False
        for branch in (node.body, node.orelse):
            is_computed = not isinstance(branch, ast.Constant)
            if is_computed and not self.choice_in(branch, calls, depth).marks:
                return True
        return False

    def printable_by(self, node: ast.AST) -> set[str]:
        """Return which of the marks "ok" and "fail" some code, or a function that it calls, can print."""
        if node in self._cached_marks:
            return self._cached_marks[node]
        marks: set[str] = set()
        # The set is cached before it is complete, which ends the recursion for a function that calls itself.
        self._cached_marks[node] = marks

        for descendant in walk_scope(node):
            marks |= _marks_in(descendant)
            if isinstance(descendant, ast.Name):
                assigned_value = self.variables.assigned_value(descendant)
                if assigned_value:
                    marks |= _marks_in(assigned_value)
            function = self.variables.called_function(descendant)
            if function:
                marks |= self.printable_by(function)
        return marks

    def _pieces_of(self, node: ast.AST, calls: ActiveCalls) -> Iterator[_TextPiece]:
        """Yield each node that a node's text is directly made of, with the tests that select it."""
        function = self.variables.called_function(node)
        match node:
            case ast.IfExp(test, body, orelse):
                yield _TextPiece(body, calls, tests=[test])
                yield _TextPiece(orelse, calls, tests=[test])
            case ast.BoolOp(ast.And(), [*tests, last_operand]):  # An example is `passed and "[ok]"`.
                yield _TextPiece(last_operand, calls, tests)
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
                # In `table[key]` or `table.get(key)`, the key chooses among the table's texts.
                yield _TextPiece(table, calls, tests=[key])
            case ast.Name():
                yield from self._pieces_of_name(node, calls)
            case ast.Call() if function:
                inner_calls = calls | {function: node}
                for result in returned_expressions(function):
                    yield _TextPiece(result, inner_calls, tests=self.code.if_tests_around(result))
            case _:  # Any other node, such as an f-string or `a + b`, is made of all its children.
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.expr | ast.keyword):
                        yield _TextPiece(child, calls, tests=[])

    def _pieces_of_name(self, name: ast.Name, calls: ActiveCalls) -> Iterator[_TextPiece]:
        """Yield the argument that a parameter stands for, or all that was assigned or added to a variable."""
        argument = self.variables.argument_for(name, calls)
        if argument:
            yield _TextPiece(argument.expression, argument.outer_calls, tests=[])
            return
        for write in self.variables.reaching_writes(name):
            # An `if` around both the write and the name does not choose between the variable's values.
            tests = self.code.if_tests_around(write.node, unless_also_around=name)
            if write.value:
                yield _TextPiece(write.value, calls, tests)
            elif not write.replaces_value:  # An example is `line += "[ok]"`.
                yield _TextPiece(write.node, calls, tests)


def _marks_in(node: ast.AST) -> set[str]:
    """Return which of the marks "ok" and "fail" a string constant contains."""
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        return set()
    plain_text = ESCAPE_CODE.sub("", node.value)
    marks = set()
    for match in MARK.finditer(plain_text):
        mark = match["bracketed"] or match["bare"]
        marks.add(mark.lower())
    return marks
