"""Typst. Every piece starts with #, and words stand only in string literals, so they never become markup.

The functions that Typst lacks are in templates/paper/style.typ.
"""

import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from site_gen.render.paper.notation import Cell, Line, Notation, Rows, class_of
from site_gen.render.paper.pictures import PaperPicture

MAX_URL = 8_000  # Typst refuses a link with more bytes.


def literal(words: str) -> str:
    """Return text as a Typst string literal."""
    escaped = re.sub(r'["\\\x00-\x1f]', lambda match: f"\\u{{{ord(match[0]):x}}}", words)
    return f'"{escaped}"'


def _array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}," for item in items) + ")"


class Typst(Notation):
    """The notation that writes Typst."""

    forms = {  # noqa: RUF012
        "paragraph": "%s\n\n",
        "heading": "#subheading[%s]\n\n",
        "blockquote": "#quote(block: true)[%s]\n\n",
        "box": "#block(width: 100%%, stroke: (left: 1.5pt + gray), inset: (x: 0.9em, y: 0.4em))[%s]\n\n",
        "box_title": "#block(sticky: true, below: 0.7em, strong[%s])\n\n",
        "passed": '#sym.space.nobreak.narrow#text(fill: rgb("17733b"), sym.checkmark)',
        "hr": "#line(length: 100%%, stroke: 0.4pt)\n\n",
        "hardbreak": "#linebreak()",
        "em": "#emph[%s]",
        "quiet": "#quiet[%s]",
        "synonyms": "#block(sticky: true, quiet[%s])",
        "small": "#small[%s]",
        "strong": "#strong[%s]",
        "s": "#strike[%s]",
        "typewriter": "#typewriter[%s]",
        "footnote": '#footnote[%.0s%s]#label("%s")',
        "footnote_again": '#footnote(%.0slabel("%s"))',
        "anchor": '#anchor("%s")',
        "jump": '#jump("%s")[%s]',
        "figure": "#captioned[%s][%s]\n\n",
        "table_caption": "#block(sticky: true, width: 100%%, above: 1.3em, align(center, small[%s]))\n\n",
        "panel": "#panel[%s][%s]",
        "column": "#box(width: %s * 100%%, inset: 0.4em, baseline: 50%%)[%s]",
        "panels": "#panels[%s]\n\n",
        "math": "#math.equation[%s]",
        "mtext": "%s",
        "group": "%s",
        # Typst puts no space of its own beside an explicit one, so `\!` would make symbols overprint.
        "negative_space": "%.0s",
        "space": "#h(%s)",
        "beside_fence": "#h(0.167em)",
        "color": '#text(fill: rgb("%s"))[%s]',
        "msub": "#math.attach([%s], b: [%s])",
        "msup": "#math.attach([%s], t: [%s])",
        "msubsup": "#math.attach([%s], b: [%s], t: [%s])",
        "mmultiscripts": "#math.attach(bl: [%s], tl: [%s], [%s], br: [%s], tr: [%s])",
        "munder": "#math.attach(b: [%s], math.limits[%s])",
        "mover": "#math.attach(t: [%s], math.limits[%s])",
        "limits": "#math.limits[%s]",
        "nolimits": "#math.scripts[%s]",
        "accent": '#accented("%s")[%s]',
        "mfrac": "#math.frac[%s][%s]",
        "atop": "#math.vec(delim: none)[%s][%s]",
        "msqrt": "#math.sqrt[%s]",
        "mroot": "#root-of[%s][%s]",
        "mphantom": "#hide[%s]",
        "boxed": "#boxed[%s]",
        "cancel": "#math.cancel[%s]",
        "displaystyle": "#math.display[%s]",
        "textstyle": "#math.inline[%s]",
        "scriptstyle": "#math.script[%s]",
        "scriptscriptstyle": "#math.sscript[%s]",
    }

    def text(self, words: str) -> str:
        if not words:
            return ""
        one_line = re.sub(r"[ \t\r\n]+", " ", words)
        return "#" + literal(one_line)

    def code_block(self, words: str) -> str:
        return f"#raw(block: true, {literal(words)})\n\n"

    def link(self, url: str, content: str) -> str:
        return f"#link({literal(url)})[{content}]" if len(url.encode()) <= MAX_URL else content

    def picture(self, picture: PaperPicture, words: str) -> str:
        return f'#picture("{picture.name}", {literal(words)})'

    def listing(self, items: Sequence[str], start: int | None) -> str:
        function = "list" if start is None else f"enum.with(start: {start})"
        array = _array(f"[{item.strip()}]" for item in items)
        return f"#{function}(..{array})\n\n"

    def table(self, rows: Rows) -> str:
        row_arrays = []
        for row in rows:
            row_arrays.append(_array(f"[{cell.content}]" for cell in row))
        alignments = _array(cell.align for cell in rows[0])
        return f"#ruled({alignments}, ..{_array(row_arrays)})\n\n"

    def symbol(self, leaf: Element) -> str:
        words = leaf.text or ""
        is_upright = leaf.get("mathvariant") == "normal" or len(words.rstrip("\ufe00\ufe01")) > 1
        spelled = f"#{'upright' if is_upright else 'glyph'}({literal(words)})"
        if size := re.fullmatch(r"[\d.]+em", leaf.get("minsize", "")):
            spelled = f"#math.lr(size: {size[0]})[{spelled}]"
        kind = class_of(leaf)
        return f'#math.class("{kind}")[{spelled}]' if kind else spelled

    def fenced(self, opening: str, parts: Sequence[str], closing: str, bars: Sequence[str]) -> str:
        inner = parts[0]
        for bar, part in zip(bars, parts[1:], strict=True):
            inner += f"#math.mid(glyph({literal(bar)})){part}"
        return f"#fenced({literal(opening)}, {literal(closing)})[{inner}]"

    def matrix(self, rows: Rows, is_display: bool) -> str:
        def cell_of(cell: Cell) -> str:
            content = self.form("displaystyle", cell.content) if is_display else cell.content
            return f"({cell.align}, [{content}], {literal(cell.style)})"

        row_arrays = [_array(map(cell_of, row)) for row in rows]
        return f"#matrix(..{_array(row_arrays)})"

    def display(self, lines: Sequence[Line]) -> str:
        def line_of(line: Line) -> str:
            cells = _array(f"({cell.align}, [{cell.content}])" for cell in line.cells)
            anchor = self.form("anchor", line.anchor) if line.anchor else ""
            return f"(cells: {cells}, number: [{anchor}{line.number}])"

        return f"#displayed(..{_array(map(line_of, lines))})"
