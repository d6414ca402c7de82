"""The checks that came, went, or got another condition."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from site_gen.analysis.conditions import Condition, Conditions
from site_gen.diff.markdown import code
from site_gen.render.context import Context
from site_gen.run.checks import Check
from site_gen.run.job import job_for

NUMBER = re.compile(r"-?\d[\d.,]*(?:e[-+]?\d+)?")


@dataclass(frozen=True, eq=False)
class CheckWithCondition:
    check: Check
    condition: Condition


# The keys by which an old check is matched with a new one, in order: its name, its name without numbers, and
# its condition. A check that has no condition is its own last key, which matches no other check.
MATCH_KEYS: list[Callable[[CheckWithCondition], object]] = [
    lambda stated: stated.check.name,
    lambda stated: NUMBER.sub("0", stated.check.name),
    lambda stated: stated.condition.meaning or stated,
]


class Checks:
    """The checks of two versions of a dictionary, matched in pairs for each demo that changed."""

    def __init__(self, old: Context, new: Context) -> None:
        self._pairs: dict[str, list[tuple[CheckWithCondition | None, CheckWithCondition | None]]] = {}
        for name in sorted(old.dictionary.demos.keys() | new.dictionary.demos.keys()):
            if _has_crashed(name, old) or _has_crashed(name, new):
                continue  # Such a run has not printed all of its checks.
            if _evidence(name, old) != _evidence(name, new):
                old_checks = _checks_with_conditions(name, old)
                new_checks = _checks_with_conditions(name, new)
                self._pairs[name] = _paired(old_checks, new_checks)

    def are_same_check(self, demo: str, old: Check, new: Check) -> bool:
        """Return whether an old and a new check of a demo are the same check, perhaps renamed."""
        if old.name == new.name:
            return True
        for before, after in self._pairs.get(demo, ()):
            if before and after and (before.check, after.check) == (old, new):
                return True
        return False

    def changes(self) -> Iterator[str]:
        """Yield a report item for each check that was added, removed or changed."""
        for demo, pairs in self._pairs.items():
            changes: list[str] = []
            for old, new in pairs:
                changes += _pair_changes(old, new)
            for change in dict.fromkeys(changes):
                yield f"{code(demo)}: {change}"


def _pair_changes(old: CheckWithCondition | None, new: CheckWithCondition | None) -> Iterator[str]:
    """Yield each difference between two versions of a check. None means that the check is absent."""
    if old and new:
        name = code(new.check.name)
        if old.check.name != new.check.name:
            yield f"{code(old.check.name)} is now called {name}"
        became_constant = old.condition.can_vary and not new.condition.can_vary
        if old.condition.meaning != new.condition.meaning or became_constant:
            yield f"{name} has another condition\n- before: {_quoted(old)}\n- after: {_quoted(new)}"
        if old.check.passed != new.check.passed:
            yield f"{name} now {'passes' if new.check.passed else '**fails**'}"
    elif old:
        yield f"**removed** {code(old.check.name)}: {_quoted(old)}"
    elif new:
        yield f"added {code(new.check.name)}: {_quoted(new)}"


def _quoted(stated: CheckWithCondition) -> str:
    """Return a check's condition as Markdown, with a note if it cannot fail."""
    condition = stated.condition
    quoted = code(condition.source) if condition.source else "no condition in the script"
    return quoted if condition.can_vary else f"{quoted}, which **cannot fail**"


def _has_crashed(name: str, context: Context) -> bool:
    return name in context.dictionary.demos and name not in context.evidence.results


def _evidence(name: str, context: Context) -> object:
    """Return a demo's source and checks, to compare with another version, or None if it is absent."""
    demo = context.dictionary.demos.get(name)
    if not demo:
        return None
    return demo.script.source, context.evidence.shown_checks(name)


def _checks_with_conditions(name: str, context: Context) -> list[CheckWithCondition]:
    checks = context.evidence.shown_checks(name) if name in context.evidence.results else []
    if not checks:
        return []
    conditions = Conditions(job_for(context.dictionary.demos[name]).script)
    return [CheckWithCondition(check, conditions.of(check)) for check in checks]


def _paired(
    olds: list[CheckWithCondition], news: list[CheckWithCondition]
) -> list[tuple[CheckWithCondition | None, CheckWithCondition | None]]:
    """Return pairs of an old and a new check, with None for the partner of an added or removed one."""
    old_of: dict[CheckWithCondition, CheckWithCondition] = {}
    unmatched = list(olds)
    for match_key in MATCH_KEYS:
        waiting = defaultdict(list)
        for old in unmatched:
            waiting[match_key(old)].append(old)
        for new in news:
            candidates = waiting[match_key(new)]
            if new not in old_of and candidates:
                old_of[new] = candidates.pop(0)
        matched = set(old_of.values())
        unmatched = [old for old in unmatched if old not in matched]
    removed = [(old, None) for old in unmatched]
    kept_or_added = [(old_of.get(new), new) for new in news]
    return [*removed, *kept_or_added]
