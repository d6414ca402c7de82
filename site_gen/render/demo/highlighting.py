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


def highlighted_with_literals(code: str, demo_name: str, parameters: Sequence[Parameter]) -> Markup:
    """Return code as highlighted HTML, with an element around the value that is assigned to each parameter.

    A parameter's control writes the reader's choice into that element.
    """
    html_lines = highlight_python(code).split("\n")
    code_lines = code.split("\n")
    # Pygments drops blank lines at the start and end of the code, which leaves fewer lines of HTML.
    lines_correspond = len(html_lines) == len(code_lines)
    if not parameters or not lines_correspond:
        return highlight_python(code)

    for parameter in parameters:
        assignment_forms = _default_assignment_forms(parameter)
        for index, line in enumerate(code_lines):
            if line.rstrip() in assignment_forms:
                html_lines[index] = _highlighted_assignment(line, demo_name, parameter)
    return Markup("\n").join(html_lines)


def _default_assignment_forms(parameter: Parameter) -> tuple[str, str]:
    """Return a parameter's line without and with its comment: `RATE = 0.1` and `RATE = 0.1  # @param …`."""
    without_comment = parameter.before_value + parameter.literal(parameter.default)
    # The `code` of a choice is the whole line that assigns it.
    with_comment = parameter.default.code.rstrip()
    return without_comment, with_comment


def _highlighted_assignment(line: str, demo_name: str, parameter: Parameter) -> Markup:
    """Return a line such as `RATE = 0.1` as highlighted HTML, with an element around the literal `0.1`."""
    literal = parameter.literal(parameter.default)
    after_literal = line.removeprefix(parameter.before_value + literal)
    literal_html = LITERAL_ELEMENT.format(demo_name, parameter.name, highlight_python(literal))
    return highlight_python(parameter.before_value) + literal_html + highlight_python(after_literal)
