"""What a preamble declares: macros, environments, glossaries, the language, and settings for pictures."""

import re
from collections.abc import Iterator
from dataclasses import replace

from site_gen.latex.languages.words import LANGUAGE_BY_NAME
from site_gen.latex.scan.document import PICTURE_SETUP_SIGNATURES, LatexDocument, redefinition
from site_gen.latex.scan.folders import ENCODINGS
from site_gen.latex.scan.source import ABSENT, Source, options
from site_gen.problems import Place
from site_gen.tex.macros import Macro

# The type of glossary that a command such as \printacronyms prints, keyed by the end of the command's name.
GLOSSARY_TYPES = {
    "acronyms": r"\acronymtype",
    "abbreviations": r"\glsxtrabbrvtype",
    "symbols": "symbols",
    "numbers": "numbers",
}
# The commands that print a glossary, each with the type that it prints by default.
DEFAULT_TYPE_BY_PRINT_COMMAND = {
    **dict.fromkeys(["printglossary", "printnoidxglossary", "printunsrtglossary"], "main"),
    **{f"print{name}": kind for name, kind in GLOSSARY_TYPES.items()},
    **{f"printunsrt{name}": kind for name, kind in GLOSSARY_TYPES.items()},
}
# This matches an argument specification of xparse that \newcommand can express, such as "O{1} m m".
SIMPLE_XPARSE_SPEC = re.compile(
    r"(?:\+?(?P<optional>o|O\{(?P<default>[^{}]*)\}))?(?P<mandatory>(?:\s*\+?m)*)"
)
INNERMOST_GROUP = re.compile(r"\{(?P<content>[^{}]*)\}")  # This matches "{figures/}".
TWO_COMMAND_WORDS = re.compile(r"(?:\\[a-zA-Z]+){2}")  # This matches "\R\reals", but not "\R\@reals".
BLANK_LINES = re.compile(r"\n\n+")  # This matches the line breaks of "a\n\nb".
# This matches a comment with the whitespace that TeX skips after it, as in "a%\n  b", or an escape such as
# "\%".
COMMENT_OR_ESCAPE = re.compile(r"(?P<escape>\\.)|%\n\s*")
WHITESPACE = re.compile(r"\s+")  # This matches " \n  ".
# The statements that `declare` applies, with their signatures.
DECLARATIONS = PICTURE_SETUP_SIGNATURES | {
    **dict.fromkeys(["documentclass", "setmainlanguage", "setdefaultlanguage", "babelprovide"], "[{"),
    "MakeOuterQuote": "{",
    **dict.fromkeys(DEFAULT_TYPE_BY_PRINT_COMMAND, "["),
    **dict.fromkeys(["newenvironment", "renewenvironment"], "*{[[{{"),
    "graphicspath": "{",
    "newglossary": "[{{{{",
    "newglossary*": "*{{",
    "newtheorem": "*{[{",
}


def declare(document: LatexDocument, name: str, args: tuple[Source, ...], source: Source) -> None:
    """Apply a preamble statement to the document. `name` is its command, and `source` its whole text.

    A statement that means nothing to the import itself is added to the preamble for pictures.
    """
    was_applied = (
        _declare_setting(document, name, args)
        or _declare_title(document, name, args)
        or _declare_macro(document, name, args, source)
    )
    if not was_applied:
        document.preamble.append(source)


def _declare_setting(document: LatexDocument, name: str, args: tuple[Source, ...]) -> bool:
    """Apply a statement about the class, the language or the folders, and return whether it is one."""
    match name, args:
        case "graphicspath", (folder_list,):
            document.folders.graphics += INNERMOST_GROUP.findall(folder_list.text)
        case "documentclass" | "LoadClass", (option_list, _class_name):
            _set_font_size(document, option_list)
            # LaTeX passes the options of the class on to every package.
            set_language(document, option_list)
            apply_glossaries_options(document, option_list)
        case "setmainlanguage" | "setdefaultlanguage", (option_list, language):
            set_language(document, language)
            # These commands belong to polyglossia, which has shorthands only if this option asks for them.
            shorthands_option = options(option_list).get("babelshorthands")
            document.has_shorthands = (
                shorthands_option is not None and shorthands_option.collapsed_text != "false"
            )
        case "babelprovide", (option_list, language):
            if "main" in option_list.words:
                set_language(document, language)
        case "MakeOuterQuote", _:
            # \MakeOuterQuote{"} makes " a quotation mark, so that it starts no shorthand such as "o for ö.
            document.has_shorthands = False
        case _:
            return False
    return True


