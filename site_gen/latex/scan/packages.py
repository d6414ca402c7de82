"""The authors' own packages and classes, which are written in more of TeX than a document is."""

import re
from collections.abc import Mapping
from pathlib import Path

from site_gen.latex.convert.symbols import SYMBOLS
from site_gen.latex.scan.document import LatexDocument, redefinition
from site_gen.latex.scan.expansion import used_macros
from site_gen.latex.scan.folders import read_source
from site_gen.latex.scan.source import SPELLED_AT_SIGN, Source
from site_gen.problems import Place
from site_gen.tex.macros import Macro

# For each of these commands, the scanner knows another that does nearly the same.
SIMPLER_COMMANDS = {
    r"\gdef": r"\def",
    r"\newrobustcmd": r"\newcommand",
    r"\DeclareDocumentCommand": r"\NewDocumentCommand",
}
# This matches a statement that a picture may need, such as "\definecolor{sky}{rgb}{0,0,1}", unless it has one
# of LaTeX's internal commands or a macro's parameter.
PICTURE_STATEMENT = re.compile(
    rf"(?!.*(?:{SPELLED_AT_SIGN}|#))\\(?:usepackage|\w*(?:color|tikz|pgf|SI)).*", re.S
)
# This matches a command in a package, where @ is a letter, such as "\@title" or "\%".
PACKAGE_COMMAND = re.compile(r"\\(?:[a-zA-Z@]+|.)")


def read_package(file: Path, encoding: str) -> Source:
    """Return the source of a package or class, with its commands spelled as the scanner knows them."""
    source = read_source(file, encoding)
    respelled_text = PACKAGE_COMMAND.sub(_respell_command, source.text)
    return Source(respelled_text, source.place)


def _respell_command(command_match: re.Match[str]) -> str:
    r"""Return a simpler equivalent of a command, such as `\def` for `\gdef`, or else spell out its `@`."""
    command = command_match.group()
    if command in SIMPLER_COMMANDS:
        return SIMPLER_COMMANDS[command]
    # A package may have @ in a command's name, but the scanner ends a name at anything but a letter.
    return command.replace("@", SPELLED_AT_SIGN)


def remove_print_layout(document: LatexDocument) -> None:
    """Remove from the document the macros and statements that only shape the printed page."""
    _remove_layout_macros(document)
    _remove_layout_statements(document)


def _remove_layout_macros(document: LatexDocument) -> None:
    """Remove the macros that only shape the printed page.

    A macro of the document class is removed if it is unused, or if it needs LaTeX's internal commands.
    Any other macro is removed only if it redefines a standard symbol with such commands.
    """
    macros = document.macros
    used_names = _used_macro_names(document)
    names_needing_internals = {name for name in used_names if _needs_internal_commands(name, macros)}
    for name, macro in list(macros.items()):
        if is_class(macro.place):
            is_layout = name not in used_names or name in names_needing_internals
        else:
            is_layout = name in SYMBOLS and name in names_needing_internals
        if is_layout:
            del macros[name]


def _used_macro_names(document: LatexDocument) -> set[str]:
    """Return the names of the macros that the terms, or anything outside a class file, use in any way."""
    texts = [macro.body for macro in document.macros.values() if not is_class(macro.place)]
    for source in (*document.symbol_lists, *document.preamble):
        if not is_class(source.place):
            texts.append(source.text)
    texts += [term.source.text for term in document.terms.values()]
    texts.append(r"\figurename \tablename \acronymname")  # The conversion itself looks these macros up.
    return {macro.name for macro in used_macros(" ".join(texts), document.macros)}


def _remove_layout_statements(document: LatexDocument) -> None:
    """Remove the document class's statements from the preamble.

    Those that define one of the document's macros stay, and so do those that a picture may need.
    """
    macro_definitions = {redefinition(macro).text for macro in document.macros.values()}

    def is_needed(statement: Source) -> bool:
        """Return whether a statement stays in the preamble."""
        is_from_class_file = is_class(statement.place)
        if not is_from_class_file:
            return True
        return statement.text in macro_definitions or bool(PICTURE_STATEMENT.fullmatch(statement.text))

    document.preamble[:] = [statement for statement in document.preamble if is_needed(statement)]


def _needs_internal_commands(name: str, macros: Mapping[str, Macro]) -> bool:
    """Return whether a macro, or one that it uses, has a command with @ in its name."""
    macro_and_dependencies = used_macros(f"\\{name}", macros)
    # `read_package` has replaced the @ in each command's name with `SPELLED_AT_SIGN`.
    return any(SPELLED_AT_SIGN in macro.body for macro in macro_and_dependencies)


def is_class(place: Place) -> bool:
    """Return whether a place is in a document class file."""
    return place.path.endswith(".cls")
