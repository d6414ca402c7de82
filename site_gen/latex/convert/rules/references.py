"""Labels, counters and references. Each entry is a page, and counts from one."""

from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.glossary import Glossary, LabelTarget
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import GLUE, Piece, RawMarkdown, glued
from site_gen.latex.scan.source import Source
from site_gen.problems import Problems

rule = Rules()


@rule("label", "{")
def label(converter: Converter, node: Node) -> Pieces:
    """Record the most recently numbered item, or else the entry, as a label's target."""
    target = converter.latest or LabelTarget(converter.key, kind="entry", number="")
    converter.findings.targets[node.content.word] = target
    return []


@rule("refstepcounter stepcounter", "{")
def step(converter: Converter, node: Node) -> Pieces:
    """Increment the named counter, and print nothing."""
    converter.step(node.content.word)
    return []


@rule("thefigure thetable")
@rule("arabic", "{")
def counter(converter: Converter, node: Node) -> Pieces:
    """Return the current value of a counter as text."""
    name = node.content.word or node.name.removeprefix("the")
    return [str(converter.findings.counters[name])]


@rule("ref eqref subref vref autoref cref Cref", "*{")
def reference(converter: Converter, node: Node) -> Pieces:
    labels = node.content.split(",") if node.name.lower() == "cref" else [node.content]
    pieces: list[Piece] = []
    for label in labels:
        if pieces:
            pieces.append(", ")
        pieces += _reference(converter, node.name, label)
    return pieces


def target_of(converter: Converter, label: Source) -> LabelTarget:
    """Return a label's target, or raise `Problems`."""
    if target := converter.ask(Glossary.target, label.word, converter.key):
        return target
    raise Problems.at(label.place, f"this reference dangles: no entry numbers a \\label{{{label.word}}}")


def name_of(converter: Converter, kind: str) -> str:
    """Return the word for a figure or table in the glossary's language."""
    if macro := converter.document.macros.get(f"{kind}name"):
        return converter.plain(Source(macro.body, macro.place))
    return converter.document.language.table if kind == "table" else converter.document.language.figure


def _reference(converter: Converter, command: str, label: Source) -> Pieces:
    """Return the pieces for a reference to one label: its number, linked where possible."""
    target = target_of(converter, label)
    is_own = target.key == converter.key
    if target.kind == "equation" and is_own:
        return [RawMarkdown(glued(rf"$\eqref{{{label.word}}}$"), f"({target.number})")]
    entry = RawMarkdown(f"[[{target.key}]]", target.key)
    if not target.number:
        return [entry]
    words = target.number
    if command in ("autoref", "cref", "Cref") and target.kind in ("figure", "table"):
        words = f"{name_of(converter, target.kind)}{GLUE}{words}"
    if target.kind == "equation" and command != "ref":
        words = f"({words})"
    link: Piece = words
    if target.anchor and not converter.scope.in_link:
        page = "" if is_own else f"{target.key}.html"
        link = RawMarkdown(f"[{words}]({page}#{target.anchor})", words)
    # Each entry counts from one, so a number from another entry needs that entry's name.
    return [link] if is_own else [link, " (", entry, ")"]
