"""The environments that uv makes for scripts with their own header."""

import json
import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version
from uv import find_uv_bin

from site_gen.problems import SiteGenError, last_lines
from site_gen.read.header import header_text, with_sources_moved
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Needs
from site_gen.store import Store, digest, locked

OLDEST_PYTHON = "3.10"  # The code in `worker/` runs in the demo's Python, and needs this one.
DESCRIBE = """
import json, os, platform, site, sys
library, prefixes = os.path.dirname(os.__file__), [sys.prefix, sys.base_prefix]
print(json.dumps([platform.python_version(), library, prefixes, site.getsitepackages()]))
"""


class UvError(SiteGenError):
    pass


@lru_cache(maxsize=64)
def interpreter_for(needs: Needs, folder: Path, occasion: str) -> Interpreter:
    """Equal needs share one environment, which is kept in `folder` until it is damaged or deleted."""
    name = digest(needs, sys.version, DESCRIBE, *(part for file in needs.files for part in file))[:16]
    home, store = folder / name, Store(folder)
    with locked(folder / f"{name}.lock"):
        if not (description := store.get(f"{name}.made", _inventory(home))):
            store.set(f"{name}.made", description := _make(needs, home), _inventory(home))
    return Interpreter.at(str(home / "bin/python"), *description)


def records_in(folder: Path) -> list[Path]:
    """Return a file for each environment in this folder, which changes when that is deleted or made again."""
    return sorted(record.with_suffix("") / "pyvenv.cfg" for record in folder.glob("*.made"))


def _make(needs: Needs, home: Path) -> list[Any]:
    shutil.rmtree(home, ignore_errors=True)
    script = home.with_suffix(".py")
    # uv would take a local package's path from this script, and build in the dictionary's own folder.
    copies = home.with_suffix(".sources")
    for path, content in needs.files:
        (copy := copies / path.replace("../", "above/")).parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
    tools = with_sources_moved(
        needs.tools, lambda path: {"path": str(copies / path.replace("../", "above/"))}
    )
    script.write_text(header_text(needs.python, needs.dependencies, tools), encoding="utf-8")
    # The files are copied, since an edit of a linked one would reach uv's own cache.
    options = ["--quiet", "--active", "--compile-bytecode", "--link-mode=copy"]
    options.append("--upgrade")  # uv would otherwise trust the list of versions that it has cached.
    # The builder's own Python is used wherever it is allowed, so that none has to be downloaded.
    python = sys.executable if platform.python_version() in SpecifierSet(needs.python) else needs.python
    command = [find_uv_bin(), "sync", "--script", str(script), "--python", python, *options]
    # uv gets the builder's variables, which may hold the way to a private index.
    variables = os.environ | {"VIRTUAL_ENV": str(home)}
    done = subprocess.run(command, cwd=home.parent, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise UvError("\n".join(["uv cannot install what this header asks for:", *last_lines(done.stderr)]))
    described = subprocess.check_output([home / "bin/python", "-I", "-c", DESCRIBE], env={})
    description: list[Any] = json.loads(described)
    if Version(description[0]) < Version(OLDEST_PYTHON):
        raise UvError(
            f"this header selects Python {description[0]}, but a demo needs {OLDEST_PYTHON} or later; "
            f'write its line as:\n# requires-python = ">={OLDEST_PYTHON}"'
        )
    return description


def _inventory(home: Path) -> str:
    sizes = []
    for parent, folders, names in os.walk(home):
        folders[:] = set(folders) - {"__pycache__"}
        for name in names:
            with suppress(OSError):
                sizes.append((parent, name, os.stat(f"{parent}/{name}").st_size))
    return digest(sorted(sizes))
