"""Where each name of a script can have got its value."""

import ast
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from site_gen.analysis.code import (
    Code,
    Comprehension,
    Function,
    Loop,
    arguments_by_parameter,
    arguments_of,
    callee_name,
    is_simple_statement,
)

Variable = tuple[ast.AST, str]  # A variable is a name in a scope.
RunningCalls = dict[Function, ast.Call]  # For some functions, we know the call that is running.
# A name is bound by a statement, a parameter, the `for` of a comprehension, or `:=`.
BindingConstruct = ast.stmt | ast.arg | ast.comprehension | ast.NamedExpr

# Functions that change their first argument, and methods that change their object although they return
# something.
ARGUMENT_CHANGING_FUNCTIONS = {
    "shuffle",
    "fill_diagonal",
    "put",
    "copyto",
    "at",
    "heappush",
    "heappop",
    "insort",
    "next",
}
OBJECT_CHANGING_METHODS = {"pop", "popleft", "popitem", "setdefault", "fit", "fit_transform", "step"}
WRITE_OFFSET = attrgetter("offset")


@dataclass(frozen=True, eq=False)
class Write:
    """A place in the script that binds a variable or changes its object."""

    node: ast.AST  # The statement, parameter or call that makes the write.
    offset: int  # The offset in the source at which the write takes effect.
    replaces_value: bool  # Whether nothing is left of the earlier value.
    value: ast.expr | None = None  # The assigned expression, which only a plain assignment has.


class PassedArgument(NamedTuple):
    """The expression that a call passes to a parameter."""

    expression: ast.expr
    outer_calls: RunningCalls  # The calls that are running where the expression stands.


