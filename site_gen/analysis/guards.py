"""The statements around and before a check that decide whether it is printed at all."""

import ast
import builtins
import sys

from site_gen.analysis.code import Function, callee_name, names_in, walk_scope
from site_gen.analysis.marks import Marks, Tests
from site_gen.analysis.variables import Calls

# Nobody calls these libraries to see whether they raise, apart from `numpy.linalg`.
PLAIN_MODULES = sys.stdlib_module_names | {"numpy", "matplotlib"}


class Guards:
    """A finder for the assertions and branches that a script must get past to print a check."""

    def __init__(self, marks: Marks) -> None:
        self.variables, self.code, self._reported_by = marks.variables, marks.code, marks.reported_by

    def around(self, statement: ast.stmt, calls: Calls) -> Tests:
        """Return the tests of the nearest branching statement whose other branch prints a mark or stops."""
        for child, parent in self.code.steps_up(statement):
            if not self._has_failing_branch(parent, apart_from=child):
                continue
            match parent:
                case ast.If(test) | ast.Match(test):
                    return {test: calls}
                case ast.Try(body) if child not in parent.finalbody:
                    tried = [part for part in body if not self._reported_by(part)]
                    return self._asserted(tried, calls) or dict.fromkeys(tried, calls)
                case ast.For(body=body) | ast.While(body=body) if child in parent.orelse:
                    return self._asserted(body, calls)
        return {}

    def _has_failing_branch(self, node: ast.AST, apart_from: ast.AST) -> bool:
        """Return whether a node branches, and another branch than that of a child prints a mark or stops."""
        if not isinstance(node, ast.If | ast.Match | ast.Try | ast.For | ast.While):
            return False
        same_branch = {apart_from, *self.code.block_of(apart_from)}
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr) or child in same_branch:
                continue
            if self._reported_by(child) or _stops(child):
                return True
        return False

    def before(self, statement: ast.stmt, calls: Calls) -> Tests:
        """Return the tests of the assertions just before a statement. Other output may come between."""
        tests: Tests = {}
        block = self.code.block_of(statement)
        for earlier in reversed(block[: block.index(statement)]):
            marks = self._reported_by(earlier)
            asserted = {} if "ok" in marks else self._asserted([earlier], calls)
            is_plain_output = not marks and self._is_for_output(earlier, statement)
            if not asserted and not is_plain_output:
                return tests
            tests = asserted | tests
        parent = self.code.parent[statement]
        if tests or not isinstance(parent, ast.If | ast.With | ast.For):
            return tests
        # Under an `if` of its own a check can go missing, which is enough to break a claim.
        if isinstance(parent, ast.If) and len(block) == 1 and not _tests_module_name(parent):
            return self.before(parent, calls) | {parent.test: calls}
        return self.before(parent, calls)

    def _asserted(self, statements: list[ast.stmt], calls: Calls) -> Tests:
        """Return the tests that have to hold for the script to get past these statements."""
        tests: Tests = {}
        for statement in statements:
            if not isinstance(statement, Function | ast.ClassDef):
                for node in walk_scope(statement):
                    tests |= self._asserted_by(node, calls)
        return tests

    def _asserted_by(self, node: ast.AST, calls: Calls) -> Tests:
        """Return the tests that this node itself requires, apart from those of the statements inside it."""
        match node:
            case ast.Assert(test):
                return {test: calls}
            case ast.If(test, body, orelse) if any(map(self._fails, body + orelse)):
                return {test: calls}
            case ast.With([item], body) if "raises" in callee_name(item.context_expr).lower():
                return dict.fromkeys(body, calls)
            case ast.Expr(ast.Call() as call) | ast.Assign(value=ast.Call() as call) if (
                function := self.variables.callee(call)
            ):
                if isinstance(function, ast.FunctionDef) and function not in calls:
                    return self._asserted(function.body, calls | {function: call})
            case ast.Expr(ast.Call() as call) if self._may_assert(call):
                return {call: calls}
            case ast.Expr(value) | ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                inner_calls = [part for part in walk_scope(value) if isinstance(part, ast.Call)]
                return {call: calls for call in inner_calls if self._is_unseen(call.func)}
        return {}

    def _is_unseen(self, node: ast.AST, depth: int = 3) -> bool:
        """Return whether this comes from a module that may check its arguments, such as a demo's helper."""
        match node:
            case ast.Attribute(attr="linalg"):
                return True
            case ast.Attribute(inner) | ast.Subscript(inner) | ast.Call(inner):
                return self._is_unseen(inner, depth)
            case ast.Name() if depth:
                return self._is_unseen_name(node, depth)
        return False

    def _is_unseen_name(self, name: ast.Name, depth: int) -> bool:
        """Return whether a name is imported from such a module, or is assigned something that is."""
        writes = self.variables.sources(name)
        if not writes:  # A name that nothing binds is built in, or comes from `import *`.
            return not hasattr(builtins, name.id)
        for write in writes:
            for module in _modules_behind(name.id, write.node):
                package, _, _ = module.partition(".")
                if package not in PLAIN_MODULES or "linalg" in module:
                    return True
            if write.value and self._is_unseen(write.value, depth - 1):
                return True
        return False

    def _fails(self, statement: ast.stmt) -> bool:
        """Return whether a statement raises, exits or can print `[FAIL]`."""
        return _stops(statement) or "fail" in self._reported_by(statement)

    def _may_assert(self, call: ast.Call) -> bool:
        """Return whether a call is named `assert...`, or calls a parameter or a loop variable.

        A loop over test functions calls them in the latter way.
        """
        if callee_name(call).startswith("assert"):
            return True
        if not isinstance(call.func, ast.Name):
            return False
        return any(isinstance(write.node, ast.arg | ast.For) for write in self.variables.sources(call.func))

    def _is_for_output(self, earlier: ast.stmt, statement: ast.stmt) -> bool:
        """Return whether `earlier` only prints, or writes a variable that `statement` uses."""
        if isinstance(earlier, ast.Expr) and callee_name(earlier.value) == "print":
            return True
        for name in names_in(statement):
            if any(write.node is earlier for write in self.variables.sources(name)):
                return True
        return False


def _tests_module_name(statement: ast.If) -> bool:
    """Return whether an `if` tests `__name__`, as `if __name__ == "__main__"` does."""
    return "__name__" in ast.dump(statement.test)


def _modules_behind(name: str, statement: ast.AST) -> list[str]:
    """Return the modules from which an import statement binds a name, or [] for any other node."""
    match statement:
        case ast.Import(aliases):
            return [alias.name for alias in aliases if name == (alias.asname or alias.name.partition(".")[0])]
        case ast.ImportFrom(module):
            return [module or ""]
    return []


def _stops(node: ast.AST) -> bool:
    """Return whether a node is a `raise` statement, or a call of `exit` or `quit` as a statement."""
    is_exit = isinstance(node, ast.Expr) and callee_name(node.value) in ("exit", "quit")
    return is_exit or isinstance(node, ast.Raise)
