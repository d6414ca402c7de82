"""Spreads plain computation over the machine's cores."""

import gc
import os
import signal
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

ITEMS_PER_FORK = 100  # With fewer, starting a process costs more than it saves.
CHUNK = 20

_function: Callable[[Any], Any]  # Each fork inherits this, so it does not have to be pickled.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_on_cores(function: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    """The function runs in forks of this process, so only its answers and its files come back."""
    forks = min(cores(), len(items) // ITEMS_PER_FORK)
    if forks < 2:
        return list(map(function, items))
    import multiprocessing

    with multiprocessing.get_context("fork").Pool(forks, _enter_fork, [function]) as pool:
        return pool.map(_call, items, CHUNK)


def _enter_fork(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    gc.freeze()  # Otherwise the collector would visit, and so copy, all of the parent's memory.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C too, and ends its forks.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _call(item: Any) -> Any:
    return _function(item)
