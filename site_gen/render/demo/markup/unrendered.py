"""Finds markup that a demo's page would show as it was typed."""

import json
import re
from collections.abc import Iterator
from html import unescape

from site_gen.tex.delimiters import find_formulas

NO_PROSE = re.compile(
    r'<(pre|code|style|script)\b.*?(?:</\1>|\Z)|<span class="math(?:-block)?">[^<]*|<!--.*?(?:-->|\Z)', re.S
)
TAG = re.compile(r"<[^<>]*>")
# Each pattern finds another tool's markup, and has the advice for it.
FOREIGN_MARKUP = {
    re.compile(r"^(?:/{3,}|:{3,}) *\w.*", re.M): "for a box write '!!! note', or '??? note' to fold it",
    re.compile(r"\\[a-zA-Z]{2,}\{[^{}\n]*\}?"): "write it in Markdown, or between dollar signs if it is math",
    re.compile(r"\$\$.*"): "close the formula with $$, and leave no blank line in it",
    re.compile(r"\[\^\w+\](?=:)"): "Jupyter has no footnotes, so move this one into the text",
    re.compile(r"\{\{<.*|\{%.*"): "write out what it stands for",
    re.compile(r"\[@[\w:-]+[^][\n]*\]|(?<![\w@])@(?:fig|tbl|eq|sec)-[\w-]+"): "write it as words or a link",
    re.compile(r"\{(?:[#.][a-zA-Z]|(?:width|height)=)[^{}\n]*\}"): "remove it, or use HTML",
}
PLOTLY_TEXTS = ("text", "title", "name", "ticktext")


def unrendered_markup(html: str) -> Iterator[tuple[str, str]]:
    """Yield the first markup of each kind that is left in the HTML of a Markdown cell, with a warning."""
    words = unescape(TAG.sub("", NO_PROSE.sub(" ", html)))
    for pattern, advice in FOREIGN_MARKUP.items():
        if found := pattern.search(words):
            typed = found[0][:60].strip()
            yield typed, f"the page shows '{typed}' as it is typed; {advice}"


def tex_in_plotly(figure_json: str | bytes) -> str | None:
    """Return the first title or label of a Plotly figure that has TeX, which only MathJax would typeset."""
    figure = json.loads(figure_json)
    layout = figure.get("layout") or {}
    for text in _plotly_texts([layout, figure.get("data")], is_text=False):
        if any(find_formulas(text, loose=True)):
            return text
    return None


def _plotly_texts(part: object, is_text: bool) -> Iterator[str]:
    """Yield the strings that a part of a figure draws. `is_text` says that its key names such a string."""
    if isinstance(part, dict):
        for key, value in part.items():
            yield from _plotly_texts(value, key in PLOTLY_TEXTS)
    elif isinstance(part, list):
        for item in part:
            yield from _plotly_texts(item, is_text)
    elif is_text and isinstance(part, str):
        yield part
