"""What a preamble declares: macros, environments, glossaries, the language, and settings for pictures."""

import re
from dataclasses import replace

from site_gen.latex.languages.words import BY_NAME
from site_gen.latex.scan.document import SETUP, LatexDocument, redefinition
from site_gen.latex.scan.folders import ENCODINGS
from site_gen.latex.scan.source import ABSENT, Source, options
from site_gen.tex.macros import Macro

# The commands that print a glossary, each with the type that it prints by default.
TYPES = {
    "acronyms": r"\acronymtype",
    "abbreviations": r"\glsxtrabbrvtype",
    "symbols": "symbols",
    "numbers": "numbers",
}
PRINTED = {
    **dict.fromkeys(["printglossary", "printnoidxglossary", "printunsrtglossary"], "main"),
    **{f"print{name}": kind for name, kind in TYPES.items()},
    **{f"printunsrt{name}": kind for name, kind in TYPES.items()},
}
XPARSE = re.compile(r"(?:\+?(?:(?P<empty>o)|O\{(?P<default>[^{}]*)\}))?(?P<mandatory>(?:\s*\+?m)*)")
DECLARATIONS = SETUP | {
    **dict.fromkeys(["documentclass", "setmainlanguage", "setdefaultlanguage", "babelprovide"], "[{"),
    "MakeOuterQuote": "{",
    **dict.fromkeys(PRINTED, "["),
    **dict.fromkeys(["newenvironment", "renewenvironment"], "*{[[{{"),
    "graphicspath": "{",
    "newglossary": "[{{{{",
    "newglossary*": "*{{",
    "newtheorem": "*{[{",
}


def declare(document: LatexDocument, name: str, args: tuple[Source, ...], source: Source) -> None:
    """Apply a preamble statement to the document. `name` is its command, and `source` its whole text."""
    is_known = (
        _declare_setting(document, name, args)
        or _declare_title(document, name, args)
        or _declare_macro(document, name, args, source)
    )
    if not is_known:
        document.preamble.append(source)


def _declare_setting(document: LatexDocument, name: str, args: tuple[Source, ...]) -> bool:
    """Apply a statement about the class, the language or the folders, and return whether it is one."""
    match name, args:
        case "graphicspath", (folders,):
            document.folders.graphics += re.findall(r"\{([^{}]*)\}", folders.text)
        case "documentclass" | "LoadClass", (chosen, _):
            sizes = (word for word in chosen.words if word in ("11pt", "12pt"))
            document.font_size = next(sizes, document.font_size)
            set_language(document, chosen)
            set_glossaries(document, chosen)
        case "setmainlanguage" | "setdefaultlanguage", (chosen, language):
            set_language(document, language)
            switch = options(chosen).get("babelshorthands")
            document.has_shorthands = switch is not None and switch.word != "false"
        case "babelprovide", (chosen, language):
            if "main" in chosen.words:
                set_language(document, language)
        case "MakeOuterQuote", _:
            document.has_shorthands = False
        case _:
            return False
    return True


def _declare_title(document: LatexDocument, name: str, args: tuple[Source, ...]) -> bool:
    """Apply a statement that gives a glossary or a theorem its title, and return whether it is one."""
    match name, args:
        case "newglossary" | "newglossary*", (_, kind, *_, title):
            document.topics[kind.word] = title
        case _, (chosen,) if name in PRINTED:
            given = options(chosen)
            if "title" in given:
                kind = given.get("type") or chosen.rewritten(PRINTED[name])
                document.topics[document.glossary_type(kind)] = given["title"]
        case "newtheorem", (_, environment, _, heading):
            document.theorems[f"{{{environment.word}}}"] = heading
        case _:
            return False
    return True


