"""What chooses between `[ok]` and `[FAIL]` in the text that a statement prints."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from site_gen.analysis.code import returned_expressions, walk_scope
from site_gen.analysis.variables import RunningCalls, Variables
from site_gen.run.checks import ESCAPE_CODE

# This maps each test to the calls that are running where it stands.
RunningCallsByTest = dict[ast.AST, RunningCalls]

# This matches a mark in brackets anywhere, as in "[ok] sum" or "[ FAILED ]", or alone, as in "OK: ".
MARK = re.compile(r"\[ *(?P<bracketed>ok|fail)(?:ed)? *\]|^\W*(?P<bare>ok|fail)(?:ed)?\W*$", re.IGNORECASE)
MAX_DEPTH = 6  # A text is followed back through so many names and calls.


@dataclass
class MarkChoice:
    """The marks that a text can contain, and the tests that choose between them."""

    marks: set[str]  # A subset of "ok" and "fail".
    running_calls_by_test: RunningCallsByTest = field(default_factory=dict)

    def include(self, source: "_TextSource", source_choice: "MarkChoice") -> None:
        """Add the marks and tests found in one piece of the text, and the tests that select that piece."""
        if not source_choice.marks:
            return  # A test that selects a piece without a mark does not decide the check.
        self.marks.update(source_choice.marks)
        self.running_calls_by_test.update(source_choice.running_calls_by_test)
        for test in source.selecting_tests:
            self.running_calls_by_test[test] = source.running_calls


class _TextSource(NamedTuple):
    """A node whose value can become part of a printed text."""

    node: ast.AST
    running_calls: RunningCalls  # The calls that are running where the node stands.
    selecting_tests: list[ast.expr]  # The tests that decide whether the text gets the node's value.


class MarkFinder:
    """A finder for the marks, `[ok]` and `[FAIL]`, that the code of one script can print."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.code = variables.code
        self._cached_choices: dict[object, MarkChoice] = {}  # The results of `choice_in`.
        self._cached_marks: dict[ast.AST, set[str]] = {}  # The results of `printable_by`.

    def choice_in(self, node: ast.AST, running_calls: RunningCalls, depth: int = 0) -> MarkChoice:
        """Return the marks that a node's text can contain, and the tests that choose between them.

        `"[ok]" if x > 0 else "[FAIL]"` gives both marks and the test `x > 0`. The search recurses into the
        sources of the text, here the two strings. `running_calls` are the calls that lead to the node, and
        supply the arguments for parameters. `depth` counts the names and calls that were followed so far.
        """
        # A call's node determines its function, so the key needs only the nodes of the running calls.
        cache_key = (node, depth, *running_calls.values())
        if cache_key in self._cached_choices:
            return self._cached_choices[cache_key]
        choice = MarkChoice(_marks_in(node))
        # The choice is cached before it is complete, which ends the recursion for a text made from itself.
        self._cached_choices[cache_key] = choice

        if depth <= MAX_DEPTH:
            for source in self._text_sources_of(node, running_calls):
                is_child = self.code.parent[source.node] is node
                source_depth = depth if is_child else depth + 1
                source_choice = self.choice_in(source.node, source.running_calls, source_depth)
                choice.include(source, source_choice)

        # In `"[ok]" if passed else message`, we assume that the unknown message holds the `[FAIL]`.
        # Otherwise the check would seem to print `[ok]` whatever happens.
        if choice.marks and self._may_hide_fail_mark(node, running_calls, depth):
            choice.marks.add("fail")
        return choice

    def _may_hide_fail_mark(self, node: ast.AST, running_calls: RunningCalls, depth: int) -> bool:
        """Return whether a node is an `a if test else b` with a computed branch in which we find no mark.

        In `"[ok]" if passed else message`, the message may hold a `[FAIL]` that we cannot see.
        """
        if not isinstance(node, ast.IfExp):
            return False
        for branch in (node.body, node.orelse):
            is_computed = not isinstance(branch, ast.Constant)
            if is_computed and not self.choice_in(branch, running_calls, depth).marks:
                return True
        return False

    def printable_by(self, node: ast.AST) -> set[str]:
        """Return which of the marks "ok" and "fail" some code, or a function that it calls, can print."""
        if node not in self._cached_marks:
            # The set is cached before it is complete, which ends the recursion for a recursive function.
            self._cached_marks[node] = set()
            for descendant in walk_scope(node):
                self._cached_marks[node].update(self._marks_given_by(descendant))
        return self._cached_marks[node]

    def _marks_given_by(self, node: ast.AST) -> set[str]:
        """Return the marks of a string, of a name for a string, or of a call of the script's own function."""
        if isinstance(node, ast.Name):  # An example is `PASSED` after `PASSED = "[ok]"`.
            assigned_value = self.variables.assigned_value(node)
            return _marks_in(assigned_value) if assigned_value else set()
        script_function = self.variables.called_function(node)
        if script_function:
            return self.printable_by(script_function)
        return _marks_in(node)

    def _text_sources_of(self, node: ast.AST, running_calls: RunningCalls) -> Iterator[_TextSource]:
        """Yield each node that a node's text is directly made of, with the tests that select it."""
        match node:
            case ast.IfExp(test, body, orelse):
                yield _TextSource(body, running_calls, selecting_tests=[test])
                yield _TextSource(orelse, running_calls, selecting_tests=[test])
            case ast.BoolOp(op=ast.And(), values=[*tests, last_operand]):  # `passed and "[ok]"`
                yield _TextSource(last_operand, running_calls, selecting_tests=tests)
            case ast.Subscript(value=table, slice=key):  # `table[key]`
                yield _TextSource(table, running_calls, selecting_tests=[key])
            case ast.Call(func=ast.Attribute(value=table, attr="get"), args=[key, *_]):  # `table.get(key)`
                yield _TextSource(table, running_calls, selecting_tests=[key])
            case ast.Name():
                yield from self._text_sources_of_name(node, running_calls)
            case ast.Call():
                yield from self._text_sources_of_call(node, running_calls)
            case _:  # Any other node, such as an f-string or `a + b`, is made of all its children.
                yield from _children_as_text_sources(node, running_calls)

    def _text_sources_of_call(self, call: ast.Call, running_calls: RunningCalls) -> Iterator[_TextSource]:
        """Yield what a function of the script can return to a call, or the children of any other call."""
        script_function = self.variables.called_function(call)
        if not script_function:
            yield from _children_as_text_sources(call, running_calls)
            return
        # With this call among the running ones, the function's parameters can be traced to its arguments.
        running_calls_in_body = running_calls | {script_function: call}
        for returned_expression in returned_expressions(script_function):
            tests = self.code.if_tests_around(returned_expression)
            yield _TextSource(returned_expression, running_calls_in_body, tests)

    def _text_sources_of_name(self, name: ast.Name, running_calls: RunningCalls) -> Iterator[_TextSource]:
        """Yield the argument that a parameter stands for, or all that was assigned or added to a variable."""
        argument = self.variables.argument_for(name, running_calls)
        if argument:
            yield _TextSource(argument.expression, argument.outer_calls, selecting_tests=[])
            return
        for write in self.variables.reaching_writes(name):
            # An `if` around both the write and the name does not choose between the variable's values.
            tests = self.code.if_tests_around(write.node, unless_also_around=name)
            if write.value:  # Only a plain assignment, such as `line = "[ok]"`, has a `value`.
                yield _TextSource(write.value, running_calls, tests)
            elif not write.replaces_value:
                # An update such as `line += "[ok]"` or `lines.append("[ok]")` is searched as a whole.
                yield _TextSource(write.node, running_calls, tests)


def _children_as_text_sources(node: ast.AST, running_calls: RunningCalls) -> Iterator[_TextSource]:
    """Yield each expression and keyword argument directly inside a node, as a source that no test selects."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr | ast.keyword):
            yield _TextSource(child, running_calls, selecting_tests=[])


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
