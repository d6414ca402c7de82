"""Markdown in which a contributor's text stays text: it cannot link, mention, hide or pose as our words."""

import re
from collections.abc import Iterable
from textwrap import indent

MOST_CHARACTERS = 400  # A longer line is cut.
MOST_LINES = 40  # So many lines of one output are shown.


def code(text: object) -> str:
    """Return text as a Markdown code span on one line."""
    words = _visible(" ".join(str(text).split())) or " "
    ticks = _ticks(words, 1)
    return f"{ticks} {words} {ticks}" if len(ticks) > 1 else f"`{words}`"


def codes(texts: Iterable[object]) -> str:
    """Return texts as code spans that are separated by commas."""
    return ", ".join(map(code, texts))


def fenced(lines: list[str], language: str = "") -> str:
    """Return lines as a fenced code block to append to a list item. A long block is cut short."""
    shown = [_visible(line) for line in lines[:MOST_LINES]]
    if len(lines) > MOST_LINES:
        shown.append(f"… and {len(lines) - MOST_LINES:,} more lines")
    text = "\n".join(shown)
    ticks = _ticks(text, 3)
    return f"\n{ticks}{language}\n{text}\n{ticks}"


def section(title: str, items: Iterable[str]) -> list[str]:
    """Return the lines of a heading and a bulleted list, or no lines if there are no items."""
    # The bullet takes the place of the first line's indent.
    listed = [f"- {indent(item, '  ')[2:]}" for item in items]
    return ["", f"### {title}", "", *listed] if listed else []


def _ticks(text: str, least: int) -> str:
    """Return at least `least` backticks, and more than the longest run of them in the text."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(least, longest_run + 1)


def _visible(line: str) -> str:
    """Return a line with its unprintable characters escaped. A long line is cut short."""
    cut = line.expandtabs() if len(line) <= MOST_CHARACTERS else f"{line[:MOST_CHARACTERS]}…"
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in cut)
