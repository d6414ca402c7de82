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
    BREAK,
    GLUE,
    Block,
    Caption,
    Figure,
    Image,
    Indented,
    Panel,
    Piece,
    PipeTable,
    RawMarkdown,
    TextParagraph,
    code_block,
    nested,
)
from site_gen.latex.convert.rules.links import key_of
from site_gen.latex.convert.rules.references import name_of, target_of
from site_gen.latex.scan.document import SETUP
from site_gen.latex.scan.source import Call, calls
from site_gen.latex.scan.terms import FORMS
from site_gen.problems import Problems
from site_gen.read.prose.panels import MARKER

rule = Rules()

REFERRING = dict.fromkeys([*FORMS, "ref", "eqref"], "*+[{")
PANEL_LABEL = re.compile(r"\([a-z]\)")


@rule("{tikzpicture} {tikzcd} {circuitikz} {forest} {picture}")
@rule("tikz", "[;")
def picture(converter: Converter, node: Node) -> Pieces:
    """Convert a picture to a figure, and report its references to unknown entries and labels."""
    for call in calls(node.source, REFERRING):
        _check_reference(converter, call)
    earlier_setup = "\n".join(converter.findings.setup)
    return _artwork(converter, node, LatexPicture(converter.key, node.source.text, earlier_setup))


@rule("includegraphics", "*[{")
def image(converter: Converter, node: Node) -> Pieces:
    return _artwork(converter, node, converter.find_file(node.content, IMAGE_SUFFIXES))


def setup(converter: Converter, node: Node) -> Pieces:
    r"""Remember a statement such as `\tikzset` for the entry's later pictures, and print nothing."""
    converter.findings.setup.append(node.source.tex)
    return []


for name, signature in SETUP.items():
    rule(name, signature)(setup)


@rule("{figure} {figure*}", "[")
@rule("{wrapfigure}", "[{[{")
def figure(converter: Converter, node: Node) -> Pieces:
    """Convert a figure environment, keeping its parts in order.

    Adjacent images without captions go side by side.
    """
    findings = converter.findings
    earlier_labels = set(findings.targets)
    findings.counters["subfigure"] = 0
    converter.latest = LabelTarget(converter.key, "figure", str(findings.counters["figure"] + 1))
    blocks = markdown.blocks(_floating(converter, node, "figure"))
    panels = [block for block in blocks if isinstance(block, Panel)]
    part_count = len(panels) + sum(isinstance(block, Figure) for block in blocks)
    has_several_parts = part_count > 1
    if not has_several_parts or all(map(_holds_only_bare_images, panels)):
        blocks = _without_panels(blocks)
    if not has_several_parts and not any(nested(blocks, Figure)):
        return [BREAK, *blocks]
    caption = " ".join(block.markdown for block in blocks if isinstance(block, Caption))
    parts = _side_by_side([block for block in blocks if not isinstance(block, Caption)], caption)
    has_panels = any(isinstance(part, Panel) for part in parts)
    if not has_panels and (images := _bare_images(parts[-1])):
        parts[-1] = Figure([replace(images[0], caption=caption), *images[1:]])
    elif has_panels or caption:
        parts = [Panel("> ", "> ", [part]) if isinstance(part, Figure) else part for part in parts]
        parts = [Indented("> ", "> ", [RawMarkdown(MARKER, ""), *parts, TextParagraph(caption)])]
    _anchor(converter, earlier_labels, list(nested(parts, Figure)))
    return parts


def _holds_only_bare_images(panel: Panel) -> bool:
    return len(panel.content) == 1 and bool(_bare_images(panel.content[0]))


def _side_by_side(blocks: list[Block], caption: str) -> list[Block]:
    """Return a figure's blocks with adjacent images joined, and the labels below images as captions."""
    parts: list[Block] = []
    for block in blocks:
        images_before = _bare_images(parts[-1]) if parts else []
        labels = _labels(block)
        if not images_before:
            parts.append(block)
        elif _bare_images(block):
            parts[-1] = Figure([*images_before, *_bare_images(block)])
        elif len(labels) == len(images_before):
            parts.pop()
            for image, label in zip(images_before, labels, strict=True):
                parts.append(Panel("> ", "> ", [Figure([replace(image, caption=label)])]))
        # Labels under the parts of one image would label nothing here, and its caption names them.
        elif not labels or not all(label in caption for label in labels):
            parts.append(block)
    return parts


def _without_panels(pieces: Pieces) -> list[Block]:
    """Return the pieces as blocks, with the content of each panel in its place."""
    unwrapped: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Panel):
            unwrapped += piece.content
        else:
            unwrapped.append(piece)
    return markdown.blocks(unwrapped)


def _bare_images(block: Piece) -> Sequence[Image]:
    """Return the images of a block if it is a figure without a caption, or else an empty list."""
    return block.images if isinstance(block, Figure) and not block.images[0].caption else []


def _anchor(converter: Converter, earlier_labels: set[str], shown: Sequence[Block]) -> None:
    """Point each label that is not in `earlier_labels` at the first of some figures or tables.

    A label that already points at one of them is unchanged.
    """
    if not shown:
        return
    findings = converter.findings
    for label in findings.targets.keys() - earlier_labels:
        if findings.block_of.get(label) not in shown:
            findings.block_of[label] = shown[0]


