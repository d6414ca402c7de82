"""The LaTeX of a BibTeX field as Unicode, by pylatexenc, with its formulas as MathML."""

import re
from functools import cache
from typing import Any

from markupsafe import Markup

from site_gen.tex.delimiters import replace_formulas
from site_gen.tex.plain_text import plain_math
from site_gen.tex.typesetter import TexError, Typesetter

# This noncharacter of Unicode stands before and after each formula, so that `NON_TEXT` finds it.
FORMULA_MARK = "\ufdd1"
# A character of Unicode's private use plane keeps the place of a URL, DOI or formula during the conversion.
PLACEHOLDER_CODE_POINTS = range(0xF0000, 0x100000)
PLACEHOLDER = re.compile("([\U000f0000-\U000fffff])")

DOI = r"\b10\.\d+/[^\s{}]*[^\s{}.,;)]"  # This matches "10.1000/xyz123", without any punctuation after it.
# This matches "\url{https://a.org}", "\href{https://a.org}" and a bare "https://a.org".
URL = re.compile(
    r"\\(?:url\{(?P<url>[^{}]*)\}|href\{(?P<href>[^{}]*)\})|(?P<bare>https?://[^\s{}]*[^\s{}.,;)])"
)
# This matches a URL, a DOI, or a formula such as "\ensuremath{x^{2}}". In these, characters such as ~ and --
# mean something else than in text.
NON_TEXT = re.compile(
    rf"{URL.pattern}|(?P<doi>{DOI})|\\ensuremath\{{(?P<tex_in_ensuremath>(?:[^{{}}]|\{{[^{{}}]*\}})*)\}}"
    f"|{FORMULA_MARK}(?P<tex_between_marks>[^{FORMULA_MARK}]*){FORMULA_MARK}"
)
LATEX_MARKUP = re.compile(r"[\\~`]|--|''")  # This matches what needs pylatexenc, such as "\", "~" or "--".
BACKSLASH_OR_BRACE = re.compile(r"[\\{}]")  # This matches "\", "{" and "}".
UNESCAPED_SPECIAL_CHARACTER = re.compile(r"(?<!\\)(?P<character>[%&$])")  # This matches the "&" of "R&D".
# This matches the "\ss" of "\ssé".
COMMAND_BEFORE_NON_ASCII = re.compile(r"(?P<command>\\[a-zA-Z]++)(?=[^\x00-\x7f])")
TEXT_SYMBOL_COMMAND = re.compile(r"\\text[a-zA-Z]+")  # This matches "\textdegree".
MAX_CONVERTED_LENGTH = 5_000  # A longer title or name is not converted, since pylatexenc is slow.
ARGUMENT_SLOT = "%s"  # pylatexenc puts a command's argument in place of this.
ONE_ARGUMENT = "{"  # This is pylatexenc's notation for the signature of a command with one argument.
OUR_CATEGORY = "records"  # pylatexenc's tables hold commands in named groups, and ours go in this one.
# The text for each command that pylatexenc lacks, reads wrongly, or drops with its argument.
COMMAND_TEXTS = {
    **{logo: logo for logo in ("TeX", "LaTeX", "BibTeX")},
    **dict.fromkeys(["textrm", "texttt", "textsf", "textup", "mbox", "hbox", "textnormal"], ARGUMENT_SLOT),
    **dict.fromkeys(["mkbibquote", "enquote"], f"“{ARGUMENT_SLOT}”"),
    **dict.fromkeys(["noopsort", "href", "input", "include"], ""),
    "-": "",
    "today": "",
    "slash": "/",
    "hyphen": "-",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textbraceleft": "{",
    "textbraceright": "}",
}


def to_text_and_mathml(latex: str) -> list[str | Markup]:
    """Return a field's LaTeX as a list of Unicode strings, with each formula as MathML `Markup`."""
    # URLs, DOIs and formulas must not be converted as text, so placeholders stand in for them meanwhile.
    latex, non_text_by_placeholder = _set_non_text_aside(_with_formulas_marked(latex))
    single_spaced_text = " ".join(_to_unicode(latex).split())
    # The pattern is one capturing group, so `split` returns the placeholders as well as the texts between.
    texts_and_placeholders = PLACEHOLDER.split(single_spaced_text)
    return [non_text_by_placeholder.get(piece, piece) for piece in texts_and_placeholders]


def _set_non_text_aside(latex: str) -> tuple[str, dict[str, str | Markup]]:
    """Return LaTeX with a placeholder for each URL, DOI and formula, and what each one stands for."""
    non_text_by_placeholder: dict[str, str | Markup] = {}
    pieces = []
    text_start = 0
    # If the placeholders run out, the remaining matches stay in the text.
    for non_text, code_point in zip(NON_TEXT.finditer(latex), PLACEHOLDER_CODE_POINTS, strict=False):
        placeholder = chr(code_point)
        non_text_by_placeholder[placeholder] = _convert_non_text(non_text)
        pieces += [latex[text_start : non_text.start()], placeholder]
        text_start = non_text.end()
    pieces.append(latex[text_start:])
    return "".join(pieces), non_text_by_placeholder


def _with_formulas_marked(latex: str) -> str:
    """Return LaTeX with `FORMULA_MARK` in place of the delimiters of each formula."""
    # Placeholders and marks that the field happens to contain are removed, or they would be taken for ours.
    latex = PLACEHOLDER.sub("", latex).replace(FORMULA_MARK, "")
    # With `loose`, a formula may have spaces inside its dollar signs, as in `$ x^2 $`.
    return replace_formulas(latex, lambda formula: FORMULA_MARK + formula.tex + FORMULA_MARK, loose=True)


def to_plain_text(latex: str) -> str:
    """Return a field's LaTeX as plain Unicode text, formulas included."""
    texts = []
    for piece in to_text_and_mathml(latex):
        is_formula = isinstance(piece, Markup)
        texts.append(plain_math(str(piece)) if is_formula else piece)
    return "".join(texts).strip()


def url_in(match: re.Match[str]) -> str:
    """Return the URL in a match of the pattern `URL`, without LaTeX's backslashes."""
    escaped_url = match["url"] or match["href"] or match["bare"] or ""
    return escaped_url.replace("\\", "").strip()


def _convert_non_text(match: re.Match[str]) -> str | Markup:
    """Return what is shown for a match of `NON_TEXT`: a URL, a DOI, or a formula as MathML."""
    if match["href"]:
        return ""  # Of `\href{url}{words}`, only the words are shown, and they come after this match.
    if match["doi"]:
        return match["doi"].replace("\\", "")
    tex = match["tex_between_marks"] or match["tex_in_ensuremath"]
    if tex:
        return _typeset_formula(tex)
    return url_in(match)


def _typeset_formula(tex: str) -> str | Markup:
    """Return an inline formula as MathML, or as its TeX without backslashes and braces if it is faulty."""
    is_display = False
    formulas = ((tex, is_display),)  # The typesetter takes all formulas of a text, and here there is one.
    try:
        [mathml] = _typesetter().typeset(formulas)
    except TexError:
        return BACKSLASH_OR_BRACE.sub("", tex)
    return Markup(mathml)


def _to_unicode(latex: str) -> str:
    """Return LaTeX text as Unicode, or only stripped of markup if pylatexenc cannot convert it."""
    # pylatexenc is slow, so a text that has no markup, or is very long, only loses its braces.
    if not LATEX_MARKUP.search(latex) or len(latex) > MAX_CONVERTED_LENGTH:
        return latex.replace("{", "").replace("}", "")

    # In a record, %, & and $ are nearly always meant as themselves, so they get a backslash.
    latex = UNESCAPED_SPECIAL_CHARACTER.sub(r"\\\g<character>", latex)
    # pylatexenc would take a letter such as é for a part of the command's name, so a space goes between.
    latex = COMMAND_BEFORE_NON_ASCII.sub(r"\g<command> ", latex)
    try:
        return str(_converter().latex_to_text(latex, latex_context=_command_signatures()))
    except Exception:  # pylatexenc fails in many ways on a command that lacks its arguments.
        return BACKSLASH_OR_BRACE.sub("", latex)


@cache
def _typesetter() -> Typesetter:
    """Return the typesetter for formulas in records, which knows none of the dictionary's macros."""
    return Typesetter(())


@cache
def _command_signatures() -> Any:
    """Return pylatexenc's table of the arguments that commands take, extended for `COMMAND_TEXTS`."""
    from pylatexenc.latexwalker import get_default_latex_context_db
    from pylatexenc.macrospec import MacroSpec

    specs = []
    for name, text in COMMAND_TEXTS.items():
        # \noopsort takes an argument too, which only decides BibTeX's order and is never shown.
        takes_argument = ARGUMENT_SLOT in text or name == "noopsort"
        if takes_argument:
            specs.append(MacroSpec(name, ONE_ARGUMENT))

    signatures = get_default_latex_context_db()
    signatures.add_context_category(OUR_CATEGORY, macros=specs, prepend=True)
    return signatures


@cache
def _converter() -> Any:
    """Return pylatexenc's LaTeX-to-text converter, extended with `COMMAND_TEXTS` and text symbols."""
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    texts_by_command = _text_symbols() | COMMAND_TEXTS
    # A command whose text is empty is discarded together with its arguments.
    specs = [MacroTextSpec(name, text, discard=not text) for name, text in texts_by_command.items()]
    conversions = get_default_latex_context_db()
    conversions.add_context_category(OUR_CATEGORY, macros=specs, prepend=True)
    return LatexNodes2Text(latex_context=conversions)


def _text_symbols() -> dict[str, str]:
    r"""Return the character for each command such as `\textless`, keyed by the command's name."""
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    # pylatexenc has these symbols only in its table for the other direction, from Unicode to LaTeX.
    latex_by_code_point = get_builtin_uni2latex_dict()
    symbols: dict[str, str] = {}
    for code_point, latex in sorted(latex_by_code_point.items()):
        if TEXT_SYMBOL_COMMAND.fullmatch(latex):
            # Of several characters with one command, the one with the lowest code point wins.
            symbols.setdefault(latex.removeprefix("\\"), chr(code_point))
    return symbols
