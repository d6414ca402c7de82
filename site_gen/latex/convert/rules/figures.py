"""Pictures, images, and the floats that hold them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.formulas import GLOSSARY_COMMANDS
from site_gen.latex.convert.glossary import IMAGE_SUFFIXES, Glossary, LabelTarget, LatexPicture
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import (
    NO_WRAP_SPACE,
    PARAGRAPH_BREAK,
    QUOTE_PREFIX,
    Block,
    Caption,
    Figure,
    Image,
    IndentedBlock,
    Panel,
    Piece,
    PipeTable,
    RawMarkdown,
    TextParagraph,
    code_block,
    find_nested,
)
from site_gen.latex.convert.rules.links import linked_entry_key
from site_gen.latex.convert.rules.references import find_target, float_name
from site_gen.latex.scan.document import PICTURE_SETUP_SIGNATURES
from site_gen.latex.scan.source import Call, calls
from site_gen.latex.scan.terms import FORM_BY_COMMAND
from site_gen.problems import Problems
from site_gen.read.prose.panels import FIGURE_MARKER

rule = Rules()

REFERENCE_SIGNATURES = dict.fromkeys([*FORM_BY_COMMAND, "ref", "eqref"], "*+[{")
PANEL_LABEL = re.compile(r"\([a-z]\)")  # This matches `(a)`.
# This matches `\caption{` and `\caption[`, but not `\caption*{`.
NUMBERED_CAPTION = re.compile(r"\\caption\s*[\[{]")


@rule("{tikzpicture} {tikzcd} {circuitikz} {forest} {picture}")
@rule("tikz", "[;")
def convert_picture(converter: Converter, node: Node) -> Pieces:
    """Convert a picture to a figure, and report its references to unknown entries and labels."""
    for call in calls(node.source, REFERENCE_SIGNATURES):
        _check_reference(converter, call)
    # TeX needs the entry's earlier definitions, such as a \tikzset, to draw the picture.
    earlier_setup = "\n".join(converter.findings.picture_setup)
    picture = LatexPicture(converter.key, node.source.text, earlier_setup)
    return _convert_artwork(converter, node, picture)


@rule("includegraphics", "*[{")
def convert_image(converter: Converter, node: Node) -> Pieces:
    """Convert an included image to a figure, and ignore its options."""
    image_file = converter.find_file(node.content, IMAGE_SUFFIXES)
    return _convert_artwork(converter, node, image_file)


def remember_picture_setup(converter: Converter, node: Node) -> Pieces:
    r"""Remember a statement such as `\tikzset` for the entry's later pictures, and print nothing."""
    converter.findings.picture_setup.append(node.source.text_without_comments)
    return []


for name, signature in PICTURE_SETUP_SIGNATURES.items():
    rule(name, signature)(remember_picture_setup)


@rule("{figure} {figure*}", "[")
@rule("{wrapfigure}", "[{[{")
def convert_figure(converter: Converter, node: Node) -> Pieces:
    r"""Convert a figure environment to its images and its caption.

    A `\label` in it needs a number and a target. The number is set before the body is converted, and the
    target, which is an image, can only be set afterwards.
    """
    converter.findings.counters["subfigure"] = 0
    _use_next_caption_number_for_labels(converter, "figure")
    pieces, labels = _convert_float_body_and_find_labels(converter, node, counter="figure")
    blocks = markdown.to_blocks(pieces)

    # A panel is the box around one subfigure, which keeps it apart from the other subfigures.
    if _has_several_subfigures(blocks):
        blocks = _without_needless_panels(blocks)
    else:
        blocks = _without_panels(blocks)
        has_image = any(find_nested(blocks, Figure))
        if not has_image:  # A figure of text or formulas alone becomes ordinary blocks.
            return [PARAGRAPH_BREAK, *blocks]

    blocks = _arrange_figure(blocks)
    _attach_labels(converter, labels, list(find_nested(blocks, Figure)))
    return blocks


def _has_several_subfigures(blocks: list[Block]) -> bool:
    """Return whether more than one of a figure's blocks is a panel or shows images."""
    subfigures = [block for block in blocks if isinstance(block, Panel | Figure)]
    return len(subfigures) > 1


def _without_needless_panels(blocks: list[Block]) -> list[Block]:
    """Return a figure's blocks, with its panels unwrapped if all of them hold only uncaptioned images."""
    panels = [block for block in blocks if isinstance(block, Panel)]
    if all(_holds_only_uncaptioned_images(panel) for panel in panels):
        return _without_panels(blocks)
    return blocks


