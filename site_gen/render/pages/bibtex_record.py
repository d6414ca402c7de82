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
    site, credit = context.settings, (context.original or context).dictionary.credit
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
    turned = [name.split(", ") for name in re.split(r" and |; ", site_author)]
    if len(turned) > 1 and all(len(name) == 2 and " " not in name[0] for name in turned):
        return tuple(Author(family, given) for family, given in turned)
    names = BETWEEN_NAMES.split(site_author)
    are_people = all(" " in name and not re.search(r"\b(?:of|for)\b", name) for name in names)
    return tuple(map(Author, filter(None, names if are_people else [site_author])))


def _name(author: Author) -> str:
    """Return an author's name as BibTeX writes it, with braces around what must not be split."""

    def part(words: str) -> str:
        return f"{{{as_latex(words)}}}" if re.search(r"(?i),|\band\b", words) else as_latex(words)

    if not author.given:
        return f"{{{as_latex(' '.join(filter(None, [author.particle, author.family, author.suffix])))}}}"
    family = f"{author.particle} {author.family}".strip()
    return ", ".join(map(part, filter(None, [family, author.suffix, author.given])))
