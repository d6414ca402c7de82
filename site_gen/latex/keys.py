"""The keys of entries, from their labels in LaTeX."""

from collections.abc import Iterable

from site_gen.latex.scan.terms import GlossaryTerm
from site_gen.problems import Problem
from site_gen.read.files import as_key

LONGEST = 60  # With this many characters, a file's name stays within 255 bytes.


def key_for(label: str) -> str:
    """Return a valid entry key for a LaTeX label."""
    return as_key(label)[:LONGEST] or "entry"


def assign_keys(terms: Iterable[GlossaryTerm], problems: list[Problem]) -> dict[str, str]:
    """Return a unique entry key for each term, keyed by label.

    Unlike labels, keys have to differ in more than letter case. A key that collides gets a number and is
    reported.
    """
    keys: dict[str, str] = {}
    taken: set[str] = set()
    # A label that is a valid key already comes first, so that it keeps that key in a collision.
    for term in sorted(terms, key=lambda term: key_for(term.label) != term.label):
        key = wanted = key_for(term.label)
        number = 1
        while key.casefold() in taken:
            number += 1
            key = f"{wanted}-{number}"
        if key != wanted:
            message = f"the key '{wanted}' collides with another entry's; this one is imported as '{key}'"
            problems.append(Problem(term.source.place, message))
        taken.add(key.casefold())
        keys[term.label] = key
    return keys
