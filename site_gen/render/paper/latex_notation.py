"""LaTeX. The commands that it lacks are in templates/paper/preamble.tex.jinja."""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import quote
from xml.etree.ElementTree import Element

from site_gen.render.paper.notation import BRACKETS, Cell, Line, Notation, Rows, spacing_class_of
from site_gen.render.paper.pictures import PaperPicture
from site_gen.tex.from_unicode import TEXT_SPELLINGS, as_latex, as_math_latex

ESCAPES = {char: latex for char, latex in TEXT_SPELLINGS.items() if char.isascii()} | {
    "`": r"\textasciigrave{}"
}
# This matches the places that need a `{}`. TeX would join `--`, `''` and `,,` into other signs, and would
# read a first `[` or `*` as part of the command before it.
NEEDS_EMPTY_GROUP = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)|^(?=\s*[\[*])")
# This matches a run of spaces and control characters, such as ` \n\t`.
SPACES_AND_CONTROLS = re.compile(r"[\x00-\x20\x7f-\x9f]+")
# This matches a letter with combining accents, such as an x followed by U+0302.
LETTER_WITH_ACCENTS = re.compile("[a-zA-Z][\u0300-\u036f]+")
# This matches a character of a URL that LaTeX needs a backslash for, such as the `#` in `a.html#b`.
SPECIAL_IN_URL = re.compile("[%#&]")
URL_PUNCTUATION = "%#&/:?=@+,;!*'()[]"  # These characters have a meaning in a URL, so they are not encoded.
LINE_BREAK = r"\\"
COLUMN_LETTERS = {"left": "l", "center": "c", "right": "r"}
NO_COLUMN_GAP = "@{}"  # In a column specification, this removes the padding at its position.
SPACING_COMMANDS = {
    "normal": "",
    "relation": r"\mathrel",
    "binary": r"\mathbin",
    "punctuation": r"\mathpunct",
}
BRACKET_SIZES = {"1.2em": r"\big", "1.623em": r"\Big", "2.047em": r"\bigg", "2.47em": r"\Bigg"}
SPACE_COMMANDS = {
    "0.167em": r"\,",
    "-0.167em": r"\!",
    "0.278em": r"\;",
    "1.000em": r"\quad ",
    "2.000em": r"\qquad ",
}
ALIGNMENT_COMMANDS = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}
COMBINING_SLASH = "\u0338"  # This combining character follows a sign that `\not` strikes through.
FORMULA_LENGTH = 45  # A formula with more characters may be wider than the page.
CHARACTERS_PER_LINE = 80  # A table with longer rows has to wrap its cells.
COLUMN_PADDING = 3  # The space around a column is about as wide as this many characters.
BASE_COLUMN_WEIGHT = 5  # This is added to each width when a line is shared out, which favours narrow columns.
CHARACTERS_PER_PAGE = 2_000  # A table with more characters has to break across pages.


