"""Converts an entry's Markdown to Typst or LaTeX."""

from itertools import groupby
from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from site_gen import addresses
from site_gen.items import value_anchor
from site_gen.read.prose.boxes import words_before_title
from site_gen.read.prose.captions import is_figure, is_table
from site_gen.read.prose.parsed import PANEL_CAPTION_START, Prose
from site_gen.render.paper.formula import FormulaWriter
from site_gen.render.paper.notation import Cell
from site_gen.render.paper.paper import Part
from site_gen.render.prose.text import as_plain

PANEL_ROW_WIDTH = 0.99  # The panels of one row share this fraction of the line's width.
# These types of node have no room for a formula on lines of its own. "s" is a strikethrough.
INLINE_ONLY_CONTAINERS = ("table", "heading", "box_title", "image", "link", "term", "citation", "s")
# Every notation has a template with the name of each of these types of node, which wraps the node's content.
TYPES_WITH_TEMPLATE = ("em", "strong", "heading", "blockquote", "box")
# These types of node hold the words themselves, so a strikethrough around them is applied to each of them.
STRIKABLE_TYPES = ("text", "math", "code_inline")


def write_prose(part: Part, prose: Prose) -> str:
    """Return a text in the notation of the document that the part belongs to."""
    # The text's cited works, figures and tables get their numbers first, since the writer looks those up.
    part.numbering.add(prose)
    writer = ProseWriter(part, prose)
    return writer.convert_all().strip()


