"""Finds which output or check of a variant corresponds to one of the default run.

A counterpart has the same name, or else it comes from the same lines of the script. Where those lines gave
another number of results, nobody can tell which is which, so there is no counterpart.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from site_gen.render.prose.cited_words import is_cited
from site_gen.render.results.outputs import Shown
from site_gen.run.checks import Check

Item = TypeVar("Item")


def output_counterparts(default: Sequence[Shown], variant: Sequence[Shown]) -> dict[int, int]:
    """Return the index of each output's counterpart in a variant's block, keyed by the output's index."""
    return _paired(default, variant, [_file_of, lambda shown: shown.origin])


def check_counterparts(default: Sequence[Check], variant: Sequence[Check]) -> dict[Check, Check]:
    """Return each check's counterpart in a variant, which may have another name."""
    pairs = _paired(default, variant, [lambda check: check.name, lambda check: check.lines or None])
    return {default[index]: variant[other_index] for index, other_index in pairs.items()}


def outcome_of_claim(cited_words: str, checks: Sequence[Check], counterpart: Check | None) -> bool | None:
    """Return whether a claim holds in a run with these checks, or None if the run did not check it.

    Only a check with the cited words can support the claim. The `counterpart` of the check that the claim
    cites in the default run can refute it under any name.
    """
    cited = [check for check in checks if is_cited(check.name, cited_words)]
    if counterpart and not counterpart.passed:
        return False
    if counterpart in cited:
        return True
    if len(cited) == 1 and not counterpart:
        return cited[0].passed
    return None


def _file_of(shown: Shown) -> tuple[str, str] | None:
    return (shown.kind, shown.file_name) if shown.file_name else None


def _paired(
    default: Sequence[Item], variant: Sequence[Item], keys: list[Callable[[Item], Hashable]]
) -> dict[int, int]:
    """Pair the indexes of two lists by each key in turn, where both have as many items with that key."""
    pairs: dict[int, int] = {}
    for key in keys:
        default_groups = _grouped(default, key, taken=set(pairs))
        variant_groups = _grouped(variant, key, taken=set(pairs.values()))
        for value, indexes in default_groups.items():
            other_indexes = variant_groups[value]
            if value is not None and len(other_indexes) == len(indexes):
                pairs.update(zip(indexes, other_indexes, strict=True))
    return pairs


def _grouped(
    items: Sequence[Item], key: Callable[[Item], Hashable], taken: set[int]
) -> defaultdict[Hashable, list[int]]:
    """Return the indexes of the items that are not taken yet, grouped by a key."""
    groups = defaultdict(list)
    for index, item in enumerate(items):
        if index not in taken:
            groups[key(item)].append(index)
    return groups
