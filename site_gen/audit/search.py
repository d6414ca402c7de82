"""Chooses one demo's mutants, each based on the results of the earlier ones, and derives the verdicts."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from site_gen.analysis.code import Function, lines_of
from site_gen.analysis.conditions import Condition, Conditions
from site_gen.analysis.flow import Flow, StepDistances
from site_gen.analysis.restatements import Restatements
from site_gen.audit.mutations import Mutation, mutations_of_step
from site_gen.audit.probes import Defects, Probes, is_vacuous, with_observer
from site_gen.audit.verdicts import CAN_FAIL, CANNOT_FAIL, NOT_SHOWN, Edit, Verdict
from site_gen.run.asserts import without_asserts_if_checks_are_printed
from site_gen.run.checks import Check
from site_gen.run.job import Job
from site_gen.run.result import Result

MAX_TRIES = 30  # A check is given up after so many changes were chosen for it.
# A mutant also tests another check if its change ranks at most this far behind that check's best.
MAX_RANK_GAP = 4
# A mutant is stopped after MAX_SLOWDOWN times its demo's time, plus SPARE_SECONDS.
MAX_SLOWDOWN = 4
SPARE_SECONDS = 3
# Exiting this way skips the drawing of open figures.
QUICK_EXIT_STATEMENT = b"\nprint(end='', flush=True); __import__('os')._exit(0)\n"
NO_CHANGE = Mutation(0, 0, "")

# A mutant that crashes counts as so many misses against its step.
MISSES_PER_CRASH = 2


class _StepAndRank(NamedTuple):
    """The step that a change is made in, and the change's rank. A lower rank is more promising."""

    step: ast.AST
    rank: float


RankedChanges = dict[Mutation, _StepAndRank]


class _Mutant(NamedTuple):
    """A demo's script with one change, which is cut off after the checks that it tests."""

    change: Mutation
    changed_step: ast.AST | None  # The baseline has no change, and so no changed step.
    cut_offset: int


@dataclass(eq=False)
class Target:
    """A check, and the changes that are left to try on it."""

    check: Check
    condition: Condition
    cut_offset: int  # The script can be cut off here, since it has printed the check by this offset.
    untried_changes: RankedChanges
    probed_nodes: set[ast.AST]  # A failure does not count if one of these became NaN, infinite or empty.
    # A miss is a change that was tried and did not fail the check.
    misses_by_step: Counter[ast.AST] = field(default_factory=Counter)
    tries: int = 0
    failed_by: Mutation | None = None

    @property
    def is_open(self) -> bool:
        """Whether the search goes on for this check: it has not failed, and has changes and tries left."""
        return bool(self.untried_changes) and not self.failed_by and self.tries < MAX_TRIES

    def rank(self, change: Mutation) -> float:
        """Return a change's rank. The change with the lowest rank is tried first.

        The rank grows with each miss, which is another change to the same step that did not fail the check.
        """
        step, initial_rank = self.untried_changes[change]
        return initial_rank + self.misses_by_step[step]

    def best_untried_change(self) -> Mutation:
        return min(self.untried_changes, key=self.rank)

    def step_containing(self, untried_change: Mutation) -> ast.AST:
        """Return the statement or expression that an untried change is made in."""
        return self.untried_changes[untried_change].step

    def record_miss(self, untried_change: Mutation, has_crashed: bool) -> None:
        """Note that a change did not fail the check, which puts off the other changes to the same code."""
        changed_step = self.step_containing(untried_change)
        self.misses_by_step[changed_step] += MISSES_PER_CRASH if has_crashed else 1

    def is_tested_by(self, mutant: _Mutant) -> bool:
        """Return whether a mutant's script includes this check, and its change is still to be tried on it."""
        includes_check = self.cut_offset <= mutant.cut_offset
        return includes_check and mutant.change in self.untried_changes

    def is_worth_trying(self, change: Mutation) -> bool:
        """Return whether a change is untried for this check, and ranks nearly as well as its best one."""
        if change not in self.untried_changes:
            return False
        best_rank = min(self.rank(other_change) for other_change in self.untried_changes)
        return self.rank(change) <= best_rank + MAX_RANK_GAP


