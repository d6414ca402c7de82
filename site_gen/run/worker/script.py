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
    _write_stack_on_signal(f"{scratch}/{STACK}")

    _cache_listings_of_import_folders()
    landlock.restrict(request["sandbox"])
    landlock.allow_moves()
    # We read the script before the audit hook exists, since the hook would log that the demo has read it.
    source = Path(request["script"]).read_bytes()
    audit_hook = AuditHook(request, log)  # Creating the hook installs it, so it also watches Jupyter.

    if request["jupyter_input"]:
        _run_in_jupyter(request, loaded_at_start, log)
        teardown.exit_with(0, scratch)
    else:
        exit_code = execute(request, source, log, audit_hook, loaded_at_start)
        teardown.exit_with(exit_code, scratch)


def _write_stack_on_signal(stack_file: str) -> None:
    """Have `STACK_SIGNAL` append the stack to a file, from which the builder learns the running line."""
    stack_fd = os.open(stack_file, os.O_WRONLY | os.O_APPEND)
    faulthandler.register(STACK_SIGNAL, stack_fd)


def _cache_listings_of_import_folders() -> None:
    """Have Python list each folder on `sys.path` now, since the sandbox may forbid that later."""
    # The search for a missing module goes through all those folders, and Python keeps their listings.
    PathFinder.find_spec("a module that is nowhere")


def _run_in_jupyter(request: Request, loaded_at_start: set[str], log: Log) -> None:
    """Have Jupyter run the requested notebook in place of the script, and log an error of Jupyter itself."""
    from . import jupyter

    set_up_interpreter(request, loaded_at_start)
    os.remove(request["script"])  # A job for Jupyter has an empty file in place of a script.
    # The demo's folder is first on the path now, but its helpers must not hide a module that Jupyter needs.
    del sys.path[0]
    try:
        jupyter.execute(request["jupyter_input"])
    except Exception as error:  # The kernel has died, for example.
        log.record("error", errors.failure_fields(error, os.getcwd()))
