"""The commands of babel's languages, polyglossia and csquotes. The authors' own macros override them."""

import unicodedata
from collections.abc import Mapping

from site_gen.latex.languages import shorthands
from site_gen.latex.languages.words import LANGUAGE_BY_NAME, GlossaryLanguage
from site_gen.latex.scan.source import Call, Source, substitute
from site_gen.problems import Place
from site_gen.tex.macros import Macro


def _greek_letter_name(letter: str) -> str:
    """Return the name that TeX has for a Greek letter, such as "alpha" for α."""
    unicode_name = unicodedata.name(letter)  # For example, "GREEK SMALL LETTER ALPHA".
    name = unicode_name.split()[-1].lower()
    return name.replace("lamda", "lambda")  # Unicode spells this name without the b.


_GREEK_LETTERS = {_greek_letter_name(letter): letter for letter in "αβγδεζηθικλμνξοπρστυφχψω"}
# The text that each command prints, keyed by the command's name.
CHARACTERS = {
    **{f"text{name}": letter for name, letter in _GREEK_LETTERS.items()},
    **{f"text{name.capitalize()}": letter.upper() for name, letter in _GREEK_LETTERS.items()},
    **dict.fromkeys(["textvarsigma", "textfinalsigma"], "ς"),
    **dict.fromkeys(["anoteleia", "textanoteleia", "anotonos", "textperiodcentered"], "·"),
    **dict.fromkeys(["erotimatiko", "texterotimatiko"], ";"),
    **dict(zip(["glqq", "grqq", "glq", "grq", "flqq", "frqq", "flq", "frq", "dq"], '„“‚‘«»‹›"', strict=True)),
    "guillemetleft": "«",
    "guillemetright": "»",
    "og": "«\xa0",
    "fg": "\xa0»",
    "ier": "ᵉʳ",
    "iers": "ᵉʳˢ",
    "iere": "ʳᵉ",
    "ieres": "ʳᵉˢ",
    "ieme": "ᵉ",
    "iemes": "ᵉˢ",
    "no": "nº\xa0",
    "No": "Nº\xa0",
    "degre": "°",
    "degres": "°",
    "SS": "SS",
    **{name: f"{n}º" for n, name in enumerate(["primo", "secundo", "tertio", "quarto"], 1)},
}


def _make_macros(
    bodies: Mapping[str, str], argument_count: int = 0, default: str | None = None
) -> dict[str, Macro]:
    """Return a macro for each of the `bodies`. Both are keyed by the macro's name.

    With a `default`, each macro's first argument is optional and has that value.
    """
    nowhere = Place("")  # No file defines these macros.
    return {name: Macro(name, body, default, nowhere, argument_count) for name, body in bodies.items()}


# Spanish names of functions.
OPERATORS = _make_macros(
    {
        name: rf"\operatorname{{{name}}}"
        for name in ("sen", "tg", "cotg", "cosec", "arcsen", "arctg", "senh", "tgh")
    }
)
# polyglossia has a command such as \textfrench[options]{words} for each language.
LANGUAGE_MACROS = _make_macros(
    {f"text{name}": rf"\foreignlanguage{{{name}}}{{#2}}" for name in LANGUAGE_BY_NAME},
    argument_count=2,
    default="",
)
MACROS = LANGUAGE_MACROS | _make_macros(
    {
        **dict.fromkeys(["up", "fup", "ap"], r"\textsuperscript{#1}"),
        **dict.fromkeys(["bsc", "lsc", "nombre", "textlatin", "ensureascii"], "#1"),
        "sptext": r".\textsuperscript{#1}",
        "ped": r"\textsubscript{#1}",
        "ensuregreek": r"\foreignlanguage{greek}{#1}",
        "frquote": r"\foreignquote{french}{#1}",
    },
    argument_count=1,
)
_TEXT_COMMAND_SIGNATURES = {
    **dict.fromkeys([*LANGUAGE_MACROS, "textlatin"], "[{"),
    **dict.fromkeys(["enquote", "mkbibquote", "selectlanguage"], "*{"),
    **dict.fromkeys(["foreignlanguage", "textlang"], "[{{"),
}
COMMANDS = {*CHARACTERS, *MACROS, *_TEXT_COMMAND_SIGNATURES, "foreignquote"}


def without_babel(source: Source, language: GlossaryLanguage) -> str:
    """Return LaTeX with babel's shorthands and commands replaced by what they print."""
    no_arguments = ""
    signatures = dict.fromkeys(CHARACTERS, no_arguments) | _TEXT_COMMAND_SIGNATURES

    def printed_text(call: Call) -> str:
        """Return what one of babel's commands prints."""
        if call.name in CHARACTERS:
            return CHARACTERS[call.name]
        if call.name == "selectlanguage":
            return ""
        # The last argument has the words, which may use these commands too.
        words = substitute(call.args[-1], signatures, printed_text).text
        if call.name in ("enquote", "mkbibquote"):
            outer_template, _inner_template = language.quotes  # For example, “{}” and ‘{}’.
            return outer_template.format(words)
        return words

    without_shorthands = Source(shorthands.expand(language.shorthands, source.text), source.place)
    return substitute(without_shorthands, signatures, printed_text).text
