"""What chooses between `[ok]` and `[FAIL]` in the text that a statement prints."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from site_gen.analysis.code import results_of, walk_scope
from site_gen.analysis.variables import Calls, Variables
from site_gen.run.checks import ESCAPE_CODE

Tests = dict[ast.AST, Calls]  # Each test, with the calls that are running where it stands.

MARK = re.compile(r"\[ *(ok|fail)(?:ed)? *\]|^\W*(ok|fail)(?:ed)?\W*$", re.I)
DEPTH = 6  # A text is followed back through so many names and calls.


@dataclass
class MarkChoice:
    """The marks that a text can contain, and the tests that choose between them."""

    marks: set[str]  # A subset of "ok" and "fail".
    tests: Tests = field(default_factory=dict)


class Marks:
    """A finder for the marks, `[ok]` and `[FAIL]`, that the code of one script can print."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self.code = variables, variables.code
        self._choices: dict[object, MarkChoice] = {}
        self._reported: dict[ast.AST, set[str]] = {}

    def choice_in(self, node: ast.AST, calls: Calls, depth: int = 0) -> MarkChoice:
        """Return the marks that a node's text can contain, and the tests that choose between them."""
        key = node, depth, *calls.values()
        if key in self._choices:
            return self._choices[key]
        choice = MarkChoice(_marks_in(node))
        self._choices[key] = choice  # It is stored first, since a text can be made from itself.
        if depth <= DEPTH:
            for piece, piece_calls, tests in self._pieces(node, calls):
                is_child = self.code.parent[piece] is node
                inner = self.choice_in(piece, piece_calls, depth if is_child else depth + 1)
                if inner.marks:
                    choice.marks |= inner.marks
                    choice.tests |= inner.tests | dict.fromkeys(tests, piece_calls)
        if isinstance(node, ast.IfExp) and choice.marks:
            for branch in (node.body, node.orelse):
                # A branch that is no plain text could fail in a way that we do not see.
                if not isinstance(branch, ast.Constant) and not self.choice_in(branch, calls, depth).marks:
                    choice.marks.add("fail")
        return choice

    def reported_by(self, node: ast.AST) -> set[str]:
        """Return the marks that some code can print, also in the functions that it calls."""
        if node in self._reported:
            return self._reported[node]
        marks: set[str] = set()
        self._reported[node] = marks  # The set is stored first, since a function can call itself.
        for part in walk_scope(node):
            value = self.variables.value(part) if isinstance(part, ast.Name) else None
            marks |= _marks_in(value or part)
            if function := self.variables.callee(part):
                marks |= self.reported_by(function)
        return marks

    def _pieces(self, node: ast.AST, calls: Calls) -> Iterator[tuple[ast.AST, Calls, list[ast.expr]]]:
        """Yield each node that a text is made of, with its active calls and the tests that select it."""
        match node:
            case ast.IfExp(test, body, orelse):
                yield body, calls, [test]
                yield orelse, calls, [test]
            case ast.BoolOp(ast.And(), [*tests, last]):
                yield last, calls, tests
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
                yield table, calls, [key]
            case ast.Name():
                yield from self._pieces_behind(node, calls)
            case ast.Call() if function := self.variables.callee(node):
                for result in results_of(function):
                    yield result, calls | {function: node}, self.code.tests_around(result)
            case _:
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.expr | ast.keyword):
                        yield child, calls, []

    def _pieces_behind(self, name: ast.Name, calls: Calls) -> Iterator[tuple[ast.AST, Calls, list[ast.expr]]]:
        """Yield what `_pieces` does for a name: its argument, or all that was assigned or added to it."""
        if passed := self.variables.argument_for(name, calls):
            argument, outer_calls = passed
            yield argument, outer_calls, []
            return
        for write in self.variables.sources(name):
            if write.value or not write.replaces:
                piece = write.value or write.node
                yield piece, calls, self.code.tests_around(write.node, apart_from=name)


def _marks_in(node: ast.AST) -> set[str]:
    """Return which of the marks "ok" and "fail" a string constant contains."""
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        return set()
    text = ESCAPE_CODE.sub("", node.value)
    return {(bracketed or bare).lower() for bracketed, bare in MARK.findall(text)}
