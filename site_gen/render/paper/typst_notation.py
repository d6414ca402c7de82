"""Typst. Every piece starts with #, and words stand only in string literals, so they never become markup.

The functions that Typst lacks are in templates/paper/style.typ.
"""

import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from site_gen.render.paper.notation import Cell, Line, Notation, Rows, spacing_class_of
from site_gen.render.paper.pictures import PaperPicture

MAX_URL = 8_000  # Typst refuses a link with more bytes.
# This matches a quote, a backslash or a control character, which a string literal has to escape.
SPECIAL_IN_STRING = re.compile(r'["\\\x00-\x1f]')
# This matches a run of spaces, tabs and line breaks, but no other kind of space, such as a no-break one.
PLAIN_WHITESPACE = re.compile(r"[ \t\r\n]+")
# This matches a length such as `1.2em`.
LENGTH_IN_EM = re.compile(r"[\d.]+em")
VARIATION_SELECTORS = "\ufe00\ufe01"  # These choose a form of the letter before them, and are no letters.


def literal(words: str) -> str:
    r"""Return text as a Typst string literal: `a"b` gives `"a\u{22}b"`."""

    def unicode_escape(special_character: re.Match[str]) -> str:
        code_point = ord(special_character.group())
        return f"\\u{{{code_point:x}}}"

    escaped_words = SPECIAL_IN_STRING.sub(unicode_escape, words)
    return f'"{escaped_words}"'


def _array(items: Iterable[str]) -> str:
    """Return a Typst array such as `(a,b,)`. Without the last comma, one item would not be an array."""
    items_with_commas = "".join(f"{item}," for item in items)
    return f"({items_with_commas})"


class Typst(Notation):
    """The notation that writes Typst."""

    templates = {  # noqa: RUF012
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
        """Return plain text as a string literal of one line, such as `#"two words"`."""
        if not words:
            return ""
        one_line = PLAIN_WHITESPACE.sub(" ", words)
        return "#" + literal(one_line)

    def code_block(self, program: str) -> str:
        return f"#raw(block: true, {literal(program)})\n\n"

    def link(self, url: str, content: str) -> str:
        """Return `content` as a link, or without the link if the URL is too long for Typst."""
        if len(url.encode()) > MAX_URL:
            return content
        return f"#link({literal(url)})[{content}]"

    def picture(self, picture: PaperPicture, alt_text: str) -> str:
        """Return a call of our `picture` in style.typ."""
        return f'#picture("{picture.name}", {literal(alt_text)})'

    def listing(self, items: Sequence[str], start: int | None) -> str:
        """Return a list with bullets or, if `start` is given, with numbers from there on."""
        function = "list" if start is None else f"enum.with(start: {start})"
        item_array = _array(f"[{item.strip()}]" for item in items)
        return f"#{function}(..{item_array})\n\n"  # Typst's `..` passes an array's items as arguments.

    def table(self, rows: Rows) -> str:
        """Return a call of our `ruled` in style.typ, with the alignments and an array for each row."""
        row_arrays = []
        for row in rows:
            row_arrays.append(_array(f"[{cell.content}]" for cell in row))
        alignments = _array(cell.align for cell in rows[0])
        return f"#ruled({alignments}, ..{_array(row_arrays)})\n\n"

    def symbol(self, leaf: Element) -> str:
        """Return the Typst for a MathML identifier, number or operator, with its font, size and spacing."""
        text = leaf.text or ""
        # MathML slants only a single letter.
        has_several_characters = len(text.rstrip(VARIATION_SELECTORS)) > 1
        is_upright = has_several_characters or leaf.get("mathvariant") == "normal"
        function = "upright" if is_upright else "glyph"
        code = f"#{function}({literal(text)})"

        bracket_size = leaf.get("minsize", "")
        if LENGTH_IN_EM.fullmatch(bracket_size):
            code = f"#math.lr(size: {bracket_size})[{code}]"
        if spacing_class := spacing_class_of(leaf):
            code = f'#math.class("{spacing_class}")[{code}]'
        return code

    def fenced(self, opening: str, parts: Sequence[str], closing: str, bars: Sequence[str]) -> str:
        """Return `parts` inside stretchy brackets, with one of `bars` between each two parts."""
        first_part, *later_parts = parts
        content = first_part
        for bar, part in zip(bars, later_parts, strict=True):
            content += f"#math.mid(glyph({literal(bar)})){part}"
        return f"#fenced({literal(opening)}, {literal(closing)})[{content}]"

    def matrix(self, rows: Rows, is_display: bool) -> str:
        """Return a call of our `matrix` in style.typ, which takes each cell as (alignment, content, CSS)."""

        def cell_code(cell: Cell) -> str:
            content = self.fill_template("displaystyle", cell.content) if is_display else cell.content
            quoted_css = literal(cell.style)
            return f"({cell.align}, [{content}], {quoted_css})"

        row_arrays = []
        for row in rows:
            row_arrays.append(_array(cell_code(cell) for cell in row))
        rows_as_arguments = ".." + _array(row_arrays)  # Typst's `..` unpacks an array, as Python's `*` does.
        return f"#matrix({rows_as_arguments})"

    def display(self, lines: Sequence[Line]) -> str:
        """Return a call of our `displayed` in style.typ, which takes each line's cells and number."""
        line_dictionaries = []
        for line in lines:
            cells = _array(f"({cell.align}, [{cell.content}])" for cell in line.cells)
            anchor = self.fill_template("anchor", line.anchor) if line.anchor else ""
            line_dictionaries.append(f"(cells: {cells}, number: [{anchor}{line.number}])")
        return f"#displayed(..{_array(line_dictionaries)})"
