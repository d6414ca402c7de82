"""What is wrong with a dictionary, and where."""

import errno
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches, unified_diff
from itertools import islice

MAX_PROBLEMS = 200  # The search stops after this many problems of one kind.
MAX_SUGGESTED = 100  # Longer words are never suggested, since comparing two takes the square of their length.
LAST_LINES = 12
QUOTED = re.compile(r"(?<!\w)'([^'\n]+)'(?!\w)")  # A message quotes the author's words like this.


@dataclass(frozen=True, order=True)
class Place:
    """A line in one of the dictionary's files."""

    path: str  # The path from the dictionary's folder.
    cell: int = field(default=0, kw_only=True)  # In a notebook, the line is counted within this cell.
    line: int = 1

    def __str__(self) -> str:
        return f"{self.path}:cell {self.cell}:{self.line}" if self.cell else f"{self.path}:{self.line}"


@dataclass(frozen=True, order=True)
class Problem:
    """A message about something that is wrong at a place."""

    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}".replace("\n", "\n    ")


class SiteGenError(Exception):
    """Ends a command with status 1. The message is all that the user sees."""


class UsageError(SiteGenError):
    """Ends a command with status 2."""


class Problems(SiteGenError):
    """An error that holds all the problems that one step found, sorted by place."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__(self.problems)

    @classmethod
    def at(cls, place: Place, message: str) -> "Problems":
        """Return an error that holds a single problem."""
        return cls([Problem(place, message)])

    def __str__(self) -> str:
        return "\n".join([*map(str, self.problems), counted(len(self.problems), "problem")])


def warning(problem: Problem) -> str:
    """Return a problem as the text of a warning."""
    return str(Problem(problem.place, f"warning: {problem.message}"))


def is_warning(line: str) -> bool:
    """Return whether a line of a report was made by `warning`."""
    return ": warning: " in line


def error_message(error: Exception) -> str:
    """Return the text to show for an error, with advice if a disk is full."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        disk = f"the disk that holds {error.filename}" if error.filename else "a disk"
        return f"{disk} is full; make room and try again"
    return str(error)


def last_lines(output: str) -> list[str]:
    """Return the last lines that a program printed, each marked as a quotation with `|`."""
    return [f"| {line[:1000]}" for line in output.strip("\n").splitlines()[-LAST_LINES:]]


def changed_lines(old: list[str], new: list[str], most: int) -> list[str]:
    """Return the removed and added lines of a diff, which compares `most` lines from the first difference.

    The limit is needed because the time of a diff grows faster than the square of its length.
    """
    start = 0
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        start += 1
    lines = unified_diff(old[start : start + most], new[start : start + most], n=0, lineterm="")
    without_header = islice(lines, 2, None)
    return [line for line in without_header if not line.startswith("@")]


def indented_list(lines: Sequence[str], most: int = 50) -> str:
    """Return lines as an indented list to end a sentence with. A long list is cut short."""
    shown = list(lines[:most])
    if len(lines) > most:
        shown.append(f"and {len(lines) - most:,} more")
    return "".join(f"\n    {line}" for line in shown)


def capped(problems: Iterable[Problem]) -> Iterator[Problem]:
    """Yield at most MAX_PROBLEMS problems, and then a note if there are more.

    Each problem can cost a search for what was meant, so a flood of them would be slow.
    """
    for number, problem in enumerate(problems):
        if number == MAX_PROBLEMS:
            yield Problem(
                problem.place, f"the check stops here, after {MAX_PROBLEMS} problems; fix those first"
            )
            return
        yield problem


def suggestion(typed: str, known: Iterable[str], otherwise: str = "") -> str:
    """Return the end of a message: "; did you mean ...?" with the closest known word, or else `otherwise`."""
    by_lower_case = {word.casefold(): word for word in known if len(word) <= MAX_SUGGESTED}
    matches = get_close_matches(typed.casefold(), by_lower_case, n=1)
    if matches:
        return f"; did you mean '{by_lower_case[matches[0]]}'?"
    return f"; {otherwise}" if otherwise else ""


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun in the singular or plural, such as "3 demos"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"
