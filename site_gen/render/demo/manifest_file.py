"""The file that tells the browser about one demo: its code, its inputs, its packages and its built run."""

import base64
import io
import json
import pickle
import tomllib
from dataclasses import replace
from difflib import SequenceMatcher
from posixpath import normpath
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from site_gen import addresses
from site_gen.read.demos.block import Block
from site_gen.read.demos.header import Header
from site_gen.render.context import Context
from site_gen.render.demo.controls import index_of_block_at
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.script import published_script
from site_gen.render.public import privacy_of
from site_gen.render.results.manifest import DeclaredPackages, Manifest
from site_gen.render.results.slots import Slots
from site_gen.run.job import job_for
from site_gen.run.result import BlockResult, Output, Result
from site_gen.run.worker.protocol import PLOTLY

HIDDEN_CODE = "# … hidden code {} …"  # This line stands in an editor for code that the page leaves out.


def manifest_file(name: str, context: Context) -> str:
    """Return the JSON that tells a page about a demo's blocks and files, and holds the pickled `Manifest`."""
    showcase = context.showcases[name]
    blocks = showcase.demo.script.blocks
    manifest = _manifest(showcase)
    public_lines = _public_source(showcase).split("\n")
    fields = {
        "digest": showcase.code_digest,
        "blocks": [_block_fields(block, public_lines) for block in blocks],
        "parameters": _parameter_fields(showcase),
        "inputs": [context.url(file.exact_address) for file in showcase.inputs],
        "download": _download_fields(showcase, context),
        "python": context.url(addresses.BROWSER_PYTHON),
        "settings": context.url(addresses.BROWSER_SETTINGS),
        "pickled": _pickle_as_base64(manifest),
    }
    return json.dumps(fields)


def _parameter_fields(showcase: Showcase) -> dict[str, object]:
    """Return, by each parameter's name, where it is assigned and the text before and after its value."""
    fields_by_name: dict[str, object] = {}
    for parameter in showcase.parameters:
        fields_by_name[parameter.name] = {
            "line": parameter.line,
            "block": index_of_block_at(parameter.line, showcase.demo.script.blocks),
            "before": parameter.before_value,
            "after": parameter.after_value.rstrip(),
        }
    return fields_by_name


def _download_fields(showcase: Showcase, context: Context) -> dict[str, str]:
    """Return the URL of a demo's notebook, or the text of its script up to the first block.

    When a reader downloads edited code, the page inserts that code into this notebook or script.
    """
    if showcase.demo.script.is_notebook:
        return {"notebook": context.url(addresses.notebook(showcase.name))}
    return {"scriptStart": published_script(showcase, context, with_blocks=False)}


def _block_fields(block: Block, public_lines: list[str]) -> dict[str, object]:
    """Return the JSON fields from which the page makes a block's editor, and its part of a download.

    `public_lines` has every line of the script, with "" in place of each line that is not published.
    """
    is_editable = block.code_visibility != "removed" and block.runs
    if not is_editable:
        # The block gets no editor, but a download of the edited demo still needs its statements.
        statements = "\n".join(public_lines[number - 1] for number in block.statement_lines)
        return {"title": "", "code": statements.strip("\n"), "hidden": {}, "isEditable": False}
    code, hidden_code_by_placeholder = _with_placeholders_for_hidden_code(block)
    return {"title": block.heading, "code": code, "hidden": hidden_code_by_placeholder, "isEditable": True}


def _with_placeholders_for_hidden_code(block: Block) -> tuple[str, dict[str, str]]:
    """Return a block's code with a placeholder line for each part that the page hides.

    The second result has the hidden parts, keyed by their placeholders.
    """
    all_lines = block.code.split("\n")
    shown_lines = block.shown_code.split("\n")
    differences = SequenceMatcher(a=all_lines, b=shown_lines, autojunk=False).get_opcodes()

    editor_lines: list[str] = []
    hidden_code: dict[str, str] = {}
    for operation, start, end, _shown_start, _shown_end in differences:
        lines = all_lines[start:end]
        is_shown = operation == "equal"
        is_blank = not "".join(lines).strip()
        if is_shown or is_blank:
            editor_lines += lines
        else:
            part_number = len(hidden_code) + 1
            placeholder = HIDDEN_CODE.format(part_number)
            editor_lines.append(placeholder)
            hidden_code[placeholder] = "\n".join(lines)
    return "\n".join(editor_lines), hidden_code


def _manifest(showcase: Showcase) -> Manifest:
    """Return what Python in the browser has to know of a demo, without anything that is not public."""
    demo = showcase.demo
    public_script = replace(demo.script, source=_public_source(showcase))
    # The job needs no inputs or requirements, since the browser goes by `input_paths` and `packages`.
    job = replace(job_for(demo), script=public_script.content, inputs={}, requirements=None)
    return Manifest(
        job=job,
        input_paths=list(demo.inputs),
        blocks=tuple(_public_block(block) for block in public_script.blocks),
        prologue_line_count=public_script.prologue_line_count,
        varies=sorted(str(block_name) for block_name in demo.varies),
        privacy=privacy_of(demo),
        packages=_packages(showcase),
        slots=showcase.slots,
        default_result=_default_run_for_browser(showcase),
    )