class ProseWriter:
    """A converter of one text to a `Notation`. Each node is converted by the method named after its type."""

    def __init__(self, part: Part, prose: Prose) -> None:
        self.part = part
        self.paper = part.paper
        self.prose = prose
        self.notation = part.paper.notation
        self.fill_template = self.notation.fill_template
        self.mathml_by_token_id = part.text_converter.formulas(prose)
        self.formula_writer = FormulaWriter(self.notation, part.anchor)
        self.root = Node(prose.tokens)

        # The keys and members below are the ids that the parser gave the footnotes.
        self.footnotes = _footnotes_by_id(self.root)
        self.number_of_footnote: dict[int, int] = {}
        self.written_nested_footnotes: set[int] = set()

    def convert_all(self) -> str:
        return self._convert_children(self.root)

    def _convert_children(self, node: Node) -> str:
        """Convert a node's children, putting consecutive panels of a figure side by side."""
        code = ""
        for are_panels, group in groupby(node.children, key=_is_panel):
            children = list(group)
            if are_panels and len(children) > 1:
                panels = "".join(self._convert_figure(child, template_name="panel") for child in children)
                code += self.fill_template("panels", panels)
            else:
                code += "".join(self._convert_node(child) for child in children)
        return code

    def _convert_node(self, node: Node) -> str:
        """Convert a node by the template or method named after its type, or else convert its children."""
        if node.type in TYPES_WITH_TEMPLATE:
            return self.fill_template(node.type, self._convert_children(node))
        convert = getattr(self, node.type, self._convert_children)
        code = convert(node)
        if node.type in STRIKABLE_TYPES:
            return self._struck_if_in_strikethrough(node, code)
        return code

    def _struck_if_in_strikethrough(self, node: Node, code: str) -> str:
        """Return a node's `code`, struck through if the node stands inside `~~…~~`.

        We strike each run of words and not the whole `~~…~~`, which may hold a link or a footnote that LaTeX
        cannot strike through.
        """
        if _is_within(node, "s"):  # markdown-it names a strikethrough after HTML's `<s>`.
            return self.fill_template("s", code)
        return code

    def paragraph(self, node: Node) -> str:
        """Convert a paragraph. One that holds only pictures becomes a figure."""
        if _is_figure_paragraph(node):
            return self._convert_figure(node, template_name="figure")
        return self.fill_template("paragraph", self._convert_children(node))

    def text(self, node: Node) -> str:
        """Convert plain words, without the spaces that touch a displayed formula."""
        return self._convert_words(node.content, node)

    text_special = text

    def softbreak(self, node: Node) -> str:
        """Convert a line break in a paragraph's source to a space, unless it touches a displayed formula."""
        return self._convert_words(" ", node)

    def _convert_words(self, words: str, node: Node) -> str:
        """Convert the words of a node, without the spaces on a side where a displayed formula stands."""
        if _is_display(node.previous_sibling):
            words = words.lstrip()
        if _is_display(node.next_sibling):
            words = words.rstrip()
        return self.notation.text(words)

    def hardbreak(self, node: Node) -> str:
        """Convert a forced line break, or a horizontal rule."""
        return self.fill_template(node.type)

    hr = hardbreak

    def code_inline(self, node: Node) -> str:
        return self.fill_template("typewriter", self.notation.text(node.content))

    def code_block(self, node: Node) -> str:
        return self.notation.code_block(node.content.removesuffix("\n"))

    fence = code_block

    def _convert_list(self, node: Node) -> str:
        """Convert a list with bullets, or one with numbers."""
        first_number = None
        if node.type == "ordered_list":
            first_number = int(node.attrs.get("start", 1))
        items = [self._convert_children(item) for item in node.children]
        return self.notation.listing(items, first_number)

    bullet_list = ordered_list = _convert_list

    def panels(self, node: Node) -> str:
        """Convert a figure that consists of panels to rows of panels above the figure's caption."""
        share_of_line = PANEL_ROW_WIDTH / node.meta["columns"]
        body = ""
        for child in node.children:
            if child.type == "caption":
                continue  # The caption is converted at the end.
            if child.type == "panel":
                content = self._convert_children(child).strip()
                body += self.fill_template("column", f"{share_of_line:.2f}", content)
            else:  # The author may have put other blocks, such as a paragraph, among the panels.
                body += self._convert_node(child)
        return self.fill_template("figure", self._label_anchor(node) + body, self._convert_caption(node))

    def captioned(self, node: Node) -> str:
        """Convert a table with a caption, which stands above so that the table can break across pages."""
        table = "".join(self._convert_node(child) for child in node.children if child.type != "caption")
        caption = self._label_anchor(node) + self._convert_caption(node)
        return self.fill_template("table_caption", caption) + table

    def _convert_caption(self, node: Node) -> str:
        """Convert the caption among the children of a figure or table, together with its number."""
        code = ""
        for child in node.children:
            if child.type == "caption":
                code += self._caption_start(child) + self._convert_children(child)
        return code

    def _caption_start(self, node: Node) -> str:
        """Return the words before a caption that give its figure's or table's number, if it has one."""
        words = self.part.text_converter.caption_start(_first_token(node))
        return self.notation.text(words)

    def _label_anchor(self, node: Node) -> str:
        """Return the anchor for cross-references to a numbered figure or table, or "" if it has no number."""
        numbered_item = node.meta.get("numbered")
        if not numbered_item:
            return ""
        return self.fill_template("anchor", self.part.anchor(numbered_item.label))

    def _convert_csv_table(self, image: Node) -> str:
        """Convert an image that names a demo's CSV file to a table, followed by a link to the whole file."""
        file = self.part.text_converter.table_file(_first_token(image))
        if not file:  # The demo that writes the file has not finished.
            return ""
        table = file.entry_table
        rows = []
        if table.header:
            rows.append(self._convert_csv_row(table.header, table.alignments, is_header=True))
        rows += [self._convert_csv_row(row, table.alignments, is_header=False) for row in table.rows]
        table_code = self.notation.table(rows) if rows else ""

        link_words = self.paper.context.templates.words.whole_file(file.name, table.is_cut)
        link = self.paper.link_to(file.address, self.notation.text(link_words))
        return table_code + self.fill_template("paragraph", self.fill_template("quiet", link))

    def _convert_csv_row(self, texts: list[str], alignments: list[str], is_header: bool) -> list[Cell]:
        """Convert one row of a CSV file to cells. Those of the header are bold."""
        cells = []
        # The rows of a CSV file may differ in length, and only the columns that have an alignment are shown.
        for text, align in zip(texts, alignments, strict=False):
            content = self.notation.text(text)
            if is_header:
                content = self.fill_template("strong", content)
            cells.append(Cell(content, align, length=len(text)))
        return cells

    def cross_reference(self, node: Node) -> str:
        """Convert a reference to a numbered figure or table to its name and number, linked to it."""
        target = node.meta["numbered"]
        name = self.notation.text(self.part.text_converter.numbered_name(target))
        if _is_within_link(node):
            return name
        return self.fill_template("jump", self.part.anchor(target.label), name)

    def mention(self, node: Node) -> str:
        """Convert an `@key` to authors and a number, as in `Bishop [1]`. An unknown key stays as typed."""
        authors = self.part.text_converter.authors_of_mention(_first_token(node))
        if not authors:
            return self.notation.text(node.markup)
        citation = self._convert_citation(node)
        return self.notation.text(f"{authors} [") + citation + self.notation.text("]")

    def table(self, node: Node) -> str:
        """Convert a Markdown table, with an anchor before it."""
        anchor_name = self.part.numbering.table_anchor(_first_token(node))
        anchor = self.fill_template("anchor", self.part.anchor(anchor_name))
        rows = []
        for head_or_body in node.children:
            for row in head_or_body.children:
                rows.append([self._convert_table_cell(cell) for cell in row.children])
        return anchor + self.notation.table(rows)

    def _convert_table_cell(self, cell: Node) -> Cell:
        """Convert one cell of a Markdown table. Those of the header are bold."""
        content = self._convert_children(cell)
        if cell.type == "th":
            content = self.fill_template("strong", content)
        # markdown-it gives the cells of an aligned column a style such as `text-align:right`.
        style = str(cell.attrs.get("style", "text-align:left"))
        align = style.removeprefix("text-align:")
        return Cell(content, align, length=len(self._plain_text(cell)))

    def math(self, node: Node) -> str:
        """Convert a formula, by way of the MathML that the entry's page has for it."""
        mathml = str(self.mathml_by_token_id[id(node.token)])
        if _is_display(node):
            return self.formula_writer.display(mathml)
        return self.formula_writer.inline(mathml)

    def value(self, node: Node) -> str:
        """Convert a `{{ demo.variable }}` to its value, linked to the same number on the demo's page."""
        evidence = self.part.text_converter.evidence
        placeholder = node.markup
        value_text = self.notation.text(evidence.fill_values_in_text(placeholder))
        typeset_value = self._struck_if_in_strikethrough(node, value_text)
        source = evidence.source_of(placeholder)
        if not source or _is_within_link(node):
            return typeset_value
        demo_page = addresses.demo(source.demo)
        return self.paper.link_to(demo_page, typeset_value, anchor=value_anchor(source.variable))

    def claim(self, node: Node) -> str:
        """Convert a claim inside the text to its words, followed by a mark that links to its check."""
        words = self._convert_children(node)
        cited_check = self.part.checks_of_inline_claims.get(id(node.token))
        if not cited_check or _is_within_link(node):
            return words
        showcase = self.paper.context.showcases[cited_check.demo]
        anchor = showcase.check_anchors[cited_check.check.name]
        demo_page = addresses.demo(cited_check.demo)
        check_mark = self.paper.link_to(demo_page, self.fill_template("passed"), anchor)
        return words + check_mark

    def box_title(self, node: Node) -> str:
        """Convert a box's title: the name of its kind, such as "Note", or its author's title, or both."""
        title_of_kind = self.paper.context.templates.inline.box_title  # This turns "note" into "Note".
        kind_words = words_before_title(box=node.meta, title_of_kind=title_of_kind)
        authors_title = self._convert_children(node)
        return self.fill_template("box_title", self.notation.text(kind_words) + authors_title)

    def term(self, node: Node) -> str:
        """Convert a `[[link]]` to an entry. A link to a draft becomes plain text."""
        converter = self.part.text_converter.for_language_of(self.prose)
        dictionary = converter.dictionary
        link_target = node.content
        key = dictionary.names[link_target]

        # `[[gd]]` shows the entry's name, whereas `[[gd|descent]]` shows its own words.
        if converter.shows_name(_first_token(node)):
            entry_name = self.part.convert(dictionary.entry(key).name)
            words = self._struck_if_in_strikethrough(node, entry_name)
        else:
            words = self._convert_children(node)

        if key in dictionary.drafts:
            return words
        return self.paper.link_to(addresses.entry(key), words)

    def link(self, node: Node) -> str:
        """Convert a Markdown link. One that leads nowhere becomes plain text."""
        link_target = str(node.attrs["href"])
        href = self.paper.context.links.href(link_target, self.prose)
        words = self._convert_children(node)
        if not href:
            return words
        if href.startswith("#"):
            anchor_name = unquote(href.removeprefix("#"))
            return self.fill_template("jump", self.part.anchor(anchor_name), words)
        return self.paper.link(href, words)

    def citations(self, node: Node) -> str:
        """Convert a group of citations to their numbers in brackets, such as `[1; 2, p. 5]`."""
        separator = self.notation.text("; ")
        citations = separator.join(self._convert_citation(child) for child in node.children)
        return self.notation.text("[") + citations + self.notation.text("]")

    def _convert_citation(self, node: Node) -> str:
        """Convert one citation to the number of its work, followed by its locator, such as `2, p. 5`."""
        work_key = node.content
        locator = self._convert_children(node)
        number, _work = self.part.numbering.reference(work_key)
        anchor = self.part.anchor(f"reference-{number}")
        link = self.fill_template("jump", anchor, self.notation.text(str(number)))
        if not locator:
            return link
        return link + self.notation.text(", ") + locator

    def footnote_ref(self, node: Node) -> str:
        """Convert a footnote's first use to the footnote, and a later use to its number."""
        footnote_id = node.meta["id"]
        # LaTeX drops a footnote that stands inside another one, so such a footnote is written in parentheses.
        if _is_within(node, "footnote"):
            return self._convert_nested_footnote(footnote_id)

        if footnote_id in self.number_of_footnote:
            number = self.number_of_footnote[footnote_id]
            return self.fill_template("footnote_again", number, self._footnote_anchor(number))

        number = next(self.part.footnote_numbers)
        self.number_of_footnote[footnote_id] = number
        content = self._convert_children(self.footnotes[footnote_id]).strip()
        return self.fill_template("footnote", number, content, self._footnote_anchor(number))

    def _footnote_anchor(self, number: int) -> str:
        return self.part.anchor(f"footnote-{number}")

    def _convert_nested_footnote(self, footnote_id: int) -> str:
        """Return a nested footnote's text in parentheses, or an empty string if it was written before."""
        if footnote_id in self.written_nested_footnotes:
            return ""
        self.written_nested_footnotes.add(footnote_id)
        content = self._convert_children(self.footnotes[footnote_id]).strip()
        return self.notation.text(" (") + content + self.notation.text(")")

    def footnote_block(self, node: Node) -> str:
        """Return an empty string, since `footnote_ref` writes each footnote where it is used."""
        return ""

    def image(self, node: Node) -> str:
        """Convert an image to a picture, or to a table if it names a demo's CSV file."""
        if is_table(_first_token(node)):
            return self._convert_csv_table(node)
        # Unlike the node, the prose's own reference to the image knows where the image stands in its file.
        image_references = self.prose.find("image")
        reference = next(image for image in image_references if image.token is node.token)
        address = self.paper.context.links.picture(reference)
        alt_text = self._plain_text(node)
        return self.paper.picture(address, alt_text, self.prose.place_of(reference))

    def _convert_figure(self, paragraph: Node, template_name: str) -> str:
        """Convert a paragraph of images, whose alternative texts make the caption.

        `template_name` is "figure", or "panel" for one of several figures that stand side by side.
        """
        inline = paragraph.children[0]  # A paragraph's only child holds its content.
        images = [node for node in inline.children if node.type == "image"]
        space = self.notation.text(" ")

        alt_texts = [self._convert_children(image) for image in images]
        caption = self._caption_start(paragraph) + space.join(text for text in alt_texts if text)
        pictures = space.join(self.image(image) for image in images)

        # A cross-reference leads to the first of these anchors, and a link such as `#figure-1` to the second.
        anchors = self._label_anchor(paragraph) + self._html_id_anchor(inline)
        return self.fill_template(template_name, anchors + pictures, caption)

    def _html_id_anchor(self, figure_content: Node) -> str:
        """Return the anchor for links to a figure's HTML id, given the only child of its paragraph."""
        token = _first_token(figure_content)  # The numbering knows tokens, and not the nodes made from them.
        html_id = self.part.numbering.figure_anchor(token)
        name_in_document = self.part.anchor(html_id)  # This is, for example, `gd:figure-1`.
        return self.fill_template("anchor", name_in_document)

    def _plain_text(self, node: Node) -> str:
        """Return the text of a node without any markup."""
        pieces = self.part.text_converter.flatten(node.to_tokens(), self.mathml_by_token_id)
        return as_plain(pieces)


