r"""The commands of the package demovalues: `\demovalue` and `\checked`."""

import re

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import RawMarkdown, keep_on_one_line
from site_gen.latex.scan.source import SPELLED_AT_SIGN, Source
from site_gen.problems import Problems
from site_gen.read.prose.syntax import VALUE

rule = Rules()

DEMOVALUE_SIGNATURE = {"demovalue": "[{"}
ESCAPED_SIGN = re.compile(r"\\(?P<sign>[%_#&${}])")  # This matches `\%` and `\_`.


@rule("demovalue", DEMOVALUE_SIGNATURE["demovalue"])
def convert_demovalue(converter: Converter, node: Node) -> Pieces:
    r"""Convert `\demovalue[.2f]{fit.error}` to `{{ fit.error:.2f }}`, and record that quotation."""
    quotation = value_quotation(*node.args)
    converter.findings.quotations.add(quotation)
    return [RawMarkdown(keep_on_one_line(quotation), plain=quotation)]


@rule(f"{SPELLED_AT_SIGN}checked", "{{")
def convert_claim(converter: Converter, node: Node) -> Pieces:
    r"""Convert `\checked{words}{statement}` to `[statement]{check="words"}`. The words stay as typed."""
    check_argument, statement_argument = node.args
    check_words = _unescape(check_argument)
    # The words will stand between double quotes.
    escaped_words = check_words.replace("\\", r"\\").replace('"', r"\"")
    statement = converter.convert(statement_argument)
    claim = f'[{markdown.to_inline(statement)}]{{check="{keep_on_one_line(escaped_words)}"}}'
    return [RawMarkdown(claim, plain=markdown.to_plain_text(statement))]


def value_quotation(format_spec: Source, name: Source) -> str:
    r"""Return the `{{ demo.variable:format }}` for the arguments of a `\demovalue`, or raise `Problems`."""
    expression = _unescape(name)
    if format_spec:
        expression += f":{_unescape(format_spec)}"
    quotation = "{{ " + expression + " }}"
    if not VALUE.fullmatch(quotation):
        raise Problems.at(name.place, r"name a demo and its variable, as in \demovalue[.2f]{fit.error}")
    return quotation


def _unescape(source: Source) -> str:
    r"""Return an argument without TeX's escapes: `test\_error` gives `test_error`."""
    return ESCAPED_SIGN.sub(r"\g<sign>", source.collapsed_text)
