"""HTML of unknown origin, made fit for a page: it runs no script, and asks no other host for anything."""

import re
from collections.abc import Callable
from html import unescape

import nh3

from site_gen.render.results.allowed_html import (
    ATTRIBUTES,
    CLASSES,
    INLINE_MEDIA,
    PICTURE_STYLES,
    STYLES,
    TAGS,
    UNSAFE_STYLE,
    URL_SCHEMES,
    fitted_to_page,
    with_inline_styles,
)

ID_PREFIX = "note-"  # The prefix keeps an author's ids apart from the page's own.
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
        """Return the value that an attribute gets, or None to drop the attribute."""
        if name == "src":
            return value if INLINE_MEDIA.match(value) else picture(value)
        if name == "style":
            return _allowed_style(tag, value)
        if name == "href":
            is_embedded = value.lstrip().lower().startswith(("data:", "attachment:"))
            return None if is_embedded else link(value)
        if name in ("id", "name"):
            return ID_PREFIX + value if keeps_ids else None
        return value

    clean = nh3.clean(
        with_inline_styles(html),
        tags=TAGS,
        attributes=ATTRIBUTES,
        allowed_classes=CLASSES,
        filter_style_properties=PICTURE_STYLES,
        url_schemes=URL_SCHEMES | {"data", "attachment"},
        attribute_filter=attribute,
        link_rel=None,
    )
    clean = EMPTY_PICTURE.sub(lambda match: match[1] or "", clean)  # The alternative text stays.
    clean = DEAD_LINK.sub(_unlinked, clean)
    clean = re.sub(r'<img(?![^>]* alt=")', '<img alt=""', clean)
    clean = clean.replace("<img ", '<img loading="lazy" ')
    return fitted_to_page(clean)


def _allowed_style(tag: str, style: str) -> str:
    """Return a `style` attribute with only the declarations that this element may have."""
    allowed = PICTURE_STYLES if tag == "img" else STYLES
    kept = []
    for declaration in style.split(";"):
        name = declaration.partition(":")[0].strip().lower()
        if name in allowed and not UNSAFE_STYLE.search(declaration):
            kept.append(declaration)
    return ";".join(kept)


def _unlinked(link: re.Match[str]) -> str:
    """Return an `a` without `href` as a span, so that it does not look like a link. A named anchor stays."""
    attributes = link[1] or ""
    if ' name="' in attributes:
        return link[0]
    content = link[2]
    return f"<span{attributes}>{content}</span>"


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
