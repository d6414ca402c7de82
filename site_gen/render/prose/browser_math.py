"""Adjusts MathML where browsers would not draw it as TeX does. The classes are those of `math.css`."""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from site_gen.tex.plain_text import math_tree
from site_gen.tex.typesetter import as_text

# math-core gives this style to a table whose last column is for equation numbers.
NUMBERED_TABLE_STYLE = "width: 100%"
# This finds a sign of each thing that `adjust_for_browsers` adjusts, such as `accent` or `<mrow><mo>(`.
MAY_NEED_ADJUSTING = re.compile(
    r"accent|margin-left:-|minsize|\ufe01|</mtr><mtr><mtd style=.width|<mrow><mo( lspace=[^ >]*)?>[(\[{|‖⟨⌊⌈]"
)
NEGATIVE_THIN_SPACE = "margin-left:-0.16666667em;"  # This is the style of the element for `\!`.
OPENING_BRACKETS = set("([{|‖⟨⌊⌈")
CLOSING_BRACKETS = set(")]}|‖⟩⌋⌉")
BRACKETS = OPENING_BRACKETS | CLOSING_BRACKETS
BRACKETS_OTHER_THAN_BARS = BRACKETS - set("|‖")
BIG_SIZE = "1.2em"  # This is the size of a bracket after `\big`.
TALL_TAGS = {"mfrac", "mtable", "munder", "munderover", "msqrt", "mroot", "mpadded", "mspace"}
ROW_TAGS = ("math", "mrow", "mtd", "msqrt")  # These elements set their children side by side.
LARGE_OPERATORS = set("∑∏∐∫∬∭∮⋀⋁⋂⋃⨀⨁⨂⨄⨆")
# In Unicode, one of these follows a script letter to choose between its two styles.
CHANCERY_SELECTOR = "\ufe00"
ROUNDHAND_SELECTOR = "\ufe01"
COMBINING_LINE = "\u0332"
COMBINING_HAT = "\u0302"
COMBINING_ARROW = "\u20d7"
STRETCHING_MARKS = "⏞⏜⎴←→↔"  # These marks have to stretch over their base.
# These forms of the accents are characters with a width of their own.
FIXED_WIDTH_ACCENTS = {COMBINING_HAT: "ˆ", "~": "˜", "ˇ": "ˇ"}
# This matches Unicode's name of a letter that math sets slanted, such as "MATHEMATICAL ITALIC SMALL X".
SLANTED_LETTER_NAME = re.compile("ITALIC|SCRIPT|^(LATIN|GREEK)")
# The top of a slanted letter lies this many em to the right of its middle, in the math font.
SHIFT_OF_F_AND_J = 0.17
SHIFT_OF_TALL_LETTER = 0.11
SHIFT_OF_SHORT_LETTER = 0.07
TALL_LOWER_CASE_LETTERS = "bdhβδζθξψ"
OPENING_PUNCTUATION = tuple("([“‘„«¿¡")
# This matches an inline formula and the suffix or punctuation after it, as in `<math>…</math>th,`.
# With one `<` at its start, the search can skip all text between tags.
INLINE_FORMULA = re.compile(
    r'<(?:(?P<already_wrapped>span class="inline-math.*?</span>)'  # An entry's name comes with its spans.
    r"|math>.*?</math>(?P<punctuation>(?:[’']?[a-z]{1,3}\b)?[-.,;:!?)\]”’»…。，、；：）]{0,4}"
    r'(?:<a class="passed"[^>]*></a>)?))'  # A claim's mark stays with the formula too.
)
LONG_FORMULA_LENGTH = 20  # A formula of this many characters may be wider than a phone.


def wrap_inline_formulas(html: str) -> str:
    """Return HTML with a span around each formula that is long or that touches punctuation.

    The stylesheet keeps such a span on one line, and lets a long one scroll.
    """
    parts = []
    previous_end = 0
    for formula in INLINE_FORMULA.finditer(html):
        if formula["already_wrapped"]:
            continue
        text_before = html[previous_end : formula.start()]
        # An opening bracket or quotation mark moves from the text into the formula's span.
        opening_punctuation = text_before[-1] if text_before.endswith(OPENING_PUNCTUATION) else ""
        parts.append(text_before.removesuffix(opening_punctuation))

        closing_punctuation = formula["punctuation"]  # The match ends with this, which may be empty.
        mathml = formula.group().removesuffix(closing_punctuation)
        parts.append(_in_span_if_needed(mathml, opening_punctuation + mathml + closing_punctuation))
        previous_end = formula.end()
    parts.append(html[previous_end:])
    return "".join(parts)


