"""The life of a demo's process, from entering the sandbox to its exit."""

import faulthandler
import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from . import landlock, teardown
from .audit_hook import AuditHook
from .execution import execute, set_up_interpreter
from .protocol import (
    STACK,
    STACK_SIGNAL,
    Log,
    Request,
)
from .recording import errors


def run(request: Request, loaded_at_start: set[str]) -> None:
    """Enter the sandbox, run the requested script as `__main__`, log its results, and raise `SystemExit`."""
    log = Log(request["scratch"])
    faulthandler.register(STACK_SIGNAL, os.open(f"{request['scratch']}/{STACK}", os.O_WRONLY | os.O_APPEND))
    # Python remembers the names in each folder that it imports from, and the sandbox may hide some of those.
    PathFinder.find_spec("a module that is nowhere")
    landlock.restrict(request["sandbox"])
    landlock.allow_moves()
    source = Path(request["script"]).read_bytes()  # The audit hook would take this for a read by the demo.
    audit_hook = AuditHook(request, log)
    if request["jupyter_input"]:
        _run_in_jupyter(request, loaded_at_start, log)
    exit_code = execute(request, source, log, audit_hook, loaded_at_start)
    teardown.exit_with(exit_code, request["scratch"])


def _run_in_jupyter(request: Request, loaded_at_start: set[str], log: Log) -> None:
    """Have Jupyter run the requested notebook, and raise `SystemExit`."""
    from . import jupyter

    set_up_interpreter(request, loaded_at_start)
    os.remove(request["script"])
    del sys.path[0]  # The demo's helpers must not hide a module that Jupyter needs.
    try:
        jupyter.execute(request["jupyter_input"])
    except Exception as error:  # The kernel has died, for example.
        log.record("error", errors.describe(error, os.getcwd()))
    teardown.exit_with(0, request["scratch"])
