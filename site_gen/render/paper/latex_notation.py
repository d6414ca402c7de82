"""LaTeX. The commands that it lacks are in templates/paper/preamble.tex.jinja."""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import quote
from xml.etree.ElementTree import Element

from site_gen.render.paper.notation import BRACKETS, Line, Notation, Rows, class_of
from site_gen.render.paper.pictures import PaperPicture
from site_gen.tex.from_unicode import SPECIAL, as_latex, in_math

ESCAPES = {char: latex for char, latex in SPECIAL.items() if char.isascii()} | {"`": r"\textasciigrave{}"}
# TeX would join the pairs into other signs, and read a first bracket or star as part of the command before.
MISREAD = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)|^(?=\s*[\[*])")
CLASSES = {"normal": "", "relation": r"\mathrel", "binary": r"\mathbin", "punctuation": r"\mathpunct"}
SIZES = {"1.2em": r"\big", "1.623em": r"\Big", "2.047em": r"\bigg", "2.47em": r"\Bigg"}
SPACES = {"0.167em": r"\,", "-0.167em": r"\!", "0.278em": r"\;", "1.000em": r"\quad ", "2.000em": r"\qquad "}
RAGGED = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}
STRUCK = "\u0338"  # This combining character follows a sign that `\not` strikes through.
FORMULA_LENGTH = 45  # A formula with more characters may be wider than the page.
LINE_LENGTH = 80  # A table with longer rows has to wrap its cells.
PAGE_LENGTH = 2_000  # A table with more characters has to break across pages.


