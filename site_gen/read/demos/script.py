"""A demo's file, in whichever format, as one Python script with blocks, a docstring and a header."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from tokenize import detect_encoding
from urllib.parse import unquote

from site_gen.problems import Place, Problem, Problems
from site_gen.read.demos import python
from site_gen.read.demos.docstring import Docstring
from site_gen.read.demos.formats import exported, hidden, ipynb, jupytext, magics, quarto
from site_gen.read.demos.formats.blocks import SKIPPED, Block, Note, SourceLines, lines_of
from site_gen.read.demos.formats.divide import divide
from site_gen.read.demos.header import Header, find_header, with_packages
from site_gen.read.demos.parameters import Choice, Parameter, find_parameters


@dataclass(frozen=True)
class Script:
    """A demo's file after parsing: its Python source, blocks, docstring and requirements."""

    path: str
    source: str
    is_notebook: bool  # Whether the script behaves as under Jupyter.
    uses_ipython: bool  # Whether the script runs in IPython, as every notebook but Sphinx-Gallery's does.
    needs_ipython: bool  # Whether plain Python could not run the script, so that its download starts a shell.
    docstring: Docstring
    header: Header | None
    blocks: tuple[Block, ...]  # `setup` is always the first, even when it is empty.
    imports: dict[str, int]  # The line of an import of each top-level module, keyed by module name.
    required_imports: frozenset[str]  # The modules imported outside any function, `if` or `try`.
    prologue: int  # The number of lines that lines must stay first, for the docstring and `from __future__`.
    thumbnail: int | None  # The figure with this index stands for the demo.
    parameters: tuple[Parameter, ...]
    places: tuple[Place, ...] = field(repr=False)  # Where each line was typed, if the source was converted.
    typed: dict[int, str | None] = field(repr=False)  # What the author typed for each converted line.
    attachments: dict[str, tuple[str, bytes]] = field(repr=False)  # MIME type and content, by name.
    warnings: tuple[Problem, ...] = ()

    @property
    def content(self) -> bytes:
        """The source as a file, in the encoding that it declares. All its lines end in a line feed alone."""
        first_lines = (line.encode("ascii", "replace") for line in self.source.split("\n", 2))
        return self.source.encode(detect_encoding(first_lines.__next__)[0])

    @property
    def notes(self) -> list[Note]:
        """The prose of the docstring and of the blocks."""
        return [note for note in (self.docstring.note, *(block.note for block in self.blocks)) if note]

    def place_of(self, line: int) -> Place:
        """Return where a line of `source` was typed in the demo's file."""
        return _place_of(self.path, self.places, line)

    def typed_lines(self, numbers: range) -> list[str]:
        """Return some lines of `source` as the author typed them, with magics in place of their Python."""
        lines = self.source.split("\n")
        return [line for n in numbers if (line := self.typed.get(n, lines[n - 1])) is not None]

    @cached_property
    def variants(self) -> dict[Choice, "Script"]:
        """The script as it is with each other value of each parameter."""
        return {choice: self._with(param, choice) for param in self.parameters for choice in param.others}

    def _with(self, parameter: Parameter, choice: Choice) -> "Script":
        """Return a copy of the script in which a parameter has another value."""
        lines = self.source.split("\n")
        lines[parameter.line - 1] = choice.code
        written = re.compile(f"(?m)^{re.escape(parameter.written.code.rstrip())}")

        def changed(code: str) -> str:
            return written.sub(lambda _: choice.code.rstrip(), code, count=1)

        blocks = tuple(
            replace(block, code=changed(block.code), shortened=block.shortened and changed(block.shortened))
            if parameter.line in block.statements
            else block
            for block in self.blocks
        )
        return replace(self, source="\n".join(lines), blocks=blocks)


