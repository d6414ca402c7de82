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

BETWEEN_NAMES = re.compile(r" *(?:[,;] *(?:and |& )?| and | & ) *")


def bibtex_record(entry: Entry, context: Context) -> str:
    """Return the `@misc` record that cites an entry."""
    if context.original and entry.key in context.dictionary.untranslated:
        return bibtex_record(entry, context.original)
    site = context.settings
    credit = (context.original or context).dictionary.credit
    changed_at = context.changed_at(entry.key)
    authors = credit.authors if credit.authors or credit.editors else _authors_in(site.author or "")
    fields = {
        "title": f"{{{_title(entry.name, context.text)}}}",
        "author": " and ".join(map(_name, authors)),
        "editor": " and ".join(map(_name, credit.editors)),
        "howpublished": as_latex(site.name),
        "year": changed_at.year if changed_at else credit.year,
        "doi": credit.doi,
        "url": site.url and addresses.url(addresses.entry(entry.key), site.url),
    }
    lines = "".join(f"  {field} = {{{value}}},\n" for field, value in fields.items() if value)
    language = f"-{context.language.tag}" if context.original else ""  # A paper may cite both versions.
    initials = "".join(word[0] for word in re.findall("[a-z]+", site.name.lower()))
    return f"@misc{{{initials or 'term'}-{entry.key}{language},\n{lines}}}"


def _title(name: Prose, text: ProseText) -> str:
    """Return an entry's name as LaTeX. A formula that needs a macro or a package becomes plain text."""
    formulas, parts = text.formulas(name), []
    for token in name.tokens[0].children or name.tokens:
        if token.type != "math":
            parts.append(as_latex(token.content))
        elif is_plain_latex(token.content):
            parts.append(f"${token.content}$")
        else:
            parts.append(as_latex(plain_math(formulas[id(token)])))
    return "".join(parts)


def _authors_in(site_author: str) -> tuple[Author, ...]:
    """Return the authors in the site's `author` setting.

    `Ann Aho, Bo Berg and Cy Cho` are three, and `School of Science and Technology` is one.
    """
    # The first form to try is `Aho, Ann and Berg, Bo`.
    name_parts = [name.split(", ") for name in re.split(r" and |; ", site_author)]
    has_family_names_first = all(len(parts) == 2 and " " not in parts[0] for parts in name_parts)
    if len(name_parts) > 1 and has_family_names_first:
        return tuple(Author(family, given) for family, given in name_parts)
    names = BETWEEN_NAMES.split(site_author)
    are_people = all(" " in name and not re.search(r"\b(?:of|for)\b", name) for name in names)
    if not are_people:
        names = [site_author]
    return tuple(Author(name) for name in names if name)


def _name(author: Author) -> str:
    """Return an author's name as BibTeX writes it, with braces around what must not be split."""

    def protected(words: str) -> str:
        would_be_split = re.search(r"(?i),|\band\b", words)
        latex = as_latex(words)
        return f"{{{latex}}}" if would_be_split else latex

    if not author.given:
        whole_name = " ".join(part for part in (author.particle, author.family, author.suffix) if part)
        return f"{{{as_latex(whole_name)}}}"
    family = f"{author.particle} {author.family}".strip()
    return ", ".join(protected(part) for part in (family, author.suffix, author.given) if part)