def _arrange_figure(blocks: list[Block]) -> list[Block]:
    """Return a figure's blocks with adjacent images side by side, and its captions joined into one."""
    caption = " ".join(block.markdown for block in blocks if isinstance(block, Caption))
    content = [block for block in blocks if not isinstance(block, Caption)]
    parts = _join_adjacent_images(content, caption)
    return _with_caption(parts, caption)


def _use_next_caption_number_for_labels(converter: Converter, counter: str) -> None:
    r"""Give a `\label` that precedes its float's caption the number that the caption will have."""
    next_number = converter.findings.counters[counter] + 1
    converter.current_label_target = LabelTarget(converter.key, counter, str(next_number))


def _with_caption(parts: list[Block], caption: str) -> list[Block]:
    """Return the parts of a figure together with its caption, which may be empty."""
    has_panels = any(isinstance(part, Panel) for part in parts)
    if has_panels:
        return [_figure_as_block_quote(parts, caption)]

    last_images = _uncaptioned_images(parts[-1])
    if last_images:
        # Of images that stand side by side, the first carries the caption of all.
        first_image, *other_images = last_images
        captioned_figure = Figure([replace(first_image, caption=caption), *other_images])
        return [*parts[:-1], captioned_figure]

    if caption:  # The last part has no image that could carry the caption.
        return [_figure_as_block_quote(parts, caption)]
    return parts


def _figure_as_block_quote(parts: list[Block], caption: str) -> IndentedBlock:
    """Return a block quote of `[!FIGURE]`, the parts and the caption. Bare images become panels in it."""
    content: list[Piece] = [RawMarkdown(FIGURE_MARKER, plain="")]
    for part in parts:
        if isinstance(part, Figure):
            content.append(_make_panel([part]))
        else:
            content.append(part)
    content.append(TextParagraph(caption))
    return IndentedBlock(marker=QUOTE_PREFIX, indent=QUOTE_PREFIX, content=content)


def _make_panel(content: Pieces) -> Panel:
    """Return one part of a figure, which Markdown writes as a block quote."""
    return Panel(marker=QUOTE_PREFIX, indent=QUOTE_PREFIX, content=content)


def _holds_only_uncaptioned_images(panel: Panel) -> bool:
    """Return whether a panel's whole content is one figure without a caption."""
    if len(panel.content) != 1:
        return False
    return bool(_uncaptioned_images(panel.content[0]))


def _join_adjacent_images(blocks: list[Block], caption: str) -> list[Block]:
    """Return a figure's blocks with adjacent images side by side.

    A line of labels such as "(a) (b)" below as many images turns them into panels with those labels.
    `caption` is the caption of the whole figure.
    """
    parts: list[Block] = []
    for block in blocks:
        images_above = _uncaptioned_images(parts[-1]) if parts else []
        if not images_above:
            parts.append(block)
            continue

        images = _uncaptioned_images(block)
        labels = _panel_labels(block)
        if images:
            parts[-1] = Figure([*images_above, *images])
        elif len(labels) == len(images_above):
            parts.pop()
            parts += _labelled_panels(images_above, labels)
        elif labels and all(label in caption for label in labels):
            continue  # These labels cannot be paired with the images, and the caption has them anyway.
        else:
            parts.append(block)
    return parts


def _labelled_panels(images: Sequence[Image], labels: list[str]) -> list[Panel]:
    """Return a panel for each image, with a label such as "(a)" as its caption."""
    panels = []
    for image, label in zip(images, labels, strict=True):
        labelled_image = replace(image, caption=label)
        panels.append(_make_panel([Figure([labelled_image])]))
    return panels


def _without_panels(pieces: Pieces) -> list[Block]:
    """Return the pieces as blocks, with the content of each panel in its place."""
    unwrapped_pieces: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Panel):
            unwrapped_pieces += piece.content
        else:
            unwrapped_pieces.append(piece)
    return markdown.to_blocks(unwrapped_pieces)


def _uncaptioned_images(block: Piece) -> Sequence[Image]:
    """Return the images of a block if it is a figure without a caption, or else an empty list."""
    if not isinstance(block, Figure):
        return []
    has_caption = bool(block.images[0].caption)  # The first image carries the caption of all.
    return [] if has_caption else block.images


def _attach_labels(converter: Converter, labels: set[str], figures_or_tables: Sequence[Block]) -> None:
    r"""Make each `\label` of a float link to the float's first figure or table."""
    if not figures_or_tables:
        return
    findings = converter.findings
    for label in labels:
        # A panel with a numbered caption has attached its own labels already.
        is_attached = findings.block_by_label.get(label) in figures_or_tables
        if not is_attached:
            findings.block_by_label[label] = figures_or_tables[0]


