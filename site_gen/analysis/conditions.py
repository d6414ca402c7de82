"""The condition of a check, found from its name and from the lines that were running when it was printed."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from site_gen.analysis.code import Code, arguments_of, by_line, is_simple
from site_gen.analysis.constants import COMPUTED, Constants
from site_gen.analysis.guards import Guards
from site_gen.analysis.inliner import Inliner, is_yes_or_no, unwrapped
from site_gen.analysis.marks import MarkChoice, Marks
from site_gen.analysis.variables import Calls, Variables
from site_gen.run.checks import Check
from site_gen.run.worker.recording.asserts import asserts_in, condition_of


@dataclass(frozen=True, eq=False)
class Condition:
    """The code that decides whether a check passes."""

    line: int | None  # The line that states the check, or None if another program printed it.
    tests: list[ast.AST]  # The expressions that all have to hold, with a helper's parameters filled in.
    parts: list[ast.AST]  # The nodes of the script that the tests were put together from.
    guards: list[ast.stmt]  # The statements that can end the run in place of printing `[FAIL]`.
    source: str  # The condition as the script spells it.
    meaning: str  # The unparsed condition, which stays the same when only spaces and comments change.
    can_vary: bool  # Whether the outcome may depend on something that the script computes.


class Conditions:
    """A finder for the conditions of the checks that one script prints."""

    def __init__(self, script: bytes) -> None:
        self.code = Code(script)
        self.variables = Variables(self.code)
        self._constants = Constants(self.variables)
        self._marks = Marks(self.variables)
        self._guards = Guards(self._marks)
        self._statements = by_line(node for node in self.code.nodes if isinstance(node, ast.stmt))
        self._calls = {function: by_line(calls) for function, calls in self.variables.calls.items()}
        # Many checks can share their names, or the parts of their conditions.
        self._holders = cache(self._find_holders)
        self._text = cache(self.code.text)
        self._unparsed = cache(ast.unparse)
        self._found: dict[object, Condition] = {}

    def of(self, check: Check) -> Condition:
        """Return the condition of a check that this script printed, or of one of its `assert` statements."""
        if not check.is_printed:
            return self._of_assert(check.lines[-1])
        names = [node for node, pattern in self._patterns if pattern.match(check.name)]
        key = (check.lines, *names)
        if key not in self._found:
            self._found[key] = self._find(check, names)
        return self._found[key]

    @cached_property
    def _patterns(self) -> list[tuple[ast.AST, re.Pattern[str]]]:
        """Each string that could name a check, with a pattern for such names. The longest come first."""
        patterns: dict[ast.AST, re.Pattern[str]] = {}
        for node in self.code.nodes:
            is_part_of_f_string = isinstance(self.code.parent.get(node), ast.JoinedStr)
            if is_part_of_f_string:
                continue
            pattern = _pattern_of(node)
            if pattern:
                patterns[node] = pattern
        longest_first = sorted(patterns, key=lambda node: len(patterns[node].pattern), reverse=True)
        return [(node, patterns[node]) for node in longest_first]

    def _find_holders(self, *names: ast.AST) -> set[ast.AST]:
        """Return all nodes that contain one of these strings."""
        holders: set[ast.AST] = set()
        for name in names:
            holders.update(self.code.ancestors(name))
        return holders

    @cached_property
    def _asserts(self) -> set[ast.stmt]:
        return set(asserts_in(self.code.tree))

    def _of_assert(self, line: int) -> Condition:
        """Return the condition of the `assert` statement on a line."""
        statement = next(node for node in self._statements[line] if node in self._asserts)
        inliner = Inliner(self._constants, [])
        tests = [inliner.inlined(condition_of(statement), {})]
        return self._condition(statement.lineno, tests, inliner, [statement], self._can_vary(tests))

    def _find(self, check: Check, names: list[ast.AST]) -> Condition:
        """Work out a check's condition. `names` are the string nodes that could have given it its name."""
        holders = self._holders(*names)
        statements = [self._statement_at(line, holders) for line in check.lines]
        line = next((statement.lineno for statement in statements if statement in holders), check.line)
        calls = self._running(check.lines, holders)
        # A function that is passed the check's name is a helper for printing checks.
        helpers = [
            function for function, call in calls.items() if set(names).intersection(arguments_of(call))
        ]
        inliner = Inliner(self._constants, helpers)
        choice = self._marks.choice_in(statements[-1], calls) if statements else MarkChoice(set())
        printing = statements[-1:]  # This is empty if another program printed the check.
        guards = [] if choice.marks else list(printing)

        tests: list[ast.AST] = []
        prints_one_mark = len(choice.marks) == 1
        if not prints_one_mark:
            tests = [inliner.inlined(test, test_calls) for test, test_calls in choice.tests.items()]
            only_passes_on = all(map(_is_passed_on, tests))
            stored = next(self._beside(names), None) if only_passes_on else None
            if stored:
                inliner.parts.clear()
                tests = [inliner.inlined(stored, {})]
                line = stored.lineno
            elif not tests:  # We cannot tell what chooses the mark, so the whole statement is the condition.
                tests = [inliner.inlined(statement, {}) for statement in printing]
                return self._condition(line, tests, inliner, guards, can_vary=True)

        # While the tests cannot fail, the condition may lie in the guards, from the innermost call outwards.
        for statement in reversed(statements):
            if self._can_vary(tests):
                break
            guard_tests = self._guards.around(statement, calls)
            if not guard_tests and prints_one_mark:
                guard_tests = self._guards.before(statement, calls)
            for test, test_calls in guard_tests.items():
                tests.append(inliner.inlined(test, test_calls))
                guards.append(self.code.statement_of(test))
        return self._condition(line, tests, inliner, guards, self._can_vary(tests))

    def _condition(
        self, line: int | None, tests: list[ast.AST], inliner: Inliner, guards: list[ast.stmt], can_vary: bool
    ) -> Condition:
        """Return the condition that is made of these tests, which `inliner` has put together."""
        source = inliner.as_text(self._text)
        meaning = inliner.as_text(self._unparsed)
        return Condition(line, tests, list(inliner.parts), guards, source, meaning, can_vary)

    def _can_vary(self, tests: list[ast.AST]) -> bool:
        """Return whether the truth of any test depends on something that the script computes."""
        return COMPUTED in map(self._constants.truth, tests)

    def _statement_at(self, line: int, holders: set[ast.AST]) -> ast.stmt:
        """Return the statement on a line that most probably printed the check.

        Several statements can share a line, and the head of an `if` or a loop can print a check too.
        `holders` are the nodes that contain the check's name.
        """
        on_line = self._statements[line]
        candidates = list(filter(is_simple, on_line)) or on_line[-1:] or self.code.tree.body

        def likelihood(statement: ast.stmt) -> tuple[bool, bool]:
            return statement in holders, bool(self._marks.reported_by(statement))

        return max(candidates, key=likelihood)

    def _running(self, lines: tuple[int, ...], holders: set[ast.AST]) -> Calls:
        """Return the active call of each function, where the line numbers of a stack identify one."""
        running: Calls = {}
        for function, calls_by_line in self._calls.items():
            on_stack: set[ast.Call] = set()
            for line in lines[:-1]:
                on_stack.update(calls_by_line.get(line, ()))
            candidates = on_stack.intersection(holders) or on_stack
            if len(candidates) == 1:
                running[function] = candidates.pop()
        return running

    def _beside(self, names: list[ast.AST]) -> Iterator[ast.expr]:
        """Yield each boolean expression that is stored or passed next to one of these strings.

        A check that is printed later, or by another module, has its condition beside its name, as in
        `("name", x > 0)`.
        """
        for name in names:
            for neighbour in self._neighbours_of(name):
                assigned = self.variables.value(neighbour) if isinstance(neighbour, ast.Name) else None
                if is_yes_or_no(assigned or neighbour):
                    yield neighbour

    def _neighbours_of(self, string: ast.AST) -> list[ast.expr]:
        """Return the expressions in a string's tuple, list or call, or the value that it is the key of."""
        holder = self.code.parent[string]
        match holder:
            case ast.Tuple(row) | ast.List(row):
                return row
            case ast.Call():
                return arguments_of(holder)[:2]
            case ast.Dict(keys, values):
                return [value for key, value in zip(keys, values, strict=True) if key is string]
            case ast.Subscript():
                assignment = self.code.parent[holder]
                return [assignment.value] if isinstance(assignment, ast.Assign) else []
        return []


def _is_passed_on(test: ast.AST) -> bool:
    """Return whether a test only reads a name, item or attribute that got its value elsewhere."""
    return isinstance(unwrapped(test), ast.Name | ast.Subscript | ast.Attribute)


def _pattern_of(node: ast.AST) -> re.Pattern[str] | None:
    """Return a regex for the start of the check names that a string or f-string can give, or None."""
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    text = ""
    for piece in pieces:
        is_string = isinstance(piece, ast.Constant) and isinstance(piece.value, str)
        text += ast.literal_eval(piece) if is_string else "\0"  # A NUL stands for a computed part.
    without_mark = re.sub(r"^\s*\[(?:ok|\0)\]", "", text)
    name = " ".join(without_mark.split())
    if not re.search(r"\w", name) or len(name) > 500:
        return None
    first, *later = map(re.escape, name.split("\0"))
    if not later:
        return re.compile(first + r"(?!\w)")
    return re.compile(first + "".join(f"(?>.*?{literal})" for literal in later))
