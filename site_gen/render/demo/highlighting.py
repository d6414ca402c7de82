"""Python code as HTML."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import pygments
from markupsafe import Markup
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from site_gen import layout
from site_gen.cache import DiskCache
from site_gen.read.model import Demo
from site_gen.run.environment.interpreter import installation_hash

Highlighter = Callable[[str], Markup]

_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=20_000)
def highlighted(code: str) -> Markup:
    """Return Python code as syntax-highlighted HTML."""
    return Markup(pygments.highlight(code, PythonLexer(), _FORMATTER).rstrip("\n"))


@cache
def html_cache(root: Path) -> DiskCache:
    """Return the cache for the HTML of each demo's code and reStructuredText, which is slow to make."""
    return DiskCache(root / layout.DEMO_HTML, installation_hash())


def cached_highlighter(demo: Demo, root: Path) -> Highlighter:
    """Return a function that highlights the code of this demo's blocks, and no other code.

    The HTML is cached on disk, since Pygments would take half of the time that the page needs.
    """

    @cache
    def by_code() -> dict[str, Markup]:
        codes = {block.shown_code for block in demo.script.blocks}
        return html_cache(root).get_or_make(
            f"{demo.name}/code", codes, lambda: {code: highlighted(code) for code in codes}
        )

    return lambda code: by_code()[code]
