"""What a page allows in HTML of unknown origin. nh3 and DOMPurify both go by these lists."""

import re
from collections import defaultdict
from html import escape

MEDIA_TAGS = {"audio", "video", "source"}
TAGS = MEDIA_TAGS | set(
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
    **{player: {"src", "type", "controls", "loop"} for player in MEDIA_TAGS},
    "ol": {"start"},
    "details": {"open"},
    **{cell: {"colspan", "rowspan", "scope"} for cell in ("td", "th")},
}
BOX_CLASSES = {"admonition", "alert", "note", "tip", "hint", "warning", "caution", "danger", "error"}
BOX_CLASSES |= {"seealso", "abstract", "info", "success", "question", "failure", "bug", "example", "quote"}
CLASSES = {
    "span": {"math", "math-block", "label"},
    "code": {"language-python", "language-py", "language-python3"},
    "div": BOX_CLASSES,
    "details": BOX_CLASSES,
    "p": {"admonition-title", "rubric"},
    "aside": {"footnote"},
}
# None of these CSS properties can load anything or leave its own box.
STYLES = {"color", "background-color", "font-weight", "font-style", "text-align", "text-decoration"}
STYLES |= {"background"}  # This property can load a picture, so `UNSAFE_STYLE` limits its functions.
PICTURE_STYLES = STYLES | {"width", "height", "max-width", "max-height"}
# This matches a CSS escape, or a call of any function but those for colours, such as `url(`.
UNSAFE_STYLE = re.compile(r"\\|(?<!\brgb)(?<!\brgba)(?<!\bhsl)(?<!\bhsla)(?<!\blinear-gradient)\(")
# This matches the start of a URL that holds a picture, sound or video, such as `data:image/png;`.
INLINE_MEDIA = re.compile(r"data:(?:image/(?:png|jpeg|gif|webp|svg\+xml)|(?:audio|video)/[\w-]+)[;,]")
# Sanitizing removes these elements, which draw something or load it from another host. Examples are
# `<canvas` and `<img src="https://`.
REMOVED_CONTENT = re.compile(
    r"""<(?:script|iframe|embed|object|canvas|svg)\b|<(?:img|audio|video|source)\b[^<>]*\bsrc=["']?(?:https?:)?//""",
    re.I,
)
# This matches `<style type="text/css">#a { color: red }`, up to the end tag.
STYLE_SHEET = re.compile(r"<style[^<>]*>(?P<rules>[^<]*)")
# This matches the start of a table cell, such as `<td id="T_1a2b3_row0_col0"`.
CELL_WITH_ID = re.compile(r'<t[dh] id="(?P<id>[\w-]+)"')
# This matches `<h1` and `</h1`.
H1_TAG = re.compile(r"<(?P<slash>/?)h1\b")


def with_inline_styles(html: str) -> str:
    """Return HTML in which each table cell has the style rules for its id as a `style` attribute.

    A pandas `Styler` writes such rules into a `<style>` element, which sanitizing removes.
    """
    styles = _styles_by_selector(html)
    if not styles:
        return html

    def add_style(cell: re.Match[str]) -> str:
        start_of_tag = cell.group()
        style = styles.get(f"#{cell['id']}")
        if not style:
            return start_of_tag
        return f'{start_of_tag} style="{escape(style)}"'

    return CELL_WITH_ID.sub(add_style, html)


def _styles_by_selector(html: str) -> dict[str, str]:
    """Return the declarations of all `<style>` elements, keyed by selector.

    `#a, #b { color: red }` gives `{"#a": "color: red;", "#b": "color: red;"}`.
    """
    styles = defaultdict[str, str](str)
    for sheet in STYLE_SHEET.finditer(html):
        for rule in sheet["rules"].split("}"):
            selectors, _, declarations = rule.partition("{")
            declarations = declarations.strip().rstrip(";")
            for selector in selectors.split(","):
                styles[selector.strip()] += f"{declarations};"
    return styles


def fitted_to_page(html: str) -> str:
    """Return HTML without an h1, which the page has already, and with a box for each table to scroll in."""
    html = H1_TAG.sub(r"<\g<slash>h2", html)
    html = html.replace("<table", '<div class="demo-scroll" tabindex="0"><table class="data"')
    return html.replace("</table>", "</table></div>")
