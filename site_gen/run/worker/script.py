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
    """Enter the sandbox, run the requested script as `__main__`, log its results, and raise `SystemExit`.

    `loaded_at_start` names the modules that plain Python imports before any script.
    """
    scratch = request["scratch"]
    log = Log(scratch)
    stack_fd = os.open(f"{scratch}/{STACK}", os.O_WRONLY | os.O_APPEND)
    faulthandler.register(STACK_SIGNAL, stack_fd)

    # A search that fails makes Python list, and remember, each folder that it imports from. The sandbox may
    # hide some of those listings.
    PathFinder.find_spec("a module that is nowhere")
    landlock.restrict(request["sandbox"])
    landlock.allow_moves()
    # The script is read before the audit hook exists, which would take this for a read by the demo.
    source = Path(request["script"]).read_bytes()
    audit_hook = AuditHook(request, log)

    if request["jupyter_input"]:
        _run_in_jupyter(request, loaded_at_start, log)
        exit_code: object = 0
    else:
        exit_code = execute(request, source, log, audit_hook, loaded_at_start)
    teardown.exit_with(exit_code, scratch)


def _run_in_jupyter(request: Request, loaded_at_start: set[str], log: Log) -> None:
    """Have Jupyter run the requested notebook in place of the script, and log an error of Jupyter itself."""
    from . import jupyter

    set_up_interpreter(request, loaded_at_start)
    os.remove(request["script"])
    # The demo's folder is first on the path now, but its helpers must not hide a module that Jupyter needs.
    del sys.path[0]
    try:
        jupyter.execute(request["jupyter_input"])
    except Exception as error:  # The kernel has died, for example.
        log.record("error", errors.failure_fields(error, os.getcwd()))
