"""Converts the MathML that math-core writes to Typst or LaTeX."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import takewhile
from xml.etree.ElementTree import Element

from site_gen.render.paper.notation import BRACKETS, THIN_SPACE, Cell, Line, Notation
from site_gen.render.prose.browser_math import LARGE_OPERATORS
from site_gen.tex.plain_text import math_tree

NO_BRACKET = "\u2063"  # The character that stands for the dot of `\left.` and `\right.`.
ACCENTS = {
    "ˆ": "hat",
    "\u0302": "widehat",
    "˜": "tilde",
    "~": "widetilde",
    "¯": "bar",
    "\u20d7": "vec",
    "˙": "dot",
    "¨": "ddot",
    "\u20db": "dddot",
    "ˇ": "check",
    "˘": "breve",
    "´": "acute",
    "`": "grave",
    "˚": "mathring",
    "\u0332": "overline",
    "⏞": "overbrace",
    "→": "overrightarrow",
    "←": "overleftarrow",
}
ACCENTS_BELOW = {"\u0332": "underline", "⏟": "underbrace"}
STYLE_OF_SCRIPTLEVEL = {"1": "scriptstyle", "2": "scriptscriptstyle"}
STYLE_OF_DISPLAYSTYLE = {"true": "displaystyle", "false": "textstyle"}
# A large operator's limits are written as its scripts, which Typst and TeX then put in their place.
SCRIPT_TEMPLATE_FOR_LIMITS = {"munder": "msub", "mover": "msup", "munderover": "msubsup"}
TEMPLATE_OF_TEXT_TAG = {"b": "strong", "i": "em", "em": "em", "code": "typewriter"}
# These are function application, invisible times and the invisible bracket.
INVISIBLE_OPERATORS = ("\u2061", "\u2062", NO_BRACKET)
BRACKETS_FIXED_BY_DEFAULT = set("/\\↑↓")  # These stretch only if their attribute `stretchy` says so.
INTEGRALS = set("∫∬∭∮")  # An integral's limits stand beside it, unless the author asked otherwise.
# This matches an ellipsis that is written as three operators, each like `<mo>.</mo>`.
ELLIPSIS = re.compile(r'<mo[^<>]*>\.</mo><mo lspace="0" rspace="0.1667em">\.</mo><mo[^<>]*>\.</mo>')
# This matches a CSS length such as `-0.1667em` or `2pt`.
LENGTH = re.compile(r"(?P<number>-?[\d.]+)(?P<unit>em|pt)")
# These match declarations in a `style`, such as `padding-left: 1em`, `text-align: left` and `color: #ff0000`.
LEFT_SPACE = re.compile(rf"(?:margin|padding)-left: ?(?P<length>{LENGTH.pattern})")
RIGHT_SPACE = re.compile(rf"padding-right: ?(?P<length>{LENGTH.pattern})")
TEXT_ALIGN = re.compile(r"text-align: ?(?P<side>left|right)")
TEXT_COLOR = re.compile(r"(?<!-)color: ?#(?P<hex>\w{6})")
# This matches a thickness of zero in any unit, such as `0` or `0px`.
ZERO_THICKNESS = re.compile(r"0\D*")
FULL_WIDTH = "100%"  # A table that is as wide as the page has the style `width: 100%`.
MIN_CELLS_IN_EQUATION_ROW = 3  # These are the margin, one cell of content, and the equation's number.


@dataclass(frozen=True)
class FormulaWriter:
    """A converter from MathML to the source code of a `Notation`."""

    notation: Notation
    anchor: Callable[[str], str]  # The function that makes an equation's id unique in the document.

    def inline(self, mathml: str) -> str:
        r"""Convert a formula that stands in a line of text. One that is only an `\eqref` becomes a link."""
        root = _parse_mathml(mathml)
        link = root.find("mtext/a")  # An `\eqref` is `<mtext><a href="#loss">(1)</a></mtext>`.
        if link is not None and len(root) == 1:
            equation_id = link.get("href", "").removeprefix("#")
            equation_number = self.notation.text(link.text or "")
            return self.notation.fill_template("jump", self.anchor(equation_id), equation_number)
        return self.notation.fill_template("math", self._convert_row(root))

    def display(self, mathml: str) -> str:
        """Convert a formula that stands on lines of its own."""
        root = _parse_mathml(mathml)
        if len(root) == 1 and _is_equation_table(root[0]):
            [table] = root
            lines = [self._convert_line(row) for row in table]
        else:
            lines = [Line(cells=[self._convert_cell(root)])]
        return self.notation.display(lines)

    def _convert_line(self, row: Element) -> Line:
        """Convert one row of an environment such as `align`, with its equation number if it has one."""
        _margin_cell, *content_cells, number_cell = row
        number = self.notation.text("".join(number_cell.itertext()))
        cells = [self._convert_cell(cell) for cell in content_cells]
        equation_id = number_cell.get("id")
        anchor = self.anchor(equation_id) if equation_id else ""
        return Line(cells, number, anchor)

    def _convert_cell(self, cell: Element) -> Cell:
        """Convert a table's cell, or a whole formula, to a `Cell`. By default it is centred."""
        style = cell.get("style", "")
        text_align = TEXT_ALIGN.search(style)
        align = text_align["side"] if text_align else "center"
        visible_text = "".join(cell.itertext())
        return Cell(content=self._convert_row(cell), align=align, length=len(visible_text), style=style)

    def _convert_row(self, elements: Iterable[Element]) -> str:
        """Convert elements and join the results."""
        return "".join(map(self._convert_element, elements))

    def _convert_element(self, element: Element) -> str:
        """Convert an element together with its size, colour and spacing."""
        code = self._convert_by_tag(element)
        if element.tag != "mtable":  # `_convert_matrix` has applied a table's math style already.
            code = self._with_math_style(code, element)
        return self._with_color_and_spaces(code, css=element.get("style", ""))

    def _with_math_style(self, code: str, element: Element) -> str:
        r"""Return an element's `code` in the style that its attributes ask for, such as `\scriptstyle`."""
        math_style = STYLE_OF_SCRIPTLEVEL.get(element.get("scriptlevel", ""))
        if not math_style:
            math_style = STYLE_OF_DISPLAYSTYLE.get(element.get("displaystyle", ""))
        if not math_style:
            return code
        return self.notation.fill_template(math_style, code)

    def _with_color_and_spaces(self, code: str, css: str) -> str:
        """Return `code` with the colour, and the spaces on its left and right, that `css` declares."""
        if color := TEXT_COLOR.search(css):
            code = self.notation.fill_template("color", color["hex"].upper(), code)
        if left_space := LEFT_SPACE.search(css):
            code = self._space(left_space["length"]) + code
        if right_space := RIGHT_SPACE.search(css):
            code += self._space(right_space["length"])
        return code

    def _convert_by_tag(self, element: Element) -> str:
        """Convert an element according to its tag, without the styles that `_convert_element` adds."""
        tag = element.tag
        if tag in ("mi", "mn", "mo", "mtext", "mspace"):
            return self._convert_leaf(element)
        if tag in ("msub", "msup", "msubsup", "mroot"):
            return self._convert_with_scripts(element)
        if tag in ("munder", "mover", "munderover"):
            return self._convert_stacked(element)
        if tag == "mfrac":
            return self._convert_fraction(element)
        if tag == "mmultiscripts":
            return self._convert_with_prescripts(element)
        if tag == "mtable":
            return self._convert_matrix(element)
        if tag == "menclose":
            template_name = "boxed" if "box" in element.get("notation", "") else "cancel"
            return self.notation.fill_template(template_name, self._convert_row(element))
        if tag in ("msqrt", "mphantom"):
            return self.notation.fill_template(tag, self._convert_row(element))
        if _is_fenced(element):
            return self._convert_fenced(element)
        return self._convert_row(element)

    def _convert_leaf(self, element: Element) -> str:
        """Convert a symbol, a text or a space."""
        if element.tag == "mtext":
            return self.notation.fill_template("mtext", self._convert_text_in_formula(element))
        if element.tag == "mspace":
            return self._space(element.get("width"))
        # An invisible operator, such as the one in `sin x`, leaves only the spaces on its two sides.
        if element.tag == "mo" and element.text in INVISIBLE_OPERATORS:
            return self._space(element.get("lspace")) + self._space(element.get("rspace"))
        if not element.text:
            return ""
        return self.notation.symbol(element)

    def _convert_fraction(self, fraction: Element) -> str:
        """Convert a fraction, which may lack its rule, as the inside of a binomial coefficient does."""
        lacks_rule = ZERO_THICKNESS.fullmatch(fraction.get("linethickness", ""))
        template_name = "atop" if lacks_rule else "mfrac"
        numerator_and_denominator = [self._convert_element(child) for child in fraction]
        return self.notation.fill_template(template_name, *numerator_and_denominator)

    def _convert_with_scripts(self, element: Element) -> str:
        """Convert `x_i`, `x^2` or `x_i^2`, or an n-th root, whose n MathML stores like a script."""
        base, *scripts = element
        base_code = self._convert_base(base)
        script_codes = [self._convert_element(script) for script in scripts]
        return self.notation.fill_template(element.tag, base_code, *script_codes)

    def _convert_base(self, element: Element) -> str:
        """Convert the base of a subscript, superscript or root, as a group unless it is one character."""
        code = self._convert_element(element)
        # Without "nolimits", a large operator such as ∑ could move its scripts above and below itself.
        if element.text in LARGE_OPERATORS:
            return self.notation.fill_template("nolimits", code)
        is_one_character = len(element.text or "") == 1
        if is_one_character:
            return code
        return self.notation.fill_template("group", code)

    def _convert_stacked(self, element: Element) -> str:
        """Convert an element with an accent, limits or other material above or below it."""
        base, *scripts = element
        code = self._convert_element(base)
        if accent_name := _accent_name(element):
            return self.notation.fill_template("accent", accent_name, code)

        script_codes = [self._convert_element(script) for script in scripts]
        if base.text in LARGE_OPERATORS:
            if _needs_limits_command(base):
                code = self.notation.fill_template("limits", code)
            return self.notation.fill_template(SCRIPT_TEMPLATE_FOR_LIMITS[element.tag], code, *script_codes)
        return self._stack_scripts(element.tag, code, script_codes)

    def _stack_scripts(self, tag: str, code: str, script_codes: list[str]) -> str:
        """Return `code` with a script below it, above it, or both. Of two scripts, the first is the lower."""
        if tag in ("munder", "munderover"):
            code = self.notation.fill_template("munder", script_codes[0], code)
        if tag in ("mover", "munderover"):
            code = self.notation.fill_template("mover", script_codes[-1], code)
        return code

    def _convert_with_prescripts(self, element: Element) -> str:
        """Convert a base with scripts on both sides.

        The children are the base, the right scripts and, if there are any, `<mprescripts>` and the left
        scripts.
        """
        base, *scripts = element
        right_scripts = list(takewhile(lambda script: script.tag != "mprescripts", scripts))
        divider_index = len(right_scripts)
        left_scripts = scripts[divider_index + 1 :]

        left_lower, left_upper = self._convert_lower_and_upper(left_scripts)
        right_lower, right_upper = self._convert_lower_and_upper(right_scripts)
        base_code = self._convert_element(base)
        return self.notation.fill_template(
            "mmultiscripts", left_lower, left_upper, base_code, right_lower, right_upper
        )

    def _convert_lower_and_upper(self, scripts: list[Element]) -> tuple[str, str]:
        """Return the code of the subscripts and that of the superscripts, which alternate in `scripts`."""
        subscripts = scripts[::2]
        superscripts = scripts[1::2]
        return self._convert_row(subscripts), self._convert_row(superscripts)

    def _convert_matrix(self, table: Element) -> str:
        """Convert a table inside a formula, and fill up its shorter rows with empty cells."""
        rows = [[self._convert_cell(cell) for cell in row] for row in table]
        if _is_equation_table(table):
            rows = [_as_ordinary_row(cells) for cells in rows]

        column_count = max((len(cells) for cells in rows), default=0)
        if column_count == 0:
            return ""
        for cells in rows:
            while len(cells) < column_count:
                cells.append(Cell(content="", align="center"))
        return self.notation.matrix(rows, is_display=table.get("displaystyle") == "true")

    def _convert_fenced(self, row: Element) -> str:
        r"""Convert a row in stretchy brackets, which stretchy bars may divide into parts.

        `\left( a \middle| b \right)` has the parts `a` and `b`, with one bar between them.
        """
        opening, *inner_elements, closing = row
        parts = [""]
        bars = []
        for element in inner_elements:
            if _is_stretchy(element):
                bars.append(_bracket_character(element))
                parts.append("")
            else:
                parts[-1] += self._convert_element(element)

        code = self.notation.fenced(_bracket_character(opening), parts, _bracket_character(closing), bars)
        # The MathML may ask for a thin space outside a bracket, which Typst needs and TeX adds by itself.
        if opening.get("lspace") == THIN_SPACE:
            code = self.notation.fill_template("beside_fence") + code
        if closing.get("rspace") == THIN_SPACE:
            code += self.notation.fill_template("beside_fence")
        return code

    def _convert_text_in_formula(self, element: Element) -> str:
        """Convert text inside a formula, keeping bold, italic and code."""
        code = self.notation.text(element.text or "")
        for child in element:
            text_after_child = child.tail or ""
            code += self._convert_text_in_formula(child) + self.notation.text(text_after_child)
        if element.tag in TEMPLATE_OF_TEXT_TAG:
            return self.notation.fill_template(TEMPLATE_OF_TEXT_TAG[element.tag], code)
        return code

    def _space(self, css_length: str | None) -> str:
        """Return a horizontal space of a CSS length in em or pt, or else an empty string."""
        length = LENGTH.fullmatch(css_length or "")
        if not length:
            return ""
        template_name = "negative_space" if length["number"].startswith("-") else "space"
        number = float(length["number"])
        return self.notation.fill_template(template_name, f"{number:.3f}{length['unit']}")


