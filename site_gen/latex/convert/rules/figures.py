"""Pictures, images, and the floats that hold them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.glossary import IMAGE_SUFFIXES, Glossary, LabelTarget, LatexPicture
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import (
    NO_WRAP_SPACE,
    PARAGRAPH_BREAK,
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


@rule("{tikzpicture} {tikzcd} {circuitikz} {forest} {picture}")
@rule("tikz", "[;")
def convert_picture(converter: Converter, node: Node) -> Pieces:
    """Convert a picture to a figure, and report its references to unknown entries and labels."""
    for call in calls(node.source, REFERENCE_SIGNATURES):
        _check_reference(converter, call)
    earlier_setup = "\n".join(converter.findings.picture_setup)
    picture = LatexPicture(converter.key, node.source.text, earlier_setup)
    return _request_artwork(converter, node, picture)


@rule("includegraphics", "*[{")
def convert_image(converter: Converter, node: Node) -> Pieces:
    """Convert an included image to a figure, and ignore its options."""
    image_file = converter.find_file(node.content, IMAGE_SUFFIXES)
    return _request_artwork(converter, node, image_file)


def remember_picture_setup(converter: Converter, node: Node) -> Pieces:
    r"""Remember a statement such as `\tikzset` for the entry's later pictures, and print nothing."""
    converter.findings.picture_setup.append(node.source.tex)
    return []


for name, signature in PICTURE_SETUP_SIGNATURES.items():
    rule(name, signature)(remember_picture_setup)


@rule("{figure} {figure*}", "[")
@rule("{wrapfigure}", "[{[{")
def convert_figure(converter: Converter, node: Node) -> Pieces:
    """Convert a figure environment, keeping its parts in order.

    Adjacent images without captions go side by side.
    """
    earlier_labels = set(converter.findings.targets)
    converter.findings.counters["subfigure"] = 0
    _point_labels_at_next(converter, "figure")
    blocks = markdown.to_blocks(_convert_float_body(converter, node, "figure"))

    panels = [block for block in blocks if isinstance(block, Panel)]
    figures = [block for block in blocks if isinstance(block, Figure)]
    has_several_parts = len(panels) + len(figures) > 1
    needs_panels = has_several_parts and not all(map(_holds_only_uncaptioned_images, panels))
    if not needs_panels:
        blocks = _without_panels(blocks)
    has_image = any(find_nested(blocks, Figure))
    if not has_several_parts and not has_image:
        return [PARAGRAPH_BREAK, *blocks]

    caption = " ".join(block.markdown for block in blocks if isinstance(block, Caption))
    content = [block for block in blocks if not isinstance(block, Caption)]
    parts = _join_adjacent_images(content, caption)
    parts = _with_caption(parts, caption)
    _attach_new_labels(converter, earlier_labels, list(find_nested(parts, Figure)))
    return parts


def _point_labels_at_next(converter: Converter, counter: str) -> None:
    r"""Give a `\label` that precedes its float's caption the number that the caption will have."""
    next_number = converter.findings.counters[counter] + 1
    converter.current_label_target = LabelTarget(converter.key, counter, str(next_number))


def _with_caption(parts: list[Block], caption: str) -> list[Block]:
    """Return the parts of a figure together with its caption, which may be empty.

    A figure without panels that ends in uncaptioned images has its caption on the first of those. Any other
    becomes a block quote that starts with `[!FIGURE]`.
    """
    has_panels = any(isinstance(part, Panel) for part in parts)
    if not has_panels:
        last_images = _uncaptioned_images(parts[-1])
        if last_images:
            first_image, *other_images = last_images
            captioned_figure = Figure([replace(first_image, caption=caption), *other_images])
            return [*parts[:-1], captioned_figure]
        if not caption:
            return parts

    content: list[Piece] = [RawMarkdown(FIGURE_MARKER, plain="")]
    for part in parts:
        if isinstance(part, Figure):
            content.append(_make_panel([part]))
        else:
            content.append(part)
    content.append(TextParagraph(caption))
    return [IndentedBlock(marker="> ", indent="> ", content=content)]


def _make_panel(content: Pieces) -> Panel:
    return Panel(marker="> ", indent="> ", content=content)


