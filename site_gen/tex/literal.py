"""Spells any string so that demovalues.sty prints its characters, whatever the book's fonts and engine."""

import unicodedata

from site_gen.tex.from_unicode import as_latex, as_math_latex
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
        char_latex = _character_as_literal(char)
        would_form_ligature = latex.endswith(LIGATURE_PARTS) and char_latex.startswith(LIGATURE_PARTS)
        if would_form_ligature:
            latex += r"\kern0pt{}"
        latex += char_latex
    return latex


def _character_as_literal(char: str) -> str:
    r"""Return the LaTeX that prints one character.

    The fonts of the author's book may lack an unusual character. Such a character is wrapped in a
    `\demovalues@…` command of demovalues.sty, which decides what to print when LaTeX runs.
    """
    if char.isspace():
        return " "
    if char in ASCII_SIGNS:
        return ASCII_SIGNS[char]
    code_point = f"{ord(char):04X}"
    is_control_or_surrogate = unicodedata.category(char) in ("Cc", "Cs")
    if is_control_or_surrogate:
        return rf"\demovalues@missing{{{code_point}}}"

    plain_latex = as_latex(char)
    # Without a package, a letter such as ℝ would lose its font and with it its meaning.
    has_own_font = unicodedata.decomposition(char).startswith("<font>")
    if plain_latex.isascii() and not has_own_font:
        return plain_latex
    return _unusual_character_as_literal(char, code_point)


def _unusual_character_as_literal(char: str, code_point: str) -> str:
    """Return the LaTeX that prints a character by its math command if it has one, or else as a glyph."""
    glyph_latex = rf"\demovalues@char{{{code_point}}}{{{char}}}"
    math_latex = as_math_latex(char) or ""
    math_command = COMMAND.match(math_latex)
    if not math_command:
        return glyph_latex
    # The glyph is the fallback for a book that does not define the math command.
    return rf"\demovalues@symbol{{{math_command['name']}}}{{{math_latex.strip()}}}{{{glyph_latex}}}"
