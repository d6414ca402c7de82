"""The environments that uv makes for scripts with their own header."""

import json
import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version
from uv import find_uv_bin

from site_gen.cache import DiskCache, hash_of
from site_gen.locks import file_lock
from site_gen.problems import SiteGenError, last_lines
from site_gen.read.demos.header import header_text, with_sources_moved
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.job import Requirements

OLDEST_PYTHON = "3.10"  # The code in `worker/` runs in the demo's Python, and needs this one.
NAME_LENGTH = 16  # An environment's folder is named by this many digits of a hash.
# This script prints the arguments of `Interpreter.at` that follow the executable.
DESCRIBE_PYTHON_SCRIPT = """
import json, os, platform, site, sys
library, prefixes = os.path.dirname(os.__file__), [sys.prefix, sys.base_prefix]
print(json.dumps([platform.python_version(), library, prefixes, site.getsitepackages()]))
"""


class UvError(SiteGenError):
    """The environment that a script's header asks for could not be created."""


@lru_cache(maxsize=64)
def interpreter_for(requirements: Requirements, folder: Path, build_id: str) -> Interpreter:
    """Return the interpreter of a virtual environment in `folder` that meets the requirements.

    The environment is created if it is missing or damaged, and equal requirements share one. `build_id` is
    only part of the `lru_cache` key, so that each build checks for damage once.
    """
    name = _environment_name(requirements)
    virtualenv = folder / name

    # The description of an environment's Python is cached, with a hash of its files as the version. A missing
    # or damaged environment has another hash, so the cache then returns nothing.
    cache = DiskCache(folder)
    description_key = f"{name}.made"
    with file_lock(folder / f"{name}.lock"):
        description = cache.get(description_key, version=_hash_of_file_sizes(virtualenv))
        if not description:
            _create_virtualenv(requirements, virtualenv)
            description = _describe_python(virtualenv)
            cache.set(description_key, description, version=_hash_of_file_sizes(virtualenv))

    executable = str(virtualenv / "bin/python")
    python_version, standard_library, prefixes, package_folders = description
    return Interpreter.at(executable, python_version, standard_library, prefixes, package_folders)


def _environment_name(requirements: Requirements) -> str:
    """Return the name of the folder for the environment that meets these requirements, which is a hash."""
    # `hash_of` sees only `repr(requirements)`, which omits the field `files`. So each file is passed
    # separately.
    paths_and_contents = chain.from_iterable(requirements.files)
    requirements_hash = hash_of(requirements, sys.version, DESCRIBE_PYTHON_SCRIPT, *paths_and_contents)
    return requirements_hash[:NAME_LENGTH]


def virtualenv_config_files(folder: Path) -> list[Path]:
    """Return the pyvenv.cfg of each environment in a folder.

    Watching that file is enough to notice that its environment was deleted or made again.
    """
    # Beside each finished environment NAME lies a file NAME.made.
    virtualenvs = [file.with_suffix("") for file in folder.glob("*.made")]
    return sorted(virtualenv / "pyvenv.cfg" for virtualenv in virtualenvs)


def _create_virtualenv(requirements: Requirements, virtualenv: Path) -> None:
    """Have uv create a virtual environment in the folder `virtualenv`. Raise `UvError` if it cannot."""
    shutil.rmtree(virtualenv, ignore_errors=True)
    script = _write_header_script(requirements, virtualenv)

    # The builder's own Python is used wherever it is allowed, so that none has to be downloaded.
    allows_own_python = platform.python_version() in SpecifierSet(requirements.python)
    python = sys.executable if allows_own_python else requirements.python
    options = [
        "--quiet",
        "--active",  # uv then fills the folder that VIRTUAL_ENV names.
        "--compile-bytecode",
        "--link-mode=copy",  # An edit of a linked file would reach uv's own cache.
        "--upgrade",  # uv would otherwise trust the list of versions that it has cached.
    ]
    command = [find_uv_bin(), "sync", "--script", str(script), "--python", python, *options]
    # uv gets the builder's variables, which may have the URL or the password of a private index.
    variables = os.environ | {"VIRTUAL_ENV": str(virtualenv)}

    process = subprocess.run(command, cwd=virtualenv.parent, env=variables, capture_output=True, text=True)
    if process.returncode != 0:
        heading = "uv cannot install what this header asks for:"
        raise UvError("\n".join([heading, *last_lines(process.stderr)]))


def _write_header_script(requirements: Requirements, virtualenv: Path) -> Path:
    """Write the script from whose header uv reads these requirements, and return its path.

    The script lies beside the environment. Local packages are copied there too, and the header points to the
    copies, so that uv does not build them in the dictionary's own folder.
    """
    copies_folder = virtualenv.with_suffix(".sources")

    def path_of_copy(path: str) -> Path:
        """Return where a path is copied to. "../lib" becomes "above/lib", to stay inside `copies_folder`."""
        return copies_folder / path.replace("../", "above/")

    def source_of_copy(path: str) -> dict[str, str]:
        """Return the value for the header's [tool.uv.sources] that points to a package's copy."""
        return {"path": str(path_of_copy(path))}

    for path, content in requirements.files:
        copy = path_of_copy(path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)

    tools = with_sources_moved(requirements.tools, source_of_copy)
    script = virtualenv.with_suffix(".py")
    script.write_text(header_text(requirements.python, requirements.dependencies, tools), encoding="utf-8")
    return script


def _describe_python(virtualenv: Path) -> list[Any]:
    """Return what `DESCRIBE_PYTHON_SCRIPT` prints in an environment. Raise `UvError` for too old a Python."""
    command = [str(virtualenv / "bin/python"), "-I", "-c", DESCRIBE_PYTHON_SCRIPT]
    # With -I and no variables, none of the builder's settings can affect what Python reports.
    description: list[Any] = json.loads(subprocess.check_output(command, env={}))
    python_version, *_ = description
    if Version(python_version) < Version(OLDEST_PYTHON):
        raise UvError(
            f"this header selects Python {python_version}, but a demo needs {OLDEST_PYTHON} or later; "
            f'write its line as:\n# requires-python = ">={OLDEST_PYTHON}"'
        )
    return description


def _hash_of_file_sizes(virtualenv: Path) -> str:
    """Return a hash of the names and sizes of an environment's files, which reveals damage."""
    sizes = []
    for parent, subfolders, file_names in os.walk(virtualenv):
        if "__pycache__" in subfolders:
            subfolders.remove("__pycache__")  # `os.walk` then does not enter it.
        for name in file_names:
            with suppress(OSError):
                size = os.stat(f"{parent}/{name}").st_size
                sizes.append((parent, name, size))
    return hash_of(sorted(sizes))
