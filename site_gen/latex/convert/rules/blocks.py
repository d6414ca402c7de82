"""Lists, quotations, footnotes, listings, headings, theorems and included files."""

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.glossary import Glossary, LabelTarget
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import (
    PARAGRAPH_BREAK,
    QUOTE_PREFIX,
    IndentedBlock,
    Piece,
    RawMarkdown,
    code_block,
)
from site_gen.latex.scan.folders import read_source
from site_gen.latex.scan.source import ABSENT, arguments, options

rule = Rules()


@rule("{itemize} {enumerate} {description} {compactitem} {compactenum}", "[")
def convert_list(converter: Converter, node: Node) -> Pieces:
    """Convert a list environment to Markdown list items."""
    items = [child for child in converter.parse(node.body) if child.name == "item"]
    # An item ends where the next one starts, and the last one at the end of the body.
    boundaries = [item.start for item in items] + [len(node.body.text)]
    first_item_start, *item_ends = boundaries

    text_before_items = node.body[:first_item_start]
    pieces: list[Piece] = [PARAGRAPH_BREAK, *converter.convert(text_before_items)]
    is_numbered = node.name in ("{enumerate}", "{compactenum}")
    for number, (item, item_end) in enumerate(zip(items, item_ends, strict=True), start=1):
        if is_numbered:
            marker = f"{number}. "
            # A \label in the item's text marks this number.
            converter.current_label_target = LabelTarget(converter.key, "item", str(number))
        else:
            marker = "- "
        title = _item_title(converter, item, list_name=node.name)
        text = converter.convert(node.body[item.end : item_end])
        pieces.append(IndentedBlock(marker, indent=" " * len(marker), content=[*title, " ", *text]))
    return pieces


def _item_title(converter: Converter, item: Node, list_name: str) -> Pieces:
    r"""Return the title of an `\item[title]`, which is bold in a `description` list."""
    title = converter.convert(item.content)
    if list_name == "{description}":
        return markdown.emphasize(title, "**")
    return title


@rule("item", "[")
def convert_item_outside_a_list(converter: Converter, node: Node) -> Pieces:
    r"""Convert an `\item` that no known list holds to a new paragraph that starts with its label."""
    return [PARAGRAPH_BREAK, *converter.convert(node.content), " "]


@rule("{quote} {quotation} {verse} {displayquote}")
def convert_block_quote(converter: Converter, node: Node) -> Pieces:
    return [IndentedBlock(marker=QUOTE_PREFIX, indent=QUOTE_PREFIX, content=converter.convert(node.body))]


@rule("{center} {flushleft} {flushright}")
@rule("centerline", "{")
def convert_aligned_text(converter: Converter, node: Node) -> Pieces:
    """Convert aligned content to paragraphs of its own, without the alignment."""
    return [PARAGRAPH_BREAK, *converter.convert(node.content), PARAGRAPH_BREAK]


@rule("footnote", "[{")
def convert_footnote(converter: Converter, node: Node) -> Pieces:
    """Return a footnote's mark, and add its text to the converter's findings."""
    content = converter.convert(node.content)
    footnotes = converter.findings.footnotes
    mark = f"[^{len(footnotes) + 1}]"
    footnotes.append(IndentedBlock(marker=f"{mark}: ", indent="    ", content=content))
    return [RawMarkdown(mark, plain="")]


@rule("input include", "{")
def convert_included_file(converter: Converter, node: Node) -> Pieces:
    """Convert the content of an included file."""
    file = converter.find_file(node.content, (".tex",))
    # Asking records the file's hash, so that the cache drops this conversion when the file is edited.
    converter.ask(Glossary.file_hash, file)
    return converter.convert(read_source(file, converter.document.encoding))


@rule("{verbatim}")
@rule("{lstlisting}", "[")
@rule("{minted}", "[{")
def convert_code_listing(converter: Converter, node: Node) -> Pieces:
    """Convert a listing to a code block in the programming language that it names, if any."""
    last_argument = node.args[-1] if node.args else ABSENT
    if node.name == "{minted}":  # As in \begin{minted}{python}.
        language = last_argument
    else:  # As in \begin{lstlisting}[language=Python].
        language = options(last_argument).get("language", ABSENT)
    return [code_block(node.body.text, language.collapsed_text.lower())]


@rule("section subsection subsubsection paragraph subparagraph", "*[{")
def convert_heading(converter: Converter, node: Node) -> Pieces:
    """Convert a heading to bold text."""
    title = markdown.emphasize(converter.convert(node.content), "**")
    # LaTeX continues the text on the same line after \paragraph and \subparagraph.
    separator: Piece = " " if "paragraph" in node.name else PARAGRAPH_BREAK
    return [PARAGRAPH_BREAK, *title, separator]


@rule("{theorem} {lemma} {corollary} {proposition} {definition} {example} {remark} {proof}")
def convert_theorem(converter: Converter, node: Node) -> Pieces:
    """Convert a theorem-like environment to text after a bold title, which is numbered except in a proof."""
    # The body may start with a subtitle in brackets, as in \begin{theorem}[Bayes].
    (subtitle,), text_start = arguments(node.body, start=0, signature="[")
    braced_name = node.name  # An environment's name includes its braces, as in "{lemma}".
    kind = braced_name.strip("{}")
    title_by_braced_name = converter.document.theorems  # The sources declare these with \newtheorem.
    declared_title = title_by_braced_name.get(braced_name, ABSENT)  # ABSENT is an empty source.
    title = converter.convert(declared_title)
    if not title:
        title = [kind.capitalize()]
    if kind != "proof":
        number = converter.step_counter(kind)
        title.append(f" {number}")
    if subtitle:
        title += [" (", *converter.convert(subtitle), ")"]

    bold_title = markdown.emphasize([*title, ". "], "**")
    text = converter.convert(node.body[text_start:])
    return [PARAGRAPH_BREAK, *bold_title, *text, PARAGRAPH_BREAK]
