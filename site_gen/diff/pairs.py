"""Compares two mappings, key by key."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

Item = TypeVar("Item")


def side_by_side(
    old: Mapping[str, Item], new: Mapping[str, Item]
) -> list[tuple[str, Item | None, Item | None]]:
    return [(key, old.get(key), new.get(key)) for key in sorted(old.keys() | new.keys())]


def differences(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Each key whose value differs, and what became of it."""
    for key, before, after in side_by_side(old, new):
        if before != after:
            yield key, "added" if key not in old else "changed" if key in new else "gone"
