"""Divides what a downloaded script printed among the blocks of its page."""

from collections import defaultdict

from site_gen.run.checks import check_in
from site_gen.run.output.comparison import comparable_lines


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
    return _divide_lines(lines, expected_by_block, block_varies)


def _divide_lines(
    lines: list[str], expected_by_block: list[list[str]], block_varies: list[bool]
) -> dict[int, list[str]]:
    """Return the lines keyed by block index, by looking for each block's expected lines in turn.

    Extra lines between two blocks go to the earlier one.
    """
    printing_blocks = [
        block
        for block, expected_lines in enumerate(expected_by_block)
        if expected_lines or block_varies[block]
    ]
    if not printing_blocks:
        return {0: lines}  # No block should print anything, so the first one is blamed.

    actual_by_block: dict[int, list[str]] = defaultdict(list)
    cursor = 0  # The lines before this index have been given to blocks.
    owner_of_extra_lines = printing_blocks[0]
    for block in printing_blocks:
        expected_lines = expected_by_block[block]
        if block_varies[block]:
            # Only its checks are sure to come again, so the block takes the lines up to its last check.
            check_count = sum(1 for line in expected_lines if check_in(line))
            end = _index_after_checks(lines, cursor, check_count)
        else:
            start = _start_of_block(block, lines, cursor, expected_by_block, block_varies)
            if start is not None:
                actual_by_block[owner_of_extra_lines] += lines[cursor:start]
                cursor = start
            end = cursor + len(expected_lines)
        actual_by_block[block] += lines[cursor:end]
        owner_of_extra_lines = block
        cursor = end
    actual_by_block[owner_of_extra_lines] += lines[cursor:]
    return actual_by_block


def _start_of_block(
    block_index: int,
    lines: list[str],
    cursor: int,
    expected_by_block: list[list[str]],
    block_varies: list[bool],
) -> int | None:
    """Return the index in `lines`, from `cursor` on, at which a block's expected lines start, or None."""
    # A short block could match by chance inside the output of one that varies. So it is first looked for
    # together with the blocks after it, up to the next that varies.
    lines_until_varying_block: list[str] = []
    for index in range(block_index, len(expected_by_block)):
        if block_varies[index]:
            break
        lines_until_varying_block += expected_by_block[index]
    start = _find_lines(lines, lines_until_varying_block, cursor)
    if start is not None:
        return start
    return _find_lines(lines, expected_by_block[block_index], cursor)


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
    # The empty strings put a line break at both ends, so that only whole lines match.
    text = "\n".join(["", *lines[start:], ""])
    sought_text = "\n".join(["", *sought_lines, ""])
    offset = text.find(sought_text)
    if offset < 0:
        return None
    skipped_line_count = text.count("\n", 0, offset)
    return start + skipped_line_count
