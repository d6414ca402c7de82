"""Printed text as a terminal would leave it."""

import re
from dataclasses import dataclass, field

from site_gen.run.checks import ESCAPE_CODE, check_in
from site_gen.run.output.colors import STYLE_CODE, ColoredText, Style

BACKSPACE = "\x08"
# This matches a carriage return, a backspace, or the ESC that starts an escape code.
CONTROL_CHARACTER = re.compile(r"[\r\x08\x1b]")
# This matches a carriage return, a line break, backspaces, or a code such as "\x1b[2A" for two rows up.
CURSOR_MOVE = re.compile(r"(?P<move>\r|\n|\x08+|\x1b\[\d{0,4}[AF])")
MAX_SEARCHED_CHARACTERS = 1000  # A backspace looks for a check only this far into its row.


def on_screen(printed: str) -> str:
    """Return printed text as a terminal would show it, without colours."""
    return str(in_color(printed))


def in_color(printed: str) -> ColoredText:
    """Return printed text as a terminal would show it.

    So only the last state of a progress bar remains. Unlike a terminal, `_Screen` keeps every check's line.
    """
    if not CONTROL_CHARACTER.search(printed):
        return ColoredText(printed)
    screen = _Screen()
    for index, part in enumerate(CURSOR_MOVE.split(printed)):
        is_text = index % 2 == 0  # `split` gives text and moves of the cursor in turn.
        if is_text:
            screen.write(part)
        elif part.startswith(BACKSPACE):
            screen.backspace(count=len(part))
        elif part == "\n":
            screen.move_to_next_row()
        elif part == "\r":
            screen.move_to_row_start(rows_up=0)
        else:
            screen.move_to_row_start(rows_up=_rows_up(part))
    return screen.text()


def _rows_up(escape_code: str) -> int:
    """Return by how many rows a code moves the cursor up: 2 for ESC[2A or ESC[2F, and 1 for ESC[A."""
    digits = escape_code.removeprefix("\x1b[").rstrip("AF")
    return int(digits) if digits else 1


@dataclass
class _Line:
    """A line of text, with the CSS classes of each character."""

    text: str = ""
    styles: list[str] = field(default_factory=list)


@dataclass
class _ScreenRow:
    """One row of a terminal: its current line, and the checks that this line has replaced."""

    line: _Line = field(default_factory=_Line)
    kept_checks: list[_Line] = field(default_factory=list)

    def clear(self) -> None:
        """Start a new, empty line. If the old one reports a check, it is kept above the new one."""
        if check_in(self.line.text):
            self.kept_checks.append(self.line)
        self.line = _Line()

    def all_lines(self) -> list[_Line]:
        return [*self.kept_checks, self.line]


class _Screen:
    """The rows of a terminal, with its cursor and its current style."""

    def __init__(self) -> None:
        self.rows = [_ScreenRow()]
        self.cursor_row = 0
        self.is_at_row_start = True
        self.style = Style()

    def write(self, printed: str) -> None:
        """Write text that may have escape codes, but none that move the cursor."""
        for index, part in enumerate(STYLE_CODE.split(printed)):
            is_style_code = index % 2 == 1  # `split` gives text and the parameters of a code in turn.
            if is_style_code:
                self.style = self.style.after_escape_code(part)
                continue
            text = ESCAPE_CODE.sub("", part)
            if text:
                self._add_text(text)

    def _add_text(self, text: str) -> None:
        """Add text to the current row, or replace that row if the cursor is at its start."""
        row = self.rows[self.cursor_row]
        if self.is_at_row_start:
            row.clear()
        row.line.text += text
        row.line.styles += [self.style.classes] * len(text)
        self.is_at_row_start = False

    def backspace(self, count: int) -> None:
        """Delete the last `count` characters of the current row, unless it reports a check.

        A check is a line such as "[ok] it converges". The page shows every check, even one that a terminal
        would erase.
        """
        line = self.rows[self.cursor_row].line
        # Searching all of a very long row at every backspace would be slow.
        reported_check = check_in(line.text[:MAX_SEARCHED_CHARACTERS])
        if reported_check is None:
            line.text = line.text[:-count]
            del line.styles[-count:]

    def move_to_next_row(self) -> None:
        """Move the cursor to the start of the row below, which is added if the cursor is in the last one."""
        self.cursor_row += 1
        self.is_at_row_start = True
        if self.cursor_row == len(self.rows):
            self.rows.append(_ScreenRow())

    def move_to_row_start(self, rows_up: int) -> None:
        """Move the cursor to the start of a higher row, or of its own for 0. It stops at the top row."""
        self.cursor_row = max(self.cursor_row - rows_up, 0)
        self.is_at_row_start = True

    def text(self) -> ColoredText:
        """Return the text of all rows, apart from blank ones below the cursor."""
        self._drop_blank_rows_below_cursor()
        texts = []
        styles = []
        for row in self.rows:
            for line in row.all_lines():
                texts.append(line.text)
                styles += line.styles
                styles.append("")  # The line break has no style.
        styles.pop()  # No line break follows the last line.
        return ColoredText("\n".join(texts), styles)

    def _drop_blank_rows_below_cursor(self) -> None:
        """Remove the blank rows at the bottom, which an inner progress bar leaves, up to the cursor's row."""
        while len(self.rows) > self.cursor_row + 1:
            last_row_has_text = any(line.text.strip() for line in self.rows[-1].all_lines())
            if last_row_has_text:
                break
            self.rows.pop()
