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
    """An event that stops a run when it is set. While the demo runs, `status` tells what it is doing."""

    status: Callable[[], LiveStatus] | None = None


def launch_and_monitor(
    config: ForkServerConfig, request: Request, limits: Limits, stop: RunControl
) -> ProcessOutcome:
    """Run a demo until it ends, exceeds a limit or `stop` is set, and return the outcome."""
    limit_checker = _LimitChecker(limits, request["scratch"])
    reading, writing = os.pipe()
    with (
        open(reading, "rb", buffering=0) as pipe,
        open(writing, "wb") as demos_end,
        open(f"{request['scratch']}/{STACK}", "x+b", buffering=0) as stack,
        closing(FORK_SERVERS.supervisor(config, writing)) as supervisor,
    ):
        supervisor_id = supervisor.start(request)
        demos_end.close()
        if not supervisor_id:
            message = f"Python {config.interpreter.version} could not be started"
            return ProcessOutcome(b"", 0, message, is_interrupted=True)

        printed = bytearray()
        clock = _Clock()
        running_line = partial(_running_line, supervisor_id, request["script"], stack)
        stop.status = lambda: LiveStatus(clock.running, running_line(), _end_of(printed))
        exceeded = _read_output(pipe, printed, supervisor_id, clock, limit_checker, stop)
        stop.status = None
        line = running_line() if exceeded else None
        # multiprocessing prints a warning before it frees shared memory, and a full pipe would block that.
        pipe.close()
        stays_suspended = clock.suspended > limits.timeout
        status, peak_memory = supervisor.wait(kill=bool(exceeded) or stop.is_set() or stays_suspended)

    clock.advance(is_suspended=False)
    outcome = partial(ProcessOutcome, bytes(printed), clock.running)
    if stays_suspended:
        message = f"a signal kept its process suspended for more than {limits.timeout:g} s"
        return outcome(message, is_cut_short=True, is_interrupted=True)
    exceeded = exceeded or limit_checker.exceeded(clock.running, peak_memory)
    if exceeded:
        return outcome(_limit_message(exceeded, limits), is_cut_short=True, line=line)
    return outcome(_status_message(status), is_interrupted=-status in OUTSIDE_SIGNALS)


def _read_output(
    pipe: BinaryIO,
    printed: bytearray,
    supervisor_id: int,
    clock: "_Clock",
    limit_checker: "_LimitChecker",
    stop: RunControl,
) -> str | None:
    """Add a demo's output to `printed` for as long as it may run, and return the limit that it exceeded."""
    limits = limit_checker.limits
    while not stop.is_set() and clock.suspended <= limits.timeout:
        readable, _, _ = select.select([pipe], [], [], clock.until_poll())
        if readable:
            chunk = pipe.read(2**16)
            if not chunk:
                break  # The supervisor has ended the last process that could write.
            printed += chunk
        if len(printed) > limits.output_mb * MB:
            return "output_mb"
        if not clock.until_poll():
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
        return next((name for name, amount in used.items() if amount > getattr(self.limits, name)), None)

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

    is_suspended, resident = False, {}
    with suppress(psutil.Error):
        for process in psutil.Process(supervisor_id).children(recursive=True):
            with suppress(psutil.Error):
                is_suspended |= process.status() == psutil.STATUS_STOPPED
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
        demo = min(psutil.Process(supervisor_id).children(), key=psutil.Process.create_time)
        demo.send_signal(STACK_SIGNAL)
        # faulthandler writes a path with the escapes of `ascii`, and the main thread last.
        frame = re.compile(rf'File "{re.escape(ascii(script)[1:-1])}", line (\d+)')
        for _ in range(50):
            time.sleep(0.01)
            stacks = os.pread(stack.fileno(), 2**16, 0).decode(errors="replace")
            _, _, main_stack = stacks.rpartition("most recent call first")
            if line := frame.search(main_stack):
                return int(line[1])
    return None


def _end_of(printed: bytearray) -> str:
    """Return the end of a demo's output, without the recorder's markers."""
    return re.sub(rb"\0[^\0]*\0", b"", bytes(printed))[-4_000:].decode(errors="replace")


def _limit_message(name: str, limits: Limits) -> str:
    """Return the error message for exceeding the limit with this name."""
    amounts = {"timeout": "s of time", "memory_gib": "GiB of memory"}
    amounts |= {"output_mb": "MB of output", "files_mb": "MB of files"}
    limit = f"{getattr(limits, name):g} {amounts[name]}"
    return f"stopped at the limit of {limit}; if it needs more, raise '{name}' in its entry or in mkdocs.yml"


def _status_message(status: int) -> str | None:
    """Return the error message for an exit status, or None for 0. A negative status is a signal."""
    if -status in OUTSIDE_SIGNALS:
        return f"killed by signal {-status} ({signal.strsignal(-status)})"
    if status < 0:
        return f"crashed with signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}" if status else None
