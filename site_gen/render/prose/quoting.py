"""A demo's value as prose quotes it, with its digits and its meaning."""

import cmath
import re
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from html import escape
from typing import NamedTuple

from site_gen.run.result import CustomValue, Quotable

# Only this many characters before a value are searched, which keeps the search quick.
LOOK_BACK_LENGTH = 200
# TeX puts a space after a comma in a formula, unless the comma is in braces.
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
# This matches a command such as `\leq`, `\to`, `\quad` or `\lVert`, after which a new expression starts.
RELATION = (
    r"\\(?:[lg]eq?(?:slant)?|neq?|approx|sim(?:eq)?|equiv|to|mapsto|in|ll|gg|implies|iff|[lg]t|\w*arrow|\w*eqq?"
    r"|mid|q?quad|l[vV]ert|langle|lfloor|lceil)"
)
NUMERATOR = r"(?:\{[^{}]*\}|\{\{[^{}]*\}\})"  # This matches `{a}` or `{{ gd.loss }}`.
# This matches `\sqrt`, `\mathbf`, `\frac` or `\frac{a}`, each of which takes the value as an argument.
COMMAND_BEFORE_ARGUMENT = (
    rf"\\(?:[dt]?frac{NUMERATOR}?|sqrt(?:\[\w+\])?|math[a-z]+|boldsymbol|bm|boxed|(?:over|under)line)"
)
OPENING_BAR = r"^[^|]*(?:\|[^|]*\|[^|]*)*\|"  # This matches up to an odd-numbered bar, as in `|a| + |`.
TEXT_ENDING_IN_SPACE = r"\\text\w*\{[^{}]* \}"  # This matches `\text{ if }`.
START_OR_SEPARATOR = r"^|[$=<>≤≥≈(\[{&^_]|(?<!\\)[,;:]|\\\\"  # This matches the start, `=`, `(`, `,` or `\\`.
TEX_SPACES = r"(?:\s|~|\\[,;:! ])*"  # This matches any number of spaces such as ` `, `~` and `\,`.
# This matches the end of `x =` or `f(`. A sign after it cannot be taken for an addition or a subtraction.
EXPRESSION_OPENER_AT_END = re.compile(
    rf"(?:{START_OR_SEPARATOR}|{RELATION}|{COMMAND_BEFORE_ARGUMENT}|{OPENING_BAR}|{TEXT_ENDING_IN_SPACE})"
    rf"{TEX_SPACES}$"
)
# This matches the start of ` = y` or `)`, and an empty rest of a formula.
EXPRESSION_CLOSER_AT_START = re.compile(rf"\s*(?:$|[$=<>≈,.;)\]&]|\\\\|{RELATION})")
ENDS_WITH_DIVISION = re.compile(r"(?:/|\\div)\s*$")  # This matches the end of `1 /`.
STARTS_WITH_POWER_OR_FACTORIAL = re.compile(r"[\s}]*[\^!²³]")  # This matches the start of `^2` or `!`.
# This matches the end of `3` or `{{ gd.steps }}`, but not of `x^2` or `w_1`.
ENDS_WITH_NUMBER = re.compile(r"(?:(?<![\^_\d])\d+|\}\})\s*$")
STARTS_WITH_DIGIT = re.compile(r"\s*\d")  # This matches the start of ` 5x`.

# This matches `-1,000.5`, `3/4`, `1e-05` and `12%`.
NUMBER = re.compile(r"[-+]?\d[\d,_]*(?:/[\d,_]+|(?:\.[\d_]*)?(?:[eE][-+]?\d+)?%?)")
EXPONENT = re.compile(r"[eE]\+?(?P<minus>-?)0*(?P<digits>\d+)$")  # This matches the end of `1e-05`.
FRACTION = re.compile(r"(?P<numerator>\d.*)/(?P<denominator>.+)")  # This matches `3/4`.
WHITE_SPACE_CHARACTER = re.compile(r"\s")
HYPHEN_BEFORE_HYPHEN = re.compile("-(?=-)")  # This matches the first character of `--`.
FOUR_DIGITS = re.compile(r"\d{4}")  # This matches in the format `.5000f`.
# This splits a match of `NUMBER`, such as `-1.5e-05`, into its parts.
NUMBER_PARTS = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>[\d,_.]+)(?:/(?P<denominator>[\d,_]+))?"
    r"(?:[eE](?P<exponent>[-+]?\d+))?(?P<percent>%?)"
)
MATHML_SIGNS = {"": "", "+": '<mo lspace="0" rspace="0">+</mo>', "-": '<mo lspace="0" rspace="0">−</mo>'}
# This matches the format specifications that `Fraction` accepts in Python 3.13, such as `>+10,.2f`.
FRACTION_FORMAT = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<no_negative_zero>z?)(?P<alternate>#?)"
    r"(?P<zero_padding>(?(align)|0(?=\d)))?(?P<width>0|[1-9]\d*)?(?P<grouping>[,_]?)"
    r"(?:(?:\.(?P<precision>\d+))?(?P<type>[eEfFgG%]))?"
)
DEFAULT_PRECISION = 6  # Python uses this where a format gives none.
SMALLEST_FIXED_EXPONENT = -4  # Python's format "g" writes a number below 1e-4 with an exponent.


