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
from typing import BinaryIO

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
    """The link to a run from another thread: `set` asks it to stop, and `status` tells what it is doing.

    `status` is None unless the demo is running.
    """

    status: Callable[[], LiveStatus] | None = None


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
        write_end.close()  # The pipe could not reach its end while we hold a copy of the demo's end.
        if not supervisor_id:
            message = f"Python {config.interpreter.version} could not be started"
            return ProcessOutcome(printed=b"", seconds=0, error_message=message, is_interrupted=True)

        printed = bytearray()
        clock = _Clock()
        ask_running_line = partial(_running_line, supervisor_id, request["script"], stack_file)

        def live_status() -> LiveStatus:
            return LiveStatus(clock.running_seconds, ask_running_line(), _end_of_output(printed))

        control.status = live_status
        exceeded_limit = _read_output(read_end, printed, supervisor_id, clock, limit_checker, control)
        control.status = None

        # Only a living demo can tell its line, so it is asked before it is killed.
        line_at_limit = ask_running_line() if exceeded_limit else None
        # multiprocessing prints a warning before it frees shared memory, and a full pipe would block that.
        read_end.close()
        stays_suspended = clock.suspended_seconds > limits.timeout
        must_be_killed = bool(exceeded_limit) or control.is_set() or stays_suspended
        exit_status, peak_memory = supervisor.wait(kill=must_be_killed)

    clock.advance(is_suspended=False)
    output = bytes(printed)
    seconds = clock.running_seconds
    if stays_suspended:
        message = f"a signal kept its process suspended for more than {limits.timeout:g} s"
        return ProcessOutcome(output, seconds, message, is_cut_short=True, is_interrupted=True)

    if not exceeded_limit:
        # The demo may have passed a limit between two polls, or after the last one.
        exceeded_limit = limit_checker.exceeded_limit(seconds, peak_memory)
    if exceeded_limit:
        message = _limit_message(exceeded_limit, limits)
        return ProcessOutcome(output, seconds, message, is_cut_short=True, line=line_at_limit)

    is_interrupted = _is_killed_from_outside(exit_status)
    return ProcessOutcome(output, seconds, _status_message(exit_status), is_interrupted=is_interrupted)


def _read_output(
    pipe: BinaryIO,
    printed: bytearray,
    supervisor_id: int,
    clock: "_Clock",
    limit_checker: "_LimitChecker",
    control: RunControl,
) -> str | None:
    """Add a demo's output to `printed` for as long as it may run, and return the name of an exceeded limit.

    Return None if the demo has ended, was asked to stop, or has stayed suspended for too long.
    """
    limits = limit_checker.limits
    while not control.is_set() and clock.suspended_seconds <= limits.timeout:
        readable_pipes, _, _ = select.select([pipe], [], [], clock.seconds_until_poll())
        if readable_pipes:
            chunk = pipe.read(READ_SIZE)
            if not chunk:
                break  # The supervisor has ended the last process that could write.
            printed += chunk
        if len(printed) > limits.output_mb * MB:
            return "output_mb"

        is_time_to_poll = clock.seconds_until_poll() == 0
        if is_time_to_poll:
            is_suspended, memory_bytes = _inspect_processes(supervisor_id, limits)
            clock.advance(is_suspended=is_suspended)
            exceeded_limit = limit_checker.exceeded_limit(clock.running_seconds, memory_bytes)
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
        """Note the size of the scratch folder, which has to be done before the demo starts."""
        self.limits = limits
        self.scratch = scratch
        self.size_of_inputs = self.size_of_scratch()

    def exceeded_limit(self, seconds: float, memory_bytes: int) -> str | None:
        """Return the name of the first limit that is exceeded, or None."""
        size_of_outputs = self.size_of_scratch() - self.size_of_inputs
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
    bytes_by_process = {}
    with suppress(psutil.Error):  # Any process may end while we look at it.
        for process in psutil.Process(supervisor_id).children(recursive=True):
            with suppress(psutil.Error):
                if process.status() == psutil.STATUS_STOPPED:
                    is_suspended = True
                bytes_by_process[process] = process.memory_info().rss

    # Forked children share pages, which RSS counts for each of them, and PSS divides among them. PSS is slow
    # to read, and on macOS only root may do so.
    seems_over_limit = sum(bytes_by_process.values()) > limits.memory_gib * GIB
    if USES_LINUX and seems_over_limit:
        for process in bytes_by_process:
            try:
                bytes_by_process[process] = process.memory_full_info().pss
            except psutil.NoSuchProcess:
                bytes_by_process[process] = 0
            except psutil.AccessDenied:
                continue
    return is_suspended, sum(bytes_by_process.values())


def _running_line(supervisor_id: int, script: str, stack_file: BinaryIO) -> int | None:
    """Return the innermost line of the script that the demo is running, or None if it does not tell.

    The demo is sent a signal, on which it writes its stack into `stack_file`.
    """
    import psutil

    with suppress(psutil.Error, ValueError):  # The demo may have ended, and its stack file may be closed.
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
    # faulthandler writes the main thread last, and each stack under a heading with these words.
    _, _, main_stack = stack_dump.rpartition("most recent call first")
    # It writes a path with the escapes that `ascii` uses, and the slice removes the quotes of `ascii`.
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
