"""What earlier readings of a folder found, so that a preview works again only on what was edited."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, KeysView
from typing import Any, NamedTuple, TypeVar, cast

from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.names import Names
from site_gen.tex.typesetter import Typesetter

MIN_FILE_AGE_NS = 2 * 10**9  # A younger file is parsed at each read.

Parsed = TypeVar("Parsed")
EntryNames = tuple[str, str, tuple[str, ...]]  # An entry's key, its name and its aliases.


class ParsedFile(NamedTuple):
    """The result of parsing a file, and the `_version_of` that file at the time."""

    version: object
    result: Any


class ReferenceTargets(NamedTuple):
    """All that the links, formulas, citations and values in an entry can refer to."""

    names: Names
    typesetter: Typesetter  # The typesetter holds the macros that formulas can use.
    work_keys: KeysView[str]
    demo_names: set[str]


class ParseCache:
    """An in-memory cache of one folder's parsed files, names and backlinks."""

    def __init__(self) -> None:
        self._parsed_files: dict[str, ParsedFile] = {}

        # The index that resolves links was last built from these keys, names and aliases of the entries.
        self._indexed_entry_names: list[EntryNames] = []
        self._name_index = Names()

        # These are the last result of the method `backlinks`, and what that result was computed from.
        self._backlinks: dict[str, set[str]] = {}
        self._entries_used_for_backlinks: set[Entry] = set()
        self._name_indexes_used_for_backlinks: list[Names] = []

        # The last check found no broken reference in `_valid_entries`, given `_reference_targets`.
        self._valid_entries: set[Entry] = set()
        self._reference_targets: ReferenceTargets | None = None

    def parse_if_changed(self, file: str, dependency: object, parse: Callable[[], Parsed]) -> Parsed:
        """Return the result of `parse()`, from the cache if neither the file nor `dependency` has changed.

        `dependency` is whatever the result depends on besides the file, such as a translation's original
        entry.
        """
        version = _version_of(file, dependency)
        may_use_cache = version is not None
        cached_file = self._parsed_files.get(file)
        if may_use_cache and cached_file and cached_file.version == version:
            return cast(Parsed, cached_file.result)
        result = parse()
        self._parsed_files[file] = ParsedFile(version, result)
        return result

    def valid_entries(self, reference_targets: ReferenceTargets) -> set[Entry]:
        """Return the entries that were remembered as valid, or none if what they can refer to has changed."""
        if reference_targets == self._reference_targets:
            return self._valid_entries
        return set()

    def remember_valid_entries(self, entries: set[Entry], reference_targets: ReferenceTargets) -> None:
        """Remember that these entries have no broken reference, given all that they can refer to."""
        self._valid_entries = entries
        self._reference_targets = reference_targets

    def names(self, entry_names: list[EntryNames]) -> Names:
        """Return the index of these names, which is rebuilt only if they have changed."""
        if entry_names == self._indexed_entry_names:
            return self._name_index

        self._indexed_entry_names = entry_names
        self._name_index = Names()
        for key, name, aliases in entry_names:
            self._name_index.add(key, name, aliases)

        return self._name_index

    def backlinks(self, dictionary: Dictionary) -> dict[str, set[str]]:
        """Return the keys of the other entries that link to each key. Only changed entries are examined."""
        self._forget_backlinks_if_names_changed(dictionary)

        # An edited entry is a new object, so it counts as one removed entry and one added entry.
        current_entries = set(dictionary.entries.values())
        previous_entries = self._entries_used_for_backlinks
        removed_backlinks = _backlinks_from(previous_entries - current_entries, dictionary)
        added_backlinks = _backlinks_from(current_entries - previous_entries, dictionary)

        # The old dict and its sets stay unchanged, since a page that is being rendered may be reading them.
        backlinks = dict(self._backlinks)
        for key in removed_backlinks.keys() | added_backlinks.keys():
            remaining_keys = backlinks.get(key, set()) - removed_backlinks.get(key, set())
            linking_keys = remaining_keys | added_backlinks.get(key, set())
            backlinks[key] = linking_keys - {key}  # An entry's link to itself is no backlink.
        self._entries_used_for_backlinks = current_entries
        self._backlinks = backlinks
        return backlinks

    def _forget_backlinks_if_names_changed(self, dictionary: Dictionary) -> None:
        """Forget all backlinks if names have changed, since any link may then lead to another entry."""
        name_indexes = [dictionary.names]
        if dictionary.original:
            # A translation inherits texts from the original language, whose links go by the original's names.
            name_indexes.append(dictionary.original.names)
        if name_indexes != self._name_indexes_used_for_backlinks:
            self._name_indexes_used_for_backlinks = name_indexes
            self._entries_used_for_backlinks = set()
            self._backlinks = {}


def _backlinks_from(entries: Iterable[Entry], dictionary: Dictionary) -> dict[str, set[str]]:
    """Return the keys of these entries, grouped by the key that they link to."""
    backlinks: defaultdict[str, set[str]] = defaultdict(set)
    for entry in entries:
        for linked_key in dictionary.linked_keys(entry):
            backlinks[linked_key].add(entry.key)
    return backlinks


def _version_of(file: str, dependency: object) -> tuple[object, ...] | None:
    """Return a value that changes whenever a file has to be parsed again, or None if that cannot be told.

    `dependency` is what the parser needs besides the file, such as a translation's original entry.
    """
    try:
        status = os.stat(file)
    except OSError:
        return None  # Parsing will tell what is wrong.
    age_ns = time.time_ns() - status.st_ctime_ns
    if age_ns <= MIN_FILE_AGE_NS:
        return None  # A file this young could be saved again without its times changing.
    return status.st_ctime_ns, status.st_ino, status.st_size, dependency
