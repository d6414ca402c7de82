"""A demo's file, in whichever format, as one Python script with blocks, a docstring and a header."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from tokenize import detect_encoding
from urllib.parse import unquote

from site_gen.cache import hash_of
from site_gen.problems import Place, Problem, Problems
from site_gen.read.demos import python
from site_gen.read.demos.block import SKIPPED, Block, Note, lines_of
from site_gen.read.demos.docstring import Docstring
from site_gen.read.demos.formats import exported, hidden, ipynb, jupytext, magics, quarto
from site_gen.read.demos.formats.blocks import SourceLines
from site_gen.read.demos.formats.divide import divide
from site_gen.read.demos.header import Header, find_header, with_packages
from site_gen.read.demos.parameters import Choice, Parameter, find_parameters


@dataclass(frozen=True)
class Script:
    """A demo's file after parsing: its Python source, blocks, docstring and requirements."""

    path: str
    digest: str  # A hash of the file and of the options with which it was parsed.
    source: str
    is_notebook: bool  # Whether the script behaves as under Jupyter.
    uses_ipython: bool  # Whether the script runs in IPython, as every notebook but Sphinx-Gallery's does.
    needs_ipython: bool  # Whether plain Python could not run the script, so that its download starts a shell.
    docstring: Docstring
    header: Header | None
    blocks: tuple[Block, ...]  # `setup` is always the first, even when it is empty.
    imports: dict[str, int]  # The line of an import of each top-level module, keyed by module name.
    required_imports: frozenset[str]  # The modules imported outside any function, `if` or `try`.
    prologue: int  # The number of lines that must stay first, for the docstring and `from __future__`.
    thumbnail: int | None  # The figure with this index stands for the demo.
    parameters: tuple[Parameter, ...]
    places: tuple[Place, ...] = field(repr=False)  # Where each line was typed, if the source was converted.
    typed: dict[int, str | None] = field(repr=False)  # What the author typed for each converted line.
    attachments: dict[str, tuple[str, bytes]] = field(repr=False)  # MIME type and content, by name.
    warnings: tuple[Problem, ...] = ()
    saved_errors: dict[int, str] = field(default_factory=dict)  # The exceptions in saved outputs, by cell.

    def hint_for_error(self, cell: int, error: str) -> list[str]:
        """Return the advice to tag a cell, if the notebook was saved with this error as the cell's output."""
        return _hint_for_error(self.saved_errors.get(cell), error)

    @property
    def content(self) -> bytes:
        """The source as a file, in the encoding that it declares. All its lines end in a line feed alone."""
        first_lines = (line.encode("ascii", "replace") for line in self.source.split("\n", 2))
        encoding, _ = detect_encoding(readline=first_lines.__next__)
        return self.source.encode(encoding)

    @property
    def notes(self) -> list[Note]:
        """The prose of the docstring and of the blocks."""
        notes = [self.docstring.note, *(block.note for block in self.blocks)]
        return list(filter(None, notes))

    def place_of(self, line: int) -> Place:
        """Return where a line of `source` was typed in the demo's file."""
        return _place_of(self.path, self.places, line)

    def typed_lines(self, numbers: range) -> list[str]:
        """Return some lines of `source` as the author typed them, with magics in place of their Python."""
        lines = self.source.split("\n")
        typed = [self.typed.get(number, lines[number - 1]) for number in numbers]
        return [line for line in typed if line is not None]

    @cached_property
    def variants(self) -> dict[Choice, "Script"]:
        """The script as it is with each other value of each parameter."""
        variants = {}
        for parameter in self.parameters:
            for choice in parameter.others:
                variants[choice] = self._with(parameter, choice)
        return variants

    def _with(self, parameter: Parameter, choice: Choice) -> "Script":
        """Return a copy of the script in which a parameter has another value."""
        lines = self.source.split("\n")
        lines[parameter.line - 1] = choice.code
        default_line = re.compile(f"(?m)^{re.escape(parameter.default.code.rstrip())}")

        def changed(code: str) -> str:
            return default_line.sub(lambda _: choice.code.rstrip(), code, count=1)

        blocks = []
        for block in self.blocks:
            if parameter.line in block.statements:
                shortened = block.shortened and changed(block.shortened)
                block = replace(block, code=changed(block.code), shortened=shortened)
            blocks.append(block)
        return replace(self, source="\n".join(lines), blocks=tuple(blocks))


