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
# This matches an `img` without `src`, such as `<img alt="A cat">`.
PICTURE_WITHOUT_SOURCE = re.compile(r'<img(?![^>]* src=")(?=(?:[^>]* alt="(?P<alt>[^"]*)")?)[^>]*>')
# This matches the `<img` of `<img src="cat.png">`, which has no `alt`.
PICTURE_WITHOUT_ALT = re.compile(r'<img(?![^>]* alt=")')
# This matches an `a` without `href`, such as `<a title="x">words</a>`.
LINK_WITHOUT_TARGET = re.compile(r'<a(?![^>]* href=")(?P<attributes> [^>]*)?>(?P<content>.*?)</a>', re.S)
# This matches `<span class="math">x^2</span>`. A displayed formula has the class `math-block`.
FORMULA = re.compile(r'<span class="math(?P<display>-block)?">(?P<tex>[^<]*)</span>')
# This matches `<pre><code class="language-python">x = 1</code></pre>`.
PYTHON_BLOCK = re.compile(r'<pre><code class="language-py\w*">(?P<code>[^<]*)</code></pre>')

# Such a function returns the URL to use for the one that was typed, or None if there is none.
UrlResolver = Callable[[str], str | None]


def sanitize_html(html: str, link_url: UrlResolver, picture_url: UrlResolver, keeps_ids: bool = True) -> str:
    """Return HTML with only the allowed tags, attributes and styles.

    `link_url` and `picture_url` map each typed URL to the one to use, or to None to drop it. With
    `keeps_ids`, each id gets `ID_PREFIX`, and without it all ids are dropped.
    """

    def filter_attribute(tag: str, name: str, value: str) -> str | None:
        """Return the value that an attribute gets, or None to drop the attribute."""
        if name == "src":
            return value if INLINE_MEDIA.match(value) else picture_url(value)
        if name == "style":
            return _allowed_style(tag, value)
        if name == "href":  # Only a picture may be embedded, and not the target of a link.
            is_embedded_file = value.lstrip().lower().startswith(("data:", "attachment:"))
            return None if is_embedded_file else link_url(value)
        if name in ("id", "name"):
            return ID_PREFIX + value if keeps_ids else None
        return value

    clean_html = nh3.clean(
        with_inline_styles(html),
        tags=TAGS,
        attributes=ATTRIBUTES,
        allowed_classes=CLASSES,
        filter_style_properties=PICTURE_STYLES,  # `_allowed_style` allows fewer for any other element.
        url_schemes=URL_SCHEMES | {"data", "attachment"},  # `filter_attribute` drops these two from links.
        attribute_filter=filter_attribute,
        link_rel=None,  # By default, nh3 adds a `rel` to each link.
    )
    return fitted_to_page(_with_pictures_and_links_tidied(clean_html))


def _with_pictures_and_links_tidied(html: str) -> str:
    """Return sanitized HTML in which pictures and links that have lost their URLs are plain text.

    Each remaining picture has an `alt`, and loads lazily.
    """
    html = PICTURE_WITHOUT_SOURCE.sub(_alt_text, html)
    html = LINK_WITHOUT_TARGET.sub(_link_as_span, html)
    html = PICTURE_WITHOUT_ALT.sub('<img alt=""', html)
    return html.replace("<img ", '<img loading="lazy" ')


def _allowed_style(tag: str, style: str) -> str:
    """Return a `style` attribute with only the declarations that this element may have."""
    allowed_properties = PICTURE_STYLES if tag == "img" else STYLES
    safe_declarations = []
    for declaration in style.split(";"):
        css_property, _, _value = declaration.partition(":")
        is_allowed = css_property.strip().lower() in allowed_properties
        if is_allowed and not UNSAFE_STYLE.search(declaration):
            safe_declarations.append(declaration)
    return ";".join(safe_declarations)


def _alt_text(picture: re.Match[str]) -> str:
    """Return the alternative text of an `img`, which stands in for a picture that was dropped."""
    return picture["alt"] or ""


def _link_as_span(link: re.Match[str]) -> str:
    """Return an `a` without `href` as a span, so that it does not look like a link. A named anchor stays."""
    attributes = link["attributes"] or ""
    is_named_anchor = ' name="' in attributes
    if is_named_anchor:
        return link.group()
    return f"<span{attributes}>{link['content']}</span>"


def with_formulas(html: str, replace: Callable[[str, bool], str]) -> str:
    """Return HTML with each formula replaced by `replace(tex, is_display)`."""

    def replace_span(span: re.Match[str]) -> str:
        tex, is_display = _read_formula(span)
        return replace(tex, is_display)

    return FORMULA.sub(replace_span, html)


def formulas(html: str) -> list[tuple[str, bool]]:
    """Return the TeX of each formula in HTML, and whether it is displayed."""
    return [_read_formula(span) for span in FORMULA.finditer(html)]


def _read_formula(span: re.Match[str]) -> tuple[str, bool]:
    """Return the TeX in a match of `FORMULA`, and whether the formula is displayed."""
    return unescape(span["tex"]), bool(span["display"])


def with_python_blocks_replaced(html: str, replace: Callable[[str], str]) -> str:
    """Return HTML with each block of Python code replaced by `replace(code)`."""

    def replace_block(block: re.Match[str]) -> str:
        code = unescape(block["code"])
        return replace(code)

    return PYTHON_BLOCK.sub(replace_block, html)
