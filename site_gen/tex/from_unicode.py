"""Spells Unicode text as LaTeX: with no package for a BibTeX record, and with amssymb for a document."""

import re
import unicodedata
from functools import cache, lru_cache

from site_gen.tex.macros import COMMAND
from site_gen.tex.typesetter import Typesetter, as_text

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


# With the package amssymb, LaTeX knows these symbols too.
AMS_SYMBOLS = f"""
    varpi varrho varkappa digamma hbar imath jmath Re Im wp beth varnothing nexists complement angle
    triangle square blacksquare lozenge bigstar checkmark clubsuit diamondsuit heartsuit spadesuit flat
    natural sharp mp div bullet diamond odot ominus oslash uplus sqcap sqcup setminus wr dagger ddagger
    amalg intercal boxplus boxminus boxtimes boxdot ltimes rtimes circledast veebar triangleleft
    triangleright ll gg lll ggg leqslant geqslant lesssim gtrsim lessgtr gtrless nleq ngeq nless ngtr prec
    succ preceq succeq preccurlyeq succcurlyeq simeq cong ncong nsim asymp doteq triangleq approxeq ni
    supset supseteq subsetneq supsetneq nsubseteq nsupseteq sqsubset sqsupset sqsubseteq sqsupseteq vdash
    dashv vDash Vdash models nmid parallel nparallel bowtie smile frown therefore because trianglelefteq
    trianglerighteq vartriangleleft uparrow downarrow updownarrow Uparrow Downarrow Leftarrow longrightarrow
    longleftarrow longleftrightarrow Longrightarrow Longleftarrow Longleftrightarrow longmapsto
    hookrightarrow hookleftarrow nearrow searrow swarrow nwarrow rightsquigarrow twoheadrightarrow
    rightarrowtail rightharpoonup leftharpoonup nrightarrow nRightarrow rightleftharpoons rightrightarrows
    leftrightarrows rightleftarrows upharpoonright coprod iint iiint oint bigcap bigcup bigvee bigwedge
    bigoplus bigotimes bigodot biguplus bigsqcup lfloor rfloor lceil rceil ulcorner urcorner llcorner
    lrcorner vdots ddots bot blacklozenge circlearrowright circlearrowleft leftrightharpoons Vvdash
    twoheadleftarrow leftleftarrows upuparrows downdownarrows downharpoonright upharpoonleft downharpoonleft
    leftarrowtail Lsh Rsh leftrightsquigarrow looparrowleft looparrowright circeq succsim gtrapprox multimap
    doteqdot precsim lessapprox eqslantless eqslantgtr curlyeqprec curlyeqsucc leqq backprime risingdotseq
    fallingdotseq geqq vartriangleright between blacktriangledown blacktriangleright blacktriangleleft
    vartriangle blacktriangle triangledown eqcirc lesseqgtr gtreqless lesseqqgtr gtreqqless Rrightarrow
    Lleftarrow barwedge doublebarwedge measuredangle sphericalangle Subset Supset Cup Cap curlywedge
    curlyvee leftthreetimes rightthreetimes subseteqq supseteqq bumpeq Bumpeq circledS pitchfork dotplus
    backsim backsimeq circledcirc circleddash lvertneqq gvertneqq nprec nsucc lneq gneq npreceq nsucceq
    precnsim succnsim lnsim gnsim precneqq succneqq precnapprox succnapprox lnapprox gnapprox diagup
    diagdown subsetneqq supsetneqq nvdash nVdash nvDash nVDash ntrianglerighteq ntrianglelefteq
    ntriangleleft ntriangleright nleftarrow nLeftarrow nLeftrightarrow nleftrightarrow divideontimes Finv
    Game mho eth eqsim gimel daleth lessdot gtrdot succapprox precapprox curvearrowleft curvearrowright
    backepsilon bigtriangledown bigcirc leftharpoondown rightharpoondown Updownarrow
    {SYMBOLS}
"""
IN_MATH = {
    **{char: f"\\{char}" for char in "{}%&#$_"},
    "\\": r"\backslash ",
    "~": r"\sim ",
    "^": r"\wedge ",
    "'": r"\prime ",
    " ": r"\ ",
    "\xa0": r"\ ",
    "−": "-",
    "∕": "/",
    "∶": ":",
    "‖": r"\|",
    "⋯": r"\cdots ",
    "·": r"\cdot ",
    "⋅": r"\cdot ",
    "ℎ": "h",
    "′": r"\prime ",
    "″": r"\prime\prime ",
    "‴": r"\prime\prime\prime ",
    "√": r"\surd ",
    "∆": r"\Delta ",
    "≔": r"\coloneqq ",
    "≕": r"\eqqcolon ",
    "≢": r"\not\equiv ",
    "⊄": r"\not\subset ",
    "≉": r"\not\approx ",
    "⟦": r"[\![",
    "⟧": r"]\!]",
    "⫫": r"\mathrel{\perp\!\!\!\perp}",
    "∅": r"\emptyset ",
    "✓": r"\checkmark ",
    "𝟙": r"\mathrm{1\mkern-4.5mu l}",
    "…": r"\ldots ",
    "\ufe00": "",
    "\ufe01": "",
}
# The first of these that a letter's Unicode name has gives its font. Two of the fonts have only capitals.
FONTS = {
    "DOUBLE-STRUCK CAPITAL": "mathbb",
    "SCRIPT CAPITAL": "mathcal",
    "FRAKTUR": "mathfrak",
    "BLACK-LETTER": "mathfrak",
    "SANS-SERIF": "mathsf",
    "MONOSPACE": "mathtt",
    "BOLD ITALIC": "boldsymbol",
    "BOLD": "mathbf",
    "DOUBLE-STRUCK": "mathbf",
    "": "mathit",
}
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u0323\u0331", "`'^~=u.\"vdb", strict=True)
)


def is_plain_latex(tex: str) -> bool:
    """Return whether a formula is ASCII and uses only commands known to need no package."""
    return tex.isascii() and not re.search("[%#&]", tex) and PLAIN_LATEX.issuperset(COMMAND.findall(tex))


def as_latex(words: str) -> str:
    """Return text spelled as LaTeX that needs no package."""
    composed = unicodedata.normalize("NFC", words)
    characters_with_marks = re.findall(r".[\u0300-\u036f]*", composed)
    return "".join(map(_character, characters_with_marks))


@lru_cache(maxsize=10_000)
def _character(char: str) -> str:
    """Return the LaTeX for one character with its combining marks.

    A letter of another script stays as it is, since whoever cites it has a LaTeX that can typeset it.
    """
    if char.isascii() or char in SPECIAL:
        return SPECIAL.get(char, char)
    if char in _commands(SYMBOLS):
        return f"$\\{_commands(SYMBOLS)[char]}$"
    base, mark = char[0], char[1:2]
    if accent := {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}.get(mark):
        if not base.isalpha():
            return _character(base)
        letter = _character(base).strip("$")
        return f"$\\{accent}{{{letter}}}$"
    # pylatexenc is slow to import, and most names are ASCII.
    from pylatexenc.latexencode import unicode_to_latex

    latex = unicode_to_latex(char, replacement_latex_protection="none", unknown_char_warning=False)
    is_latin = unicodedata.name(base, "").startswith(("LATIN", "LEFT", "RIGHT", "DOUBLE"))
    if is_latin and LATIN_LATEX.match(latex):
        return rf"{{\fontencoding{{T1}}\selectfont {latex}}}" if NEEDS_T1.match(latex) else f"{{{latex}}}"
    plain = unicodedata.normalize("NFKC", char)
    kind, _, _ = unicodedata.decomposition(base).partition(" ")
    if kind in ("<super>", "<sub>"):
        return f"\\text{kind.strip('<>')}script{{{as_latex(plain)}}}"
    if kind in ("<font>", "<noBreak>", "<compat>") and plain != char:
        return as_latex(plain)
    return char


@cache
def in_math(char: str) -> str | None:
    """Return the LaTeX for a character in math mode, or None if there is none."""
    if char in IN_MATH or char.isascii():
        return IN_MATH.get(char, char)
    if char in _commands(AMS_SYMBOLS):
        return f"\\{_commands(AMS_SYMBOLS)[char]} "
    kind, _, code = unicodedata.decomposition(char).partition(" ")
    if kind != "<font>":
        return None
    plain = in_math(chr(int(code, 16)))  # The code is that of the same letter without its font.
    if not plain:
        return None
    font = next(font for words, font in FONTS.items() if words in unicodedata.name(char))
    if not plain.isalnum():  # LaTeX's alphabets have no Greek.
        return f"\\boldsymbol{{{plain}}}" if "BOLD" in unicodedata.name(char) else plain
    return f"\\{font}{{{plain}}}"


def for_pdflatex(source: str) -> dict[str, str | None]:
    """Return the LaTeX, or None, for each character of a document beyond Latin-1, keyed by character."""
    return {char: _in_text(char) for char in sorted(set(source)) if char > "ÿ"}


def is_of_another_script(char: str) -> bool:
    """Return whether a character is a non-Latin letter for which we know no LaTeX."""
    if not char.isalpha() or _in_text(char):
        return False
    return not unicodedata.name(char, "").startswith(("LATIN", "MODIFIER"))


def _in_text(char: str) -> str | None:
    """Return the LaTeX for a character in text mode, or None if there is none."""
    is_invisible = unicodedata.category(char) in ("Cf", "Zs") or "VARIATION" in unicodedata.name(char, "")
    if is_invisible:
        return r"\ " if char.isspace() else "{}"
    if (spelled := as_latex(char)).isascii():
        return spelled
    if spelled_math := in_math(char):
        return f"${spelled_math.strip()}$"
    base, *marks = list(unicodedata.normalize("NFD", char))
    if not base.isascii() or not all(mark in ACCENTS for mark in marks):
        return None
    spelled = base
    for mark in sorted(marks, key=unicodedata.combining, reverse=True):  # Accents below have to come last.
        spelled = f"\\{ACCENTS[mark]}{{{spelled}}}"
    return spelled


@cache
def _commands(names: str) -> dict[str, str]:
    """Return the names of some commands, keyed by the character that math-core makes of each."""
    commands = names.split()
    formulas = tuple((f"\\{command}", False) for command in commands)
    typeset = Typesetter(macros=()).typeset(formulas)
    # A variation selector may follow the character.
    characters = [as_text(mathml).rstrip("\ufe00") for mathml in typeset]
    return dict(zip(characters, commands, strict=True))
