"""Divides what a downloaded script printed among the blocks of its page."""

import re
from collections import defaultdict
from itertools import chain, takewhile

from site_gen.run.checks import check_in
from site_gen.run.output.screen import on_screen

# A warning names its file and line, which differ in a download, and may quote that line.
WARNING = re.compile(r"\S+:\d+: (\w*Warning: .*\n)(?:  (?!\s*\[ok\])\S.*\n)?")
ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{7,}\b|\b0x[0-9a-fA-F]{12}\b")
# `%time` and `%timeit` print these lines. The last three kinds come only when a machine is busy.
TIMING = re.compile(
    r"^(?:(CPU times|Wall time): .*|.* (per loop) \(mean .*"
    r"|(?:The slowest run took|Compiler +:|Parser +:) .*\n)",
    re.M,
)


def comparable_lines(output: str) -> list[str]:
    """Return the lines of some output as a terminal shows them, without what differs in every run.

    That is the place of a warning, a memory address, and a time that a magic has measured.
    """
    return TIMING.sub(r"\1\2", ADDRESS.sub("0x", WARNING.sub(r"\1", on_screen(output)))).splitlines()


def lines_by_block(printed: str, on_page: list[str], varying: list[bool]) -> dict[int, list[str]]:
    """Return the printed lines of each block. `on_page` is what each block printed for the page.

    Each block that must not vary is looked for in turn. The lines before it belong to the last block that
    varies or was not found.
    """
    lines, expected = comparable_lines(printed), list(map(comparable_lines, on_page))
    # The texts are equal even where a line runs into the next block.
    if lines == comparable_lines("".join(on_page)):
        return dict(enumerate(expected))
    blocks: dict[int, list[str]] = defaultdict(list)
    owner = cursor = 0
    for index, block_lines in enumerate(expected):
        if varying[index]:
            end = _after_checks(lines, cursor, sum(1 for line in block_lines if check_in(line)))
        elif not block_lines:
            continue
        else:
            # Looking for all steady blocks in a row keeps a short one from matching inside a varying log.
            steady = takewhile(lambda later: not varying[later], range(index, len(expected)))
            start = _find(lines, [*chain(*(expected[later] for later in steady))], cursor)
            start = _find(lines, block_lines, cursor) if start is None else start
            if start is None:
                end = cursor + len(block_lines)
            else:
                blocks[owner if cursor or varying[owner] else index] += lines[cursor:start]
                cursor, end = start, start + len(block_lines)
        blocks[index] += lines[cursor:end]
        owner, cursor = index, end
    blocks[owner] += lines[cursor:]
    return blocks


def _after_checks(lines: list[str], start: int, count: int) -> int:
    """Return the index that follows the next `count` checks."""
    ends = [index + 1 for index in range(start, len(lines)) if count and check_in(lines[index])]
    return [start, *ends[:count]][-1]


def _find(lines: list[str], wanted: list[str], start: int) -> int | None:
    """Return the index at which some lines first stand in a row, from `start` on."""
    if lines[start : start + len(wanted)] == wanted:
        return start
    text, sought = ("\n".join(["", *each, ""]) for each in (lines[start:], wanted))
    offset = text.find(sought)
    return None if offset < 0 else start + text.count("\n", 0, offset)
