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
NOTEBOOK_FILE = ".executed.ipynb"
# The two replays err on opposite sides, so one of them gives another date, and another first file.
SCRIPT_VARIATION = Variation(hash_seed=1, time_zone="EAST-14", listing_order="ascending")
NOTEBOOK_VARIATION = Variation(hash_seed=2, time_zone="WEST+12", listing_order="descending")
VARIATIONS = (SCRIPT_VARIATION, NOTEBOOK_VARIATION)
NO_REQUIREMENTS = Requirements(python="", dependencies=(), tools="")
# A replay may write this many times the demo's limit on files, and some megabytes more.
FILES_LIMIT_FACTOR = 4
EXTRA_FILES_MB = 50
READER_FOLDER = "reader"  # This stands for the new folder in which a reader saves a download.
VALUES_MIME_TYPE = "application/x-quotable-values"
DISPLAY_VALUES_CODE = f"""{Path(WORKER, "recording/values.py").read_text()}
import json, IPython.display
values = dict([*quotable_values(variables), *quotable_items(variables, items)])
IPython.display.publish_display_data({{{VALUES_MIME_TYPE!r}: json.dumps(values)}})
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


def _failed_replay(error: str, block: int | None = None) -> Replay:
    """Return a replay that has nothing but an error, and the index of its block if that is known."""
    return Replay(printed="", files={}, values={}, error=error, failed_block=block)


def replay_script(
    demo: Demo,
    page_result: Result,
    script: bytes,
    other_files: dict[str, bytes],
    host: Host,
    variation: Variation,
) -> Replay:
    """Run a downloaded script, and return what it produced.

    `other_files` is what else the reader has downloaded into the folder. `variation` sets the hash seed, the
    time zone and the order of files.
    """
    try:
        header = parse_script(f"{demo.name}.py", script, "script").header
    except Problems as parse_error:
        return _failed_replay(str(parse_error.problems[0]))
    requirements = Requirements.of(header, other_files) if header else NO_REQUIREMENTS

    job = _replay_job(demo, script, other_files, requirements, variation)
    # The build imports modules such as NumPy before a demo starts. The replay preloads none, and so it also
    # checks that preloading changes no result.
    job = replace(job, preload=())
    # The download of a demo that plain Python cannot run starts an IPython shell, so its job needs IPython.
    job = replace(job, uses_ipython=demo.script.needs_ipython)
    result = _run(job, host)

    error = _failure_message(result, expected_failure=page_result.failure)
    if error:
        return _failed_replay(error)
    if page_result.failure and not result.failure:
        return _failed_replay(f"unlike the page, it does not end in {page_result.failure.summary}")
    values = {name: recorded_value.value for name, recorded_value in result.values.items()}
    whole_script = result.blocks[0]  # A replay runs as one block.
    return Replay(whole_script.printed, _written_files(demo, result), values, script_result=result)


def replay_notebook(
    demo: Demo, page_result: Result, notebook: bytes, other_files: dict[str, bytes], host: Host
) -> Replay:
    """Run a downloaded notebook in Jupyter, with `other_files` in its folder, and return what it produced.

    It runs with the Python and the packages of `page_result`.
    """
    inputs = other_files | {NOTEBOOK_FILE: _with_values_cell(notebook, demo)}
    original_job = job_for(demo)
    requirements = _notebook_requirements(original_job, page_result)

    # The job has no script, since Jupyter executes the notebook file and writes it back with its outputs.
    job = _replay_job(
        demo, script=b"", other_files=inputs, requirements=requirements, variation=NOTEBOOK_VARIATION
    )
    job = replace(job, jupyter_input=NOTEBOOK_FILE, preload=(*JUPYTER, *preload_for(original_job)))
    result = _run(job, host)

    whole_run = result.blocks[0]  # A replay runs as one block.
    executed_notebook = whole_run.files.get(NOTEBOOK_FILE)
    if result.failure or executed_notebook is None:
        return _failed_replay(_failure_message(result) or "Jupyter did not run it")
    cells = json.loads(executed_notebook)["cells"]
    code_cells = [cell for cell in cells if cell["cell_type"] == "code"]
    return _replay_of_cells(code_cells, demo, _written_files(demo, result))


def _notebook_requirements(original_job: Job, page_result: Result) -> Requirements:
    """Return a job's requirements with the Python and the packages of the page's run, and with Jupyter."""
    original_requirements = original_job.requirements or NO_REQUIREMENTS
    dependencies = (*page_result.pins, *JUPYTER_PACKAGES)
    return replace(original_requirements, python=page_result.python_specifier, dependencies=dependencies)


def _with_values_cell(notebook: bytes, demo: Demo) -> bytes:
    """Return a notebook with an added last cell, which displays the values that prose can quote."""
    values_cell: dict[str, object] = {
        "cell_type": "code",
        "id": "values",
        "metadata": {},
        "source": _values_cell_code(demo),
        "outputs": [],
        "execution_count": None,
    }
    document = json.loads(notebook)
    document["cells"].append(values_cell)
    return json.dumps(document).encode()


def _values_cell_code(demo: Demo) -> str:
    """Return the code of a cell that displays a notebook's values.

    The demo may have given a name such as `exec` or `list` another meaning. So the cell takes its functions
    from the module `builtins`, and runs `DISPLAY_VALUES_CODE` in a namespace of its own.
    """
    item_paths = {item: item_path(item) for item in demo.items}  # An item is an expression such as `w[0]`.
    # `DISPLAY_VALUES_CODE` expects the names `variables` and `items` in its namespace.
    namespace_code = f'{{"variables": _builtins.globals(), "items": {item_paths!r}}}'
    exec_call = f"_builtins.exec({DISPLAY_VALUES_CODE!r}, {namespace_code})"
    return f"import builtins as _builtins\n{exec_call}\n"


def _replay_of_cells(cells: list[Any], demo: Demo, files: dict[str, bytes]) -> Replay:
    """Return what the executed code cells of a notebook printed, displayed and reported as values."""
    printed_by_block: dict[int, str] = {}
    displays_by_block: dict[int, list[Bundle]] = {}
    all_outputs = []
    for cell in cells:
        block_index = cell["metadata"].get("site_gen_block")  # A cell that is no block of the demo has None.
        error = _unexpected_error_in(cell)
        if error:
            return _failed_replay(error, block_index)
        all_outputs += cell["outputs"]
        if block_index is not None:
            printed_by_block[block_index] = _printed_text_in(cell["outputs"])
            displays_by_block[block_index] = list(_bundles_in(cell["outputs"], demo))

    values = _values_in(all_outputs)
    # Jupyter does not keep the order between stdout and stderr. Any output on stderr may thus be out of
    # place, and `has_two_streams` tells the comparison with the page to allow for that.
    has_stderr = any(output.get("name") == "stderr" for output in all_outputs)
    return Replay(printed_by_block, files, values, has_two_streams=has_stderr, displays=displays_by_block)


def _printed_text_in(outputs: list[Any]) -> str:
    """Return all the text that was printed among a cell's outputs."""
    # A notebook stores an output's text as one string or as a list of lines.
    texts = ["".join(output.get("text", "")) for output in outputs]
    return "".join(texts)


