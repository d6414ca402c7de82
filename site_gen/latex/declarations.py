"""What a preamble declares: macros, environments, glossaries, the language, and settings for pictures."""

import re
from dataclasses import replace

from site_gen.latex import languages
from site_gen.latex.document import SETUP, Document, redefinition
from site_gen.latex.source import ABSENT, Source, options
from site_gen.read.macros import Macro

DECLARATIONS = SETUP | {
    **dict.fromkeys(["documentclass", "setmainlanguage", "setdefaultlanguage", "babelprovide"], "[{"),
    "MakeOuterQuote": "{",
    **dict.fromkeys(["printglossary", "printnoidxglossary", "printunsrtglossary"], "["),
    **dict.fromkeys(["newenvironment", "renewenvironment"], "*{[[{{"),
    "graphicspath": "{",
    "newglossary": "[{{{{",
    "newglossary*": "*{{",
    "newtheorem": "*{[{",
}


def declare(document: Document, name: str, args: tuple[Source, ...], source: Source) -> None:
    def macro(command: Source, body: str, count: int = 0, default: str | None = None) -> Macro:
        return Macro(command.word.removeprefix("\\"), _one_line(body), default, source.place, count)

    match name, args:
        case "graphicspath", (folders,):
            document.folders.graphics += re.findall(r"\{([^{}]*)\}", folders.text)
        case "documentclass", (chosen, _):
            document.font_size = next((word for word in chosen.words if word in ("11pt", "12pt")), "10pt")
            set_language(document, chosen)
        case "setmainlanguage" | "setdefaultlanguage", (chosen, language):
            set_language(document, language)
            switch = options(chosen).get("babelshorthands")
            document.has_shorthands = switch is not None and switch.word != "false"
        case "babelprovide", (chosen, language):
            if "main" in chosen.words:
                set_language(document, language)
        case "MakeOuterQuote", _:
            document.has_shorthands = False
        case "newglossary" | "newglossary*", (_, kind, *_, title):
            document.topics[kind.word] = title
        case "printglossary" | "printnoidxglossary" | "printunsrtglossary", (chosen,):
            if "title" in (given := options(chosen)):
                document.topics[given.get("type", ABSENT).word or "main"] = given["title"]
        case "newtheorem", (_, environment, _, heading):
            document.theorems[f"{{{environment.word}}}"] = heading
        case "newenvironment" | "renewenvironment", (_, environment, count, default, begin, end):
            number = int(count.word) if count.word.isdecimal() else 0
            opening = macro(environment, begin.text, number, None if default is ABSENT else default.tex)
            document.environments[f"{{{environment.word}}}"] = opening, end.tex
        case "DeclarePairedDelimiter", (command, left, right):
            define(document, macro(command, rf"\left{left.tex} #1 \right{right.tex}", 1))
        case "NewDocumentCommand", (command, kinds, body) if set(kinds.word) <= {"m", " "}:
            define(document, macro(command, body.text, kinds.word.count("m")))
        case "let", (command, _, meaning) if re.fullmatch(r"(\\[a-zA-Z]+){2}", command.word + meaning.word):
            alias = macro(command, meaning.word)
            document.macros[alias.name] = replace(
                document.macros.get(meaning.word[1:], alias), name=alias.name
            )
            document.preamble.append(source)
        case "let", _:
            pass  # of TeX's inner commands
        case _:
            document.preamble.append(source)


def define(document: Document, macro: Macro) -> None:
    document.macros[macro.name] = macro = replace(macro, body=_one_line(macro.body))
    document.preamble.append(redefinition(macro))


def set_language(document: Document, chosen: Source) -> None:
    """As in babel, the last language in a list of options is the main one."""
    given = options(chosen)
    words = [word for option in [*chosen.words, given.get("main", ABSENT).word] for word in option.split(".")]
    for word in words:
        if word in languages.BY_NAME:
            document.main_language = word
    document.has_active_acute |= "activeacute" in words
    document.has_shorthands &= given.get("shorthands", ABSENT).word != "off"


def _one_line(tex: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r"(\\.)|%\n\s*", r"\1", re.sub(r"\n\n+", r"\\par ", tex)))
