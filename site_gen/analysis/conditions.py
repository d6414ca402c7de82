"""The condition of a check, found from its name and from the lines that were running when it was printed."""

import ast
import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from site_gen.analysis.code import Code, Function, arguments_of, is_simple_statement, nodes_by_line
from site_gen.analysis.constants import COMPUTED, Constants
from site_gen.analysis.guards import GuardFinder
from site_gen.analysis.inliner import Inliner, is_boolean_expression, strip_boolean_wrappers
from site_gen.analysis.marks import MarkChoice, MarkFinder
from site_gen.analysis.variables import RunningCalls, Variables
from site_gen.run.checks import Check
from site_gen.run.worker.recording.asserts import asserted_expression, asserts_in

PLACEHOLDER = "\0"  # In the text of an f-string, this stands for a computed part.
# This matches the mark that starts a printed line: "[ok]", or a computed one, as in f"[{mark}] sum".
LEADING_MARK = re.compile(rf"^\s*\[(?:ok|{PLACEHOLDER})\]")
WORD_CHARACTER = re.compile(r"\w")  # This matches a letter, digit or underscore, such as "a".
MAX_NAME_LENGTH = 500  # A longer string is not taken for the name of a check.


@dataclass(frozen=True, eq=False)
class Condition:
    """The code that decides whether a check passes."""

    line: int | None  # The line that states the check, or None if another program printed it.
    tests: list[ast.AST]  # The expressions that all have to hold, with a helper's parameters filled in.
    parts: list[ast.AST]  # The nodes of the script that the tests were put together from.
    guards: list[ast.stmt]  # The statements that can end the run in place of printing `[FAIL]`.
    source: str  # The condition as the script spells it.
    normalized_source: (
        str  # The unparsed condition, which stays the same when only spaces and comments change.
    )
    can_vary: bool  # Whether the outcome may depend on something that the script computes.


@dataclass
class _ConditionDraft:
    """A condition whose tests are still being collected."""

    line: int | None
    inliner: Inliner
    tests: list[ast.AST] = field(default_factory=list)
    # These statements can report a failure by ending the run, in place of printing `[FAIL]`.
    run_ending_statements: list[ast.stmt] = field(default_factory=list)

    def add_test(self, test: ast.AST, running_calls: RunningCalls) -> None:
        """Add a test with its names inlined.

        `running_calls` tell which arguments its parameters stand for.
        """
        self.tests.append(self.inliner.inline(test, running_calls))


class _StringLiteral(NamedTuple):
    """A string or f-string of the script that could name a check."""

    node: ast.AST
    name_regex: re.Pattern[str]  # This matches the start of each name that the string can give.


class _CheckOrigin(NamedTuple):
    """Where in the script a printed check came from."""

    line: int | None  # The line that states the check.
    name_strings: list[ast.AST]  # The strings and f-strings that match the check's name.
    running_statements: list[ast.stmt]  # The outermost comes first. A check of another program has none.
    running_calls: RunningCalls

    @property
    def printing_statement(self) -> ast.stmt | None:
        """The innermost running statement, or None if another program printed the check."""
        return self.running_statements[-1] if self.running_statements else None


