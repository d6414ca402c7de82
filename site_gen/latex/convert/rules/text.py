"""Emphasis, accents, code, and commands that only shape the printed page."""

import re
import unicodedata

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import PARAGRAPH_BREAK, RawMarkdown, code_span

rule = Rules()

FIRST_LETTER = re.compile(r"^\**\w")  # This matches the `t` of `tree`, and the `**t` of `**tree**`.
# The combining character for each accent command.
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
def convert_italics(converter: Converter, node: Node) -> Pieces:
    return markdown.emphasize(converter.convert(node.content), "*")


@rule("textbf", "{")
@rule("bf bfseries", "…")
def convert_bold(converter: Converter, node: Node) -> Pieces:
    return markdown.emphasize(converter.convert(node.content), "**")


@rule("texttt", "{")
def convert_typewriter(converter: Converter, node: Node) -> Pieces:
    r"""Convert `\texttt` to a code span if it holds only plain text, or else to its content."""
    pieces = converter.convert(node.content)
    has_only_literal_text = all(isinstance(piece, str) for piece in pieces)
    if not has_only_literal_text:
        return pieces
    text = markdown.to_plain_text(pieces)
    if not text:  # A code span cannot be blank.
        return pieces
    return [code_span(text)]


@rule("verb lstinline")
def convert_verbatim(converter: Converter, node: Node) -> Pieces:
    return [code_span(node.body.text)]


@rule(" ".join(ACCENTS), "{")
def convert_accent(converter: Converter, node: Node) -> Pieces:
    """Convert an accent command to its argument with an accented first letter, or else to the bare sign."""
    # TeX puts accents on the dotless i and j, and Unicode on the ordinary letters.
    letters = converter.to_plain_text(node.content).replace("ı", "i").replace("ȷ", "j")
    accent_sign = node.name
    if not letters:  # As in \~{}, which prints a tilde.
        return [accent_sign]
    combining_accent = ACCENTS[accent_sign]
    accented_letters = letters[0] + combining_accent + letters[1:]
    return [unicodedata.normalize("NFC", accented_letters)]


@rule("textsuperscript textsubscript", "{")
def convert_script(converter: Converter, node: Node) -> Pieces:
    r"""Convert a superscript or subscript in text to a formula, such as `${}^{\text{th}}$`."""
    sign = "^" if node.name == "textsuperscript" else "_"
    text = r"\text{" + node.content.text_without_comments + "}"
    formula = "${}" + sign + "{" + text + "}$"
    return converter.convert(node.source.with_text(formula))


@rule("MakeUppercase uppercase MakeLowercase lowercase", "{")
def change_case(converter: Converter, node: Node) -> Pieces:
    """Convert the argument, with its literal text in upper or lower case. Formulas and links stay."""
    to_case = str.upper if node.name in ("MakeUppercase", "uppercase") else str.lower
    pieces = converter.convert(node.content)
    return [to_case(piece) if isinstance(piece, str) else piece for piece in pieces]


@rule("makefirstuc", "{")
def capitalize_first_letter(converter: Converter, node: Node) -> Pieces:
    """Convert the argument, with a capital as its first letter, even if that is emphasized."""

    def capitalize(text: str) -> str:
        return FIRST_LETTER.sub(lambda match: match[0].upper(), text)

    pieces = [piece for piece in converter.convert(node.content) if piece]
    if not pieces:
        return []
    first_piece, *other_pieces = pieces
    if isinstance(first_piece, str):
        first_piece = capitalize(first_piece)
    elif isinstance(first_piece, RawMarkdown):
        first_piece = RawMarkdown(capitalize(first_piece.markdown), capitalize(first_piece.plain))
    return [first_piece, *other_pieces]


@rule("textrm textsf textsc textup textmd textnormal text mbox hbox fbox", "{")
@rule("textcolor colorbox rotatebox", "[{{")
@rule("makebox framebox", "[[{")
@rule("parbox", "[[[{{")
@rule("scalebox raisebox", "{[[{")
@rule("resizebox", "*{{{")
@rule("adjustbox", "{{")
@rule("{small} {footnotesize} {subequations} {sloppypar}")
@rule("{adjustbox}", "{")
def convert_content_alone(converter: Converter, node: Node) -> Pieces:
    """Convert the content of a box or font command, and drop its formatting."""
    return converter.convert(node.content)


@rule("texorpdfstring", "{{")
def convert_text_for_page(converter: Converter, node: Node) -> Pieces:
    """Convert the text for the page, and drop the alternative for a PDF's bookmarks."""
    text_for_page, _text_for_bookmarks = node.args
    return converter.convert(text_for_page)


@rule("index glsadd color captionsetup", "[{")
@rule("vspace vphantom nocite glsreset glsunset acused hyphenation cline", "*{")
@rule("needspace Needspace enlargethispage thispagestyle", "*{")
@rule("fontsize addtolength setcounter", "{{")
@rule("cmidrule", "[({")
@rule("pagebreak nopagebreak nolinebreak addlinespace", "[")
@rule("{comment}")
def discard(converter: Converter, node: Node) -> Pieces:
    """Drop a command that prints nothing or only affects the printed page, together with its arguments."""
    return []


@rule("hspace hphantom phantom", "*{")
@rule("linebreak", "[")
def convert_space(converter: Converter, node: Node) -> Pieces:
    return [" "]


@rule("\\", "*[")
@rule("par newline")
def start_paragraph(converter: Converter, node: Node) -> Pieces:
    return [PARAGRAPH_BREAK]
