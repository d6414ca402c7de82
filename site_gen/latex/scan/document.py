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
    """The terms, macros and settings that the scanner has collected from the sources."""

    folders: Folders
    terms: dict[str, GlossaryTerm] = field(default_factory=dict)  # Keyed by label.
    macros: dict[str, Macro] = field(default_factory=dict)
    # The code that begins and ends each environment, keyed by its name in braces.
    environments: dict[str, tuple[Macro, str]] = field(default_factory=dict)
    theorems: dict[str, Source] = field(default_factory=dict)  # The heading of each theorem environment.
    topics: dict[str, Source] = field(default_factory=dict)  # The title of each glossary.
    # The glossary that a command such as \acronymtype names.
    types: dict[str, str] = field(default_factory=dict)
    units: dict[str, Macro] = field(default_factory=dict)  # The units from \DeclareSIUnit.
    # Each list starts with its heading or \nomenclature.
    symbol_lists: list[Source] = field(default_factory=list)
    conditionals: Conditionals = field(default_factory=Conditionals)
    bibliographies: list[Path] = field(default_factory=list)
    packages: list[Path] = field(default_factory=list)  # The authors' own package and class files.
    preamble: list[Source] = field(default_factory=list)  # Pictures may need these statements.
    texts: list[Source] = field(default_factory=list)  # The whole text of each file that is no package.
    loads_demovalues: bool = False
    font_size: str = "10pt"
    encoding: str = "cp1252"  # The encoding of files that are not UTF-8.
    main_language: str = "english"
    has_shorthands: bool = True
    has_active_acute: bool = False
    has_shortcuts: bool = False

    @cached_property
    def aliases(self) -> dict[str, str]:
        r"""Return the glossary command that each alias, such as `\ac`, stands for.

        The authors' macros take priority.
        """
        meanings = {}
        for name, command in SHORTCUTS.items():
            # The packages acronym and acro have \ac and its relatives without any option.
            if self.has_shortcuts or name.lower().startswith("ac"):
                meanings[name] = command
        for name, macro in self.macros.items():
            meanings[name] = macro.body.strip()
        aliases = {}
        for name, meaning in meanings.items():
            command_name = meaning[1:]
            if command_name in FORMS and name not in FORMS:
                aliases[name] = meaning
        return aliases

    @property
    def settings(self) -> list[object]:
        """All that the conversion of any term may depend on, without the places where it was typed."""
        return [
            [macro.definition for macro in (*self.macros.values(), *self.units.values())],
            [(opening.definition, closing) for opening, closing in self.environments.values()],
            {name: title.text for name, title in self.theorems.items()},
            {name: title.text for name, title in self.topics.items()},
            [self.types, self.conditionals.switches, self.main_language, self.encoding],
            [self.has_shorthands, self.has_active_acute, self.has_shortcuts],
        ]

    def glossary_type(self, typed: Source) -> str:
        """Return the name of the glossary that a `type` option selects, which is "main" by default."""
        name = typed.word
        if not name or name.startswith("\\"):
            return self.types.get(name, "main")
        return name

    @property
    def language(self) -> GlossaryLanguage:
        return self.language_named(self.main_language)

    def language_named(self, name: str) -> GlossaryLanguage:
        """Return a language, or English if it is unknown, with the shorthands that the preamble leaves on."""
        language = BY_NAME.get(name, ENGLISH)
        if not self.has_shorthands:
            return replace(language, shorthands={})
        acute = ACTIVE_ACUTE if self.has_active_acute and name == "spanish" else {}
        return replace(language, shorthands={**language.shorthands, **acute})


def redefinition(macro: Macro) -> Source:
    """Return a statement that defines the macro, whether or not TeX knows its name already."""
    return Source(rf"\let\{macro.name}\relax{macro.definition}", macro.place)