def _first_token(node: Node) -> Token:
    """Return the token that a node was made from, or the opening one if there were several."""
    return node.to_tokens()[0]


def _footnotes_by_id(root: Node) -> dict[int, Node]:
    """Return the footnotes of a text, which the parser collects in a block at its end."""
    footnotes = {}
    for block in root.children:
        if block.type == "footnote_block":
            for footnote in block.children:
                footnotes[footnote.meta["id"]] = footnote
    return footnotes


def _is_figure_paragraph(node: Node) -> bool:
    """Return whether a node is a paragraph whose images make a figure."""
    if node.type != "paragraph":
        return False
    inline = node.children[0]  # A paragraph's only child holds its content.
    return is_figure(_first_token(inline))


def _is_panel(node: Node) -> bool:
    """Return whether a node is one panel of several, which is a figure such as `![(a) Before](a.svg)`."""
    if not _is_figure_paragraph(node):
        return False
    inline = node.children[0]  # A paragraph's only child holds its Markdown.
    return bool(PANEL_CAPTION_START.match(inline.content))


def _is_within(node: Node, *types: str) -> bool:
    """Return whether any ancestor of a node has one of these types."""
    ancestor = node.parent
    while ancestor is not None:
        if ancestor.type in types:
            return True
        ancestor = ancestor.parent
    return False


def _is_within_link(node: Node) -> bool:
    """Return whether a node stands in a Markdown link or a `[[link]]`, where it cannot be a link itself."""
    return _is_within(node, "link", "term")


def _is_display(node: Node | None) -> bool:
    """Return whether a node is a displayed formula, in a place that has room for lines of its own."""
    if node is None or node.type != "math":
        return False
    return bool(node.meta["display"]) and not _is_within(node, *INLINE_ONLY_CONTAINERS)
