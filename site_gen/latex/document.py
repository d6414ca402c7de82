"""All that the LaTeX sources define."""

from dataclasses import dataclass, field
from pathlib import Path

from site_gen.latex.folders import Folders
from site_gen.latex.languages import ENGLISH, Language
from site_gen.latex.source import Source
from site_gen.latex.terms import Term
from site_gen.read.macros import Macro

# Statements that pictures may depend on, with their signatures.
SETUP = {
    **dict.fromkeys(["usetikzlibrary", "usepgflibrary", "usepgfplotslibrary"], "{"),
    **dict.fromkeys(["tikzset", "pgfplotsset", "pgfkeys", "pgfset", "ctikzset", "tikzcdset"], "{"),
    **dict.fromkeys(["pgfdeclarelayer", "pgfsetlayers", "pgfmathsetseed", "newlength", "sisetup"], "{"),
    **dict.fromkeys(["pgfmathsetmacro", "pgfmathtruncatemacro", "pgfmathsetlengthmacro", "setlength"], "{{"),
    **dict.fromkeys(["tdplotsetmaincoords", "pgfplotscreateplotcyclelist"], "{{"),
    **dict.fromkeys(["colorlet", "pgfplotstableread"], "[{{"),
    **dict.fromkeys(["definecolor", "providecolor"], "[{{{"),
    **dict.fromkeys(["NewDocumentCommand", "DeclarePairedDelimiter"], "{{{"),
    "pgfmathdeclarefunction": "*{{{",
    "tikzstyle": "{+=[",
    "let": "{={",
}
MACRO_DEFINITIONS = (
    "newcommand",
    "renewcommand",
    "providecommand",
    "DeclareRobustCommand",
    "DeclareMathOperator",
    "def",
)


@dataclass
class Document:
    folders: Folders
    terms: dict[str, Term] = field(default_factory=dict)  # by label
    macros: dict[str, Macro] = field(default_factory=dict)
    environments: dict[str, tuple[Macro, str]] = field(default_factory=dict)  # how each begins and ends
    theorems: dict[str, Source] = field(default_factory=dict)  # the heading of each such environment
    topics: dict[str, Source] = field(default_factory=dict)  # the title of each glossary
    bibliographies: list[Path] = field(default_factory=list)
    preamble: list[Source] = field(default_factory=list)  # the statements that pictures may need
    font_size: str = "10pt"
    language: Language = ENGLISH


def redefinition(macro: Macro) -> Source:
    """A statement that defines the macro, whether or not TeX knows its name already."""
    return Source(rf"\let\{macro.name}\relax{macro.definition}", macro.place)
