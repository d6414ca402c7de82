"""What a page allows in HTML of unknown origin. nh3 and DOMPurify both go by these lists."""

import re
from collections import defaultdict
from html import escape

MEDIA = {"audio", "video", "source"}
TAGS = MEDIA | set(
    """
    a abbr acronym aside b bdi bdo blockquote br caption center cite code col colgroup data dd del details dfn
    div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hgroup hr i img ins kbd li mark ol p pre q rp rt rtc
    ruby s samp small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var wbr
    """.split()  # noqa: SIM905
)
URL_SCHEMES = {"http", "https", "mailto", "ftp"}
ATTRIBUTES = {
    "*": {"id", "title", "style", "lang"},
    "a": {"href", "name"},
    "font": {"color"},
    "img": {"src", "alt", "width", "height"},
    **{player: {"src", "type", "controls", "loop"} for player in MEDIA},
    "ol": {"start"},
    "details": {"open"},
    **{cell: {"colspan", "rowspan", "scope"} for cell in ("td", "th")},
}
BOXES = {"admonition", "alert", "note", "tip", "hint", "warning", "caution", "danger", "error", "seealso"}
BOXES |= {"abstract", "info", "success", "question", "failure", "bug", "example", "quote"}
CLASSES = {
    "span": {"math", "math-block", "label"},
    "code": {"language-python", "language-py", "language-python3"},
    "div": BOXES,
    "details": BOXES,
    "p": {"admonition-title", "rubric"},
    "aside": {"footnote"},
}
# None of these CSS properties can load anything or leave its own box.
STYLES = {"color", "background-color", "font-weight", "font-style", "text-align", "text-decoration"}
STYLES |= {"background"}  # This property can load a picture, so `UNSAFE_STYLE` limits its functions.
PICTURE_STYLES = STYLES | {"width", "height", "max-width", "max-height"}
UNSAFE_STYLE = re.compile(r"\\|(?<!\brgb)(?<!\brgba)(?<!\bhsl)(?<!\bhsla)(?<!\blinear-gradient)\(")
INLINE_MEDIA = re.compile(r"data:(?:image/(?:png|jpeg|gif|webp|svg\+xml)|(?:audio|video)/[\w-]+)[;,]")
# Sanitizing removes these elements, which draw something or load it from another host.
REMOVED_CONTENT = re.compile(
    r"""<(?:script|iframe|embed|object|canvas|svg)\b|<(?:img|audio|video|source)\b[^<>]*\bsrc=["']?(?:https?:)?//""",
    re.I,
)


def with_inline_styles(html: str) -> str:
    """Return HTML with the style rules for single cells, which a pandas `Styler` writes, as attributes."""
    styles = defaultdict[str, str](str)
    for sheet in re.findall(r"<style[^<>]*>([^<]*)", html):
        for rule in sheet.split("}"):
            selectors, _, declarations = rule.partition("{")
            for selector in selectors.split(","):
                styles[selector.strip()] += f"{declarations.strip().rstrip(';')};"

    def styled(cell: re.Match[str]) -> str:
        style = styles.get(f"#{cell[1]}")
        return f'{cell[0]} style="{escape(style)}"' if style else cell[0]

    return re.sub(r'<t[dh] id="([\w-]+)"', styled, html) if styles else html


def fitted_to_page(html: str) -> str:
    """Return HTML without an h1, which the page has already, and with a box for each table to scroll in."""
    html = re.sub(r"<(/?)h1\b", r"<\1h2", html)
    html = html.replace("<table", '<div class="demo-scroll" tabindex="0"><table class="data"')
    return html.replace("</table>", "</table></div>")
