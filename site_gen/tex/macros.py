"""The definitions in `macros.tex`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from site_gen import layout
from site_gen.problems import MAX_PROBLEMS, Place, Problem

MAX_LENGTH = 8_000  # A macro may have this many characters, and so may a formula with its macros written out.
MAX_EXPANSIONS = 1_000  # One formula may use macros this many times.
LONGEST_COMMAND = 60  # A command at the end of a text is looked for among this many characters.
DEPTH_CHANGE_BY_BRACE = {"{": 1, "}": -1}
NO_PLACE = Place("")  # This is the place of a macro that is built in, or that a formula defines.

COMMAND = re.compile(r"\\(?P<name>[a-zA-Z]+|.)", re.S)  # This matches `\alpha` and `\,`.
# This matches `% a remark`. It also matches an escape such as `\%`, so that this starts no comment.
COMMENT_OR_ESCAPE = re.compile(r"(?P<escape>\\.)|%.*")
BRACE_OR_ESCAPE = re.compile(r"\\.|[{}]", re.S)  # This matches `{`, `}` and `\{`.
ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")  # This matches the end of `x + \alpha`.
# This matches `#1`, `##` and `\#`. The group makes `split` keep them.
PARAMETER = re.compile(r"(\\#|#[#\d])")
OPTIONAL_ARGUMENT = re.compile(r"\[(?P<content>[^\]]*)\]")  # This matches `[n]`.
NON_SPACE = re.compile(r"\S")
# This matches a line that only LaTeX needs, such as `\usepackage{bm}` or `\makeatletter`.
PACKAGE_STATEMENT = re.compile(r"\\(?:usepackage|RequirePackage|ProvidesPackage|makeat|endinput).*")
# This matches a definition up to its body, such as `\newcommand{\norm}[2][p]` or `\def\pair#1#2`.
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
    argument_count: int = 0  # The number of arguments.

    @property
    def definition(self) -> str:
        r"""The macro written as a `\newcommand`, such as `\newcommand{\norm}[2][p]{\|#2\|_#1}`."""
        name_in_braces = "{\\" + self.name + "}"
        body_in_braces = "{" + self.body + "}"
        count_option = f"[{self.argument_count}]" if self.argument_count else ""
        default_option = "" if self.default is None else f"[{self.default}]"
        return r"\newcommand" + name_in_braces + count_option + default_option + body_in_braces

    def body_parts(self, arguments: Sequence[str]) -> list[str]:
        """Return the pieces of the body, with these arguments in place of its parameters.

        For the body `a#1b`, the argument `x` gives `["a", "x", "b"]`.
        """
        replacements = {f"#{number}": argument for number, argument in enumerate(arguments, start=1)}
        replacements["##"] = "#"  # TeX doubles the sign for the parameters of a definition inside a macro.
        return [replacements.get(part, part) for part in PARAMETER.split(self.body)]

    @property
    def is_fragment(self) -> bool:
        r"""Whether this macro has no arguments, and an unpaired `\begin`, `\end`, `\left` or `\right`.

        An example is `\be` for `\begin{equation}`.
        """
        has_arguments = self.argument_count > 0
        if has_arguments:
            return False
        command_counts = Counter(COMMAND.findall(self.body))
        has_unpaired_environment = command_counts["begin"] != command_counts["end"]
        has_unpaired_bracket = command_counts["left"] != command_counts["right"]
        return has_unpaired_environment or has_unpaired_bracket


def without_comments(tex: str) -> str:
    r"""Return TeX without its `%` comments. An escaped `\%` stays."""
    # The pattern matches escapes as well as comments, so each escape is put back.
    return COMMENT_OR_ESCAPE.sub(lambda match: match["escape"] or "", tex)


def join_tex(*parts: str) -> str:
    r"""Join pieces of TeX so that `\alpha` and `x` do not become `\alphax`."""
    text = ""
    for part in parts:
        starts_with_letter = part[:1].isalpha()
        # Only the end of the text is searched, since searching all of it for each part would be slow.
        if starts_with_letter and ENDS_IN_COMMAND.search(text[-LONGEST_COMMAND:]):
            text += " "
        text += part
    return text


def group_end(tex: str, start: int) -> int | None:
    """Return the offset after the brace that closes the one at `start`, or None if none does."""
    depth = 0
    for token in BRACE_OR_ESCAPE.finditer(tex, start):
        depth += DEPTH_CHANGE_BY_BRACE.get(token[0], 0)  # An escaped brace changes nothing.
        if depth == 0:
            return token.end()
    return None


def definition_at(tex: str, start: int, place: Place) -> tuple[Macro, int] | None:
    """Return the macro that is defined at an offset and the offset after its definition, or None."""
    head = DEFINITION.match(tex, start)  # The head is all before the body, such as `\newcommand{\norm}[1]`.
    if not head:
        return None
    end = group_end(tex, head.end())
    if not end:
        return None

    body_in_braces = tex[head.end() : end]
    body = body_in_braces[1:-1]
    if head["command"] == "DeclareMathOperator":
        body = rf"\operatorname{head['star']}{{{body}}}"
    if head["count"]:  # \newcommand states the number of its parameters, as in [2].
        argument_count = int(head["count"])
    else:  # \def lists its parameters, as in #1#2.
        argument_count = head["parameters"].count("#")
    return Macro(head["name"], body, head["default"], place, argument_count), end


def parse_macros(source: str, problems: list[Problem]) -> tuple[Macro, ...]:
    """Return the macros that macros.tex defines, and add a problem for anything else in it."""
    tex = PACKAGE_STATEMENT.sub("", without_comments(source))
    macros: dict[str, Macro] = {}
    for start, macro in _definitions_in(tex, problems):
        if macro.name in macros and tex.startswith(r"\providecommand", start):
            continue  # Unlike the other commands, \providecommand leaves an earlier definition in force.
        macros[macro.name] = macro
    return tuple(macros.values())


def _definitions_in(tex: str, problems: list[Problem]) -> Iterator[tuple[int, Macro]]:
    """Yield the offset and the macro of each definition in macros.tex. Any other text adds a problem."""
    cursor = 0
    line = 1
    lines_counted_until = 0  # Counting goes on from this offset, which is faster than from the top.
    while len(problems) < MAX_PROBLEMS:
        next_character = NON_SPACE.search(tex, cursor)
        if not next_character:
            return
        start = next_character.start()
        line += tex.count("\n", lines_counted_until, start)
        lines_counted_until = start
        place = Place(layout.MACROS, line)

        longest_allowed_text = tex[start : start + MAX_LENGTH]
        definition = definition_at(longest_allowed_text, start=0, place=place)
        if definition:
            macro, length = definition
            yield start, macro
            cursor = start + length
        else:
            problems.append(Problem(place, _invalid_definition_message(tex, start)))
            cursor = _start_of_next_line(tex, start)


def _invalid_definition_message(tex: str, start: int) -> str:
    """Return the error message for the text at `start`, which is no complete definition of a macro."""
    if DEFINITION.match(tex, start):
        advice = f"close its brace within {MAX_LENGTH:,} characters"
    else:
        advice = r"use \newcommand, \def or \DeclareMathOperator"
    return f"this is no definition of a macro; {advice}"


def _start_of_next_line(text: str, offset: int) -> int:
    """Return the offset of the line after the one at `offset`, or the text's length if there is none."""
    line_end = text.find("\n", offset)
    return len(text) if line_end == -1 else line_end + 1