@lru_cache(maxsize=5_000)
def parse_script(
    path: str,
    content: bytes,
    style: str | None = None,
    packages: tuple[str, ...] = (),
    shared_packages: tuple[str, ...] = (),
) -> Script:
    """Return the parsed form of a .py or .ipynb file, or raise `Problems`.

    `style` and `packages` are the options of those names in the demo's entry. `shared_packages` are those of
    mkdocs.yml, which count only for a script without a header.
    """
    try:
        source, converted = _as_python(path, content, style)
    except (quarto.OptionsError, jupytext.MetadataError) as error:
        raise Problems.at(Place(path), str(error)) from None
    places = tuple(line.place for line in converted.lines)
    place_of = partial(_place_of, path, places)
    is_notebook = style == "notebook" if style else bool(converted.lines)
    tree = python.parse(source, place_of, allows_await=is_notebook)
    typed = {n: line.typed for n, line in enumerate(converted.lines, start=1) if line.typed != line.python}
    listing = SourceLines.of(source, tree, typed, converted.front_matter)
    header = find_header(listing.comments, place_of)
    if not header:
        packages = (*shared_packages, *packages)
    try:
        page = divide(listing.without(header.lines if header else ()), path.endswith(".ipynb"), style)
    except quarto.OptionsError as error:
        raise Problems.at(place_of(error.line), str(error)) from None
    attachments = _shown_attachments(converted.attachments, source, page.blocks)
    if not all(block.runs for block in page.blocks):
        source = _without_skipped(source, page.blocks)
        tree = ast.parse(source)
    source = hidden.edited(source, page.edits)
    blocks = tuple(map(_without_skipped_statements, page.blocks))

    python.check_asserts(tree, place_of)
    imports = dict(python.imports_among(python.all_statements(tree)))
    if "marimo" in imports and "marimo.App(" in source:
        command = f"marimo export ipynb {path} -o {path.removesuffix('.py')}.ipynb"
        raise Problems.at(
            Place(path), f"this is a marimo notebook; convert it, and list the result:\n{command}"
        )
    has_magics = any(block.cell_magics for block in blocks if block.runs)
    uses_ipython = "IPython" in imports if page.is_gallery else page.is_notebook
    needs_ipython = uses_ipython and (has_magics or "IPython" in imports or python.needs_ipython(tree))
    parameters, warnings = find_parameters(source, tree, place_of)
    return Script(
        path=path,
        digest=hash_of(path, content, style, packages),
        source=source,
        is_notebook=page.is_notebook,
        uses_ipython=uses_ipython,
        needs_ipython=needs_ipython,
        docstring=page.docstring,
        header=with_packages(header, [*packages, *converted.packages], converted.indexes),
        blocks=blocks,
        imports=imports,
        required_imports=frozenset(name for name, _ in python.imports_among(tree.body)),
        prologue=_prologue_length(tree),
        thumbnail=page.thumbnail,
        parameters=parameters,
        places=places,
        typed=typed,
        attachments=attachments,
        warnings=warnings,
        saved_errors=converted.saved_errors,
    )


def _without_skipped(source: str, blocks: Sequence[Block]) -> str:
    """Return a script in which the statements of the blocks that do not run have become comments."""
    lines = source.split("\n")
    for block in blocks:
        if not block.runs:
            for number in block.statements:
                lines[number - 1] = SKIPPED + lines[number - 1]
    return "\n".join(lines)


def _without_skipped_statements(block: Block) -> Block:
    return block if block.runs else replace(block, statements=range(0), has_value=False)


def _prologue_length(tree: ast.Module) -> int:
    """Return the last line of a script's docstring and its imports from the future, or 0 if it has none."""
    statements = [node for node in tree.body if getattr(node, "module", None) == "__future__"]
    if ast.get_docstring(tree, clean=False) is not None:
        statements.append(tree.body[0])
    return max((lines_of(node)[-1] for node in statements), default=0)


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
        raise Problems(_with_hint(problem, converted.saved_errors) for problem in converted.problems)
    return "\n".join(line.python for line in converted.lines), converted


def _with_hint(problem: Problem, saved_errors: dict[int, str]) -> Problem:
    """Return a cell's problem, with advice if it is a syntax error that the saved output shows too."""
    saved_error = saved_errors.get(problem.place.cell)
    if saved_error in ("IndentationError", "TabError"):
        saved_error = "SyntaxError"
    hint = _hint_for_error(saved_error, problem.message)
    return Problem(problem.place, "\n".join([problem.message, *hint]))


def _hint_for_error(saved_error: str | None, error: str) -> list[str]:
    """Return the advice to tag a cell if its error is the saved one, or else no advice."""
    exception, _, _ = error.partition(":")
    _, _, name = exception.rpartition(".")  # A saved output names the exception without its module.
    if name != saved_error:
        return []
    return ["the notebook was saved with this error; to show it and go on, tag the cell raises-exception"]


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
        link = unquote(f"attachment:{name}")
        if link in shown_text or link not in all_text:
            shown[name] = attachment
    return shown


def _place_of(path: str, places: Sequence[Place], line: int) -> Place:
    """Return where a line of a script was typed. `places` is empty unless the script was converted."""
    if not places:
        return Place(path, line)
    line = min(line, len(places))
    return places[line - 1]
