"""A demo's value as prose quotes it, with its digits and its meaning."""

import cmath
import re
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from html import escape

from site_gen.run.result import CustomValue, Quotable

LOOK_BACK = 200  # Only this many characters before a value are searched, which keeps the search quick.
TEX_ESCAPES = {ord(char): f"\\{char}" for char in "%&#_$"} | {ord(","): "{,}"}
# Inside `\text`, these commands keep a string's characters.
TEXT_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "%&#_${}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\textquotedbl{}",
    }
)
RELATION = (
    r"\\(?:[lg]eq?(?:slant)?|neq?|approx|sim(?:eq)?|equiv|to|mapsto|in|ll|gg|implies|iff|[lg]t|\w*arrow|\w*eqq?"
    r"|mid|q?quad|l[vV]ert|langle|lfloor|lceil)"
)
NUMERATOR = r"(?:\{[^{}]*\}|\{\{[^{}]*\}\})"
ARGUMENT = rf"\\(?:[dt]?frac{NUMERATOR}?|sqrt(?:\[\w+\])?|math[a-z]+|boldsymbol|bm|boxed|(?:over|under)line)"
OPENING_BAR = r"^[^|]*(?:\|[^|]*\|[^|]*)*\|"
WORDS = r"\\text\w*\{[^{}]* \}"
OPENING = r"^|[$=<>≤≥≈(\[{&^_]|(?<!\\)[,;:]|\\\\"
# After a match of this pattern, a sign cannot be taken for an addition or a subtraction.
STARTS_AFRESH = re.compile(rf"(?:{OPENING}|{RELATION}|{ARGUMENT}|{OPENING_BAR}|{WORDS})(?:\s|~|\\[,;:! ])*$")
ENDS_TERM = re.compile(rf"\s*(?:$|[$=<>≈,.;)\]&]|\\\\|{RELATION})")
DIVIDES = re.compile(r"(?:/|\\div)\s*$")
RAISES = re.compile(r"[\s}]*[\^!²³]")
NUMBER = re.compile(r"[-+]?\d[\d,_]*(?:/[\d,_]+|(?:\.[\d_]*)?(?:[eE][-+]?\d+)?%?)")
NUMBER_PARTS = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>[\d,_.]+)(?:/(?P<denominator>[\d,_]+))?"
    r"(?:[eE](?P<exponent>[-+]?\d+))?(?P<percent>%?)"
)
SIGNS = {"": "", "+": '<mo lspace="0" rspace="0">+</mo>', "-": '<mo lspace="0" rspace="0">−</mo>'}
FRACTION_FORMAT = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<z>z?)(?P<alternate>#?)"
    r"(?P<zero>(?(align)|0(?=\d)))?(?P<width>0|[1-9]\d*)?(?P<grouping>[,_]?)"
    r"(?:(?:\.(?P<precision>\d+))?(?P<type>[eEfFgG%]))?"
)


def format_error(value: Quotable, form: str) -> str | None:
    """Return the reason why prose cannot quote a value with this format, or None if it can."""
    number = value.number if isinstance(value, CustomValue) else value
    if not _is_finite(number):
        return f"it is {number}, which prose may not quote; fix the computation"
    if number is None and form:
        return (
            f"its class has its own way to apply the format '{form}', which works only while the demo runs; "
            f'add a line such as shown = f"{{value:{form}}}" to the demo, and quote that with no format'
        )
    if form.endswith("n"):
        return "the format 'n' depends on the locale; write d or g in its place, or ,d to group the digits"
    try:
        if re.search(r"\d{4}", form):  # Such a width or precision would give thousands of characters.
            raise ValueError
        in_text(value, form)
    except (ValueError, OverflowError):
        return f"the format '{form}' does not fit {number!r}; try one such as .3f or .1%"
    return None


def _is_finite(number: object) -> bool:
    if isinstance(number, Decimal):
        return number.is_finite()
    return not isinstance(number, float | complex) or cmath.isfinite(number)


def in_text(value: Quotable, form: str) -> str:
    """Return what `format(value, form)` gives in the demo."""
    if not isinstance(value, CustomValue):
        return _format_fraction(value, form) if isinstance(value, Fraction) else format(value, form)
    if not form:
        return value.text
    if value.number is None:
        raise ValueError(f"only the demo can format {value.text}")
    with localcontext(rounding=value.rounding):
        return in_text(value.number, form)


def _format_fraction(value: Fraction, form: str) -> str:
    """Return a fraction as Python 3.13 formats it. Python 3.11 accepts no format for a fraction."""
    spec = FRACTION_FORMAT.fullmatch(form)
    if not spec:
        raise ValueError(f"'{form}' is no format for a fraction")
    if spec["type"]:
        whole, rest, is_zero = _rounded(abs(value), spec)
    elif spec["z"] or spec["zero"]:
        raise ValueError(f"'{form}' needs a type, such as f")
    else:
        whole, rest, is_zero = abs(value.numerator), "", False
        if value.denominator > 1 or spec["alternate"]:
            rest = f"/{value.denominator:{spec['grouping']}}"
    drops_minus = is_zero and spec["z"]
    sign = "-" if value < 0 and not drops_minus else spec["sign"].strip("-")
    fill = spec["fill"] or " "
    align = spec["align"] or ">"
    width = int(spec["width"] or 0)
    zeros = f"0{max(width - len(sign + rest), 1)}" if spec["zero"] else ""
    digits = f"{whole:{zeros}{spec['grouping']}}{rest}"
    if align == "=":
        return sign + digits.rjust(width - len(sign), fill)
    return f"{sign + digits:{fill}{align}{width}}"


