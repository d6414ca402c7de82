"""The file that tells the browser about one demo: its code, its inputs, its packages and its built run."""

import base64
import io
import json
import pickle
import tomllib
from dataclasses import replace
from difflib import SequenceMatcher
from posixpath import normpath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from site_gen import addresses
from site_gen.read.demos.block import Block
from site_gen.render.context import Context
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.script import published_script
from site_gen.render.public import privacy_of
from site_gen.render.results.manifest import DeclaredPackages, Manifest
from site_gen.run.job import job_for
from site_gen.run.result import BlockResult, Output, Result
from site_gen.run.worker.protocol import PLOTLY

HIDDEN_CODE = "# … hidden code {} …"  # This line stands in an editor for code that the page leaves out.


def manifest_file(name: str, context: Context) -> str:
    """Return the JSON that tells a page about a demo's blocks and files, and holds the pickled `Manifest`."""
    showcase = context.showcases[name]
    script = showcase.demo.script
    manifest = _manifest(showcase)
    source_lines = _public_source(showcase).split("\n")
    parameters = {}
    for parameter in showcase.parameters:
        parameters[parameter.name] = {
            "line": parameter.line,
            "block": next(n for n, block in enumerate(script.blocks) if parameter.line in block.statements),
            "before": parameter.before,
            "after": parameter.after.rstrip(),
        }
    download = {"notebook": context.url(addresses.notebook(name))}
    if not script.is_notebook:
        download = {"scriptStart": published_script(showcase, context, with_blocks=False)}
    fields = {
        "digest": showcase.code_digest,
        "blocks": [_block_fields(block, source_lines) for block in script.blocks],
        "parameters": parameters,
        "inputs": [context.url(file.exact_address) for file in showcase.inputs],
        "download": download,
        "python": context.url(addresses.BROWSER_PYTHON),
        "settings": context.url(addresses.BROWSER_SETTINGS),
        "pickled": _pickled(manifest),
    }
    return json.dumps(fields)


def _block_fields(block: Block, source_lines: list[str]) -> dict[str, object]:
    """Return the code that a reader edits or downloads of a block, and the hidden lines within it."""
    if block.code_visibility == "removed" or not block.runs:
        statements = "\n".join(source_lines[number - 1] for number in block.statements)
        return {"title": "", "code": statements.strip("\n"), "hidden": {}, "isEditable": False}
    lines = block.code.split("\n")
    editable: list[str] = []
    hidden: dict[str, str] = {}
    shown_lines = block.shown_code.split("\n")
    for change, start, end, _, _ in SequenceMatcher(None, lines, shown_lines, autojunk=False).get_opcodes():
        if change != "equal" and "".join(lines[start:end]).strip():
            editable.append(HIDDEN_CODE.format(len(hidden) + 1))
            hidden[editable[-1]] = "\n".join(lines[start:end])
        else:
            editable += lines[start:end]
    return {"title": block.heading, "code": "\n".join(editable), "hidden": hidden, "isEditable": True}


def _manifest(showcase: Showcase) -> Manifest:
    demo = showcase.demo
    script = replace(demo.script, source=_public_source(showcase))
    job = replace(job_for(demo), script=script.content, inputs={}, requirements=None)
    blocks = []
    for block in script.blocks:
        is_removed = block.code_visibility == "removed"
        public = replace(block, note=None, code=block.cell_magics if is_removed else block.code)
        if is_removed and block.output_visibility == "removed":
            public = replace(public, name="", heading="", caption="")
        blocks.append(public)
    return Manifest(
        job=job,
        input_paths=list(demo.inputs),
        blocks=tuple(blocks),
        prologue=script.prologue,
        varies=sorted(map(str, demo.varies)),
        privacy=privacy_of(demo),
        packages=_packages(showcase),
        slots=showcase.slots,
        built=_built_run(showcase),
    )


def _public_source(showcase: Showcase) -> str:
    """Return the script with only the statements that the downloads have, each in its own line."""
    script = showcase.demo.script
    kept = set(range(1, script.prologue + 1))
    for section in filter(showcase.is_in_downloads, showcase.sections):
        kept.update(section.block.statements)
    lines = enumerate(script.source.split("\n"), start=1)
    return "\n".join(line if number in kept else "" for number, line in lines)


def _built_run(showcase: Showcase) -> Result:
    """Return the default run with only its public values and checks, and without its files' content."""
    result, slots = showcase.result, showcase.slots
    blocks = []
    for block in result.blocks:
        outputs = tuple(map(_without_content, block.outputs))
        cited = tuple(check for check in block.hidden_checks if check in slots.checks)
        # The cells of an entry's table are marked where they differ from the built ones.
        files = {path: content if path in slots.tables else b"" for path, content in block.files.items()}
        blocks.append(BlockResult(outputs, files, block.checks, hidden_checks=cited))
    variables = [quotation.variable for quotation in slots.quotations]
    return Result(
        blocks=tuple(blocks),
        values={name: result.values[name] for name in variables if name in result.values},
        exit_line=result.exit_line,
        exits_before_checks=result.exits_before_checks,
        run_id="",
    )


def _without_content(output: Output) -> Output:
    data = {kind: b"" if isinstance(content, bytes) else content for kind, content in output.data.items()}
    if PLOTLY in data:
        data[PLOTLY] = "{}"
    return replace(output, data=data)


def _packages(showcase: Showcase) -> DeclaredPackages:
    """Return the packages that a demo declares. PyPI is asked only if the build had no other index."""
    header = showcase.demo.script.header
    packages = DeclaredPackages(from_pypi={}, from_pyodide=[], wheels=[], unavailable=[])
    if not header:
        return packages
    uv_settings = tomllib.loads(header.tools).get("tool", {}).get("uv", {})
    sources = {canonicalize_name(name): source for name, source in uv_settings.get("sources", {}).items()}
    has_other_index = any("index" in setting or setting == "find-links" for setting in uv_settings)
    pins = {canonicalize_name(Requirement(pin).name): pin for pin in showcase.result.pins}
    for requirement in map(Requirement, header.dependencies):
        name = canonicalize_name(requirement.name)
        wheel = _local_wheel(sources.get(name))
        if wheel in showcase.demo.inputs:
            packages.wheels.append(wheel)
        elif name in sources or requirement.url:
            packages.unavailable.append(name)
        elif has_other_index:
            packages.from_pyodide.append(name)
        else:
            packages.from_pypi[name] = pins.get(name, str(requirement))
    return packages


def _local_wheel(source: object) -> str:
    """Return the path of the wheel that a table of `[tool.uv.sources]` names, or ""."""
    path = source.get("path", "") if isinstance(source, dict) else ""
    return normpath(path) if path.endswith(".whl") else ""


def _pickled(manifest: Manifest) -> str:
    file = io.BytesIO()
    pickler = pickle.Pickler(file, protocol=4)
    pickler.fast = True  # Otherwise the bytes would depend on which equal values are one and the same object.
    pickler.dump(manifest)
    return base64.b64encode(file.getvalue()).decode()
