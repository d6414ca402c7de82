"""Where each name of a script can have got its value."""

import ast
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from site_gen.analysis.code import (
    Code,
    Comprehension,
    Function,
    Loop,
    arguments_of,
    callee_name,
    is_simple,
    parameters_given,
)

Variable = tuple[ast.AST, str]  # A variable is a name in a scope.
Calls = dict[Function, ast.Call]  # For some functions, we know the call that is running.

# Functions that change their first argument, and methods that change their object although they return
# something.
CHANGE_ARGUMENT = {"shuffle", "fill_diagonal", "put", "copyto", "at", "heappush", "heappop", "insort", "next"}
CHANGE_OBJECT = {"pop", "popleft", "popitem", "setdefault", "fit", "fit_transform", "step"}
AT = attrgetter("at")


@dataclass(frozen=True, eq=False)
class Write:
    """A place in the script that binds a variable or changes its object."""

    node: ast.AST  # The statement, parameter or call that makes the write.
    at: int  # The offset in the source at which the write takes effect.
    replaces: bool  # Whether nothing is left of the earlier value.
    value: ast.expr | None = None  # The assigned expression, which only a plain assignment has.


class Variables:
    """An index of a script's variables, the writes to them, and the calls of its own functions."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.writes: dict[Variable, list[Write]] = defaultdict(list)
        self.calls: dict[Function, list[ast.Call]] = defaultdict(list)
        # The same writes, split by the function that makes them and sorted by their offsets.
        self._in_order: dict[Variable, dict[Function | None, list[Write]]] = defaultdict(dict)
        self._sources: dict[ast.Name, list[Write]] = {}
        self._declared: dict[Variable, type] = {}  # The kind of each `global` or `nonlocal` declaration.
        self._local: set[Variable] = set()
        self._imported: set[Variable] = set()
        self._methods: dict[str, ast.FunctionDef] = {}
        self._find_declarations()
        self._find_bindings()
        self._find_calls_and_changes()
        self._find_changed_arguments()

    def _find_declarations(self) -> None:
        """Note the script's `global` and `nonlocal` declarations, and the methods of its classes."""
        for node in self.code.nodes:
            if isinstance(node, ast.Global | ast.Nonlocal):
                scope = self._scopes(node)[0]
                for name in node.names:
                    self._declared[scope, name] = type(node)
            elif isinstance(node, ast.FunctionDef) and isinstance(self.code.parent[node], ast.ClassDef):
                self._methods[node.name] = node

    def _find_bindings(self) -> None:
        """Note which names are local to each scope, and add a write for each binding of a name."""
        bindings = []
        for node in self.code.nodes:
            bindings += [(node, name) for name in _bound_by(node)]
        for node, name in bindings:
            self._local.add((self._scopes(node)[0], name))
        self._local.difference_update(self._declared)
        for node, name in bindings:
            variable = self._resolve(node, name)
            self._add(variable, self._binding(node))
            if isinstance(node, ast.alias):
                self._imported.add(variable)

    def _find_calls_and_changes(self) -> None:
        """Note the calls of the script's own functions, and add a write for each change of an object."""
        for node in self.code.nodes:
            if isinstance(node, ast.Call) and (function := self.callee(node)):
                self.calls[function].append(node)
            for changed in self._changed_by(node):
                self._note_change(changed, node)

    def _find_changed_arguments(self) -> None:
        """Add a write for each argument that one of the script's own functions changes in place."""
        for function, calls in self.calls.items():
            for call in calls:
                for parameter, argument in parameters_given(function, call).items():
                    if any(not write.replaces for write in self.writes[function, parameter.arg]):
                        self._note_change(argument, call)

    def of(self, name: ast.Name) -> Variable:
        """Return the variable, as a scope and a name, that a name node refers to."""
        return self._resolve(name, name.id)

    def sources(self, name: ast.Name) -> list[Write]:
        """Return the writes that can decide a name's value where it stands: its reaching definitions."""
        if name not in self._sources:
            self._sources[name] = self._find_sources(name)
        return self._sources[name]

    def _find_sources(self, name: ast.Name) -> list[Write]:
        """Compute what `sources` returns, without its cache."""
        code = self.code
        variable = self.of(name)
        function = code.function_of(name)
        scope, _ = variable
        if scope is not (function or code.tree):
            return self.writes[variable]  # The order of writes in another scope is not known here.
        writes_by_function = self._in_order[variable]
        own_writes = writes_by_function.get(function, [])
        ancestors = list(code.ancestors(name))

        since, until = 0, code.start(name)
        earlier_writes = own_writes[: bisect_right(own_writes, until, key=AT)]
        for write in reversed(earlier_writes):
            if write.replaces and self._leads_to(write, ancestors):
                since = write.at
                break
        # A loop that starts after the last certain write brings its later writes round again.
        for ancestor in ancestors:
            if isinstance(ancestor, Loop) and code.start(ancestor) >= since:
                until = max(until, code.end(ancestor))

        start = bisect_left(own_writes, since, key=AT)
        end = bisect_right(own_writes, until, key=AT)
        sources = own_writes[start:end]
        for other_function, writes in writes_by_function.items():
            if other_function is not function:
                sources += writes
        return sources

    def value(self, name: ast.Name) -> ast.expr | None:
        """Return the expression that was assigned to a name, or None unless there is exactly one."""
        sources = self.sources(name)
        return sources[0].value if len(sources) == 1 else None

    def callee(self, call: ast.AST) -> Function | None:
        """Return the script's own function that a node calls, or None. Methods are matched by name alone."""
        match call:
            case ast.Call(ast.Attribute() as method) if not self.is_imported(method):
                return self._methods.get(method.attr)
            case ast.Call(ast.Name() as name) if len(self.sources(name)) == 1:
                [write] = self.sources(name)
                definition = write.value or write.node
                if isinstance(definition, Function):
                    return definition
        return None

    def argument_for(self, name: ast.Name, calls: Calls) -> tuple[ast.expr, Calls] | None:
        """Return the argument that a parameter name stands for, with the calls that were active there.

        Return None unless the name is an unchanged parameter of a function in `calls`.
        """
        writers = [write.node for write in self.sources(name)]
        for function, call in calls.items():
            for parameter, argument in parameters_given(function, call).items():
                if writers == [parameter]:
                    outer_calls = dict(calls)
                    del outer_calls[function]
                    return argument, outer_calls
        return None

    def is_imported(self, node: ast.expr) -> bool:
        """Return whether an expression is an imported name, or an attribute or item of one."""
        root = _root(node)
        return root is not None and self.of(root) in self._imported

    def _add(self, variable: Variable, write: Write) -> None:
        """Record a write to a variable, and clear the cache of `sources`."""
        self.writes[variable].append(write)
        function = self.code.function_of(write.node)
        insort(self._in_order[variable].setdefault(function, []), write, key=AT)
        self._sources.clear()

    def _scopes(self, node: ast.AST) -> list[ast.AST]:
        """Return the scopes in which a name at this node is looked up, from the innermost on."""
        ancestors = list(self.code.ancestors(node))
        kinds = Function | Comprehension | ast.ClassDef | ast.Module
        scopes: list[ast.AST] = [ancestor for ancestor in ancestors if isinstance(ancestor, kinds)]
        parent = ancestors[0]
        if isinstance(parent, ast.NamedExpr) and parent.target is node:  # `:=` binds outside a comprehension.
            scopes = [scope for scope in scopes if not isinstance(scope, Comprehension)]
        is_in_signature = any(isinstance(each, ast.arguments) for each in ancestors)
        if is_in_signature and not isinstance(node, ast.arg):  # A default value belongs to the scope outside.
            del scopes[0]
        # The names of a class are not visible in the scopes inside it.
        innermost, *outer = scopes
        return [innermost, *(scope for scope in outer if not isinstance(scope, ast.ClassDef))]

    def _resolve(self, node: ast.AST, name: str) -> Variable:
        """Return the variable that a name refers to at this node, by Python's scoping rules."""
        for scope in self._scopes(node):
            if (scope, name) in self._local:
                return scope, name
            if self._declared.get((scope, name)) is ast.Global:
                break
        return self.code.tree, name

    def _binding(self, node: ast.AST) -> Write:
        """Return the write that a binding node, such as an assignment's target or a parameter, makes."""
        kinds = ast.stmt | ast.arg | ast.comprehension | ast.NamedExpr
        holder = next(outer for outer in (node, *self.code.ancestors(node)) if isinstance(outer, kinds))
        at = self.code.end(holder) if is_simple(holder) else self.code.start(node)
        return Write(holder, at, replaces=not isinstance(holder, ast.AugAssign), value=self._assigned(node))

    def _assigned(self, target: ast.AST) -> ast.expr | None:
        """Return the expression that is assigned to a target, also in `a, b = 1, 2`, or None."""
        parent = self.code.parent[target]
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            return parent.value
        if not isinstance(parent, ast.Tuple):
            return None
        values = self._assigned(parent)
        if not isinstance(values, ast.Tuple):
            return None
        if any(isinstance(item, ast.Starred) for item in parent.elts + values.elts):
            return None
        value_by_target: dict[ast.AST, ast.expr] = dict(zip(parent.elts, values.elts, strict=False))
        return value_by_target.get(target)

    def _changed_by(self, node: ast.AST) -> Iterator[ast.expr]:
        """Yield each expression whose root variable this node may change in place."""
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            yield node
        elif isinstance(node, ast.Call):
            yield from (keyword.value for keyword in node.keywords if keyword.arg == "out")
            is_for_effect = isinstance(self.code.parent[node], ast.Expr) or callee_name(node) in CHANGE_OBJECT
            if callee_name(node) in CHANGE_ARGUMENT:
                yield from arguments_of(node)[:1]
            if isinstance(node.func, ast.Attribute) and (is_for_effect or self.callee(node)):
                yield node.func

    def _note_change(self, changed: ast.expr, by: ast.AST) -> None:
        """Record that the node `by` changes the root variable of `changed`, unless that is imported."""
        if (root := _root(changed)) and not self.is_imported(root):
            statement = self.code.statement_of(by)
            node = statement if is_simple(statement) else by
            self._add(self.of(root), Write(node, self.code.end(node), replaces=False))

    def _leads_to(self, write: Write, above: list[ast.AST]) -> bool:
        """Return whether every way to a name passes the write. The nodes `above` hold the name."""
        if isinstance(write.node, ast.arg):
            return True
        block = write.node.body if isinstance(write.node, ast.For) else self.code.block_of(write.node)
        return bool(block) and any(self.code.block_of(outer) is block for outer in above)


def _bound_by(node: ast.AST) -> list[str]:
    """Return the names that this node itself binds or deletes."""
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
            return [name]
        case ast.alias(name, other_name):
            return [other_name or name.partition(".")[0]]
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.MatchAs):
        return [node.name] if node.name else []
    return []


def _root(node: ast.expr) -> ast.Name | None:
    """Return the name that a chain of attributes and subscripts starts with, as `a` in `a.b[c]`, or None."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node if isinstance(node, ast.Name) else None
