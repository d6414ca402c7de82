"""HTML of unknown origin, made fit for a page: it runs no script, and asks no other host for anything."""

import re
from collections import defaultdict
from collections.abc import Callable
from html import escape, unescape

import nh3

ID_PREFIX = "note-"  # The prefix keeps an author's ids apart from the page's own.
MEDIA = {"audio", "video", "source"}
TAGS = nh3.ALLOWED_TAGS - {"area", "map", "header", "footer", "nav", "article"} | {"tfoot", *MEDIA}
ATTRIBUTES = {
    "*": {"id", "title", "style", "lang"},
    "a": {"href", "name"},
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
UNSAFE_STYLE = re.compile(r"\\|(?<!\brgb)(?<!\brgba)(?<!\bhsl)(?<!\bhsla)(?<!\blinear-gradient)\(")
INLINE_MEDIA = re.compile(r"data:(?:image/(?:png|jpeg|gif|webp|svg\+xml)|(?:audio|video)/[\w-]+)[;,]")
# Sanitizing removes these elements, which draw something or load it from another host.
REMOVED_CONTENT = re.compile(
    r"""<(?:script|iframe|embed|object|canvas|svg)\b|<(?:img|audio|video|source)\b[^<>]*\bsrc=["']?(?:https?:)?//""",
    re.I,
)
# In what nh3 writes, a `<` or `"` inside an attribute is escaped, so these match only real tags.
EMPTY_PICTURE = re.compile(r'<img(?![^>]* src=")(?=(?:[^>]* alt="([^"]*)")?)[^>]*>')
DEAD_LINK = re.compile(r'<a(?![^>]* href=")( [^>]*)?>(.*?)</a>', re.S)
FORMULA = re.compile(r'<span class="math(-block)?">([^<]*)</span>')

# Such a function gives the address to use for the one that was typed, if there is any.
Resolve = Callable[[str], str | None]


def sanitized(html: str, link: Resolve, picture: Resolve, keeps_ids: bool = True) -> str:
    """Return HTML with only the allowed tags, attributes and styles.

    `link` and `picture` map each typed URL to the one to use, or to None to drop it.
    """

    def attribute(tag: str, name: str, value: str) -> str | None:
        if name == "src":
            return value if INLINE_MEDIA.match(value) else picture(value)
        if name == "style":
            return ";".join(part for part in value.split(";") if not UNSAFE_STYLE.search(part))
        if name == "href":
            return None if value.lstrip().lower().startswith(("data:", "attachment:")) else link(value)
        if name in ("id", "name"):
            return ID_PREFIX + value if keeps_ids else None
        return value

    clean = nh3.clean(
        _with_inline_styles(html),
        tags=TAGS,
        attributes=ATTRIBUTES,
        allowed_classes=CLASSES,
        filter_style_properties=STYLES,
        url_schemes={"http", "https", "mailto", "ftp", "data", "attachment"},
        attribute_filter=attribute,
        link_rel=None,
    )
    clean = EMPTY_PICTURE.sub(lambda match: match[1] or "", clean)
    clean = DEAD_LINK.sub(_unlinked, clean)
    clean = re.sub(r'<img(?![^>]* alt=")', '<img alt=""', clean).replace("<img ", '<img loading="lazy" ')
    # The page has its one h1, and a wide table scrolls in a box of its own.
    clean = re.sub(r"<(/?)h1\b", r"<\1h2", clean).replace("</table>", "</table></div>")
    return clean.replace("<table", '<div class="demo-scroll" tabindex="0"><table class="data"')


def _with_inline_styles(html: str) -> str:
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


def _unlinked(link: re.Match[str]) -> str:
    """Return an `a` without `href` as a span, so that it does not look like a link. A named anchor stays."""
    attributes = link[1] or ""
    return link[0] if ' name="' in attributes else f"<span{attributes}>{link[2]}</span>"


def with_formulas(html: str, replace: Callable[[str, bool], str]) -> str:
    """Return HTML with each formula replaced by `replace(tex, is_displayed)`."""
    return FORMULA.sub(lambda match: replace(unescape(match[2]), bool(match[1])), html)


def formulas(html: str) -> list[tuple[str, bool]]:
    """Return the TeX of each formula in HTML, and whether it is displayed."""
    return [(unescape(tex), bool(block)) for block, tex in FORMULA.findall(html)]


def with_code(html: str, replace: Callable[[str], str]) -> str:
    """Return HTML with each block of Python code replaced by `replace(code)`."""
    blocks = r'<pre><code class="language-py\w*">([^<]*)</code></pre>'
    return re.sub(blocks, lambda match: replace(unescape(match[1])), html)
