"""MathML as one line of plain text, for titles, search and alternative text."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import accumulate
from xml.etree import ElementTree

HTML_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)\w+;")  # XML knows none of these.
CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")
# These tables give the combining character for an accent. MathML draws a line with U+0332 on either side.
ACCENTS_ABOVE = str.maketrans(
    "`´ˆ^˜~¯‾\u0332˘˙¨˚ˇ⏜⏠←→⇒↔↼⇀",
    "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0304\u0306\u0307\u0308\u030a\u030c\u0311\u0311"
    "\u20d6\u20d7\u20d7\u20e1\u20d0\u20d1",
)
ACCENTS_BELOW = str.maketrans(
    "˜~\u0303¯_⏝⏡←→↔", "\u0330\u0330\u0330\u0332\u0332\u032e\u032e\u20ee\u20ef\u034d"
)
END = "\0"  # This marks the end of an index, which a space has to part from a letter that follows.
SPACED = set("=<>≤≥≈∈→↦≔")
LEVELS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
RAISED = str.maketrans("0123456789+−⊤⊺Tn′″∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀᵀᵀⁿ′″*")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=100_000)
def plain_math(mathml: str) -> str:
    """Return a MathML formula as one line of Unicode text, such as `x² = a/b`."""
    marked = _line(math_tree(mathml))
    line = re.sub(rf"{END}(?=\w)", " ", marked).replace(END, "")
    return " ".join(line.split())


def math_tree(mathml: str) -> ElementTree.Element:
    """Return MathML parsed as XML, after replacing HTML entities and control characters."""
    xml = HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), CONTROL.sub(" ", mathml))
    return ElementTree.fromstring(xml)


def _line(element: ElementTree.Element) -> str:
    """Return a MathML element as text, with `END` after each fraction and each `^` or `_` script."""
    parts = [_line(child) for child in element]
    if not parts:
        return _leaf_text(element)
    if "true" in (element.get("accent"), element.get("accentunder")):
        marks = parts[1].translate(ACCENTS_BELOW if element.tag == "munder" else ACCENTS_ABOVE)
        return _accented(parts[0], "".join(filter(unicodedata.combining, marks)))
    if element.tag == "mtext" and element[0].tag == "u":
        return _accented("".join(parts), "\u0332")
    if element.tag == "mphantom":
        return " "
    if element.tag in LEVELS:
        base, *scripts = parts
        return base.rstrip() + "".join(map(_script, LEVELS[element.tag], scripts))
    if element.tag == "mfrac" and element.get("linethickness") == "0":  # A binomial coefficient is a column.
        return "; ".join(parts)
    if element.tag == "mfrac":
        return "/".join(map(_grouped, parts)) + END
    if element.tag == "msqrt":
        radicand = "".join(parts).strip()
        is_product = len(radicand) > 1 and radicand.isalnum() and not radicand.isdigit()
        return f"√({radicand})" if is_product else f"√{_grouped(radicand)}"
    if element.tag == "mroot":
        radicand, degree = parts[0], parts[1]
        return _script("^", degree) + "√" + _grouped(radicand)
    separator = {"mtable": "; ", "mtr": " "}.get(element.tag, "")
    return separator.join(parts)


def _leaf_text(element: ElementTree.Element) -> str:
    """Return the text of an element without children, with spaces around a relation or a word."""
    visible = re.sub("[\u2061-\u2064\ufe00\ufe01]", "", element.text or "")
    # The bold and italic letters of mathematics, which lie beyond U+FFFF, become ordinary ones.
    text = "".join(unicodedata.normalize("NFKC", char) if ord(char) > 0xFFFF else char for char in visible)
    is_word = element.tag == "mi" and len(text) > 1
    if text in SPACED or is_word or element.tag == "mspace":
        return f" {text} "
    return text


def _accented(base: str, marks: str) -> str:
    """Return the base with its accent, in parentheses if the accent spans several characters."""
    base = base.strip()
    is_wide = sum(not unicodedata.combining(char) for char in base) > 1
    return f"({base}){marks}" if is_wide else base + marks


def _script(level: str, text: str) -> str:
    """Return a superscript (`^`) or subscript (`_`) in Unicode's small characters, or else as in `^(a+b)`."""
    table = RAISED if level == "^" else LOWERED
    if all(ord(char) in table for char in text):
        return text.translate(table)
    return f"{level}{_grouped(text.replace(' ', ''))}{END}"


def _grouped(text: str) -> str:
    """Return the text in parentheses, unless it is one character, alphanumeric, or has them already."""
    text = text.strip()
    return text if len(text) <= 1 or text.isalnum() or _is_in_parentheses(text) else f"({text})"


def _is_in_parentheses(text: str) -> bool:
    """Return whether the text opens with a parenthesis that closes only at its end, unlike `(a)+(b)`."""
    steps = {"(": 1, ")": -1}
    *inner_depths, last_depth = accumulate(steps.get(char, 0) for char in text)
    return all(depth > 0 for depth in inner_depths) and last_depth == 0
