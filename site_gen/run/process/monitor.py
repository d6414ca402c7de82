"""Starts a demo's process through a supervisor, collects its output, and stops it at a limit."""

import os
import re
import select
import signal
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any, BinaryIO

from site_gen.limits import GIB, MB, Limits
from site_gen.run.process.fork_servers import FORK_SERVERS, ForkServerConfig
from site_gen.run.worker.protocol import STACK, STACK_SIGNAL, USES_LINUX, Request

POLL_SECONDS = 0.5
READ_SIZE = 2**16  # One read of the output or of the stack takes at most this many bytes.
LIVE_OUTPUT_BYTES = 4_000  # A live status has this much of the end of the output.
STACK_POLL_SECONDS = 0.01
STACK_POLL_COUNT = 50  # A demo gets half a second in all to write its stack.
# This matches one of the recorder's markers, which has a NUL at each end.
RECORDER_MARKER = re.compile(rb"\0[^\0]*\0")
LIMIT_UNITS = {
    "timeout": "s of time",
    "memory_gib": "GiB of memory",
    "output_mb": "MB of output",
    "files_mb": "MB of files",
}
# A person or the system sends these signals. A demo that crashes ends with another signal, such as SIGSEGV.
OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)


@dataclass(frozen=True)
class ProcessOutcome:
    """What a demo's process printed, how long it ran, and how it ended."""

    printed: bytes
    seconds: float
    error_message: str | None  # The limit that was exceeded, or how else the run ended badly.
    is_cut_short: bool = False  # The demo exceeded a limit, or stayed suspended for too long.
    is_interrupted: bool = False  # The cause came from outside the demo.
    line: int | None = None  # The line of the script that was running when a limit stopped it.


@dataclass(frozen=True)
class LiveStatus:
    """What a demo that is still running has done so far."""

    seconds: float
    line: int | None  # The line of the script that is running, if that is known.
    printed: str  # The end of its output.


class RunControl(Event):
    """Lets another thread stop a run, and see what it is doing.

    The event is set once a stop is requested. `status` is None unless the demo is running.
    """

    ask_status: Callable[[], LiveStatus] | None = None

    def request_stop(self) -> None:
        self.set()

    @property
    def is_stop_requested(self) -> bool:
        return self.is_set()


def launch_and_monitor(
    config: ForkServerConfig, request: Request, limits: Limits, control: RunControl
) -> ProcessOutcome:
    """Run a demo until it ends, exceeds a limit or is stopped through `control`, and return the outcome."""
    limit_checker = _LimitChecker(limits, request["scratch"])
    read_fd, write_fd = os.pipe()
    with (
        open(read_fd, "rb", buffering=0) as read_end,
        open(write_fd, "wb") as write_end,
        open(f"{request['scratch']}/{STACK}", "x+b", buffering=0) as stack_file,
        closing(FORK_SERVERS.fork_supervisor(config, write_fd)) as supervisor,
    ):
        supervisor_id = supervisor.start(request)
        # The demo has its own copy of the write end. While ours is open, we would never read an end of file.
        write_end.close()
        if not supervisor_id:
            message = f"Python {config.interpreter.version} could not be started"
            return ProcessOutcome(printed=b"", seconds=0, error_message=message, is_interrupted=True)

        ask_running_line = partial(_running_line, supervisor_id, request["script"], stack_file)
        monitor = _DemoMonitor(supervisor_id, limit_checker, control, ask_running_line)
        monitor.watch(read_end)

        # We read no more, so the pipe is closed before it can fill up and block a writer. One such writer is
        # multiprocessing, which prints a warning before it frees the demo's shared memory.
        read_end.close()
        exit_status, peak_memory = supervisor.wait(kill=monitor.must_kill_demo())
    return monitor.outcome(exit_status, peak_memory)


