"""What earlier readings of a folder found, so that a preview works again only on what was edited."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast

from site_gen.read.model import Entry
from site_gen.read.prose.names import Names

MIN_FILE_AGE_NS = 2 * 10**9  # A younger file is parsed at each read.

Parsed = TypeVar("Parsed")
EntryNames = tuple[str, str, tuple[str, ...]]  # An entry's key, its name and its aliases.


class ParsedFile(NamedTuple):
    """The result of parsing a file, and the `_version_of` that file at the time."""

    version: object
    result: Any


class ParseCache:
    """An in-memory cache of one folder's parsed files, names and backlinks."""

    def __init__(self) -> None:
        self._parsed_files: dict[str, ParsedFile] = {}
        self._entry_names: list[EntryNames] = []
        self._names = Names()
        self._linking_entries: set[Entry] = set()  # The entries from which the backlinks were computed.
        self._backlinks: dict[str, set[str]] = {}
        self.reference_targets: object = None  # All that prose could refer to at the last check.
        # These entries had no dangling reference with those targets.
        self.valid_entries: set[Entry] = set()

    def parse_if_changed(self, file: str, argument: object, parse: Callable[[], Parsed]) -> Parsed:
        """Return the result of `parse()`, from the cache if neither the file nor `argument` has changed.

        `argument` is whatever the result depends on besides the file.
        """
        version = _version_of(file, argument)
        cached_file = self._parsed_files.get(file)
        if version is not None and cached_file is not None and cached_file.version == version:
            return cast(Parsed, cached_file.result)
        result = parse()
        self._parsed_files[file] = ParsedFile(version, result)
        return result

    def names(self, entry_names: list[EntryNames]) -> Names:
        """Return the index of these names, which is rebuilt only if they have changed."""
        if entry_names == self._entry_names:
            return self._names

        self._entry_names = entry_names
        self._names = Names()
        for key, name, aliases in entry_names:
            self._names.add(key, name, aliases)
        # With other names, any link may lead to another entry, so all backlinks have to be found again.
        self._linking_entries = set()
        self._backlinks = {}
        return self._names

    def backlinks(self, entries: Iterable[Entry]) -> dict[str, set[str]]:
        """Return the keys of the other entries that link to each key. Only changed entries are examined."""
        # An edited entry is a new object, so its old links are removed and its new ones are added.
        current_entries = set(entries)
        removed_links = self._keys_by_link_target(self._linking_entries - current_entries)
        added_links = self._keys_by_link_target(current_entries - self._linking_entries)

        # The sets are replaced and not changed, since the page that is being shown may be reading them.
        backlinks = dict(self._backlinks)
        for key in {*removed_links, *added_links}:
            linking_keys = backlinks.get(key, set()) - removed_links[key]
            linking_keys |= added_links[key]
            backlinks[key] = linking_keys - {key}
        self._linking_entries = current_entries
        self._backlinks = backlinks
        return backlinks

    def _keys_by_link_target(self, entries: Iterable[Entry]) -> dict[str, set[str]]:
        """Return the keys of these entries, grouped by the key that they link to."""
        keys_by_typed_target: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            for target in entry.link_targets:
                keys_by_typed_target[target].append(entry.key)

        keys_by_target_key: dict[str, set[str]] = defaultdict(set)
        for target, keys in keys_by_typed_target.items():
            with suppress(LookupError):  # A dangling link is reported as a problem.
                target_key = self._names[target]
                keys_by_target_key[target_key].update(keys)
        return keys_by_target_key


def _version_of(file: str, argument: object) -> tuple[object, ...] | None:
    """Return a value that changes with a file and with `argument`, or None if no cached result is safe."""
    try:
        status = os.stat(file)
    except OSError:
        return None  # Parsing will tell what is wrong.
    age_ns = time.time_ns() - status.st_ctime_ns
    if age_ns <= MIN_FILE_AGE_NS:
        return None  # A file this young could be saved again without its times changing.
    return status.st_ctime_ns, status.st_ino, status.st_size, argument
