"""Runs a published script or notebook as a reader would: in a new environment and an empty folder."""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import check_output

from packaging.requirements import Requirement
from uv import find_uv_bin

from site_gen.read.model import Demo
from site_gen.run.environments import python_request
from site_gen.run.job import Result
from site_gen.run.launchers import without_passwords
from site_gen.run.programs import complaint, run_programs

EXECUTED = ".executed.ipynb"
# How uv reaches an index. A demo runs beside it, so nothing else of the builder's goes along.
UV_SETTINGS = ["UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS"]
UV_SETTINGS += ["UV_NATIVE_TLS", "UV_SYSTEM_CERTS", "UV_OFFLINE", "UV_HTTP_TIMEOUT", "UV_CONFIG_FILE"]


@dataclass(frozen=True)
class Attempt:
    outputs: dict[int, str] | str  # by block, where the kind of download tells them apart
    files: dict[str, bytes]
    error: str | None
    has_two_streams: bool = False  # Jupyter does not keep the order between them


def try_script(demo: Demo, page: Result, url: str, beside: dict[str, bytes]) -> Attempt:
    """`beside` is what the reader has downloaded into the folder."""
    command = [find_uv_bin(), "run", "--quiet", "--python", python_request(page.python_specifier), url]
    ran = _run(demo, [command], beside, hash_seed=1)
    return Attempt(ran.blocks[0].output, ran.blocks[0].files, complaint(ran))


def try_notebook(demo: Demo, page: Result, notebook: bytes, beside: dict[str, bytes]) -> Attempt:
    """Jupyter alone is installed. Where it needs one of the demo's packages, it gets the demo's version."""
    uv, python = [find_uv_bin(), "--quiet"], python_request(page.python_specifier)
    constraints = "\n".join(f"{pin.name}{pin.specifier}" for pin in map(Requirement, page.pins))
    commands = [
        [*uv, "venv", "--no-project", "--python", python, "../jupyter"],
        ["mv", ".constraints", "../pins.txt"],
        [*uv, "pip", "install", "--python", "../jupyter", "-c", "../pins.txt", "nbclient", "ipykernel"],
        ["../jupyter/bin/jupyter-execute", "--allow-errors", "--inplace", EXECUTED],
    ]
    ran = _run(
        demo, commands, beside | {EXECUTED: notebook, ".constraints": constraints.encode()}, hash_seed=2
    )
    files = ran.blocks[0].files
    if ran.failure or EXECUTED not in files:
        return Attempt({}, files, complaint(ran) or "Jupyter did not run it")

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


def _run(demo: Demo, commands: list[list[str]], beside: dict[str, bytes], hash_seed: int) -> Result:
    variables = _uv_variables() | {
        "PATH": os.pathsep.join([str(Path(find_uv_bin()).parent), *os.get_exec_path()]),
        "PYTHONHASHSEED": str(hash_seed),  # not the page's, so that the order of a set shows
        "no_proxy": ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])),
    }
    return run_programs(commands, variables, beside, demo.limits)


@cache
def _uv_variables() -> dict[str, str]:
    """The reader has a new home, but uses the builder's downloads and settings."""
    asked = {"UV_CACHE_DIR": "cache", "UV_PYTHON_INSTALL_DIR": "python"}
    found = {
        name: check_output([find_uv_bin(), what, "dir"], text=True).strip() for name, what in asked.items()
    }
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "uv/uv.toml")
    return (
        found
        | ({"UV_CONFIG_FILE": str(settings)} if settings.is_file() else {})
        | without_passwords(UV_SETTINGS)
    )
