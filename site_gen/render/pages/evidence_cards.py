"""The cards that show the code behind a claim or a quoted value, while a reader points at it."""

from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

from site_gen.analysis.assignments import Assignment, assignment_of
from site_gen.analysis.conditions import Conditions
from site_gen.items import variable_of
from site_gen.read.demos.block import Block
from site_gen.read.demos.script import Script
from site_gen.render.context import Context
from site_gen.render.demo.highlighting import highlight_python, highlighted_with_literals
from site_gen.render.prose.evidence import LocatedCheck, ValueSource

_analyse_script = lru_cache(maxsize=32)(Conditions)


def evidence_cards(checks: Iterable[LocatedCheck], values: Iterable[ValueSource], context: Context) -> Markup:
    """Return the HTML of a card for each of these checks, and for each of these quoted values."""
    distinct_checks = dict.fromkeys(checks)
    check_cards = [_check_card(check, context) for check in distinct_checks]
    value_cards = [_value_card(value, context) for value in values]
    return Markup().join(check_cards + value_cards)


def _check_card(printed_check: LocatedCheck, context: Context) -> Markup:
    """Return the card of a check, which shows the code of its condition if we have that."""
    condition = _condition_of(printed_check, context)
    code = highlight_python(condition) if condition else None
    return Markup(context.templates.inline.check_card(printed_check, code))


def _value_card(value: ValueSource, context: Context) -> Markup:
    """Return the card of a quoted value, which shows the code that assigned it if we have that."""
    macros = context.templates.inline
    assignment = _assignment_behind(value, context)
    if not assignment:
        return Markup(macros.value_card(value, code=None))
    parameters = context.showcases[value.demo].parameters
    code = highlighted_with_literals(assignment.source, value.demo, parameters)
    return Markup(macros.value_card(value, code, assignment.is_certain))


def _condition_of(printed_check: LocatedCheck, context: Context) -> str:
    """Return the source of a check's condition, or "" if it is unknown or the author has removed its code."""
    script = context.dictionary.demos[printed_check.demo].script
    if script.blocks[printed_check.block].code_visibility == "removed":
        return ""
    condition = _analyse_script(script.content).condition_of(printed_check.check)
    # Some nodes of a syntax tree, such as operators, have no line number.
    line_numbers = [node.lineno for node in condition.parts if hasattr(node, "lineno")]
    # Parts of the condition may come from other blocks than the one that printed the check, as a helper does.
    if _has_removed_code(script, line_numbers):
        return ""
    return condition.source


def _assignment_behind(value: ValueSource, context: Context) -> Assignment | None:
    """Return the statements behind a quoted value, or None if they are unknown or their code is removed."""
    script = context.dictionary.demos[value.demo].script
    result = context.evidence.results[value.demo]
    if result.blocks[value.block].raised:
        return None  # We do not know which of the block's lines ran.
    executed_lines = _executed_lines(script.blocks[value.block], result.exit_line)

    variable = variable_of(value.variable)  # A quoted item such as `w[0]` gets the assignment of `w`.
    variables_of_script = _analyse_script(script.content).variables
    assignment = assignment_of(variable, executed_lines, variables_of_script)
    if assignment and _has_removed_code(script, assignment.lines):
        return None
    return assignment


def _executed_lines(block: Block, exit_line: int | None) -> range:
    """Return the numbers of a block's lines, up to `exit_line` if the script exited inside the block."""
    block_lines = block.statement_lines
    if exit_line and exit_line in block_lines:
        return range(block_lines.start, exit_line + 1)
    return block_lines


def _has_removed_code(script: Script, line_numbers: list[int]) -> bool:
    """Return whether any of these lines is in a block whose code the author has removed from the site."""
    for block in script.blocks:
        block_lines = block.statement_lines
        if block.code_visibility == "removed" and any(line in block_lines for line in line_numbers):
            return True
    return False
