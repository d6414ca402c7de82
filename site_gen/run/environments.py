"""The environments that uv makes for scripts with their own header."""

import json
import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet
from uv import find_uv_bin

from site_gen import layout
from site_gen.limits import Limits
from site_gen.problems import SiteGenError
from site_gen.read.header import header_text
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Needs
from site_gen.run.programs import complaint, run_programs
from site_gen.store import Store, digest, locked

DESCRIBE = """
import json, os, platform, site
print(json.dumps([platform.python_version(), os.path.dirname(os.__file__), site.getsitepackages()]))
"""


class UvError(SiteGenError):
    pass


def interpreter_for(needs: Needs | None, folder: Path) -> Interpreter:
    """Equal needs share one environment, which is kept in `folder` until it is damaged or deleted."""
    if needs is None:
        return Interpreter.of_builder()
    name = digest(needs, sys.version)[:16]
    home, store = folder / name, Store(folder)
    with locked(folder / f"{name}.lock"):
        inventory, description = store.get(f"{name}.made") or ("", [])
        if inventory != _inventory(home):
            description = _make(needs, home)
            store.set(f"{name}.made", (_inventory(home), description))
    return Interpreter.at(str(home / "bin/python"), *description)


def python_request(specifier: str) -> str:
    """What to give uv as --python: the builder's own wherever that fits, so that nothing is downloaded."""
    return sys.executable if platform.python_version() in SpecifierSet(specifier) else specifier


def _make(needs: Needs, home: Path) -> list[Any]:
    shutil.rmtree(home, ignore_errors=True)
    script = home.with_suffix(".py")
    script.write_text(header_text(needs.python, needs.dependencies, needs.tools), encoding="utf-8")
    # Copies, since with links a change to this environment would reach uv's own cache.
    options = ["--quiet", "--active", "--compile-bytecode", "--link-mode=copy"]
    python = python_request(needs.python)
    command = [find_uv_bin(), "sync", "--script", str(script), "--python", python, *options]
    # With the builder's variables, which may hold the way to a private index. No demo runs here.
    if failure := complaint(run_programs([command], os.environ | {"VIRTUAL_ENV": str(home)}, {}, Limits())):
        raise UvError(f"uv cannot install what this header asks for: it {failure}")
    description: list[Any] = json.loads(subprocess.check_output([home / "bin/python", "-I", "-c", DESCRIBE]))
    return description


def _inventory(home: Path) -> str:
    sizes = []
    for file in layout.files_under(home):
        with suppress(OSError):
            sizes.append((str(file), file.stat().st_size))
    return digest(sizes)