def _holds_only_uncaptioned_images(panel: Panel) -> bool:
    """Return whether a panel's whole content is one figure without a caption."""
    if len(panel.content) != 1:
        return False
    return bool(_uncaptioned_images(panel.content[0]))


def _join_adjacent_images(blocks: list[Block], caption: str) -> list[Block]:
    """Return a figure's blocks with adjacent images side by side.

    A line of labels such as "(a) (b)" below as many images turns them into panels with those captions.
    """
    parts: list[Block] = []
    for block in blocks:
        previous_images = _uncaptioned_images(parts[-1]) if parts else []
        if not previous_images:
            parts.append(block)
            continue

        images = _uncaptioned_images(block)
        labels = _panel_labels(block)
        if images:
            parts[-1] = Figure([*previous_images, *images])
        elif len(labels) == len(previous_images):
            parts.pop()
            for image, label in zip(previous_images, labels, strict=True):
                labelled_image = replace(image, caption=label)
                parts.append(_make_panel([Figure([labelled_image])]))
        else:
            # Labels under the parts of one image would label nothing here, and its caption names them.
            has_only_redundant_labels = labels and all(label in caption for label in labels)
            if not has_only_redundant_labels:
                parts.append(block)
    return parts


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


def _attach_new_labels(converter: Converter, earlier_labels: set[str], blocks: Sequence[Block]) -> None:
    """Point each label that is not in `earlier_labels` at the first of some figures or tables.

    A label that already points at one of them is unchanged.
    """
    if not blocks:
        return
    findings = converter.findings
    new_labels = findings.targets.keys() - earlier_labels
    for label in new_labels:
        if findings.block_by_label.get(label) not in blocks:
            findings.block_by_label[label] = blocks[0]


@rule("{table} {table*}", "[")
def convert_table_float(converter: Converter, node: Node) -> Pieces:
    """Convert a table float, whose captions are numbered as tables."""
    _point_labels_at_next(converter, "table")
    earlier_labels = set(converter.findings.targets)
    pieces = _convert_float_body(converter, node, "table")
    tables = list(find_nested(pieces, PipeTable))
    _attach_new_labels(converter, earlier_labels, tables)
    return [PARAGRAPH_BREAK, *pieces, PARAGRAPH_BREAK]


@rule("{minipage} {subfigure} {subtable}", "[[[{")
def convert_panel_environment(converter: Converter, node: Node) -> Pieces:
    """Convert an environment that is one part of a figure or table."""
    # A caption in a minipage is numbered as one of the float around it.
    counter = converter.scope.caption_counter if node.name == "{minipage}" else "subfigure"
    earlier_labels = set(converter.findings.targets)
    pieces = _arrange_panel(_convert_float_body(converter, node, counter))

    has_numbered_caption = counter in ("figure", "table") and r"\caption{" in node.body.text
    if has_numbered_caption:  # Such a panel is a figure or table of its own.
        figures_and_tables: list[Block] = [*find_nested(pieces, Figure), *find_nested(pieces, PipeTable)]
        _attach_new_labels(converter, earlier_labels, figures_and_tables)
        return pieces
    return _as_panel_if_in_figure(converter, pieces)


@rule("subfloat subfigure", "[[{")
def convert_panel_command(converter: Converter, node: Node) -> Pieces:
    """Convert a subfigure command to its content, with a caption that starts with its letter."""
    short_caption, long_caption, body = node.args
    panel_label = _step_subfigure_counter(converter)
    caption = converter.convert(long_caption or short_caption)
    content = converter.convert(body)
    pieces = _arrange_panel([*content, PARAGRAPH_BREAK, panel_label, *caption])
    return _as_panel_if_in_figure(converter, pieces)


@rule("caption subcaption", "*[{")
@rule("captionof", "*{[{")
def convert_caption(converter: Converter, node: Node) -> Pieces:
    """Convert a caption, and put its number or letter first unless it is starred or outside a float."""
    if node.name == "captionof":  # As in \captionof{table}{…}.
        _star, float_type, *_ = node.args
        counter = float_type.word
    elif node.name == "subcaption":
        counter = "subfigure"
    else:
        counter = converter.scope.caption_counter

    star, *_ = node.args
    if star or not counter:
        prefix = ""
    elif counter == "subfigure":
        prefix = _step_subfigure_counter(converter)
    else:
        name = float_name(converter, counter)
        number = converter.step_counter(counter)
        prefix = f"{name}{NO_WRAP_SPACE}{number}. "
    text = converter.convert(node.content)
    return [Caption(markdown.to_inline([prefix, *text]))]


