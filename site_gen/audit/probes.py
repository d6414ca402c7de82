"""Wraps expressions of a mutant in calls of `observer.py`, and reads what those calls report."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from site_gen.analysis.code import Comprehension, Function, Loop, arguments_of, callee_name, walk_scope
from site_gen.analysis.variables import Variables
from site_gen.audit.mutations import Mutation
from site_gen.run.job import Job
from site_gen.run.result import Result

OBSERVER_MODULE = "_site_gen_observer"
OBSERVER_SOURCE = Path(__file__).with_name("observer.py").read_bytes()
# This matches the escape code in which the observer reports a defect, as "\x1b[7;2z" does for probe 7.
DEFECT_REPORT = re.compile(r"\x1b\[(?P<probe>\d+);(?P<defect>\d)z")
EMPTY = 2  # A copy of `observer.EMPTY`, since importing the observer would add to our own builtins.

Defects = set[tuple[ast.AST, int]]  # Pairs of an expression and a defect of its value, such as EMPTY.
ObservableExpression = (
    ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp | ast.Compare | ast.ListComp
)
LoopOrFunction = Loop | Comprehension | Function
# Edits at one offset stand in this order in the mutant.
PROBE_END_FIRST, PROBE_START_SECOND, CHANGE_LAST = range(3)


class _OrderedEdit(NamedTuple):
    """An edit of a script, with what decides where its text stands among other edits at its offset."""

    mutation: Mutation
    tie_breaker: int  # This is PROBE_END_FIRST, PROBE_START_SECOND or CHANGE_LAST.
    expression_length: int = 0  # The start of a probe has the length of the expression that it wraps.

    def position(self) -> tuple[int, int, int]:
        """Return a key that sorts edits by where their texts stand in the mutant."""
        # Of the probes that start at one offset, the longest has to open first.
        return self.mutation.start, self.tie_breaker, -self.expression_length

    def applied_to(self, source: bytes) -> bytes:
        return self.mutation.applied_to(source)


class Probes:
    """The expressions of one script whose values are observed in each mutant.

    A probe is a call of `observer.observe` that is wrapped around such an expression.
    """

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.code = variables.code
        self._probe_numbers: dict[ast.AST, int] = {}

    def add_probes_for_condition(self, parts: list[ast.AST], steps: Iterable[ast.AST]) -> set[ast.AST]:
        """Add probes to the expressions in a condition's parts and steps, and return those expressions."""
        candidates = self._candidates_for_probes(parts, steps)
        probed_nodes = {node for node in candidates if self._is_observable(node)}
        for node in probed_nodes:
            self._add_probe(node)
            f_strings = self._f_strings_around(node)
            if f_strings:
                # A probe inside an f-string calls the builtin `__observe__`, which exists only once the
                # observer is imported. A probe around the whole string makes that import beforehand.
                outermost_f_string = f_strings[-1]
                self._add_probe(outermost_f_string)
        return probed_nodes

    def _candidates_for_probes(
        self, condition_parts: list[ast.AST], dependencies: Iterable[ast.AST]
    ) -> set[ast.AST]:
        """Return the nodes of a condition, and of the statements and expressions that it depends on."""
        condition_ancestors: set[ast.AST] = set()
        candidates: set[ast.AST] = set()
        for part in condition_parts:
            condition_ancestors.update(self.code.ancestors(part))
            candidates.update(walk_scope(part))
        for dependency in dependencies:
            for node in walk_scope(dependency):
                loops_and_functions = set(self.code.ancestors_of_type(node, LoopOrFunction))
                # Probes would slow down a loop or function that is apart from the condition, and it is enough
                # to observe what comes out of it.
                is_in_separate_loop_or_function = bool(loops_and_functions - condition_ancestors)
                if not is_in_separate_loop_or_function:
                    candidates.add(node)
        return candidates

    def _add_probe(self, node: ast.AST) -> None:
        """Give an expression the next free probe number, unless it has one."""
        if node not in self._probe_numbers:
            self._probe_numbers[node] = len(self._probe_numbers)

    def mutant_source(self, change: Mutation, changed_step: ast.AST | None, cut_offset: int) -> bytes:
        """Return the script up to `cut_offset`, edited to make the mutant's one change and to add the probes.

        `changed_step` is the statement or expression that contains the change. It gets no probes, since their
        parentheses would keep the old grouping of its operators.
        """
        # If a probe starts or ends at the same offset as the change, then the probe's text comes first.
        edits = [_OrderedEdit(change, tie_breaker=CHANGE_LAST)]
        changed_nodes: set[ast.AST] = set()
        if changed_step:
            changed_nodes.update(ast.walk(changed_step))
        for node, number in self._probe_numbers.items():
            if node not in changed_nodes and self.code.end(node) <= cut_offset:
                edits += self._probe_edits(node, number)

        source = self.code.source[:cut_offset]
        # The edits are made from the end backwards, so that none moves the offsets of those still to come.
        for edit in sorted(edits, key=_OrderedEdit.position, reverse=True):
            source = edit.applied_to(source)
        return source

    def _probe_edits(self, node: ast.AST, number: int) -> list[_OrderedEdit]:
        """Return the two insertions that wrap an expression in a probe: `x` becomes `(observe(7, x))`."""
        if self._f_strings_around(node):
            # Before Python 3.12, an f-string cannot hold the quotes that `__import__("...")` needs.
            # The observer therefore adds `observe` to Python's builtins, as `__observe__`.
            function = "__observe__"
        else:
            function = f"__import__({OBSERVER_MODULE!r}).observe"
        start, end = self.code.start(node), self.code.end(node)
        opening = Mutation(start, start, f"({function}({number}, ")
        closing = Mutation(end, end, "))")
        return [
            _OrderedEdit(opening, tie_breaker=PROBE_START_SECOND, expression_length=end - start),
            _OrderedEdit(closing, tie_breaker=PROBE_END_FIRST),
        ]

    def defects_in(self, result: Result) -> Defects:
        """Return the defects that the probes reported in the output of a run."""
        node_by_number = {str(number): node for node, number in self._probe_numbers.items()}
        defects = set()
        for block in result.blocks:
            for report in DEFECT_REPORT.finditer(block.printed):
                node = node_by_number.get(report["probe"])
                if node:
                    defects.add((node, int(report["defect"])))
        return defects

    def _f_strings_around(self, node: ast.AST) -> list[ast.AST]:
        """Return the f-strings that contain a node, from the innermost to the outermost."""
        return self.code.ancestors_of_type(node, ast.JoinedStr)

    def _is_observable(self, node: ast.AST) -> bool:
        """Return whether a node is an expression that can be wrapped in a probe safely and cheaply."""
        if not isinstance(node, ObservableExpression):
            return False
        is_assigned_or_deleted = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if is_assigned_or_deleted:
            return False

        parent = self.code.parent[node]
        is_called = isinstance(parent, ast.Call) and parent.func is node
        if is_called:  # In `f(x)`, the result can have a defect, but the function `f` cannot.
            return False
        is_indexed = isinstance(parent, ast.Subscript) and parent.value is node
        if is_indexed:  # A probe around the `a` of `a[i]` would search all of `a` for each item taken.
            return False

        # Python allows no function call in the pattern of a `case`.
        if self.code.ancestors_of_type(node, ast.pattern):
            return False
        if self.variables.is_imported(node):  # A value such as `np.inf` was not computed by the script.
            return False
        # A probe is inserted at the node's offsets, which Python can get wrong inside an f-string.
        return self.code.has_right_offsets(node)


def with_observer(job: Job) -> Job:
    """Return the job with the observer module added to its input files."""
    return replace(job, inputs=job.inputs | {f"{OBSERVER_MODULE}.py": OBSERVER_SOURCE})


def is_vacuous(parts: list[ast.AST], defects: Defects) -> bool:
    """Return whether a condition asks something of all items of a collection that was found empty.

    `parts` are the condition's nodes, and `defects` what the probes reported in a run.
    """
    for part in parts:
        for node in ast.walk(part):
            if any((collection, EMPTY) in defects for collection in _collections_tested_by(node)):
                return True
    return False


def _collections_tested_by(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the collections whose items are all tested by a call such as `all(...)` or `allclose(...)`."""
    if not isinstance(node, ast.Call) or callee_name(node) not in ("all", "allclose", "assert_allclose"):
        return
    operands = arguments_of(node)
    if isinstance(node.func, ast.Attribute):
        # In `x.all()`, the collection stands before the dot. The `np` of `np.all(x)` is yielded too, which
        # does no harm, since an imported name gets no probe and is never found empty.
        operands.append(node.func.value)
    for operand in operands:
        if isinstance(operand, Comprehension):
            outermost_loop = operand.generators[0]
            yield outermost_loop.iter
        else:
            yield operand