class Search:
    """The search for mutations that make the checks of one demo fail.

    Call `next_mutant` and pass that job's result to `record_result`, until there is no mutant left. Then call
    `verdicts`.
    """

    def __init__(self, job: Job, default_run: Result) -> None:
        """Plan the changes to try on each check of a demo's default run."""
        self._default_run = default_run
        job_with_observer = with_observer(job)
        self.job = _with_mutant_timeout(job_with_observer, default_run)

        self.conditions = Conditions(job.script)
        self.code = self.conditions.code
        variables = self.conditions.variables
        self._flow = Flow(variables)  # This finds the code that a check depends on.
        self._restatements = Restatements(variables)  # This finds the code that a check merely repeats.
        self._probes = Probes(variables)  # Probes make a mutant report NaN, infinite and empty values.

        self._baseline_defects: Defects | None = None  # This is None until the unchanged script has run.
        # This placeholder is replaced by the first call of `next_mutant`.
        self._latest_mutant = _Mutant(NO_CHANGE, changed_step=None, cut_offset=0)
        self.targets = self._make_targets(default_run)

    def _make_targets(self, default_run: Result) -> list[Target]:
        """Return a target for each check of the default run, with the changes to try on it."""
        targets = []
        # The results are cached, since a loop can print many checks from one condition.
        plan_changes_and_add_probes = cache(self._plan_changes_and_add_probes)
        for check in default_run.checks:
            condition = self.conditions.condition_of(check)
            # A mutant need not run on once it has printed the check, so its script can be cut off there.
            cut_offset = self._offset_after_printing(check)
            changes, probed_nodes = plan_changes_and_add_probes(condition, cut_offset)
            untried_changes = changes.copy()  # Each target removes the changes that were tried on it.
            targets.append(Target(check, condition, cut_offset, untried_changes, probed_nodes))
        return targets

    def next_mutant(self) -> Job | None:
        """Return the job of the next mutant to run, or None if the search is finished.

        The first job is the baseline: the script without a change, which later runs are compared with.
        """
        while open_targets := [target for target in self.targets if target.is_open]:
            if not self._has_baseline:
                self._latest_mutant = _baseline_for(open_targets)
                return self._job_for(self._latest_mutant)

            least_tried_target = min(open_targets, key=lambda target: target.tries)
            mutant = _choose_mutant(least_tried_target, open_targets)
            if self._is_valid_python(mutant):
                self._latest_mutant = mutant
                return self._job_for(mutant)
            # The target's best change has broken the syntax. It is dropped, so the next round takes another.
            del least_tried_target.untried_changes[mutant.change]
        return None

    @property
    def _has_baseline(self) -> bool:
        """Whether the result of the unchanged script has been recorded."""
        return self._baseline_defects is not None

    def _is_valid_python(self, mutant: _Mutant) -> bool:
        """Return whether a mutant's script, which ends after the last check that it tests, can be parsed."""
        script_up_to_last_check = self.code.source[: mutant.cut_offset]
        changed_script = mutant.change.applied_to(script_up_to_last_check)
        try:
            ast.parse(changed_script.decode())
        except SyntaxError:
            return False
        return True

    def record_result(self, result: Result) -> None:
        """Record which checks failed in the result of the job that `next_mutant` last returned."""
        # If the demo prints its checks, then a mutant's `assert` statements must not count as checks.
        result = without_asserts_if_checks_are_printed(result, self._default_run)
        passed_by_target = self._outcomes_in(result)
        defects = self._probes.defects_in(result)
        if self._baseline_defects is None:  # The first result is the baseline, which has no change.
            self._record_baseline(passed_by_target, defects)
        else:
            new_defects = defects - self._baseline_defects
            self._record_mutant(passed_by_target, new_defects, has_crashed=bool(result.failure))

    def _record_mutant(
        self, passed_by_target: dict[Target, bool], new_defects: Defects, has_crashed: bool
    ) -> None:
        """Record for each target that the latest mutant tested whether the change made its check fail.

        `new_defects` has the expressions whose values the change has made NaN, infinite or empty.
        """
        mutant = self._latest_mutant
        defective_nodes = {node for node, _defect in new_defects}
        for target in self.targets:
            if target.failed_by or not target.is_tested_by(mutant):
                continue

            has_failed = target in passed_by_target and not passed_by_target[target]
            # A check that fails only because it was given such a defective value proves nothing.
            depends_on_defect = bool(defective_nodes & target.probed_nodes)
            if has_failed and not depends_on_defect:
                target.failed_by = mutant.change
            else:
                target.record_miss(mutant.change, has_crashed)
            del target.untried_changes[mutant.change]

    def _record_baseline(self, passed_by_target: dict[Target, bool], defects: Defects) -> None:
        """Record the defects of the unchanged run, and give up each check that no mutant could test.

        Such a check does not pass even without a change, or passes only because it tests an empty collection.
        """
        self._baseline_defects = defects
        for target in self.targets:
            has_passed = passed_by_target.get(target, False)
            if not has_passed or is_vacuous(target.condition.parts, defects):
                target.untried_changes.clear()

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

    def _job_for(self, mutant: _Mutant) -> Job:
        """Return the job that runs a mutant, with the probes in its script."""
        source = self._probes.mutant_source(mutant.change, mutant.changed_step, mutant.cut_offset)
        is_cut_short = mutant.cut_offset < len(self.code.source)
        if is_cut_short:
            source += QUICK_EXIT_STATEMENT
        # The source is in UTF-8 here, but the script may declare another encoding.
        script = source.decode().encode(self.code.encoding)
        return replace(self.job, script=script)

    def _offset_after_printing(self, check: Check) -> int:
        """Return the end offset of the top-level statement that prints a check, or else of the script."""
        script_end = len(self.code.source)
        if not check.lines:
            return script_end
        outermost_line = check.lines[0]
        statements_on_line = [node for node in self.code.tree.body if outermost_line in lines_of(node)]
        if not statements_on_line:
            return script_end

        last_statement = statements_on_line[-1]  # Semicolons can put several statements on one line.
        # A call stack that starts inside a `def` or `class` belongs to another thread, which may print the
        # check at any time until the script ends.
        if isinstance(last_statement, Function | ast.ClassDef):
            return script_end
        return self.code.end(last_statement)

    def _plan_changes_and_add_probes(
        self, condition: Condition, cut_offset: int
    ) -> tuple[RankedChanges, set[ast.AST]]:
        """Return the changes to try on a condition, and the expressions that probes now observe for it."""
        if not condition.can_vary:
            return {}, set()
        distance_by_step = self._steps_feeding(condition, cut_offset)
        changes = self._ranked_changes(condition, distance_by_step)
        probed_nodes = self._probes.add_probes_for_condition(condition.parts, distance_by_step.keys())
        return changes, probed_nodes

    def _steps_feeding(self, condition: Condition, cut_offset: int) -> StepDistances:
        """Return the steps before `cut_offset` that a condition depends on, with their distances from it.

        A step is a statement or expression. In `a = 1; b = a; assert b > 0`, the step `b = a` is one
        assignment away from the condition, and `a = 1` is two away.
        """
        all_steps = self._flow.dependencies(condition.tests)
        return {step: distance for step, distance in all_steps.items() if self.code.end(step) <= cut_offset}

    def _ranked_changes(self, condition: Condition, distance_by_step: StepDistances) -> RankedChanges:
        """Return the changes to the steps that a condition depends on. Those to nearer steps rank better."""
        # The condition itself is never changed, and neither is the code that it merely repeats.
        condition_nodes = set(condition.parts)
        restated_nodes = self._nodes_restated_by(condition, distance_by_step.keys())

        changes: RankedChanges = {}
        steps_from_nearest = sorted(distance_by_step, key=lambda step: distance_by_step[step])
        for step in steps_from_nearest:
            for change, penalty in mutations_of_step(step, self.code, condition_nodes, restated_nodes):
                if change not in changes:  # If two steps allow the same change, the nearer step counts.
                    changes[change] = _StepAndRank(step, rank=distance_by_step[step] + penalty)
        return changes

    def _nodes_restated_by(self, condition: Condition, steps: Iterable[ast.AST]) -> set[ast.AST]:
        """Return the code in the steps that a condition merely repeats, as `y == a * b` does `y = a * b`."""
        # Values are followed only to a limited depth. In source order, a step finds earlier ones cached.
        steps_in_source_order = sorted(steps, key=self.code.start)
        return self._restatements.restated_nodes(condition.tests, steps_in_source_order)

    def _outcomes_in(self, result: Result) -> dict[Target, bool]:
        """Return for each target whether its check passed in a mutant's run.

        A guard is a statement, such as an `assert`, that ends the run in place of printing `[FAIL]`. A check
        whose guard ended the run has failed. The other checks that the run did not reach are left out.
        """
        checks_by_target = self._checks_by_target(result)
        passed_by_target = {target: check.passed for target, check in checks_by_target.items()}

        # Only the check that would have been printed next can be the one whose guard ended the run.
        next_target = self._target_after(reached_targets=list(checks_by_target))
        if next_target and self._was_stopped_by_guard(next_target, result):
            passed_by_target[next_target] = False
        return passed_by_target

    def _target_after(self, reached_targets: list[Target]) -> Target | None:
        """Return the target that follows the last one that a run has reached, or None if none follows."""
        next_index = 0
        if reached_targets:
            next_index = self.targets.index(reached_targets[-1]) + 1
        return self.targets[next_index] if next_index < len(self.targets) else None

    def _checks_by_target(self, result: Result) -> dict[Target, Check]:
        """Match the checks of a mutant's run with the targets, and return them in the order of that run."""
        unmatched_targets = list(self.targets)
        target_names = {target.check.name for target in self.targets}
        checks_by_target = {}
        for check in result.checks:
            if not check.is_printed:
                target = _target_of_assert(check, unmatched_targets)
            elif check.name in target_names:
                target = _target_with_name_of(check, unmatched_targets)
            else:
                target = self._target_of_renamed_check(check, unmatched_targets)
            if target:
                unmatched_targets.remove(target)
                checks_by_target[target] = check
        return checks_by_target

    def _target_of_renamed_check(self, check: Check, targets: list[Target]) -> Target | None:
        """Return the target of a check whose name is new, as when it quotes a changed value, or None."""
        return _target_with_call_stack_of(check, targets) or self._target_with_condition_of(check, targets)

    def _target_with_condition_of(self, check: Check, targets: list[Target]) -> Target | None:
        """Return the first target whose condition has all parts of a check's condition, or None."""
        parts = set(self.conditions.condition_of(check).parts)
        if not parts:  # The empty set would be a subset of every target's parts.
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
            if isinstance(guard, ast.If) and _has_exited_in(guard, target.check, result):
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