def _values_in(outputs: list[Any]) -> dict[str, Quotable]:
    """Return the values that our added last cell has displayed among a notebook's outputs, keyed by name."""
    for output in reversed(outputs):
        forms = output.get("data", {})
        if VALUES_MIME_TYPE in forms:
            return _parse_values(forms[VALUES_MIME_TYPE])
    return {}


def _unexpected_error_in(cell: Any) -> str | None:
    """Return the error that an executed cell raised, or None if it raised none or is tagged to raise one."""
    if "raises-exception" in cell["metadata"].get("tags", ()):
        return None
    for output in cell["outputs"]:
        if "ename" in output:  # Jupyter stores an exception's name and message as `ename` and `evalue`.
            return f"{output['ename']}: {output['evalue']}"
    return None


def _parse_values(values_json: str) -> dict[str, Quotable]:
    """Return the values that the added last cell has displayed as JSON, keyed by name."""
    values = {}
    for name, (kind, text) in json.loads(values_json).items():
        values[name] = Value.read(kind, text).value
    return values


def _bundles_in(outputs: list[Any], demo: Demo) -> Iterator[Bundle]:
    """Yield the displays among a cell's outputs that the page shows too."""
    for output in outputs:
        # In the style `script`, the page does not show the value of a block's last expression.
        is_last_expression = output["output_type"] == "execute_result"
        if is_last_expression and not demo.script.is_notebook:
            continue
        if "data" in output:  # Printed text and errors have no data.
            forms = output["data"]
            yield {mime_type: _decode_output(mime_type, form) for mime_type, form in forms.items()}


