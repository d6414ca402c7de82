"""A warm process that forks for each demo."""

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

from . import demo, keeper  # noqa: F401 (each fork then has `demo` already)
from .protocol import Request


def serve(control_fd: int, preload: list[str]) -> Request:
    """Returns in each demo's process, and never in the launcher's."""
    warm: set[str] = set()
    atexit.register(_spare, warm)  # registered first, it runs last
    with suppress(Exception):  # the demo's own import will show what is wrong
        _warm_up(preload)
    warm.update(sys.modules.keys() - {"sys", "builtins", "__main__"})
    gc.freeze()  # or each fork copies every page that its collector visits
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=control_fd) as control:
        while fds := socket.recv_fds(control, 1, 2)[1]:
            with warnings.catch_warnings(action="ignore"):  # of threads; BLAS is held to one
                child = os.fork()
            if child == 0:
                control.close()
                return keeper.keep(*fds)
            for fd in fds:
                os.close(fd)
    with suppress(ChildProcessError):
        os.wait()  # with SIGCHLD ignored, this waits for all keepers
    os._exit(0)


def _warm_up(modules: list[str]) -> None:
    for name in modules:
        import_module(name)
    if "matplotlib.pyplot" in modules:
        # The first drawing loads fonts and the PNG writer. This figure is unknown to pyplot.
        figure = sys.modules["matplotlib.figure"].Figure(figsize=(1, 1))
        figure.add_subplot()
        figure.savefig(io.BytesIO())


def _spare(modules: set[str]) -> None:
    """At exit Python takes apart each module that it knows, which in a fork copies most of its pages.

    Frozen and forgotten, ours are left whole. The demo's own end as usual: files close, `__del__` runs.
    """
    for name in modules:
        sys.modules.pop(name, None)
