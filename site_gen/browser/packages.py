"""Installs packages in Pyodide, and imports them once for all runs."""

import ast
import importlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from site_gen.render.results.manifest import DeclaredPackages
from site_gen.run.job import Job, top_names

# A run with figures would otherwise import these modules each time.
FOR_FIGURES = ("matplotlib.backends.backend_agg", "PIL.PngImagePlugin")
FOR_NOTEBOOKS = ("site_gen.run.worker.recording.shell", "IPython.core.completer", "IPython.core.magics")


class MissingPackage(Exception):
    """A package cannot be installed in the browser. The argument is its name."""


async def install_declared(packages: DeclaredPackages, folder: str) -> None:
    """Install what a demo's author has declared. Its inputs lie in `folder`."""
    for name in packages.unavailable:
        raise MissingPackage(name)
    await load_from_pyodide(packages.from_pyodide)
    for name, pin in packages.from_pypi.items():
        if _is_in_pyodide(name):
            await load_from_pyodide([name])
        else:
            await install(pin)
    for path in packages.wheels:
        # The wheel's own requirements may be private too.
        await install(f"emfs:{folder}/{path}", deps=False)


async def load_from_pyodide(names: Iterable[str]) -> None:
    """Load packages of Pyodide's own release. Raise `OSError` if a download fails."""
    for name in names:
        if not _is_in_pyodide(name):
            raise MissingPackage(name)
    errors: list[str] = []
    await _pyodide().loadPackage(list(names), errorCallback=errors.append)
    if errors:
        raise OSError(errors[-1])


async def install(requirement: str, deps: bool = True) -> None:
    """Install a package with micropip, which takes pure Python from PyPI."""
    await load_from_pyodide(["micropip"])
    try:
        await importlib.import_module("micropip").install(requirement, deps=deps)
    except Exception as error:  # micropip raises many kinds, for the network and for wheels that do not fit.
        raise MissingPackage(requirement.rpartition("/")[2]) from error


async def import_ahead(job: Job) -> None:
    """Load the packages of Pyodide that a job's script and helpers import, and import the same modules."""
    helpers = {path: content for path, content in job.inputs.items() if path.endswith(".py")}
    own_names = top_names(helpers)
    modules = []
    for source in (job.script, *helpers.values()):
        modules += [name for name in _imports(source) if name.partition(".")[0] not in own_names]
    top_modules = {name.partition(".")[0] for name in modules}
    providers = [name for name, imports in _imports_by_package().items() if top_modules & imports]
    await load_from_pyodide(providers)
    if "matplotlib" in top_modules:
        modules += FOR_FIGURES
    if job.uses_ipython:
        modules += FOR_NOTEBOOKS
    for name in modules:
        # A module of the standard library may do something when it is imported, as `this` does.
        if name.partition(".")[0] not in sys.stdlib_module_names:
            with suppress(Exception):  # The run itself reports an import that fails.
                importlib.import_module(name)


def _imports(source: bytes) -> Iterator[str]:
    """Yield each dotted name that some code may import."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _is_in_pyodide(name: str) -> bool:
    return name in _imports_by_package()


@cache
def _imports_by_package() -> dict[str, set[str]]:
    """Return the top-level modules of each package in Pyodide's lock file."""
    packages = _pyodide().lockfile.packages.to_py()
    return {name: set(package["imports"]) for name, package in packages.items()}


def _pyodide() -> Any:
    return importlib.import_module("pyodide_js")
