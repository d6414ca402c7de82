"""Where each name of a script can have got its value."""

import ast
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from site_gen.audit.analysis.code import (
    Code,
    Comprehension,
    Function,
    Loop,
    arguments_of,
    called,
    is_simple,
    parameters_given,
)

Variable = tuple[ast.AST, str]  # A variable is a name in a scope.
Calls = dict[Function, ast.Call]  # For some functions, we know the call that is running.

# These change their first argument, and these methods change their object although they return something.
CHANGE_ARGUMENT = {"shuffle", "fill_diagonal", "put", "copyto", "at", "heappush", "heappop", "insort", "next"}
CHANGE_OBJECT = {"pop", "popleft", "popitem", "setdefault", "fit", "fit_transform", "step"}
AT = attrgetter("at")


@dataclass(frozen=True, eq=False)
class Write:
    node: ast.AST  # This is the statement, parameter or call that binds the variable or changes its object.
    at: int  # It takes effect at this offset in the source.
    replaces: bool  # Nothing is left of the earlier value.
    value: ast.expr | None = None  # Only a plain assignment has one.


class Variables:
    def __init__(self, code: Code) -> None:
        self.code = code
        self._declared = {
            (self._scopes(node)[0], name): type(node)
            for node in code.nodes
            if isinstance(node, ast.Global | ast.Nonlocal)
            for name in node.names
        }
        bindings = [(node, name) for node in code.nodes for name in _bound_by(node)]
        self._local = {(self._scopes(node)[0], name) for node, name in bindings} - self._declared.keys()
        self.writes: dict[Variable, list[Write]] = defaultdict(list)
        # These are the same writes, split by the function that makes them and sorted by their offsets.
        self._in_order: dict[Variable, dict[Function | None, list[Write]]] = defaultdict(dict)
        self._sources: dict[ast.Name, list[Write]] = {}
        for node, name in bindings:
            self._add(self._resolve(node, name), self._binding(node))
        self._imported = {self._resolve(node, name) for node, name in bindings if isinstance(node, ast.alias)}
        self._methods = {
            node.name: node
            for node in code.nodes
            if isinstance(node, ast.FunctionDef) and isinstance(code.parent[node], ast.ClassDef)
        }
        self.calls: dict[Function, list[ast.Call]] = defaultdict(list)
        for node in code.nodes:
            if isinstance(node, ast.Call) and (function := self.callee(node)):
                self.calls[function].append(node)
            for changed in self._changed_by(node):
                self._note_change(changed, node)
        for function, call in [(function, call) for function, calls in self.calls.items() for call in calls]:
            for parameter, argument in parameters_given(function, call).items():
                if any(not write.replaces for write in self.writes[function, parameter.arg]):
                    self._note_change(argument, call)

    def of(self, name: ast.Name) -> Variable:
        return self._resolve(name, name.id)

    def sources(self, name: ast.Name) -> list[Write]:
        """The writes that can decide what the name means where it stands."""
        if name not in self._sources:
            self._sources[name] = self._find_sources(name)
        return self._sources[name]

    def _find_sources(self, name: ast.Name) -> list[Write]:
        code, (scope, _) = self.code, self.of(name)
        here, function = code.start(name), code.function_of(name)
        if scope is not (function or code.tree):
            return self.writes[scope, name.id]
        by_function, above = self._in_order[scope, name.id], list(code.above(name))
        own = by_function.get(function, [])
        earlier = reversed(own[: bisect_right(own, here, key=AT)])
        since = next((write.at for write in earlier if write.replaces and self._leads_to(write, above)), 0)
        # A loop that starts after the last certain write brings its later writes round again.
        until = max([here, *(code.end(x) for x in above if isinstance(x, Loop) and code.start(x) >= since)])
        elsewhere = [
            write for other, writes in by_function.items() if other is not function for write in writes
        ]
        return own[bisect_left(own, since, key=AT) : bisect_right(own, until, key=AT)] + elsewhere

    def value(self, name: ast.Name) -> ast.expr | None:
        """What was assigned to the name, if there is only one possibility."""
        sources = self.sources(name)
        return sources[0].value if len(sources) == 1 else None

    def callee(self, call: ast.AST) -> Function | None:
        """The script's own function that is called. A method is known by its name alone."""
        if not isinstance(call, ast.Call):
            return None
        if isinstance(call.func, ast.Attribute):
            return None if self.is_imported(call.func) else self._methods.get(call.func.attr)
        writes = self.sources(call.func) if isinstance(call.func, ast.Name) else []
        found = writes[0].value or writes[0].node if len(writes) == 1 else None
        return found if isinstance(found, Function) else None

    def argument_for(self, name: ast.Name, calls: Calls) -> tuple[ast.expr, Calls] | None:
        """What a parameter stands for, and the calls that were running where that was written."""
        sources = [write.node for write in self.sources(name)]
        for function, call in calls.items():
            for parameter, argument in parameters_given(function, call).items():
                if sources == [parameter]:
                    return argument, {outer: each for outer, each in calls.items() if outer is not function}
        return None

    def is_imported(self, node: ast.expr) -> bool:
        return (root := _root(node)) is not None and self.of(root) in self._imported

    def _add(self, variable: Variable, write: Write) -> None:
        self.writes[variable].append(write)
        insort(self._in_order[variable].setdefault(self.code.function_of(write.node), []), write, key=AT)
        self._sources.clear()

    def _scopes(self, node: ast.AST) -> list[ast.AST]:
        above = list(self.code.above(node))
        is_default = not isinstance(node, ast.arg) and any(isinstance(x, ast.arguments) for x in above)
        if isinstance(above[0], ast.NamedExpr) and above[0].target is node:
            above = [each for each in above if not isinstance(each, Comprehension)]
        kinds = Function | Comprehension | ast.ClassDef | ast.Module
        first, *outer = [each for each in above if isinstance(each, kinds)][is_default:]
        return [first, *(scope for scope in outer if not isinstance(scope, ast.ClassDef))]

    def _resolve(self, node: ast.AST, name: str) -> Variable:
        for scope in self._scopes(node):
            if (scope, name) in self._local:
                return scope, name
            if self._declared.get((scope, name)) is ast.Global:
                break
        return self.code.tree, name

    def _binding(self, node: ast.AST) -> Write:
        kinds = ast.stmt | ast.arg | ast.comprehension | ast.NamedExpr
        holder = next(each for each in (node, *self.code.above(node)) if isinstance(each, kinds))
        at = self.code.end(holder) if is_simple(holder) else self.code.start(node)
        return Write(holder, at, not isinstance(holder, ast.AugAssign), self._assigned(node))

    def _assigned(self, target: ast.AST) -> ast.expr | None:
        match parent := self.code.parent[target]:
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
                return parent.value
            case ast.Tuple(targets) if isinstance(values := self._assigned(parent), ast.Tuple):
                if not any(isinstance(each, ast.Starred) for each in targets + values.elts):
                    return next((v for t, v in zip(targets, values.elts, strict=False) if t is target), None)
        return None

    def _changed_by(self, node: ast.AST) -> Iterator[ast.expr]:
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            yield node
        elif isinstance(node, ast.Call):
            yield from (keyword.value for keyword in node.keywords if keyword.arg == "out")
            is_for_effect = isinstance(self.code.parent[node], ast.Expr) or called(node) in CHANGE_OBJECT
            if called(node) in CHANGE_ARGUMENT:
                yield from arguments_of(node)[:1]
            if isinstance(node.func, ast.Attribute) and (is_for_effect or self.callee(node)):
                yield node.func

    def _note_change(self, changed: ast.expr, by: ast.AST) -> None:
        if (root := _root(changed)) and not self.is_imported(root):
            statement = self.code.statement_of(by)
            node = statement if is_simple(statement) else by
            self._add(self.of(root), Write(node, self.code.end(node), replaces=False))

    def _leads_to(self, write: Write, above: list[ast.AST]) -> bool:
        """Return whether every way to a name passes the write. The nodes `above` hold the name."""
        block = write.node.body if isinstance(write.node, ast.For) else self.code.block_of(write.node)
        return isinstance(write.node, ast.arg) or (
            bool(block) and any(self.code.block_of(x) is block for x in above)
        )


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
            return [name]
        case ast.alias(name, other_name):
            return [other_name or name.partition(".")[0]]
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.MatchAs):
        return [node.name] if node.name else []
    return []


def _root(node: ast.expr) -> ast.Name | None:
    """The `a` of `a.b[c]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node if isinstance(node, ast.Name) else None
