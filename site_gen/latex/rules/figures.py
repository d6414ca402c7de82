"""Pictures, images, and the floats that hold them."""

import re
from dataclasses import replace
from pathlib import Path

from site_gen.latex import markdown
from site_gen.latex.converter import Converter, Pieces, Rules
from site_gen.latex.document import SETUP
from site_gen.latex.glossary import Picture, Target
from site_gen.latex.nodes import Node
from site_gen.latex.pictures.images import IMAGE_SUFFIXES
from site_gen.latex.pieces import BREAK, GLUE, Caption, Figure, Image, Paragraph, Piece, code_block
from site_gen.latex.rules.links import LINK_SIGNATURE, key_of
from site_gen.latex.rules.references import name_of, target_of
from site_gen.latex.source import Call, calls
from site_gen.latex.terms import FORMS
from site_gen.problems import Problems

rule = Rules()

REFERRING = dict.fromkeys([*FORMS, "ref", "eqref"], LINK_SIGNATURE)
PANEL_LABEL = re.compile(r"\([a-z]\)")


@rule("{tikzpicture} {tikzcd} {circuitikz} {forest} {picture}")
@rule("tikz", "[;")
def picture(converter: Converter, node: Node) -> Pieces:
    for call in calls(node.source, REFERRING):
        _check_reference(converter, call)
    return _artwork(converter, node, Picture(converter.key, node.source, "\n".join(converter.draft.setup)))


@rule("includegraphics", "*[{")
def image(converter: Converter, node: Node) -> Pieces:
    return _artwork(converter, node, converter.document.folders.find_inside(node.content, IMAGE_SUFFIXES))


def setup(converter: Converter, node: Node) -> Pieces:
    converter.draft.setup.append(node.source.tex)
    return []


for name, signature in SETUP.items():
    rule(name, signature)(setup)


@rule("{figure} {figure*}", "[")
@rule("{wrapfigure}", "[{[{")
def figure(converter: Converter, node: Node) -> Pieces:
    """All its images become one figure, which the rest of its content follows."""
    draft, earlier_labels = converter.draft, set(converter.draft.targets)
    draft.counters["subfigure"] = 0
    converter.latest = Target(converter.key, "figure", str(draft.counters["figure"] + 1))
    blocks = markdown.blocks(_floating(converter, node, "figure"))
    images = [image for block in blocks if isinstance(block, Figure) for image in block.images]
    if not images:
        return [BREAK, *blocks]
    captions = [block.markdown for block in blocks if isinstance(block, Caption)]
    first = replace(images[0], caption=" ".join([*captions, images[0].caption]).strip())
    whole = Figure([first, *images[1:]])
    draft.figure_of |= dict.fromkeys(draft.targets.keys() - earlier_labels, whole)
    rest = [block for block in blocks if not isinstance(block, Figure | Caption)]
    # Labels under the parts of an image would label nothing after it, and its caption names them.
    while rest and (labels := _labels(rest[-1])) and all(label in first.caption for label in labels):
        rest.pop()
    return [whole, *rest]


@rule("{table} {table*}", "[")
def table(converter: Converter, node: Node) -> Pieces:
    converter.latest = Target(converter.key, "table", str(converter.draft.counters["table"] + 1))
    return [BREAK, *_floating(converter, node, "table"), BREAK]


@rule("{minipage} {subfigure} {subtable}", "[[[{")
def panel(converter: Converter, node: Node) -> Pieces:
    kind = converter.scope.floating if node.name == "{minipage}" else "subfigure"
    return _panel(_floating(converter, node, kind))


@rule("subfloat subfigure", "[[{")
def captioned_panel(converter: Converter, node: Node) -> Pieces:
    words = [_sub_number(converter), *converter.convert(node.args[1] or node.args[0])]
    return _panel([*converter.convert(node.content), BREAK, *words])


@rule("caption subcaption", "*[{")
@rule("captionof", "*{[{")
def caption(converter: Converter, node: Node) -> Pieces:
    kind = {"captionof": node.args[1].word, "subcaption": "subfigure"}.get(
        node.name, converter.scope.floating
    )
    if node.args[0] or not kind:
        number = ""
    elif kind == "subfigure":
        number = _sub_number(converter)
    else:
        number = f"{name_of(converter, kind)}{GLUE}{converter.step(kind)}. "
    return [Caption(markdown.inline([number, *converter.convert(node.content)]))]


def _artwork(converter: Converter, node: Node, artwork: Picture | Path) -> Pieces:
    converter.draft.artwork[artwork] = node.source.place
    name = converter.glossary.figures.get(artwork)
    return [Figure([Image(name)]) if name else code_block(node.source.tex)]


def _check_reference(converter: Converter, call: Call) -> None:
    """In a picture, what dangles is printed as its key."""
    label = call.args[-1]
    try:
        if "\\" not in label.text:  # else only TeX knows it
            (key_of if call.name in FORMS else target_of)(converter, label)
    except Problems as found:
        converter.draft.problems += found.problems


def _floating(converter: Converter, node: Node, kind: str) -> list[Piece]:
    with converter.within(replace(converter.scope, floating=kind)):
        return converter.convert(node.body)


def _sub_number(converter: Converter) -> str:
    letter = chr(ord("a") + (int(converter.step("subfigure")) - 1) % 26)
    converter.latest = Target(converter.key, "figure", f"{converter.draft.counters['figure'] + 1}{letter}")
    return f"({letter}) "


def _panel(pieces: Pieces) -> Pieces:
    """The words that share a panel with one image are its caption. Other content follows its label."""
    blocks = markdown.blocks(pieces)
    words = [block.markdown for block in blocks if isinstance(block, Paragraph)]
    match [block for block in blocks if not isinstance(block, Paragraph)]:
        case [Figure(images=[Image() as only])]:
            return [Figure([replace(only, caption=" ".join([only.caption, *words]).strip())])]
    if len(blocks) > 1 and (len(_labels(blocks[-1])) == 1 or _is_subcaption(blocks[-1])):
        blocks.insert(0, blocks.pop())
    return [BREAK, *(Paragraph(b.markdown) if isinstance(b, Caption) else b for b in blocks)]


def _labels(block: Piece) -> list[str]:
    """Those of a paragraph that holds nothing else, such as "(a) (b)"."""
    words = block.markdown.replace(GLUE, " ").split() if isinstance(block, Paragraph) else []
    return words if all(map(PANEL_LABEL.fullmatch, words)) else []


def _is_subcaption(block: Piece) -> bool:
    return isinstance(block, Caption) and bool(PANEL_LABEL.match(block.markdown))
