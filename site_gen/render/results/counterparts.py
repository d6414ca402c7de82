"""Finds which output or check of a variant corresponds to one of the default run.

A counterpart has the same name, or else it comes from the same lines of the script. Where those lines gave
another number of results, nobody can tell which is which, so there is no counterpart.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import TypeVar

from site_gen.render.prose.cited_words import is_cited
from site_gen.render.results.outputs import OutputItem
from site_gen.run.checks import Check

Item = TypeVar("Item")


def output_counterparts(default: Sequence[OutputItem], variant: Sequence[OutputItem]) -> dict[int, int]:
    """Return the index of each output's counterpart in a variant's block, keyed by the output's index.

    Outputs are paired by their file names, or else by the lines of the script that made them.
    """
    return _pair_indexes(default, variant, keys=[_kind_and_file_name, attrgetter("origin")])


def check_counterparts(default: Sequence[Check], variant: Sequence[Check]) -> dict[Check, Check]:
    """Return each check's counterpart in a variant, keyed by the check. The two may have different names."""
    pairs = _pair_indexes(default, variant, keys=[attrgetter("name"), _lines_if_known])
    return {default[default_index]: variant[variant_index] for default_index, variant_index in pairs.items()}


def outcome_of_claim(cited_words: str, checks: Sequence[Check], counterpart: Check | None) -> bool | None:
    """Return whether a claim holds in a run with these checks, or None if the run did not check it.

    A claim cites a check of the default run by some words of its name, such as "converges".
    `counterpart` is that same check in this run, where it may have another name.
    """
    checks_with_words = [check for check in checks if is_cited(check.name, cited_words)]
    if counterpart is None:  # The words alone then have to single out one check.
        if len(checks_with_words) != 1:
            return None
        return checks_with_words[0].passed
    if not counterpart.passed:  # The check that the claim rests on has failed, whatever its name is now.
        return False
    if counterpart in checks_with_words:
        return True
    # A check that now passes as "it diverges" is no evidence for a claim that cites "converges".
    return None


def _kind_and_file_name(item: OutputItem) -> tuple[str, str] | None:
    """Return the kind and the file name of an output, or None if it has no file name."""
    if not item.file_name:
        return None
    return item.kind, item.file_name


def _lines_if_known(check: Check) -> Hashable:
    """Return the lines of the script that made a check, or None if they are unknown."""
    return check.lines or None


def _pair_indexes(
    default: Sequence[Item], variant: Sequence[Item], keys: list[Callable[[Item], Hashable]]
) -> dict[int, int]:
    """Return the index in `variant` of each item's counterpart, keyed by the item's index in `default`.

    The key functions are tried in turn on the items that are still unpaired. Items with equal keys are paired
    in their order, but only if both lists have equally many of them. A key of None pairs nothing.
    """
    pairs: dict[int, int] = {}
    for key in keys:
        default_groups = _group_indexes(default, key, skipped_indexes=set(pairs.keys()))
        variant_groups = _group_indexes(variant, key, skipped_indexes=set(pairs.values()))
        for key_value, default_indexes in default_groups.items():
            variant_indexes = variant_groups[key_value]
            if key_value is not None and len(variant_indexes) == len(default_indexes):
                pairs.update(zip(default_indexes, variant_indexes, strict=True))
    return pairs


def _group_indexes(
    items: Sequence[Item], key: Callable[[Item], Hashable], skipped_indexes: set[int]
) -> defaultdict[Hashable, list[int]]:
    """Return the indexes of the items, apart from `skipped_indexes`, grouped by each item's key."""
    groups = defaultdict(list)
    for index, item in enumerate(items):
        if index not in skipped_indexes:
            groups[key(item)].append(index)
    return groups
