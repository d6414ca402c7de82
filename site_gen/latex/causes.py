"""Reports a cause once, however many places of a book it affects."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from site_gen.problems import QUOTED_WORDS, Problem

MAX_PLACES_PER_CAUSE = 3  # A cause with no more places than this is reported at each of them.


def once_per_cause(problems: Iterable[Problem]) -> list[Problem]:
    """Return the problems in order, with one problem in place of many that have the same cause.

    Problems have the same cause if their messages differ only in the words that they quote.
    """
    problems_by_cause: dict[str, list[Problem]] = defaultdict(list)
    for problem in sorted(set(problems)):
        message_without_quotes = QUOTED_WORDS.sub("''", problem.message)
        problems_by_cause[message_without_quotes].append(problem)

    problems_to_report = []
    for similar_problems in problems_by_cause.values():
        if len(similar_problems) > MAX_PLACES_PER_CAUSE:
            problems_to_report.append(_summarize(similar_problems))
        else:
            problems_to_report += similar_problems
    return sorted(problems_to_report)


def _summarize(similar_problems: list[Problem]) -> Problem:
    """Return the first of some problems, with their count, next places and quoted words."""
    first_problem = similar_problems[0]
    distinct_places = dict.fromkeys(str(problem.place) for problem in similar_problems)
    _first_place, *other_places = distinct_places
    count_line = f"this happens {len(similar_problems):,} times"
    if other_places:
        count_line += f", next at {', '.join(other_places[:MAX_PLACES_PER_CAUSE])}"
    lines = [first_problem.message, count_line]

    # The subject of a problem is the first thing that its message quotes.
    subject_counts = Counter[str]()
    for problem in similar_problems:
        quoted_words = QUOTED_WORDS.findall(problem.message)
        if quoted_words:
            subject_counts[quoted_words[0]] += 1
    if len(subject_counts) > 1:
        subjects = ", ".join(f"'{subject}' ({count:,})" for subject, count in subject_counts.most_common())
        lines.append(f"it concerns {subjects}")
    return Problem(first_problem.place, "\n".join(lines))
