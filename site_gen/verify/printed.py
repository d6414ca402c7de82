"""Divides what a downloaded script printed among the blocks of its page."""

from collections import defaultdict

from site_gen.run.checks import check_in
from site_gen.run.output.comparison import comparable_lines


def lines_by_block(printed: str, on_page: list[str], varying: list[bool]) -> dict[int, list[str]]:
    """Return the printed lines of each block. `on_page` is what each block printed for the page.

    Each block that must not vary is looked for in turn. The lines before it belong to the last block that
    varies or was not found.
    """
    lines = comparable_lines(printed)
    expected = [comparable_lines(text) for text in on_page]
    # The texts are equal even where a line runs into the next block.
    if lines == comparable_lines("".join(on_page)):
        return dict(enumerate(expected))
    blocks: dict[int, list[str]] = defaultdict(list)
    previous = cursor = 0  # `previous` is the block that has taken the lines before `cursor`.
    for index, block_lines in enumerate(expected):
        if varying[index]:
            check_count = sum(1 for line in block_lines if check_in(line))
            end = _after_checks(lines, cursor, check_count)
        elif not block_lines:
            continue
        else:
            start = _start_of_block(index, lines, cursor, expected, varying)
            if start is not None:
                is_first_output = cursor == 0 and not varying[previous]
                owner_of_extra_lines = index if is_first_output else previous
                blocks[owner_of_extra_lines] += lines[cursor:start]
                cursor = start
            end = cursor + len(block_lines)
        blocks[index] += lines[cursor:end]
        previous, cursor = index, end
    blocks[previous] += lines[cursor:]
    return blocks


def _start_of_block(
    index: int, lines: list[str], cursor: int, expected: list[list[str]], varying: list[bool]
) -> int | None:
    """Return where a block's expected lines start, from `cursor` on, or None if they were not printed."""
    # Looking for all steady blocks in a row keeps a short one from matching inside a varying log.
    steady_lines: list[str] = []
    for later in range(index, len(expected)):
        if varying[later]:
            break
        steady_lines += expected[later]
    start = _find(lines, steady_lines, cursor)
    if start is not None:
        return start
    return _find(lines, expected[index], cursor)


def _after_checks(lines: list[str], start: int, count: int) -> int:
    """Return the index that follows the next `count` checks."""
    end = start
    for index in range(start, len(lines)):
        if count == 0:
            break
        if check_in(lines[index]):
            end = index + 1
            count -= 1
    return end


def _find(lines: list[str], wanted: list[str], start: int) -> int | None:
    """Return the index at which some lines first stand in a row, from `start` on, or else None."""
    if lines[start : start + len(wanted)] == wanted:
        return start
    # Searching one text is faster than comparing lists. The outer line breaks let only whole lines match.
    text = "\n".join(["", *lines[start:], ""])
    sought = "\n".join(["", *wanted, ""])
    offset = text.find(sought)
    if offset < 0:
        return None
    lines_before = text.count("\n", 0, offset)
    return start + lines_before
