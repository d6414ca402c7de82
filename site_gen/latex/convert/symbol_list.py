"""The list of symbols: the tables below a heading such as "Notation", and the items of `nomencl`."""

import re
from collections.abc import Iterator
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


class _ListHeading(NamedTuple):
    """A heading that opens a list of symbols, names a topic in it, or follows it."""

    title: Source
    depth: int  # A subsection is deeper than a section.
    end: int  # The offset after the heading.


def find_rows(document: LatexDocument, problems: list[Problem]) -> list[SymbolRow]:
    """Return the rows of all the document's lists of symbols."""
    # The rows of a list that lies within another list are found twice. A repeated row is recognized by its
    # meaning, which is a `Source` and thus includes the file and line.
    row_by_meaning: dict[Source, SymbolRow] = {}
    for symbol_list in document.symbol_lists:
        default_topic = Source("Nomenclature", symbol_list.place)
        try:
            for row in _SymbolListReader(symbol_list, default_topic, document, problems).rows():
                row_by_meaning.setdefault(row.meaning, row)
        except Problems as failure:
            problems += failure.problems
    return list(row_by_meaning.values())


def convert(row: SymbolRow, glossary: Glossary) -> ImportedSymbol:
    """Return the symbol that a row converts to. A part that prints nothing becomes a question mark."""
    converter = Converter(RULES, glossary, key="")  # A symbol belongs to no entry, so there is no key.
    with converter.in_scope(Scope(in_link=True)):  # These cells are plain text, so links become words.
        topic = markdown.to_plain_text(converter.convert_field(row.topic))
        symbol = markdown.to_plain_text(converter.convert_field(row.symbol))

    meaning_pieces = converter.convert_field(row.meaning)
    picture_places = converter.findings.place_by_picture.values()
    for place in picture_places:
        converter.report(place, "a picture in the list of symbols stays as source")
    meaning = markdown.to_document([*meaning_pieces, *converter.findings.footnotes], MEANING_WIDTH)
    return ImportedSymbol(topic or "?", symbol or "?", meaning or "?", converter.findings, row)


@dataclass
class _SymbolListReader:
    """Reads one list of symbols, from the start of its source to the end of that section."""

    source: Source
    topic: Source  # The next row gets this topic. Each heading replaces it.
    document: LatexDocument
    problems: list[Problem]
    list_heading: _ListHeading | None = None  # The first heading is the list's own, such as "Notation".
    has_found_symbols: bool = False

    def rows(self) -> Iterator[SymbolRow]:
        """Yield each row of the list."""
        for match in TABLE_OR_COMMAND.finditer(self.source.text):
            command = match["command"]
            if match["table"]:
                self.has_found_symbols = True
                body = self.source[match.start("body") : match.end("body")]
                yield from self._table_rows(match["table"], body)
            elif command == "nomenclature":
                self.has_found_symbols = True
                yield self._nomenclature_row(arguments_start=match.end())
            elif command in HEADINGS:
                heading = _read_heading(self.source, command, arguments_start=match.end())
                if self.list_heading is None:  # The first heading is the list's own, such as "Notation".
                    self.list_heading = heading
                elif _ends_list(heading, self.list_heading, self.source):
                    break
                self.topic = heading.title
            else:
                # Any other command ends the list in this file. The list is not reported as empty then, since
                # a command such as \input or \printnomenclature may supply its symbols.
                if command in ("input", "include") and not self.has_found_symbols:
                    yield from self._rows_of_included_file(arguments_start=match.end())
                return
        self._report_if_empty()

    def _table_rows(self, environment: str, body: Source) -> Iterator[SymbolRow]:
        """Yield the rows of one table, and take a new topic from each heading in it."""
        for first_cell, *meaning_cells in _cells_of_rows(environment, body):
            if meaning_cells:
                meaning_text = "; ".join(cell.text.strip() for cell in meaning_cells)
                meaning = Source(meaning_text, meaning_cells[0].place)
                yield SymbolRow(self.topic, first_cell, meaning)
            elif first_cell.text_without_comments.startswith(r"\multicolumn"):
                # A single cell that spans its row is the heading of the rows below.
                self.topic = first_cell
            else:
                message = "this row is no symbol with its meaning; it is left out"
                self.problems.append(Problem(first_cell.place, message))

    def _nomenclature_row(self, arguments_start: int) -> SymbolRow:
        r"""Return the row for a `\nomenclature[sort prefix]{symbol}{meaning}`."""
        (_sort_prefix, symbol, meaning), _end = arguments(self.source, arguments_start, signature="[{{")
        return SymbolRow(self.topic, symbol, meaning)

    def _rows_of_included_file(self, arguments_start: int) -> Iterator[SymbolRow]:
        r"""Return the rows of the list in the file that an `\input` or `\include` names."""
        included_source = _read_included_file(self.source, arguments_start, self.document)
        return _SymbolListReader(included_source, self.topic, self.document, self.problems).rows()

    def _report_if_empty(self) -> None:
        """Report a list that has a heading but no symbols."""
        if self.list_heading and not self.has_found_symbols:
            message = "this list has no table of symbols and meanings; it is left out"
            self.problems.append(Problem(self.source.place, message))


def _read_heading(source: Source, command: str, arguments_start: int) -> _ListHeading:
    r"""Return the heading that a command such as `\section` makes."""
    (_star, _short_title, title), end = arguments(source, arguments_start, signature="*[{")
    return _ListHeading(title, depth=HEADINGS.index(command), end=end)


