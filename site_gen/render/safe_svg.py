"""Sanitizes SVG, so that a picture opened by its URL runs no script and contacts no other host."""

import re
from contextlib import suppress
from functools import lru_cache
from html import escape
from xml.parsers import expat

EMPTY = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
ACTIVE = {"script", "handler", "iframe", "frame", "object", "embed", "link", "meta", "base", "form"}
URL_ATTRIBUTES = {"href", "src", "poster", "background", "action", "formaction", "data"}
UNCHECKED = {"srcset", "imagesrcset", "ping", "base"}  # These attributes hold or change several URLs.
ANIMATIONS = {"set", "animate"}
# A link may lead to another host, and `use` nowhere. Any other element may embed data.
HARMLESS_SCHEMES = {"a": ("http:", "https:", "mailto:", "//"), "use": ()}
SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|//")
CSS_URL = re.compile(r"""url\(\s*+["']?(?P<url>[^()]*+)\)?|@import[^;]*+;?|image-set\(""", re.I)
CSS_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|\n|(.))")
ENCODING = re.compile(rb"""<\?xml[^>]{0,100}encoding\s*=\s*["']([\w.-]+)""")


def is_svg(address: str) -> bool:
    return address[-4:].lower() == ".svg"


@lru_cache(maxsize=100)
def safe_svg(content: bytes) -> bytes:
    """Return an SVG without scripts and external resources. A harmless SVG is returned byte for byte."""
    sanitizer = _Sanitizer()
    try:
        sanitizer.parser.Parse(_readable(content), True)
    except (expat.ExpatError, ValueError, LookupError):
        # A browser runs what comes before an error, and may read on where we cannot.
        sanitizer.has_cut = b"<" in content
        while sanitizer.open:
            sanitizer.end(sanitizer.open[-1])
    if not sanitizer.has_cut:
        return content
    return "".join(sanitizer.parts).encode() or EMPTY


class _Sanitizer:
    """An XML parser that copies the harmless parts of an SVG to `parts`.

    Names are compared without their prefixes, so that every namespace is covered. `has_cut` says whether
    anything was left out.
    """

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.open: list[str] = []
        self.has_cut = False
        self.skipped_depth: int | None = None  # The element at this depth is being left out.
        self.css: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler = self.text
        self.parser.ProcessingInstructionHandler = lambda target, _: self.replace_original_if(
            target == "xml-stylesheet"
        )
        # Browsers and expat read these entities differently, so they could hide anything.
        self.parser.EntityDeclHandler = lambda _, is_parameter, value, *rest: self.replace_original_if(
            is_parameter or value is None
        )
        self.parser.StartDoctypeDeclHandler = lambda _, system, public, subset: self.replace_original_if(
            bool(public) and not re.match(r"-//W3C//DTD SVG ", public or "")
        )

    def replace_original_if(self, is_harmful: bool) -> None:
        """Record that the copy has to replace the original, if `is_harmful` is true."""
        self.has_cut = self.has_cut or is_harmful

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        """Copy a start tag with its safe attributes, or begin to skip an unsafe element."""
        name = _local_name(tag)
        animated = _local_name(attributes.get("attributeName", "")) if name in ANIMATIONS else ""
        is_in_style = bool(self.open) and _local_name(self.open[-1]) == "style"
        is_unsafe = name in ACTIVE or is_in_style or animated in URL_ATTRIBUTES | UNCHECKED
        if is_unsafe and self.skipped_depth is None:
            self.skipped_depth = len(self.open)
            self.has_cut = True
        self.open.append(tag)
        if self.skipped_depth is None:
            kept = {key: _safe_value(name, _local_name(key), value) for key, value in attributes.items()}
            self.replace_original_if(kept != attributes)
            listed = "".join(f" {key}={_quoted(value)}" for key, value in kept.items() if value is not None)
            self.parts.append(f"<{tag}{listed}>")

    def text(self, text: str) -> None:
        """Copy the text of an element. That of a `style` waits in `css` until the element ends."""
        if self.skipped_depth is not None:
            return
        escaped = escape(text, quote=False)
        if _local_name(self.open[-1]) == "style":
            self.css.append(escaped)
        else:
            self.parts.append(escaped)

    def end(self, tag: str) -> None:
        """Close the current element, after sanitizing the CSS that it holds."""
        self.open.pop()
        if self.skipped_depth is None:
            css = "".join(self.css)
            self.css = []
            safe = _safe_css(css)
            self.replace_original_if(safe != css)
            self.parts.append(f"{safe}</{tag}>")
        elif self.skipped_depth == len(self.open):
            self.skipped_depth = None


def _readable(content: bytes) -> bytes | str:
    """Return the content decoded if it declares an encoding, since expat knows few, or else unchanged."""
    if declared := ENCODING.match(content):
        with suppress(UnicodeError):
            return content.decode(declared[1].decode())
    return content


def _quoted(value: str) -> str:
    """Return an attribute's value, escaped and in quotes.

    XML would read a bare tab or line break in an attribute as a space.
    """
    return '"' + escape(value).translate({code: f"&#{code};" for code in b"\t\n\r"}) + '"'


def _local_name(name: str) -> str:
    """Return an XML name in lower case and without its namespace prefix."""
    return name.rpartition(":")[2].strip().lower()


def _safe_value(element: str, attribute: str, value: str) -> str | None:
    """Return an attribute's sanitized value, or None if the attribute must be dropped."""
    if attribute in URL_ATTRIBUTES:
        schemes = HARMLESS_SCHEMES.get(element, ("data:",))
        return value if _is_harmless(value, schemes) else None
    if attribute.startswith("on") or attribute in UNCHECKED:
        return None
    return _safe_css(value) if "(" in value else value


def _is_harmless(url: str, schemes: tuple[str, ...]) -> bool:
    """Return whether a URL is relative or starts with one of the allowed schemes."""
    url = re.sub(r"[\x00-\x20]", "", url).replace("\\", "/").lower()
    return not SCHEME.match(url) or url.startswith(schemes)


def _safe_css(css: str) -> str:
    """Return CSS without imports and external URLs, or an empty string if escapes hide one."""

    def checked(match: re.Match[str]) -> str:
        if match["url"] is not None and _is_harmless(match["url"], ("data:",)):
            return match[0]
        if match[0].startswith("@"):
            return ""
        return "none(" if match[0].endswith("(") else "none"

    def character(escaped: re.Match[str]) -> str:
        hex_digits, plain_character = escaped.groups()
        if hex_digits:
            return chr(min(int(hex_digits, 16), 0x10FFFF))
        return plain_character or ""

    safe = CSS_URL.sub(checked, css)
    # An escape can hide a URL, and leaving one out can join the rest into another.
    unescaped = CSS_ESCAPE.sub(character, safe)
    hides_url = CSS_URL.sub(checked, unescaped) != unescaped
    return "" if hides_url else safe
