"""Printed text as a terminal would leave it."""

import re

from site_gen.run.checks import ESCAPE_CODE, check_in

MOVE = re.compile(r"(\r|\n|\x08+|\x1b\[\d{0,4}[AF])")


def on_screen(printed: str) -> str:
    """Return printed text as a terminal would show it, without colour codes.

    Only the last state of a progress bar remains, but a check is never overwritten.
    """
    if not re.search(r"[\r\x08\x1b]", printed):
        return printed
    rows, row, is_at_start = [[""]], 0, True  # Each row has the checks that it once held, and then its text.
    for index, part in enumerate(MOVE.split(printed)):
        states = rows[row]
        if index % 2 == 0 and (text := ESCAPE_CODE.sub("", part)):
            if is_at_start and check_in(states[-1]):
                states.append("")
            states[-1], is_at_start = text if is_at_start else states[-1] + text, False
        elif part[:1] == "\x08" and not check_in(states[-1][:1000]):
            states[-1] = states[-1][: -len(part)]
        elif index % 2 and part[0] != "\x08":
            up = int(part[2:-1] or 1) if part[0] == "\x1b" else 0
            row, is_at_start = max(row + (part == "\n") - up, 0), True
            rows += [[""]] * (row == len(rows))
    while len(rows) > row + 1 and not "".join(rows[-1]).strip():  # An inner bar has wiped itself out.
        rows.pop()
    return "\n".join(state for states in rows for state in states)