class Conditions:
    """A finder for the conditions of the checks that one script prints."""

    def __init__(self, script: bytes) -> None:
        """Parse a script, and index its variables, statements and calls."""
        self.code = Code(script)
        self.variables = Variables(self.code)
        self._constants = Constants(self.variables)
        self._mark_finder = MarkFinder(self.variables)
        self._guard_finder = GuardFinder(self._mark_finder)

        statements = [node for node in self.code.nodes if isinstance(node, ast.stmt)]
        self._statements_by_line = nodes_by_line(statements)
        self._calls_by_function_and_line = {
            function: nodes_by_line(calls) for function, calls in self.variables.calls_by_function.items()
        }

        # These are cached, since many checks can share their names, or the parts of their conditions.
        self._cached_ancestors_of_literals = cache(self._ancestors_of_literals)
        self._cached_source_text = cache(self.code.text)
        self._cached_unparse = cache(ast.unparse)
        self._cached_conditions: dict[object, Condition] = {}  # The results of `condition_of`.

    def condition_of(self, check: Check) -> Condition:
        """Return the condition of a check that this script printed, or of one of its `assert` statements."""
        if not check.is_printed:
            innermost_line = check.lines[-1]
            return self._condition_of_assert(innermost_line)
        # These are the strings that can have given the check its name, as `f"step {n}"` gives "step 1".
        name_strings = self._strings_matching(check.name)
        # The checks "step 1" and "step 2" of a loop have the same lines and strings, and share a condition.
        cache_key = (check.lines, *name_strings)
        if cache_key not in self._cached_conditions:
            origin = self._origin_of(check, name_strings)
            self._cached_conditions[cache_key] = self._condition_of_printed_check(origin)
        return self._cached_conditions[cache_key]

    def _strings_matching(self, check_name: str) -> list[ast.AST]:
        """Return the script's strings and f-strings that match a name, as `f"step {n}"` matches "step 1"."""
        return [literal.node for literal in self._string_literals if literal.name_regex.match(check_name)]

    @cached_property
    def _string_literals(self) -> list[_StringLiteral]:
        """Each string that could name a check. Those with the longest, most specific regexes come first."""
        candidates = []
        for node in self.code.nodes:
            is_part_of_f_string = isinstance(self.code.parent.get(node), ast.JoinedStr)
            if is_part_of_f_string:
                continue
            regex = _name_pattern_of(node)
            if regex:
                candidates.append(_StringLiteral(node, regex))
        return sorted(candidates, key=lambda candidate: len(candidate.name_regex.pattern), reverse=True)

    def _ancestors_of_literals(self, *literals: ast.AST) -> set[ast.AST]:
        """Return all nodes that contain one of these strings."""
        containing_nodes: set[ast.AST] = set()
        for literal in literals:
            containing_nodes.update(self.code.ancestors(literal))
        return containing_nodes

    @cached_property
    def _assert_statements(self) -> set[ast.stmt]:
        return set(asserts_in(self.code.tree))

    def _condition_of_assert(self, line: int) -> Condition:
        """Return the condition of the first `assert` statement on a line."""
        asserts_on_line = [node for node in self._statements_by_line[line] if node in self._assert_statements]
        statement = asserts_on_line[0]
        draft = _ConditionDraft(statement.lineno, Inliner(self._constants), run_ending_statements=[statement])
        draft.add_test(asserted_expression(statement), running_calls={})
        return self._make_condition(draft, can_vary=self._can_vary(draft.tests))

    def _origin_of(self, check: Check, name_strings: list[ast.AST]) -> _CheckOrigin:
        """Return the statements and calls that were on the call stack when a check was printed.

        `check.lines` has only a line number for each frame, and a line can hold several statements or calls.
        Of those, we prefer the one that contains the check's name, which is one of the `name_strings`.
        """
        nodes_containing_name = self._cached_ancestors_of_literals(*name_strings)
        running_statements = [self._statement_at(line, nodes_containing_name) for line in check.lines]
        return _CheckOrigin(
            line=_line_naming_check(check, running_statements, nodes_containing_name),
            name_strings=name_strings,
            running_statements=running_statements,
            running_calls=self._running_calls_at(check.lines, nodes_containing_name),
        )

    def _condition_of_printed_check(self, origin: _CheckOrigin) -> Condition:
        """Return the condition of a check that was printed with one of the marks `[ok]` and `[FAIL]`."""
        mark_choice = self._mark_choice_of(origin)
        always_prints_same_mark = len(mark_choice.marks) == 1
        if always_prints_same_mark:
            return self._condition_of_fixed_mark(origin)
        return self._condition_of_computed_mark(mark_choice, origin)

    def _condition_of_fixed_mark(self, origin: _CheckOrigin) -> Condition:
        """Return the condition of a check whose statement always prints the same mark.

        `print("[ok] sum")` tests nothing itself, so its condition is what the script must pass to reach it.
        In `assert x > 0; print("[ok] sum")`, that is the earlier assertion's `x > 0`.
        """
        draft = self._empty_draft(origin)
        self._add_guarding_tests(draft, origin, include_earlier_assertions=True)
        return self._make_condition(draft, can_vary=self._can_vary(draft.tests))

    def _condition_of_computed_mark(self, mark_choice: MarkChoice, origin: _CheckOrigin) -> Condition:
        """Return the condition of a check that computes whether it prints `[ok]` or `[FAIL]`.

        The condition of `print("[ok]" if x > 0 else "[FAIL]")` is `x > 0`. In `helpers.check("sum", x > 0)`,
        the mark is computed by code outside the script, so `mark_choice.marks` is empty.
        """
        draft = self._draft_from_mark_choice(mark_choice, origin)  # A draft is an unfinished condition.

        is_mark_from_outside_script = not mark_choice.marks
        if is_mark_from_outside_script and origin.printing_statement:
            # The outside code may report a failure by raising an error. The condition lists the statement,
            # so that such an error can be recognized as a failure of this check.
            draft.run_ending_statements.append(origin.printing_statement)

        if not draft.tests:
            return self._make_unknown_condition(draft, origin)
        # If the tests so far are constant, the real test may be that of an `if` around the check.
        self._add_guarding_tests(draft, origin, include_earlier_assertions=False)
        return self._make_condition(draft, can_vary=self._can_vary(draft.tests))

    def _empty_draft(self, origin: _CheckOrigin) -> _ConditionDraft:
        """Return a draft for the condition of a printed check, with no tests yet."""
        inliner = Inliner(self._constants, check_helpers=_check_helpers_of(origin))
        return _ConditionDraft(origin.line, inliner)

    def _mark_choice_of(self, origin: _CheckOrigin) -> MarkChoice:
        """Return the marks that a check's statement can print, and the tests that choose between them."""
        if not origin.printing_statement:
            return MarkChoice(marks=set())
        return self._mark_finder.choice_in(origin.printing_statement, origin.running_calls)

    def _make_unknown_condition(self, draft: _ConditionDraft, origin: _CheckOrigin) -> Condition:
        """Finish a draft for which no test was found, using the whole printing statement as its test.

        Since we cannot show that such a check is constant, we assume that it can vary.
        """
        if origin.printing_statement:
            draft.add_test(origin.printing_statement, running_calls={})
        return self._make_condition(draft, can_vary=True)

    def _draft_from_mark_choice(self, choice: MarkChoice, origin: _CheckOrigin) -> _ConditionDraft:
        """Return an unfinished condition with the tests that choose between `[ok]` and `[FAIL]` for a check.

        For `print("[ok]" if x > 0 else "[FAIL]")`, that is `x > 0`. `origin` is where the check was printed.
        """
        draft = self._empty_draft(origin)
        for test, running_calls in choice.running_calls_by_test.items():
            draft.add_test(test, running_calls)

        # In `for name, ok in [("sum", x > 0)]: check(name, ok)`, the test `ok` only reads a stored outcome.
        # The real test is the `x > 0` that stands beside the check's name.
        if all(_reads_stored_outcome(test) for test in draft.tests):
            test_beside_name = self._boolean_beside(origin.name_strings)
            if test_beside_name:
                return self._draft_from_test_beside_name(test_beside_name, origin)
        return draft

    def _draft_from_test_beside_name(self, test: ast.expr, origin: _CheckOrigin) -> _ConditionDraft:
        """Return an unfinished condition whose only test is the `x > 0` of a pair like `("sum", x > 0)`."""
        draft = self._empty_draft(origin)
        draft.line = test.lineno  # The script states the check here, even if another line prints it.
        # The test may have run long before the check was printed, so its call stack is unknown.
        draft.add_test(test, running_calls={})
        return draft

    def _add_guarding_tests(
        self, draft: _ConditionDraft, origin: _CheckOrigin, include_earlier_assertions: bool
    ) -> None:
        """Add the tests that a script must pass to reach a check, until the draft has one that can vary.

        In `if x > 0: print("[ok] sum")`, whose `else` raises an error, the test is `x > 0`. The search starts
        at the statement that prints the check, and goes up the call stack.
        """
        call_stack_from_innermost = reversed(origin.running_statements)
        for statement in call_stack_from_innermost:
            if self._can_vary(draft.tests):
                return
            calls_by_test = self._guard_finder.tests_around(statement, origin.running_calls)
            if not calls_by_test and include_earlier_assertions:
                calls_by_test = self._guard_finder.tests_before(statement, origin.running_calls)
            # A test can stand inside a helper function, so each comes with the calls that lead to it. Those
            # calls supply the arguments for the parameters in the test.
            for test, calls_leading_to_test in calls_by_test.items():
                draft.add_test(test, calls_leading_to_test)
                # If this test fails, its statement may end the run before the check is printed.
                draft.run_ending_statements.append(self.code.statement_of(test))

    def _make_condition(self, draft: _ConditionDraft, can_vary: bool) -> Condition:
        """Return the finished condition of a draft, with its text."""
        return Condition(
            line=draft.line,
            tests=draft.tests,
            parts=draft.inliner.parts(),
            guards=draft.run_ending_statements,
            source=draft.inliner.join_parts(text_of_part=self._cached_source_text),
            normalized_source=draft.inliner.join_parts(text_of_part=self._cached_unparse),
            can_vary=can_vary,
        )

    def _can_vary(self, tests: list[ast.AST]) -> bool:
        """Return whether the truth of any test depends on something that the script computes."""
        return any(self._constants.truth(test) is COMPUTED for test in tests)

    def _statement_at(self, line: int, nodes_containing_name: set[ast.AST]) -> ast.stmt:
        """Return the statement that most probably printed a check, of those that share a line."""

        def likelihood(statement: ast.stmt) -> tuple[bool, bool]:
            """Rank a statement first by whether it has the check's name, then by whether it prints a mark."""
            contains_name = statement in nodes_containing_name
            can_print_mark = bool(self._mark_finder.printable_by(statement))
            return contains_name, can_print_mark

        return max(self._candidate_statements_at(line), key=likelihood)

    def _candidate_statements_at(self, line: int) -> list[ast.stmt]:
        """Return the statements that may have been running when Python reported a line."""
        statements_on_line = self._statements_by_line[line]
        if not statements_on_line:
            return self.code.tree.body  # The line tells us nothing, so any top-level statement is possible.
        simple_statements = [statement for statement in statements_on_line if is_simple_statement(statement)]
        if simple_statements:
            return simple_statements
        # The line is the head of a compound statement, as in `if check("sum", ok):`.
        innermost_statement = statements_on_line[-1]
        return [innermost_statement]

    def _running_calls_at(
        self, stack_lines: tuple[int, ...], nodes_containing_name: set[ast.AST]
    ) -> RunningCalls:
        """Return the call of each function that was running when a check was printed.

        A line such as `check("sum", a); check("mean", b)` calls one function twice. We then take the call
        whose source spells out the check's name. If that leaves a doubt, the function is left out.
        """
        calling_lines = stack_lines[:-1]  # The innermost line prints the check itself.
        running_calls: RunningCalls = {}
        for function, calls_by_line in self._calls_by_function_and_line.items():
            calls_on_stack: set[ast.Call] = set()
            for line in calling_lines:
                calls_on_stack.update(calls_by_line.get(line, ()))
            calls_spelling_name = calls_on_stack.intersection(nodes_containing_name)
            if len(calls_spelling_name) == 1:
                running_calls[function] = calls_spelling_name.pop()
            elif len(calls_on_stack) == 1:
                running_calls[function] = calls_on_stack.pop()
        return running_calls

    def _boolean_beside(self, name_strings: list[ast.AST]) -> ast.expr | None:
        """Return the first boolean expression that is stored or passed next to one of these strings, or None.

        A check that is printed later, or by another module, has its condition beside its name, as in
        `("name", x > 0)`.
        """
        for literal in name_strings:
            for neighbour in self._neighbours_of(literal):
                value = neighbour
                if isinstance(neighbour, ast.Name):
                    value = self.variables.assigned_value(neighbour) or neighbour
                if is_boolean_expression(value):
                    return neighbour
        return None

    def _neighbours_of(self, literal: ast.AST) -> list[ast.expr]:
        """Return the expressions that stand beside a check's name, where its condition may be."""
        parent = self.code.parent[literal]
        match parent:
            case ast.Tuple(elts=items) | ast.List(elts=items):  # `("name", x > 0)`
                return items
            case ast.Call():  # `check("name", x > 0)` or `check(x > 0, "name")`
                return arguments_of(parent)[:2]  # The name and the condition are the first two arguments.
            case ast.Dict(keys, values):  # `{"name": x > 0}`
                return [value for key, value in zip(keys, values, strict=True) if key is literal]
            case ast.Subscript():  # `results["name"] = x > 0`
                statement = self.code.parent[parent]
                if isinstance(statement, ast.Assign):
                    return [statement.value]
        return []


