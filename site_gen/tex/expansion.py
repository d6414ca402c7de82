"""Writes out the macros of a formula, and refuses one that is past a limit, before math-core sees it.

math-core ends the whole process when a macro keeps doubling its argument or braces nest some thousand deep,
and its time doubles with each bracket that is never closed.
"""

import re
import unicodedata
from collections.abc import Mapping

from site_gen import layout
from site_gen.problems import Place, counted
from site_gen.tex.macros import (
    COMMAND,
    DEPTHS,
    MAX_EXPANSIONS,
    MAX_LENGTH,
    OPTION,
    Macro,
    definition_at,
    group_end,
    joined,
)

MAX_DEPTH = 100  # Braces and MathML may nest this deep, since later steps walk them by recursion.
MAX_UNCLOSED = 16
BRACKET_NAMES = "(?:brace|brack|paren|angle|Angle|floor|ceil|vert|Vert|group|moustache|[lr]bracket|Brace|bag)"
BRACKET = re.compile(
    # The first alternative skips sized brackets, which do not slow math-core down.
    r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)"
    rf"|(?P<opening>\\(?:\{{|l{BRACKET_NAMES}|[ul]lcorner))|(?P<closing>\\(?:\}}|r{BRACKET_NAMES}|[ul]rcorner))"
    r"|\\.|[{}]|(?P<sign>[()\[\]]|[^\x00-\x7f])",
    re.S,
)
DEFINERS = {"def", "gdef", "edef", "xdef", "let", "newcommand", "renewcommand", "providecommand"}
ARGUMENT = re.compile(r"(?:\s|%\n)*+(\\[a-zA-Z]+|\\?.|)", re.S)
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
TOO_LONG = f"it is longer than {MAX_LENGTH:,} characters once its macros are written out"


class FormulaTooLarge(Exception):
    """A formula is past a limit, or cannot be measured."""


def expand(tex: str, macros: Mapping[str, Macro]) -> str:
    """Return a formula with every use of these macros, and of those that it defines itself, written out."""
    defined: dict[str, Macro] = {}
    cursor = expansions = 0
    while len(tex) <= MAX_LENGTH and (command := COMMAND.search(tex, cursor)):
        name = command[1]
        start, cursor = command.span()
        if name in DEFINERS:
            definition = definition_at(tex, start, Place(""))
            if not definition:
                raise FormulaTooLarge(
                    f"this \\{name} cannot stand in a formula; define it in {layout.MACROS}"
                )
            new_macro, end = definition
            defined[new_macro.name] = new_macro
            tex = joined(tex[:start], tex[end:])
            cursor = start
        elif macro := defined.get(name) or macros.get(name):
            expansions += 1
            if expansions > MAX_EXPANSIONS:
                raise FormulaTooLarge(
                    f"it uses macros over {MAX_EXPANSIONS:,} times; does \\{name} use itself?"
                )
            arguments, end = _arguments(macro, tex, cursor)
            parts = macro.body_parts(arguments)
            if sum(map(len, parts)) > MAX_LENGTH:
                raise FormulaTooLarge(TOO_LONG)
            tex = joined(tex[:start], *parts, tex[end:])
            cursor = start
    if len(tex) > MAX_LENGTH:
        raise FormulaTooLarge(TOO_LONG)
    return tex


def check_brackets(tex: str) -> None:
    """Raise `FormulaTooLarge` if braces nest too deep, or if too many brackets are never closed."""
    depth = unclosed = 0
    for found in BRACKET.finditer(tex):
        depth += DEPTHS.get(found[0], 0)
        if depth > MAX_DEPTH:
            raise FormulaTooLarge(TOO_DEEP)
        # Unicode has the category Ps for signs that open, and Pe for those that close.
        kind = unicodedata.category(found["sign"]) if found["sign"] else ""
        if found["opening"] or kind == "Ps":
            unclosed += 1
        elif unclosed and (found["closing"] or kind == "Pe"):
            unclosed -= 1
    if unclosed > MAX_UNCLOSED:
        raise FormulaTooLarge(
            rf"over {MAX_UNCLOSED} of its brackets are never closed; write those as \bigl[ or \bigr["
        )


def _arguments(macro: Macro, tex: str, cursor: int) -> tuple[list[str], int]:
    """Return the arguments of a macro that stand at the cursor, and the offset after them."""
    arguments = []
    if macro.default is not None:
        if option := OPTION.match(tex, cursor):
            arguments.append(option[1])
            cursor = option.end()
        else:
            arguments.append(macro.default)
    while len(arguments) < macro.count and (token := ARGUMENT.match(tex, cursor)):
        if not token[1] or token[1] == "}":
            raise FormulaTooLarge(f"\\{macro.name} needs {counted(macro.count, 'argument')}")
        end = group_end(tex, token.start(1)) if token[1] == "{" else None
        if end:
            arguments.append(tex[token.end() : end - 1])
            cursor = end
        else:  # A single token is an argument too, and so is a brace that is never closed.
            arguments.append(token[1])
            cursor = token.end()
    return arguments, cursor
