"""A demo's file, in whichever format, as one Python script with blocks, a docstring and a header."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from urllib.parse import unquote

from site_gen.cache import hash_of
from site_gen.problems import Place, Problem, Problems
from site_gen.read.demos import python
from site_gen.read.demos.block import SKIPPED_LINE_PREFIX, Block, Note, lines_of
from site_gen.read.demos.docstring import Docstring
from site_gen.read.demos.encoding import encode_source
from site_gen.read.demos.formats import exported, hidden, ipynb, jupytext, magics, quarto
from site_gen.read.demos.formats.blocks import SourceLines
from site_gen.read.demos.formats.divide import ScriptLayout, behaves_as_notebook, divide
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
    prologue_line_count: (
        int  # The number of lines that must stay first, for the docstring and `from __future__`.
    )
    thumbnail: int | None  # The figure with this index stands for the demo.
    parameters: tuple[Parameter, ...]
    places: tuple[Place, ...] = field(repr=False)  # Where each line was typed, if the source was converted.
    typed_by_line: dict[int, str | None] = field(repr=False)  # What the author typed for each converted line.
    attachments: dict[str, tuple[str, bytes]] = field(repr=False)  # MIME type and content, by name.
    warnings: tuple[Problem, ...] = ()
    saved_errors: dict[int, str] = field(default_factory=dict)  # The exceptions in saved outputs, by cell.

    def hint_for_error(self, cell_number: int, error_message: str) -> list[str]:
        """Return one line of advice if the cell was saved with the same error, or else an empty list."""
        return _hint_for_error(self.saved_errors.get(cell_number), error_message)

    @property
    def content(self) -> bytes:
        """The source as a file, in the encoding that it declares. All its lines end in a line feed alone."""
        return encode_source(self.source)

    @property
    def notes(self) -> list[Note]:
        """The prose of the docstring and of the blocks."""
        notes = [self.docstring.note, *(block.note for block in self.blocks)]
        return [note for note in notes if note]

    def place_of(self, line: int) -> Place:
        """Return where a line of `source` was typed in the demo's file."""
        return _place_of(self.path, self.places, line)

    def typed_lines(self, numbers: range) -> list[str]:
        """Return some lines of `source` as the author typed them, with magics in place of their Python."""
        source_lines = self.source.split("\n")
        typed_lines = [self.typed_by_line.get(number, source_lines[number - 1]) for number in numbers]
        # If a magic has become several lines of Python, the typed text of the added lines is None.
        return [line for line in typed_lines if line is not None]

    @cached_property
    def variants(self) -> dict[Choice, "Script"]:
        """The script as it is with each other value of each parameter."""
        variants = {}
        for parameter in self.parameters:
            for choice in parameter.other_choices:
                variants[choice] = self._with_choice(parameter, choice)
        return variants

    def _with_choice(self, parameter: Parameter, choice: Choice) -> "Script":
        """Return a copy of the script in which a parameter has another value."""
        source_lines = self.source.split("\n")
        source_lines[parameter.line - 1] = choice.code

        # Each block has its own copy of its code, in which the assignment is replaced too.
        blocks = []
        for block in self.blocks:
            if parameter.line in block.statement_lines:
                block = _with_line_replaced(block, old_line=parameter.default.code, new_line=choice.code)
            blocks.append(block)
        return replace(self, source="\n".join(source_lines), blocks=tuple(blocks))


def _with_line_replaced(block: Block, old_line: str, new_line: str) -> Block:
    """Return a block in whose code, and shortened code, the first `old_line` has become `new_line`."""
    # The last line of a block's code has lost its trailing space, so the pattern leaves such space out.
    old_line_pattern = re.compile(f"^{re.escape(old_line.rstrip())}", re.M)
    replacement = new_line.rstrip().replace("\\", r"\\")  # `re` would read a lone backslash as an escape.
    code = old_line_pattern.sub(replacement, block.code, count=1)
    shortened_code = block.shortened_code
    if shortened_code:
        shortened_code = old_line_pattern.sub(replacement, shortened_code, count=1)
    return replace(block, code=code, shortened_code=shortened_code)