def _replay_job(
    demo: Demo, script: bytes, other_files: dict[str, bytes], requirements: Requirements, variation: Variation
) -> Job:
    """Return a job that runs a script as one block, under the demo's policy and with raised limits."""
    raised_limits = replace(
        demo.limits,
        # Jupyter needs time and memory of its own.
        timeout=demo.limits.timeout + 60,
        memory_gib=demo.limits.memory_gib + 1,
        # The inputs that a download fetches count as written files.
        files_mb=demo.limits.files_mb * FILES_LIMIT_FACTOR + EXTRA_FILES_MB,
    )
    return Job(
        name=demo.name,
        path=f"{READER_FOLDER}/{demo.name}.py",
        script=script,
        inputs=other_files,
        block_lines=(1,),  # The only block starts at line 1.
        requirements=requirements,
        limits=raised_limits,
        policy=demo.policy,
        variation=variation,
        # With this flag, what the script passes to `display` is recorded apart from its printed text.
        is_notebook=demo.script.is_notebook,
        items=demo.items,
    )


def _run(job: Job, host: Host) -> Result:
    """Return the result of a job, which is a failure if its packages cannot be installed."""
    try:
        result = run_unless_current(job, host, cached_hashes=None, control=None)
    except UvError as error:
        failure = Failure(block=0, summary=str(error))
        return Result(blocks=(BlockResult(),), failure=failure)
    assert result  # Without `cached_hashes` to match or a `control` to stop it, the job always runs.
    return result


def _failure_message(result: Result, expected_failure: Failure | None = None) -> str | None:
    """Return why a replay failed, with its last lines of output, or None if it passed or failed as expected.

    A failure is expected where the page shows one too, at some value of a parameter.
    """
    if not result.failure:
        return None
    if expected_failure and result.failure.summary == expected_failure.summary:
        return None
    whole_script = result.blocks[0]  # A replay runs as one block.
    return "\n".join([result.failure.summary, *last_lines(whole_script.printed)])


def _decode_output(mime_type: str, stored_data: Any) -> str | bytes:
    """Return one form of a notebook's output: a picture as its bytes, and any other data as text."""
    # A notebook stores JSON as it is, and anything else as one string or as a list of lines.
    if mime_type.endswith("json"):
        text = json.dumps(stored_data)
    else:
        text = "".join(stored_data)

    if mime_type == "image/svg+xml":
        return text.encode()
    if mime_type.startswith("image/"):
        return base64.b64decode(text)
    return text


def _written_files(demo: Demo, result: Result) -> dict[str, bytes]:
    """Return the files that a replay wrote, keyed by their paths from the script's folder."""
    whole_script = result.blocks[0]  # A replay runs as one block.
    folder_prefix = f"{demo.download_folder}/"
    return {path.removeprefix(folder_prefix): content for path, content in whole_script.files.items()}
