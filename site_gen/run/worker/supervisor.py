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
TRACKER_SECONDS = 2  # The resource tracker of `multiprocessing` gets this long to end by itself.
STDIN_FD = 0
STDOUT_FD = 1
STDERR_FD = 2
ANY_CHILD = -1  # `os.waitpid` takes this in place of a process id.


def supervise(channel_fd: int, output_fd: int) -> Request:
    """Fork the demo's process. Only that process returns from this call, with its request.

    The builder sends the request through the socket `channel_fd`. The demo prints to `output_fd`.
    """
    # The fork server ignores SIGCHLD. If we did too, the system would discard the demo's exit status.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if USES_LINUX:
        _adopt_orphans()

    errors_if_builder_is_gone = (ConnectionError, json.JSONDecodeError)
    with socket.socket(fileno=channel_fd) as channel, suppress(*errors_if_builder_is_gone):
        with channel.makefile() as lines:
            request: Request = json.loads(lines.readline())
        demo_pid = os.fork()
        if demo_pid == 0:
            _become_demo(output_fd)
            return request
        _watch_demo_and_report(demo_pid, channel, output_fd)
    os._exit(0)


def _adopt_orphans() -> None:
    """Have Linux make each descendant that loses its parent a child of this process, even a daemon."""
    libc = ctypes.CDLL(None)
    libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _watch_demo_and_report(demo_pid: int, channel: socket.socket, output_fd: int) -> None:
    """Send the builder our process id, wait for the demo, clean up after it, and send how it ended."""
    try:
        channel.sendall(b"%d\n" % os.getpid())
        status_and_peak_memory = _wait_for_demo(demo_pid, channel)
    finally:
        _kill_leftover_processes(demo_pid)
    os.close(output_fd)
    channel.sendall(json.dumps(status_and_peak_memory).encode() + b"\n")


def _become_demo(output_fd: int) -> None:
    """Start a new session, read from /dev/null, and send stdout and stderr to `output_fd`."""
    os.setsid()
    null_fd = os.open(os.devnull, os.O_RDONLY)
    os.dup2(null_fd, STDIN_FD)
    os.dup2(output_fd, STDOUT_FD)
    os.dup2(output_fd, STDERR_FD)
    os.close(null_fd)
    os.close(output_fd)


def _wait_for_demo(demo_pid: int, channel: socket.socket) -> tuple[int, int]:
    """Wait for the demo, and return its exit status and peak memory in bytes.

    The demo is killed if the builder closes the channel or dies.
    """
    child_ended_fd = _pipe_for_ended_children()
    while True:
        ended_pid, wait_status, usage = os.wait4(demo_pid, os.WNOHANG)
        if ended_pid:
            break
        # The channel and standard input become readable only when the builder closes its end, or dies.
        readable_fds, _, _ = select.select([child_ended_fd, channel.fileno(), STDIN_FD], [], [])
        if child_ended_fd in readable_fds:
            os.read(child_ended_fd, 1024)  # The pipe is emptied, so that the next `select` waits again.
        else:  # The builder has closed the channel or died.
            os.kill(demo_pid, signal.SIGKILL)

    bytes_per_unit = 1 if sys.platform == "darwin" else 1024  # macOS counts bytes, and Linux KiB.
    peak_memory = usage.ru_maxrss * bytes_per_unit
    return os.waitstatus_to_exitcode(wait_status), peak_memory


def _pipe_for_ended_children() -> int:
    """Return the read end of a pipe that becomes readable whenever a child of this process ends."""
    read_fd, write_fd = os.pipe()
    os.set_blocking(write_fd, False)
    # Python writes a byte to the wakeup pipe for each signal that has a handler, so SIGCHLD gets an idle one.
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(write_fd, warn_on_full_buffer=False)
    return read_fd


def _kill_leftover_processes(demo_pid: int) -> None:
    """Kill and reap every process that the demo left behind.

    The resource tracker of `multiprocessing` gets a moment to end by itself, since it frees the demo's shared
    memory first.
    """
    deadline = time.monotonic() + TRACKER_SECONDS
    # This takes several rounds, since Linux hands us the children of each process that we kill.
    while _has_children_after_reaping():
        is_past_deadline = time.monotonic() > deadline
        if is_past_deadline:
            _kill_group(demo_pid)
        for child_pid in _child_pids():
            if is_past_deadline or not _is_resource_tracker(child_pid):
                os.kill(child_pid, signal.SIGKILL)
    # Other systems do not hand us the orphans, so there we reach them through the demo's process group.
    _kill_group(demo_pid)


def _has_children_after_reaping() -> bool:
    """Reap each child process that has ended, and return whether any is still running."""
    while True:
        try:
            reaped_pid, _ = os.waitpid(ANY_CHILD, os.WNOHANG)
        except ChildProcessError:  # This process has no children.
            return False
        if not reaped_pid:  # All remaining children are running.
            return True


def _kill_group(demo_pid: int) -> None:
    """Kill all processes in the demo's process group, if any are left."""
    with suppress(OSError):
        os.killpg(demo_pid, signal.SIGKILL)


def _is_resource_tracker(pid: int) -> bool:
    """Return whether a process is the resource tracker of `multiprocessing`, judging by its command line."""
    with suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as command_line:
        return b".resource_tracker import main" in command_line.read()
    return False


def _child_pids() -> list[int]:
    """Return the process ids of this process's children on Linux, and none elsewhere."""
    if not USES_LINUX:
        return []
    all_pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [pid for pid in all_pids if _parent_pid(pid) == os.getpid()]


def _parent_pid(pid: int) -> int | None:
    """Return the id of a process's parent on Linux, or None if the process has ended."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as stat_file:
            stat = stat_file.read()
    except OSError:
        return None
    # The file reads "PID (NAME) STATE PARENT ...", and the name may hold any character.
    _, _, after_name = stat.rpartition(b")")
    _state, parent_pid, *_ = after_name.split()
    return int(parent_pid)
