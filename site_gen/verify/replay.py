"""Runs a published script or notebook as a reader would: in a new folder, with the packages that it pins."""

import base64
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from site_gen.items import item_path
from site_gen.problems import Problems, last_lines
from site_gen.read.demos.script import parse_script
from site_gen.read.model import Demo
from site_gen.run.environment.virtualenvs import UvError
from site_gen.run.job import Job, Requirements, job_for
from site_gen.run.process.fork_servers import JUPYTER, WORKER
from site_gen.run.process.preload import preload_for
from site_gen.run.process.run_job import Host, run_unless_current
from site_gen.run.result import BlockResult, Failure, Quotable, Result, Value
from site_gen.run.variation import Variation
from site_gen.run.worker.protocol import Bundle

JUPYTER_PACKAGES = ("ipykernel", "nbclient")
EXECUTED = ".executed.ipynb"
# The two replays err on opposite sides, so one of them gives another date, and another first file.
VARIATIONS = (Variation(1, "EAST-14", "ascending"), Variation(2, "WEST+12", "descending"))
VALUES_TYPE = "application/x-quotable-values"
DISPLAY_VALUES = f"""{Path(WORKER, "recording/values.py").read_text()}
import json, IPython.display
values = dict([*quotable_values(variables), *quotable_items(variables, items)])
IPython.display.publish_display_data({{{VALUES_TYPE!r}: json.dumps(values)}})
"""


@dataclass(frozen=True)
class Replay:
    """What a downloaded script or notebook produced when it was run."""

    printed: dict[int, str] | str  # A notebook's output keyed by block index, or a script's whole output.
    files: dict[str, bytes]
    values: dict[str, Quotable]
    error: str | None = None
    failed_block: int | None = None  # A notebook tells in which block the error arose.
    # Whether there is stderr, whose order relative to stdout Jupyter does not keep.
    has_two_streams: bool = False
    displays: dict[int, list[Bundle]] | None = None  # What a notebook displayed, keyed by block index.
    script_result: Result | None = None  # A script is run as one block.


def replay_script(
    demo: Demo, page: Result, script: bytes, beside: dict[str, bytes], host: Host, variation: Variation
) -> Replay:
    """Run a downloaded script. `beside` is what else the reader has downloaded into the folder."""
    try:
        header = parse_script(f"{demo.name}.py", script, "script").header
    except Problems as found:
        return Replay("", {}, {}, error=str(found.problems[0]))
    requirements = Requirements.of(header, beside) if header else Requirements("", (), "")
    # Nothing is imported in advance, so this run also checks that the build's forks change no result.
    job = replace(_job(demo, script, beside, requirements, variation), preload=())
    ran = _run(replace(job, uses_ipython=demo.script.needs_ipython), host)
    if error := _error_of(ran, expected=page.failure):
        return Replay("", {}, {}, error=error)
    if page.failure and not ran.failure:
        return Replay("", {}, {}, error=f"unlike the page, it does not end in {page.failure.summary}")
    values = {name: recorded.value for name, recorded in ran.values.items()}
    return Replay(ran.blocks[0].printed, _files(demo, ran), values, script_result=ran)


def replay_notebook(
    demo: Demo, page: Result, notebook: bytes, beside: dict[str, bytes], host: Host
) -> Replay:
    """Run a downloaded notebook in Jupyter, with the files `beside` in its folder, and return the replay.

    `page` is the build's result, whose Python and packages are used. An added last cell reports the values.
    """
    document = json.loads(notebook)
    last_cell = {"cell_type": "code", "id": "values", "metadata": {}, "source": _last_cell(demo)}
    document["cells"].append(last_cell | {"outputs": [], "execution_count": None})
    original_job = job_for(demo)
    declared = original_job.requirements or Requirements("", (), "")
    requirements = replace(
        declared, python=page.python_specifier, dependencies=(*page.pins, *JUPYTER_PACKAGES)
    )
    inputs = beside | {EXECUTED: json.dumps(document).encode()}
    job = _job(demo, b"", inputs, requirements, VARIATIONS[1])
    preload = (*JUPYTER, *preload_for(original_job))
    ran = _run(replace(job, jupyter_input=EXECUTED, preload=preload), host)
    executed = ran.blocks[0].files.get(EXECUTED)
    if ran.failure or executed is None:
        return Replay({}, {}, {}, error=_error_of(ran) or "Jupyter did not run it")
    code_cells = [cell for cell in json.loads(executed)["cells"] if cell["cell_type"] == "code"]
    return _replay_of_cells(code_cells, demo, _files(demo, ran))


