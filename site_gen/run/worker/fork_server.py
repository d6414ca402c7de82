"""The fork server: a process that imports slow modules once, and forks a supervisor for each run."""

import atexit
import gc
import io
import os
import signal
import socket
import sys
import warnings
from contextlib import suppress
from importlib import import_module

from . import script, supervisor, teardown  # noqa: F401 (Each fork then has `script` already.)
from .protocol import Request


def fork_supervisors(control_fd: int, preload: list[str]) -> Request:
    """Import `preload`, then fork a supervisor for each message on the control socket.

    Each supervisor forks a demo, and only the demo's process returns from this call, with its request.
    """
    # `atexit` runs its functions in reverse order, so this one runs after those of the libraries and demo.
    atexit.register(teardown.at_exit)
    _preload_and_freeze(preload)

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The system then reaps each supervisor that ends.
    with socket.socket(fileno=control_fd) as control_socket:
        while True:
            _, received_fds, _, _ = socket.recv_fds(control_socket, bufsize=1, maxfds=2)
            if not received_fds:
                break  # The builder has closed the socket.
            is_supervisor = _fork_without_warning() == 0
            if is_supervisor:
                control_socket.close()
                channel_fd, output_fd = received_fds
                return supervisor.supervise(channel_fd, output_fd)
            for fd in received_fds:
                os.close(fd)

    # While SIGCHLD is ignored, `os.wait` waits until all supervisors have ended, and then raises this error.
    with suppress(ChildProcessError):
        os.wait()
    os._exit(0)


def _preload_and_freeze(modules: list[str]) -> None:
    """Import the modules, and hide all that is loaded by then from the garbage collector."""
    gc.disable()  # Imports leave next to no garbage, so looking for it would only slow them down.
    with suppress(Exception):  # If an import fails, the demo's own import will report the error.
        _warm_up(modules)
    gc.freeze()  # Otherwise the collector of each fork would visit, and so copy, all this memory.
    gc.enable()


def _fork_without_warning() -> int:
    """Return `os.fork()`, without Python's warning about forking a process that has several threads.

    The warning does not matter here, since environment variables limit numpy's libraries to one thread.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return os.fork()


def _warm_up(modules: list[str]) -> None:
    """Import the modules, and draw one figure if pyplot is among them."""
    for name in modules:
        import_module(name)
    if "matplotlib.pyplot" in modules:
        # The first drawing loads fonts and the PNG writer. `plt.figure` would leave a figure open for demos.
        figure = sys.modules["matplotlib.figure"].Figure(figsize=(1, 1))
        figure.add_subplot()
        figure.savefig(io.BytesIO())
