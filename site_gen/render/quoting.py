"""A demo's value as prose quotes it, with its digits and its meaning."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from site_gen.run.result import Quotable

TEX_ESCAPES = {ord(char): f"\\{char}" for char in "%&#_$"} | {ord(","): "{,}"}
RELATION = (
    r"\\(?:[lg]eq?(?:slant)?|neq?|approx|sim(?:eq)?|equiv|to|mapsto|in|ll|gg|implies|iff|[lg]t|\w*arrow|\w*eqq?"
    r"|mid|q?quad|l[vV]ert|langle|lfloor|lceil)"
)
NUMERATOR = r"(?:\{[^{}]*\}|\{\{[^{}]*\}\})"
ARGUMENT = rf"\\(?:[dt]?frac{NUMERATOR}?|sqrt(?:\[\w+\])?|math[a-z]+|boldsymbol|bm|boxed|(?:over|under)line)"
OPENING_BAR = r"^[^|]*(?:\|[^|]*\|[^|]*)*\|"
WORDS = r"\\text\w*\{[^{}]* \}"
OPENING = r"^|[$=<>≤≥≈(\[{&^_]|(?<!\\)[,;:]|\\\\"
# After these a sign cannot be taken for an addition or a subtraction.
STARTS_AFRESH = re.compile(rf"(?:{OPENING}|{RELATION}|{ARGUMENT}|{OPENING_BAR}|{WORDS})(?:\s|~|\\[,;:! ])*$")
DIVIDES = re.compile(r"(?:/|\\div)\s*$")
RAISES = re.compile(r"[\s}]*[\^!²³]")


def fault_of(value: Quotable, form: str) -> str | None:
    if isinstance(value, float | Decimal) and not (
        value.is_finite() if isinstance(value, Decimal) else math.isfinite(value)
    ):
        return f"it is {value}, which prose may not quote; mend the computation"
    try:
        if re.search(r"\d{4}", form):
            raise ValueError
        in_text(value, form)
    except (ValueError, OverflowError):
        return f"the format '{form}' does not fit {value!r}; try one such as .3f or .1%"
    return None


def in_text(value: Quotable, form: str) -> str:
    if isinstance(value, Fraction) and form:
        return format(Decimal(value.numerator) / value.denominator, form)
    return format(value, form)


def in_tex(value: Quotable, form: str, before: str, after: str) -> str:
    """`before` and `after` are the TeX around it. It gets brackets wherever it could be misread without."""
    text = in_text(value, form)
    if isinstance(value, str | bool):
        return r"\text{" + re.sub(r"[\\{}^~]", " ", text).translate(TEX_ESCAPES) + "}"
    tex = re.sub(r"[eE]\+?(-?)0*(\d+)$", r"\\times 10^{\1\2}", text.strip().translate(TEX_ESCAPES))
    tex = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", tex)
    before = before[-200:]
    is_signed, is_compound = tex[0] in "+-", "\\" in tex
    starts_afresh = STARTS_AFRESH.search(before)
    needs_brackets = (
        (is_signed and not starts_afresh)
        or ((is_signed or is_compound) and RAISES.match(after))
        or (r"\times" in tex and DIVIDES.search(before))
        # Digits that touch would read as one number.
        or (not starts_afresh and re.search(r"(?:(?<![\^_\d])\d+|\}\})\s*$", before))
        or re.match(r"\s*\d", after)
    )
    return f"{{({tex})}}" if needs_brackets else f"{{{tex}}}"