@dataclass(frozen=True)
class _WholeScript:
    """A demo's file as Python, still with its skipped blocks and its hidden text."""

    source: str
    tree: ast.Module
    header: Header | None
    layout: ScriptLayout
    conversion: magics.ConvertedScript
    places: tuple[Place, ...]  # Where each line was typed, if the source was converted.
    place_of_line: Callable[[int], Place]
    typed_by_line: dict[int, str | None]  # What the author typed for each converted line.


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
    whole = _parse_whole_script(path, content, style)
    layout = whole.layout
    conversion = whole.conversion

    source, tree = _script_to_run(whole.source, whole.tree, layout)
    python.check_asserts(tree, whole.place_of_line)
    imports = _imports_at_any_depth(tree)
    _refuse_marimo_notebook(path, source, imports)
    parameters, warnings = find_parameters(source, tree, whole.place_of_line)

    runs_in_ipython = _runs_in_ipython(layout, imports)
    # A notebook runs in IPython even if all its code is plain Python. It then does not need IPython.
    cannot_run_without_ipython = runs_in_ipython and _has_ipython_code(layout, tree, imports)

    listed_packages = packages if whole.header else (*shared_packages, *packages)
    package_indexes = conversion.indexes  # These are settings such as `extra-index-url`.
    header = with_packages(whole.header, [*listed_packages, *conversion.packages], package_indexes)
    return Script(
        path=path,
        digest=hash_of(path, content, style, listed_packages),
        source=source,
        is_notebook=layout.is_notebook,
        uses_ipython=runs_in_ipython,
        needs_ipython=cannot_run_without_ipython,
        docstring=layout.docstring,
        header=header,
        blocks=tuple(_without_skipped_statements(block) for block in layout.blocks),
        imports=imports,
        required_imports=frozenset(name for name, _ in python.imports_among(tree.body)),
        prologue_line_count=_prologue_length(tree),
        thumbnail=layout.thumbnail,
        parameters=parameters,
        places=whole.places,
        typed_by_line=whole.typed_by_line,
        attachments=_shown_attachments(conversion.attachments, whole.source, layout.blocks),
        warnings=warnings,
        saved_errors=conversion.saved_errors,
    )


def _parse_whole_script(path: str, content: bytes, style: str | None) -> _WholeScript:
    """Convert a demo's file to Python, parse it and divide it into blocks, or raise `Problems`."""
    source, conversion = _as_python(path, content, style)
    places = tuple(line.place for line in conversion.lines)
    place_of_line = partial(_place_of, path, places)  # This tells where a line of `source` was typed.
    typed_by_line = conversion.typed_lines()  # This has the author's text for each converted magic.

    tree = _syntax_tree(source, conversion, style, place_of_line)
    source_lines = SourceLines.of(source, tree, typed_by_line, conversion.front_matter)
    header, layout = _header_and_layout(path, source_lines, style, place_of_line)
    return _WholeScript(source, tree, header, layout, conversion, places, place_of_line, typed_by_line)


def _syntax_tree(
    source: str, conversion: magics.ConvertedScript, style: str | None, place_of: Callable[[int], Place]
) -> ast.Module:
    """Return the syntax tree of a script, or raise `Problems`. A notebook may have a top-level `await`."""
    is_from_jupyter = bool(conversion.lines)  # No other script has converted lines.
    return python.parse(source, place_of, allows_await=behaves_as_notebook(style, is_from_jupyter))


def _imports_at_any_depth(tree: ast.Module) -> dict[str, int]:
    """Return the line of an import of each module, keyed by its name. Imports within functions count too."""
    # An import is a statement, so no expression can hold one.
    nodes = python.walk_without_expressions(tree)
    return dict(python.imports_among(nodes))


def _header_and_layout(
    path: str, source_lines: SourceLines, style: str | None, place_of: Callable[[int], Place]
) -> tuple[Header | None, ScriptLayout]:
    """Return a script's header, if any, and the layout of the rest of the script, or raise `Problems`."""
    header = find_header(source_lines.comments, place_of)
    if header:
        source_lines = source_lines.without(header.lines)
    try:
        layout = divide(source_lines, is_ipynb=path.endswith(".ipynb"), style=style)
    except quarto.OptionsError as error:
        raise Problems.at(place_of(error.line), str(error)) from None
    return header, layout


def _script_to_run(source: str, tree: ast.Module, layout: ScriptLayout) -> tuple[str, ast.Module]:
    """Return a script's source and tree without its skipped blocks. The source also loses its hidden text."""
    has_skipped_blocks = any(not block.runs for block in layout.blocks)
    if has_skipped_blocks:
        source = _with_skipped_blocks_commented_out(source, layout.blocks)
        tree = ast.parse(source)
    # Neither step moves a line, and the edits change only text cells, so the tree still fits the code.
    return hidden.apply_edits(source, layout.hiding_edits), tree


def _runs_in_ipython(layout: ScriptLayout, imports: dict[str, int]) -> bool:
    """Return whether a script is run in an IPython shell, as a notebook is."""
    if layout.is_gallery:  # Sphinx-Gallery uses plain Python, so its scripts get a shell only if they ask.
        return "IPython" in imports
    return layout.is_notebook


def _refuse_marimo_notebook(path: str, source: str, imports: dict[str, int]) -> None:
    """Raise `Problems` if a script is a marimo notebook, with the command that converts it."""
    if "marimo" in imports and "marimo.App(" in source:
        command = f"marimo export ipynb {path} -o {path.removesuffix('.py')}.ipynb"
        message = f"this is a marimo notebook; convert it, and list the result:\n{command}"
        raise Problems.at(Place(path), message)


def _has_ipython_code(layout: ScriptLayout, tree: ast.Module, imports: dict[str, int]) -> bool:
    """Return whether a script has a cell magic, an import of IPython, or other code that needs IPython."""
    has_cell_magics = any(block.cell_magics for block in layout.blocks if block.runs)
    return has_cell_magics or "IPython" in imports or python.needs_ipython(tree)


