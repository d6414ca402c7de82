"""Emphasis, accents, code, and commands that only shape the printed page."""

import re
import unicodedata

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import BREAK, RawMarkdown, code

rule = Rules()

ACCENTS = {
    "`": "\u0300",
    "'": "\u0301",
    "^": "\u0302",
    "~": "\u0303",
    "=": "\u0304",
    "u": "\u0306",
    ".": "\u0307",
    '"': "\u0308",
    "r": "\u030a",
    "H": "\u030b",
    "v": "\u030c",
    "d": "\u0323",
    "c": "\u0327",
    "k": "\u0328",
    "b": "\u0331",
}


@rule("emph textit textsl underline uline", "{")
@rule("em it itshape sl slshape", "…")
def italics(converter: Converter, node: Node) -> Pieces:
    return markdown.emphasized(converter.convert(node.content), "*")


@rule("textbf", "{")
@rule("bf bfseries", "…")
def bold(converter: Converter, node: Node) -> Pieces:
    return markdown.emphasized(converter.convert(node.content), "**")


@rule("texttt", "{")
def typewriter(converter: Converter, node: Node) -> Pieces:
    r"""Convert `\texttt` to a code span if it holds only plain text, or else to its content."""
    pieces = converter.convert(node.content)
    is_literal = all(isinstance(piece, str) for piece in pieces)
    if is_literal and (text := markdown.plain(pieces)):
        return [code(text)]
    return pieces


@rule("verb lstinline")
def verbatim(converter: Converter, node: Node) -> Pieces:
    return [code(node.body.text)]


@rule(" ".join(ACCENTS), "{")
def accent(converter: Converter, node: Node) -> Pieces:
    """Convert an accent command to its argument with an accented first letter, or else to the bare sign."""
    # TeX puts accents on the dotless i and j, and Unicode on the ordinary letters.
    letters = converter.plain(node.content).replace("ı", "i").replace("ȷ", "j")
    if not letters:
        return [node.name]
    return [unicodedata.normalize("NFC", letters[0] + ACCENTS[node.name] + letters[1:])]


@rule("textsuperscript textsubscript", "{")
def script(converter: Converter, node: Node) -> Pieces:
    """Convert a superscript or subscript in text to a formula."""
    level = "^" if node.name == "textsuperscript" else "_"
    tex = rf"${{}}{level}{{\text{{{node.content.tex}}}}}$"
    return converter.convert(node.source.rewritten(tex))


@rule("MakeUppercase uppercase MakeLowercase lowercase", "{")
def change_case(converter: Converter, node: Node) -> Pieces:
    change = str.upper if node.name in ("MakeUppercase", "uppercase") else str.lower
    return [change(piece) if isinstance(piece, str) else piece for piece in converter.convert(node.content)]


@rule("makefirstuc", "{")
def capitalized(converter: Converter, node: Node) -> Pieces:
    def capital(text: str) -> str:
        return re.sub(r"^\**\w", lambda start: start[0].upper(), text)

    match [piece for piece in converter.convert(node.content) if piece]:
        case [str(first), *rest]:
            return [capital(first), *rest]
        case [RawMarkdown() as first, *rest]:
            return [RawMarkdown(capital(first.markdown), capital(first.plain)), *rest]
        case pieces:
            return pieces


@rule("textrm textsf textsc textup textmd textnormal text mbox hbox fbox", "{")
@rule("textcolor colorbox rotatebox", "[{{")
@rule("makebox framebox", "[[{")
@rule("parbox", "[[[{{")
@rule("scalebox raisebox", "{[[{")
@rule("resizebox", "*{{{")
@rule("adjustbox", "{{")
@rule("{small} {footnotesize} {subequations} {sloppypar}")
@rule("{adjustbox}", "{")
def content_alone(converter: Converter, node: Node) -> Pieces:
    """Convert the content of a box or font command, and drop its formatting."""
    return converter.convert(node.content)


@rule("texorpdfstring", "{{")
def first_argument(converter: Converter, node: Node) -> Pieces:
    return converter.convert(node.args[0])


@rule("index glsadd color captionsetup", "[{")
@rule("vspace vphantom nocite glsreset glsunset acused hyphenation cline", "*{")
@rule("needspace Needspace enlargethispage thispagestyle", "*{")
@rule("fontsize addtolength setcounter", "{{")
@rule("cmidrule", "[({")
@rule("pagebreak nopagebreak nolinebreak addlinespace", "[")
@rule("{comment}")
def nothing(converter: Converter, node: Node) -> Pieces:
    return []


@rule("hspace hphantom phantom", "*{")
@rule("linebreak", "[")
def space(converter: Converter, node: Node) -> Pieces:
    return [" "]


@rule("\\", "*[")
@rule("par newline")
def new_paragraph(converter: Converter, node: Node) -> Pieces:
    return [BREAK]
