"""Printed text in the form in which two runs of a demo are compared."""

import re

from site_gen.run.checks import check_in
from site_gen.run.output.screen import on_screen

# A warning names its file and line, which differ in a download, and may quote that line.
WARNING = re.compile(r"\S+:\d+: (\w*Warning: .*\n)(?:  (?!\s*\[ok\])\S.*\n)?")
MEMORY_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{7,}\b|\b0x[0-9a-fA-F]{12}\b")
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
    text = WARNING.sub(r"\1", on_screen(output))
    text = MEMORY_ADDRESS.sub("0x", text)
    return TIMING.sub(r"\1\2", text).splitlines()


def comparable_output(printed: str, varies: bool) -> list[str]:
    """Return the lines by which a block's printed text is compared. If it may vary, only its checks count."""
    lines = comparable_lines(printed)
    return list(filter(check_in, lines)) if varies else lines
