"""The code that a condition depends on, and how far from the condition each step of it lies."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count

from site_gen.analysis.code import (
    Loop,
    arguments_of,
    callee_name,
    is_simple,
    names_in,
    parameters_given,
    walk_scope,
)
from site_gen.analysis.variables import Variables, Write

Steps = dict[ast.AST, int]  # A step is a simple statement or an expression, and it has a distance.

UNSURE = 3  # The extra distance of a step whose value may not reach the condition at all.
# The extra distance of a step that feeds all operands, since a change there often moves both sides alike.
SHARED = 2


class Flow:
    """A backward data-flow analysis (program slicing) of one script."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self.code = variables, variables.code
        self._feeding = cache(lambda step: list(self._steps_feeding(step)))

    def dependencies(self, tests: list[ast.AST]) -> Steps:
        """Return each step that these tests depend on, with its distance from them."""
        operands: dict[str, ast.Name] = {}
        for test in tests:
            operands.update((name.id, name) for name in names_in(test))
        steps_by_operand = list(filter(None, map(self._behind_name, operands.values())))
        distances: dict[ast.AST, list[int]] = defaultdict(list)
        for operand_steps in steps_by_operand:
            for step, distance in operand_steps.items():
                distances[step].append(distance)

        steps: Steps = {}
        for step, step_distances in distances.items():
            steps[step] = min(step_distances)
            feeds_all_operands = len(step_distances) == len(steps_by_operand)
            if feeds_all_operands and len(steps_by_operand) > 1:
                steps[step] += SHARED
        return steps

    def _behind_name(self, name: ast.Name) -> Steps:
        """Return each step that a name's value depends on, with its shortest distance from the name."""
        steps: Steps = {}
        order = count()  # This breaks ties in the queue, since nodes cannot be compared.
        queue: list[tuple[int, int, ast.AST]] = [(0, next(order), name)]
        while queue:
            distance, _, step = heappop(queue)
            if step not in steps:
                steps[step] = distance
                for earlier, gap in self._feeding(step):
                    heappush(queue, (distance + gap, next(order), earlier))
        del steps[name]
        return steps

    def _steps_feeding(self, step: ast.AST) -> Iterator[tuple[ast.AST, int]]:
        """Yield each step that this step directly depends on, by data or control, with its distance."""
        for name in names_in(step):
            is_read = isinstance(name.ctx, ast.Load) or isinstance(self.code.parent[name], ast.AugAssign)
            if not is_read:
                continue
            scope, _ = self.variables.of(name)
            for write in self.variables.sources(name):
                yield from self._steps_of(write)
                function = self.code.function_of(write.node)
                if function and scope is self.code.tree:  # Each call of the function writes the global name.
                    for call in self.variables.calls[function]:
                        yield self._step_with(call), 2
        for _, parent in self.code.steps_up(step):
            for control in self._controls(parent):
                yield control, 1

    def _steps_of(self, write: Write) -> Iterator[tuple[ast.AST, int]]:
        """Yield each step that supplies the value of a write, with its distance."""
        node = write.node
        match node:
            case ast.For(iter=source) | ast.comprehension(iter=source) | ast.Match(subject=source):
                yield source, 1
            case ast.With(items):
                yield from ((item.context_expr, 1) for item in items)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield from _steps_inside(node)
            case ast.arg():
                yield from ((argument, UNSURE) for argument in self._arguments_for(node))
            case ast.Assign([ast.Tuple()]) if write.value:
                yield write.value, 1
            case ast.expr():
                yield node, 1
            case _ if is_simple(node) and not isinstance(node, ast.Import | ast.ImportFrom):
                yield node, 1

    def _arguments_for(self, parameter: ast.arg) -> Iterator[ast.expr]:
        """Yield each argument that a call may pass to a parameter."""
        function = self.code.function_of(parameter)
        if not function:
            return
        for call in self.variables.calls[function]:
            given = parameters_given(function, call)
            if parameter in given:
                yield given[parameter]
            else:
                yield from arguments_of(call)

    def _controls(self, node: ast.AST) -> Iterator[ast.expr]:
        """Yield the expressions that decide whether, and how often, the statements in a node run."""
        if isinstance(node, ast.If | ast.While):
            yield node.test
        elif isinstance(node, ast.For):
            yield node.iter
        if not isinstance(node, Loop):
            return
        for jump in walk_scope(node):
            if isinstance(jump, ast.Break | ast.Continue | ast.Return):
                tests_from_innermost = self.code.tests_around(jump)
                yield from tests_from_innermost[:1]

    def _step_with(self, call: ast.Call) -> ast.AST:
        """Return the simple statement that contains a call, or else the call itself."""
        statement = self.code.statement_of(call)
        return statement if is_simple(statement) else call


def _steps_inside(definition: ast.AST) -> Iterator[tuple[ast.AST, int]]:
    """Yield each simple statement of a function or class with its distance, apart from calls of `print`."""
    for statement in filter(is_simple, ast.walk(definition)):
        if isinstance(statement, ast.Expr) and callee_name(statement.value) == "print":
            continue
        gives_result = any(isinstance(part, ast.Return | ast.Yield) for part in walk_scope(statement))
        distance = 1 if gives_result else 1 + UNSURE
        yield statement, distance
