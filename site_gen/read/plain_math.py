"""MathML as one line of plain text, for titles, search and alternative text."""

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree import ElementTree

HTML_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)\w+;")  # XML knows none of these.
CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")
ACCENTS = {
    "ˆ": "\u0302",
    "^": "\u0302",
    "¯": "\u0304",
    "‾": "\u0304",
    "˜": "\u0303",
    "~": "\u0303",
    "˙": "\u0307",
}
END = "\0"  # This marks the end of an index, which a space has to part from a letter that follows.
SPACED = set("=<>≤≥≈∈→↦≔")
LEVELS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
RAISED = str.maketrans("0123456789+−⊤⊺Tn′″∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀᵀᵀⁿ′″*")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=100_000)
def plain_math(mathml: str) -> str:
    line = re.sub(rf"{END}(?=\w)", " ", _line(math_tree(mathml))).replace(END, "")
    return " ".join(line.split())


def math_tree(mathml: str) -> ElementTree.Element:
    xml = HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), CONTROL.sub(" ", mathml))
    return ElementTree.fromstring(xml)


def _line(element: ElementTree.Element) -> str:
    parts = [_line(child) for child in element]
    if not parts:
        # Bold and italic letters of mathematics become ordinary ones; invisible operators go.
        text = re.sub("[\u2061-\u2064\ufe00\ufe01]", "", element.text or "")
        text = "".join(unicodedata.normalize("NFKC", char) if ord(char) > 0xFFFF else char for char in text)
        is_word = element.tag == "mi" and len(text) > 1
        return f" {text} " if text in SPACED or is_word or element.tag == "mspace" else text
    if "true" in (element.get("accent"), element.get("accentunder")):
        return parts[0] + "".join(
            ACCENTS.get(c, c) for c in parts[1] if c in ACCENTS or unicodedata.combining(c)
        )
    if element.tag in LEVELS:
        return parts[0].rstrip() + "".join(map(_script, LEVELS[element.tag], parts[1:]))
    if element.tag == "mfrac":
        return "/".join(map(_grouped, parts)) + END
    if element.tag in ("msqrt", "mroot"):
        return "√" + _grouped("".join(parts) if element.tag == "msqrt" else parts[0])
    return {"mtable": "; ", "mtr": " "}.get(element.tag, "").join(parts)


def _script(level: str, text: str) -> str:
    table = RAISED if level == "^" else LOWERED
    if all(ord(char) in table for char in text):
        return text.translate(table)
    return f"{level}{_grouped(text.replace(' ', ''))}{END}"


def _grouped(text: str) -> str:
    text = text.strip()
    return text if len(text) <= 1 or text.isalnum() or text[0] + text[-1] == "()" else f"({text})"
