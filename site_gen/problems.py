"""What is wrong with a dictionary, and where."""

import errno
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches, unified_diff
from itertools import islice

MAX_PROBLEMS = 200  # The search stops after this many problems of one kind.
# Longer words are never suggested, since comparing two takes the square of their length.
MAX_SUGGESTED_LENGTH = 100
LAST_LINE_COUNT = 12  # A message quotes this many lines from the end of a program's output.
MAX_QUOTED_LINE_LENGTH = 1000
DIFF_HEADER_LINES = 2  # A unified diff starts with a `---` line and a `+++` line.
DISK_FULL_ERRORS = (errno.ENOSPC, errno.EDQUOT)  # The disk has no space left, or the user's quota is used up.
QUOTED_WORDS = re.compile(r"(?<!\w)'([^'\n]+)'(?!\w)")  # The author's words in a message, such as `'gd'`.


@dataclass(frozen=True, order=True)
class Place:
    """A line in one of the dictionary's files."""

    path: str  # The path from the dictionary's folder.
    cell: int = field(default=0, kw_only=True)  # In a notebook, the line is counted within this cell.
    line: int = 1

    def __str__(self) -> str:
        if self.cell:
            return f"{self.path}:cell {self.cell}:{self.line}"
        return f"{self.path}:{self.line}"


@dataclass(frozen=True, order=True)
class Problem:
    """A message about something that is wrong at a place."""

    place: Place
    message: str

    def __str__(self) -> str:
        """Return `path:line: message`, with any further lines of the message indented."""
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
        lines = [str(problem) for problem in self.problems]
        lines.append(count_with_noun(len(self.problems), "problem"))
        return "\n".join(lines)


def warning(problem: Problem) -> str:
    """Return a problem as the text of a warning."""
    return str(Problem(problem.place, f"warning: {problem.message}"))


def is_warning(line: str) -> bool:
    """Return whether a line of a report was made by `warning`."""
    return ": warning: " in line


def error_message(error: Exception) -> str:
    """Return the text to show for an error, with advice if a disk is full."""
    if not isinstance(error, OSError) or error.errno not in DISK_FULL_ERRORS:
        return str(error)
    disk = f"the disk that holds {error.filename}" if error.filename else "a disk"
    return f"{disk} is full; make room and try again"


def last_lines(output: str) -> list[str]:
    """Return the last lines that a program printed, each marked as a quotation with `|`."""
    lines = output.strip("\n").splitlines()
    return [f"| {line[:MAX_QUOTED_LINE_LENGTH]}" for line in lines[-LAST_LINE_COUNT:]]


def changed_lines(old: list[str], new: list[str], most: int) -> list[str]:
    """Return the removed and added lines of a diff, such as `["-a = 1", "+a = 2"]`.

    Only `most` lines from the first difference on are compared, because the time of a diff grows faster
    than the square of its length.
    """
    first_difference = 0
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        first_difference += 1
    end = first_difference + most

    # `n=0` leaves out the unchanged lines around each change.
    diff_lines = unified_diff(old[first_difference:end], new[first_difference:end], n=0, lineterm="")
    lines_after_header = islice(diff_lines, DIFF_HEADER_LINES, None)
    # A line such as `@@ -1 +1 @@` only gives the position of a change.
    return [line for line in lines_after_header if not line.startswith("@")]


def indented_list(lines: Sequence[str], most: int = 50) -> str:
    """Return the first `most` lines as an indented list, followed by "and 3 more" if 3 are left out."""
    items = list(lines[:most])
    omitted_count = len(lines) - most
    if omitted_count > 0:
        items.append(f"and {omitted_count:,} more")
    return "".join(f"\n    {item}" for item in items)


def limit_problems(problems: Iterable[Problem]) -> Iterator[Problem]:
    """Yield at most MAX_PROBLEMS problems, and then a note if there are more.

    Each problem can cost a search for what was meant, so a flood of them would be slow.
    """
    for yielded_count, problem in enumerate(problems):
        if yielded_count == MAX_PROBLEMS:
            message = f"the check stops here, after {MAX_PROBLEMS} problems; fix those first"
            yield Problem(problem.place, message)
            return
        yield problem


def suggestion(wrong_word: str, valid_words: Iterable[str], otherwise: str = "") -> str:
    """Return the end of an error message, such as "; did you mean 'mean'?", with the closest valid word.

    If no word is close, it gives the advice in `otherwise`, or is empty if there is none.
    """
    word_by_lower_case = {word.casefold(): word for word in valid_words if len(word) <= MAX_SUGGESTED_LENGTH}
    matches = get_close_matches(wrong_word.casefold(), word_by_lower_case, n=1)
    if matches:
        closest_word = word_by_lower_case[matches[0]]
        return f"; did you mean '{closest_word}'?"
    if otherwise:
        return f"; {otherwise}"
    return ""


def count_with_noun(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, such as "3 demos". `plural` is for a noun that does not just add "s"."""
    if number == 1:
        return f"1 {noun}"
    plural_noun = plural or f"{noun}s"
    return f"{number:,} {plural_noun}"
