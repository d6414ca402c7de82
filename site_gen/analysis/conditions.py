"""The condition of a check, found from its name and from the lines that were running when it was printed."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from site_gen.analysis.code import Code, arguments_of, by_line, is_simple
from site_gen.analysis.constants import COMPUTED, Constants
from site_gen.analysis.guards import Guards
from site_gen.analysis.inliner import Inliner, is_yes_or_no, unwrapped
from site_gen.analysis.marks import MarkChoice, Marks
from site_gen.analysis.variables import Calls, Variables
from site_gen.run.checks import Check


@dataclass(frozen=True, eq=False)
class Condition:
    """The code that decides whether a check passes."""

    line: int | None  # The line that states the check, or None if another program printed it.
    tests: list[ast.AST]  # The expressions that all have to hold, with a helper's parameters filled in.
    parts: list[ast.AST]  # The nodes of the script that the tests were put together from.
    guards: list[ast.stmt]  # The statements that can end the run in place of printing `[FAIL]`.
    written: str  # The condition as the script spells it.
    meaning: str  # The unparsed condition, which stays the same when only spaces and comments change.
    can_vary: bool  # Whether the outcome may depend on something that the script computes.


class Conditions:
    """A finder for the conditions of the checks that one script prints."""

    def __init__(self, script: bytes) -> None:
        self.code = Code(script)
        self.variables = Variables(self.code)
        self._constants, self._marks = Constants(self.variables), Marks(self.variables)
        self._guards = Guards(self._marks)
        strings = (
            string
            for string in self.code.nodes
            if not isinstance(self.code.parent.get(string), ast.JoinedStr)
        )
        patterns = [(node, pattern) for node in strings if (pattern := _pattern_of(node))]
        self._patterns = sorted(patterns, key=lambda pair: -len(pair[1].pattern))
        self._statements = by_line(node for node in self.code.nodes if isinstance(node, ast.stmt))
        self._calls = {function: by_line(calls) for function, calls in self.variables.calls.items()}
        # Many checks can share their names, or the parts of their conditions.
        self._holders = cache(
            lambda *names: {holder for name in names for holder in self.code.ancestors(name)}
        )
        self._text, self._unparsed = cache(self.code.text), cache(ast.unparse)
        self._found: dict[object, Condition] = {}

    def of(self, check: Check) -> Condition:
        """Return the condition of a check that this script printed, or of one of its `assert` statements."""
        if not check.is_printed:
            return self._of_assert(check.lines[-1])
        names = [node for node, pattern in self._patterns if pattern.match(check.name)]
        if (key := (check.lines, *names)) not in self._found:
            self._found[key] = self._find(check, names)
        return self._found[key]

    def _of_assert(self, line: int) -> Condition:
        """Return the condition of the `assert` statement on a line."""
        statement = next(node for node in self._statements[line] if isinstance(node, ast.Assert))
        inliner = Inliner(self._constants, [])
        tests = [inliner.inlined(statement.test, {})]
        written, meaning = inliner.written(self._text), inliner.written(self._unparsed)
        parts, can_vary = list(inliner.parts), self._can_vary(tests)
        return Condition(statement.lineno, tests, parts, [statement], written, meaning, can_vary)

    def _find(self, check: Check, names: list[ast.AST]) -> Condition:
        """Work out a check's condition. `names` are the string nodes that could have given it its name."""
        holders = self._holders(*names)
        statements = [self._statement_at(line, holders) for line in check.lines]
        line = next((candidate.lineno for candidate in statements if candidate in holders), check.line)
        calls = self._running(check.lines, holders)
        helpers = [function for function, call in calls.items() if {*names} & {*arguments_of(call)}]
        inliner = Inliner(self._constants, helpers)
        choice = self._marks.choice_in(statements[-1], calls) if statements else MarkChoice(set())
        is_bare, is_unknown = len(choice.marks) == 1, False
        tests = [] if is_bare else [inliner.inlined(*test) for test in choice.tests.items()]
        guards = [] if choice.marks else statements[-1:]

        if not is_bare and all(map(_is_passed_on, tests)) and (stored := next(self._beside(names), None)):
            inliner.parts.clear()
            tests, line = [inliner.inlined(stored, {})], stored.lineno
        elif not is_bare and not tests:
            tests = [inliner.inlined(statement, {}) for statement in statements[-1:]]
            is_unknown = True
        for statement in reversed(statements):
            if not is_unknown and not self._can_vary(tests):
                guard_tests = self._guards.around(statement, calls)
                guard_tests = guard_tests or (self._guards.before(statement, calls) if is_bare else {})
                tests += (inliner.inlined(*test) for test in guard_tests.items())
                guards += map(self.code.statement_of, guard_tests)
        written, meaning = inliner.written(self._text), inliner.written(self._unparsed)
        can_vary = is_unknown or self._can_vary(tests)
        return Condition(line, tests, list(inliner.parts), guards, written, meaning, can_vary)

    def _can_vary(self, tests: list[ast.AST]) -> bool:
        """Return whether the truth of any test depends on something that the script computes."""
        return COMPUTED in map(self._constants.truth, tests)

    def _statement_at(self, line: int, holders: set[ast.AST]) -> ast.stmt:
        """Return the statement on a line that most probably printed the check.

        Several statements can share a line, and the head of an `if` or a loop can print a check too.
        `holders` are the nodes that contain the check's name.
        """
        on_line = self._statements[line]
        simple = list(filter(is_simple, on_line)) or on_line[-1:] or self.code.tree.body
        return max(simple, key=lambda node: (node in holders, bool(self._marks.reported_by(node))))

    def _running(self, lines: tuple[int, ...], holders: set[ast.AST]) -> Calls:
        """Return the active call of each function, where the line numbers of a stack identify one."""
        running: Calls = {}
        for function, calls in self._calls.items():
            on_stack = list({call for line in lines[:-1] for call in calls.get(line, ())})
            if len(candidates := [call for call in on_stack if call in holders] or on_stack) == 1:
                running[function] = candidates[0]
        return running

    def _beside(self, names: list[ast.AST]) -> Iterator[ast.expr]:
        """Yield each boolean expression that is stored or passed next to one of these strings.

        A check that is printed later, or by another module, has its condition beside its name, as in
        `("name", x > 0)`.
        """
        for name in names:
            match holder := self.code.parent[name]:
                case ast.Tuple(row) | ast.List(row):
                    neighbours = row
                case ast.Call():
                    neighbours = arguments_of(holder)[:2]
                case ast.Dict(keys, values):
                    neighbours = [value for key, value in zip(keys, values, strict=True) if key is name]
                case ast.Subscript() if isinstance(assignment := self.code.parent[holder], ast.Assign):
                    neighbours = [assignment.value]
                case _:
                    continue
            for neighbour in neighbours:
                if is_yes_or_no(
                    (isinstance(neighbour, ast.Name) and self.variables.value(neighbour)) or neighbour
                ):
                    yield neighbour


def _is_passed_on(test: ast.AST) -> bool:
    """Return whether a test only reads a name, item or attribute that got its value elsewhere."""
    return isinstance(unwrapped(test), ast.Name | ast.Subscript | ast.Attribute)


def _pattern_of(node: ast.AST) -> re.Pattern[str] | None:
    """Return a regex for the start of the check names that a string or f-string can give, or None."""
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = [
        piece.value if isinstance(piece, ast.Constant) and isinstance(piece.value, str) else "\0"
        for piece in pieces
    ]
    text = " ".join(re.sub(r"^\s*\[(?:ok|\0)\]", "", "".join(texts)).split())
    if not re.search(r"\w", text) or len(text) > 500:
        return None
    first, *rest = map(re.escape, text.split("\0"))
    return re.compile(first + ("".join(f"(?>.*?{literal})" for literal in rest) or r"(?!\w)"))