def _with_mutant_timeout(job: Job, default_run: Result) -> Job:
    """Return the job with a timeout that stops a mutant which is much slower than the default run."""
    allowed_seconds = MAX_SLOWDOWN * default_run.seconds + SPARE_SECONDS
    limits = replace(job.limits, timeout=min(job.limits.timeout, allowed_seconds))
    return replace(job, limits=limits)


def _baseline_for(targets: list[Target]) -> _Mutant:
    """Return the mutant without a change, whose script is cut off after the last of these targets' checks."""
    cut_offset = max(target.cut_offset for target in targets)
    return _Mutant(NO_CHANGE, changed_step=None, cut_offset=cut_offset)


def _choose_mutant(chosen_target: Target, open_targets: list[Target]) -> _Mutant:
    """Return the mutant with the chosen target's best untried change, and count the try.

    The chosen target is one of the `open_targets`. The mutant also tests the others for which the change is
    worth trying, so its script is cut off only after the last of their checks.
    """
    change = chosen_target.best_untried_change()
    tested_targets = [
        target for target in open_targets if target is chosen_target or target.is_worth_trying(change)
    ]
    _count_try_of_condition(chosen_target.condition, tested_targets)
    cut_offset = max(target.cut_offset for target in tested_targets)
    return _Mutant(change, chosen_target.step_containing(change), cut_offset)


