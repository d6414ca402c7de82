"""Finds the formulas in a text, by their delimiters.

Each pattern gives up where the next opening of its kind stands. Otherwise each of many unclosed openings
would be followed to the end of the text, and time would grow with the square of the text's length.
"""

import re
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

ENVIRONMENTS = r"(?:equation|align|alignat|gather|multline|eqnarray)\*?"
# This matches `$$x$$`, `\[x\]` and `\begin{align}x\end{align}`.
DISPLAY_MATH = re.compile(
    r"\$\$(?P<dollars>(?>(?:[^$\\]+|\\.|\$(?!\$))+))\$\$"
    # `\[\[` is two escaped brackets, and opens no formula.
    r"|(?<!\\\[)\\\[(?P<brackets>(?>(?:[^\\]+|\\[^\[\]])+))\\\]"
    rf"|(?P<environment>\\begin\{{(?P<name>{ENVIRONMENTS})\}}"
    r"(?>(?:[^\\]+|\\(?!(?:begin|end)\{(?P=name)\}))*)\\end\{(?P=name)\})",
    re.S,
)
# This matches `\text{if $x$ is}`, whose dollar signs do not end the formula around it.
TEXT_WITH_MATH = (
    r"\\text[a-z]*+\{[^{}$]*+(?>(?:\$(?>(?:[^$\\]+|\\(?!text[a-z]*\{[^{}$]*\$).)+)\$[^{}$]*+)+)\}"
)
# This matches `$x$` and `\(x\)`.
# Pandoc's rule tells math from prices: no space inside either dollar sign, and no digit after the last.
INLINE_MATH = re.compile(
    rf"\$(?![\s$])(?P<dollars>(?>(?:[^$\\`]+|{TEXT_WITH_MATH}|\\.)+))(?<!\s)\$(?!\d)"
    r"|\\\((?P<brackets>(?>(?:[^\\]+|\\[^()])+))\\\)",
    re.S,
)
# Jupyter also typesets a formula with spaces inside its dollar signs, such as `$ x^2 $`.
LOOSE_INLINE_MATH = re.compile(r"\$(?=[^$]{0,500}[\\^_=]| ?\w ?\$)(?P<dollars>[^$`]{1,500})\$(?!\d)")
# Jupyter takes any environment for a formula, such as `\begin{matrix}x\end{matrix}`.
ANY_ENVIRONMENT = re.compile(
    r"(?P<environment>\\begin\{(?P<name>\w{1,20}\*?)\}.{0,2000}?\\end\{(?P=name)\})", re.S
)
ESCAPE_OR_DOLLAR = re.compile(r"\\.|\$", re.S)  # This matches `\(`, `\$` and `$`.


class FoundFormula(NamedTuple):
    """A formula, and where it stands in a text with its delimiters."""

    tex: str
    is_display: bool
    start: int
    end: int


def formula_at(text: str, start: int, end: int = sys.maxsize, loose: bool = False) -> FoundFormula | None:
    """Return the formula that opens at the offset `start` and closes by `end`, or None if there is none.

    With `loose`, the forms that Jupyter accepts count too, such as `$ x^2 $` with its spaces.
    """
    patterns = [DISPLAY_MATH, INLINE_MATH]
    if loose:
        patterns += [LOOSE_INLINE_MATH, ANY_ENVIRONMENT]
    for pattern in patterns:
        match = pattern.match(text, start, end)
        if match:
            # The TeX is in one of three groups, depending on the delimiters that stand around it.
            groups = match.groupdict()
            tex = groups.get("dollars") or groups.get("brackets") or groups["environment"]
            is_display = pattern in (DISPLAY_MATH, ANY_ENVIRONMENT)
            return FoundFormula(tex.strip(), is_display, match.start(), match.end())
    return None


def find_formulas(text: str, loose: bool = False) -> Iterator[FoundFormula]:
    """Yield the formulas of a text in their order. A backslash keeps a dollar sign from opening one.

    With `loose`, the forms that Jupyter accepts count too, such as `$ x^2 $` with its spaces.
    """
    cursor = 0
    while possible_opening := ESCAPE_OR_DOLLAR.search(text, cursor):
        formula = formula_at(text, possible_opening.start(), loose=loose)
        if formula:
            yield formula
            cursor = formula.end
        else:
            cursor = possible_opening.end()


def replace_formulas(text: str, replace: Callable[[FoundFormula], str], loose: bool = False) -> str:
    """Return a text in which each formula, with its delimiters, is replaced by `replace(formula)`.

    With `loose`, the forms that Jupyter accepts count too, such as `$ x^2 $` with its spaces.
    """
    parts = []
    cursor = 0
    for formula in find_formulas(text, loose=loose):
        parts.append(text[cursor : formula.start])
        parts.append(replace(formula))
        cursor = formula.end
    parts.append(text[cursor:])
    return "".join(parts)