class _DemoMonitor:
    """Collects the output of one running demo, and notes its time and any limit that it exceeds."""

    def __init__(
        self,
        supervisor_id: int,
        limit_checker: "_LimitChecker",
        control: RunControl,
        ask_running_line: Callable[[], int | None],
    ) -> None:
        self.supervisor_id = supervisor_id
        self.limit_checker = limit_checker
        self.limits = limit_checker.limits
        self.control = control
        self.ask_running_line = ask_running_line
        self.printed = bytearray()
        self.clock = _Clock()
        self.exceeded_limit: str | None = None  # The name of the limit, such as "timeout".
        self.line_at_limit: int | None = None

    def watch(self, pipe: BinaryIO) -> None:
        """Collect the demo's output until it ends or has to be killed, and offer its status meanwhile."""
        self.control.ask_status = self._live_status
        self.exceeded_limit = self._read_output(pipe)
        self.control.ask_status = None
        if self.exceeded_limit:
            # Only a living demo can tell its line, so it is asked now, before it is killed.
            self.line_at_limit = self.ask_running_line()

    def must_kill_demo(self) -> bool:
        return bool(self.exceeded_limit) or self.control.is_stop_requested or self._is_suspended_too_long()

    def outcome(self, exit_status: int, peak_memory: int) -> ProcessOutcome:
        """Return the outcome of the demo, which has now ended."""
        self.clock.advance(is_suspended=False)  # This adds the time since the last poll.
        output = bytes(self.printed)
        seconds = self.clock.running_seconds
        if self._is_suspended_too_long():
            message = f"a signal kept its process suspended for more than {self.limits.timeout:g} s"
            return ProcessOutcome(output, seconds, message, is_cut_short=True, is_interrupted=True)

        # The limits are checked once more, since the demo may have passed one that no poll has seen.
        exceeded_limit = self.exceeded_limit or self.limit_checker.exceeded_limit(seconds, peak_memory)
        if exceeded_limit:
            message = _limit_message(exceeded_limit, self.limits)
            return ProcessOutcome(output, seconds, message, is_cut_short=True, line=self.line_at_limit)

        is_interrupted = _is_killed_from_outside(exit_status)
        return ProcessOutcome(output, seconds, _status_message(exit_status), is_interrupted=is_interrupted)

    def _live_status(self) -> LiveStatus:
        return LiveStatus(self.clock.running_seconds, self.ask_running_line(), _end_of_output(self.printed))

    def _is_suspended_too_long(self) -> bool:
        """Return whether a signal such as SIGSTOP has paused the demo for longer than it may run."""
        return self.clock.suspended_seconds > self.limits.timeout

    def _read_output(self, pipe: BinaryIO) -> str | None:
        """Collect the demo's output for as long as it may run, and return the name of an exceeded limit.

        Return None if the demo has ended, was asked to stop, or has stayed suspended for too long.
        """
        while not self.control.is_stop_requested and not self._is_suspended_too_long():
            readable_pipes, _, _ = select.select([pipe], [], [], self.clock.seconds_until_poll())
            if readable_pipes:
                chunk = pipe.read(READ_SIZE)
                if not chunk:
                    break  # The supervisor has ended the last process that could write.
                self.printed += chunk
            if len(self.printed) > self.limits.output_mb * MB:
                return "output_mb"

            is_time_to_poll = self.clock.seconds_until_poll() == 0
            if is_time_to_poll:
                is_suspended, memory_bytes = _inspect_processes(self.supervisor_id, self.limits)
                self.clock.advance(is_suspended=is_suspended)
                exceeded_limit = self.limit_checker.exceeded_limit(self.clock.running_seconds, memory_bytes)
                if exceeded_limit:
                    return exceeded_limit
        return None


class _Clock:
    """Counts the seconds in which a demo could run, apart from those in which it was suspended."""

    def __init__(self) -> None:
        self.running_seconds = 0.0
        self.suspended_seconds = 0.0
        self._last_poll_time = time.monotonic()

    def seconds_until_poll(self) -> float:
        """Return how long it is until the next poll, which is 0 if that is due."""
        next_poll_time = self._last_poll_time + POLL_SECONDS
        return max(next_poll_time - time.monotonic(), 0)

    def advance(self, *, is_suspended: bool) -> None:
        """Add the time since the last poll to either the suspended or the running total."""
        now = time.monotonic()
        elapsed_seconds = now - self._last_poll_time
        self._last_poll_time = now

        # A poll that comes far too late means that the machine slept, or that the builder was suspended.
        is_far_too_late = elapsed_seconds >= 3 * POLL_SECONDS
        if is_far_too_late:
            elapsed_seconds = POLL_SECONDS

        if is_suspended:
            self.suspended_seconds += elapsed_seconds
        else:
            self.running_seconds += elapsed_seconds


class _LimitChecker:
    """Compares a demo's time, memory and written files with its limits."""

    def __init__(self, limits: Limits, scratch: str) -> None:
        """Create the checker before the demo starts, so that its inputs do not count as its output."""
        self.limits = limits
        self.scratch = scratch
        self.size_before_run = self.size_of_scratch()

    def exceeded_limit(self, seconds: float, memory_bytes: int) -> str | None:
        """Return the name of the first limit that is exceeded, or None."""
        size_of_outputs = self.size_of_scratch() - self.size_before_run
        if seconds > self.limits.timeout:
            return "timeout"
        if memory_bytes / GIB > self.limits.memory_gib:
            return "memory_gib"
        if size_of_outputs / MB > self.limits.files_mb:
            return "files_mb"
        return None

    def size_of_scratch(self) -> int:
        """Return the total size in bytes of the files in the scratch folder."""
        total_bytes = 0
        for parent, _, file_names in os.walk(self.scratch):
            for name in file_names:
                with suppress(OSError):  # The running demo may have deleted the file meanwhile.
                    total_bytes += os.lstat(f"{parent}/{name}").st_size
        return total_bytes


