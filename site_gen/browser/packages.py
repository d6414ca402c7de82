"""Installs packages in Pyodide, and imports them once for all runs."""

import ast
import importlib
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from site_gen.render.results.manifest import DeclaredPackages
from site_gen.run.job import Job, top_level_module_names

# A run with figures would otherwise import these modules each time.
FIGURE_MODULES = ("matplotlib.backends.backend_agg", "PIL.PngImagePlugin")
NOTEBOOK_MODULES = ("site_gen.run.worker.recording.shell", "IPython.core.completer", "IPython.core.magics")


class MissingPackage(Exception):
    """A package cannot be installed in the browser. The argument is its name."""


async def install_declared(packages: DeclaredPackages, folder: str) -> None:
    """Install the packages that a demo's author has declared. Its inputs, such as wheels, lie in `folder`."""
    if packages.unavailable:
        raise MissingPackage(packages.unavailable[0])
    await load_from_pyodide(packages.from_pyodide)
    for name, pinned_requirement in packages.from_pypi.items():
        if _is_in_pyodide(name):
            await load_from_pyodide([name])
        else:
            await install(pinned_requirement)
    for path in packages.wheels:
        wheel_url = f"emfs:{folder}/{path}"  # micropip reads a local file from a URL of this kind.
        # A private wheel may depend on other private packages, which must not be looked for on PyPI.
        await install(wheel_url, with_dependencies=False)


async def load_from_pyodide(names: Collection[str]) -> None:
    """Load packages of Pyodide's own release. Raise `OSError` if a download fails."""
    for name in names:
        if not _is_in_pyodide(name):
            raise MissingPackage(name)
    errors: list[str] = []
    await _pyodide().loadPackage(list(names), errorCallback=errors.append)
    if errors:
        raise OSError(errors[-1])


async def install(requirement: str, with_dependencies: bool = True) -> None:
    """Install a package with micropip, which takes pure Python from PyPI, or raise `MissingPackage`."""
    await load_from_pyodide(["micropip"])
    try:
        micropip = importlib.import_module("micropip")
        await micropip.install(requirement, deps=with_dependencies)
    except Exception as error:  # micropip raises many kinds, for the network and for wheels that do not fit.
        # A requirement can be the URL of a wheel, of which the error names only the file.
        _, _, name_without_folder = requirement.rpartition("/")
        raise MissingPackage(name_without_folder) from error


async def import_ahead(job: Job) -> None:
    """Load the packages of Pyodide that a job's script and helpers import, and import the same modules.

    Runs then find these modules in memory, and need not import them each time.
    """
    modules = _external_imports(job)
    top_modules = {_top_module(module) for module in modules}
    await load_from_pyodide(_packages_providing(top_modules))

    if "matplotlib" in top_modules:
        modules += FIGURE_MODULES
    if job.uses_ipython:
        modules += NOTEBOOK_MODULES
    for module in modules:
        # The standard library is left to the run, since an import such as `import this` prints something.
        if _top_module(module) in sys.stdlib_module_names:
            continue
        with suppress(Exception):  # The run itself reports an import that fails.
            importlib.import_module(module)


def _packages_providing(top_modules: set[str]) -> list[str]:
    """Return the packages of Pyodide that contain any of these top-level modules."""
    packages = []
    for package, package_modules in _imports_by_package().items():
        if top_modules.intersection(package_modules):
            packages.append(package)
    return packages


def _external_imports(job: Job) -> list[str]:
    """Return the modules that a job's script and its helper modules may import, apart from those helpers."""
    helpers = {path: content for path, content in job.inputs.items() if path.endswith(".py")}
    helper_names = top_level_module_names(helpers)
    modules = []
    for source in (job.script, *helpers.values()):
        for module in _imported_names(source):
            if _top_module(module) not in helper_names:
                modules.append(module)
    return modules


def _top_module(dotted_name: str) -> str:
    """Return the first part of a module's name: "numpy.linalg" gives "numpy"."""
    top_module, _, _ = dotted_name.partition(".")
    return top_module


def _imported_names(source: bytes) -> Iterator[str]:
    """Yield each dotted name that some code may import, or nothing if it is not valid Python.

    `from a import b` gives "a" and "a.b", since `b` may be a module. Relative imports are left out.
    """
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.name
        elif isinstance(node, ast.ImportFrom):
            is_relative = node.level > 0
            if node.module and not is_relative:
                yield node.module
                for alias in node.names:
                    yield f"{node.module}.{alias.name}"


def _is_in_pyodide(name: str) -> bool:
    return name in _imports_by_package()


@cache
def _imports_by_package() -> dict[str, set[str]]:
    """Return the top-level modules of each package in Pyodide's lock file."""
    packages = _pyodide().lockfile.packages.to_py()
    return {name: set(package["imports"]) for name, package in packages.items()}


def _pyodide() -> Any:
    """Return Pyodide's JavaScript API, which exists as a module only in the browser."""
    return importlib.import_module("pyodide_js")
