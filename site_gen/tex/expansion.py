"""Writes out the macros of a formula, and refuses one that is past a limit, before math-core sees it.

math-core ends the whole process when a macro keeps doubling its argument or braces nest some thousand deep,
and its time doubles with each bracket that is never closed.
"""

import re
import unicodedata
from collections.abc import Mapping

from site_gen import layout
from site_gen.problems import count_with_noun
from site_gen.tex.macros import (
    COMMAND,
    DEPTH_CHANGE_BY_BRACE,
    MAX_EXPANSIONS,
    MAX_LENGTH,
    NO_PLACE,
    OPTIONAL_ARGUMENT,
    Macro,
    definition_at,
    group_end,
    join_tex,
)

MAX_DEPTH = 100  # Braces and MathML may nest this deep, since later steps walk them by recursion.
MAX_UNCLOSED = 16
BRACKET_NAMES = "(?:brace|brack|paren|angle|Angle|floor|ceil|vert|Vert|group|moustache|[lr]bracket|Brace|bag)"
# This matches what may be a bracket: a command such as `\langle` or `\rangle`, or a character such as `⟨`.
BRACKET = re.compile(
    # The first alternative skips sized brackets, which do not slow math-core down.
    r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)"
    rf"|(?P<opening_command>\\(?:\{{|l{BRACKET_NAMES}|[ul]lcorner))"
    rf"|(?P<closing_command>\\(?:\}}|r{BRACKET_NAMES}|[ul]rcorner))"
    r"|\\.|[{}]|(?P<character>[()\[\]]|[^\x00-\x7f])",
    re.S,
)
DEFINING_COMMANDS = {"def", "gdef", "edef", "xdef", "let", "newcommand", "renewcommand", "providecommand"}
# This matches the next token after any space, such as `\alpha`, `x` or `{`. At the end the token is empty.
NEXT_TOKEN = re.compile(r"(?:\s|%\n)*+(?P<token>\\[a-zA-Z]+|\\?.|)", re.S)
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
TOO_LONG = f"it is longer than {MAX_LENGTH:,} characters once its macros are written out"


class UnexpandableFormula(Exception):
    """A formula is past a limit, or cannot be measured."""


def expand(tex: str, macros: Mapping[str, Macro]) -> str:
    """Return a formula with every use of these macros, and of those that it defines itself, written out."""
    local_macros: dict[str, Macro] = {}
    expansion_count = 0
    cursor = 0
    while len(tex) <= MAX_LENGTH:
        command = COMMAND.search(tex, cursor)
        if not command:
            return tex
        name = command["name"]
        macro = local_macros.get(name) or macros.get(name)
        if name in DEFINING_COMMANDS:
            new_macro, tex = _cut_out_definition(tex, command)
            local_macros[new_macro.name] = new_macro
            cursor = command.start()
        elif macro:
            expansion_count += 1
            if expansion_count > MAX_EXPANSIONS:
                raise UnexpandableFormula(
                    f"it uses macros over {MAX_EXPANSIONS:,} times; does \\{name} use itself?"
                )
            tex = _expand_once(tex, command, macro)
            cursor = command.start()  # The macro's body may use further macros.
        else:
            cursor = command.end()
    raise UnexpandableFormula(TOO_LONG)


def _cut_out_definition(tex: str, command: re.Match[str]) -> tuple[Macro, str]:
    r"""Return the macro that a command such as `\def` defines, and the formula without that definition.

    Raise `UnexpandableFormula` if the definition cannot be read.
    """
    definition = definition_at(tex, command.start(), NO_PLACE)
    if not definition:
        raise UnexpandableFormula(
            f"this \\{command['name']} cannot stand in a formula; define it in {layout.MACROS}"
        )
    macro, definition_end = definition
    return macro, join_tex(tex[: command.start()], tex[definition_end:])


def _expand_once(tex: str, command: re.Match[str], macro: Macro) -> str:
    """Return the formula with the macro's body in place of `command` and its arguments."""
    arguments, arguments_end = _read_arguments(macro, tex, command.end())
    body_parts = macro.body_parts(arguments)
    # The parts are measured before they are joined, so that an overlong text is never built.
    body_length = sum(map(len, body_parts))
    if body_length > MAX_LENGTH:
        raise UnexpandableFormula(TOO_LONG)
    return join_tex(tex[: command.start()], *body_parts, tex[arguments_end:])


def check_brackets(tex: str) -> None:
    """Raise `UnexpandableFormula` if braces nest too deep, or if too many brackets are never closed."""
    brace_depth = 0
    unclosed_count = 0
    for token in BRACKET.finditer(tex):
        brace_depth += DEPTH_CHANGE_BY_BRACE.get(token[0], 0)
        if brace_depth > MAX_DEPTH:
            raise UnexpandableFormula(TOO_DEEP)

        # A bracket is either a command such as `\langle`, or a character such as `(` or `⟨`.
        # Unicode has the category Ps for characters that open, and Pe for those that close.
        category = unicodedata.category(token["character"]) if token["character"] else None
        is_opening = token["opening_command"] or category == "Ps"
        is_closing = token["closing_command"] or category == "Pe"
        if is_opening:
            unclosed_count += 1
        elif is_closing and unclosed_count > 0:
            unclosed_count -= 1

    if unclosed_count > MAX_UNCLOSED:
        raise UnexpandableFormula(
            rf"over {MAX_UNCLOSED} of its brackets are never closed; write those as \bigl[ or \bigr["
        )


def _read_arguments(macro: Macro, tex: str, cursor: int) -> tuple[list[str], int]:
    """Return the arguments of a macro that stand at the cursor, and the offset after them.

    Raise `UnexpandableFormula` if one is missing.
    """
    arguments = []
    if macro.default is not None:  # The first argument is optional.
        optional_argument = OPTIONAL_ARGUMENT.match(tex, cursor)
        if optional_argument:
            arguments.append(optional_argument["content"])
            cursor = optional_argument.end()
        else:
            arguments.append(macro.default)

    argument_count = macro.argument_count
    while len(arguments) < argument_count:
        match = NEXT_TOKEN.match(tex, cursor)
        if not match or match["token"] in ("", "}"):  # The formula, or the group around the macro, has ended.
            raise UnexpandableFormula(f"\\{macro.name} needs {count_with_noun(argument_count, 'argument')}")
        argument, cursor = _argument_starting_with(match, tex)
        arguments.append(argument)
    return arguments, cursor


def _argument_starting_with(first_token: re.Match[str], tex: str) -> tuple[str, int]:
    """Return the argument that starts with a token, such as `ab` for `{ab}`, and the offset after it."""
    if first_token["token"] == "{":
        end = group_end(tex, first_token.start("token"))
        if end:
            inside_braces = tex[first_token.end() : end - 1]
            return inside_braces, end
    # A single token is an argument too, and so is a brace that is never closed.
    return first_token["token"], first_token.end()
