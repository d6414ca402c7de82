"""MathML as one line of plain text, for titles, search and alternative text."""

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree import ElementTree

HTML_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)\w+;")  # This matches `&nbsp;`, which XML lacks.
INVISIBLE_CHARACTER = re.compile(
    "[\u2061-\u2064\ufe00\ufe01]"
)  # Invisible operators and variation selectors.
CONTROL_CHARACTER = re.compile("[\x00-\x1f\ufffe\uffff]")  # XML forbids most of these.
# These tables give the combining character for an accent. MathML draws a line with U+0332 on either side.
ACCENTS_ABOVE = str.maketrans(
    "`´ˆ^˜~¯‾\u0332˘˙¨˚ˇ⏜⏠←→⇒↔↼⇀",
    "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0304\u0306\u0307\u0308\u030a\u030c\u0311\u0311"
    "\u20d6\u20d7\u20d7\u20e1\u20d0\u20d1",
)
ACCENTS_BELOW = str.maketrans(
    "˜~\u0303¯_⏝⏡←→↔", "\u0330\u0330\u0330\u0332\u0332\u032e\u032e\u20ee\u20ef\u034d"
)
# This marks the end of a script or fraction, which a space has to part from a letter that follows.
SPACE_IF_WORD_FOLLOWS = "\0"
# This matches the mark between `x_i` and `y`.
MARK_BEFORE_WORD = re.compile(rf"{SPACE_IF_WORD_FOLLOWS}(?=\w)")
SEPARATOR_BY_TAG = {"mtable": "; ", "mtr": " "}  # A table's rows and a row's cells are joined by these.
RELATION_SIGNS = set("=<>≤≥≈∈→↦≔")
SCRIPT_SIGNS_BY_TAG = {
    "msub": "_",
    "munder": "_",
    "msup": "^",
    "mover": "^",
    "msubsup": "_^",
    "munderover": "_^",
}
TO_SUPERSCRIPT = str.maketrans("0123456789+−⊤⊺Tn′″∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀᵀᵀⁿ′″*")
TO_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=100_000)
def plain_math(mathml: str) -> str:
    """Return a MathML formula as one line of Unicode text, such as `x² = a/b`."""
    text = _element_text(math_tree(mathml))
    # Each `SPACE_IF_WORD_FOLLOWS` becomes a space or is dropped, so that `x_i y` does not read as `x_iy`.
    text = MARK_BEFORE_WORD.sub(" ", text)
    text = text.replace(SPACE_IF_WORD_FOLLOWS, "")
    return " ".join(text.split())


def math_tree(mathml: str) -> ElementTree.Element:
    """Return MathML parsed as XML."""
    # XML forbids control characters, and lacks HTML's entities such as `&nbsp;`.
    printable_mathml = CONTROL_CHARACTER.sub(" ", mathml)
    xml = HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), printable_mathml)
    return ElementTree.fromstring(xml)


def _element_text(element: ElementTree.Element) -> str:
    """Return a MathML element as text, which may still hold the mark `SPACE_IF_WORD_FOLLOWS`."""
    child_texts = [_element_text(child) for child in element]
    if not child_texts:
        return _leaf_text(element)

    has_accent = element.get("accent") == "true" or element.get("accentunder") == "true"
    if has_accent:
        base, accent = child_texts[:2]
        marks = _combining_marks(accent, is_below=element.tag == "munder")
        return _with_accent(base, marks)
    is_underlined_text = element.tag == "mtext" and element[0].tag == "u"
    if is_underlined_text:
        return _with_accent("".join(child_texts), "\N{COMBINING LOW LINE}")
    if element.tag == "mphantom":  # A phantom is invisible, and only takes up space.
        return " "
    if element.tag in SCRIPT_SIGNS_BY_TAG:
        return _base_with_scripts(element.tag, child_texts)
    if element.tag == "mfrac":
        return _fraction_text(element, child_texts)
    if element.tag == "msqrt":
        return _square_root_text("".join(child_texts).strip())
    if element.tag == "mroot":
        radicand, degree = child_texts[:2]
        return _script_text("^", degree) + "√" + _parenthesize_if_compound(radicand)
    separator = SEPARATOR_BY_TAG.get(element.tag, "")
    return separator.join(child_texts)


