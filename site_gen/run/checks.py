"""The checks in what a demo printed."""

import ast
import re
from dataclasses import dataclass

ESCAPE_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
PASSED = re.compile(r"\s*\[ok\]:?")
# A pass has to open its line, but a failure counts anywhere. In lower case it could be code: `x[failed]`.
FAILED = re.compile(r"\[ *FAIL(?:ED)? *\]:?|(?<![\w\])])\[(?i:fail(?:ed)?)\]:?")


@dataclass(frozen=True)
class Check:
    """One `[ok]` or `[FAIL]` line that a demo printed, or an `assert` statement that ran."""

    name: str
    passed: bool
    lines: tuple[int, ...] = ()  # These lines of the script were running, from the outermost inwards.
    assert_index: int | None = None  # An `assert` statement has this index among those of its script.

    @property
    def is_printed(self) -> bool:
        return self.assert_index is None

    @property
    def line(self) -> int | None:
        """Return the line that states the check: the caller of the innermost line, if there is one.

        The innermost line is often in a helper that all printed checks share.
        """
        if not self.lines:
            return None
        if self.is_printed and len(self.lines) > 1:
            return self.lines[-2]
        return self.lines[-1]


def has_checks_below(script: bytes, line: int) -> bool:
    """Return whether a top-level statement below this line prints a check, itself or through a function."""
    statements = ast.parse(script).body
    checking_names: set[str] = set()  # The functions and classes of these names can print a check.
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef) and _may_check(statement, checking_names):
            checking_names.add(statement.name)
    below = [statement for statement in statements if statement.lineno > line]
    return any(_may_check(statement, checking_names) for statement in below)


def _may_check(statement: ast.stmt, checking_names: set[str]) -> bool:
    """Return whether a statement has the text of a mark, or uses a name that may print one."""
    for node in ast.walk(statement):
        match node:
            case ast.Name(name) if name in checking_names or name.startswith("check"):
                return True
            case ast.Constant(value) if re.search(r"\[ok\]|^ok$|\bFAIL", str(value)):
                return True
    return False


def check_in(line: str, lines: tuple[int, ...] = ()) -> Check | None:
    """Return the check that a printed line reports, or None. `lines` were running when it was printed."""
    line = ESCAPE_CODE.sub("", line)
    if "[" not in line:
        return None
    mark = FAILED.search(line) or PASSED.match(line)
    if not mark:
        return None
    before_mark, after_mark = line[: mark.start()], line[mark.end() :]
    words = after_mark.split() or before_mark.split()
    return Check(" ".join(words), passed=mark.re is PASSED, lines=lines)
