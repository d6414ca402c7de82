"""Keeps a preview from printing the same warnings and problems again at every save."""

import re
from collections.abc import Iterable

from site_gen.problems import Problem, counted

LINE_NUMBER = re.compile(r"(?<=\S):\d+\b|\bline \d+")


class Terminal:
    """Remembers what a preview has printed. A message stays the same when an edit moves its line."""

    def __init__(self) -> None:
        self._warnings: set[str] = set()
        self._problems: set[str] = set()

    def new_warnings(self, warnings: Iterable[str]) -> list[str]:
        """Return those of the warnings that have not been printed yet."""
        new = [warning for warning in warnings if _without_lines(warning) not in self._warnings]
        self._warnings.update(map(_without_lines, new))
        return new

    def new_problems(self, problems: Iterable[Problem]) -> list[str]:
        """Return a line for each problem that the last call did not have, and then a count of them all."""
        messages = [str(problem) for problem in sorted(set(problems))]
        lines = [message for message in messages if _without_lines(message) not in self._problems]
        self._problems = set(map(_without_lines, messages))
        if not messages:
            return []
        count = counted(len(messages), "problem")
        printed_before = len(messages) - len(lines)
        if printed_before:
            count += f", of which {printed_before:,} as before; the page shows all"
        return [*lines, count]


def _without_lines(message: str) -> str:
    return LINE_NUMBER.sub("", message)
