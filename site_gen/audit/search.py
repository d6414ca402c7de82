"""Chooses one demo's mutants, each based on the results of the earlier ones, and derives the verdicts."""

import ast
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from site_gen.analysis.code import Function, lines_of
from site_gen.analysis.conditions import Condition, Conditions
from site_gen.analysis.flow import Flow
from site_gen.analysis.restatements import Restatements
from site_gen.audit.mutations import Mutation, mutations_of_step
from site_gen.audit.probes import Defects, Probes, is_vacuous, with_observer
from site_gen.audit.verdicts import CAN_FAIL, CANNOT_FAIL, NOT_SHOWN, Edit, Verdict
from site_gen.run.asserts import without_asserts
from site_gen.run.checks import Check
from site_gen.run.job import Job
from site_gen.run.result import Result

MAX_TRIES = 30  # A check is given up after so many changes were chosen for it.
# A mutant also tests another check if its change ranks at most this far behind that check's best.
MAX_RANK_GAP = 4
# A mutant is stopped after SLOWDOWN times its demo's time, plus SPARE_SECONDS.
SLOWDOWN = 4
SPARE_SECONDS = 3
# Exiting this way skips the drawing of open figures.
EXIT_STATEMENT = b"\nprint(end='', flush=True); __import__('os')._exit(0)\n"
NO_CHANGE = Mutation(0, 0, "")

# A mutant that crashes counts as so many misses against its step.
MISSES_PER_CRASH = 2


class _StepAndRank(NamedTuple):
    """The step that a change is made in, and the change's rank. A lower rank is more promising."""

    step: ast.AST
    rank: float


RankedChanges = dict[Mutation, _StepAndRank]


@dataclass(eq=False)
class Target:
    """A check, and the changes that are left to try on it."""

    check: Check
    condition: Condition
    end: int  # The script has printed the check by this offset.
    changes: RankedChanges
    observed_nodes: set[ast.AST]  # A failure does not count if one of these became NaN, infinite or empty.
    misses: Counter[ast.AST] = field(default_factory=Counter)  # The changes to each step that were in vain.
    tries: int = 0
    failed_by: Mutation | None = None

    @property
    def is_open(self) -> bool:
        """Whether the search goes on for this check: it has not failed, and has changes and tries left."""
        return bool(self.changes) and not self.failed_by and self.tries < MAX_TRIES

    def rank(self, change: Mutation) -> float:
        """Return a change's rank, which grows with each change to its step that did not fail the check."""
        step, initial_rank = self.changes[change]
        return initial_rank + self.misses[step]

    def is_worth_trying(self, change: Mutation) -> bool:
        """Return whether a change is untried for this check, and ranks nearly as well as its best one."""
        if change not in self.changes:
            return False
        best_rank = min(self.rank(other_change) for other_change in self.changes)
        return self.rank(change) <= best_rank + MAX_RANK_GAP


