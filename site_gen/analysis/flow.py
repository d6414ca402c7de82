"""The code that a condition depends on, and how far from the condition each step of it lies."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count

from site_gen.analysis.code import (
    Loop,
    arguments_by_parameter,
    arguments_of,
    is_print_statement,
    is_simple_statement,
    names_in,
    walk_scope,
)
from site_gen.analysis.variables import Variables, Write

StepDistances = dict[ast.AST, int]  # A step is a simple statement or an expression, and it has a distance.

DIRECT_STEP_DISTANCE = 1  # The distance to a step that directly supplies a value, or controls a statement.
UNCERTAIN_STEP_DISTANCE = 3  # The extra distance of a step whose value may not reach the condition at all.
# The extra distance of a step that feeds all operands, since a change there often moves both sides alike.
SHARED_STEP_DISTANCE = 2
# The distance from a global variable to a call of a function that writes it.
WRITING_CALL_DISTANCE = 2


class Flow:
    """A backward data-flow analysis (program slicing) of one script."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.code = variables.code
        self._cached_direct_dependencies = cache(self._direct_dependencies)

    def dependencies(self, tests: list[ast.AST]) -> StepDistances:
        """Return each step (a simple statement or expression) that these tests depend on, with its distance.

        The variables in the tests are their operands. A step's distance is measured from the nearest one.
        """
        operands_by_name: dict[str, ast.Name] = {}
        for test in tests:
            for name in names_in(test):
                operands_by_name[name.id] = name

        steps_of_operands = []
        for operand in operands_by_name.values():
            operand_steps = self._dependencies_of_name(operand)
            if operand_steps:  # A built-in name such as `abs` depends on nothing, and is no real operand.
                steps_of_operands.append(operand_steps)
        return _merge_distances(steps_of_operands)

    def _dependencies_of_name(self, name: ast.Name) -> StepDistances:
        """Return each step that a name's value depends on, with its shortest distance (Dijkstra's method)."""
        distances: StepDistances = {}
        tie_breaker = count()  # The heap needs this for equal distances, since nodes cannot be compared.
        heap: list[tuple[int, int, ast.AST]] = [(0, next(tie_breaker), name)]
        while heap:
            distance, _, step = heappop(heap)
            if step in distances:
                continue
            distances[step] = distance
            for dependency, extra_distance in self._cached_direct_dependencies(step):
                heappush(heap, (distance + extra_distance, next(tie_breaker), dependency))
        del distances[name]  # The name was only the starting point.
        return distances

    def _direct_dependencies(self, step: ast.AST) -> list[tuple[ast.AST, int]]:
        """Return each step that gives this step a value or decides whether it runs, with its distance."""
        dependencies: list[tuple[ast.AST, int]] = []
        for name in names_in(step):
            # Python marks the `x` of `x += 1` as stored, although it is read too.
            is_updated = isinstance(self.code.parent[name], ast.AugAssign)
            if isinstance(name.ctx, ast.Load) or is_updated:
                dependencies += self._dependencies_of_read(name)
        for ancestor in self.code.ancestors_up_to_function(step):
            for expression in self._controlling_expressions(ancestor):
                dependencies.append((expression, DIRECT_STEP_DISTANCE))
        return dependencies

    def _dependencies_of_read(self, name: ast.Name) -> Iterator[tuple[ast.AST, int]]:
        """Yield each step that can have given a name its value, with the step's distance from the name.

        A distance is a score that is higher where a step is less likely to affect the value.
        """
        scope, _ = self.variables.variable_of(name)
        is_global = scope is self.code.tree
        for write in self.variables.reaching_writes(name):
            yield from self._dependencies_of_write(write)
            writing_function = self.code.function_of(write.node)
            if writing_function and is_global:  # Each call of the function writes the global variable.
                for call in self.variables.calls_by_function[writing_function]:
                    yield self._step_containing(call), WRITING_CALL_DISTANCE

    def _dependencies_of_write(self, write: Write) -> Iterator[tuple[ast.AST, int]]:
        """Yield each step that supplies the value of a write, with the step's distance from the write."""
        node = write.node
        match node:
            case ast.For(iter=source) | ast.comprehension(iter=source) | ast.Match(subject=source):
                yield source, DIRECT_STEP_DISTANCE
            case ast.With(items=items):
                for item in items:
                    yield item.context_expr, DIRECT_STEP_DISTANCE
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield from _steps_inside(node)
            case ast.arg():  # We do not know which of the function's calls has filled the parameter.
                for argument in self._arguments_for(node):
                    yield argument, UNCERTAIN_STEP_DISTANCE
            case ast.Assign(targets=[ast.Tuple()]) if write.value:
                # For the write to `a` in `a, b = x, y`, `write.value` is only the `x`.
                yield write.value, DIRECT_STEP_DISTANCE
            case ast.Import() | ast.ImportFrom():
                return  # No step of the script computes an imported value.
            case _ if isinstance(node, ast.expr) or is_simple_statement(node):
                yield node, DIRECT_STEP_DISTANCE  # A write such as `x = f(y)` or `x := 1` is itself a step.

    def _arguments_for(self, parameter: ast.arg) -> Iterator[ast.expr]:
        """Yield each argument that a call may pass to a parameter."""
        function = self.code.function_of(parameter)
        if not function:
            return
        for call in self.variables.calls_by_function[function]:
            arguments_and_defaults = arguments_by_parameter(function, call)
            if parameter in arguments_and_defaults:
                yield arguments_and_defaults[parameter]
            else:
                # When no argument can be matched to the parameter, as in `f(*items)`, any may end up in it.
                yield from arguments_of(call)

    def _controlling_expressions(self, node: ast.AST) -> Iterator[ast.expr]:
        """Yield the expressions that decide whether, and how often, the statements in a node run."""
        if isinstance(node, ast.If | ast.While):
            yield node.test
        elif isinstance(node, ast.For):
            yield node.iter
        if isinstance(node, Loop):
            yield from self._tests_of_jumps_in(node)

    def _tests_of_jumps_in(self, loop: ast.AST) -> Iterator[ast.expr]:
        """Yield the test of the innermost `if` around each `break`, `continue` and `return` in a loop."""
        for node in walk_scope(loop):
            if isinstance(node, ast.Break | ast.Continue | ast.Return):
                tests_from_innermost = self.code.if_tests_around(node)
                if tests_from_innermost:
                    yield tests_from_innermost[0]

    def _step_containing(self, call: ast.Call) -> ast.AST:
        """Return a call's statement, or only the call if it is in the head of an `if`, a loop or the like."""
        statement = self.code.statement_of(call)
        return statement if is_simple_statement(statement) else call


