"""Chooses one demo's mutants, each based on the results of the earlier ones, and derives the verdicts."""

import ast
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache

from site_gen.analysis.code import Function, lines_of
from site_gen.analysis.conditions import Condition, Conditions
from site_gen.analysis.flow import Flow
from site_gen.analysis.restatements import Restatements
from site_gen.audit.mutations import Mutation, changes_in
from site_gen.audit.probes import Defects, Probes, is_vacuous, with_observer
from site_gen.audit.verdicts import CAN_FAIL, CANNOT_FAIL, NOT_SHOWN, Edit, Verdict
from site_gen.run.asserts import without_asserts
from site_gen.run.checks import Check
from site_gen.run.job import Job
from site_gen.run.result import Result

TRIES = 30  # A check is given up after so many changes were chosen for it.
NEAR = 4  # A mutant also tests another check if its change ranks at most this far behind that check's best.
# A mutant is stopped after SLOWDOWN times its demo's time, plus SPARE_SECONDS.
SPARE_SECONDS, SLOWDOWN = 3, 4
# Exiting this way skips the drawing of open figures.
STOP = b"\nprint(end='', flush=True); __import__('os')._exit(0)\n"
NO_CHANGE = Mutation(0, 0, "")

# The step and the rank of each change. A change with a lower rank is more promising.
Ranks = dict[Mutation, tuple[ast.AST, float]]


@dataclass(eq=False)
class Target:
    """A check, and the changes that are left to try on it."""

    check: Check
    condition: Condition
    end: int  # The script has printed the check by this offset.
    changes: Ranks
    observed: set[ast.AST]  # A failure does not count if one of these became NaN, infinite or empty.
    misses: Counter[ast.AST] = field(default_factory=Counter)
    tries: int = 0
    failed_by: Mutation | None = None

    @property
    def is_open(self) -> bool:
        """Whether the search goes on for this check: it has not failed, and has changes and tries left."""
        return bool(self.changes) and not self.failed_by and self.tries < TRIES

    def rank(self, change: Mutation) -> float:
        """Return a change's rank, which grows with each change to its step that did not fail the check."""
        step, rank = self.changes[change]
        return rank + self.misses[step]

    def is_worth_trying(self, change: Mutation) -> bool:
        """Return whether a change is untried for this check, and ranks nearly as well as its best one."""
        if change not in self.changes:
            return False
        best_rank = min(map(self.rank, self.changes))
        return self.rank(change) <= best_rank + NEAR


