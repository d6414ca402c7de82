"""The condition of a check, found from its name and from the lines that were running when it was printed."""

import ast
import re
from dataclasses import dataclass, field
from functools import cache, cached_property

from site_gen.analysis.code import Code, Function, arguments_of, is_simple_statement, nodes_by_line
from site_gen.analysis.constants import COMPUTED, Constants
from site_gen.analysis.guards import Guards
from site_gen.analysis.inliner import Inliner, is_boolean_expression, strip_boolean_wrappers
from site_gen.analysis.marks import MarkChoice, Marks
from site_gen.analysis.variables import ActiveCalls, Variables
from site_gen.run.checks import Check
from site_gen.run.worker.recording.asserts import asserts_in, condition_of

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
    guards: list[ast.stmt] = field(default_factory=list)

    def add_test(self, test: ast.AST, calls: ActiveCalls) -> None:
        """Add a test with its names inlined. `calls` are the calls that are running where it stands."""
        self.tests.append(self.inliner.inline(test, calls))

    def clear_tests(self) -> None:
        """Forget the tests so far, and the nodes that they were put together from."""
        self.tests.clear()
        self.inliner.parts.clear()


class Conditions:
    """A finder for the conditions of the checks that one script prints."""

    def __init__(self, script: bytes) -> None:
        """Parse a script, and index its variables, statements and calls."""
        self.code = Code(script)
        self.variables = Variables(self.code)
        self._constants = Constants(self.variables)
        self._marks = Marks(self.variables)
        self._guards = Guards(self._marks)

        statements = [node for node in self.code.nodes if isinstance(node, ast.stmt)]
        self._statements_by_line = nodes_by_line(statements)
        self._calls_by_function_and_line = {
            function: nodes_by_line(calls) for function, calls in self.variables.calls_by_function.items()
        }

        # These are cached, since many checks can share their names, or the parts of their conditions.
        self._nodes_containing = cache(self._find_nodes_containing)
        self._source_of = cache(self.code.text)
        self._unparse = cache(ast.unparse)
        self._cached_conditions: dict[object, Condition] = {}

    def condition_of(self, check: Check) -> Condition:
        """Return the condition of a check that this script printed, or of one of its `assert` statements."""
        if not check.is_printed:
            innermost_line = check.lines[-1]
            return self._condition_of_assert(innermost_line)
        name_strings = [string for string, pattern in self._name_patterns if pattern.match(check.name)]
        cache_key = (check.lines, *name_strings)
        if cache_key not in self._cached_conditions:
            self._cached_conditions[cache_key] = self._find_condition(check, name_strings)
        return self._cached_conditions[cache_key]

    @cached_property
    def _name_patterns(self) -> list[tuple[ast.AST, re.Pattern[str]]]:
        """Each string that could name a check, with a regex for such names. The longest come first."""
        regex_by_string: dict[ast.AST, re.Pattern[str]] = {}
        for node in self.code.nodes:
            is_part_of_f_string = isinstance(self.code.parent.get(node), ast.JoinedStr)
            if is_part_of_f_string:
                continue
            regex = _name_pattern_of(node)
            if regex:
                regex_by_string[node] = regex
        patterns = list(regex_by_string.items())
        patterns.sort(key=_regex_length, reverse=True)
        return patterns

    def _find_nodes_containing(self, *strings: ast.AST) -> set[ast.AST]:
        """Return all nodes that contain one of these strings."""
        containing_nodes: set[ast.AST] = set()
        for string in strings:
            containing_nodes.update(self.code.ancestors(string))
        return containing_nodes

    @cached_property
    def _assert_statements(self) -> set[ast.stmt]:
        return set(asserts_in(self.code.tree))

    def _condition_of_assert(self, line: int) -> Condition:
        """Return the condition of the `assert` statement on a line."""
        asserts_on_line = [node for node in self._statements_by_line[line] if node in self._assert_statements]
        statement = asserts_on_line[0]
        draft = _ConditionDraft(statement.lineno, Inliner(self._constants, helpers=[]), guards=[statement])
        draft.add_test(condition_of(statement), calls={})
        return self._make_condition(draft, can_vary=self._can_vary(draft.tests))

    def _find_condition(self, check: Check, name_strings: list[ast.AST]) -> Condition:
        """Return a printed check's condition. `name_strings` are the strings that could have named it.

        The condition is what chooses between `[ok]` and `[FAIL]`, or a boolean that stands beside the name.
        If that cannot fail, the assertions and branches that guard the printing are added.
        """
        nodes_with_name = self._nodes_containing(*name_strings)
        # These statements were running, from the outermost inwards. None were if another program printed.
        stack = [self._statement_at(line, nodes_with_name) for line in check.lines]
        printing_statement = stack[-1] if stack else None
        calls = self._active_calls(check.lines, nodes_with_name)
        inliner = Inliner(self._constants, helpers=_functions_given(name_strings, calls))
        draft = _ConditionDraft(_line_that_states(check, stack, nodes_with_name), inliner)

        choice = MarkChoice(marks=set())
        if printing_statement:
            choice = self._marks.choice_in(printing_statement, calls)
            if not choice.marks:  # Code that we cannot see prints the mark, and may raise in place of that.
                draft.guards.append(printing_statement)

        has_fixed_mark = len(choice.marks) == 1
        if not has_fixed_mark:
            self._add_choosing_tests(draft, choice, name_strings)
            if not draft.tests:  # We cannot tell what chooses the mark, so the statement is the condition.
                if printing_statement:
                    draft.add_test(printing_statement, calls={})
                return self._make_condition(draft, can_vary=True)

        self._add_guard_tests(draft, stack, calls, has_fixed_mark)
        return self._make_condition(draft, can_vary=self._can_vary(draft.tests))

    def _add_choosing_tests(
        self, draft: _ConditionDraft, choice: MarkChoice, name_strings: list[ast.AST]
    ) -> None:
        """Add the tests that choose between `[ok]` and `[FAIL]` to a draft.

        If they only read an outcome that was decided elsewhere, a boolean that stands beside one of the
        `name_strings`, which could have named the check, takes their place.
        """
        for test, calls in choice.tests.items():
            draft.add_test(test, calls)

        is_decided_elsewhere = all(_only_reads_a_value(test) for test in draft.tests)
        if not is_decided_elsewhere:
            return
        stored_test = self._boolean_beside(name_strings)
        if stored_test:
            draft.clear_tests()
            draft.add_test(stored_test, calls={})
            draft.line = stored_test.lineno

    def _add_guard_tests(
        self, draft: _ConditionDraft, stack: list[ast.stmt], calls: ActiveCalls, has_fixed_mark: bool
    ) -> None:
        """Add the tests that decide whether a check is printed at all, until the draft has one that can fail.

        The `stack` of running statements is searched from the innermost outwards. The assertions before a
        statement count only if the check `has_fixed_mark`, as `print("[ok] sum")` has.
        """
        for statement in reversed(stack):
            if self._can_vary(draft.tests):
                return
            guard_tests = self._guards.tests_around(statement, calls)
            if not guard_tests and has_fixed_mark:
                guard_tests = self._guards.tests_before(statement, calls)
            for test, test_calls in guard_tests.items():
                draft.add_test(test, test_calls)
                draft.guards.append(self.code.statement_of(test))

    def _make_condition(self, draft: _ConditionDraft, can_vary: bool) -> Condition:
        """Return the finished condition of a draft, with its text."""
        return Condition(
            line=draft.line,
            tests=draft.tests,
            parts=list(draft.inliner.parts),
            guards=draft.guards,
            source=draft.inliner.as_text(self._source_of),
            normalized_source=draft.inliner.as_text(self._unparse),
            can_vary=can_vary,
        )

    def _can_vary(self, tests: list[ast.AST]) -> bool:
        """Return whether the truth of any test depends on something that the script computes."""
        return any(self._constants.truth(test) is COMPUTED for test in tests)

    def _statement_at(self, line: int, nodes_with_name: set[ast.AST]) -> ast.stmt:
        """Return the statement on a line that most probably printed the check.

        Several statements can share a line. One that is among the `nodes_with_name`, which contain the
        check's name, is preferred, and then one that can print a mark.
        """
        statements_on_line = self._statements_by_line[line]  # The innermost comes last.
        simple_statements = [statement for statement in statements_on_line if is_simple_statement(statement)]
        if simple_statements:
            candidates = simple_statements
        elif statements_on_line:  # The head of an `if` or a loop can print a check too.
            candidates = [statements_on_line[-1]]
        else:
            candidates = self.code.tree.body

        def likelihood(statement: ast.stmt) -> tuple[bool, bool]:
            """Return a sort key that is higher for a statement that is likelier to have printed a check."""
            has_name = statement in nodes_with_name
            can_print_mark = bool(self._marks.printable_by(statement))
            return has_name, can_print_mark

        return max(candidates, key=likelihood)

    def _active_calls(self, stack_lines: tuple[int, ...], nodes_with_name: set[ast.AST]) -> ActiveCalls:
        """Return the running call of each function, where the line numbers of a stack identify one.

        Of several calls on those lines, one among `nodes_with_name`, which contain the check's name, is
        taken.
        """
        calling_lines = stack_lines[:-1]  # The innermost line prints the check itself.
        active_calls: ActiveCalls = {}
        for function, calls_by_line in self._calls_by_function_and_line.items():
            candidates: set[ast.Call] = set()
            for line in calling_lines:
                candidates.update(calls_by_line.get(line, ()))
            calls_with_name = candidates.intersection(nodes_with_name)
            if calls_with_name:
                candidates = calls_with_name
            if len(candidates) == 1:
                active_calls[function] = candidates.pop()
        return active_calls

    def _boolean_beside(self, name_strings: list[ast.AST]) -> ast.expr | None:
        """Return the first boolean expression that is stored or passed next to one of these strings, or None.

        A check that is printed later, or by another module, has its condition beside its name, as in
        `("name", x > 0)`.
        """
        for string in name_strings:
            for neighbour in self._neighbours_of(string):
                value = neighbour
                if isinstance(neighbour, ast.Name):
                    value = self.variables.assigned_value(neighbour) or neighbour
                if is_boolean_expression(value):
                    return neighbour
        return None

    def _neighbours_of(self, string: ast.AST) -> list[ast.expr]:
        """Return the expressions in a string's tuple, list or call, or the value that it is the key of."""
        parent = self.code.parent[string]
        match parent:
            case ast.Tuple(elts=items) | ast.List(elts=items):  # `("name", x > 0)`
                return items
            case ast.Call():  # `check("name", x > 0)` or `check(x > 0, "name")`
                return arguments_of(parent)[:2]
            case ast.Dict(keys, values):  # `{"name": x > 0}`
                return [value for key, value in zip(keys, values, strict=True) if key is string]
            case ast.Subscript():  # `results["name"] = x > 0`
                statement = self.code.parent[parent]
                if isinstance(statement, ast.Assign):
                    return [statement.value]
        return []


