"""The output of a run. A result is a plain value, so it can be pickled and cached."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_EVEN, Decimal
from fractions import Fraction
from itertools import chain

from site_gen.run.checks import Check

Number = int | float | complex | Decimal | Fraction
NUMBER_TYPES: dict[str, Callable[[str], Number]] = {
    "int": int,
    "float": float,
    "complex": complex,
    "Decimal": Decimal,
    "Fraction": Fraction,
}


@dataclass(frozen=True)
class CustomValue:
    """A value that the demo formats in another way than a plain string or number, such as a subclass."""

    text: str  # The value reads like this without a format.
    number: Number | None = None  # A format applies to this number. Without one, no format can be applied.
    rounding: str = ROUND_HALF_EVEN  # The demo's `decimal` context had this rounding mode.

    def __str__(self) -> str:
        return self.text


Quotable = str | Number | CustomValue


@dataclass(frozen=True)
class Output:
    """One thing that a block printed or displayed, as a MIME bundle like those of a notebook."""

    data: dict[str, str | bytes] = field(repr=False)
    is_printed: bool = False
    # These lines of the script were running when the figure was created, or the value was displayed.
    lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class BlockResult:
    """The outputs, files and checks of one block of a script."""

    outputs: tuple[Output, ...] = ()
    # This block was the last to write these files.
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    checks: tuple[Check, ...] = ()
    unoffered_paths: tuple[str, ...] = ()  # The block also wrote these files, which the site does not offer.
    hidden_checks: tuple[Check, ...] = ()  # A tag removes these checks, so only a claim may show one.
    raised: bool = False  # Whether an exception ended the block, and the script went on.

    @property
    def printed(self) -> str:
        """Return all the text that the block printed."""
        texts = [str(output.data["text/plain"]) for output in self.outputs if output.is_printed]
        return "".join(texts)

    @property
    def displays(self) -> list[Output]:
        """Return the outputs other than printed text, such as figures and tables."""
        return [output for output in self.outputs if not output.is_printed]


@dataclass(frozen=True)
class Value:
    """A variable as the script left it, and the block that last assigned it."""

    value: Quotable
    block: int

    @classmethod
    def read(cls, kind: str, text: str, block: int = 0) -> "Value":
        """Return the value for a kind and a text that `worker/recording/values.py` wrote.

        The kind is "str", "custom", or a number's type and digits, such as "float 0.5" or "bool 1". That of a
        `Decimal` also has its rounding mode, as in "Decimal 0.5 ROUND_HALF_UP".
        """
        if kind == "str":
            return cls(text, block)
        if kind == "custom":
            return cls(CustomValue(text), block)

        type_name, digits, *further_words = kind.split()
        number = _parse_number(type_name, digits)
        rounding = further_words[0] if further_words else ROUND_HALF_EVEN

        formats_like_plain_number = text == str(number) and rounding == ROUND_HALF_EVEN
        if formats_like_plain_number:
            return cls(number, block)
        return cls(CustomValue(text, number, rounding), block)


def _parse_number(type_name: str, digits: str) -> Number:
    """Return the number that the digits spell: ("float", "0.5") gives 0.5, and ("bool", "1") gives True."""
    if type_name == "bool":
        return digits == "1"
    number_type = NUMBER_TYPES[type_name]
    return number_type(digits)


@dataclass(frozen=True)
class Failure:
    """The exception, crash or exceeded limit that made a run fail, and the block in which that happened."""

    block: int
    summary: str
    traceback: str = ""
    where: tuple[str, int] | None = None  # A file beside the script, and a line.
    # The script's outermost line that was running, if the cause was an exception.
    top_line: int | None = None
    exception: str = ""  # The name of the exception's class, if the cause was an exception.
    missing_module: str | None = None
    is_interrupted: bool = False  # The cause came from outside, so the run says nothing about its demo.


@dataclass(frozen=True)
class DeniedAccess:
    """A read, write or connection that the sandbox did not allow."""

    action: str  # One of "read", "write" or "connect".
    target: str


@dataclass(frozen=True)
class Result:
    """Everything that one run of a job produced, and the environment in which it ran."""

    blocks: tuple[BlockResult, ...]
    values: dict[str, Value] = field(default_factory=dict)
    failure: Failure | None = None
    denied_accesses: tuple[DeniedAccess, ...] = ()
    exit_line: int | None = None  # The top-level statement in this line called `sys.exit`.
    figure_files: frozenset[str] = frozenset()  # Matplotlib saved its figures in these files.
    exits_before_checks: bool = False  # The code below that line has checks.
    figure_spans_blocks: bool = False
    # Each pair is a block and the number of a figure that was open at its end. A download has to step in
    # there: a notebook closed the figure, and in a script it was not ready to be shown.
    left_open: tuple[tuple[int, int], ...] = ()
    used_network: bool = False  # Whether the job allowed connections.
    could_see_wording: bool = True  # Whether the run may depend on the script's comments or line numbers.
    python: str = ""
    pins: tuple[str, ...] = ()
    environment_hash: str = ""  # A hash of Python, its packages, and what the job `reads`.
    programs_hash: str = ""  # A hash of the programs on PATH, if the demo started any.
    seconds: float = 0
    # The id that tells this run from others of the same job.
    run_id: str = field(default_factory=secrets.token_hex)

    @property
    def checks(self) -> list[Check]:
        return list(chain.from_iterable(block.checks for block in self.blocks))

    def with_checks(self, checks_by_block: Iterable[Iterable[Check]]) -> "Result":
        """Return a copy in which each block has the given checks."""
        blocks = []
        for block, checks in zip(self.blocks, checks_by_block, strict=True):
            blocks.append(replace(block, checks=tuple(checks)))
        return replace(self, blocks=tuple(blocks))

    @property
    def python_specifier(self) -> str:
        """Return a specifier for the minor version of Python that ran the demo, such as `==3.12.*`."""
        minor_version, _, _ = self.python.rpartition(".")
        return f"=={minor_version}.*"

    @property
    def is_interrupted(self) -> bool:
        """Return whether something outside the demo ended the run, such as a signal."""
        return self.failure is not None and self.failure.is_interrupted

    @property
    def passed(self) -> bool:
        return self.failure is None and all(check.passed for check in self.checks)
