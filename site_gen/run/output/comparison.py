"""Printed text in the form in which two runs of a demo are compared."""

import re

from site_gen.run.checks import check_in
from site_gen.run.output.screen import on_screen

# This matches "gd.py:3: UserWarning: text", and the indented line after it that quotes the code, unless that
# is a check. The file and the line differ in a download.
WARNING = re.compile(r"\S+:\d+: (?P<message>\w*Warning: .*\n)(?:  (?!\s*\[ok\])\S.*\n)?")
# This matches the address in "<Model at 0x7f3a2c1d0e80>", and any other of twelve digits.
MEMORY_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{7,}\b|\b0x[0-9a-fA-F]{12}\b")
# This matches the lines of `%time` and `%timeit`, such as "Wall time: 2 ms" or "3 ms per loop (mean ...)".
# The last three kinds come only when a machine is busy.
TIMING = re.compile(
    r"^(?:(?P<time_label>CPU times|Wall time): .*|.* (?P<timeit_label>per loop) \(mean .*"
    r"|(?:The slowest run took|Compiler +:|Parser +:) .*\n)",
    re.MULTILINE,
)


def comparable_lines(output: str) -> list[str]:
    """Return the lines of some output as a terminal shows them, without what differs in every run.

    That is the place of a warning, a memory address, and a time that a magic has measured.
    """
    text = on_screen(output)
    text = WARNING.sub(r"\g<message>", text)
    text = MEMORY_ADDRESS.sub("0x", text)
    # Only the label of a timing is kept, such as "Wall time". A group that has not matched adds nothing.
    text = TIMING.sub(r"\g<time_label>\g<timeit_label>", text)
    return text.splitlines()


def comparable_output(printed: str, varies: bool) -> list[str]:
    """Return the lines by which a block's printed text is compared. If it `varies`, only its checks count."""
    lines = comparable_lines(printed)
    if varies:
        return [line for line in lines if check_in(line)]
    return lines
