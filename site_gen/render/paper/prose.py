"""Converts an entry's Markdown to Typst or LaTeX."""

from itertools import chain, groupby
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode as Node

from site_gen import addresses
from site_gen.items import value_anchor
from site_gen.read.prose.boxes import words_before_title
from site_gen.read.prose.captions import is_figure, is_table
from site_gen.read.prose.parsed import PANEL, Prose
from site_gen.render.paper.formula import FormulaWriter
from site_gen.render.paper.notation import Cell
from site_gen.render.paper.paper import Part
from site_gen.render.prose.text import as_plain


def write_prose(part: Part, prose: Prose) -> str:
    """Return a text in the notation of the document that the part belongs to."""
    part.numbering.add(prose)
    return ProseWriter(part, prose).whole().strip()


class ProseWriter:
    """A converter of one text to a `Notation`. Each node is converted by the method named after its type."""

    def __init__(self, part: Part, prose: Prose) -> None:
        self.part = part
        self.paper = part.paper
        self.prose = prose
        self.notation = part.paper.notation
        self.form = self.notation.form
        self.mathml = part.text.formulas(prose)
        self.formulas = FormulaWriter(self.notation, part.anchor)
        self.root = Node(prose.tokens)
        self.notes: dict[int, Node] = {}
        for block in self.root.children:
            if block.type == "footnote_block":
                self.notes |= {note.meta["id"]: note for note in block.children}
        self.note_numbers: dict[int, int] = {}
        self.asides: set[int] = set()

    def whole(self) -> str:
        return self._inner(self.root)

    def _inner(self, node: Node) -> str:
        """Convert a node's children, putting consecutive panels of a figure side by side."""
        parts = []
        for is_panel, run in groupby(node.children, _is_panel):
            members = list(run)
            if is_panel and len(members) > 1:
                parts.append(self.form("panels", "".join(self._figure(panel, "panel") for panel in members)))
            else:
                parts += map(self._node, members)
        return "".join(parts)

    def _node(self, node: Node) -> str:
        if node.type in ("em", "strong", "heading", "blockquote", "box"):
            return self.form(node.type, self._inner(node))
        convert = getattr(self, node.type, self._inner)
        spelled = convert(node)
        if node.type in ("text", "math", "code_inline"):
            return self._struck(node, spelled)
        return spelled

    def _struck(self, node: Node, words: str) -> str:
        """Return `words` struck through if the node is inside a strikethrough.

        LaTeX cannot strike through a link or a footnote, so each run of words is struck by itself.
        """
        return self.form("s", words) if _is_within(node, "s") else words

    def paragraph(self, node: Node) -> str:
        if _is_figure(node):
            return self._figure(node, "figure")
        return self.form("paragraph", self._inner(node))

    def text(self, node: Node) -> str:
        """Convert plain words, without the spaces that touch a displayed formula."""
        words = " " if node.type == "softbreak" else node.content
        if _is_display(node.previous_sibling):
            words = words.lstrip()
        if _is_display(node.next_sibling):
            words = words.rstrip()
        return self.notation.text(words)

    softbreak = text_special = text

    def hardbreak(self, node: Node) -> str:
        return self.form(node.type)

    hr = hardbreak

    def code_inline(self, node: Node) -> str:
        return self.form("typewriter", self.notation.text(node.content))

    def code_block(self, node: Node) -> str:
        return self.notation.code_block(node.content.removesuffix("\n"))

    fence = code_block

    def bullet_list(self, node: Node) -> str:
        start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
        return self.notation.listing(list(map(self._inner, node.children)), start)

    ordered_list = bullet_list

    def panels(self, node: Node) -> str:
        """Convert a figure with panels to rows of them, and its caption."""
        share = f"{0.99 / node.meta['columns']:.2f}"

        body = ""
        for child in node.children:
            if child.type == "panel":
                body += self.form("column", share, self._inner(child).strip())
            elif child.type != "caption":
                body += self._node(child)
        return self.form("figure", self._label_anchor(node) + body, self._caption(node))

    def captioned(self, node: Node) -> str:
        """Convert a table with a caption, which stands above so that the table can break across pages."""
        table = "".join(self._node(child) for child in node.children if child.type != "caption")
        return self.form("table_caption", self._label_anchor(node) + self._caption(node)) + table

    def _caption(self, node: Node) -> str:
        captions = [child for child in node.children if child.type == "caption"]
        return "".join(self._caption_start(caption) + self._inner(caption) for caption in captions)

    def _caption_start(self, node: Node) -> str:
        return self.notation.text(self.part.text.caption_start(node.to_tokens()[0]))

    def _label_anchor(self, node: Node) -> str:
        numbered = node.meta.get("numbered")
        return self.form("anchor", self.part.anchor(numbered.label)) if numbered else ""

    def _csv_table(self, image: Node) -> str:
        """Convert a demo's CSV file to a table, with a link to the whole file below it."""
        file = self.part.text.table_file(image.to_tokens()[0])
        if not file:
            return ""
        table = file.entry_table
        rows = []
        for row in filter(None, [table.header, *table.rows]):
            contents = [self.notation.text(words) for words in row]
            if row is table.header:
                contents = [self.form("strong", content) for content in contents]
            lengths = map(len, row)
            rows.append(list(map(Cell, contents, table.alignments, lengths)))
        words = self.paper.context.templates.words.whole_file(file.name, table.is_cut)
        link = self.form("quiet", self.paper.link_to(file.address, self.notation.text(words)))
        return (self.notation.table(rows) if rows else "") + self.form("paragraph", link)

    def cross_reference(self, node: Node) -> str:
        numbered = node.meta["numbered"]
        words = self.notation.text(self.part.text.numbered_name(numbered))
        if _is_within(node, "link", "term"):
            return words
        return self.form("jump", self.part.anchor(numbered.label), words)

    def mention(self, node: Node) -> str:
        text = self.notation.text
        authors = self.part.text.mentioned(node.to_tokens()[0])
        if not authors:
            return text(node.markup)
        return text(f"{authors} [") + self._citation(node) + text("]")

    def table(self, node: Node) -> str:
        def cell_of(cell: Node) -> Cell:
            content = self.form("strong", self._inner(cell)) if cell.type == "th" else self._inner(cell)
            align = str(cell.attrs.get("style", "left")).removeprefix("text-align:")
            return Cell(content, align, len(self._plain(cell)))

        rows = chain.from_iterable(section.children for section in node.children)
        anchor = self.part.anchor(self.part.numbering.table_anchor(node.to_tokens()[0]))
        cells = [list(map(cell_of, row.children)) for row in rows]
        return self.form("anchor", anchor) + self.notation.table(cells)

    def math(self, node: Node) -> str:
        mathml = str(self.mathml[id(node.token)])
        if not _is_display(node):
            return self.formulas.inline(mathml)
        return self.formulas.display(mathml)

    def value(self, node: Node) -> str:
        """Convert a `{{ demo.variable }}` to its value, linked to the same number on the demo's page."""
        evidence = self.part.text.evidence
        words = self._struck(node, self.notation.text(evidence.in_text(node.markup)))
        source = evidence.source_of(node.markup)
        if not source or _is_within(node, "link", "term"):
            return words
        return self.paper.link_to(addresses.demo(source.demo), words, value_anchor(source.variable))

    def claim(self, node: Node) -> str:
        """Convert a claim inside the text to its words, followed by a mark that links to its check."""
        words = self._inner(node)
        support = self.part.supports.get(id(node.token))
        if not support or _is_within(node, "link", "term"):
            return words
        anchor = self.paper.context.showcases[support.demo].check_anchors[support.check.name]
        return words + self.paper.link_to(addresses.demo(support.demo), self.form("passed"), anchor)

    def box_title(self, node: Node) -> str:
        words = words_before_title(node.meta, self.paper.context.templates.inline.box_title)
        return self.form("box_title", self.notation.text(words) + self._inner(node))

    def term(self, node: Node) -> str:
        """Convert a `[[link]]` to an entry. A link to a draft becomes plain text."""
        text = self.part.text.of(self.prose)
        key = text.dictionary.names[node.content]
        shows_name = text.shows_name(node.to_tokens()[0])
        name = text.dictionary.entry(key).name
        words = self._struck(node, self.part.blocks(name)) if shows_name else self._inner(node)
        return words if key in text.dictionary.drafts else self.paper.link_to(addresses.entry(key), words)

    def link(self, node: Node) -> str:
        href = self.part.text.links.href(str(node.attrs["href"]), self.prose)
        words = self._inner(node)
        if href and href.startswith("#"):
            return self.form("jump", self.part.anchor(unquote(href[1:])), words)
        return self.paper.link(href, words) if href else words

    def citations(self, node: Node) -> str:
        text = self.notation.text
        return text("[") + text("; ").join(map(self._citation, node.children)) + text("]")

    def _citation(self, node: Node) -> str:
        """Convert one citation to the number of its work, followed by its locator, such as a page."""
        text = self.notation.text
        locator = self._inner(node)
        number, _ = self.part.numbering.reference(node.content)
        link = self.form("jump", self.part.anchor(f"reference-{number}"), text(str(number)))
        if not locator:
            return link
        return link + text(", ") + locator

    def footnote_ref(self, node: Node) -> str:
        """Convert a footnote's first use to the footnote, and a later use to its number."""
        name = node.meta["id"]
        if _is_within(node, "footnote"):  # LaTeX would lose a footnote's footnote.
            return self._aside(name)
        if number := self.note_numbers.get(name):
            return self.form("footnote_again", number, self.part.anchor(f"footnote-{number}"))
        number = self.note_numbers[name] = next(self.part.footnote_numbers)
        note = self._inner(self.notes[name]).strip()
        return self.form("footnote", number, note, self.part.anchor(f"footnote-{number}"))

    def _aside(self, name: int) -> str:
        """Return a nested footnote's text in parentheses, or an empty string if it was written before."""
        if name in self.asides:
            return ""
        self.asides.add(name)
        return self.notation.text(" (") + self._inner(self.notes[name]).strip() + self.notation.text(")")

    def footnote_block(self, node: Node) -> str:
        """Return an empty string, since `footnote_ref` writes each footnote where it is used."""
        return ""

    def image(self, node: Node) -> str:
        if is_table(node.to_tokens()[0]):
            return self._csv_table(node)
        reference = next(reference for reference in self.prose.find("image") if reference.token is node.token)
        address = self.paper.context.links.picture(reference)
        return self.paper.picture(address, self._plain(node), self.prose.place_of(reference))

    def _figure(self, paragraph: Node, form: str) -> str:
        """Convert a paragraph of images to a "figure" or "panel", with its anchor and caption."""
        inline = paragraph.children[0]
        images = [node for node in inline.children if node.type == "image"]
        space = self.notation.text(" ")
        anchor_name = self.part.numbering.figure_anchor(inline.to_tokens()[0])
        anchor = self.form("anchor", self.part.anchor(anchor_name))
        caption = self._caption_start(paragraph)
        caption += space.join(filter(None, map(self._inner, images)))
        anchors = self._label_anchor(paragraph) + anchor
        pictures = space.join(map(self.image, images))
        return self.form(form, anchors + pictures, caption)

    def _plain(self, node: Node) -> str:
        return as_plain(self.part.text.flatten(node.to_tokens(), self.mathml))


def _is_figure(node: Node) -> bool:
    return node.type == "paragraph" and is_figure(node.children[0].to_tokens()[0])


def _is_panel(node: Node) -> bool:
    """Return whether a node is a figure whose caption marks it as one panel of several."""
    return _is_figure(node) and bool(PANEL.match(node.children[0].content))


def _is_within(node: Node, *types: str) -> bool:
    """Return whether any ancestor of a node has one of these types."""
    if node.parent is None:
        return False
    return node.parent.type in types or _is_within(node.parent, *types)


def _is_display(node: Node | None) -> bool:
    """Return whether a node is a formula to typeset on lines of its own.

    A cell, heading, caption or link has no room for a formula on lines of its own.
    """
    if not (node and node.type == "math" and node.meta["display"]):
        return False
    return not _is_within(node, "table", "heading", "box_title", "image", "link", "term", "citation", "s")
