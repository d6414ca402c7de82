"""The definitions in `macros.tex`."""

import re
from dataclasses import dataclass

from site_gen import layout
from site_gen.problems import Place, Problem

COMMENT = re.compile(r"(\\.)|%.*")
FOR_LATEX_ALONE = re.compile(r"\\(?:usepackage|RequirePackage|ProvidesPackage|makeat|endinput).*")
DEFINITION = re.compile(
    r"\\(?P<command>(?:new|renew|provide)command|DeclareRobustCommand|DeclareMathOperator|def)(?P<star>\*?)"
    r"\s*(?P<brace>\{)?\s*\\(?P<name>[a-zA-Z]+)\s*(?(brace)\})"
    r"\s*(?:\[\s*(?P<count>\d)\s*\]\s*(?:\[(?P<default>[^\]]*)\])?|(?:#\d)*)\s*(?=\{)"
)


@dataclass(frozen=True)
class Macro:
    name: str
    body: str
    default: str | None  # of the optional first argument, if there is one
    place: Place


def without_comments(tex: str) -> str:
    return COMMENT.sub(lambda match: match[1] or "", tex)


def group_end(tex: str, start: int) -> int | None:
    """The offset after the brace that closes the one at `start`."""
    depth = 0
    for match in re.compile(r"\\.|[{}]", re.S).finditer(tex, start):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0:
            return match.end()
    return None


def parse_macros(source: str, problems: list[Problem]) -> tuple[Macro, ...]:
    tex = FOR_LATEX_ALONE.sub("", without_comments(source))
    macros: dict[str, Macro] = {}
    cursor = 0
    while word := re.compile(r"\S.*").search(tex, cursor):
        place = Place(layout.MACROS, tex.count("\n", 0, word.start()) + 1)
        head = DEFINITION.match(tex, word.start())
        end = head and group_end(tex, head.end())
        if not head or not end:
            fix = "close its brace" if head else r"use \newcommand, \def or \DeclareMathOperator"
            problems.append(Problem(place, f"this is no definition of a macro; {fix}"))
            cursor = word.end()
            continue
        body, cursor = tex[head.end() + 1 : end - 1], end
        if head["command"] == "DeclareMathOperator":
            body = rf"\operatorname{head['star']}{{{body}}}"
        if head["command"] != "providecommand" or head["name"] not in macros:
            macros[head["name"]] = Macro(head["name"], body, head["default"], place)
    return tuple(macros.values())
