"""Converts a glossary term to the fields of an entry."""

import unicodedata
from dataclasses import dataclass, field, replace

from site_gen import addresses
from site_gen.latex.convert import markdown, see_also
from site_gen.latex.convert.converter import Converter, Scope
from site_gen.latex.convert.glossary import Findings, Glossary, LabelTarget
from site_gen.latex.convert.pieces import (
    PARAGRAPH_BREAK,
    Block,
    Figure,
    Piece,
    PipeTable,
    code_block,
    find_nested,
)
from site_gen.latex.convert.rules import RULES
from site_gen.latex.convert.rules.links import linked_entry_key
from site_gen.latex.scan.source import Source, arguments
from site_gen.latex.scan.terms import FORM_BY_COMMAND, LINK_FIELDS, GlossaryTerm
from site_gen.problems import Place, Problem, Problems
from site_gen.tex.respelling import plain_label

# Fields that are imported, or that only shape the printed glossary.
KNOWN_FIELDS = {form for form in FORM_BY_COMMAND.values() if not form.startswith("user")} | {
    *LINK_FIELDS,
    *("type", "nonumberlist", "category", "counter", "sort", "abstract"),
}


# Each of the package's own glossaries has a command that holds its title, and a default for it.
TITLE_COMMAND_AND_DEFAULT = {
    "main": ("", ""),
    "acronym": ("acronymname", ""),
    "abbreviations": ("abbreviationsname", "Abbreviations"),
    "symbols": ("glssymbolsgroupname", "Symbols"),
    "numbers": ("glsnumbersgroupname", "Numbers"),
    "index": ("indexname", "Index"),
}
# A link inside another link becomes plain words, so this scope also serves fields that can hold no links.
LINKS_AS_PLAIN_WORDS = Scope(in_link=True)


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
    unknown_fields: dict[str, str]  # The LaTeX of the fields that an entry has no place for.
    findings: Findings = field(repr=False)


def convert(term: GlossaryTerm, glossary: Glossary) -> ImportedEntry:
    """Return the entry that a term converts to."""
    converter = Converter(RULES, glossary, glossary.keys[term.label])
    with converter.in_scope(LINKS_AS_PLAIN_WORDS):
        name, plural, synonyms = _names(term, converter)
        topic = _topic(term, converter)
        sort_key = _sort_key(term, name, converter)
    # The formulas of the fields above are dropped, since only those of the prose are numbered and counted.
    converter.findings.formulas.clear()

    abstract = markdown.to_document(converter.convert_field(term.field("abstract")))
    description, related_keys = _description_and_related_keys(term, converter)
    if not description:
        description = markdown.to_document([name])

    return ImportedEntry(
        key=converter.key,
        term=term,
        name=name,
        plural=plural,
        synonyms=synonyms,
        sort=sort_key,
        topic=topic,
        abstract=abstract,
        description=description,
        see_also=related_keys,
        unknown_fields=_collect_unknown_fields(term, converter),
        findings=converter.findings,
    )


def _description_and_related_keys(term: GlossaryTerm, converter: Converter) -> tuple[str, list[str]]:
    """Return a term's description as Markdown, and the keys for the entry's `see_also`.

    The targets of the description's labels are stored in the converter's findings.
    """
    all_blocks = markdown.to_blocks(_description(term, converter))
    blocks, keys_in_description = see_also.split(all_blocks)
    unique_keys = dict.fromkeys(keys_in_description + _keys_in_link_fields(term, converter))
    related_keys = [key for key in unique_keys if key != converter.key]

    blocks_and_footnotes = [*blocks, *converter.findings.footnotes]
    converter.findings.targets = _targets_on_page(converter, blocks_and_footnotes)
    return markdown.to_document(blocks_and_footnotes), related_keys


def _collect_unknown_fields(term: GlossaryTerm, converter: Converter) -> dict[str, str]:
    """Return the LaTeX of the fields that an entry has no place for, by name, and add a note for each."""
    unknown_fields = {}
    for field_name, value in term.fields.items():
        if field_name not in KNOWN_FIELDS:
            unknown_fields[field_name] = value.text_without_comments
            message = f"an entry has no field '{field_name}'; '{term.label}' keeps it as a comment"
            converter.findings.notes.append(Problem(value.place, message))
    return unknown_fields


def with_latex_as_description(entry: ImportedEntry) -> ImportedEntry:
    """Return the entry with only its LaTeX source as a code block, for when it would not build otherwise."""
    latex_block = code_block(entry.term.source.text)
    return ImportedEntry(
        key=entry.key,
        term=entry.term,
        name=entry.key,
        plural="",
        synonyms=[],
        sort="",
        topic="",
        abstract="",
        description=markdown.to_document([latex_block]),
        see_also=[],
        unknown_fields={},
        findings=entry.findings,
    )


def _sort_key(term: GlossaryTerm, name: str, converter: Converter) -> str:
    """Return a term's `sort` as plain text, or "" if it only repeats the name or the start of the name."""
    sort_key = _to_plain_text(term.field("sort"), converter)
    name_has_command = "\\" in name
    if name_has_command:  # The name $\alpha$ is shown as a symbol, so the sort key "alpha" is no repetition.
        return sort_key
    repeats_name = _letters_and_digits(name).startswith(_letters_and_digits(sort_key))
    return "" if repeats_name else sort_key


def _letters_and_digits(text: str) -> str:
    """Return only the letters and digits of a text, without case or accents."""
    # NFKD makes each accent a character of its own, which is not alphanumeric.
    decomposed_text = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in decomposed_text if char.isalnum())


