"""The LaTeX of a BibTeX field as Unicode, by pylatexenc, with its formulas as MathML."""

import re
from functools import cache
from typing import Any

from markupsafe import Markup

from site_gen.tex.delimiters import replace_formulas
from site_gen.tex.plain_text import plain_math
from site_gen.tex.typesetter import TexError, Typesetter

DOI = r"\b10\.\d+/[^\s{}]*[^\s{}.,;)]"
ADDRESS = re.compile(
    r"\\(?:url\{(?P<url>[^{}]*)\}|href\{(?P<href>[^{}]*)\})|(?P<bare>https?://[^\s{}]*[^\s{}.,;)])"
)
# In addresses, DOIs and formulas, characters such as ~ and -- mean something else than in text.
NO_TEXT = re.compile(
    rf"{ADDRESS.pattern}|(?P<doi>{DOI})|\\ensuremath\{{(?P<tex>(?:[^{{}}]|\{{[^{{}}]*\}})*)\}}"
    "|\ufdd1(?P<formula>[^\ufdd1]*)\ufdd1"
)
HOLE = "\ufdd0"  # This noncharacter keeps the place of such a part.
HAS_LATEX = re.compile(r"[\\~`]|--|''")
MAX_CONVERTED = 5_000  # A longer title or name is not converted, since pylatexenc is slow.
# Commands that pylatexenc lacks, reads wrongly, or drops with their argument.
WORDS = {
    **{logo: logo for logo in ("TeX", "LaTeX", "BibTeX")},
    **dict.fromkeys(["textrm", "texttt", "textsf", "textup", "mbox", "hbox", "textnormal"], "%s"),
    **dict.fromkeys(["mkbibquote", "enquote"], "“%s”"),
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


def as_pieces(latex: str) -> list[str | Markup]:
    """Return a field's LaTeX as a list of Unicode strings, with each formula as MathML `Markup`."""
    latex = re.sub("[\ufdd0\ufdd1]", "", latex)
    # Each formula is put between two noncharacters, by which `NO_TEXT` finds it.
    latex = replace_formulas(latex, lambda formula: f"\ufdd1{formula.tex}\ufdd1", loose=True)
    kept = [_convert_non_text(found) for found in NO_TEXT.finditer(latex)]
    text = _unicode(NO_TEXT.sub(HOLE, latex))
    first, *rest = " ".join(text.split()).split(HOLE)
    pieces: list[str | Markup] = [first]
    for non_text, following in zip(kept, rest, strict=False):
        pieces += [non_text, following]
    return pieces


def as_plain(latex: str) -> str:
    """Return a field's LaTeX as plain Unicode text, formulas included."""
    pieces = as_pieces(latex)
    return "".join(plain_math(str(piece)) if isinstance(piece, Markup) else piece for piece in pieces).strip()


def address_in(found: re.Match[str]) -> str:
    """Return the URL in a match of `ADDRESS`, without LaTeX's backslashes."""
    return (found["url"] or found["href"] or found["bare"] or "").replace("\\", "").strip()


def _convert_non_text(found: re.Match[str]) -> str | Markup:
    """Return what is shown for a match of `NO_TEXT`: a URL, a DOI, or a formula as MathML."""
    if found["href"]:
        return ""  # The link's words follow as text.
    if found["doi"]:
        return found["doi"].replace("\\", "")
    tex = found["formula"] or found["tex"]
    if not tex:
        return address_in(found)
    try:
        is_display = False
        formula = (tex, is_display)
        [mathml] = _typesetter().typeset((formula,))
        return Markup(mathml)
    except TexError:
        return re.sub(r"[\\{}]", "", tex)


def _unicode(latex: str) -> str:
    """Return LaTeX text as Unicode, or only stripped of markup if pylatexenc cannot convert it."""
    if not HAS_LATEX.search(latex) or len(latex) > MAX_CONVERTED:
        return latex.replace("{", "").replace("}", "")
    # In a record, these three are nearly always meant as themselves.
    latex = re.sub(r"(?<!\\)[%&$]", r"\\\g<0>", latex)
    # pylatexenc would take a letter such as é for a part of the command's name.
    latex = re.sub(r"\\[a-zA-Z]++(?=[^\x00-\x7f])", r"\g<0> ", latex)
    try:
        return str(_converter().latex_to_text(latex, latex_context=_commands()))
    except Exception:  # pylatexenc fails in many ways on a command that lacks its arguments.
        return re.sub(r"[\\{}]", "", latex)


@cache
def _typesetter() -> Typesetter:
    return Typesetter(())


@cache
def _commands() -> Any:
    """Return pylatexenc's table of the arguments that commands take, extended for `WORDS`."""
    from pylatexenc.latexwalker import get_default_latex_context_db
    from pylatexenc.macrospec import MacroSpec

    commands = get_default_latex_context_db()
    specs = [MacroSpec(name, "{") for name, words in WORDS.items() if "%s" in words or name == "noopsort"]
    commands.add_context_category("records", macros=specs, prepend=True)
    return commands


@cache
def _converter() -> Any:
    """Return pylatexenc's LaTeX-to-text converter, extended with `WORDS` and text symbols."""
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    # Symbols such as `\textless` are only in its table for the other direction.
    table = sorted(get_builtin_uni2latex_dict().items(), reverse=True)
    symbols = {latex[1:]: chr(code) for code, latex in table if re.fullmatch(r"\\text[a-zA-Z]+", latex)}
    meanings = get_default_latex_context_db()
    specs = [MacroTextSpec(name, words, discard=not words) for name, words in (symbols | WORDS).items()]
    meanings.add_context_category("records", macros=specs, prepend=True)
    return LatexNodes2Text(latex_context=meanings)
