"""Adjusts MathML where browsers would not draw it as TeX does. The classes are those of `math.css`."""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from site_gen.tex.plain_text import math_tree
from site_gen.tex.typesetter import as_text

FULL_WIDTH = "width: 100%"  # math-core gives this style to a table whose last column is for equation numbers.
ADJUSTABLE = re.compile(
    r"accent|margin-left:-|minsize|\ufe01|</mtr><mtr><mtd style=.width|<mrow><mo( lspace=[^ >]*)?>[(\[{|‖⟨⌊⌈]"
)
NEGATIVE_THIN_SPACE = "margin-left:-0.16666667em;"
OPENING, CLOSING = set("([{|‖⟨⌊⌈"), set(")]}|‖⟩⌋⌉")
TALL = {"mfrac", "mtable", "munder", "munderover", "msqrt", "mroot", "mpadded", "mspace"}
LARGE_OPERATORS = set("∑∏∐∫∬∭∮⋀⋁⋂⋃⨀⨁⨂⨄⨆")
RULE, HAT, ARROW = "\u0332", "\u0302", "\u20d7"
SPACING_FORMS = {HAT: "ˆ", "~": "˜", "ˇ": "ˇ"}
OPENING_PUNCTUATION = tuple("([“‘„«¿¡")
# With one `<` at its start, the search can skip all text between tags.
IN_LINE = re.compile(
    r'<(?:span class="inline-math.*?</span>'  # An entry's name has been wrapped already.
    r"|(?P<math>math>.*?</math>)(?P<after>(?:[’']?[a-z]{1,3}\b)?[-.,;:!?)\]”’»…。，、；：）]{0,4}"
    r'(?:<a class="passed"[^>]*></a>)?))'  # A claim's mark stays with the formula too.
)
LONG = 20  # A formula of this many characters may be wider than a phone.


def with_punctuation(html: str) -> str:
    """Keep each formula on one line with the punctuation that touches it, and let a long one scroll."""
    parts, cursor = [], 0
    for match in IN_LINE.finditer(html):
        if not match["math"]:
            continue
        has_opening = html.endswith(OPENING_PUNCTUATION, cursor, match.start())
        start = match.start() - 1 if has_opening else match.start()
        mathml = match[0].removesuffix(match["after"])
        is_long = len(as_text(mathml)) >= LONG
        if is_long or has_opening or match["after"]:
            attributes = 'class="inline-math long" tabindex="0"' if is_long else 'class="inline-math"'
            parts += [html[cursor:start], f"<span {attributes}>{html[start : match.end()]}</span>"]
            cursor = match.end()
    return "".join([*parts, html[cursor:]])


@lru_cache(maxsize=100_000)
def for_browsers(mathml: str) -> str:
    """Return MathML with its accents, brackets and spaces adjusted to look in browsers as in TeX."""
    if not ADJUSTABLE.search(mathml):
        return mathml
    root = math_tree(mathml)
    for element in list(root.iter()):
        if "true" in (element.get("accent"), element.get("accentunder")):
            _place_accent(element)
        elif "minsize" in element.attrib:
            _size_bracket(element)
        elif element.tag == "mi" and "\ufe01" in (element.text or ""):  # The font has no such selector.
            element.text = (element.text or "").replace("\ufe01", "")
            element.set("class", "roundhand")
        elif element.tag == "mtable" and element.get("style") == FULL_WIDTH:
            _line_up_numbers(element)
        elif _is_short_fence(element):  # Chromium would keep the room that its largest brackets need.
            for fence in (element[0], element[-1]):
                fence.attrib = {"lspace": "0", "rspace": "0"} | fence.attrib | {"stretchy": "false"}
        _drop_collisions(element)
    return tostring(root, encoding="unicode")


def _line_up_numbers(table: Element) -> None:
    """Add empty cells to the shorter rows of a table, so that each equation number is in the last column."""
    columns = max(map(len, table), default=0)
    for row in table:
        while len(row) < columns:
            row.insert(len(row) - 1, Element("mtd"))