def _count_try_of_condition(condition: Condition, targets: list[Target]) -> None:
    """Add a try to each of the targets that has this condition. A loop can print many such checks."""
    for target in targets:
        if target.condition is condition:
            target.tries += 1


def _target_of_assert(check: Check, targets: list[Target]) -> Target | None:
    """Return the first target on the same line as an `assert` check, or None.

    Only the line of the `assert` itself is compared, and not the whole call stack, since a mutant may reach
    an `assert` in a function through another call than the default run did.
    """
    for target in targets:
        if target.check.line == check.line:
            return target
    return None


def _target_with_name_of(check: Check, targets: list[Target]) -> Target | None:
    """Return a target whose check has this check's name, and if possible its call stack, or else None."""
    same_name_targets = [target for target in targets if target.check.name == check.name]
    if not same_name_targets:
        return None
    # The call stacks can differ, since a script may print `[FAIL]` in another branch than `[ok]`.
    return _target_with_call_stack_of(check, same_name_targets) or same_name_targets[0]


def _target_with_call_stack_of(check: Check, targets: list[Target]) -> Target | None:
    """Return the first target that was printed by the same stack of lines as a check, or None."""
    for target in targets:
        if target.check.lines == check.lines:
            return target
    return None


def _has_exited_in(guard: ast.If, check: Check, result: Result) -> bool:
    """Return whether a run seems to have called `sys.exit` in the `if` statement that guards a check.

    A result records only the top-level line that was running at the exit. So if the guard and the check are
    inside `main`, then any exit during the top-level call `main()` counts as the guard's.
    """
    if result.exit_line in lines_of(guard):
        return True
    call_stack = check.lines  # These lines were running at the check, from the top level inwards.
    if not call_stack:
        return False
    top_level_line = call_stack[0]
    return result.exit_line == top_level_line


