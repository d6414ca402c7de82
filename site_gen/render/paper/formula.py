"""Converts the MathML that math-core writes to Typst or LaTeX."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from site_gen.render.paper.notation import BRACKETS, Cell, Line, Notation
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
STYLES = {"1": "scriptstyle", "2": "scriptscriptstyle", "true": "displaystyle", "false": "textstyle"}
INTEGRALS = set("∫∬∭∮")  # An integral's limits stand beside it, unless the author asked otherwise.
ELLIPSIS = re.compile(r'<mo[^<>]*>\.</mo><mo lspace="0" rspace="0.1667em">\.</mo><mo[^<>]*>\.</mo>')
THIN = "0.1667em"
LENGTH = r"(-?[\d.]+(?:em|pt))"


@dataclass(frozen=True)
class FormulaWriter:
    """A converter from MathML to the source code of a `Notation`."""

    notation: Notation
    anchor: Callable[[str], str]  # The function that makes an equation's id unique in the document.

    def inline(self, mathml: str) -> str:
        root = math_tree(ELLIPSIS.sub("<mo>…</mo>", mathml))
        link = root.find("mtext/a")
        if link is not None and len(root) == 1:  # `\eqref` stands alone.
            target = self.anchor(link.get("href", "").removeprefix("#"))
            return self.notation.form("jump", target, self.notation.text(link.text or ""))
        return self.notation.form("math", self._row(root))

    def display(self, mathml: str) -> str:
        root = math_tree(ELLIPSIS.sub("<mo>…</mo>", mathml))
        if len(root) == 1 and _is_numbered(root[0]):
            return self.notation.display([self._line(row) for row in root[0]])
        return self.notation.display([Line([self._cell(root)])])

    def _line(self, row: Element) -> Line:
        """Convert one row of a numbered environment.

        Its first cell is a margin, and its last holds the number.
        """
        _, *cells, last = row
        number = self.notation.text("".join(last.itertext()))
        label = last.get("id")
        return Line(list(map(self._cell, cells)), number, self.anchor(label) if label else "")

    def _cell(self, cell: Element) -> Cell:
        style = cell.get("style", "")
        align = re.search(r"text-align: ?(left|right)", style)
        length = len("".join(cell.itertext()))
        return Cell(self._row(cell), align[1] if align else "center", length, style)

    def _row(self, elements: Iterable[Element]) -> str:
        """Convert elements and join the results."""
        return "".join(map(self._element, elements))

    def _element(self, element: Element) -> str:
        """Convert an element together with its size, colour and spacing."""
        spelled = self._bare(element)
        style = element.get("style", "")
        size = STYLES.get(element.get("scriptlevel", "")) or STYLES.get(element.get("displaystyle", ""))
        if size and element.tag != "mtable":
            spelled = self.notation.form(size, spelled)
        if color := re.search(r"(?<!-)color: ?#(\w{6})", style):
            spelled = self.notation.form("color", color[1].upper(), spelled)
        left = re.search(rf"(?:margin|padding)-left: ?{LENGTH}", style)
        right = re.search(rf"padding-right: ?{LENGTH}", style)
        space_before = self._space(left[1]) if left else ""
        space_after = self._space(right[1]) if right else ""
        return space_before + spelled + space_after

    def _bare(self, element: Element) -> str:
        """Convert an element according to its tag, without the styles that `_element` adds."""
        form, tag = self.notation.form, element.tag
        if tag in ("mi", "mn", "mo", "mtext", "mspace"):
            return self._leaf(element)
        if tag in ("msub", "msup", "msubsup", "mroot"):
            return form(tag, self._base(element[0]), *map(self._element, element[1:]))
        if tag in ("munder", "mover", "munderover"):
            return self._stacked(element)
        if tag == "mfrac":
            has_rule = not re.fullmatch(r"0\D*", element.get("linethickness", ""))
            return form("mfrac" if has_rule else "atop", *map(self._element, element))
        if tag == "mmultiscripts":
            return self._with_prescripts(element)
        if tag == "mtable":
            return self._matrix(element)
        if tag == "menclose":
            return form("boxed" if "box" in element.get("notation", "") else "cancel", self._row(element))
        if tag in ("msqrt", "mphantom"):
            return form(tag, self._row(element))
        if len(element) > 1 and _is_stretchy(element[0]) and _is_stretchy(element[-1]):
            return self._fenced(element)
        return self._row(element)

    def _leaf(self, element: Element) -> str:
        """Convert a symbol, a text or a space."""
        if element.tag == "mtext":
            return self.notation.form("mtext", self._words(element))
        if element.tag == "mspace":
            return self._space(element.get("width"))
        if element.tag == "mo" and element.text in ("\u2061", "\u2062", NO_BRACKET):  # These are invisible.
            return self._space(element.get("lspace")) + self._space(element.get("rspace"))
        return self.notation.symbol(element) if element.text else ""

    def _base(self, element: Element) -> str:
        """Convert the base of a subscript, superscript or root, grouping it where needed."""
        spelled = self._element(element)
        if element.text in LARGE_OPERATORS:
            return self.notation.form("nolimits", spelled)
        return spelled if len(element.text or "") == 1 else self.notation.form("group", spelled)

    def _stacked(self, element: Element) -> str:
        """Convert an element with an accent, limits or other material above or below it."""
        form = self.notation.form
        base, *marks = element
        accents = ACCENTS_BELOW if element.tag == "munder" else ACCENTS
        is_accent = "true" in (element.get("accent"), element.get("accentunder"))
        if is_accent and marks[0].text in accents:
            return form("accent", accents[marks[0].text or ""], self._element(base))
        spelled = self._element(base)
        scripts = list(map(self._element, marks))
        if base.text in LARGE_OPERATORS:
            if base.get("movablelimits") == "false" or base.text in INTEGRALS:
                spelled = form("limits", spelled)
            beside = {"munder": "msub", "mover": "msup", "munderover": "msubsup"}[element.tag]
            return form(beside, spelled, *scripts)
        if element.tag in ("munder", "munderover"):
            spelled = form("munder", scripts[0], spelled)
        if element.tag in ("mover", "munderover"):
            spelled = form("mover", scripts[-1], spelled)
        return spelled

    def _with_prescripts(self, element: Element) -> str:
        """Convert a base with scripts on both sides. Those after `<mprescripts>` stand on its left."""
        base, *scripts = element
        tags = [script.tag for script in scripts]
        divider = tags.index("mprescripts") if "mprescripts" in tags else len(scripts)
        left = self._lower_and_upper(scripts[divider + 1 :])
        right = self._lower_and_upper(scripts[:divider])
        return self.notation.form("mmultiscripts", *left, self._element(base), *right)

    def _lower_and_upper(self, scripts: list[Element]) -> tuple[str, str]:
        """Convert the subscripts and the superscripts of one side, which MathML lists in turn."""
        return self._row(scripts[::2]), self._row(scripts[1::2])

    def _matrix(self, table: Element) -> str:
        """Convert a table inside a formula, and fill up its shorter rows with empty cells."""
        rows = [list(map(self._cell, row)) for row in table]
        if _is_numbered(table):
            # The first cell of each row is a margin, and the last holds the equation's number.
            rows = [[*row[1:-1], replace(row[-1], align="left", style="")] for row in rows]
        width = max(map(len, rows), default=0)
        rows = [row + [Cell("", "center")] * (width - len(row)) for row in rows]
        return self.notation.matrix(rows, table.get("displaystyle") == "true") if width else ""

    def _fenced(self, row: Element) -> str:
        """Convert a row that is enclosed in stretchy brackets."""
        opening, *inner, closing = row
        parts = [""]
        bars = []
        for element in inner:
            if _is_stretchy(element):
                bars.append(_bracket(element))
                parts.append("")
            else:
                parts[-1] += self._element(element)
        fenced = self.notation.fenced(_bracket(opening), parts, _bracket(closing), bars)
        space = self.notation.form("beside_fence")
        before = space if opening.get("lspace") == THIN else ""
        after = space if closing.get("rspace") == THIN else ""
        return before + fenced + after

    def _words(self, element: Element) -> str:
        """Convert text inside a formula, keeping bold, italic and code."""
        text = self.notation.text
        inner = "".join(self._words(child) + text(child.tail or "") for child in element)
        name = {"b": "strong", "i": "em", "em": "em", "code": "typewriter"}.get(element.tag)
        words = text(element.text or "") + inner
        return self.notation.form(name, words) if name else words

    def _space(self, length: str | None) -> str:
        """Return a horizontal space of a CSS length in em or pt, or else an empty string."""
        if not (length and re.fullmatch(LENGTH, length)):
            return ""
        kind = "negative_space" if length.startswith("-") else "space"
        number, unit = length[:-2], length[-2:]
        return self.notation.form(kind, f"{float(number):.3f}{unit}")


def _is_numbered(table: Element) -> bool:
    """Return whether a table is a page-wide environment such as `align`, which can number its lines."""
    if table.tag != "mtable" or "100%" not in table.get("style", ""):
        return False
    # Each row of such a table has a margin and a number beside its content.
    fewest_cells = min(map(len, table), default=0)
    return fewest_cells > 2


def _is_stretchy(element: Element) -> bool:
    """Return whether an element is a bracket that stretches to the height of its content."""
    is_bracket = element.tag == "mo" and element.text in {*BRACKETS, NO_BRACKET}
    if not is_bracket or "minsize" in element.attrib:
        return False
    default = "false" if element.text in set("/\\↑↓") else "true"
    return element.get("stretchy", default) == "true"


def _bracket(element: Element) -> str:
    """Return a bracket's character, or an empty string for an invisible one."""
    return (element.text or "").replace(NO_BRACKET, "")
