"""Runs a script as `python -u name.py` does, with recorder calls between blocks. A browser uses this too."""

import ast
import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from .audit_hook import AuditHook
from .blocks import compile_script
from .protocol import (
    HOME,
    MATPLOTLIB,
    REQUEST,
    REQUEST_VARIABLE,
    TEMPORARY,
    Log,
    Request,
)
from .recording import errors
from .recording.asserts import watch_asserts
from .recording.recorder import Recorder


def execute(
    request: Request, source: bytes, log: Log, audit_hook: AuditHook, loaded_at_start: set[str]
) -> object:
    """Run the requested script as `__main__`, log its results, and return the code with which it exits.

    `loaded_at_start` names the modules that plain Python imports before any script. A file of the demo with
    such a name hides nothing, while one named like any other module takes that module's place.
    """
    script = request["script"]
    folder = os.path.dirname(script)
    # IPython is imported before a helper of the demo can hide one of its modules.
    if request["uses_ipython"]:
        from .recording.shell import run_cells
    set_up_interpreter(request, loaded_at_start)
    main = _new_main_module(script)
    variables = vars(main)
    recorder = Recorder(request, log, audit_hook, variables)
    vars(sys.modules[__package__])["recorder"] = recorder  # The compiled script looks for it here.
    errors.watch_threads(log, folder)
    errors.watch_processes(log, folder)
    assigned_last: list[str] = []
    exit_code: object = 0
    try:
        tree = ast.parse(source, script)
        if b"assert" in source:
            watch_asserts(tree, variables, recorder.note_assert)
        if request["uses_ipython"]:
            assigned_last = run_cells(request, source, tree, main, recorder)
        else:
            code, assigned_at_end = compile_script(tree, request)
            exec(code, variables)
            assigned_last = assigned_at_end
    except SystemExit as stop:
        if os.getpid() == recorder.pid:  # The script goes on after a forked child's exit.
            _log_exit(stop, script, log)
        exit_code = stop.code
    except BaseException as error:
        log.record("error", errors.describe(error, folder))
        exit_code = 1
    finally:
        recorder.finish(assigned_last)  # At exit it would be too late, since Matplotlib closes its figures.
    return exit_code


def _log_exit(stop: SystemExit, script: str, log: Log) -> None:
    """Log the script's top-level line that led to an exit, and the file and line of the call itself."""
    folder = os.path.dirname(script)
    places = []
    script_lines = []
    for frame, line in traceback.walk_tb(stop.__traceback__):
        file = frame.f_code.co_filename
        if file.startswith(f"{folder}/"):
            places.append((os.path.relpath(file, folder), line))
        if file == script:
            script_lines.append(line)
    if script_lines:
        log.record("exit", [script_lines[0], places[-1]])


def set_up_interpreter(request: Request, loaded_at_start: set[str]) -> None:
    """Make the fork look like an interpreter that was started for this script."""
    scratch = request["scratch"]
    folder, name = os.path.split(request["script"])
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.argv[:] = [name]
    sys.orig_argv[1:] = ["-u", name]
    _move_matplotlib(f"{scratch}/{MATPLOTLIB}")
    os.environ.update(HOME=f"{scratch}/{HOME}", TMPDIR=f"{scratch}/{TEMPORARY}")
    os.environ["PYTHONPATH"] = f"{os.path.dirname(__file__)}/children"
    os.environ[REQUEST_VARIABLE] = f"{scratch}/{REQUEST}"
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None
    if random := sys.modules.get("numpy.random"):
        random.seed()  # Otherwise every unseeded demo would draw the fork server's numbers.
    # A helper of the demo has to take the place of a preloaded module with the same name.
    names_in_folder = {file.removesuffix(".py") for file in os.listdir()}
    for helper in names_in_folder - loaded_at_start:
        if os.path.isfile(f"{helper}.py") or os.path.isfile(f"{helper}/__init__.py"):
            sys.modules.pop(helper, None)


def _move_matplotlib(own_folder: str) -> None:
    """Point Matplotlib's configuration and cache at the run's own folder.

    A preloaded Matplotlib has noted the fork server's cache folder, which no demo may write.
    """
    os.environ["MPLCONFIGDIR"] = own_folder
    if tex := sys.modules.get("matplotlib.texmanager"):
        # Older versions of Matplotlib, such as 3.9, call this attribute `_texcache`.
        tex.TexManager._cache_dir = tex.TexManager._texcache = Path(own_folder, "tex.cache")
        vars(sys.modules["matplotlib"]).update(
            get_cachedir=lambda: own_folder, get_configdir=lambda: own_folder
        )


def _new_main_module(script: str) -> ModuleType:
    """Replace `__main__` with a fresh module for the script, and return that module."""
    # The names that a script starts with depend on Python's version, so we copy those of our own script.
    own_variables = vars(sys.modules["__main__"])
    special = {name: value for name, value in own_variables.items() if name.startswith("__")}
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(special, __file__=script, __doc__=None)
    main.__loader__ = SourceFileLoader("__main__", script)
    return main
