r"""Reads LaTeX files, and those that they `\input`, into a `LatexDocument`. Only definitions are kept."""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from site_gen.latex.languages.words import heads_symbols
from site_gen.latex.pictures.engine import has_file
from site_gen.latex.scan import input_path
from site_gen.latex.scan.bib2gls import Resource
from site_gen.latex.scan.declarations import DECLARATIONS, declare, define, set_language, use_package
from site_gen.latex.scan.document import HEADINGS, MACRO_DEFINITIONS, LatexDocument
from site_gen.latex.scan.expansion import MAX_DEPTH, endless, expansion, signature, used_macros
from site_gen.latex.scan.folders import Folders, read_source
from site_gen.latex.scan.packages import keep_what_is_used, read_package
from site_gen.latex.scan.source import TOKEN, Source, arguments, options
from site_gen.latex.scan.terms import ACRO, DEFINERS, DEFINITIONS, GlossaryTerm, read_term
from site_gen.problems import Place, Problem, Problems
from site_gen.read.citations.bibliography import BibTeX, Unreadable, records
from site_gen.tex.macros import COMMAND, Macro, definition_at

STATEMENTS = DECLARATIONS | {
    **dict.fromkeys(["input", "include", "subfile", "bibliography"], "{"),
    **dict.fromkeys(["usepackage", "RequirePackage", "LoadClass", "loadglsentries", "addbibresource"], "[{"),
    **dict.fromkeys(["import", "subimport"], "{{"),
    **dict.fromkeys(HEADINGS, "*[{"),
    **dict.fromkeys(["acroplural", "acrodefplural", "newacroplural"], ACRO),
    "acsetup": "{",
    "nomenclature": "[{{",
    "GlsXtrLoadResources": "[",
    "glsxtrresourcefile": "[{",
}
# These commands define or change entries in ways that the import does not follow.
UNREAD = {
    *("oldacronym", "glsmoveentry", "glssee", "GlsXtrSetField"),
    *("glsfielddef", "glsfieldedef", "glsfieldgdef", "glsfieldxdef"),
}
BARE_FILE_NAME = re.compile(r" +([\w./-]+)")
UNKNOWN_DEFINER = r"the entries that this defines are left out; define the command with \newcommand"


def scan(files: Sequence[Path], folders: Folders, problems: list[Problem]) -> LatexDocument:
    """Return the document that the files define, and append any errors to `problems`."""
    scanner = _Scanner(LatexDocument(folders), files[0].stem if files else "", problems)
    for file in files:
        folders.note(file)
        scanner.file(file)
    scanner.apply_plurals()
    keep_what_is_used(scanner.document)
    return scanner.document


@dataclass
class _Position:
    """Where the scan of one source has got to."""

    source: Source
    cursor: int = 0
    open_braces: int = 0
    open_environments: int = 0