def _to_plain_text(source: Source, converter: Converter) -> str:
    """Return a field converted to plain text."""
    return markdown.to_plain_text(converter.convert_field(source))


def _names(term: GlossaryTerm, converter: Converter) -> tuple[str, str, list[str]]:
    """Return a term's name, plural and synonyms as plain text."""
    name = _form_as_text(term, "name", converter) or converter.key
    has_plural = term.field("plural") or term.field("shortplural")
    plural = _form_as_text(term, "plural", converter) if has_plural else ""

    synonyms = []
    for field_name in ("text", "first", "short", "long"):  # These fields hold a term's other printed forms.
        if not term.field(field_name):
            continue
        synonym = _form_as_text(term, field_name, converter)
        repeats_name = synonym.casefold() == name.casefold()
        if synonym and not repeats_name and synonym not in synonyms:
            synonyms.append(synonym)
    return name, plural, synonyms


def _form_as_text(term: GlossaryTerm, field_name: str, converter: Converter) -> str:
    """Return a field such as "plural" as plain text, or LaTeX's default for it if the term lacks it."""
    latex = term.form(field_name)
    return _to_plain_text(Source(latex, term.source.place), converter)


def _topic(term: GlossaryTerm, converter: Converter) -> str:
    """Return the title of the glossary that a term belongs to, which becomes the entry's topic."""
    document = converter.document
    glossary_type = document.glossary_type(term.field("type"))
    declared_title = document.topics.get(glossary_type)
    if declared_title:
        return _to_plain_text(declared_title, converter)
    if glossary_type in TITLE_COMMAND_AND_DEFAULT:
        return _predefined_glossary_title(glossary_type, term.source.place, converter)
    return glossary_type


def _predefined_glossary_title(glossary_type: str, place: Place, converter: Converter) -> str:
    """Return the title of a glossary that LaTeX predefines, such as the list of acronyms."""
    document = converter.document
    title_command, default_title = TITLE_COMMAND_AND_DEFAULT[glossary_type]
    if title_command in document.macros:  # The authors have redefined a command such as \acronymname.
        return _to_plain_text(Source(f"\\{title_command}", place), converter)
    if glossary_type == "acronym":  # Only this default title depends on the language.
        return document.language.acronyms
    return default_title


def _description(term: GlossaryTerm, converter: Converter) -> list[Piece]:
    """Return the pieces of a term's description, followed by its symbol in parentheses.

    If the term's definition is malformed, return its LaTeX as a code block.
    """
    if not term.is_sound:
        # A malformed definition runs up to the next one, so it may end in blank lines and the % of comments.
        return [code_block(term.source.text.rstrip("%\n"))]

    description = term.field("description") or term.field("long")
    if not description:  # The function `convert` puts the term's name in place of an empty description.
        message = f"'{term.label}' has no description; its name stands in for one"
        converter.findings.notes.append(Problem(term.source.place, message))
    pieces = converter.convert_field(description)
    symbol_pieces = converter.convert_field(term.field("symbol"))
    if symbol_pieces:
        pieces += [PARAGRAPH_BREAK, "(", *symbol_pieces, ")"]
    return pieces


def _keys_in_link_fields(term: GlossaryTerm, converter: Converter) -> list[str]:
    """Return the keys of the entries that a term's `LINK_FIELDS` name, and report the unknown ones."""
    keys = []
    for field_name in LINK_FIELDS:
        try:
            for label in _labels_in(term.field(field_name)):
                keys.append(linked_entry_key(converter, label))
        except Problems as failure:
            converter.findings.problems += failure.problems
    return keys


def _labels_in(link_field: Source) -> list[Source]:
    """Return the labels in the value of a field such as `see`: `[compare]{a, b}` gives `a` and `b`."""
    label_list = _without_optional_argument(link_field)
    text_without_braces = label_list.collapsed_text.strip("{}")
    labels = Source(text_without_braces, label_list.place).split(",")
    return [label for label in labels if label]


def _without_optional_argument(source: Source) -> Source:
    """Return a source without the argument in square brackets that it may start with."""
    _optional_argument, end = arguments(source, start=0, signature="[")
    return source[end:]


def _targets_on_page(converter: Converter, blocks: list[Block]) -> dict[str, LabelTarget]:
    """Return the targets of the entry's labels, with the numbers and anchors that its page will have."""
    anchor_by_block_id = _anchors_by_block_id(blocks)
    findings = converter.findings
    targets = {}
    for label, target in findings.targets.items():
        if target.kind == "equation":
            number = converter.glossary.formulas.equation_number(label, findings.formulas)
            if number:  # A reference cannot point to an equation that the page does not number.
                targets[label] = replace(target, number=number, anchor=plain_label(label))
        elif label in findings.block_by_label:
            figure_or_table = findings.block_by_label[label]
            anchor = anchor_by_block_id.get(id(figure_or_table), "")
            targets[label] = replace(target, anchor=anchor)
        else:  # The label marks something that has no anchor on the page.
            targets[label] = replace(target, anchor="")
    return targets


def _anchors_by_block_id(blocks: list[Block]) -> dict[int, str]:
    """Return the anchor of each figure and table, keyed by its `id()`, since two of them may be equal."""
    anchors = {}
    for position, figure in enumerate(find_nested(blocks, Figure), start=1):
        anchors[id(figure)] = addresses.figure_anchor(position)
    for position, table in enumerate(find_nested(blocks, PipeTable), start=1):
        anchors[id(table)] = addresses.table_anchor(position)
    return anchors
