"""Converts a glossary term to the fields of an entry."""

import unicodedata
from dataclasses import dataclass, field, replace

from site_gen import addresses
from site_gen.latex.convert import markdown, see_also
from site_gen.latex.convert.converter import Converter, Scope
from site_gen.latex.convert.glossary import Findings, Glossary, LabelTarget
from site_gen.latex.convert.pieces import BREAK, Block, Figure, Piece, PipeTable, code_block, nested
from site_gen.latex.convert.rules import RULES
from site_gen.latex.convert.rules.links import key_of
from site_gen.latex.scan.source import Source, arguments
from site_gen.latex.scan.terms import FORMS, LINK_FIELDS, GlossaryTerm
from site_gen.problems import Problem, Problems
from site_gen.tex.respelling import plain_label

# Fields that are imported, or that only shape the printed glossary.
UNDERSTOOD = {form for form in FORMS.values() if not form.startswith("user")} | {
    *LINK_FIELDS,
    *("type", "nonumberlist", "category", "counter", "sort", "abstract"),
}


# Each of the package's own glossaries has a command that holds its title, and a default for it.
TITLES = {
    "main": ("", ""),
    "acronym": ("acronymname", ""),
    "abbreviations": ("abbreviationsname", "Abbreviations"),
    "symbols": ("glssymbolsgroupname", "Symbols"),
    "numbers": ("glsnumbersgroupname", "Numbers"),
    "index": ("indexname", "Index"),
}


@dataclass(frozen=True)
class ImportedEntry:
    """A converted term, ready to be written as YAML. Its `repr` has all that the YAML is made from."""

    key: str
    term: GlossaryTerm = field(repr=False)
    name: str
    plural: str
    synonyms: list[str]
    sort: str
    topic: str
    abstract: str
    description: str
    see_also: list[str]
    leftovers: dict[str, str]  # The LaTeX of the fields that an entry has no place for.
    findings: Findings = field(repr=False)


def convert(term: GlossaryTerm, glossary: Glossary) -> ImportedEntry:
    """Return the entry that a term converts to."""
    converter = Converter(RULES, glossary, glossary.keys[term.label])
    with converter.within(Scope(in_link=True)):
        name, plural, synonyms = _names(term, converter)
        topic = _topic(term, converter)
        sort = _sort_key(term, name, converter)
    converter.findings.formulas.clear()  # Only the formulas of the entry's prose are numbered and counted.
    abstract = markdown.document(converter.convert_field(term.field("abstract")))

    all_blocks = markdown.blocks(_description(term, converter))
    blocks, see_also_keys = see_also.split(all_blocks)
    linked_keys = dict.fromkeys([*see_also_keys, *_linked(term, converter)])
    related = [key for key in linked_keys if key != converter.key]
    pieces = [*blocks, *converter.findings.footnotes]
    converter.findings.targets = _located(converter, pieces)

    leftovers = {other: value.tex for other, value in term.fields.items() if other not in UNDERSTOOD}
    for other in leftovers:
        message = f"an entry has no field '{other}'; '{term.label}' keeps it as a comment"
        converter.findings.notes.append(Problem(term.fields[other].place, message))
    description = markdown.document(pieces) or markdown.document([name])
    return ImportedEntry(
        converter.key,
        term,
        name,
        plural,
        synonyms,
        sort,
        topic,
        abstract,
        description,
        related,
        leftovers,
        converter.findings,
    )


def as_source(entry: ImportedEntry) -> ImportedEntry:
    """Return the entry with only its LaTeX source as a code block, for when it would not build otherwise."""
    source = markdown.document([code_block(entry.term.source.text)])
    return ImportedEntry(
        key=entry.key,
        term=entry.term,
        name=entry.key,
        plural="",
        synonyms=[],
        sort="",
        topic="",
        abstract="",
        description=source,
        see_also=[],
        leftovers={},
        findings=entry.findings,
    )


def _sort_key(term: GlossaryTerm, name: str, converter: Converter) -> str:
    """Return a term's `sort` as plain text, or an empty string if it only spells the name again."""
    sort = _words(term.field("sort"), converter)
    has_command = "\\" in name
    repeats_name = not has_command and _letters(name).startswith(_letters(sort))
    return "" if repeats_name else sort


def _letters(text: str) -> str:
    """Return only the letters and digits of a text, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _words(source: Source, converter: Converter) -> str:
    """Return a field converted to plain text."""
    return markdown.plain(converter.convert_field(source))


def _names(term: GlossaryTerm, converter: Converter) -> tuple[str, str, list[str]]:
    """Return a term's name, plural and synonyms as plain text."""

    def form(name: str) -> str:
        return _words(term.source.rewritten(term.form(name)), converter)

    name = form("name") or converter.key
    has_plural = term.field("plural") or term.field("shortplural")
    plural = form("plural") if has_plural else ""
    other_forms = [form(each) for each in ("text", "first", "short", "long") if term.field(each)]
    synonyms = []
    for other in dict.fromkeys(other_forms):
        if other and other.casefold() != name.casefold():
            synonyms.append(other)
    return name, plural, synonyms


def _topic(term: GlossaryTerm, converter: Converter) -> str:
    """Return the title of the glossary that a term belongs to, which becomes the entry's topic."""
    document = converter.document
    kind = document.glossary_type(term.field("type"))
    if title := document.topics.get(kind):
        return _words(title, converter)
    command, default_title = TITLES.get(kind, ("", kind))
    if command in document.macros:
        return _words(term.source.rewritten(f"\\{command}"), converter)
    return document.language.acronyms if kind == "acronym" else default_title


def _description(term: GlossaryTerm, converter: Converter) -> list[Piece]:
    """Return the pieces of a term's description, followed by its symbol in parentheses."""
    if not term.is_sound:
        return [code_block(term.source.text.rstrip("%\n"))]
    if not term.field("description") and not term.field("long"):
        message = f"'{term.label}' has no description; its name stands in for one"
        converter.findings.notes.append(Problem(term.source.place, message))
    pieces = converter.convert_field(term.field("description") or term.field("long"))
    if symbol := converter.convert_field(term.field("symbol")):
        pieces += [BREAK, "(", *symbol, ")"]
    return pieces


def _linked(term: GlossaryTerm, converter: Converter) -> list[str]:
    """Return the keys of the entries that a term's `LINK_FIELDS` name, and report the unknown ones."""
    keys = []
    for value in map(term.field, LINK_FIELDS):
        try:
            _, start = arguments(value, 0, "[")  # A word may come first, as in see=[compare]{a, b}.
            labels = value[start:]
            for label in labels.rewritten(labels.word.strip("{}")).split(","):
                if label:
                    keys.append(key_of(converter, label))
        except Problems as failure:
            converter.findings.problems += failure.problems
    return keys


def _located(converter: Converter, pieces: list[Block]) -> dict[str, LabelTarget]:
    """Return the targets of the entry's labels, with the numbers and anchors that its page will have."""
    findings = converter.findings
    anchors = {}
    for position, figure in enumerate(nested(pieces, Figure), 1):
        anchors[id(figure)] = addresses.figure_anchor(position)
    for position, table in enumerate(nested(pieces, PipeTable), 1):
        anchors[id(table)] = addresses.table_anchor(position)
    targets = {}
    for label, target in findings.targets.items():
        if target.kind != "equation":
            block = findings.block_of.get(label)
            targets[label] = replace(target, anchor=anchors.get(id(block), ""))
        elif number := converter.glossary.formulas.number(label, findings.formulas):
            targets[label] = replace(target, number=number, anchor=plain_label(label))
    return targets