def _traceback_lines(traceback: str, filename: str) -> list[int]:
    """Return the line numbers of a traceback's frames in one file, from the outermost inwards."""
    start_of_name = r"(?<![\w.])"  # "gd.py" must not be found inside "sgd.py".
    # A frame looks like `File "demos/gd.py", line 7`.
    frame_pattern = rf'{start_of_name}{re.escape(filename)}", line (?P<line>\d+)'
    return [int(frame["line"]) for frame in re.finditer(frame_pattern, traceback)]


def _is_raised_by(guard: ast.stmt, exception: str | None, traceback_lines: list[int]) -> bool:
    """Return whether an exception of this name comes from a guard's own `raise` or assertion.

    A guard is a statement that ends the run if a check fails, such as `if error > 1: raise ValueError`.
    `traceback_lines` are the lines of the script that were running, from the outermost inwards.
    """
    if not traceback_lines:
        return False
    raising_line = traceback_lines[-1]
    if _has_raise_statement_on(raising_line, guard):
        return True
    return exception == "AssertionError" and _is_own_assertion(guard, traceback_lines)


def _has_raise_statement_on(line: int, statement: ast.stmt) -> bool:
    """Return whether a statement is or contains a `raise` on this line."""
    return any(isinstance(node, ast.Raise) and line in lines_of(node) for node in ast.walk(statement))


def _is_own_assertion(guard: ast.stmt, traceback_lines: list[int]) -> bool:
    """Return whether the `AssertionError` with these traceback lines is the one that a guard is there for.

    The guard `assert_close(a, b)` is meant to fail inside the function that it calls. The guard
    `assert f(x) > 0` is meant to fail on its own line, and an error inside `f` is only a crash.
    """
    is_call_statement = isinstance(guard, ast.Expr)
    if is_call_statement:
        return any(line in lines_of(guard) for line in traceback_lines)
    innermost_line = traceback_lines[-1]
    return innermost_line in lines_of(guard)


def _join_lines(source: bytes, first_index: int, last_index: int) -> str:
    """Return some lines of a source as one, without their indentation. The indexes count from 0."""
    lines = source.split(b"\n")[first_index : last_index + 1]
    joined_lines = b" ".join(line.strip() for line in lines)
    return joined_lines.decode().strip()  # A blank first or last line has left a space.