@rule("{table} {table*}", "[")
def convert_table_float(converter: Converter, node: Node) -> Pieces:
    r"""Convert a table float, and make each `\label` in it refer to its caption's number and its table."""
    _use_next_caption_number_for_labels(converter, "table")
    pieces, labels = _convert_float_body_and_find_labels(converter, node, counter="table")
    tables = list(find_nested(pieces, PipeTable))
    _attach_labels(converter, labels, tables)
    return [PARAGRAPH_BREAK, *pieces, PARAGRAPH_BREAK]


@rule("{subfigure} {subtable}", "[[[{")
def convert_subfigure_environment(converter: Converter, node: Node) -> Pieces:
    """Convert an environment that is one part of a figure or table."""
    # One counter gives the letters (a), (b) and so on to both subfigures and subtables.
    pieces = _attach_text_to_single_image(_convert_float_body(converter, node, counter="subfigure"))
    return _as_panel_if_in_figure(converter, pieces)


@rule("{minipage}", "[[[{")
def convert_minipage(converter: Converter, node: Node) -> Pieces:
    """Convert a minipage, which in a figure is one panel unless it has a numbered caption of its own."""
    # A minipage's caption uses the counter of the float around it, such as the counter "figure".
    counter = converter.scope.caption_counter
    is_in_figure_or_table = counter in ("figure", "table")
    if is_in_figure_or_table and NUMBERED_CAPTION.search(node.body.text):
        return _convert_numbered_minipage(converter, node, counter)
    pieces = _attach_text_to_single_image(_convert_float_body(converter, node, counter))
    return _as_panel_if_in_figure(converter, pieces)


def _convert_numbered_minipage(converter: Converter, node: Node, counter: str) -> Pieces:
    r"""Convert a minipage to a figure or table of its own, to which each `\label` in the minipage links."""
    body, labels = _convert_float_body_and_find_labels(converter, node, counter)
    pieces = _attach_text_to_single_image(body)
    figures_and_tables: list[Block] = [*find_nested(pieces, Figure), *find_nested(pieces, PipeTable)]
    _attach_labels(converter, labels, figures_and_tables)
    return pieces


@rule("subfloat subfigure", "[[{")
def convert_subfigure_command(converter: Converter, node: Node) -> Pieces:
    """Convert a subfigure command to its content, with a caption that starts with its letter."""
    short_caption, long_caption, body = node.args
    caption_prefix = _start_next_subfigure(converter)
    caption = converter.convert(long_caption or short_caption)
    content = converter.convert(body)
    pieces = _attach_text_to_single_image([*content, PARAGRAPH_BREAK, caption_prefix, *caption])
    # A panel is the box around one subfigure, which keeps it apart from the other subfigures.
    return _as_panel_if_in_figure(converter, pieces)


@rule("caption subcaption", "*[{")
@rule("captionof", "*{[{")
def convert_caption(converter: Converter, node: Node) -> Pieces:
    """Convert a caption, and put its number or letter first unless it is starred or outside a float."""
    star, *_ = node.args
    counter = _counter_of_caption(converter, node)
    if star or not counter:
        prefix = ""
    elif counter == "subfigure":
        prefix = _start_next_subfigure(converter)
    else:
        name = float_name(converter, counter)
        number = converter.step_counter(counter)
        prefix = f"{name}{NO_WRAP_SPACE}{number}. "
    text = converter.convert(node.content)
    return [Caption(markdown.to_inline([prefix, *text]))]


def _counter_of_caption(converter: Converter, node: Node) -> str:
    """Return the name of the counter that numbers a caption, or "" if it stands outside a float."""
    if node.name == "captionof":  # As in \captionof{table}{…}.
        _star, float_type, *_ = node.args
        return float_type.collapsed_text
    if node.name == "subcaption":
        return "subfigure"
    return converter.scope.caption_counter


def _convert_artwork(converter: Converter, node: Node, artwork: LatexPicture | Path) -> Pieces:
    """Return the figure for a picture or image file, or the node's LaTeX as code while its file is not made.

    An import converts the text in several passes, and makes the files after the first one.
    """
    # The importer draws or copies each artwork that is a key of this dict.
    converter.findings.place_by_picture[artwork] = node.source.place
    file_name = converter.ask(Glossary.figure_name, artwork)
    if not file_name:
        return [code_block(node.source.text_without_comments)]
    return [Figure([Image(file_name)])]


def _check_reference(converter: Converter, call: Call) -> None:
    """Report a reference in a picture whose target is unknown. The picture prints the label instead."""
    label = call.args[-1]
    if "\\" in label.text:  # Only TeX can resolve a label with a command in it.
        return
    try:  # Each of these lookups raises if it finds nothing.
        if call.name in GLOSSARY_COMMANDS:
            linked_entry_key(converter, label)
        else:
            find_target(converter, label)
    except Problems as failure:
        converter.findings.problems += failure.problems


