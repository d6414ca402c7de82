"""Printed text as a page shows it: with its checks marked, and its middle folded if it is long."""

import re
from itertools import accumulate
from typing import NamedTuple

from site_gen.run.checks import Check, check_in
from site_gen.run.output.colors import ColoredText
from site_gen.run.output.screen import in_color

FOLD_ABOVE, HEAD, TAIL = 45, 20, 10  # All three are counted in lines.
MOST_CHARACTERS = 4_000  # The limit for the head, and also for the tail.
COLUMNS = re.compile(r"\S(?:  ++\S|\t)|[|│┆]|\d -?\d[\d.]*+ -?\d")

RULE = re.compile(r"^[-=_*#~─━═]{20,}$", re.M)

# A run of ordinary lines, or one line with the check that it reports.
Lines = tuple[ColoredText, Check | None]


class Folded(NamedTuple):
    """Printed text in three parts, of which the middle is collapsed. `middle_length` counts lines."""

    head: list[Lines]
    middle: list[Lines]
    tail: list[Lines]
    middle_length: int


def folded(printed: str) -> Folded:
    """Split printed text into head, middle and tail. Short text is all head."""
    screen = in_color(printed)
    text = ColoredText(screen.replace("\0", "�"), screen.styles)
    lines = text.splitlines(keepends=True)
    if _fitting(lines[:FOLD_ABOVE]) == len(lines):
        return Folded(_grouped(text), [], [], 0)
    head_length = _fitting(lines[:HEAD])
    last_lines = lines[head_length:][::-1][:TAIL]
    middle_lines = lines[head_length : len(lines) - _fitting(last_lines)]
    middle_start = sum(map(len, lines[:head_length]))
    middle_end = middle_start + sum(map(len, middle_lines))
    return Folded(
        head=_grouped(text.part(0, middle_start)),
        middle=_grouped(text.part(middle_start, middle_end)),
        tail=_grouped(text.part(middle_end, len(text))),
        middle_length=len(middle_lines),
    )


def table_width(printed: str) -> int:
    """Return the length of the longest line in those parts of printed text that do not wrap, or 0."""
    head, middle, tail, _ = folded(printed)
    width = 0
    for part in (head, middle, tail):
        text = "".join(lines for lines, check in part if not check)
        if has_columns(text):
            lengths = [len(line.rstrip()) for line in text.expandtabs().splitlines()]
            width = max(width, *lengths)
    return width


def has_columns(text: str) -> bool:
    """Return whether printed text looks like a table, which has to scroll rather than wrap."""
    gaps = [len(COLUMNS.findall(line)) for line in text.split("\n")]
    return sum(map(bool, gaps)) > 1 or max(gaps) > 3 or bool(RULE.search(text))


def _fitting(lines: list[str]) -> int:
    """Return how many of the first lines fit into `MOST_CHARACTERS`."""
    return sum(total <= MOST_CHARACTERS for total in accumulate(map(len, lines)))


def _grouped(text: ColoredText) -> list[Lines]:
    """Return a text as runs of lines, with each line that reports a check on its own."""
    groups: list[Lines] = []
    run_start = 0
    line_start = 0
    for line in text.splitlines(keepends=True):
        line_end = line_start + len(line)
        if "[" in line and (check := check_in(line)):
            groups.append((text.part(run_start, line_start), None))
            groups.append((text.part(line_start, line_end), check))
            run_start = line_end
        line_start = line_end
    groups.append((text.part(run_start, len(text)), None))
    return [(lines, check) for lines, check in groups if lines]
