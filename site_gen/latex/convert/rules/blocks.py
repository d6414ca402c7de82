"""Lists, quotations, footnotes, listings, headings, theorems and included files."""

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.glossary import Glossary, LabelTarget
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import BREAK, Indented, Piece, RawMarkdown, code_block
from site_gen.latex.scan.folders import read_source
from site_gen.latex.scan.source import ABSENT, arguments, options

rule = Rules()


@rule("{itemize} {enumerate} {description} {compactitem} {compactenum}", "[")
def listing(converter: Converter, node: Node) -> Pieces:
    """Convert a list environment to Markdown list items."""
    items = [inner for inner in converter.nodes(node.body) if inner.name == "item"]
    # An item ends where the next one starts, and the last one at the end of the body.
    first_start, *item_ends = [*(item.start for item in items), len(node.body.text)]
    pieces: list[Piece] = [BREAK, *converter.convert(node.body[:first_start])]
    for number, (item, end) in enumerate(zip(items, item_ends, strict=True), 1):
        marker = "- "
        if "enum" in node.name:
            marker = f"{number}. "
            converter.latest = LabelTarget(converter.key, "item", str(number))
        label = converter.convert(item.content)
        if node.name == "{description}":
            label = markdown.emphasized(label, "**")
        content = [*label, " ", *converter.convert(node.body[item.end : end])]
        pieces.append(Indented(marker, " " * len(marker), content))
    return pieces


@rule("item", "[")
def item_outside_a_list(converter: Converter, node: Node) -> Pieces:
    return [BREAK, *converter.convert(node.content), " "]


@rule("{quote} {quotation} {verse} {displayquote}")
def quotation(converter: Converter, node: Node) -> Pieces:
    return [Indented("> ", "> ", converter.convert(node.body))]


@rule("{center} {flushleft} {flushright}")
@rule("centerline", "{")
def apart(converter: Converter, node: Node) -> Pieces:
    """Convert aligned content to paragraphs of its own, without the alignment."""
    return [BREAK, *converter.convert(node.content), BREAK]


@rule("footnote", "[{")
def footnote(converter: Converter, node: Node) -> Pieces:
    """Return a footnote's mark, and add its text to the converter's findings."""
    content = converter.convert(node.content)
    mark = f"[^{len(converter.findings.footnotes) + 1}]"
    converter.findings.footnotes.append(Indented(f"{mark}: ", "    ", content))
    return [RawMarkdown(mark, "")]


@rule("input include", "{")
def included(converter: Converter, node: Node) -> Pieces:
    """Convert the content of an included file."""
    file = converter.find_file(node.content, (".tex",))
    converter.ask(Glossary.file_hash, file)  # An edit of the file has to invalidate the cached conversion.
    return converter.convert(read_source(file, converter.document.encoding))


@rule("{verbatim}")
@rule("{lstlisting}", "[")
@rule("{minted}", "[{")
def code_listing(converter: Converter, node: Node) -> Pieces:
    last_argument = node.args[-1] if node.args else ABSENT
    names_language = node.name == "{minted}"  # Otherwise the argument is a list of options.
    language = last_argument if names_language else options(last_argument).get("language", ABSENT)
    return [code_block(node.body.text, language.word.lower())]


@rule("section subsection subsubsection paragraph subparagraph", "*[{")
def heading(converter: Converter, node: Node) -> Pieces:
    """Convert a heading to bold text."""
    after: Piece = " " if "paragraph" in node.name else BREAK
    return [BREAK, *markdown.emphasized(converter.convert(node.content), "**"), after]


@rule("{theorem} {lemma} {corollary} {proposition} {definition} {example} {remark} {proof}")
def theorem(converter: Converter, node: Node) -> Pieces:
    """Convert a theorem-like environment to text after a bold title, which is numbered except in a proof."""
    (note,), start = arguments(node.body, 0, "[")
    kind = node.name.strip("{}")
    title = converter.convert(converter.document.theorems.get(node.name, ABSENT)) or [kind.capitalize()]
    if kind != "proof":
        title.append(f" {converter.step(kind)}")
    if note:
        title += [" (", *converter.convert(note), ")"]
    return [BREAK, *markdown.emphasized([*title, ". "], "**"), *converter.convert(node.body[start:]), BREAK]
