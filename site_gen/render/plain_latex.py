"""Words as LaTeX that pdflatex can set without any package."""

import re
import unicodedata
from functools import cache, lru_cache

from site_gen.read.macros import COMMAND
from site_gen.read.tex import Typesetter, as_text

# BibTeX counts escaped braces too, and LaTeX's default fonts have other signs in the places of < > and |.
SPECIAL = {
    **{char: f"\\{char}" for char in "&%#_$"},
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\ldots{}",
    "−": "$-$",
    "′": "$'$",
    "″": "$''$",
    "√": r"$\surd$",
    "‖": r"$\|$",
    "ᵀ": r"\textsuperscript{T}",
}
# What LaTeX knows in math without a package.
SYMBOLS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho
    sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi
    Psi Omega ell infty partial nabla forall exists emptyset top perp star ast cdot circ times otimes
    oplus pm cap cup wedge vee neg leq geq neq approx sim equiv propto in notin subset subseteq mid to
    mapsto leftarrow leftrightarrow Rightarrow Leftrightarrow langle rangle sum prod int aleph
"""
OTHER_COMMANDS = "mathbf mathcal mathrm mathit mathsf hat bar tilde frac sqrt log exp min max le ge ldots"
PLAIN_LATEX = {*SYMBOLS.split(), *OTHER_COMMANDS.split(), ",", "|"}
NEEDS_T1 = re.compile(r"\\(?:k|DH|dh|DJ|dj|TH|th|NG|ng|guil\w+|quot\w+base)\b")
LATIN_LATEX = re.compile(rf"""\\(?:["'`^~=.]|(?:[uvHcrdb]|ss|[oOlL]|ae|AE|oe|OE|i)\b)|{NEEDS_T1.pattern}""")


def is_plain_latex(tex: str) -> bool:
    return tex.isascii() and not re.search("[%#&]", tex) and PLAIN_LATEX.issuperset(COMMAND.findall(tex))


def as_latex(words: str) -> str:
    return "".join(map(_character, re.findall(r".[\u0300-\u036f]*", unicodedata.normalize("NFC", words))))


@lru_cache(maxsize=10_000)
def _character(char: str) -> str:
    """A letter of another script stays as it is, since whoever cites it has a LaTeX that can set it."""
    if char.isascii() or char in SPECIAL:
        return SPECIAL.get(char, char)
    if char in _symbols():
        return f"$\\{_symbols()[char]}$"
    if len(char) > 1 and (accent := {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}.get(char[1])):
        return (
            f"$\\{accent}{{{_character(char[0]).strip('$')}}}$" if char[0].isalpha() else _character(char[0])
        )
    from pylatexenc.latexencode import unicode_to_latex  # It is slow to import, and most names are ASCII.

    latex = unicode_to_latex(char, replacement_latex_protection="none", unknown_char_warning=False)
    if LATIN_LATEX.match(latex) and unicodedata.name(char[0], "").startswith(
        ("LATIN", "LEFT", "RIGHT", "DOUBLE")
    ):
        return rf"{{\fontencoding{{T1}}\selectfont {latex}}}" if NEEDS_T1.match(latex) else f"{{{latex}}}"
    plain, kind = unicodedata.normalize("NFKC", char), unicodedata.decomposition(char[0]).partition(" ")[0]
    if kind in ("<super>", "<sub>"):
        return f"\\text{kind[1:-1]}script{{{as_latex(plain)}}}"
    return as_latex(plain) if kind in ("<font>", "<noBreak>", "<compat>") and plain != char else char


@cache
def _symbols() -> dict[str, str]:
    """The command for each symbol, by what math-core makes of the commands."""
    typeset = Typesetter(()).typeset(tuple((f"\\{name}", False) for name in SYMBOLS.split()))
    return dict(zip(map(as_text, typeset), SYMBOLS.split(), strict=True))