def _declare_macro(document: LatexDocument, name: str, args: tuple[Source, ...], source: Source) -> bool:
    """Apply a statement that defines a command, a unit or an environment, and return whether it is one."""

    def macro(command: Source, body: str, count: int = 0, default: str | None = None) -> Macro:
        return Macro(command.word.removeprefix("\\"), _one_line(body), default, source.place, count)

    match name, args:
        case "newenvironment" | "renewenvironment", (_, environment, count, default, begin, end):
            argument_count = int(count.word) if count.word.isdecimal() else 0
            default_tex = None if default is ABSENT else default.tex
            opening = macro(environment, begin.text, argument_count, default_tex)
            document.environments[f"{{{environment.word}}}"] = opening, end.tex
        case "DeclarePairedDelimiter", (command, left, right):
            define(document, macro(command, rf"\left{left.tex} #1 \right{right.tex}", 1))
        case "NewDocumentCommand", (command, kinds, body) if xparse := _xparse_signature(kinds, body):
            define(document, macro(command, body.text, *xparse))
        case "DeclareSIUnit", (_, command, meaning):
            document.units[command.word.removeprefix("\\")] = macro(command, meaning.text)
            document.preamble.append(source)
        case "let", (command, _, meaning) if re.fullmatch(r"(\\[a-zA-Z]+){2}", command.word + meaning.word):
            alias = macro(command, meaning.word)
            original = document.macros.get(meaning.word[1:], alias)
            document.macros[alias.name] = replace(original, name=alias.name)
            document.preamble.append(source)
        case "let", _:
            pass  # The statement defines one of TeX's internal commands, which no entry needs.
        case _:
            return False
    return True


def _xparse_signature(kinds: Source, body: Source) -> tuple[int, str | None] | None:
    r"""Return the count of arguments and the first one's default, if `\newcommand` could say the same."""
    spec = XPARSE.fullmatch(kinds.word)
    if not spec or "IfNoValue" in body.text or "IfValue" in body.text:
        return None
    count = spec["mandatory"].count("m")
    default = "" if spec["empty"] else spec["default"]
    if default is not None:
        count += 1
    return count, default


def define(document: LatexDocument, macro: Macro) -> None:
    """Add a macro to the document, and its definition to the preamble for pictures."""
    macro = replace(macro, body=_one_line(macro.body))
    document.macros[macro.name] = macro
    document.preamble.append(redefinition(macro))


def use_package(document: LatexDocument, name: str, chosen: Source, source: Source) -> None:
    """Add a package with the options `chosen` to the preamble, and apply the settings that it implies."""
    document.preamble.append(Source(rf"\usepackage[{chosen.word}]{{{name}}}", source.place))
    if name == "babel":
        set_language(document, chosen)
    elif name in ("glossaries", "glossaries-extra"):
        set_glossaries(document, chosen)
    elif name in ("german", "ngerman", "xgreek"):
        document.main_language = name.removeprefix("x")
    elif name == "inputenc":
        document.encoding = ENCODINGS.get(chosen.word, document.encoding)


def set_language(document: LatexDocument, chosen: Source) -> None:
    """Set the main language and shorthands from a list of options. As in babel, the last language wins."""
    given = options(chosen)
    words: list[str] = []
    for option in [*chosen.words, given.get("main", ABSENT).word]:
        words += option.split(".")
    for word in words:
        if word in BY_NAME:
            document.main_language = word
    if "activeacute" in words:
        document.has_active_acute = True
    if given.get("shorthands", ABSENT).word == "off":
        document.has_shorthands = False


def set_glossaries(document: LatexDocument, chosen: Source) -> None:
    """Apply the options of `glossaries` that enable shortcuts, and lists of acronyms and abbreviations."""
    given = {name for name, value in options(chosen).items() if value.word != "false"}
    if "abbreviations" in given:
        defaults = dict.fromkeys([r"\acronymtype", r"\glsxtrabbrvtype"], "abbreviations")
        document.types = defaults | document.types
    if given & {"acronym", "acronyms"}:
        document.types[r"\acronymtype"] = "acronym"
    if "shortcuts" in given:
        document.has_shortcuts = True


def _one_line(tex: str) -> str:
    r"""Return TeX on one line, without comments and with `\par` for blank lines."""
    with_pars = re.sub(r"\n\n+", r"\\par ", tex)
    without_comments = re.sub(r"(\\.)|%\n\s*", r"\1", with_pars)
    return re.sub(r"\s+", " ", without_comments)
