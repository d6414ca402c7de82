"""Runs a published script or notebook as a reader would: in a new environment and an empty folder."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.requirements import Requirement
from uv import find_uv_bin

from site_gen.read.model import Demo
from site_gen.run.environments import python_request
from site_gen.run.execute import run_job
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Job, Result

INSTALL_SECONDS = 600
EXECUTED = ".executed.ipynb"
# A reader's uv finds its cache, its Pythons and its index through these.
UV_SETTINGS = ("HOME", "UV_", "XDG_", "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")

# The commands run as a job, which gives them a fresh folder, limits, and an end to all their processes.
DRIVER = """
import os, subprocess, sys
os.remove(__file__)
for command in {commands!r}:
    if status := subprocess.call(command, env=os.environ | {variables!r}):
        sys.exit(status)
"""


@dataclass(frozen=True)
class Attempt:
    outputs: dict[int, str] | str  # by block, where the kind of download tells them apart
    files: dict[str, bytes]
    error: str | None
    has_two_streams: bool = False  # Jupyter does not keep the order between them


def try_script(demo: Demo, page: Result, url: str, beside: dict[str, bytes]) -> Attempt:
    """`beside` is what the reader has downloaded into the folder."""
    ran = _run(demo, [[find_uv_bin(), "run", "--quiet", "--python", _python(page), url]], beside, hash_seed=1)
    return Attempt(ran.blocks[0].output, ran.blocks[0].files, _error(ran))


def try_notebook(demo: Demo, page: Result, notebook: bytes, beside: dict[str, bytes]) -> Attempt:
    """Jupyter alone is installed. Where it needs one of the demo's packages, it gets the demo's version."""
    uv, pins = find_uv_bin(), map(Requirement, page.pins)
    constraints = "\n".join(f"{pin.name}{pin.specifier}" for pin in pins)
    commands = [
        [uv, "venv", "--quiet", "--no-project", "--python", _python(page), "../jupyter"],
        ["mv", ".constraints", "../constraints.txt"],
        [
            uv,
            "pip",
            "install",
            "--quiet",
            "--python",
            "../jupyter",
            "-c",
            "../constraints.txt",
            "nbclient",
            "ipykernel",
        ],
        ["../jupyter/bin/jupyter-execute", "--allow-errors", "--inplace", EXECUTED],
    ]
    ran = _run(
        demo, commands, beside | {EXECUTED: notebook, ".constraints": constraints.encode()}, hash_seed=2
    )
    files = ran.blocks[0].files
    if ran.failure or EXECUTED not in files:
        return Attempt({}, files, _error(ran) or "Jupyter did not run it")

    cells = [cell for cell in json.loads(files.pop(EXECUTED))["cells"] if cell["cell_type"] == "code"]
    everything = [output for cell in cells for output in cell["outputs"]]
    errors = (f"{output['ename']}: {output['evalue']}" for output in everything if "ename" in output)
    outputs = {
        cell["metadata"]["site_gen_block"]: "".join(
            "".join(output.get("text", "")) for output in cell["outputs"]
        )
        for cell in cells
        if "site_gen_block" in cell["metadata"]
    }
    return Attempt(outputs, files, next(errors, None), any(out.get("name") == "stderr" for out in everything))


def _python(page: Result) -> str:
    return python_request("=={}.{}.*".format(*page.python.split(".")))


def _run(demo: Demo, commands: list[list[str]], beside: dict[str, bytes], hash_seed: int) -> Result:
    variables = {name: value for name, value in os.environ.items() if name.startswith(UV_SETTINGS)}
    variables |= {
        "PATH": os.pathsep.join([str(Path(find_uv_bin()).parent), *os.get_exec_path()]),
        "PYTHONHASHSEED": str(hash_seed),  # not the page's, so that the order of a set shows
        "no_proxy": ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])),
        **dict.fromkeys(["IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], "../home"),
    }
    driver = DRIVER.format(commands=commands, variables=variables).encode()
    limits = replace(
        demo.limits,
        timeout=demo.limits.timeout + INSTALL_SECONDS,
        memory_gib=demo.limits.memory_gib + 1,
        files_mb=float("inf"),  # the environment lies in the job's folder
    )
    return run_job(
        Job(".driver.py", driver, beside, (1,), None, limits), Interpreter.of_builder(), preload=()
    )


def _error(ran: Result) -> str | None:
    last_lines = ran.blocks[0].output.strip().splitlines()[-12:]
    return "\n".join([ran.failure.summary, *(f"| {line}" for line in last_lines)]) if ran.failure else None
