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
# A person or the system sends these signals. A demo that crashes ends with another signal, such as SIGSEGV.
OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)


@dataclass(frozen=True)
class ProcessOutcome:
    """What a demo's process printed, how long it ran, and how it ended."""

    printed: bytes
    seconds: float
    error_message: str | None  # The limit that was exceeded, or how else the run ended badly.
    is_cut_short: bool = False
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
        open(read_fd, "rb", buffering=0) as pipe,
        open(write_fd, "wb") as demos_end,
        open(f"{request['scratch']}/{STACK}", "x+b", buffering=0) as stack,
        closing(FORK_SERVERS.supervisor(config, write_fd)) as supervisor,
    ):
        supervisor_id = supervisor.start(request)
        demos_end.close()  # The pipe could not reach its end while we hold a copy of the demo's end.
        if not supervisor_id:
            message = f"Python {config.interpreter.version} could not be started"
            return ProcessOutcome(b"", 0, message, is_interrupted=True)

        printed = bytearray()
        clock = _Clock()
        running_line = partial(_running_line, supervisor_id, request["script"], stack)

        def live_status() -> LiveStatus:
            return LiveStatus(clock.running, running_line(), _end_of(printed))

        control.status = live_status
        exceeded_limit = _read_output(pipe, printed, supervisor_id, clock, limit_checker, control)
        control.status = None

        # Only a living demo can tell its line, so it is asked before it is killed.
        line_at_limit = running_line() if exceeded_limit else None
        # multiprocessing prints a warning before it frees shared memory, and a full pipe would block that.
        pipe.close()
        stays_suspended = clock.suspended > limits.timeout
        must_be_killed = bool(exceeded_limit) or control.is_set() or stays_suspended
        exit_status, peak_memory = supervisor.wait(kill=must_be_killed)

    clock.advance(is_suspended=False)
    output = bytes(printed)
    seconds = clock.running
    if stays_suspended:
        message = f"a signal kept its process suspended for more than {limits.timeout:g} s"
        return ProcessOutcome(output, seconds, message, is_cut_short=True, is_interrupted=True)
    if not exceeded_limit:
        # The demo may have passed a limit between two polls, or after the last one.
        exceeded_limit = limit_checker.exceeded(seconds, peak_memory)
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
    while not control.is_set() and clock.suspended <= limits.timeout:
        readable, _, _ = select.select([pipe], [], [], clock.until_poll())
        if readable:
            chunk = pipe.read(2**16)
            if not chunk:
                break  # The supervisor has ended the last process that could write.
            printed += chunk
        if len(printed) > limits.output_mb * MB:
            return "output_mb"
        is_time_to_poll = clock.until_poll() == 0
        if is_time_to_poll:
            is_suspended, memory = _inspect(supervisor_id, limits)
            clock.advance(is_suspended)
            if exceeded := limit_checker.exceeded(clock.running, memory):
                return exceeded
    return None


class _Clock:
    """Counts the seconds in which a demo could run, apart from those in which it was suspended."""

    def __init__(self) -> None:
        self.running = self.suspended = 0.0
        self._polled = time.monotonic()

    def until_poll(self) -> float:
        return max(self._polled + POLL_SECONDS - time.monotonic(), 0)

    def advance(self, is_suspended: bool) -> None:
        """Add the time since the last poll to either the suspended or the running total."""
        now = time.monotonic()
        step = now - self._polled
        self._polled = now
        # A poll that comes far too late means that the machine slept, or that the builder was suspended.
        if step >= 3 * POLL_SECONDS:
            step = POLL_SECONDS
        if is_suspended:
            self.suspended += step
        else:
            self.running += step