class Latex(Notation):
    """The notation that writes LaTeX."""

    templates = {  # noqa: RUF012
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

    def fill_template(self, name: str, *parts: object) -> str:
        r"""Fill in a template. A space of a common length becomes a short command such as `\quad` instead."""
        if name in ("space", "negative_space"):
            [length] = parts
            if command := SPACE_COMMANDS.get(str(length)):
                return command
        return super().fill_template(name, *parts)

    def text(self, words: str) -> str:
        """Return plain text as one line of LaTeX, escaped so that none of it is read as markup."""
        words = unicodedata.normalize("NFC", words)
        words = SPACES_AND_CONTROLS.sub(" ", words)
        latex = "".join(ESCAPES.get(char, char) for char in words)
        # NFC cannot join every letter with its accent. The pairs that remain, such as x̂, become commands.
        latex = LETTER_WITH_ACCENTS.sub(lambda letter: as_latex(letter.group()), latex)
        # An empty group keeps apart what TeX would read together, such as the two hyphens in `-{}-`.
        return NEEDS_EMPTY_GROUP.sub("{}", latex)

    def code_block(self, program: str) -> str:
        """Return code in a small typewriter font, with its line breaks and all its spaces."""
        lines = []
        for line in program.expandtabs(4).split("\n"):
            escaped_words = [self.text(word) for word in line.split(" ")]
            with_fixed_spaces = r"\ ".join(escaped_words)  # TeX would merge several plain spaces into one.
            # TeX refuses a line break after an empty line, so each line starts with an invisible box.
            lines.append(r"\mbox{}" + with_fixed_spaces)
        body = f"{LINE_BREAK}\n".join(lines)
        return f"\\begin{{flushleft}}\\small\\ttfamily\n{body}\n\\end{{flushleft}}\n\n"

    def link(self, url: str, content: str) -> str:
        r"""Return an `\href`, whose URL is percent-encoded and then escaped for LaTeX."""
        encoded_url = quote(url, safe=URL_PUNCTUATION)
        # `quote` never encodes a tilde, which is special in TeX.
        encoded_url = encoded_url.replace("~", "%7E")
        escaped_url = SPECIAL_IN_URL.sub(lambda special: "\\" + special.group(), encoded_url)
        return rf"\href{{{escaped_url}}}{{{content}}}"

    def picture(self, picture: PaperPicture, alt_text: str) -> str:
        r"""Return a call of our preamble's `\entrypicture`, which takes no alternative text."""
        return rf"\entrypicture{{{picture.name_for_latex}}}"

    def listing(self, items: Sequence[str], start: int | None) -> str:
        """Return an `itemize` list with bullets or, if `start` is given, with numbers from there on."""
        body = ""
        for index, item in enumerate(items):
            label = "" if start is None else f"[{start + index}.]"
            body += f"\\item{label} {item.strip()}\n"
        return _environment("itemize", body) + "\n"

    def table(self, rows: Rows) -> str:
        """Return a centred table whose first row is its header. A long one can break across pages."""
        widths = _column_widths(rows)
        columns = _table_columns(rows[0], widths)

        lines = []
        for row in rows:
            cells = " & ".join(cell.content for cell in row)
            lines.append(f"{cells} \\tabularnewline\n")
        header_line, *body_lines = lines
        body = "".join(body_lines)
        ruled_rows = f"\\toprule\n{header_line}\\midrule\n{body}\\bottomrule\n"

        # Even a narrow row takes up a whole line of the page.
        characters_per_row = max(CHARACTERS_PER_LINE, sum(widths))
        is_long = len(rows) * characters_per_row > CHARACTERS_PER_PAGE
        environment_name = "longtable" if is_long else "tabular"
        table = _environment(environment_name, ruled_rows, arguments="{" + columns + "}")
        return _environment("center", table) + "\n"

    def symbol(self, leaf: Element) -> str:
        """Return the LaTeX for a MathML identifier, number or operator, with its size, font and spacing."""
        latex = self._symbol_without_spacing(leaf)
        spacing_class = spacing_class_of(leaf)
        if not spacing_class:
            return latex
        if spacing_class == "normal" and leaf.text in ("|", "‖"):  # A bar has this class in TeX already.
            return latex
        return SPACING_COMMANDS[spacing_class] + "{" + latex + "}"

    def _symbol_without_spacing(self, leaf: Element) -> str:
        """Return the LaTeX for a MathML identifier, number or operator, with its size and font."""
        text = leaf.text or ""
        latex = "".join(self._math_character(char) for char in text if char != COMBINING_SLASH)
        if COMBINING_SLASH in text:  # Unicode strikes a sign through with a slash after it, TeX with `\not`.
            latex = rf"\not {latex}"

        size_command = BRACKET_SIZES.get(leaf.get("minsize", ""))
        if text in BRACKETS and size_command:
            return size_command + latex

        has_only_latin_letters = text.isascii() and text.isalpha()
        # In MathML, a word such as `sin` is upright. A single letter is upright if it has a `mathvariant`.
        is_upright = len(text) > 1 or leaf.get("mathvariant")
        if has_only_latin_letters and is_upright:
            return rf"\mathrm{{{latex}}}"
        return latex

    def _math_character(self, char: str) -> str:
        """Return the LaTeX for one character in a formula. One that math mode lacks is written as text."""
        latex = as_math_latex(char)
        if latex is None:
            return self.fill_template("mtext", self.text(char))
        return latex

    def fenced(self, opening: str, parts: Sequence[str], closing: str, bars: Sequence[str]) -> str:
        r"""Return `parts` between `\left` and `\right`, with a `\middle` bar between each two of them."""
        first_part, *later_parts = parts
        content = first_part
        for bar, part in zip(bars, later_parts, strict=True):
            content += rf"\middle{_delimiter(bar)}{part}"
        return rf"\left{_delimiter(opening)}{content}\right{_delimiter(closing)}"

    def matrix(self, rows: Rows, is_display: bool) -> str:
        """Return an `array`, which has a rule wherever the CSS of its cells has a border."""
        math_style = r"\displaystyle" if is_display else ""
        lines = []
        for row in rows:
            rule = r"\hline " if "border-top" in row[0].style else ""
            # Without the `{}`, TeX would read a first `[` or `*` as an option of the previous row's `\\`.
            cells = " & ".join(math_style + "{}" + cell.content for cell in row)
            lines.append(rule + cells)
        body = f" {LINE_BREAK} ".join(lines)

        columns = NO_COLUMN_GAP + _matrix_columns(rows[0], is_display) + NO_COLUMN_GAP
        return r"\begin{array}{" + columns + "}" + body + r"\end{array}"

    def display(self, lines: Sequence[Line]) -> str:
        """Return a displayed formula, in the environment of amsmath that fits its lines and cells."""
        if any(len(line.cells) > 1 for line in lines):
            environment = "align*"
        elif len(lines) > 1:
            environment = "gather*"
        else:
            environment = "equation*"
        body = f" {LINE_BREAK}\n".join(self._displayed_line(line) for line in lines)
        if not body:
            body = "{}"  # TeX allows no empty line inside a formula.
        return "\n" + _environment(environment, body + "\n")

    def _displayed_line(self, line: Line) -> str:
        """Return one line of a displayed formula, with its number and anchor if it has them."""
        tex = " & ".join(cell.content for cell in line.cells)
        may_be_too_wide = len(line.cells) == 1 and line.cells[0].length > FORMULA_LENGTH
        if may_be_too_wide:
            tex = rf"\fitted{{{tex}}}"  # Our preamble's `\fitted` shrinks a formula to the width of the page.
        # Without `{}` between them, TeX would read a `[` or `*` as an option of the previous line's `\\`.
        if tex.startswith(("[", "*")):
            tex = "{}" + tex
        if line.number:
            anchor = self.fill_template("anchor", line.anchor) if line.anchor else ""
            tex += rf" \tag*{{{anchor}{line.number}}}"
        return tex


def _column_widths(rows: Rows) -> list[int]:
    """Return about how many characters wide each column of a table is, if no cell wraps."""
    widths = []
    for column in zip(*rows, strict=True):
        longest_cell = max(cell.length for cell in column)
        widths.append(longest_cell + COLUMN_PADDING)
    return widths


def _table_columns(header: Sequence[Cell], widths: list[int]) -> str:
    """Return a table's column specification, such as `lrr`. If the table is too wide, its cells wrap."""
    if sum(widths) <= CHARACTERS_PER_LINE:
        return "".join(COLUMN_LETTERS[cell.align] for cell in header)

    # Each column gets a share of the line that grows with its width, up to a width of half a line.
    weights = [min(width, CHARACTERS_PER_LINE // 2) + BASE_COLUMN_WEIGHT for width in widths]
    columns = ""
    for cell, weight in zip(header, weights, strict=True):
        share = weight / sum(weights)
        # LaTeX adds a padding of `\tabcolsep` on both sides, which has to fit into the column's share.
        column_width = rf"\dimexpr{share:.3f}\linewidth-2\tabcolsep"
        # `p{…}` is a column that wraps, and `>{…}` puts a command at the start of each of its cells.
        columns += ">{" + ALIGNMENT_COMMANDS[cell.align] + "}p{" + column_width + "}"
    return columns


def _matrix_columns(first_row: Sequence[Cell], is_display: bool) -> str:
    """Return the column specification of an `array`, such as `cc|c`."""
    columns = ""
    for cell in first_row:
        columns += COLUMN_LETTERS[cell.align]
        if "border-right" in cell.style:
            columns += "|"
        # A right-aligned column in display style is taken for the left side of equations, as in `a &= b`.
        # TeX leaves no gap between that side and the next column.
        if cell.align == "right" and is_display:
            columns += NO_COLUMN_GAP
    return columns


def _delimiter(bracket: str) -> str | None:
    r"""Return a bracket as it follows `\left` or `\right`. TeX writes an invisible one as a dot."""
    return as_math_latex(bracket) if bracket else "."


def _environment(name: str, body: str, arguments: str = "") -> str:
    r"""Return the lines of `body` between `\begin{name}` and `\end{name}`. `arguments` may be "{lrr}"."""
    return f"\\begin{{{name}}}{arguments}\n{body}\\end{{{name}}}\n"
