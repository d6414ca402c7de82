"""How LaTeX spells what is not ASCII, with amssymb as its only package of symbols."""

import re
import unicodedata
from functools import cache

from site_gen.read.tex import Typesetter, as_text
from site_gen.render import plain_latex

SYMBOLS = f"""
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
    {plain_latex.SYMBOLS}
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


@cache
def in_math(char: str) -> str | None:
    if char in IN_MATH or char.isascii():
        return IN_MATH.get(char, char)
    if char in _symbols():
        return f"\\{_symbols()[char]} "
    kind, _, code = unicodedata.decomposition(char).partition(" ")
    if kind != "<font>" or not (plain := in_math(chr(int(code, 16)))):
        return None
    font = next(font for words, font in FONTS.items() if words in unicodedata.name(char))
    if not plain.isalnum():  # LaTeX's alphabets have no Greek.
        return f"\\boldsymbol{{{plain}}}" if "BOLD" in unicodedata.name(char) else plain
    return f"\\{font}{{{plain}}}"


def for_pdflatex(source: str) -> dict[str, str | None]:
    """A spelling for each character of a document that pdflatex may not know, where there is one."""
    return {char: _in_text(char) for char in sorted(set(source)) if char > "ÿ"}


def is_of_another_script(char: str) -> bool:
    return (
        char.isalpha() and not _in_text(char) and not re.match("LATIN|MODIFIER", unicodedata.name(char, ""))
    )


def _in_text(char: str) -> str | None:
    if unicodedata.category(char) in ("Cf", "Zs") or "VARIATION" in unicodedata.name(char, ""):
        return r"\ " if char.isspace() else "{}"
    if (spelled := plain_latex.as_latex(char)).isascii():
        return spelled
    if spelled_math := in_math(char):
        return f"${spelled_math.strip()}$"
    spelled, *marks = list(unicodedata.normalize("NFD", char))
    if not (spelled.isascii() and ACCENTS.keys() >= set(marks)):
        return None
    for mark in sorted(marks, key=unicodedata.combining, reverse=True):  # Those below have to come last.
        spelled = f"\\{ACCENTS[mark]}{{{spelled}}}"
    return spelled


@cache
def _symbols() -> dict[str, str]:
    """The command for each symbol, by what math-core makes of the commands."""
    typeset = Typesetter(()).typeset(tuple((f"\\{name}", False) for name in SYMBOLS.split()))
    return dict(zip((as_text(each).rstrip("\ufe00") for each in typeset), SYMBOLS.split(), strict=True))