def _last_cell(demo: Demo) -> str:
    """Return the code of a cell that displays a notebook's values.

    The demo may have given any built-in name another meaning, so the cell uses none of them, and runs its
    code in a namespace of its own.
    """
    items = {typed: item_path(typed) for typed in demo.items}
    namespace = f'{{"variables": _builtins.globals(), "items": {items!r}}}'
    return f"import builtins as _builtins\n_builtins.exec({DISPLAY_VALUES!r}, {namespace})\n"


def _replay_of_cells(cells: list[Any], demo: Demo, files: dict[str, bytes]) -> Replay:
    """Return what the executed code cells of a notebook printed, displayed and reported as values."""
    printed: dict[int, str] = {}
    displays: dict[int, list[Bundle]] = {}
    values: dict[str, Quotable] = {}
    has_two_streams = False
    for cell in cells:
        block = cell["metadata"].get("site_gen_block")  # A cell that is no block of the demo has None.
        may_raise = "raises-exception" in cell["metadata"].get("tags", ())
        for output in cell["outputs"]:
            is_error = "ename" in output
            if is_error and not may_raise:
                error = f"{output['ename']}: {output['evalue']}"
                return Replay({}, {}, {}, error=error, failed_block=block)
            if output.get("name") == "stderr":
                has_two_streams = True
            if VALUES_TYPE in output.get("data", {}):
                recorded = json.loads(output["data"][VALUES_TYPE])
                values = {name: Value.read(kind, text).value for name, (kind, text) in recorded.items()}
        if block is not None:
            # A notebook stores an output's text as one string or as a list of lines.
            texts = ["".join(output.get("text", "")) for output in cell["outputs"]]
            printed[block] = "".join(texts)
            displays[block] = list(_bundles_in(cell["outputs"], demo))
    return Replay(printed, files, values, has_two_streams=has_two_streams, displays=displays)


def _bundles_in(outputs: list[Any], demo: Demo) -> Iterator[Bundle]:
    """Yield the displays among a cell's outputs that the page shows too."""
    for output in outputs:
        # In the style `script`, the page does not show the value of a block's last expression.
        if output["output_type"] == "execute_result" and not demo.script.is_notebook:
            continue
        if "data" in output:
            yield {mime_type: _decoded(mime_type, data) for mime_type, data in output["data"].items()}


def _job(
    demo: Demo, script: bytes, beside: dict[str, bytes], requirements: Requirements, variation: Variation
) -> Job:
    """Return a job that runs a script as one block, under the demo's policy and with raised limits."""
    limits = demo.limits
    # The download's inputs count as written files, and Jupyter needs time and memory of its own.
    roomy = replace(
        limits,
        timeout=limits.timeout + 60,
        memory_gib=limits.memory_gib + 1,
        files_mb=limits.files_mb * 4 + 50,
    )
    return Job(
        name=demo.name,
        path=f"reader/{demo.name}.py",
        script=script,
        inputs=beside,
        block_lines=(1,),
        requirements=requirements,
        limits=roomy,
        policy=demo.policy,
        variation=variation,
        is_notebook=demo.script.is_notebook,  # What a notebook displays is not taken as printed.
        items=demo.items,
    )


def _run(job: Job, host: Host) -> Result:
    """Return the result of a job, which is a failure if its packages cannot be installed."""
    try:
        ran = run_unless_current(job, host, cached_hashes=None, control=None)
    except UvError as error:
        return Result((BlockResult(),), failure=Failure(0, str(error)))
    assert ran  # A job that has no cached result and cannot be stopped always runs.
    return ran


def _error_of(ran: Result, expected: Failure | None = None) -> str | None:
    """Return why a replay failed, unless it failed as the page does at that value of a parameter."""
    if not ran.failure:
        return None
    if expected and ran.failure.summary == expected.summary:
        return None
    return "\n".join([ran.failure.summary, *last_lines(ran.blocks[0].printed)])


def _decoded(mime_type: str, stored: Any) -> str | bytes:
    """Return a picture of a notebook as its bytes, and any other data as text."""
    data = json.dumps(stored) if mime_type.endswith("json") else "".join(stored)
    if not mime_type.startswith("image/"):
        return data
    return data.encode() if mime_type == "image/svg+xml" else base64.b64decode(data)


def _files(demo: Demo, ran: Result) -> dict[str, bytes]:
    """Return the files that a replay wrote, keyed by their paths from the script's folder."""
    return {path.removeprefix(f"{demo.download_folder}/"): data for path, data in ran.blocks[0].files.items()}
