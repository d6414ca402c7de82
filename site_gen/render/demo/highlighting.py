"""Python code as HTML."""

from collections.abc import Sequence
from functools import lru_cache

import pygments
from markupsafe import Markup
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from site_gen.read.demos.parameters import Parameter

LITERAL_ELEMENT = Markup('<span data-demo="{}" data-literal="{}">{}</span>')

_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=20_000)
def highlight_python(code: str) -> Markup:
    """Return Python code as syntax-highlighted HTML."""
    html = pygments.highlight(code, PythonLexer(), _FORMATTER)
    return Markup(html.rstrip("\n"))  # Pygments ends every text with a line break.


def highlighted_with_literals(code: str, demo: str, parameters: Sequence[Parameter]) -> Markup:
    """Return code as highlighted HTML, with an element around the value that is assigned to each parameter.

    A parameter's control writes the reader's choice into that element. `demo` is the name of the code's demo.
    """
    html_lines = highlight_python(code).split("\n")
    code_lines = code.split("\n")
    lines_correspond = len(html_lines) == len(code_lines)
    if not parameters or not lines_correspond:
        return highlight_python(code)

    for parameter in parameters:
        literal = parameter.literal(parameter.default)
        assignment = parameter.before + literal
        assignment_with_comment = parameter.default.code.rstrip()
        for index, line in enumerate(code_lines):
            if line.rstrip() in (assignment, assignment_with_comment):
                literal_html = LITERAL_ELEMENT.format(demo, parameter.name, highlight_python(literal))
                rest_of_line = line[len(assignment) :]
                html_lines[index] = (
                    highlight_python(parameter.before) + literal_html + highlight_python(rest_of_line)
                )
    return Markup("\n").join(html_lines)
