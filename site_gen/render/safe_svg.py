"""Sanitizes SVG, so that a picture opened by its URL runs no script and contacts no other host."""

import re
import sys
from contextlib import suppress
from functools import lru_cache
from html import escape
from xml.parsers import expat

EMPTY_SVG = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
# These elements can run a script, load another document, or send the reader elsewhere.
UNSAFE_ELEMENTS = {"script", "handler", "iframe", "frame", "object", "embed", "link", "meta", "base", "form"}
ANIMATION_ELEMENTS = {"set", "animate"}
URL_ATTRIBUTES = {"href", "src", "poster", "background", "action", "formaction", "data"}
MULTI_URL_ATTRIBUTES = {"srcset", "imagesrcset", "ping", "base"}  # These hold or change several URLs.
# A link may lead to another host, and `use` nowhere. Any other element may embed data.
SCHEMES_BY_ELEMENT = {"a": ("http:", "https:", "mailto:", "//"), "use": ()}
DATA_SCHEME_ONLY = ("data:",)
# XML would read a bare tab or line break in an attribute as a space.
WHITESPACE_REFERENCES = str.maketrans({"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})

ABSOLUTE_URL_START = re.compile(r"[a-z][a-z0-9+.-]*:|//")  # For example, `javascript:` or `//`.
SPACE_OR_CONTROL_CHARACTER = re.compile(r"[\x00-\x20]")  # For example, a tab.
# CSS that can load a file: `url("a.png")`, `@import "a.css";` or `image-set(`.
CSS_RESOURCE = re.compile(r"""url\(\s*+["']?(?P<url>[^()]*+)\)?|@import[^;]*+;?|image-set\(""", re.I)
# An escape of CSS: `\75 ` or `\u`, which both mean "u", or a backslash before a line break.
CSS_ESCAPE = re.compile(r"\\(?:(?P<hex_digits>[0-9a-fA-F]{1,6})\s?|\n|(?P<character>.))")
# For example, `<?xml version="1.0" encoding="Shift_JIS`.
ENCODING_DECLARATION = re.compile(rb"""<\?xml[^>]{0,100}encoding\s*=\s*["'](?P<encoding>[\w.-]+)""")


def is_svg(address: str) -> bool:
    return address.lower().endswith(".svg")


@lru_cache(maxsize=100)
def safe_svg(content: bytes) -> bytes:
    """Return an SVG without scripts and external resources. A harmless SVG is returned byte for byte."""
    sanitizer = _Sanitizer()
    try:
        sanitizer.parse(_decode_if_declared(content))
    except (expat.ExpatError, ValueError, LookupError):  # The XML or its encoding is broken.
        has_markup = b"<" in content
        if not has_markup:
            return content
        # A browser might still run the markup after the error, so only the part before it is kept.
        sanitizer.close_open_elements()
        return sanitizer.safe_copy()
    return sanitizer.safe_copy() if sanitizer.is_input_unsafe else content


class _Sanitizer:
    """An XML parser that copies the harmless parts of an SVG to `output`.

    Names are compared without their prefixes, so that every namespace is covered.
    """

    def __init__(self) -> None:
        self.output: list[str] = []
        self.open_tags: list[str] = []
        self.is_input_unsafe = False  # If this is true, `output` is published in place of the input.
        self.skipped_depth: int | None = None  # The element at this depth is being left out.
        self.pending_css: list[str] = []  # The text so far of the `style` element that is open.

    def parse(self, xml: bytes | str) -> None:
        """Copy a whole document. Its prolog and comments are never copied."""
        parser = expat.ParserCreate()
        parser.StartElementHandler = self.start_element
        parser.EndElementHandler = self.end_element
        parser.CharacterDataHandler = self.copy_text
        parser.ProcessingInstructionHandler = self.check_processing_instruction
        parser.EntityDeclHandler = self.check_entity_declaration
        parser.StartDoctypeDeclHandler = self.check_doctype
        is_whole_document = True
        parser.Parse(xml, is_whole_document)

    @property
    def is_skipping(self) -> bool:
        return self.skipped_depth is not None

    @property
    def is_in_style(self) -> bool:
        """Whether the innermost open element is a `style`."""
        return bool(self.open_tags) and _local_name(self.open_tags[-1]) == "style"

    def check_processing_instruction(self, target: str, _data: str) -> None:
        """Mark the input as unsafe if it has `<?xml-stylesheet ...?>`, which loads another file."""
        if target == "xml-stylesheet":
            self.is_input_unsafe = True

    def check_entity_declaration(
        self, _name: str, is_parameter_entity: bool, value: str | None, *_location: str | None
    ) -> None:
        """Mark the input as unsafe if it declares a parameter entity or an external one.

        Browsers and expat read these entities differently, so they could hide anything.
        """
        is_external_entity = value is None
        if is_parameter_entity or is_external_entity:
            self.is_input_unsafe = True

    def check_doctype(
        self, _name: str, _system_id: str | None, public_id: str | None, _has_internal_subset: bool
    ) -> None:
        """Mark the input as unsafe if its doctype declares it to be something other than SVG."""
        if public_id and not public_id.startswith("-//W3C//DTD SVG "):
            self.is_input_unsafe = True

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        """Copy a start tag with its safe attributes, or begin to skip an unsafe element and all inside it."""
        is_unsafe = self.is_in_style or _is_unsafe_element(tag, attributes)  # A `style` may hold only text.
        depth = len(self.open_tags)
        self.open_tags.append(tag)
        if self.is_skipping:  # This element lies inside an unsafe one.
            return
        if is_unsafe:
            self.skipped_depth = depth  # Everything is now skipped until this element ends.
            self.is_input_unsafe = True
            return

        safe_attributes = _safe_attributes(tag, attributes)
        if safe_attributes != attributes:
            self.is_input_unsafe = True
        self.output.append(_start_tag(tag, safe_attributes))

    def copy_text(self, text: str) -> None:
        """Copy a piece of text. Inside a `style`, collect it so that the CSS can be sanitized as a whole."""
        if self.is_skipping:
            return
        escaped_text = escape(text, quote=False)
        if self.is_in_style:
            self.pending_css.append(escaped_text)
        else:
            self.output.append(escaped_text)

    def end_element(self, tag: str) -> None:
        """Copy an end tag, unless it belongs to an unsafe element or to one inside that."""
        self.open_tags.pop()
        if self.is_skipping:
            ends_unsafe_element = len(self.open_tags) == self.skipped_depth
            if ends_unsafe_element:
                self.skipped_depth = None
            return

        if self.pending_css:
            self.copy_pending_css()
        self.output.append(f"</{tag}>")

    def copy_pending_css(self) -> None:
        """Copy the sanitized text of the `style` element that has just ended."""
        css = "".join(self.pending_css)
        self.pending_css = []
        safe_css = _safe_css(css)
        if safe_css != css:
            self.is_input_unsafe = True
        self.output.append(safe_css)

    def close_open_elements(self) -> None:
        """End every element that is still open, so that the copy of a broken file is well-formed."""
        while self.open_tags:
            self.end_element(self.open_tags[-1])

    def safe_copy(self) -> bytes:
        """Return what has been copied, or an empty SVG if nothing has."""
        return "".join(self.output).encode() or EMPTY_SVG


def _decode_if_declared(content: bytes) -> bytes | str:
    """Return XML decoded with the encoding that it declares, or the bytes if it declares none that fits.

    Expat itself knows only a few encodings.
    """
    declaration = ENCODING_DECLARATION.match(content)
    if declaration:
        encoding = declaration["encoding"].decode()
        with suppress(UnicodeError):
            return content.decode(encoding)
    return content


def _local_name(name: str) -> str:
    """Return an XML name in lower case and without its namespace prefix. `xlink:HREF` gives `href`."""
    _prefix, _, local_name = name.rpartition(":")
    return local_name.strip().lower()


def _is_unsafe_element(tag: str, attributes: dict[str, str]) -> bool:
    """Return whether an element could run a script or load something, itself or by animating a URL."""
    element = _local_name(tag)
    if element in ANIMATION_ELEMENTS:
        animated_attribute = _local_name(attributes.get("attributeName", ""))
        return animated_attribute in URL_ATTRIBUTES or animated_attribute in MULTI_URL_ATTRIBUTES
    return element in UNSAFE_ELEMENTS


def _start_tag(tag: str, attributes: dict[str, str]) -> str:
    """Return the XML of a start tag, such as `<rect width="1">`."""
    attributes_text = ""
    for name, value in attributes.items():
        escaped_value = escape(value).translate(WHITESPACE_REFERENCES)
        attributes_text += f' {name}="{escaped_value}"'
    return f"<{tag}{attributes_text}>"


def _safe_attributes(tag: str, attributes: dict[str, str]) -> dict[str, str]:
    """Return an element's attributes with sanitized values, and without those that must be dropped."""
    element = _local_name(tag)
    safe_attributes = {}
    for name, value in attributes.items():
        safe_value = _safe_value(element, _local_name(name), value)
        if safe_value is not None:
            safe_attributes[name] = safe_value
    return safe_attributes


def _safe_value(element: str, attribute: str, value: str) -> str | None:
    """Return an attribute's sanitized value, or None if the attribute must be dropped."""
    if attribute in URL_ATTRIBUTES:
        allowed_schemes = SCHEMES_BY_ELEMENT.get(element, DATA_SCHEME_ONLY)
        return value if _is_harmless_url(value, allowed_schemes) else None

    is_event_handler = attribute.startswith("on")
    if is_event_handler or attribute in MULTI_URL_ATTRIBUTES:
        return None
    may_hold_css_url = "(" in value  # Many attributes take CSS, as in `fill="url(#gradient)"`.
    if may_hold_css_url:
        return _safe_css(value)
    return value


def _is_harmless_url(url: str, allowed_schemes: tuple[str, ...]) -> bool:
    """Return whether a URL is relative or starts with one of the allowed schemes."""
    # A browser ignores tabs and line breaks in a URL, and reads a backslash as a slash.
    without_spaces = SPACE_OR_CONTROL_CHARACTER.sub("", url)
    normalized_url = without_spaces.replace("\\", "/").lower()
    is_relative = not ABSOLUTE_URL_START.match(normalized_url)
    return is_relative or normalized_url.startswith(allowed_schemes)


def _safe_css(css: str) -> str:
    """Return CSS without imports and external URLs, or an empty string if it disguises one."""
    cleaned_css = _without_unsafe_resources(css)
    # The cleaned CSS still has a URL if one is spelled with escapes, as in `\75rl(…)`, or if cutting out an
    # import has joined the two halves of one. A second cleaning reveals both.
    unescaped_css = CSS_ESCAPE.sub(_unescape_css_character, cleaned_css)
    has_disguised_url = _without_unsafe_resources(unescaped_css) != unescaped_css
    return "" if has_disguised_url else cleaned_css


def _without_unsafe_resources(css: str) -> str:
    """Return CSS without the imports and external URLs that are spelled out in it."""
    return CSS_RESOURCE.sub(_safe_css_resource, css)


def _safe_css_resource(resource: re.Match[str]) -> str:
    """Return what replaces a match of `CSS_RESOURCE`. A harmless `url(...)` stays as it is."""
    text, url = resource.group(), resource["url"]
    if url is not None and _is_harmless_url(url, DATA_SCHEME_ONLY):
        return text
    is_import = text.startswith("@")
    if is_import:
        return ""
    # A match such as `image-set(` leaves its `)` behind, so the replacement has to keep the `(`.
    if text.endswith("("):
        return "none("
    return "none"


def _unescape_css_character(css_escape: re.Match[str]) -> str:
    """Return the character that a match of `CSS_ESCAPE` stands for, or "" for an escaped line break."""
    if css_escape["hex_digits"]:
        code_point = int(css_escape["hex_digits"], 16)
        return chr(min(code_point, sys.maxunicode))  # CSS can spell greater numbers than `chr` accepts.
    return css_escape["character"] or ""