def _with_skipped_blocks_commented_out(source: str, blocks: Sequence[Block]) -> str:
    """Return a script in which the statements of the blocks that do not run have become comments."""
    lines = source.split("\n")
    for block in blocks:
        if not block.runs:
            for number in block.statement_lines:
                lines[number - 1] = SKIPPED_LINE_PREFIX + lines[number - 1]
    return "\n".join(lines)


def _without_skipped_statements(block: Block) -> Block:
    """Return a block with no statements and no value if it does not run, and otherwise as it is."""
    if block.runs:
        return block
    return replace(block, statement_lines=range(0), has_value=False)


def _prologue_length(tree: ast.Module) -> int:
    """Return how many lines a script has up to the end of its docstring and `from __future__` imports."""
    statements: list[ast.stmt] = [
        node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"
    ]
    has_docstring = ast.get_docstring(tree, clean=False) is not None
    if has_docstring:
        statements.append(tree.body[0])
    last_lines = [lines_of(statement)[-1] for statement in statements]
    return max(last_lines, default=0)


def _as_python(path: str, content: bytes, style: str | None) -> tuple[str, magics.ConvertedScript]:
    """Return a file's source as plain Python, and the record of its conversion, or raise `Problems`.

    `style` is the option of that name in the demo's entry, such as "script".
    """
    try:
        if path.endswith(".ipynb"):
            conversion = ipynb.from_notebook(path, content)
            source = conversion.source()
        else:
            source, conversion = _convert_py_file(path, python.decode(path, content), style)
    except (quarto.OptionsError, jupytext.MetadataError) as error:
        raise Problems.at(Place(path), str(error)) from None

    if conversion.problems:
        # A notebook keeps the outputs of its last run, which may show that a cell failed there too.
        exception_by_cell = conversion.saved_errors
        raise Problems(_with_saved_error_hint(problem, exception_by_cell) for problem in conversion.problems)
    return source, conversion


def _convert_py_file(path: str, source: str, style: str | None) -> tuple[str, magics.ConvertedScript]:
    """Return the source of a .py file as plain Python, and the record of its conversion.

    Only a notebook that Jupytext or Jupyter has saved as .py is converted, and only if the demo's entry does
    not say `style: script`. The record of any other file holds nothing but the file's front matter.
    """
    lines = source.split("\n")
    jupytext_header = jupytext.header_lines(enumerate(lines, start=1))
    # Front matter is YAML with Quarto's options for the whole file. It stands in Jupytext's header or in a
    # first text cell, so a script that needs no conversion can have it too.
    front_matter = quarto.script_front_matter(lines, jupytext_header)

    is_jupytext = bool(jupytext_header)
    # Jupyter's own export has a prompt such as `# In[1]:` above each code cell.
    is_saved_notebook = is_jupytext or exported.PROMPT.search(source)
    if is_saved_notebook and style != "script":
        conversion = magics.from_script(path, source, is_jupytext, front_matter)
        return conversion.source(), conversion
    return source, magics.ConvertedScript(front_matter=front_matter)


def _with_saved_error_hint(problem: Problem, saved_error_by_cell: dict[int, str]) -> Problem:
    """Return a cell's problem, with advice if it is a syntax error that the saved output shows too."""
    saved_error = saved_error_by_cell.get(problem.place.cell)
    # Our messages say "SyntaxError" for these two subclasses too, so the saved name is changed to match.
    if saved_error in ("IndentationError", "TabError"):
        saved_error = "SyntaxError"
    hint_lines = _hint_for_error(saved_error, problem.message)
    return Problem(problem.place, "\n".join([problem.message, *hint_lines]))


def _hint_for_error(saved_error: str | None, error_message: str) -> list[str]:
    """Return one line of advice if a cell's error is the one that was saved with it, or else an empty list.

    The saved error "LinAlgError" matches the message "numpy.linalg.LinAlgError: Singular matrix".
    """
    qualified_name, _, _ = error_message.partition(":")
    _, _, exception_name = qualified_name.rpartition(".")
    if exception_name != saved_error:
        return []
    return ["the notebook was saved with this error; to show it and go on, tag the cell raises-exception"]


def _shown_attachments(
    attachments: dict[str, tuple[str, bytes]], source: str, blocks: Sequence[Block]
) -> dict[str, tuple[str, bytes]]:
    """Return a notebook's attachments, leaving out each that is linked only from hidden text."""
    if not attachments:
        return {}
    # A link may spell a name with percent escapes, so all texts are compared without them.
    all_text = unquote(source)
    notes = [block.note.text for block in blocks if block.note]
    visible_text = unquote("\n".join(notes))

    visible_attachments = {}
    for name, attachment in attachments.items():
        link = unquote(f"attachment:{name}")
        is_only_in_hidden_text = link in all_text and link not in visible_text
        if not is_only_in_hidden_text:
            visible_attachments[name] = attachment
    return visible_attachments


def _place_of(path: str, places: Sequence[Place], line: int) -> Place:
    """Return where a line of a script was typed.

    `places` is empty unless the script was converted. A line past their end gets the last of them.
    """
    if not places:
        return Place(path, line)
    if line > len(places):
        return places[-1]
    return places[line - 1]
