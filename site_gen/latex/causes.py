"""Reports a cause once, however many places of a book it affects."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from site_gen.problems import QUOTED, Problem

MOST_PLACES = 3  # A cause with no more places than this is reported at each of them.


def once_per_cause(problems: Iterable[Problem]) -> list[Problem]:
    """Return the problems in order, with one problem in place of many that have the same cause.

    Problems have the same cause if their messages differ only in the words that they quote.
    """
    by_cause: dict[str, list[Problem]] = defaultdict(list)
    for problem in sorted(set(problems)):
        cause = QUOTED.sub("''", problem.message)
        by_cause[cause].append(problem)
    reported = []
    for alike in by_cause.values():
        if len(alike) > MOST_PLACES:
            reported.append(_summary(alike))
        else:
            reported += alike
    return sorted(reported)


def _summary(alike: list[Problem]) -> Problem:
    """Return the first of some problems, with their count, next places and quoted words."""
    first = alike[0]
    _, *other_places = dict.fromkeys(str(problem.place) for problem in alike)
    count = f"this happens {len(alike):,} times"
    if other_places:
        count += f", next at {', '.join(other_places[:MOST_PLACES])}"
    lines = [first.message, count]
    subjects = Counter[str]()
    for problem in alike:
        if quoted := QUOTED.findall(problem.message):
            subjects[quoted[0]] += 1
    if len(subjects) > 1:
        counts = ", ".join(f"'{subject}' ({times:,})" for subject, times in subjects.most_common())
        lines.append(f"it concerns {counts}")
    return Problem(first.place, "\n".join(lines))
