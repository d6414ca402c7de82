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
        return self.lines[-2 if self.is_printed else -1 :][0] if self.lines else None


def has_checks_below(script: bytes, line: int) -> bool:
    """Return whether a top-level statement below this line prints a check, itself or through a function."""
    statements, names = ast.parse(script).body, set[str]()

    def prints_a_check(statement: ast.stmt) -> bool:
        return any(
            (isinstance(node, ast.Name) and (node.id in names or node.id.startswith("check")))
            or (isinstance(node, ast.Constant) and re.search(r"\[ok\]|^ok$|\bFAIL", str(node.value)))
            for node in ast.walk(statement)
        )

    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef) and prints_a_check(statement):
            names.add(statement.name)
    return any(statement.lineno > line and prints_a_check(statement) for statement in statements)


def check_in(line: str, lines: tuple[int, ...] = ()) -> Check | None:
    """Return the check that a printed line reports, or None. `lines` were running when it was printed."""
    line = ESCAPE_CODE.sub("", line)
    if "[" not in line or not (verdict := FAILED.search(line) or PASSED.match(line)):
        return None
    words = line[verdict.end() :].split() or line[: verdict.start()].split()
    return Check(" ".join(words), verdict.re is PASSED, lines)
