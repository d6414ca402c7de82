"""The supervisor: runs one demo, and kills all that it started, even if the demo or the builder crashes."""

import ctypes
import json
import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress

from .protocol import USES_LINUX, Request

PR_SET_CHILD_SUBREAPER = 36
TRACKER_SECONDS = 2
LIFELINE = 0  # The builder holds the other end of standard input, so it closes when the builder dies.


def supervise(channel_fd: int, output_fd: int) -> Request:
    """Fork the demo's process. Only that process returns from this call, with its request.

    The builder sends the request. We answer with our own process id, and later with how the demo ended.
    """
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if USES_LINUX:
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # We then inherit even a daemon.
    with socket.socket(fileno=channel_fd) as channel, suppress(ConnectionError, json.JSONDecodeError):
        with channel.makefile() as lines:
            request: Request = json.loads(lines.readline())
        if (demo_pid := os.fork()) == 0:
            _become_demo(output_fd)
            return request
        try:
            channel.sendall(b"%d\n" % os.getpid())
            ending = _wait(demo_pid, channel)
        finally:
            _end_all(demo_pid)
        os.close(output_fd)
        channel.sendall(json.dumps(ending).encode() + b"\n")
    os._exit(0)


def _become_demo(output_fd: int) -> None:
    """Start a new session, read from /dev/null, and send stdout and stderr to `output_fd`."""
    os.setsid()
    nothing = os.open(os.devnull, os.O_RDONLY)
    for source, target in ((nothing, 0), (output_fd, 1), (output_fd, 2)):
        os.dup2(source, target)
    os.close(nothing)
    os.close(output_fd)


def _wait(demo_pid: int, channel: socket.socket) -> tuple[int, int]:
    """Wait for the demo, and return its exit status and peak memory in bytes.

    The demo is killed if the builder closes the channel or dies.
    """
    wakeup_read_fd, wakeup_write_fd = os.pipe()  # This pipe becomes readable when a child ends.
    os.set_blocking(wakeup_write_fd, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)  # Python writes to it only for a signal with a handler.
    signal.set_wakeup_fd(wakeup_write_fd, warn_on_full_buffer=False)
    while True:
        ended_pid, status, usage = os.wait4(demo_pid, os.WNOHANG)
        if ended_pid:
            break
        readable, _, _ = select.select([wakeup_read_fd, channel.fileno(), LIFELINE], [], [])
        if wakeup_read_fd in readable:
            os.read(wakeup_read_fd, 1024)
        else:
            os.kill(demo_pid, signal.SIGKILL)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return os.waitstatus_to_exitcode(status), usage.ru_maxrss * bytes_per_unit


def _end_all(demo_pid: int) -> None:
    """Kill and reap every process that the demo left behind.

    The resource tracker of `multiprocessing` gets a moment to end by itself, since it frees the demo's shared
    memory first.
    """
    deadline = time.monotonic() + TRACKER_SECONDS
    with suppress(ChildProcessError):  # `waitpid` ends the loop with this error once no child is left.
        while True:  # Each process that dies can leave us more orphans.
            reaped_pid, _ = os.waitpid(-1, os.WNOHANG)
            if reaped_pid:
                continue
            is_late = time.monotonic() > deadline
            if is_late:
                _kill_group(demo_pid)
            for child in _children():
                if is_late or not _is_resource_tracker(child):
                    os.kill(child, signal.SIGKILL)
    _kill_group(demo_pid)  # Only Linux gives us the orphans.


def _kill_group(demo_pid: int) -> None:
    with suppress(OSError):
        os.killpg(demo_pid, signal.SIGKILL)


def _is_resource_tracker(pid: int) -> bool:
    with suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as command:
        return b".resource_tracker import main" in command.read()
    return False


def _children() -> list[int]:
    """Return the process ids of this process's children on Linux, and none elsewhere."""
    if not USES_LINUX:
        return []
    child_ids = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as stat:
            # The file reads "PID (NAME) STATE PARENT ...", and the name may hold any character.
            _, _, after_name = stat.read().rpartition(b")")
            parent_id = int(after_name.split()[1])
            if parent_id == os.getpid():
                child_ids.append(int(pid))
    return child_ids
