"""The script that readers download: the demo, with pins and what it needs to run anywhere."""

import ast
import hashlib
import re
from collections.abc import Iterator, Sequence

from site_gen import addresses
from site_gen.read.demos.formats.divide import SHEBANG_OR_ENCODING
from site_gen.read.demos.header import OPENING, header_text
from site_gen.render.context import Context
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.archives import download_tools

MERGED_LINE = "\0"  # This stands for a line that has become part of a later one. Python source has no NUL.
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
    """Return the script that readers download, with pinned packages and a preamble for its inputs.

    Without `with_blocks`, the script ends after the preamble, where a reader's own code can follow.
    """
    result = showcase.result
    site_url = context.settings.url
    prologue, code = _prologue_and_code(showcase)
    if not with_blocks:
        code = ""
    preamble = _preamble(showcase, context, prologue, code)

    body = _join_with_empty_lines([prologue, preamble, code])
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
    """Return the demo's source as it is downloaded, in the two parts that stand around the preamble.

    The prologue is what has to stay first: the docstring and any `from __future__` imports.
    """
    script = showcase.demo.script
    lines = script.source.split("\n")
    if script.is_notebook:
        lines = _lines_that_run_like_cells(showcase)
    omitted_line_numbers = _omitted_line_numbers(showcase, lines)

    prologue = ""
    code = ""
    for number, line in enumerate(lines, start=1):
        if number in omitted_line_numbers or line == MERGED_LINE:
            continue
        if number <= script.prologue:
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
    numbers.update(_removed_lines(showcase, len(lines)))
    return numbers


def _removed_lines(showcase: Showcase, line_count: int) -> Iterator[int]:
    """Yield the line numbers of the blocks that a tag removes, apart from the statements that a run needs."""
    first_line_after_prologue = showcase.demo.script.prologue + 1
    block_starts = [section.block.line for section in showcase.sections]
    next_block_starts = [*block_starts[1:], line_count + 1]
    for section, next_block_start in zip(showcase.sections, next_block_starts, strict=True):
        block = section.block
        if block.code_visibility != "removed":
            continue
        keeps_statements = showcase.is_in_downloads(section)
        start = max(block.line, first_line_after_prologue)
        for number in range(start, next_block_start):
            is_needed = keeps_statements and number in block.statements
            if not is_needed:
                yield number


def _preamble(showcase: Showcase, context: Context, prologue: str, code: str) -> str:
    """Return what has to stand between a download's `prologue` and its `code`, so that it runs anywhere."""
    script = showcase.demo.script
    result = showcase.result
    site_url = context.settings.url
    # The handler that is added to a block that may raise calls `display` too.
    calls_display = DISPLAY_USE.search(code) or any(block.may_raise for block in script.blocks)
    uses_pandas = any(PANDAS_PIN.match(pin) for pin in result.pins)
    return context.templates.render(
        "preamble.py.jinja",
        **download_variables(showcase, site_url),
        # Without a URL, readers download the script and its inputs together, and they work as they are.
        is_moved=site_url or showcase.demo.download_folder,
        starts_shell=script.needs_ipython,
        futures="\n".join(FUTURE_IMPORT.findall(prologue)),
        has_jupyters_tables=script.uses_ipython and uses_pandas,
        displays=script.is_notebook and not script.needs_ipython and calls_display,
        ends_cells=script.is_notebook and result.left_open,
    )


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
        if isinstance(node, ast.Constant | ast.JoinedStr) and node.end_lineno:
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
        # The prologue, with any imports from the future, stays above the preamble and is left as it is.
        first_line_number = max(block.statements.start, script.prologue + 1)
        line_numbers = range(first_line_number, block.statements.stop)
        if not line_numbers:
            continue
        first_index = line_numbers[0] - 1
        last_index = line_numbers[-1] - 1

        if script.needs_ipython:
            cell = block.cell_magics + "\n".join(script.typed_lines(line_numbers))
            for index in range(first_index, last_index):
                lines[index] = MERGED_LINE
            lines[last_index] = _run_cell_call(cell, may_raise=block.may_raise)
        elif block.may_raise:
            block_slice = slice(first_index, last_index + 1)
            lines[block_slice] = indented(lines[block_slice])
            lines[first_index] = f"try:\n{lines[first_index]}"
            lines[last_index] += f"\n{ERROR_HANDLER}"

        if block_index in blocks_with_open_figures and not block.defers_figures:
            lines[last_index] += "\n_show_figures()"
    return lines


def _run_cell_call(cell: str, may_raise: bool) -> str:
    """Return a call of the preamble's `_run_cell`, with a cell's code as a triple-quoted string."""
    escaped_cell = cell.replace("\\", "\\\\").replace("'''", r"\'\'\'")
    option = ", may_raise=True" if may_raise else ""
    return f"_run_cell('''\\\n{escaped_cell}\n'''{option})"


def _with_header_lookalikes_hidden(code: str) -> str:
    r"""Return code in which uv finds no line `# /// script`, which it would read even inside a string.

    The line's `#` becomes the escape `\x23`. Where that would change the code, as in a raw string, the line
    gets a trailing space instead.
    """
    if OPENING not in code:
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
    except SyntaxError:  # The line was a real comment, and an escape is valid only inside a string.
        return False
    return ast.dump(changed_tree) == ast.dump(ast.parse(original_code))