def _rounded(size: Fraction, spec: re.Match[str]) -> tuple[int, str, bool]:
    """Return the number before the decimal point, the text after it, and whether all digits are 0."""
    kind = spec["type"].lower()
    places = int(spec["precision"] or 6)
    suffix = ""
    if kind == "%":
        size *= 100
        suffix = "%"
    elif kind != "f":
        significant = places + 1 if kind == "e" else max(places, 1)
        exponent = Context(significant).divide(size.numerator, size.denominator).adjusted()
        if kind == "g" and -4 <= exponent < significant:
            places = significant - 1 - exponent
        else:
            size /= Fraction(10) ** exponent
            places = significant - 1
            letter = "e" if spec["type"].islower() else "E"
            suffix = f"{letter}{exponent:+03d}"
    whole, part = divmod(round(size * 10**places), 10**places)
    decimals = f".{part:0{places}d}" if places else "."
    if not spec["alternate"]:
        if kind == "g":
            decimals = decimals.rstrip("0")
        decimals = decimals.rstrip(".")
    return whole, decimals + suffix, whole == part == 0


def in_tex(value: Quotable, form: str, before: str, after: str) -> str:
    """Return a formatted value as TeX, in parentheses wherever it could be misread without them.

    `before` and `after` are the TeX around the value.
    """
    text = _in_formula(value, form, before, after)
    is_hexadecimal = form.endswith(("x", "X"))  # The hexadecimal number 1e5 is no power of ten.
    if isinstance(value, str) or is_hexadecimal or not NUMBER.fullmatch(text.strip()):
        one_line = re.sub(r"\s", " ", text)
        escaped = one_line.translate(TEXT_ESCAPES)
        escaped = re.sub("-(?=-)", "-{}", escaped)  # LaTeX would join two hyphens into a dash.
        return rf"\text{{{escaped}}}"
    tex = text.strip().translate(TEX_ESCAPES)
    tex = re.sub(r"[eE]\+?(-?)0*(\d+)$", r"\\times 10^{\1\2}", tex)
    tex = re.sub(r"(\d.*)/(.+)", r"\\tfrac{\1}{\2}", tex)
    if _needs_parentheses(tex, before[-LOOK_BACK:], after):
        return f"{{({tex})}}"
    return f"{{{tex}}}"


def in_mathml(value: Quotable, form: str, before: str, after: str) -> str:
    """Return the MathML of what `in_tex` gives. A browser has no typesetter for a value of its own run."""
    tex = in_tex(value, form, before, after)
    text = _in_formula(value, form, before, after)
    number = NUMBER_PARTS.fullmatch(text.strip())
    if tex.startswith(r"\text") or not number:
        return f"<mtext>{escape(text)}</mtext>"
    mathml = f"<mn>{number['digits']}</mn>"
    if number["denominator"]:
        mathml = f'<mfrac displaystyle="false">{mathml}<mn>{number["denominator"]}</mn></mfrac>'
    mathml = SIGNS[number["sign"]] + mathml
    if number["exponent"]:
        sign = SIGNS["-"] if number["exponent"].startswith("-") else ""
        exponent = f"<mrow>{sign}<mn>{abs(int(number['exponent']))}</mn></mrow>"
        mathml += f"<mo>×</mo><msup><mn>10</mn>{exponent}</msup>"
    if number["percent"]:
        mathml += "<mi>%</mi>"
    if tex.startswith("{("):
        return f'<mo stretchy="false">(</mo>{mathml}<mo stretchy="false">)</mo>'
    return mathml


def _in_formula(value: Quotable, form: str, before: str, after: str) -> str:
    """Return a value's text. A complex number is a sum, so it gets parentheses unless it stands alone."""
    text = in_text(value, form)
    number = value.number if isinstance(value, CustomValue) else value
    if not isinstance(number, complex):
        return text
    text = text.strip("() ").replace("-", "−")
    stands_alone = STARTS_AFRESH.search(before[-LOOK_BACK:]) and ENDS_TERM.match(after)
    return text if stands_alone else f"({text})"


def _needs_parentheses(number: str, before: str, after: str) -> bool:
    """Return whether the TeX of a number could be misread between the TeX before it and after it."""
    is_signed = number[0] in "+-"
    is_compound = "\\" in number
    starts_afresh = STARTS_AFRESH.search(before)
    if is_signed and not starts_afresh:
        return True
    if (is_signed or is_compound) and RAISES.match(after):
        return True
    if r"\times" in number and DIVIDES.search(before):
        return True
    # Digits that touch would read as one number.
    follows_digit = not starts_afresh and re.search(r"(?:(?<![\^_\d])\d+|\}\})\s*$", before)
    return bool(follows_digit or re.match(r"\s*\d", after))
