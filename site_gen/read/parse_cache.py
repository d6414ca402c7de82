"""What earlier readings of a folder found, so that a preview works again only on what was edited."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast

from site_gen.read.model import Entry
from site_gen.read.prose.names import Names

SETTLED_NS = 2 * 10**9  # A file that is younger could be saved again without its times changing.

Parsed = TypeVar("Parsed")
Naming = tuple[str, str, tuple[str, ...]]  # An entry's key, its name and its aliases.


class ParsedFile(NamedTuple):
    """The result of parsing a file, and the `_version_of` that file at the time."""

    version: object
    result: Any


class ParseCache:
    """An in-memory cache of one folder's parsed files, names and backlinks."""

    def __init__(self) -> None:
        self._parsed: dict[str, ParsedFile] = {}
        self._namings: list[Naming] = []
        self._names = Names()
        self._linking: set[Entry] = set()  # The entries from which the backlinks were computed.
        self._backlinks: dict[str, set[str]] = {}
        self.vocabulary: object = None  # All that prose could refer to at the last check.
        # These entries had no dangling reference with that vocabulary.
        self.valid_entries: set[Entry] = set()

    def parsed(self, file: str, given: object, parse: Callable[[], Parsed]) -> Parsed:
        """Return the result of `parse()`, from the cache if neither the file nor `given` has changed."""
        version = _version_of(file, given)
        cached = self._parsed.get(file)
        if version is not None and cached is not None and cached.version == version:
            return cast(Parsed, cached.result)
        result = parse()
        self._parsed[file] = ParsedFile(version, result)
        return result

    def names(self, namings: list[Naming]) -> Names:
        """Return the index of these names, which is rebuilt only if they have changed."""
        if namings != self._namings:
            self._namings = namings
            self._names = Names()
            self._linking = set()
            self._backlinks = {}
            for key, name, aliases in namings:
                self._names.add(key, name, aliases)
        return self._names

    def backlinks(self, entries: Iterable[Entry]) -> dict[str, set[str]]:
        """Return the keys of the other entries that link to each key. Only changed entries are examined."""
        current = set(entries)
        removed = self._links(self._linking - current)
        added = self._links(current - self._linking)
        # The sets are replaced and not changed, since the page that is being shown may be reading them.
        backlinks = dict(self._backlinks)
        for key in {*removed, *added}:
            remaining = backlinks.get(key, set()) - removed[key]
            backlinks[key] = (remaining | added[key]) - {key}
        self._linking = current
        self._backlinks = backlinks
        return backlinks

    def _links(self, entries: Iterable[Entry]) -> dict[str, set[str]]:
        """Return the keys of these entries, grouped by the key that they link to."""
        by_target: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            for target in entry.link_targets:
                by_target[target].append(entry.key)
        by_key: dict[str, set[str]] = defaultdict(set)
        for target, keys in by_target.items():
            with suppress(LookupError):  # A dangling link is reported as a problem.
                by_key[self._names[target]].update(keys)
        return by_key


def _version_of(file: str, given: object) -> tuple[object, ...] | None:
    """Return a value that changes with a file and with `given`, or None if the file has to be read anyway."""
    try:
        status = os.stat(file)
    except OSError:
        return None  # Parsing will tell what is wrong.
    is_settled = time.time_ns() - status.st_ctime_ns > SETTLED_NS
    if not is_settled:
        return None
    return status.st_ctime_ns, status.st_ino, status.st_size, given
