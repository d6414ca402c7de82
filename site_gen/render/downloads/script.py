"""The script that readers download: the demo, with pins and what it needs to run anywhere."""

import ast
import hashlib
import re
from collections.abc import Iterator, Sequence

from site_gen import addresses
from site_gen.read.demos.block import Block
from site_gen.read.demos.formats.divide import SHEBANG_OR_ENCODING
from site_gen.read.demos.header import OPENING, header_text
from site_gen.read.demos.script import Script
from site_gen.render.context import Context
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.archives import download_tools

# This stands for a line that has become part of a later one, so that the lines below keep their numbers.
FILLER_LINE = "\0"  # Python source has no NUL.
# This matches a use of Jupyter's `display`, as in `display(table)` or `map(display, tables)`.
DISPLAY_USE = re.compile(r"\bdisplay *[(,)]")
# This matches a whole statement such as `from __future__ import annotations`, also with brackets.
FUTURE_IMPORT = re.compile(r"(?m)^from __future__ import (?:\([^)]*\)|.*)")
# This matches the start of a pin such as `pandas==2.2.3`.
PANDAS_PIN = re.compile(r"pandas\b")
# This matches the line `# /// script`, which opens a script's header.
HEADER_OPENING_LINE = re.compile(f"(?m)^{OPENING}$")
ERROR_HANDLER = 'except Exception as _error:\n    display(f"{type(_error).__name__}: {_error}")'


def published_script(showcase: Showcase, context: Context, with_blocks: bool = True) -> str:
    """Return the script that readers download.

    It has four parts: the `# /// script` header that pins the packages, the demo's docstring and
    `from __future__` imports, our setup code, and the code of the demo's blocks. Without `with_blocks`, the
    last part is left out, so that a reader's own code can follow.
    """
    result = showcase.result
    site_url = context.settings.url
    docstring_and_futures, code_of_blocks = _prologue_and_code(showcase)
    if not with_blocks:
        code_of_blocks = ""
    setup_code = _setup_code(showcase, context, docstring_and_futures, code_of_blocks)

    body = _join_with_empty_lines([docstring_and_futures, setup_code, code_of_blocks])
    body = _with_header_lookalikes_hidden(body)
    header = header_text(result.python_specifier, result.pins, download_tools(showcase, site_url))
    return f"{header}\n{body}"


def _join_with_empty_lines(parts: list[str]) -> str:
    """Return the parts of a script that are not blank, with exactly one empty line between each two."""
    trimmed_parts = []
    for part in parts:
        if part.strip():
            trimmed_parts.append(part.strip("\n") + "\n")
    return "\n".join(trimmed_parts)


def _prologue_and_code(showcase: Showcase) -> tuple[str, str]:
    """Return the demo's source as it is downloaded, in the two parts that stand around the setup code.

    The prologue is what has to stay first: the docstring and any `from __future__` imports.
    """
    script = showcase.demo.script
    lines = _lines_that_run_like_cells(showcase) if script.is_notebook else script.source.split("\n")
    omitted_line_numbers = _omitted_line_numbers(showcase, lines)

    prologue = ""
    code = ""
    for number, line in enumerate(lines, start=1):
        if number in omitted_line_numbers or line == FILLER_LINE:
            continue
        if number <= script.prologue_line_count:
            prologue += f"{line}\n"
        else:
            code += f"{line}\n"
    return prologue, code


def _omitted_line_numbers(showcase: Showcase, lines: list[str]) -> set[int]:
    """Return the numbers of those lines of a demo's script that its download leaves out."""
    # The shebang and the encoding declaration can stand only in the first two lines. They are dropped, since
    # the download starts with a header of its own and is always UTF-8.
    numbers = set()
    for number, line in enumerate(lines[:2], start=1):
        if SHEBANG_OR_ENCODING.match(line):
            numbers.add(number)

    if header := showcase.demo.script.header:
        numbers.update(header.lines)
    numbers.update(_line_numbers_of_removed_blocks(showcase, line_count=len(lines)))
    return numbers