def _set_font_size(document: LatexDocument, class_options: Source) -> None:
    """Set the document's font size if an option of its class asks for more than LaTeX's default of 10pt."""
    for option in class_options.words:
        if option in ("11pt", "12pt"):
            document.font_size = option
            return


def _declare_title(document: LatexDocument, name: str, args: tuple[Source, ...]) -> bool:
    """Apply a statement that gives a glossary or a theorem its title, and return whether it is one."""
    is_print_command = name in DEFAULT_TYPE_BY_PRINT_COMMAND  # An example is \printglossary[title=Terms].
    if is_print_command and len(args) == 1:
        _declare_printed_title(document, name, option_list=args[0])
        return True

    match name, args:
        case "newglossary" | "newglossary*", (_, glossary_name, *_file_endings, title):
            # A glossary's title is the topic of its entries.
            document.topics[glossary_name.collapsed_text] = title
        case "newtheorem", (_star, environment, _counter, heading):
            document.theorems[_environment_key(environment)] = heading
        case _:
            return False
    return True


def _declare_printed_title(document: LatexDocument, command: str, option_list: Source) -> None:
    r"""Take a glossary's title from a statement such as `\printglossary[type=acronym, title=Acronyms]`."""
    print_options = options(option_list)
    if "title" not in print_options:
        return
    default_type = Source(DEFAULT_TYPE_BY_PRINT_COMMAND[command], option_list.place)
    glossary_name = document.glossary_type(print_options.get("type") or default_type)
    document.topics[glossary_name] = print_options["title"]


def _environment_key(environment_name: Source) -> str:
    """Return the key under which a `LatexDocument` stores an environment, such as "{lemma}"."""
    return "{" + environment_name.collapsed_text + "}"


def _declare_macro(document: LatexDocument, name: str, args: tuple[Source, ...], source: Source) -> bool:
    """Apply a statement that defines a command, a unit or an environment, and return whether it is one."""
    match name, args:
        case "newenvironment" | "renewenvironment", _:
            _declare_environment(document, args, source.place)
        case "DeclarePairedDelimiter", (command, left, right):
            body = rf"\left{left.text_without_comments} #1 \right{right.text_without_comments}"
            define(document, _new_macro(command, body, source.place, argument_count=1))
        case "NewDocumentCommand", (command, argument_spec, code):
            macro = _xparse_macro(command, argument_spec, code, source.place)
            if macro is None:  # Only TeX can expand this macro, so the statement is left to the preamble.
                return False
            define(document, macro)
        case "DeclareSIUnit", (_options, command, meaning):
            unit = _new_macro(command, meaning.text, source.place)
            document.units[unit.name] = unit
            document.preamble.append(source)
        case "let", (command, _equals_sign, meaning):
            _declare_alias(document, command, meaning, source)
        case _:
            return False
    return True


def _declare_environment(document: LatexDocument, args: tuple[Source, ...], place: Place) -> None:
    r"""Add the environment of a statement `\newenvironment{name}[count][default]{begin}{end}`."""
    _star, name, count, default, begin_code, end_code = args
    argument_count = int(count.collapsed_text) if count.collapsed_text.isdecimal() else 0
    default_tex = None if default is ABSENT else default.text_without_comments
    # The begin code is stored as a macro, since it takes the arguments. The end code takes none.
    begin_macro = _new_macro(name, begin_code.text, place, argument_count, default_tex)
    document.environments[_environment_key(name)] = begin_macro, end_code.text_without_comments


def _declare_alias(document: LatexDocument, command: Source, meaning: Source, statement: Source) -> None:
    r"""Apply a statement such as `\let\R\reals`, which gives a command the present meaning of another."""
    both_commands = command.collapsed_text + meaning.collapsed_text  # In the example, this is "\R\reals".
    if not TWO_COMMAND_WORDS.fullmatch(both_commands):
        return  # A statement such as \let\R\@reals concerns TeX's internal commands, which no entry needs.

    alias = _new_macro(command, meaning.collapsed_text, statement.place)
    original_name = meaning.collapsed_text[1:]  # The name follows the backslash.
    if original_name in document.macros:
        # \let copies the definition, so that a later change to the original does not affect the alias.
        alias = replace(document.macros[original_name], name=alias.name)
    document.macros[alias.name] = alias
    document.preamble.append(statement)