def _read_included_file(source: Source, arguments_start: int, document: LatexDocument) -> Source:
    r"""Return the content of the file that an `\input` or `\include` names."""
    (file_name,), _end = arguments(source, arguments_start, signature="{")
    file = document.folders.find_inside(file_name, [".tex"])
    return read_source(file, document.encoding)


def _ends_list(heading: _ListHeading, list_heading: _ListHeading, source: Source) -> bool:
    """Return whether a heading starts a section after the list, rather than a topic within it."""
    if heading.depth > list_heading.depth:
        return False
    if heading.depth < list_heading.depth:
        return True

    # A heading of the same depth ends a list in the book's main file. But a list in a file of its own may use
    # \section for its title and also for the topic above each table.
    is_in_main_file = r"\end{document}" in source.text
    if is_in_main_file:
        return True
    is_followed_by_table = re.match(TABLE_START, source[heading.end :].text_without_comments)
    return not is_followed_by_table


def _cells_of_rows(environment: str, body: Source) -> Iterator[list[Source]]:
    """Return the non-blank cells of each row of a table or list, as text-mode LaTeX, without the header."""
    body = _without_environment_arguments(environment, body)
    longtable_header = LONGTABLE_HEADER.match(body.text)
    if longtable_header:
        body = body[longtable_header.end() :]

    rows = _nonblank_rows(body, is_list=environment in LIST_ENVIRONMENTS)
    if environment.rstrip("*") in MATH_ENVIRONMENTS:
        return map(_math_row_as_text, rows)
    # Only a text table has a row of column titles, and that of a longtable may have been cut off above.
    may_start_with_header = environment not in LIST_ENVIRONMENTS and not longtable_header
    return _without_header(rows) if may_start_with_header else rows


def _without_environment_arguments(environment: str, body: Source) -> Source:
    r"""Return a table's body without the arguments at its start, such as `{ll}` in `\begin{tabular}{ll}`."""
    _arguments, end = arguments(body, start=0, signature=TABLE_ENVIRONMENTS[environment])
    return body[end:]


def _nonblank_rows(body: Source, *, is_list: bool) -> Iterator[list[Source]]:
    """Yield the non-blank cells of each table row or list item that has any."""
    row_separator = r"\item" if is_list else r"\\"
    for row in _split_at_top_level(body, row_separator):
        cells = _nonblank_cells(row, is_list_item=is_list)
        if cells:
            yield cells


def _without_header(rows: Iterator[list[Source]]) -> Iterator[list[Source]]:
    """Yield the rows of a table, but skip the first if it looks like a header."""
    first_row = next(rows, None)
    if first_row and not _looks_like_header(first_row):
        yield first_row
    yield from rows


def _nonblank_cells(row: Source, *, is_list_item: bool) -> list[Source]:
    r"""Return the cells of a table's row, or the label and text of a list item.

    `row` is what follows a `\\` or an `\item`, so it starts with any optional argument of that command.
    """
    if is_list_item:
        label, text = _split_off_optional_argument(row)  # In `\item[x] a point`, the label is `x`.
        cells = [label, _without_layout_commands(text)]
    else:
        _spacing, text = _split_off_optional_argument(row)  # In `\\[2pt] x & a point`, the spacing is `2pt`.
        cells = _split_at_top_level(_without_layout_commands(text), "&")
    return [_strip_left(cell) for cell in cells if not BLANK.fullmatch(cell.text)]


def _without_layout_commands(source: Source) -> Source:
    r"""Return a source without commands such as `\hline`, and without their arguments."""
    return substitute(source, LAYOUT_COMMANDS, lambda _: "")


def _split_off_optional_argument(row: Source) -> tuple[Source, Source]:
    r"""Return the optional argument of the `\item` or `\\` that came before a row, and the rest of the row.

    After `\item`, the row `[x] a point` gives `x` and ` a point`. After `\\`, a row may start with `*[2pt]`.
    """
    optional_star_and_brackets = "*["
    (_star, text_in_brackets), end = arguments(row, start=0, signature=optional_star_and_brackets)
    return text_in_brackets, row[end:]


def _strip_left(source: Source) -> Source:
    """Return a source without its leading whitespace, so that its place is the line of its first word."""
    whitespace_length = len(source.text) - len(source.text.lstrip())
    return source[whitespace_length:]


def _looks_like_header(cells: list[Source]) -> bool:
    """Return whether a row looks like a header, because its first cell is a word rather than a symbol."""
    if len(cells) < 2:  # A header names at least the columns of the symbol and of the meaning.
        return False
    return bool(FORMATTED_WORD.fullmatch(cells[0].text))


def _math_row_as_text(cells: list[Source]) -> list[Source]:
    r"""Return a row of a math environment as a symbol in dollar signs and its meaning.

    The cells `x` and `\text{a point}` give `$x$` and `a point`. A row of any other form is reduced to its
    last cell, since a row with a single cell does not count as a symbol.
    """
    *symbol_cells, last_cell = cells
    text_call = next(calls(last_cell, TEXT_BOXES), None)  # A call of \text, \mbox or the like.
    if not symbol_cells or not text_call:
        return [last_cell]
    rest_of_cell = last_cell.text[: text_call.start] + last_cell.text[text_call.end :]
    if not BLANK.fullmatch(rest_of_cell):
        return [last_cell]

    symbol_tex = " ".join(cell.text_without_comments for cell in symbol_cells)
    symbol = symbol_cells[0].with_text(f"${symbol_tex}$")
    meaning = text_call.args[-1]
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