def _line_numbers_of_removed_blocks(showcase: Showcase, line_count: int) -> Iterator[int]:
    """Yield the line numbers of the blocks that a tag removes, apart from the statements that a run needs."""
    script = showcase.demo.script
    block_starts = [section.block.line for section in showcase.sections]
    next_block_starts = [*block_starts[1:], line_count + 1]
    for section, next_block_start in zip(showcase.sections, next_block_starts, strict=True):
        block = section.block
        if block.code_visibility != "removed":
            continue
        block_line_numbers = range(block.line, next_block_start)
        # `is_in_downloads` is true of a removed block only if some run may execute it. Such a block keeps its
        # statements, and loses only the lines around them.
        kept_line_numbers = block.statement_lines if showcase.is_in_downloads(section) else range(0)
        for number in _without_docstring_and_future_imports(block_line_numbers, script):
            if number not in kept_line_numbers:
                yield number


def _without_docstring_and_future_imports(line_numbers: range, script: Script) -> range:
    """Return the line numbers without those of the docstring and of the `from __future__` imports."""
    first_line_after_prologue = script.prologue_line_count + 1
    return range(max(line_numbers.start, first_line_after_prologue), line_numbers.stop)


def _setup_code(showcase: Showcase, context: Context, docstring_and_futures: str, code_of_blocks: str) -> str:
    """Return the code that a download runs before the demo's blocks, so that they work anywhere."""
    script = showcase.demo.script
    result = showcase.result
    site_url = context.settings.url
    may_be_run_from_url = bool(site_url)  # `uv run URL` keeps the script in a temporary folder.
    changes_working_folder = bool(showcase.demo.download_folder)
    may_run_outside_own_folder = may_be_run_from_url or changes_working_folder
    # pandas prints tables differently in Jupyter, and the download has to print them as the page does.
    must_print_tables_as_jupyter = script.uses_ipython and any(PANDAS_PIN.match(pin) for pin in result.pins)
    some_block_leaves_figure_open = bool(result.left_open)
    must_show_figures_after_cells = script.is_notebook and some_block_leaves_figure_open
    return context.templates.render(
        "preamble.py.jinja",
        **download_variables(showcase, site_url),
        is_moved=may_run_outside_own_folder,
        starts_shell=script.needs_ipython,  # The shell is IPython's.
        futures="\n".join(FUTURE_IMPORT.findall(docstring_and_futures)),
        has_jupyters_tables=must_print_tables_as_jupyter,
        displays=_must_define_display(script, code_of_blocks),
        ends_cells=must_show_figures_after_cells,
    )


def _must_define_display(script: Script, code: str) -> bool:
    """Return whether a notebook's download calls Jupyter's `display`, and has no IPython to provide it."""
    if not script.is_notebook or script.needs_ipython:
        return False
    has_error_handler = any(block.may_raise for block in script.blocks)  # `ERROR_HANDLER` calls `display`.
    return has_error_handler or bool(DISPLAY_USE.search(code))


def download_variables(showcase: Showcase, site_url: str | None) -> dict[str, object]:
    """Return the template variables that say which files and setup a demo's downloads must provide."""
    script = showcase.demo.script
    inputs_to_fetch = []
    if site_url:
        for file in showcase.inputs:
            url = addresses.url(file.exact_address, site_url)
            checksum = hashlib.sha256(file.content).hexdigest()
            inputs_to_fetch.append((file.name, url, checksum))
    return {
        "filename": f"{showcase.name}.py",
        "inputs": inputs_to_fetch,
        "folder": showcase.demo.download_folder,
        "has_helpers": any(path.endswith(".py") for path in showcase.demo.inputs),
        "uses_file": "__file__" in script.source,
        "uses_argv": "argv" in script.source or "argparse" in script.imports,
        "starts_workers": "multiprocessing" in script.imports or "concurrent" in script.imports,
    }


def indented(lines: Sequence[str]) -> list[str]:
    """Return the lines of whole statements indented by one level, except the lines inside strings."""
    lines_in_strings = _line_numbers_inside_strings("\n".join(lines))
    indented_lines = []
    for number, line in enumerate(lines, start=1):
        if line and number not in lines_in_strings:
            line = f"    {line}"
        indented_lines.append(line)
    return indented_lines


def _line_numbers_inside_strings(code: str) -> set[int]:
    """Return the numbers of the lines that go on with a string from an earlier line."""
    numbers: set[int] = set()
    for node in ast.walk(ast.parse(code)):
        # Of all constants, only a string can span lines. A `JoinedStr` is an f-string.
        if isinstance(node, ast.Constant | ast.JoinedStr) and node.end_lineno is not None:
            numbers.update(range(node.lineno + 1, node.end_lineno + 1))
    return numbers


