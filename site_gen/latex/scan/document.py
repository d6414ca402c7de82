"""All that the LaTeX sources define."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from site_gen.latex.languages.shorthands import ACTIVE_ACUTE
from site_gen.latex.languages.words import BY_NAME, ENGLISH, GlossaryLanguage
from site_gen.latex.scan.conditionals import Conditionals
from site_gen.latex.scan.folders import Folders
from site_gen.latex.scan.source import Source
from site_gen.latex.scan.terms import FORMS, SHORTCUTS, GlossaryTerm
from site_gen.tex.macros import Macro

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
    "DeclareSIUnit": "[{{",
    "pgfmathdeclarefunction": "*{{{",
    "tikzstyle": "{+=[",
    "let": "{={",
}
HEADINGS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
MACRO_DEFINITIONS = (
    "newcommand",
    "renewcommand",
    "providecommand",
    "DeclareRobustCommand",
    "DeclareMathOperator",
    "def",
)


@dataclass
class LatexDocument:
    folders: Folders
    terms: dict[str, GlossaryTerm] = field(default_factory=dict)  # They are named by their labels.
    macros: dict[str, Macro] = field(default_factory=dict)
    # Each environment has the code that begins it, and the code that ends it.
    environments: dict[str, tuple[Macro, str]] = field(default_factory=dict)
    theorems: dict[str, Source] = field(default_factory=dict)  # Each such environment has its heading.
    topics: dict[str, Source] = field(default_factory=dict)  # Each glossary has its title.
    types: dict[str, str] = field(default_factory=dict)  # Each is what a command such as \acronymtype means.
    units: dict[str, Macro] = field(default_factory=dict)  # These are from \DeclareSIUnit.
    symbol_lists: list[Source] = field(default_factory=list)  # Each starts with its heading.
    conditionals: Conditionals = field(default_factory=Conditionals)
    bibliographies: list[Path] = field(default_factory=list)
    packages: list[Path] = field(default_factory=list)  # These are the authors' own.
    preamble: list[Source] = field(default_factory=list)  # Pictures may need these statements.
    font_size: str = "10pt"
    encoding: str = "cp1252"  # Files that are not UTF-8 are read in this.
    main_language: str = "english"
    has_shorthands: bool = True
    has_active_acute: bool = False
    has_shortcuts: bool = False

    @cached_property
    def aliases(self) -> dict[str, str]:
        r"""The other names of `\gls` and its kin. The authors' own macros come before the package's."""
        known = {n: to for n, to in SHORTCUTS.items() if self.has_shortcuts or n.lower().startswith("ac")}
        meanings = known | {name: macro.body.strip() for name, macro in self.macros.items()}
        return {name: to for name, to in meanings.items() if to[1:] in FORMS and name not in FORMS}

    def glossary_type(self, typed: Source) -> str:
        return self.types.get(typed.word, "main") if typed.word[:1] in ("", "\\") else typed.word

    @property
    def language(self) -> GlossaryLanguage:
        return self.language_named(self.main_language)

    def language_named(self, name: str) -> GlossaryLanguage:
        """With the shorthands that the preamble leaves on."""
        language = BY_NAME.get(name, ENGLISH)
        acute = ACTIVE_ACUTE if self.has_active_acute and name == "spanish" else {}
        return replace(language, shorthands={**language.shorthands, **acute} if self.has_shorthands else {})


def redefinition(macro: Macro) -> Source:
    """A statement that defines the macro, whether or not TeX knows its name already."""
    return Source(rf"\let\{macro.name}\relax{macro.definition}", macro.place)