def _line_naming_check(
    check: Check, running_statements: list[ast.stmt], nodes_containing_name: set[ast.AST]
) -> int | None:
    """Return the line of the first running statement that spells out a check's name, or else `check.line`."""
    for statement in running_statements:
        if statement in nodes_containing_name:
            return statement.lineno
    return check.line


def _check_helpers_of(origin: _CheckOrigin) -> list[Function]:
    """Return the running functions that were passed a check's name, as `verify` is in `verify("sum", ok)`."""
    helpers = []
    for function, call in origin.running_calls.items():
        argument_nodes = arguments_of(call)
        if any(node in origin.name_strings for node in argument_nodes):
            helpers.append(function)
    return helpers


def _reads_stored_outcome(test: ast.AST) -> bool:
    """Return whether a test only reads an outcome, as `ok` and `not results[name]` do, but not `x > 0`."""
    return isinstance(strip_boolean_wrappers(test), ast.Name | ast.Subscript | ast.Attribute)


def _name_pattern_of(node: ast.AST) -> re.Pattern[str] | None:
    """Return a regex for the start of the check names that a string or f-string can give, or else None.

    The regex for `f"[ok] step {n} converges"` matches "step 3 converges".
    """
    text = LEADING_MARK.sub("", _text_with_placeholders(node))
    name = " ".join(text.split())
    if not WORD_CHARACTER.search(name) or len(name) > MAX_NAME_LENGTH:
        return None
    if PLACEHOLDER not in name:
        return re.compile(re.escape(name) + r"(?!\w)")  # The string "sum" must not match the name "summary".

    first_piece, *pieces_after_placeholders = name.split(PLACEHOLDER)
    pattern = re.escape(first_piece)
    for piece in pieces_after_placeholders:
        # `.*?` matches the placeholder's text, and the atomic group `(?>...)` prevents slow backtracking.
        pattern += f"(?>.*?{re.escape(piece)})"
    return re.compile(pattern)


def _text_with_placeholders(node: ast.AST) -> str:
    """Return the text of a string or f-string, with PLACEHOLDER for each computed part or any other node."""
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    text = ""
    for piece in pieces:
        if isinstance(piece, ast.Constant) and isinstance(piece.value, str):
            text += piece.value
        else:
            text += PLACEHOLDER
    return text
