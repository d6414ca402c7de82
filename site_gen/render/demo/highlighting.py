"""Python code as HTML."""

from collections.abc import Sequence
from functools import lru_cache

import pygments
from markupsafe import Markup
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from site_gen.read.demos.parameters import Parameter

LITERAL = Markup('<span data-demo="{}" data-literal="{}">{}</span>')

_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=20_000)
def highlighted(code: str) -> Markup:
    """Return Python code as syntax-highlighted HTML."""
    return Markup(pygments.highlight(code, PythonLexer(), _FORMATTER).rstrip("\n"))


def highlighted_with_literals(code: str, demo: str, parameters: Sequence[Parameter]) -> Markup:
    """Return highlighted code of a demo, with an element around each parameter's value for its control."""
    html_lines = highlighted(code).split("\n")
    code_lines = code.split("\n")
    if not parameters or len(html_lines) != len(code_lines):
        return highlighted(code)
    for parameter in parameters:
        literal = parameter.literal(parameter.default)
        assignment = parameter.before + literal
        for index, line in enumerate(code_lines):
            if line.rstrip() in (assignment, parameter.default.code.rstrip()):
                element = LITERAL.format(demo, parameter.name, highlighted(literal))
                before = highlighted(parameter.before)
                after = highlighted(line[len(assignment) :])
                html_lines[index] = before + element + after
    return Markup("\n").join(html_lines)