class Latex(Notation):
    """The notation that writes LaTeX."""

    forms = {  # noqa: RUF012
        "paragraph": "%s\n\n",
        "heading": "\\subsection*{%s}\n\n",
        "blockquote": "\\begin{quote}\n%s\\end{quote}\n\n",
        "box": "\\begin{quote}\n%s\\end{quote}\n\n",
        "box_title": "\\textbf{%s}\\par\\nopagebreak\n",
        "passed": r"\nobreak\,\textcolor[HTML]{17733B}{\(\checkmark\)}",
        "hr": "\\noindent\\hrulefill\n\n",
        "hardbreak": "\\leavevmode\\newline\n",
        "em": r"\emph{%s}",
        "quiet": r"{\small %s}",
        "synonyms": r"{\small %s}",
        "small": "{\\small\n%s}",
        "entry": r"\section*{%s}",
        "strong": r"\textbf{%s}",
        "s": r"\sout{%s}",
        "typewriter": r"\texttt{%s}",
        "footnote": r"\footnote[%s]{%s}%.0s",
        "footnote_again": r"\footnotemark[%s]%.0s",
        "anchor": r"\hypertarget{%s}{}",
        "jump": r"\hyperlink{%s}{%s}",
        "figure": "\\entryfigure{%s}{%s}\n\n",
        "table_caption": "{\\centering\\small %s\\par}\\nopagebreak\n",
        "panel": "\\entrypanel{%s}{%s}\n",
        "column": "\\parbox{%s\\linewidth}{\\centering %s}\\allowbreak",
        "panels": "\\begin{center}\n%s\\end{center}\n\n",
        "math": r"\(%s\)",
        "mtext": r"\text{%s}",
        "group": "{%s}",
        "negative_space": r"\hspace{%s}",
        "space": r"\hspace{%s}",
        "beside_fence": "",  # TeX leaves this space by itself.
        "color": r"{\color[HTML]{%s}%s}",
        "msub": "%s_{%s}",
        "msup": "%s^{%s}",
        "msubsup": "%s_{%s}^{%s}",
        "mmultiscripts": "{}_{%s}^{%s}{%s}_{%s}^{%s}",
        "munder": r"\underset{%s}{%s}",
        "mover": r"\overset{%s}{%s}",
        "limits": r"\mathop{%s}\limits",
        "nolimits": r"\mathop{%s}\nolimits",
        "accent": r"\%s{%s}",
        "mfrac": r"\frac{%s}{%s}",
        "atop": r"\genfrac{}{}{0pt}{}{%s}{%s}",
        "msqrt": r"\sqrt{%s}",
        "mroot": r"\rootof{%s}{%s}",
        "mphantom": r"\phantom{%s}",
        "boxed": r"\boxed{%s}",
        "cancel": r"\cancel{%s}",
        **{f"{size}style": rf"{{\{size}style %s}}" for size in ("display", "text", "script", "scriptscript")},
    }

    def form(self, name: str, *parts: object) -> str:
        if name.endswith("space") and SPACES.get(str(parts[0])):
            return SPACES[str(parts[0])]
        return super().form(name, *parts)

    def text(self, words: str) -> str:
        words = re.sub(r"[\x00-\x20\x7f-\x9f]+", " ", unicodedata.normalize("NFC", words))
        escaped = "".join(ESCAPES.get(char, char) for char in words)
        escaped = re.sub("[a-zA-Z][\u0300-\u036f]+", lambda accented: as_latex(accented[0]), escaped)
        return MISREAD.sub("{}", escaped)

    def code_block(self, words: str) -> str:
        lines = []
        for line in words.expandtabs(4).split("\n"):
            with_fixed_spaces = "\\ ".join(map(self.text, line.split(" ")))
            lines.append(f"\\mbox{{}}{with_fixed_spaces}")  # The box lets TeX end a line that is empty.
        body = "\\\\\n".join(lines)
        return f"\\begin{{flushleft}}\\small\\ttfamily\n{body}\n\\end{{flushleft}}\n\n"

    def link(self, url: str, content: str) -> str:
        encoded = quote(url, safe="%#&/:?=@+,;!*'()[]").replace("~", "%7E")
        escaped = re.sub("[%#&]", r"\\\g<0>", encoded)
        return f"\\href{{{escaped}}}{{{content}}}"

    def picture(self, picture: PaperPicture, words: str) -> str:
        return f"\\entrypicture{{{picture.name_for_latex}}}"

    def listing(self, items: Sequence[str], start: int | None) -> str:
        body = ""
        for index, item in enumerate(items):
            label = "" if start is None else f"[{start + index}.]"
            body += f"\\item{label} {item.strip()}\n"
        return f"\\begin{{itemize}}\n{body}\\end{{itemize}}\n\n"

    def table(self, rows: Rows) -> str:
        widths = []
        for column in zip(*rows, strict=True):
            widths.append(max(cell.length for cell in column) + 3)
        columns = [cell.align[0] for cell in rows[0]]  # LaTeX calls the alignments l, c and r.
        if sum(widths) > LINE_LENGTH:
            # The cells have to wrap, so each column gets a share of the line that grows with its width.
            weights = [min(width, LINE_LENGTH // 2) + 5 for width in widths]
            columns = []
            for cell, weight in zip(rows[0], weights, strict=True):
                share = weight / sum(weights)
                columns.append(rf">{{{RAGGED[cell.align]}}}p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}")
        lines = []
        for row in rows:
            lines.append(" & ".join(cell.content for cell in row) + " \\tabularnewline\n")
        head, *body = lines
        characters = len(rows) * max(LINE_LENGTH, sum(widths))
        kind = "longtable" if characters > PAGE_LENGTH else "tabular"
        inner = f"\\toprule\n{head}\\midrule\n{''.join(body)}\\bottomrule\n"
        table = f"\\begin{{{kind}}}{{{''.join(columns)}}}\n{inner}\\end{{{kind}}}\n"
        return f"\\begin{{center}}\n{table}\\end{{center}}\n\n"

    def symbol(self, leaf: Element) -> str:
        words = leaf.text or ""
        spelled = "".join(map(self._character, words.replace(STRUCK, "")))
        if STRUCK in words:
            spelled = rf"\not {spelled}"
        is_upright = len(words) > 1 or leaf.get("mathvariant")
        if words in BRACKETS and (size := SIZES.get(leaf.get("minsize", ""))):
            spelled = size + spelled
        elif words.isascii() and words.isalpha() and is_upright:
            spelled = f"\\mathrm{{{spelled}}}"
        kind = class_of(leaf)
        is_plain_bar = kind == "normal" and words in "|‖"
        if not kind or is_plain_bar:
            return spelled
        return f"{CLASSES[kind]}{{{spelled}}}"

    def _character(self, char: str) -> str:
        """Return the LaTeX for one character in math mode."""
        spelled = in_math(char)
        return self.form("mtext", self.text(char)) if spelled is None else spelled

    def fenced(self, opening: str, parts: Sequence[str], closing: str, bars: Sequence[str]) -> str:
        left, right, *middles = (in_math(char) if char else "." for char in (opening, closing, *bars))
        rest = "".join(f"\\middle{bar}{part}" for bar, part in zip(middles, parts[1:], strict=True))
        return f"\\left{left}{parts[0]}{rest}\\right{right}"

    def matrix(self, rows: Rows, is_display: bool) -> str:
        columns = ""
        for cell in rows[0]:
            columns += cell.align[0]
            if "border-right" in cell.style:
                columns += "|"
            if cell.align == "right" and is_display:
                columns += "@{}"
        style = r"\displaystyle{}" if is_display else "{}"
        lines = []
        for row in rows:
            rule = r"\hline " if "border-top" in row[0].style else ""
            lines.append(rule + " & ".join(style + cell.content for cell in row))
        body = " \\\\ ".join(lines)
        return f"\\begin{{array}}{{@{{}}{columns}@{{}}}}{body}\\end{{array}}"

    def display(self, lines: Sequence[Line]) -> str:
        if any(len(line.cells) > 1 for line in lines):
            kind = "align*"
        elif len(lines) > 1:
            kind = "gather*"
        else:
            kind = "equation*"
        body = " \\\\\n".join(map(self._displayed_line, lines)) or "{}"
        return f"\n\\begin{{{kind}}}\n{body}\n\\end{{{kind}}}\n"

    def _displayed_line(self, line: Line) -> str:
        tex = " & ".join(cell.content for cell in line.cells)
        if len(line.cells) == 1 and line.cells[0].length > FORMULA_LENGTH:
            tex = f"\\fitted{{{tex}}}"
        if tex.startswith(("[", "*")):  # The line break before would take this for an option.
            tex = "{}" + tex
        if line.number:
            anchor = self.form("anchor", line.anchor) if line.anchor else ""
            tex += f" \\tag*{{{anchor}{line.number}}}"
        return tex
