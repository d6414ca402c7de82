"""Keeps a preview from printing the same warnings and problems again at every save."""

import re
from collections.abc import Iterable

from site_gen.problems import Problem, count_with_noun

LINE_NUMBER = re.compile(r"(?<=\S):\d+\b|\bline \d+")  # For example, `:12` in `gd.yaml:12`, or `line 12`.


class Terminal:
    """Remembers what a preview has printed. A message stays the same when an edit moves its line."""

    def __init__(self) -> None:
        # Both sets hold their messages without line numbers.
        self._printed_warnings: set[str] = set()
        self._last_problems: set[str] = set()

    def new_warnings(self, warnings: Iterable[str]) -> list[str]:
        """Return the warnings that have not been printed yet, and remember them as printed."""
        new_warnings = [
            line for line in warnings if _without_line_numbers(line) not in self._printed_warnings
        ]
        self._printed_warnings.update(_without_line_numbers(line) for line in new_warnings)
        return new_warnings

    def new_problems(self, problems: Iterable[Problem]) -> list[str]:
        """Return the lines to print: each problem that is new since the last call, and a count of all."""
        messages = [str(problem) for problem in sorted(set(problems))]
        new_messages = [
            message for message in messages if _without_line_numbers(message) not in self._last_problems
        ]
        self._last_problems = {_without_line_numbers(message) for message in messages}
        if not messages:
            return []

        count_line = count_with_noun(len(messages), "problem")
        repeated_count = len(messages) - len(new_messages)
        if repeated_count:
            count_line += f", of which {repeated_count:,} as before; the page shows all"
        return [*new_messages, count_line]


def _without_line_numbers(message: str) -> str:
    return LINE_NUMBER.sub("", message)
