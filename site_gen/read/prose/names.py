"""Which entry a link means."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from site_gen.problems import suggestion
from site_gen.read.files import nfc


@lru_cache(maxsize=100_000)
def normalize_name(name: str) -> str:
    """Return a name in the form in which links are compared: "$K$-Means  Method" gives "k-means method"."""
    without_dollars = nfc(name).replace("$", "")
    words = without_dollars.casefold().split()
    return " ".join(words)


class Names:
    """An index that resolves a link's target to an entry's key, by key, name or alias."""

    def __init__(self) -> None:
        # Keys, names and aliases are looked up in normalized form, such as "svm" for "SVM".
        self._key_by_normalized_key: dict[str, str] = {}
        self._keys_by_name: dict[str, list[str]] = defaultdict(list)
        self._keys_by_alias: dict[str, list[str]] = defaultdict(list)
        # Each link is looked up several times, so lookups are cached. No name is added after a lookup.
        self.is_bare_key = cache(self._is_bare_key)
        self._keys_for = cache(self._find_keys)

    def add(self, key: str, name: str = "", aliases: Iterable[str] = ()) -> None:
        """Let links find an entry by its key, its name and its aliases. A broken entry may have no name."""
        self._key_by_normalized_key[normalize_name(key)] = key
        self._keys_by_name[normalize_name(name)].append(key)
        distinct_aliases = {normalize_name(alias) for alias in aliases}
        for alias in distinct_aliases:
            self._keys_by_alias[alias].append(key)

    def keys(self) -> set[str]:
        """Return the keys of all entries that have been added."""
        return set(self._key_by_normalized_key.values())

    def candidates(self, target: str) -> list[str]:
        """Return the keys that a target can mean. A valid link has exactly one."""
        return self._keys_for(target)

    def __getitem__(self, target: str) -> str:
        """Return the key of the entry that a target means, or raise `LookupError` if there is none."""
        return self._keys_for(target)[0]

    def _is_bare_key(self, target: str) -> bool:
        """Return whether a link's target is meant as a key, so that the link shows the entry's name.

        `[[svm]]` is, but `[[SVM]]` is not if the entry `svm` has the synonym "SVM".
        """
        normalized_target = normalize_name(target)
        key = self._key_by_normalized_key.get(normalized_target)
        if key is None:
            return False
        is_typed_exactly_as_key = nfc(target) == key
        if is_typed_exactly_as_key:
            return True
        # Any other spelling of the key counts only if it is not also the entry's name or one of its aliases.
        is_name = key in self._keys_by_name.get(normalized_target, ())
        is_alias = key in self._keys_by_alias.get(normalized_target, ())
        return not (is_name or is_alias)

    def error_in(self, target: str) -> str | None:
        """Return the error message for a target that means no entry or several, or else None."""
        keys = self._keys_for(target)
        if len(keys) == 1:
            return None
        if len(keys) > 1:
            return f"'{target}' can mean {' or '.join(keys)}; link by key, as in [[{keys[0]}|{target}]]"

        is_list_of_entries = "," in target and all(self._keys_for(part) for part in target.split(","))
        if is_list_of_entries:
            return f"no entry is called '{target}'; a list of several needs brackets, as in [{target}]"
        valid_targets = [*self._keys_by_name, *self._keys_by_alias, *self._key_by_normalized_key.values()]
        fix = suggestion(target, valid_targets, "add one, or remove the link")
        return f"no entry is called '{target}'{fix}"

    def _find_keys(self, target: str) -> list[str]:
        """Return the keys that a target can mean. A key wins over a name, and a name over an alias."""
        normalized_target = normalize_name(target)
        if normalized_target in self._key_by_normalized_key:
            return [self._key_by_normalized_key[normalized_target]]
        if normalized_target in self._keys_by_name:
            return self._keys_by_name[normalized_target]
        return self._keys_by_alias.get(normalized_target, [])
