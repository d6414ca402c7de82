"""Passages in another language, and the quotation marks and words that depend on the language."""

from collections.abc import Mapping
from dataclasses import replace

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.rules.references import name_of
from site_gen.latex.languages.words import BY_NAME, GREEK, GlossaryLanguage
from site_gen.latex.scan.source import Source
from site_gen.problems import Problems

rule = Rules()


@rule("foreignlanguage textlang", "[{{")
def passage(converter: Converter, node: Node) -> Pieces:
    """Convert a phrase in another language. Raise `Problems` for Greek that is typed in Latin letters."""
    _, name, words = node.args
    pieces = _convert_in_language(converter, converter.document.language_named(name.word), words)
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    letters = [char for char in text if char.isalpha()]
    is_greek = name.word in GREEK.names.split()
    if is_greek and letters and markdown.plain(letters).isascii():
        message = "Greek that is typed in Latin letters stays as source; type it in Greek letters"
        raise Problems.at(node.source.place, message)
    return pieces


@rule("{otherlanguage} {otherlanguage*}", "[{")
@rule("selectlanguage", "*[{…")
def switch(converter: Converter, node: Node) -> Pieces:
    """Convert an environment's body, or the rest of the group, in the language that the node names."""
    return _convert_in_language(converter, converter.document.language_named(node.args[-1].word), node.body)


@rule(" ".join(f"{{{name}}}" for name in BY_NAME), "[")
def polyglossia_environment(converter: Converter, node: Node) -> Pieces:
    return _convert_in_language(
        converter, converter.document.language_named(node.name.strip("{}")), node.body
    )


@rule("shorthandoff shorthandon", "*{…")
def shorthand_switch(converter: Converter, node: Node) -> Pieces:
    """Convert the rest of the group with babel's shorthands turned on or off."""
    language = converter.language
    _, characters = node.args
    switched_on: Mapping[str, str] = {}
    if node.name == "shorthandon":
        language_name = language.names.split()[0]
        switched_on = BY_NAME[language_name].shorthands
    unaffected = {
        typed: text for typed, text in language.shorthands.items() if typed[0] not in characters.text
    }
    switched = replace(language, shorthands={**switched_on, **unaffected})
    return _convert_in_language(converter, switched, node.body)


@rule("enquote", "*{")
@rule("foreignquote", "*{{")
@rule("{quoting}")
def quoted(converter: Converter, node: Node) -> Pieces:
    """Convert a quotation, with the language's outer or inner quotation marks around it."""
    scope = converter.scope
    if node.name == "foreignquote":
        scope = replace(scope, language=converter.document.language_named(node.args[1].word))
    is_starred = bool(node.args and node.args[0])
    is_inner = scope.in_quotes or is_starred
    # Nested quotations alternate between the outer and the inner marks.
    with converter.within(replace(scope, in_quotes=not is_inner)):
        outer_marks, inner_marks = converter.language.quotes
        marks = inner_marks if is_inner else outer_marks
        opening, closing = marks.split("{}")
        return [opening, *converter.convert(node.content), closing]


@rule("figurename tablename")
def name_of_float(converter: Converter, node: Node) -> Pieces:
    return [name_of(converter, node.name.removesuffix("name"))]


@rule("seealsoname alsoname")
def see_also(converter: Converter, node: Node) -> Pieces:
    """Return the words for "see also" in the current language."""
    return [converter.language.see_also[0]]


def _convert_in_language(converter: Converter, language: GlossaryLanguage, words: Source) -> Pieces:
    with converter.within(replace(converter.scope, language=language)):
        return converter.convert(words)