class _UnsignedNumber(NamedTuple):
    """A formatted number without its sign, split where grouping and padding with zeros end."""

    integer_part: int  # This is 12 for "12.50%", and 3 for "3/4".
    after_integer: str  # This is ".50%" for "12.50%", and "/4" for "3/4".
    rounds_to_zero: bool


def format_error(value: Quotable, format_spec: str) -> str | None:
    """Return the reason why prose cannot quote a value with this format, or None if it can."""
    plain_value = _underlying_value(value)
    if not _is_finite(plain_value):
        return f"it is {plain_value}, which prose may not quote; fix the computation"
    only_demo_can_format = isinstance(value, CustomValue) and value.number is None
    if format_spec and only_demo_can_format:
        return (
            f"its class has its own way to apply the format '{format_spec}', "
            "which works only while the demo runs; "
            f'add a line such as shown = f"{{value:{format_spec}}}" to the demo, '
            "and quote that with no format"
        )
    if format_spec.endswith("n"):
        return "the format 'n' depends on the locale; write d or g in its place, or ,d to group the digits"
    if not _can_format(value, format_spec):
        return f"the format '{format_spec}' does not fit {plain_value!r}; try one such as .3f or .1%"
    return None


def _underlying_value(value: Quotable) -> object:
    """Return the plain number or string behind a value, or None for a `CustomValue` that has no number."""
    return value.number if isinstance(value, CustomValue) else value


def _can_format(value: Quotable, format_spec: str) -> bool:
    """Return whether a format applies to a value, and gives a text of a reasonable length."""
    if FOUR_DIGITS.search(format_spec):  # Such a width or precision would give thousands of characters.
        return False
    try:
        format_as_text(value, format_spec)
    except (ValueError, OverflowError):
        return False
    return True


def _is_finite(value: object) -> bool:
    """Return False for an infinity or a NaN, and True for everything else, including text."""
    if isinstance(value, Decimal):
        return value.is_finite()
    if isinstance(value, float | complex):
        return cmath.isfinite(value)
    return True


def format_as_text(value: Quotable, format_spec: str) -> str:
    """Return what `format(value, format_spec)` gives in the demo."""
    if isinstance(value, Fraction):
        return _format_fraction(value, format_spec)
    if not isinstance(value, CustomValue):
        return format(value, format_spec)

    if not format_spec:
        return value.text
    if value.number is None:
        raise ValueError(f"only the demo can format {value.text}")
    with localcontext(rounding=value.rounding):  # A `Decimal` is rounded as it was in the demo.
        return format_as_text(value.number, format_spec)


def _format_fraction(value: Fraction, format_spec: str) -> str:
    """Return a fraction as Python 3.13 formats it. Python 3.11 accepts no format for a fraction."""
    options = FRACTION_FORMAT.fullmatch(format_spec)
    if not options:
        raise ValueError(f"'{format_spec}' is no format for a fraction")
    if options["type"]:
        number = _round_fraction(abs(value), options)
    elif options["no_negative_zero"] or options["zero_padding"]:
        raise ValueError(f"'{format_spec}' needs a type, such as f")
    else:
        number = _as_ratio(abs(value), options)

    hides_negative_zero = number.rounds_to_zero and options["no_negative_zero"]
    if value < 0 and not hides_negative_zero:
        sign = "-"
    elif options["sign"] in ("+", " "):
        sign = options["sign"]
    else:
        sign = ""
    return _pad_number(sign, number, options)


def _as_ratio(magnitude: Fraction, options: re.Match[str]) -> _UnsignedNumber:
    """Return a fraction as "3/4". An integer has no denominator, unless the format has the option `#`."""
    ending = ""
    if magnitude.denominator > 1 or options["alternate"]:  # "alternate" is Python's name for the option `#`.
        ending = "/" + format(magnitude.denominator, options["grouping"])
    return _UnsignedNumber(magnitude.numerator, ending, rounds_to_zero=False)


