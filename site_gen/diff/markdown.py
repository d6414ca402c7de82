"""Markdown in which a contributor's text stays text: it cannot link, mention, hide or pose as our words."""

import re
from collections.abc import Iterable
from textwrap import indent

MAX_LINE_LENGTH = 400  # A longer line is cut.
MAX_LINES = 40  # So many lines of one output are shown.
BACKTICK_RUN = re.compile("`+")  # This matches backticks in a row, such as "``".


def code_span(text: object) -> str:
    """Return text as a Markdown code span on one line."""
    one_line = " ".join(str(text).split())
    content = _printable_line(one_line)
    if not content:
        content = " "  # CommonMark has no empty code span.
    if "`" not in content:
        return f"`{content}`"
    # The spaces, which CommonMark strips, keep a backtick at either end apart from the delimiter.
    delimiter = _backticks_for(content, min_count=1)
    return f"{delimiter} {content} {delimiter}"


def code_spans(texts: Iterable[object]) -> str:
    """Return texts as code spans that are separated by commas."""
    return ", ".join(code_span(text) for text in texts)


def code_block(lines: list[str], language: str = "") -> str:
    """Return lines as a fenced code block to append to a list item. A long block is cut short."""
    block_lines = [_printable_line(line) for line in lines[:MAX_LINES]]
    if len(lines) > MAX_LINES:
        block_lines.append(f"… and {len(lines) - MAX_LINES:,} more lines")
    content = "\n".join(block_lines)
    fence = _backticks_for(content, min_count=3)
    return f"\n{fence}{language}\n{content}\n{fence}"


def section(title: str, items: Iterable[str]) -> list[str]:
    """Return the lines of a heading and a bulleted list, or no lines if there are no items."""
    bullets = []
    for item in items:
        indented_item = indent(item, "  ")  # In Markdown, only indented lines continue a list item.
        bullets.append("- " + indented_item.removeprefix("  "))  # The bullet replaces the first indent.
    if not bullets:
        return []
    return ["", f"### {title}", "", *bullets]


def _backticks_for(text: str, min_count: int) -> str:
    """Return backticks to put around a text: more than its longest run of them, and at least `min_count`."""
    run_lengths = [len(run) for run in BACKTICK_RUN.findall(text)]
    longest_run = max(run_lengths, default=0)
    return "`" * max(min_count, longest_run + 1)


def _printable_line(line: str) -> str:
    """Return a line with its unprintable characters escaped, and cut short if it is too long."""
    line = line.expandtabs()
    if len(line) > MAX_LINE_LENGTH:
        return _escape_unprintable(line[:MAX_LINE_LENGTH]) + "…"
    return _escape_unprintable(line)


def _escape_unprintable(text: str) -> str:
    r"""Return a text with an escape sequence such as `\x1b` in place of each unprintable character."""
    characters = []
    for character in text:
        if character.isprintable():
            characters.append(character)
        else:
            escape_sequence = ascii(character).strip("'")
            characters.append(escape_sequence)
    return "".join(characters)
