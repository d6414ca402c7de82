"""The statements around and before a check that decide whether it is printed at all."""

import ast
import builtins
import sys
from collections.abc import Iterable

from site_gen.analysis.code import Function, callee_name, is_print_statement, names_in, walk_scope
from site_gen.analysis.marks import MarkFinder, RunningCallsByTest
from site_gen.analysis.variables import RunningCalls, name_bound_by_import

# Nobody calls these libraries to see whether they raise, apart from `numpy.linalg`.
NON_VALIDATING_PACKAGES = sys.stdlib_module_names | {"numpy", "matplotlib"}
MAX_FOLLOWED_NAMES = 3  # A function is followed back to its import through so many names.


class GuardFinder:
    """A finder for the assertions and branches that a script must get past to print a check."""

    def __init__(self, mark_finder: MarkFinder) -> None:
        self.mark_finder = mark_finder
        self.variables = mark_finder.variables
        self.code = mark_finder.code

    def tests_around(self, statement: ast.stmt, running_calls: RunningCalls) -> RunningCallsByTest:
        """Return the tests that lead to a statement, and away from a branch that prints a mark or stops.

        For a `print("[ok]")` under `if x:`, whose `else` prints `[FAIL]` or raises, that is `x`. In the same
        way, an `except` can be the other branch of a `try`, and a loop's body that of its `else`. Only the
        nearest such statement counts. Each test is mapped to the function calls that lead to it.
        """
        pairs_from_innermost = self.code.child_parent_pairs(statement)
        for child, parent in pairs_from_innermost:
            if self._other_branch_reports_or_stops(parent, child):
                tests = self._tests_deciding_branch(parent, child, running_calls)
                if tests is not None:
                    return tests
        return {}

    def _tests_deciding_branch(
        self, parent: ast.AST, child: ast.AST, running_calls: RunningCalls
    ) -> RunningCallsByTest | None:
        """Return the tests by which a statement such as an `if` decides whether its `child` runs.

        Return None if the child runs whatever the outcome is, as in a `finally` or in the body of a loop.
        """
        match parent:
            case ast.If(test=test) | ast.Match(subject=test):
                return {test: running_calls}
            case ast.Try() if child not in parent.finalbody:
                return self._tests_of_try(parent, running_calls)
            case ast.For() | ast.While() if child in parent.orelse:
                # The `else` of a loop runs only if the script has passed every assertion in the loop's body.
                return self._tests_asserted_in(parent.body, running_calls)
        return None

    def _other_branch_reports_or_stops(self, parent: ast.AST, child: ast.AST) -> bool:
        """Return whether `parent` has a branch without `child` that prints a mark or ends the run."""
        if not isinstance(parent, ast.If | ast.Match | ast.Try | ast.For | ast.While):
            return False
        own_branch = {child, *self.code.block_of(child)}
        for sibling in ast.iter_child_nodes(parent):
            if isinstance(sibling, ast.expr):  # An expression, such as the test of an `if`, is in no branch.
                continue
            if sibling in own_branch:
                continue
            if self.mark_finder.printable_by(sibling) or _ends_the_run(sibling):
                return True
        return False

    def _tests_of_try(self, try_statement: ast.Try, running_calls: RunningCalls) -> RunningCallsByTest:
        """Return the assertions in the body of a `try`, or else its statements, since any of them may raise.

        A statement that prints `[ok]` or `[FAIL]` reports the outcome, and so is not taken for a test.
        """
        statements = [
            statement for statement in try_statement.body if not self.mark_finder.printable_by(statement)
        ]
        asserted_tests = self._tests_asserted_in(statements, running_calls)
        if asserted_tests:
            return asserted_tests
        return _each_as_test(statements, running_calls)

    def tests_before(self, statement: ast.stmt, running_calls: RunningCalls) -> RunningCallsByTest:
        """Return the tests of the assertions that directly precede a statement, in the order of the source.

        For the last statement of `assert a; print(x); assert b; print("[ok] sum")`, they are `a` and `b`.
        The search runs backwards, and stops at an earlier check or at a statement that does other work.
        """
        tests: RunningCallsByTest = {}
        block = self.code.block_of(statement)
        earlier_statements = block[: block.index(statement)]
        for earlier in reversed(earlier_statements):
            is_earlier_check = "ok" in self.mark_finder.printable_by(earlier)
            if is_earlier_check:  # The assertions from here back belong to that check.
                return tests
            earlier_tests = self._tests_asserted_in([earlier], running_calls)
            does_other_work = not earlier_tests and not self._only_prints_or_prepares(earlier, statement)
            if does_other_work:
                return tests
            tests = earlier_tests | tests

        if tests:
            return tests
        # The search has reached the start of the block without finding an assertion, so it goes on outside.
        return self._tests_before_block_of(statement, running_calls)

    def _tests_before_block_of(self, statement: ast.stmt, running_calls: RunningCalls) -> RunningCallsByTest:
        """Return the tests of the assertions just before the `if`, `with` or `for` that holds a statement.

        In `if x > 0: print("[ok] sum")`, where the statement is alone in its block, `x > 0` is a test too.
        """
        parent = self.code.parent[statement]
        if not isinstance(parent, ast.If | ast.With | ast.For):
            return {}
        tests = self.tests_before(parent, running_calls)

        is_alone_in_block = len(self.code.block_of(statement)) == 1
        if isinstance(parent, ast.If) and is_alone_in_block and not _is_main_guard(parent):
            return tests | _each_as_test([parent.test], running_calls)
        return tests

    def _tests_asserted_in(
        self, statements: list[ast.stmt], running_calls: RunningCalls
    ) -> RunningCallsByTest:
        """Return the tests that have to hold for the script to get past these statements.

        Each test is mapped to the function calls that lead to it, which supply its parameters. These are the
        `running_calls` that lead to the statements, and also `verify(x)` for an `assert` inside `verify`.
        """
        calls_by_test: RunningCallsByTest = {}
        for statement in statements:
            if isinstance(statement, Function | ast.ClassDef):
                continue  # Defining a function or method does not run its assertions.
            for node in walk_scope(statement):
                calls_by_test |= self._tests_asserted_by(node, running_calls)
        return calls_by_test

    def _tests_asserted_by(self, node: ast.AST, running_calls: RunningCalls) -> RunningCallsByTest:
        """Return the tests that have to hold to get past one node, but not those of statements inside it.

        The result maps each test to the calls that are running where it stands.
        """
        if isinstance(node, ast.Assert):
            return {node.test: running_calls}
        if isinstance(node, ast.If):
            can_signal_failure = any(self._signals_failure(inner) for inner in node.body + node.orelse)
            return {node.test: running_calls} if can_signal_failure else {}
        if isinstance(node, ast.With) and _expects_an_error(node):
            # The script gets past the `with` only if its body raises, so the body's statements are the tests.
            return _each_as_test(node.body, running_calls)
        if isinstance(node, ast.Expr | ast.Assign | ast.AnnAssign):
            return self._tests_asserted_by_calls_of(node, running_calls)
        return {}

    def _tests_asserted_by_calls_of(
        self, statement: ast.Expr | ast.Assign | ast.AnnAssign, running_calls: RunningCalls
    ) -> RunningCallsByTest:
        """Return what has to hold for the calls in a statement to return without an error.

        For a function of the script, these are the assertions in its body. We cannot look inside any other
        function, so the call itself is the test. Each test is mapped to the function calls that lead to it.
        """
        expression = statement.value
        if expression is None:  # The statement is a bare annotation, such as `y: int`.
            return {}
        if isinstance(expression, ast.Call):
            script_function = self.variables.called_function(expression)
            if script_function:
                return self._tests_asserted_during(expression, script_function, running_calls)
            # An assertion such as `assert_allclose(x, y)` has no useful result, so it is a whole statement.
            is_whole_statement = isinstance(statement, ast.Expr)
            if is_whole_statement and self._may_assert(expression):
                return _each_as_test([expression], running_calls)
        # A call such as `np.linalg.inv(x)` is no assertion, but it too raises an error for bad input.
        return _each_as_test(self._validating_calls_in(expression), running_calls)

    def _validating_calls_in(self, expression: ast.expr) -> list[ast.Call]:
        """Return the calls in an expression that act as tests, since they may reject bad input."""
        inner_calls = [node for node in walk_scope(expression) if isinstance(node, ast.Call)]
        return [call for call in inner_calls if self._comes_from_validating_module(call.func)]

    def _comes_from_validating_module(self, expression: ast.AST, depth: int = 0) -> bool:
        """Return whether an expression like `helpers.verify` comes from a module that may reject bad input.

        `depth` counts the assignments that were followed to reach the expression.
        """
        match expression:
            case ast.Attribute(attr="linalg"):  # numpy's `linalg` raises an error for a singular matrix.
                return True
            case ast.Attribute(value=origin) | ast.Subscript(value=origin) | ast.Call(func=origin):
                return self._comes_from_validating_module(origin, depth)
            case ast.Name() if depth < MAX_FOLLOWED_NAMES:
                return self._name_comes_from_validating_module(expression, depth)
        return False

    def _name_comes_from_validating_module(self, name: ast.Name, depth: int) -> bool:
        """Return whether a name's value comes from a module that may reject bad input.

        `depth` counts the assignments that were followed to reach the name.
        """
        writes = self.variables.reaching_writes(name)
        if not writes:
            # A name that is neither assigned nor built in comes from an `import *`, of any module.
            return not hasattr(builtins, name.id)
        for write in writes:
            imported_modules = _modules_imported_as(name.id, write.node)
            if any(_is_validating_module(module) for module in imported_modules):
                return True
            if write.value and self._comes_from_validating_module(write.value, depth + 1):
                return True
        return False

    def _tests_asserted_during(
        self, call: ast.Call, function: Function, running_calls: RunningCalls
    ) -> RunningCallsByTest:
        """Return the tests that a function of the script asserts during a call, if it is a plain `def`."""
        is_recursive = function in running_calls
        if is_recursive or not isinstance(function, ast.FunctionDef):
            return {}
        running_calls_in_body = running_calls | {function: call}
        return self._tests_asserted_in(function.body, running_calls_in_body)

    def _signals_failure(self, statement: ast.stmt) -> bool:
        """Return whether a statement raises, exits or can print `[FAIL]`."""
        return _ends_the_run(statement) or "fail" in self.mark_finder.printable_by(statement)

    def _may_assert(self, call: ast.Call) -> bool:
        """Return whether a call may assert something, judging by the name of its function."""
        if callee_name(call).startswith("assert"):
            return True
        if not isinstance(call.func, ast.Name):
            return False
        # A parameter or a loop variable can hold any function, including a test, as in `for f in tests: f()`.
        writes = self.variables.reaching_writes(call.func)
        return any(isinstance(write.node, ast.arg | ast.For) for write in writes)

    def _only_prints_or_prepares(self, earlier_statement: ast.stmt, printing_statement: ast.stmt) -> bool:
        """Return whether `earlier_statement` is a `print`, or sets a variable for `printing_statement`.

        A statement that can print `[ok]` or `[FAIL]` does not count, since it reports an outcome.
        """
        if self.mark_finder.printable_by(earlier_statement):
            return False
        if is_print_statement(earlier_statement):
            return True
        for name in names_in(printing_statement):
            if any(write.node is earlier_statement for write in self.variables.reaching_writes(name)):
                return True
        return False


