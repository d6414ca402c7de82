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
    except (expat.ExpatError, ValueError, LookupError):
        # A browser runs what comes before an error, and may read on where we cannot. So a broken file is
        # cut off at its error, unless it has no markup at all.
        sanitizer.has_removed_something = b"<" in content
        sanitizer.close_open_elements()

    if not sanitizer.has_removed_something:
        return content
    safe_copy = "".join(sanitizer.output).encode()
    return safe_copy or EMPTY_SVG


class _Sanitizer:
    """An XML parser that copies the harmless parts of an SVG to `output`.

    Names are compared without their prefixes, so that every namespace is covered.
    """

    def __init__(self) -> None:
        self.output: list[str] = []
        self.open_tags: list[str] = []
        self.has_removed_something = False  # If this is true, the copy has to replace the original.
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
        is_whole_document = True  # Expat takes no keyword arguments.
        parser.Parse(xml, is_whole_document)

    @property
    def is_skipping(self) -> bool:
        return self.skipped_depth is not None

    @property
    def is_in_style(self) -> bool:
        """Whether the innermost open element is a `style`."""
        return bool(self.open_tags) and _local_name(self.open_tags[-1]) == "style"

    def check_processing_instruction(self, target: str, _data: str) -> None:
        """Have the copy replace a file with `<?xml-stylesheet ...?>`, which loads another file."""
        if target == "xml-stylesheet":
            self.has_removed_something = True

    def check_entity_declaration(
        self, _name: str, is_parameter_entity: bool, value: str | None, *_location: str | None
    ) -> None:
        """Have the copy replace a file that declares a parameter entity or an external one.

        Browsers and expat read these entities differently, so they could hide anything.
        """
        is_external_entity = value is None
        if is_parameter_entity or is_external_entity:
            self.has_removed_something = True

    def check_doctype(
        self, _name: str, _system_id: str | None, public_id: str | None, _has_internal_subset: bool
    ) -> None:
        """Have the copy replace a file whose doctype has another public identifier than SVG's."""
        if public_id and not public_id.startswith("-//W3C//DTD SVG "):
            self.has_removed_something = True

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        """Copy a start tag with its safe attributes, or begin to skip an unsafe element and all inside it."""
        is_unsafe = self.is_in_style or _is_unsafe_element(tag, attributes)  # A `style` may hold only text.
        if is_unsafe and not self.is_skipping:
            self.skipped_depth = len(self.open_tags)
            self.has_removed_something = True
        self.open_tags.append(tag)
        if self.is_skipping:
            return

        safe_attributes = _safe_attributes(tag, attributes)
        if safe_attributes != attributes:
            self.has_removed_something = True
        self.output.append(_start_tag(tag, safe_attributes))

    def copy_text(self, text: str) -> None:
        """Copy the text of an element. That of a `style` waits in `pending_css` until the element ends."""
        if self.is_skipping:
            return
        escaped_text = escape(text, quote=False)
        if self.is_in_style:
            self.pending_css.append(escaped_text)
        else:
            self.output.append(escaped_text)

    def end_element(self, tag: str) -> None:
        """Copy an end tag, after the sanitized CSS of a `style`. Skipping stops with the unsafe element."""
        self.open_tags.pop()
        if self.is_skipping:
            if len(self.open_tags) == self.skipped_depth:
                self.skipped_depth = None
            return

        css = "".join(self.pending_css)
        self.pending_css = []
        safe_css = _safe_css(css)
        if safe_css != css:
            self.has_removed_something = True
        self.output.append(f"{safe_css}</{tag}>")

    def close_open_elements(self) -> None:
        """End every element that is still open, so that the copy of a broken file is well-formed."""
        while self.open_tags:
            self.end_element(self.open_tags[-1])


def _decode_if_declared(content: bytes) -> bytes | str:
    """Return XML as text if it declares its encoding, since expat knows few encodings, or else unchanged."""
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
    """Return CSS without imports and external URLs, or an empty string if escapes hide one."""
    safe_css = CSS_RESOURCE.sub(_safe_css_resource, css)
    # An escape can hide a URL, and leaving one out can join the rest into another.
    unescaped_css = CSS_ESCAPE.sub(_unescape_css_character, safe_css)
    hides_url = CSS_RESOURCE.sub(_safe_css_resource, unescaped_css) != unescaped_css
    return "" if hides_url else safe_css


def _safe_css_resource(resource: re.Match[str]) -> str:
    """Return what replaces a match of `CSS_RESOURCE`. A harmless `url(...)` stays as it is."""
    text, url = resource.group(), resource["url"]
    if url is not None and _is_harmless_url(url, DATA_SCHEME_ONLY):
        return text
    is_import = text.startswith("@")
    if is_import:
        return ""
    if text.endswith("("):  # The closing parenthesis of `image-set(` follows, and needs its partner.
        return "none("
    return "none"


def _unescape_css_character(css_escape: re.Match[str]) -> str:
    """Return the character that a match of `CSS_ESCAPE` stands for, or "" for an escaped line break."""
    if css_escape["hex_digits"]:
        code_point = int(css_escape["hex_digits"], 16)
        return chr(min(code_point, sys.maxunicode))
    return css_escape["character"] or ""