def _steps_inside(definition: ast.AST) -> Iterator[tuple[ast.AST, int]]:
    """Yield each simple statement of a function or class, apart from calls of `print`, with a distance.

    The distance is a score that is higher where a statement is less likely to affect the result of a call.
    """
    for statement in ast.walk(definition):
        if not is_simple_statement(statement) or is_print_statement(statement):
            continue
        returns_or_yields = any(isinstance(node, ast.Return | ast.Yield) for node in walk_scope(statement))
        if returns_or_yields:
            yield statement, DIRECT_STEP_DISTANCE
        else:  # Any other statement may have no effect on the result of a call.
            yield statement, DIRECT_STEP_DISTANCE + UNCERTAIN_STEP_DISTANCE


def _merge_distances(steps_of_operands: list[StepDistances]) -> StepDistances:
    """Merge the distances from each operand of a condition, such as `a` and `b` in `a == b`, into one dict.

    A step is a statement or expression that an operand depends on. The greater its distance, the less likely
    it is that mutating the step fails the check. Each step gets its shortest distance, plus a penalty if all
    operands depend on it, since mutating such a step often changes `a` and `b` alike.
    """
    distances_by_step: dict[ast.AST, list[int]] = defaultdict(list)
    for operand_steps in steps_of_operands:
        for step, distance in operand_steps.items():
            distances_by_step[step].append(distance)

    operand_count = len(steps_of_operands)
    merged_distances: StepDistances = {}
    for step, distances in distances_by_step.items():
        is_shared_by_all_operands = operand_count > 1 and len(distances) == operand_count
        penalty = SHARED_STEP_DISTANCE if is_shared_by_all_operands else 0
        merged_distances[step] = min(distances) + penalty
    return merged_distances