def _each_as_test(nodes: Iterable[ast.AST], running_calls: RunningCalls) -> RunningCallsByTest:
    """Return these nodes as tests, each mapped to the function calls that are running where it stands."""
    return dict.fromkeys(nodes, running_calls)


def _is_main_guard(statement: ast.If) -> bool:
    """Return whether an `if` tests `__name__`, as `if __name__ == "__main__"` does."""
    return "__name__" in ast.dump(statement.test)


def _is_validating_module(module: str) -> bool:
    """Return whether a script may call a module's functions to see that they raise no error.

    We assume so of every module outside the standard library, numpy and matplotlib, and of `numpy.linalg`.
    """
    if "linalg" in module:  # `numpy.linalg` raises an error for a singular matrix.
        return True
    package, _, _ = module.partition(".")
    return package not in NON_VALIDATING_PACKAGES


def _modules_imported_as(name: str, statement: ast.AST) -> list[str]:
    """Return the modules from which a statement that binds a name imports it, or [] if it is no import.

    For the name `np`, `import os, numpy as np` gives `["numpy"]`.
    """
    match statement:
        case ast.Import(names=aliases):
            return [alias.name for alias in aliases if name_bound_by_import(alias) == name]
        case ast.ImportFrom(module=module):  # Every name of such a statement comes from the same module.
            return [module or ""]  # `from . import name` has no module.
    return []


def _ends_the_run(node: ast.AST) -> bool:
    """Return whether a node is a `raise` statement, or a call of `exit` or `quit` as a statement."""
    if isinstance(node, ast.Expr):
        return callee_name(node.value) in ("exit", "quit")
    return isinstance(node, ast.Raise)


def _expects_an_error(statement: ast.With) -> bool:
    """Return whether a statement is a `with pytest.raises(...)` or a `with self.assertRaises(...)`."""
    return len(statement.items) == 1 and "raises" in callee_name(statement.items[0].context_expr).lower()
