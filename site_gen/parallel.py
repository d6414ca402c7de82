"""Spreads plain computation over the machine's cores."""

import gc
import os
import signal
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")

ITEMS_PER_FORK = 100  # With fewer, starting a process costs more than it saves.
CHUNK = 20

_function: Callable[[Any], Any]  # Each fork inherits this, so it does not have to be pickled.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def for_each_on_cores(function: Callable[[Item], None], items: Sequence[Item]) -> None:
    """The function may run in forks of this process, so only the files that it writes are sure to last."""
    forks = min(cores(), len(items) // ITEMS_PER_FORK)
    if forks < 2:
        for item in items:
            function(item)
        return
    import multiprocessing

    with multiprocessing.get_context("fork").Pool(forks, _enter_fork, [function]) as pool:
        pool.map(_call, items, CHUNK)


def _enter_fork(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    gc.freeze()  # Otherwise the collector would visit, and so copy, all of the parent's memory.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C too, and ends its forks.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _call(item: Any) -> None:
    _function(item)
