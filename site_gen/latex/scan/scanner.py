r"""Reads LaTeX files, and those that they `\input`, into a `LatexDocument`. Only definitions are kept."""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from site_gen.latex.languages.words import is_symbol_list_heading
from site_gen.latex.pictures.engine import tex_installation_has_file
from site_gen.latex.scan import input_path
from site_gen.latex.scan.bib2gls import Resource
from site_gen.latex.scan.declarations import DECLARATIONS, declare, define, set_language, use_package
from site_gen.latex.scan.document import HEADINGS, MACRO_DEFINITIONS, LatexDocument
from site_gen.latex.scan.expansion import (
    MAX_DEPTH,
    endless_expansion_error,
    expansion,
    signature,
    used_macros,
)
from site_gen.latex.scan.folders import Folders, read_source
from site_gen.latex.scan.packages import read_package, remove_print_layout
from site_gen.latex.scan.source import TOKEN, Source, arguments, options
from site_gen.latex.scan.terms import (
    ACRO_SIGNATURE,
    DEFINING_MACROS,
    TERM_DEFINITIONS,
    GlossaryTerm,
    read_term,
)
from site_gen.problems import Place, Problem, Problems
from site_gen.read.citations.bibliography import BibTeX, Unreadable, records
from site_gen.tex.macros import COMMAND, definition_at

# The statements that the scanner acts on, apart from definitions of terms and macros, with their signatures.
STATEMENTS = DECLARATIONS | {
    **dict.fromkeys(["input", "include", "subfile", "bibliography"], "{"),
    **dict.fromkeys(["usepackage", "RequirePackage", "LoadClass", "loadglsentries", "addbibresource"], "[{"),
    **dict.fromkeys(["import", "subimport"], "{{"),
    **dict.fromkeys(HEADINGS, "*[{"),
    **dict.fromkeys(["acroplural", "acrodefplural", "newacroplural"], ACRO_SIGNATURE),
    "acsetup": "{",
    "nomenclature": "[{{",
    "GlsXtrLoadResources": "[",
    "glsxtrresourcefile": "[{",
}
# These commands define or change entries in ways that the import does not follow.
UNSUPPORTED_COMMANDS = {
    *("oldacronym", "glsmoveentry", "glssee", "GlsXtrSetField"),
    *("glsfielddef", "glsfieldedef", "glsfieldgdef", "glsfieldxdef"),
}
# This matches the " terms.tex" of "\input terms.tex", which is TeX's own form of that statement.
BARE_FILE_NAME = re.compile(r" +(?P<name>[\w./-]+)")
SINGLE_COMMAND = re.compile(r"\s*\\\w+\s*")  # This matches a macro's body such as "\newacronym".
# This matches a text that ends with the start of a description, such as "{name=a, description=".
DESCRIPTION_FIELD_AT_END = re.compile(r"[{,]\s*description\s*=$")
DESCRIPTION_LOOKBACK = 40  # That pattern is searched for in this many characters.
# This matches a comment with the whitespace that TeX skips after it, as in "a%\n  b", but not "\%".
UNESCAPED_COMMENT = re.compile(r"(?<!\\)%\n\s*")
UNKNOWN_DEFINER_MESSAGE = r"the entries that this defines are left out; define the command with \newcommand"


def scan(files: Sequence[Path], folders: Folders, problems: list[Problem]) -> LatexDocument:
    """Return the document that the files define, and append any errors to `problems`."""
    job_name = files[0].stem if files else ""  # TeX's \jobname is the name of the main file.
    scanner = _Scanner(LatexDocument(folders), job_name, problems)
    for file in files:
        folders.record_hash(file)
        scanner.scan_file(file)
    scanner.apply_plurals()
    remove_print_layout(scanner.document)
    return scanner.document


class _PluralDeclaration(NamedTuple):
    r"""A statement such as `\acrodefplural{label}[short plural]{long plural}`."""

    command: str
    label: Source
    short_plural: Source
    long_plural: Source


