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

    pid = 0  # The id is 0 again once the kernel has ended.

    @property
    def has_kernel(self) -> bool:
        """Tell Jupyter that there is a kernel, although it has not started one itself."""
        return True

    async def _async_is_alive(self) -> bool:
        """Return whether the kernel's process is still running, and reap it if it has ended."""
        if self.pid:
            ended_pid, _ = os.waitpid(self.pid, os.WNOHANG)
            if ended_pid:
                self.pid = 0
        return bool(self.pid)

    is_alive: Any = _async_is_alive


def execute(path: str) -> None:
    """Run all cells of the notebook at this path, and write their outputs into it.

    The kernel's process returns from this call too, once it has been shut down.
    """
    # Jupyter picks its TCP ports before the kernel binds them, so another program can take one meanwhile.
    # The Unix sockets have a relative path, since its length is limited, and lie outside the demo's folder.
    manager = ForkedKernelManager(transport="ipc", ip="../kernel")
    manager.write_connection_file()
    kernel_pid = os.fork()
    if kernel_pid == 0:
        # These run last to first, after IPython has deleted the notebook's variables. `os._exit` skips
        # Python's slow finalization.
        atexit.register(os._exit, 0)
        atexit.register(gc.collect)
        KernelApp.launch_instance(["-f", manager.connection_file, "--HistoryManager.hist_file=:memory:"])
        return
    manager.pid = kernel_pid

    notebook = nbformat.v4.reads(Path(path).read_text(encoding="utf-8"))
    # By default, output that a busy machine delays by four seconds would be dropped.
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
    # A socket that is not there yet is tried again after 5 ms, not 100.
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