def _request_artwork(converter: Converter, node: Node, artwork: LatexPicture | Path) -> Pieces:
    """Request a picture or image, and return its figure, or its source as code while it has no file."""
    converter.findings.artwork[artwork] = node.source.place
    file_name = converter.ask(Glossary.figure_name, artwork)
    if not file_name:
        return [code_block(node.source.tex)]
    return [Figure([Image(file_name)])]


def _check_reference(converter: Converter, call: Call) -> None:
    """Report a reference in a picture whose target is unknown. The picture prints the label instead."""
    label = call.args[-1]
    if "\\" in label.text:  # Only TeX can resolve a label with a command in it.
        return
    is_link_to_entry = call.name in FORM_BY_COMMAND
    try:  # Each of these lookups raises if it finds nothing.
        if is_link_to_entry:
            linked_entry_key(converter, label)
        else:
            find_target(converter, label)
    except Problems as failure:
        converter.findings.problems += failure.problems


def _convert_float_body(converter: Converter, node: Node, counter: str) -> list[Piece]:
    """Convert the body of a float whose captions increment `counter`."""
    with converter.in_scope(replace(converter.scope, caption_counter=counter)):
        return converter.convert(node.body)


def _step_subfigure_counter(converter: Converter) -> str:
    """Increment the subfigure counter, and return its label, such as "(b) "."""
    number = int(converter.step_counter("subfigure"))
    letter = ascii_lowercase[(number - 1) % len(ascii_lowercase)]
    figure_number = converter.findings.counters["figure"] + 1  # The figure's own caption comes later.
    converter.current_label_target = LabelTarget(converter.key, "figure", f"{figure_number}{letter}")
    return f"({letter}) "


def _arrange_panel(pieces: Pieces) -> Pieces:
    """Return the blocks of one part of a figure. If it has a single image, its text becomes the caption."""
    inner_panels = [piece for piece in pieces if isinstance(piece, Panel)]
    if len(inner_panels) > 1:  # This part is a row of panels.
        return pieces

    blocks = _without_panels(pieces)
    paragraphs = [block for block in blocks if isinstance(block, TextParagraph)]
    other_blocks = [block for block in blocks if not isinstance(block, TextParagraph)]
    match other_blocks:
        case [Figure(images=[Image() as only_image])]:
            return [Figure([_with_paragraphs_as_caption(only_image, paragraphs)])]

    # A caption becomes an ordinary paragraph, so that the figure around the panel does not take it.
    content: list[Piece] = [PARAGRAPH_BREAK]
    for block in blocks:
        if isinstance(block, Caption):
            content.append(TextParagraph(block.markdown))
        else:
            content.append(block)
    return content


def _with_paragraphs_as_caption(image: Image, paragraphs: list[TextParagraph]) -> Image:
    """Return the image with the paragraphs added to its caption. A label such as "(a)" comes first."""
    labels = [paragraph.markdown for paragraph in paragraphs if _panel_labels(paragraph)]
    texts = [paragraph.markdown for paragraph in paragraphs if not _panel_labels(paragraph)]
    caption = " ".join([image.caption, *labels, *texts])
    return replace(image, caption=caption.strip())


def _as_panel_if_in_figure(converter: Converter, pieces: Pieces) -> Pieces:
    """Return the pieces as a panel if they stand in a figure, are more than labels, and hold no panel."""
    blocks = markdown.to_blocks(pieces)
    is_in_figure = converter.scope.caption_counter == "figure"
    has_only_labels = all(_panel_labels(block) for block in blocks)
    has_inner_panel = any(find_nested(blocks, Panel))
    if not is_in_figure or has_only_labels or has_inner_panel:
        return pieces
    return [_make_panel(blocks)]


def _panel_labels(block: Piece) -> list[str]:
    """Return the labels of a paragraph that holds nothing else, such as "(a) (b)", or else an empty list."""
    if not isinstance(block, TextParagraph):
        return []
    words = block.markdown.replace(NO_WRAP_SPACE, " ").split()
    has_only_labels = all(PANEL_LABEL.fullmatch(word) for word in words)
    return words if has_only_labels else []