@dataclass
class _Position:
    """Where the scan of one source has got to."""

    source: Source
    cursor: int = 0
    open_braces: int = 0
    open_environments: int = 0

    def restart_with(self, remaining_source: Source) -> None:
        """Go on at the start of another source, which replaces all that was left to scan."""
        self.source = remaining_source
        self.cursor = 0


class _Scanner:
    """Walks through LaTeX token by token, and adds each definition to a document."""

    def __init__(self, document: LatexDocument, job_name: str, problems: list[Problem]) -> None:
        """`job_name` is the main file's name without its suffix. Errors are appended to `problems`."""
        self.document = document
        self.job_name = job_name
        self.problems = problems
        self.macros = ChainMap(document.macros, DEFINING_MACROS)  # The authors' macros take priority.
        self.scanned_files: set[Path] = set()
        self.has_printed_glossary = False  # Printing the glossary settles its language.
        self.acro_settings: dict[str, Source] = {}  # The options of \acsetup so far.
        # These are applied at the end, since one may come before its acronym.
        self.plural_declarations: list[_PluralDeclaration] = []

    def scan_file(self, file: Path) -> None:
        """Scan a file unless it was scanned before. A BibTeX file is only listed."""
        if file.suffix == ".bib":
            self.document.bibliographies.append(file)
            return
        if file.resolve() in self.scanned_files:
            return
        self.scanned_files.add(file.resolve())

        if file.suffix in (".sty", ".cls"):
            self.scan_source(read_package(file, self.document.encoding), depth=0)
            self.document.packages.append(file)
        else:
            source = read_source(file, self.document.encoding)
            self.scan_source(source, depth=0)
            self.document.texts.append(source)

    def scan_source(self, source: Source, depth: int) -> None:
        """Add the definitions in `source` to the document. `depth` counts the enclosing macro expansions."""
        position = _Position(source)
        while token := TOKEN.search(position.source.text, position.cursor):
            ends_document = position.source.text.startswith(r"\end{document}", token.start())
            if ends_document or token["command"] == "endinput":  # TeX reads no further in the file.
                break
            position.cursor = token.end()
            try:
                if token["command"]:
                    self.scan_command(token, position, depth)
                else:
                    self.scan_character(token, position)
            except Problems as failure:
                self.problems += failure.problems

    def scan_command(self, token: re.Match[str], position: _Position, depth: int) -> None:
        """Act on the command that `token` has matched, and move the position past it.

        `depth` counts the enclosing macro expansions.
        """
        name = token["command"]
        source = position.source
        if name in TERM_DEFINITIONS and not self.is_redefined_acro_command(name):
            end = self.scan_term(source, token, is_enclosed=position.open_braces > 0)
            # The scanned text is dropped, so that lines need not be counted from the file's start each time.
            position.restart_with(source[end:])
        elif self.is_alias_of_defining_command(name):
            # The command that the alias stands for is scanned in its place, with the arguments that follow.
            text = self.macros[name].body + source.text[position.cursor :]
            position.restart_with(Source(text, source.place_of(position.cursor)))
        elif name in ("begin", "end"):
            is_document_environment = source.text.startswith("{document}", position.cursor)
            if not is_document_environment:
                position.open_environments += 1 if name == "begin" else -1
        elif name in ("selectlanguage", "shorthandoff", "shorthandon"):
            self.scan_language_switch(name, position)
        else:
            if name.startswith("print") and "gloss" in name:  # An example is \printnoidxglossaries.
                self.has_printed_glossary = True
            position.cursor = self.scan_other_command(source, token, depth)

    def scan_character(self, token: re.Match[str], position: _Position) -> None:
        """Count a brace, or raise `Problems` for a stray brace or for a field of an unknown command."""
        source = position.source
        character = token.group()
        if character == "{":
            position.open_braces += 1
        elif character == "}":
            if position.open_braces == 0:
                raise Problems.at(source.place_of(token.start()), "unbalanced }: it closes nothing")
            position.open_braces -= 1
        elif character == "=":
            # A known definition is read as a whole, so a `description=` here belongs to an unknown one.
            lookback_start = max(0, token.end() - DESCRIPTION_LOOKBACK)
            if DESCRIPTION_FIELD_AT_END.search(source.text[lookback_start : token.end()]):
                message = "this entry is left out, since its command is not known"
                raise Problems.at(source.place_of(token.end()), message)

    def is_redefined_acro_command(self, name: str) -> bool:
        r"""Return whether the authors' own macro replaces a command of the package acronym, like `\acro`."""
        is_of_acronym_package = TERM_DEFINITIONS[name] == ACRO_SIGNATURE
        return is_of_acronym_package and name in self.document.macros

    def is_defining_macro(self, name: str) -> bool:
        """Return whether there is a macro of this name that defines a term or a symbol, directly or not."""
        if name not in self.macros:
            return False
        for macro in used_macros(f"\\{name}", self.macros):
            commands = COMMAND.findall(macro.body)
            if any(command in TERM_DEFINITIONS or command == "nomenclature" for command in commands):
                return True
        return False

    def is_alias_of_defining_command(self, name: str) -> bool:
        r"""Return whether a macro's whole body is one command that defines terms, such as `\newacronym`."""
        if not self.is_defining_macro(name):
            return False
        return bool(SINGLE_COMMAND.fullmatch(self.macros[name].body))

    def scan_language_switch(self, name: str, position: _Position) -> None:
        r"""Read a command such as `\selectlanguage`, and apply it if it affects the glossary."""
        (_star, _options, argument), position.cursor = arguments(position.source, position.cursor, "*[{")
        # In TeX, a change within a group or an environment ends with it.
        is_local = position.open_braces != 0 or position.open_environments != 0
        if is_local or self.has_printed_glossary:
            return

        if name == "selectlanguage":
            set_language(self.document, argument)
        elif '"' in argument.text:  # The argument lists the characters whose shorthands are switched.
            self.document.has_shorthands = name == "shorthandon"

    def scan_term(self, source: Source, token: re.Match[str], is_enclosed: bool) -> int:
        """Add the term that is defined at `token`, and return the offset after its definition.

        `is_enclosed` says that the definition is inside a group.
        """
        command = token["command"]
        term = read_term(command, source[token.start() :], is_enclosed, self.problems)
        if command == "DeclareAcronym":
            term = term.with_plural_endings(self.acro_settings)

        if "#" in term.label:  # The label is a parameter, so the term is in a definition that was not read.
            self.problems.append(Problem(term.source.place, UNKNOWN_DEFINER_MESSAGE))
        else:
            # A command such as \provideglossaryentry is meant for a label that may be taken.
            self.add_term(term, may_exist="provide" in command)
        return token.start() + len(term.source.text)

    def add_term(self, term: GlossaryTerm, may_exist: bool) -> None:
        """Add a term to the document, unless its label is taken. That is a problem unless it `may_exist`."""
        terms = self.document.terms
        parent_label = term.field("parent").word
        if parent_label in terms:
            term = term.with_inherited_name(terms[parent_label])

        first_term = terms.setdefault(term.label, term)
        if first_term is not term and not may_exist:
            first_place = first_term.source.place
            message = f"'{term.label}' is defined again; only the one at {first_place} is imported"
            self.problems.append(Problem(term.source.place, message))

    def apply_plurals(self) -> None:
        """Give each acronym the plurals that were declared for it anywhere in the sources."""
        terms = self.document.terms
        for command, label, short_plural, long_plural in self.plural_declarations:
            if label.word in terms:
                terms[label.word] = terms[label.word].with_plural(command, short_plural, long_plural)

    def load_resources(self, option_list: Source, default_files: Source, statement: Source) -> None:
        r"""Add the terms that a statement such as `\GlsXtrLoadResources` loads for bib2gls.

        They come from the files in the option `src`, or else from the `default_files`.
        """
        resource_options = options(option_list)
        resource = Resource(resource_options)
        file_list = resource_options.get("src", default_files)
        for file_name in file_list.words:
            file = self.document.folders.find_inside(statement.rewritten(file_name), [".bib"])
            self.scan_resource_file(file, resource)

    def scan_resource_file(self, file: Path, resource: Resource) -> None:
        """Add the terms that `resource` selects from a file for bib2gls."""
        file_source = read_source(file, self.document.encoding)
        parser = BibTeX()
        for record in records(file_source.text):
            record_source = Source(record.text, Place(file_source.place.path, record.line))
            text_without_comments = UNESCAPED_COMMENT.sub("", record.text)
            try:
                parser.add(record._replace(text=text_without_comments))
            except Unreadable as error:
                self.problems.append(Problem(record_source.place, f"this record cannot be read: {error}"))

            if record.type == "preamble":  # A @preamble holds LaTeX, which may define macros.
                self.scan_source(record_source, depth=0)
            elif record.type != "string" and record.key in parser.entries:
                fields = parser.entries[record.key].fields
                term = resource.term(record.type, record.key, fields, record_source)
                if term:
                    # A book loads one file several times to select other entries from it.
                    self.add_term(term, may_exist=True)

    def scan_other_command(self, source: Source, token: re.Match[str], depth: int) -> int:
        """Act on a command that does not itself define a term, and return the offset to continue at.

        `depth` counts the enclosing macro expansions.
        """
        name = token["command"]
        assignment = input_path.ASSIGNMENT.match(source.text, token.start())
        if assignment:
            return input_path.assign(self.document.folders, source, assignment)
        if name in MACRO_DEFINITIONS:
            return self.scan_macro_definition(source, token)
        if name in STATEMENTS:
            return self.scan_statement(source, token)
        if name in UNSUPPORTED_COMMANDS and name not in self.macros:
            message = f"\\{name} is not known, so what it defines is left out"
            raise Problems.at(source.place_of(token.start()), message)
        if self.is_defining_macro(name):
            return self.scan_expansion(source, token, depth)
        return self.document.conditionals.next_offset(source, token)

    def scan_expansion(self, source: Source, token: re.Match[str], depth: int) -> int:
        """Scan the expansion of the macro that is used at `token`, and return the offset after its arguments.

        `depth` counts the enclosing macro expansions.
        """
        if depth > MAX_DEPTH:
            raise endless_expansion_error(source)
        macro = self.macros[token["command"]]
        args, end = arguments(source, token.end(), signature(macro))
        expanded_source = Source(expansion(macro, args), source.place_of(token.start()))
        self.scan_source(expanded_source, depth + 1)
        return end

    def scan_macro_definition(self, source: Source, token: re.Match[str]) -> int:
        """Add the macro that is defined at `token`, and return the offset to continue at."""
        definition = definition_at(source.text, token.start(), source.place_of(token.start()))
        if not definition:
            return token.end()

        macro, end = definition
        keeps_old_macro = token["command"] == "providecommand" and macro.name in self.document.macros
        if not keeps_old_macro:
            define(self.document, macro)
        return end

    def scan_statement(self, source: Source, token: re.Match[str]) -> int:
        """Read and apply the statement that starts at `token`, and return the offset after its arguments."""
        name = token["command"]
        if source.text.startswith("@", token.end()):  # This is an internal command, such as \input@path.
            return token.end()
        if source.text.startswith("*", token.end()) and f"{name}*" in STATEMENTS:
            name += "*"  # The starred form has a signature of its own.
        args, end = _statement_arguments(name, source, token.end())

        statement = source[token.start() : end]
        if name == "nomenclature":
            self.document.symbol_lists.append(statement)
        elif name in HEADINGS:
            _star, _short_title, title = args
            if is_symbol_list_heading(title.word):
                text_from_heading_on = source[token.start() :]
                self.document.symbol_lists.append(text_from_heading_on)
        else:
            self.apply_statement(name, args, statement)
        return end

    def apply_statement(self, name: str, args: tuple[Source, ...], statement: Source) -> None:
        """Follow a statement that names other files, or apply it to the document. `name` is its command."""
        match name, args:
            case "input" | "include" | "subfile" | "loadglsentries", (*_, file_name):
                self.scan_named_file(file_name.word, ".tex", statement)
            case "import" | "subimport", (folder, file_name):
                path = Path(folder.word, file_name.word)
                self.scan_named_file(str(path), ".tex", statement)
            case "bibliography" | "addbibresource", (*_, file_list):
                for bibliography_name in file_list.words:
                    self.scan_named_file(bibliography_name, ".bib", statement)
            case "GlsXtrLoadResources", (option_list,):
                # Without the option `src`, bib2gls reads the .bib file that is named like the main file.
                self.load_resources(option_list, statement.rewritten(self.job_name), statement)
            case "glsxtrresourcefile", (option_list, file_name):
                self.load_resources(option_list, file_name, statement)
            case "acroplural" | "acrodefplural" | "newacroplural", _:
                self.plural_declarations.append(_PluralDeclaration(name, *args))
            case "acsetup", (option_list,):
                self.acro_settings |= options(option_list)
            case "usepackage" | "RequirePackage", (option_list, package_list):
                self.load_packages(package_list.words, option_list, statement)
            case _:
                self.apply_declaration(name, args, statement)

    def load_packages(self, names: list[str], option_list: Source, statement: Source) -> None:
        """Apply the packages that a statement loads, and scan those that are among the sources."""
        for name in names:
            if name == "demovalues":  # The import writes demovalues.sty, so that file is no source.
                self.document.loads_demovalues = True
                continue
            use_package(self.document, name, option_list, statement)

            # TeX reads the package itself when it draws a picture, so the preamble needs none of its
            # statements.
            preamble_length = len(self.document.preamble)
            self.scan_if_among_sources(f"{name}.sty", statement)
            del self.document.preamble[preamble_length:]

    def apply_declaration(self, name: str, args: tuple[Source, ...], statement: Source) -> None:
        """Apply a declaration whose command is `name`, and scan a class that is among the sources."""
        declare(self.document, name, args, statement)
        if name in ("documentclass", "LoadClass"):
            _options, class_name = args
            self.scan_if_among_sources(f"{class_name.word}.cls", statement)
        elif name != "let":
            self.report_unknown_definer(statement, declared_command=args[0])

    def report_unknown_definer(self, statement: Source, declared_command: Source) -> None:
        """Add a problem if a statement declares something that defines terms, but that cannot be expanded."""
        defines_terms = any(command in TERM_DEFINITIONS for command in COMMAND.findall(statement.text))
        if not defines_terms:
            return
        declared_name = declared_command.word[1:]  # The name follows the backslash.
        if not self.is_defining_macro(declared_name):
            self.problems.append(Problem(statement.place, UNKNOWN_DEFINER_MESSAGE))

    def scan_named_file(self, name: str, suffix: str, statement: Source) -> None:
        """Scan the file that a statement names, with or without `suffix`, or report that it is missing."""
        file = self.document.folders.find(name, [suffix], statement.place)
        if file:
            self.scan_file(file)
            return

        holds_macro_parameter = "#" in name
        # A package may include files that only TeX's installation has.
        is_in_package = statement.place.path.endswith((".sty", ".cls"))
        if holds_macro_parameter or is_in_package:
            return
        if suffix == ".tex" and tex_installation_has_file(name):  # The file belongs to TeX's installation.
            self.document.preamble.append(statement.rewritten(rf"\input{{{name}}}"))
        else:
            self.problems.append(Problem(statement.place, f"there is no file {name}"))

    def scan_if_among_sources(self, file_name: str, statement: Source) -> None:
        """Scan a package or class if it is among the sources. Any other belongs to TeX's installation."""
        file = self.document.folders.find(file_name, suffixes=[], asked_at=statement.place)
        if file:
            self.scan_file(file)


def _statement_arguments(name: str, source: Source, start: int) -> tuple[tuple[Source, ...], int]:
    """Return the arguments of the command `name`, which begin at `start`, and the offset after them."""
    args, end = arguments(source, start, STATEMENTS[name])
    if name == "input":
        bare_file_name = BARE_FILE_NAME.match(source.text, start)
        if bare_file_name:  # TeX also takes a file's name without braces.
            name_start, end = bare_file_name.span("name")
            args = (source[name_start:end],)
    return args, end