def _public_block(block: Block) -> Block:
    """Return a block without its prose (`note`), and without what its tags remove from the page."""
    block = replace(block, note=None)
    if block.code_visibility != "removed":
        return block
    # The code is removed, but the browser needs cell magics such as `%%capture` to run the block.
    block = replace(block, code=block.cell_magics)
    if block.output_visibility == "removed":  # The page has neither the block's code nor its output.
        block = replace(block, name="", heading="", caption="")
    return block


def _public_source(showcase: Showcase) -> str:
    """Return the script with only the statements that the downloads have.

    All other lines are left empty, so that each statement keeps its line number.
    """
    script = showcase.demo.script
    public_line_numbers = set(range(1, script.prologue_line_count + 1))
    for section in showcase.sections:
        if showcase.is_in_downloads(section):
            public_line_numbers.update(section.block.statement_lines)

    lines = []
    for number, line in enumerate(script.source.split("\n"), start=1):
        lines.append(line if number in public_line_numbers else "")
    return "\n".join(lines)


def _default_run_for_browser(showcase: Showcase) -> Result:
    """Return the default run with reduced blocks, and with only the values that some page quotes."""
    result = showcase.result
    uses_on_pages = showcase.slots  # The slots list the values, checks and tables that the pages show.
    quoted_variables = [quotation.variable for quotation in uses_on_pages.quotations]
    reduced_blocks = tuple(_block_result_for_browser(block, uses_on_pages) for block in result.blocks)
    return Result(
        blocks=reduced_blocks,
        values={name: result.values[name] for name in quoted_variables if name in result.values},
        exit_line=result.exit_line,
        exits_before_checks=result.exits_before_checks,
        run_id="",  # The default id is random, and would change the file in each build.
    )


def _block_result_for_browser(block: BlockResult, slots: Slots) -> BlockResult:
    """Return a block's result with its pictures and files emptied.

    A hidden check is dropped, unless an entry refers to it by name.
    """
    outputs = tuple(_without_binary_content(output) for output in block.outputs)
    named_hidden_checks = tuple(check for check in block.hidden_checks if check in slots.checks)
    files = {}
    for path, content in block.files.items():
        # A file that an entry shows as a table stays whole, since a new run's table is compared with it.
        files[path] = content if path in slots.tables else b""
    return BlockResult(outputs, files, block.checks, hidden_checks=named_hidden_checks)


def _without_binary_content(output: Output) -> Output:
    """Return a copy of an output whose binary data and Plotly figure are emptied. Its texts stay."""
    data = dict(output.data)
    for mime_type, content in output.data.items():
        if mime_type == PLOTLY:
            data[mime_type] = "{}"
        elif isinstance(content, bytes):
            data[mime_type] = b""
    return replace(output, data=data)


def _packages(showcase: Showcase) -> DeclaredPackages:
    """Return the packages that a demo's header declares, grouped by where a browser may get them."""
    header = showcase.demo.script.header
    packages = DeclaredPackages(from_pypi={}, from_pyodide=[], wheels=[], unavailable=[])
    if not header:
        return packages

    uv_settings = _uv_settings(header)
    sources = {canonicalize_name(name): source for name, source in uv_settings.get("sources", {}).items()}
    has_other_index = any(_adds_package_index(setting) for setting in uv_settings)
    pins_by_name = {canonicalize_name(Requirement(pin).name): pin for pin in showcase.result.pins}

    for dependency in header.dependencies:
        requirement = Requirement(dependency)
        name = canonicalize_name(requirement.name)
        wheel_path = _local_wheel(sources.get(name))
        if wheel_path in showcase.demo.inputs:
            packages.wheels.append(wheel_path)
        elif name in sources or requirement.url:  # The package comes from a place such as a Git repository.
            packages.unavailable.append(name)
        elif has_other_index:
            # PyPI may have an unrelated package of this name, so the browser may only use Pyodide's build.
            packages.from_pyodide.append(name)
        else:
            packages.from_pypi[name] = pins_by_name.get(name, str(requirement))
    return packages


def _uv_settings(header: Header) -> dict[str, Any]:
    """Return the `[tool.uv]` table of a script's header, which is empty if there is none."""
    tool_tables = tomllib.loads(header.tools).get("tool", {})
    uv_settings: dict[str, Any] = tool_tables.get("uv", {})
    return uv_settings


def _adds_package_index(setting: str) -> bool:
    """Return whether a setting of uv, such as `extra-index-url`, says where else to look for packages."""
    return "index" in setting or setting == "find-links"


def _local_wheel(source: object) -> str:
    """Return the path of the wheel that a value of `[tool.uv.sources]` names, or "" if it names none."""
    if not isinstance(source, dict):
        return ""
    path: str = source.get("path", "")
    return normpath(path) if path.endswith(".whl") else ""


def _pickle_as_base64(manifest: Manifest) -> str:
    """Return a manifest's pickle in base64. Equal manifests give the same text."""
    file = io.BytesIO()
    pickler = pickle.Pickler(file, protocol=4)
    # Pickle normally writes an object that occurs twice as a reference, but an equal copy in full. Fast mode
    # writes both in full.
    pickler.fast = True
    pickler.dump(manifest)
    return base64.b64encode(file.getvalue()).decode()
