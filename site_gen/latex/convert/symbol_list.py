"""The list of symbols: the tables below a heading such as "Notation", and the items of `nomencl`."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Scope
from site_gen.latex.convert.glossary import Findings, Glossary
from site_gen.latex.convert.rules import RULES
from site_gen.latex.scan.document import HEADINGS, LatexDocument
from site_gen.latex.scan.folders import read_source
from site_gen.latex.scan.source import Source, arguments, calls, substitute
from site_gen.problems import Problem, Problems

# The environments that can hold the list, each with its signature.
MATH_ENVIRONMENTS = {**dict.fromkeys(["align", "flalign", "eqnarray"], ""), "alignat": "{", "array": "[{"}
LIST_ENVIRONMENTS = dict.fromkeys(["description", "itemize"], "[")
TABLE_ENVIRONMENTS = {
    **dict.fromkeys(["tabular", "longtable", "supertabular", "xtabular"], "[{"),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "xltabular"], "{[{"),
    **MATH_ENVIRONMENTS,
    **{f"{name}*": signature for name, signature in MATH_ENVIRONMENTS.items()},
    **LIST_ENVIRONMENTS,
}
TABLE_START = rf"\\begin\{{(?P<table>{'|'.join(map(re.escape, TABLE_ENVIRONMENTS))})\}}"
# This matches a whole table, a heading, `\input` or `\nomenclature`, or what ends a list, such as
# `\printindex`.
TABLE_OR_COMMAND = re.compile(
    rf"{TABLE_START}(?P<body>.*?)\\end\{{(?P=table)\}}"
    rf"|\\(?P<command>{'|'.join(HEADINGS)}|input|include|nomenclature)\b|\\print|\\end\{{document\}}",
    re.S,
)
LAYOUT_COMMANDS = {
    **dict.fromkeys(["nonumber", "notag", "hline", "endhead", "endfirsthead", "endfoot", "endlastfoot"], ""),
    **dict.fromkeys(["toprule", "midrule", "bottomrule", "addlinespace"], "["),
    **dict.fromkeys(["cline", "cmidrule", "label", "caption"], "*[({"),
}
TEXT_BOXES = {**dict.fromkeys(["mbox", "text", "textrm", "textnormal"], "{"), "parbox": "[[[{{"}
BLANK = re.compile(r"(?:\\q?quad|\\[,;: ]|[\s~%])*")  # This matches only spacing, such as `\quad ~`.
# This matches all up to the last `\endhead` or `\endfirsthead`, which ends the header of a longtable.
LONGTABLE_HEADER = re.compile(r".*\\end(?:first)?head", re.S)
# This matches a word of four letters or more, such as `Symbol` or `\textbf{Symbol}`.
FORMATTED_WORD = re.compile(r"(?:\\text\w+|\\bf\w*|[\s{}])*\w{4,}[\s{}]*")
TABLE_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|[{}&]")  # This matches `\item`, `\\`, a brace or `&`.
MEANING_WIDTH = markdown.WIDTH - 6  # A meaning is indented further in its file than a description is.


class SymbolRow(NamedTuple):
    """The LaTeX of one symbol and its meaning, and of the heading that they stand under."""

    topic: Source
    symbol: Source
    meaning: Source


@dataclass(frozen=True)
class ImportedSymbol:
    """One converted row of the list of symbols."""

    topic: str
    symbol: str
    meaning: str
    findings: Findings
    row: SymbolRow


def find_rows(document: LatexDocument, problems: list[Problem]) -> list[SymbolRow]:
    """Return the rows of all the document's lists of symbols."""
    # A list within another list is met twice. Its rows count once, since a source includes its place.
    row_by_meaning: dict[Source, SymbolRow] = {}
    for symbol_list in document.symbol_lists:
        default_topic = symbol_list.rewritten("Nomenclature")
        try:
            for row in _section_rows(symbol_list, default_topic, document, problems):
                row_by_meaning.setdefault(row.meaning, row)
        except Problems as failure:
            problems += failure.problems
    return list(row_by_meaning.values())


def convert(row: SymbolRow, glossary: Glossary) -> ImportedSymbol:
    """Return the symbol that a row converts to. A part that prints nothing becomes a question mark."""
    converter = Converter(RULES, glossary, key="")
    with converter.in_scope(Scope(in_link=True)):  # These cells are plain text, so links become words.
        topic = markdown.to_plain_text(converter.convert_field(row.topic))
        symbol = markdown.to_plain_text(converter.convert_field(row.symbol))

    meaning_pieces = converter.convert_field(row.meaning)
    for place in converter.findings.artwork.values():
        converter.report(place, "a picture in the list of symbols stays as source")
    meaning = markdown.to_document([*meaning_pieces, *converter.findings.footnotes], MEANING_WIDTH)
    return ImportedSymbol(topic or "?", symbol or "?", meaning or "?", converter.findings, row)


def _section_rows(
    source: Source, topic: Source, document: LatexDocument, problems: list[Problem]
) -> Iterator[SymbolRow]:
    """Yield each row of symbols up to the end of the section that the source starts with.

    The rows have the given `topic` until a heading sets another.
    """
    list_depth = None  # This becomes the depth of the heading that opens the list, once that is met.
    has_content = False
    for match in TABLE_OR_COMMAND.finditer(source.text):
        command = match["command"]
        if match["table"]:
            has_content = True
            body = source[match.start("body") : match.end("body")]
            topic = yield from _table_rows(match["table"], body, topic, problems)
        elif command in HEADINGS:
            (_star, _short_title, title), heading_end = arguments(source, match.end(), "*[{")
            heading_depth = HEADINGS.index(command)
            if list_depth is None:
                list_depth = heading_depth
            elif _ends_list(heading_depth, list_depth, source, heading_end):
                break
            topic = title
        elif command == "nomenclature":
            (_sort_prefix, symbol, meaning), _ = arguments(source, match.end(), "[{{")
            has_content = True
            yield SymbolRow(topic, symbol, meaning)
        elif command in ("input", "include") and not has_content:  # The list is in the included file.
            (file_name,), _ = arguments(source, match.end(), "{")
            file = document.folders.find_inside(file_name, [".tex"])
            yield from _section_rows(read_source(file, document.encoding), topic, document, problems)
            return
        else:  # Another part of the book begins, or the book ends.
            return

    if list_depth is not None and not has_content:
        message = "this list has no table of symbols and meanings; it is left out"
        problems.append(Problem(source.place, message))


