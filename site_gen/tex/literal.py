"""Spells any string so that demovalues.sty prints its characters, whatever the book's fonts and engine."""

import unicodedata

from site_gen.tex.from_unicode import as_latex, in_math
from site_gen.tex.macros import COMMAND

# LaTeX's default fonts have other signs in the places of these characters, or only imitate them.
ASCII_SIGNS = {
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    '"': r"\demovalues@sign\textquotedbl{}",
    "^": r"\demovalues@sign\textasciicircum{}",
    "~": r"\demovalues@sign\textasciitilde{}",
    "_": r"\demovalues@sign\textunderscore{}",
}
# TeX would join two of these into another sign, as it makes a dash of two hyphens.
LIGATURE_PARTS = ("-", ",", "`", "'", "!", "?")


def as_literal(text: str) -> str:
    """Return the LaTeX, on one line, that prints a string in text mode. A line break becomes a space."""
    latex = ""
    for char in unicodedata.normalize("NFC", text):
        spelled = _spelled(char)
        if latex.endswith(LIGATURE_PARTS) and spelled.startswith(LIGATURE_PARTS):
            latex += r"\kern0pt{}"
        latex += spelled
    return latex


def _spelled(char: str) -> str:
    """Return the LaTeX for one character. Where the book may lack it, the package decides as LaTeX runs."""
    if char.isspace():
        return " "
    if char in ASCII_SIGNS:
        return ASCII_SIGNS[char]
    code = f"{ord(char):04X}"
    is_control_or_surrogate = unicodedata.category(char) in ("Cc", "Cs")
    if is_control_or_surrogate:
        return rf"\demovalues@missing{{{code}}}"
    plain = as_latex(char)
    # Without a package, a letter such as ℝ would lose its font and with it its meaning.
    has_own_font = unicodedata.decomposition(char).startswith("<font>")
    if plain.isascii() and not has_own_font:
        return plain
    from_font = rf"\demovalues@char{{{code}}}{{{char}}}"
    symbol = in_math(char) or ""
    if command := COMMAND.match(symbol):
        return rf"\demovalues@symbol{{{command[1]}}}{{{symbol.strip()}}}{{{from_font}}}"
    return from_font
