"""Printed text as a page shows it: with its checks marked, and its middle folded if it is long."""

import re
from itertools import accumulate
from typing import NamedTuple

from site_gen.run.checks import Check, check_in
from site_gen.run.output.screen import on_screen

FOLD_ABOVE, HEAD, TAIL = 45, 20, 10  # All three are counted in lines.
MOST_CHARACTERS = 4_000  # The limit for the head, and also for the tail.
COLUMNS = re.compile(r"\S(?:  ++\S|\t)|[|│┆]|\d -?\d[\d.]*+ -?\d")

Lines = tuple[str, Check | None]  # A run of ordinary lines, or one line with the check that it reports.


class Folded(NamedTuple):
    """Printed text in three parts, of which the middle is collapsed. `middle_length` counts lines."""

    head: list[Lines]
    middle: list[Lines]
    tail: list[Lines]
    middle_length: int


def folded(printed: str) -> Folded:
    """Split printed text into head, middle and tail. Short text is all head."""
    lines = on_screen(printed).replace("\0", "�").splitlines(keepends=True)
    if _fitting(lines[:FOLD_ABOVE]) == len(lines):
        return Folded(_grouped(lines), [], [], 0)
    start = _fitting(lines[:HEAD])
    end = len(lines) - _fitting(lines[start:][::-1][:TAIL])
    return Folded(_grouped(lines[:start]), _grouped(lines[start:end]), _grouped(lines[end:]), end - start)


def has_columns(text: str) -> bool:
    """Return whether printed text looks like a table, which has to scroll rather than wrap."""
    gaps = [len(COLUMNS.findall(line)) for line in text.split("\n")]
    return sum(map(bool, gaps)) > 1 or max(gaps) > 3


def _fitting(lines: list[str]) -> int:
    """Return how many of the first lines fit into `MOST_CHARACTERS`."""
    return sum(total <= MOST_CHARACTERS for total in accumulate(map(len, lines)))


def _grouped(lines: list[str]) -> list[Lines]:
    """Return the lines joined into runs, with each line that reports a check on its own."""
    groups: list[Lines] = []
    start = 0
    for index, line in enumerate(lines):
        if "[" in line and (check := check_in(line)):
            groups += [("".join(lines[start:index]), None), (line, check)]
            start = index + 1
    return [group for group in [*groups, ("".join(lines[start:]), None)] if group[0]]
