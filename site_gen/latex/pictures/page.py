"""The LaTeX document that sets one picture."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from site_gen.latex.terms import FORMS, Term
from site_gen.read.macros import COMMAND

PAGE = r"""
\providecommand\makefirstuc[1]{\MakeUppercase#1}
\providecommand\glslink[3][]{#3}\providecommand\glsdisp[3][]{#3}
\providecommand\href[2]{#2}\providecommand\url[1]{\texttt{\detokenize{#1}}}
\newsavebox\sitegenpicture
%s
\begin{document}
%s
\setbox\sitegenpicture\hbox{\input{./picture.tex}\unskip}
\shipout\box\sitegenpicture
\end{document}
"""
LINK = (
    r"\DeclareDocumentCommand\%(command)s{s o m}"
    r"{\ifcsname %(command)s:#3\endcsname\csname %(command)s:#3\endcsname\else\detokenize{#3}\fi}"
)
# A character that the installed fonts lack is left to the reader's browser, in a box of known width.
CHARACTER = (
    r"\ifcsname u8:\detokenize{%(character)s}\endcsname\else\DeclareUnicodeCharacter{%(code)04X}{\leavevmode"
    r"\hbox to %(width)sem{\vrule width0pt height.75em depth.2em"
    r"\special{dvisvgm:raw <text x='{?x}' y='{?y}'"
    r" fill='{?color}' stroke='none' font-family='monospace' font-size='\csname f@size\endcsname'>"
    r"\detokenize{%(character)s}</text>}\hss}}\fi"
)


def page(picture: str, setup: str, terms: Mapping[str, Term], macros: str) -> str:
    """`macros` is the text of those that the picture uses, since they may hold links too."""
    links = "\n".join(_links(picture + setup + macros, terms))
    characters = "\n".join(_characters(picture + setup + macros + links))
    return PAGE % (f"{characters}\n{links}", setup)


def _links(tex: str, terms: Mapping[str, Term]) -> Iterator[str]:
    r"""Defined in TeX, so that `\gls{\key}` works in a loop."""
    mentioned = {word.strip() for word in re.split("[{},/]", tex)}
    labels = sorted(mentioned & terms.keys())
    printed = "".join(terms[label].form("text") for label in labels)
    for command in sorted(FORMS.keys() & COMMAND.findall(tex + printed)):
        yield LINK % {"command": command}
        for label in labels:
            words = terms[label].printed_by(command)
            yield rf"\expandafter\def\csname {command}:{label}\endcsname{{{words}}}"


def _characters(tex: str) -> Iterator[str]:
    for character in sorted(set(tex + tex.upper())):
        if not character.isascii():
            width = 1 if unicodedata.east_asian_width(character) in "WF" else 0.6
            yield CHARACTER % {"character": character, "code": ord(character), "width": width}
