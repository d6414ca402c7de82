"""Compares two mappings, key by key."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

Item = TypeVar("Item")


def side_by_side(
    old: Mapping[str, Item], new: Mapping[str, Item]
) -> list[tuple[str, Item | None, Item | None]]:
    """Return each key in sorted order with its old and new value, or None where one is missing."""
    return [(key, old.get(key), new.get(key)) for key in sorted(old.keys() | new.keys())]


def differences(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Yield each key whose value differs, with "added", "changed" or "gone"."""
    for key, before, after in side_by_side(old, new):
        if before == after:
            continue
        if key not in old:
            yield key, "added"
        elif key not in new:
            yield key, "gone"
        else:
            yield key, "changed"
