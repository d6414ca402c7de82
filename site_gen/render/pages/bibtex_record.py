"""The BibTeX record by which a reader cites an entry."""

import re

from site_gen import addresses
from site_gen.read.model import Entry
from site_gen.read.prose.parsed import Prose
from site_gen.read.yaml.credit import Author
from site_gen.render.context import Context
from site_gen.render.prose.text import ProseText
from site_gen.tex.from_unicode import as_latex, is_plain_latex
from site_gen.tex.plain_text import plain_math

NAME_SEPARATOR = re.compile(r" *(?:[,;] *(?:and |& )?| and | & ) *")  # This matches ", ", ", and " or " & ".
AND_OR_SEMICOLON = re.compile(r" and |; ")
WORD_OF_INSTITUTION = re.compile(r"\b(?:of|for)\b")  # This matches in "School of Science".
COMMA_OR_AND = re.compile(r"(?i),|\band\b")  # BibTeX splits names at these.
ASCII_WORD = re.compile("[a-z]+")


def bibtex_record(entry: Entry, context: Context) -> str:
    """Return the `@misc` record that cites an entry. An untranslated entry gets the original's record."""
    # Only the context of a translation has an `original`.
    if context.original and entry.key in context.dictionary.untranslated_keys:
        return bibtex_record(entry, context.original)

    lines = ["@misc{" + _citation_key(entry, context) + ","]
    for name, value in _record_fields(entry, context).items():
        if value:
            lines.append(f"  {name} = {{{value}}},")
    lines.append("}")
    return "\n".join(lines)


def _record_fields(entry: Entry, context: Context) -> dict[str, object]:
    """Return the fields of an entry's record by their names. One that is not known has an empty value."""
    site = context.settings
    original_context = context.original or context
    credit = original_context.dictionary.credit
    changed_at = context.changed_at(entry.key)
    credits_anyone = credit.authors or credit.editors
    authors = credit.authors if credits_anyone else _authors_in(site.author or "")

    return {
        # A second pair of braces keeps BibTeX from changing the title's case.
        "title": "{" + _title_as_latex(entry.name, context.text) + "}",
        "author": " and ".join(_format_name(author) for author in authors),
        "editor": " and ".join(_format_name(editor) for editor in credit.editors),
        "howpublished": as_latex(site.name),
        "year": changed_at.year if changed_at else credit.year,
        "doi": credit.doi,
        "url": addresses.url(addresses.entry(entry.key), site.url) if site.url else None,
    }


def _citation_key(entry: Entry, context: Context) -> str:
    """Return a record's key: "ld-gd" for the entry `gd` of "Little Dictionary", or "ld-gd-de" in German."""
    words_of_site_name = ASCII_WORD.findall(context.settings.name.lower())
    initials = "".join(word[0] for word in words_of_site_name)
    prefix = initials or "term"
    is_translation = context.original is not None
    if is_translation:  # Its key has to differ from the original's, since a paper may cite both.
        return f"{prefix}-{entry.key}-{context.language.tag}"
    return f"{prefix}-{entry.key}"


def _title_as_latex(name: Prose, prose_converter: ProseText) -> str:
    """Return an entry's name as LaTeX. A formula that needs a macro or a package becomes plain text."""
    mathml_by_token_id = prose_converter.formulas(name)
    # The parser wraps the pieces of a name with math in one parent token. A plain name has no such parent.
    wrapped_tokens = name.tokens[0].children
    tokens = wrapped_tokens if wrapped_tokens else name.tokens
    parts = []
    for token in tokens:
        if token.type != "math":
            parts.append(as_latex(token.content))
        elif is_plain_latex(token.content):
            parts.append(f"${token.content}$")
        else:
            formula_as_text = plain_math(mathml_by_token_id[id(token)])
            parts.append(as_latex(formula_as_text))
    return "".join(parts)


def _authors_in(site_author: str) -> tuple[Author, ...]:
    """Return the authors in the site's `author` setting.

    `Ann Aho, Bo Berg and Cy Cho` are three, and `School of Science and Technology` is one.
    """
    if authors := _authors_with_family_name_first(site_author):
        return authors

    names = NAME_SEPARATOR.split(site_author)
    if not all(_looks_like_person(name) for name in names):
        names = [site_author]
    return tuple(Author(name) for name in names if name)


def _authors_with_family_name_first(text: str) -> tuple[Author, ...]:
    """Return the authors in a list of several such as `Aho, Ann and Berg, Bo`, or none for any other text."""
    split_names = [name.split(", ") for name in AND_OR_SEMICOLON.split(text)]
    if len(split_names) > 1 and all(_is_family_and_given_name(parts) for parts in split_names):
        return tuple(Author(family, given) for family, given in split_names)
    return ()


def _is_family_and_given_name(parts: list[str]) -> bool:
    """Return whether the parts between commas are like `["Aho", "Ann"]`, and not two whole names."""
    if len(parts) != 2:
        return False
    family_name, _given_name = parts
    return " " not in family_name


def _looks_like_person(name: str) -> bool:
    """Return whether a name has several words, none of which is "of" or "for"."""
    return " " in name and not WORD_OF_INSTITUTION.search(name)


def _format_name(author: Author) -> str:
    """Return an author's name as BibTeX writes it, such as `van den Berg, Jr., Bo`.

    A name with no given name stands in braces, so that BibTeX does not split it.
    """
    if not author.given:
        parts = (author.particle, author.family, author.suffix)
        whole_name = " ".join(part for part in parts if part)
        return "{" + as_latex(whole_name) + "}"
    family_name = f"{author.particle} {author.family}".strip()
    parts = (family_name, author.suffix, author.given)
    return ", ".join(_format_name_part(part) for part in parts if part)


def _format_name_part(part: str) -> str:
    """Return a part of a name as LaTeX, in braces if BibTeX would split it at a comma or at "and"."""
    latex = as_latex(part)
    if COMMA_OR_AND.search(part):
        return "{" + latex + "}"
    return latex