def _parse_mathml(mathml: str) -> Element:
    """Return the root of a formula's tree, in which the three dots of an ellipsis are one character."""
    return math_tree(ELLIPSIS.sub("<mo>…</mo>", mathml))


def _accent_name(element: Element) -> str | None:
    """Return the name, such as "hat", of the accent that an `mover` or `munder` puts on its base.

    None means that the element is no accent, or has one that we have no name for.
    """
    is_accent = element.get("accent") == "true" or element.get("accentunder") == "true"
    if not is_accent:
        return None
    mark = element[1]  # The first child is the base.
    names = ACCENTS_BELOW if element.tag == "munder" else ACCENTS
    return names.get(mark.text or "")


def _needs_limits_command(operator: Element) -> bool:
    r"""Return whether a large operator needs `\limits` to have its limits above and below it."""
    if operator.text in INTEGRALS:  # By default, an integral has its limits beside it.
        return True
    # Within a line of text, an operator such as ∑ moves its limits to its side, unless it is told not to.
    return operator.get("movablelimits") == "false"


def _is_equation_table(element: Element) -> bool:
    """Return whether an element is the page-wide table of an environment such as `align` or `gather`.

    Each row of such a table has a cell for the margin, then its content, and a cell for its equation number.
    """
    is_page_wide_table = element.tag == "mtable" and FULL_WIDTH in element.get("style", "")
    if not is_page_wide_table:
        return False
    fewest_cells = min((len(row) for row in element), default=0)
    return fewest_cells >= MIN_CELLS_IN_EQUATION_ROW


def _as_ordinary_row(equation_cells: list[Cell]) -> list[Cell]:
    """Return a row of an equation table without its margin, and with its number as a plain last cell."""
    _margin_cell, *content_cells, number_cell = equation_cells
    return [*content_cells, replace(number_cell, align="left", style="")]


def _is_stretchy(element: Element) -> bool:
    """Return whether an element is a bracket that stretches to the height of its content."""
    is_bracket = element.tag == "mo" and (element.text in BRACKETS or element.text == NO_BRACKET)
    if not is_bracket:
        return False
    if "minsize" in element.attrib:  # A bracket such as `\big(` has a fixed size.
        return False
    if "stretchy" in element.attrib:
        return element.get("stretchy") == "true"
    return element.text not in BRACKETS_FIXED_BY_DEFAULT


def _is_fenced(row: Element) -> bool:
    """Return whether an element's first and last children are stretchy brackets."""
    if len(row) < 2:
        return False
    first_child, *_, last_child = row
    return _is_stretchy(first_child) and _is_stretchy(last_child)


def _bracket_character(element: Element) -> str:
    """Return a bracket's character, or an empty string for an invisible one."""
    text = element.text or ""
    return text.replace(NO_BRACKET, "")
