"""A notebook as a script in the percent format. Its stored outputs are left behind."""

import ast
import base64
import json
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import Any

from site_gen.problems import Place, Problems
from site_gen.read.demos.formats.jupytext import marker_options
from site_gen.read.demos.formats.magics import INSTALL, ConvertedScript
from site_gen.read.files import decoded

MOST_CHARACTERS = 1_000_000
MAGIC = re.compile(
    r"(?P<before>[ \t]*+(?:[\w.,][\w., ]*+= *+(?=[%!]))?)"
    rf"(?P<magic>(?:[%!?]|[\w.]++\?\??[ \t]*$|{INSTALL.pattern})(?:\\\n|.)*+)",
    re.M,
)
# A `%` that opens a line is an operator or text when it stands inside brackets or a string.
TOKEN = re.compile(
    r"""#.*|("{3}|'{3})(?:\\[\s\S]|(?!\1)[^\\])*+(?:\1)?|(["'])(?:\\[\s\S]|(?!\2)[^\\\n])*+\2?|\\\n|[][(){}\n]|\Z"""
)
FUTURE = re.compile(r"from __future__ import [\w, ]+(?:#.*)?")


def from_notebook(path: str, content: bytes) -> ConvertedScript:
    """Return the content of an .ipynb file as a script in the percent format."""
    converted = ConvertedScript()
    futures = ConvertedScript()  # In a script these imports have to come first.
    cells = _cells(path, content)
    if sum(len(source) + 10 for _, source, *_ in cells) > MOST_CHARACTERS:
        raise Problems.at(Place(path), f"its cells hold over {MOST_CHARACTERS:,} characters; split it up")
    for number, (kind, source, tags, attachments) in enumerate(cells, start=1):
        start = Place(path, 1, cell=number)
        if kind == "code":
            may_raise = "raises-exception" in tags
            converted.add(f"\n# %% {tags}".removesuffix(" tags=[]") + "\n" * (source[:1] == "#"), start)
            _add_code(converted, futures, dedent(source), start, may_raise)
            continue
        converted.add(
            f"\n# %% [{'markdown' if kind == 'markdown' else 'raw'}] {tags}".removesuffix(" tags=[]"), start
        )
        # Two cells can each have an attachment of one name.
        source = re.sub(r"""(?<=[("'<\s])attachment:""", f"attachment:{number}-", source)
        converted.attachments |= {f"{number}-{name}": data for name, data in attachments.items()}
        for line, text in enumerate(source.split("\n"), start=1):
            # The backslash keeps such a line from being read as a marker or a header.
            text = re.sub(r"^\s*+(?=%%+(?:\s|$)|/// script)", r"\g<0>\\", text)
            converted.add(f"# {text}" if text else "#", Place(path, line, cell=number))
    converted.lines[:0], converted.places[:0] = futures.lines, futures.places
    return converted


def _add_code(
    converted: ConvertedScript, futures: ConvertedScript, source: str, start: Place, may_raise: bool
) -> None:
    """Append a code cell to `converted`, and its `from __future__` imports to `futures`.

    A cell with a syntax error is wrapped in `exec`, and is a problem unless it `may_raise`.
    """
    first = len(converted.lines)
    for line, text, magic in _logical_lines(source):
        place = Place(start.path, line, cell=start.cell)
        if magic:
            known = len(converted.problems)
            converted.add_magic(magic["before"], magic["magic"].rstrip(), place)
            if len(converted.problems) > known and magic["magic"].startswith("%%"):
                return  # The rest of the cell is in another language.
        else:
            for offset, part in enumerate(text.split("\n")):
                target = futures if FUTURE.fullmatch(text) else converted
                target.add(part, Place(start.path, line + offset, cell=start.cell))
    code = "\n".join(converted.lines[first:])
    try:  # In the whole script, an open bracket would be blamed on a later cell.
        ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if not may_raise:
            line = min(first + (getattr(error, "lineno", 0) or 1), len(converted.places))
            place = converted.places[line - 1]
            converted.problems += Problems.at(place, f"SyntaxError: {getattr(error, 'msg', error)}").problems
        del converted.lines[first:], converted.places[first:]
        converted.add(f"exec({code!r})", start)


def _logical_lines(source: str) -> Iterator[tuple[int, str, re.Match[str] | None]]:
    """Yield the line number and text of each logical line, with its `MAGIC` match if it is a magic."""
    start, line = 0, 1
    while start < len(source):
        magic = MAGIC.match(source, start)
        end = magic.end() if magic else _end_of_statement(source, start)
        yield line, source[start:end], magic
        start, line = end + 1, line + source.count("\n", start, end) + 1


def _end_of_statement(source: str, start: int) -> int:
    """Return the offset of the first line break after `start` outside brackets and strings."""
    depth = 0
    for token in TOKEN.finditer(source, start):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if token[0] == "\n" and depth <= 0:
            return token.start()
    return len(source)


def _cells(path: str, content: bytes) -> list[tuple[str, str, str, dict[str, tuple[str, bytes]]]]:
    """Return the type, source, tags and attachments of each cell, or raise `Problems`."""
    import nbformat  # nbformat is slow to load, and most dictionaries have no notebook.

    text = decoded(content, path)
    try:
        json.loads(text)
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        about = notebook.metadata
        language = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name")
        if language and not language.lower().startswith(("python", "ipython")):
            raise Problems.at(Place(path), f"this notebook is in {language}, and a demo has to be in Python")
        return [
            (cell.cell_type, _source(cell), marker_options(cell.metadata), dict(_attachments(cell)))
            for cell in notebook.cells
        ]
    except json.JSONDecodeError as error:
        is_conflict = re.search("^<{7} ", text, re.M)
        fix = "resolve its merge conflict" if is_conflict else "save it again from Jupyter"
        raise Problems.at(Place(path, error.lineno), f"this is not valid JSON: {error.msg}; {fix}") from None
    except Problems:
        raise
    except Exception as error:  # nbformat can raise anything when JSON has another shape.
        reason = str(error).partition("\n")[0][:200]
        raise Problems.at(Place(path), f"this is not a notebook ({reason}); save it from Jupyter") from None


def _source(cell: Any) -> str:
    """Return a cell's source with Unix line endings and without lone surrogates."""
    return re.sub(r"\r\n?", "\n", cell.source.encode(errors="replace").decode())


def _attachments(cell: Any) -> Iterator[tuple[str, tuple[str, bytes]]]:
    """Yield the name of each of a cell's attachments, with its MIME type and content."""
    for name, bundle in (cell.get("attachments") or {}).items():
        for kind, data in list(bundle.items())[:1]:
            yield name, (kind, data.encode() if data.lstrip().startswith("<") else base64.b64decode(data))