class Variables:
    """An index of a script's variables, the writes to them, and the calls of its own functions."""

    def __init__(self, code: Code) -> None:
        """Index a script in four passes, each of which uses what the earlier ones have recorded."""
        self.code = code
        self.writes: dict[Variable, list[Write]] = defaultdict(list)
        self.calls_by_function: dict[Function, list[ast.Call]] = defaultdict(list)
        # This has each variable's writes by the function that makes them, and sorted by their offsets.
        self._writes_by_function: dict[Variable, dict[Function | None, list[Write]]] = defaultdict(dict)
        self._reaching_writes_cache: dict[ast.Name, list[Write]] = {}
        self._declaration_kinds: dict[Variable, type[ast.Global | ast.Nonlocal]] = {}
        self._local_variables: set[Variable] = set()
        self._imported_variables: set[Variable] = set()
        self._methods_by_name: dict[str, ast.FunctionDef] = {}

        self._record_declarations()
        self._record_bindings()
        self._record_calls_and_changes()
        self._record_changed_arguments()

    def _record_declarations(self) -> None:
        """Note the script's `global` and `nonlocal` declarations, and the methods of its classes."""
        for node in self.code.nodes:
            if isinstance(node, ast.Global | ast.Nonlocal):
                scope = self._innermost_scope_at(node)
                for name in node.names:
                    self._declaration_kinds[scope, name] = type(node)
            elif isinstance(node, ast.FunctionDef) and isinstance(self.code.parent[node], ast.ClassDef):
                self._methods_by_name[node.name] = node

    def _record_bindings(self) -> None:
        """Note which names are local to each scope, and add a write for each binding of a name."""
        bindings = []
        for node in self.code.nodes:
            for name in _names_bound_by(node):
                bindings.append((node, name))

        # In Python, a name is local to each scope that binds it without declaring it `global` or `nonlocal`.
        for node, name in bindings:
            variable = (self._innermost_scope_at(node), name)
            if variable not in self._declaration_kinds:
                self._local_variables.add(variable)

        # A name can be resolved only now that the local variables of all scopes are known.
        for node, name in bindings:
            variable = self._resolve(node, name)
            self._add_write(variable, self._write_made_by(node))
            is_import = isinstance(node, ast.alias)
            if is_import:
                self._imported_variables.add(variable)

    def _record_calls_and_changes(self) -> None:
        """Note the calls of the script's own functions, and add a write for each change of an object."""
        for node in self.code.nodes:
            if isinstance(node, ast.Call):
                function = self.called_function(node)
                if function:
                    self.calls_by_function[function].append(node)
            for expression in self._expressions_changed_by(node):
                self._record_change(expression, changing_node=node)

    def _record_changed_arguments(self) -> None:
        """Add a write for each argument that one of the script's own functions changes in place."""
        for function, calls in self.calls_by_function.items():
            for call in calls:
                for parameter, argument in arguments_by_parameter(function, call).items():
                    parameter_writes = self.writes[function, parameter.arg]
                    is_changed_in_place = any(not write.replaces_value for write in parameter_writes)
                    if is_changed_in_place:
                        self._record_change(argument, changing_node=call)

    def variable_of(self, name: ast.Name) -> Variable:
        """Return the variable, as a scope and a name, that a name node refers to."""
        return self._resolve(name, name.id)

    def reaching_writes(self, name: ast.Name) -> list[Write]:
        """Return the writes that can decide a name's value where it stands: its reaching definitions."""
        if name not in self._reaching_writes_cache:
            self._reaching_writes_cache[name] = self._find_reaching_writes(name)
        return self._reaching_writes_cache[name]

    def _find_reaching_writes(self, name: ast.Name) -> list[Write]:
        """Return the writes that can decide a name's value where it stands, without using the cache."""
        variable = self.variable_of(name)
        variable_scope, _ = variable
        function = self.code.function_of(name)
        reading_scope = function or self.code.tree
        if variable_scope is not reading_scope:
            # The variable belongs to another scope, so any of its writes may have run before this read.
            return self.writes[variable]

        writes_by_function = self._writes_by_function[variable]
        reaching_writes = self._local_writes_reaching(name, writes_by_function.get(function, []))
        # Another function can be called at any time, so all of its writes count.
        for other_function, writes in writes_by_function.items():
            if other_function is not function:
                reaching_writes += writes
        return reaching_writes

    def _local_writes_reaching(self, name: ast.Name, writes: list[Write]) -> list[Write]:
        """Return the writes in a name's own function that can decide its value where it stands.

        `writes` are all writes of the variable in that function, sorted by their offsets. For the `x` in
        `print(x)` below, the result has `x = 1`, and also `x = 2`, which reaches it in the next iteration.

            x = 0
            x = 1
            while running:
                print(x)
                x = 2
        """
        ancestors = list(self.code.ancestors(name))
        name_offset = self.code.start(name)
        # The writes that count begin with the last overwrite, or at offset 0 if nothing overwrites the value.
        first_offset = self._offset_of_last_overwrite(writes, name_offset, ancestors)
        # They end at the name, or at the end of a loop that can return to it without passing the overwrite.
        loops_without_overwrite = self._loops_starting_from(first_offset, ancestors)
        loop_ends = [self.code.end(loop) for loop in loops_without_overwrite]
        last_offset = max([name_offset, *loop_ends])
        return _writes_between(writes, first_offset, last_offset)

    def _loops_starting_from(self, offset: int, nodes: list[ast.AST]) -> list[ast.AST]:
        """Return those of the nodes that are loops and start at or after an offset."""
        return [node for node in nodes if isinstance(node, Loop) and self.code.start(node) >= offset]

    def _offset_of_last_overwrite(
        self, sorted_writes: list[Write], name_offset: int, name_ancestors: list[ast.AST]
    ) -> int:
        """Return the offset of the last write above a name that is sure to replace its value, or else 0."""
        earlier_count = bisect_right(sorted_writes, name_offset, key=WRITE_OFFSET)
        for write in reversed(sorted_writes[:earlier_count]):
            if write.replaces_value and self._always_runs_before(write, name_ancestors):
                return write.offset
        return 0

    def assigned_value(self, name: ast.Name) -> ast.expr | None:
        """Return the expression that was assigned to a name, or None unless there is exactly one."""
        writes = self.reaching_writes(name)
        if len(writes) != 1:
            return None
        return writes[0].value

    def called_function(self, call: ast.AST) -> Function | None:
        """Return the script's own function that a node calls, or None. Methods are matched by name alone."""
        match call:
            case ast.Call(func=ast.Attribute() as method) if not self.is_imported(method):
                return self._methods_by_name.get(method.attr)
            case ast.Call(func=ast.Name() as name) if len(self.reaching_writes(name)) == 1:
                [write] = self.reaching_writes(name)
                # A lambda is the value of an assignment, and a `def` is itself the writing statement.
                definition = write.value or write.node
                if isinstance(definition, Function):
                    return definition
        return None

    def argument_for(self, name: ast.Name, running_calls: RunningCalls) -> PassedArgument | None:
        """Return the argument that was passed for a name, such as `2 * y` for `x` in the call `f(x=2 * y)`.

        `running_calls` maps each function that is known to be running to the call that started it. Return
        None unless the name is a parameter of one of these, and has not been changed since the call.
        """
        # A parameter counts as the first write to its variable, so an unchanged one is the only write.
        writes = self.reaching_writes(name)
        if len(writes) != 1 or not isinstance(writes[0].node, ast.arg):
            return None
        parameter = writes[0].node

        for function, call in running_calls.items():
            arguments = arguments_by_parameter(function, call)
            if parameter in arguments:
                # The argument stands in the caller, where this function's call is not running.
                outer_calls = dict(running_calls)
                del outer_calls[function]
                return PassedArgument(arguments[parameter], outer_calls)
        return None

    def is_imported(self, node: ast.expr) -> bool:
        """Return whether an expression is an imported name, or an attribute or item of one."""
        root = _root_name(node)
        return root is not None and self.variable_of(root) in self._imported_variables

    def _add_write(self, variable: Variable, write: Write) -> None:
        """Record a write to a variable, and clear the cache of reaching writes, which it may make wrong."""
        self.writes[variable].append(write)
        function = self.code.function_of(write.node)
        writes_in_function = self._writes_by_function[variable].setdefault(function, [])
        insort(writes_in_function, write, key=WRITE_OFFSET)
        self._reaching_writes_cache.clear()

    def _scopes_at(self, node: ast.AST) -> list[ast.AST]:
        """Return the scopes in which a name at this node is looked up, from the innermost on."""
        scopes = self.code.ancestors_of_type(node, Function | Comprehension | ast.ClassDef | ast.Module)
        if self._is_walrus_target(node):  # In a comprehension, `x := 1` binds `x` in the scope around it.
            scopes = [scope for scope in scopes if not isinstance(scope, Comprehension)]
        if self._is_in_default_or_annotation(node):
            # Python evaluates defaults and annotations in the scope around the function.
            scopes = scopes[1:]

        # The names of a class are not visible in the scopes inside it.
        innermost_scope, *outer_scopes = scopes
        visible_outer_scopes = [scope for scope in outer_scopes if not isinstance(scope, ast.ClassDef)]
        return [innermost_scope, *visible_outer_scopes]

    def _is_walrus_target(self, node: ast.AST) -> bool:
        """Return whether a node is the `x` of `x := 1`."""
        parent = self.code.parent[node]
        return isinstance(parent, ast.NamedExpr) and parent.target is node

    def _is_in_default_or_annotation(self, node: ast.AST) -> bool:
        """Return whether a node stands in a list of parameters without being a parameter itself."""
        is_in_parameter_list = bool(self.code.ancestors_of_type(node, ast.arguments))
        return is_in_parameter_list and not isinstance(node, ast.arg)

    def _innermost_scope_at(self, node: ast.AST) -> ast.AST:
        return self._scopes_at(node)[0]

    def _resolve(self, node: ast.AST, name: str) -> Variable:
        """Return the variable that a name refers to at this node, by Python's scoping rules."""
        global_scope = self.code.tree
        for scope in self._scopes_at(node):
            if (scope, name) in self._local_variables:
                return scope, name
            if self._declaration_kinds.get((scope, name)) is ast.Global:
                return global_scope, name
        return global_scope, name

    def _write_made_by(self, target: ast.AST) -> Write:
        """Return the write that a binding node, such as an assignment's target or a parameter, makes."""
        writer = target
        while not isinstance(writer, BindingConstruct):
            writer = self.code.parent[writer]

        if is_simple_statement(writer):
            # The write counts from the statement's end, since `x = x + 1` still reads the old `x`.
            offset = self.code.end(writer)
        else:
            # The write counts at once, since the body of `for x in items:` reads the new `x`.
            offset = self.code.start(target)
        replaces_value = not isinstance(writer, ast.AugAssign)
        return Write(writer, offset, replaces_value, value=self._value_assigned_to(target))

    def _value_assigned_to(self, target: ast.AST) -> ast.expr | None:
        """Return the expression that is assigned to a target, also in `a, b = 1, 2`, or None."""
        parent = self.code.parent[target]
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            return parent.value
        if not isinstance(parent, ast.Tuple):
            return None

        value_tuple = self._value_assigned_to(parent)
        if not isinstance(value_tuple, ast.Tuple):
            return None
        targets, values = parent.elts, value_tuple.elts
        if any(isinstance(item, ast.Starred) for item in targets + values):
            return None  # With a `*`, a target's position does not tell its value.
        value_by_target: dict[ast.AST, ast.expr] = dict(zip(targets, values, strict=False))
        return value_by_target.get(target)

    def _expressions_changed_by(self, node: ast.AST) -> Iterator[ast.expr]:
        """Yield each expression whose variable a node may change in place, as `a[0] = 1` or `a.sort()` do."""
        if isinstance(node, ast.Subscript | ast.Attribute):
            is_assigned_or_deleted = isinstance(node.ctx, ast.Store | ast.Del)
            if is_assigned_or_deleted:
                yield node
        elif isinstance(node, ast.Call):
            yield from _changed_arguments(node)
            if isinstance(node.func, ast.Attribute) and self._may_change_its_object(node):
                yield node.func.value

    def _may_change_its_object(self, method_call: ast.Call) -> bool:
        """Return whether the call of a method, such as `a.sort()`, may change the object before the dot."""
        is_result_dropped = isinstance(self.code.parent[method_call], ast.Expr)
        if is_result_dropped:  # Such a call is made only for its effect.
            return True
        if callee_name(method_call) in OBJECT_CHANGING_METHODS:
            return True
        # Any method that the script itself defines is assumed to change its object.
        return self.called_function(method_call) is not None

    def _record_change(self, expression: ast.expr, changing_node: ast.AST) -> None:
        """Record a change in place to the variable that an expression starts with, unless it is imported."""
        name = _root_name(expression)
        if name is None or self.is_imported(name):
            return
        statement = self.code.statement_of(changing_node)
        # In the head of a compound statement, as in `while stack.pop():`, a change takes effect before the
        # body, and so the end of the statement would be too late.
        writer = statement if is_simple_statement(statement) else changing_node
        write = Write(writer, offset=self.code.end(writer), replaces_value=False)
        self._add_write(self.variable_of(name), write)

    def _always_runs_before(self, write: Write, name_ancestors: list[ast.AST]) -> bool:
        """Return whether an earlier write is sure to run before a name, which has these ancestors, is read.

        That is so for a parameter, and for a write in a block of statements that also contains the name.
        """
        if isinstance(write.node, ast.arg):
            return True
        if isinstance(write.node, ast.For):  # A loop's variable is sure to be set only in the loop's body.
            block = write.node.body
        else:
            block = self.code.block_of(write.node)
        if not block:  # The write is made inside an expression, as by `:=`, and has no block of its own.
            return False
        return any(self.code.block_of(ancestor) is block for ancestor in name_ancestors)