def _inspect_processes(supervisor_id: int, limits: Limits) -> tuple[bool, int]:
    """Return whether any of the demo's processes is suspended, and how many bytes of memory they all use."""
    import psutil  # The import is slow, and a quick demo is never polled.

    is_suspended = False
    rss_by_process = {}
    with suppress(psutil.Error):  # Any process may end while we look at it.
        for process in psutil.Process(supervisor_id).children(recursive=True):
            with suppress(psutil.Error):
                if process.status() == psutil.STATUS_STOPPED:
                    is_suspended = True
                rss_by_process[process] = process.memory_info().rss

    memory_bytes = sum(rss_by_process.values())  # This sum is too high if processes share pages.
    seems_over_limit = memory_bytes > limits.memory_gib * GIB
    # The exact sum is slow to get, so it is taken only when it matters. On macOS it would need root.
    if USES_LINUX and seems_over_limit:
        memory_bytes = sum(_own_share_of_memory(process, rss) for process, rss in rss_by_process.items())
    return is_suspended, memory_bytes


def _own_share_of_memory(process: Any, rss: int) -> int:
    """Return a process's PSS: its bytes of memory, with each shared page divided among those that share it.

    `rss` counts such pages in full, and is returned if the PSS may not be read.
    """
    import psutil

    try:
        return int(process.memory_full_info().pss)
    except psutil.NoSuchProcess:
        return 0
    except psutil.AccessDenied:
        return rss


def _running_line(supervisor_id: int, script: str, stack_file: BinaryIO) -> int | None:
    """Return the innermost line of the script that the demo is running, or None if it does not tell.

    The demo is sent a signal, on which it writes its stack into `stack_file`.
    """
    import psutil

    # If the demo has just ended, psutil raises its error, or the closed stack file raises `ValueError`.
    with suppress(psutil.Error, ValueError):
        stack_file.truncate(0)
        # The supervisor also inherits the demo's orphans, so the demo is its oldest child.
        children = psutil.Process(supervisor_id).children()
        demo_process = min(children, key=psutil.Process.create_time)
        demo_process.send_signal(STACK_SIGNAL)

        for _ in range(STACK_POLL_COUNT):
            time.sleep(STACK_POLL_SECONDS)
            stack_dump = os.pread(stack_file.fileno(), READ_SIZE, 0).decode(errors="replace")
            line = _innermost_line_in(stack_dump, script)
            if line is not None:
                return line
    return None


def _innermost_line_in(stack_dump: str, script: str) -> int | None:
    """Return the script's innermost line in the main thread of what `faulthandler` has dumped, or None."""
    # Each thread's stack has a heading with these words, and the main thread comes last.
    _, _, main_stack = stack_dump.rpartition("most recent call first")
    # faulthandler escapes a path as `ascii` does. The slice removes the quotes that `ascii` adds.
    escaped_path = ascii(script)[1:-1]
    innermost_frame = re.search(rf'File "{re.escape(escaped_path)}", line (?P<line>\d+)', main_stack)
    if not innermost_frame:
        return None
    return int(innermost_frame["line"])


def _end_of_output(printed: bytearray) -> str:
    """Return the end of a demo's output, without the recorder's markers."""
    without_markers = RECORDER_MARKER.sub(b"", bytes(printed))
    return without_markers[-LIVE_OUTPUT_BYTES:].decode(errors="replace")


def _limit_message(name: str, limits: Limits) -> str:
    """Return the error message for exceeding the limit with this name."""
    amount = getattr(limits, name)
    limit = f"{amount:g} {LIMIT_UNITS[name]}"
    return f"stopped at the limit of {limit}; if it needs more, raise '{name}' in its entry or in mkdocs.yml"


def _is_killed_from_outside(status: int) -> bool:
    """Return whether an exit status stands for one of `OUTSIDE_SIGNALS`. The status -N means the signal N."""
    signal_number = -status
    return signal_number in OUTSIDE_SIGNALS


def _status_message(status: int) -> str | None:
    """Return the error message for an exit status, or None for 0. The status -N means the signal N."""
    if status == 0:
        return None
    if status > 0:
        return f"exited with status {status}"
    signal_number = -status
    cause = "killed by" if _is_killed_from_outside(status) else "crashed with"
    return f"{cause} signal {signal_number} ({signal.strsignal(signal_number)})"
