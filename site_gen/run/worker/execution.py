"""Runs a script as `python -u name.py` does, with recorder calls between blocks. A browser uses this too."""

import ast
import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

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

    `loaded_at_start` names the modules that plain Python imports before any script.
    """
    script = request["script"]
    # IPython is imported first, since later a helper of the demo could hide one of its modules.
    if request["uses_ipython"]:
        from .recording.shell import run_cells
    set_up_interpreter(request, loaded_at_start)
    main_module = _new_main_module(script)
    variables = vars(main_module)
    recorder = _start_recording(request, log, audit_hook, variables)

    assigned_names: list[str] = []  # These are the names that the last block has surely assigned.
    try:
        tree = ast.parse(source, script)
        if b"assert" in source:  # This quick test spares other scripts a walk through their tree.
            watch_asserts(tree, variables, recorder.note_assert)
        if request["uses_ipython"]:
            assigned_names = run_cells(request, source, tree, main_module, recorder)
        else:
            code, names_in_last_block = compile_script(tree, request)
            exec(code, variables)
            assigned_names = names_in_last_block  # They count only now that the script has reached its end.
        return 0
    except SystemExit as system_exit:
        if not recorder.is_in_forked_child():  # The exit of a forked child does not end the demo.
            _log_exit(system_exit, script, log)
        return system_exit.code
    except BaseException as error:  # Even a `KeyboardInterrupt` is an error of the demo.
        log.record("error", errors.failure_fields(error, os.path.dirname(script)))
        return 1
    finally:
        # The recorder cannot wait for Python's exit, at which Matplotlib closes its figures.
        recorder.finish(assigned_names)


def _start_recording(
    request: Request, log: Log, audit_hook: AuditHook, variables: dict[str, Any]
) -> Recorder:
    """Return a new recorder for the script with these global variables, and begin to log its errors."""
    recorder = Recorder(request, log, audit_hook, variables)
    worker_package = sys.modules[__package__]
    vars(worker_package)["recorder"] = recorder  # The compiled script looks for the recorder here.

    folder = os.path.dirname(request["script"])
    errors.watch_threads(log, folder)
    errors.watch_processes(log, folder)
    return recorder


def _log_exit(system_exit: SystemExit, script: str, log: Log) -> None:
    """Log the script's top-level line that led to an exit, and the file and line of the call itself."""
    folder = os.path.dirname(script)
    outermost_script_line = None
    innermost_demo_place = None
    for frame, line in traceback.walk_tb(system_exit.__traceback__):  # The walk goes from outside to inside.
        file = frame.f_code.co_filename
        if file == script and outermost_script_line is None:
            outermost_script_line = line
        is_file_of_demo = file.startswith(f"{folder}/")
        if is_file_of_demo:
            innermost_demo_place = (os.path.relpath(file, folder), line)
    if outermost_script_line is not None:
        log.record("exit", [outermost_script_line, innermost_demo_place])


def set_up_interpreter(request: Request, loaded_at_start: set[str]) -> None:
    """Make this forked process look as if it had been started by `python -u SCRIPT` in the demo's folder.

    `loaded_at_start` names the modules that plain Python imports before any script.
    """
    folder, script_name = os.path.split(request["script"])
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.argv[:] = [script_name]
    sys.orig_argv[1:] = ["-u", script_name]

    scratch = request["scratch"]
    _redirect_matplotlib_folders(f"{scratch}/{MATPLOTLIB}")
    os.environ["HOME"] = f"{scratch}/{HOME}"
    os.environ["TMPDIR"] = f"{scratch}/{TEMPORARY}"
    # Each Python process that the demo starts then imports children/sitecustomize.py, which reads the
    # request and installs the audit hook there too.
    os.environ["PYTHONPATH"] = f"{os.path.dirname(__file__)}/children"
    os.environ[REQUEST_VARIABLE] = f"{scratch}/{REQUEST}"

    _reset_state_from_fork_server()
    _unload_modules_named_like_helpers(loaded_at_start)


def _reset_state_from_fork_server() -> None:
    """Make `tempfile` forget the fork server's temporary folder, and give numpy a new random seed."""
    tempfile: Any = sys.modules.get("tempfile")
    if tempfile:
        tempfile.tempdir = None  # `tempfile` then reads TMPDIR again.
    numpy_random = sys.modules.get("numpy.random")
    if numpy_random:
        numpy_random.seed()  # Otherwise every unseeded demo would draw the fork server's numbers.


def _unload_modules_named_like_helpers(loaded_at_start: set[str]) -> None:
    """Unload each module that has the name of a helper in the working directory, so that the helper is found.

    The modules in `loaded_at_start` stay, since a helper could not take their place in plain Python either.
    """
    names_in_folder = {file_name.removesuffix(".py") for file_name in os.listdir()}
    for name in names_in_folder - loaded_at_start:
        is_helper = os.path.isfile(f"{name}.py") or os.path.isfile(f"{name}/__init__.py")
        if is_helper:
            sys.modules.pop(name, None)


def _redirect_matplotlib_folders(own_folder: str) -> None:
    """Point Matplotlib's configuration and cache at the run's own folder.

    A preloaded Matplotlib has noted the fork server's cache folder, which no demo may write.
    """
    os.environ["MPLCONFIGDIR"] = own_folder
    texmanager = sys.modules.get("matplotlib.texmanager")
    if not texmanager:
        return  # Matplotlib was not preloaded with pyplot, so setting MPLCONFIGDIR is enough.

    tex_cache = Path(own_folder, "tex.cache")
    texmanager.TexManager._cache_dir = tex_cache
    texmanager.TexManager._texcache = tex_cache  # Older versions of Matplotlib, such as 3.9, use this name.
    matplotlib: Any = sys.modules["matplotlib"]
    matplotlib.get_cachedir = lambda: own_folder
    matplotlib.get_configdir = lambda: own_folder


def _new_main_module(script: str) -> ModuleType:
    """Replace `__main__` with a fresh module for the script, and return that module."""
    main_module = ModuleType("__main__")
    # The names that a script starts with depend on Python's version, so we copy those of our own script.
    for name, value in vars(sys.modules["__main__"]).items():
        if name.startswith("__"):
            vars(main_module)[name] = value
    main_module.__file__ = script
    main_module.__doc__ = None
    main_module.__loader__ = SourceFileLoader("__main__", script)

    sys.modules["__main__"] = main_module
    return main_module
