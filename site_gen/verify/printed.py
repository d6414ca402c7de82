"""Divides what a downloaded script printed among the blocks of its page."""

from collections import defaultdict
from typing import NamedTuple

from site_gen.run.checks import check_in
from site_gen.run.output.comparison import comparable_lines


class _ExpectedOutput(NamedTuple):
    """What one block printed for the page."""

    lines: list[str]
    varies: bool  # Whether the block may print something else in another run.


def lines_by_block(
    script_output: str, page_outputs: list[str], block_varies: list[bool]
) -> dict[int, list[str]]:
    """Divide a script's whole output among its blocks, and return the lines keyed by block index.

    `page_outputs` is what each block printed for the page, and `block_varies` says whether it may print
    something else.
    """
    lines = comparable_lines(script_output)
    expected_by_block = [comparable_lines(text) for text in page_outputs]
    # The whole texts are compared first, since a line can run from one block into the next.
    if lines == comparable_lines("".join(page_outputs)):
        return dict(enumerate(expected_by_block))
    blocks = [
        _ExpectedOutput(expected_lines, block_varies[index])
        for index, expected_lines in enumerate(expected_by_block)
    ]
    return _divide_lines(lines, blocks)


def _divide_lines(lines: list[str], blocks: list[_ExpectedOutput]) -> dict[int, list[str]]:
    """Return the lines keyed by block index, by looking for each block's expected lines in turn.

    Extra lines between two blocks go to the earlier one.
    """
    printing_indexes = [index for index, block in enumerate(blocks) if block.lines or block.varies]
    if not printing_indexes:
        return {0: lines}  # No block should print anything, so the first one is blamed.

    lines_by_index: dict[int, list[str]] = defaultdict(list)
    previous_index = printing_indexes[0]  # The first block also gets any extra lines before its own.
    previous_end = 0
    for index in printing_indexes:
        start, end = _span_of_block(blocks[index], blocks[index + 1 :], lines, previous_end)
        lines_by_index[previous_index] += lines[previous_end:start]
        lines_by_index[index] += lines[start:end]
        previous_index = index
        previous_end = end
    lines_by_index[previous_index] += lines[previous_end:]
    return lines_by_index


def _span_of_block(
    block: _ExpectedOutput, later_blocks: list[_ExpectedOutput], lines: list[str], cursor: int
) -> tuple[int, int]:
    """Return where a block's output starts and ends in `lines`, at or after the index `cursor`."""
    if block.varies:
        # The block may print other text, but as many checks as on the page. So it ends with the last of them.
        check_count = sum(1 for line in block.lines if check_in(line))
        return cursor, _index_after_checks(lines, cursor, check_count)

    # A short block could match by chance inside the output of one that varies. So it is first looked for
    # together with the blocks after it.
    start = _find_lines(lines, block.lines + _lines_until_varying_block(later_blocks), cursor)
    if start is None:
        start = _find_lines(lines, block.lines, cursor)
    if start is None:  # The block has printed something else, which we take to be the next lines.
        start = cursor
    return start, start + len(block.lines)


def _lines_until_varying_block(blocks: list[_ExpectedOutput]) -> list[str]:
    """Return the lines of all blocks that come before the first one that varies."""
    lines: list[str] = []
    for block in blocks:
        if block.varies:
            break
        lines += block.lines
    return lines


def _index_after_checks(lines: list[str], start: int, check_count: int) -> int:
    """Return the index just after the next `check_count` checks from `start` on, or after all there are."""
    end = start
    remaining_count = check_count
    for index in range(start, len(lines)):
        if remaining_count == 0:
            break
        if check_in(lines[index]):
            end = index + 1
            remaining_count -= 1
    return end


def _find_lines(lines: list[str], sought_lines: list[str], start: int) -> int | None:
    """Return the first index, from `start` on, at which `sought_lines` stand in a row, or else None."""
    if lines[start : start + len(sought_lines)] == sought_lines:
        return start  # This is the usual case, which needs no search.
    # Searching one text is faster than comparing lists at each index.
    # The lines "a" and "b" become "\na\nb\n", so that only whole lines match.
    text = "\n".join(["", *lines[start:], ""])
    sought_text = "\n".join(["", *sought_lines, ""])
    text_before_match, match, _ = text.partition(sought_text)
    if not match:
        return None
    # If the lines "x" and "y" precede the match, the text before it is "\nx\ny", with one break for each.
    skipped_line_count = text_before_match.count("\n")
    return start + skipped_line_count
