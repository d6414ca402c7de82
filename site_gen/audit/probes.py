"""Wraps expressions of a mutant in calls of `observer.py`, and reads what those calls report."""

import ast
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from site_gen.analysis.code import Comprehension, Function, Loop, arguments_of, callee_name, walk_scope
from site_gen.analysis.variables import Variables
from site_gen.audit.mutations import Mutation
from site_gen.run.job import Job
from site_gen.run.result import Result

MODULE = "_site_gen_observer"
OBSERVER = Path(__file__).with_name("observer.py").read_bytes()
REPORT = re.compile(r"\x1b\[(\d+);(\d)z")
EMPTY = 2  # A copy of `observer.EMPTY`, since importing the observer would add to our own builtins.

Defects = set[tuple[ast.AST, int]]  # Pairs of an expression and a defect of its value, such as EMPTY.
Observable = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp | ast.Compare | ast.ListComp
Repeating = Loop | Comprehension | Function
PROBE_END, PROBE_START, CHANGE = range(3)  # Edits at one offset stand in this order in the mutant.


class _OrderedEdit(NamedTuple):
    """An edit of a script, and the key that sorts it by where its text stands in the mutant."""

    order: tuple[int, int, int]
    edit: Mutation


class Probes:
    """The expressions of one script whose values are observed in each mutant.

    A probe is a call of `observer.observe` that is wrapped around such an expression.
    """

    def __init__(self, variables: Variables) -> None:
        self.variables, self.code = variables, variables.code
        self._numbers: dict[ast.AST, int] = {}

    def add(self, parts: list[ast.AST], steps: Iterable[ast.AST]) -> set[ast.AST]:
        """Observe a condition and the steps behind it, and return the observed expressions.

        Other loops and functions than those around the condition keep their speed: only what comes out
        of them is observed.
        """
        around_condition: set[ast.AST] = set()
        nodes: set[ast.AST] = set()
        for part in parts:
            around_condition.update(self.code.ancestors(part))
            nodes.update(walk_scope(part))
        for step in steps:
            for node in walk_scope(step):
                repeating = (each for each in self.code.ancestors(node) if isinstance(each, Repeating))
                if around_condition.issuperset(repeating):
                    nodes.add(node)
        observed = set(filter(self._is_observable, nodes))
        for node in observed:
            # The probe around an f-string imports the observer for the probes inside.
            outermost_f_string = self._f_strings_around(node)[-1:]
            for probed in (node, *outermost_f_string):
                self._numbers.setdefault(probed, len(self._numbers))
        return observed

    def inserted(self, change: Mutation, step: ast.AST | None, end: int) -> bytes:
        """Return the script up to the offset `end`, with the change and the probes in it.

        The changed step gets no probes, since their parentheses would regroup its operators.
        """
        edits = [_OrderedEdit((change.start, CHANGE, 0), change)]
        changed = set(ast.walk(step)) if step else set()
        for node, number in self._numbers.items():
            start, stop = self.code.start(node), self.code.end(node)
            if node in changed or stop > end:
                continue
            call = "__observe__" if self._f_strings_around(node) else f"__import__({MODULE!r}).observe"
            opening = Mutation(start, start, f"({call}({number}, ")
            closing = Mutation(stop, stop, "))")
            # Of the probes that start at one offset, the one that ends last has to open first.
            edits.append(_OrderedEdit((start, PROBE_START, -stop), opening))
            edits.append(_OrderedEdit((stop, PROBE_END, 0), closing))
        source = self.code.source[:end]
        # The edits are made from the end backwards, so that none moves the offsets of those still to come.
        for _, edit in sorted(edits, key=lambda ordered: ordered.order, reverse=True):
            source = edit.applied_to(source)
        return source

    def defects_in(self, result: Result) -> Defects:
        """Return the defects that the probes reported in the output of a run."""
        nodes = {str(number): node for node, number in self._numbers.items()}
        defects = set()
        for block in result.blocks:
            for number, defect in REPORT.findall(block.printed):
                if number in nodes:
                    defects.add((nodes[number], int(defect)))
        return defects

    def _f_strings_around(self, node: ast.AST) -> list[ast.AST]:
        """Return the f-strings that contain a node, from the innermost to the outermost."""
        return [outer for outer in self.code.ancestors(node) if isinstance(outer, ast.JoinedStr)]

    def _is_observable(self, node: ast.AST) -> bool:
        """Return whether a node is an expression that can be wrapped in a probe safely and cheaply."""
        if not isinstance(node, Observable):
            return False
        is_assigned_or_deleted = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if is_assigned_or_deleted:
            return False
        match self.code.parent[node]:
            # Searching a whole list for each item that is taken from it would take quadratic time.
            case ast.Call(func=inner) | ast.Subscript(value=inner) if inner is node:
                return False
        if any(isinstance(ancestor, ast.pattern) for ancestor in self.code.ancestors(node)):
            return False
        return not self.variables.is_imported(node) and self.code.is_placed_right(node)


def with_observer(job: Job) -> Job:
    """Return the job with the observer module added to its input files."""
    return replace(job, inputs=job.inputs | {f"{MODULE}.py": OBSERVER})


def is_vacuous(parts: list[ast.AST], defects: Defects) -> bool:
    """Return whether a condition asks something of all items of an empty collection."""
    for node in chain.from_iterable(map(ast.walk, parts)):
        if not isinstance(node, ast.Call) or callee_name(node) not in ("all", "allclose", "assert_allclose"):
            continue
        operands = arguments_of(node)
        if isinstance(node.func, ast.Attribute):
            operands.append(node.func.value)  # In `x.all()`, the collection stands before the dot.
        for operand in operands:
            collection = operand.generators[0].iter if isinstance(operand, Comprehension) else operand
            if (collection, EMPTY) in defects:
                return True
    return False
