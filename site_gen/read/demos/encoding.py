"""Turns a script's text back into the bytes that Python reads."""

from io import BytesIO
from tokenize import detect_encoding


def encode_source(source: str) -> bytes:
    """Return a script in the encoding that a line such as `# coding: latin-1` declares, or else in UTF-8.

    A character that this encoding lacks becomes an escape, which means the same inside a string.
    """
    # `detect_encoding` reads bytes. A declaration is ASCII, so the other characters do not matter to it.
    ascii_source = BytesIO(source.encode("ascii", errors="replace"))
    encoding, _first_lines = detect_encoding(ascii_source.readline)
    return source.encode(encoding, errors="backslashreplace")
