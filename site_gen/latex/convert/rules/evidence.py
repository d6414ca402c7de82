r"""The commands of the package demovalues: `\demovalue` and `\checked`."""

import re

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import RawMarkdown, glued
from site_gen.latex.scan.source import AT, Source
from site_gen.problems import Problems
from site_gen.read.prose.syntax import VALUE

rule = Rules()

DEMOVALUE = {"demovalue": "[{"}


@rule("demovalue", DEMOVALUE["demovalue"])
def value(converter: Converter, node: Node) -> Pieces:
    typed = quotation(*node.args)
    converter.findings.quotations.add(typed)
    return [RawMarkdown(glued(typed), typed)]


@rule(f"{AT}checked", "{{")
def claim(converter: Converter, node: Node) -> Pieces:
    """Convert a checked statement to a claim inside the text. The check's words stay as they were typed."""
    check_words = _unescaped(node.args[0])
    check = re.sub(r'["\\]', r"\\\g<0>", check_words)  # The words will stand between double quotes.
    statement = converter.convert(node.content)
    typed = f'[{markdown.inline(statement)}]{{check="{glued(check)}"}}'
    return [RawMarkdown(typed, markdown.plain(statement))]


def quotation(form: Source, name: Source) -> str:
    r"""Return the `{{ demo.variable:format }}` for the arguments of a `\demovalue`, or raise `Problems`."""
    inside = f"{_unescaped(name)}:{_unescaped(form)}" if form else _unescaped(name)
    typed = "{{ " + inside + " }}"
    if not VALUE.fullmatch(typed):
        raise Problems.at(name.place, r"name a demo and its variable, as in \demovalue[.2f]{fit.error}")
    return typed


def _unescaped(source: Source) -> str:
    return re.sub(r"\\([%_#&${}])", r"\1", source.word)
