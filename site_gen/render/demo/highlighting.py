"""Python code as HTML."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import pygments
from markupsafe import Markup
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from site_gen import layout
from site_gen.cache import DiskCache, stat_hash
from site_gen.read.model import Demo

Highlighter = Callable[[str], Markup]

_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=20_000)
def highlighted(code: str) -> Markup:
    """Return Python code as syntax-highlighted HTML."""
    return Markup(pygments.highlight(code, PythonLexer(), _FORMATTER).rstrip("\n"))


def cached_highlighter(demo: Demo, root: Path) -> Highlighter:
    """Return a function that highlights the code of this demo's blocks, and no other code.

    The HTML is cached on disk, since Pygments would take half of the time that the page needs.
    """

    @cache
    def by_code() -> dict[str, Markup]:
        store = DiskCache(root / layout.HIGHLIGHTED, cache_version=pygments.__version__ + stat_hash(__file__))
        codes = {block.shown_code for block in demo.script.blocks}
        return store.get_or_make(demo.name, codes, lambda: {code: highlighted(code) for code in codes})

    return lambda code: by_code()[code]