def _lines_that_run_like_cells(showcase: Showcase) -> list[str]:
    """Return a notebook's script as lines, with code added to show figures and errors as Jupyter does.

    Added code is joined to an existing item of the list, so each line keeps its index.
    """
    script = showcase.demo.script
    lines = script.source.split("\n")
    blocks_with_open_figures = {block_index for block_index, _figure_number in showcase.result.left_open}
    for block_index, block in enumerate(script.blocks):
        line_numbers = _without_docstring_and_future_imports(block.statement_lines, script)
        if not line_numbers:
            continue
        block_slice = slice(line_numbers.start - 1, line_numbers.stop - 1)  # Line 1 has the index 0.

        # Each branch gives exactly one item for each of the block's lines.
        if script.needs_ipython:
            block_lines = _lines_that_run_in_ipython(script, block, line_numbers)
        elif block.may_raise:
            block_lines = _with_error_handler(lines[block_slice])
        else:
            block_lines = lines[block_slice]

        next_block_continues_figures = block.defers_figures
        if block_index in blocks_with_open_figures and not next_block_continues_figures:
            block_lines[-1] += "\n_show_figures()"
        lines[block_slice] = block_lines
    return lines


def _lines_that_run_in_ipython(script: Script, block: Block, line_numbers: range) -> list[str]:
    """Return one item for each of a block's lines, so that the script's later lines keep their indexes.

    The last item is a call that runs the whole block in IPython. The others are fillers, which are dropped
    from the download.
    """
    lines_as_author_typed_them = script.typed_lines(line_numbers)  # These have `!ls`, and not its Python.
    # Opening lines such as "%%time\n" stand above `line_numbers`, so they are added here.
    cell = block.cell_magics + "\n".join(lines_as_author_typed_them)
    items = [FILLER_LINE] * len(line_numbers)
    items[-1] = _run_cell_call(cell, may_raise=block.may_raise)
    return items


def _with_error_handler(lines: list[str]) -> list[str]:
    r"""Return lines inside a `try` that displays any exception.

    The list keeps its length, so that the script's later lines keep their indexes. An item may therefore
    hold several lines: `["a", "b"]` becomes `["try:\n    a", "    b\nexcept ..."]`.
    """
    items = indented(lines)
    items[0] = f"try:\n{items[0]}"
    items[-1] += f"\n{ERROR_HANDLER}"
    return items


def _run_cell_call(cell: str, may_raise: bool) -> str:
    """Return a call of the setup code's `_run_cell`, with a cell's code as a triple-quoted string."""
    backslash, quote = "\\", "'"
    triple_quote = 3 * quote
    escaped_quote = backslash + quote
    escaped_cell = cell.replace(backslash, 2 * backslash).replace(triple_quote, 3 * escaped_quote)
    # The backslash keeps the line break after the opening quotes out of the string.
    string_literal = f"{triple_quote}{backslash}\n{escaped_cell}\n{triple_quote}"
    option = ", may_raise=True" if may_raise else ""
    return f"_run_cell({string_literal}{option})"


def _with_header_lookalikes_hidden(code: str) -> str:
    r"""Return code in which uv finds no line `# /// script`, which it would read even inside a string.

    The line's `#` becomes the escape `\x23`. Where that would change the code, as in a comment or a raw
    string, the line gets a trailing space instead.
    """
    if OPENING not in code:  # `OPENING` is the text `# /// script`.
        return code
    escaped_opening = OPENING.replace("#", r"\x23")
    # `sub` would interpret the backslash in a string, but not in what a function returns.
    escaped_code = HEADER_OPENING_LINE.sub(lambda _: escaped_opening, code)
    if _has_same_syntax_tree(escaped_code, code):
        return escaped_code
    return HEADER_OPENING_LINE.sub(f"{OPENING} ", code)


def _has_same_syntax_tree(changed_code: str, original_code: str) -> bool:
    """Return whether changed code is still valid Python, and means the same as the original."""
    try:
        changed_tree = ast.parse(changed_code)
    except SyntaxError:
        return False
    return ast.dump(changed_tree) == ast.dump(ast.parse(original_code))
