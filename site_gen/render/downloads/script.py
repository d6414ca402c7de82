"""The script that readers download: the demo, with pins and what it needs to run anywhere."""

import ast
import hashlib
import re
from collections.abc import Iterator, Sequence

from site_gen import addresses
from site_gen.read.demos.formats.divide import FIRST_LINES
from site_gen.read.demos.header import OPENING, header_text
from site_gen.render.context import Context
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.archives import download_tools

JOINED = "\0"  # This stands for a line that has become part of a later one. Python source has no NUL.


def published_script(showcase: Showcase, context: Context, with_blocks: bool = True) -> str:
    """Return the script that readers download, with pinned packages and a preamble for its inputs.

    Without `with_blocks`, the script ends after the preamble, where a reader's own code can follow.
    """
    script, result, site_url = showcase.demo.script, showcase.result, context.settings.url
    lines = _as_cells(showcase) if script.is_notebook else script.source.split("\n")
    # The download is always UTF-8, so the shebang and the encoding declaration are dropped.
    dropped = {number for number, line in enumerate(lines[:2], start=1) if FIRST_LINES.match(line)}
    if script.header:
        dropped.update(script.header.lines)
    dropped.update(_removed_lines(showcase, len(lines)))
    prologue = rest = ""
    for number, line in enumerate(lines, start=1):
        if number in dropped or line == JOINED:
            continue
        if number <= script.prologue:
            prologue += f"{line}\n"
        elif with_blocks:
            rest += f"{line}\n"

    calls_display = re.search(r"\bdisplay *[(,)]", rest) or any(block.may_raise for block in script.blocks)
    preamble = context.templates.render(
        "preamble.py.jinja",
        **download_variables(showcase, site_url),
        # Without a URL, readers download the script and its inputs together, and they work as they are.
        is_moved=site_url or showcase.demo.download_folder,
        starts_shell=script.needs_ipython,
        futures="\n".join(re.findall(r"(?m)^from __future__ import (?:\([^)]*\)|.*)", prologue)),
        has_jupyters_tables=script.uses_ipython and any(re.match(r"pandas\b", pin) for pin in result.pins),
        displays=script.is_notebook and not script.needs_ipython and calls_display,
        ends_cells=script.is_notebook and result.left_open,
    )
    body = "\n".join(part.strip("\n") + "\n" for part in (prologue, preamble, rest) if part.strip())
    header = header_text(result.python_specifier, result.pins, download_tools(showcase, site_url))
    return f"{header}\n{_without_quoted_header(body)}"


def _removed_lines(showcase: Showcase, line_count: int) -> Iterator[int]:
    """Yield the lines of the blocks that a tag removes, apart from the statements that a run needs."""
    starts = [section.block.line for section in showcase.sections]
    ends = [*starts[1:], line_count + 1]
    for section, start, end in zip(showcase.sections, starts, ends, strict=True):
        if section.block.code_visibility != "removed":
            continue
        needed = section.block.statements if showcase.is_in_downloads(section) else range(0)
        first = max(start, showcase.demo.script.prologue + 1)
        yield from (line for line in range(first, end) if line not in needed)


def download_variables(showcase: Showcase, site_url: str | None) -> dict[str, object]:
    """Return the template variables that say which files and setup a demo's downloads must provide."""
    script = showcase.demo.script
    inputs = []
    if site_url:
        for file in showcase.inputs:
            url = addresses.url(file.exact_address, site_url)
            inputs.append((file.name, url, hashlib.sha256(file.content).hexdigest()))
    return {
        "filename": f"{showcase.name}.py",
        "inputs": inputs,
        "folder": showcase.demo.download_folder,
        "has_helpers": any(path.endswith(".py") for path in showcase.demo.inputs),
        "uses_file": "__file__" in script.source,
        "uses_argv": "argv" in script.source or "argparse" in script.imports,
        "starts_workers": bool({"multiprocessing", "concurrent"} & script.imports.keys()),
    }


def indented(lines: Sequence[str]) -> list[str]:
    """Return the lines of whole statements indented by one level, except the lines inside strings."""
    in_strings: set[int] = set()
    for node in ast.walk(ast.parse("\n".join(lines))):
        if isinstance(node, ast.Constant | ast.JoinedStr):
            in_strings.update(range(node.lineno + 1, (node.end_lineno or 0) + 1))
    result = []
    for number, line in enumerate(lines, start=1):
        stays = number in in_strings or not line
        result.append(line if stays else f"    {line}")
    return result


def _as_cells(showcase: Showcase) -> list[str]:
    """Return the script's lines, with code added to run cells and show figures and errors as in Jupyter.

    Added code is joined to an existing item, so each line keeps its index.
    """
    script = showcase.demo.script
    lines = script.source.split("\n")
    leaving_figures = {block for block, _ in showcase.result.left_open}
    for index, block in enumerate(script.blocks):
        # These two are indexes into `lines`. The imports from the future stay above the preamble.
        first = max(block.statements.start - 1, script.prologue)
        last_line_number = block.statements.stop - 1
        last = last_line_number - 1
        if first > last:
            continue
        if script.needs_ipython:
            cell = block.cell_magics + "\n".join(script.typed_lines(range(first + 1, last + 2)))
            cell = cell.replace("\\", "\\\\").replace("'''", r"\'\'\'")
            option = ", may_raise=True" if block.may_raise else ""
            call = f"_run_cell('''\\\n{cell}\n'''{option})"
            lines[first:last] = [JOINED] * (last - first)
            lines[last] = call
        elif block.may_raise:
            lines[first : last + 1] = indented(lines[first : last + 1])
            lines[first] = f"try:\n{lines[first]}"
            lines[last] += '\nexcept Exception as _error:\n    display(f"{type(_error).__name__}: {_error}")'
        if index in leaving_figures and not block.defers_figures:
            lines[last] += "\n_show_figures()"
    return lines


def _without_quoted_header(code: str) -> str:
    """Return code in which uv finds no script header, not even inside a string.

    An escape hides the opening line. Where that would change the code, as in a raw string, a trailing space
    does.
    """
    if OPENING not in code:
        return code
    escaped = re.sub(f"(?m)^{OPENING}$", lambda _: rf"\x23{OPENING[1:]}", code)
    means_the_same = _parses(escaped) and ast.dump(ast.parse(escaped)) == ast.dump(ast.parse(code))
    if means_the_same:
        return escaped
    return re.sub(f"(?m)^{OPENING}$", f"{OPENING} ", code)


def _parses(code: str) -> bool:
    try:
        return bool(ast.parse(code))
    except SyntaxError:  # The header was a comment inside a statement.
        return False
