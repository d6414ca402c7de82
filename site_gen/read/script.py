"""A demo's source as blocks, a docstring, a header and imports."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import decode_source

from site_gen.problems import Place, Problems
from site_gen.read import syntax
from site_gen.read.docstring import Docstring, parse_docstring
from site_gen.read.files import NOT_UTF8
from site_gen.read.header import Header, find_header
from site_gen.read.markers import Marker, find_markers
from site_gen.read.prose import Prose, prose
from site_gen.read.text import Text

FIRST_LINES = re.compile(r"#!|#.*coding[:=]")
JUPYTEXT_HEADER = re.compile(r"(?:#.*\n){0,2}# ---\n# jupyter:\n(?:#.*\n)*?# ---\n")


@dataclass(frozen=True)
class Block:
    name: str
    line: int  # where it starts
    caption: str
    code: str
    is_named: bool  # by its marker, not by its number
    note: Prose | None = None  # of a Markdown cell


@dataclass(frozen=True)
class Script:
    content: bytes
    source: str
    docstring: Docstring
    header: Header | None
    blocks: tuple[Block, ...]  # `setup` is always the first, even when it is empty
    imports: dict[str, int]  # top-level names of modules, and the line of each
    required_imports: frozenset[str]  # those outside any function, `if` or `try`
    prologue: int  # the number of lines that must stay first: the docstring and `from __future__`


@lru_cache(maxsize=5_000)
def parse_script(path: str, content: bytes) -> Script:
    source, tree = _compile(path, content)
    lines = dict(enumerate(source.split("\n"), start=1))
    in_statements = {line for statement in tree.body for line in _lines(statement)}
    comments = {n: line.rstrip() for n, line in lines.items() if line[:1] == "#" and n not in in_statements}
    text = ast.get_docstring(tree)
    docstring = parse_docstring(text or "")
    header = find_header(path, comments)

    # The page shows these in its own way.
    hidden = {n for n in (1, 2) if FIRST_LINES.match(comments.get(n, ""))} | set(
        header.lines if header else ()
    )
    if jupytext := JUPYTEXT_HEADER.match(source):
        hidden |= set(range(1, jupytext[0].count("\n") + 1))
    prologue = tree.body[:1] if text is not None else []
    hidden |= {n for node in prologue for n in _lines(node)} - {node.lineno for node in tree.body[1:2]}
    prologue += [
        node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"
    ]

    markers = find_markers({n: line for n, line in comments.items() if n not in hidden}, docstring.captions)
    markers.insert(0, Marker("setup", "", lines=range(1, 1)))
    ends = [marker.lines.start for marker in markers[1:]] + [len(lines) + 1]
    blocks = []
    for number, (marker, end) in enumerate(zip(markers, ends, strict=True)):
        body = [lines[n] for n in range(marker.lines.stop, end) if n not in hidden]
        name = marker.name or f"block-{number}"
        note = _take_note(body, Place(path, marker.lines.stop)) if marker.markdown else None
        code = re.sub(r"\A\s*\n", "", "\n".join(body)).rstrip()
        blocks.append(
            Block(
                name,
                marker.lines.start,
                docstring.captions.get(name) or marker.words,
                code,
                bool(marker.name),
                note,
            )
        )

    return Script(
        content=content,
        source=source,
        docstring=docstring,
        header=header,
        blocks=tuple(blocks),
        imports=dict(imports_among(all_statements(tree))),
        required_imports=frozenset(name for name, _ in imports_among(tree.body)),
        prologue=max((_lines(node)[-1] for node in prologue), default=0),
    )


def all_statements(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. Unlike `ast.walk` it passes over expressions, which are most of a tree."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from all_statements(child)


def imports_among(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, int]]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0], node.lineno


def _compile(path: str, content: bytes) -> tuple[str, ast.Module]:
    try:
        source = decode_source(content)
        with warnings.catch_warnings(action="ignore"):  # the run shows them on the page
            tree = ast.parse(source, path)
            compile(tree, path, "exec", dont_inherit=True)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Problems.at(Place(path, line), NOT_UTF8) from None
    except RecursionError:
        raise Problems.at(Place(path), "an expression has too many terms in a row; split it up") from None
    except (SyntaxError, ValueError) as error:
        reason, line = getattr(error, "msg", str(error)), getattr(error, "lineno", None) or 1
        fix = "; save the file as UTF-8" if "encoding" in reason or "null bytes" in reason else ""
        if re.match(r"\s*[%!]", getattr(error, "text", None) or ""):
            fix = "; a demo is a plain script, so remove this line of Jupyter's"
        raise Problems.at(Place(path, line), f"SyntaxError: {reason}{fix}") from None
    return source, tree


def _lines(statement: ast.stmt) -> range:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
    return range(first, (statement.end_lineno or first) + 1)


def _take_note(body: list[str], place: Place) -> Prose:
    """Remove a Markdown cell's text from its lines: comments or, as Jupytext allows, one string."""
    if string := re.fullmatch(r'''\s*r?("""|\'\'\')(.*?)\1\s*''', "\n".join(body), re.S):
        text, length = string[2], len(body)
    else:
        length = next((i for i, line in enumerate(body) if line.strip() and line[0] != "#"), len(body))
        text = "\n".join(re.sub("^# ?", "", line) for line in body[:length])
    del body[:length]
    return prose(Text.at(place, text), syntax.NOTE)
