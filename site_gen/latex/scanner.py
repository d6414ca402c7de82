r"""Reads LaTeX files, and those that they `\input`, into a `Document`. All but definitions is passed over."""

import re
from collections.abc import Sequence
from pathlib import Path

from site_gen.latex.conditionals import Conditionals
from site_gen.latex.declarations import DECLARATIONS, declare, define, set_language
from site_gen.latex.document import MACRO_DEFINITIONS, Document
from site_gen.latex.expansion import MAX_DEPTH, endless, expansion, signature
from site_gen.latex.folders import ENCODINGS, Folders, read_source
from site_gen.latex.source import TOKEN, Source, arguments
from site_gen.latex.terms import DEFINITIONS, read_term
from site_gen.problems import Problem, Problems
from site_gen.read.macros import COMMAND, definition_at

STATEMENTS = DECLARATIONS | {
    **dict.fromkeys(["input", "include", "subfile", "bibliography"], "{"),
    **dict.fromkeys(["usepackage", "RequirePackage", "loadglsentries", "addbibresource"], "[{"),
    **dict.fromkeys(["import", "subimport"], "{{"),
}


def scan(files: Sequence[Path], problems: list[Problem]) -> Document:
    scanner = _Scanner(Document(Folders(list(dict.fromkeys(f.resolve().parent for f in files)))), problems)
    for file in files:
        scanner.file(file)
    return scanner.document


class _Scanner:
    def __init__(self, document: Document, problems: list[Problem]) -> None:
        self.document, self.problems = document, problems
        self.conditionals = Conditionals()
        self.seen: set[Path] = set()
        self.has_printed = False  # the glossary, whose language is then settled

    def file(self, file: Path) -> None:
        if file.suffix == ".bib":
            self.document.bibliographies.append(file)
        elif file.resolve() not in self.seen:
            self.seen.add(file.resolve())
            self.scan(read_source(file, self.document.encoding), depth=0)

    def scan(self, source: Source, depth: int) -> None:
        cursor = open_braces = open_environments = 0
        while (token := TOKEN.search(source.text, cursor)) and token["command"] != "endinput":
            if source.text.startswith(r"\end{document}", token.start()):
                break
            cursor = token.end()
            try:
                if token["command"] in DEFINITIONS:
                    cursor = self.term(source, token, is_enclosed=open_braces > 0)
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
                elif token[0] == "}" and not open_braces:
                    raise Problems.at(source.place_of(token.start()), "unbalanced }: it closes nothing")
                else:
                    open_braces += {"{": 1, "}": -1}.get(token[0], 0)
            except Problems as found:
                self.problems += found.problems

    def term(self, source: Source, token: re.Match[str], is_enclosed: bool) -> int:
        """Take in one term, and say where to read on."""
        term = read_term(token["command"], source[token.start() :], is_enclosed, self.problems)
        first = self.document.terms.setdefault(term.label, term)
        if first is not term and "provide" not in token["command"]:
            message = f"'{term.label}' is defined again; only the one at {first.source.place} is imported"
            self.problems.append(Problem(term.source.place, message))
        return token.start() + len(term.source.text)

    def command(self, source: Source, token: re.Match[str], depth: int) -> int:
        """Take in one command, and say where to read on."""
        name, start, end = token["command"], token.start(), token.end()
        if source.text.startswith("*", end) and f"{name}*" in STATEMENTS:
            name += "*"
        place = source.place_of(start) if name in MACRO_DEFINITIONS else None
        if place and (found := definition_at(source.text, start, place)):
            macro, end = found
            if name != "providecommand" or macro.name not in self.document.macros:
                define(self.document, macro)
        elif name in STATEMENTS:
            args, end = arguments(source, end, STATEMENTS[name])
            if name == "input" and (bare := re.compile(r" +([\w./-]+)").match(source.text, token.end())):
                args, end = (source[bare.start(1) : bare.end()],), bare.end()
            self.statement(name, args, source[start:end])
        elif self.defines_terms(name):
            if depth > MAX_DEPTH:
                raise endless(source)
            args, end = arguments(source, end, signature(self.document.macros[name]))
            self.scan(Source(expansion(self.document.macros[name], args), source.place_of(start)), depth + 1)
        else:
            end = self.conditionals.read_on(source, token)
        return end

    def switch(self, name: str, chosen: Source) -> None:
        if name == "selectlanguage":
            set_language(self.document, chosen)
        elif '"' in chosen.text:
            self.document.has_shorthands = name == "shorthandon"

    def defines_terms(self, name: str) -> bool:
        macro = self.document.macros.get(name)
        return bool(macro and DEFINITIONS.keys() & COMMAND.findall(macro.body))

    def statement(self, name: str, args: tuple[Source, ...], source: Source) -> None:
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
                    self.package(package, chosen, source)
            case _:
                declare(self.document, name, args, source)

    def follow(self, name: str, suffix: str, asking: Source) -> None:
        if file := self.document.folders.find(name, [suffix], asking.place):
            self.file(file)
        elif "#" not in name and not asking.place.path.endswith(".sty"):  # its parts are among TeX's files
            self.problems.append(Problem(asking.place, f"there is no file {name}"))

    def package(self, name: str, chosen: Source, source: Source) -> None:
        preamble = self.document.preamble
        preamble.append(Source(rf"\usepackage[{chosen.word}]{{{name}}}", source.place))
        if name == "babel":
            set_language(self.document, chosen)
        elif name in ("german", "ngerman", "xgreek"):
            self.document.main_language = name.removeprefix("x")
        elif name == "inputenc":
            self.document.encoding = ENCODINGS.get(chosen.word, self.document.encoding)
        elif file := self.document.folders.find(f"{name}.sty", [], source.place):
            length = len(preamble)
            self.file(file)
            del preamble[length:]  # TeX reads the package itself
