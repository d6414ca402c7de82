"""Which modules a demo's process may have imported before the demo starts."""

import ast
import sys

from site_gen.run.job import Job, top_names
from site_gen.run.process.fork_servers import IPYTHON, NUMPY, PYPLOT
from site_gen.run.worker.protocol import USES_LINUX

# All that importing pyplot brings in, beside the standard library.
WARM = {"numpy", "matplotlib", "mpl_toolkits", "PIL", "cycler", "dateutil", "kiwisolver", "packaging"}
WARM |= {"pyparsing", "six", "contourpy", "fontTools", "matplotlibrc"}


def preload_for(job: Job) -> tuple[str, ...]:
    """Return the modules that the job's fork server may import in advance.

    A module qualifies if the script imports it before doing anything that could change how it loads.
    """
    preloadable = WARM | sys.stdlib_module_names
    if not USES_LINUX:
        return ()  # On macOS, system libraries that numpy loads do not survive a fork.
    if top_names(job.inputs) & preloadable:
        return ()  # A helper of the demo takes the place of one of those modules.
    if job.preload is not None:
        return job.preload
    imported: set[str] = set()
    for statement in ast.parse(job.script).body:
        names = _imported_by(statement)
        if not names and not _is_inert(statement):
            break
        packages = {name.partition(".")[0] for name in names}
        if not packages.issubset(preloadable):
            break  # Any other package could change how the later ones load.
        imported.update(names)
    modules: tuple[str, ...] = ()
    if "matplotlib.pyplot" in imported:
        modules = PYPLOT
    elif "numpy" in imported:
        modules = NUMPY
    return (*IPYTHON, *modules) if job.uses_ipython else modules


def _imported_by(statement: ast.stmt) -> list[str]:
    """Return the dotted names that a statement imports, which are none unless it is an import."""
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        return [str(statement.module), *(f"{statement.module}.{alias.name}" for alias in statement.names)]
    return []


def _is_inert(statement: ast.stmt) -> bool:
    """Return whether a statement is known to have no effect on how later imports load."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.Assign([ast.Name()], ast.Constant()):
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("matplotlib" | "mpl"), "use"), [ast.Constant(name)])):
            return str(name).lower() == "agg"  # Every demo gets this back end anyway.
    return False
