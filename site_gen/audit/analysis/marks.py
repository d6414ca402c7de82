"""What chooses between `[ok]` and `[FAIL]` in the text that a statement prints."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from site_gen.audit.analysis.code import Function, results_of, within
from site_gen.audit.analysis.variables import Calls, Variables
from site_gen.run.checks import ESCAPE_CODE

Tests = dict[ast.AST, Calls]  # Each has the calls that are running where it stands.

MARK = re.compile(r"\[ *(ok|fail)(?:ed)? *\]|^\W*(ok|fail)(?:ed)?\W*$", re.I)
DEPTH = 6  # A text is followed back through so many names and calls.


@dataclass
class MarkChoice:
    marks: set[str]  # They are "ok" and "fail".
    tests: Tests = field(default_factory=dict)


class Marks:
    def __init__(self, variables: Variables) -> None:
        self.variables, self.code = variables, variables.code
        self._choices: dict[object, MarkChoice] = {}
        self._reported: dict[ast.AST, set[str]] = {}

    def choice_in(self, node: ast.AST, calls: Calls, depth: int = 0) -> MarkChoice:
        """Follows a text back to the marks that it can hold, and gathers the tests on the way."""
        key = node, depth, *calls.values()
        if key not in self._choices:
            choice = self._choices[key] = MarkChoice(_marks_in(node))
            for piece, own_calls, tests in self._pieces(node, calls) if depth <= DEPTH else ():
                found = self.choice_in(piece, own_calls, depth + (self.code.parent[piece] is not node))
                if found.marks:
                    choice.marks |= found.marks
                    choice.tests |= found.tests | dict.fromkeys(tests, own_calls)
            if isinstance(node, ast.IfExp) and choice.marks:
                # A branch that is no plain text could fail in a way that we do not see.
                branches = (each for each in (node.body, node.orelse) if not isinstance(each, ast.Constant))
                choice.marks |= {"fail" for x in branches if not self.choice_in(x, calls, depth).marks}
        return self._choices[key]

    def reported_by(self, node: ast.AST) -> set[str]:
        """The marks that some code can print, also in the functions that it calls."""
        if node not in self._reported:
            marks = self._reported[node] = set()
            for each in within(node):
                value = self.variables.value(each) if isinstance(each, ast.Name) else None
                marks |= _marks_in(value or each)
                if function := self.variables.callee(each):
                    marks |= self.reported_by(function)
        return self._reported[node]

    def _pieces(self, node: ast.AST, calls: Calls) -> Iterator[tuple[ast.AST, Calls, list[ast.expr]]]:
        """What a text is made of, each with the tests that decide whether it is used."""
        match node:
            case ast.IfExp(test, body, orelse):
                yield from ((branch, calls, [test]) for branch in (body, orelse))
            case ast.BoolOp(ast.And(), [*tests, last]):
                yield last, calls, tests
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
                yield table, calls, [key]
            case ast.Name() if argument := self.variables.argument_for(node, calls):
                yield *argument, []
            case ast.Name():
                for write in self.variables.sources(node):
                    if source := write.value or (not write.replaces and write.node):
                        yield source, calls, self.code.tests_around(write.node, apart_from=node)
            case ast.Call() if isinstance(function := self.variables.callee(node), Function):
                for result in results_of(function):
                    yield result, calls | {function: node}, self.code.tests_around(result)
            case _:
                children = (x for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr | ast.keyword))
                yield from ((child, calls, []) for child in children)


def _marks_in(node: ast.AST) -> set[str]:
    text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
    return {(one or other).lower() for one, other in MARK.findall(ESCAPE_CODE.sub("", text))}
