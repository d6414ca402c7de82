r"""Reads LaTeX files, and those that they `\input`, into a `LatexDocument`. Only definitions are kept."""

import re
from collections import ChainMap
from collections.abc import Sequence
from pathlib import Path

from site_gen.latex.languages.words import heads_symbols
from site_gen.latex.scan.declarations import DECLARATIONS, declare, define, set_language, use_package
from site_gen.latex.scan.document import HEADINGS, MACRO_DEFINITIONS, LatexDocument
from site_gen.latex.scan.expansion import MAX_DEPTH, endless, expansion, signature, used_macros
from site_gen.latex.scan.folders import Folders, read_source
from site_gen.latex.scan.packages import keep_what_is_used, read_package
from site_gen.latex.scan.source import TOKEN, Source, arguments
from site_gen.latex.scan.terms import DEFINERS, DEFINITIONS, read_term
from site_gen.problems import Problem, Problems
from site_gen.tex.macros import COMMAND, Macro, definition_at

STATEMENTS = DECLARATIONS | {
    **dict.fromkeys(["input", "include", "subfile", "bibliography"], "{"),
    **dict.fromkeys(["usepackage", "RequirePackage", "LoadClass", "loadglsentries", "addbibresource"], "[{"),
    **dict.fromkeys(["import", "subimport"], "{{"),
    **dict.fromkeys(HEADINGS, "*[{"),
    "nomenclature": "[{{",
}
# These commands define or change entries in ways that the import does not follow.
UNREAD = {
    *(
        "GlsXtrLoadResources",
        "glsxtrresourcefile",
        "DeclareAcronym",
        "acro",
        "acrodef",
        "newacro",
        "oldacronym",
    ),
    *(
        "glsfielddef",
        "glsfieldedef",
        "glsfieldgdef",
        "glsfieldxdef",
        "GlsXtrSetField",
        "glsmoveentry",
        "glssee",
    ),
}
UNKNOWN_DEFINER = r"the entries that this defines are left out; define the command with \newcommand"


def scan(files: Sequence[Path], folders: Folders, problems: list[Problem]) -> LatexDocument:
    """Return the document that the files define, and append any errors to `problems`."""
    scanner = _Scanner(LatexDocument(folders), problems)
    for file in files:
        folders.note(file)
        scanner.file(file)
    keep_what_is_used(scanner.document)
    return scanner.document