def _in_span_if_needed(mathml: str, punctuated_mathml: str) -> str:
    """Return `punctuated_mathml`, which is `mathml` with any punctuation that touches it.

    It is put in a span if the formula is long or if there is such punctuation.
    """
    if len(as_text(mathml)) >= LONG_FORMULA_LENGTH:
        return f'<span class="inline-math long" tabindex="0">{punctuated_mathml}</span>'
    if punctuated_mathml != mathml:
        return f'<span class="inline-math">{punctuated_mathml}</span>'
    return mathml


@lru_cache(maxsize=100_000)
def adjust_for_browsers(mathml: str) -> str:
    """Return MathML with its accents, brackets and spaces adjusted to look in browsers as in TeX."""
    if not MAY_NEED_ADJUSTING.search(mathml):
        return mathml
    root = math_tree(mathml)
    for element in list(root.iter()):  # The loop changes the tree, so it runs over a copy.
        if element.get("accent") == "true" or element.get("accentunder") == "true":
            _place_accent(element)
        elif "minsize" in element.attrib:
            _size_bracket(element)
        elif element.tag == "mi" and element.text and ROUNDHAND_SELECTOR in element.text:
            # The font lacks the character that selects a roundhand letter, so a CSS class takes its place.
            element.text = element.text.replace(ROUNDHAND_SELECTOR, "")
            element.set("class", "roundhand")
        elif element.tag == "mtable" and element.get("style") == NUMBERED_TABLE_STYLE:
            _line_up_equation_numbers(element)
        elif _has_brackets_around_one_line(element):
            _stop_brackets_from_stretching(element)
        _remove_harmful_negative_spaces(element)
    return tostring(root, encoding="unicode")


def _stop_brackets_from_stretching(row: Element) -> None:
    """Keep the brackets at both ends of a row at their normal size.

    Chromium would otherwise keep the room that its largest brackets need.
    """
    no_spacing = {"lspace": "0", "rspace": "0"}
    for bracket in (row[0], row[-1]):
        # As in TeX, a bracket has no space beside it, unless its own attributes ask for some.
        bracket.attrib = no_spacing | bracket.attrib
        bracket.set("stretchy", "false")


def _line_up_equation_numbers(table: Element) -> None:
    """Add empty cells to the shorter rows of a table, so that each equation number is in the last column."""
    column_count = max((len(row) for row in table), default=0)
    for row in table:
        while len(row) < column_count:
            index_of_number = len(row) - 1
            row.insert(index_of_number, Element("mtd"))


def _place_accent(element: Element) -> None:
    """Restyle an `<mover>` or `<munder>` in place, so that its accent sits on its base as in TeX."""
    base, accent = element
    mark = accent.text or ""
    base_character = _only_character_in(base)
    # An accent is narrow if it stands on one character, or if it may not stretch, as in `\hat{xy}`.
    is_narrow = base_character is not None or accent.get("stretchy") == "false"

    if mark == COMBINING_LINE:
        element.set("class", "ruled")  # The stylesheet draws an overline or underline as a border.
    elif element.tag == "mover" and is_narrow and mark not in STRETCHING_MARKS:
        _give_accent_fixed_width(accent, mark)
        if base_character and (shift := _accent_shift(base_character, base)):
            accent.set("style", f"--skew:{shift}em")  # The stylesheet moves the accent right by this much.
    elif mark == "~":
        accent.set("class", "wide-tilde")  # The stylesheet widens a tilde such as that of `\widetilde{xy}`.


def _only_character_in(element: Element) -> str | None:
    """Return an element's text if that is a single character, or else None."""
    text = "".join(element.itertext())
    # These invisible characters only choose the style of the script letter before them.
    visible_text = text.rstrip(CHANCERY_SELECTOR + ROUNDHAND_SELECTOR)
    return visible_text if len(visible_text) == 1 else None


def _give_accent_fixed_width(accent: Element, mark: str) -> None:
    """Replace an accent's character `mark` by one that does not stretch, with a class for the stylesheet."""
    if mark == COMBINING_ARROW:
        accent.text = "→"
        css_class = "arrow"
    elif mark in FIXED_WIDTH_ACCENTS:
        accent.text = FIXED_WIDTH_ACCENTS[mark]
        # The stylesheet widens the accent of `\widehat{x}` a little, so that it still differs from `\hat{x}`.
        css_class = "wide-accent" if accent.get("stretchy") == "true" else "accent"
    else:  # Any other accent keeps its character.
        accent.text = mark
        css_class = "accent"
    accent.set("stretchy", "false")
    accent.set("class", css_class)


