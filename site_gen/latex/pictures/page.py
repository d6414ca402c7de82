"""The LaTeX document that typesets one picture."""

import re
import unicodedata
from collections.abc import Iterator

from site_gen.latex.languages import babel, shorthands
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.terms import FORM_BY_COMMAND
from site_gen.tex.macros import COMMAND

PAGE_TEMPLATE = r"""
\providecommand\makefirstuc[1]{\MakeUppercase#1}
\providecommand\glslink[3][]{#3}\providecommand\glsdisp[3][]{#3}
\providecommand\href[2]{#2}\providecommand\url[1]{\texttt{\detokenize{#1}}}
\providecommand\foreignlanguage[3][]{#3}\providecommand\selectlanguage[1]{}
\newsavebox\sitegenpicture
%(character_declarations)s
%(definitions)s
\begin{document}
%(setup)s
\setbox\sitegenpicture\hbox{\input{./picture.tex}\unskip}
\shipout\box\sitegenpicture
\end{document}
"""
LABEL_DELIMITER = re.compile("[{},/]")  # These stand around a label in `\gls{a}` and in a loop's `{a/1,b/2}`.
# This defines a command such as \gls, which prints the macro `gls:label`, or else the label itself.
GLOSSARY_COMMAND_DEFINITION = (
    r"\DeclareDocumentCommand\%(command)s{s t+ o m !o}"
    r"{\ifcsname %(command)s:#4\endcsname\csname %(command)s:#4\endcsname\else\detokenize{#4}\fi"
    r"\IfValueT{#5}{#5}}"
)
# A character that the installed fonts lack is left to the reader's browser, in a box of known width.
CHARACTER_DECLARATION = (
    r"\ifcsname u8:\detokenize{%(character)s}\endcsname\else\DeclareUnicodeCharacter{%(code)04X}{\leavevmode"
    r"\hbox to %(width)sem{\vrule width0pt height.75em depth.2em"
    r"\special{dvisvgm:raw <text x='{?x}' y='{?y}'"
    r" fill='{?color}' stroke='none' font-family='monospace' font-size='\csname f@size\endcsname'>"
    r"\detokenize{%(character)s}</text>}\hss}}\fi"
)
# LaTeX knows these, but its default font encoding, which sources for fontspec leave as it is, lacks them.
T1_COMMANDS_BY_CHARACTER = {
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


def page_document(picture_tex: str, setup_tex: str, document: LatexDocument, macro_bodies: str) -> str:
    r"""Return the LaTeX document, without the shared preamble, that typesets `picture.tex`.

    `setup_tex` has the definitions that precede the picture in its entry. `macro_bodies` is the code of the
    macros that the picture uses, which is searched for commands such as `\gls` too.
    """
    tex = picture_tex + setup_tex + macro_bodies
    definitions = "\n".join(_glossary_definitions(tex, document))
    # The definitions are searched too, since a term's text may have babel commands or non-ASCII characters.
    definitions += "".join(_babel_definitions(tex + definitions, document))
    character_declarations = "\n".join(_character_declarations(tex + definitions))
    return PAGE_TEMPLATE % {
        "character_declarations": character_declarations,
        "definitions": definitions,
        "setup": setup_tex,
    }


def _glossary_definitions(tex: str, document: LatexDocument) -> Iterator[str]:
    r"""Yield TeX definitions of the glossary commands that `tex` uses, and of the texts that they print.

    For `\gls{matrix}` there are two definitions: one of the command `\gls`, and one of the text that this
    command prints for the term "matrix".
    """
    labels = _term_labels_in(tex, document)
    # What `\gls` prints for a term is its field "text", which may use further glossary commands.
    term_texts = "".join(document.terms[label].form("text") for label in labels)
    glossary_commands = {name for name in COMMAND.findall(tex + term_texts) if name in FORM_BY_COMMAND}

    for command in sorted(glossary_commands):
        yield GLOSSARY_COMMAND_DEFINITION % {"command": command}
        for label in labels:
            yield _term_definition(command, label, document)


def _term_labels_in(tex: str, document: LatexDocument) -> list[str]:
    r"""Return the sorted labels of the terms that some TeX may print.

    Any word counts, since a label need not stand in its command: `\foreach \key in {a,b} {\gls{\key}}`.
    """
    words = {word.strip() for word in LABEL_DELIMITER.split(tex)}
    return sorted(words & document.terms.keys())


def _term_definition(command: str, label: str, document: LatexDocument) -> str:
    """Return the definition of a macro such as `gls:matrix`, which holds what a command prints for a term."""
    printed_latex = document.terms[label].printed_by(command)
    without_shorthands = shorthands.expand(document.language.shorthands, printed_latex)
    # With \csname, a macro's name may have any characters.
    return rf"\expandafter\def\csname {command}:{label}\endcsname{{{without_shorthands}}}"


def _babel_definitions(tex: str, document: LatexDocument) -> Iterator[str]:
    """Yield fallback definitions of the babel commands in `tex`, in case their package is not loaded."""
    command_names = set(COMMAND.findall(tex))
    for name in sorted(command_names):
        if name in babel.CHARACTERS:
            yield rf"\providecommand\{name}{{{babel.CHARACTERS[name]}}}"
        elif name in babel.LANGUAGE_MACROS or name == "textlatin":
            # A command such as \textfrench[options]{words} or \textlatin{words} then just prints its words.
            yield rf"\providecommand\{name}[2][]{{#2}}"
        elif name == "enquote":
            outer_quote_template, _inner_quote_template = document.language.quotes
            argument_in_quotes = outer_quote_template.format("#1")  # In English, this gives “#1”.
            yield rf"\providecommand\enquote[1]{{{argument_in_quotes}}}"


def _character_declarations(tex: str) -> Iterator[str]:
    """Yield the declarations that let LaTeX typeset the non-ASCII characters in `tex`."""
    characters = set(tex + tex.upper())  # TeX may turn any letter into a capital.
    for character in sorted(characters):
        # LaTeX's default font encoding lacks characters such as «, so it takes them from the encoding T1.
        t1_commands = T1_COMMANDS_BY_CHARACTER.get(character, "").split()
        for command in t1_commands:
            yield rf"\DeclareTextSymbolDefault{{\{command}}}{{T1}}"
        if not character.isascii():
            yield _browser_fallback(character)


def _browser_fallback(character: str) -> str:
    """Return the declaration that leaves a character to the reader's browser if LaTeX does not know it."""
    # The browser uses a monospace font, so the room that the character needs is known in advance.
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")  # Wide or full-width.
    width_in_em = 1 if is_wide else 0.6
    return CHARACTER_DECLARATION % {"character": character, "code": ord(character), "width": width_in_em}
