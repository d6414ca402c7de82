"""Which modules a demo's process may have imported before the demo starts."""

import ast
import sys

from site_gen.run.job import Job, top_level_module_names
from site_gen.run.process.fork_servers import IPYTHON, NUMPY, PYPLOT
from site_gen.run.worker.protocol import USES_LINUX

# All that importing pyplot brings in, beside the standard library.
LOADED_BY_PYPLOT = {
    "numpy",
    "matplotlib",
    "mpl_toolkits",
    "PIL",
    "cycler",
    "dateutil",
    "kiwisolver",
    "packaging",
    "pyparsing",
    "six",
    "contourpy",
    "fontTools",
    "matplotlibrc",  # This is no package, but Matplotlib reads an input of this name when it is imported.
}
PRELOADABLE_PACKAGES = LOADED_BY_PYPLOT | sys.stdlib_module_names


def preload_for(job: Job) -> tuple[str, ...]:
    """Return the modules that the job's fork server may import in advance.

    A module qualifies if the script imports it before doing anything that could change how it loads.
    """
    if not USES_LINUX:
        return ()  # On macOS, system libraries that numpy loads do not survive a fork.
    if top_level_module_names(job.inputs) & PRELOADABLE_PACKAGES:
        return ()  # A helper of the demo takes the place of one of those modules.
    if job.preload is not None:
        return job.preload

    opening_imports = _opening_imports(job.script)
    modules: tuple[str, ...] = ()
    if job.uses_ipython:
        modules += IPYTHON
    if "matplotlib.pyplot" in opening_imports:
        modules += PYPLOT
    elif "numpy" in opening_imports:
        modules += NUMPY
    return modules


def _opening_imports(script: bytes) -> set[str]:
    """Return the dotted names that a script imports before anything that could change how a module loads."""
    opening_imports: set[str] = set()
    for statement in ast.parse(script).body:
        if _cannot_affect_imports(statement):
            continue
        dotted_names = _names_imported_by(statement)
        if not dotted_names:
            break  # The statement imports no named module, and could do anything.
        packages = {_top_package(name) for name in dotted_names}
        if not packages.issubset(PRELOADABLE_PACKAGES):
            break  # Any other package could change how the later ones load.
        opening_imports.update(dotted_names)
    return opening_imports


def _top_package(dotted_name: str) -> str:
    package, _, _ = dotted_name.partition(".")
    return package


def _names_imported_by(statement: ast.stmt) -> list[str]:
    """Return the dotted names that a statement imports. `from a import b` gives "a" and "a.b".

    The list is empty for a statement that names no module, which includes `from . import b`.
    """
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom) and statement.module:
        members = [f"{statement.module}.{alias.name}" for alias in statement.names]
        return [statement.module, *members]
    return []


def _cannot_affect_imports(statement: ast.stmt) -> bool:
    """Return whether a statement is a docstring, is like `n = 5`, or is `matplotlib.use("Agg")`."""
    match statement:
        case ast.Expr(value=ast.Constant()):
            return True
        case ast.Assign(targets=[ast.Name()], value=ast.Constant()):
            return True
        case ast.Expr(value=ast.Call(func=function, args=[ast.Constant(value=backend)])):
            # Every demo gets this back end anyway.
            return _is_matplotlib_use(function) and str(backend).lower() == "agg"
    return False


def _is_matplotlib_use(function: ast.expr) -> bool:
    """Return whether an expression is `matplotlib.use` or `mpl.use`."""
    match function:
        case ast.Attribute(value=ast.Name(id="matplotlib" | "mpl"), attr="use"):
            return True
    return False
