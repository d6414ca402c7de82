"""The authors' own packages and classes, which are written in more of TeX than a document is."""

import re
from collections.abc import Mapping
from pathlib import Path

from site_gen.latex.convert.symbols import SYMBOLS
from site_gen.latex.scan.document import LatexDocument, redefinition
from site_gen.latex.scan.expansion import used_macros
from site_gen.latex.scan.folders import read_source
from site_gen.latex.scan.source import AT, Source
from site_gen.problems import Place
from site_gen.tex.macros import Macro

PLAINER = {
    r"\gdef": r"\def",
    r"\newrobustcmd": r"\newcommand",
    r"\DeclareDocumentCommand": r"\NewDocumentCommand",
}
FOR_PICTURES = re.compile(rf"(?!.*(?:{AT}|#))\\(?:usepackage|\w*(?:color|tikz|pgf|SI)).*", re.S)


def read_package(file: Path, encoding: str) -> Source:
    """Return a package's source, with `@` spelled out in commands and `PLAINER` applied."""

    def respelled(command: re.Match[str]) -> str:
        return PLAINER.get(command[0], command[0].replace("@", AT))

    source = read_source(file, encoding)
    return source.rewritten(re.sub(r"\\(?:[a-zA-Z@]+|.)", respelled, source.text))


def keep_what_is_used(document: LatexDocument) -> None:
    """Remove from the document the macros and statements that only shape the printed page.

    These are the parts of a class that nothing uses, and the macros of a class or redefined symbols that
    depend on LaTeX's internal commands.
    """
    macros = document.macros
    texts = [macro.body for macro in macros.values() if not is_class(macro.place)]
    for source in (*document.symbol_lists, *document.preamble):
        if not is_class(source.place):
            texts.append(source.text)
    texts += [term.source.text for term in document.terms.values()]
    texts.append(r"\figurename \tablename \acronymname")  # The conversion itself looks these macros up.
    used = {macro.name for macro in used_macros(" ".join(texts), macros)}
    internal = {name for name in used if _needs_internal_commands(name, macros)}
    for name, macro in list(macros.items()):
        if is_class(macro.place):
            is_needless = name not in used or name in internal
        else:
            is_needless = name in SYMBOLS and name in internal
        if is_needless:
            del macros[name]
    kept = {redefinition(macro).text for macro in macros.values()}
    document.preamble[:] = [
        statement
        for statement in document.preamble
        if not is_class(statement.place) or statement.text in kept or FOR_PICTURES.fullmatch(statement.text)
    ]


def _needs_internal_commands(name: str, macros: Mapping[str, Macro]) -> bool:
    """Return whether a macro, or one that it uses, has a command with @ in its name."""
    return any(AT in macro.body for macro in used_macros(f"\\{name}", macros))


def is_class(place: Place) -> bool:
    """Return whether a place is in a document class file."""
    return place.path.endswith(".cls")
