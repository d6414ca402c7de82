"""Printed text as a page shows it: with its checks marked, and its middle folded if it is long."""

import re
from itertools import accumulate
from typing import NamedTuple

from site_gen.run.checks import Check, check_in
from site_gen.run.output.screen import on_screen

FOLD_ABOVE, HEAD, TAIL = 45, 20, 10  # These are numbers of lines.
MOST_CHARACTERS = 4_000  # This limits the head, and also the tail.
COLUMNS = re.compile(r"\S(?:  ++\S|\t)|[|│┆]|\d -?\d[\d.]*+ -?\d")

Lines = tuple[str, Check | None]  # These are printed lines, or the line of one check.


class Folded(NamedTuple):
    head: list[Lines]
    middle: list[Lines]
    tail: list[Lines]
    middle_length: int


def folded(printed: str) -> Folded:
    lines = on_screen(printed).replace("\0", "�").splitlines(keepends=True)
    if _fitting(lines[:FOLD_ABOVE]) == len(lines):
        return Folded(_grouped(lines), [], [], 0)
    start = _fitting(lines[:HEAD])
    end = len(lines) - _fitting(lines[start:][::-1][:TAIL])
    return Folded(_grouped(lines[:start]), _grouped(lines[start:end]), _grouped(lines[end:]), end - start)


def has_columns(text: str) -> bool:
    """A table has to scroll, since wrapping would scramble it. Sentences read better when they wrap."""
    gaps = [len(COLUMNS.findall(line)) for line in text.split("\n")]
    return sum(map(bool, gaps)) > 1 or max(gaps) > 3


def _fitting(lines: list[str]) -> int:
    return sum(total <= MOST_CHARACTERS for total in accumulate(map(len, lines)))


def _grouped(lines: list[str]) -> list[Lines]:
    groups: list[Lines] = []
    start = 0
    for index, line in enumerate(lines):
        if "[" in line and (check := check_in(line)):
            groups += [("".join(lines[start:index]), None), (line, check)]
            start = index + 1
    return [group for group in [*groups, ("".join(lines[start:]), None)] if group[0]]
