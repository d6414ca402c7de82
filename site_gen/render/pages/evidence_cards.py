"""The cards that show the code behind a claim or a quoted value, while a reader points at it."""

from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

from site_gen.analysis.assignments import Assignment, assignment_of
from site_gen.analysis.conditions import Conditions
from site_gen.items import variable_of
from site_gen.read.demos.script import Script
from site_gen.render.context import Context
from site_gen.render.demo.highlighting import highlighted, highlighted_with_literals
from site_gen.render.prose.evidence import Support, ValueSource

_conditions_in = lru_cache(maxsize=32)(Conditions)


def evidence_cards(supports: Iterable[Support], sources: Iterable[ValueSource], context: Context) -> Markup:
    """Return the HTML of the cards for these checks and values."""
    parts = context.templates.inline
    cards = []
    for support in dict.fromkeys(supports):
        condition = _condition_of(support, context)
        cards.append(parts.check_card(support, highlighted(condition) if condition else None))
    for source in sources:
        assignment = _assignment_of(source, context)
        if assignment:
            parameters = context.showcases[source.demo].parameters
            code = highlighted_with_literals(assignment.source, source.demo, parameters)
            cards.append(parts.value_card(source, code, assignment.is_certain))
        else:
            cards.append(parts.value_card(source, None))
    return Markup().join(cards)


def _condition_of(support: Support, context: Context) -> str:
    """Return the source of a check's condition, or "" if it is unknown or a tag removes it."""
    script = context.dictionary.demos[support.demo].script
    if script.blocks[support.block].code_visibility == "removed":
        return ""
    condition = _conditions_in(script.content).of(support.check)
    lines = [getattr(part, "lineno", 0) for part in condition.parts]
    return "" if _has_removed_code(script, lines) else condition.source


def _assignment_of(source: ValueSource, context: Context) -> Assignment | None:
    """Return the statements behind a quoted value, or None if they are unknown or a tag removes them."""
    script = context.dictionary.demos[source.demo].script
    result = context.evidence.results[source.demo]
    if result.blocks[source.block].raised:
        return None  # We do not know which of the block's lines ran.
    lines = script.blocks[source.block].statements
    if result.exit_line and result.exit_line in lines:
        lines = range(lines.start, result.exit_line + 1)
    variable = variable_of(source.variable)  # A quoted item such as `w[0]` gets the assignment of `w`.
    variables_of_script = _conditions_in(script.content).variables
    assignment = assignment_of(variable, lines, variables_of_script)
    if assignment and _has_removed_code(script, assignment.lines):
        return None
    return assignment


def _has_removed_code(script: Script, lines: list[int]) -> bool:
    """Return whether any of these lines is in a block whose code a tag removes."""
    for block in script.blocks:
        if block.code_visibility == "removed" and any(line in block.statements for line in lines):
            return True
    return False