def _pad_number(sign: str, number: _UnsignedNumber, options: re.Match[str]) -> str:
    """Return a number's text with the grouping, width and alignment of a match of `FRACTION_FORMAT`."""
    fill = options["fill"] or " "
    align = options["align"] or ">"
    width = int(options["width"] or 0)
    thousands_separator = options["grouping"]

    if options["zero_padding"]:
        # Zeros widen the integer part to the width that the rest leaves, and it has at least one digit.
        integer_width = max(width - len(sign) - len(number.after_integer), 1)
        integer_text = format(number.integer_part, f"0{integer_width}{thousands_separator}")
    else:
        integer_text = format(number.integer_part, thousands_separator)
    unsigned_text = integer_text + number.after_integer

    if align == "=":  # This option puts the padding between the sign and the digits.
        return sign + unsigned_text.rjust(width - len(sign), fill)
    return format(sign + unsigned_text, f"{fill}{align}{width}")


def _round_fraction(magnitude: Fraction, options: re.Match[str]) -> _UnsignedNumber:
    """Return the magnitude of a fraction in decimal digits, for a format of the type e, f, g or %."""
    format_type = options["type"].lower()
    precision = int(options["precision"] or DEFAULT_PRECISION)
    if format_type == "f":
        mantissa, decimal_places, suffix = magnitude, precision, ""
    elif format_type == "%":
        mantissa, decimal_places, suffix = magnitude * 100, precision, "%"
    else:
        mantissa, decimal_places, suffix = _split_off_exponent(magnitude, options["type"], precision)

    scale = 10**decimal_places
    scaled_mantissa = round(mantissa * scale)  # 3.14159 with two decimal places gives 314.
    integer_part, decimal_part = divmod(scaled_mantissa, scale)
    decimals = _point_and_decimals(decimal_part, decimal_places, options)
    return _UnsignedNumber(integer_part, decimals + suffix, rounds_to_zero=scaled_mantissa == 0)


def _point_and_decimals(decimal_part: int, decimal_places: int, format_spec: re.Match[str]) -> str:
    """Return the decimal point and the digits after it: 50 with three places gives ".050".

    `format_spec` is a format such as "#.3g", as `FRACTION_FORMAT` has matched it.
    """
    digits = str(decimal_part).zfill(decimal_places) if decimal_places else ""
    if format_spec["alternate"]:  # The option `#` keeps final zeros and a final point.
        return f".{digits}"
    if format_spec["type"] in ("g", "G"):  # Only the type g drops final zeros.
        digits = digits.rstrip("0")
    return f".{digits}" if digits else ""


def _split_off_exponent(magnitude: Fraction, format_type: str, precision: int) -> tuple[Fraction, int, str]:
    """Return the number to print, its decimal places and the text of its exponent, for the types e and g.

    1234 with `.2e` gives 1.234, 2 and "e+03". The type g has no exponent for a number of moderate size.
    """
    is_general = format_type in ("g", "G")
    # The precision of g counts all digits, while that of e counts only those after the point.
    significant_digits = max(precision, 1) if is_general else precision + 1
    rounded_value = Context(prec=significant_digits).divide(magnitude.numerator, magnitude.denominator)
    exponent = rounded_value.adjusted()  # This is the power of ten of the first digit.
    if is_general and SMALLEST_FIXED_EXPONENT <= exponent < significant_digits:
        decimal_places = significant_digits - 1 - exponent
        return magnitude, decimal_places, ""

    mantissa = magnitude / Fraction(10) ** exponent
    letter = "e" if format_type.islower() else "E"
    return mantissa, significant_digits - 1, f"{letter}{exponent:+03d}"


def format_as_tex(value: Quotable, format_spec: str, before: str, after: str) -> str:
    """Return a formatted value as TeX, in parentheses wherever it could be misread without them.

    `before` and `after` are the TeX around the value.
    """
    text = _text_for_formula(value, format_spec, before, after)
    if not _should_show_as_number(value, format_spec, text):
        return _text_as_tex(text)

    tex = _number_as_tex(text.strip())
    if _needs_parentheses(tex, before, after):
        tex = f"({tex})"
    return "{" + tex + "}"  # The braces keep the value together, as in `x^{12}`.


def _should_show_as_number(value: Quotable, format_spec: str, formatted_value: str) -> bool:
    """Return whether a formula shows a value as a number, and not as literal text."""
    is_hexadecimal = format_spec.endswith(("x", "X"))  # The hexadecimal number 1e5 is no power of ten.
    if isinstance(value, str) or is_hexadecimal:
        return False
    return bool(NUMBER.fullmatch(formatted_value.strip()))


