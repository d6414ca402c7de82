"""The LaTeX document that typesets one picture."""

import re
import unicodedata
from collections.abc import Iterator

from site_gen.latex.languages import babel, shorthands
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.terms import FORMS
from site_gen.tex.macros import COMMAND

PAGE = r"""
\providecommand\makefirstuc[1]{\MakeUppercase#1}
\providecommand\glslink[3][]{#3}\providecommand\glsdisp[3][]{#3}
\providecommand\href[2]{#2}\providecommand\url[1]{\texttt{\detokenize{#1}}}
\providecommand\foreignlanguage[3][]{#3}\providecommand\selectlanguage[1]{}
\newsavebox\sitegenpicture
%s
\begin{document}
%s
\setbox\sitegenpicture\hbox{\input{./picture.tex}\unskip}
\shipout\box\sitegenpicture
\end{document}
"""
LINK = (
    r"\DeclareDocumentCommand\%(command)s{s t+ o m !o}"
    r"{\ifcsname %(command)s:#4\endcsname\csname %(command)s:#4\endcsname\else\detokenize{#4}\fi"
    r"\IfValueT{#5}{#5}}"
)
# A character that the installed fonts lack is left to the reader's browser, in a box of known width.
CHARACTER = (
    r"\ifcsname u8:\detokenize{%(character)s}\endcsname\else\DeclareUnicodeCharacter{%(code)04X}{\leavevmode"
    r"\hbox to %(width)sem{\vrule width0pt height.75em depth.2em"
    r"\special{dvisvgm:raw <text x='{?x}' y='{?y}'"
    r" fill='{?color}' stroke='none' font-family='monospace' font-size='\csname f@size\endcsname'>"
    r"\detokenize{%(character)s}</text>}\hss}}\fi"
)
# LaTeX knows these, but its default font encoding, which sources for fontspec leave as it is, lacks them.
IN_T1 = {
    "«": "guillemetleft guillemotleft",
    "»": "guillemetright guillemotright",
    "‹": "guilsinglleft",
    "›": "guilsinglright",
    "„": "quotedblbase",
    "‚": "quotesinglbase",
    "ð": "dh",
    "Ð": "DH",
    "þ": "th",
    "Þ": "TH",
    "đ": "dj",
    "Đ": "DJ",
    "ŋ": "ng",
    "Ŋ": "NG",
}


def page(picture: str, setup: str, document: LatexDocument, macros: str) -> str:
    """Return the LaTeX document, without the shared preamble, that typesets `picture.tex`.

    `macros` holds the bodies of the macros that the picture uses, since they may contain links too.
    """
    tex = picture + setup + macros
    definitions = "\n".join(_links(tex, document))
    definitions += "".join(_language_commands(tex + definitions, document))
    characters = "\n".join(_characters(tex + definitions))
    return PAGE % (f"{characters}\n{definitions}", setup)


def _links(tex: str, document: LatexDocument) -> Iterator[str]:
    r"""Yield TeX definitions for the glossary commands and terms that `tex` uses.

    TeX itself looks the terms up, so that `\gls{\key}` works in a loop.
    """
    terms = document.terms
    mentioned = {word.strip() for word in re.split("[{},/]", tex)}
    labels = sorted(mentioned & terms.keys())
    printed = "".join(terms[label].form("text") for label in labels)
    for command in sorted(FORMS.keys() & COMMAND.findall(tex + printed)):
        yield LINK % {"command": command}
        for label in labels:
            words = shorthands.expand(document.language.shorthands, terms[label].printed_by(command))
            yield rf"\expandafter\def\csname {command}:{label}\endcsname{{{words}}}"


def _language_commands(tex: str, document: LatexDocument) -> Iterator[str]:
    """Yield fallback definitions of the babel commands in `tex`, in case their package is not loaded."""
    for name in sorted(set(COMMAND.findall(tex))):
        if name in babel.CHARACTERS:
            yield rf"\providecommand\{name}{{{babel.CHARACTERS[name]}}}"
        elif name in babel.LANGUAGE_MACROS or name == "textlatin":
            yield rf"\providecommand\{name}[2][]{{#2}}"
        elif name == "enquote":
            outer_marks, _ = document.language.quotes
            yield rf"\providecommand\enquote[1]{{{outer_marks.format('#1')}}}"


def _characters(tex: str) -> Iterator[str]:
    """Yield the declarations that let LaTeX typeset the non-ASCII characters in `tex`."""
    for character in sorted(set(tex + tex.upper())):  # TeX may turn any letter into a capital.
        for command in IN_T1.get(character, "").split():
            yield rf"\DeclareTextSymbolDefault{{\{command}}}{{T1}}"
        if not character.isascii():
            is_wide = unicodedata.east_asian_width(character) in "WF"
            width = 1 if is_wide else 0.6
            yield CHARACTER % {"character": character, "code": ord(character), "width": width}