@lru_cache(maxsize=5_000)
def parse_script(
    path: str, content: bytes, style: str | None = None, packages: tuple[str, ...] = ()
) -> Script:
    """Return the parsed form of a .py or .ipynb file, or raise `Problems`.

    `style` and `packages` are the options of those names in the demo's entry.
    """
    try:
        source, converted = _as_python(path, content, style)
    except (quarto.OptionsError, jupytext.MetadataError) as error:
        raise Problems.at(Place(path), str(error)) from None
    places = tuple(line.place for line in converted.lines)
    place_of = partial(_place_of, path, places)
    tree = python.parse(source, place_of, allows_await=style == "notebook" or bool(places and not style))
    typed = {n: line.typed for n, line in enumerate(converted.lines, start=1) if line.typed != line.python}
    listing = SourceLines.of(source, tree, typed, converted.front_matter)
    header = find_header(listing.comments, place_of)
    try:
        page = divide(listing.without(header.lines if header else ()), path.endswith(".ipynb"), style)
    except quarto.OptionsError as error:
        raise Problems.at(place_of(error.line), str(error)) from None
    attachments = _shown_attachments(converted.attachments, source, page.blocks)
    if skipped := {line for block in page.blocks if not block.runs for line in block.statements}:
        source = "\n".join(SKIPPED * (n in skipped) + line for n, line in listing.lines.items())
        tree = ast.parse(source)
    source = hidden.edited(source, page.edits)
    blocks = tuple(b if b.runs else replace(b, statements=range(0), has_value=False) for b in page.blocks)

    python.check_asserts(tree, place_of)
    imports = dict(python.imports_among(python.all_statements(tree)))
    if "marimo" in imports and "marimo.App(" in source:
        command = f"marimo export ipynb {path} -o {path.removesuffix('.py')}.ipynb"
        message = f"this is a marimo notebook; convert it, and list the result:\n{command}"
        raise Problems.at(Place(path), message)
    has_magics = any(block.cell_magics for block in blocks if block.runs)
    uses_ipython = page.is_notebook and (not page.is_gallery or "IPython" in imports)
    parameters, warnings = find_parameters(source, tree, place_of)
    first = tree.body[:1] if ast.get_docstring(tree, clean=False) is not None else []
    futures = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    return Script(
        path=path,
        source=source,
        is_notebook=page.is_notebook,
        uses_ipython=uses_ipython,
        needs_ipython=uses_ipython and (has_magics or "IPython" in imports or python.needs_ipython(tree)),
        docstring=page.docstring,
        header=with_packages(header, [*packages, *converted.packages], converted.indexes),
        blocks=blocks,
        imports=imports,
        required_imports=frozenset(name for name, _ in python.imports_among(tree.body)),
        prologue=max((lines_of(node)[-1] for node in first + futures), default=0),
        thumbnail=page.thumbnail,
        parameters=parameters,
        places=places,
        typed=typed,
        attachments=attachments,
        warnings=warnings,
    )


def _as_python(path: str, content: bytes, style: str | None) -> tuple[str, magics.ConvertedScript]:
    """Return a file's source as plain Python, and the record of its conversion (empty if it needed none)."""
    if path.endswith(".ipynb"):
        converted = ipynb.from_notebook(path, content)
    else:
        source = python.decode(path, content)
        lines = source.split("\n")
        header = jupytext.header_lines(enumerate(lines, start=1))
        front_matter = quarto.script_front_matter(lines, header)
        if style == "script" or not (header or exported.PROMPT.search(source)):
            return source, magics.ConvertedScript(front_matter=front_matter)
        converted = magics.from_script(path, source, bool(header), front_matter)
    if converted.problems:
        raise Problems(converted.problems)
    return "\n".join(line.python for line in converted.lines), converted


def _shown_attachments(
    attachments: dict[str, tuple[str, bytes]], source: str, blocks: Sequence[Block]
) -> dict[str, tuple[str, bytes]]:
    """Return a notebook's attachments without those that only hidden text in its `source` refers to."""
    if not attachments:
        return {}
    all_text = unquote(source)
    shown_text = unquote("\n".join(block.note.text for block in blocks if block.note))
    shown = {}
    for name, attachment in attachments.items():
        address = unquote(f"attachment:{name}")
        if address in shown_text or address not in all_text:
            shown[name] = attachment
    return shown


def _place_of(path: str, places: Sequence[Place], line: int) -> Place:
    return places[min(line, len(places)) - 1] if places else Place(path, line)
