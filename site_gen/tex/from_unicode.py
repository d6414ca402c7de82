"""Spells Unicode text as LaTeX: with no package for a BibTeX record, and with amssymb for a document."""

import re
import unicodedata
from functools import cache, lru_cache

from site_gen.tex.macros import COMMAND
from site_gen.tex.typesetter import Typesetter, as_text

# BibTeX counts escaped braces too, and LaTeX's default fonts have other signs in the places of < > and |.
TEXT_SPELLINGS = {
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
# This matches the commands that only the font encoding T1 has, such as `\th` and `\guillemotleft`.
NEEDS_T1 = re.compile(r"\\(?:k|DH|dh|DJ|dj|TH|th|NG|ng|guil\w+|quot\w+base)\b")
# This matches LaTeX's own commands for accents and Latin letters, such as `\"`, `\v` and `\ss`.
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
MATH_SPELLINGS = {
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
}
# These tables give the name of LaTeX's accent command for a combining character.
MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
TEXT_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u0323\u0331", "`'^~=u.\"vdb", strict=True)
)
# This matches a character and the combining marks after it, such as x followed by a combining hat.
CHARACTER_WITH_MARKS = re.compile(r".[\u0300-\u036f]*")
LAST_LATIN_1_CHARACTER = "ÿ"


def is_plain_latex(tex: str) -> bool:
    """Return whether a formula is ASCII and uses only commands known to need no package."""
    # In TeX these signs start a comment, a macro's parameter, and a table's next column.
    has_special_sign = any(sign in tex for sign in "%#&")
    if not tex.isascii() or has_special_sign:
        return False
    return PLAIN_LATEX.issuperset(COMMAND.findall(tex))


def as_latex(words: str) -> str:
    """Return text spelled as LaTeX that needs no package."""
    composed_text = unicodedata.normalize("NFC", words)
    characters = CHARACTER_WITH_MARKS.findall(composed_text)
    return "".join(map(_character_as_latex, characters))


@lru_cache(maxsize=10_000)
def _character_as_latex(char_with_marks: str) -> str:
    """Return the LaTeX for one character and any combining marks that follow it.

    A character for which plain LaTeX has no spelling, such as a Chinese one, stays as it is.
    """
    if char_with_marks in TEXT_SPELLINGS:
        return TEXT_SPELLINGS[char_with_marks]
    if char_with_marks.isascii():
        return char_with_marks
    symbol_command = _command_by_character(SYMBOLS).get(char_with_marks)
    if symbol_command:
        return f"$\\{symbol_command}$"

    base, *marks = list(char_with_marks)
    if marks and marks[0] in MATH_ACCENTS:
        return _with_math_accent(base, MATH_ACCENTS[marks[0]])
    latin_latex = _latin_character_as_latex(char_with_marks)
    if latin_latex:
        return latin_latex
    return _variant_as_latex(char_with_marks)


def _with_math_accent(base: str, accent_command: str) -> str:
    r"""Return a letter with an accent as a formula, such as `$\hat{x}$`. Any other sign gets no accent."""
    base_latex = _character_as_latex(base)
    if not base.isalpha():
        return base_latex
    letter = base_latex.strip("$")  # A Greek letter is a formula already.
    return f"$\\{accent_command}{{{letter}}}$"


def _latin_character_as_latex(char_with_marks: str) -> str | None:
    r"""Return the LaTeX for a Latin letter or a quotation mark, such as `{\ss}` for ß, or else None."""
    # pylatexenc is slow to import, and most names are ASCII.
    from pylatexenc.latexencode import unicode_to_latex

    latex: str = unicode_to_latex(
        char_with_marks, replacement_latex_protection="none", unknown_char_warning=False
    )
    base = char_with_marks[0]
    # Unicode's names for quotation marks start with LEFT, RIGHT or DOUBLE.
    is_latin_or_quote = unicodedata.name(base, "").startswith(("LATIN", "LEFT", "RIGHT", "DOUBLE"))
    if not is_latin_or_quote:
        return None
    if not LATIN_LATEX.match(latex):
        return None  # pylatexenc's spelling is none of LaTeX's own commands, so it may need a package.
    if NEEDS_T1.match(latex):  # Only the font encoding T1 has some commands, such as \th for þ.
        return rf"{{\fontencoding{{T1}}\selectfont {latex}}}"
    return "{" + latex + "}"


def _variant_as_latex(char_with_marks: str) -> str:
    r"""Return the LaTeX for a variant of plainer characters, or the character itself if it is no variant.

    For example, ² gives `\textsuperscript{2}`, and the ligature ﬁ gives `fi`.
    """
    plain_form = unicodedata.normalize("NFKC", char_with_marks)
    base = char_with_marks[0]
    # A decomposition such as "<super> 0032" starts with the kind of variant.
    variant_kind, _, _ = unicodedata.decomposition(base).partition(" ")
    if variant_kind == "<super>":
        return rf"\textsuperscript{{{as_latex(plain_form)}}}"
    if variant_kind == "<sub>":
        return rf"\textsubscript{{{as_latex(plain_form)}}}"
    if variant_kind in ("<font>", "<noBreak>", "<compat>") and plain_form != char_with_marks:
        return as_latex(plain_form)
    return char_with_marks


@cache
def as_math_latex(char: str) -> str | None:
    """Return the LaTeX for a character in math mode, or None if there is none."""
    if char in MATH_SPELLINGS:
        return MATH_SPELLINGS[char]
    if char.isascii():
        return char
    symbol_command = _command_by_character(AMS_SYMBOLS).get(char)
    if symbol_command:
        return f"\\{symbol_command} "
    return _styled_letter_in_math(char)


def _styled_letter_in_math(char: str) -> str | None:
    r"""Return the LaTeX for a letter in a font of mathematics, such as `\mathbb{R}` for ℝ, or else None."""
    # The decomposition of ℝ is "<font> 0052", whose code is that of the same letter without its font.
    variant_kind, _, plain_code = unicodedata.decomposition(char).partition(" ")
    if variant_kind != "<font>":
        return None
    plain_letter = chr(int(plain_code, 16))
    plain_latex = as_math_latex(plain_letter)
    if not plain_latex:
        return None

    unicode_name = unicodedata.name(char)
    is_latin_or_digit = plain_latex.isalnum()  # A Greek letter is a command, such as `\alpha`.
    if is_latin_or_digit:
        return f"\\{_font_command_for(unicode_name)}{{{plain_latex}}}"
    # LaTeX's alphabets have no Greek, so a Greek letter can only be made bold.
    if "BOLD" in unicode_name:
        return rf"\boldsymbol{{{plain_latex}}}"
    return plain_latex


def _font_command_for(unicode_name: str) -> str:
    """Return the font command for a letter's name, such as "mathbb" for "DOUBLE-STRUCK CAPITAL R"."""
    for words, font_command in FONTS.items():
        if words in unicode_name:
            return font_command
    return "mathit"


def spellings_beyond_latin_1(source: str) -> dict[str, str | None]:
    """Return the LaTeX, or None, for each character of a document beyond Latin-1, keyed by character."""
    characters = sorted(set(source))
    return {char: _as_text_mode_latex(char) for char in characters if char > LAST_LATIN_1_CHARACTER}


def is_of_another_script(char: str) -> bool:
    """Return whether a character is a non-Latin letter for which we know no LaTeX."""
    if not char.isalpha():
        return False
    has_latex = bool(_as_text_mode_latex(char))
    # The names that start with MODIFIER are of small raised letters and phonetic signs, which count as Latin.
    is_latin = unicodedata.name(char, "").startswith(("LATIN", "MODIFIER"))
    return not has_latex and not is_latin


def _as_text_mode_latex(char: str) -> str | None:
    """Return the LaTeX for a character in text mode, or None if there is none."""
    # Unicode has the category Cf for formatting characters, and Zs for spaces.
    is_format_or_space = unicodedata.category(char) in ("Cf", "Zs")
    is_variation_selector = "VARIATION" in unicodedata.name(char, "")
    if is_format_or_space or is_variation_selector:
        # A space becomes an ordinary one. The others are invisible, so they become an empty group.
        return r"\ " if char.isspace() else "{}"

    text_latex = as_latex(char)
    if text_latex.isascii():
        return text_latex
    math_latex = as_math_latex(char)
    if math_latex:
        return f"${math_latex.strip()}$"
    return _with_stacked_accents(char)


def _with_stacked_accents(char: str) -> str | None:
    r"""Return an ASCII letter with accents as nested commands, such as `\d{\^{e}}` for ệ, or else None."""
    base, *marks = list(unicodedata.normalize("NFD", char))
    knows_all_marks = all(mark in TEXT_ACCENTS for mark in marks)
    if not base.isascii() or not knows_all_marks:
        return None
    # An accent below the letter has to be the outermost command, so it is applied last.
    # Unicode gives it a lower combining class than an accent above.
    marks.sort(key=unicodedata.combining, reverse=True)
    latex = base
    for mark in marks:
        latex = f"\\{TEXT_ACCENTS[mark]}{{{latex}}}"
    return latex


@cache
def _command_by_character(names: str) -> dict[str, str]:
    """Return the space-separated command `names`, keyed by the character that math-core makes of each.

    For example, "alpha beta" gives `{"α": "alpha", "β": "beta"}`.
    """
    commands = names.split()
    # A formula is a pair of its TeX and whether it is displayed.
    inline_formulas = tuple((f"\\{command}", False) for command in commands)
    mathml_formulas = Typesetter(macros=()).typeset(inline_formulas)
    # A variation selector may follow the character.
    characters = [as_text(mathml).rstrip("\N{VARIATION SELECTOR-1}") for mathml in mathml_formulas]
    return dict(zip(characters, commands, strict=True))
