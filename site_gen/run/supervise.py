"""Watches one demo's process: takes its output, and stops it at a limit."""

import json
import os
import select
import signal
import socket
import time
from contextlib import suppress
from dataclasses import dataclass

from site_gen.limits import GIB, MB, Limits
from site_gen.run.interpreter import Interpreter
from site_gen.run.launchers import LAUNCHERS
from site_gen.run.worker.protocol import Request

POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Ending:
    output: bytes
    seconds: float
    complaint: str | None  # a limit that it passed, or how else it ended badly
    at_limit: bool


def supervise(interpreter: Interpreter, preload: tuple[str, ...], request: Request, limits: Limits) -> Ending:
    gauge = _Gauge(limits, request["scratch"])
    channel, keepers_end = socket.socketpair()
    reading, writing = os.pipe()
    with channel, channel.makefile() as replies, open(reading, "rb", buffering=0) as pipe:
        with keepers_end, open(writing, "wb"):
            LAUNCHERS.fork(interpreter, preload, keepers_end.fileno(), writing)
        channel.sendall(json.dumps(request).encode() + b"\n")
        if not (keeper := replies.readline()):
            return Ending(b"", 0, f"Python {interpreter.version} could not be started", at_limit=False)

        output, passed = bytearray(), None
        started = polled = time.monotonic()
        while not passed:
            if select.select([pipe], [], [], POLL_SECONDS)[0]:
                if not (chunk := pipe.read(2**16)):
                    break  # the keeper has ended the last process that could write
                output += chunk
            if len(output) > limits.output_mb * MB:
                passed = "output_mb"
            elif (now := time.monotonic()) - polled >= POLL_SECONDS:
                passed, polled = gauge.passed(now - started, gauge.memory_below(int(keeper))), now
        with suppress(OSError):  # macOS refuses once the keeper has gone
            channel.shutdown(socket.SHUT_WR)
        status, peak_memory = json.loads(replies.read() or f"[{-signal.SIGKILL}, 0]")

    seconds = time.monotonic() - started
    if passed := passed or gauge.passed(seconds, peak_memory):
        return Ending(bytes(output), seconds, _limit_complaint(passed, limits), at_limit=True)
    return Ending(bytes(output), seconds, _status_complaint(status), at_limit=False)


class _Gauge:
    def __init__(self, limits: Limits, scratch: str) -> None:
        self.limits, self.scratch = limits, scratch
        self.size_of_inputs = self.size()

    def passed(self, seconds: float, memory: int) -> str | None:
        written = self.size() - self.size_of_inputs
        used = {"timeout": seconds, "memory_gib": memory / GIB, "files_mb": written / MB}
        return next((name for name, amount in used.items() if amount > getattr(self.limits, name)), None)

    def size(self) -> int:
        total = 0
        for parent, _, names in os.walk(self.scratch):
            for name in names:
                with suppress(OSError):
                    total += os.lstat(f"{parent}/{name}").st_size
        return total

    def memory_below(self, keeper: int) -> int:
        import psutil  # slow to import, and a quick demo is never polled

        with suppress(psutil.Error):
            processes = psutil.Process(keeper).children(recursive=True)
            resident: int = sum(process.memory_info().rss for process in processes)
            if resident <= self.limits.memory_gib * GIB:
                return resident
            # Forked children share pages. Counting each page once is slow, so it comes second.
            usages = [process.memory_full_info() for process in processes]
            return sum(getattr(usage, "pss", usage.uss) for usage in usages)
        return 0


def _limit_complaint(name: str, limits: Limits) -> str:
    amounts = {"timeout": "s of time", "memory_gib": "GiB of memory"}
    amounts |= {"output_mb": "MB of output", "files_mb": "MB of files"}
    limit = f"{getattr(limits, name):g} {amounts[name]}"
    return f"stopped at the limit of {limit}; if it needs more, raise '{name}' in its entry or in mkdocs.yml"


def _status_complaint(status: int) -> str | None:
    if status < 0:
        return f"crashed with signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}" if status else None