class _Scanner:
    """Walks through LaTeX token by token, and adds each definition to a document."""

    def __init__(self, document: LatexDocument, problems: list[Problem]) -> None:
        self.document, self.problems = document, problems
        self.macros = ChainMap(document.macros, DEFINERS)
        self.seen: set[Path] = set()
        self.has_printed = False  # Printing the glossary settles its language.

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
                self.scan(read_source(file, self.document.encoding), depth=0)

    def scan(self, source: Source, depth: int) -> None:
        """Add the definitions in `source` to the document. `depth` counts the enclosing macro expansions."""
        cursor = open_braces = open_environments = 0
        while (token := TOKEN.search(source.text, cursor)) and token["command"] != "endinput":
            if source.text.startswith(r"\end{document}", token.start()):
                break
            cursor = token.end()
            try:
                if token["command"] in DEFINITIONS:
                    cursor = self.term(source, token, is_enclosed=open_braces > 0)
                elif (alias := self.definer(token["command"])) and re.fullmatch(r"\s*\\\w+\s*", alias.body):
                    source, cursor = Source(alias.body + source.text[cursor:], source.place_of(cursor)), 0
                elif token["command"] in ("begin", "end") and not source.text.startswith(
                    "{document}", cursor
                ):
                    open_environments += 1 if token["command"] == "begin" else -1
                elif token["command"] in ("selectlanguage", "shorthandoff", "shorthandon"):
                    (_, _, chosen), cursor = arguments(source, cursor, "*[{")
                    if not (open_braces or open_environments or self.has_printed):
                        self.switch(token["command"], chosen)
                elif token["command"]:
                    self.has_printed |= token["command"].startswith("print") and "gloss" in token["command"]
                    cursor = self.command(source, token, depth)
                elif token[0] == "=" and re.search(r"[{,]\s*description\s*=$", source.text[:cursor][-40:]):
                    raise Problems.at(
                        source.place_of(cursor), "this entry is left out, since its command is not known"
                    )
                elif token[0] == "}" and not open_braces:
                    raise Problems.at(source.place_of(token.start()), "unbalanced }: it closes nothing")
                else:
                    open_braces += {"{": 1, "}": -1}.get(token[0], 0)
            except Problems as failure:
                self.problems += failure.problems

    def term(self, source: Source, token: re.Match[str], is_enclosed: bool) -> int:
        """Add the term that is defined at `token`, and return the offset after its definition."""
        term = read_term(token["command"], source[token.start() :], is_enclosed, self.problems)
        if "#" in term.label:
            self.problems.append(Problem(term.source.place, UNKNOWN_DEFINER))
            return token.start() + len(term.source.text)
        if parent := self.document.terms.get(term.field("parent").word):
            term = term.child_of(parent)
        first = self.document.terms.setdefault(term.label, term)
        if first is not term and "provide" not in token["command"]:
            message = f"'{term.label}' is defined again; only the one at {first.source.place} is imported"
            self.problems.append(Problem(term.source.place, message))
        return token.start() + len(term.source.text)

    def command(self, source: Source, token: re.Match[str], depth: int) -> int:
        """Process the command at `token`, and return the offset to continue at."""
        name, start, end = token["command"], token.start(), token.end()
        if source.text.startswith("*", end) and f"{name}*" in STATEMENTS:
            name += "*"
        place = source.place_of(start) if name in MACRO_DEFINITIONS else None
        if place and (found := definition_at(source.text, start, place)):
            defined, end = found
            if name != "providecommand" or defined.name not in self.document.macros:
                define(self.document, defined)
        elif name in STATEMENTS:
            args, end = arguments(source, end, STATEMENTS[name])
            if name == "input" and (bare := re.compile(r" +([\w./-]+)").match(source.text, token.end())):
                args, end = (source[bare.start(1) : bare.end()],), bare.end()
            if name == "nomenclature" or (name in HEADINGS and heads_symbols(args[-1].word)):
                self.document.symbol_lists.append(source[start : None if name in HEADINGS else end])
            elif name not in HEADINGS:
                self.statement(name, args, source[start:end])
        elif name in UNREAD and name not in self.macros:
            raise Problems.at(
                source.place_of(start), f"\\{name} is not known, so what it defines is left out"
            )
        elif macro := self.definer(name):
            if depth > MAX_DEPTH:
                raise endless(source)
            args, end = arguments(source, end, signature(macro))
            self.scan(Source(expansion(macro, args), source.place_of(start)), depth + 1)
        else:
            end = self.document.conditionals.next_offset(source, token)
        return end

    def switch(self, name: str, chosen: Source) -> None:
        """Apply a command that selects the language or turns shorthands on or off."""
        if name == "selectlanguage":
            set_language(self.document, chosen)
        elif '"' in chosen.text:
            self.document.has_shorthands = name == "shorthandon"

    def definer(self, name: str | None) -> Macro | None:
        """Return the macro of this name if it defines an entry or symbol, itself or through others, else
        None.
        """
        used = used_macros(f"\\{name}", self.macros) if name and name in self.macros else []
        commands = {command for macro in used for command in COMMAND.findall(macro.body)}
        return used[0] if commands & {*DEFINITIONS, "nomenclature"} else None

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
            case "usepackage" | "RequirePackage", (chosen, packages):
                for package in packages.words:
                    use_package(self.document, package, chosen, source)
                    length = len(self.document.preamble)
                    self.follow_own(f"{package}.sty", source)
                    del self.document.preamble[length:]  # TeX reads the package itself.
            case "documentclass" | "LoadClass", (_, own):
                declare(self.document, name, args, source)
                self.follow_own(f"{own.word}.cls", source)
            case _:
                declare(self.document, name, args, source)
                defines = name != "let" and DEFINITIONS.keys() & COMMAND.findall(source.text)
                if defines and not self.definer(args[0].word[1:]):
                    self.problems.append(Problem(source.place, UNKNOWN_DEFINER))

    def follow(self, name: str, suffix: str, asking: Source) -> None:
        """Scan the file that the statement `asking` names, or report that it is missing."""
        # A package may include files that only TeX's installation has.
        is_in_package = asking.place.path.endswith((".sty", ".cls"))
        if file := self.document.folders.find(name, [suffix], asking.place):
            self.file(file)
        elif "#" not in name and not is_in_package:
            self.problems.append(Problem(asking.place, f"there is no file {name}"))

    def follow_own(self, name: str, asking: Source) -> None:
        """Scan a package or class if it is among the sources. Any other belongs to TeX's installation."""
        if file := self.document.folders.find(name, [], asking.place):
            self.file(file)
