"""Measures a formula with its macros written out, before math-core sees it.

math-core ends the whole process when a macro keeps doubling its argument or braces nest some thousand deep,
and its time doubles with each bracket that is never closed.
"""

import re
import unicodedata
from collections.abc import Mapping

from site_gen import layout
from site_gen.problems import Place
from site_gen.read.macros import (
    COMMAND,
    DEPTHS,
    MAX_EXPANSIONS,
    MAX_LENGTH,
    OPTION,
    Macro,
    definition_at,
    group_end,
)

MAX_DEPTH = 100  # Braces and MathML may nest this deep, since later steps walk them by recursion.
MAX_UNCLOSED = 16
BRACKET_NAMES = "(?:brace|brack|paren|angle|Angle|floor|ceil|vert|Vert|group|moustache|[lr]bracket|Brace|bag)"
BRACKET = re.compile(
    r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)"  # These cost nothing.
    rf"|(?P<opening>\\(?:\{{|l{BRACKET_NAMES}|[ul]lcorner))|(?P<closing>\\(?:\}}|r{BRACKET_NAMES}|[ul]rcorner))"
    r"|\\.|[{}]|(?P<sign>[()\[\]]|[^\x00-\x7f])",
    re.S,
)
DEFINERS = {"def", "gdef", "edef", "xdef", "let", "newcommand", "renewcommand", "providecommand"}
ARGUMENT = re.compile(r"\s*+(\\[a-zA-Z]+|\\?.|)", re.S)
PARAMETER = re.compile(r"#([1-9])")
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
TOO_LONG = f"it is longer than {MAX_LENGTH:,} characters once its macros are written out"


class Overgrown(Exception):
    """A formula is past a limit, or cannot be measured."""


def expanded_length(tex: str, macros: Mapping[str, Macro]) -> int:
    defined: dict[str, Macro] = {}  # The formula itself defines these.
    cursor = expansions = 0
    while len(tex) <= MAX_LENGTH and (command := COMMAND.search(tex, cursor)):
        name, start, cursor = command[1], command.start(), command.end()
        if name in DEFINERS:
            if not (found := definition_at(tex, start, Place(""))):
                raise Overgrown(f"this \\{name} cannot stand in a formula; define it in {layout.MACROS}")
            defined[found[0].name], cursor = found
        elif macro := defined.get(name) or macros.get(name):
            if (expansions := expansions + 1) > MAX_EXPANSIONS:
                raise Overgrown(f"it uses macros over {MAX_EXPANSIONS:,} times; does \\{name} use itself?")
            body, end = _call(macro, tex, cursor)
            tex, cursor = f"{tex[:start]}{body}{' ' * body[-1:].isalpha()}{tex[end:]}", start
    if len(tex) > MAX_LENGTH:
        raise Overgrown(TOO_LONG)
    if len(tex) > MAX_UNCLOSED:
        _check_brackets(tex)
    return len(tex)


def without_leading_macro(body: str, macros: Mapping[str, Macro]) -> str:
    """math-core drops the space around an operator before a macro whose body starts with another macro."""
    for _ in range(MAX_DEPTH):
        command = COMMAND.match(body := body.lstrip())
        if not command or not (macro := macros.get(command[1])):
            break
        start, end = _call(macro, f"{body}?", command.end())
        if end > len(body):  # It took the question mark, so its arguments follow where the body is used.
            break
        body = start + " " * start[-1:].isalpha() + body[end:]
    return body


def _check_brackets(tex: str) -> None:
    depth = unclosed = 0
    for found in BRACKET.finditer(tex):
        if (depth := depth + DEPTHS.get(found[0], 0)) > MAX_DEPTH:
            raise Overgrown(TOO_DEEP)
        kind = unicodedata.category(found["sign"]) if found["sign"] else ""
        if found["opening"] or kind == "Ps":
            unclosed += 1
        elif unclosed and (found["closing"] or kind == "Pe"):
            unclosed -= 1
    if unclosed > MAX_UNCLOSED:
        raise Overgrown(
            rf"over {MAX_UNCLOSED} of its brackets are never closed; write those as \bigl[ or \bigr["
        )


def _call(macro: Macro, tex: str, cursor: int) -> tuple[str, int]:
    """The macro's body with the arguments that stand at the cursor, and the offset after those."""
    if not macro.count:
        return macro.body, cursor
    arguments = []
    if macro.default is not None:
        option = OPTION.match(tex, cursor)
        arguments, cursor = ([option[1]], option.end()) if option else ([macro.default], cursor)
    while len(arguments) < macro.count and (token := ARGUMENT.match(tex, cursor)):
        end = group_end(tex, token.start(1)) if token[1] == "{" else None
        arguments.append(tex[token.end() : end - 1] if end else token[1])
        cursor = end or token.end()
    parts = PARAMETER.split(macro.body)
    parts[1::2] = ("".join(arguments[int(number) - 1 : int(number)]) for number in parts[1::2])
    if sum(map(len, parts)) > MAX_LENGTH:
        raise Overgrown(TOO_LONG)
    return "".join(parts), cursor
