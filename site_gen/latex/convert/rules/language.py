"""Passages in another language, and the quotation marks and words that depend on the language."""

from dataclasses import replace

from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.rules.references import float_name
from site_gen.latex.languages.words import GREEK, LANGUAGE_BY_NAME, GlossaryLanguage
from site_gen.latex.scan.source import Source
from site_gen.problems import Problems

rule = Rules()


@rule("foreignlanguage textlang", "[{{")
def convert_foreign_phrase(converter: Converter, node: Node) -> Pieces:
    """Convert a phrase in another language. Raise `Problems` for Greek that is typed in Latin letters."""
    _options, language_name, phrase = node.args
    language = converter.document.language_named(language_name.word)
    pieces = _convert_in_language(converter, language, phrase)

    is_greek = language_name.word in GREEK.names.split()
    if is_greek and _has_only_ascii_letters(pieces):
        message = "Greek that is typed in Latin letters stays as source; type it in Greek letters"
        raise Problems.at(node.source.place, message)
    return pieces


def _has_only_ascii_letters(pieces: Pieces) -> bool:
    """Return whether the literal text among the pieces has letters, and all of them are ASCII."""
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    letters = "".join(char for char in text if char.isalpha())
    return bool(letters) and letters.isascii()


@rule("{otherlanguage} {otherlanguage*}", "[{")
@rule("selectlanguage", "*[{…")
def switch_language(converter: Converter, node: Node) -> Pieces:
    """Convert an environment's body, or the rest of the group, in the language that the node names."""
    language_name = node.args[-1].word
    language = converter.document.language_named(language_name)
    return _convert_in_language(converter, language, node.body)


@rule(" ".join(f"{{{name}}}" for name in LANGUAGE_BY_NAME), "[")
def convert_polyglossia_environment(converter: Converter, node: Node) -> Pieces:
    r"""Convert the body of an environment such as `\begin{french}` in the language that it is named after."""
    language = converter.document.language_named(node.name.strip("{}"))
    return _convert_in_language(converter, language, node.body)


@rule("shorthandoff shorthandon", "*{…")
def switch_shorthands(converter: Converter, node: Node) -> Pieces:
    """Convert the rest of the group with babel's shorthands turned on or off."""
    language = converter.language
    _star, switched_characters = node.args
    active_shorthands: dict[str, str] = {}
    if node.name == "shorthandon":
        # The current language may have had shorthands turned off, so they are taken from its original.
        language_name = language.names.split()[0]
        active_shorthands.update(LANGUAGE_BY_NAME[language_name].shorthands)
    # The command leaves alone the shorthands that start with another character.
    for shorthand, printed_text in language.shorthands.items():
        if shorthand[0] not in switched_characters.text:
            active_shorthands[shorthand] = printed_text
    return _convert_in_language(converter, replace(language, shorthands=active_shorthands), node.body)


@rule("enquote", "*{")
@rule("foreignquote", "*{{")
@rule("{quoting}")
def convert_inline_quotation(converter: Converter, node: Node) -> Pieces:
    """Convert a quotation, with the language's outer or inner quotation marks around it."""
    scope = converter.scope
    if node.name == "foreignquote":
        _star, language_name, _text = node.args
        scope = replace(scope, language=converter.document.language_named(language_name.word))

    # In csquotes, a star asks for the inner marks. The environment has no arguments at all.
    is_starred = bool(node.args and node.args[0])
    uses_inner_marks = scope.in_quotes or is_starred
    # Nested quotations alternate between the outer and the inner marks.
    with converter.in_scope(replace(scope, in_quotes=not uses_inner_marks)):
        outer_marks, inner_marks = converter.language.quotes
        marks = inner_marks if uses_inner_marks else outer_marks
        opening_mark, closing_mark = marks.split("{}")
        return [opening_mark, *converter.convert(node.content), closing_mark]


@rule("figurename tablename")
def convert_float_name(converter: Converter, node: Node) -> Pieces:
    r"""Convert `\figurename` or `\tablename` to its word, such as "Fig."."""
    kind = node.name.removesuffix("name")
    return [float_name(converter, kind)]


@rule("seealsoname alsoname")
def convert_see_also_name(converter: Converter, node: Node) -> Pieces:
    """Return the words for "see also" in the current language."""
    usual_phrase, *_ = converter.language.see_also
    return [usual_phrase]


def _convert_in_language(converter: Converter, language: GlossaryLanguage, source: Source) -> Pieces:
    """Convert some LaTeX with the shorthands and quotation marks of a language."""
    with converter.in_scope(replace(converter.scope, language=language)):
        return converter.convert(source)
