"""Runs a downloaded notebook in a real Jupyter kernel, for `verify`. The recorder has no part in it.

Importing Jupyter takes longer than most notebooks, so the kernel is forked and not started as a program.
"""

from __future__ import annotations

import atexit
import gc
import os
import time
from pathlib import Path
from typing import Any

import nbclient
import nbformat
from ipykernel.kernelapp import IPKernelApp
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

SHUTDOWN_SECONDS = 10
# nbformat compiles its schema for the first output that it sees, which a fork server should do for all.
nbformat.v4.new_output("stream")


class KernelApp(IPKernelApp):
    """A kernel that leaves its sockets open at exit, since closing them can wait for ever on a thread."""

    def close(self) -> None:
        pass


class ForkedKernelManager(AsyncKernelManager):
    """Manages a kernel that is a child of this process."""

    pid = 0  # The id is 0 again once the kernel has ended.

    @property
    def has_kernel(self) -> bool:
        return True

    async def _async_is_alive(self) -> bool:
        if self.pid and os.waitpid(self.pid, os.WNOHANG)[0]:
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
    if not (pid := os.fork()):
        # This runs after IPython has deleted the notebook's variables, and skips Python's slow finalization.
        atexit.register(os._exit, 0)
        atexit.register(gc.collect)
        KernelApp.launch_instance(["-f", manager.connection_file, "--HistoryManager.hist_file=:memory:"])
        return
    manager.pid = pid
    notebook = nbformat.v4.reads(Path(path).read_text(encoding="utf-8"))
    # By default, output that a busy machine delays by four seconds would be dropped.
    client = nbclient.NotebookClient(notebook, km=manager, allow_errors=True, iopub_timeout=60)
    kernel = client.kc = manager.client()
    kernel.context.reconnect_ivl = 5  # A socket that is not there yet is tried again after 5 ms, not 100.
    kernel.allow_stdin = False
    kernel.start_channels(hb=False)
    run_sync(_wait_for_output_channel)(kernel)
    client.execute()
    kernel.shutdown()
    # The kernel closes the files that the notebook has left open. The supervisor kills one that does not end.
    deadline = time.monotonic() + SHUTDOWN_SECONDS
    while run_sync(manager.is_alive)() and time.monotonic() < deadline:
        time.sleep(0.005)
    Path(path).write_text(nbformat.v4.writes(notebook), encoding="utf-8")


async def _wait_for_output_channel(kernel: Any) -> None:
    """Return once the kernel's output reaches us. Jupyter's own way then sleeps for a fifth of a second."""
    while not await kernel.iopub_channel.msg_ready():
        await kernel.kernel_info(reply=True, timeout=60)