def _writes_between(sorted_writes: list[Write], first_offset: int, last_offset: int) -> list[Write]:
    """Return the writes from one offset up to and including another."""
    start_index = bisect_left(sorted_writes, first_offset, key=WRITE_OFFSET)
    end_index = bisect_right(sorted_writes, last_offset, key=WRITE_OFFSET)
    return sorted_writes[start_index:end_index]


def _changed_arguments(call: ast.Call) -> Iterator[ast.expr]:
    """Yield the arguments that a library's function changes in place, as in `shuffle(a)` or `out=a`."""
    for keyword in call.keywords:
        if keyword.arg == "out":  # numpy writes its result into this argument.
            yield keyword.value

    arguments = arguments_of(call)
    if callee_name(call) in ARGUMENT_CHANGING_FUNCTIONS and arguments:
        yield arguments[0]


def _names_bound_by(node: ast.AST) -> list[str]:
    """Return the names that this node itself binds or deletes."""
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return [name]
        case ast.alias():
            return [name_bound_by_import(node)]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.MatchAs(name=str(name)):  # The pattern `_` has no name.
            return [name]
    return []


def name_bound_by_import(alias: ast.alias) -> str:
    """Return the name that an import binds: `np` for `import numpy as np`, and `os` for `import os.path`."""
    if alias.asname:
        return alias.asname
    package, _, _ = alias.name.partition(".")
    return package


def _root_name(node: ast.expr) -> ast.Name | None:
    """Return the name that a chain of attributes and subscripts starts with, as `a` in `a.b[c]`, or None."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node if isinstance(node, ast.Name) else None
