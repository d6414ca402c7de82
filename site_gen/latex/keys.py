"""The keys of entries, from their labels in LaTeX."""

from collections.abc import Iterable

from site_gen.latex.scan.terms import GlossaryTerm
from site_gen.problems import Problem
from site_gen.read.files import as_key

MAX_KEY_LENGTH = 60  # With this many characters, a file's name stays within 255 bytes.


def key_for(label: str) -> str:
    """Return a valid entry key for a LaTeX label, or "entry" if no key can be made of its characters."""
    key = as_key(label)[:MAX_KEY_LENGTH]
    return key or "entry"


def assign_keys(terms: Iterable[GlossaryTerm], problems: list[Problem]) -> dict[str, str]:
    """Return a unique entry key for each term, keyed by label.

    Unlike labels, keys have to differ in more than letter case. A key that collides gets a number and is
    reported.
    """

    def needs_other_key(term: GlossaryTerm) -> bool:
        return key_for(term.label) != term.label

    key_by_label: dict[str, str] = {}
    taken_keys: set[str] = set()  # These are casefolded.
    # Labels that need no other key are sorted to the front, so that they keep theirs in a collision.
    for term in sorted(terms, key=needs_other_key):
        preferred_key = key_for(term.label)
        key = _first_free_key(preferred_key, taken_keys)
        if key != preferred_key:
            message = (
                f"the key '{preferred_key}' collides with another entry's; this one is imported as '{key}'"
            )
            problems.append(Problem(term.source.place, message))
        taken_keys.add(key.casefold())
        key_by_label[term.label] = key
    return key_by_label


def _first_free_key(preferred_key: str, taken_keys: set[str]) -> str:
    """Return the first of `key`, `key-2`, `key-3` and so on that is not among the casefolded `taken_keys`."""
    key = preferred_key
    number = 1
    while key.casefold() in taken_keys:
        number += 1
        key = f"{preferred_key}-{number}"
    return key
