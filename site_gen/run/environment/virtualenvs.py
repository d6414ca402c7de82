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
from site_gen.locks import locked
from site_gen.problems import SiteGenError, last_lines
from site_gen.read.demos.header import header_text, with_sources_moved
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.job import Requirements

OLDEST_PYTHON = "3.10"  # The code in `worker/` runs in the demo's Python, and needs this one.
DESCRIBE = """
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
    name = hash_of(requirements, sys.version, DESCRIBE, *chain.from_iterable(requirements.files))[:16]
    home = folder / name
    cache = DiskCache(folder)
    with locked(folder / f"{name}.lock"):
        description = cache.get(f"{name}.made", version=_inventory(home))
        if not description:
            description = _create_virtualenv(requirements, home)
            cache.set(f"{name}.made", description, version=_inventory(home))
    return Interpreter.at(str(home / "bin/python"), *description)


def records_in(folder: Path) -> list[Path]:
    """Return a file for each environment in this folder, which changes when that is deleted or made again."""
    return sorted(record.with_suffix("") / "pyvenv.cfg" for record in folder.glob("*.made"))


def _create_virtualenv(requirements: Requirements, home: Path) -> list[Any]:
    """Create a virtual environment at `home` with uv, and return what `DESCRIBE` prints in it."""
    shutil.rmtree(home, ignore_errors=True)
    script = home.with_suffix(".py")
    # uv would take a local package's path from this script, and build in the dictionary's own folder.
    copies = home.with_suffix(".sources")

    def copy_of(path: str) -> Path:
        return copies / path.replace("../", "above/")

    for path, content in requirements.files:
        copy_of(path).parent.mkdir(parents=True, exist_ok=True)
        copy_of(path).write_bytes(content)
    tools = with_sources_moved(requirements.tools, lambda path: {"path": str(copy_of(path))})
    script.write_text(header_text(requirements.python, requirements.dependencies, tools), encoding="utf-8")
    # The files are copied, since an edit of a linked one would reach uv's own cache.
    options = ["--quiet", "--active", "--compile-bytecode", "--link-mode=copy"]
    options.append("--upgrade")  # uv would otherwise trust the list of versions that it has cached.
    # The builder's own Python is used wherever it is allowed, so that none has to be downloaded.
    allows_own_python = platform.python_version() in SpecifierSet(requirements.python)
    python = sys.executable if allows_own_python else requirements.python
    command = [find_uv_bin(), "sync", "--script", str(script), "--python", python, *options]
    # uv gets the builder's variables, which may hold the way to a private index.
    variables = os.environ | {"VIRTUAL_ENV": str(home)}
    done = subprocess.run(command, cwd=home.parent, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise UvError("\n".join(["uv cannot install what this header asks for:", *last_lines(done.stderr)]))
    described = subprocess.check_output([home / "bin/python", "-I", "-c", DESCRIBE], env={})
    description: list[Any] = json.loads(described)
    python_version = description[0]
    if Version(python_version) < Version(OLDEST_PYTHON):
        raise UvError(
            f"this header selects Python {python_version}, but a demo needs {OLDEST_PYTHON} or later; "
            f'write its line as:\n# requires-python = ">={OLDEST_PYTHON}"'
        )
    return description


def _inventory(home: Path) -> str:
    """Return a hash of the names and sizes of an environment's files, which reveals damage."""
    sizes = []
    for parent, folders, names in os.walk(home):
        folders[:] = set(folders) - {"__pycache__"}
        for name in names:
            with suppress(OSError):
                sizes.append((parent, name, os.stat(f"{parent}/{name}").st_size))
    return hash_of(sorted(sizes))
