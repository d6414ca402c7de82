"""The checks that came, went, or got another condition."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from site_gen.analysis.conditions import Condition, Conditions
from site_gen.diff.markdown import code_span
from site_gen.render.context import Context
from site_gen.run.checks import Check
from site_gen.run.job import job_for

NUMBER = re.compile(r"-?\d[\d.,]*(?:e[-+]?\d+)?")  # This matches a number, such as "1,000" or "-2.5e-3".


@dataclass(frozen=True, eq=False)
class CheckWithCondition:
    check: Check
    condition: Condition


class _CheckPair(NamedTuple):
    """The two versions of a check. An added check has no `old` one, and a removed check no `new` one."""

    old: CheckWithCondition | None
    new: CheckWithCondition | None


def _exact_name(item: CheckWithCondition) -> object:
    return item.check.name


def _name_without_numbers(item: CheckWithCondition) -> object:
    """Return a check's name with 0 for each number: "loss is 0.25" gives "loss is 0"."""
    return NUMBER.sub("0", item.check.name)


def _condition_key(check: CheckWithCondition) -> object:
    """Return a check's condition as normalized text, by which a renamed check can be matched."""
    if check.condition.normalized_source:
        return check.condition.normalized_source
    return object()  # A new object equals nothing, so checks without a condition do not match each other.


# An old check is matched with a new one by these keys, in this order.
MATCH_KEYS: list[Callable[[CheckWithCondition], object]] = [
    _exact_name,
    _name_without_numbers,
    _condition_key,
]


class Checks:
    """The checks of two versions of a dictionary, matched in pairs for each demo that changed."""

    def __init__(self, old: Context, new: Context) -> None:
        """Pair the old and the new checks of each demo whose source or checks have changed."""
        self._pairs_by_demo: dict[str, list[_CheckPair]] = {}
        for demo_name in sorted(old.dictionary.demos.keys() | new.dictionary.demos.keys()):
            if _has_crashed(demo_name, old) or _has_crashed(demo_name, new):
                continue  # A demo that has crashed has not printed all of its checks.
            if _source_and_checks(demo_name, old) != _source_and_checks(demo_name, new):
                old_checks = _checks_with_conditions(demo_name, old)
                new_checks = _checks_with_conditions(demo_name, new)
                self._pairs_by_demo[demo_name] = _pair_checks(old_checks, new_checks)

    def are_same_check(self, demo: str, old: Check, new: Check) -> bool:
        """Return whether an old and a new check of a demo are the same check, perhaps renamed."""
        if old.name == new.name:
            return True
        for pair in self._pairs_by_demo.get(demo, ()):
            if not pair.old or not pair.new:
                continue
            if pair.old.check == old and pair.new.check == new:
                return True
        return False

    def changes(self) -> Iterator[str]:
        """Yield a report item for each check that was added, removed or changed."""
        for demo_name, pairs in self._pairs_by_demo.items():
            changes: list[str] = []
            for pair in pairs:
                changes += _pair_changes(pair.old, pair.new)
            distinct_changes = dict.fromkeys(changes)  # Unlike a set, a dict keeps their order.
            for change in distinct_changes:
                yield f"{code_span(demo_name)}: {change}"


def _pair_changes(old: CheckWithCondition | None, new: CheckWithCondition | None) -> Iterator[str]:
    """Yield each difference between two versions of a check. None means that the check is absent."""
    if old and new:
        name = code_span(new.check.name)
        if old.check.name != new.check.name:
            yield f"{code_span(old.check.name)} is now called {name}"
        is_rewritten = old.condition.normalized_source != new.condition.normalized_source
        has_become_constant = old.condition.can_vary and not new.condition.can_vary
        if is_rewritten or has_become_constant:
            old_condition = _condition_as_markdown(old.condition)
            new_condition = _condition_as_markdown(new.condition)
            yield f"{name} has another condition\n- before: {old_condition}\n- after: {new_condition}"
        if old.check.passed != new.check.passed:
            outcome = "passes" if new.check.passed else "**fails**"
            yield f"{name} now {outcome}"
    elif old:
        yield f"**removed** {code_span(old.check.name)}: {_condition_as_markdown(old.condition)}"
    elif new:
        yield f"added {code_span(new.check.name)}: {_condition_as_markdown(new.condition)}"


def _condition_as_markdown(condition: Condition) -> str:
    """Return a check's condition as Markdown, with a note if it cannot fail."""
    markdown = code_span(condition.source) if condition.source else "no condition in the script"
    if not condition.can_vary:
        markdown += ", which **cannot fail**"
    return markdown


def _has_crashed(demo_name: str, context: Context) -> bool:
    """Return whether a demo exists in a version of the dictionary, but has no result there."""
    return demo_name in context.dictionary.demos and demo_name not in context.evidence.results


def _source_and_checks(demo_name: str, context: Context) -> object:
    """Return a demo's source and checks, to compare with another version, or None if it is absent."""
    demo = context.dictionary.demos.get(demo_name)
    if not demo:
        return None
    return demo.script.source, context.evidence.shown_checks(demo_name)


def _checks_with_conditions(demo_name: str, context: Context) -> list[CheckWithCondition]:
    """Return each check that the site shows of a demo, with its condition. An absent demo has none."""
    if demo_name not in context.evidence.results:
        return []
    checks = context.evidence.shown_checks(demo_name)
    if not checks:
        return []
    job = job_for(context.dictionary.demos[demo_name])
    conditions = Conditions(job.script)
    return [CheckWithCondition(check, conditions.condition_of(check)) for check in checks]


def _pair_checks(
    old_checks: list[CheckWithCondition], new_checks: list[CheckWithCondition]
) -> list[_CheckPair]:
    """Return pairs of an old and a new check, with None for the partner of an added or removed one.

    Each of the MATCH_KEYS in turn matches the checks that are still left. The removed checks come first.
    """
    old_partner_by_new_check: dict[CheckWithCondition, CheckWithCondition] = {}
    unmatched_old, unmatched_new = old_checks, new_checks
    for match_key in MATCH_KEYS:
        matches = _match_checks(unmatched_old, unmatched_new, match_key)
        old_partner_by_new_check |= matches
        matched_old = set(matches.values())
        unmatched_old = [old for old in unmatched_old if old not in matched_old]
        unmatched_new = [new for new in unmatched_new if new not in matches]

    pairs = [_CheckPair(old, new=None) for old in unmatched_old]
    pairs += [_CheckPair(old_partner_by_new_check.get(new), new) for new in new_checks]
    return pairs


def _match_checks(
    old_checks: list[CheckWithCondition],
    new_checks: list[CheckWithCondition],
    match_key: Callable[[CheckWithCondition], object],
) -> dict[CheckWithCondition, CheckWithCondition]:
    """Map each new check to the first old one that has the same key and is not taken yet, if there is one."""
    old_checks_by_key = defaultdict(list)
    for old in old_checks:
        old_checks_by_key[match_key(old)].append(old)

    matches = {}
    for new in new_checks:
        candidates = old_checks_by_key[match_key(new)]
        if candidates:
            matches[new] = candidates.pop(0)
    return matches
