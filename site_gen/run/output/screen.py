"""Printed text as a terminal would leave it."""

import re
from dataclasses import dataclass, field

from site_gen.run.checks import ESCAPE_CODE, check_in
from site_gen.run.output.colors import STYLE_CODE, ColoredText, Style

MOVE = re.compile(r"(\r|\n|\x08+|\x1b\[\d{0,4}[AF])")


def on_screen(printed: str) -> str:
    """Return printed text as a terminal would show it, without colours."""
    return str(in_color(printed))


def in_color(printed: str) -> ColoredText:
    """Return printed text as a terminal would show it.

    Only the last state of a progress bar remains, but a check is never overwritten.
    """
    if not re.search(r"[\r\x08\x1b]", printed):
        return ColoredText(printed)
    screen = _Screen()
    for index, part in enumerate(MOVE.split(printed)):
        is_text = index % 2 == 0  # `split` gives text and moves of the cursor in turn.
        if is_text:
            screen.write(part)
        elif part.startswith("\x08"):
            screen.backspace(len(part))
        elif part == "\n":
            screen.move(rows_down=1)
        elif part == "\r":
            screen.move(rows_down=0)
        else:
            digits = part[2:-1]  # The code is ESC, "[", an optional number, and a letter.
            rows_up = int(digits or 1)
            screen.move(-rows_up)
    return screen.text()


@dataclass
class _Line:
    """A line of text, with the CSS classes of each character."""

    text: str = ""
    styles: list[str] = field(default_factory=list)


class _Screen:
    """The rows of a terminal. Each row is a list of the checks that it once held, and then its text."""

    def __init__(self) -> None:
        self.rows = [[_Line()]]
        self.row = 0
        self.is_at_start = True
        self.style = Style()

    def write(self, printed: str) -> None:
        """Write text that may have escape codes, but none that move the cursor."""
        for index, part in enumerate(STYLE_CODE.split(printed)):
            is_style_code = index % 2 == 1  # `split` gives text and the parameters of a code in turn.
            if is_style_code:
                self.style = self.style.after(part)
            elif text := ESCAPE_CODE.sub("", part):
                self._add(text)

    def _add(self, text: str) -> None:
        """Add text to the current row, or replace that row if the cursor is at its start."""
        lines = self.rows[self.row]
        if self.is_at_start:
            if not check_in(lines[-1].text):
                lines.pop()
            lines.append(_Line())
        lines[-1].text += text
        lines[-1].styles += [self.style.classes] * len(text)
        self.is_at_start = False

    def backspace(self, count: int) -> None:
        """Delete the last characters of the current row, unless it holds a check."""
        line = self.rows[self.row][-1]
        if not check_in(line.text[:1000]):
            line.text = line.text[:-count]
            del line.styles[-count:]

    def move(self, rows_down: int) -> None:
        """Move the cursor to the start of another row, or with 0 to that of its own."""
        self.row = max(self.row + rows_down, 0)
        self.is_at_start = True
        if self.row == len(self.rows):
            self.rows.append([_Line()])

    def text(self) -> ColoredText:
        """Return all rows, apart from blank ones below the cursor, which an inner progress bar leaves."""
        while len(self.rows) > self.row + 1 and not any(line.text.strip() for line in self.rows[-1]):
            self.rows.pop()
        texts = []
        styles = []
        for row in self.rows:
            for line in row:
                texts.append(line.text)
                styles += [*line.styles, ""]  # The line break has no style.
        return ColoredText("\n".join(texts), styles[:-1])
