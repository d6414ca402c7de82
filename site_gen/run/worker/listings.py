"""Lists folders in a chosen order, so that `verify` can find a demo that relies on the order of one disk."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

LISTING_ORDER = "SITE_GEN_LISTING_ORDER"  # This environment variable is "ascending" or "descending".


def sort_listings() -> None:
    """Replace `os.listdir` and `os.scandir`, on which `glob`, `pathlib` and `os.walk` are built."""
    if LISTING_ORDER not in os.environ:
        return
    listdir, scandir, is_descending = os.listdir, os.scandir, os.environ[LISTING_ORDER] == "descending"

    def sorted_listdir(path: Any = None) -> list[Any]:
        return sorted(listdir(path), reverse=is_descending)

    def sorted_scandir(path: Any = None) -> _Entries:
        return _Entries(iter(sorted(scandir(path), key=lambda entry: entry.name, reverse=is_descending)))

    vars(os).update(listdir=sorted_listdir, scandir=sorted_scandir)


class _Entries:
    """An iterator that is also a context manager, like the one that `os.scandir` returns."""

    def __init__(self, entries: Iterator[os.DirEntry[Any]]) -> None:
        self._entries = entries

    def __next__(self) -> os.DirEntry[Any]:
        return next(self._entries)

    def __iter__(self) -> _Entries:
        return self

    def close(self, *_: object) -> None:
        """Do nothing, since the folder has been read to its end already."""

    __enter__, __exit__ = __iter__, close
