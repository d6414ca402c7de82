"""Runs a script as `python -u name.py` does, but in the sandbox, and with recorder calls between blocks."""

import ast
import faulthandler
import os
import sys
import traceback
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from . import landlock, teardown
from .audit_hook import AuditHook
from .blocks import compile_script
from .protocol import (
    HOME,
    MATPLOTLIB,
    REQUEST,
    REQUEST_VARIABLE,
    STACK,
    STACK_SIGNAL,
    TEMPORARY,
    Log,
    Request,
)
from .recording import errors
from .recording.asserts import watch_asserts
from .recording.recorder import Recorder


def run(request: Request, loaded_at_start: set[str]) -> None:
    """Enter the sandbox, run the requested script as `__main__`, log its results, and raise `SystemExit`.

    `loaded_at_start` names the modules that plain Python imports before any script. A file of the demo with
    such a name hides nothing, while one named like any other module takes that module's place.
    """
    script, folder = request["script"], os.path.dirname(request["script"])
    log = Log(request["scratch"])
    faulthandler.register(STACK_SIGNAL, os.open(f"{request['scratch']}/{STACK}", os.O_WRONLY | os.O_APPEND))
    # Python remembers the names in each folder that it imports from, and the sandbox may hide some of those.
    PathFinder.find_spec("a module that is nowhere")
    landlock.restrict(request["sandbox"])
    landlock.allow_moves()
    source = Path(script).read_bytes()  # The audit hook would take this for a read by the demo.
    audit_hook = AuditHook(request, log)
    # IPython is imported before a helper of the demo can hide one of its modules.
    if request["uses_ipython"]:
        from .recording.shell import run_cells
    if request["jupyter_input"]:
        _run_in_jupyter(request, loaded_at_start, log)
    _set_up_interpreter(request, loaded_at_start)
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
    teardown.exit_with(exit_code, request["scratch"])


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


def _run_in_jupyter(request: Request, loaded_at_start: set[str], log: Log) -> None:
    """Have Jupyter run the requested notebook, and raise `SystemExit`."""
    from .jupyter import execute

    _set_up_interpreter(request, loaded_at_start)
    os.remove(request["script"])
    del sys.path[0]  # The demo's helpers must not hide a module that Jupyter needs.
    try:
        execute(request["jupyter_input"])
    except Exception as error:  # The kernel has died, for example.
        log.record("error", errors.describe(error, os.getcwd()))
    teardown.exit_with(0, request["scratch"])


def _set_up_interpreter(request: Request, loaded_at_start: set[str]) -> None:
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
    for helper in {file.removesuffix(".py") for file in os.listdir()} - loaded_at_start:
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
    special = {name: value for name, value in vars(sys.modules["__main__"]).items() if name[:2] == "__"}
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(special, __file__=script, __doc__=None)
    main.__loader__ = SourceFileLoader("__main__", script)
    return main