@rule("{table} {table*}", "[")
def table(converter: Converter, node: Node) -> Pieces:
    """Convert a table float, whose captions are numbered as tables."""
    converter.latest = LabelTarget(converter.key, "table", str(converter.findings.counters["table"] + 1))
    earlier_labels = set(converter.findings.targets)
    pieces = _floating(converter, node, "table")
    _anchor(converter, earlier_labels, list(nested(pieces, PipeTable)))
    return [BREAK, *pieces, BREAK]


@rule("{minipage} {subfigure} {subtable}", "[[[{")
def panel(converter: Converter, node: Node) -> Pieces:
    """Convert an environment that is one part of a figure or table."""
    kind = converter.scope.floating if node.name == "{minipage}" else "subfigure"
    earlier_labels = set(converter.findings.targets)
    pieces = _panel(_floating(converter, node, kind))
    # A panel with a numbered caption is a figure or table of its own.
    if kind in ("figure", "table") and r"\caption{" in node.body.text:
        _anchor(converter, earlier_labels, [*nested(pieces, Figure), *nested(pieces, PipeTable)])
        return pieces
    return _in_figure(converter, pieces)


@rule("subfloat subfigure", "[[{")
def captioned_panel(converter: Converter, node: Node) -> Pieces:
    """Convert a subfigure command to its content, with a caption that starts with its letter."""
    short_caption, long_caption, _ = node.args
    words = [_sub_number(converter), *converter.convert(long_caption or short_caption)]
    return _in_figure(converter, _panel([*converter.convert(node.content), BREAK, *words]))


@rule("caption subcaption", "*[{")
@rule("captionof", "*{[{")
def caption(converter: Converter, node: Node) -> Pieces:
    """Convert a caption, and put its number or letter first unless it is starred or outside a float."""
    if node.name == "captionof":
        kind = node.args[1].word
    elif node.name == "subcaption":
        kind = "subfigure"
    else:
        kind = converter.scope.floating
    is_starred = bool(node.args[0])
    if is_starred or not kind:
        number = ""
    elif kind == "subfigure":
        number = _sub_number(converter)
    else:
        number = f"{name_of(converter, kind)}{GLUE}{converter.step(kind)}. "
    return [Caption(markdown.inline([number, *converter.convert(node.content)]))]


def _artwork(converter: Converter, node: Node, artwork: LatexPicture | Path) -> Pieces:
    """Request a picture or image, and return its figure, or its source as code while it has no file."""
    converter.findings.artwork[artwork] = node.source.place
    name = converter.ask(Glossary.figure, artwork)
    return [Figure([Image(name)]) if name else code_block(node.source.tex)]


def _check_reference(converter: Converter, call: Call) -> None:
    """Report a reference in a picture whose target is unknown. The picture prints the label instead."""
    label = call.args[-1]
    if "\\" in label.text:  # Only TeX can resolve a label with a command in it.
        return
    try:
        if call.name in FORMS:
            key_of(converter, label)
        else:
            target_of(converter, label)
    except Problems as failure:
        converter.findings.problems += failure.problems


def _floating(converter: Converter, node: Node, kind: str) -> list[Piece]:
    """Convert the body of a float whose captions increment the counter `kind`."""
    with converter.within(replace(converter.scope, floating=kind)):
        return converter.convert(node.body)


def _sub_number(converter: Converter) -> str:
    """Increment the subfigure counter, and return its label, such as "(b) "."""
    number = int(converter.step("subfigure"))
    letter = ascii_lowercase[(number - 1) % 26]
    figure_number = converter.findings.counters["figure"] + 1  # The figure's own caption comes later.
    converter.latest = LabelTarget(converter.key, "figure", f"{figure_number}{letter}")
    return f"({letter}) "


def _panel(pieces: Pieces) -> Pieces:
    """Return the blocks of one part of a figure. If it has a single image, its text becomes the caption."""
    if sum(isinstance(piece, Panel) for piece in pieces) > 1:  # This part is a row of panels.
        return pieces
    blocks = _without_panels(pieces)
    paragraphs = [block for block in blocks if isinstance(block, TextParagraph)]
    labels_first = sorted(paragraphs, key=lambda paragraph: not _labels(paragraph))
    other_blocks = [block for block in blocks if not isinstance(block, TextParagraph)]
    match other_blocks:
        case [Figure(images=[Image() as only])]:
            caption = " ".join([only.caption, *(block.markdown for block in labels_first)]).strip()
            return [Figure([replace(only, caption=caption)])]
    # A caption becomes an ordinary paragraph, so that the figure around the panel does not take it.
    content = [TextParagraph(block.markdown) if isinstance(block, Caption) else block for block in blocks]
    return [BREAK, *content]


def _in_figure(converter: Converter, pieces: Pieces) -> Pieces:
    """Return the pieces as a panel if they stand in a figure, are more than labels, and hold no panel."""
    blocks = markdown.blocks(pieces)
    has_only_labels = all(map(_labels, blocks))
    if has_only_labels or any(nested(blocks, Panel)):
        return pieces
    if converter.scope.floating != "figure":
        return pieces
    return [Panel("> ", "> ", blocks)]


def _labels(block: Piece) -> list[str]:
    """Return the labels of a paragraph that holds nothing else, such as "(a) (b)"."""
    words = block.markdown.replace(GLUE, " ").split() if isinstance(block, TextParagraph) else []
    return words if all(map(PANEL_LABEL.fullmatch, words)) else []