class _LimitChecker:
    """Compares a demo's time, memory and written files with its limits."""

    def __init__(self, limits: Limits, scratch: str) -> None:
        self.limits, self.scratch = limits, scratch
        self.size_of_inputs = self.size()

    def exceeded(self, seconds: float, memory: int) -> str | None:
        """Return the name of the first limit that is exceeded, or None."""
        size_of_outputs = self.size() - self.size_of_inputs
        used = {"timeout": seconds, "memory_gib": memory / GIB, "files_mb": size_of_outputs / MB}
        for name, amount in used.items():
            if amount > getattr(self.limits, name):
                return name
        return None

    def size(self) -> int:
        """Return the total size in bytes of the files in the scratch folder."""
        total = 0
        for parent, _, names in os.walk(self.scratch):
            for name in names:
                with suppress(OSError):
                    total += os.lstat(f"{parent}/{name}").st_size
        return total


def _inspect(supervisor_id: int, limits: Limits) -> tuple[bool, int]:
    """Return whether any of the demo's processes is suspended, and how much memory they use together."""
    import psutil  # The import is slow, and a quick demo is never polled.

    is_suspended = False
    resident = {}  # Each process has this many bytes in memory.
    with suppress(psutil.Error):
        for process in psutil.Process(supervisor_id).children(recursive=True):
            with suppress(psutil.Error):
                if process.status() == psutil.STATUS_STOPPED:
                    is_suspended = True
                resident[process] = process.memory_info().rss
    # Forked children share pages. Counting each page once is slow, and on macOS only root may do it.
    if USES_LINUX and sum(resident.values()) > limits.memory_gib * GIB:
        for process in resident:
            try:
                resident[process] = process.memory_full_info().pss
            except psutil.NoSuchProcess:
                resident[process] = 0
            except psutil.AccessDenied:
                continue
    return is_suspended, sum(resident.values())


def _running_line(supervisor_id: int, script: str, stack: BinaryIO) -> int | None:
    """Have the demo write its stack, and return the innermost line of the script that is in it."""
    import psutil

    with suppress(psutil.Error, ValueError):  # The demo may have ended, and its stack file may be closed.
        stack.truncate(0)
        # The supervisor also inherits the demo's orphans, so the demo is its oldest child.
        children = psutil.Process(supervisor_id).children()
        demo = min(children, key=psutil.Process.create_time)
        demo.send_signal(STACK_SIGNAL)
        # faulthandler writes a path with the escapes of `ascii`, and the main thread last.
        escaped_path = ascii(script)[1:-1]
        frame = re.compile(rf'File "{re.escape(escaped_path)}", line (\d+)')
        for _ in range(50):  # The demo gets half a second to answer.
            time.sleep(0.01)
            stacks = os.pread(stack.fileno(), 2**16, 0).decode(errors="replace")
            _, _, main_stack = stacks.rpartition("most recent call first")
            if innermost_frame := frame.search(main_stack):
                return int(innermost_frame[1])
    return None


def _end_of(printed: bytearray) -> str:
    """Return the end of a demo's output, without the recorder's markers."""
    without_markers = re.sub(rb"\0[^\0]*\0", b"", bytes(printed))
    return without_markers[-4_000:].decode(errors="replace")


def _limit_message(name: str, limits: Limits) -> str:
    """Return the error message for exceeding the limit with this name."""
    units = {
        "timeout": "s of time",
        "memory_gib": "GiB of memory",
        "output_mb": "MB of output",
        "files_mb": "MB of files",
    }
    limit = f"{getattr(limits, name):g} {units[name]}"
    return f"stopped at the limit of {limit}; if it needs more, raise '{name}' in its entry or in mkdocs.yml"


def _is_killed_from_outside(status: int) -> bool:
    """Return whether an exit status stands for one of `OUTSIDE_SIGNALS`. A negative status is a signal."""
    return -status in OUTSIDE_SIGNALS


def _status_message(status: int) -> str | None:
    """Return the error message for an exit status, or None for 0. A negative status is a signal."""
    if _is_killed_from_outside(status):
        return f"killed by signal {-status} ({signal.strsignal(-status)})"
    if status < 0:
        return f"crashed with signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}" if status else None