class Search:
    """The search for mutations that make the checks of one demo fail.

    Call `next_mutant` and pass that job's result to `learn`, until there is no mutant left. Then call
    `verdicts`.
    """

    def __init__(self, job: Job, result: Result) -> None:
        self._default_run = result
        timeout = min(job.limits.timeout, SPARE_SECONDS + SLOWDOWN * result.seconds)
        self.job = replace(with_observer(job), limits=replace(job.limits, timeout=timeout))
        self.conditions = Conditions(job.script)
        self.code = self.conditions.code
        self._flow = Flow(self.conditions.variables)
        self._probes = Probes(self.conditions.variables)
        self._restatements = Restatements(self.conditions.variables)
        self._usual_defects: Defects | None = None  # The first run has no change, and finds these.
        self.targets = []
        plan = cache(self._plan)  # The checks that a loop prints share one plan.
        for check in result.checks:
            condition = self.conditions.of(check)
            end = self._end_of(check)
            ranks, observed = plan(condition, end)
            self.targets.append(Target(check, condition, end, dict(ranks), observed))

    def next_mutant(self) -> Job | None:
        """Return the job of the next mutant to run, or None if the search is finished.

        The first job has probes but no change, and serves as the baseline.
        """
        while waiting := [target for target in self.targets if target.is_open]:
            needs_baseline = self._usual_defects is None
            if needs_baseline:
                self._change = NO_CHANGE
                self._end = max(target.end for target in waiting)
                return self._mutant(step=None)
            chosen = min(waiting, key=lambda target: target.tries)
            self._change = min(chosen.changes, key=chosen.rank)
            aimed = [target for target in waiting if target.is_worth_trying(self._change)]
            self._end = max(target.end for target in aimed)
            for target in aimed:
                if target.condition is chosen.condition:  # The checks that a loop prints share their tries.
                    target.tries += 1
            changed_source = self._change.applied_to(self.code.source[: self._end])
            try:
                ast.parse(changed_source.decode())
            except SyntaxError:
                del chosen.changes[self._change]
            else:
                step, _ = chosen.changes[self._change]
                return self._mutant(step)
        return None

    def learn(self, result: Result) -> None:
        """Record which checks failed in the result of the job that `next_mutant` last returned."""
        result = without_asserts(result, self._default_run)
        outcomes = self._outcomes_in(result)
        defects = self._probes.defects_in(result)
        if self._usual_defects is None:  # This result is the baseline, which has no change.
            self._usual_defects = defects
            for target in self.targets:
                has_passed = outcomes.get(target, False)
                # No mutant could prove anything about a check that does not truly pass without a change.
                if not has_passed or is_vacuous(target.condition.parts, defects):
                    target.changes.clear()
            return
        spoiled = {node for node, _ in defects - self._usual_defects}
        for target in self.targets:
            was_tested = self._change in target.changes and target.end <= self._end
            if not was_tested or target.failed_by:
                continue
            step, _ = target.changes.pop(self._change)
            target.misses[step] += 2 if result.failure else 1  # A crash counts double against its step.
            has_failed = target in outcomes and not outcomes[target]
            if has_failed and spoiled.isdisjoint(target.observed):
                target.failed_by = self._change

    def verdicts(self) -> list[Verdict]:
        """Return the verdict on each check, in the order in which the demo printed them."""
        return [self._verdict_on(target) for target in self.targets]

    def _verdict_on(self, target: Target) -> Verdict:
        name, condition = target.check.name, target.condition
        if target.failed_by:
            return Verdict(name, condition.line, condition.source, CAN_FAIL, self._edit(target.failed_by))
        word = NOT_SHOWN if condition.can_vary else CANNOT_FAIL
        return Verdict(name, condition.line, condition.source, word)

    def _mutant(self, step: ast.AST | None) -> Job:
        """Return the job for the current change to `step`. Its script stops after the checks under test."""
        source = self._probes.inserted(self._change, step, self._end)
        if self._end < len(self.code.source):
            source += STOP
        return replace(self.job, script=source.decode().encode(self.code.encoding))

    def _end_of(self, check: Check) -> int:
        """Return the end offset of the top-level statement that prints a check, or else of the script."""
        if not check.lines:
            return len(self.code.source)
        outermost_line = check.lines[0]
        running = [node for node in self.code.tree.body if outermost_line in lines_of(node)]
        # A thread starts inside a function, and can print at any time.
        is_known = running and not isinstance(running[-1], Function | ast.ClassDef)
        return self.code.end(running[-1]) if is_known else len(self.code.source)

    def _plan(self, condition: Condition, end: int) -> tuple[Ranks, set[ast.AST]]:
        """Return the changes to try on a condition, and the expressions to observe meanwhile."""
        if not condition.can_vary:
            return {}, set()
        dependencies = self._flow.dependencies(condition.tests)
        distances = {step: distance for step, distance in dependencies.items() if self.code.end(step) <= end}
        restated = self._restatements.among(condition.tests, sorted(distances, key=self.code.start))
        nearest_first = sorted(distances, key=lambda step: distances[step])
        ranks: Ranks = {}
        for step in nearest_first:
            for change, penalty in changes_in(step, self.code, set(condition.parts), restated):
                rank = distances[step] + penalty
                ranks.setdefault(change, (step, rank))
        observed = self._probes.add(condition.parts, distances)
        return ranks, observed

    def _outcomes_in(self, result: Result) -> dict[Target, bool]:
        """Return whether each target passed that was printed, or whose assertion ended the run."""
        waiting = list(self.targets)
        names = {target.check.name for target in self.targets}
        outcomes = {}
        last_printed = None
        for check in result.checks:
            target = self._recognized(check, waiting, check.name in names)
            if target:
                waiting.remove(target)
                outcomes[target] = check.passed
                last_printed = target
        # Only the check that would have been printed next can be the one whose guard ended the run.
        next_index = self.targets.index(last_printed) + 1 if last_printed else 0
        if next_index < len(self.targets) and self._is_tripped(self.targets[next_index], result):
            outcomes[self.targets[next_index]] = False
        return outcomes

    def _recognized(self, check: Check, waiting: list[Target], has_known_name: bool) -> Target | None:
        """Return the waiting target that corresponds to a check which a mutant printed, or None.

        A changed value can change a check's name, and `[FAIL]` can come from another line than `[ok]`.
        """
        if not check.is_printed:  # An `assert` is known by its line, whatever has called it.
            return next((target for target in waiting if target.check.line == check.line), None)
        candidates = waiting
        if has_known_name:
            candidates = [target for target in waiting if target.check.name == check.name]
        for target in candidates:
            if target.check.lines == check.lines:
                return target
        if has_known_name:
            return next(iter(candidates), None)
        parts = set(self.conditions.of(check).parts)
        if not parts:
            return None
        return next((target for target in waiting if parts.issubset(target.condition.parts)), None)

    def _is_tripped(self, target: Target, result: Result) -> bool:
        """Return whether the run ended in an assertion, `raise` or exit that guards the target's check."""
        failure = result.failure
        if not failure:
            return False
        frames = re.findall(rf'(?<![\w.]){re.escape(self.job.filename)}", line (\d+)', failure.traceback)
        lines = [int(number) for number in frames]
        innermost_line = set(lines[-1:])
        for guard in target.condition.guards:
            if isinstance(guard, ast.If):
                # An exit is known by its top-level line, which is the check's own if a function holds both.
                exit_lines = (*lines_of(guard), *target.check.lines[:1])
                if result.exit_line in exit_lines:
                    return True
            for node in ast.walk(guard):
                if isinstance(node, ast.Raise) and innermost_line.intersection(lines_of(node)):
                    return True
            # An assertion inside a function that the guard merely uses is a crash like any other.
            failing_lines = set(lines) if isinstance(guard, ast.Expr) else innermost_line
            if failure.exception == "AssertionError" and failing_lines.intersection(lines_of(guard)):
                return True
        return False

    def _edit(self, change: Mutation) -> Edit:
        """Return a mutation as the report shows it: its line number, and the code before and after."""
        source = self.code.source
        first = source.count(b"\n", 0, change.start)
        last = source.count(b"\n", 0, change.end)

        def changed_part(script: bytes) -> str:
            lines = script.split(b"\n")[first : last + 1]
            return b" ".join(line.strip() for line in lines).decode().strip()

        return Edit(first + 1, changed_part(source), changed_part(change.applied_to(source)))