class Search:
    """The search for mutations that make the checks of one demo fail.

    Call `next_mutant` and pass that job's result to `record_result`, until there is no mutant left. Then call
    `verdicts`.
    """

    def __init__(self, job: Job, default_run: Result) -> None:
        """Plan the changes to try on each check of a demo's default run."""
        self._default_run = default_run
        timeout = min(job.limits.timeout, SPARE_SECONDS + SLOWDOWN * default_run.seconds)
        limits = replace(job.limits, timeout=timeout)
        self.job = replace(with_observer(job), limits=limits)

        self.conditions = Conditions(job.script)
        self.code = self.conditions.code
        self._flow = Flow(self.conditions.variables)
        self._probes = Probes(self.conditions.variables)
        self._restatements = Restatements(self.conditions.variables)

        self._baseline_defects: Defects | None = None  # The first run has no change, and finds these.
        self._current_change = NO_CHANGE  # The latest mutant has this change.
        self._current_end = 0  # The latest mutant's script stops at this offset.

        self.targets = []
        cached_plan = cache(self._plan)  # The checks that a loop prints share one plan.
        for check in default_run.checks:
            condition = self.conditions.condition_of(check)
            end = self._offset_after(check)
            changes, observed_nodes = cached_plan(condition, end)
            self.targets.append(Target(check, condition, end, changes.copy(), observed_nodes))

    def next_mutant(self) -> Job | None:
        """Return the job of the next mutant to run, or None if the search is finished.

        The first job has probes but no change, and serves as the baseline.
        """
        while True:
            open_targets = [target for target in self.targets if target.is_open]
            if not open_targets:
                return None

            needs_baseline = self._baseline_defects is None
            if needs_baseline:
                self._current_change = NO_CHANGE
                self._current_end = max(target.end for target in open_targets)
                return self._mutant_job(changed_step=None)

            least_tried_target = min(open_targets, key=lambda target: target.tries)
            self._choose_change(least_tried_target, open_targets)
            if self._is_mutant_valid_python():
                return self._mutant_job(least_tried_target.changes[self._current_change].step)
            del least_tried_target.changes[self._current_change]

    def _choose_change(self, main_target: Target, open_targets: list[Target]) -> None:
        """Make one target's best change the current one, and count it as a try.

        The mutant will run far enough to test all open targets for which this change is worth trying too.
        """
        change = min(main_target.changes, key=main_target.rank)
        tested_targets = [target for target in open_targets if target.is_worth_trying(change)]
        self._current_change = change
        self._current_end = max(target.end for target in tested_targets)
        for target in tested_targets:
            if target.condition is main_target.condition:  # The checks that a loop prints share their tries.
                target.tries += 1

    def _is_mutant_valid_python(self) -> bool:
        """Return whether the script can still be parsed after the current change."""
        source = self._current_change.applied_to(self.code.source[: self._current_end])
        try:
            ast.parse(source.decode())
        except SyntaxError:
            return False
        return True

    def record_result(self, result: Result) -> None:
        """Record which checks failed in the result of the job that `next_mutant` last returned."""
        result = without_asserts(result, self._default_run)
        passed_by_target = self._outcomes_in(result)
        defects = self._probes.defects_in(result)
        if self._baseline_defects is None:  # The first result is the baseline, which has no change.
            self._record_baseline(passed_by_target, defects)
            return

        # A check that fails only because a value became NaN, infinite or empty proves nothing.
        new_defects = defects - self._baseline_defects
        defective_nodes = {node for node, _ in new_defects}
        for target in self.targets:
            was_tested = self._current_change in target.changes and target.end <= self._current_end
            if not was_tested or target.failed_by:
                continue
            step = target.changes.pop(self._current_change).step
            target.misses[step] += MISSES_PER_CRASH if result.failure else 1
            has_failed = target in passed_by_target and not passed_by_target[target]
            if has_failed and defective_nodes.isdisjoint(target.observed_nodes):
                target.failed_by = self._current_change

    def _record_baseline(self, passed_by_target: dict[Target, bool], defects: Defects) -> None:
        """Record the defects of the unchanged run, and give up the checks that do not truly pass there.

        No mutant could prove anything about such a check.
        """
        self._baseline_defects = defects
        for target in self.targets:
            has_passed = passed_by_target.get(target, False)
            if not has_passed or is_vacuous(target.condition.parts, defects):
                target.changes.clear()

    def verdicts(self) -> list[Verdict]:
        """Return the verdict on each check, in the order in which the demo printed them."""
        return [self._verdict_on(target) for target in self.targets]

    def _verdict_on(self, target: Target) -> Verdict:
        """Return "can fail" if a mutant failed a check, "cannot fail" if it is constant, else "not shown"."""
        name = target.check.name
        condition = target.condition
        if target.failed_by:
            return Verdict(name, condition.line, condition.source, CAN_FAIL, self._as_edit(target.failed_by))
        word = NOT_SHOWN if condition.can_vary else CANNOT_FAIL
        return Verdict(name, condition.line, condition.source, word)

    def _mutant_job(self, changed_step: ast.AST | None) -> Job:
        """Return the job whose script has the current change, and stops after the checks under test.

        `changed_step` is the step that has the change, or None for the baseline.
        """
        source = self._probes.mutant_source(self._current_change, changed_step, self._current_end)
        is_cut_short = self._current_end < len(self.code.source)
        if is_cut_short:
            source += EXIT_STATEMENT
        # The source is in UTF-8 here, but the script may declare another encoding.
        script = source.decode().encode(self.code.encoding)
        return replace(self.job, script=script)

    def _offset_after(self, check: Check) -> int:
        """Return the end offset of the top-level statement that prints a check, or else of the script."""
        script_end = len(self.code.source)
        if not check.lines:
            return script_end
        outermost_line = check.lines[0]
        statements_on_line = [node for node in self.code.tree.body if outermost_line in lines_of(node)]
        if not statements_on_line:
            return script_end
        statement = statements_on_line[-1]
        if isinstance(statement, Function | ast.ClassDef):
            return script_end  # A stack that starts in a function is a thread's, which can print at any time.
        return self.code.end(statement)

    def _plan(self, condition: Condition, end: int) -> tuple[RankedChanges, set[ast.AST]]:
        """Return the changes to try on a condition, and the expressions for which probes were added.

        Only the script up to the offset `end` is changed, since the check has been printed by then.
        """
        if not condition.can_vary:
            return {}, set()
        all_distances = self._flow.dependencies(condition.tests)
        distances = {step: distance for step, distance in all_distances.items() if self.code.end(step) <= end}
        steps_in_source_order = sorted(distances, key=self.code.start)
        restated_nodes = self._restatements.restated_nodes(condition.tests, steps_in_source_order)

        changes: RankedChanges = {}
        steps_from_nearest = sorted(distances, key=lambda step: distances[step])
        for step in steps_from_nearest:
            for change, penalty in mutations_of_step(step, self.code, set(condition.parts), restated_nodes):
                if change not in changes:
                    changes[change] = _StepAndRank(step, rank=distances[step] + penalty)

        observed_nodes = self._probes.observe_condition(condition.parts, steps=distances.keys())
        return changes, observed_nodes

    def _outcomes_in(self, result: Result) -> dict[Target, bool]:
        """Return for each target whether its check passed in a mutant's run.

        A check whose guard ended the run has failed. Any other that the run did not reach is left out.
        """
        unmatched_targets = list(self.targets)
        target_names = {target.check.name for target in self.targets}
        passed_by_target = {}
        last_target = None
        for check in result.checks:
            target = self._matching_target(
                check, unmatched_targets, has_known_name=check.name in target_names
            )
            if target:
                unmatched_targets.remove(target)
                passed_by_target[target] = check.passed
                last_target = target

        # Only the check that would have been printed next can be the one whose guard ended the run.
        next_index = 0
        if last_target:
            next_index = self.targets.index(last_target) + 1
        if next_index < len(self.targets):
            next_target = self.targets[next_index]
            if self._was_stopped_by_guard(next_target, result):
                passed_by_target[next_target] = False
        return passed_by_target

    def _matching_target(self, check: Check, targets: list[Target], has_known_name: bool) -> Target | None:
        """Return the target that corresponds to a check of a mutant, or None.

        A changed value can change a check's name, and `[FAIL]` can come from another line than `[ok]`.
        `has_known_name` says that the default run has a check of this name.
        """
        if not check.is_printed:  # An `assert` is known by its line, whatever has called it.
            for target in targets:
                if target.check.line == check.line:
                    return target
            return None

        if has_known_name:
            targets = [target for target in targets if target.check.name == check.name]
        for target in targets:
            if target.check.lines == check.lines:
                return target
        if has_known_name:
            return targets[0] if targets else None
        return self._target_with_condition_of(check, targets)

    def _target_with_condition_of(self, check: Check, targets: list[Target]) -> Target | None:
        """Return the first target whose condition has all parts of a check's condition, or None."""
        parts = set(self.conditions.condition_of(check).parts)
        if not parts:
            return None
        for target in targets:
            if parts.issubset(target.condition.parts):
                return target
        return None

    def _was_stopped_by_guard(self, target: Target, result: Result) -> bool:
        """Return whether the run ended in an assertion, `raise` or exit that guards the target's check."""
        failure = result.failure
        if not failure:
            return False
        traceback_lines = _traceback_lines(failure.traceback, self.job.filename)
        for guard in target.condition.guards:
            if isinstance(guard, ast.If):
                # An exit is known by its top-level line, which is the check's own if a function holds both.
                exit_lines = list(lines_of(guard))
                if target.check.lines:
                    exit_lines.append(target.check.lines[0])
                if result.exit_line in exit_lines:
                    return True
            if _is_raised_by(guard, failure.exception, traceback_lines):
                return True
        return False

    def _as_edit(self, change: Mutation) -> Edit:
        """Return a mutation as the report shows it: its line number, and the code before and after."""
        source = self.code.source
        first_line_index = source.count(b"\n", 0, change.start)
        last_line_index = source.count(b"\n", 0, change.end)
        return Edit(
            line=first_line_index + 1,
            before=_join_lines(source, first_line_index, last_line_index),
            after=_join_lines(change.applied_to(source), first_line_index, last_line_index),
        )


