"""Compares two mappings, key by key."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

Item = TypeVar("Item")


def values_by_key(
    old: Mapping[str, Item], new: Mapping[str, Item]
) -> list[tuple[str, Item | None, Item | None]]:
    """Return each key in sorted order with its old and new value, or None where one is missing."""
    all_keys = sorted(old.keys() | new.keys())
    return [(key, old.get(key), new.get(key)) for key in all_keys]


def changed_keys(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Yield each key whose value differs, with "added", "changed" or "gone"."""
    for key, old_value, new_value in values_by_key(old, new):
        if old_value == new_value:
            continue
        if key not in old:
            yield key, "added"
        elif key not in new:
            yield key, "gone"
        else:
            yield key, "changed"