def _ends_list(heading_depth: int, list_depth: int, source: Source, heading_end: int) -> bool:
    """Return whether a heading, which ends at the offset `heading_end`, starts a section after the list.

    `list_depth` is the depth of the list's own heading. A subsection is deeper than a section.
    """
    if heading_depth != list_depth:
        return heading_depth < list_depth
    # A list in a file of its own may head its topics as it heads itself.
    has_own_file = r"\end{document}" not in source.text
    if not has_own_file:
        return True
    is_followed_by_table = re.match(TABLE_START, source[heading_end:].tex)
    return not is_followed_by_table


def _table_rows(
    environment: str, body: Source, topic: Source, problems: list[Problem]
) -> Generator[SymbolRow, None, Source]:
    """Yield the rows of one table, and return the topic that holds at its end."""
    for first_cell, *meaning_cells in _cells_of_rows(environment, body):
        if meaning_cells:
            meaning_text = "; ".join(cell.text.strip() for cell in meaning_cells)
            meaning = Source(meaning_text, meaning_cells[0].place)
            yield SymbolRow(topic, first_cell, meaning)
        elif first_cell.tex.startswith(r"\multicolumn"):  # A cell that spans its row is a heading.
            topic = first_cell
        else:
            message = "this row is no symbol with its meaning; it is left out"
            problems.append(Problem(first_cell.place, message))
    return topic


def _cells_of_rows(environment: str, body: Source) -> Iterator[list[Source]]:
    """Yield the non-blank cells of each row of a table or list, as text-mode LaTeX. The header is skipped."""
    _, end_of_options = arguments(body, 0, TABLE_ENVIRONMENTS[environment])
    body = body[end_of_options:]
    longtable_header = LONGTABLE_HEADER.match(body.text)
    if longtable_header:
        body = body[longtable_header.end() :]

    is_list = environment in LIST_ENVIRONMENTS
    is_math = environment.rstrip("*") in MATH_ENVIRONMENTS
    row_separator = r"\item" if is_list else r"\\"
    # Only the first row of a text table can be a header, unless a longtable has marked its own.
    may_be_header = not is_list and not is_math and not longtable_header
    for row in _split_at_top_level(body, row_separator):
        cells = _nonblank_cells(row, is_list_item=is_list)
        if not cells:
            continue
        is_header = may_be_header and _looks_like_header(cells)
        if is_math:
            yield _math_row_as_text(cells)
        elif not is_header:
            yield cells
        may_be_header = False


def _nonblank_cells(row: Source, *, is_list_item: bool) -> list[Source]:
    """Return the cells of a table's row, or the label and text of a list item, without layout commands."""
    # A row starts with the arguments of its separator, as in \item[label] or \\*[2pt].
    (_star, item_label), content_start = arguments(row, 0, "*[")
    content = substitute(row[content_start:], LAYOUT_COMMANDS, lambda _: "")
    if is_list_item:
        cells = [item_label, content]
    else:
        cells = _split_at_top_level(content, "&")
    return [_strip_left(cell) for cell in cells if not BLANK.fullmatch(cell.text)]


def _strip_left(source: Source) -> Source:
    """Return a source without its leading whitespace, so that its place is the line of its first word."""
    whitespace_length = len(source.text) - len(source.text.lstrip())
    return source[whitespace_length:]


def _looks_like_header(cells: list[Source]) -> bool:
    """Return whether a row looks like a header, because its first cell is a word rather than a symbol."""
    if len(cells) < 2:
        return False
    return bool(FORMATTED_WORD.fullmatch(cells[0].text))


def _math_row_as_text(cells: list[Source]) -> list[Source]:
    r"""Return a row of a math environment as a symbol in dollar signs and its meaning.

    The cells `x` and `\text{a point}` give `$x$` and `a point`. If no text box fills the last cell, or there
    is no other cell, return the last cell alone.
    """
    *symbol_cells, last_cell = cells
    first_box = next(calls(last_cell, TEXT_BOXES), None)
    if not symbol_cells or not first_box:
        return [last_cell]
    text_around_box = last_cell.text[: first_box.start] + last_cell.text[first_box.end :]
    if not BLANK.fullmatch(text_around_box):
        return [last_cell]

    symbol_tex = " ".join(cell.tex for cell in symbol_cells)
    symbol = symbol_cells[0].rewritten(f"${symbol_tex}$")
    meaning = first_box.args[-1]
    return [symbol, meaning]


def _split_at_top_level(source: Source, separator: str) -> list[Source]:
    """Return the parts between the separators that are outside all braces and environments."""
    parts = []
    part_start = 0
    depth = 0
    for match in TABLE_TOKEN.finditer(source.text):
        token = match[0]
        if token in ("{", r"\begin"):
            depth += 1
        elif token in ("}", r"\end"):
            depth -= 1
        if token == separator and depth == 0:
            parts.append(source[part_start : match.start()])
            part_start = match.end()
    parts.append(source[part_start:])
    return parts
