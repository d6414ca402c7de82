"""The condition of a check, found from its name and from the lines that were running when it was printed."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from site_gen.audit.analysis.code import Code, arguments_of, by_line, is_simple
from site_gen.audit.analysis.constants import COMPUTED, Constants
from site_gen.audit.analysis.guards import Guards
from site_gen.audit.analysis.inliner import Inliner, is_yes_or_no, unwrapped
from site_gen.audit.analysis.marks import MarkChoice, Marks
from site_gen.audit.analysis.variables import Calls, Variables
from site_gen.run.checks import Check


@dataclass(frozen=True, eq=False)
class Condition:
    line: int | None  # This line states the check. There is none if another program printed it.
    tests: list[ast.AST]  # All of these have to hold. A helper's parameters are filled in.
    parts: list[ast.AST]  # The tests were put together from these nodes of the script.
    guards: list[ast.stmt]  # These statements can end the run in place of printing `[FAIL]`.
    written: str
    meaning: str  # This stays the same when only spaces and comments change.
    can_vary: bool


class Conditions:
    def __init__(self, script: bytes) -> None:
        self.code = Code(script)
        self.variables = Variables(self.code)
        self._constants, self._marks = Constants(self.variables), Marks(self.variables)
        self._guards = Guards(self._marks)
        strings = (x for x in self.code.nodes if not isinstance(self.code.parent.get(x), ast.JoinedStr))
        patterns = [(node, pattern) for node in strings if (pattern := _pattern_of(node))]
        self._patterns = sorted(patterns, key=lambda pair: -len(pair[1].pattern))
        self._statements = by_line(node for node in self.code.nodes if isinstance(node, ast.stmt))
        self._calls = {function: by_line(calls) for function, calls in self.variables.calls.items()}
        # Many checks can share their names, or the parts of their conditions.
        self._holders = cache(lambda *names: {holder for name in names for holder in self.code.above(name)})
        self._text, self._unparsed = cache(self.code.text), cache(ast.unparse)
        self._found: dict[object, Condition] = {}

    def of(self, check: Check) -> Condition:
        names = [node for node, pattern in self._patterns if pattern.match(check.name)]
        if (key := (check.lines, *names)) not in self._found:
            self._found[key] = self._find(check, names)
        return self._found[key]

    def _find(self, check: Check, names: list[ast.AST]) -> Condition:
        """`names` are the strings in the script that could have given the check its name."""
        holders = self._holders(*names)
        statements = [self._statement_at(line, holders) for line in check.lines]
        line = next((each.lineno for each in statements if each in holders), check.line)
        calls = self._running(check.lines, holders)
        helpers = [function for function, call in calls.items() if {*names} & {*arguments_of(call)}]
        inliner = Inliner(self._constants, helpers)
        choice = self._marks.choice_in(statements[-1], calls) if statements else MarkChoice(set())
        is_bare, is_unknown = len(choice.marks) == 1, False
        tests = [] if is_bare else [inliner.filled(*test) for test in choice.tests.items()]
        guards = [] if choice.marks else statements[-1:]

        if not is_bare and all(map(_is_passed_on, tests)) and (stored := next(self._beside(names), None)):
            inliner.parts.clear()
            tests, line = [inliner.filled(stored, {})], stored.lineno
        elif not is_bare and not tests:
            tests = [inliner.filled(statement, {}) for statement in statements[-1:]]
            is_unknown = True
        for statement in reversed(statements):
            if not is_unknown and not self._can_vary(tests):
                found = self._guards.around(statement, calls)
                found = found or (self._guards.before(statement, calls) if is_bare else {})
                tests += (inliner.filled(*test) for test in found.items())
                guards += map(self.code.statement_of, found)
        written, meaning = inliner.written(self._text), inliner.written(self._unparsed)
        can_vary = is_unknown or self._can_vary(tests)
        return Condition(line, tests, list(inliner.parts), guards, written, meaning, can_vary)

    def _can_vary(self, tests: list[ast.AST]) -> bool:
        return COMPUTED in map(self._constants.truth, tests)

    def _statement_at(self, line: int, holders: set[ast.AST]) -> ast.stmt:
        """Several can share a line, and the head of an `if` or a loop can print a check too."""
        found = self._statements[line]
        simple = list(filter(is_simple, found)) or found[-1:] or self.code.tree.body
        return max(simple, key=lambda node: (node in holders, bool(self._marks.reported_by(node))))

    def _running(self, lines: tuple[int, ...], holders: set[ast.AST]) -> Calls:
        running: Calls = {}
        for function, calls in self._calls.items():
            on_stack = list({call for line in lines[:-1] for call in calls.get(line, ())})
            if len(found := [call for call in on_stack if call in holders] or on_stack) == 1:
                running[function] = found[0]
        return running

    def _beside(self, names: list[ast.AST]) -> Iterator[ast.expr]:
        """A condition that is printed later, or by another module, stands beside the check's name."""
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
            for each in neighbours:
                if is_yes_or_no((isinstance(each, ast.Name) and self.variables.value(each)) or each):
                    yield each


def _is_passed_on(test: ast.AST) -> bool:
    return isinstance(unwrapped(test), ast.Name | ast.Subscript | ast.Attribute)


def _pattern_of(node: ast.AST) -> re.Pattern[str] | None:
    """What a check's name starts with if it comes from this string, whose fields can hold anything."""
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = [x.value if isinstance(x, ast.Constant) and isinstance(x.value, str) else "\0" for x in pieces]
    text = " ".join(re.sub(r"^\s*\[(?:ok|\0)\]", "", "".join(texts)).split())
    if not re.search(r"\w", text) or len(text) > 500:
        return None
    first, *rest = map(re.escape, text.split("\0"))
    return re.compile(first + ("".join(f"(?>.*?{each})" for each in rest) or r"(?!\w)"))
