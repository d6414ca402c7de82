"""Which entry a link means."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from site_gen.problems import suggestion
from site_gen.read.files import nfc


@lru_cache(maxsize=100_000)
def folded(words: str) -> str:
    """Return words as links compare them, ignoring case, spacing and the dollar signs of `$k$-means`."""
    return " ".join(nfc(words).replace("$", "").casefold().split())


class Names:
    """An index that resolves a link's target to an entry's key, by key, name or alias."""

    def __init__(self) -> None:
        self._keys: dict[str, str] = {}
        self._names: dict[str, list[str]] = defaultdict(list)
        self._aliases: dict[str, list[str]] = defaultdict(list)
        # Every link asks these several times, and only after all names have been added.
        self.is_bare_key = cache(self._is_bare_key)
        self._matches = cache(self._find)

    def add(self, key: str, name: str = "", aliases: Iterable[str] = ()) -> None:
        self._keys[folded(key)] = key
        self._names[folded(name)].append(key)
        for alias in set(map(folded, aliases)):
            self._aliases[alias].append(key)

    def keys(self) -> set[str]:
        return set(self._keys.values())

    def candidates(self, target: str) -> list[str]:
        """Return the keys that a target can mean. A valid link has exactly one."""
        return self._matches(target)

    def __getitem__(self, target: str) -> str:
        """Return the key of the entry that a target means, or raise `LookupError` if there is none."""
        return self._matches(target)[0]

    def _is_bare_key(self, target: str) -> bool:
        """Whether a link shows its entry's name: `[[svm]]` does, but the synonym `[[SVM]]` shows as typed."""
        words = folded(target)
        key = self._keys.get(words)
        if key is None:
            return False
        is_exact_key = nfc(target) == key
        is_name_or_alias = key in self._names.get(words, ()) or key in self._aliases.get(words, ())
        return is_exact_key or not is_name_or_alias

    def error_in(self, target: str) -> str | None:
        """Return the error message for a target that means no entry or several, or else None."""
        keys = self._matches(target)
        if not keys:
            if "," in target and all(map(self._matches, target.split(","))):
                return f"no entry is called '{target}'; a list of several needs brackets, as in [{target}]"
            known = [*self._names, *self._aliases, *self._keys.values()]
            return f"no entry is called '{target}'" + suggestion(target, known, "add one, or remove the link")
        if len(keys) > 1:
            return f"'{target}' can mean {' or '.join(keys)}; link by key, as in [[{keys[0]}|{target}]]"
        return None

    def _find(self, target: str) -> list[str]:
        """Return the keys that a target can mean. A key wins over a name, and a name over an alias."""
        words = folded(target)
        if words in self._keys:
            return [self._keys[words]]
        return self._names.get(words) or self._aliases.get(words, [])