def _size_bracket(bracket: Element) -> None:
    r"""Adjust the size and class of a bracket that has a fixed size, such as `\big(`, in place."""
    if bracket.get("minsize") == BIG_SIZE:
        if bracket.text == "‖":  # The font has no `\big` double bar, so the stylesheet scales the normal one.
            bracket.attrib |= {"stretchy": "false", "class": "big-bars"}
        else:
            # The font's `\big` bracket is just under 1.2em. Asking for 1.2em would select a much larger one.
            bracket.attrib |= {"minsize": "1.18em", "maxsize": "1.18em"}
    if bracket.text in BRACKETS_OTHER_THAN_BARS:
        bracket.set("class", "sized")  # The stylesheet trims the space on both sides of such a bracket.


def _accent_shift(letter: str, base: Element) -> float:
    """Return how many em the top of a slanted letter lies to the right of its middle, in the math font.

    `base` is the element that holds the letter. An upright letter gives 0.
    """
    if not _is_slanted(letter, base):
        return 0
    plain_letter = unicodedata.normalize("NFKC", letter)  # This turns 𝑓 into f.
    if plain_letter in "fj":
        return SHIFT_OF_F_AND_J
    if plain_letter.isupper() or plain_letter in TALL_LOWER_CASE_LETTERS:
        return SHIFT_OF_TALL_LETTER
    return SHIFT_OF_SHORT_LETTER


def _is_slanted(letter: str, base: Element) -> bool:
    """Return whether a letter is set slanted. `base` is the element that holds it."""
    # `\mathrm` gives an element a `mathvariant`, and `\text` gives an `<mtext>`. Both set a letter upright.
    if any(element.get("mathvariant") or element.tag == "mtext" for element in base.iter()):
        return False
    unicode_name = unicodedata.name(letter, "")
    return bool(SLANTED_LETTER_NAME.search(unicode_name))


def _has_brackets_around_one_line(row: Element) -> bool:
    r"""Return whether an element is `\left(…\right)` around something that is one line high."""
    if row.tag != "mrow" or len(row) < 2:
        return False
    is_in_brackets = row[0].text in OPENING_BRACKETS and row[-1].text in CLOSING_BRACKETS
    return is_in_brackets and not any(_is_tall(element) for element in row.iter())


def _is_tall(element: Element) -> bool:
    """Return whether an element makes its formula more than one line high."""
    if element.get("minsize"):  # A bracket such as `\big(` has this attribute.
        return True
    if element.text in LARGE_OPERATORS:
        return True
    # An element without children, such as a space, is tall only if it has been given a height.
    has_children_or_height = len(element) > 0 or bool(element.get("height"))
    return element.tag in TALL_TAGS and has_children_or_height


def _remove_harmful_negative_spaces(row: Element) -> None:
    r"""Remove each `\!` that would make its neighbours overlap, or that stands at the end of the row."""
    if row.tag not in ROW_TAGS:
        return
    kept_children: list[Element] = []
    spaces_since_previous: list[Element] = []
    previous_child = Element("mspace")  # A space without a width stands in for the start of the row.
    for child in row:
        if child.get("style") == NEGATIVE_THIN_SPACE:
            spaces_since_previous.append(child)
            continue
        if spaces_since_previous and _allows_negative_space(previous_child, child):
            kept_children += spaces_since_previous
        kept_children.append(child)
        spaces_since_previous = []
        previous_child = child
    if kept_children:  # A row that holds nothing but `\!` is left as it is.
        row[:] = kept_children


def _allows_negative_space(left: Element, right: Element) -> bool:
    r"""Return whether a `\!` may stay between two elements, because it causes no unwanted overlap."""
    # Two equal operators are meant to overlap, as in the double bracket `[\![`.
    if left.tag == "mo" and right.tag == "mo" and left.text == right.text:
        return True
    return _has_space(left, "rspace") or _has_space(right, "lspace")


def _has_space(element: Element, side: str) -> bool:
    """Return whether an element leaves space on its left (`side` is "lspace") or right ("rspace")."""
    if element.tag == "mspace":
        return "width" in element.attrib
    is_operator = element.tag == "mo"
    if not is_operator:
        return False
    if element.get(side) == "0" or element.text in BRACKETS:
        return False
    if element.text in (",", ";"):
        return side == "rspace"  # Punctuation has space only after it.
    return True  # An operator such as `=` has space on both sides.
