"""The list of symbols: the tables below a heading such as "Notation", and the items of `nomencl`."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Scope
from site_gen.latex.convert.glossary import Findings, Glossary
from site_gen.latex.convert.rules import RULES
from site_gen.latex.scan.document import HEADINGS, LatexDocument
from site_gen.latex.scan.folders import read_source
from site_gen.latex.scan.source import Source, arguments, calls, substitute
from site_gen.problems import Problem, Problems

# The environments that can hold the list, each with its signature.
FORMULAS = {**dict.fromkeys(["align", "flalign", "eqnarray"], ""), "alignat": "{", "array": "[{"}
LISTS = dict.fromkeys(["description", "itemize"], "[")
TABLES = {
    **dict.fromkeys(["tabular", "longtable", "supertabular", "xtabular"], "[{"),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "xltabular"], "{[{"),
    **FORMULAS,
    **{f"{name}*": signature for name, signature in FORMULAS.items()},
    **LISTS,
}
TABLE = rf"\\begin\{{(?P<table>{'|'.join(map(re.escape, TABLES))})\}}"
PART = re.compile(
    rf"{TABLE}(?P<body>.*?)\\end\{{(?P=table)\}}"
    rf"|\\(?P<command>{'|'.join(HEADINGS)}|input|include|nomenclature)\b|\\print|\\end\{{document\}}",
    re.S,
)
RULING = {
    **dict.fromkeys(["nonumber", "notag", "hline", "endhead", "endfirsthead", "endfoot", "endlastfoot"], ""),
    **dict.fromkeys(["toprule", "midrule", "bottomrule", "addlinespace"], "["),
    **dict.fromkeys(["cline", "cmidrule", "label", "caption"], "*[({"),
}
BOXES = {**dict.fromkeys(["mbox", "text", "textrm", "textnormal"], "{"), "parbox": "[[[{{"}
BLANK = re.compile(r"(?:\\q?quad|\\[,;: ]|[\s~%])*")

Row = tuple[Source, Source, Source]  # A topic, a symbol and its meaning.


@dataclass(frozen=True)
class ImportedSymbol:
    """One converted row of the list of symbols."""

    topic: str
    symbol: str
    meaning: str
    findings: Findings
    row: Row


def rows(document: LatexDocument, problems: list[Problem]) -> list[Row]:
    """Return the rows of all the document's lists of symbols."""
    found: dict[Source, Row] = {}  # A list within another list is met twice, and counts once.
    for listing in document.symbol_lists:
        try:
            for row in _rows(listing, listing.rewritten("Nomenclature"), document, problems):
                _, _, meaning = row
                found.setdefault(meaning, row)
        except Problems as failure:
            problems += failure.problems
    return list(found.values())


def convert(row: Row, glossary: Glossary) -> ImportedSymbol:
    """Return the symbol that a row converts to."""
    topic_cell, symbol_cell, meaning_cell = row
    converter = Converter(RULES, glossary, key="")
    with converter.within(Scope(in_link=True)):
        topic = markdown.plain(converter.convert_field(topic_cell)) or "?"
        symbol = markdown.plain(converter.convert_field(symbol_cell)) or "?"
    pieces = converter.convert_field(meaning_cell)
    for place in converter.findings.artwork.values():
        converter.report(place, "a picture in the list of symbols stays as source")
    width = markdown.WIDTH - 6  # A meaning is indented further in its file than a description is.
    meaning = markdown.document([*pieces, *converter.findings.footnotes], width)
    return ImportedSymbol(topic, symbol, meaning or "?", converter.findings, row)


def _rows(source: Source, topic: Source, document: LatexDocument, problems: list[Problem]) -> Iterator[Row]:
    """Yield each row of symbols up to the end of the section that the source starts with."""
    level = None  # This becomes the depth of the heading that opens the list, once that is met.
    is_empty = True
    for part in PART.finditer(source.text):
        if part["table"]:
            is_empty = False
            body = source[part.start("body") : part.end("body")]
            topic = yield from _table_rows(part["table"], body, topic, problems)
        elif part["command"] in HEADINGS:
            (_, _, title), end = arguments(source, part.end(), "*[{")
            depth = HEADINGS.index(part["command"])
            if level is None:
                level = depth
            elif _ends_list(depth, level, source, end):
                break
            topic = title
        elif part["command"] == "nomenclature":
            (_, symbol, meaning), _ = arguments(source, part.end(), "[{{")
            is_empty = False
            yield topic, symbol, meaning
        elif part["command"] in ("input", "include") and is_empty:  # The list is in the included file.
            (name,), _ = arguments(source, part.end(), "{")
            file = document.folders.find_inside(name, [".tex"])
            yield from _rows(read_source(file, document.encoding), topic, document, problems)
            return
        else:
            return
    if is_empty and level is not None:
        problems.append(
            Problem(source.place, "this list has no table of symbols and meanings; it is left out")
        )


