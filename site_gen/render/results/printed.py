"""Printed text as a page shows it: with its checks marked, and its middle folded if it is long."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from site_gen.run.checks import Check, check_in
from site_gen.run.output.colors import ColoredText
from site_gen.run.output.screen import in_color

MOST_UNFOLDED_LINES = 45
HEAD_LINES = 20
TAIL_LINES = 10
MOST_CHARACTERS = 4_000  # The limit for the head, and also for the tail.
# This matches what separates two columns: several spaces or a tab after a word, a bar, or the single spaces
# between three numbers, as in `1 2.5 3`.
COLUMN_GAP = re.compile(r"\S(?:  ++\S|\t)|[|│┆]|\d -?\d[\d.]*+ -?\d")
MOST_GAPS_IN_PROSE = 3  # A line with more gaps is a table, even if no other line has any.
# This matches a line of at least 20 dashes or similar signs, such as `====================`.
HORIZONTAL_RULE = re.compile(r"^[-=_*#~─━═]{20,}$", re.M)

# A run of ordinary lines, or one line with the check that it reports.
Lines = tuple[ColoredText, Check | None]


class Folded(NamedTuple):
    """Printed text in three parts, of which the middle is collapsed."""

    head: list[Lines]
    middle: list[Lines]
    tail: list[Lines]
    middle_line_count: int


def fold_long_text(printed: str) -> Folded:
    """Return printed text divided into a head, a middle to fold away, and a tail. Short text is all head."""
    colored_text = _as_shown(printed)
    plain_text = str(colored_text)
    plain_lines = plain_text.splitlines(keepends=True)
    is_short = len(plain_lines) <= MOST_UNFOLDED_LINES and len(plain_text) <= MOST_CHARACTERS
    if is_short:
        return Folded(head=_split_at_checks(colored_text), middle=[], tail=[], middle_line_count=0)

    head_lines, middle_lines = _head_and_middle(plain_lines)
    # The parts are cut from `colored_text` by character, so that they keep their colours.
    middle_offset = sum(map(len, head_lines))
    tail_offset = middle_offset + sum(map(len, middle_lines))
    return Folded(
        head=_split_at_checks(colored_text.part(0, middle_offset)),
        middle=_split_at_checks(colored_text.part(middle_offset, tail_offset)),
        tail=_split_at_checks(colored_text.part(tail_offset, len(colored_text))),
        middle_line_count=len(middle_lines),
    )


def _as_shown(printed: str) -> ColoredText:
    """Return printed text as a terminal would show it, with � for each NUL, which HTML does not allow."""
    text = in_color(printed)
    return ColoredText(text.replace("\0", "�"), text.styles)


def _head_and_middle(lines: list[str]) -> tuple[list[str], list[str]]:
    """Return the lines of a long text's head, and the lines that lie between its head and its tail.

    The head and the tail each have a limited number of lines, and at most `MOST_CHARACTERS` characters.
    """
    head_count = _count_fitting_lines(lines[:HEAD_LINES])
    lines_after_head = lines[head_count:]
    last_lines = lines_after_head[-TAIL_LINES:]
    tail_count = _count_fitting_lines(reversed(last_lines))  # The tail is filled from the last line upwards.
    tail_start = len(lines) - tail_count
    return lines[:head_count], lines[head_count:tail_start]


def checks_shown_in(printed: str) -> list[Check]:
    """Return the checks that a page marks in printed text, in all three of its parts."""
    checks = []
    folded = fold_long_text(printed)
    for part in (folded.head, folded.middle, folded.tail):
        checks += [check for _lines, check in part if check]
    return checks


def table_width(printed: str) -> int:
    """Return the length of the longest line in those parts of printed text that look like tables, or 0."""
    # A page shows each part of folded text in a box of its own, so each part may or may not be a table.
    folded = fold_long_text(printed)
    width = 0
    for part in (folded.head, folded.middle, folded.tail):
        text = _text_without_check_lines(part)
        if has_columns(text):
            for line in text.expandtabs().splitlines():
                width = max(width, len(line.rstrip()))
    return width


def _text_without_check_lines(text_and_check_pairs: list[Lines]) -> str:
    """Join the ordinary texts, and leave out each line that reports a check, such as "[ok] converges"."""
    return "".join(text for text, check in text_and_check_pairs if not check)


def has_columns(text: str) -> bool:
    """Return whether printed text looks like a table, which has to scroll rather than wrap."""
    gap_counts = [len(COLUMN_GAP.findall(line)) for line in text.split("\n")]
    several_lines_have_gaps = sum(count > 0 for count in gap_counts) > 1
    one_line_has_many_gaps = max(gap_counts) > MOST_GAPS_IN_PROSE
    return several_lines_have_gaps or one_line_has_many_gaps or bool(HORIZONTAL_RULE.search(text))


def _count_fitting_lines(lines: Iterable[str]) -> int:
    """Return how many of the first lines fit into `MOST_CHARACTERS` together."""
    running_totals = accumulate(len(line) for line in lines)
    return sum(total <= MOST_CHARACTERS for total in running_totals)


def _split_at_checks(text: ColoredText) -> list[Lines]:
    """Return a text as `(line, check)` for each line that reports a check, and `(lines, None)` in between."""
    pieces: list[Lines] = []
    ordinary_start = 0  # The ordinary lines since the last check start at this character.
    line_start = 0
    for line in text.splitlines(keepends=True):
        line_end = line_start + len(line)
        # Every check line has a bracket, and looking for one is quicker than parsing the line.
        check = check_in(line) if "[" in line else None
        if check:
            pieces.append((text.part(ordinary_start, line_start), None))
            pieces.append((text.part(line_start, line_end), check))
            ordinary_start = line_end
        line_start = line_end
    pieces.append((text.part(ordinary_start, len(text)), None))
    # A piece is empty where no ordinary lines stand before or after a check.
    return [(lines, check) for lines, check in pieces if lines]