def _convert_float_body(converter: Converter, node: Node, counter: str) -> list[Piece]:
    """Convert the body of a float whose captions increment `counter`."""
    with converter.in_scope(replace(converter.scope, caption_counter=counter)):
        return converter.convert(node.body)


def _convert_float_body_and_find_labels(
    converter: Converter, node: Node, counter: str
) -> tuple[list[Piece], set[str]]:
    r"""Return the pieces for a float's body, and the name of each new `\label` in it."""
    # Converting the body adds its labels to the keys of `findings.targets`.
    earlier_labels = set(converter.findings.targets)
    pieces = _convert_float_body(converter, node, counter)
    new_labels = converter.findings.targets.keys() - earlier_labels
    return pieces, new_labels


def _start_next_subfigure(converter: Converter) -> str:
    r"""Count a new subfigure, and return the start of its caption, such as "(b) ".

    A `\label` that follows then refers to the subfigure, by a number such as "2b".
    """
    number = int(converter.step_counter("subfigure"))
    letter = ascii_lowercase[(number - 1) % len(ascii_lowercase)]
    figure_number = converter.findings.counters["figure"] + 1  # The figure's own caption comes later.
    converter.current_label_target = LabelTarget(converter.key, "figure", f"{figure_number}{letter}")
    return f"({letter}) "


def _attach_text_to_single_image(pieces: Pieces) -> Pieces:
    """Return the content of one subfigure, in which the text of a single image becomes its caption."""
    inner_panels = [piece for piece in pieces if isinstance(piece, Panel)]
    if len(inner_panels) > 1:  # The subfigure is a row of further ones, which have been arranged already.
        return pieces

    blocks = _without_panels(pieces)  # A single inner panel is unwrapped, and its content stays.
    image = _single_image(blocks)
    if image:
        paragraphs = [block for block in blocks if isinstance(block, TextParagraph)]
        return [Figure([_with_paragraphs_as_caption(image, paragraphs)])]
    return [PARAGRAPH_BREAK, *_with_captions_as_paragraphs(blocks)]


def _with_captions_as_paragraphs(blocks: list[Block]) -> list[Block]:
    """Return the blocks with each caption as an ordinary paragraph, which no enclosing figure will take."""
    return [TextParagraph(block.markdown) if isinstance(block, Caption) else block for block in blocks]


def _single_image(blocks: list[Block]) -> Image | None:
    """Return the image if the blocks hold exactly one and otherwise only paragraphs, or else None."""
    blocks_without_paragraphs = [block for block in blocks if not isinstance(block, TextParagraph)]
    match blocks_without_paragraphs:
        case [Figure(images=[Image() as only_image])]:
            return only_image
        case _:
            return None


def _with_paragraphs_as_caption(image: Image, paragraphs: list[TextParagraph]) -> Image:
    """Return the image with the paragraphs appended to its caption, labels such as "(a)" before the rest."""
    labels = [paragraph.markdown for paragraph in paragraphs if _is_line_of_labels(paragraph)]
    texts = [paragraph.markdown for paragraph in paragraphs if not _is_line_of_labels(paragraph)]
    caption = " ".join([image.caption, *labels, *texts])
    return replace(image, caption=caption.strip())


def _as_panel_if_in_figure(converter: Converter, pieces: Pieces) -> Pieces:
    """Return the pieces as one panel if they stand in a figure, or else unchanged.

    They also stay unchanged if they are only labels such as "(a)", or if they hold a panel already.
    """
    blocks = markdown.to_blocks(pieces)
    is_in_figure = converter.scope.caption_counter == "figure"
    has_only_labels = all(_is_line_of_labels(block) for block in blocks)
    has_inner_panel = any(find_nested(blocks, Panel))
    if is_in_figure and not has_only_labels and not has_inner_panel:
        return [_make_panel(blocks)]
    return pieces


def _is_line_of_labels(block: Piece) -> bool:
    """Return whether a block is a paragraph with nothing but labels, such as "(a) (b)"."""
    return bool(_panel_labels(block))


def _panel_labels(block: Piece) -> list[str]:
    """Return the labels of a paragraph that holds nothing else, such as "(a) (b)", or else an empty list."""
    if not isinstance(block, TextParagraph):
        return []
    words = block.markdown.replace(NO_WRAP_SPACE, " ").split()
    has_only_labels = all(PANEL_LABEL.fullmatch(word) for word in words)
    return words if has_only_labels else []