def _combining_marks(accent: str, *, is_below: bool) -> str:
    """Return the combining characters that draw an accent such as `^`, or "" if Unicode has none."""
    to_combining = ACCENTS_BELOW if is_below else ACCENTS_ABOVE
    characters = accent.translate(to_combining)
    return "".join(char for char in characters if unicodedata.combining(char))


def _base_with_scripts(tag: str, child_texts: list[str]) -> str:
    """Return an element such as `msubsup` as text: the children `x`, `1` and `2` give `x₁²`."""
    base, *scripts = child_texts
    text = base.rstrip()
    signs = SCRIPT_SIGNS_BY_TAG[tag]  # For `msubsup` these are "_^", in the order of its scripts.
    for sign, script in zip(signs, scripts, strict=False):
        text += _script_text(sign, script)
    return text


def _fraction_text(fraction: ElementTree.Element, child_texts: list[str]) -> str:
    """Return a fraction as text, such as `(a+b)/c`. Without a line it is a column, such as `n; k`."""
    is_binomial_coefficient = fraction.get("linethickness") == "0"
    if is_binomial_coefficient:
        return "; ".join(child_texts)
    numerator_and_denominator = [_parenthesize_if_compound(text) for text in child_texts]
    return "/".join(numerator_and_denominator) + SPACE_IF_WORD_FOLLOWS


def _square_root_text(radicand: str) -> str:
    """Return a square root as text, such as `√x`, `√12` or `√(ab)`."""
    is_product = len(radicand) > 1 and radicand.isalnum() and not radicand.isdigit()
    if is_product:
        return f"√({radicand})"
    return f"√{_parenthesize_if_compound(radicand)}"


def _leaf_text(element: ElementTree.Element) -> str:
    """Return the text of an element without children, with spaces around a relation or a word."""
    text = ""
    for char in INVISIBLE_CHARACTER.sub("", element.text or ""):
        # The bold and italic letters of mathematics, which lie beyond U+FFFF, become ordinary ones.
        if char > "\uffff":
            text += unicodedata.normalize("NFKC", char)
        else:
            text += char

    is_word = element.tag == "mi" and len(text) > 1  # `<mi>` holds an identifier, such as `x` or `sin`.
    if text in RELATION_SIGNS or is_word or element.tag == "mspace":
        return f" {text} "
    return text


def _with_accent(base: str, marks: str) -> str:
    """Return the base followed by combining marks, in parentheses if the marks span several characters."""
    base = base.strip()
    base_characters = [char for char in base if not unicodedata.combining(char)]
    if len(base_characters) > 1:
        return f"({base}){marks}"
    return base + marks


def _script_text(sign: str, text: str) -> str:
    """Return a superscript or subscript in Unicode's small characters, or else as in `^(a+b)`.

    The `sign` is `^` for a superscript, and `_` for a subscript.
    """
    to_small_characters = TO_SUPERSCRIPT if sign == "^" else TO_SUBSCRIPT
    has_small_form = all(ord(char) in to_small_characters for char in text)
    if has_small_form:
        return text.translate(to_small_characters)
    script = _parenthesize_if_compound(text.replace(" ", ""))
    return sign + script + SPACE_IF_WORD_FOLLOWS


def _parenthesize_if_compound(text: str) -> str:
    """Return the text in parentheses, unless it is one character, alphanumeric, or has them already."""
    text = text.strip()
    if len(text) <= 1 or text.isalnum() or _is_in_parentheses(text):
        return text
    return f"({text})"


def _is_in_parentheses(text: str) -> bool:
    """Return whether the text opens with a parenthesis that closes only at its end, unlike `(a)+(b)`."""
    if not (text.startswith("(") and text.endswith(")")):
        return False
    inner_depth = 0
    for char in text[1:-1]:
        if char == "(":
            inner_depth += 1
        elif char == ")":
            inner_depth -= 1
        if inner_depth < 0:
            return False  # The first parenthesis has closed before the end.
    return inner_depth == 0
