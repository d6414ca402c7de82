"""The text that commands without arguments print."""

from pylatexenc.latex2text import get_default_latex_context_db

from site_gen.latex.convert.nodes import LIGATURES
from site_gen.latex.convert.pieces import NO_WRAP_SPACE
from site_gen.latex.languages.babel import CHARACTERS

_KNOWN_TO_PYLATEXENC = {
    spec.macroname: spec.simplify_repl
    for spec in get_default_latex_context_db().iter_macro_specs()
    if isinstance(spec.simplify_repl, str) and len(spec.simplify_repl) == 1
}
_INVISIBLE_COMMANDS = (
    "centering raggedright raggedleft noindent indent protect relax xspace leavevmode unskip ignorespaces "
    "smallskip medskip bigskip vfill newpage clearpage nobreak allowbreak sloppy null strut selectfont "
    "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge phantomsection qedhere "
    "normalfont rmfamily sffamily ttfamily upshape scshape mdseries rm sf sc tt nopostdesc glspar "
    "hline toprule midrule bottomrule endhead endfirsthead endfoot endlastfoot latintext greektext @ - / ! "
    "frenchspacing nonfrenchspacing NoAutoSpacing textcompwordmark"
)
_SPACING_COMMANDS = ("quad", "qquad", "hfill", "hfil", "enspace", "space", ";", ":")

SYMBOLS: dict[str, str] = {
    **_KNOWN_TO_PYLATEXENC,
    **{f"<{typed}>": printed for typed, printed in (LIGATURES | {"~": NO_WRAP_SPACE, "&": "&"}).items()},
    **{character: character for character in "#$%&_{}"},
    **dict.fromkeys(_INVISIBLE_COMMANDS.split(), ""),
    **dict.fromkeys(_SPACING_COMMANDS, " "),
    **dict.fromkeys([" ", "\n", "\t", ",", "thinspace", "nobreakspace"], NO_WRAP_SPACE),
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textunderscore": "_",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "slash": "/",
    "euro": "€",
    "pounds": "£",
    "S": "§",
    "P": "¶",
    "dag": "†",
    "ddag": "‡",
    "textellipsis": "…",
    "textquotedbl": '"',
    **CHARACTERS,
}
