"""Passages in another language, and the quotation marks and words that depend on the language."""

from dataclasses import replace

from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.rules.references import float_name
from site_gen.latex.languages.words import GREEK, LANGUAGE_BY_NAME, GlossaryLanguage
from site_gen.latex.scan.source import ABSENT, Source
from site_gen.problems import Problems

rule = Rules()


@rule("foreignlanguage textlang", "[{{")
def convert_foreign_phrase(converter: Converter, node: Node) -> Pieces:
    """Convert a phrase in another language. Raise `Problems` for Greek that is typed in Latin letters."""
    _options, language_name, phrase = node.args
    language = converter.document.language_named(language_name.collapsed_text)
    pieces = _convert_in_language(converter, language, phrase)

    is_greek = language_name.collapsed_text in GREEK.names.split()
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
    *_options, language_name = node.args
    language = converter.document.language_named(language_name.collapsed_text)
    return _convert_in_language(converter, language, node.body)


@rule(" ".join(f"{{{name}}}" for name in LANGUAGE_BY_NAME), "[")
def convert_polyglossia_environment(converter: Converter, node: Node) -> Pieces:
    r"""Convert the body of an environment such as `\begin{french}` in the language that it is named after."""
    language_name = node.name.strip("{}")  # An environment's node has a name such as "{french}".
    language = converter.document.language_named(language_name)
    return _convert_in_language(converter, language, node.body)


@rule("shorthandoff shorthandon", "*{…")
def switch_shorthands(converter: Converter, node: Node) -> Pieces:
    r"""Convert the rest of the group with some of babel's shorthands turned on or off.

    For example, `\shorthandoff{"}` turns off each shorthand that starts with a double quote, such as `"a`.
    """
    language = converter.language
    _star, first_characters = node.args

    # The shorthands that start with another character stay as they are.
    active_shorthands = {
        shorthand: text
        for shorthand, text in language.shorthands.items()
        if shorthand[0] not in first_characters.text
    }
    # The switched shorthands are now absent, which means off. To turn them on, babel's defaults are added.
    if node.name == "shorthandon":
        for shorthand, text in _default_shorthands(language).items():
            if shorthand[0] in first_characters.text:
                active_shorthands[shorthand] = text
    return _convert_in_language(converter, replace(language, shorthands=active_shorthands), node.body)


def _default_shorthands(language: GlossaryLanguage) -> dict[str, str]:
    """Return the shorthands that babel gives a language, including any that have been turned off since."""
    main_name, *_other_names = language.names.split()
    return dict(LANGUAGE_BY_NAME[main_name].shorthands)


@rule("enquote", "*{")
@rule("foreignquote", "*{{")
@rule("{quoting}")
def convert_inline_quotation(converter: Converter, node: Node) -> Pieces:
    """Convert a quotation, with the language's outer or inner quotation marks around it."""
    scope = converter.scope
    if node.name == "foreignquote":
        _star, language_name, _text = node.args
        scope = replace(scope, language=converter.document.language_named(language_name.collapsed_text))

    star = node.args[0] if node.args else ABSENT  # The `quoting` environment has no arguments.
    # Nested quotations alternate between outer and inner marks. In csquotes, a star asks for the inner ones.
    uses_inner_marks = scope.in_outer_quotes or bool(star)
    with converter.in_scope(replace(scope, in_outer_quotes=not uses_inner_marks)):
        outer_template, inner_template = converter.language.quotes  # For example, “{}” and ‘{}’.
        template = inner_template if uses_inner_marks else outer_template
        opening_mark, closing_mark = template.split("{}")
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