def _new_macro(
    command: Source, body: str, place: Place, argument_count: int = 0, default: str | None = None
) -> Macro:
    """Return the macro for a command. If its first argument is optional, `default` is that one's default."""
    name = command.collapsed_text.removeprefix("\\")
    return Macro(name, _one_line(body), default, place, argument_count)


def _xparse_macro(command: Source, argument_spec: Source, body: Source, place: Place) -> Macro | None:
    r"""Return the macro that `\NewDocumentCommand` defines, or None if `\newcommand` could not do so."""
    spec = SIMPLE_XPARSE_SPEC.fullmatch(argument_spec.collapsed_text)
    tests_for_missing_argument = "IfNoValue" in body.text or "IfValue" in body.text
    if not spec or tests_for_missing_argument:
        return None

    # In xparse, "m" is a mandatory argument, "o" an optional one, and "O{x}" an optional one with a default.
    mandatory_count = spec["mandatory"].count("m")
    if not spec["optional"]:
        return _new_macro(command, body.text, place, argument_count=mandatory_count)
    default = spec["default"] or ""  # \newcommand always needs a default, so "o" gets an empty one.
    return _new_macro(command, body.text, place, argument_count=1 + mandatory_count, default=default)


def define(document: LatexDocument, macro: Macro) -> None:
    """Add a macro to the document, and its definition to the preamble for pictures."""
    macro = replace(macro, body=_one_line(macro.body))
    document.macros[macro.name] = macro
    document.preamble.append(redefinition(macro))


def use_package(document: LatexDocument, name: str, option_list: Source, statement: Source) -> None:
    """Add a package that a statement loads to the preamble, and apply the settings that it implies."""
    document.preamble.append(Source(rf"\usepackage[{option_list.collapsed_text}]{{{name}}}", statement.place))
    if name == "babel":
        set_language(document, option_list)
    elif name in ("glossaries", "glossaries-extra"):
        apply_glossaries_options(document, option_list)
    elif name in ("german", "ngerman"):
        document.main_language = name
    elif name == "xgreek":
        document.main_language = "greek"
    elif name == "inputenc":
        document.encoding = ENCODINGS.get(option_list.collapsed_text, document.encoding)


def set_language(document: LatexDocument, option_list: Source) -> None:
    """Set the main language and shorthands from a list of options such as `english, ngerman`.

    As in babel, the language of the option `main` wins, or else the last one.
    """
    for word in _language_words(option_list):
        if word in LANGUAGE_BY_NAME:
            document.main_language = word
        if word == "activeacute":
            document.has_active_acute = True

    shorthands = options(option_list).get("shorthands", ABSENT)
    if shorthands.collapsed_text == "off":
        document.has_shorthands = False


def _language_words(option_list: Source) -> Iterator[str]:
    """Yield each option split at its dots, and last of all the value of the option `main`, split likewise.

    In babel, modifiers follow a language after dots: `greek.polutoniko` gives "greek" and "polutoniko".
    """
    for option in option_list.words:
        yield from option.split(".")
    main_language = options(option_list).get("main")
    if main_language is not None:
        yield from main_language.collapsed_text.split(".")


def apply_glossaries_options(document: LatexDocument, option_list: Source) -> None:
    """Apply the options of `glossaries` that enable shortcuts, and lists of acronyms and abbreviations."""
    enabled_options = {
        name for name, value in options(option_list).items() if value.collapsed_text != "false"
    }
    glossary_by_command = document.glossary_by_command
    if "abbreviations" in enabled_options:
        # Acronyms join the abbreviations, unless the option `acronym` gives them a glossary of their own.
        glossary_by_command.setdefault(r"\acronymtype", "abbreviations")
        glossary_by_command.setdefault(r"\glsxtrabbrvtype", "abbreviations")
    if "acronym" in enabled_options or "acronyms" in enabled_options:
        glossary_by_command[r"\acronymtype"] = "acronym"
    if "shortcuts" in enabled_options:
        document.has_shortcuts = True


def _one_line(tex: str) -> str:
    r"""Return TeX on one line, without comments and with `\par` for blank lines."""
    with_pars = BLANK_LINES.sub(r"\\par ", tex)
    # A comment is replaced with nothing, and an escape such as \% with itself.
    without_comments = COMMENT_OR_ESCAPE.sub(r"\g<escape>", with_pars)
    return WHITESPACE.sub(" ", without_comments)
