"""The checks in what a demo printed."""

import ast
import re
from dataclasses import dataclass

# This matches a terminal's escape code, such as "\x1b[31m" for red.
ESCAPE_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# This matches "[ok]" or "  [ok]:". It is applied only at the start of a line.
PASS_MARK = re.compile(r"\s*\[ok\]:?")
# This matches "[FAIL]", "[ FAILED ]:" or "[fail]" anywhere in a line, but not code such as `x[failed]`.
FAIL_MARK = re.compile(r"\[ *FAIL(?:ED)? *\]:?|(?<![\w\])])\[(?i:fail(?:ed)?)\]:?")
# This matches a string in a script from which a mark could be printed: "[ok] sum", "ok" or "FAIL".
MARK_IN_STRING = re.compile(r"\[ok\]|^ok$|\bFAIL")


@dataclass(frozen=True)
class Check:
    """One `[ok]` or `[FAIL]` line that a demo printed, or an `assert` statement that ran."""

    name: str
    passed: bool
    lines: tuple[int, ...] = ()  # These lines of the script were running, from the outermost inwards.
    assert_index: int | None = None  # An `assert` statement has this index among those of its script.

    @property
    def is_printed(self) -> bool:
        """Return whether the check is a printed line, and not an `assert` statement."""
        return self.assert_index is None

    @property
    def line(self) -> int | None:
        """Return the script's line that states the check, or None if that is unknown."""
        if not self.lines:
            return None
        *calling_lines, innermost_line = self.lines
        if self.is_printed and calling_lines:
            # The innermost line is often the `print` in a helper that all checks share, so its caller counts.
            return calling_lines[-1]
        return innermost_line


def has_checks_below(script: bytes, line: int) -> bool:
    """Return whether a top-level statement below this line prints a check, itself or through a function."""
    statements = ast.parse(script).body
    checker_names: set[str] = set()  # The functions and classes of these names can print a check.
    for statement in statements:
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        if _may_print_check(statement, checker_names):
            checker_names.add(statement.name)

    statements_below = [statement for statement in statements if statement.lineno > line]
    return any(_may_print_check(statement, checker_names) for statement in statements_below)


def _may_print_check(statement: ast.stmt, checker_names: set[str]) -> bool:
    """Return whether a statement has a string like "[ok]", or uses a name that may print one.

    Those are `checker_names`, and all names that start with "check".
    """
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name) if name in checker_names or name.startswith("check"):
                return True
            case ast.Constant(value=value) if MARK_IN_STRING.search(str(value)):
                return True
    return False


def check_in(printed_line: str, script_lines: tuple[int, ...] = ()) -> Check | None:
    """Return the check that a printed line reports, or None. "[ok] it converges" gives one that has passed.

    `script_lines` are the numbers of the script's lines that were running when the line was printed.
    """
    text = ESCAPE_CODE.sub("", printed_line)
    if "[" not in text:
        return None
    # "[FAIL]" counts anywhere in the line, but "[ok]" only at its start.
    fail_mark = FAIL_MARK.search(text)
    mark = fail_mark or PASS_MARK.match(text)
    if not mark:
        return None

    words_before_mark = text[: mark.start()].split()
    words_after_mark = text[mark.end() :].split()
    name = " ".join(words_after_mark or words_before_mark)
    return Check(name, passed=fail_mark is None, lines=script_lines)
