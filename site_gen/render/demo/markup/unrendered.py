"""Finds markup that a demo's page would show as it was typed."""

import json
import re
from collections.abc import Iterator
from html import unescape

from site_gen.tex.delimiters import find_formulas

# This matches what is not prose: code, a style, a script, a formula or a comment, such as `<code>x</code>`.
NON_PROSE = re.compile(
    r"<(?P<tag>pre|code|style|script)\b.*?(?:</(?P=tag)>|\Z)"
    r'|<span class="math(?:-block)?">[^<]*'
    r"|<!--.*?(?:-->|\Z)",
    re.S,
)
HTML_TAG = re.compile(r"<[^<>]*>")  # This matches any tag, such as `<p>` or `</em>`.
# Each pattern finds another tool's markup, and has the advice for it.
FOREIGN_MARKUP = {
    # `/// note` or `::: note`
    re.compile(r"^(?:/{3,}|:{3,}) *\w.*", re.M): "for a box write '!!! note', or '??? note' to fold it",
    # `\textbf{words}`
    re.compile(r"\\[a-zA-Z]{2,}\{[^{}\n]*\}?"): "write it in Markdown, or between dollar signs if it is math",
    # `$$ x^2`
    re.compile(r"\$\$.*"): "close the formula with $$, and leave no blank line in it",
    # `[^1]: words`
    re.compile(r"\[\^\w+\](?=:)"): "Jupyter has no footnotes, so move this one into the text",
    # `{{< include a.qmd >}}` or `{% raw %}`
    re.compile(r"\{\{<.*|\{%.*"): "write out what it stands for",
    # `[@smith2020]` or `@fig-loss`
    re.compile(r"\[@[\w:-]+[^][\n]*\]|(?<![\w@])@(?:fig|tbl|eq|sec)-[\w-]+"): "write it as words or a link",
    # `{#name}`, `{.wide}` or `{width=50%}`
    re.compile(r"\{(?:[#.][a-zA-Z]|(?:width|height)=)[^{}\n]*\}"): "remove it, or use HTML",
}
PLOTLY_TEXT_KEYS = ("text", "title", "name", "ticktext")


def unrendered_markup(html: str) -> Iterator[tuple[str, str]]:
    """Yield the text of other tools' markup that is left in a Markdown cell's HTML, and a warning about it.

    Only the first markup of each kind is reported.
    """
    prose_html = NON_PROSE.sub(" ", html)
    prose = unescape(HTML_TAG.sub("", prose_html))
    for pattern, advice in FOREIGN_MARKUP.items():
        if markup := pattern.search(prose):
            excerpt = markup.group()[:60].strip()
            yield excerpt, f"the page shows '{excerpt}' as it is typed; {advice}"


def tex_in_plotly(figure_json: str | bytes) -> str | None:
    """Return the first title or label of a Plotly figure that has TeX, or None if none has.

    Plotly typesets TeX only with MathJax, which the figure's page does not load.
    """
    figure = json.loads(figure_json)
    layout = figure.get("layout") or {}
    for text in _plotly_texts([layout, figure.get("data")], is_under_text_key=False):
        if any(find_formulas(text, loose=True)):
            return text
    return None


def _plotly_texts(json_value: object, is_under_text_key: bool) -> Iterator[str]:
    """Yield the titles and labels in a part of a Plotly figure's JSON.

    `is_under_text_key` says whether the nearest key above this part is one of `PLOTLY_TEXT_KEYS`.
    """
    if isinstance(json_value, dict):
        for key, value in json_value.items():
            yield from _plotly_texts(value, is_under_text_key=key in PLOTLY_TEXT_KEYS)
    elif isinstance(json_value, list):
        for item in json_value:
            yield from _plotly_texts(item, is_under_text_key)
    elif isinstance(json_value, str) and is_under_text_key:
        yield json_value