def _ends_list(depth: int, level: int, source: Source, end: int) -> bool:
    """Return whether a heading that ends at the offset `end` starts another section than the list's."""
    if depth != level:
        return depth < level
    # A list in a file of its own may head its topics as it heads itself.
    has_own_file = r"\end{document}" not in source.text
    heads_topic = has_own_file and re.match(TABLE, source[end:].tex)
    return not heads_topic


def _table_rows(
    kind: str, body: Source, topic: Source, problems: list[Problem]
) -> Generator[Row, None, Source]:
    """Yield the rows of one table, and return the topic that holds at its end."""
    for first, *others in _cells(kind, body):
        if others:
            meaning = "; ".join(cell.text.strip() for cell in others)
            yield topic, first, others[0].rewritten(meaning)
        elif first.tex.startswith(r"\multicolumn"):
            topic = first
        else:
            problems.append(Problem(first.place, "this row is no symbol with its meaning; it is left out"))
    return topic


def _cells(kind: str, body: Source) -> Iterator[list[Source]]:
    """Yield the non-blank cells of each row of a table or list, as text-mode LaTeX. The header is skipped."""
    _, end_of_options = arguments(body, 0, TABLES[kind])
    body = body[end_of_options:]
    marked_head = re.match(r".*\\end(?:first)?head", body.text, re.S)
    if marked_head:
        body = body[marked_head.end() :]
    is_list = kind in LISTS
    may_be_head = not is_list and not marked_head
    for row in _split(body, r"\item" if is_list else r"\\"):
        (_, label), start = arguments(row, 0, "*[")
        rest = substitute(row[start:], RULING, lambda _: "")
        all_cells = [label, rest] if is_list else _split(rest, "&")
        cells = [_left_stripped(cell) for cell in all_cells if not BLANK.fullmatch(cell.text)]
        if not cells:
            continue
        if kind.rstrip("*") in FORMULAS:
            yield _as_text(cells)
        elif not (may_be_head and _is_head(cells)):
            yield cells
        may_be_head = False


def _left_stripped(source: Source) -> Source:
    indent = len(source.text) - len(source.text.lstrip())
    return source[indent:]


def _is_head(cells: list[Source]) -> bool:
    """Return whether a row looks like a header, because its first cell is a word rather than a symbol."""
    if len(cells) < 2:
        return False
    formatted_word = r"(?:\\text\w+|\\bf\w*|[\s{}])*\w{4,}[\s{}]*"
    return bool(re.fullmatch(formatted_word, cells[0].text))


def _as_text(cells: list[Source]) -> list[Source]:
    """Return a row of a math environment as a symbol in dollar signs and its meaning.

    The meaning is the text box that fills the last cell. If the row has another shape, return the last cell
    alone.
    """
    *symbol_cells, last = cells
    box = next(calls(last, BOXES), None)
    if not symbol_cells or not box:
        return [last]
    around_box = last.text[: box.start] + last.text[box.end :]
    if not BLANK.fullmatch(around_box):
        return [last]
    tex = " ".join(cell.tex for cell in symbol_cells)
    symbol = symbol_cells[0].rewritten(f"${tex}$")
    meaning = box.args[-1]
    return [symbol, meaning]


def _split(source: Source, separator: str) -> list[Source]:
    """Return the parts between the separators that are outside all braces and environments."""
    parts, start, depth = [], 0, 0
    for token in re.finditer(r"\\[a-zA-Z]+|\\.|[{}&]", source.text):
        if token[0] in ("{", r"\begin"):
            depth += 1
        elif token[0] in ("}", r"\end"):
            depth -= 1
        if token[0] == separator and not depth:
            parts.append(source[start : token.start()])
            start = token.end()
    return [*parts, source[start:]]
