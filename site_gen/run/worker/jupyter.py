"""Runs a downloaded notebook in a real Jupyter kernel, for `verify`. The recorder has no part in it.

Importing Jupyter takes longer than most notebooks, so the kernel is forked and not started as a program.
"""

from __future__ import annotations

import atexit
import gc
import os
import signal
import time
from pathlib import Path
from typing import Any

import nbclient
import nbformat
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

SHUTDOWN_SECONDS = 10
SHUTDOWN_POLL_SECONDS = 0.005
# nbformat compiles its schema for the first output that it sees, which a fork server should do for all.
nbformat.v4.new_output("stream")


class Kernel(IPythonKernel):
    """A kernel that does not wait for its child processes when it shuts down. The supervisor kills those."""

    async def _progressively_terminate_all_children(self) -> None:
        """Ask each child process once to end.

        ipykernel would go on asking for 14 seconds, since the resource tracker that `multiprocessing` and
        joblib start ignores SIGTERM.
        """
        self._signal_children(signal.SIGTERM)  # type: ignore[no-untyped-call]


class KernelApp(IPKernelApp):
    """Runs our `Kernel`, and leaves its sockets open at exit, since closing them can wait for ever."""

    kernel_class = Kernel

    def close(self) -> None:
        """Leave the sockets open."""


class ForkedKernelManager(AsyncKernelManager):
    """Manages a kernel that is a child of this process."""

    pid: int | None = None  # The kernel's process id is None again once the kernel has ended.

    @property
    def has_kernel(self) -> bool:
        """Tell Jupyter that there is a kernel, although it has not started one itself."""
        return True

    async def _async_is_alive(self) -> bool:
        """Return whether the kernel's process is still running, and reap it if it has ended."""
        if self.pid is None:
            return False
        ended_pid, _ = os.waitpid(self.pid, os.WNOHANG)
        if ended_pid:
            self.pid = None  # A process can be reaped only once.
            return False
        return True

    is_alive: Any = _async_is_alive


def execute(path: str) -> None:
    """Run all cells of the notebook at this path in a forked kernel, and write their outputs into it.

    The kernel's process returns from this call too, once it has been shut down.
    """
    manager = _manager_with_unix_sockets()
    manager.write_connection_file()
    kernel_pid = os.fork()
    if kernel_pid == 0:
        _skip_finalization_at_exit()
        KernelApp.launch_instance(["-f", manager.connection_file, "--HistoryManager.hist_file=:memory:"])
        return
    manager.pid = kernel_pid
    _run_notebook(path, manager)


def _manager_with_unix_sockets() -> ForkedKernelManager:
    """Return a kernel manager whose sockets lie just above the demo's folder.

    TCP ports would be unreliable: another program can take one after Jupyter has picked it for the kernel.
    """
    socket_path_prefix = "../kernel"  # An absolute path could be too long for a Unix socket.
    return ForkedKernelManager(transport="ipc", ip=socket_path_prefix)


def _skip_finalization_at_exit() -> None:
    """Have this process end with a garbage collection in place of Python's slow finalization."""
    # `atexit` runs its functions in reverse order. So IPython, which registers later, first deletes the
    # notebook's variables. Then `gc.collect` finalizes their objects, and `os._exit` ends the process.
    atexit.register(os._exit, 0)
    atexit.register(gc.collect)


def _run_notebook(path: str, manager: ForkedKernelManager) -> None:
    """Run a notebook's cells in the manager's kernel, shut that kernel down, and save the outputs."""
    notebook = nbformat.v4.reads(Path(path).read_text(encoding="utf-8"))
    # With the default `iopub_timeout`, output that a busy machine delays by four seconds would be dropped.
    notebook_client = nbclient.NotebookClient(notebook, km=manager, allow_errors=True, iopub_timeout=60)
    kernel_client = _connect_to_kernel(manager)
    notebook_client.kc = kernel_client
    notebook_client.execute()

    kernel_client.shutdown()
    _wait_for_kernel_to_end(manager)
    Path(path).write_text(nbformat.v4.writes(notebook), encoding="utf-8")


def _connect_to_kernel(manager: ForkedKernelManager) -> Any:
    """Return a client of the manager's kernel, once that kernel is ready."""
    kernel_client = manager.client()
    # The kernel may not have opened its sockets yet. ZeroMQ then retries after 5 ms, in place of 100 ms.
    kernel_client.context.reconnect_ivl = 5
    kernel_client.allow_stdin = False
    kernel_client.start_channels(hb=False)  # `hb` is the heartbeat channel.
    run_sync(_wait_for_output_channel)(kernel_client)
    return kernel_client


def _wait_for_kernel_to_end(manager: ForkedKernelManager) -> None:
    """Give the kernel time to close the files that the notebook has left open, and to end.

    The supervisor kills a kernel that takes more than `SHUTDOWN_SECONDS`.
    """
    is_kernel_alive = run_sync(manager.is_alive)
    deadline = time.monotonic() + SHUTDOWN_SECONDS
    while is_kernel_alive() and time.monotonic() < deadline:
        time.sleep(SHUTDOWN_POLL_SECONDS)


async def _wait_for_output_channel(kernel_client: Any) -> None:
    """Return once the kernel's output reaches us. Jupyter's own wait would sleep for another 0.2 s."""
    while not await kernel_client.iopub_channel.msg_ready():
        # The kernel reports its status on the output channel for each request.
        await kernel_client.kernel_info(reply=True, timeout=60)
