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
    ACRONYM_PACKAGE_COMMANDS,
    ACRONYM_PACKAGE_SIGNATURE,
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
    **dict.fromkeys(["acroplural", "acrodefplural", "newacroplural"], ACRONYM_PACKAGE_SIGNATURE),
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

    def insert(self, tex: str) -> None:
        """Have `tex` scanned next, and after it the rest of the source."""
        unread_text = self.source.text[self.cursor :]
        self.restart_with(Source(tex + unread_text, self.source.place_of(self.cursor)))

    def count_environment(self, command: str) -> None:
        """Count the "begin" or "end" that was just read, unless it is that of the whole document."""
        if self.source.text.startswith("{document}", self.cursor):
            return
        if command == "begin":
            self.open_environments += 1
        else:
            self.open_environments -= 1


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
        # Plurals are applied after the scan, since a plural may be declared before its acronym.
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
            end = self.scan_term(source, token, is_inside_group=position.open_braces > 0)
            # The scanned text is dropped for speed: each later line number would count its lines again.
            position.restart_with(source[end:])
        elif self.is_alias_of_defining_command(name):
            aliased_command = self.macros[name].body
            position.insert(aliased_command)
        elif name in ("begin", "end"):
            position.count_environment(name)
        elif name in ("selectlanguage", "shorthandoff", "shorthandon"):
            self.scan_language_switch(name, position)
        else:
            if _prints_glossary(name):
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
        elif character == "=" and _is_description_field(source, token):
            # `scan_term` reads the fields of every known command, so this field belongs to an unknown one.
            message = "this entry is left out, since its command is not known"
            raise Problems.at(source.place_of(token.end()), message)

    def is_redefined_acro_command(self, name: str) -> bool:
        r"""Return whether the authors' own macro replaces a command of the package acronym, like `\acro`."""
        return name in ACRONYM_PACKAGE_COMMANDS and name in self.document.macros

    def is_macro_defining_terms(self, name: str) -> bool:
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
        if not self.is_macro_defining_terms(name):
            return False
        return bool(SINGLE_COMMAND.fullmatch(self.macros[name].body))

    def scan_language_switch(self, name: str, position: _Position) -> None:
        r"""Read a command such as `\selectlanguage`, and apply it if it affects the glossary."""
        (_star, _options, argument), position.cursor = arguments(position.source, position.cursor, "*[{")
        # In TeX, a change within a group or an environment ends with it.
        is_local = position.open_braces != 0 or position.open_environments != 0
        if is_local:
            return
        if self.has_printed_glossary:  # The glossary has the language that was set where it was printed.
            return

        if name == "selectlanguage":
            set_language(self.document, argument)
            return
        # \shorthandon and \shorthandoff take a list of characters. Only the double quote matters here, which
        # starts shorthands such as "o for ö.
        if '"' in argument.text:
            self.document.has_shorthands = name == "shorthandon"

    def scan_term(self, source: Source, token: re.Match[str], is_inside_group: bool) -> int:
        """Add the term that is defined at `token`, and return the offset after its definition."""
        command = token["command"]
        term = read_term(command, source[token.start() :], is_inside_group, self.problems)
        if command == "DeclareAcronym":
            term = term.with_plural_endings(self.acro_settings)

        # A label such as "#1" means that this is the body of a macro whose definition we could not read.
        if "#" in term.label:
            self.problems.append(Problem(term.source.place, UNKNOWN_DEFINER_MESSAGE))
        else:
            # A command such as \provideglossaryentry is meant for a label that may be taken.
            self.add_term(term, allows_repeat="provide" in command)
        return token.start() + len(term.source.text)

    def add_term(self, term: GlossaryTerm, allows_repeat: bool) -> None:
        """Add a term to the document. If an earlier term has the same label, only that one is kept.

        Such a repeated label is reported as a problem, except with `allows_repeat`.
        """
        terms = self.document.terms
        parent_label = term.field("parent").collapsed_text
        if parent_label in terms:
            term = term.with_inherited_name(terms[parent_label])

        if term.label not in terms:
            terms[term.label] = term
        elif not allows_repeat:
            first_place = terms[term.label].source.place
            message = f"'{term.label}' is defined again; only the one at {first_place} is imported"
            self.problems.append(Problem(term.source.place, message))

    def apply_plurals(self) -> None:
        """Give each acronym the plurals that were declared for it anywhere in the sources."""
        terms = self.document.terms
        for command, label_source, short_plural, long_plural in self.plural_declarations:
            label = label_source.collapsed_text
            if label in terms:
                terms[label] = terms[label].with_plural(command, short_plural, long_plural)

    def load_resources(self, option_list: Source, default_files: Source, statement: Source) -> None:
        r"""Add the terms that a statement such as `\GlsXtrLoadResources` loads for bib2gls.

        They come from the files in the option `src`, or else from the `default_files`.
        """
        resource_options = options(option_list)
        resource = Resource(resource_options)
        file_list = resource_options.get("src", default_files)
        for file_name in file_list.words:
            file = self.document.folders.find_inside(Source(file_name, statement.place), suffixes=[".bib"])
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
            elif record.type == "string":  # A @string is an abbreviation, which only the parser needs.
                continue
            elif record.key in parser.entries:  # A record that cannot be read may have given no entry.
                fields = parser.entries[record.key].fields
                term = resource.term(record.type, record.key, fields, record_source)
                if term:
                    # A book may load the same file with several selections, which can yield a term twice.
                    self.add_term(term, allows_repeat=True)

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
        if self.is_macro_defining_terms(name):
            return self.scan_expansion(source, token, depth)
        # Of the remaining commands, only conditionals such as \iffalse matter, since they can skip text.
        return self.document.conditionals.apply_and_skip(source, token)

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
            if is_symbol_list_heading(title.collapsed_text):
                text_from_heading_on = source[token.start() :]  # The conversion finds where the list ends.
                self.document.symbol_lists.append(text_from_heading_on)
        else:
            self.apply_statement(name, args, statement)
        return end

    def apply_statement(self, name: str, args: tuple[Source, ...], statement: Source) -> None:
        """Scan the files that a statement loads, or record what it declares. `name` is its command."""
        match name, args:
            case "input" | "include" | "subfile" | "loadglsentries", (*_, file_name):
                self.scan_named_file(file_name.collapsed_text, ".tex", statement)
            case "import" | "subimport", (folder, file_name):
                path = Path(folder.collapsed_text, file_name.collapsed_text)
                self.scan_named_file(str(path), ".tex", statement)
            case "bibliography" | "addbibresource", (*_, file_list):
                for bibliography_name in file_list.words:
                    self.scan_named_file(bibliography_name, ".bib", statement)
            case "GlsXtrLoadResources", (option_list,):
                # Without the option `src`, bib2gls reads the .bib file that is named like the main file.
                default_file = Source(self.job_name, statement.place)
                self.load_resources(option_list, default_file, statement)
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
            else:
                use_package(self.document, name, option_list, statement)
                self.scan_own_package(name, statement)

    def scan_own_package(self, name: str, statement: Source) -> None:
        """Scan a package if it is among the sources, but keep its statements out of the preamble.

        The preamble is for drawing pictures, and TeX then reads the package's file itself.
        """
        length_before_package = len(self.document.preamble)
        self.scan_if_among_sources(f"{name}.sty", statement)
        del self.document.preamble[length_before_package:]

    def apply_declaration(self, name: str, args: tuple[Source, ...], statement: Source) -> None:
        """Apply a declaration whose command is `name`, and scan a class that is among the sources.

        Any other declaration is reported if its body defines terms in a way that the scan cannot follow.
        """
        declare(self.document, name, args, statement)
        if name in ("documentclass", "LoadClass"):
            _options, class_name = args
            self.scan_if_among_sources(f"{class_name.collapsed_text}.cls", statement)
        elif name != "let":  # \let only copies a command, so it has no body that could define terms.
            self.report_if_hiding_terms(statement, declared_command=args[0])

    def report_if_hiding_terms(self, statement: Source, declared_command: Source) -> None:
        r"""Report a declaration whose body defines terms, if it has not become a macro that we can expand.

        An example is a `\newenvironment` with a `\newacronym` in its code.
        """
        defines_terms = any(command in TERM_DEFINITIONS for command in COMMAND.findall(statement.text))
        if not defines_terms:
            return
        declared_name = declared_command.collapsed_text[1:]  # The name follows the backslash.
        if not self.is_macro_defining_terms(declared_name):
            self.problems.append(Problem(statement.place, UNKNOWN_DEFINER_MESSAGE))

    def scan_named_file(self, name: str, suffix: str, statement: Source) -> None:
        """Scan the file that a statement names, with or without `suffix`, or report that it is missing."""
        file = self.document.folders.find(name, [suffix], statement.place)
        if file:
            self.scan_file(file)
            return

        if "#" in name:  # A name such as "#1" is a macro's parameter, and not the name of a real file.
            return
        if statement.place.path.endswith((".sty", ".cls")):
            return  # A package or class may include files that only TeX's installation has.
        if suffix == ".tex" and tex_installation_has_file(name):
            # The preamble keeps the statement, so that TeX reads the file when it draws a picture.
            self.document.preamble.append(Source(rf"\input{{{name}}}", statement.place))
        else:
            self.problems.append(Problem(statement.place, f"there is no file {name}"))

    def scan_if_among_sources(self, file_name: str, statement: Source) -> None:
        """Scan a package or class if it is among the sources. Any other belongs to TeX's installation."""
        file = self.document.folders.find(file_name, suffixes=[], asked_at=statement.place)
        if file:
            self.scan_file(file)


def _prints_glossary(name: str) -> bool:
    r"""Return whether a command prints a glossary, as `\printglossary` and `\printnoidxglossaries` do."""
    return name.startswith("print") and "gloss" in name


def _is_description_field(source: Source, equals_sign: re.Match[str]) -> bool:
    """Return whether an equals sign is that of a field `description=` in a list of options."""
    search_start = max(0, equals_sign.end() - DESCRIPTION_LOOKBACK)
    text_through_sign = source.text[search_start : equals_sign.end()]
    return bool(DESCRIPTION_FIELD_AT_END.search(text_through_sign))


def _statement_arguments(name: str, source: Source, start: int) -> tuple[tuple[Source, ...], int]:
    """Return the arguments of the command `name`, which begin at `start`, and the offset after them."""
    args, end = arguments(source, start, STATEMENTS[name])
    if name == "input":
        bare_file_name = BARE_FILE_NAME.match(source.text, start)
        if bare_file_name:  # TeX also takes a file's name without braces.
            name_start, end = bare_file_name.span("name")
            args = (source[name_start:end],)
    return args, end