def _regex_length(string_and_regex: tuple[ast.AST, re.Pattern[str]]) -> int:
    _, regex = string_and_regex
    return len(regex.pattern)


def _line_that_states(check: Check, stack: list[ast.stmt], nodes_with_name: set[ast.AST]) -> int | None:
    """Return the line of the outermost running statement with a check's name, or else the check's line."""
    for statement in stack:
        if statement in nodes_with_name:
            return statement.lineno
    return check.line


def _functions_given(name_strings: list[ast.AST], calls: ActiveCalls) -> list[Function]:
    """Return the running functions that were passed a check's name, and so are helpers that print checks."""
    functions = []
    for function, call in calls.items():
        if any(argument in name_strings for argument in arguments_of(call)):
            functions.append(function)
    return functions


def _only_reads_a_value(test: ast.AST) -> bool:
    """Return whether a test only reads a name, item or attribute that got its value elsewhere."""
    return isinstance(strip_boolean_wrappers(test), ast.Name | ast.Subscript | ast.Attribute)


def _name_pattern_of(node: ast.AST) -> re.Pattern[str] | None:
    """Return a regex for the start of the check names that a string or f-string can give, or else None.

    The regex for `f"[ok] step {n} converges"` matches "step 3 converges".
    """
    text = LEADING_MARK.sub("", _text_with_placeholders(node))
    name = " ".join(text.split())
    if not WORD_CHARACTER.search(name) or len(name) > MAX_NAME_LENGTH:
        return None

    first_literal, *later_literals = [re.escape(literal) for literal in name.split(PLACEHOLDER)]
    if not later_literals:
        return re.compile(first_literal + r"(?!\w)")  # The string must not end inside a word of the name.
    pattern = first_literal
    for literal in later_literals:
        # Any text may precede the literal. The atomic group `(?>...)` rules out backtracking.
        pattern += f"(?>.*?{literal})"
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
