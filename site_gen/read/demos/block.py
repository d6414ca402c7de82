"""A block of a demo, which is the unit that a page shows beside its result."""

import ast
import re
from dataclasses import dataclass
from typing import Literal

SETUP = "setup"
SKIPPED_LINE_PREFIX = "## "  # This prefix turns the lines of a cell that does not run into comments.
# This matches any number of lines such as `%%time` or `%%capture out`. The rest of such a cell is Python.
WRAPPING_MAGICS = re.compile(r"(?:%%(?:time|capture)\b.*\n)*")

Visibility = Literal["shown", "folded", "removed"]


@dataclass(frozen=True)
class Note:
    """Prose between code, as it was typed. It is parsed when a page needs it."""

    text: str
    line: int
    is_rst: bool = False  # False for Markdown.
    # This is false for a raw or removed cell, whose note is dropped once the script is divided.
    is_shown: bool = True


@dataclass(frozen=True)
class Block:
    """The part of a script from one marker to the next, whose output is shown with it."""

    name: str
    line: int  # The line on which the block's marker starts.
    heading: str
    caption: str
    code: str  # The code as it was typed, which in a notebook may have magics.
    is_named: bool  # Whether the name comes from the marker, and not from the block's number.
    note: Note | None
    statement_lines: range  # The lines from the block's first statement to its last.
    # Whether the block ends in an expression with no `;` after it, which Jupyter would display.
    has_value: bool
    may_raise: bool
    runs: bool = True  # False for a cell that is tagged `skip-execution`.
    code_visibility: Visibility = "shown"
    output_visibility: Visibility = "shown"
    alt: str = ""  # The alt text that the author gave the block's figures.
    defers_figures: bool = False  # Whether the next block goes on with the open figures.
    shortened_code: str | None = (
        None  # A page shows this in place of the code, if the script asks to hide a part.
    )

    @property
    def shown_code(self) -> str:
        """The code that a page shows, without any part that the script asks to hide."""
        return self.code if self.shortened_code is None else self.shortened_code

    @property
    def cell_magics(self) -> str:
        """The `%%time` and `%%capture` lines that open the block. The script has them as comments."""
        match = WRAPPING_MAGICS.match(self.code)
        return match.group() if match else ""


def lines_of(statement: ast.stmt) -> range:
    """Return the line numbers of a statement, including its decorators."""
    decorators = getattr(statement, "decorator_list", ())
    first_line = min(node.lineno for node in [statement, *decorators])
    last_line = statement.end_lineno or first_line
    return range(first_line, last_line + 1)


def is_displayed_value(statement: ast.stmt, last_line: str) -> bool:
    """Return whether a statement is an expression with no `;` after it, whose value Jupyter would display.

    `last_line` is the text of the line on which the statement ends.
    """
    after_statement = last_line.encode()[statement.end_col_offset :]  # The columns of `ast` count bytes.
    has_semicolon = after_statement.lstrip().startswith(b";")
    return isinstance(statement, ast.Expr) and not has_semicolon
