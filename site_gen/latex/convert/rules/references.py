"""Labels, counters and references. Each entry is a page, and counts from one."""

from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.glossary import Glossary, LabelTarget
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import NO_WRAP_SPACE, Piece, RawMarkdown, keep_on_one_line
from site_gen.latex.scan.source import Source
from site_gen.problems import Problems

rule = Rules()


@rule("label", "{")
def record_label(converter: Converter, node: Node) -> Pieces:
    """Record the most recently numbered item, or else the entry, as a label's target."""
    label = node.content.collapsed_text
    target = converter.current_label_target
    if target is None:
        target = LabelTarget(converter.key, kind="entry", number="")
    converter.findings.targets[label] = target
    return []


@rule("refstepcounter stepcounter", "{")
def step_counter(converter: Converter, node: Node) -> Pieces:
    """Increment the named counter, and print nothing."""
    converter.step_counter(node.content.collapsed_text)
    return []


@rule("thefigure thetable")
@rule("arabic", "{")
def convert_counter_value(converter: Converter, node: Node) -> Pieces:
    r"""Convert `\arabic{figure}` or `\thefigure` to the counter's current value."""
    counter_in_argument = node.content.collapsed_text  # This is empty for \thefigure, which has no argument.
    counter = counter_in_argument or node.name.removeprefix("the")
    return [str(converter.findings.counters[counter])]


@rule("ref eqref subref vref autoref cref Cref", "*{")
def convert_reference(converter: Converter, node: Node) -> Pieces:
    r"""Convert a command such as `\ref` to the numbers of its labels, with commas between them."""
    takes_several_labels = node.name in ("cref", "Cref")
    labels = node.content.split(",") if takes_several_labels else [node.content]
    pieces: list[Piece] = []
    for label in labels:
        if pieces:
            pieces.append(", ")
        pieces += _reference_to_label(converter, node.name, label)
    return pieces


def find_target(converter: Converter, label: Source) -> LabelTarget:
    r"""Return the figure, equation or other item that a `\label` marks, or raise `Problems`."""
    target = converter.ask(Glossary.label_target, label.collapsed_text, converter.key)
    if not target:
        raise Problems.at(
            label.place, f"this reference dangles: no entry numbers a \\label{{{label.collapsed_text}}}"
        )
    return target


def float_name(converter: Converter, kind: str) -> str:
    """Return the word for a `kind` of float, such as "Fig." for "figure", in the glossary's language."""
    # The authors may have redefined \figurename or \tablename.
    name_macro = converter.document.macros.get(f"{kind}name")
    if name_macro:
        return converter.to_plain_text(Source(name_macro.body, name_macro.place))
    language = converter.document.language
    return language.table if kind == "table" else language.figure


def _reference_to_label(converter: Converter, command: str, label: Source) -> Pieces:
    """Return the pieces for a reference to one label: its number, linked where possible."""
    target = find_target(converter, label)
    is_in_this_entry = target.key == converter.key
    if target.kind == "equation" and is_in_this_entry:  # The site's typesetter resolves such a reference.
        formula = rf"$\eqref{{{label.collapsed_text}}}$"
        return [RawMarkdown(keep_on_one_line(formula), plain=f"({target.number})")]

    link_to_entry = RawMarkdown(f"[[{target.key}]]", plain=target.key)
    if not target.number:  # The label marks the entry as a whole.
        return [link_to_entry]

    number = _linked_if_possible(converter, _reference_text(converter, command, target), target)
    if is_in_this_entry:
        return [number]
    # Each entry counts from one, so a number from another entry needs that entry's name.
    return [number, " (", link_to_entry, ")"]


def _linked_if_possible(converter: Converter, text: str, target: LabelTarget) -> Piece:
    """Return a text as a link to a target, or as it is if there is no anchor or it stands in a link."""
    if not target.anchor or converter.scope.in_link:
        return text
    is_in_this_entry = target.key == converter.key
    page = "" if is_in_this_entry else f"{target.key}.html"
    return RawMarkdown(f"[{text}]({page}#{target.anchor})", plain=text)


def _reference_text(converter: Converter, command: str, target: LabelTarget) -> str:
    """Return what a command prints for a numbered target, such as "2", "Fig. 2" or "(2)"."""
    prints_name = command in ("autoref", "cref", "Cref")
    if prints_name and target.kind in ("figure", "table"):
        return float_name(converter, target.kind) + NO_WRAP_SPACE + target.number
    # Only the plain \ref prints an equation's number without parentheses.
    if target.kind == "equation" and command != "ref":
        return f"({target.number})"
    return target.number
