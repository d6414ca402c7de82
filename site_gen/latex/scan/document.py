"""All that the LaTeX sources define."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from site_gen.latex.languages.shorthands import ACTIVE_ACUTE
from site_gen.latex.languages.words import ENGLISH, LANGUAGE_BY_NAME, GlossaryLanguage
from site_gen.latex.scan.conditionals import Conditionals
from site_gen.latex.scan.folders import Folders
from site_gen.latex.scan.source import Source
from site_gen.latex.scan.terms import FORM_BY_COMMAND, SHORTCUTS, GlossaryTerm
from site_gen.tex.macros import Macro

# Statements that pictures may depend on, with their signatures.
PICTURE_SETUP_SIGNATURES = {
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
    glossary_by_command: dict[str, str] = field(default_factory=dict)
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
        r"""The glossary command that each alias stands for, keyed by name, as in `{"ac": "\gls"}`.

        An alias is a package's shortcut or a macro of the authors, whose macros take priority.
        """
        meanings = self._enabled_shortcuts()
        for name, macro in self.macros.items():
            meanings[name] = macro.body.strip()

        glossary_commands = FORM_BY_COMMAND.keys()
        aliases = {}
        for name, meaning in meanings.items():
            if name in glossary_commands:  # A glossary command is no alias, even if the authors redefine it.
                continue
            name_after_backslash = meaning[1:]
            if name_after_backslash in glossary_commands:
                aliases[name] = meaning
        return aliases

    def _enabled_shortcuts(self) -> dict[str, str]:
        r"""Return the command that each available shortcut stands for, as in `{"ac": "\gls"}`."""
        if self.has_shortcuts:
            return dict(SHORTCUTS)
        # The packages acronym and acro have \ac and its relatives without any option.
        return {name: command for name, command in SHORTCUTS.items() if name.lower().startswith("ac")}

    @property
    def settings(self) -> list[object]:
        """The definitions and options that the conversion of a term may depend on, for the cache to hash.

        Their places are left out, so that moving a definition makes no cached conversion outdated.
        """
        macro_definitions = [macro.definition for macro in (*self.macros.values(), *self.units.values())]
        environment_code = [(begin.definition, end_code) for begin, end_code in self.environments.values()]
        theorem_headings = {name: heading.text for name, heading in self.theorems.items()}
        topic_texts = {name: topic.text for name, topic in self.topics.items()}
        return [
            macro_definitions,
            environment_code,
            theorem_headings,
            topic_texts,
            self.glossary_by_command,
            self.conditionals.switches,
            self.main_language,
            self.encoding,
            self.has_shorthands,
            self.has_active_acute,
            self.has_shortcuts,
        ]

    def glossary_type(self, type_option: Source) -> str:
        r"""Return the name of the glossary that a `type` option selects, which is "main" by default.

        The option's value is that name, or a command that stands for one, such as `\acronymtype`.
        """
        name = type_option.collapsed_text or "main"
        is_command = name.startswith("\\")
        if is_command:
            return self.glossary_by_command.get(name, "main")
        return name

    @property
    def language(self) -> GlossaryLanguage:
        """The main language, with the shorthands that the preamble leaves on."""
        return self.language_named(self.main_language)

    def language_named(self, name: str) -> GlossaryLanguage:
        """Return a language, or English if it is unknown, with the shorthands that the preamble leaves on."""
        language = LANGUAGE_BY_NAME.get(name, ENGLISH)
        if not self.has_shorthands:
            return replace(language, shorthands={})

        shorthands = dict(language.shorthands)
        if self.has_active_acute and name == "spanish":  # With babel's option activeacute, 'a gives á.
            shorthands.update(ACTIVE_ACUTE)
        return replace(language, shorthands=shorthands)


def redefinition(macro: Macro) -> Source:
    """Return a statement that defines the macro, whether or not TeX knows its name already."""
    # \newcommand refuses a name that is in use, so the name is first set to \relax, which counts as
    # undefined.
    undefine = rf"\let\{macro.name}\relax"
    return Source(undefine + macro.definition, macro.place)
