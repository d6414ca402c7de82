"""Has a keeper fork one demo's process, then takes its output, and stops it at a limit."""

import os
import select
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

from site_gen.limits import GIB, MB, Limits
from site_gen.run.launchers import LAUNCHERS, Recipe
from site_gen.run.worker.protocol import Request

POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Ending:
    printed: bytes
    seconds: float
    complaint: str | None  # It names the limit that was exceeded, or how else the run ended badly.
    is_cut_short: bool


def launch_and_monitor(recipe: Recipe, request: Request, limits: Limits, stop: Event) -> Ending:
    gauge = _Gauge(limits, request["scratch"])
    reading, writing = os.pipe()
    with (
        open(reading, "rb", buffering=0) as pipe,
        open(writing, "wb") as demos_end,
        LAUNCHERS.keeper(recipe) as keeper,
    ):
        keeper_id = keeper.start(request, writing)
        demos_end.close()
        if not keeper_id:
            return Ending(b"", 0, f"Python {recipe.interpreter.version} could not be started", False)

        printed, exceeded = bytearray(), None
        started = polled = time.monotonic()
        while not exceeded and not stop.is_set():
            if select.select([pipe], [], [], POLL_SECONDS)[0]:
                if not (chunk := pipe.read(2**16)):
                    break  # The keeper has ended the last process that could write.
                printed += chunk
            if len(printed) > limits.output_mb * MB:
                exceeded = "output_mb"
            elif (now := time.monotonic()) - polled >= POLL_SECONDS:
                exceeded, polled = gauge.exceeded(now - started, gauge.memory_below(keeper_id)), now
        # multiprocessing prints a warning before it frees shared memory, and a full pipe would block that.
        pipe.close()
        status, peak_memory = keeper.wait(kill=bool(exceeded) or stop.is_set())

    seconds = time.monotonic() - started
    if exceeded := exceeded or gauge.exceeded(seconds, peak_memory):
        return Ending(bytes(printed), seconds, _limit_complaint(exceeded, limits), is_cut_short=True)
    return Ending(bytes(printed), seconds, _status_complaint(status), is_cut_short=False)


class _Gauge:
    def __init__(self, limits: Limits, scratch: str) -> None:
        self.limits, self.scratch = limits, scratch
        self.size_of_inputs = self.size()

    def exceeded(self, seconds: float, memory: int) -> str | None:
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

    def memory_below(self, keeper_id: int) -> int:
        import psutil  # It is slow to import, and a quick demo is never polled.

        with suppress(psutil.Error):
            processes = psutil.Process(keeper_id).children(recursive=True)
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
