"""What goes to a demo's run and what comes back. Both are plain values, so they can travel and be stored."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from site_gen.limits import Limits

ESCAPE_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
PASSED = re.compile(r"\s*\[ok\]:?(.*)")
# In doubt a line has failed: also in another spelling, or glued to a progress line or a logger's prefix.
FAILED = re.compile(r"(?:\s*|.*[\w.:%])\[FAIL(?:ED)?\]:?(.*)|\s*\[(?i:fail(?:ed)?)\]:?(.*)")


@dataclass(frozen=True)
class Needs:
    """What a script's own header asks for."""

    python: str
    dependencies: tuple[str, ...]
    tools: str


@dataclass(frozen=True)
class Job:
    filename: str
    script: bytes = field(repr=False)
    inputs: dict[str, bytes] = field(repr=False)
    block_lines: tuple[int, ...]
    needs: Needs | None
    limits: Limits

    @property
    def files(self) -> dict[str, bytes]:
        return {self.filename: self.script, **self.inputs}


def top_names(inputs: Iterable[str]) -> set[str]:
    """The names by which a script could import these inputs."""
    return {path.partition("/")[0].removesuffix(".py") for path in inputs}


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool


def check_in(line: str) -> Check | None:
    line = ESCAPE_CODE.sub("", line)
    match = "[" in line and (PASSED.match(line) or FAILED.match(line))
    return Check(" ".join(match[match.lastindex or 0].split()), match.re is PASSED) if match else None


def on_screen(output: str) -> str:
    """Without colour codes, and with a line that was written over, such as a progress bar, as it ended."""

    def last_state(line: str) -> str:
        *earlier, last = [state for state in line.split("\r") if state] or [""]
        return "\n".join([*filter(check_in, earlier), last])

    output = ESCAPE_CODE.sub("", output)
    return "\n".join(map(last_state, output.split("\n"))) if "\r" in output else output


@dataclass(frozen=True)
class BlockResult:
    output: str
    files: dict[str, bytes] = field(repr=False)  # those that this block wrote last
    figures: tuple[bytes, ...] = field(repr=False)  # PNG of those that it showed or left open

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        return tuple(filter(None, map(check_in, self.output.splitlines())))


@dataclass(frozen=True)
class Failure:
    block: int
    summary: str
    traceback: str = ""
    where: tuple[str, int] | None = None  # a file beside the script, and a line
    missing_module: str | None = None


@dataclass(frozen=True)
class Provenance:
    """All outside the job that a result depends on."""

    environment: str  # a digest of Python and the installed packages
    opened: frozenset[tuple[str, str]]  # the path and digest of each other file or folder


@dataclass(frozen=True)
class Result:
    blocks: tuple[BlockResult, ...]
    values: dict[str, float | str]
    failure: Failure | None
    exit_line: int | None  # of the top-level statement in which the script called `sys.exit`
    figure_spans_blocks: bool
    used_network: bool
    python: str
    pins: tuple[str, ...]
    provenance: Provenance
    seconds: float

    @property
    def checks(self) -> list[Check]:
        return [check for block in self.blocks for check in block.checks]

    @property
    def python_specifier(self) -> str:
        return "=={}.{}.*".format(*self.python.split("."))

    @property
    def passed(self) -> bool:
        return self.failure is None and all(check.passed for check in self.checks)
