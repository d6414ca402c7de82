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
        if (link := root.find("mtext/a")) is not None and len(root) == 1:  # `\eqref` stands alone.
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
        before = re.search(rf"(?:margin|padding)-left: ?{LENGTH}", style)
        after = re.search(rf"padding-right: ?{LENGTH}", style)
        return self._space(before and before[1]) + spelled + self._space(after and after[1])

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
        form, (base, *marks) = self.notation.form, element
        accents = ACCENTS_BELOW if element.tag == "munder" else ACCENTS
        if "true" in (element.get("accent"), element.get("accentunder")) and marks[0].text in accents:
            return form("accent", accents[marks[0].text or ""], self._element(base))
        spelled, scripts = self._element(base), list(map(self._element, marks))
        if base.text in LARGE_OPERATORS:
            if base.get("movablelimits") == "false" or base.text in INTEGRALS:
                spelled = form("limits", spelled)
            beside = {"munder": "msub", "mover": "msup", "munderover": "msubsup"}[element.tag]
            return form(beside, spelled, *scripts)
        if element.tag != "mover":
            spelled = form("munder", scripts[0], spelled)
        return spelled if element.tag == "munder" else form("mover", scripts[-1], spelled)

    def _with_prescripts(self, element: Element) -> str:
        base, *scripts = element
        split = next((i for i, script in enumerate(scripts) if script.tag == "mprescripts"), len(scripts))
        sides = (scripts[split + 1 :], scripts[:split])
        before, after = ((self._row(side[::2]), self._row(side[1::2])) for side in sides)
        return self.notation.form("mmultiscripts", *before, self._element(base), *after)

    def _matrix(self, table: Element) -> str:
        rows = [list(map(self._cell, row)) for row in table]
        if _is_numbered(table):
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
        return self.notation.form(kind, f"{float(length[:-2]):.3f}{length[-2:]}")


def _is_numbered(table: Element) -> bool:
    """Return whether a table is a page-wide environment such as `align`, which can number its lines."""
    return table.tag == "mtable" and "100%" in table.get("style", "") and min(map(len, table), default=0) > 2


def _is_stretchy(element: Element) -> bool:
    """Return whether an element is a bracket that stretches to the height of its content."""
    is_bracket = (
        element.tag == "mo" and element.text in {*BRACKETS, NO_BRACKET} and "minsize" not in element.attrib
    )
    return (
        is_bracket and element.get("stretchy", "false" if element.text in set("/\\↑↓") else "true") == "true"
    )


def _bracket(element: Element) -> str:
    """Return a bracket's character, or an empty string for an invisible one."""
    return (element.text or "").replace(NO_BRACKET, "")