def _text_as_tex(text: str) -> str:
    r"""Return TeX that shows a text literally: "a_b" gives `\text{a\_b}`."""
    one_line = WHITE_SPACE_CHARACTER.sub(" ", text)
    tex = one_line.translate(TEXT_ESCAPES)
    tex = HYPHEN_BEFORE_HYPHEN.sub("-{}", tex)  # LaTeX would join two hyphens into a dash.
    return r"\text{" + tex + "}"


def _number_as_tex(number: str) -> str:
    r"""Return a formatted number as TeX: "2e-05" gives `2\times 10^{-5}`, and "3/4" gives `\tfrac{3}{4}`."""
    tex = number.translate(TEX_ESCAPES)
    tex = EXPONENT.sub(r"\\times 10^{\g<minus>\g<digits>}", tex)
    return FRACTION.sub(r"\\tfrac{\g<numerator>}{\g<denominator>}", tex)


def format_as_mathml(value: Quotable, format_spec: str, before: str, after: str) -> str:
    """Return the MathML of what `format_as_tex` gives, for a run in a browser, which has no typesetter.

    `before` and `after` are the formula's TeX on either side of the value. They decide whether the value
    needs parentheses, as -3 does before `^2`.
    """
    text = _text_for_formula(value, format_spec, before, after)
    number_parts = NUMBER_PARTS.fullmatch(text.strip())
    if not number_parts or not _should_show_as_number(value, format_spec, text):
        return f"<mtext>{escape(text)}</mtext>"

    mathml = _number_as_mathml(number_parts)
    # The rules for parentheses read TeX, so the number is converted to TeX only to apply them.
    number_tex = _number_as_tex(text.strip())
    if _needs_parentheses(number_tex, before, after):
        return f'<mo stretchy="false">(</mo>{mathml}<mo stretchy="false">)</mo>'
    return mathml


def _number_as_mathml(number: re.Match[str]) -> str:
    """Return the MathML for a match of `NUMBER_PARTS`, with its sign, fraction, power of ten and percent."""
    mathml = f"<mn>{number['digits']}</mn>"
    if number["denominator"]:
        mathml = f'<mfrac displaystyle="false">{mathml}<mn>{number["denominator"]}</mn></mfrac>'
    mathml = MATHML_SIGNS[number["sign"]] + mathml
    if number["exponent"]:
        exponent_sign = MATHML_SIGNS["-"] if number["exponent"].startswith("-") else ""
        exponent_digits = abs(int(number["exponent"]))
        mathml += f"<mo>×</mo><msup><mn>10</mn><mrow>{exponent_sign}<mn>{exponent_digits}</mn></mrow></msup>"
    if number["percent"]:
        mathml += "<mi>%</mi>"
    return mathml


def _text_for_formula(value: Quotable, format_spec: str, before: str, after: str) -> str:
    """Return a formatted value as it reads between the TeX `before` it and the TeX `after` it.

    A complex number is a sum, so it gets parentheses unless it is a whole expression.
    """
    text = format_as_text(value, format_spec)
    if not isinstance(_underlying_value(value), complex):
        return text

    text = text.strip("() ")  # Python puts its own parentheses around some complex numbers.
    text = text.replace("-", "\N{MINUS SIGN}")  # The number is set as text, where "-" would be a hyphen.
    starts_expression = EXPRESSION_OPENER_AT_END.search(before[-LOOK_BACK_LENGTH:])
    if starts_expression and EXPRESSION_CLOSER_AT_START.match(after):
        return text
    return f"({text})"


def _needs_parentheses(number: str, before: str, after: str) -> bool:
    """Return whether the TeX of a number could be misread between the TeX before it and after it."""
    before = before[-LOOK_BACK_LENGTH:]  # Only the end matters, and a short text is quicker to search.
    is_signed = number.startswith(("+", "-"))
    is_compound = "\\" in number  # A fraction, a power of ten and a percentage each have a command.
    continues_expression = not EXPRESSION_OPENER_AT_END.search(before)
    if is_signed and continues_expression:
        return True  # `x -3` would be a subtraction.
    if (is_signed or is_compound) and STARTS_WITH_POWER_OR_FACTORIAL.match(after):
        return True  # `-3^2` would square only the 3.
    if r"\times" in number and ENDS_WITH_DIVISION.search(before):
        return True  # `1 / 2\times 10^5` would divide only by the 2.
    if continues_expression and ENDS_WITH_NUMBER.search(before):
        return True  # `2 3` would read as 23.
    return bool(STARTS_WITH_DIGIT.match(after))  # A digit after the number would join it too.
