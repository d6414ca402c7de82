"""Lists folders in a chosen order, so that `verify` can find a demo that relies on the order of one disk."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

LISTING_ORDER = "SITE_GEN_LISTING_ORDER"  # This environment variable is "ascending" or "descending".


def sort_listings() -> None:
    """Make `os.listdir` and `os.scandir` sort their results, if the variable `LISTING_ORDER` asks for that.

    `glob`, `pathlib` and `os.walk` are built on those two.
    """
    if LISTING_ORDER not in os.environ:
        return
    is_descending = os.environ[LISTING_ORDER] == "descending"
    original_listdir = os.listdir
    original_scandir = os.scandir

    def sorted_listdir(path: Any = None) -> list[Any]:
        return sorted(original_listdir(path), reverse=is_descending)

    def sorted_scandir(path: Any = None) -> _ScandirIterator:
        entries = sorted(original_scandir(path), key=lambda entry: entry.name, reverse=is_descending)
        return _ScandirIterator(iter(entries))

    os_module: Any = os  # mypy would reject replacements whose signatures differ from the originals.
    os_module.listdir = sorted_listdir
    os_module.scandir = sorted_scandir


class _ScandirIterator:
    """An iterator that is also a context manager, like the one that `os.scandir` returns."""

    def __init__(self, entries: Iterator[os.DirEntry[Any]]) -> None:
        self._entries = entries

    def __next__(self) -> os.DirEntry[Any]:
        return next(self._entries)

    def __iter__(self) -> _ScandirIterator:
        return self

    def __enter__(self) -> _ScandirIterator:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Do nothing, since the folder has been read to its end already."""