def _traceback_lines(traceback: str, filename: str) -> list[int]:
    """Return the line numbers of a traceback's frames in one file, from the outermost inwards."""
    # This matches the end of `File "demos/gd.py", line 7`, but not that of a longer name such as "sgd.py".
    frame_pattern = rf'(?<![\w.]){re.escape(filename)}", line (?P<line>\d+)'
    return [int(frame["line"]) for frame in re.finditer(frame_pattern, traceback)]


def _is_raised_by(guard: ast.stmt, exception: str | None, traceback_lines: list[int]) -> bool:
    """Return whether an exception of this name comes from a `raise` or an assertion in a guarding statement.

    `traceback_lines` are the lines of the script that were running, from the outermost inwards.
    """
    if not traceback_lines:
        return False
    innermost_line = traceback_lines[-1]
    for node in ast.walk(guard):
        if isinstance(node, ast.Raise) and innermost_line in lines_of(node):
            return True

    if exception != "AssertionError":
        return False
    if isinstance(guard, ast.Expr):  # The guard is a call, which asserts somewhere further in.
        return any(line in lines_of(guard) for line in traceback_lines)
    # An assertion inside a function that the guard merely uses is a crash like any other.
    return innermost_line in lines_of(guard)


def _join_lines(source: bytes, first_index: int, last_index: int) -> str:
    """Return some lines of a source as one, without their indentation. The indexes count from 0."""
    lines = source.split(b"\n")[first_index : last_index + 1]
    joined_lines = b" ".join(line.strip() for line in lines)
    return joined_lines.decode().strip()
