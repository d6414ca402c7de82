"""Printed text as a terminal would leave it."""

import re
from itertools import chain

from site_gen.run.checks import ESCAPE_CODE, check_in

MOVE = re.compile(r"(\r|\n|\x08+|\x1b\[\d{0,4}[AF])")


def on_screen(printed: str) -> str:
    """Return printed text as a terminal would show it, without colour codes.

    Only the last state of a progress bar remains, but a check is never overwritten.
    """
    if not re.search(r"[\r\x08\x1b]", printed):
        return printed
    screen = _Screen()
    for index, part in enumerate(MOVE.split(printed)):
        if index % 2 == 0:
            screen.write(ESCAPE_CODE.sub("", part))
        elif part.startswith("\x08"):
            screen.backspace(len(part))
        elif part == "\n":
            screen.move(1)
        elif part == "\r":
            screen.move(0)
        else:
            rows_up = int(part[2:-1] or 1)
            screen.move(-rows_up)
    return screen.text()


class _Screen:
    """The rows of a terminal. Each row is a list of the checks that it once held, and then its text."""

    def __init__(self) -> None:
        self.rows = [[""]]
        self.row = 0
        self.is_at_start = True

    def write(self, text: str) -> None:
        """Add text to the current row, or replace that row if the cursor is at its start."""
        if not text:
            return
        texts = self.rows[self.row]
        if not self.is_at_start:
            texts[-1] += text
        elif check_in(texts[-1]):
            texts.append(text)
        else:
            texts[-1] = text
        self.is_at_start = False

    def backspace(self, count: int) -> None:
        texts = self.rows[self.row]
        if not check_in(texts[-1][:1000]):
            texts[-1] = texts[-1][:-count]

    def move(self, rows_down: int) -> None:
        """Move the cursor to the start of another row, or with 0 to that of its own."""
        self.row = max(self.row + rows_down, 0)
        self.is_at_start = True
        if self.row == len(self.rows):
            self.rows.append([""])

    def text(self) -> str:
        """Return all rows, apart from blank ones below the cursor, which an inner progress bar leaves."""
        while len(self.rows) > self.row + 1 and not "".join(self.rows[-1]).strip():
            self.rows.pop()
        return "\n".join(chain.from_iterable(self.rows))