def _place_accent(element: Element) -> None:
    """Restyle an accent element in place, so that the accent sits on its letter as in TeX."""
    base, accent = element
    letter = "".join(base.itertext()).rstrip("\ufe00\ufe01")
    mark = accent.text or ""
    if mark == RULE:
        element.set("class", "ruled")
    elif element.tag == "mover" and (len(letter) == 1 or accent.get("stretchy") == "false"):
        if mark in "⏞⏜⎴←→↔":  # These marks have to stretch over their base.
            return
        is_wide = accent.get("stretchy") == "true" and mark in SPACING_FORMS
        accent.text = "→" if mark == ARROW else SPACING_FORMS.get(mark, mark)
        accent.set("stretchy", "false")
        if mark == ARROW:
            accent.set("class", "arrow")
        else:
            accent.set("class", "wide-accent" if is_wide else "accent")
        if len(letter) == 1 and (skew := _skew(letter, base)):
            accent.set("style", f"--skew:{skew}em")
    elif mark == "~":
        accent.set("class", "wide-tilde")


def _size_bracket(bracket: Element) -> None:
    """Adjust the size and class of a fixed-size bracket in place."""
    # The font's bracket for `\big` is just under 1.2em, so that size would get the next, much larger one.
    if bracket.get("minsize") == "1.2em" and bracket.text == "‖":  # The font has no such size of this one.
        bracket.attrib |= {"stretchy": "false", "class": "big-bars"}
    elif bracket.get("minsize") == "1.2em":
        bracket.attrib |= {"minsize": "1.18em", "maxsize": "1.18em"}
    if bracket.text in (OPENING | CLOSING) - set("|‖"):
        bracket.set("class", "sized")


def _skew(letter: str, base: Element) -> float:
    """Return how many em the top of a slanted letter lies to the right of its middle, in the math font."""
    name = unicodedata.name(letter, "")
    is_upright = any(element.get("mathvariant") or element.tag == "mtext" for element in base.iter())
    if is_upright or not re.search("ITALIC|SCRIPT|^(LATIN|GREEK)", name):
        return 0
    plain = unicodedata.normalize("NFKC", letter)
    if plain in "fj":
        return 0.17
    is_tall = plain.isupper() or plain in "bdhβδζθξψ"
    return 0.11 if is_tall else 0.07


def _is_short_fence(row: Element) -> bool:
    r"""Return whether this is `\left(…\right)` around something that is one line high."""
    if row.tag != "mrow" or len(row) < 2 or row[0].text not in OPENING or row[-1].text not in CLOSING:
        return False
    return not any(map(_is_tall, row.iter()))


def _is_tall(element: Element) -> bool:
    """Return whether an element makes its formula more than one line high."""
    if element.tag in TALL and (len(element) or element.get("height")):
        return True
    return element.text in LARGE_OPERATORS or bool(element.get("minsize"))


def _drop_collisions(row: Element) -> None:
    r"""Keep `\!` only where it has space to take back, or joins two equal operators, as in `[\![`."""
    if row.tag not in ("math", "mrow", "mtd", "msqrt"):
        return
    kept: list[Element] = []
    pending: list[Element] = []  # These negative spaces wait for the element that follows them.
    for child in row:
        if child.get("style") == NEGATIVE_THIN_SPACE:
            pending.append(child)
            continue
        before = kept[-1] if kept else Element("mspace")
        joins = before.tag == child.tag == "mo" and before.text == child.text
        if pending and (joins or _has_space(before, "rspace") or _has_space(child, "lspace")):
            kept += pending
        kept.append(child)
        pending = []
    if kept:
        row[:] = kept


def _has_space(element: Element, side: str) -> bool:
    """Return whether an element leaves space on a side, which is "lspace" or "rspace"."""
    if element.tag == "mspace":
        return "width" in element.attrib
    if element.tag != "mo" or element.get(side) == "0" or element.text in OPENING | CLOSING:
        return False
    if element.text in (",", ";"):
        return side == "rspace"
    return True
