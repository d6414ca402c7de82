"""Explains an author's mistakes in YAML: syntax errors, and commas that split an item of a list."""

import re
from collections.abc import Iterator

import yaml

from site_gen.problems import Place, Problem
from site_gen.read.yaml.text import Data, Text
from site_gen.tex.delimiters import find_formulas

QUOTING_ADVICE = "put the text in single quotes, or below a line that ends in |"
# This matches a no-break space at the start of a line, after its `-` or after its `name:`. Further in, the
# line could be prose, where a no-break space is welcome.
NO_BREAK_SPACE = re.compile(r"^(?:-|(?:- )?\w+:)?\xa0", re.M)
NO_BREAK_SPACE_MESSAGE = "this line has a no-break space where YAML needs a plain one; type it again"
# This matches a file that starts with `name:mean`, after any comments, blank lines and `---`.
FIRST_FIELD_WITHOUT_SPACE = re.compile(r"(?:(?:#.*|---| *)\n)*+\w+:\S")
TAB_IN_INDENT = re.compile(r" *\t")  # This matches the start of a line whose indent has a tab.
# This matches a value that starts with one of YAML's special characters, as in `name: *args` or `- @Key`.
SYNTAX_AT_START_OF_VALUE = re.compile(r"""(?::|^\s*-)\s+(?P<character>[\[{*&!@`%"'>|])\S""")
# With these words PyYAML describes a quote, a field's name or a bracket that was left unfinished.
WORDS_FOR_UNFINISHED_SYNTAX = ("end of stream", "simple key", "flow")


def problems_with_commas(items: list[Data]) -> Iterator[Problem]:
    """Yield a problem for each item of a `[list]` that a comma inside a formula or parentheses has cut short.

    YAML reads `[$f(x, y)$]` as two items.
    """
    unquoted_items = [
        item for item in items if isinstance(item, Text) and not item.typed.startswith(("'", '"'))
    ]
    cut_indexes = _indexes_leaving_formula_open(unquoted_items)
    cut_indexes |= _indexes_leaving_parenthesis_open(unquoted_items)
    for index, item in enumerate(unquoted_items):
        if index in cut_indexes:
            message = f"YAML ends this item at the comma after '{item}'; put the whole item in single quotes"
            yield Problem(item.place, message)


def _indexes_leaving_formula_open(unquoted_items: list[Text]) -> set[int]:
    """Return the indexes of the items that open a formula which a later item closes."""
    # A formula that spans several items can only be found in the list as it was typed.
    line = ", ".join(unquoted_items)
    split_formulas = (formula for formula in find_formulas(line) if _spans_items(formula.tex))
    return {_index_of_item_at(formula.start, line) for formula in split_formulas}


def _index_of_item_at(offset: int, line: str) -> int:
    """Return the index of the item at an offset of a comma-separated line: 3 in "a, b" gives 1."""
    # An unquoted item holds no comma, so each comma before the offset ends one earlier item.
    return line.count(",", 0, offset)


def _spans_items(tex: str) -> bool:
    """Return whether a formula's TeX has a comma, at which YAML has split it into several items.

    A comma at the start does not count, since the currencies `US$, CA$` look like a formula with that start.
    """
    return "," in tex[1:]


def _indexes_leaving_parenthesis_open(unquoted_items: list[Text]) -> set[int]:
    """Return the indexes of the items that leave a parenthesis open, if a later item closes one."""
    opening_indexes = []
    closing_indexes = []
    for index, item in enumerate(unquoted_items):
        if item.count("(") > item.count(")"):
            opening_indexes.append(index)
        elif item.count("(") < item.count(")"):
            closing_indexes.append(index)
    if not closing_indexes:
        return set()
    return {index for index in opening_indexes if index < closing_indexes[-1]}


def explain_syntax_error(error: yaml.MarkedYAMLError, path: str, source: str) -> Problem:
    """Return a problem that explains a YAML error by the typing mistake that usually causes it."""
    description = f"{error.context} {error.problem}"
    # If the first field lacks its space, as in `name:mean`, PyYAML blames the next field's "mapping values".
    up_to_field_without_space = FIRST_FIELD_WITHOUT_SPACE.match(source)
    if up_to_field_without_space and "mapping values" in description:
        line_number = up_to_field_without_space.group().count("\n") + 1
        return Problem(Place(path, line_number), "add a space after the colon")

    line_index = _index_of_faulty_line(error, description)
    lines = source.split("\n")
    line = lines[line_index] if line_index < len(lines) else ""  # PyYAML may point past the last line.
    message = _message_for_line_start(line) or _message_for_description(line, description)
    if not message:
        message = f"not valid YAML ({error.problem}); check the indent of this line and the one above"
    return Problem(Place(path, line_index + 1), message)


def _index_of_faulty_line(error: yaml.MarkedYAMLError, description: str) -> int:
    """Return the line, counted from 0, that most likely holds the mistake behind one of PyYAML's errors."""
    is_unfinished = any(words in description for words in WORDS_FOR_UNFINISHED_SYNTAX)
    if is_unfinished and error.context_mark:
        # `context_mark` is where the unfinished part starts, and `problem_mark` is where the parser gave up.
        return error.context_mark.line
    if error.problem_mark:
        return error.problem_mark.line
    return 0


def _message_for_line_start(line: str) -> str | None:
    """Return the message for a line that starts in a way that YAML never accepts, or None."""
    if TAB_IN_INDENT.match(line):
        return "YAML cannot be indented with tabs; use spaces"
    if NO_BREAK_SPACE.match(line.lstrip(" ")):
        return NO_BREAK_SPACE_MESSAGE
    if line.startswith("```"):
        return "this is a Markdown fence; remove it, and the one at the end"
    return None


def _message_for_description(line: str, description: str) -> str | None:
    """Return the message for the usual cause of the error that PyYAML describes in this way, or None."""
    if "escape" in description or "hexdecimal" in description:  # PyYAML misspells "hexadecimal".
        return f"in double quotes YAML reads a backslash as an escape; {QUOTING_ADVICE}"
    if "mapping values" in description:
        return f"YAML reads ': ' as the start of a field; check the indent, or {QUOTING_ADVICE}"
    if "quoted scalar" in description:
        return "this quote is never closed"
    if "flow sequence" in description and line.count("[") > line.count("]"):
        return f"this [ is never closed; close the list, or {QUOTING_ADVICE}"
    if "simple key" in description:
        return "this line is not 'field: value'; add the colon and a space, or indent the line"
    syntax = SYNTAX_AT_START_OF_VALUE.search(line)
    if syntax:
        return f"YAML reads a leading {syntax['character']} as syntax; {QUOTING_ADVICE}"
    return None
