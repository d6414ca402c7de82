"""Python code as HTML."""

from functools import lru_cache

import pygments
from markupsafe import Markup
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=20_000)
def highlighted(code: str) -> Markup:
    """Return Python code as syntax-highlighted HTML."""
    return Markup(pygments.highlight(code, PythonLexer(), _FORMATTER).rstrip("\n"))