class _Scanner:
    """Walks through LaTeX token by token, and adds each definition to a document."""

    def __init__(self, document: LatexDocument, job_name: str, problems: list[Problem]) -> None:
        self.document, self.job_name, self.problems = document, job_name, problems
        self.macros = ChainMap(document.macros, DEFINERS)
        self.seen: set[Path] = set()
        self.has_printed = False  # Printing the glossary settles its language.
        self.acro_settings: dict[str, Source] = {}
        # Each command such as \acrodefplural with its arguments, which may come before its acronym.
        self.plurals: list[tuple[str, tuple[Source, ...]]] = []

    def file(self, file: Path) -> None:
        """Scan a file unless it was scanned before. A BibTeX file is only listed."""
        if file.suffix == ".bib":
            self.document.bibliographies.append(file)
        elif file.resolve() not in self.seen:
            self.seen.add(file.resolve())
            if file.suffix in (".sty", ".cls"):
                self.scan(read_package(file, self.document.encoding), depth=0)
                self.document.packages.append(file)
            else:
                source = read_source(file, self.document.encoding)
                self.scan(source, depth=0)
                self.document.texts.append(source)

    def scan(self, source: Source, depth: int) -> None:
        """Add the definitions in `source` to the document. `depth` counts the enclosing macro expansions."""
        position = _Position(source)
        while token := TOKEN.search(position.source.text, position.cursor):
            ends_document = position.source.text.startswith(r"\end{document}", token.start())
            if ends_document or token["command"] == "endinput":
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
        """Act on the command that `token` has matched, and move the position past it."""
        name, source = token["command"], position.source
        if name in DEFINITIONS and not self.is_own_acro(name):
            end = self.term(source, token, is_enclosed=position.open_braces > 0)
            position.source = source[end:]  # Lines are then not counted from the file's start.
            position.cursor = 0
        elif (alias := self.definer(name)) and re.fullmatch(r"\s*\\\w+\s*", alias.body):
            # The macro is only another name for a defining command, so that command is scanned in its place.
            text = alias.body + source.text[position.cursor :]
            position.source = Source(text, source.place_of(position.cursor))
            position.cursor = 0
        elif name in ("begin", "end"):
            if not source.text.startswith("{document}", position.cursor):
                position.open_environments += 1 if name == "begin" else -1
        elif name in ("selectlanguage", "shorthandoff", "shorthandon"):
            (_, _, chosen), position.cursor = arguments(source, position.cursor, "*[{")
            is_at_top_level = not position.open_braces and not position.open_environments
            if is_at_top_level and not self.has_printed:
                self.switch(name, chosen)
        else:
            if name.startswith("print") and "gloss" in name:
                self.has_printed = True
            position.cursor = self.command(source, token, depth)

    def scan_character(self, token: re.Match[str], position: _Position) -> None:
        """Count a brace, or raise `Problems` for a stray brace or for a field of an unknown command."""
        source = position.source
        if token[0] == "{":
            position.open_braces += 1
        elif token[0] == "}":
            if not position.open_braces:
                raise Problems.at(source.place_of(token.start()), "unbalanced }: it closes nothing")
            position.open_braces -= 1
        elif token[0] == "=":
            text_up_to_sign = source.text[: token.end()][-40:]
            if re.search(r"[{,]\s*description\s*=$", text_up_to_sign):
                message = "this entry is left out, since its command is not known"
                raise Problems.at(source.place_of(token.end()), message)

    def is_own_acro(self, name: str) -> bool:
        """Return whether the authors use the name of a command of the package acronym for a macro."""
        return DEFINITIONS[name] == ACRO and name in self.document.macros

    def term(self, source: Source, token: re.Match[str], is_enclosed: bool) -> int:
        """Add the term that is defined at `token`, and return the offset after its definition."""
        term = read_term(token["command"], source[token.start() :], is_enclosed, self.problems)
        if token["command"] == "DeclareAcronym":
            term = term.with_endings(self.acro_settings)
        if "#" in term.label:  # The label is a parameter, so the term is in a definition that was not read.
            self.problems.append(Problem(term.source.place, UNKNOWN_DEFINER))
        else:
            self.add(term, may_exist="provide" in token["command"])
        return token.start() + len(term.source.text)

    def add(self, term: GlossaryTerm, may_exist: bool) -> None:
        """Add a term to the document, unless its label is taken."""
        if parent := self.document.terms.get(term.field("parent").word):
            term = term.child_of(parent)
        first = self.document.terms.setdefault(term.label, term)
        if first is not term and not may_exist:
            message = f"'{term.label}' is defined again; only the one at {first.source.place} is imported"
            self.problems.append(Problem(term.source.place, message))

    def apply_plurals(self) -> None:
        """Give each acronym the plurals that were declared for it anywhere in the sources."""
        terms = self.document.terms
        for command, (label, short, long) in self.plurals:
            if label.word in terms:
                terms[label.word] = terms[label.word].with_plural(command, short, long)

    def load_resources(self, args: tuple[Source, ...], source: Source) -> None:
        r"""Add the terms of the files that `\GlsXtrLoadResources` or `\glsxtrresourcefile` names."""
        chosen, *named = args
        given = options(chosen)
        resource = Resource(given)
        default = named[0] if named else source.rewritten(self.job_name)
        for word in given.get("src", default).words:
            file = self.document.folders.find_inside(source.rewritten(word), [".bib"])
            self.resource_file(file, resource)

    def resource_file(self, file: Path, resource: Resource) -> None:
        """Add the terms that `resource` selects from a file for bib2gls."""
        source = read_source(file, self.document.encoding)
        parser = BibTeX()
        for record in records(source.text):
            typed = Source(record.text, Place(source.place.path, record.line))
            try:
                without_comments = re.sub(r"(?<!\\)%\n\s*", "", record.text)
                parser.add(record._replace(text=without_comments))
            except Unreadable as error:
                self.problems.append(Problem(typed.place, f"this record cannot be read: {error}"))
            if record.type == "preamble":
                self.scan(typed, depth=0)
            elif record.type != "string" and record.key in parser.entries:
                fields = parser.entries[record.key].fields
                if term := resource.term(record.type, record.key, fields, typed):
                    # A book loads one file several times to select other entries from it.
                    self.add(term, may_exist=True)

    def command(self, source: Source, token: re.Match[str], depth: int) -> int:
        """Process the command at `token`, and return the offset to continue at."""
        name, start = token["command"], token.start()
        if assignment := input_path.ASSIGNMENT.match(source.text, start):
            return input_path.assign(self.document.folders, source, assignment)
        if name in MACRO_DEFINITIONS:
            return self.macro_definition(source, token)
        if name in STATEMENTS:
            return self.read_statement(source, token)
        if name in UNREAD and name not in self.macros:
            message = f"\\{name} is not known, so what it defines is left out"
            raise Problems.at(source.place_of(start), message)
        if macro := self.definer(name):
            if depth > MAX_DEPTH:
                raise endless(source)
            args, end = arguments(source, token.end(), signature(macro))
            self.scan(Source(expansion(macro, args), source.place_of(start)), depth + 1)
            return end
        return self.document.conditionals.next_offset(source, token)

    def macro_definition(self, source: Source, token: re.Match[str]) -> int:
        """Add the macro that is defined at `token`, and return the offset to continue at."""
        found = definition_at(source.text, token.start(), source.place_of(token.start()))
        if not found:
            return token.end()
        macro, end = found
        if token["command"] != "providecommand" or macro.name not in self.document.macros:
            define(self.document, macro)
        return end

    def read_statement(self, source: Source, token: re.Match[str]) -> int:
        """Process one of the `STATEMENTS`, and return the offset after its arguments."""
        name, start = token["command"], token.start()
        if source.text.startswith("@", token.end()):  # This is an internal command, such as \input@path.
            return token.end()
        if source.text.startswith("*", token.end()) and f"{name}*" in STATEMENTS:
            name += "*"
        args, end = arguments(source, token.end(), STATEMENTS[name])
        if name == "input" and (bare := BARE_FILE_NAME.match(source.text, token.end())):
            args = (source[bare.start(1) : bare.end()],)
            end = bare.end()
        if name == "nomenclature":
            self.document.symbol_lists.append(source[start:end])
        elif name not in HEADINGS:
            self.statement(name, args, source[start:end])
        elif heads_symbols(args[-1].word):
            self.document.symbol_lists.append(source[start:])
        return end

    def switch(self, name: str, chosen: Source) -> None:
        """Apply a command that selects the language or turns shorthands on or off."""
        if name == "selectlanguage":
            set_language(self.document, chosen)
        elif '"' in chosen.text:
            self.document.has_shorthands = name == "shorthandon"

    def definer(self, name: str | None) -> Macro | None:
        """Return the macro of this name if it defines an entry or symbol, directly or not, or else None."""
        if not name or name not in self.macros:
            return None
        for macro in used_macros(f"\\{name}", self.macros):
            commands = COMMAND.findall(macro.body)
            if any(command in DEFINITIONS or command == "nomenclature" for command in commands):
                return self.macros[name]
        return None

    def statement(self, name: str, args: tuple[Source, ...], source: Source) -> None:
        """Follow a statement that names other files, or apply a declaration to the document."""
        match name, args:
            case "input" | "include" | "subfile" | "loadglsentries", (*_, file):
                self.follow(file.word, ".tex", source)
            case "import" | "subimport", (folder, file):
                self.follow(str(Path(folder.word, file.word)), ".tex", source)
            case "bibliography" | "addbibresource", (*_, files):
                for word in files.words:
                    self.follow(word, ".bib", source)
            case "GlsXtrLoadResources" | "glsxtrresourcefile", _:
                self.load_resources(args, source)
            case "acroplural" | "acrodefplural" | "newacroplural", _:
                self.plurals.append((name, args))
            case "acsetup", (chosen,):
                self.acro_settings |= options(chosen)
            case "usepackage" | "RequirePackage", (chosen, packages):
                self.load_packages(packages.words, chosen, source)
            case _:
                self.declaration(name, args, source)

    def load_packages(self, names: list[str], chosen: Source, source: Source) -> None:
        """Apply the packages that a statement loads, and scan those that are among the sources."""
        for name in names:
            if name == "demovalues":  # The import writes demovalues.sty, so that file is no source.
                self.document.loads_demovalues = True
                continue
            use_package(self.document, name, chosen, source)
            length = len(self.document.preamble)
            self.follow_own(f"{name}.sty", source)
            del self.document.preamble[length:]  # TeX reads the package itself.

    def declaration(self, name: str, args: tuple[Source, ...], source: Source) -> None:
        """Apply a declaration to the document, and scan a class that is among the sources."""
        declare(self.document, name, args, source)
        if name in ("documentclass", "LoadClass"):
            self.follow_own(f"{args[-1].word}.cls", source)
        elif name != "let":
            defines_entries = DEFINITIONS.keys() & COMMAND.findall(source.text)
            if not defines_entries:
                return
            declared_name = args[0].word[1:]  # The first argument is a command with its backslash.
            if not self.definer(declared_name):
                self.problems.append(Problem(source.place, UNKNOWN_DEFINER))

    def follow(self, name: str, suffix: str, asking: Source) -> None:
        """Scan the file that the statement `asking` names, or report that it is missing."""
        # A package may include files that only TeX's installation has.
        is_in_package = asking.place.path.endswith((".sty", ".cls"))
        if file := self.document.folders.find(name, [suffix], asking.place):
            self.file(file)
        elif "#" in name or is_in_package:  # A name with # holds the parameter of a macro.
            pass
        elif suffix == ".tex" and has_file(name):
            self.document.preamble.append(asking.rewritten(rf"\input{{{name}}}"))
        else:
            self.problems.append(Problem(asking.place, f"there is no file {name}"))

    def follow_own(self, name: str, asking: Source) -> None:
        """Scan a package or class if it is among the sources. Any other belongs to TeX's installation."""
        if file := self.document.folders.find(name, [], asking.place):
            self.file(file)
