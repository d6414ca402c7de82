"""The definitions in `macros.tex`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from site_gen import layout
from site_gen.problems import MAX_PROBLEMS, Place, Problem

COMMAND = re.compile(r"\\([a-zA-Z]+|.)", re.S)
MAX_LENGTH = 8_000  # A macro may have this many characters, and so may a formula with its macros written out.
MAX_EXPANSIONS = 1_000  # One formula may use macros this many times.
COMMENT = re.compile(r"(\\.)|%.*")
BRACE = re.compile(r"\\.|[{}]", re.S)
ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
PARAMETER = re.compile(r"(\\#|#[#\d])")
DEPTHS = {"{": 1, "}": -1}
OPTION = re.compile(r"\[([^\]]*)\]")
FOR_LATEX_ALONE = re.compile(r"\\(?:usepackage|RequirePackage|ProvidesPackage|makeat|endinput).*")
DEFINITION = re.compile(
    r"\\(?P<command>(?:new|renew|provide)command|DeclareRobustCommand|DeclareMathOperator|def)(?P<star>\*?)"
    r"\s*+(?P<brace>\{)?\s*+\\(?P<name>[a-zA-Z]++)\s*+(?(brace)\})"
    r"\s*+(?:\[\s*(?P<count>\d)\s*\]\s*+(?:\[(?P<default>[^\]]{0,500})\])?|(?P<parameters>(?:#\d)*))\s*+(?=\{)"
)


@dataclass(frozen=True)
class Macro:
    """A TeX macro that the dictionary, a formula or site-gen defines."""

    name: str
    body: str
    default: str | None  # If the first argument is optional, this is its default.
    place: Place
    count: int = 0  # The number of arguments.

    @property
    def definition(self) -> str:
        r"""The macro written as a `\newcommand`."""
        count = f"[{self.count}]" if self.count else ""
        default = "" if self.default is None else f"[{self.default}]"
        return rf"\newcommand{{\{self.name}}}{count}{default}{{{self.body}}}"

    def body_parts(self, arguments: Sequence[str]) -> list[str]:
        """Return the pieces of the body, with these arguments in place of its parameters."""
        values = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        values["##"] = "#"
        return [values.get(part, part) for part in PARAMETER.split(self.body)]

    @property
    def is_fragment(self) -> bool:
        r"""Whether it is half of a pair, as `\be` for `\begin{equation}` or `\lb` for `\left(` is."""
        used = Counter(COMMAND.findall(self.body))
        is_balanced = used["begin"] == used["end"] and used["left"] == used["right"]
        return not self.count and not is_balanced


def without_comments(tex: str) -> str:
    return COMMENT.sub(lambda match: match[1] or "", tex)


def joined(*parts: str) -> str:
    r"""Join pieces of TeX so that `\alpha` and `x` do not become `\alphax`."""
    text = ""
    for part in parts:
        if part[:1].isalpha() and ENDS_IN_COMMAND.search(text[-60:]):
            text += " "
        text += part
    return text


def group_end(tex: str, start: int) -> int | None:
    """Return the offset after the brace that closes the one at `start`, or None if none does."""
    depth = 0
    for match in BRACE.finditer(tex, start):
        depth += DEPTHS.get(match[0], 0)
        if depth == 0:
            return match.end()
    return None


def definition_at(tex: str, start: int, place: Place) -> tuple[Macro, int] | None:
    """Return the macro that is defined at an offset and the offset after its definition, or None."""
    head = DEFINITION.match(tex, start)
    if not head:
        return None
    end = group_end(tex, head.end())
    if not end:
        return None
    body = tex[head.end() + 1 : end - 1]
    if head["command"] == "DeclareMathOperator":
        body = rf"\operatorname{head['star']}{{{body}}}"
    count = int(head["count"] or head["parameters"].count("#"))
    return Macro(head["name"], body, head["default"], place, count), end


def parse_macros(source: str, problems: list[Problem]) -> tuple[Macro, ...]:
    """Return the macros that macros.tex defines, and add a problem for anything else in it."""
    tex = FOR_LATEX_ALONE.sub("", without_comments(source))
    macros: dict[str, Macro] = {}
    cursor = start = 0
    place = Place(layout.MACROS)
    while len(problems) < MAX_PROBLEMS and (word := re.compile(r"\S").search(tex, cursor)):
        place = Place(layout.MACROS, place.line + tex.count("\n", start, word.start()))
        start = word.start()
        if found := definition_at(tex[start : start + MAX_LENGTH], 0, place):
            macro, length = found
            cursor = start + length
            is_only_provided = tex.startswith(r"\providecommand", start)
            if not is_only_provided or macro.name not in macros:
                macros[macro.name] = macro
        else:
            fix = r"use \newcommand, \def or \DeclareMathOperator"
            if DEFINITION.match(tex, start):
                fix = f"close its brace within {MAX_LENGTH:,} characters"
            problems.append(Problem(place, f"this is no definition of a macro; {fix}"))
            line_end = tex.find("\n", start)
            cursor = len(tex) if line_end == -1 else line_end + 1
    return tuple(macros.values())
